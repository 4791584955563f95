// Calls that are planned once and run many times.
#pragma once

#include <mulcast/batch.hpp>
#include <mulcast/shared.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

namespace mulcast {

namespace detail {

/// The part of a prepared call that a run on `StaticOperands` needs.
struct Prepared {
  const CallSite* site = nullptr;
  std::array<const dispatch::Plan*, 2> site_plans{};  ///< As in a `CallSite`.
  Options options;
};
using PreparedPtr = std::shared_ptr<const Prepared>;

/// `y` is null in a cast, and `range` for all elements. `site` identifies `StaticOperands`, and is
/// null for any others.
Result<PreparedPtr> prepare(const Input& x, const Input* y, const Output& out,
                            const Options& options, const CallSite* site = nullptr);
Status run(const Prepared& prepared, const Input& x, const Input* y, const Output& out,
           const Range* range);

template <class Out, class X, class... Y>
Result<PreparedPtr> prepare_typed(Out& out, const Options& options, const X& x, const Y&... y) {
  const CallSite* site = nullptr;
  if constexpr (StaticOperands<Out, X, Y...>)
    site = &StaticCall<Out, X, Y...>::template site<Verb::mul>;
  return prepare(input(x), get_address(input(y)...), output(out), options, site);
}

template <class Out, class X, class... Y>
Status run_typed(const Prepared& prepared, Out& out, const std::optional<Range>& range, const X& x,
                 const Y&... y) {
  if constexpr (StaticOperands<Out, X, Y...>) {
    StaticCall<Out, X, Y...> call(out, x, y...);
    if (!range && prepared.site == &call.template site<Verb::mul> && call.is_valid()) [[likely]] {
      return run_plan(*prepared.site_plans[call.is_in_place()], call.get_buffers(),
                      prepared.options);
    }
  }
  return run(prepared, input(x), get_address(input(y)...), output(out), range ? &*range : nullptr);
}

}  // namespace detail

/// A product whose types, layouts, strides and options are fixed. Copies share one immutable plan,
/// and any number of threads may run it at once.
class PreparedMul {
 public:
  explicit PreparedMul(detail::PreparedPtr plan) : plan_(std::move(plan)) {}

  /// Runs on operands like those it was prepared for, at any addresses and with any count. It
  /// checks their memory as `mul` does. With a `range` it computes only those elements.
  template <class X, class Y, class Out>
  Status run(const X& x, const Y& y, Out&& out,
             const std::optional<Range>& range = std::nullopt) const {
    return detail::run_typed(*plan_, out, range, x, y);
  }

 private:
  detail::Shared<detail::Prepared> plan_;
};

/// The same for a cast.
class PreparedCast {
 public:
  explicit PreparedCast(detail::PreparedPtr plan) : plan_(std::move(plan)) {}

  template <class X, class Out>
  Status run(const X& x, Out&& out, const std::optional<Range>& range = std::nullopt) const {
    return detail::run_typed(*plan_, out, range, x);
  }

 private:
  detail::Shared<detail::Prepared> plan_;
};

/// Checks and plans `mul(x, y, out, options)`. It ignores the operands' addresses and counts.
template <class X, class Y, class Out>
Result<PreparedMul> prepare_mul(const X& x, const Y& y, Out&& out,
                                const Options& options = default_options) {
  static_cast<void>(detail::multiplies<X, Y, Out>);
  const auto plan = detail::prepare_typed(out, options, x, y);
  if (!plan.ok()) return plan.status();
  return PreparedMul(*plan);
}

/// Checks and plans `cast(x, out, options)`. It ignores the operands' addresses and counts.
template <class X, class Out>
Result<PreparedCast> prepare_cast(const X& x, Out&& out, const Options& options = default_options) {
  static_cast<void>(detail::casts<X, Out>);
  const auto plan = detail::prepare_typed(out, options, x);
  if (!plan.ok()) return plan.status();
  return PreparedCast(*plan);
}

}  // namespace mulcast
