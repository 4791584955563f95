#include <mulcast/batch.hpp>

#include "dispatch/api/call.hpp"
#include "dispatch/api/match_members.hpp"
#include "dispatch/api/no_throw.hpp"
#include "dispatch/check/types.hpp"
#include "dispatch/lower/planner.hpp"
#include "dispatch/run/cache.hpp"
#include "dispatch/run/isa.hpp"

#include <optional>

namespace mulcast {
namespace dispatch {

HWY_NOINLINE std::optional<Status> Call::check_fully(const Step& step) {
  count = step.high == nullptr ? step.out->count() : count_of({&step, 1});
  std::optional<Status> fault;
  MemoryCheck memory(step, count, fault);
  const Buffer** next = buffers.data();
  const auto visit = [&](const Use& use) MULCAST_ALWAYS_INLINE {
    *next++ = &use.buffer;
    return memory(use);
  };
  if (visit_views(step, visit) && memory.finish()) sharing = memory.sharing();
  return fault;
}

namespace {

Status plan_call(const Step& step, Aliasing aliasing, Arena& arena, Plan& plan) {
  const Result<Isa> isa = choose_isa(step, step.modifiers->isa);
  if (!isa.ok()) return isa.status();
  if (Status status = check_types(step); !status.ok()) return status;
  ShortList<const Buffer*, most_views> buffers;
  visit_views(step, [&](const Use& use) { return buffers.push_back(&use.buffer), true; });
  return make_plan({&step, 1},
                   {.isa = *isa,
                    .broadcasting_isa = broadcasting_isa(step.modifiers->isa),
                    .aliasing = aliasing,
                    .buffers = buffers},
                   arena, plan);
}

}  // namespace

// Not inlined, so that the key has left the stack when the kernels run.
HWY_NOINLINE Status acquire_call_plan(const Step& step, Aliasing aliasing, cache::Lifetime lifetime,
                                      cache::PlanReference& result) {
  const auto make = [&](Arena& arena, Plan& plan) {
    return plan_call(step, aliasing, arena, plan);
  };
  if (PlainCallKey::is_plain(step)) {
    return cache::acquire_plan(PlainCallKey(step, aliasing).get(), lifetime, make, result);
  }
  KeyBuilder key;
  key.add_step(step);
  key.append(1)[0] = to_bits(aliasing, 0);
  return cache::acquire_plan(key.get(), lifetime, make, result);
}

namespace {

HWY_NOINLINE Status acquire_and_run(const Step& step, const Call& call) {
  cache::PlanReference entry;
  if (Status status =
          acquire_call_plan(step, call.sharing.aliasing, cache::Lifetime::one_run, entry);
      !status)
    return status;
  return call.run(step, entry->plan, {0, call.count}, *step.modifiers);
}

/// Wrong types are the likelier cause, so they are reported first.
HWY_NOINLINE Status first_fault(const Step& step, Status& of_memory) {
  const Result<Isa> isa = choose_isa(step, step.modifiers->isa);
  Status status = isa.ok() ? check_types(step) : isa.status();
  return std::move(status.ok() ? of_memory : status);
}

HWY_INLINE Status call_once(const Step& step) {
  const bool is_plain = PlainCallKey::is_plain(step);
  Call call;
  if (std::optional<Status> fault = call.check(step, is_plain)) return first_fault(step, *fault);
  const Plan* const plan =
      HWY_LIKELY(is_plain) ? cache::find_permanent_plan({step, call.sharing.aliasing}) : nullptr;
  if (HWY_UNLIKELY(plan == nullptr)) return acquire_and_run(step, call);
  return call.run(step, *plan, {0, call.count}, *step.modifiers);
}

HWY_NOINLINE Status call_step(const Step& step) {
  return detail::no_throw([&]() MULCAST_ALWAYS_INLINE { return call_once(step); });
}

HWY_NOINLINE void fill_call_site(const Step& step, detail::CallSite& site) {
  for (const Aliasing aliasing : {Aliasing::none, Aliasing::in_place}) {
    if (const Plan* const plan = cache::find_permanent_plan({step, aliasing})) {
      site[static_cast<std::size_t>(aliasing)].store(plan, std::memory_order_release);
    }
  }
}

}  // namespace
}  // namespace dispatch

using dispatch::Verb;

Status detail::run_plan(const dispatch::Plan& plan, const Buffer* buffers, const Options& options) {
  const Buffer* const by_view[] = {buffers, buffers + 1, buffers + 2};
  return no_throw([&]() MULCAST_ALWAYS_INLINE {
    return dispatch::run({plan, by_view, buffers->count, {0, buffers->count}, options});
  });
}

HWY_FLATTEN Status detail::call_views(Verb verb, const Input& x, const Input* y, const Output& out,
                                      const Options& options, CallSite* site) {
  return no_throw([&]() MULCAST_ALWAYS_INLINE {
    if (HWY_UNLIKELY(options.match_members) && verb == Verb::cast &&
        dispatch::has_members_to_match(x, out)) {
      return dispatch::cast_matched_members(x, out, options);
    }
    if (HWY_UNLIKELY(site != nullptr))
      dispatch::fill_call_site({{verb}, &x, y, &out, nullptr, &options}, *site);
    return dispatch::call_once({{verb}, &x, y, &out, nullptr, &options});
  });
}

Status mul(const Input& x, const Input& y, const Output& out, const Options& options) {
  return detail::call_views(Verb::mul, x, &y, out, options, nullptr);
}

Status add(const Input& x, const Input& y, const Output& out, const Options& options) {
  return detail::call_views(Verb::add, x, &y, out, options, nullptr);
}

Status sub(const Input& x, const Input& y, const Output& out, const Options& options) {
  return detail::call_views(Verb::sub, x, &y, out, options, nullptr);
}

Status mul_components(const Input& x, const Input& y, const Output& out, const Options& options) {
  return detail::call_views(Verb::mul_components, x, &y, out, options, nullptr);
}

Status mad(const Input& x, const Input& scale, const Input& bias, const Output& out,
           const Options& options) {
  return dispatch::call_step({{Verb::mad}, &x, &scale, &out, nullptr, &options, &bias});
}

Status cast(const Input& x, const Output& out, const Options& options) {
  return detail::call_views(Verb::cast, x, nullptr, out, options, nullptr);
}

Status bounds(const Input& x, const Output& low, const Output& high, const Options& options) {
  return dispatch::call_step({{Verb::bounds}, &x, nullptr, &low, &high, &options});
}

}  // namespace mulcast
