// Computes any signature between any tilings: each output vector is the sum of pick(x) * pick(y).

#if defined(MULCAST_KERNELS_EVALUATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_EVALUATE_INL_H
#undef MULCAST_KERNELS_EVALUATE_INL_H
#else
#define MULCAST_KERNELS_EVALUATE_INL_H
#endif

#include "kernels/packed/windows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

template <Signature S, Tiling X, Tiling Y, Tiling Out, int Window>
inline constexpr auto recipe = recipe_for<Out.granule>(S, X, Y, Out, Window);

/// `sum` plus one term, or the term alone if it is the first.
template <unsigned Flags, int Term, int G, Pick<G> PX, Pick<G> PY, class V, class X, class Y>
HWY_INLINE V add_term(V sum, const X& x, const Y& y) {
  const hn::DFromV<V> d;
  using Number = std::conditional_t<(Flags & on_integers) != 0, std::uint32_t, float>;
  const hn::Rebind<Number, decltype(d)> dt;
  const auto total = hn::BitCast(dt, sum);
  if constexpr (PY.follows(implied_one, 0)) {
    const auto a = hn::BitCast(dt, pick<G, PX>(x));
    return hn::BitCast(d, Term == 0 ? a : hn::Add(total, a));
  } else if constexpr (PX.follows(implied_one, 0)) {
    const auto b = hn::BitCast(dt, pick<G, PY>(y));
    return hn::BitCast(d, Term == 0 ? b : hn::Add(total, b));
  } else {
    const auto a = hn::BitCast(dt, pick<G, PX>(x));
    const auto b = hn::BitCast(dt, pick<G, PY>(y));
    if constexpr (Term == 0) return hn::BitCast(d, hn::Mul(a, b));
    constexpr bool fuse = (Flags & fuses) != 0;
    return hn::BitCast(d, add_product<fuse>(total, a, b));
  }
}

template <unsigned Flags, int G, const WindowRecipe<G>& R, class X, class Y, int... K>
HWY_INLINE typename X::V sum_terms(const X& x, const Y& y,
                                   std::integer_sequence<int, K...> /*terms*/) {
  auto sum = hn::Zero(hn::DFromV<typename X::V>());
  ((sum = add_term<Flags, K, G, R.x[K], R.y[K]>(sum, x, y)), ...);
  return sum;
}

template <class D, Signature S, Tiling TX, Tiling TY, Tiling Out, class Windows>
struct Evaluator;

template <class D, Signature S, Tiling TX, Tiling TY, Tiling Out, int... W>
struct Evaluator<D, S, TX, TY, Out, std::integer_sequence<int, W...>> {
  template <class X, class Y>
  HWY_INLINE Registers<D, Out> operator()(const X& x, const Y& y) const {
    return {{sum_terms<S.flags, Out.granule, recipe<S, TX, TY, Out, W>>(
        x, y, std::make_integer_sequence<int, recipe<S, TX, TY, Out, W>.terms>())...}};
  }
};

/// Called with the sources of x and y. All of a block is computed before any is stored, so the
/// output may be an input.
template <class D, Signature S, Tiling TX, Tiling TY, Tiling Out>
inline constexpr Evaluator<D, S, TX, TY, Out, std::make_integer_sequence<int, Out.windows()>>
    evaluate{};

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
