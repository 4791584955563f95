// The interface of row kernels: stages that go from records to records in one loop.
//
// A *row* is the up to four components of one element, side by side in 128 bits, or in two such
// chunks for doubles. A vector holds one or two rows. Four vectors make a *group*, which is what a
// kernel takes at a time. Strides, offsets and formats are run-time values.
#pragma once

#include "kernels/common/codec.hpp"
#include "kernels/common/stage.hpp"
#include "kernels/rows/catalog.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace mulcast::kernels::rows {

inline constexpr std::size_t chunk_bytes = 16;
inline constexpr std::size_t max_group_size = 8;

/// The ports of every row stage. All but `table` are streams.
namespace port {
inline constexpr std::size_t output = 0;
inline constexpr std::size_t input = 1;
/// A factor; or the matrices, their indices, or the influences of a blend.
inline constexpr std::size_t second = 2;
/// An addend; or where a blend saves its matrices.
inline constexpr std::size_t third = 3;
inline constexpr std::size_t table = 4;
}  // namespace port
inline constexpr std::size_t stream_count = port::table;

/// The source of each byte of a chunk. `zero_byte` gives 0.
using ByteShuffle = std::array<std::uint8_t, chunk_bytes>;
inline constexpr std::uint8_t zero_byte = 0x80;

/// Where the chunks of a row lie in an element or an entry.
struct RowLayout {
  std::array<std::uint32_t, 2> offsets_bytes{};
  std::array<ByteShuffle, 2> shuffles{};
};

template <class T>
using Lanes = std::array<T, 4>;

/// The format of the four components. Each has its own constants, so one reader or writer serves
/// many formats.
struct RowFormat {
  /// Moves the bytes of each component to its lane, or in a writer from its lane.
  RowLayout layout{};
  /// In a reader, these isolate the code, which `steps` and `remainders` then scale.
  Lanes<std::int32_t> shifts{};
  Lanes<std::int32_t> masks{};
  Lanes<float> steps{};
  std::array<Lanes<float>, 2> remainders{};  ///< As in `Scale`.
  Lanes<float> minima{};
  /// The largest value in a reader, and the largest code in a writer.
  Lanes<float> maxima{};
  /// The range of an integer writer.
  std::int32_t low = 0;
  std::int32_t high = 0;
  /// For the readers and writers of planes. An absent field has no bits.
  Lanes<Field> fields{};
};

/// How the numbers of a blended entry make up the rows of a matrix.
enum class EntryForm : std::uint8_t {
  rows,
  short_rows,  ///< Four rows of three.
  columns,
  short_columns,  ///< Three columns of four.
};

struct MatrixFormat {
  std::array<RowLayout, 4> lines{};
  /// If `columns`, the `lines` are transposed when they are saved.
  EntryForm form = EntryForm::rows;
  std::uint8_t influence_count = 0;
  /// How many rows of a blend are kept for later stages.
  std::uint8_t saved_row_count = 0;
  std::uint32_t index_mask = 0;
  std::size_t entry_stride_bytes = 0;
};

/// What `run_partial_tile` needs. A size of 0 marks a stream that holds whole groups.
struct TailFormat {
  std::array<std::uint8_t, stream_count> sizes_bytes{};
  std::uint8_t port_count = 0;
  std::uint8_t group_size = 0;
  /// In how many elements at the end of a buffer a load or a store would pass the last component.
  std::uint8_t unsafe_count = 0;
};

struct Parameters {
  TailFormat tail{};
  /// Of each element. More than its size if the excess is overwritten later.
  std::uint8_t store_bytes = 0;
  /// Of the output, or of the weights before `complete_weights`.
  std::uint8_t component_count = 0;
  bool rounds_to_nearest = false;
  RowFormat input{};
  RowFormat output{};
  RowLayout second{};
  RowLayout third{};
  MatrixFormat matrix{};
  KernelKey key{};
  const char* name = nullptr;  ///< For `explain`, of a stage that has no key.
};

struct RowSettings {
  const Parameters* parameters;
  std::array<std::uint16_t, stream_count> strides_bytes;
};

/// The bytes of one element in the influences of a blend, for every four influences: their 64-bit
/// offsets from the table, and their float weights.
inline constexpr std::size_t influence_block_bytes = 3 * chunk_bytes;

/// The type of the numbers in a table.
enum class EntryType : std::uint8_t { floats, halves, doubles };

/// The stages that leave matrices or influences in scratch, at `port::output`. The settings are
/// `RowSettings`.
struct MatrixKernels {
  std::size_t group_size;
  /// [is double][is indexed]. `port::second` holds the matrices, or their indices.
  std::array<std::array<Kernel, 2>, 2> save;
  /// [entry type][has four influences]. `port::second` holds the influences.
  std::array<std::array<Kernel, 2>, 3> blend;
  /// [has normalized weights]. `port::input` holds up to four weights, and `port::second` their
  /// indices. `component_count` is the number of influences before them.
  std::array<Kernel, 2> prepare_influences;
  /// The same inputs. Raises `Extremes::high` to the largest index whose weight is not 0.
  std::array<Kernel, 2> find_max_index;
  /// Follows the influences through the table of indices at `port::input`, which they were
  /// prepared for.
  Kernel remap_influences;
};

using FamilyKernels = std::array<Kernel, std::tuple_size_v<decltype(Family::keys)>>;

/// The scalar ISA has no rows, so its kernels are null.
extern const PerIsa<MatrixKernels> matrix_kernels;
extern const PerIsa<FamilyKernels> cast_kernels;
extern const PerIsa<FamilyKernels> point_kernels;
extern const PerIsa<FamilyKernels> direction_kernels;

/// Null if the catalog or `isa` has no such kernel.
[[nodiscard]] Kernel find_kernel(Isa isa, const KernelKey& key);

/// Runs a tile that ends in a partial group or too near the end of a buffer. The last elements go
/// through blocks on the stack and the same kernel.
void run_partial_tile(const Stage& stage, const Tile& tile);

}  // namespace mulcast::kernels::rows
