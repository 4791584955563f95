// The loop of a direct kernel whose lanes follow elements, as dividing by w or by a length needs.

#if defined(MULCAST_KERNELS_VERTICES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_VERTICES_INL_H
#undef MULCAST_KERNELS_VERTICES_INL_H
#else
#define MULCAST_KERNELS_VERTICES_INL_H
#endif

#include "kernels/common/normalize-inl.h"
#include "kernels/packed/packed.hpp"
#include "kernels/packed/planes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

/// How far a strided loop over memory prefetches.
inline constexpr std::size_t elements_ahead = 64;

/// Runs one block or more. `x` is a vector, and `y` is uniform. If it divides, the last block may
/// overlap the one before.
template <Signature S, class Block>
HWY_NOINLINE void run_vertices(const Stream* streams, std::size_t i, std::size_t end,
                               Params params) {
  static_assert(S.x.rows == 1 && S.x.access == Access::varying &&
                    (S.is_cast() || S.y.access == Access::uniform) && !S.has(fuses | on_integers),
                "this row of the catalog has a modifier that no direct kernel computes");
  using D = typename Block::Tag;
  // Static, because MSVC does not take captured constants as template arguments.
  static constexpr bool divides = S.has(projects) || S.has(normalizes);
  static constexpr int kept = S.out.size();
  static constexpr int computed = !S.has(projects) ? kept : (S.is_cast() ? S.x : S.y).all_columns();
  static constexpr Signature undivided{S.x, S.y, {1, computed}};
  static constexpr Tiling tx = Block::template planar<S.x.size()>;
  static constexpr Tiling ty = Block::template tiling<Spread::uniform, std::max(S.y.size(), 1)>;
  const Stream out{streams[slot::out].data,
                   Block::packs ? kept * sizeof(float) : streams[slot::out].stride_bytes};
  const Stream in{streams[slot::x].data,
                  Block::unpacks ? S.x.size() * sizeof(float) : streams[slot::x].stride_bytes};
  const bool streaming = Block::packs && can_stream(streams, params);
  const auto y = S.is_cast() ? Registers<D, ty>{} : load_uniform<D, ty>(streams[slot::y].data);

  hn::Vec<D> dividend[kept];
  hn::Vec<D> divisor;
  const auto start = [&](std::size_t at) MULCAST_INLINE {
    if (HWY_UNLIKELY(streaming)) {
      if constexpr (Block::unpacks) {
        look_ahead<Block::elements * S.x.size() * sizeof(float)>(in.at(at));
      } else {
        for (std::size_t e = 0; e < Block::elements; ++e) {
          prefetch(in.at(at + e + elements_ahead));
        }
      }
    }
    const auto x = Block::template load_planes<S.x.size()>(in, at);
    const auto value = evaluate<D, undivided, tx, ty, Block::template planar<computed>>(x, y);
    unrolled<kept>([&](auto c) MULCAST_INLINE { dividend[c] = value.values[c]; });
    divisor = value.values[computed - 1];
    if constexpr (S.has(normalizes)) divisor = rescale_and_measure<kept>(D(), dividend);
  };
  // The next block starts before this one is stored, which keeps the divider busy. It also lets
  // them overlap in place.
  static constexpr bool looks_ahead = divides && Block::elements > 1;
  if constexpr (looks_ahead) start(i);
  const std::size_t last = end - Block::elements;
  for (; i < end; i += Block::elements) {
    if constexpr (!looks_ahead) start(i);
    typename Block::template Planes<kept> result{};
    unrolled<kept>([&](auto c) MULCAST_INLINE {
      result.values[c] = divides ? hn::Div(dividend[c], divisor) : dividend[c];
    });
    if constexpr (looks_ahead) start(std::min(i + Block::elements, last));
    Block::template store_planes<kept>(result, out, looks_ahead ? std::min(i, last) : i, streaming);
  }
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
