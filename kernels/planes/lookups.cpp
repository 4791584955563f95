// From indices to table entries: their addresses, their weighted sums, and their range.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes/lookups.cpp"
#include <hwy/foreach_target.h>

#include "kernels/common/numbers-inl.h"
#include "kernels/common/segments.hpp"
#include "kernels/planes/transpose-inl.h"

#include <algorithm>
#include <bit>
#include <functional>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

/// An index outside the table has the weight 0 or lies in a spare lane. It leads to zeros, so no
/// later stage can read out of bounds or meet a NaN that has no weight.
template <bool Weighted>
void locate(const Stage& stage, const Tile& tile) {
  const hn::ScalableTag<std::uint64_t> d;
  const hn::Rebind<std::uint32_t, decltype(d)> words;
  const Ports<Weighted ? 5 : 4> ports(stage, tile);
  const auto location = stage.settings.as<Location>();
  const auto address = [&](const std::byte* at) MULCAST_INLINE {
    return hn::Set(d, reinterpret_cast<std::uintptr_t>(at));
  };
  const auto table = address(ports[Weighted ? 3 : 2]);
  const hn::RebindToSigned<decltype(d)> signed_d;
  const auto entries =
      hn::Set(signed_d, static_cast<std::int64_t>(read<std::size_t>(ports[Weighted ? 4 : 3])));
  const auto times = [&](auto index, std::uint64_t factor) MULCAST_INLINE {
    if constexpr (word_lanes == 1) {
      return hn::Set(d, hn::GetLane(index) * (factor & 0xFFFFFFFFU));
    } else {
      const hn::ScalableTag<std::uint32_t> halves;
      return hn::MulEven(hn::BitCast(halves, index), hn::BitCast(halves, hn::Set(d, factor)));
    }
  };
  const std::uint64_t upper_stride = location.stride_bytes >> 32U;
  for_each_vector<std::uint64_t>(tile, [&](std::size_t i) MULCAST_INLINE {
    const auto word = hn::PromoteTo(d, load(words, ports[1] + i * word_bytes));
    const auto index = hn::And(hn::ShiftRightSame(word, static_cast<int>(location.shift)),
                               hn::Set(d, location.mask));
    auto used = hn::RebindMask(d, hn::Lt(hn::BitCast(signed_d, index), entries));
    if constexpr (Weighted) {
      const auto weight = hn::PromoteTo(d, load(words, ports[2] + i * word_bytes));
      used = hn::AndNot(hn::Eq(hn::ShiftLeft<33>(weight), hn::Zero(d)), used);
    }
    auto offset = times(index, location.stride_bytes);
    if (HWY_UNLIKELY(upper_stride != 0))
      offset = hn::Add(offset, hn::ShiftLeft<32>(times(index, upper_stride)));
    store(hn::IfThenElse(used, hn::Add(table, offset), address(zero_entry.data())), d,
          ports[0] + 8 * i);
  });
}

/// Sums whole entries of `W` floats where they lie, and transposes only the sums. An entry that is
/// no whole number of vectors is masked, or else its last vector overlaps the one before.
template <int W, int Influences>
void blend(const Stage& stage, const Tile& tile) {
  constexpr int widest =
      static_cast<int>(has_byte_masks ? std::bit_ceil(unsigned{W}) : std::bit_floor(unsigned{W}));
  static constexpr int lanes = std::min(word_lanes, widest);
  static constexpr int parts = (W + lanes - 1) / lanes;
  using D = PieceTag<lanes>;
  const auto start_of = [](int part) { return std::max(std::min(part * lanes, W - lanes), 0); };

  const Ports<W> planes(stage, tile);
  const auto blending = stage.settings.as<Blending>();
  const std::size_t influences = Influences != 0 ? Influences : blending.influences;
  std::byte* lists[2 * (Influences != 0 ? Influences : 16)];
  for (std::size_t k = 0; k < 2 * influences; ++k) lists[k] = tile.at(stage, W + k);

  for_each_vector<float>(tile, [&](std::size_t i) MULCAST_INLINE {
    hn::Vec<D> sums[parts][word_lanes];
    // Adds influence `k` to element `e`.
    const auto take = [&](std::size_t k, auto e, auto is_first) MULCAST_INLINE {
      const std::byte* const entry =
          address_in(lists[2 * k], i + e) + (W == 4 ? blending.offset_bytes : 0);
      const auto weight = hn::Set(D(), read<float>(lists[2 * k + 1] + (i + e) * word_bytes));
      unrolled<parts>([&](auto part) MULCAST_INLINE {
        const auto* from = reinterpret_cast<const float*>(entry + start_of(part) * word_bytes);
        auto v = W < lanes ? hn::MaskedLoad(hn::FirstN(D(), W), D(), from) : hn::LoadU(D(), from);
        // The multiply then broadcasts the weight as it loads it, which spares Zen 4 a shuffle.
        if constexpr (lanes > 8) v = pinned(v);
        sums[part][e] =
            pinned(is_first ? hn::Mul(weight, v) : add_product(sums[part][e], weight, v));
      });
    };
    // Row by row, as the transposes will take them.
    const auto for_each_element = [](const auto& body) MULCAST_INLINE {
      unrolled<word_lanes>([&](auto n) MULCAST_INLINE {
        constexpr int in_row = std::max(blocks, 1);
        body(std::integral_constant<int, decltype(n)::value / in_row +
                                             decltype(n)::value % in_row * 4>());
      });
    };
    for_each_element([&](auto e) MULCAST_INLINE {
      take(0, e, std::true_type());
      unrolled<std::max(Influences - 1, 0)>(
          [&](auto k) MULCAST_INLINE { take(k + 1, e, std::false_type()); });
    });
    for (std::size_t k = 1; Influences == 0 && k < influences; ++k) {
      for_each_element([&](auto e) MULCAST_INLINE { take(k, e, std::false_type()); });
    }

    WordVector v[std::max(W, lanes)];
    unrolled<parts>([&](auto part) MULCAST_INLINE {
      if constexpr (word_lanes == 1) {
        v[part] = sums[part][0];
      } else {
        pieces_to_planes<lanes>(v + start_of(part),
                                [&](int e) MULCAST_INLINE { return sums[part][e]; });
      }
    });
    store_all<float, W>(v, planes, i);
  });
}

