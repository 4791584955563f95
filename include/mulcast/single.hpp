// `mul` and `cast` for single values. They are inline, so they follow the caller's compiler flags.
#pragma once

#include <mulcast/operands.hpp>
#include <mulcast/packed.hpp>
#include <mulcast/rules.hpp>
#include <mulcast/values.hpp>
#include <mulcast/wrappers.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace mulcast {
namespace detail {

/// The components that `point`, `direction` and `affine` imply. They are types, so that a sum can
/// leave their terms out: the compiler may not drop `x * 0`, which is NaN if x is infinite.
struct Zero {};
struct One {};

/// A single operand. `get<I>` is component `I` of the shape in `ruling`.
template <class X>
struct Single {};

template <class X>
concept SingleValue = requires { Single<X>::ruling; };

template <Numeric X>
struct Single<X> {
  using scalar = typename Value<X>::scalar;
  static constexpr Ruling ruling = {Value<X>::shape};

  template <std::size_t I>
  static constexpr const scalar& get(const X& x) {
    return Value<X>::at(x, I);
  }
};

template <Component C>
struct Single<PackedVector<C>> {
  using scalar = typename PackedCodec<C>::scalar;
  static constexpr Ruling ruling = {Value<PackedVector<C>>::shape};

  template <std::size_t I>
  static constexpr scalar get(const PackedVector<C>& x) {
    return PackedCodec<C>::unpack(x)[I];
  }
};

/// A row of a matrix.
template <class X>
  requires Numeric<typename X::row_type>
struct Single<X> : Single<typename X::row_type> {
  template <std::size_t I>
  static constexpr const auto& get(const X& x) {
    return x[I];
  }
};

template <class Source, Extension E>
  requires SingleValue<std::remove_cvref_t<Source>> && (!Wrapper<Source>)
struct Single<Extended<Source, E>> {
  using Stored = Single<std::remove_cvref_t<Source>>;
  using scalar = typename Stored::scalar;
  static constexpr Ruling ruling = extended(Stored::ruling.shape, E);

  template <std::size_t I>
  static constexpr auto get(const Extended<Source, E>& x) {
    constexpr Shape stored = Stored::ruling.shape;
    constexpr int row = I / ruling.shape.columns;
    constexpr int column = I % ruling.shape.columns;
    if constexpr (row < stored.rows && column < stored.columns) {
      return Stored::template get<row * stored.columns + column>(x.source);
    } else {
      return std::conditional_t<implies_one(E, row, column), One, Zero>{};
    }
  }
};

/// The type-cast table for a scalar of any kind, implied or stored.
template <class To, class From>
constexpr To scalar_cast(const From& from) {
  if constexpr (Scalar<From>) {
    return Lane<To>::from(from);
  } else {
    return Lane<To>::from(std::int32_t{std::is_same_v<From, One> ? 1 : 0});
  }
}

/// The value of type `T` with these components, which are listed row by row.
template <class T, std::size_t... I>
constexpr T assemble(std::index_sequence<I...> /*each*/, const auto&... components) {
  using To = typename Single<T>::scalar;
  constexpr Shape shape = Value<T>::shape;
  if constexpr (is_packed(shape.component)) {
    return PackedCodec<shape.component>::pack({scalar_cast<To>(components)...});
  } else if constexpr (Value<T>::order == Order::row_major) {
    return T{scalar_cast<To>(components)...};
  } else {
    const To by_row[] = {scalar_cast<To>(components)...};
    return T{by_row[I % shape.rows * shape.columns + I / shape.rows]...};
  }
}

template <class T>
using EachComponent = std::make_index_sequence<Value<T>::shape.components>;

/// The first operand whose scalars hold several numbers, or else the last.
template <class X, class... Rest>
struct WidestOperand : std::type_identity<Single<X>> {};

template <class X, class Y, class... Rest>
  requires Number<typename Single<X>::scalar>
struct WidestOperand<X, Y, Rest...> : WidestOperand<Y, Rest...> {};

/// The scalars in which operands are combined. If any holds several numbers, so do these.
template <class... Operands>
struct Promotion {
  using Wider = WidestOperand<Operands...>::type;
  template <class N>
  using Holding = typename Lane<typename Wider::scalar>::template with<N>;

  static constexpr Component component = [] {
    Component result = Component::int32;
    ((result = promoted(result, Single<Operands>::ruling.shape.component)), ...);
    return result;
  }();

  static_assert(component != Component::float64 || Number<typename Wider::scalar>,
                "mulcast: xsimd lanes hold float, int or uint, so cast a double operand first");

  using Floating = std::conditional_t<component == Component::float64, double, float>;
  /// Integers wrap only if they have no sign.
  using wrapping = Holding<std::conditional_t<is_floating(component), Floating, uint>>;
  using result = std::conditional_t<component == Component::int32, Holding<std::int32_t>, wrapping>;
};

/// The scalar, vector or row-major matrix of `Scalar` that has the class and size of `Of`.
template <class Scalar, Shape Of>
using ValueOfShape = std::conditional_t<
    Of.kind == Class::matrix, matrix<Scalar, Of.rows, Of.columns>,
    std::conditional_t<Of.kind == Class::vector, vector<Scalar, Of.columns>, Scalar>>;

/// `mul` of two valid operands, with every loop unrolled. Unless it is inlined, Clang computes
/// components that the caller then casts away.
template <class X, class Y>
class Product {
  static constexpr Shape x_shape = Single<X>::ruling.shape;
  static constexpr Shape y_shape = Single<Y>::ruling.shape;
  static constexpr Shape shape = product(x_shape, y_shape).shape;
  static constexpr bool scales = x_shape.kind == Class::scalar || y_shape.kind == Class::scalar;

