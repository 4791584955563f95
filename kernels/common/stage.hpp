// What every stage of a pipeline looks like. Stages check nothing, start no threads and cannot
// fail.
//
// A stage works on one tile of elements, either on records or on planes. A plane holds one 32-bit
// word, or one number of any size, for each element of the tile.
#pragma once

#include "kernels/common/memory.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace mulcast::kernels {

inline constexpr std::size_t word_bytes = 4;
/// The 32-bit lanes of the widest vector of any ISA.
inline constexpr std::size_t most_lanes = 16;

/// What a kernel needs to know besides its ports. Each kernel names the type that this holds.
struct Settings {
  std::array<std::uint64_t, 2> bits{};

  Settings() = default;
  template <class T>
    requires std::has_unique_object_representations_v<T> && (sizeof(T) <= 16)
  Settings(const T& value) {
    std::memcpy(bits.data(), &value, sizeof(T));
  }

  template <class T>
  [[nodiscard]] T as() const {
    return read<T>(reinterpret_cast<const std::byte*>(bits.data()));
  }

  friend bool operator==(const Settings&, const Settings&) = default;
};

struct Stage;
struct Tile;
using Kernel = void (*)(const Stage& stage, const Tile& tile);

/// Its ports are the addresses that it writes, then those that it reads.
struct Stage {
  Kernel kernel;
  std::size_t first_port;
  Settings settings;
};

struct Tile {
  std::byte* const* ports;  ///< Of all stages.
  std::size_t count;
  /// `count`, rounded up to whole vectors. Planes are read and written this far.
  std::size_t padded_count;
  /// The number of the first element in its batch.
  std::size_t first;
  /// How many elements are known to lie in memory from the first one on. At least `count`.
  std::size_t available;
  /// Whether the rounding mode is another than to nearest.
  bool is_rounding_directed;

  [[nodiscard]] std::byte* at(const Stage& stage, std::size_t port) const {
    return ports[stage.first_port + port];
  }
};

}  // namespace mulcast::kernels
