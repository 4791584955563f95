// Compiles one family of the catalog. Each has its own file so that they build in parallel.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/packed/families/varying.cpp"
#include <hwy/foreach_target.h>

#include "kernels/packed/packed-inl.h"

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<DirectKernels> varying_kernels = MULCAST_PER_ISA(compiled<varying_family>);
}  // namespace mulcast::kernels
#endif
