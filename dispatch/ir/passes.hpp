// The optimization passes. Each takes a valid program and leaves one with the same results.
#pragma once

#include "dispatch/ir/program.hpp"

namespace mulcast::dispatch::ir {

/// Replaces a load of components that the last store wrote without rounding by the stored value.
void forward_stores(Program& program);

/// Points the users of a node at an earlier equal one, so that steps share a blend or a check.
void eliminate_common_subexpressions(Program& program);

/// Merges a sum with a component-wise product or a scaling that only it uses.
void fuse_multiply_add(Program& program);

/// Removes the nodes that no effect depends on, and renumbers the rest.
void remove_dead_nodes(Program& program);

/// Runs the passes above, in order.
void optimize_program(Program& program);

/// If all batches are packed and all components are treated alike, makes each component an element
/// of its own. The batches are then planes, which need no transposes.
void flatten_components(Program& program);

/// Appends the rules of the `check_index` nodes to `rules`, without repetitions.
void collect_index_rules(const Program& program, List<IndexRule>& rules);

/// The index in `rules` of the rule that covers `rule`, or `rules.size()`.
[[nodiscard]] std::size_t find_rule(std::span<const IndexRule> rules, const IndexRule& rule);

}  // namespace mulcast::dispatch::ir
