// `add`, `sub`, `mul_components` and `mad` for single values. They are inline, so they follow the
// caller's compiler flags.
#pragma once

#include <mulcast/single.hpp>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

namespace mulcast {
namespace detail {

/// Applies `operation` to component i of each operand, for each i of the `Result` shape. The
/// components are first converted to `Work`. A scalar operand serves every i.
template <Shape Result, class Work, class Operation, class... Operands>
constexpr auto map_components(Operation operation, const Operands&... operands) {
  using Out = ValueOfShape<typename Promotion<Operands...>::result, Result>;
  const auto compute_component = [&]<std::size_t I>(std::integral_constant<std::size_t, I>) {
    return operation(scalar_cast<Work>(
        Single<Operands>::template get<I % Single<Operands>::ruling.shape.components>(
            operands))...);
  };
  return [&]<std::size_t... I>(std::index_sequence<I...> each) {
    return assemble<Out>(each, compute_component(std::integral_constant<std::size_t, I>{})...);
  }(EachComponent<Out>{});
}

/// Checks the operands by `Rule`, and applies `operation` to their components.
template <auto Rule, class Operation, class... Operands>
constexpr auto compute_componentwise(Operation operation, const Operands&... operands) {
  constexpr bool are_single = (SingleValue<Operands> && ...);
  static_assert(are_single,
                "mulcast: with no output, add, sub, mul_components and mad take mulcast's own "
                "scalars, vectors and matrices. For a batch or a type of your own, pass an output");
  if constexpr (!are_single) {
    return Refused{};
  } else if constexpr (constexpr Ruling result =
                           *apply_rule(Rule, std::optional(Single<Operands>::ruling)...);
                       result.fault != Fault::none) {
    require<result.fault>();
    return Refused{};
  } else {
    return map_components<result.shape, typename Promotion<Operands...>::wrapping>(operation,
                                                                                   operands...);
  }
}

}  // namespace detail

/// `x + y`, component by component. The shapes are equal, or one is a scalar. Either may be wrapped
/// in `point`, `direction` or `affine`. A matrix result is row-major.
template <class X, class Y>
[[nodiscard]] constexpr auto add(const X& x, const Y& y) {
  return detail::compute_componentwise<sum>([](const auto& a, const auto& b) { return a + b; }, x,
                                            y);
}

/// `x - y`, by the rules of `add`.
template <class X, class Y>
[[nodiscard]] constexpr auto sub(const X& x, const Y& y) {
  return detail::compute_componentwise<sum>([](const auto& a, const auto& b) { return a - b; }, x,
                                            y);
}

/// `x * y`, by the rules of `add`.
template <class X, class Y>
[[nodiscard]] constexpr auto mul_components(const X& x, const Y& y) {
  return detail::compute_componentwise<sum>([](const auto& a, const auto& b) { return a * b; }, x,
                                            y);
}

/// `x * scale + bias`, by the rules of `add`. All three are promoted together.
template <class X, class Scale, class Bias>
[[nodiscard]] constexpr auto mad(const X& x, const Scale& scale, const Bias& bias) {
  // Two statements, since Clang by default fuses only within one.
  const auto multiply_add = [](const auto& a, const auto& b, const auto& c) {
    const auto scaled = a * b;
    return scaled + c;
  };
  return detail::compute_componentwise<scaled_sum>(multiply_add, x, scale, bias);
}

}  // namespace mulcast
