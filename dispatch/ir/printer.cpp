#include "dispatch/ir/printer.hpp"

#include <format>

namespace mulcast::dispatch::ir {
namespace {

std::string print_type(ValueType type) {
  const std::string_view name = format_of(type.component).name;
  if (type.size() == 1) return std::string(name);
  const std::string size = type.rows == 1 ? std::format("{}", type.columns)
                                          : std::format("{}x{}", type.rows, type.columns);
  // A name that holds a digit would run into a suffix.
  const bool has_digit = name.find_first_of("0123456789") != std::string_view::npos;
  return has_digit ? std::format("{}[{}]", name, size) : std::format("{}{}", name, size);
}

std::string print_access(const Program& program, const Access& access) {
  const char* kind = access.view.layout == Layout::planes ? "planes" : "batch";
  if (!access.is_batch()) kind = access.is_table ? "table" : "uniform";
  if (!access.slots[0].present) return "absent";
  const Placement placement = program.memory.locate(access.view, access.slots[0]);
  return std::format("{} {}{:+}", kind, placement.view, placement.offset_bytes);
}

std::string print_attribute(const Program& program, const Node& node) {
  if (const auto* access = std::get_if<AccessId>(&node.attribute))
    return print_access(program, program[*access]);
  if (const auto* constant = std::get_if<double>(&node.attribute))
    return std::format("{}", *constant);
  if (const auto* extension = std::get_if<Extension>(&node.attribute)) {
    constexpr const char* names[] = {"none", "point", "direction", "affine"};
    return names[static_cast<std::size_t>(*extension)];
  }
  std::string text;
  if (const auto* mask = std::get_if<ShuffleMask>(&node.attribute)) {
    for (std::size_t i = 0; i < node.type.size(); ++i)
      text += std::format("{}{}", i == 0 ? "" : " ", mask->sources[i]);
  }
  return text;
}

}  // namespace

std::string print_program(const Program& program) {
  std::string text;
  for (NodeId id = 0; id < program.size(); ++id) {
    const Node& node = program[id];
    if (!is_effect(node.opcode)) text += std::format("%{} = ", id);
    text += get_info(node.opcode).name;
    if (node.opcode == Opcode::store) {
      text += ' ' + print_type(node.type.with(program.get_access(node).slots[0].component));
    } else if (!is_effect(node.opcode)) {
      text += ' ' + print_type(node.type);
    }
    const char* separator = " ";
    for (const NodeId operand : node.operands) {
      if (operand != no_node) text += std::format("{}%{}", std::exchange(separator, ", "), operand);
    }
    if (const std::string attribute = print_attribute(program, node); !attribute.empty())
      text += std::format(" [{}]", attribute);
    text += '\n';
  }
  return text;
}

}  // namespace mulcast::dispatch::ir
