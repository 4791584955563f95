// What the kernels of all stages share.

#if defined(MULCAST_KERNELS_STAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_STAGE_INL_H
#undef MULCAST_KERNELS_STAGE_INL_H
#else
#define MULCAST_KERNELS_STAGE_INL_H
#endif

#include "kernels/common/normalize-inl.h"
#include "kernels/planes/planes.hpp"

#include <array>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

/// A vector of words. They may hold anything, but x86 has the best shuffles for floats.
using Words = hn::ScalableTag<float>;
inline constexpr int word_lanes = lanes_of<Words>;

/// Whether a load or a store can touch any of a vector's bytes and no others, at no extra cost.
inline constexpr bool has_byte_masks = HWY_TARGET == HWY_AVX3;

/// The addresses of `N` ports from `first` on. A few are copied to locals, which no store can
/// alias. More would not fit the registers, and are cheaper to load again than to spill.
template <int N>
class Ports {
 public:
  HWY_INLINE Ports(const Stage& stage, const Tile& tile, std::size_t first = 0)
      : all_(tile.ports + stage.first_port + first) {
    unrolled<copied>([&](auto k) MULCAST_INLINE { few_[k] = all_[k]; });
  }

  HWY_INLINE std::byte* operator[](std::size_t k) const { return k < copied ? few_[k] : all_[k]; }

 private:
  static constexpr int copied = std::min(N, 7);

  std::byte* const* all_;
  std::byte* few_[copied];
};

/// Calls `body(i)` with the first element of each vector of `T` in a tile.
template <class T, class Body>
HWY_INLINE void for_each_vector(const Tile& tile, const Body& body) {
  const std::size_t end = tile.padded_count;
  std::size_t i = 0;
  do {
    body(i);
    i += lanes_of<hn::ScalableTag<T>>;
  } while (i < end);
}

template <class T, int N, class V, class Planes>
HWY_INLINE void store_all(const V* v, const Planes& planes, std::size_t i) {
  HWY_UNROLL(16)
  for (int k = 0; k < N; ++k) store(v[k], hn::ScalableTag<T>(), planes[k] + i * sizeof(T));
}

/// Stores the vectors that `make(v, i)` gives with the length 1. The next ones are made and
/// measured before these are stored, which keeps the divider busy.
template <class T, int N, class Make>
HWY_INLINE void store_normalized(const Ports<N>& planes, const Tile& tile, const Make& make) {
  const hn::ScalableTag<T> d;
  const std::size_t end = tile.padded_count;
  hn::Vec<decltype(d)> v[N];
  make(v, 0);
  auto length = rescale_and_measure<N>(d, v);
  for (std::size_t i = 0; i < end; i += hn::MaxLanes(d)) {
    hn::Vec<decltype(d)> unit[N];
    unrolled<N>([&](auto c) MULCAST_INLINE { unit[c] = hn::Div(v[c], length); });
    if (HWY_LIKELY(i + hn::MaxLanes(d) < end)) {
      make(v, i + hn::MaxLanes(d));
      length = rescale_and_measure<N>(d, v);
    }
    store_all<T, N>(unit, planes, i);
  }
}

/// The loop of a stage whose ports are all planes of `T`. Calls `body(results, operands)`.
template <class T, int Results, int Operands, class Body>
HWY_INLINE void map_planes(const Stage& stage, const Tile& tile, const Body& body) {
  using D = hn::ScalableTag<T>;
  const Ports<Results> to(stage, tile);
  const Ports<Operands> from(stage, tile, Results);
  for_each_vector<T>(tile, [&](std::size_t i) MULCAST_INLINE {
    hn::Vec<D> operands[Operands];
    hn::Vec<D> results[Results];
    HWY_UNROLL(16)
    for (int k = 0; k < Operands; ++k) operands[k] = load(D(), from[k] + i * sizeof(T));
    body(results, operands);
    store_all<T, Results>(results, to, i);
  });
}

/// Copies `bytes`, and touches no other byte on either side.
HWY_INLINE void copy_few(std::byte* to, const std::byte* from, std::size_t bytes) {
  if constexpr (has_byte_masks) {
    const hn::ScalableTag<std::uint8_t> d;
    constexpr std::size_t step = lanes_of<hn::ScalableTag<std::uint8_t>>;
    for (; bytes >= step; bytes -= step, to += step, from += step) store(load(d, from), d, to);
    if (bytes == 0) return;
    hn::SafeCopyN(bytes, d, reinterpret_cast<const std::uint8_t*>(from),
                  reinterpret_cast<std::uint8_t*>(to));
  } else {
    std::memcpy(to, from, bytes);
  }
}

/// Fills `padded_bytes` at `to`, which is whole vectors, with `bytes` from `from`, and then with
/// zeros.
HWY_INLINE void copy_padded(std::byte* to, const std::byte* from, std::size_t bytes,
                            std::size_t padded_bytes) {
  const hn::ScalableTag<std::uint8_t> d;
  constexpr std::size_t step = word_lanes * word_bytes;
  if constexpr (has_byte_masks) {
    for (std::size_t at = 0; at < padded_bytes; at += step) {
      const auto mask = hn::FirstN(d, std::min(bytes - std::min(bytes, at), step));
      store(hn::MaskedLoad(mask, d, reinterpret_cast<const std::uint8_t*>(from) + at), d, to + at);
    }
  } else {
    for (std::size_t at = 0; at < padded_bytes; at += step)
      store(hn::Zero(Words()), Words(), to + at);
    std::memcpy(to, from, bytes);
  }
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
