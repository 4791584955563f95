// What the planner makes of a pass: one launch of a packed kernel, or a pipeline of stages. A plan
// holds no address and no count, so it serves any buffers that are laid out alike.
#pragma once

#include "dispatch/check/indices.hpp"
#include "dispatch/lower/costs.hpp"
#include "kernels/common/cache.hpp"
#include "kernels/common/stage.hpp"
#include "kernels/packed/packed.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::dispatch {

/// The most scratch memory that a thread takes on its stack, and what a pipeline with loops takes,
/// since their bodies need scratch of their own.
inline constexpr std::size_t scratch_bytes = std::size_t{16} << 10U;
inline constexpr std::size_t outer_scratch_bytes = std::size_t{2} << 10U;

/// The block of a filled output has a spare line in front, which holds the end of the last tile,
/// and one behind, for the excess of a wide store.
inline constexpr std::size_t block_padding_bytes = 2 * kernels::cache_line_bytes;

/// The bases that every pipeline starts with.
namespace base {
inline constexpr std::uint16_t scratch = 0;
inline constexpr std::uint16_t constants = 1;
inline constexpr std::uint16_t extremes = 2;
inline constexpr std::uint16_t context = 3;
inline constexpr std::uint16_t first_in_memory = 4;
}  // namespace base

/// An address in the caller's memory, which a run finds from the buffer of a view.
struct Base {
  enum class Kind : std::uint8_t {
    anywhere,
    count,  ///< The address of the buffer's `count`.
    /// A plane that stages read or write where it lies, in whole vectors.
    plane_in,
    plane_out,
    records_out,  ///< Every byte of every record is written, in ascending order.
    /// The same in any order. The stages write to a block in scratch, which the run then copies.
    staged_out,
  };

  std::uint16_t view;
  Kind kind;
  bool is_read;
  std::uint32_t plane;
  std::int64_t offset_bytes;
  std::size_t stride_bytes;  ///< How far it moves with each element.

  [[nodiscard]] bool is_plane() const { return kind == Kind::plane_in || kind == Kind::plane_out; }
  [[nodiscard]] bool is_filled() const { return kind >= Kind::plane_out; }
  [[nodiscard]] bool is_staged() const { return kind == Kind::staged_out; }
  friend bool operator==(const Base&, const Base&) = default;
};

/// An address that a stage reads or writes: an offset from one of the bases.
struct Port {
  std::uint16_t base;
  std::uint16_t offset_bytes;
};

/// A port that does not lie in scratch.
struct Relocation {
  std::uint16_t port_index;
  Port port;
  std::size_t stride_bytes;  ///< That of its base, or 0 if that is staged.
};

/// For `explain`.
struct Label {
  StageKind kind;
  std::uint16_t results;
  std::uint16_t operands;
};

/// The tile of a pipeline that needs none.
inline constexpr std::size_t whole_parts = std::size_t{1} << 30U;

struct Pipeline {
  /// The first `once` run on one vector, for what is the same in all elements. The next `fills`
  /// spread that over a tile. The rest run on each tile.
  std::span<const kernels::Stage> stages;
  std::uint16_t once = 0;
  std::uint16_t fills = 0;
  const Label* labels = nullptr;
  /// The offset in scratch of each port in words, but for those that have relocations. It is padded
  /// to whole vectors of addresses.
  std::span<const std::uint16_t> offsets;
  std::span<const Relocation> relocations;
  std::size_t moving_relocation_count = 0;  ///< They come first.
  std::span<const Base> bases;              ///< From `base::first_in_memory` on.
  const std::uint64_t* constants = nullptr;

  Isa isa = Isa::scalar;
  std::size_t lanes = 1;
  std::size_t tile = 0;
  /// The scratch that its stages use. The run keeps the addresses of ports and bases in front of
  /// that, and blocks for short or streamed tiles behind.
  std::size_t stage_bytes = 0;
  std::size_t scratch_bytes = 0;  ///< The least for all three.
  /// For each element: the bytes of the bases that are planes, that are filled, and that are
  /// staged.
  std::size_t plane_bytes = 0;
  std::size_t filled_bytes = 0;
  std::size_t staged_bytes = 0;
  Cost cost = 0;
  bool has_loops = false;
  /// Whether computing an element twice does no harm.
  bool may_repeat = false;

  [[nodiscard]] std::size_t address_bytes() const {
    return ((base::first_in_memory + bases.size() + offsets.size()) * sizeof(void*) + 63) / 64 * 64;
  }
};

/// One side of a cast of large structs or arrays.
struct Side {
  enum class Kind : std::uint8_t { view, plane, staging };
  Kind kind = Kind::view;
  bool in_planes = false;
  /// Whether a plane of indices says which record or entry each element takes.
  bool is_indexed = false;
  std::uint16_t view = 0;
  std::size_t stride_bytes = 0;
};

/// The entries of an array. Steps are in bytes, or in planes for a side that has those.
struct Repeat {
  std::size_t length;
  std::size_t to_step;
  std::size_t from_step;
};

/// A few components, which recur in each entry of the arrays around them.
struct Block {
  Pipeline body;  ///< Its view 0 is the destination, and its view 1 the source.
  /// How many entries the body runs on at once. If 0, it runs on the elements.
  std::size_t length;
  std::span<const Repeat> repeats;  ///< The other arrays.
};

/// The settings of the stage that casts large structs or arrays.
struct Loop {
  struct Copy {
    Side to;
    Side from;
    std::span<const Block> blocks;
  };
  /// In place, the first of two copies takes each source element to a staging buffer.
  std::span<const Copy> copies;
};

/// A whole pass that is one kernel.
struct Launch {
  kernels::DirectKernel kernel = nullptr;
  /// The views in the kernel's order. That of the output is 0.
  std::uint16_t x_view = 0;
  std::uint16_t y_view = 0;
  std::uint16_t index_view = 0;
  bool x_is_table = false;
  bool y_is_table = false;
  std::uint8_t index_bytes = 0;
};

/// An output below this size runs as one part.
inline constexpr std::size_t short_bytes = std::size_t{8} << 10U;

struct Plan {
  Launch launch;
  /// Up to this count, the launch is all there is to a run. 0 if it never is.
  std::size_t short_count = 0;
  const Pipeline* pipeline = nullptr;  ///< Null if the launch serves every count.

  std::span<const IndexRule> rules;
  bool is_ordered = false;  ///< Whether any rule orders reads or writes.
  /// Writes nothing. It resolves textures, and finds the largest index that each rule really uses.
  const Pipeline* validation = nullptr;
  /// Stores the bounds, when all elements are done.
  const Pipeline* finish = nullptr;
  std::size_t extremum_count = 0;  ///< Of all bounds.
  bool finds_textures = false;
  Heading heading{};  ///< For the errors of textures.
  std::size_t staging_bytes = 0;

  Isa isa = Isa::scalar;
  bool in_place = false;
  /// A pass that treats all components alike runs on them as scalars, this many to an element.
  std::size_t scalars = 1;
  std::size_t element_bytes = 1;  ///< What an element brings into the cache.
  std::size_t element_picoseconds = 1;
  /// An output with no gaps, on whose cache lines parts should start. A stride of 0 is none.
  Base aligned{};
};

}  // namespace mulcast::dispatch
