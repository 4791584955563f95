#include "dispatch/ir/verifier.hpp"

#include <algorithm>

namespace mulcast::dispatch::ir {
namespace {

bool has_expected_attribute(const Node& node) {
  const auto holds = [&]<class T>(T /*type*/) { return std::holds_alternative<T>(node.attribute); };
  using enum Opcode;
  switch (node.opcode) {
    case load:
    case gather:
    case blend:
    case store:
      return holds(AccessId{});
    case constant:
      return holds(0.0);
    case repeat_index:
      return holds(Repetition{});
    case extend:
      return holds(Extension{});
    case shuffle:
      return holds(ShuffleMask{});
    case multiply:
      return holds(Product{});
    case check_index:
      return holds(RuleId{});
    case bounds:
      return holds(BoundsTarget{});
    case cast_array:
      return holds(ArrayCastId{});
    default:
      return holds(std::monostate{});
  }
}

bool has_valid_types(const Program& program, const Node& node) {
  const auto get_operand_type = [&](std::size_t position) {
    return node.operands[position] == no_node ? ValueType{0, 0}
                                              : program[node.operands[position]].type;
  };
  const ValueType type = node.type;
  const ValueType x = get_operand_type(0);
  const ValueType y = get_operand_type(1);
  const ValueType z = get_operand_type(2);
  const ValueType scalar{1, 1, type.component};
  const auto is_index = [](ValueType index) { return is_integer(index.component); };
  const auto matches_access = [&](ValueType index) {
    const Access& access = program.get_access(node);
    return access.get_slots().size() == type.size() &&
           (access.is_table ? index.size() == 1 && is_index(index) : index.size() == 0);
  };
  const auto is_valid_source = [&](std::size_t source) {
    return source < ShuffleMask::second ? source < x.size()
                                        : source - ShuffleMask::second < y.size();
  };
  using enum Opcode;
  switch (node.opcode) {
    case load:
      return matches_access(x);
    case store:
      return x == type && matches_access(y);
    case gather:
      return is_index(x) && x.size() == type.size();
    case blend:
      return is_index(x) && x.size() == y.size() && y.component == type.component;
    case check_index:
      return is_index(x) && (y.size() == 0 || y.size() == x.size());
    case shuffle:
      return x.component == type.component &&
             std::ranges::all_of(std::span(node.get<ShuffleMask>().sources).first(type.size()),
                                 is_valid_source);
    case extend:
    case complete_weights:
      return x.component == type.component && x.size() < type.size();
    case convert:
      return x.with(type.component) == type && converts(x.component, type.component);
    case multiply:
      return x.component == type.component && y.component == type.component &&
             (node.get<Product>().y_is_column
                  ? x.columns == y.columns && type.columns <= x.rows
                  : x.columns == y.rows && type.rows <= x.rows && type.columns <= y.columns);
    case scale:
      return x == scalar && y == type;
    case mask:
      return x == type && y == scalar;
    case pose:
      return x.size() == 3 && y.size() == 4 && (z.size() == 1 || z.size() == 3);
    case select_root:
      return x == ValueType{1, 1, Component::int32} && y == type && z == type;
    case cast_array:
      return true;
    default:
      return std::ranges::all_of(node.operands, [&](NodeId operand) {
        return operand == no_node || program[operand].type == type;
      });
  }
}

}  // namespace

std::string_view verify_program(const Program& program) {
  for (NodeId id = 0; id < program.size(); ++id) {
    const Node& node = program[id];
    for (std::size_t position = 0; position < node.operands.size(); ++position) {
      const NodeId operand = node.operands[position];
      if (operand == no_node) {
        if (position < get_info(node.opcode).required_operand_count) return "an operand is missing";
      } else if (operand >= id) {
        return "an operand does not precede its user";
      } else if (is_effect(program[operand].opcode)) {
        return "an operand has no result";
      }
    }
    if (!has_expected_attribute(node)) return "an attribute does not match its opcode";
    if (!has_valid_types(program, node)) return "the types of a node and its operands do not match";
  }
  return {};
}

}  // namespace mulcast::dispatch::ir
