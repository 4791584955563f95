// Arithmetic, casts and bounds over batches. Each is a pass of one step.
#pragma once

#include <mulcast/call_site.hpp>
#include <mulcast/options.hpp>
#include <mulcast/status.hpp>
#include <mulcast/views.hpp>
#include <mulcast/wrappers.hpp>

#include <cstdint>

namespace mulcast {

inline constexpr Options default_options{};

/// out[i] = mul(x[i], y[i]). `out` may be exactly `x` or `y`. On failure nothing is written.
Status mul(const Input& x, const Input& y, const Output& out,
           const Options& options = default_options);

/// out[i] = x[i] + y[i], component by component. The shapes are equal, or one is a scalar.
/// `out` may be exactly `x` or `y`. On failure nothing is written.
Status add(const Input& x, const Input& y, const Output& out,
           const Options& options = default_options);

/// out[i] = x[i] - y[i], by the rules of `add`.
Status sub(const Input& x, const Input& y, const Output& out,
           const Options& options = default_options);

/// out[i] = x[i] * y[i], by the rules of `add`.
Status mul_components(const Input& x, const Input& y, const Output& out,
                      const Options& options = default_options);

/// out[i] = x[i] * scale[i] + bias[i], by the rules of `add`. All three are promoted together.
Status mad(const Input& x, const Input& scale, const Input& bias, const Output& out,
           const Options& options = default_options);

/// out[i] = x[i], by the DXSAS cast rules. `out` may be exactly `x`. On failure nothing is written.
Status cast(const Input& x, const Output& out, const Options& options = default_options);

/// The least and the greatest of each component of `x`, into one value each. NaN is skipped. With
/// no value, `low` is its type's greatest and `high` its least. On failure nothing is written.
Status bounds(const Input& x, const Output& low, const Output& high,
              const Options& options = default_options);

namespace detail {

template <class X, class Y, class Out>
inline constexpr bool multiplies =
    require<mul_fault(BindingOf<X>::ruling, BindingOf<Y>::ruling, BindingOf<Out>::ruling)>();

template <class X, class Y, class Out>
inline constexpr bool adds = require<result_fault(
    apply_rule(sum, BindingOf<X>::ruling, BindingOf<Y>::ruling), BindingOf<Out>::ruling)>();

template <class X, class Scale, class Bias, class Out>
inline constexpr bool scales_and_adds = require<result_fault(
    apply_rule(scaled_sum, BindingOf<X>::ruling, BindingOf<Scale>::ruling, BindingOf<Bias>::ruling),
    BindingOf<Out>::ruling)>();

template <class X, class Out>
inline constexpr bool casts = require<cast_fault(BindingOf<X>::ruling, BindingOf<Out>::ruling)>();

/// Returns the operand for `low` or `high` in the bounds of an `X`. A bound is one value, so an
/// array of up to 4 numbers is a vector here, unless it has one number and `X` is not a batch of
/// vectors.
template <class X, class Bound>
decltype(auto) make_bound_operand(Bound&& bound) {
  using Stored = std::remove_cvref_t<Bound>;
  using Vector = ArrayAsVector<Stored>::type;
  constexpr bool has_vectors = BindingOf<X>::ruling.value_or(Ruling{}).shape.kind == Class::vector;
  if constexpr (std::is_lvalue_reference_v<Bound> && !std::is_same_v<Vector, Stored>) {
    if constexpr (has_vectors || Describe<Vector>::shape.components > 1) {
      return strided(std::addressof(bound), 1, sizeof bound);
    } else {
      return std::forward<Bound>(bound);
    }
  } else {
    return std::forward<Bound>(bound);
  }
}

template <class X, class Bound>
inline constexpr bool holds_bound =
    adds<X, X, decltype(make_bound_operand<X>(std::declval<Bound>()))>;

template <class X, class Low, class High>
inline constexpr bool has_bounds = holds_bound<X, Low> ? holds_bound<X, High> : false;

// Overload resolution would prefer the templates below to the functions above.
using Arithmetic = Status (*)(const Input&, const Input&, const Output&, const Options&);
inline constexpr Arithmetic mul_views = mul;
inline constexpr Arithmetic add_views = add;
inline constexpr Arithmetic sub_views = sub;
inline constexpr Arithmetic mul_components_views = mul_components;
inline constexpr Status (*mad_views)(const Input&, const Input&, const Input&, const Output&,
                                     const Options&) = mad;
inline constexpr Status (*bounds_views)(const Input&, const Output&, const Output&,
                                        const Options&) = bounds;

}  // namespace detail

/// The same for typed operands, which mix with run-time ones. A contiguous range is a packed batch,
/// and a single value is the same for every element.
template <class X, class Y, class Out>
Status mul(const X& x, const Y& y, Out&& out, const Options& options = default_options) {
  static_cast<void>(detail::multiplies<X, Y, Out>);
  return detail::call_typed<detail::Verb::mul>(out, options, x, y);
}

template <class X, class Y, class Out>
Status add(const X& x, const Y& y, Out&& out, const Options& options = default_options) {
  static_cast<void>(detail::adds<X, Y, Out>);
  return detail::call_typed<detail::Verb::add>(out, options, x, y);
}

template <class X, class Y, class Out>
Status sub(const X& x, const Y& y, Out&& out, const Options& options = default_options) {
  static_cast<void>(detail::adds<X, Y, Out>);
  return detail::call_typed<detail::Verb::sub>(out, options, x, y);
}

template <class X, class Y, class Out>
Status mul_components(const X& x, const Y& y, Out&& out, const Options& options = default_options) {
  static_cast<void>(detail::adds<X, Y, Out>);
  return detail::call_typed<detail::Verb::mul_components>(out, options, x, y);
}

template <class X, class Scale, class Bias, class Out>
Status mad(const X& x, const Scale& scale, const Bias& bias, Out&& out,
           const Options& options = default_options) {
  static_cast<void>(detail::scales_and_adds<X, Scale, Bias, Out>);
  return detail::mad_views(input(x), input(scale), input(bias), output(out), options);
}

template <class X, class Out>
Status cast(const X& x, Out&& out, const Options& options = default_options) {
  static_cast<void>(detail::casts<X, Out>);
  return detail::call_typed<detail::Verb::cast>(out, options, x);
}

template <class X, class Low, class High>
Status bounds(const X& x, Low&& low, High&& high, const Options& options = default_options) {
  static_cast<void>(detail::has_bounds<X, Low&, High&>);
  return detail::bounds_views(input(x), output(detail::make_bound_operand<X>(low)),
                              output(detail::make_bound_operand<X>(high)), options);
}

}  // namespace mulcast