void find_max_index(const Stage& stage, const Tile& tile) {
  const hn::ScalableTag<std::uint32_t> d;
  const Ports<3> ports(stage, tile);
  const auto location = stage.settings.as<Location>();
  const std::size_t count = tile.count;
  auto largest = hn::Zero(d);
  auto any_weight = hn::Zero(d);
  for_each_vector<float>(tile, [&](std::size_t i) MULCAST_INLINE {
    auto weight = hn::ShiftLeft<1>(load(d, ports[2] + i * word_bytes));
    if (HWY_UNLIKELY(i + word_lanes > count))
      weight = hn::IfThenElseZero(hn::FirstN(d, count - i), weight);
    const auto word =
        hn::ShiftRightSame(load(d, ports[1] + i * word_bytes), static_cast<int>(location.shift));
    largest = hn::Max(largest, hn::IfThenZeroElse(hn::Eq(weight, hn::Zero(d)),
                                                  hn::And(word, hn::Set(d, location.mask))));
    any_weight = hn::Or(any_weight, weight);
  });
  if (hn::AllTrue(d, hn::Eq(any_weight, hn::Zero(d)))) return;
  update_extremum(reinterpret_cast<Extremes*>(ports[0])->high,
                  hn::GetLane(hn::MaxOfLanes(d, largest)), std::greater());
}

/// Writes `entry` for the elements from `i` to `end`, and may go on to the end of a vector.
HWY_INLINE void fill_run(std::byte* plane, std::size_t i, std::size_t end, std::size_t padded_count,
                         std::size_t entry) {
  const hn::ScalableTag<std::uint32_t> d;
  const auto value = static_cast<std::uint32_t>(entry);
  for (; i < end && i + word_lanes <= padded_count; i += word_lanes) {
    store(hn::Set(d, value), d, plane + i * word_bytes);
  }
  for (; i < end; ++i) write(plane + i * word_bytes, value);
}

/// Floats divide these small numbers exactly, since no quotient comes near a whole number.
void count_up(const Stage& stage, const Tile& tile) {
  const hn::ScalableTag<std::int32_t> d;
  std::byte* const plane = tile.at(stage, 0);
  const auto times = read<std::size_t>(tile.at(stage, 1));
  const std::size_t run = std::min(times, tile.padded_count);
  const std::size_t passed = run - std::min(times - tile.first % times, run);
  const auto entry = hn::Set(d, static_cast<std::int32_t>(tile.first / times));
  const auto last = hn::Set(Words(), static_cast<float>(passed + tile.count) - 0.5F);
  const auto share = hn::Set(Words(), 1 / static_cast<float>(run));
  auto position = hn::Iota(Words(), static_cast<float>(passed) + 0.5F);
  for_each_vector<float>(tile, [&](std::size_t i) MULCAST_INLINE {
    store(hn::Add(entry, hn::ConvertTo(d, hn::Mul(hn::Min(position, last), share))), d,
          plane + i * word_bytes);
    position = hn::Add(position, hn::Set(Words(), word_lanes));
  });
}

struct Cursor {
  std::size_t next_entry;
  std::size_t end;  ///< Of the elements that the entry before it serves.
};

void reset_cursor(const Stage& stage, const Tile& tile) { write(tile.at(stage, 0), Cursor{}); }

