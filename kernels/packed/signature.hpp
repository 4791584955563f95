// What a product or a cast computes, in terms of where its operands store their components.
#pragma once

#include <mulcast/rules.hpp>

#include <array>
#include <cstdint>

namespace mulcast::kernels {

/// Stand-ins for the index of a stored component.
inline constexpr int implied_one = -2;
inline constexpr int implied_zero = -3;

/// How an operand's value changes from one element to the next.
enum class Access : std::uint8_t { none, varying, uniform, indexed };

/// A matrix of 32-bit components with no gaps. A vector is a row or a column.
struct MatrixLayout {
  int rows = 1;
  int columns = 1;
  Access access = Access::varying;
  Order order = Order::row_major;
  Extension extension = Extension::none;
  bool gains_row = false;  ///< Whether the extension adds a row, rather than a column.

  [[nodiscard]] constexpr int size() const { return rows * columns; }
  [[nodiscard]] constexpr bool extended() const { return extension != Extension::none; }
  [[nodiscard]] constexpr int all_rows() const { return rows + (extended() && gains_row ? 1 : 0); }
  [[nodiscard]] constexpr int all_columns() const {
    return columns + (extended() && !gains_row ? 1 : 0);
  }

  /// The index in storage, `implied_one` or `implied_zero`.
  [[nodiscard]] constexpr int at(int row, int column) const {
    if (row >= rows || column >= columns) {
      return implies_one(extension, row, column) ? implied_one : implied_zero;
    }
    return row * row_step() + column * column_step();
  }
  [[nodiscard]] constexpr int row_step() const { return order == Order::row_major ? columns : 1; }
  [[nodiscard]] constexpr int column_step() const { return order == Order::row_major ? 1 : rows; }

  /// A vector and a 4x3 matrix gain a column, and a 3x4 matrix a row.
  [[nodiscard]] constexpr MatrixLayout with(Extension wrapper) const {
    return {rows, columns, access, order, wrapper, rows == 3};
  }
  [[nodiscard]] constexpr MatrixLayout with(Access how) const {
    return {rows, columns, how, order, extension, gains_row};
  }

  /// The same memory, read as the transpose.
  [[nodiscard]] constexpr MatrixLayout transposed() const {
    const Order other = order == Order::row_major ? Order::column_major : Order::row_major;
    return {columns, rows, access, other, extension, !gains_row};
  }

  /// 17 bits that are equal where layouts mean the same.
  [[nodiscard]] constexpr std::uint64_t key() const {
    const bool column_major = order == Order::column_major && rows > 1 && columns > 1;
    return static_cast<unsigned>(rows + 32 * columns) | static_cast<unsigned>(access) << 10U |
           static_cast<unsigned>(extension) << 13U | (column_major ? 1U << 15U : 0U) |
           (extended() && gains_row ? 1U << 16U : 0U);
  }
};

/// Variations on a kernel, as bits.
inline constexpr unsigned plain = 0;
inline constexpr unsigned projects = 1;
inline constexpr unsigned normalizes = 2;
inline constexpr unsigned fuses = 4;
inline constexpr unsigned on_integers = 8;
/// The two steps of a matrix times a column: each term in the place of its x, and the rows' sums.
inline constexpr unsigned only_multiplies = 16;
inline constexpr unsigned only_adds = 32;
/// The last of the four columns of `out` is only padding.
inline constexpr unsigned pads_rows = 64;

constexpr unsigned modifier_flags(bool project, bool normalize) {
  return (project ? projects : plain) | (normalize ? normalizes : plain);
}

/// `out` is the upper-left block of the matrix product of `x` and `y`, or with no `y` of `x`
/// itself, or `x` everywhere if that has one component.
struct Signature {
  MatrixLayout x;
  MatrixLayout y{0, 0, Access::none};
  MatrixLayout out;
  unsigned flags = plain;

  [[nodiscard]] constexpr bool is_cast() const { return y.access == Access::none; }
  [[nodiscard]] constexpr bool has(unsigned flag) const { return (flags & flag) != 0; }

  /// The same work on the same memory. A product's operands change places.
  [[nodiscard]] constexpr Signature transposed() const {
    if (is_cast()) return {x.transposed(), y, out.transposed(), flags};
    return {y.transposed(), x.transposed(), out.transposed(), flags};
  }

  static constexpr std::uint64_t key_of(unsigned flags) { return std::uint64_t{flags} << 51U; }
  [[nodiscard]] constexpr std::uint64_t key() const {
    return x.key() | y.key() << 17U | out.key() << 34U | key_of(flags);
  }
};

/// The inner indices that take part in one component of a product, in the order of the sum.
struct Terms {
  std::array<int, 4> inner{};
  int count = 0;

  friend constexpr bool operator==(const Terms&, const Terms&) = default;
};

/// Terms with an implied zero are left out, since 0 times infinity is not 0.
constexpr Terms terms_of(const MatrixLayout& x, const MatrixLayout& y, int row, int column) {
  Terms terms;
  for (int k = 0; k < x.all_columns(); ++k) {
    if (x.at(row, k) != implied_zero && y.at(k, column) != implied_zero) {
      terms.inner[static_cast<std::size_t>(terms.count++)] = k;
    }
  }
  return terms;
}

}  // namespace mulcast::kernels
