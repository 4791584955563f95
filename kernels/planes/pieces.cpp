// Loads and stores of a few adjacent words in each element, at any stride or address.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes/pieces.cpp"
#include <hwy/foreach_target.h>

#include "kernels/planes/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

/// How a piece of `N` words gets into a vector and out of it.
template <int N, bool Masked>
class Piece {
 public:
  static constexpr int lanes = std::max(static_cast<int>(std::bit_ceil(unsigned{N})), 4);
  static constexpr std::size_t bytes = lanes * word_bytes;
  using D = PieceTag<lanes>;
  using V = hn::Vec<D>;

  explicit HWY_INLINE Piece([[maybe_unused]] std::uint64_t mask) {
    if constexpr (Masked) mask_ = hn::LoadMaskBits(Bytes(), reinterpret_cast<std::uint8_t*>(&mask));
  }

  HWY_INLINE V get(const std::byte* from) const {
    if constexpr (Masked) {
      const auto* first = reinterpret_cast<const std::uint8_t*>(from);
      return hn::BitCast(D(), hn::MaskedLoad(mask_, Bytes(), first));
    } else if constexpr (N == lanes) {
      return load(D(), from);
    } else {
      const V pair = hn::BitCast(D(), hn::Set(hn::Repartition<double, D>(), read<double>(from)));
      if constexpr (N == 2) return pair;
      return shuffle<Pick<4>{0, 1, 6, 3}>(pair, hn::Set(D(), read<float>(from + 8)));
    }
  }

  HWY_INLINE void put(V v, std::byte* to) const {
    if constexpr (Masked) {
      hn::BlendedStore(hn::BitCast(Bytes(), v), mask_, Bytes(),
                       reinterpret_cast<std::uint8_t*>(to));
    } else if constexpr (N == lanes) {
      store(v, D(), to);
    } else {
      const hn::Half<D> pair;
      store(hn::LowerHalf(pair, v), pair, to);
      if constexpr (N == 3) write(to + 8, hn::ExtractLane(v, 2));
    }
  }

 private:
  using Bytes = hn::Repartition<std::uint8_t, D>;
  hn::Mask<Bytes> mask_{};
};

/// The addresses of a vector's elements. Four of them and three multiples of the stride fit the
/// registers, and each address is then one addressing mode.
class Steps {
 public:
  HWY_INLINE Steps(std::byte* first, std::size_t stride_bytes)
      : first_(first), stride_bytes_(stride_bytes) {}

  [[nodiscard]] HWY_INLINE std::byte* at(int e) const {
    return opaque_address(first_ + e % 4 * stride_bytes_) + e / 4 * (4 * stride_bytes_);
  }
  HWY_INLINE void next() { first_ += word_lanes * stride_bytes_; }

 private:
  static HWY_INLINE std::byte* opaque_address(std::byte* address) {
#if MULCAST_HAS_VECTOR_BUILTINS
    asm("" : "+r"(address));
#endif
    return address;
  }

  std::byte* first_;
  std::size_t stride_bytes_;
};

/// Spare lanes repeat the last element. Pieces that would pass the end of the buffer are copied
/// first.
template <int N, bool Masked>
void load_pieces(const Stage& stage, const Tile& tile) {
  using P = Piece<N, Masked>;
  const Ports<N> planes(stage, tile);
  const auto transfer = stage.settings.as<Transfer>();
  const Stream memory{tile.at(stage, N), static_cast<std::size_t>(transfer.stride_bytes)};
  const P piece(transfer.mask);
  const std::size_t count = tile.count;
  const std::size_t safe =
      tile.available - std::min<std::size_t>(tile.available, transfer.copied_elements);
  const auto transpose = [&](std::size_t i, const auto& address) MULCAST_INLINE {
    WordVector v[P::lanes];
    pieces_to_planes<P::lanes>(v, [&](int e) MULCAST_INLINE { return piece.get(address(e)); });
    store_all<float, N>(v, planes, i);
  };
  std::size_t i = 0;
  Steps steps(memory.data, memory.stride_bytes);
  for (const std::size_t whole = std::min(count, safe); i + word_lanes <= whole;
       i += word_lanes, steps.next()) {
    transpose(i, [&](int e) MULCAST_INLINE { return steps.at(e); });
  }
  for (; i < count; i += word_lanes) {
    Stream rest{memory.at(i), memory.stride_bytes};
    const std::size_t last = std::min<std::size_t>(count - i, word_lanes) - 1;
    alignas(cache_line_bytes) std::byte block[N == 4 && !Masked ? word_lanes * P::bytes : 1];
    if constexpr (N == 4 && !Masked) {
      for (std::size_t e = 0; i + last >= safe && e <= last; ++e) {
        store(i + e < safe ? piece.get(rest.at(e)) : hn::Zero(typename P::D()), typename P::D(),
              block + e * P::bytes);
        if (i + e >= safe) std::memcpy(block + e * P::bytes, rest.at(e), transfer.last_bytes);
      }
      if (i + last >= safe) rest = {block, P::bytes};
    }
    transpose(i, [&](std::size_t e) MULCAST_INLINE { return rest.at(std::min(e, last)); });
  }
}

