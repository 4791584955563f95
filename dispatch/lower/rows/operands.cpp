// Finds the streams that row stages read.
#include "dispatch/lower/rows/costs.hpp"
#include "dispatch/lower/rows/selector.hpp"

#include <algorithm>
#include <bit>

namespace mulcast::dispatch {

using ir::Node;
using ir::NodeId;
using ir::Opcode;

RowSelector::Source RowSelector::resolve(NodeId id, std::size_t index) const {
  while (true) {
    const Node& node = program_[id];
    if (node.opcode == Opcode::shuffle) {
      const std::size_t source = node.get<ir::ShuffleMask>().sources[index];
      id = node.operands[source / ir::ShuffleMask::second];
      index = source % ir::ShuffleMask::second;
    } else if (node.opcode == Opcode::extend) {
      const int row = static_cast<int>(index / node.type.columns);
      const int column = static_cast<int>(index % node.type.columns);
      id = node.operands[0];
      const ir::ValueType stored = program_[id].type;
      if (row >= stored.rows || column >= stored.columns)
        return {ir::no_node, implies_one(node.get<Extension>(), row, column)};
      index = static_cast<std::size_t>(row * stored.columns + column);
    } else {
      return {id, static_cast<std::uint8_t>(index)};
    }
  }
}

std::optional<Lanes> RowSelector::resolve(const Lanes& lanes) const {
  Lanes resolved = lanes;
  for (std::size_t lane = 0; lane < lanes.count; ++lane) {
    const Source source = resolve(lanes.node, lanes.indices[lane]);
    if (source.node == ir::no_node || (lane > 0 && source.node != resolved.node))
      return std::nullopt;
    resolved.node = source.node;
    resolved.indices[lane] = source.index;
  }
  return resolved;
}

std::optional<RowPort> RowSelector::locate(const ir::Access& access,
                                           std::span<const Slot> slots) const {
  const Slot& first = *std::ranges::min_element(slots, {}, &Slot::offset_bytes);
  const Slot& last = *std::ranges::max_element(slots, {}, &Slot::offset_bytes);
  const bool is_planar = access.view.layout == Layout::planes;
  const auto is_in_other_plane = [&](const Slot& slot) { return slot.plane != first.plane; };
  if (!first.present || (is_planar && std::ranges::any_of(slots, is_in_other_plane)))
    return std::nullopt;

  const std::size_t number_bytes = size_bytes(first.component);
  const std::size_t extent_bytes = last.offset_bytes + number_bytes - first.offset_bytes;
  const RowPort port{access.is_batch() ? RowPort::Kind::records : RowPort::Kind::table,
                     static_cast<std::uint8_t>(extent_bytes), 0,
                     program_.memory.locate(access.view, first),
                     is_planar ? number_bytes : access.view.stride_bytes};
  // The strides of streams have 16 bits, and those of tables 32.
  const bool has_valid_stride =
      access.is_batch() ? port.stride_bytes - 1 < UINT16_MAX : port.stride_bytes <= UINT32_MAX;
  if (extent_bytes > rows::max_copy_bytes || !has_valid_stride || !port.placement.has_stride)
    return std::nullopt;
  return port;
}

std::optional<RowOperand> RowSelector::make_operand(const ir::Access& access,
                                                    std::span<const Slot> slots) const {
  const std::optional<RowPort> port = locate(access, slots);
  if (!port || port->size_bytes > 2 * rows::chunk_bytes) return std::nullopt;
  const std::uint32_t first_offset = std::ranges::min(slots, {}, &Slot::offset_bytes).offset_bytes;
  RowOperand operand{*port};
  for (Slot slot : slots) {
    slot.offset_bytes -= first_offset;
    operand.slots[operand.count++] = slot;
  }
  return operand;
}

bool RowSelector::is_unchanged(const ir::Access& access, std::span<const Slot> slots) const {
  if (program_.memory.aliasing == Aliasing::none) return true;
  ir::Access read{access.view, 1, static_cast<std::uint8_t>(slots.size()), access.is_table};
  std::ranges::copy(slots, read.slots.begin());
  return std::ranges::none_of(writes_, [&](const ir::Access& written) {
    return program_.memory.may_overlap(written, read);
  });
}

std::optional<RowOperand> RowSelector::select_stored(const Lanes& unresolved) {
  const std::optional<Lanes> lanes = resolve(unresolved);
  if (!lanes) return std::nullopt;
  const Node& node = program_[lanes->node];
  if (node.is_uniform) {
    const Component component = node.type.component;
    if (component != Component::float32 && component != Component::float64) return std::nullopt;
    return add_uniform({lanes}, lanes->count, component);
  }
  if (node.opcode == Opcode::repeat_index) {
    const RowPort port{.kind = RowPort::Kind::plane, .index = lanes->node, .stride_bytes = 4};
    return make_natural_operand(port, Component::uint32, 1);
  }
  if (node.opcode != Opcode::load) return materialize(*lanes);

  const ir::Access& access = program_.get_access(node);
  std::array<Slot, 4> selected{};
  for (std::size_t lane = 0; lane < lanes->count; ++lane)
    selected[lane] = access.slots[lanes->indices[lane]];
  const std::span<const Slot> slots(selected.data(), lanes->count);
  std::optional<RowOperand> operand = make_operand(access, slots);
  if (!operand || !is_unchanged(access, slots)) return std::nullopt;
  if (!access.is_table) return operand;

  const std::optional<RowOperand> indices = select_indices(node.operands[0], 0, 1);
  if (!indices || !operand->is_dense()) return std::nullopt;
  RowPort entries = add_scratch(operand->port.size_bytes > rows::chunk_bytes ? 2 * rows::chunk_bytes
                                                                             : rows::chunk_bytes);
  entries.size_bytes = operand->port.size_bytes;
  add_copy(entries, operand->port, &*indices);
  operand->port = entries;
  return operand;
}

std::optional<RowOperand> RowSelector::select_input(const Lanes& unresolved, bool is_double) {
  const std::optional<Lanes> lanes = resolve(unresolved);
  if (!lanes) return std::nullopt;
  const Node& node = program_[lanes->node];
  if (node.is_uniform)
    return add_uniform({lanes}, lanes->count, is_double ? Component::float64 : Component::float32);
  if (node.opcode != Opcode::convert) return select_stored(*lanes);

  // A reader widens. It cannot narrow a double, nor keep all bits of a `uint` on the way to one.
  const Component source = program_[node.operands[0]].type.component;
  if (source == Component::float64) return materialize(*lanes);
  if (!is_floating(node.type.component) || (is_double && source == Component::uint32))
    return std::nullopt;
  return select_stored(lanes->in(node.operands[0]));
}

std::optional<RowOperand> RowSelector::select_indices(NodeId node, std::size_t first,
                                                      std::size_t count) {
  Lanes lanes{node, static_cast<std::uint8_t>(count)};
  for (std::size_t lane = 0; lane < count; ++lane)
    lanes.indices[lane] = static_cast<std::uint8_t>(first + lane);
  const std::optional<Lanes> resolved = resolve(lanes);
  if (!resolved) return std::nullopt;
  const Opcode opcode = program_[resolved->node].opcode;
  if (opcode != Opcode::load && opcode != Opcode::repeat_index) return std::nullopt;
  return select_stored(*resolved);
}

RowOperand RowSelector::add_uniform(const Term& term, std::size_t count, Component component) {
  CollectedUniform uniform{component, 4, term.is_negated, {}};
  for (std::size_t lane = 0; lane < count; ++lane) {
    uniform.numbers[lane] = term.lanes ? UniformNumber{term.lanes->node, term.lanes->indices[lane]}
                                       : UniformNumber{.constant = term.constant};
  }
  selection_.uniforms.push_back(uniform);
  const auto index = static_cast<std::uint16_t>(selection_.uniforms.size() - 1);
  return make_natural_operand({.kind = RowPort::Kind::uniform, .index = index}, component, count);
}

bool RowSelector::make_loadable(RowOperand& operand, std::size_t load_bytes,
                                rows::TailFormat& tail) {
  RowPort& port = operand.port;
  if (port.kind != RowPort::Kind::records) return true;
  if (!kernels::may_load_gaps || port.stride_bytes > kernels::max_gap_stride_bytes) {
    if (!operand.is_dense()) return false;
    if (port.size_bytes == load_bytes) return true;
    RowPort copy = add_scratch(std::max(load_bytes, rows::chunk_bytes));
    copy.size_bytes = port.size_bytes;
    add_copy(copy, port, nullptr);
    port = copy;
    return true;
  }

  // A load may go as far as the last component that any input has in these records.
  std::int64_t end_bytes = port.get_end_bytes();
  for (const Node& node : program_.nodes) {
    if (node.opcode != Opcode::load || !program_.get_access(node).is_batch()) continue;
    const ir::Access& access = program_.get_access(node);
    for (const Slot& slot : access.get_slots()) {
      if (!slot.present) continue;
      const Placement other = program_.memory.locate(access.view, slot);
      if (other.view != port.placement.view || other.plane != port.placement.plane) continue;
      end_bytes = std::max(
          end_bytes, other.offset_bytes + static_cast<std::int64_t>(size_bytes(slot.component)));
    }
  }
  const auto excess_bytes = static_cast<std::size_t>(std::max<std::int64_t>(
      port.placement.offset_bytes + static_cast<std::int64_t>(load_bytes) - end_bytes, 0));
  const auto unsafe_count =
      static_cast<std::uint8_t>((excess_bytes + port.stride_bytes - 1) / port.stride_bytes);
  tail.unsafe_count = std::max(tail.unsafe_count, unsafe_count);
  return true;
}

/// `indices` belong to the side that is a table, if there is one.
void RowSelector::add_copy(const RowPort& destination, const RowPort& source,
                           const RowOperand* indices) {
  auto addressing = rows::Addressing::strided;
  if (indices != nullptr) {
    addressing = destination.kind == RowPort::Kind::table ? rows::Addressing::scatter
                                                          : rows::Addressing::gather;
  }
  const std::size_t size_bytes = destination.size_bytes;
  const std::size_t chunk_count = size_bytes > rows::chunk_bytes
                                      ? (size_bytes + rows::chunk_bytes - 1) / rows::chunk_bytes
                                      : (std::has_single_bit(size_bytes) ? 1 : 2);
  RowStage& stage = add_stage(StageKind::copy_bytes, rows::get_copy_kernel(addressing, size_bytes),
                              row_cycles::copy_chunk * static_cast<float>(chunk_count) +
                                  (indices != nullptr ? row_cycles::lookup : 0));
  stage.ports = {destination, source, indices != nullptr ? indices->port : RowPort{}};
  stage.transfer = {destination.stride_bytes,    source.stride_bytes,
                    stage.ports[2].stride_bytes, stage.ports[2].size_bytes,
                    destination.size_bytes,      destination.kind == RowPort::Kind::scratch};
}

}  // namespace mulcast::dispatch
