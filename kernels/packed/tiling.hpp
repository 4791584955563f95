// Where the components of a few elements lie.
//
// A vector is one granule, or on AVX2 sometimes two of four lanes, inside which shuffles are cheap.
// Each granule does the same to its own elements, so all planning speaks of one granule.
#pragma once

#include "kernels/common/pick.hpp"

#include <algorithm>
#include <cstdint>

namespace mulcast::kernels {

/// A position names a 32-bit slot: `run * run_pitch + offset`, where a run is a stretch of memory
/// that holds only components. Negative positions are `any_lane` or stand for constants.
inline constexpr int run_pitch = 1024;

enum class Spread : std::uint8_t {
  packed,
  strided,
  uniform,
  planes,
  /// Two windows of vectors of four. One has the first halves and one the second, so that 128 bits
  /// hold two elements: those that had these 128 bits of each window when they were packed.
  pairs,
};

/// `elements` values of `size` components, seen through windows of `granule` lanes.
struct Tiling {
  Spread spread;
  int size;
  int elements;
  int granule;

  [[nodiscard]] constexpr int run_length() const {
    if (spread == Spread::planes) return elements;
    return spread == Spread::packed || spread == Spread::pairs ? size * elements : size;
  }
  [[nodiscard]] constexpr int runs() const {
    if (spread == Spread::planes) return size;
    return spread == Spread::strided ? elements : 1;
  }
  [[nodiscard]] constexpr int windows_in_run() const {
    return (run_length() + granule - 1) / granule;
  }
  [[nodiscard]] constexpr int windows() const { return runs() * windows_in_run(); }

  /// A run's last window overlaps the one before, rather than pass the end.
  [[nodiscard]] constexpr int window_start(int window) const {
    const int offset = window % windows_in_run() * granule;
    return window / windows_in_run() * run_pitch +
           std::min(offset, std::max(run_length() - granule, 0));
  }

  [[nodiscard]] constexpr int position(int element, int component) const {
    if (spread == Spread::planes) return component * run_pitch + element;
    if (spread == Spread::uniform) return component;
    if (spread == Spread::pairs) return swap_pairs(4 * element + component);
    return element * (spread == Spread::packed ? size : run_pitch) + component;
  }
  [[nodiscard]] constexpr int element_at(int position) const {
    if (spread == Spread::planes) return position % run_pitch;
    if (spread == Spread::pairs) return swap_pairs(position) / 4;
    return position / (spread == Spread::packed ? size : run_pitch);
  }
  [[nodiscard]] constexpr int component_at(int position) const {
    if (spread == Spread::planes) return position / run_pitch;
    if (spread == Spread::pairs) return swap_pairs(position) % 4;
    return position % (spread == Spread::packed ? size : run_pitch);
  }

  /// From a packed position to one in `pairs`, and back: the half and the window change places.
  [[nodiscard]] constexpr int swap_pairs(int position) const {
    const bool differ = ((position & 2) != 0) != (position >= granule);
    return differ ? position ^ (2 | granule) : position;
  }
};

}  // namespace mulcast::kernels
