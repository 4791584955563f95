// One component of every element, and the stages that decode, convert and encode it.
#pragma once

#include "dispatch/lower/graph.hpp"
#include "dispatch/types/slots.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace mulcast::dispatch {

/// How some bits hold a number. An octahedral one is the whole word.
struct Coding {
  Encoding encoding;
  std::uint8_t bits;

  static Coding of(Component component) {
    return {format_of(component).encoding,
            static_cast<std::uint8_t>(8 * format_of(component).bytes)};
  }
  /// The component that is coded so, if there is one.
  [[nodiscard]] std::optional<Component> component() const;
  /// The type in which arithmetic takes it.
  [[nodiscard]] Component widened() const;

  friend bool operator==(Coding, Coding) = default;
};

inline constexpr Coding raw_word{Encoding::unsigned_integer, 32};

/// The coding of a slot that holds a number, and where in its bytes that starts.
struct Field {
  Coding coding;
  std::uint8_t shift;
};
Field field_of(const Slot& slot);

/// A number is decoded only when a stage needs it, so one that is only copied costs nothing.
struct Number {
  static constexpr Id zero = no_id - 1;  ///< These two are implied, and have no plane.
  static constexpr Id one = no_id - 2;

  Id plane;
  /// Of 64 bits in two planes, the upper word. Of an octahedral word, which component this is.
  Id other;
  std::uint8_t shift;
  Coding coding;

  static Number whole(Id plane, Component component) {
    return {plane, no_id, 0, Coding::of(component)};
  }
  static Number implied(bool is_one) { return whole(is_one ? one : zero, Component::int32); }

  [[nodiscard]] bool is_implied() const { return plane == zero || plane == one; }
};

/// A scalar, vector or matrix in every element, row by row.
struct Value {
  int rows = 1;
  int columns = 1;
  std::array<Number, 16> numbers;

  [[nodiscard]] std::span<Number> all() {
    return {numbers.data(), static_cast<std::size_t>(rows * columns)};
  }
  Number& at(int row, int column) {
    return all()[static_cast<std::size_t>(row * columns + column)];
  }
  [[nodiscard]] Number at(int row, int column) const {
    return numbers[static_cast<std::size_t>(row * columns + column)];
  }

  [[nodiscard]] Value transposed() const {
    Value result{columns, rows, {}};
    for (int i = 0; i < rows * columns; ++i)
      result.at(i % columns, i / columns) = at(i / columns, i % columns);
    return result;
  }
};

/// Gives each number a plane of its own, in its widened type. Implied ones stay implied.
void widen(Graph& graph, std::span<Number> numbers);

/// The type cast of each number to `to`, which takes 4 or 8 bytes. Implied ones stay implied.
void convert(Graph& graph, std::span<Number> numbers, Component to);

/// The plane of a number that is a `component` or is implied.
Id plane_of(Graph& graph, Number number, Component component);

/// The same number, in planes of 32-bit words.
Number in_words(Graph& graph, Number number);

/// The plane of 64-bit numbers that was split into these two, or none.
Id unsplit(const Graph& graph, Id low, Id high);

/// Whether a type cast leaves the bits as they are.
bool keeps_bits(Coding from, Coding to);

/// A number on its way into a word.
struct Part {
  Number number;
  Coding coding;  ///< Of the field. If the number `is_encoded`, only the width counts.
  std::uint8_t shift;
  bool is_encoded;
};

/// The word that holds `parts`. Bits outside all of them may hold anything.
Id encode(Graph& graph, std::span<const Part> parts);

/// A plane of 1 or 2 bytes an element, which `parts` fill.
Id encode_narrow(Graph& graph, std::span<const Part> parts, std::size_t bytes);

}  // namespace mulcast::dispatch
