// SasNormalize, on one vector of lanes for each component.

#if defined(MULCAST_KERNELS_NORMALIZE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_NORMALIZE_INL_H
#undef MULCAST_KERNELS_NORMALIZE_INL_H
#else
#define MULCAST_KERNELS_NORMALIZE_INL_H
#endif

#include "kernels/common/lanes-inl.h"

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

template <int N, class V>
HWY_INLINE V squared_length(const V* v) {
  V sum = hn::Mul(v[0], v[0]);
  HWY_UNROLL(16)
  for (int c = 0; c < N - 1; ++c) {
    sum = add_product(sum, v[c + 1], v[c + 1]);
  }
  return sum;
}

/// The power of two that brings the largest component near 1.
template <int N, class D>
HWY_INLINE hn::Vec<D> rescaling(D d, const hn::Vec<D>* v) {
  using Limits = std::numeric_limits<hn::TFromD<D>>;
  const hn::RebindToUnsigned<D> du;
  auto largest = hn::Set(d, Limits::min());
  HWY_UNROLL(16)
  for (int c = 0; c < N; ++c) {
    largest = hn::Max(largest, hn::Abs(v[c]));
  }
  // Flipping the exponent's bits takes 2^e to 2^(1 - e), which is normal for every finite value.
  const auto exponent = hn::BitCast(du, hn::Set(d, Limits::infinity()));
  return hn::BitCast(d, hn::AndNot(hn::BitCast(du, largest), exponent));
}

/// What to divide `v` by. Tiny and huge vectors are rescaled first, and zero has the length 1.
/// With `ZeroesNan`, a vector whose result would be NaN becomes zero.
template <int N, bool ZeroesNan = false, class D>
HWY_INLINE hn::Vec<D> rescale_and_measure(D d, hn::Vec<D>* v) {
  using T = hn::TFromD<D>;
  const auto one = hn::Set(d, T{1});
  auto sum = squared_length<N>(v);
  // In this range nothing overflows, and squares that underflow are too small to matter.
  const auto ordinary =
      hn::And(hn::Gt(sum, hn::Set(d, T{0x1p-40})), hn::Lt(sum, hn::Set(d, T{0x1p120})));
  if (HWY_UNLIKELY(!hn::AllTrue(d, ordinary))) {
    const auto factor = hn::IfThenElse(ordinary, one, rescaling<N>(d, v));
    HWY_UNROLL(16)
    for (int c = 0; c < N; ++c) {
      v[c] = hn::Mul(v[c], factor);
    }
    sum = squared_length<N>(v);  // NaN if a component is infinite, because its factor is 0
    if constexpr (ZeroesNan) {
      const auto is_number = hn::Eq(sum, sum);
      unrolled<N>([&](auto c) MULCAST_INLINE { v[c] = hn::IfThenElseZero(is_number, v[c]); });
      sum = hn::IfThenElseZero(is_number, sum);
    }
    sum = hn::IfThenElse(hn::Eq(sum, hn::Zero(d)), one, sum);
  }
  return hn::Sqrt(sum);
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
