// Loads and stores of whole records, in whole vectors.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes/records.cpp"
#include <hwy/foreach_target.h>

#include "kernels/planes/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

constexpr std::size_t vector_bytes = word_lanes * word_bytes;

// The last few records go through a block on the stack, in one more turn of the same loop.

template <int N, int NumberWords>
void load_records(const Stage& stage, const Tile& tile) {
  constexpr int words = N * NumberWords;
  const Ports<N> planes(stage, tile);
  const std::byte* from = tile.at(stage, N);
  const auto transfer = stage.settings.as<Transfer>();
  const std::size_t count = tile.count;
  const bool ends_early = transfer.copied_elements != 0 && tile.available == count;
  const std::size_t whole = (count - (ends_early ? 1 : 0)) / word_lanes * word_lanes;
  alignas(cache_line_bytes) std::byte block[words * vector_bytes];
  for (std::size_t i = 0; i < count; i += word_lanes, from += sizeof block) {
    if (HWY_UNLIKELY(i == whole)) {
      copy_padded(block, from, (count - i - 1) * words * word_bytes + transfer.last_bytes,
                  sizeof block);
      from = block;
    }
    unrolled<NumberWords>([&](auto part) MULCAST_INLINE {
      WordVector v[N];
      unrolled<N>([&](auto k) MULCAST_INLINE {
        v[k] = pinned(load(Words(), from + (part * N + k) * vector_bytes));
      });
      records_to_planes<N, NumberWords>(v);
      store_all<float, N>(v, planes, i * NumberWords + part * word_lanes);
    });
  }
}

template <int N, int NumberWords>
void store_records(const Stage& stage, const Tile& tile) {
  constexpr std::size_t record_bytes = N * NumberWords * word_bytes;
  std::byte* const start = tile.at(stage, 0);
  const Ports<N> planes(stage, tile, 1);
  const std::size_t count =
      stage.settings.as<Target>() == Target::scratch ? tile.padded_count : tile.count;
  const std::size_t whole = count / word_lanes * word_lanes;
  alignas(cache_line_bytes) std::byte block[word_lanes * record_bytes];
  std::byte* to = start;
  for (std::size_t i = 0; i < count; i += word_lanes, to += sizeof block) {
    if (HWY_UNLIKELY(i == whole)) to = block;
    unrolled<NumberWords>([&](auto part) MULCAST_INLINE {
      WordVector v[N];
      load_planes<N>(v, planes, i * NumberWords + part * word_lanes);
      planes_to_records<N, NumberWords>(v);
      unrolled<N>([&](auto k)
                      MULCAST_INLINE { store(v[k], Words(), to + (part * N + k) * vector_bytes); });
    });
  }
  if (whole < count) copy_few(start + whole * record_bytes, block, (count - whole) * record_bytes);
}

/// Unlike `memcpy`, it always writes in ascending order.
void copy_ascending(std::byte* to, const std::byte* from, std::size_t bytes) {
  if (bytes < vector_bytes || word_lanes == 1) return copy_few(to, from, bytes);
  const auto copy_vector = [&](std::size_t at) MULCAST_INLINE {
    store(load(Words(), from + at), Words(), to + at);
  };
  std::size_t at = (0 - reinterpret_cast<std::uintptr_t>(to)) % vector_bytes;
  if (at != 0) copy_vector(0);
  for (; at + 4 * vector_bytes <= bytes; at += 4 * vector_bytes)
    unrolled<4>([&](auto k) MULCAST_INLINE { copy_vector(at + k * vector_bytes); });
  unrolled<3>([&](auto k) MULCAST_INLINE {
    if (at + (k + 1) * vector_bytes < bytes) copy_vector(at + k * vector_bytes);
  });
  if (at != bytes) copy_vector(bytes - vector_bytes);
}

void store_lines(const Stage& stage, const Tile& tile) {
  const std::size_t stride_bytes = stage.settings.as<Transfer>().stride_bytes;
  copy_ascending(tile.at(stage, 0), tile.at(stage, 1), tile.count * stride_bytes);
}

void stream(std::byte* to, const std::byte* from, std::size_t bytes) {
  for (std::size_t line = 0; line < bytes; line += cache_line_bytes) {
    HWY_UNROLL(4)
    for (std::size_t at = line; at < line + cache_line_bytes; at += vector_bytes) {
      store(load(Words(), from + at), Words(), to + at, true);
    }
  }
}

void offset(std::byte** addresses, std::byte* start, std::span<const std::uint16_t> offsets) {
  if constexpr (word_lanes > 4 && sizeof start == 8) {
    const hn::ScalableTag<std::uint64_t> d;
    const auto first = hn::Set(d, reinterpret_cast<std::uintptr_t>(start));
    for (std::size_t i = 0; i < offsets.size(); i += hn::MaxLanes(d)) {
      const auto narrow = hn::LoadU(hn::Rebind<std::uint16_t, decltype(d)>(), &offsets[i]);
      const auto wide =
          hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<std::uint32_t, decltype(d)>(), narrow));
      store(hn::Add(first, hn::ShiftLeft<2>(wide)), d, reinterpret_cast<std::byte*>(addresses + i));
    }
  } else {
    for (const std::uint16_t words : offsets) *addresses++ = start + words * word_bytes;
  }
}

/// A single 64-bit number is a plane already, and the scalar target has no shuffles to save.
template <int W, int NumberWords>
constexpr RecordKernels kernels_for() {
  constexpr int n = W / NumberWords;
  if constexpr (NumberWords == 1 ? n > 0 : W % 2 == 0 && n >= 2 && n <= 4 && blocks > 0) {
    return {load_records<n, NumberWords>, store_records<n, NumberWords>};
  } else {
    return {};
  }
}

constexpr Records table = []<int... W>(std::integer_sequence<int, W...>) {
  return Records{word_lanes,
                 {kernels_for<W, 1>()...},
                 {kernels_for<W, 2>()...},
                 store_lines,
                 stream,
                 copy_ascending,
                 copy_padded,
                 offset};
}(std::make_integer_sequence<int, most_record_words + 1>());

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<Records> records = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
