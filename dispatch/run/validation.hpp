// Checks the indices of a run, and resolves its textures.
#pragma once

#include "dispatch/run/run.hpp"

namespace mulcast::dispatch {

/// Checks every rule of the plan, or with `defers_indices` all but those that
/// `are_deferred_indices_valid` checks.
Status validate_run(Context& context, bool defers_indices);

/// Whether every index of `range` that `validate_run` deferred is in range, whatever its weight.
[[nodiscard]] bool are_deferred_indices_valid(const Run& run, Range range);

}  // namespace mulcast::dispatch
