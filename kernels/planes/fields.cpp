// Numbers that take a part of a word. Formats know no layout, and loads and stores no format.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes/fields.cpp"
#include <hwy/foreach_target.h>

#include "kernels/common/codecs-inl.h"
#include "kernels/planes/stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

template <int N>
HWY_INLINE std::array<Coder, N> make_coders(const Stage& stage, const Tile& tile, Codec codec) {
  const auto fields = stage.settings.as<Fields>();
  std::array<Coder, N> coders;
  unrolled<N>([&](auto k) MULCAST_INLINE {
    coders[k] = make_coder(fields[k], codec, tile.is_rounding_directed);
  });
  return coders;
}

template <Codec C, int N>
void decode(const Stage& stage, const Tile& tile) {
  const auto coders = make_coders<N>(stage, tile, C);
  map_planes<std::int32_t, N, 1>(stage, tile, [&](auto* numbers, const auto* word) MULCAST_INLINE {
    unrolled<N>([&](auto k) MULCAST_INLINE { numbers[k] = decode_field<C>(*word, coders[k]); });
  });
}

template <Codec C, int N>
void encode(const Stage& stage, const Tile& tile) {
  const auto coders = make_coders<N>(stage, tile, C);
  map_planes<std::int32_t, 1, N>(stage, tile, [&](auto* word, const auto* numbers) MULCAST_INLINE {
    *word = splat(*numbers, 0);
    unrolled<N>([&](auto k) MULCAST_INLINE {
      *word = insert_field(*word, encode_field<C>(numbers[k], coders[k]), coders[k]);
    });
  });
}

void unfold_octahedra(const Stage& stage, const Tile& tile) {
  map_planes<float, 3, 2>(stage, tile, [](auto* xyz, const auto* uv) MULCAST_INLINE {
    xyz[0] = uv[0];
    xyz[1] = uv[1];
    unfold_octahedron(xyz);
  });
}

void fold_octahedra(const Stage& stage, const Tile& tile) {
  map_planes<float, 2, 3>(stage, tile, [](auto* uv, auto* xyz) MULCAST_INLINE {
    fold_octahedron<false>(xyz);
    uv[0] = xyz[0];
    uv[1] = xyz[1];
  });
}

template <Codec C>
constexpr std::array<Kernel, 4> decoders = {decode<C, 1>, decode<C, 2>, decode<C, 3>, decode<C, 4>};
template <Codec C>
constexpr std::array<Kernel, 4> encoders = {encode<C, 1>, encode<C, 2>, encode<C, 3>, encode<C, 4>};

constexpr FieldKernels table = []<std::size_t... C>(std::index_sequence<C...>) {
  return FieldKernels{{decoders<static_cast<Codec>(C)>...},
                      {encoders<static_cast<Codec>(C)>...},
                      unfold_octahedra,
                      fold_octahedra};
}(std::make_index_sequence<codec_count>());

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<FieldKernels> fields = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
