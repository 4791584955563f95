// What a `Pass` holds.
#pragma once

#include "dispatch/api/pass_planning.hpp"
#include "dispatch/api/step_list.hpp"
#include "dispatch/api/variable_snapshots.hpp"

#include <array>
#include <atomic>
#include <mutex>

namespace mulcast::detail {

/// The plan of a pass for one ISA and one value of `allow_fma`.
struct PlanVariant {
  PlannedPass planned;
  /// Whether `planned` is valid for the buffers that the steps hold. It changes only while this is
  /// false.
  std::atomic<bool> is_current = false;
  /// How many runs since the last change had a pinned entry, which they could not keep.
  std::size_t pinned_run_count = 0;
};

/// A run reads this with no lock if nothing has changed since the last one. Otherwise it updates
/// the buffers in place under `mutex`. No other thread is then past that test, since all concurrent
/// runs see the same containers.
struct PassState : StepList {
  PassState() {}  // NOLINT(modernize-use-equals-default): that would zero the lists

  VariableSnapshots variables;
  /// The first error that was found while a step was added.
  Status step_error;

  std::mutex mutex;
  /// By `2 * isa + allow_fma`. They lie in the storage.
  std::array<std::atomic<PlanVariant*>, 2 * (static_cast<std::size_t>(Isa::best) + 1)> variants{};
  /// The addresses in the borrowed lists of planes, and then the element count if it is computed
  /// from counts or offsets. Both may change between runs.
  dispatch::ShortList<std::uintptr_t, 16> borrowed_words;
  /// Set when `borrowed_words` has its size. Adding a step clears it.
  std::atomic<bool> has_run = false;
};

inline PassState& get_state(PassStorage& storage) { return static_cast<PassState&>(storage); }

/// Fails if `options` holds a modifier, or if adding a step failed. The caller holds the mutex.
Status begin_checks(PassState& state, const Options& options);

}  // namespace mulcast::detail
