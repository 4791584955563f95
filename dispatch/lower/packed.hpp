// Finds the packed kernel that computes a whole program, if the catalog has one.
#pragma once

#include "dispatch/ir/program.hpp"
#include "dispatch/lower/graph.hpp"
#include "dispatch/lower/planning.hpp"

#include <optional>

namespace mulcast::dispatch {

struct PackedKernel {
  Launch launch;
  Cost cost;
  /// Whether all batches have no gaps. Otherwise the kernel goes element by element.
  bool is_gapless;
};

/// `program` comes from a single step.
[[nodiscard]] std::optional<PackedKernel> find_packed_kernel(const ir::Program& program,
                                                             const Planning& planning);

struct HierarchyKernel {
  Action action;
  ir::NodeId local;  ///< The operand that is not the parent, without its implied components.
  ir::NodeId parents;
};

/// The stage for a `store` of a product with a `parent`.
[[nodiscard]] std::optional<HierarchyKernel> find_hierarchy_kernel(const ir::Program& program,
                                                                   const ir::Node& store, Isa isa);

}  // namespace mulcast::dispatch
