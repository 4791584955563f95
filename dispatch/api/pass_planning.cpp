#include "dispatch/api/pass_planning.hpp"

#include "dispatch/check/types.hpp"
#include "dispatch/lower/planner.hpp"
#include "dispatch/run/isa.hpp"
#include "dispatch/run/uniforms.hpp"

#include <algorithm>

namespace mulcast::detail {
namespace {

using namespace dispatch;

/// The first word of a key after its steps says what the remaining words are. In the key of a call
/// it is the `Aliasing`, and so has none of these.
enum class KeyKind : std::uint8_t { signature = 1, placements };

/// Resets the key of `list` to its steps, and appends the options.
HWY_INLINE void begin_key(StepList& list, KeyKind kind, const Options& options, std::size_t count) {
  list.key.truncate(list.step_word_count);
  list.key.append(1)[0] = to_bits(kind, 56) | to_bits(options.isa, 0) |
                          to_bits(options.allow_fma, 8) | to_bits(count == 0, 9) |
                          to_bits(count == 1, 10);
}

/// A repeat count is a single value whose memory is not among the views of its step.
Status check_repeat_counts(const StepList& list, const CheckedViews& checked) {
  for (const Followed& followed : list.followed) {
    if (!followed.is_repeat_count()) continue;
    Operand count{make_repeat_count_view(followed),
                  nullptr,
                  Role::read,
                  {"the repeat count"},
                  nullptr,
                  followed.step_index,
                  {}};
    measure(count.view, false, count.extent);
    for (const Operand& out : checked.operands) {
      if (!is_written(out.role)) continue;
      if (Status status = check_read_after_write(list.steps, out, count); !status) return status;
    }
  }
  return {};
}

Result<Placements> place_views(const CheckedViews& checked) {
  return checked.count == 0 ? Placements() : place(checked.operands, checked.count);
}

Status make_pass_plan(const StepList& list, const CheckedViews& checked,
                      const Placements& placements, const Options& options, Arena& arena,
                      Plan& plan, std::string* listing = nullptr) {
  const Result<Isa> isa = choose_isa(list.steps[0], options.isa);
  if (!isa) return isa.status();
  const Planning planning{*isa,
                          broadcasting_isa(options.isa),
                          checked.sharing.aliasing,
                          checked.count == 0 ? nullptr : &placements,
                          list.buffers,
                          options.allow_fma,
                          checked.count == 0 && list.steps.size() > 1,
                          listing};
  return make_plan(list.steps, planning, arena, plan);
}

/// Checks and plans steps whose views have `signature`. Views of different groups get no common
/// anchor, since the signature does not hold their distance.
Status plan_groups(const StepList& list, KeyWords signature, const Options& options, Arena& arena,
                   Plan& plan) {
  CheckedViews checked;
  if (Status status = check_steps(list, checked); !status) return status;
  for (std::size_t v = 0; v < signature.size(); ++v)
    checked.operands[v].region = get_group(signature[v]);
  const Result<Placements> placements = place_views(checked);
  if (!placements) return placements.status();
  return make_pass_plan(list, checked, *placements, options, arena, plan);
}

/// Keeps the entry of `planned` if it has the key of `list`, and else acquires one.
template <class Make>
Status update_entry(const StepList& list, cache::Lifetime lifetime, const Make& make,
                    PlannedPass& planned) {
  const std::size_t first = list.step_word_count;
  if (planned.entry && std::ranges::equal(planned.entry->get_key().subspan(first),
                                          list.key.get_words().subspan(first)))
    return {};
  return cache::acquire_plan(list.key.get(), lifetime, make, planned.entry);
}

HWY_NOINLINE Status check_fully_and_plan(StepList& list, const Options& options,
                                         cache::Lifetime lifetime, PlannedPass& planned) {
  CheckedViews checked;
  if (Status status = check_steps(list, checked); !status) return status;
  return plan_checked_steps(list, checked, options, lifetime, planned);
}

}  // namespace

Status check_steps(const StepList& list, CheckedViews& checked) {
  const Steps steps = list.steps;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (has_run_options(*steps[i].modifiers)) {
      return steps[i].fail(
          Error::option,
          "the ISA, the threads, the job system, the resolver and defer_index_check "
          "belong to a run, not to a step");
    }
    if (Status status = check_types(steps[i], list.get_identity(), steps.first(i)); !status)
      return status;
  }
  checked.count = count_of(steps);
  checked.operands.reserve(list.views.size());
  Status status = check_memory(steps, checked.count, checked.operands, checked.sharing);
  return status ? check_repeat_counts(list, checked) : status;
}

