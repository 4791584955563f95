// The one direct kernel that is a stage: it follows the elements, and so cannot use planes.
#include "kernels/common/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/packed/chains.cpp"
#include <hwy/foreach_target.h>

#include "kernels/packed/blocks-inl.h"
#include "kernels/packed/chains.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {
namespace {

template <MatrixLayout G>
void chain(const Stage& stage, const Tile& tile) {
  using D = hn::CappedTag<float, 4>;
  static constexpr Signature s{G, G, {G.rows, G.columns}};
  static constexpr Tiling tiling{Spread::strided, G.size(), 1, 4};
  constexpr std::size_t bytes = G.size() * sizeof(float);
  const auto chaining = stage.settings.as<Chaining>();
  const Stream out{tile.at(stage, 0), static_cast<std::size_t>(chaining.stride_bytes)};
  const Stream own{tile.at(stage, 1), bytes};
  const std::byte* const parents = tile.at(stage, 2);
  for (std::size_t i = 0, first = tile.first, count = tile.count; i < count; ++i) {
    const auto parent = read<std::int32_t>(parents + i * word_bytes);
    if (parent < 0) {
      std::memcpy(out.at(first + i), own.at(i), bytes);
      continue;
    }
    std::byte* x = own.at(i);
    std::byte* y = out.at(static_cast<std::size_t>(parent));
    if (chaining.parent_is_x != 0) std::swap(x, y);
    const auto result =
        evaluate_in_steps<D, s, blocking::steps_for(s, Spread::strided, 4), tiling, tiling, tiling>(
            block_at<D, tiling>(x, 0), load_uniform<D, tiling>(y));
    block_at<D, tiling>(out.at(first + i), 0).template store_all<tiling>(result.values, false);
  }
}

template <std::size_t... I>
constexpr Chains all_chains(std::index_sequence<I...> /*layouts*/) {
  return {chain<chained_layouts[I]>...};
}

constexpr Chains table =
    all_chains(std::make_index_sequence<lanes_of<Wide> == 1 ? 0 : chained_layouts.size()>());

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulcast::kernels {
const PerIsa<Chains> chains = MULCAST_PER_ISA(table);
}  // namespace mulcast::kernels
#endif
