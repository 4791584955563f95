// Which products and casts are valid, and what they yield. The compiler applies these rules to
// static types and the library applies them to run-time types.
#pragma once

#include <mulcast/formats.hpp>

#include <cstddef>
#include <cstdint>

namespace mulcast {

/// Whether the type-cast table has a row for this pair.
constexpr bool converts(Component from, Component to) {
  if (is_numeric(from) || is_numeric(to)) return is_numeric(from) && is_numeric(to);
  return from == to || to == Component::texture || (from == Component::string && is_texture(to));
}

enum class Class : std::uint8_t { scalar, vector, matrix, structure, array, object };

/// Where a matrix keeps its components. It never changes what an operation means.
enum class Order : std::uint8_t { row_major, column_major };

/// The components that `point`, `direction` and `affine` imply.
enum class Extension : std::uint8_t { none, point, direction, affine };

/// All that the rules need to know of a type. A vector is one row.
struct Shape {
  Class kind = Class::scalar;
  Component component = Component::float32;  ///< In a struct or an array, the first.
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  std::uint32_t components = 1;

  static constexpr Shape of(Class kind, Component component, int rows = 1, int columns = 1) {
    return {kind, component, static_cast<std::uint8_t>(rows), static_cast<std::uint8_t>(columns),
            static_cast<std::uint32_t>(rows * columns)};
  }

  [[nodiscard]] constexpr bool is_numeric() const { return kind <= Class::matrix; }
  [[nodiscard]] constexpr bool is_aggregate() const {
    return kind == Class::structure || kind == Class::array;
  }
  [[nodiscard]] constexpr bool is_full_matrix() const { return rows > 1 && columns > 1; }

  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// Every way to break a rule, with its wording, which `static_assert` needs as a literal.
#define MULCAST_FAULTS(X)                                                                    \
  X(not_numeric, "arithmetic takes and gives only scalars, vectors and matrices")            \
  X(wide_integer, "a 64-bit integer can only be cast")                                       \
  X(unequal_shapes, "component-wise arithmetic takes equal shapes, or scalars")              \
  X(not_a_swizzle, "swizzle takes 1 to 4 letters of xyzw or of rgba")                        \
  X(no_such_component, "swizzle takes a vector that has each component it names")            \
  X(written_twice, "a swizzled output cannot name a component twice")                        \
  X(not_a_matrix, "transposed takes a matrix")                                               \
  X(not_a_pose, "trs takes vectors of 3 and of 4 components, and a scalar or a vector of 3") \
  X(overwrapped,                                                                             \
    "an operand takes one of point, direction and affine, outside any swizzle; at "          \
    "most two lookups, with repeated, segmented or parent outermost; and weights that are "  \
    "neither extended nor looked up")                                                        \
  X(inner_sizes, "the inner sizes differ")                                                   \
  X(vector_needs_extension,                                                                  \
    "the inner sizes differ by one; to append a 1 or a 0 to the shorter vector, "            \
    "wrap it in point or direction")                                                         \
  X(dot_product_into_vector,                                                                 \
    "the output must have the class of the result, and mul of two vectors is "               \
    "their dot product; to multiply each component, use mul_components")                     \
  X(result_class, "the output must have the class of the result")                            \
  X(result_too_small, "the output is larger than the result")                                \
  X(not_a_short_vector, "point and direction take a vector of 1 to 3 components")            \
  X(not_affine, "affine takes a 4x3 or a 3x4 matrix")                                        \
  X(object_and_other, "an object casts only to and from an object")                          \
  X(no_conversion, "a component has no type cast to its destination")                        \
  X(no_block, "the source matrix has no upper-left block of the destination's size")         \
  X(unequal_components, "a full matrix needs the same number of components on each side")    \
  X(too_few_components, "the destination has more components than the source")

enum class Fault : std::uint8_t {
  none,
#define MULCAST_NAME(name, text) name,
  MULCAST_FAULTS(MULCAST_NAME)
#undef MULCAST_NAME
};

/// Stops the compiler with the wording of `F`, unless that is `Fault::none`.
template <Fault F>
constexpr bool require() {
#define MULCAST_ASSERT(name, text) static_assert(F != Fault::name, "mulcast: " text);
  MULCAST_FAULTS(MULCAST_ASSERT)
#undef MULCAST_ASSERT
  return F == Fault::none;
}

/// A shape, or the reason why there is none.
struct Ruling {
  Shape shape;
  Fault fault = Fault::none;
  bool is_extended = false;  ///< Whether `shape` includes implied components.
};

/// `point`, `direction` and `swizzle` take an array of up to four numbers for a vector.
constexpr Shape as_vector(Shape shape) {
  if (shape.kind != Class::array || shape.components > 4 || !is_numeric(shape.component)) {
    return shape;
  }
  return Shape::of(Class::vector, shape.component, 1, static_cast<int>(shape.components));
}

/// Up to four components of a vector, in any order. A count of 0 is no valid swizzle.
struct Swizzle {
  std::uint8_t count = 0;
  std::uint8_t picks[4] = {};

