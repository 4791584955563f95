// Elements in memory, turned into one vector for each component and back.

#if defined(MULCAST_KERNELS_PLANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_PLANES_INL_H
#undef MULCAST_KERNELS_PLANES_INL_H
#else
#define MULCAST_KERNELS_PLANES_INL_H
#endif

#include "kernels/packed/evaluate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

/// One element in each lane of `D`, loaded from and stored to packed or strided memory.
template <class D, int G, Spread From, Spread To>
struct PlanarBlock {
  using Tag = D;
  static constexpr std::size_t elements = lanes_of<D>;
  static constexpr bool unpacks = From == Spread::packed;
  static constexpr bool packs = To == Spread::packed;

  template <Spread S, int N>
  static constexpr Tiling tiling{S, N, G, G};
  template <int N>
  static constexpr Tiling planar = tiling<Spread::planes, N>;
  template <int N>
  using Planes = Registers<D, planar<N>>;

  /// Arm does this in its loads and stores.
  template <Spread S, int N>
  static constexpr bool interleaves =
      HWY_ARCH_ARM && S == Spread::packed && G > 1 && N > 1 && N <= 4;

  template <int N>
  static HWY_INLINE Planes<N> load_planes(Stream from, std::size_t i) {
    if constexpr (interleaves<From, N>) {
      Planes<N> planes{};
      auto& v = planes.values;
      const auto* first = reinterpret_cast<const float*>(from.at(i));
      if constexpr (N == 2) hn::LoadInterleaved2(D(), first, v[0], v[1]);
      if constexpr (N == 3) hn::LoadInterleaved3(D(), first, v[0], v[1], v[2]);
      if constexpr (N == 4) hn::LoadInterleaved4(D(), first, v[0], v[1], v[2], v[3]);
      return planes;
    } else {
      constexpr Tiling stored = tiling<From, N>;
      const auto block = block_at<D, stored>(from.at(i), from.stride_bytes);
      return evaluate<D, copy_of(N), stored, stored, planar<N>>(block, block);
    }
  }

  template <int N>
  static HWY_INLINE void store_planes(const Planes<N>& planes, Stream to, std::size_t i,
                                      bool streaming) {
    if constexpr (interleaves<To, N>) {
      const auto& v = planes.values;
      auto* first = reinterpret_cast<float*>(to.at(i));
      if constexpr (N == 2) hn::StoreInterleaved2(v[0], v[1], D(), first);
      if constexpr (N == 3) hn::StoreInterleaved3(v[0], v[1], v[2], D(), first);
      if constexpr (N == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], D(), first);
    } else {
      constexpr Tiling stored = tiling<To, N>;
      const auto windows = evaluate<D, copy_of(N), planar<N>, planar<N>, stored>(planes, planes);
      block_at<D, stored>(to.at(i), to.stride_bytes)
          .template store_all<stored>(windows.values, streaming);
    }
  }
};

/// The widest block that suits.
template <Spread From, Spread To>
using PlanarBlockFor = std::conditional_t<From == Spread::packed && To == Spread::packed,
                                          PlanarBlock<Wide, wide_granule, From, To>,
                                          PlanarBlock<Narrow, narrow_granule, From, To>>;

using SingleElement = PlanarBlock<hn::CappedTag<float, 1>, 1, Spread::strided, Spread::strided>;

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
