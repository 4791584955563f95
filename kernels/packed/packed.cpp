#include "kernels/packed/packed.hpp"

#include "kernels/packed/catalog.hpp"

namespace mulcast::kernels {

constinit const DirectIndex direct_index = index_catalog();

}  // namespace mulcast::kernels
