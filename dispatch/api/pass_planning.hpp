// From the steps of a pass to a plan: their checks, their key and the plan cache.
#pragma once

#include "dispatch/api/step_list.hpp"
#include "dispatch/check/between_steps.hpp"
#include "dispatch/run/cache.hpp"
#include "dispatch/run/run.hpp"

#include <string>
#include <vector>

namespace mulcast::detail {

/// The result of the full check of a pass.
struct CheckedViews {
  std::vector<dispatch::Operand> operands;  ///< By view index.
  std::size_t count = 0;
  dispatch::Sharing sharing;
};

/// What a run of a pass needs besides its buffers.
struct PlannedPass {
  dispatch::cache::PlanReference entry;
  std::size_t count = 0;
  bool covers_uniform = false;
  /// False if the plan is valid only for one element.
  bool serves_any_count = true;
};

/// Checks the types and the memory of the steps, with their buffers as they are now.
Status check_steps(const StepList& list, CheckedViews& checked);

/// Acquires the plan of steps that have been checked. It serves any buffers with the same offsets
/// within each `Operand::region`.
Status plan_checked_steps(StepList& list, const CheckedViews& checked, const Options& options,
                          dispatch::cache::Lifetime lifetime, PlannedPass& planned);

/// Checks the steps and acquires their plan. If `planned` holds an earlier plan of the same steps
/// and options, that is kept where it still applies.
Status check_and_plan_steps(StepList& list, const Options& options,
                            dispatch::cache::Lifetime lifetime, PlannedPass& planned);

/// Checks and plans the steps, and returns the plan as text.
Result<std::string> explain_steps(const StepList& list, const Options& options);

/// The general case of `run_planned_steps`.
Status check_range_and_run(const PlannedPass& planned, const StepList& list,
                           dispatch::Buffers buffers, std::size_t count, const Range* range,
                           const Options& options);

/// Runs the plan of `list` on `buffers`, which have been checked. `range` is null for all `count`
/// elements.
HWY_INLINE Status run_planned_steps(const PlannedPass& planned, const StepList& list,
                                    dispatch::Buffers buffers, std::size_t count,
                                    const Range* range, const Options& options) {
  if (HWY_UNLIKELY(range != nullptr || planned.covers_uniform)) {
    return check_range_and_run(planned, list, buffers, count, range, options);
  }
  return dispatch::run({planned.entry->plan, buffers, count, {0, count}, options});
}

}  // namespace mulcast::detail
