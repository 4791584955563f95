// All that is computed on planes, other than products.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/common/numbers-inl.h"
#include "kernels/planes/stage-inl.h"

#include <functional>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

template <class T>
void add(const Stage& stage, const Tile& tile) {
  map_planes<T, 1, 2>(
      stage, tile, [](auto* out, const auto* in) MULCAST_INLINE { *out = hn::Add(in[0], in[1]); });
}

template <class T>
void subtract(const Stage& stage, const Tile& tile) {
  map_planes<T, 1, 2>(
      stage, tile, [](auto* out, const auto* in) MULCAST_INLINE { *out = hn::Sub(in[0], in[1]); });
}

template <class T>
void divide(const Stage& stage, const Tile& tile) {
  map_planes<T, 1, 2>(
      stage, tile, [](auto* out, const auto* in) MULCAST_INLINE { *out = hn::Div(in[0], in[1]); });
}

template <class T, int N>
void normalize_planes(const Stage& stage, const Tile& tile) {
  const Ports<N> out(stage, tile);
  const Ports<N> in(stage, tile, N);
  store_normalized<T, N>(out, tile, [&](auto* v, std::size_t i) MULCAST_INLINE {
    unrolled<N>([&](auto c)
                    MULCAST_INLINE { v[c] = load(hn::ScalableTag<T>(), in[c] + i * sizeof(T)); });
  });
}

template <class T>
void rotation(const Stage& stage, const Tile& tile) {
  map_planes<T, 9, 7>(stage, tile, [](auto* out, const auto* in) MULCAST_INLINE {
    const auto twice = [&](int a, int b)
                           MULCAST_INLINE { return hn::Mul(in[a], hn::Add(in[b], in[b])); };
    const auto xx = twice(0, 0), yy = twice(1, 1), zz = twice(2, 2);
    const auto xy = twice(0, 1), xz = twice(0, 2), yz = twice(1, 2);
    const auto wx = twice(3, 0), wy = twice(3, 1), wz = twice(3, 2);
    const auto one = splat(xx, 1);
    const std::remove_cvref_t<decltype(xx)> rows[] = {
        hn::Sub(one, hn::Add(yy, zz)), hn::Add(xy, wz), hn::Sub(xz, wy), hn::Sub(xy, wz),
        hn::Sub(one, hn::Add(xx, zz)), hn::Add(yz, wx), hn::Add(xz, wy), hn::Sub(yz, wx),
        hn::Sub(one, hn::Add(xx, yy))};
    unrolled<9>([&](auto c) MULCAST_INLINE { out[c] = hn::Mul(rows[c], in[4 + c / 3]); });
  });
}

template <class T>
void round(const Stage& stage, const Tile& tile) {
  map_planes<T, 1, 1>(stage, tile,
                      [](auto* out, const auto* in) MULCAST_INLINE { *out = round_to_even(*in); });
}

void snap(const Stage& stage, const Tile& tile) {
  map_planes<double, 1, 1>(stage, tile, [](auto* out, const auto* in) MULCAST_INLINE {
    // Adding and subtracting 2^52 rounds all that is not whole already.
    const auto shift = hn::CopySign(splat(*in, 0x1p52), *in);
    const auto whole = hn::IfThenElse(hn::Lt(hn::Abs(*in), hn::Abs(shift)),
                                      hn::Sub(hn::Add(*in, shift), shift), *in);
    const auto tolerance = hn::Mul(hn::Abs(whole), splat(*in, 0x1p-24));
    *out = hn::IfThenElse(hn::Le(hn::Abs(hn::Sub(*in, whole)), tolerance), whole, *in);
  });
}

template <class T>
void choose(const Stage& stage, const Tile& tile) {
  const hn::ScalableTag<T> d;
  const Ports<4> ports(stage, tile);
  for_each_vector<T>(tile, [&](std::size_t i) MULCAST_INLINE {
    const auto sign = [&]() MULCAST_INLINE {
      const auto marks = load(hn::Rebind<std::int32_t, decltype(d)>(), ports[1] + i * word_bytes);
      if constexpr (sizeof(T) == word_bytes) {
        return marks;
      } else {
        return hn::PromoteTo(d, marks);
      }
    }();
    const std::size_t at = i * sizeof(T);
    store(hn::IfThenElse(hn::Lt(sign, hn::Zero(d)), load(d, ports[2] + at), load(d, ports[3] + at)),
          d, ports[0] + at);
  });
}

