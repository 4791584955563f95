// Walks the nodes of a program, and lowers those that only rearrange or convert.
#include "dispatch/lower/planes/lowering.hpp"
#include "dispatch/textures/stages.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

using ir::Opcode;

/// Planes in memory are read where they lie unless tiles are cut short or stores come early.
bool can_bind_planes(const LoweringContext& context) {
  const ir::Program& program = context.program;
  return context.purpose != Purpose::store_bounds &&
         std::ranges::none_of(program.nodes, [&](const ir::Node& node) {
           const bool is_access = node.opcode == Opcode::load || node.opcode == Opcode::store;
           return node.opcode == Opcode::cast_array ||
                  (is_access && program.get_access(node).is_mutable &&
                   (program.get_access(node).is_parent ||
                    program.memory.aliasing != Aliasing::none));
         });
}

Value extend(const Value& stored, ir::ValueType type, Extension extension) {
  Value value{type.rows, type.columns, {}};
  for (int row = 0; row < value.rows; ++row) {
    for (int column = 0; column < value.columns; ++column) {
      value.at(row, column) = row < stored.rows && column < stored.columns
                                  ? stored.at(row, column)
                                  : Number::implied(implies_one(extension, row, column));
    }
  }
  return value;
}

}  // namespace

PlaneLowering::PlaneLowering(const LoweringContext& context)
    : context_(context),
      program_(context.program),
      graph_(context.planning.isa),
      records_(graph_, {program_.memory.placements, program_.memory.aliasing,
                        can_bind_planes(context), context.purpose != Purpose::validate}) {}

void PlaneLowering::lower_nodes(std::span<const bool> is_covered) {
  for (ir::NodeId id = 0; id < program_.size() && status_.ok(); ++id) {
    const ir::Node& node = program_[id];
    step_ = node.step;
    if (context_.purpose == Purpose::store_bounds) {
      if (node.opcode == Opcode::bounds) store_bounds(node);
    } else {
      values_.push_back(!is_covered.empty() && is_covered[id] ? Value{} : lower_node(node));
    }
    if (graph_.is_full())
      fail(step_.fail(Error::limit, "the pass needs more stages than a plan can hold"));
  }
}

Status PlaneLowering::finish() {
  if (status_.ok()) flush_writes(context_.heading);
  if (status_.ok() && !records_.load()) {
    return context_.heading.fail(
        Error::overlap,
        "indices, weights and addresses of textures are checked first, so they cannot come from a "
        "step with parent, or be written before or by a cast of a large struct or array");
  }
  return std::move(status_);
}

Id PlaneLowering::get_plane(ir::NodeId node, std::size_t index, Component component) {
  Number number = values_[node].numbers[index];
  convert(graph_, {&number, 1}, component);
  return plane_of(graph_, number, component);
}

Value PlaneLowering::get_operand(const ir::Node& node, std::size_t position) {
  const Component component = program_[node.operands[position]].type.component;
  Value value = values_[node.operands[position]];
  convert(graph_, value.all(), component);
  for (Number& number : value.all())
    number = Number::whole(plane_of(graph_, number, component), component);
  return value;
}

Value PlaneLowering::get_factor(const ir::Node& node, std::size_t position) {
  const ir::NodeId operand = node.operands[position];
  return program_[operand].opcode == Opcode::extend ? values_[operand]
                                                    : get_operand(node, position);
}

Value PlaneLowering::lower_node(const ir::Node& node) {
  const auto [x, y, z] = node.operands;
  const Component component = node.type.component;
  Value value{node.type.rows, node.type.columns, {}};
  switch (node.opcode) {
    case Opcode::load:
      return read(program_.get_access(node), get_entry(program_.get_access(node), x));
    case Opcode::gather:
      return lower_gather(node);
    case Opcode::blend:
      return lower_blend(node);
    case Opcode::constant:
      value.numbers[0] = Number::whole(graph_.constant(node.get<double>(), component), component);
      return value;
    case Opcode::repeat_index:
      return lower_repeat_index(node);
    case Opcode::extend:
      // What an earlier step implied is an ordinary number here, whose term a product must keep.
      value = values_[x];
      for (Number& number : value.all()) {
        if (number.is_implied())
          number = Number::whole(plane_of(graph_, number, widened(component)), widened(component));
      }
      return extend(value, node.type, node.get<Extension>());
    case Opcode::shuffle:
      for (std::size_t i = 0; i < node.type.size(); ++i) {
        const std::size_t source = node.get<ir::ShuffleMask>().sources[i];
        value.numbers[i] = values_[source < ir::ShuffleMask::second ? x : y]
                               .numbers[source % ir::ShuffleMask::second];
      }
      return value;
    case Opcode::convert:
      if (!is_numeric(component))
        return convert_object(values_[x], program_[x].type.component, component);
      value = values_[x];
      convert(graph_, value.all(), component);
      return value;
    case Opcode::multiply:
      return lower_product(node);
    case Opcode::scale:
      return scale(get_operand(node, 0).numbers[0], get_factor(node, 1), component);
    case Opcode::multiply_add:
      return multiply_add(get_operand(node, 0), get_operand(node, 1), get_operand(node, 2),
                          component);
    case Opcode::add:
    case Opcode::subtract:
    case Opcode::multiply_components:
    case Opcode::divide:
    case Opcode::round:
    case Opcode::snap:
    case Opcode::project:
    case Opcode::select_root:
      return lower_componentwise(node);
    case Opcode::normalize:
      return lower_normalize(node);
    case Opcode::complete_weights:
      return complete_weights(get_operand(node, 0), component);
    case Opcode::mask:
      return mask(get_operand(node, 0), get_operand(node, 1).numbers[0], component);
    case Opcode::pose:
      return lower_pose(node);
    case Opcode::check_index:
      lower_index_check(node);
      break;
    case Opcode::store:
      lower_store(node);
      break;
    case Opcode::bounds:
      lower_bounds(node);
      break;
    case Opcode::cast_array:
      lower_array_cast(node);
      break;
  }
  return value;
}

/// An object is a row of the words that it is made of.
Value PlaneLowering::convert_object(Value object, Component from, Component to) {
  const bool resolves = from == Component::string;
  const bool validates = context_.purpose == Purpose::validate;
  const auto kind = static_cast<std::size_t>(texture_kind(resolves ? to : from));
  ShortList<Argument, texture_words + 1> operands;
  for (const Number word : object.all())
    operands.push_back(validates ? graph_.filled(word.plane) : word.plane);
  operands.push_back(graph_.at({base::context, 0}, 0));
  context_.analysis.finds_textures |= resolves;
  if (validates && resolves)
    graph_.add(Op::Kind::effect, {StageKind::find_textures, find_textures, kind}, {}, operands);

  const Action action = resolves ? Action{StageKind::take_textures, take_textures}
                                 : Action{StageKind::mark_textures, mark_textures, kind};
  Id plane = graph_.compute(action, texture_words, kernels::word_bytes, operands, 1);
  object.columns = texture_words;
  for (Number& word : object.all()) word = Number::whole(plane++, Component::uint32);
  return object;
}

}  // namespace mulcast::dispatch
