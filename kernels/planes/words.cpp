// Loads and stores of one word an element or of some of its bytes. Wide
// vectors would be no faster at this, so one version serves every ISA.
#include "kernels/planes/planes.hpp"

#include <hwy/base.h>

#include <bit>
#include <utility>

namespace mulcast::kernels {
namespace {

/// Calls `move(offset, T())` with the fewest integers that make up the bytes of `Mask`.
template <unsigned Mask, class Move>
HWY_INLINE void for_each_part(const Move& move) {
  if constexpr (Mask == 0b1111) {
    move(0, std::uint32_t{});
  } else if constexpr (Mask != 0) {
    constexpr int first = std::countr_zero(Mask);
    constexpr bool two = (Mask >> first & 2U) != 0;
    move(first, std::conditional_t<two, std::uint16_t, std::uint8_t>{});
    for_each_part<Mask & ~((two ? 3U : 1U) << first)>(move);
  }
}

template <bool Listed>
HWY_INLINE std::byte* element(std::byte* start, std::size_t stride_bytes, std::size_t i) {
  return Listed ? address_in(start, i) + stride_bytes : start + i * stride_bytes;
}

template <unsigned Mask, bool Listed>
void load_words(const Stage& stage, const Tile& tile) {
  std::byte* const plane = tile.at(stage, 0);
  std::byte* const start = tile.at(stage, 1);
  const std::size_t stride_bytes = stage.settings.as<Transfer>().stride_bytes;
  const std::size_t count = tile.count;
  const std::size_t padded_count = tile.padded_count;
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < count; ++i) {
    const std::byte* const from = element<Listed>(start, stride_bytes, i);
    std::uint32_t word = 0;
    for_each_part<Mask>([&](int offset, auto part) {
      word |= std::uint32_t{read<decltype(part)>(from + offset)} << (8 * offset);
    });
    write(plane + i * word_bytes, word);
  }
  if (count < padded_count) {
    std::memset(plane + count * word_bytes, 0, (padded_count - count) * word_bytes);
  }
}

template <unsigned Mask, bool Listed>
void store_words(const Stage& stage, const Tile& tile) {
  std::byte* const start = tile.at(stage, 0);
  const std::byte* const plane = tile.at(stage, 1);
  const std::size_t stride_bytes = stage.settings.as<Transfer>().stride_bytes;
  const std::size_t count = tile.count;
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < count; ++i) {
    std::byte* const to = element<Listed>(start, stride_bytes, i);
    const auto word = read<std::uint32_t>(plane + i * word_bytes);
    for_each_part<Mask>([&](int offset, auto part) {
      write(to + offset, static_cast<decltype(part)>(word >> (8 * offset)));
    });
  }
}

template <unsigned... Mask>
constexpr std::array<PieceKernels, 16> by_mask(std::integer_sequence<unsigned, Mask...> /*all*/) {
  return {PieceKernels{load_words<Mask, false>, load_words<Mask, true>, store_words<Mask, false>,
                       store_words<Mask, true>}...};
}

}  // namespace

const std::array<PieceKernels, 16> word_kernels =
    by_mask(std::make_integer_sequence<unsigned, 16>());

}  // namespace mulcast::kernels
