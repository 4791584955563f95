// Covers stores and bounds: as copies, as updates of a table, or as chains that end in a writer.
#include "dispatch/lower/rows/costs.hpp"
#include "dispatch/lower/rows/selector.hpp"

#include <algorithm>
#include <numeric>

namespace mulcast::dispatch {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Opcode;

/// Whether a type cast leaves the bytes of a number or of a whole word as they are.
bool is_byte_copy(Component from, Component to) {
  const Format& format = format_of(to);
  const int field_bits = std::accumulate(format.field_bits, format.field_bits + 4, 0);
  const bool has_spare_bits = is_packed(to) && field_bits != 8 * format.bytes;
  const bool wraps = is_integer(from) && is_integer(to) && !is_packed(from) && !is_packed(to) &&
                     format.bytes >= 4 && format_of(from).bytes == format.bytes;
  return wraps || (from == to && !is_bool(to) && !has_spare_bits);
}

/// The operand of `store`, without the conversion that a writer does itself.
NodeId get_unconverted(const ir::Program& program, const Node& store) {
  const Node& value = program[store.operands[0]];
  const bool is_final = value.opcode == Opcode::convert &&
                        value.type.component != Component::float64 &&
                        is_numeric(value.type.component) &&
                        value.type.component == program.get_access(store).slots[0].component;
  return is_final ? value.operands[0] : store.operands[0];
}

}  // namespace

void RowSelector::note_write(const ir::Access& access, std::span<const Slot> slots) {
  if (program_.memory.aliasing == Aliasing::none) return;
  writes_.push_back({access.view, 1, static_cast<std::uint8_t>(slots.size()), access.is_table});
  std::ranges::copy(slots, writes_.back().slots.begin());
}

/// Cuts the store into runs of adjacent components, and covers each.
bool RowSelector::select_store(NodeId store) {
  const Node& node = program_[store];
  const ir::Access& access = program_.get_access(node);
  const std::span<const Slot> slots = access.get_slots();
  if (access.view.layout == Layout::planes && slots.size() > 1) return false;
  if (access.is_table && select_scatter_add(node)) return true;

  std::array<std::uint8_t, ir::max_component_count> all{};
  std::span<std::uint8_t> order(all.data(), slots.size());
  std::ranges::iota(order, std::uint8_t{0});
  std::ranges::sort(
      order, {}, [&](std::size_t i) { return std::pair(slots[i].offset_bytes, slots[i].field); });
  const Component component = slots[0].component;
  const std::size_t step_bytes = is_packed(component) ? 0 : size_bytes(component);
  while (!order.empty()) {
    std::size_t count = 1;
    while (count < order.size() &&
           slots[order[count]].offset_bytes == slots[order[0]].offset_bytes + count * step_bytes)
      ++count;
    if (std::size_t copied_count = count; select_copy(node, order.first(count), copied_count)) {
      count = copied_count;
    } else {
      // A run stays within one row or one column of a matrix.
      const bool is_by_column = count > 1 && order[1] == order[0] + access.columns;
      const std::size_t line_size = is_by_column ? access.rows : access.columns;
      count = std::min({count, line_size, std::size_t{4}});
      if (!select_run(store, order.first(count))) return false;
    }
    order = order.subspan(count);
  }
  return true;
}

/// Covers the longest prefix of `order` that is a copy of adjacent bytes, and sets `count` to its
/// length. False if that would leave a part of a vector.
bool RowSelector::select_copy(const Node& store, std::span<const std::uint8_t> order,
                              std::size_t& count) {
  const ir::Access& access = program_.get_access(store);
  const NodeId value = get_unconverted(program_, store);
  const Source first = resolve(value, order[0]);
  if (first.node == ir::no_node || program_[first.node].opcode != Opcode::load) return false;
  const Node& load = program_[first.node];
  const ir::Access& source = program_.get_access(load);
  const Component component = access.slots[0].component;
  if (!is_byte_copy(load.type.component, component) || (source.is_table && access.is_table))
    return false;

  std::array<Slot, ir::max_component_count> from{};
  std::array<Slot, ir::max_component_count> to{};
  for (count = 0; count < order.size(); ++count) {
    const Source next = resolve(value, order[count]);
    if (next.node != first.node) break;
    from[count] = source.slots[next.index];
    to[count] = access.slots[order[count]];
    if (from[count].offset_bytes - from[0].offset_bytes !=
            to[count].offset_bytes - to[0].offset_bytes ||
        (is_packed(component) && from[count].field != to[count].field))
      break;
  }
  if (count < std::min<std::size_t>({order.size(), 2}) ||
      (count < order.size() && access.rows == 1 && order.size() <= 4) ||
      (is_packed(component) && count != format_of(component).packed_components))
    return false;
  std::optional<RowPort> from_port = locate(source, {from.data(), count});
  std::optional<RowPort> to_port = locate(access, {to.data(), count});
  if (!from_port || !to_port || !is_unchanged(source, {from.data(), count})) return false;

  std::optional<RowOperand> indices;
  if (source.is_table || access.is_table) {
    indices = select_indices(source.is_table ? load.operands[0] : store.operands[1], 0, 1);
    if (!indices) return false;
  } else if (!selection_.stages.empty()) {
    // Adjacent attributes that are both copied take one stage.
    const RowStage& last = selection_.stages.back();
    if (last.kind == StageKind::copy_bytes && last.ports[2].kind == RowPort::Kind::none &&
        last.ports[0].is_followed_by(*to_port) && last.ports[1].is_followed_by(*from_port) &&
        std::size_t{last.ports[0].size_bytes} + to_port->size_bytes <= rows::max_copy_bytes) {
      const auto size_bytes =
          static_cast<std::uint8_t>(last.ports[0].size_bytes + to_port->size_bytes);
      to_port = last.ports[0];
      from_port = last.ports[1];
      to_port->size_bytes = from_port->size_bytes = size_bytes;
      selection_.stages.shorten(selection_.stages.size() - 1);
    }
  }
  add_copy(*to_port, *from_port, indices ? &*indices : nullptr);
  note_write(access, {to.data(), count});
  return true;
}

