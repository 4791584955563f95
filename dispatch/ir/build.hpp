// Translates steps into the IR.
#pragma once

#include "dispatch/ir/program.hpp"

#include <span>

namespace mulcast::dispatch::ir {

/// Appends `steps`, which have passed `check_types`, to the empty `program`. `buffers` lists the
/// buffer of each view in the order of `visit_views`. Fails if a member of a struct has no type
/// cast, or if the program exceeds `Program::max_node_count`.
Status build_program(Steps steps, std::span<const Buffer* const> buffers, bool allow_fma,
                     Program& program);

/// Appends the casts of the components `first` to `end` of `cast` to the empty `program`. With
/// `is_broadcast`, each is cast from component 0 of the source.
Status build_block(const ArrayCast& cast, bool is_broadcast, std::size_t first, std::size_t end,
                   Program& program);

}  // namespace mulcast::dispatch::ir
