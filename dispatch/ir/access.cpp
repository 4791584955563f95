#include "dispatch/ir/access.hpp"

#include "dispatch/ir/program.hpp"

#include <algorithm>

namespace mulcast::dispatch::ir {

FieldBits get_field_bits(const Slot& slot) {
  const Format& format = format_of(slot.component);
  if (!is_packed(slot.component) || format.encoding == Encoding::octahedral)
    return {0, static_cast<std::uint8_t>(8 * size_bytes(slot.component))};
  FieldBits bits{0, format.field_bits[slot.field]};
  for (std::size_t field = 0; field < slot.field; ++field) bits.shift += format.field_bits[field];
  return bits;
}

Placement MemoryModel::locate(const ViewReference& view, const Slot& slot) const {
  const bool is_planar = view.layout == Layout::planes;
  Placement placement{view.index, is_planar ? slot.plane : 0};
  if (placements != nullptr) placement = placements->by_view[view.index][placement.plane];
  if (!is_planar) placement.offset_bytes += slot.offset_bytes;
  return placement;
}

BitRange MemoryModel::get_bits(const ViewReference& view, const Slot& slot) const {
  const Placement placement = locate(view, slot);
  const auto [shift, width] = get_field_bits(slot);
  const std::int64_t begin = 8 * placement.offset_bytes + shift;
  return {placement.view, placement.plane, begin, begin + width};
}

std::uint16_t MemoryModel::get_anchor_view(std::uint16_t index) const {
  return placements != nullptr ? placements->by_view[index][0].view : index;
}

bool MemoryModel::is_same(const Access& a, const Access& b) const {
  const auto is_same_slot = [&](const Slot& in_a, const Slot& in_b) {
    return in_a.component == in_b.component && in_a.present == in_b.present &&
           (!is_packed(in_a.component) || in_a.field == in_b.field) &&
           (!in_a.present || get_bits(a.view, in_a) == get_bits(b.view, in_b));
  };
  return a.view.layout == b.view.layout && a.view.stride_bytes == b.view.stride_bytes &&
         a.is_table == b.is_table && std::ranges::equal(a.get_slots(), b.get_slots(), is_same_slot);
}

bool MemoryModel::may_overlap(const Access& written, const Access& other) const {
  // A uniform that an output covers is copied before the run.
  if (aliasing == Aliasing::none || (other.view.layout == Layout::uniform && !other.is_table))
    return false;
  const bool has_planes =
      written.view.layout == Layout::planes || other.view.layout == Layout::planes;
  // The records of a plain call either start at the same address or share no byte.
  if (placements == nullptr && has_planes) return true;
  for (const Slot& written_slot : written.get_slots()) {
    const BitRange a = get_bits(written.view, written_slot);
    for (const Slot& slot : other.get_slots()) {
      if (!slot.present) continue;
      const BitRange b = get_bits(other.view, slot);
      if (placements != nullptr && !a.shares_anchor_with(b)) {
        if (!has_planes) return false;
      } else if (a.begin < b.end && b.begin < a.end) {
        return true;
      }
    }
  }
  return false;
}

bool MemoryModel::may_overlap(const ViewReference& written, const Access& other) const {
  if (placements == nullptr) return aliasing != Aliasing::none;
  return std::ranges::any_of(other.get_slots(), [&](const Slot& slot) {
    if (!slot.present) return false;
    const Placement placement = locate(other.view, slot);
    return std::ranges::any_of(placements->by_view[written.index], [&](const Placement& anchor) {
      return anchor.view == placement.view && anchor.plane == placement.plane;
    });
  });
}

NodeId Program::find_last_write(const Access& access, NodeId end) const {
  for (NodeId id = end; id-- > 0;) {
    const Node& node = nodes[id];
    if (node.opcode == Opcode::store && memory.may_overlap(get_access(node), access)) return id;
    if (node.opcode == Opcode::cast_array &&
        memory.may_overlap((*this)[node.get<ArrayCastId>()].destination, access)) {
      return id;
    }
  }
  return no_node;
}

}  // namespace mulcast::dispatch::ir