bool RowSelector::select_run(NodeId store, std::span<const std::uint8_t> order) {
  const Node& node = program_[store];
  const ir::Access& access = program_.get_access(node);
  const Component component = access.slots[0].component;
  Lanes lanes{node.operands[0], static_cast<std::uint8_t>(order.size())};
  std::array<Slot, 4> selected{};
  for (std::size_t lane = 0; lane < order.size(); ++lane)
    selected[lane] = access.slots[lanes.indices[lane] = order[lane]];
  const std::span<const Slot> slots(selected.data(), order.size());
  std::optional<RowOperand> output = make_operand(access, slots);
  if (!output || !is_numeric(component)) return false;

  // A value that other effects share is converted once.
  if (use_counts_[lanes.node] == 1 || component != Component::float32)
    lanes.node = get_unconverted(program_, node);
  const bool rounds = program_[lanes.node].opcode == Opcode::round;
  if (rounds) lanes.node = program_[lanes.node].operands[0];
  const Component source = program_[lanes.node].type.component;
  // Only a narrow integer reaches a `uint` through a float and an `int`.
  const bool is_narrow_integer = is_integer(source) && size_bytes(source) < 4;
  const bool keeps_bits = !rounds && is_byte_copy(source, component);
  // A float would round an integer of 64 bits that an `int` can hold.
  const bool is_wide_integer = is_integer(source) && size_bytes(source) == 8;
  if (!keeps_bits && (source == component || is_wide_integer ||
                      (component == Component::uint32 && !is_narrow_integer)))
    return false;

  std::optional<Chain> chain;
  if (keeps_bits && component != Component::float32 && component != Component::float64) {
    // The bytes go through the reader and the writer of floats, which change none.
    std::optional<RowOperand> input = is_packed(component) ? std::nullopt : select_stored(lanes);
    if (!input || input->port.size_bytes > rows::chunk_bytes ||
        output->port.size_bytes > rows::chunk_bytes)
      return false;
    chain = Chain::make_identity(*input, false);
    chain->moves_bytes = true;
  } else {
    chain = select_chain(lanes);
  }
  if (!chain) return false;
  chain->rounds_to_nearest = rounds;

  const RowPort destination = output->port;
  if (access.is_table) {
    output->port = add_scratch(2 * rows::chunk_bytes);
    output->port.size_bytes = destination.size_bytes;
  } else {
    merge_w(store, *chain, *output);
  }
  if (!add_chain(*chain, *output)) return false;
  if (access.is_table) {
    const std::optional<RowOperand> indices = select_indices(node.operands[1], 0, 1);
    if (!indices) return false;
    add_copy(destination, output->port, &*indices);
  }
  note_write(access, slots);
  if (output->count > slots.size()) {
    const ir::Access& w_access = program_.get_access(program_[merged_store_]);
    note_write(w_access, w_access.get_slots());
  }
  return true;
}

/// A tangent takes two steps: its direction is transformed, and its sign is only cast.
void RowSelector::merge_w(NodeId store, Chain& chain, RowOperand& output) {
  const bool passes_w =
      chain.operation == rows::Operation::identity || chain.terms == rows::Terms::vector3;
  if (chain.finish != rows::Finish::normalize3 || !passes_w || output.count != 3 ||
      chain.input.count != 3 || chain.input.port.kind != RowPort::Kind::records ||
      program_[store].type.size() != 3 || !is_floating(output.get_component()))
    return;
  NodeId next = store + 1;
  while (next < program_.size() && !selection_.is_covered[next]) ++next;
  if (next == program_.size() || program_[next].opcode != Opcode::store ||
      program_[next].type.size() != 1)
    return;
  const Source source = resolve(get_unconverted(program_, program_[next]), 0);
  if (source.node == ir::no_node || program_[source.node].opcode != Opcode::load) return;

  const auto append_w = [this](RowOperand operand, const ir::Access& access, const Slot& slot) {
    std::optional<RowPort> port = locate(access, {&slot, 1});
    const Component component = operand.get_component();
    const std::int64_t offset_bytes = is_packed(component) ? 0 : operand.port.size_bytes;
    const bool follows =
        port && operand.is_natural() && slot.component == component &&
        port->shares_records_with(operand.port) &&
        port->placement.offset_bytes == operand.port.placement.offset_bytes + offset_bytes &&
        (!is_packed(component) || slot.field == 3);
    return follows ? std::optional(make_natural_operand(operand.port, component, 4)) : std::nullopt;
  };
  const ir::Access& from = program_.get_access(program_[source.node]);
  const ir::Access& to = program_.get_access(program_[next]);
  const std::optional<RowOperand> input = append_w(chain.input, from, from.slots[source.index]);
  const std::optional<RowOperand> merged = append_w(output, to, to.slots[0]);
  // In place, w must not be what this very store writes, as it is if the two formats differ in
  // size.
  const bool reads_stored_w =
      program_.memory.may_overlap(program_.get_access(program_[store]), from);
  if (!input || !merged || reads_stored_w || !is_unchanged(from, from.get_slots()) ||
      merged->get_component() == Component::float64)
    return;
  chain.input = *input;
  chain.count = 4;
  chain.keeps_w_code = input->get_component() == merged->get_component();
  output = *merged;
  merged_store_ = next;
}

