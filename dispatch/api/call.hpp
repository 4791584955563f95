// What plain and prepared calls share: a pass of one step, from its checks to its run.
#pragma once

#include "dispatch/check/memory.hpp"
#include "dispatch/run/cache.hpp"
#include "dispatch/run/run.hpp"
#include "dispatch/run/uniforms.hpp"

#include <array>
#include <optional>

namespace mulcast::dispatch {

/// The memory of a call.
struct Call {
  std::array<const Buffer*, most_views> buffers;
  std::size_t count;
  Sharing sharing;

  /// Lists the buffers and checks them. `is_plain` is `PlainCallKey::is_plain(step)`.
  HWY_INLINE std::optional<Status> check(const Step& step, bool is_plain) {
    count = step.out->view().buffer.count;
    if (HWY_UNLIKELY(!is_plain || !are_valid_records(step, sharing.aliasing)))
      return check_fully(step);
    buffers[0] = &step.out->view().buffer;
    buffers[1] = &step.x->view().buffer;
    if (step.y != nullptr) buffers[2] = &step.y->view().buffer;
    return std::nullopt;
  }

  HWY_INLINE Status run(const Step& step, const Plan& plan, Range range,
                        const Options& options) const {
    if (HWY_UNLIKELY(sharing.covers_uniform)) {
      return run_on_copied_uniforms({plan, buffers.data(), count, range, options}, {&step, 1});
    }
    return dispatch::run({plan, buffers.data(), count, range, options});
  }

 private:
  std::optional<Status> check_fully(const Step& step);
};

/// Sets `result` to the plan of a call. On a cache miss, it first checks the ISA and the types.
Status acquire_call_plan(const Step& step, Aliasing aliasing, cache::Lifetime lifetime,
                         cache::PlanReference& result);

}  // namespace mulcast::dispatch