template <class T>
void mark_zero(const Stage& stage, const Tile& tile) {
  const Ports<2> ports(stage, tile);
  for_each_vector<T>(tile, [&](std::size_t i) MULCAST_INLINE {
    const auto truth = to_truth(load(hn::ScalableTag<T>(), ports[1] + i * sizeof(T)));
    store(hn::Sub(truth, splat(truth, 1)), hn::DFromV<std::remove_const_t<decltype(truth)>>(),
          ports[0] + i * word_bytes);
  });
}

/// Moves `shared` to the lane of `keys` that `beats` all others.
template <class V, class Beats>
HWY_INLINE void offer(std::atomic<std::int64_t>& shared, V keys, const Beats& beats) {
  using D = hn::DFromV<V>;
  std::array<hn::TFromV<V>, lanes_of<D>> lanes;
  hn::StoreU(keys, D(), lanes.data());
  std::int64_t best = lanes[0];
  for (const std::int64_t lane : lanes) best = beats(lane, best) ? lane : best;
  update_extremum(shared, best, beats);
}

template <class T>
void extend(const Stage& stage, const Tile& tile) {
  using Key = hwy::MakeSigned<T>;
  using Limits = std::numeric_limits<Key>;
  const hn::ScalableTag<T> d;
  const hn::ScalableTag<Key> dk;
  auto& extremes = *reinterpret_cast<Extremes*>(tile.at(stage, 0));
  const std::byte* const plane = tile.at(stage, 1);
  const auto so_far = [&](const std::atomic<std::int64_t>& key) MULCAST_INLINE {
    const std::int64_t seen = key.load(std::memory_order_relaxed);
    return hn::Set(dk,
                   static_cast<Key>(std::clamp<std::int64_t>(seen, Limits::min(), Limits::max())));
  };
  const auto old_low = so_far(extremes.low);
  const auto old_high = so_far(extremes.high);
  auto low = old_low;
  auto high = old_high;
  const auto take = [&](std::size_t i, std::size_t lanes) MULCAST_INLINE {
    const auto v = load(d, plane + i * sizeof(T));
    auto counts = hn::RebindMask(dk, hn::Eq(v, v));
    if (lanes < hn::MaxLanes(d)) counts = hn::And(counts, hn::FirstN(dk, lanes));
    low = hn::IfThenElse(counts, hn::Min(low, to_ordered_key(v)), low);
    high = hn::IfThenElse(counts, hn::Max(high, to_ordered_key(v)), high);
  };
  const std::size_t count = tile.count;
  std::size_t i = 0;
  for (; i + hn::MaxLanes(d) <= count; i += hn::MaxLanes(d)) take(i, hn::MaxLanes(d));
  if (i < count) take(i, count - i);
  // An integer at the end of its range equals the start, and must still be noted.
  const bool unset =
      !std::is_floating_point_v<T> && extremes.high.load(std::memory_order_relaxed) == INT64_MIN;
  if (unset || !hn::AllTrue(dk, hn::Eq(low, old_low))) offer(extremes.low, low, std::less());
  if (unset || !hn::AllTrue(dk, hn::Eq(high, old_high))) offer(extremes.high, high, std::greater());
}

template <class T>
constexpr std::array<Kernel, 5> normalizers = {nullptr, nullptr, normalize_planes<T, 2>,
                                               normalize_planes<T, 3>, normalize_planes<T, 4>};

constexpr Arithmetic table = {
    {add<float>, add<std::uint32_t>, add<double>},
    {subtract<float>, subtract<std::uint32_t>, subtract<double>},
    {divide<float>, nullptr, divide<double>},
    {round<float>, nullptr, round<double>},
    {normalizers<float>, {}, normalizers<double>},
    {rotation<float>, nullptr, rotation<double>},
    {nullptr, nullptr, snap},
    {choose<std::int32_t>, choose<std::int64_t>},
    {mark_zero<float>, nullptr, mark_zero<double>},
    {extend<float>, extend<std::int32_t>, extend<std::uint32_t>, extend<double>}};

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<Arithmetic> arithmetic = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
