// How kernels reach memory, and how the planner reaches the kernels of an ISA.
#pragma once

#include <mulcast/isa.hpp>

#include <hwy/base.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mulcast::kernels {

/// Whether a load may take bytes between the components, and drop them. Sanitizers would report it.
inline constexpr bool may_load_gaps = !HWY_IS_ASAN && !HWY_IS_TSAN;  // NOLINT(misc-redundant-*)
/// Above this stride, no load takes such bytes.
inline constexpr std::size_t max_gap_stride_bytes = 256;

/// The zero-filled entry that replaces one whose index is out of range or has the weight 0.
alignas(64) inline constexpr std::array<std::byte, 256> zero_entry{};

/// Element `i` is at `data + i * stride_bytes`.
struct Stream {
  std::byte* data;
  std::size_t stride_bytes;

  [[nodiscard]] std::byte* at(std::size_t i) const { return data + i * stride_bytes; }
};

/// A table for each ISA, indexed by `Isa`. Null where the build lacks that ISA.
template <class Table>
using PerIsa = std::array<const Table*, static_cast<std::size_t>(Isa::best)>;

template <class Table>
const Table& for_isa(const PerIsa<Table>& tables, Isa isa) {
  return *tables[static_cast<std::size_t>(isa)];
}

/// Memory holds whatever types the caller has, so kernels reach it only as bytes.
template <class T>
T read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
void write(std::byte* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

/// Entry `i` of a plane of addresses, which have 64 bits on any CPU.
inline std::byte* address_in(const std::byte* plane, std::size_t i) {
  const auto address = static_cast<std::uintptr_t>(read<std::uint64_t>(plane + 8 * i));
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline std::size_t read_index(const std::byte* from, std::size_t index_bytes) {
  if (index_bytes == 2) return read<std::uint16_t>(from);
  return index_bytes == 4 ? read<std::uint32_t>(from) : read<std::uint8_t>(from);
}

}  // namespace mulcast::kernels