void spread(const Stage& stage, const Tile& tile) {
  const Ports<4> ports(stage, tile);
  const auto spreading = stage.settings.as<Spreading>();
  const Stream counts{ports[2], static_cast<std::size_t>(spreading.stride_bytes)};
  auto cursor = read<Cursor>(ports[1]);
  if (spreading.holds_offsets != 0) {
    cursor = {find_segment(counts, spreading.count_bytes, read<std::size_t>(ports[3]), tile.first),
              0};
  }
  for (std::size_t i = 0; i < tile.count;) {
    while (cursor.end <= tile.first + i) {
      const std::size_t number = read_index(
          counts.at(cursor.next_entry++ + spreading.holds_offsets), spreading.count_bytes);
      cursor.end = spreading.holds_offsets != 0 ? number : cursor.end + number;
    }
    const std::size_t end =
        cursor.end - tile.first < tile.count ? cursor.end - tile.first : tile.padded_count;
    fill_run(ports[0], std::exchange(i, end), end, tile.padded_count, cursor.next_entry - 1);
  }
  write(ports[1], cursor);
}

/// The largest of each lane in `count` vectors of `D`.
template <class D>
HWY_INLINE hn::Vec<D> largest_in_lanes(D d, Stream vectors, std::size_t count) {
  hn::Vec<D> largest[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  for (; count >= 4; count -= 4, vectors.data = vectors.at(4)) {
    unrolled<4>([&](auto k)
                    MULCAST_INLINE { largest[k] = hn::Max(largest[k], load(d, vectors.at(k))); });
  }
  for (std::size_t k = 0; k < count; ++k) largest[0] = hn::Max(largest[0], load(d, vectors.at(k)));
  return hn::Max(hn::Max(largest[0], largest[1]), hn::Max(largest[2], largest[3]));
}

/// The largest of the first `lanes` in each of `groups` that are `step` lanes apart.
template <class Index, class D>
HWY_INLINE Index largest_of(D d, hn::Vec<D> v, std::size_t lanes, std::size_t groups,
                            std::size_t step) {
  std::array<Index, lanes_of<D>> all;
  hn::StoreU(v, d, all.data());
  Index largest = 0;
  for (std::size_t first = 0; first < groups * step; first += step) {
    for (std::size_t lane = first; lane < first + lanes; ++lane)
      largest = std::max(largest, all[lane]);
  }
  return largest;
}

template <class Index>
std::size_t largest(Stream indices, std::size_t count, std::size_t width) {
  const hn::ScalableTag<Index> whole;
  constexpr std::size_t lanes = hn::MaxLanes(whole);
  Index result = 0;
  // A vector takes several elements with their gaps, as long as it ends before the last one does.
  // Sorting out its lanes afterwards costs as much as a hundred elements.
  const std::size_t step = indices.stride_bytes / sizeof(Index);
  if (indices.stride_bytes % sizeof(Index) == 0 && step >= width && 2 * step <= lanes &&
      (may_load_gaps || step == width) && count >= 128) {
    const std::size_t together = lanes / step;
    const std::size_t vectors = ((count - 1) * step + width - lanes) / (together * step) + 1;
    const auto v =
        largest_in_lanes(whole, {indices.data, together * indices.stride_bytes}, vectors);
    result = largest_of<Index>(whole, v, width, together, step);
    indices.data = indices.at(vectors * together);
    count -= std::min(count, vectors * together);
  }
  const hn::CappedTag<Index, 4> four;
  const hn::CappedTag<Index, 1> one;
  // Fewer than four indices are loaded with the gap behind them, except in the last elements.
  if (may_load_gaps && width < hn::MaxLanes(four) && count > 4 &&
      indices.stride_bytes >= sizeof(Index) && indices.stride_bytes <= max_gap_stride_bytes) {
    const auto v = largest_in_lanes(four, indices, count - 3);
    result = std::max(result, largest_of<Index>(four, v, width, 1, 1));
    indices.data = indices.at(count - 3);
    count = 3;
  }
  for (; width >= hn::MaxLanes(four);
       width -= hn::MaxLanes(four), indices.data += hn::MaxLanes(four) * sizeof(Index)) {
    result = std::max(result, largest_of<Index>(four, largest_in_lanes(four, indices, count),
                                                hn::MaxLanes(four), 1, 1));
  }
  for (; width > 0; --width, indices.data += sizeof(Index)) {
    result = std::max(result, hn::GetLane(largest_in_lanes(one, indices, count)));
  }
  return result;
}

template <int W>
constexpr std::array<Kernel, 5> blends = {blend<W, 0>, blend<W, 1>, blend<W, 2>, blend<W, 3>,
                                          blend<W, 4>};

constexpr Lookups table = {{locate<false>, locate<true>},
                           {blends<4>, blends<8>, blends<12>, blends<16>},
                           find_max_index,
                           count_up,
                           reset_cursor,
                           spread,
                           {largest<std::uint8_t>, largest<std::uint16_t>, largest<std::uint32_t>}};

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<Lookups> lookups = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
