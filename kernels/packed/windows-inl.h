// What `pick` reads from, and where its results go. No byte outside a run is touched.

#if defined(MULCAST_KERNELS_WINDOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_WINDOWS_INL_H
#undef MULCAST_KERNELS_WINDOWS_INL_H
#else
#define MULCAST_KERNELS_WINDOWS_INL_H
#endif

#include "kernels/packed/packed.hpp"
#include "kernels/packed/pick-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

/// For packed operands. AVX2 shuffles cheaply only inside its halves.
using Wide = hn::ScalableTag<float>;
inline constexpr int wide_granule = lanes_of<Wide> == 8 ? 4 : lanes_of<Wide>;

/// For strided ones. Filling more than two granules from separate loads costs more than it saves.
using Narrow = hn::CappedTag<float, 8>;
inline constexpr int narrow_granule = std::min(lanes_of<Narrow>, 4);

/// Vector `Index` of a packed block, in which the lower granules of all windows precede the upper.
/// The operations on halves go without `hn::`, because the scalar target does not declare them.
template <class D, Tiling T, int Index>
HWY_INLINE hn::Vec<D> in_memory_order(const hn::Vec<D>* windows) {
  constexpr int n = T.windows();
  if constexpr (lanes_of<D> == T.granule || n == 1) {
    return windows[Index];
  } else if constexpr (2 * Index + 1 < n) {
    return ConcatLowerLower(D(), windows[2 * Index + 1], windows[2 * Index]);
  } else if constexpr (2 * Index < n) {
    return ConcatUpperLower(D(), windows[0], windows[n - 1]);
  } else {
    return ConcatUpperUpper(D(), windows[2 * Index + 1 - n], windows[2 * Index - n]);
  }
}

/// Whether the output is whole aligned vectors, and is to be stored past the cache.
HWY_INLINE bool can_stream(const Stream* streams, Params params) {
  return params.streaming && reinterpret_cast<std::uintptr_t>(streams[slot::out].data) %
                                     (lanes_of<Wide> * sizeof(float)) ==
                                 0;
}

template <class D, Tiling T>
HWY_INLINE void store_packed(const hn::Vec<D>* windows, std::byte* to, bool streaming) {
  const auto store_each = [&](bool past_cache) MULCAST_INLINE {
    unrolled<T.windows()>([&](auto w) MULCAST_INLINE {
      store(in_memory_order<D, T, w>(windows), D(),
            to + std::size_t{w} * lanes_of<D> * sizeof(float), past_cache);
    });
  };
  if (HWY_UNLIKELY(streaming)) {  // one test for the block
    store_each(true);
  } else {
    store_each(false);
  }
}

/// Runs of `Length` floats in memory, with their own address for each granule.
template <class D, int G, int Length, bool Packed>
struct Memory {
  using V = hn::Vec<D>;
  using Granule = hn::CappedTag<float, G>;
  static constexpr int granules = lanes_of<D> / G;
  static constexpr Windows windows{Length, true, lanes_of<D> == 4};

  std::byte* first;
  std::byte* second;  ///< Used if there are two granules.
  std::size_t run_bytes = 0;

  template <Window W>
  HWY_INLINE V window() const {
    constexpr int width = std::min(W.width, Length);
    // Packed, the lower granule's load may run on into the upper one's components.
    constexpr bool whole = width == G && (granules == 1 || Packed);
    const V lower = load_repeated<whole ? lanes_of<D> : width>(first + offset<W.start>());
    if constexpr (granules == 1 || (whole && Length == G)) {
      return lower;
    } else {  // a blend runs on any port, and an insert on one
      return ConcatUpperLower(D(), opaque(load_repeated<width>(second + offset<W.start>())),
                              opaque(lower));
    }
  }

  /// Stores all the windows of `T`.
  template <Tiling T>
  HWY_INLINE void store_all(const V* values, bool streaming) const {
    if constexpr (Packed) {
      store_packed<D, T>(values, first, streaming);
    } else {
      unrolled<granules>([&](auto upper) MULCAST_INLINE {
        unrolled<T.windows()>([&](auto w) MULCAST_INLINE {
          store_granule(granule_of<decltype(upper)::value>(values[w]),
                        (upper ? second : first) + offset<T.window_start(w)>());
        });
      });
    }
  }

 private:
  template <int Position>
  [[nodiscard]] HWY_INLINE std::size_t offset() const {
    return Position / run_pitch * run_bytes + Position % run_pitch * sizeof(float);
  }

  /// `Width` floats, in every granule.
  template <int Width>
  static HWY_INLINE V load_repeated(const std::byte* from) {
    if constexpr (Width == lanes_of<D>) {
      return Width > 8 ? pinned(load(D(), from)) : load(D(), from);
    } else if constexpr (Width == 1) {
      return hn::Set(D(), read<float>(from));
    } else if constexpr (Width == 2) {
      return hn::BitCast(D(), hn::Set(hn::Repartition<double, D>(), read<double>(from)));
    } else if constexpr (Width == 3) {
      const auto third = load_repeated<1>(from + 8);
      return shuffle<Pick<4>{0, 1, 6, 3}>(load_repeated<2>(from), third);
    } else if constexpr (Width == 4) {
      return hn::LoadDup128(D(), reinterpret_cast<const float*>(from));
    } else {
      static_assert(Width == 0, "a longer run is cut into windows of four");
    }
  }

  static HWY_INLINE void store_granule(hn::Vec<Granule> v, std::byte* to) {
    if constexpr (Length >= G) {
      store(v, Granule(), to);
    } else if constexpr (Length == 1) {
      write(to, hn::GetLane(v));
    } else {
      const hn::Half<Granule> pair;
      store(hn::LowerHalf(pair, v), pair, to);
      if constexpr (Length == 3) write(to + 8, hn::ExtractLane(v, 2));
    }
  }

  template <int Index>
  static HWY_INLINE hn::Vec<Granule> granule_of(V v) {
    if constexpr (granules == 1) {
      return v;
    } else if constexpr (Index == 0) {
      return hn::LowerHalf(Granule(), v);
    } else {
      return UpperHalf(Granule(), v);
    }
  }
};

template <class D, Tiling T>
using MemoryFor = Memory<D, T.granule, T.run_length(), T.spread == Spread::packed>;

/// The block of elements that starts at `first`.
template <class D, Tiling T>
HWY_INLINE MemoryFor<D, T> block_at(std::byte* first, std::size_t stride_bytes) {
  if constexpr (T.spread == Spread::packed) stride_bytes = T.size * sizeof(float);
  return {first, first + T.elements * stride_bytes, stride_bytes};
}

/// The windows of a tiling, held in vectors. GCC copies a whole one through memory, so none is.
template <class D, Tiling T>
struct Registers {
  using V = hn::Vec<D>;
  static constexpr Windows windows{T.run_length(), false, false};

  V values[T.windows()];

  template <Window W>
  HWY_INLINE V window() const {
    constexpr int in_run = (W.start % run_pitch + T.granule - 1) / T.granule;
    return values[W.start / run_pitch * T.windows_in_run() + in_run];
  }
};

/// A uniform operand, the same in every granule. The compiler hoists its picks out of loops.
template <class D, Tiling T>
HWY_INLINE Registers<D, T> load_uniform(std::byte* from) {
  const MemoryFor<D, T> memory{from, from};
  Registers<D, T> uniform{};
  unrolled<T.windows()>([&](auto w) MULCAST_INLINE {
    constexpr auto wanted = Pick<T.granule>::from(T.window_start(w), 1).below(T.size);
    uniform.values[w] = pick<T.granule, wanted>(memory);
  });
  return uniform;
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
