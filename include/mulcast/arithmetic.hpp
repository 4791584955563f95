// HLSL's operators on vectors: + - * / for each component. A scalar goes with every component, and
// mixed components are promoted as in `mul`.
#pragma once

#include <mulcast/componentwise.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace mulcast {
namespace detail {

template <class X>
inline constexpr Shape shape_of = Value<X>::shape;

template <class X>
concept Vector = Numeric<X> && shape_of<X>.kind == Class::vector;

template <class X, class Y>
concept Componentwise = (Vector<X> && Scalar<Y>) || (Scalar<X> && Vector<Y>) ||
                        (Vector<X> && Vector<Y> && shape_of<X>.columns == shape_of<Y>.columns);

/// Applies `operation` to each pair of components, as scalars of type `In`.
template <class In, class X, class Y, class Operation>
constexpr auto for_components(const X& x, const Y& y, Operation operation) {
  constexpr Ruling result = sum(shape_of<X>, shape_of<Y>);
  require<result.fault>();
  return map_components<shape_of<std::conditional_t<Vector<X>, X, Y>>, In>(operation, x, y);
}

}  // namespace detail

// Only a quotient depends on the sign of its integers.
#define MULCAST_OPERATOR(op, assign, computed_in)                                 \
  template <class X, class Y>                                                     \
    requires detail::Componentwise<X, Y>                                          \
  [[nodiscard]] constexpr auto operator op(const X& x, const Y& y) {              \
    return detail::for_components<typename detail::Promotion<X, Y>::computed_in>( \
        x, y, [](const auto& a, const auto& b) { return a op b; });               \
  }                                                                               \
  template <detail::Vector X, class Y>                                            \
    requires detail::Componentwise<X, Y>                                          \
  constexpr X& operator assign(X& x, const Y& y) {                                \
    return x = cast<X>(x op y);                                                   \
  }
MULCAST_OPERATOR(+, +=, wrapping)
MULCAST_OPERATOR(-, -=, wrapping)
MULCAST_OPERATOR(*, *=, wrapping)
MULCAST_OPERATOR(/, /=, result)
#undef MULCAST_OPERATOR

template <detail::Vector X>
[[nodiscard]] constexpr auto operator-(const X& x) {
  return x * std::int32_t{-1};
}

}  // namespace mulcast
