// Type casts and copies between planes.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes/conversions.cpp"
#include <hwy/foreach_target.h>

#include "kernels/common/numbers-inl.h"
#include "kernels/planes/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

template <class T>
constexpr bool is_wide_integer = std::is_integral_v<T> && sizeof(T) == 8;

template <class From, class To>
void convert(const Stage& stage, const Tile& tile) {
  std::byte* const to = tile.at(stage, 0);
  const std::byte* const from = tile.at(stage, 1);
  const std::size_t end = tile.padded_count * (1 + stage.settings.as<std::size_t>());
  if constexpr (is_wide_integer<From> || is_wide_integer<To>) {
    // Before AVX-512 no vector converts these, so they take the rule for single values.
    for (std::size_t i = 0; i < end; ++i) {
      write(to + i * sizeof(To), detail::convert<To>(read<From>(from + i * sizeof(From))));
    }
  } else {
    using Widest = std::conditional_t<sizeof(From) == 8 || sizeof(To) == 8, double, float>;
    const hn::ScalableTag<Widest> d;
    const bool is_rounding_directed = tile.is_rounding_directed;
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < end; i += hn::MaxLanes(d)) {
      store_numbers<To>(load_numbers<From>(d, from + i * sizeof(From), is_rounding_directed),
                        to + i * sizeof(To));
    }
  }
}

template <class T>
void copy(const Stage& stage, const Tile& tile) {
  const hn::CappedTag<T, word_lanes> d;
  std::byte* const to = tile.at(stage, 0);
  const std::byte* const from = tile.at(stage, 1);
  const std::size_t end = tile.padded_count * sizeof(T);
  HWY_UNROLL(2)
  for (std::size_t at = 0; at < end; at += hn::MaxLanes(d) * sizeof(T)) {
    store(load(d, from + at), d, to + at);
  }
}

template <class T>
void fill(const Stage& stage, const Tile& tile) {
  const hn::ScalableTag<T> d;
  std::byte* const to = tile.at(stage, 0);
  const auto value = hn::Set(d, read<T>(tile.at(stage, 1)));
  for_each_vector<T>(tile,
                     [&](std::size_t i) MULCAST_INLINE { store(value, d, to + i * sizeof(T)); });
}

// A 64-bit number is a record of two words.

void join(const Stage& stage, const Tile& tile) {
  std::byte* const to = tile.at(stage, 0);
  const Ports<2> halves(stage, tile, 1);
  for_each_vector<float>(tile, [&](std::size_t i) MULCAST_INLINE {
    WordVector v[2];
    load_planes<2>(v, halves, i);
    planes_to_records<2>(v);
    store_all<float, 2>(v, std::array{to, to + sizeof(float) * word_lanes}, 2 * i);
  });
}

void split(const Stage& stage, const Tile& tile) {
  const Ports<2> halves(stage, tile);
  std::byte* const from = tile.at(stage, 2);
  for_each_vector<float>(tile, [&](std::size_t i) MULCAST_INLINE {
    WordVector v[2];
    load_planes<2>(v, std::array{from, from + sizeof(float) * word_lanes}, 2 * i);
    records_to_planes<2>(v);
    store_all<float, 2>(v, halves, i);
  });
}

/// Whether a narrow number has a kernel with `Other`. Else it goes through its widened type.
template <class Narrow, class Other>
constexpr bool pairs_with() {
  constexpr Component narrow = component_of<Narrow>;
  if (sizeof(Narrow) >= 4) return true;
  if (is_floating(narrow)) return std::is_same_v<Other, float>;
  return is_bool(narrow) ? sizeof(Other) >= 4 && !is_wide_integer<Other> : sizeof(Other) == 4;
}

template <class From, class To>
constexpr Kernel conversion() {
  if constexpr (same_bits(component_of<From>, component_of<To>) || !pairs_with<From, To>() ||
                !pairs_with<To, From>()) {
    return nullptr;
  } else {
    return convert<From, To>;
  }
}

template <class From, class... To>
constexpr void add_casts(Conversions& all) {
  auto& row = all.cast[static_cast<std::size_t>(component_of<From>)];
  ((row[static_cast<std::size_t>(component_of<To>)] = conversion<From, To>()), ...);
}

template <class... T>
constexpr Conversions for_all_pairs() {
  Conversions all{
      {},
      {copy<std::uint8_t>, copy<std::uint16_t>, copy<std::uint32_t>, copy<std::uint64_t>},
      {fill<std::uint32_t>, fill<std::uint64_t>},
      join,
      split};
  (add_casts<T, T...>(all), ...);
  return all;
}

constexpr Conversions table =
    for_all_pairs<float, std::int32_t, uint, bool32, half, double, bool8, unorm8, snorm8, unorm16,
                  snorm16, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int64_t,
                  std::uint64_t>();

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<Conversions> conversions = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
