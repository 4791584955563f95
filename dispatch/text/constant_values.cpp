#include "dispatch/text/constant_values.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace mulcast::detail {
namespace {

/// Returns a value of `shape` whose component `i` is `compute(i)`, for `i` below `count`.
template <class Compute>
Constant generate_constant(Shape shape, std::size_t count, const Compute& compute) {
  Constant result{shape, {}};
  for (std::size_t i = 0; i < count; ++i) {
    const ScalarResult scalar = compute(i);
    if (!scalar) return make_fault(scalar.error());
    result.scalars.push_back(*scalar);
  }
  return result;
}

/// Applies an operator. The operands have one shape, or are scalars, or are vectors, of which the
/// shortest gives the length.
template <class Compute>
Constant compute_components(std::initializer_list<const Constant*> operands,
                            const Compute& compute) {
  Shape shape;
  for (const Constant* operand : operands) {
    if (!operand->fault.empty()) return make_fault(operand->fault);
    const Shape& other = operand->shape;
    if (!other.is_numeric())
      return make_fault("applies an operator to a struct, an array or a list");
    if (other.components == 1) continue;
    const bool are_vectors = shape.rows == 1 && other.rows == 1;
    if (shape.components > 1 && !are_vectors &&
        (shape.rows != other.rows || shape.columns != other.columns)) {
      return make_fault("has operands of different shapes");
    }
    if (shape.components == 1 || other.components < shape.components) shape = other;
  }
  return generate_constant(shape, shape.components, compute);
}

}  // namespace

Constant make_constant(const ScalarResult& scalar) {
  return scalar ? Constant{.scalars = {*scalar}} : make_fault(scalar.error());
}

Constant make_empty_list() {
  return {.shape = {.kind = Class::structure, .components = 0}, .scalars = {}, .is_list = true};
}

Constant cast_constant(Constant value, Shape shape) {
  if (!value.fault.empty()) return value;
  const Shape from = value.is_scalar() ? Shape() : value.shape;
  if (value.is_list && from.components != shape.components) {
    return make_fault(from.components < shape.components ? "has fewer components than its type"
                                                         : "has more components than its type");
  }
  const CastRuling ruling = class_cast(from, shape);
  if (ruling.fault != Fault::none)
    return make_fault("has a shape that does not convert to its type");
  return generate_constant(
      shape, value.scalars.size() == 1 ? 1 : shape.components, [&](std::size_t i) {
        const ConstantScalar scalar =
            value.get_component(source_index(ruling.selection, from, shape, i));
        return shape.kind == Class::structure ? scalar : convert_scalar(scalar, shape.component);
      });
}

void append_to_list(Constant& list, const Constant& item) {
  if (!list.fault.empty()) return;
  if (!item.fault.empty()) {
    list = item;
    return;
  }
  for (std::size_t i = 0; i < item.shape.components; ++i)
    list.scalars.push_back(item.get_component(i));
  list.shape.components += item.shape.components;
}

Constant swizzle_constant(const Constant& value, std::string_view letters) {
  if (!value.fault.empty()) return value;
  const Swizzle swizzle = Swizzle::parse(std::to_address(letters.begin()), letters.size());
  const Ruling ruling = swizzled(value.shape, swizzle);
  if (ruling.fault != Fault::none || !value.shape.is_numeric()) {
    return make_fault("selects a member that is no component of a vector");
  }
  return generate_constant(ruling.shape, swizzle.count,
                           [&](std::size_t i) { return value.get_component(swizzle.picks[i]); });
}

Constant apply_unary_operator(char symbol, const Constant& operand) {
  return compute_components({&operand}, [&](std::size_t i) {
    return apply_unary_operator(symbol, operand.get_component(i));
  });
}

Constant apply_binary_operator(const Constant& left, std::string_view symbol,
                               const Constant& right) {
  const bool is_short_circuit = (symbol == "&&" || symbol == "||") && left.fault.empty() &&
                                left.is_scalar() && left.scalars[0].to_bool() == (symbol == "||");
  const Constant& other = is_short_circuit ? left : right;
  return compute_components({&left, &other}, [&](std::size_t i) {
    return apply_binary_operator(left.get_component(i), symbol, other.get_component(i));
  });
}

Constant select_constant(const Constant& condition, const Constant& if_true,
                         const Constant& if_false) {
  const Constant* branches[] = {&if_false, &if_true};
  if (condition.fault.empty() && condition.is_scalar()) {
    // A fault in the branch that is not taken does not count.
    const std::size_t taken = condition.scalars[0].to_bool() ? 1 : 0;
    if (!branches[1 - taken]->fault.empty()) branches[1 - taken] = branches[taken];
  }
  return compute_components({&condition, branches[0], branches[1]}, [&](std::size_t i) {
    const ConstantScalar scalars[] = {branches[0]->get_component(i), branches[1]->get_component(i)};
    return promote_scalar(scalars[condition.get_component(i).to_bool() ? 1 : 0],
                          std::max(scalars[0].kind, scalars[1].kind));
  });
}

}  // namespace mulcast::detail
