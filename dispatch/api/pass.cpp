// Adds the steps of a pass.
#include <mulcast/pass.hpp>

#include "dispatch/api/match_members.hpp"
#include "dispatch/api/pass_state.hpp"
#include "dispatch/check/types.hpp"

#include <algorithm>
#include <format>
#include <ranges>

namespace mulcast {
namespace {

using namespace dispatch;
using detail::PassState;

HWY_NOINLINE Status make_changed_variable_error(const Step& step, std::size_t step_index, Name name,
                                                std::size_t earlier_step_index) {
  return Heading{step.verb, static_cast<std::uint16_t>(step_index + 1)}.fail(
      Error::overlap,
      std::format(
          "{} is a variable that has changed since step {} read it, and a pass refers to its "
          "variables, so both steps would see one value; pass a copy, such as auto(variable)",
          name.text(), earlier_step_index + 1));
}

/// Records the single values and repeat counts that the last step reads. Sets `state.step_error` if
/// one has changed since an earlier step read it.
void record_variables(PassState& state) {
  const std::size_t step_index = state.steps.size() - 1;
  const Step& step = state.steps.back();
  const auto record = [&](const View& view, Name name) {
    const std::optional<std::size_t> earlier = state.variables.record(view, step_index, state);
    if (earlier) state.step_error = make_changed_variable_error(step, step_index, name, *earlier);
    return !earlier;
  };
  visit_views(step, [&](const Use& use) MULCAST_ALWAYS_INLINE {
    return use.buffer.layout != Layout::uniform || is_written(use.role) ||
           record(use.view, use.name);
  });
  if (state.repeat_count_extents.empty()) return;
  for (const detail::Followed& followed : state.followed | std::views::reverse) {
    if (followed.step_index != step_index || !state.step_error) break;
    if (followed.is_repeat_count()) record(make_repeat_count_view(followed), {"the repeat count"});
  }
}

void discard_plans(PassState& state) {
  state.has_run = false;
  for (detail::PlanVariant* const variant : state.variants) {
    if (variant == nullptr) continue;
    variant->is_current = false;
    variant->planned = {};
  }
}

}  // namespace

void Pass::create_storage() try {
  if (!out_of_memory_) storage_ = std::make_shared<PassState>();
} catch (const std::bad_alloc&) {
  out_of_memory_ = true;
}

void Pass::follow_object(detail::ObjectReference object, detail::ObjectReference source,
                         std::size_t repeat_count_bytes) try {
  if (storage_ == nullptr) create_storage();
  if (out_of_memory_) return;
  PassState& state = get_state(*storage_);
  if (state.steps.size() == max_steps) return;
  state.follow(
      {.object = object,
       .watched_index = 0,
       .repeat_count_bytes = static_cast<std::uint16_t>(repeat_count_bytes),
       .step_index = static_cast<std::uint16_t>(state.steps.size()),
       .operand_index = static_cast<std::uint8_t>(operands_held_),
       .buffer_index = static_cast<std::uint8_t>(std::min<std::size_t>(buffer_index_, UINT8_MAX)),
       .buffer = nullptr},
      source);
} catch (const std::bad_alloc&) {
  out_of_memory_ = true;
}

bool Pass::add_step(Verb verb, const Options& modifiers, const detail::Operands& operands) try {
  operands_held_ = 0;
  if (out_of_memory_) return false;
  PassState& state = get_state(*storage_);
  if (state.has_run.load(std::memory_order_relaxed)) discard_plans(state);
  if (state.steps.size() == max_steps) {
    state.step_error = {Error::limit, std::format("pass: it has more than {} steps", max_steps)};
    return false;
  }
  if (modifiers.match_members && verb == Verb::cast && state.step_error) {
    const auto number = static_cast<std::uint16_t>(state.steps.size() + 1);
    state.step_error = match_input_members(*operands.x, *operands.out, {verb, number});
  }
  state.append(verb, modifiers, operands);
  if (state.step_error) record_variables(state);
  return true;
} catch (const std::bad_alloc&) {
  out_of_memory_ = true;
  return false;
}

Input Pass::add_value_step(Verb verb, const Options& modifiers, const detail::Operands& operands) {
  if (!add_step(verb, modifiers, operands)) return {Type(), {Layout::temporary}};
  PassState& state = get_state(*storage_);
  return {temporary_type(state.steps.back()),
          {Layout::temporary, state.get_identity(), state.steps.size() - 1}};
}

}  // namespace mulcast
