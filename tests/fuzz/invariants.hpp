// What the fuzzers share: a check that aborts, and what must hold for every type and every error.
#pragma once

#include <mulcast/type.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace mulcast::fuzz {

inline void check(bool holds, int line = __builtin_LINE(), const char* file = __builtin_FILE()) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "%s:%d: an invariant is broken\n", file, line));
  std::abort();
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline constexpr Packing packings[] = {
    Packing::host,   Packing::structured,     Packing::cbuffer,          Packing::std140,
    Packing::std430, Packing::vulkan_cbuffer, Packing::vulkan_structured};

/// A message is one short line, whatever the text was.
inline void check_message(const Status& status) {
  const std::string& message = status.message();
  check(!status.ok() && !message.empty() && message.size() < 4096);
  check(std::none_of(message.begin(), message.end(),
                     [](char c) { return static_cast<unsigned char>(c) < ' '; }));
}

/// A parser's message starts with a line and a column that can be in `text`.
inline void check_position(const Status& status, std::string_view text) {
  check_message(status);
  if (text.contains('#')) return;  // A directive can name any position.
  char* rest = nullptr;
  const std::size_t line = std::strtoul(status.message().c_str(), &rest, 10);
  check(*rest == ':');
  const std::size_t column = std::strtoul(rest + 1, &rest, 10);
  check(*rest == ':' && line >= 1 && column >= 1 && line + column <= text.size() + 2);
}

/// Where one component is, or the word of a packed format.
struct Slot {
  std::size_t offset_bytes = 0;
  std::size_t size_bytes = 0;
  Component component = Component::float32;

  friend bool operator==(const Slot&, const Slot&) = default;
};

inline void add_slots(const Type& type, std::size_t offset, std::vector<Slot>& slots) {
  const Shape shape = type.shape();
  for (const Member& member : type.members()) {
    add_slots(member.type, offset + member.offset_bytes, slots);
  }
  for (std::size_t i = 0; i < type.length(); ++i) {
    add_slots(type.element(), offset + i * type.line_bytes(), slots);
  }
  if (shape.is_aggregate()) return;
  const std::size_t bytes = type.size_bytes() == 0 ? 0 : size_bytes(shape.component);
  if (is_packed(shape.component)) {
    slots.push_back({offset, bytes, shape.component});
    return;
  }
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t column = 0; column < shape.columns; ++column) {
      const std::size_t place = type.order() == Order::row_major
                                    ? row * type.line_bytes() + type.slot(column) * bytes
                                    : column * type.line_bytes() + row * bytes;
      slots.push_back({bytes == 0 ? 0 : offset + place, bytes, shape.component});
    }
  }
}

/// One for each plane, in component order.
inline std::vector<Slot> slots_of(const Type& type) {
  std::vector<Slot> slots;
  add_slots(type, 0, slots);
  return slots;
}

inline bool is_small(const Type& type) { return type.shape().components <= 256; }

/// A type is within the limits, its objects are aligned, and its components are apart and end at
/// its size.
inline void check_layout(const Type& type) {
  check(type.shape().components >= 1 && type.shape().components <= limits::components);
  check(type.size_bytes() <= type.stride_bytes() && type.stride_bytes() <= limits::type_bytes);
  check(!type.has_objects() || type.stride_bytes() % type.alignment_bytes() == 0);
  check(!type.name().empty() && type.name().size() < 200);
  if (!is_small(type)) return;

  std::vector<Slot> slots = slots_of(type);
  check(slots.size() == type.plane_count() && slots[0].component == type.shape().component);
  check(type.has_objects() == std::any_of(slots.begin(), slots.end(), [](const Slot& slot) {
          return !is_numeric(slot.component);
        }));
  std::erase_if(slots, [](const Slot& slot) { return slot.size_bytes == 0; });
  std::sort(slots.begin(), slots.end(),
            [](const Slot& a, const Slot& b) { return a.offset_bytes < b.offset_bytes; });
  std::size_t end = 0;
  for (const Slot& slot : slots) {
    const std::size_t alignment = std::min(slot.size_bytes, alignof(Texture));
    check(slot.offset_bytes >= end);
    check(is_numeric(slot.component) || slot.offset_bytes % alignment == 0);
    check(type.alignment_bytes() % alignment == 0);
    end = slot.offset_bytes + slot.size_bytes;
  }
  check(end == type.size_bytes());
}

}  // namespace mulcast::fuzz
