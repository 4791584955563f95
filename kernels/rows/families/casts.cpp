// Compiles one family of the catalog. Each has its own file so that they build in parallel.
#include "kernels/rows/rows.hpp"
#include "kernels/rows/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rows/families/casts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/rows/loops-inl.h"

#if HWY_ONCE
namespace mulcast::kernels::rows {
const PerIsa<FamilyKernels> cast_kernels =
    MULCAST_ROWS_PER_ISA(FamilyKernels, family_kernels<cast_family>);
}  // namespace mulcast::kernels::rows
#endif
