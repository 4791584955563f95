// Runs a `Pass`, and keeps its plan current.
#include <mulcast/pass.hpp>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/api/pass_state.hpp"

#include <algorithm>

namespace mulcast {
namespace {

using namespace dispatch;
using detail::PassState;
using detail::PlannedPass;
using detail::PlanVariant;

/// Calls `visit(word)` with the current value of each of `PassState::borrowed_words`.
template <class Visit>
void visit_borrowed_words(const PassState& state, const Visit& visit) {
  bool has_output_batch = false;
  for (std::size_t v = 0; v < state.views.size(); ++v) {
    const Buffer& buffer = *state.buffers[v];
    const ViewSummary& view = state.views[v];
    has_output_batch |= view.role == Role::write || view.role == Role::scattered;
    if (buffer.layout != Layout::planes || buffer.plane_count != view.plane_count) continue;
    const bool is_readable = buffer.data != nullptr && buffer.count != 0;
    for (std::size_t p = 0; p < buffer.plane_count; ++p) {
      visit(is_readable ? reinterpret_cast<std::uintptr_t>(buffer.plane(p)) : 0);
    }
  }
  if (!has_output_batch) visit(count_of(state.steps));
}

HWY_NOINLINE bool has_changed_borrowed_words(PassState& state) {
  std::uintptr_t* last_word = state.borrowed_words.begin();
  bool has_changed = false;
  visit_borrowed_words(state, [&](std::uintptr_t word) {
    has_changed |= word != std::atomic_ref(*last_word++).load(std::memory_order_acquire);
  });
  return has_changed;
}

HWY_INLINE bool has_changed(PassState& state) {
  return state.has_changed_objects() ||
         (!state.borrowed_words.empty() && has_changed_borrowed_words(state));
}

/// Brings the buffers and `borrowed_words` up to date, and returns whether any had changed. The
/// caller holds the mutex.
bool update_state(PassState& state) {
  if (!state.has_run.load(std::memory_order_relaxed)) {
    if (state.has_changed_objects()) state.update_buffers();
    state.borrowed_words.shorten(0);
    visit_borrowed_words(state, [&](std::uintptr_t word) { state.borrowed_words.push_back(word); });
    state.has_run.store(true, std::memory_order_release);
    return true;
  }
  if (!has_changed(state)) return false;
  // This precedes the stores that make `has_changed` false for other threads.
  for (const std::atomic<PlanVariant*>& slot : state.variants) {
    PlanVariant* const variant = slot.load(std::memory_order_relaxed);
    if (variant != nullptr) variant->is_current.store(false, std::memory_order_relaxed);
  }
  state.update_buffers();
  if (state.borrowed_words.empty()) return true;
  std::uintptr_t* last_word = state.borrowed_words.begin();
  visit_borrowed_words(state, [&](std::uintptr_t word) {
    std::atomic_ref(*last_word++).store(word, std::memory_order_release);
  });
  return true;
}

HWY_INLINE std::atomic<PlanVariant*>& get_variant_slot(PassState& state, const Options& options) {
  return state.variants[2 * static_cast<std::size_t>(options.isa) + (options.allow_fma ? 1 : 0)];
}

/// Returns the plan of the last run with these options if it is still valid, and else null.
HWY_INLINE const PlannedPass* find_current_plan(PassState& state, const Options& options) {
  if (has_modifiers(options) || options.isa > Isa::best) return nullptr;
  const PlanVariant* const variant =
      get_variant_slot(state, options).load(std::memory_order_acquire);
  const bool is_current = variant != nullptr && state.has_run.load(std::memory_order_acquire) &&
                          !has_changed(state) &&
                          variant->is_current.load(std::memory_order_acquire);
  return is_current ? &variant->planned : nullptr;
}

/// Checks the pass and points `result` at its plan. That is `unretained` if the pass cannot keep
/// it.
HWY_NOINLINE Status update_plan(PassState& state, const Options& options, PlannedPass& unretained,
                                const PlannedPass*& result) {
  const std::lock_guard lock(state.mutex);
  if (Status status = begin_checks(state, options); !status) return status;
  const bool has_changes = update_state(state);
  result = &unretained;
  if (options.isa > Isa::best)
    return check_and_plan_steps(state, options, cache::Lifetime::one_run, unretained);

  std::atomic<PlanVariant*>& slot = get_variant_slot(state, options);
  if (slot.load(std::memory_order_relaxed) == nullptr) {
    slot.store(&state.create_or_throw<PlanVariant>([] { return PlanVariant(); }),
               std::memory_order_release);
  }
  PlanVariant& variant = *slot.load(std::memory_order_relaxed);
  if (!variant.is_current.load(std::memory_order_relaxed)) {
    // A pass whose plan is evictable plans a copy of its own once its checks and cache lookups have
    // cost about as much as that.
    constexpr std::size_t max_pinned_run_count = 64;
    if (has_changes) variant.pinned_run_count = 0;
    const auto lifetime = variant.pinned_run_count < max_pinned_run_count
                              ? cache::Lifetime::one_run
                              : cache::Lifetime::retained;
    if (Status status = check_and_plan_steps(state, options, lifetime, variant.planned); !status)
      return status;
    if (variant.planned.entry.is_pinned()) {
      ++variant.pinned_run_count;
      unretained = std::exchange(variant.planned, {});
      return {};
    }
    variant.is_current.store(true, std::memory_order_release);
  }
  result = &variant.planned;
  return {};
}

HWY_NOINLINE Status update_and_run(PassState& state, const Options& options, const Range* range) {
  PlannedPass unretained;
  const PlannedPass* planned = nullptr;
  if (Status status = update_plan(state, options, unretained, planned); !status) return status;
  return run_planned_steps(*planned, state, state.buffers.begin(), planned->count, range, options);
}

}  // namespace

Status detail::begin_checks(PassState& state, const Options& options) {
  if (has_modifiers(options)) {
    return {Error::option,
            "pass: project, normalize, rounding, match_members and units belong to a step, not to "
            "a run"};
  }
  if (!state.step_error) return state.step_error;
  state.variables.clear();  // A variable may change between a run and the next step.
  return {};
}

Status Pass::run(const Options& options, const std::optional<Range>& range) const {
  if (out_of_memory_) return detail::out_of_memory();
  if (storage_ == nullptr) return {};
  return detail::no_throw([&]() MULCAST_ALWAYS_INLINE {
    PassState& state = get_state(*storage_);
    const Range* const part = range ? &*range : nullptr;
    const PlannedPass* const planned = find_current_plan(state, options);
    if (HWY_UNLIKELY(planned == nullptr)) return update_and_run(state, options, part);
    return run_planned_steps(*planned, state, state.buffers.begin(), planned->count, part, options);
  });
}

Result<std::string> Pass::explain(const Options& options) const {
  if (out_of_memory_) return detail::out_of_memory();
  return detail::no_throw([&]() -> Result<std::string> {
    if (storage_ == nullptr) return std::string("no steps\n");
    PassState& state = get_state(*storage_);
    const std::lock_guard lock(state.mutex);
    if (Status status = begin_checks(state, options); !status) return status;
    update_state(state);
    return explain_steps(state, options);
  });
}

}  // namespace mulcast