  /// Reads `zyx`, `bgra` and the like.
  static constexpr Swizzle parse(const char* letters, std::size_t length) {
    if (length > 4) return {};
    constexpr const char* alphabets[] = {"xyzw", "rgba"};
    for (const char* alphabet : alphabets) {
      Swizzle swizzle;
      for (std::size_t i = 0; i < length; ++i) {
        for (std::uint8_t c = 0; c < 4; ++c) {
          if (letters[i] == alphabet[c]) swizzle.picks[swizzle.count++] = c;
        }
      }
      if (swizzle.count == length) return swizzle;
    }
    return {};
  }

  [[nodiscard]] constexpr bool repeats_a_component() const {
    unsigned seen = 0;
    for (int i = 0; i < count; ++i) {
      if ((seen >> picks[i] & 1U) != 0) return true;
      seen |= 1U << picks[i];
    }
    return false;
  }
};

/// The shape of `swizzle(x)`. One component is a scalar.
constexpr Ruling swizzled(Shape x, Swizzle swizzle) {
  if (swizzle.count == 0) return {x, Fault::not_a_swizzle};
  x = as_vector(x);
  for (int i = 0; i < swizzle.count; ++i) {
    if (x.kind > Class::vector || swizzle.picks[i] >= x.columns) {
      return {x, Fault::no_such_component};
    }
  }
  const Class kind = swizzle.count == 1 ? Class::scalar : Class::vector;
  return {Shape::of(kind, x.component, 1, swizzle.count)};
}

/// The shape of `transposed(x)`.
constexpr Ruling transpose_of(Shape x) {
  if (x.kind != Class::matrix) return {x, Fault::not_a_matrix};
  return {Shape::of(Class::matrix, x.component, x.columns, x.rows)};
}

/// The shape of `stored` with its implied components.
constexpr Ruling extended(Shape stored, Extension extension) {
  if (extension == Extension::none) return {stored};
  if (extension == Extension::affine) {
    if (stored.kind != Class::matrix || stored.components != 12) return {stored, Fault::not_affine};
    return {Shape::of(Class::matrix, stored.component, 4, 4), Fault::none, true};
  }
  stored = as_vector(stored);
  if (stored.kind != Class::vector || stored.columns > 3) {
    return {stored, Fault::not_a_short_vector};
  }
  return {Shape::of(Class::vector, stored.component, 1, stored.columns + 1), Fault::none, true};
}

/// Whether a component that lies outside the stored ones is an implied 1. If not, it is 0.
constexpr bool implies_one(Extension extension, int row, int column) {
  return extension == Extension::point || (extension == Extension::affine && row == column);
}

/// The component in which a product or a sum of `x` and `y` is computed.
constexpr Component promoted(Component x, Component y) {
  if (x == Component::float64 || y == Component::float64) return Component::float64;
  if (is_floating(x) || is_floating(y)) return Component::float32;
  return is_unsigned(x) || is_unsigned(y) ? Component::uint32 : Component::int32;
}

/// Whether `x` can take part in arithmetic.
constexpr Fault arithmetic_fault(Shape x) {
  if (!x.is_numeric()) return Fault::not_numeric;
  const bool wide = x.component == Component::int64 || x.component == Component::uint64;
  return wide ? Fault::wide_integer : Fault::none;
}

constexpr Fault arithmetic_fault(Shape x, Shape y) {
  return arithmetic_fault(arithmetic_fault(x) == Fault::none ? y : x);
}

/// The result of `add`, `sub` or `mul_components`.
constexpr Ruling sum(Shape x, Shape y) {
  if (const Fault fault = arithmetic_fault(x, y); fault != Fault::none) return {x, fault};
  x.component = y.component = promoted(x.component, y.component);
  if (x.kind == Class::scalar) return {y};
  return {x, y.kind == Class::scalar || x == y ? Fault::none : Fault::unequal_shapes};
}

/// The result of `mad(x, scale, bias)`.
constexpr Ruling scaled_sum(Shape x, Shape scale, Shape bias) {
  const Ruling scaled = sum(x, scale);
  return scaled.fault == Fault::none ? sum(scaled.shape, bias) : scaled;
}

/// The shape of `trs(translation, rotation, scale)`.
constexpr Ruling pose(Shape translation, Shape rotation, Shape scale) {
  const auto has = [](Shape x, int components) {
    x = as_vector(x);
    return x.kind == Class::vector && x.columns == components && arithmetic_fault(x) == Fault::none;
  };
  const bool one_scale = scale.kind == Class::scalar && arithmetic_fault(scale) == Fault::none;
  const Component component = promoted(promoted(translation.component, rotation.component),
                                       promoted(scale.component, Component::float32));
  const bool valid = has(translation, 3) && has(rotation, 4) && (one_scale || has(scale, 3));
  return {Shape::of(Class::matrix, component, 4, 3), valid ? Fault::none : Fault::not_a_pose};
}

/// The result of `mul(x, y)`.
constexpr Ruling product(Shape x, Shape y) {
  if (const Fault fault = arithmetic_fault(x, y); fault != Fault::none) return {x, fault};
  const Component component = promoted(x.component, y.component);
  if (x.kind == Class::scalar) return {Shape::of(y.kind, component, y.rows, y.columns)};
  if (y.kind == Class::scalar) return {Shape::of(x.kind, component, x.rows, x.columns)};

  if (x.columns != (y.kind == Class::vector ? y.columns : y.rows)) return {x, Fault::inner_sizes};
  if (y.kind == Class::matrix) return {Shape::of(x.kind, component, x.rows, y.columns)};
  return {Shape::of(x.kind == Class::vector ? Class::scalar : Class::vector, component, 1, x.rows)};
}

/// Whether the `result` of a product or a sum can be stored in `out`.
constexpr Fault assignment_fault(Shape result, Shape out) {
  if (!out.is_numeric()) return Fault::not_numeric;
  if (out.kind != result.kind) return Fault::result_class;
  const bool fits = out.rows <= result.rows && out.columns <= result.columns;
  return fits ? Fault::none : Fault::result_too_small;
}

/// Returns the `fault` of `mul(x, y)` into an output of the class `out`, or a variant of it that
/// names the likely fix.
constexpr Fault refine_product_fault(Fault fault, Ruling x, Ruling y, Class out) {
  const bool has_two_vectors = x.shape.kind == Class::vector && y.shape.kind == Class::vector;
  if (fault == Fault::result_class && has_two_vectors && out == Class::vector) {
    return Fault::dot_product_into_vector;
  }
  if (fault != Fault::inner_sizes) return fault;
  const auto extend = [](Ruling operand) {
    return operand.is_extended ? operand.shape : extended(operand.shape, Extension::point).shape;
  };
  const bool fits_if_extended = product(extend(x), y.shape).fault == Fault::none ||
                                product(x.shape, extend(y)).fault == Fault::none;
  return fits_if_extended ? Fault::vector_needs_extension : fault;
}

/// Which source components a class cast takes.
enum class Selection : std::uint8_t {
  broadcast,     ///< The only one, for every destination.
  first_number,  ///< The first that is not an object.
  block,         ///< The upper-left block.
  leading,       ///< As many as needed, in order.
};

struct CastRuling {
  Selection selection = Selection::leading;
  Fault fault = Fault::none;
};

/// The class-cast table, row by row. Each component that moves must also pass `converts`.
constexpr CastRuling class_cast(Shape from, Shape to) {
  const auto leading_if = [](bool valid, Fault fault) {
    return CastRuling{Selection::leading, valid ? Fault::none : fault};
  };
  if (from.kind == Class::object || to.kind == Class::object) {
    if (from.kind != to.kind) return leading_if(false, Fault::object_and_other);
    return leading_if(converts(from.component, to.component), Fault::no_conversion);
  }
  if (from.kind == Class::scalar) return {Selection::broadcast};
  if (to.kind == Class::scalar) return {Selection::first_number};
  if (from.kind == Class::matrix && to.kind == Class::matrix) {
    if (to.rows <= from.rows && to.columns <= from.columns) return {Selection::block};
    if (from.is_full_matrix() && to.is_full_matrix()) return leading_if(false, Fault::no_block);
  }
  if (from.is_full_matrix() || (from.is_numeric() && to.is_full_matrix())) {
    return leading_if(from.components == to.components, Fault::unequal_components);
  }
  return leading_if(to.components <= from.components, Fault::too_few_components);
}

/// The component of a scalar, vector or matrix that lands in component `index` of `to`.
constexpr std::size_t source_index(Selection selection, Shape from, Shape to, std::size_t index) {
  if (selection == Selection::block) return index / to.columns * from.columns + index % to.columns;
  return selection == Selection::leading ? index : 0;
}

}  // namespace mulcast
