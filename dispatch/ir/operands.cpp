// Reads the elements of an operand: directly, through lookups, or from a pose.
#include "dispatch/check/types.hpp"
#include "dispatch/ir/builder.hpp"

#include <algorithm>

namespace mulcast::dispatch::ir {
namespace {

/// One set of indices or weights serves every entry of an inner lookup.
NodeId get_index_into(const Buffer& buffer, NodeId index) {
  return buffer.layout == Layout::uniform ? no_node : index;
}

/// The component in which the first `depth` lookups of `input` blend or pose. Outer lookups have no
/// part in it.
Component get_arithmetic_component(const Input& input, std::size_t depth) {
  Component component = promoted(input.type().shape().component, Component::float32);
  if (input.pose() != nullptr) {
    for (const Input& part : input.pose()->parts)
      component = promoted(component, element_shape(part).component);
  }
  for (const Lookup& lookup : input.lookups().first(depth)) {
    if (lookup.weights) component = promoted(component, lookup.weights->type.shape().component);
  }
  return component;
}

}  // namespace

std::uint16_t Builder::find_view(const Buffer& buffer) const {
  const auto found = std::ranges::find(buffers_.begin() + first_view_, buffers_.end(), &buffer);
  return static_cast<std::uint16_t>(found - buffers_.begin());
}

ViewReference Builder::get_reference(const View& view, const Buffer& buffer) const {
  const std::size_t stride_bytes = stride_of(buffer);
  return {&view.type, find_view(buffer), buffer.layout,
          stride_bytes < view.type.size_bytes() ? 0 : stride_bytes};
}

Access Builder::get_access(const View& view, const Buffer& buffer, bool is_table) const {
  const Shape shape = shape_of(view).shape;
  Access access{get_reference(view, buffer), shape.rows,
                static_cast<std::uint8_t>(shape.components / shape.rows), is_table};
  access.view.type = nullptr;  // `view` may be a temporary
  for (std::size_t i = 0; i < shape.components; ++i)
    access.slots[i] = slot_of(view.type, stored_index(view, i));
  return access;
}

NodeId Builder::arrange(NodeId value, const Arrangement& arrangement) {
  if (const Swizzle& swizzle = arrangement.swizzle; swizzle.count != 0) {
    ShuffleMask mask;
    std::ranges::copy(swizzle.picks, mask.sources.begin());
    value = add_shuffle(value, 1, swizzle.count, mask);
  }
  if (!arrangement.transposed) return value;
  const ValueType type = get_type(value);
  ShuffleMask mask;
  for (std::size_t i = 0; i < type.size(); ++i)
    mask.sources[i] = static_cast<std::uint8_t>(i % type.rows * type.columns + i / type.rows);
  return add_shuffle(value, type.columns, type.rows, mask);
}

NodeId Builder::read_view(const View& view, const Buffer& buffer, NodeId index) {
  if (buffer.layout == Layout::temporary)
    return arrange(step_results_[buffer.count], view.arrangement);
  return add_load(get_access(view, buffer, index != no_node), index);
}

NodeId Builder::read_operand(std::size_t position, std::optional<Component> component) {
  const auto inputs = step_->get_inputs();
  const auto skip_view = [this](const Use& use) {
    first_view_ = find_view(use.buffer) + 1U;
    return true;
  };
  for (std::size_t before = 0; before < position; ++before)
    visit_input(*inputs[before], step_->get_input_name(before), skip_view);
  operand_name_ = step_->get_input_name(position);
  const NodeId value = read_input(*inputs[position], no_node, component);
  first_view_ = step_first_view_;
  return value;
}

NodeId Builder::read_input(const Input& input, NodeId index, std::optional<Component> component) {
  NodeId value = read_entry(input, input.lookups().size(), index);
  if (component) value = add_convert(value, *component);
  if (input.extension() == Extension::none) return value;
  const ValueType stored = get_type(value);
  const ValueType type = input.extension() == Extension::affine
                             ? ValueType{4, 4, stored.component}
                             : ValueType::make_vector(stored.columns + 1U, stored.component);
  return add_node(Opcode::extend, type, {value}, input.extension());
}

NodeId Builder::read_entry(const Input& input, std::size_t depth, NodeId index) {
  if (depth == 0) {
    return input.pose() != nullptr ? read_pose(input, index)
                                   : read_view(input.view(), input.view().buffer, index);
  }
  const Lookup& lookup = input.lookups()[depth - 1];
  if (lookup.weights) return read_blend(input, depth - 1, index);
  index = read_indices(input, depth - 1, index, no_node);
  const bool is_parent = lookup.kind == Lookup::Kind::parent;
  const bool is_scattered = step_->out != nullptr && step_->out->indices() &&
                            input.lookups().size() == 1 && input.pose() == nullptr &&
                            program_.memory.aliasing != Aliasing::none;
  if (!is_parent && !is_scattered) return read_entry(input, depth - 1, index);

  if (is_parent && lookup.indices.is_signed)
    index = parent_indices_ = add_convert(index, Component::int32);
  Access access = get_access(input.view(), input.view().buffer, true);
  access.is_mutable = true;
  access.is_parent = is_parent;
  return add_load(access, index);
}

IndexRule Builder::make_rule(const Input& input, std::size_t depth) const {
  const Lookup& lookup = input.lookups()[depth];
  IndexRule rule{};
  rule.kind = lookup.kind;
  rule.operand = operand_name_;
  rule.entries = find_view(length_of(input, depth));
  rule.orders_reads = lookup.kind == Lookup::Kind::parent;
  return rule;
}

RuleId Builder::add_rule(IndexRule rule, const Indices& indices) {
  rule.heading = *step_;
  rule.index_bytes = static_cast<std::uint8_t>(indices.index_bytes);
  rule.width = static_cast<std::uint8_t>(indices.width);
  rule.is_signed = indices.is_signed;
  rule.indices = find_view(indices.buffer);
  program_.rules.push_back(rule);
  return static_cast<RuleId>(program_.rules.size() - 1);
}

NodeId Builder::read_output_indices(const Output& out) {
  if (!out.indices()) return no_node;
  IndexRule rule{};
  rule.operand = "out";
  rule.entries = find_view(out.view().buffer);
  rule.orders_writes = true;
  // The plan of a call serves any addresses, and a scatter is in place only by shared indices.
  const auto reads_output = [&](const Input* input) {
    return input != nullptr && shares_indices(*input, out);
  };
  rule.orders_reads = program_.memory.aliasing != Aliasing::none &&
                      (program_.memory.placements == nullptr ||
                       std::ranges::any_of(step_->get_inputs(), reads_output));
  return read_indices(*out.indices(), rule, no_node, no_node);
}

NodeId Builder::read_indices(const Input& input, std::size_t depth, NodeId index, NodeId weights) {
  return read_indices(input.lookups()[depth].indices, make_rule(input, depth), index, weights);
}

NodeId Builder::read_indices(const Indices& indices, IndexRule rule, NodeId index, NodeId weights) {
  rule.is_weighted = weights != no_node;
  rule.is_inner = index != no_node;
  const bool is_even = rule.kind == Lookup::Kind::repeated_evenly;
  const bool is_repeated = is_repetition(rule.kind);
  index = get_index_into(indices.buffer, index);
  Access access;
  if (!is_even) access = get_access(view_of(indices), indices.buffer, index != no_node);
  rule.is_forwarded = !is_repeated && program_.find_last_write(access, program_.size()) != no_node;
  if (rule.kind == Lookup::Kind::parent) {
    if (rule.is_forwarded)
      fail(step_->fail(Error::overlap, "an earlier step writes the indices of parent"));
    constexpr Component signed_types[] = {Component::int8, Component::int16, Component::int32};
    if (indices.is_signed) access.slots[0].component = signed_types[indices.index_bytes / 2];
  }

  const RuleId rule_id = add_rule(rule, indices);
  const NodeId value = is_repeated ? add_node(Opcode::repeat_index, {1, 1, Component::uint32}, {},
                                              Repetition{rule_id, add_access(access)})
                                   : add_load(access, index);
  add_node(Opcode::check_index, get_type(value), {value, weights}, rule_id);
  return value;
}

NodeId Builder::read_blend(const Input& input, std::size_t depth, NodeId index) {
  const Lookup& lookup = input.lookups()[depth];
  const Component component = get_arithmetic_component(input, depth + 1);
  const Buffer& weight_buffer = lookup.weights->buffer;
  NodeId weights = add_convert(
      read_view(*lookup.weights, weight_buffer, get_index_into(weight_buffer, index)), component);
  const std::size_t influence_count = lookup.indices.width;
  if (get_type(weights).size() < influence_count) {
    weights = add_node(Opcode::complete_weights, ValueType::make_vector(influence_count, component),
                       {weights});
  }
  NodeId indices = read_indices(input, depth, index, weights);

  const Lookup& inner = input.lookups().front();
  const bool is_remapped =
      depth == 1 && !inner.weights && inner.indices.buffer.layout != Layout::uniform;
  if (input.pose() == nullptr && (depth == 0 || is_remapped)) {
    if (is_remapped) {
      IndexRule rule = make_rule(input, 0);
      rule.is_inner = true;
      const Access remap = get_access(view_of(inner.indices), inner.indices.buffer, true);
      indices = add_node(Opcode::gather, get_type(indices).with(remap.slots[0].component),
                         {indices}, add_access(remap));
      add_node(Opcode::check_index, get_type(indices), {indices}, add_rule(rule, inner.indices));
    }
    const Access table = get_access(input.view(), input.view().buffer, true);
    return add_node(Opcode::blend, {table.rows, table.columns, component}, {indices, weights},
                    add_access(table));
  }

  // The entries are computed, so each influence is a term of its own.
  NodeId sum = no_node;
  for (std::size_t k = 0; k < influence_count && (k == 0 || !is_full()); ++k) {
    const NodeId entry = add_convert(read_entry(input, depth, add_slice(indices, k)), component);
    const ValueType type = get_type(entry);
    const NodeId weight = add_slice(weights, k);
    const NodeId term =
        add_node(Opcode::scale, type, {weight, add_node(Opcode::mask, type, {entry, weight})});
    sum = k == 0 ? term : add_node(Opcode::add, type, {sum, term});
  }
  return sum;
}

NodeId Builder::read_pose(const Input& input, NodeId index) {
  const Component component = get_arithmetic_component(input, 0);
  const auto read_part = [&](const Input& part) {
    return read_input(part, is_uniform(part) ? no_node : index, component);
  };
  const auto& [translation, rotation, scale] = input.pose()->parts;
  return arrange(add_node(Opcode::pose, {4, 3, component},
                          {read_part(translation), read_part(rotation), read_part(scale)}),
                 input.view().arrangement);
}

}  // namespace mulcast::dispatch::ir
