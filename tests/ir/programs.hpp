// Builds small programs node by node.
#pragma once

#include "dispatch/ir/program.hpp"

namespace mulcast::test {

namespace ir = dispatch::ir;

class ProgramFixture {
 public:
  ir::NodeId add_node(ir::Opcode opcode, ir::Operands operands, ir::Attribute attribute = {}) {
    program.nodes.push_back({.opcode = opcode, .operands = operands, .attribute = attribute});
    return static_cast<ir::NodeId>(program.size() - 1);
  }
  ir::NodeId add_constant(double value) {
    return add_node(ir::Opcode::constant, {ir::no_node, ir::no_node, ir::no_node}, value);
  }
  ir::NodeId add_binary(ir::Opcode opcode, ir::NodeId x, ir::NodeId y) {
    return add_node(opcode, {x, y, ir::no_node});
  }
  /// An effect that keeps `value` alive.
  ir::NodeId add_bounds(ir::NodeId value) {
    return add_node(ir::Opcode::bounds, {value, ir::no_node, ir::no_node}, ir::BoundsTarget{});
  }

  [[nodiscard]] std::size_t count_nodes(ir::Opcode opcode) const {
    std::size_t count = 0;
    for (const ir::Node& node : program.nodes) count += node.opcode == opcode ? 1 : 0;
    return count;
  }

  ir::Program program{ir::MemoryModel{}};
};

}  // namespace mulcast::test