  using Out = typename Promotion<X, Y>::result;
  using Work = typename Promotion<X, Y>::wrapping;

 public:
  using type = ValueOfShape<Out, shape>;

  template <std::size_t... I>
  MULCAST_FORCE_INLINE static constexpr type of(const X& x, const Y& y,
                                                std::index_sequence<I...> each) {
    return assemble<type>(each, sum<I, scales ? 0 : x_shape.columns - 1>(x, y)...);
  }

 private:
  /// The terms 0 to `K` of component `I`, added from left to right.
  template <std::size_t I, std::size_t K>
  MULCAST_FORCE_INLINE static constexpr auto sum(const X& x, const Y& y) {
    // A vector on the right is a column.
    constexpr std::size_t columns = y_shape.kind == Class::vector ? 1 : y_shape.columns;
    constexpr std::size_t from_x =
        scales ? I % x_shape.components : I / columns * x_shape.columns + K;
    constexpr std::size_t from_y = scales ? I % y_shape.components : K * columns + I % columns;
    const auto term = times(Single<X>::template get<from_x>(x), Single<Y>::template get<from_y>(y));
    if constexpr (K == 0) {
      return term;
    } else {
      return plus(sum<I, K - 1>(x, y), term);
    }
  }

  template <class A, class B>
  static constexpr auto times(const A& a, const B& b) {
    if constexpr (std::is_same_v<A, Zero> || std::is_same_v<B, Zero>) {
      return Zero{};
    } else if constexpr (std::is_same_v<A, One>) {
      return scalar_cast<Work>(b);
    } else if constexpr (std::is_same_v<B, One>) {
      return scalar_cast<Work>(a);
    } else {
      return scalar_cast<Work>(a) * scalar_cast<Work>(b);
    }
  }

  template <class A, class B>
  static constexpr auto plus(const A& a, const B& b) {
    if constexpr (std::is_same_v<A, Zero>) {
      return b;
    } else if constexpr (std::is_same_v<B, Zero>) {
      return a;
    } else {
      return a + b;
    }
  }
};

/// `cast` of a valid operand.
template <class To, class X>
struct Cast {
  static constexpr Shape from = Single<X>::ruling.shape;
  static constexpr Shape to = Value<To>::shape;
  static constexpr Selection selection = class_cast(from, to).selection;

  template <std::size_t... I>
  static constexpr To of(const X& x, std::index_sequence<I...> each) {
    const To result =
        assemble<To>(each, Single<X>::template get<source_index(selection, from, to, I)>(x)...);
    if constexpr (!is_packed(from.component) || !is_packed(to.component)) {
      return result;
    } else if constexpr (Wrapper<X>) {
      return with_equal_fields(result, x.source);
    } else {
      return with_equal_fields(result, x);
    }
  }
};

/// Stands for the result of a call that does not compile, so that its use is no second error.
struct Refused {
  template <class T>
  constexpr operator T() const {
    return T{};
  }
};

}  // namespace detail

/// HLSL's `mul` of two scalars, vectors or matrices, either of which may be wrapped in `point`,
/// `direction` or `affine`. A matrix result is row-major.
template <class X, class Y>
[[nodiscard]] MULCAST_FORCE_INLINE constexpr auto mul(const X& x, const Y& y) {
  constexpr bool single = detail::SingleValue<X> && detail::SingleValue<Y>;
  static_assert(single,
                "mulcast: mul(x, y) takes mulcast's own scalars, vectors and matrices. For a batch "
                "or a type of your own, call mul(x, y, out)");
  if constexpr (!single) {
    return detail::Refused{};
  } else if constexpr (constexpr Fault fault = detail::mul_fault(detail::Single<X>::ruling,
                                                                 detail::Single<Y>::ruling, {});
                       fault != Fault::none) {
    require<fault>();
    return detail::Refused{};
  } else {
    using Product = detail::Product<X, Y>;
    return Product::of(x, y, detail::EachComponent<typename Product::type>{});
  }
}

/// `x` as a `To`, by the class-cast and type-cast tables.
template <class To, class X>
[[nodiscard]] constexpr To cast(const X& x) {
  constexpr bool single = Numeric<To> && detail::SingleValue<X>;
  static_assert(single,
                "mulcast: cast<To>(x) takes mulcast's own scalars, vectors and matrices. For a "
                "batch, a struct or a type of your own, call cast(x, out)");
  if constexpr (!single) {
    return detail::Refused{};
  } else if constexpr (constexpr Fault fault = detail::cast_fault(detail::Single<X>::ruling,
                                                                  detail::Single<To>::ruling);
                       fault != Fault::none) {
    require<fault>();
    return detail::Refused{};
  } else {
    return detail::Cast<To, X>::of(x, detail::EachComponent<To>{});
  }
}

}  // namespace mulcast
