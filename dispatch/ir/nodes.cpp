// The builder's constructors of nodes, and the modifiers.
#include "dispatch/ir/builder.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace mulcast::dispatch::ir {
namespace {

/// Whether floats scale to the same bits as in double. They do if it takes one operation, since a
/// double has more than twice their precision.
bool scales_in_float(Component from, Component to, const Modifiers& modifiers) {
  const auto [numerator, denominator] = modifiers.ratio;
  const double factor = std::max(numerator, denominator);
  return to == Component::float32 && from == Component::float32 && modifiers.normalized_size == 0 &&
         std::min(numerator, denominator) == 1 &&
         static_cast<double>(static_cast<float>(factor)) == factor;
}

Component get_floating_component(ValueType type) {
  return promoted(type.component, Component::float32);
}

}  // namespace

NodeId Builder::add_node(Opcode opcode, ValueType type, std::initializer_list<NodeId> operands,
                         const Attribute& attribute) {
  Node node{opcode, type, opcode != Opcode::repeat_index, *step_};
  assert(operands.size() <= node.operands.size());
  std::ranges::copy(operands, node.operands.begin());
  node.attribute = attribute;
  for (const NodeId operand : operands)
    node.is_uniform = node.is_uniform && (operand == no_node || program_[operand].is_uniform);
  if (std::holds_alternative<AccessId>(attribute)) {
    const Access& access = program_.get_access(node);
    node.is_uniform = node.is_uniform && !access.is_batch() && !access.is_mutable;
  }
  program_.nodes.push_back(node);
  return program_.size() - 1;
}

AccessId Builder::add_access(const Access& access) {
  program_.accesses.push_back(access);
  return static_cast<AccessId>(program_.accesses.size() - 1);
}

NodeId Builder::add_load(const Access& access, NodeId index) {
  assert(access.is_table == (index != no_node));
  return add_node(Opcode::load, {access.rows, access.columns, access.slots[0].component}, {index},
                  add_access(access));
}

NodeId Builder::add_convert(NodeId value, Component component) {
  const ValueType type = get_type(value);
  if (type.component == component) return value;
  return add_node(Opcode::convert, type.with(component), {value});
}

NodeId Builder::add_shuffle(NodeId value, int rows, int columns, const ShuffleMask& mask) {
  const ValueType source = get_type(value);
  const ValueType type{static_cast<std::uint8_t>(rows), static_cast<std::uint8_t>(columns),
                       source.component};
  bool is_identity = type == source;
  for (std::size_t i = 0; i < type.size(); ++i) is_identity = is_identity && mask.sources[i] == i;
  return is_identity ? value : add_node(Opcode::shuffle, type, {value}, mask);
}

NodeId Builder::add_slice(NodeId value, std::size_t first, std::size_t count) {
  ShuffleMask mask;
  std::iota(mask.sources.begin(), mask.sources.begin() + count, static_cast<std::uint8_t>(first));
  return add_shuffle(value, 1, static_cast<int>(count), mask);
}

NodeId Builder::add_broadcast(NodeId value, ValueType type) {
  return get_type(value).size() == 1 ? add_shuffle(value, type.rows, type.columns, {}) : value;
}

NodeId Builder::add_concatenation(NodeId front, NodeId back) {
  const ValueType type = get_type(front);
  const std::size_t size = type.size() + get_type(back).size();
  ShuffleMask mask;
  for (std::size_t i = 0; i < size; ++i) {
    mask.sources[i] =
        static_cast<std::uint8_t>(i < type.size() ? i : ShuffleMask::second + i - type.size());
  }
  return add_node(Opcode::shuffle, ValueType::make_vector(size, type.component), {front, back},
                  mask);
}

NodeId Builder::add_projection(NodeId value) {
  value = add_convert(value, get_floating_component(get_type(value)));
  return add_node(Opcode::project, get_type(value), {value});
}

NodeId Builder::add_modifiers(NodeId value, Component destination, const Modifiers& modifiers) {
  if (modifiers.ratio != Ratio{}) {
    const Component source = widened(get_type(value).component);
    const bool in_float = scales_in_float(source, destination, modifiers);
    value = add_convert(value, in_float ? Component::float32 : Component::float64);
    const ValueType type = get_type(value);
    const auto apply_factor = [&](Opcode opcode, double factor) {
      if (factor == 1) return;
      const NodeId constant = add_node(Opcode::constant, {1, 1, type.component}, {}, factor);
      value = add_node(opcode, type, {value, add_broadcast(constant, type)});
    };
    apply_factor(Opcode::multiply_components, modifiers.ratio.numerator);
    apply_factor(Opcode::divide, modifiers.ratio.denominator);
    if (is_floating(source) && is_integer(destination))
      value = add_node(Opcode::snap, type, {value});
  }
  if (modifiers.normalized_size != 0) {
    value = add_convert(value, get_floating_component(get_type(value)));
    value = add_node(Opcode::normalize, get_type(value), {value});
  }
  if (modifiers.rounding == Rounding::nearest_even && is_floating(get_type(value).component) &&
      is_integer(destination)) {
    value = add_convert(value, get_floating_component(get_type(value)));
    value = add_node(Opcode::round, get_type(value), {value});
  }
  return value;
}

NodeId Builder::add_stored_value(NodeId value, Component destination, const Modifiers& modifiers) {
  if (!is_numeric(destination)) return add_convert(value, destination);
  value = add_modifiers(value, destination, modifiers);
  // An explicit conversion lets `forward_stores` reuse the value. The store encodes narrow formats.
  return widened(destination) == destination ? add_convert(value, destination) : value;
}

}  // namespace mulcast::dispatch::ir
