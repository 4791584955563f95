#include "dispatch/ir/passes.hpp"

#include "dispatch/ir/verifier.hpp"

#include <algorithm>
#include <cassert>

namespace mulcast::dispatch::ir {
namespace {

using NodeMap = ShortList<NodeId, 512>;

void renumber_operands(Node& node, const NodeMap& new_ids) {
  for (NodeId& operand : node.operands) {
    if (operand != no_node) operand = new_ids[operand];
  }
}

/// The number of uses of each node by nodes that an effect depends on.
void count_live_uses(const Program& program, NodeMap& use_counts) {
  std::ranges::fill(use_counts.append(program.size()), 0);
  for (NodeId id = program.size(); id-- > 0;) {
    if (use_counts[id] == 0 && !is_effect(program[id].opcode)) continue;
    for (const NodeId operand : program[id].operands) {
      if (operand != no_node) ++use_counts[operand];
    }
  }
}

bool is_same_check(const Program& program, const IndexRule& a, const IndexRule& b) {
  const auto is_ordered = [](const IndexRule& rule) {
    return rule.orders_reads || rule.orders_writes;
  };
  if (a.kind == Lookup::Kind::repeated_evenly && a.indices != b.indices) return false;
  return !is_ordered(a) && !is_ordered(b) && a.is_signed == b.is_signed &&
         program.memory.get_anchor_view(a.entries) == program.memory.get_anchor_view(b.entries);
}

/// Whether the nodes `earlier` and `later`, which have equal opcodes, types and operands, are
/// equal.
bool has_same_attribute(const Program& program, NodeId earlier, NodeId later) {
  const Node& a = program[earlier];
  const Node& b = program[later];
  if (a.opcode == Opcode::check_index)
    return is_same_check(program, program[a.get<RuleId>()], program[b.get<RuleId>()]);
  if (a.opcode == Opcode::repeat_index) {
    const IndexRule& a_rule = program[a.get<Repetition>().rule];
    const IndexRule& b_rule = program[b.get<Repetition>().rule];
    if (a_rule.kind != b_rule.kind) return false;
    if (a_rule.kind == Lookup::Kind::repeated_evenly) {
      // Both repeat counts are checked to be the element count over the size of this table.
      return program.memory.get_anchor_view(a_rule.entries) ==
             program.memory.get_anchor_view(b_rule.entries);
    }
    return program.memory.is_same(program[a.get<Repetition>().counts],
                                  program[b.get<Repetition>().counts]);
  }
  if (is_effect(a.opcode)) return false;
  if (!std::holds_alternative<AccessId>(a.attribute)) return a.attribute == b.attribute;
  const Access& access = program.get_access(b);
  if (access.is_mutable || !program.memory.is_same(program.get_access(a), access)) return false;
  const NodeId write = program.find_last_write(access, later);
  return write == no_node || write < earlier;
}

/// Whether `node` is a product that `multiply_add` computes with the same bits.
bool is_fusable_product(const Program& program, const Node& node) {
  return node.opcode == Opcode::multiply_components ||
         (node.opcode == Opcode::scale && program[node.operands[1]].opcode != Opcode::extend);
}

/// Whether `access` covers its records without a gap, in the same order as `model`.
bool is_packed_like(const Access& access, const Access& model, const MemoryModel& memory) {
  const std::span<const Slot> slots = access.get_slots();
  const std::size_t bytes = size_bytes(slots[0].component);
  const std::size_t model_bytes = size_bytes(model.slots[0].component);
  if (access.is_table || access.view.layout != Layout::strided || is_packed(slots[0].component) ||
      !is_numeric(slots[0].component) || slots.size() != model.get_slots().size() ||
      access.view.stride_bytes != slots.size() * bytes ||
      !memory.locate(access.view, slots[0]).has_stride) {
    return false;
  }
  unsigned positions = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const std::size_t position = slots[i].offset_bytes / bytes;
    if (slots[i].offset_bytes % bytes != 0 || position >= slots.size() ||
        position != model.slots[i].offset_bytes / model_bytes)
      return false;
    positions |= 1U << position;
  }
  return positions == (1U << slots.size()) - 1;
}

}  // namespace

void forward_stores(Program& program) {
  for (NodeId id = 0; id < program.size(); ++id) {
    Node& load = program[id];
    if (load.opcode != Opcode::load || !program.get_access(load).is_batch()) continue;
    const Access& access = program.get_access(load);
    const NodeId write = program.find_last_write(access, id);
    if (write == no_node || program[write].opcode != Opcode::store) continue;
    // A hierarchy may be computed element by element in its output, and has no value then.
    if (program[program[write].operands[0]].opcode == Opcode::select_root) continue;
    const Access& written = program.get_access(program[write]);
    const Component component = load.type.component;
    if (!written.is_batch() || !is_numeric(component) || widened(component) != component ||
        written.slots[0].component != component) {
      continue;
    }
    const auto slots = written.get_slots();
    const auto get_written_bits = [&](const Slot& slot) {
      return program.memory.get_bits(written.view, slot);
    };
    ShuffleMask mask;
    bool is_covered = true;
    for (std::size_t i = 0; i < load.type.size() && is_covered; ++i) {
      const auto source = std::ranges::find(
          slots, program.memory.get_bits(access.view, access.slots[i]), get_written_bits);
      mask.sources[i] = static_cast<std::uint8_t>(source - slots.begin());
      is_covered = source != slots.end();
    }
    if (!is_covered) continue;
    load.opcode = Opcode::shuffle;
    load.operands[0] = program[write].operands[0];
    load.attribute = mask;
  }
}

