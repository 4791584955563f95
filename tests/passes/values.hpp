// The values of an operand as a plain list, and the reference's arithmetic on such lists.
#pragma once

#include "tests/support/reference.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace mulcast::test {

struct ValueList {
  Type type{};
  /// Element by element, in component order.
  std::vector<Number> numbers{};
  Extension extension = Extension::none;

  [[nodiscard]] std::size_t components() const { return type.shape().components; }
  [[nodiscard]] std::size_t count() const { return numbers.size() / components(); }
  [[nodiscard]] Number at(std::size_t element, std::size_t component) const {
    return numbers[element * components() + component];
  }
};

/// The type that `swizzle` and `transposed` make of `stored`, and where each component comes from.
/// The fields of a packed word count as the numbers that they hold.
struct Rearranged {
  Rearranged(const Type& stored, const Arrangement& arrangement);

  Type type;
  std::vector<std::size_t> sources;
};

ValueList rearranged(const ValueList& x, const Arrangement& arrangement);

/// What `evaluate` gives for a product, or without `y` for a cast.
std::vector<Expected> results(const ValueList& x, const ValueList* y, const Type& out,
                              const Options& modifiers);

Type product_type(const ValueList& x, const ValueList& y);

/// With its implied components, in the type in which arithmetic with `other` is done.
ValueList promoted_with(const ValueList& x, const ValueList& other);
enum class Operation : std::uint8_t { add, subtract, multiply };
/// Applies `operation` to each pair of components. A scalar is paired with every component.
ValueList combine_components(Operation operation, const ValueList& x, const ValueList& y);
/// `x * scale + bias`, with all three promoted together.
ValueList scale_and_add(const ValueList& x, const ValueList& scale, const ValueList& bias);
ValueList poses(const ValueList& translations, const ValueList& rotations, const ValueList& scales);
/// Each element blends the next `width` of `entries`.
ValueList blends(const ValueList& entries, std::size_t width, const ValueList& weights);
/// The components of the least value, or of the greatest, which are stored from `double`.
std::vector<Number> extremes(const ValueList& x, bool greatest);
/// `cast` is the type cast of `exact`. Returns the adjacent code instead if `cast` is less than a
/// high bound or greater than a low one, and its type has such a code. Bools and octahedral
/// directions keep the cast.
Number round_outward(Number cast, double exact, bool is_high);

}  // namespace mulcast::test
