// The least and the greatest number of a run, which its threads share.
#pragma once

#include "kernels/common/stage.hpp"

#include <mulcast/formats.hpp>

#include <atomic>
#include <cstdint>

namespace mulcast::kernels {

/// Both are keys: signed integers that are ordered like the numbers, with -0 below +0.
struct Extremes {
  std::atomic<std::int64_t> low = INT64_MAX;
  std::atomic<std::int64_t> high = INT64_MIN;
};

/// Sets `shared` to `key` if `is_better(key, shared)`. Few tiles have a new extremum, so threads
/// seldom write.
template <class Compare>
void update_extremum(std::atomic<std::int64_t>& shared, std::int64_t key,
                     const Compare& is_better) {
  std::int64_t seen = shared.load(std::memory_order_relaxed);
  while (is_better(key, seen) &&
         !shared.compare_exchange_weak(seen, key, std::memory_order_relaxed)) {
  }
}

/// The settings of `read_extremum`.
struct ExtremumFormat {
  Component source;  ///< Of the numbers behind the keys.
  /// Of the field that will hold the result.
  Encoding encoding;
  std::uint8_t bits;
  bool is_high;
};

/// Rounds an extremum outward, to a double that the field holds exactly or saturates. Ports:
/// doubles; `Extremes`.
void read_extremum(const Stage& stage, const Tile& tile);

}  // namespace mulcast::kernels