/// Whether `Count` addresses, which fill two vectors, are all the same.
template <int Count>
HWY_INLINE bool are_all_equal(const std::byte* addresses) {
  constexpr std::size_t bytes = sizeof(std::uint64_t);
  const auto first = read<std::uint64_t>(addresses);
  if (first != read<std::uint64_t>(addresses + (Count - 1) * bytes)) return false;
  const hn::ScalableTag<std::uint64_t> d;
  const auto equal = [&](std::size_t offset_bytes) MULCAST_INLINE {
    return hn::Eq(load(d, addresses + offset_bytes), hn::Set(d, first));
  };
  return hn::AllTrue(d, hn::And(equal(0), equal(Count / 2 * bytes)));
}

/// Neighbours often share an entry, as the vertices of one mesh do. That needs no transpose.
template <int N, bool Masked>
void gather_pieces(const Stage& stage, const Tile& tile) {
  using P = Piece<N, Masked>;
  const Ports<N> planes(stage, tile);
  const std::byte* const list = tile.at(stage, N);
  const auto transfer = stage.settings.as<Transfer>();
  const P piece(transfer.mask);
  for_each_vector<float>(tile, [&](std::size_t i) MULCAST_INLINE {
    WordVector v[P::lanes];
    const auto get = [&](int e) MULCAST_INLINE {
      return piece.get(address_in(list, i + e) + transfer.stride_bytes);
    };
    if (word_lanes > 4 && N > 3 && are_all_equal<word_lanes>(list + i * sizeof(std::uint64_t))) {
      alignas(cache_line_bytes) float words[P::lanes];
      hn::Store(get(0), typename P::D(), words);
      unrolled<N>([&](auto w) MULCAST_INLINE { v[w] = hn::Set(Words(), words[w]); });
    } else {
      pieces_to_planes<P::lanes>(v, get);
    }
    store_all<float, N>(v, planes, i);
  });
}

/// Pieces are written in the order of elements. The last few go through a block on the stack.
template <int N, bool Masked, bool Listed>
void store_pieces(const Stage& stage, const Tile& tile) {
  using P = Piece<N, Masked>;
  const auto transfer = stage.settings.as<Transfer>();
  const Stream memory{tile.at(stage, 0), static_cast<std::size_t>(transfer.stride_bytes)};
  const Ports<N> planes(stage, tile, 1);
  const P piece(transfer.mask);
  const std::size_t count = tile.count;
  Steps steps(memory.data, memory.stride_bytes);
  for (std::size_t i = 0; i < count; i += word_lanes, steps.next()) {
    WordVector v[P::lanes];
    load_planes<N>(v, planes, i);
    unrolled<P::lanes - N>([&](auto w) MULCAST_INLINE { v[N + w] = v[N - 1]; });
    if (HWY_LIKELY(i + word_lanes <= count)) {
      typename P::V by_element[word_lanes];
      planes_to_pieces<P::lanes>(v, [&](int e, auto one) MULCAST_INLINE { by_element[e] = one; });
      unrolled<word_lanes>([&](auto e) MULCAST_INLINE {
        piece.put(by_element[e],
                  Listed ? address_in(memory.data, i + e) + memory.stride_bytes : steps.at(e));
      });
      continue;
    }
    alignas(cache_line_bytes) std::byte block[word_lanes * P::bytes];
    planes_to_pieces<P::lanes>(v, [&](int e, auto one) MULCAST_INLINE {
      store(one, typename P::D(), block + e * P::bytes);
    });
    for (std::size_t e = i; e < std::min(i + word_lanes, count); ++e) {
      piece.put(load(typename P::D(), block + (e - i) * P::bytes),
                Listed ? address_in(memory.data, e) + memory.stride_bytes : memory.at(e));
    }
  }
}

/// Pieces of eight words pay only where a vector holds two of them, and longer ones only where
/// each also costs the load of an address.
template <int N, bool Masked>
constexpr PieceKernels kernels_for() {
  if constexpr (N > 8 && Masked && has_byte_masks) {
    return {.gather = gather_pieces<N, Masked>};
  } else if constexpr (Masked ? has_byte_masks && N >= 2
                              : (N >= 2 && N <= 4 && blocks > 0) || (N == 8 && blocks > 2)) {
    return {load_pieces<N, Masked>, gather_pieces<N, Masked>, store_pieces<N, Masked, false>,
            store_pieces<N, Masked, true>};
  } else {
    return {};
  }
}

constexpr Pieces table = []<int... N>(std::integer_sequence<int, N...>) {
  return Pieces{{kernels_for<N, false>()...}, {kernels_for<N, true>()...}};
}(std::make_integer_sequence<int, most_piece_words + 1>());

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<Pieces> pieces = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
