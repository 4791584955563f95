// The search that finds the entry of an element under `segmented`.
#pragma once

#include "kernels/common/memory.hpp"

#include <cstddef>

namespace mulcast::kernels {

/// The entry whose two offsets enclose `element`, which must lie between the first offset and the
/// last. Even if the others are not sorted, a greater `element` never gives an earlier entry. So
/// the elements of a range stay among the entries that were checked for its two ends.
inline std::size_t find_segment(Stream offsets, std::size_t offset_bytes, std::size_t entry_count,
                                std::size_t element) {
  std::size_t low = 0;
  for (std::size_t high = entry_count; high - low > 1;) {
    const std::size_t middle = low + (high - low) / 2;
    (read_index(offsets.at(middle), offset_bytes) <= element ? low : high) = middle;
  }
  return low;
}

}  // namespace mulcast::kernels
