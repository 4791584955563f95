// `pick`: any constant selection of components, as the few shuffles that `shuffle_plan.hpp` plans.

#if defined(MULCAST_KERNELS_PICK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_PICK_INL_H
#undef MULCAST_KERNELS_PICK_INL_H
#else
#define MULCAST_KERNELS_PICK_INL_H
#endif

#include "kernels/common/shuffle-inl.h"
#include "kernels/packed/recipe.hpp"
#include "kernels/packed/shuffle_plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

/// Keeps Clang from turning broadcast loads and a blend into scalar loads and slow shuffles.
template <class V>
HWY_INLINE V opaque(V v) {
#if MULCAST_HAS_VECTOR_BUILTINS && HWY_COMPILER_CLANG && HWY_ARCH_X86
  asm("" : "+v"(v.raw));
#endif
  return v;
}

template <Pick P, class Source>
HWY_INLINE typename Source::V pick_stored(const Source& source) {
  constexpr auto& step = step_towards<P, Source::windows>;
  if constexpr (!step.window.exists()) {
    return shuffle<step.lanes>(pick_stored<step.first>(source), pick_stored<step.second>(source));
  } else if constexpr (step.lanes.follows(0, 1)) {
    return source.template window<step.window>();
  } else {
    const auto window = source.template window<step.window>();
    return shuffle<step.lanes>(window, window);
  }
}

template <int G, Pick<G> P, class D, int... I>
HWY_INLINE hn::Vec<D> constants(D d, std::integer_sequence<int, I...> /*lanes*/) {
  constexpr auto value = [](int position) {
    if (position == implied_one) return 1.F;
    return position == minus_zero ? -0.F : 0.F;
  };
  static constexpr float values[] = {value(P.at[I % G])...};
  return hn::LoadU(d, values);
}

template <int G>
constexpr Pick<G> constants_from_second(const Pick<G>& pick) {
  Pick<G> lanes = Pick<G>::from(0, 1);
  for (int lane = 0; lane < G; ++lane) lanes.at[lane] += pick.at[lane] < any_lane ? G : 0;
  return lanes;
}

/// A vector whose every granule holds the positions `P` of its own elements in `source`.
template <int G, Pick<G> P, class Source>
HWY_INLINE typename Source::V pick(const Source& source) {
  if constexpr (!P.has_constants()) {
    return pick_stored<P>(source);
  } else {
    using D = hn::DFromV<typename Source::V>;
    const auto fixed = constants<G, P>(D(), std::make_integer_sequence<int, lanes_of<D>>());
    if constexpr (P.highest() < 0) {
      return fixed;
    } else {
      return shuffle<constants_from_second(P)>(pick_stored<P>(source), fixed);
    }
  }
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
