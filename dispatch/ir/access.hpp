// The memory that a node reads or writes, and alias analysis on it.
#pragma once

#include "dispatch/check/between_steps.hpp"
#include "dispatch/types/slots.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::dispatch::ir {

inline constexpr std::size_t max_component_count = 16;

/// A view of the pass, without its address and its count.
struct ViewReference {
  const Type* type = nullptr;  ///< Set only for a struct, an array or an object.
  std::uint16_t index = 0;     ///< In the order of `visit_views`.
  Layout layout = Layout::strided;
  std::size_t stride_bytes = 0;  ///< 0 if the view has at most one element.
};

/// Up to 16 components of each element or entry of a view.
struct Access {
  ViewReference view;
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  bool is_table = false;
  /// Whether one element may write an entry that a later element reads.
  bool is_mutable = false;
  bool is_parent = false;
  std::array<Slot, max_component_count> slots{};

  [[nodiscard]] std::span<const Slot> get_slots() const {
    return {slots.data(), std::size_t{rows} * columns};
  }
  [[nodiscard]] bool is_batch() const { return !is_table && view.layout != Layout::uniform; }
};

/// The bits of one component, counted from the anchor of its records.
struct BitRange {
  std::uint16_t anchor_view;
  std::uint32_t anchor_plane;
  std::int64_t begin;
  std::int64_t end;

  [[nodiscard]] bool shares_anchor_with(const BitRange& other) const {
    return anchor_view == other.anchor_view && anchor_plane == other.anchor_plane;
  }
  friend bool operator==(const BitRange&, const BitRange&) = default;
};

struct FieldBits {
  std::uint8_t shift;
  std::uint8_t width;
};

/// The bits of `slot` relative to its own offset. All three components of an octahedral format take
/// the whole word.
[[nodiscard]] FieldBits get_field_bits(const Slot& slot);

/// What is known of how the views of a pass share memory.
struct MemoryModel {
  /// Null in a plain call, whose plan serves any addresses.
  const Placements* placements = nullptr;
  Aliasing aliasing = Aliasing::none;

  /// The anchor of `slot`, with the offset of its bytes from there.
  [[nodiscard]] Placement locate(const ViewReference& view, const Slot& slot) const;
  [[nodiscard]] BitRange get_bits(const ViewReference& view, const Slot& slot) const;
  /// The view that stands for all that name the same table as view `index`.
  [[nodiscard]] std::uint16_t get_anchor_view(std::uint16_t index) const;

  /// Whether both name the same components in the same order.
  [[nodiscard]] bool is_same(const Access& a, const Access& b) const;
  /// Whether `written` may change a bit of `other`, in the same element.
  [[nodiscard]] bool may_overlap(const Access& written, const Access& other) const;
  /// The same for a write to any component of the view `written`.
  [[nodiscard]] bool may_overlap(const ViewReference& written, const Access& other) const;
};

}  // namespace mulcast::dispatch::ir