Status plan_checked_steps(StepList& list, const CheckedViews& checked, const Options& options,
                          cache::Lifetime lifetime, PlannedPass& planned) {
  const Result<Placements> placements = place_views(checked);
  if (!placements) return placements.status();
  planned.count = checked.count;
  planned.covers_uniform = checked.sharing.covers_uniform;
  planned.serves_any_count = !placements->needs_count_of_one;

  begin_key(list, KeyKind::placements, options, checked.count);
  const auto add_word = [&](std::uint64_t word) { list.key.append(1)[0] = word; };
  add_word(to_bits(checked.sharing.aliasing, 0) | to_bits(placements->needs_count_of_one, 8));
  for (const std::vector<Placement>& planes : placements->by_view) {
    add_word(planes.size());
    for (const Placement& placement : planes) {
      add_word(to_bits(placement.plane, 32) | to_bits(placement.has_stride, 16) | placement.view);
      add_word(static_cast<std::uint64_t>(placement.offset_bytes));
    }
  }
  for (const Step& step : list.steps) {
    if (step.out == nullptr || !step.out->indices()) continue;
    for (const Input* input : step.get_inputs())
      add_word(to_bits(input != nullptr && shares_indices(*input, *step.out), 0));
  }
  const auto make = [&](Arena& arena, Plan& plan) {
    return make_pass_plan(list, checked, *placements, options, arena, plan);
  };
  return update_entry(list, lifetime, make, planned);
}

Status check_and_plan_steps(StepList& list, const Options& options, cache::Lifetime lifetime,
                            PlannedPass& planned) {
  const std::size_t count = count_of(list.steps);
  begin_key(list, KeyKind::signature, options, count);
  const std::span<std::uint64_t> signature = list.key.append(list.views.size());
  if (HWY_UNLIKELY(!group_views(list.views, list.buffers.begin(), count, list.repeat_count_extents,
                                signature.data()))) {
    return check_fully_and_plan(list, options, lifetime, planned);
  }
  planned.count = count;
  planned.covers_uniform = false;
  const auto make = [&](Arena& arena, Plan& plan) {
    return plan_groups(list, signature, options, arena, plan);
  };
  return update_entry(list, lifetime, make, planned);
}

HWY_NOINLINE Status check_range_and_run(const PlannedPass& planned, const StepList& list,
                                        Buffers buffers, std::size_t count, const Range* range,
                                        const Options& options) {
  if (range != nullptr) {
    if (Status status = check_range(list.steps[0], *range, count); !status) return status;
  }
  const Run bound{planned.entry->plan, buffers, count, range != nullptr ? *range : Range{0, count},
                  options};
  return planned.covers_uniform && count > 0 ? run_on_copied_uniforms(bound, list.steps)
                                             : dispatch::run(bound);
}

Result<std::string> explain_steps(const StepList& list, const Options& options) {
  CheckedViews checked;
  if (Status status = check_steps(list, checked); !status) return status;
  const Result<Placements> placements = place_views(checked);
  if (!placements) return placements.status();
  Arena arena;
  Plan plan;
  std::string listing;
  if (Status status = make_pass_plan(list, checked, *placements, options, arena, plan, &listing);
      !status)
    return status;
  return listing;
}

}  // namespace mulcast::detail
