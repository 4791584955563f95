// The values of constant expressions: scalars, vectors, matrices, structs and lists in braces.
#pragma once

#include <mulcast/rules.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

#include "dispatch/text/scalars.hpp"

namespace mulcast::detail {

struct Constant {
  /// For `Class::structure` the components keep their own kinds, until they are stored.
  Shape shape{};
  /// In component order. If there is only one, it is the value of every component.
  std::vector<ConstantScalar> scalars{ConstantScalar()};
  /// Why there is no value, or empty. It is no error yet, as `0 && 1 / 0` shows.
  std::string_view fault{};
  /// Whether it is a list in braces, which must have exactly the components of its destination.
  bool is_list = false;

  [[nodiscard]] ConstantScalar get_component(std::size_t index) const {
    return scalars[scalars.size() == 1 ? 0 : index];
  }
  [[nodiscard]] bool is_scalar() const { return shape.is_numeric() && shape.components == 1; }
};

Constant make_constant(const ScalarResult& scalar);
inline Constant make_fault(std::string_view fault) { return {.fault = fault}; }
/// Returns `{}`.
Constant make_empty_list();

/// Returns `(shape)value`, which is also what the initializer `value` gives a variable of `shape`.
Constant cast_constant(Constant value, Shape shape);

/// Appends the components of `item` to `list`.
void append_to_list(Constant& list, const Constant& item);

/// Returns `value.letters`.
Constant swizzle_constant(const Constant& value, std::string_view letters);

// The operators apply to each component.
Constant apply_unary_operator(char symbol, const Constant& operand);
Constant apply_binary_operator(const Constant& left, std::string_view symbol,
                               const Constant& right);
/// Returns `condition ? if_true : if_false`.
Constant select_constant(const Constant& condition, const Constant& if_true,
                         const Constant& if_false);

}  // namespace mulcast::detail