void eliminate_common_subexpressions(Program& program) {
  NodeMap new_ids;
  for (NodeId id = 0; id < program.size(); ++id) {
    Node& node = program[id];
    renumber_operands(node, new_ids);
    NodeId earlier = 0;  // no equal node precedes an operand
    for (const NodeId operand : node.operands) {
      if (operand != no_node) earlier = std::max(earlier, operand);
    }
    for (; earlier < id; ++earlier) {
      const Node& other = program[earlier];
      if (other.opcode == node.opcode && other.operands == node.operands &&
          other.type == node.type && new_ids[earlier] == earlier &&
          has_same_attribute(program, earlier, id))
        break;
    }
    new_ids.push_back(earlier);
    // A repeated check has no users to redirect, so every duplicate becomes an unused constant.
    if (earlier != id) node = {.attribute = 0.0};
  }
}

void fuse_multiply_add(Program& program) {
  NodeMap use_counts;
  count_live_uses(program, use_counts);
  for (NodeId id = 0; id < program.size(); ++id) {
    Node& sum = program[id];
    for (std::size_t side = 2; side-- > 0 && sum.opcode == Opcode::add && use_counts[id] != 0;) {
      const NodeId product_id = sum.operands[side];
      Node& product = program[product_id];
      if (use_counts[product_id] != 1 || product.is_uniform != sum.is_uniform ||
          !is_fusable_product(program, product))
        continue;
      const NodeId x = product.operands[0];
      const NodeId y = product.operands[1];
      const NodeId addend = sum.operands[1 - side];
      sum.opcode = Opcode::multiply_add;
      sum.operands = {x, y, addend};
      if (product.opcode != Opcode::scale) continue;
      // The node of the product is unused now, and becomes the broadcast of the factor.
      product.opcode = Opcode::shuffle;
      product.is_uniform = program[x].is_uniform;
      product.operands = {x, no_node, no_node};
      product.attribute = ShuffleMask{};
      sum.operands = {y, product_id, addend};
    }
  }
}

void remove_dead_nodes(Program& program) {
  NodeMap new_ids;
  count_live_uses(program, new_ids);
  NodeId kept_count = 0;
  for (NodeId id = 0; id < program.size(); ++id) {
    if (new_ids[id] == 0 && !is_effect(program[id].opcode)) continue;
    renumber_operands(program[id], new_ids);
    new_ids[id] = kept_count;
    program[kept_count++] = program[id];
  }
  program.nodes.shorten(kept_count);
}

void optimize_program(Program& program) {
  assert(verify_program(program).empty());
  for (const auto pass :
       {forward_stores, eliminate_common_subexpressions, fuse_multiply_add, remove_dead_nodes}) {
    pass(program);
    assert(verify_program(program).empty());
  }
}

void flatten_components(Program& program) {
  const auto store = std::ranges::find(program.nodes, Opcode::store, &Node::opcode);
  if (store == program.nodes.end() || store->type.size() == 1) return;
  const Access model = program.get_access(*store);
  const auto is_flat = [&](const Node& node) {
    if (node.opcode == Opcode::load || node.opcode == Opcode::store) {
      const Access& access = program.get_access(node);
      if (access.view.layout == Layout::uniform) return !access.is_table && node.type.size() == 1;
      return is_packed_like(access, model, program.memory);
    }
    if (node.opcode == Opcode::shuffle || node.opcode == Opcode::scale) {
      const Node& scalar = program[node.operands[0]];
      return scalar.is_uniform && scalar.type.size() == 1 &&
             (node.opcode == Opcode::scale || node.operands[1] == no_node);
    }
    return node.opcode == Opcode::constant || is_componentwise(node.opcode);
  };
  if (!std::ranges::all_of(program.nodes, is_flat)) return;

  program.scalar_count = model.get_slots().size();
  for (Node& node : program.nodes) node.type.rows = node.type.columns = 1;
  for (Access& access : program.accesses) {
    if (access.view.layout != Layout::strided) continue;
    access.rows = access.columns = 1;
    access.view.stride_bytes = size_bytes(access.slots[0].component);
    access.slots[0].offset_bytes = 0;
  }
  assert(verify_program(program).empty());
}

std::size_t find_rule(std::span<const IndexRule> rules, const IndexRule& rule) {
  // An inner lookup is met once for each index of the outer one, with the same rule.
  const auto is_same = [&](const IndexRule& other) {
    return other.indices == rule.indices && other.entries == rule.entries &&
           other.orders_writes == rule.orders_writes;
  };
  return static_cast<std::size_t>(std::ranges::find_if(rules, is_same) - rules.begin());
}

void collect_index_rules(const Program& program, List<IndexRule>& rules) {
  for (const Node& node : program.nodes) {
    if (node.opcode != Opcode::check_index) continue;
    const IndexRule& rule = program[node.get<RuleId>()];
    if (find_rule(rules, rule) == rules.size()) rules.push_back(rule);
  }
}

}  // namespace mulcast::dispatch::ir
