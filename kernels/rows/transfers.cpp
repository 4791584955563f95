#include "kernels/rows/transfers.hpp"

#include "kernels/common/targets.hpp"
#include "kernels/rows/rows.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

namespace mulcast::kernels::rows {
namespace {

#if MULCAST_HAS_VECTOR_BUILTINS
/// GCC would move an array of this size through integer registers.
using Block [[gnu::vector_size(chunk_bytes)]] = float;
#else
using Block = std::array<float, 4>;
#endif

/// Moves `Chunk` bytes, and unless `IsExact` another chunk that ends at `size_bytes`. Both are read
/// first, since the two sides may overlap.
template <std::size_t Chunk, bool IsExact>
HWY_INLINE void move_bytes(std::byte* to, const std::byte* from, std::size_t size_bytes) {
  using Unit = std::conditional_t < Chunk<chunk_bytes, std::array<std::byte, Chunk>, Block>;
  constexpr std::size_t unit_count = Chunk / sizeof(Unit);
  const auto get_offset = [&](std::size_t n) {
    return n % unit_count * sizeof(Unit) + (n < unit_count ? 0 : size_bytes - Chunk);
  };
  [&]<std::size_t... N>(std::index_sequence<N...>) {
    const Unit units[] = {read<Unit>(from + get_offset(N))...};
    (write(to + get_offset(N), units[N]), ...);
  }(std::make_index_sequence<(IsExact ? 1 : 2) * unit_count>());
}

/// The elements from `count` to `padded_count` repeat the last one.
template <std::size_t Chunk, bool IsExact>
HWY_INLINE void copy_elements(Stream to, Stream from, std::size_t size_bytes, std::size_t count,
                              std::size_t padded_count) {
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < count; ++i)
    move_bytes<Chunk, IsExact>(to.at(i), from.at(i), size_bytes);
  for (std::size_t i = count; i < padded_count; ++i)
    move_bytes<Chunk, IsExact>(to.at(i), from.at(count - 1), size_bytes);
}

/// Calls `body(get_index)`, where that function reads the index of an element.
template <class Body>
HWY_INLINE void with_indices(const std::byte* first, const TransferParameters& parameters,
                             const Body& body) {
  const auto run_as = [&]<class Index>(Index /*type*/) {
    body([first, stride_bytes = parameters.index_stride_bytes](std::size_t i) -> std::size_t {
      return read<Index>(first + i * stride_bytes);
    });
  };
  if (parameters.index_bytes == 4) return run_as(std::uint32_t{});
  return parameters.index_bytes == 2 ? run_as(std::uint16_t{}) : run_as(std::uint8_t{});
}

template <Addressing A, std::size_t Chunk, bool IsExact>
void copy(const Stage& stage, const Tile& tile) {
  const auto& parameters = *stage.settings.as<const TransferParameters*>();
  const Stream to{tile.at(stage, 0), parameters.destination_stride_bytes};
  const Stream from{tile.at(stage, 1), parameters.source_stride_bytes};
  const std::size_t size_bytes = parameters.size_bytes;
  const std::size_t count = tile.count;
  const std::size_t padded_count = parameters.pads ? tile.padded_count : count;
  if constexpr (A == Addressing::strided) {
    copy_elements<Chunk, IsExact>(to, from, size_bytes, count, padded_count);
  } else {
    with_indices(tile.at(stage, 2), parameters, [&](const auto get_index) {
      for (std::size_t i = 0; i < count; ++i) {
        move_bytes<Chunk, IsExact>(to.at(A == Addressing::scatter ? get_index(i) : i),
                                   from.at(A == Addressing::gather ? get_index(i) : i), size_bytes);
      }
    });
    for (std::size_t i = count; i < padded_count; ++i)
      move_bytes<Chunk, IsExact>(to.at(i), to.at(count - 1), size_bytes);
  }
}

template <std::size_t Components>
void scatter_add(const Stage& stage, const Tile& tile) {
  const auto& parameters = *stage.settings.as<const TransferParameters*>();
  const Stream table{tile.at(stage, 0), parameters.destination_stride_bytes};
  const Stream terms{tile.at(stage, 1), parameters.source_stride_bytes};
  const auto factors = read<std::array<float, Components>>(tile.at(stage, 3));
  const std::size_t count = tile.count;
  with_indices(tile.at(stage, 2), parameters, [&](const auto get_index) {
    for (std::size_t i = 0; i < count; ++i) {
      std::byte* const entry = table.at(get_index(i));
      std::array<float, Components> sums;
      HWY_UNROLL(4)
      for (std::size_t c = 0; c < Components; ++c) {
        sums[c] = read<float>(entry + c * sizeof(float)) +
                  read<float>(terms.at(i) + c * sizeof(float)) * factors[c];
      }
      HWY_UNROLL(4)
      for (std::size_t c = 0; c < Components; ++c) write(entry + c * sizeof(float), sums[c]);
    }
  });
}

template <class Bits>
void collect(const Stage& stage, const Tile& tile) {
  const auto [count, is_negated] = stage.settings.as<CollectSettings>();
  const Bits sign = is_negated ? Bits{1} << (8 * sizeof(Bits) - 1) : 0;
  for (std::size_t i = 0; i < count; ++i)
    write(tile.at(stage, 0) + i * sizeof(Bits), read<Bits>(tile.at(stage, 1 + i)) ^ sign);
}

/// The versions of a copy: for each power of two, that size alone and then the sizes above it.
constexpr std::size_t version_count = 2 * std::bit_width(max_copy_bytes) - 1;

constexpr std::size_t get_version(std::size_t size_bytes) {
  return 2 * static_cast<std::size_t>(std::bit_width(size_bytes)) -
         ((size_bytes & (size_bytes - 1)) == 0 ? 2 : 1);
}

template <Addressing A>
constexpr auto copy_kernels = []<std::size_t... V>(std::index_sequence<V...>) {
  return std::array{copy<A, std::size_t{1} << V / 2, V % 2 == 0>...};
}(std::make_index_sequence<version_count>());

constexpr auto element_copiers = []<std::size_t... V>(std::index_sequence<V...>) {
  return std::array{copy_elements<std::size_t{1} << V / 2, V % 2 == 0>...};
}(std::make_index_sequence<version_count>());

/// Runs the last `count` elements before the end of a buffer, which are at most one group.
HWY_INLINE void run_group_on_copies(const Stage& stage, const Tile& tile, std::size_t first,
                                    std::size_t count) {
  RowSettings settings = stage.settings.as<RowSettings>();
  const TailFormat& tail = settings.parameters->tail;
  // Only the matrices at `port::second` are larger than a row of doubles.
  constexpr std::size_t block_strides_bytes[] = {2 * chunk_bytes, 2 * chunk_bytes, max_copy_bytes,
                                                 2 * chunk_bytes};
  alignas(64) std::byte blocks[max_group_size * (6 * chunk_bytes + max_copy_bytes)];
  std::byte* ports[stream_count + 1];
  std::byte* block = blocks;
  Stream output{};
  for (std::size_t p = 0; p < tail.port_count; ++p) {
    ports[p] = tile.at(stage, p);
    if (p == port::table) break;
    const Stream memory{ports[p] += first * settings.strides_bytes[p], settings.strides_bytes[p]};
    const std::size_t size_bytes = tail.sizes_bytes[p];
    if (size_bytes == 0) continue;
    assert(size_bytes <= block_strides_bytes[p]);
    const Stream copies{block, block_strides_bytes[p]};
    ports[p] = std::exchange(block, copies.at(max_group_size));
    settings.strides_bytes[p] = static_cast<std::uint16_t>(copies.stride_bytes);
    if (p == port::output) {
      output = memory;
    } else {
      element_copiers[get_version(size_bytes)](copies, memory, size_bytes, count, tail.group_size);
    }
  }
  stage.kernel({stage.kernel, 0, settings},
               {ports, tail.group_size, tail.group_size, 0, SIZE_MAX, tile.is_rounding_directed});
  if (const std::size_t size_bytes = tail.sizes_bytes[port::output]; size_bytes != 0) {
    element_copiers[get_version(size_bytes)](output, {blocks, block_strides_bytes[port::output]},
                                             size_bytes, count, count);
  }
}

}  // namespace

