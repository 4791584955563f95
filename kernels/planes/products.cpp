// Products on planes, where each lane is an element and nothing needs a shuffle.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes/products.cpp"
#include <hwy/foreach_target.h>

#include "kernels/planes/stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

/// The `N` numbers of a matrix, for the elements from `i` on.
template <class T, int N, bool Uniform>
class Matrix {
 public:
  explicit HWY_INLINE Matrix(const Ports<N>& planes) : planes_(planes) {
    if constexpr (Uniform) {
      HWY_UNROLL(16)
      for (int c = 0; c < N; ++c) values_[c] = hn::Set(D(), read<T>(planes[c]));
    }
  }

  HWY_INLINE auto get(int c, std::size_t i) const {
    return Uniform ? values_[c] : load(D(), planes_[c] + i * sizeof(T));
  }

 private:
  using D = hn::ScalableTag<T>;
  Ports<N> planes_;
  hn::Vec<D> values_[N];
};

/// One row of a product, from the planes `x`. `y(c)` is a number of the matrix.
template <class T, ProductShape S, class V, class X, class Y>
HWY_INLINE void multiply_row(V* sums, const X& x, const Y& y, std::size_t i) {
  HWY_UNROLL(16)
  for (int term = 0; term < S.inner * S.columns; ++term) {
    const V a = load(hn::ScalableTag<T>(), x[term / S.columns] + i * sizeof(T));
    V& sum = sums[term % S.columns];
    sum = term < S.columns ? hn::Mul(a, y(term)) : add_product<S.fused>(sum, a, y(term));
  }
  if constexpr (S.form == ProductShape::point) {
    HWY_UNROLL(4)
    for (int c = 0; c < S.columns; ++c) sums[c] = hn::Add(sums[c], y(S.inner * S.columns + c));
  }
}

template <class T, ProductShape S>
void multiply(const Stage& stage, const Tile& tile) {
  constexpr int size = (S.inner + (S.form == ProductShape::point ? 1 : 0)) * S.columns;
  const Ports<S.columns> out(stage, tile);
  const Ports<S.inner> x(stage, tile, S.columns);
  const Matrix<T, size, S.uniform> y(Ports<size>(stage, tile, S.columns + S.inner));
  const auto row = [&](auto* sums, std::size_t i) MULCAST_INLINE {
    multiply_row<T, S>(sums, x, [&](int c) MULCAST_INLINE { return y.get(c, i); }, i);
  };
  if constexpr (S.form == ProductShape::normalized) {
    store_normalized<T, S.columns>(out, tile, row);
  } else {
    for_each_vector<T>(tile, [&](std::size_t i) MULCAST_INLINE {
      hn::Vec<hn::ScalableTag<T>> sums[S.columns];
      row(sums, i);
      store_all<T, S.columns>(sums, out, i);
    });
  }
}

template <class T, ProductShape S>
void multiply_rows(const Stage& stage, const Tile& tile) {
  constexpr int size = S.inner * S.columns;
  constexpr int rows = S.form - ProductShape::two_rows + 2;
  constexpr int row_ports = rows * (S.columns + S.inner);
  std::byte* const* const planes = tile.ports + stage.first_port;
  const Matrix<T, size, S.uniform> y(Ports<size>(stage, tile, row_ports));
  for_each_vector<T>(tile, [&](std::size_t i) MULCAST_INLINE {
    hn::Vec<hn::ScalableTag<T>> factors[size];
    HWY_UNROLL(16)
    for (int c = 0; c < size; ++c) factors[c] = y.get(c, i);
    HWY_UNROLL(4)
    for (int r = 0; r < rows; ++r) {
      hn::Vec<hn::ScalableTag<T>> sums[S.columns];
      multiply_row<T, S>(
          sums, planes + rows * S.columns + r * S.inner,
          [&](int c) MULCAST_INLINE { return factors[c]; }, i);
      store_all<T, S.columns>(sums, planes + r * S.columns, i);
    }
  });
}

/// The planner can do without all but the plain forms, so the others exist where they pay.
template <class T, int Number>
constexpr Kernel product() {
  constexpr ProductShape s = ProductShape::from(Number);
  constexpr bool tuned = std::is_same_v<T, float> && word_lanes > 1;
  constexpr bool can_fuse = tuned && HWY_TARGET != HWY_SSE4 && s.inner > 1;
  constexpr bool exists = (!s.fused || can_fuse) && (s.form != ProductShape::point || s.inner < 4);
  constexpr bool is_square = s.columns == s.inner && s.inner > 1;
  if constexpr (exists && tuned && s.form >= ProductShape::two_rows && !s.uniform) {
    return multiply_rows<T, s>;
  } else if constexpr (exists && (s.form < ProductShape::normalized ||
                                  (s.form == ProductShape::normalized && tuned && is_square))) {
    return multiply<T, s>;
  } else {
    return nullptr;
  }
}

constexpr Products table = []<int... N>(std::integer_sequence<int, N...>) {
  return Products{
      {{product<float, N>()...}, {product<std::uint32_t, N>()...}, {product<double, N>()...}}};
}(std::make_integer_sequence<int, ProductShape::count>());

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<Products> products = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
