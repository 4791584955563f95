// The direct kernel of a signature: one pass, with every shuffle known to the compiler.

#if defined(MULCAST_KERNELS_PACKED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_PACKED_INL_H
#undef MULCAST_KERNELS_PACKED_INL_H
#else
#define MULCAST_KERNELS_PACKED_INL_H
#endif

#include "kernels/packed/blocks-inl.h"
#include "kernels/packed/catalog.hpp"
#include "kernels/packed/vertices-inl.h"

#include <numeric>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

constexpr bool has_table(const MatrixLayout& layout) { return layout.access == Access::indexed; }

constexpr bool is_packed(const MatrixLayout& layout, const Stream& stream) {
  return layout.access == Access::uniform ||
         stream.stride_bytes == static_cast<std::size_t>(layout.size()) * sizeof(float);
}

/// Whether lanes must follow elements.
constexpr bool needs_vertices(const Signature& s) { return s.has(projects | normalizes); }

/// Vertices that become float3, which fills neither a vector nor a store.
constexpr bool makes_float3(const Signature& s) {
  return s.x.access == Access::varying && s.y.access == Access::uniform && s.x.rows == 1 &&
         s.x.columns >= 3 && s.out.size() == 3 && s.flags == plain;
}

/// Three floats move faster through integer registers than into a vector and out again.
constexpr bool copies_float3(const Signature& s) {
  return s.is_cast() && s.x.access == Access::varying && s.x.rows == 1 && s.x.columns >= 3 &&
         s.out.size() == 3;
}

/// With a uniform `y`, packed matrices are just a longer batch of rows.
constexpr bool is_batch_of_rows(const Signature& s) {
  return s.y.access == Access::uniform && s.x.rows > 1 && s.out.rows == s.x.rows &&
         !s.x.extended() && s.x.order == Order::row_major && s.out.order == Order::row_major;
}

/// Runs the elements that make up whole blocks, and returns their count. Each has `Rows` of `S`.
template <Signature S, std::size_t Rows = 1>
HWY_INLINE std::size_t run_packed(const Stream* streams, std::size_t count, Params params) {
  constexpr auto block = static_cast<std::size_t>(blocking_of<S, Spread::packed>.size());
  const std::size_t end = count - count % (block / std::gcd(block, Rows));
  if (end > 0) run_blocks<S, Spread::packed>(streams, 0, end * Rows, params);
  return end;
}

/// Runs blocks of `Block` from `first` on, and returns their end. To divide the rest lane by lane
/// would cost more than one more block that starts early.
template <Signature S, class Block>
HWY_INLINE std::size_t run_vertex_blocks(const Stream* streams, std::size_t first,
                                         std::size_t count, Params params) {
  if (count - first < Block::elements) return first;
  const bool overlaps = needs_vertices(S) && !params.streaming;
  const std::size_t end = overlaps ? count : count - (count - first) % Block::elements;
  run_vertices<S, Block>(streams, first, end, params);
  return end;
}

/// Runs the elements from `first` on, whatever their strides.
template <Signature S>
HWY_INLINE void run_strided(const Stream* streams, std::size_t first, std::size_t count,
                            Params params) {
  using enum Spread;
  if constexpr (needs_vertices(S) || makes_float3(S)) {
    if (is_packed(S.out, streams[slot::out]))
      first = run_vertex_blocks<S, PlanarBlockFor<strided, packed>>(streams, first, count, params);
  }
  if constexpr (needs_vertices(S)) {
    first = run_vertex_blocks<S, PlanarBlockFor<strided, strided>>(streams, first, count, params);
    run_vertex_blocks<S, SingleElement>(streams, first, count, params);
  } else if constexpr (copies_float3(S)) {
    const Stream out = streams[slot::out];
    const Stream in = streams[slot::x];
    HWY_UNROLL(2)
    for (; first < count; ++first) {
      const auto xy = read<std::uint64_t>(in.at(first));
      write(out.at(first) + sizeof xy, read<std::uint32_t>(in.at(first) + sizeof xy));
      write(out.at(first), xy);
    }
  } else if (first < count) {
    run_blocks<S, strided>(streams, first, count, params);
  }
}

// Strided blocks are no wider on AVX-512, so it takes those of AVX2 and compiles none of its own.
#if HWY_TARGET == HWY_AVX3 && (HWY_TARGETS & HWY_AVX2)
namespace narrow = N_AVX2;
#else
namespace narrow = HWY_NAMESPACE;
#endif

template <Signature S>
HWY_NOINLINE void direct(const Stream* streams, std::size_t count, Params params) {
  std::size_t done = 0;
  if (is_packed(S.out, streams[slot::out]) && is_packed(S.x, streams[slot::x]) &&
      (S.is_cast() || is_packed(S.y, streams[slot::y]))) {
    // On Arm, ld3 and st3 make planes free.
    if constexpr (needs_vertices(S) || (makes_float3(S) && HWY_ARCH_ARM)) {
      done = run_vertex_blocks<S, PlanarBlockFor<Spread::packed, Spread::packed>>(streams, 0, count,
                                                                                  params);
    } else if constexpr (is_batch_of_rows(S)) {
      constexpr Signature row{{1, S.x.columns}, S.y, {1, S.out.columns}, S.flags};
      done = run_packed<row, S.x.rows>(streams, count, params);
    } else if constexpr (!has_table(S.x) && !has_table(S.y)) {
      done = run_packed<S>(streams, count, params);
    }
  }
  if (done < count) narrow::run_strided<S>(streams, done, count, params);
}

template <const Family& F, std::size_t... Row>
constexpr DirectKernels compile(std::index_sequence<Row...> /*rows*/) {
  return {direct<F.rows[Row]>...};
}

/// The scalar target has no shuffles to save, so it leaves everything to the general path.
template <const Family& F>
inline constexpr DirectKernels compiled =
    compile<F>(std::make_index_sequence<lanes_of<Wide> == 1 ? 0 : F.size>());

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
