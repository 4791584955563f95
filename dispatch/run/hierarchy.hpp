// Validates the indices of `parent`, and orders the elements so that each follows its parent.
#pragma once

#include "dispatch/run/run.hpp"

#include <vector>

namespace mulcast::dispatch {

/// Checks that every parent of `rule` in `run.range` is less than the element count. Sets
/// `is_unsorted` if one lies in that range and does not precede its child. It does not allocate.
Status validate_parents(const Run& run, const IndexRule& rule, bool& is_unsorted);

/// Partitions `run.range` into `ranges`. If those run in turn, each in ascending order, every
/// element runs after its parents. It takes linear time, and fails on a cycle.
Status sort_hierarchy(const Run& run, std::vector<Range>& ranges);

}  // namespace mulcast::dispatch
