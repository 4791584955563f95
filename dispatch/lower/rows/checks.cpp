// Covers the checks of weighted indices, whose unused influences may hold any index.
#include "dispatch/ir/passes.hpp"
#include "dispatch/lower/rows/costs.hpp"
#include "dispatch/lower/rows/selector.hpp"

#include <algorithm>

namespace mulcast::dispatch {

using ir::Node;
using ir::NodeId;
using ir::Opcode;

/// Row stages follow indices without a bounds check, so a check must not depend on any lookup.
bool RowSelector::can_cover_check(const Node& node) const {
  const auto comes_from_batch = [this](NodeId id) {
    while (program_[id].opcode == Opcode::convert ||
           program_[id].opcode == Opcode::complete_weights)
      id = program_[id].operands[0];
    return program_[id].opcode == Opcode::load && program_.get_access(program_[id]).is_batch();
  };
  return node.opcode == Opcode::check_index && node.operands[1] != ir::no_node &&
         program_.memory.aliasing == Aliasing::none && comes_from_batch(node.operands[0]) &&
         comes_from_batch(node.operands[1]);
}

bool RowSelector::select_check(const Node& check) {
  const std::size_t rule =
      ir::find_rule(context_.analysis.rules, program_[check.get<ir::RuleId>()]);
  for (std::size_t first = 0; first < check.type.size(); first += 4) {
    const Draft stage(*this);
    if (!bind_weights(check.operands[0], check.operands[1], first, sizeof(std::uint32_t),
                      matrix_kernels_.find_max_index, *stage))
      return false;
    stage->parameters.name = "find max index";
    stage->ports[rows::port::output] = {.kind = RowPort::Kind::extremes,
                                        .index = static_cast<std::uint16_t>(rule)};
    commit(*stage, row_cycles::prepare_influences);
  }
  return true;
}

}  // namespace mulcast::dispatch