Kernel get_copy_kernel(Addressing addressing, std::size_t size_bytes) {
  assert(size_bytes >= 1 && size_bytes <= max_copy_bytes);
  using enum Addressing;
  constexpr std::array all = {&copy_kernels<strided>, &copy_kernels<gather>,
                              &copy_kernels<scatter>};
  return (*all[static_cast<std::size_t>(addressing)])[get_version(size_bytes)];
}

Kernel get_scatter_add_kernel(std::size_t component_count) {
  constexpr std::array all = {scatter_add<1>, scatter_add<2>, scatter_add<3>, scatter_add<4>};
  return all[component_count - 1];
}

Kernel get_collect_kernel(std::size_t number_bytes) {
  return number_bytes == 8 ? collect<std::uint64_t> : collect<std::uint32_t>;
}

void run_partial_tile(const Stage& stage, const Tile& tile) {
  const TailFormat& tail = stage.settings.as<RowSettings>().parameters->tail;
  const std::size_t safe_count = std::min(
      tile.count, tile.available - std::min<std::size_t>(tile.available, tail.unsafe_count));
  std::size_t done = safe_count & (0 - std::size_t{tail.group_size});
  if (done != 0)
    stage.kernel(stage, {tile.ports, done, done, tile.first, SIZE_MAX, tile.is_rounding_directed});
  for (; done < tile.count; done += tail.group_size)
    run_group_on_copies(stage, tile, done,
                        std::min<std::size_t>(tile.count - done, tail.group_size));
}

Kernel find_kernel(Isa isa, const KernelKey& key) {
  constexpr std::array tables = {&cast_kernels, &point_kernels, &direction_kernels};
  static_assert(tables.size() == families.size());
  for (std::size_t f = 0; f < families.size(); ++f) {
    if (const std::size_t index = families[f]->find(key); index < families[f]->size)
      return for_isa(*tables[f], isa)[index];
  }
  return nullptr;
}

}  // namespace mulcast::kernels::rows
