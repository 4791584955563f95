// Translates each verb, from its operands to its output.
#include "dispatch/check/types.hpp"
#include "dispatch/ir/build.hpp"
#include "dispatch/ir/builder.hpp"

#include <format>

namespace mulcast::dispatch::ir {
namespace {

Modifiers get_modifiers(const Step& step) {
  const Options& options = *step.modifiers;
  const Ratio ratio =
      options.to_unit.is_none() ? Ratio{} : *Unit::ratio(options.from_unit, options.to_unit);
  return {ratio, normalized_size(step), options.rounding};
}

ValueType get_value_type(Shape shape) { return {shape.rows, shape.columns, shape.component}; }

}  // namespace

Status Builder::add_step(const Step& step) {
  step_ = &step;
  parent_indices_ = no_node;
  const Modifiers modifiers = get_modifiers(step);
  const Shape shape = result_shape(step);
  const Shape kept = step.out != nullptr ? shape_of(step.out->view()).shape : shape;

  NodeId value = no_node;
  if (step.verb == Verb::bounds) {
    add_bounds(shape);
  } else if (!shape.is_numeric() || !kept.is_numeric()) {
    add_aggregate_cast(modifiers);
  } else {
    if (step.verb == Verb::cast) value = read_operand(0, std::nullopt);
    if (step.verb == Verb::add) value = add_componentwise(Opcode::add, shape);
    if (step.verb == Verb::sub) value = add_componentwise(Opcode::subtract, shape);
    if (step.verb == Verb::mul_components)
      value = add_componentwise(Opcode::multiply_components, shape);
    if (step.verb == Verb::mad) value = add_componentwise(Opcode::multiply_add, shape);
    if (step.verb == Verb::mul) value = add_product(shape, step.modifiers->project ? shape : kept);
    if (parent_indices_ != no_node) value = add_root_selection(value);
    if (step.modifiers->project) value = add_projection(value);
    if (step.out != nullptr) {
      add_assignment(std::exchange(value, no_node), shape, modifiers);
    } else {
      value = add_stored_value(value, shape.component, modifiers);
    }
  }
  step_results_.push_back(value);
  visit_views(step, [this](const Use& /*use*/) { return ++step_first_view_ != 0; });
  first_view_ = step_first_view_;
  if (is_full()) {
    fail(step.fail(Error::limit, std::format("the pass needs more than {} operations per element",
                                             Program::max_node_count)));
  }
  return std::move(status_);
}

/// A matrix product computes only the rows and columns of `result` that `kept` has.
NodeId Builder::add_product(Shape result, Shape kept) {
  const NodeId x = read_operand(0, result.component);
  const NodeId y = read_operand(1, result.component);
  const Class y_class = element_shape(*step_->y).kind;
  if (element_shape(*step_->x).kind == Class::scalar)
    return add_node(Opcode::scale, get_type(y), {x, y});
  if (y_class == Class::scalar) return add_node(Opcode::scale, get_type(x), {y, x});
  return add_node(Opcode::multiply, get_value_type(kept).with(result.component), {x, y},
                  Product{y_class == Class::vector, allow_fma_ || step_->modifiers->allow_fma});
}

NodeId Builder::add_componentwise(Opcode opcode, Shape result) {
  const ValueType type = get_value_type(result);
  const auto read_broadcast = [&](std::size_t position) {
    return add_broadcast(read_operand(position, type.component), type);
  };
  return add_node(
      opcode, type,
      {read_broadcast(0), read_broadcast(1), step_->z != nullptr ? read_broadcast(2) : no_node});
}

/// Where an element has no parent, its result is the other operand.
NodeId Builder::add_root_selection(NodeId value) {
  const ValueType type = get_type(value);
  const NodeId root = read_operand(is_parent(step_->x) ? 1 : 0, type.component);
  ShuffleMask block;
  for (std::size_t i = 0; i < type.size(); ++i) {
    block.sources[i] =
        static_cast<std::uint8_t>(i / type.columns * get_type(root).columns + i % type.columns);
  }
  return add_node(Opcode::select_root, type,
                  {parent_indices_, add_shuffle(root, type.rows, type.columns, block), value});
}

/// `value` has all of `shape`, or at least the upper-left block that the output takes of it.
void Builder::add_assignment(NodeId value, Shape shape, const Modifiers& modifiers) {
  const View& view = step_->out->view();
  const Shape to = shape_of(view).shape;
  shape = Shape::of(shape.kind, shape.component, get_type(value).rows, get_type(value).columns);
  const Selection selection = class_cast(shape, to).selection;
  ShuffleMask mask;
  for (std::size_t i = 0; i < to.components; ++i)
    mask.sources[i] = static_cast<std::uint8_t>(source_index(selection, shape, to, i));
  value = add_stored_value(add_shuffle(value, to.rows, to.columns, mask), to.component, modifiers);

  const NodeId index = read_output_indices(*step_->out);
  Access access = get_access(view, view.buffer, index != no_node);
  access.is_mutable = access.is_table;
  add_node(Opcode::store, get_type(value), {value, index}, add_access(access));
}

void Builder::add_bounds(Shape result) {
  constexpr std::size_t max_extremum_count = 4095;
  const auto first = static_cast<std::uint16_t>(program_.extremum_count);
  program_.extremum_count += result.components;
  if (program_.extremum_count > max_extremum_count) {
    return fail(step_->fail(
        Error::limit, std::format("the pass bounds more than {} components", max_extremum_count)));
  }
  const NodeId value = read_operand(0, result.component);
  const auto add_target = [this](const Output& out) {
    return add_access(get_access(out.view(), out.view().buffer, false));
  };
  add_node(Opcode::bounds, get_type(value), {value},
           BoundsTarget{add_target(*step_->out), add_target(*step_->high), first});
}

Status build_program(Steps steps, std::span<const Buffer* const> buffers, bool allow_fma,
                     Program& program) {
  Builder builder(program, buffers, allow_fma);
  for (const Step& step : steps) {
    if (Status status = builder.add_step(step); !status.ok()) return status;
  }
  return {};
}

Status build_block(const ArrayCast& cast, bool is_broadcast, std::size_t first, std::size_t end,
                   Program& program) {
  return Builder(program, {}, false).add_block(cast, is_broadcast, first, end);
}

}  // namespace mulcast::dispatch::ir