/// `table[k] += x * factor`, where one stage reads and writes each entry in turn.
bool RowSelector::select_scatter_add(const Node& store) {
  const ir::Access& table = program_.get_access(store);
  const Node& sum = program_[store.operands[0]];
  const std::size_t count = store.type.size();
  if (count > 4 || store.type.rows != 1 || use_counts_[store.operands[0]] != 1) return false;
  const std::optional<RowOperand> output = make_operand(table, table.get_slots());
  if (!output || !output->is_plain(false) || !is_unchanged(table, table.get_slots())) return false;

  const auto is_mutable_load = [&](const Node& node) {
    return node.opcode == Opcode::load && program_.get_access(node).is_mutable &&
           node.step.number == store.step.number;
  };
  const auto is_entry = [&](NodeId id) {
    if (id == ir::no_node || !is_mutable_load(program_[id])) return false;
    ir::Access access = program_.get_access(program_[id]);
    if (program_.memory.placements != nullptr) {
      return program_[id].operands[0] == store.operands[1] &&
             program_.memory.is_same(access, table);
    }
    // A plain call in place has one table that is the output, with the output's indices.
    access.view.index = table.view.index;
    return program_.memory.is_same(access, table);
  };
  if (std::ranges::count_if(program_.nodes, is_mutable_load) != 1) return false;

  const auto [x, y, z] = sum.operands;
  const auto get_term = [&](NodeId id) { return Term{resolve(Lanes::make_prefix(id, count))}; };
  Term term;
  Term factor{.constant = sum.opcode == Opcode::subtract ? -1.F : 1.F};
  if ((sum.opcode == Opcode::add || sum.opcode == Opcode::subtract) && is_entry(x)) {
    term = get_term(y);
  } else if (sum.opcode == Opcode::add && is_entry(y)) {
    term = get_term(x);
  } else if (sum.opcode == Opcode::multiply_add && is_entry(z)) {
    term = get_term(program_[x].is_uniform ? y : x);
    factor = get_term(program_[x].is_uniform ? x : y);
    if (!factor.lanes) return false;
  }
  // A term that is the entry itself changes from element to element.
  if (!term.lanes || is_mutable_load(program_[term.lanes->node]) ||
      (factor.lanes && is_mutable_load(program_[factor.lanes->node])))
    return false;

  std::optional<RowOperand> terms;
  if (factor.lanes && !program_[factor.lanes->node].is_uniform) {
    const auto product = select_multiply_add(term, std::exchange(factor, {.constant = 1}),
                                             {.constant = -0.F}, count, false);
    terms = product ? spill(*product, false) : std::nullopt;
  } else {
    terms = select_term(term, count, false);
  }
  if (terms && !terms->is_plain(false)) terms = decode(*terms, false);
  const std::optional<RowOperand> indices = select_indices(store.operands[1], 0, 1);
  if (!terms || !indices) return false;
  const RowPort factors = add_uniform(factor, count, Component::float32).port;
  RowStage& stage = add_stage(StageKind::scatter_add, rows::get_scatter_add_kernel(count),
                              row_cycles::scatter_add);
  stage.ports = {output->port, terms->port, indices->port, factors};
  stage.transfer = {output->port.stride_bytes, terms->port.stride_bytes, indices->port.stride_bytes,
                    indices->port.size_bytes};
  selection_.sequential_steps.push_back(store.step.number);
  note_write(table, table.get_slots());
  return true;
}

bool RowSelector::select_bounds(const Node& bounds) {
  if (bounds.type.component != Component::float32 || bounds.type.size() > 4) return false;
  const std::optional<Chain> chain =
      select_chain(Lanes::make_prefix(bounds.operands[0], bounds.type.size()));
  const RowPort extremes{.kind = RowPort::Kind::extremes,
                         .index = bounds.get<ir::BoundsTarget>().first_extremum};
  return chain &&
         add_chain(*chain, make_natural_operand(extremes, Component::float32, chain->count));
}

}  // namespace mulcast::dispatch
