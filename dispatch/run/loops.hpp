// The stage that casts large structs and arrays, block by block.
#pragma once

#include "dispatch/run/plan.hpp"

namespace mulcast::dispatch {

inline constexpr std::size_t most_block_bases = 124;

/// Ports: the rows of the destination, the rows or the numbers of the source, the `Context`.
/// Settings: the address of a `Loop`.
void run_loop(const kernels::Stage& stage, const kernels::Tile& tile);

}  // namespace mulcast::dispatch
