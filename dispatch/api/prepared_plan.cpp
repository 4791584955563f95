// Prepares a pass: plans it, and works out once what each run must check and bind.
#include "dispatch/api/prepared_plan.hpp"

#include "dispatch/api/no_throw.hpp"
#include "dispatch/api/pass_state.hpp"
#include "dispatch/api/regions.hpp"

#include <algorithm>

namespace mulcast {
namespace detail {
namespace {

using namespace dispatch;

IndexPair make_index_pair(std::size_t first, std::size_t second) {
  return {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(second)};
}

/// Returns how view `view` of the prepared plan `model` follows its region.
MovedView make_moved_view(const PassPlan& model, std::size_t view) {
  const Operand& operand = model.checked.operands[view];
  const Buffer& buffer = *operand.buffer;
  const std::size_t r = operand.region - 1;
  const std::ptrdiff_t offset_bytes =
      buffer.layout == Layout::planes
          ? 0
          : as_bytes(buffer.data) - as_bytes(model.movables[r].region.buffer.data);
  return {buffer, offset_bytes, static_cast<std::uint16_t>(view), static_cast<std::uint16_t>(r),
          buffer.layout != Layout::uniform && operand.role != Role::extreme};
}

/// Returns for each view whether a run of `made` reads its `Buffer`.
std::vector<bool> find_used_views(const PassPlan& made) {
  const Plan& plan = made.planned.entry->plan;
  std::vector<bool> is_used(made.list.views.size(),
                            made.planned.covers_uniform || plan.launch.kernel != nullptr);
  for (const Pipeline* pipeline : {plan.pipeline, plan.validation, plan.finish}) {
    if (pipeline == nullptr) continue;
    for (const Base& base : pipeline->bases) is_used[base.view] = true;
    if (pipeline->has_loops) is_used.assign(is_used.size(), true);
  }
  for (const IndexRule& rule : plan.rules) is_used[rule.entries] = is_used[rule.indices] = true;
  is_used[plan.aligned.view] = true;
  for (const auto [view, length] : made.equal_counts) is_used[view] = is_used[length] = true;
  return is_used;
}

/// Lists the counts and the extents that a run must compare.
void list_checks(PassPlan& made) {
  const std::vector<Movable>& movables = made.movables;
  bool has_fixed_count = false;
  for (std::size_t view = 0; const Operand& operand : made.checked.operands) {
    if (operand.length != nullptr && operand.length != operand.buffer &&
        (operand.buffer->layout < Layout::uniform || operand.extra_count != 0)) {
      const auto* const length = std::ranges::find(made.list.buffers, operand.length);
      made.equal_counts.push_back(
          make_index_pair(view, static_cast<std::size_t>(length - made.list.buffers.begin())));
    }
    if (operand.region == 0 && operand.extent.end != 0) {
      has_fixed_count |=
          follows_elements(operand.role) && operand.buffer->layout != Layout::uniform;
      for (std::size_t r = 0; r < movables.size(); ++r) {
        if (movables[r].is_written || is_written(operand.role))
          made.disjoint_views.push_back(make_index_pair(view, r));
      }
    }
    ++view;
  }
  for (std::size_t r = 0; r < movables.size(); ++r) {
    if (movables[r].follows_elements && !has_fixed_count && !made.counting_region)
      made.counting_region = r;
  }
}

/// Plans `made`, whose views have been checked and have their regions. `model` is the plan that
/// `prepare` made, which may be `made` itself.
Status finish_plan(PassPlan& made, const PassPlan& model) {
  if (Status status = plan_checked_steps(made.list, made.checked, made.options,
                                         cache::Lifetime::retained, made.planned);
      !status) {
    return status;
  }
  list_checks(made);
  const std::vector<bool> is_used = find_used_views(made);
  for (std::size_t view = 0; view < is_used.size(); ++view) {
    if (!is_used[view]) continue;
    if (made.checked.operands[view].region == 0) {
      made.unmoved_views.push_back(static_cast<std::uint16_t>(view));
      continue;
    }
    const MovedView moved = make_moved_view(model, view);
    const Movable& movable = made.movables[moved.region];
    const bool is_uniform = moved.buffer.layout == Layout::uniform;
    if (moved.buffer == movable.region.buffer && movable.has_views_of_elements() &&
        (moved.grows || is_uniform)) {
      made.whole_views.push_back(make_index_pair(view, moved.region));
    } else {
      made.moved_views.push_back(moved);
    }
  }
  made.has_only_regions = made.unmoved_views.empty() && made.disjoint_views.empty() &&
                          made.equal_counts.empty() && made.list.watched.empty();
  made.run = choose_runner(made);
  return {};
}

}  // namespace

Result<std::shared_ptr<const PassPlan>> get_updated_plan(const PassPlan& model,
                                                         std::span<const RegionReference> regions,
                                                         std::span<const MeasuredRegion> measured) {
  const std::lock_guard lock(model.replanned_mutex);
  if (model.replanned != nullptr && !model.replanned->list.has_changed_objects())
    return model.replanned;

  const auto made = std::make_shared<PassPlan>(model.list.get_identity());
  made->list.copy_steps(model.list);
  made->movables = model.movables;
  made->options = model.options;
  const std::vector<Operand>& operands = model.checked.operands;
  for (std::size_t view = 0; view < operands.size(); ++view) {
    if (operands[view].region == 0) continue;
    *const_cast<Buffer*>(made->list.buffers[view]) =
        move_buffer(make_moved_view(model, view), regions, measured.data());
  }
  made->list.update_buffers();
  if (Status status = check_steps(made->list, made->checked); !status) return status;
  for (std::size_t view = 0; view < operands.size(); ++view)
    made->checked.operands[view].region = operands[view].region;
  if (Status status = finish_plan(*made, model); !status) return status;

  // A plan that was made on empty buffers serves only this run.
  const bool has_elements =
      made->checked.count != 0 && !std::ranges::contains(measured, 0U, &MeasuredRegion::count);
  if (made->planned.serves_any_count && has_elements) model.replanned = made;
  return std::shared_ptr<const PassPlan>(made);
}

}  // namespace detail

Result<PreparedPass> Pass::prepare_regions(std::span<const Region> regions,
                                           const Options& options) const {
  if (out_of_memory_) return detail::out_of_memory();
  return detail::no_throw([&]() -> Result<PreparedPass> {
    if (storage_ == nullptr) return Status(Error::not_prepared, "pass: it has no steps to prepare");
    detail::PassState& state = get_state(*storage_);
    const auto made = std::make_shared<detail::PassPlan>(state.get_identity());
    {
      const std::lock_guard lock(state.mutex);
      if (Status status = begin_checks(state, options); !status) return status;
      made->list.copy_steps(state);
    }
    made->list.update_buffers();
    made->kept = storage_;
    made->effect_file = options.effect_file;
    made->options = options;
    made->options.effect_file = made->effect_file;

    Status status = check_steps(made->list, made->checked);
    if (status) status = dispatch::assign_regions(regions, *made);
    if (status) status = detail::finish_plan(*made, *made);
    if (!status) return status;
    if (!made->planned.serves_any_count)
      return Status(Error::overlap, "pass: operands with different strides overlap");
    return PreparedPass(made);
  });
}

}  // namespace mulcast
