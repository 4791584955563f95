// The loop of a direct kernel whose lanes follow the output's memory.

#if defined(MULCAST_KERNELS_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_BLOCKS_INL_H
#undef MULCAST_KERNELS_BLOCKS_INL_H
#else
#define MULCAST_KERNELS_BLOCKS_INL_H
#endif

#include "kernels/packed/blocking.hpp"
#include "kernels/packed/evaluate-inl.h"
#include "kernels/packed/walkers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

template <Signature S, Spread InMemory>
inline constexpr Blocking blocking_of =
    InMemory == Spread::packed
        ? packed_blocking(S, {lanes_of<Wide>, wide_granule, HWY_ARCH_ARM != 0})
        : strided_blocking(S, {lanes_of<Narrow>, narrow_granule, HWY_ARCH_ARM != 0});

template <class D, Signature S, Steps In, Tiling TX, Tiling TY, Tiling Out, class X, class Y>
HWY_INLINE Registers<D, Out> evaluate_in_steps(const X& x, const Y& y) {
  if constexpr (In == Steps::one) {
    return evaluate<D, S, TX, TY, Out>(x, y);
  } else if constexpr (In == Steps::terms_first) {
    constexpr Signature multiply{S.x, S.y, S.x, S.flags | only_multiplies};
    constexpr Signature add{S.x, S.y, S.out, S.flags | only_adds};
    const auto terms = evaluate<D, multiply, TX, TY, TX>(x, y);
    return evaluate<D, add, TX, TY, Out>(terms, terms);
  } else if constexpr (In == Steps::padded_rows) {
    constexpr MatrixLayout wide{S.out.rows, 4};
    constexpr Tiling padded{Out.spread, wide.size(), Out.elements, Out.granule};
    const auto rows =
        evaluate<D, Signature{S.x, S.y, wide, S.flags | pads_rows}, TX, TY, padded>(x, y);
    return evaluate<D, Signature{.x = wide, .out = S.out}, padded, padded, Out>(rows, rows);
  } else {
    constexpr Tiling paired{Spread::pairs, Out.size, Out.elements, Out.granule};
    const auto pairs = evaluate<D, S, TX, TY, paired>(x, y);
    return evaluate<D, copy_of(Out.size), paired, paired, Out>(pairs, pairs);
  }
}

/// Runs the elements from `first` to `end`. If they are packed, they are one or more whole blocks.
template <Signature S, Spread InMemory>
HWY_NOINLINE void run_blocks(const Stream* streams, std::size_t first, std::size_t end,
                             Params params) {
  // Static, because MSVC does not take captured constants as template arguments.
  static constexpr bool packed = InMemory == Spread::packed;
  static constexpr Blocking b = blocking_of<S, InMemory>;
  constexpr auto block = static_cast<std::size_t>(b.size());
  using D = hn::CappedTag<float, b.lanes>;
  static constexpr MatrixLayout second = S.is_cast() ? S.x : S.y;  // a cast never reads it
  static constexpr Tiling tx = b.tiling(S.x, InMemory);
  static constexpr Tiling ty = b.tiling(second, InMemory);
  static constexpr Tiling to = b.tiling(S.out, InMemory);

  [[maybe_unused]] const bool streaming = packed && can_stream(streams, params);
  Walker<D, to, Access::varying> out(streams, slot::out, first, params);
  Walker<D, tx, S.x.access> x(streams, slot::x, first, params);
  Walker<D, ty, second.access> y(streams, S.is_cast() ? slot::x : slot::y, first, params);
  // An odd last element takes one more turn of the same loop, in both granules.
  do {
    const bool whole = packed || block == 1 || end - first >= block;
    const std::size_t apart = whole && b.lanes > b.granule ? 1 : 0;
    std::size_t blocks = whole ? (end - first) / block : 1;
    first += blocks * block;
    do {
      unrolled<b.repeats>([&](auto) MULCAST_INLINE {
        const auto result =
            evaluate_in_steps<D, S, b.steps, tx, ty, to>(x.next(apart), y.next(apart));
        const auto target = out.next(apart);
        if constexpr (packed) {
          if (HWY_UNLIKELY(streaming)) {
            x.look_ahead();
            if constexpr (!S.is_cast()) y.look_ahead();
            return target.template store_all<to>(result.values, true);
          }
        }
        target.template store_all<to>(result.values, false);
      });
    } while (--blocks != 0);
  } while (!packed && block > 1 && first < end);
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
