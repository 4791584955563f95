// HLSL's vectors and matrices, as tightly packed aggregates.
#pragma once

#include <mulcast/components.hpp>

#include <cstddef>
#include <type_traits>

namespace mulcast {

/// `N` components, from 1 to 4, named x, y, z and w.
template <class T, int N>
struct vector;

#define MULCAST_VECTOR(N, ...)                                                         \
  template <class T>                                                                   \
  struct vector<T, N> {                                                                \
    T __VA_ARGS__;                                                                     \
    constexpr T& operator[](std::size_t i) { return nth(i, __VA_ARGS__); }             \
    constexpr const T& operator[](std::size_t i) const { return nth(i, __VA_ARGS__); } \
    friend bool operator==(const vector&, const vector&) = default;                    \
                                                                                       \
   private:                                                                            \
    template <class U, class... Rest>                                                  \
    static constexpr U& nth(std::size_t i, U& first, Rest&... rest) {                  \
      U* const all[] = {&first, &rest...};                                             \
      return *all[i];                                                                  \
    }                                                                                  \
  }
MULCAST_VECTOR(1, x);
MULCAST_VECTOR(2, x, y);
MULCAST_VECTOR(3, x, y, z);
MULCAST_VECTOR(4, x, y, z, w);
#undef MULCAST_VECTOR

/// `Rows` by `Columns` components, each from 1 to 4. Braces list them in storage order, and
/// `m[row, column]` and `m[row][column]` mean the same in either order.
template <class T, int Rows, int Columns, Order O = Order::row_major>
struct matrix {
  static_assert(Rows >= 1 && Rows <= 4 && Columns >= 1 && Columns <= 4,
                "mulcast: a matrix has 1 to 4 rows and 1 to 4 columns");

  T components[static_cast<std::size_t>(Rows) * Columns];

  /// One row, in place. It converts to a vector, and a vector can be assigned to it.
  template <class U>
  class Row {
   public:
    using row_type = vector<T, Columns>;

    constexpr explicit Row(U* first) : first_(first) {}
    constexpr Row(const Row&) = default;
    constexpr ~Row() = default;

    constexpr U& operator[](std::size_t column) const { return first_[column * column_step]; }
    constexpr operator vector<T, Columns>() const {
      vector<T, Columns> row{};
      for (std::size_t c = 0; c < Columns; ++c) row[c] = (*this)[c];
      return row;
    }
    constexpr Row& operator=(const vector<T, Columns>& row) {
      for (std::size_t c = 0; c < Columns; ++c) (*this)[c] = row[c];
      return *this;
    }
    constexpr Row& operator=(const Row& row) {
      if (this != &row) *this = static_cast<vector<T, Columns>>(row);
      return *this;
    }

   private:
    U* first_;
  };

  constexpr auto operator[](this auto&& self, std::size_t row) {
    auto& first = self.components[row * row_step];
    return Row<std::remove_reference_t<decltype(first)>>(&first);
  }
  constexpr auto& operator[](this auto&& self, std::size_t row, std::size_t column) {
    return self.components[row * row_step + column * column_step];
  }
  friend bool operator==(const matrix&, const matrix&) = default;

 private:
  static constexpr std::size_t row_step = O == Order::row_major ? Columns : 1;
  static constexpr std::size_t column_step = O == Order::row_major ? 1 : Rows;
};

#define MULCAST_ROW_ALIASES(name, T, N) \
  using name##N = vector<T, N>;         \
  using name##N##x1 = matrix<T, N, 1>;  \
  using name##N##x2 = matrix<T, N, 2>;  \
  using name##N##x3 = matrix<T, N, 3>;  \
  using name##N##x4 = matrix<T, N, 4>
#define MULCAST_ALIASES(name, T)   \
  MULCAST_ROW_ALIASES(name, T, 1); \
  MULCAST_ROW_ALIASES(name, T, 2); \
  MULCAST_ROW_ALIASES(name, T, 3); \
  MULCAST_ROW_ALIASES(name, T, 4)
MULCAST_ALIASES(float, float);
MULCAST_ALIASES(int, std::int32_t);
MULCAST_ALIASES(uint, uint);
MULCAST_ALIASES(bool, bool32);
MULCAST_ALIASES(half, half);
MULCAST_ALIASES(double, double);
#undef MULCAST_ALIASES
#undef MULCAST_ROW_ALIASES

namespace detail {

/// What a scalar holds: one `Number`, or several at once (see `<mulcast/xsimd.hpp>`).
template <class T>
struct Lane {};

template <Number T>
struct Lane<T> {
  using number = T;
  /// The same kind of scalar, holding another number.
  template <Number U>
  using with = U;

  template <Number From>
  static constexpr T from(From value) {
    return convert<T>(value);
  }
};

/// The shape of a scalar, vector or matrix type, and its components in order.
template <class T>
struct Value {};

template <class T, Class Kind, int Rows, int Columns, Order O = Order::row_major>
struct ValueOf {
  using scalar = T;
  static constexpr Shape shape =
      Shape::of(Kind, component_of<typename Lane<T>::number>, Rows, Columns);
  static constexpr Order order = O;

  static constexpr auto& at(auto& value, [[maybe_unused]] std::size_t index) {
    if constexpr (Kind == Class::scalar) {
      return value;
    } else if constexpr (Kind == Class::vector) {
      return value[index];
    } else {
      return value[index / Columns, index % Columns];
    }
  }
};

template <class T>
concept Scalar = requires { typename Lane<T>::number; };

template <Scalar T>
struct Value<T> : ValueOf<T, Class::scalar, 1, 1> {};

template <Scalar T, int N>
struct Value<vector<T, N>> : ValueOf<T, Class::vector, 1, N> {};

template <Scalar T, int Rows, int Columns, Order O>
struct Value<matrix<T, Rows, Columns, O>> : ValueOf<T, Class::matrix, Rows, Columns, O> {};

}  // namespace detail

/// A scalar, vector or matrix of this library.
template <class T>
concept Numeric = requires { detail::Value<T>::shape; };

/// One that holds single numbers, as the elements of a batch do.
template <class T>
concept Plain = Numeric<T> && (Number<typename detail::Value<T>::scalar> ||
                               is_packed(detail::Value<T>::shape.component));

/// `column_major<float3x4>` is HLSL's `column_major float3x4`.
template <Numeric Matrix>
using column_major =
    matrix<typename detail::Value<Matrix>::scalar, detail::Value<Matrix>::shape.rows,
           detail::Value<Matrix>::shape.columns, Order::column_major>;

}  // namespace mulcast
