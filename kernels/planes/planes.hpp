// The kernels that pipelines are made of, with the ports and the settings of each. An entry is null
// where an ISA has no such kernel.
#pragma once

#include "kernels/common/codec.hpp"
#include "kernels/common/extrema.hpp"
#include "kernels/common/stage.hpp"

#include <mulcast/formats.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::kernels {

// ---- Load and store: between records in memory and planes of their words ----

/// The settings of every load and store.
struct Transfer {
  std::uint64_t stride_bytes : 48 = 0;
  /// In a load that is wider than its data: how many of its bytes exist in the last element, and
  /// how many elements at the end of the buffer must therefore be copied out first.
  std::uint64_t last_bytes : 8 = 0;
  std::uint64_t copied_elements : 8 = 0;
  /// A bit for each byte that a masked piece touches.
  std::uint64_t mask = 0;
};

/// Each moves the same few bytes of every element. `memory` is the piece in the first element, and
/// `addresses` a plane with its address in each, to which `stride_bytes` is added.
struct PieceKernels {
  Kernel load = nullptr;     ///< Ports: a plane for each word; memory.
  Kernel gather = nullptr;   ///< Ports: a plane for each word; addresses.
  Kernel store = nullptr;    ///< Ports: memory; a plane for each word.
  Kernel scatter = nullptr;  ///< Ports: addresses; a plane for each word.
};

/// [mask]: those bytes of one word. Bytes that are not loaded are 0.
extern const std::array<PieceKernels, 16> word_kernels;

inline constexpr std::size_t most_piece_words = 16;

struct Pieces {
  std::array<PieceKernels, most_piece_words + 1> whole;   ///< [words]
  std::array<PieceKernels, most_piece_words + 1> masked;  ///< [words]: only `Transfer::mask`.
};

inline constexpr std::size_t most_record_words = 16;

/// The settings of `RecordKernels::store`. In scratch it fills the spare lanes' records too.
enum class Target : std::uint8_t { memory, scratch };

/// Records that follow each other with no gap, in whole vectors. Ports: as for pieces.
struct RecordKernels {
  Kernel load = nullptr;
  Kernel store = nullptr;
};

struct Records {
  std::size_t lanes;  ///< The words in a vector.
  /// [words]: with a plane for each word, or for each 64-bit number.
  std::array<RecordKernels, most_record_words + 1> of_words;
  std::array<RecordKernels, most_record_words + 1> of_pairs;
  /// Copies records that were put together in scratch. Ports: memory; the records.
  Kernel store_lines;
  /// Copies whole lines, past the cache. `to` starts a line.
  void (*stream)(std::byte* to, const std::byte* from, std::size_t bytes);
  /// `memcpy`, in ascending order.
  void (*copy)(std::byte* to, const std::byte* from, std::size_t bytes);
  /// The same, followed by zeros up to `padded_bytes`, which is whole vectors.
  void (*pad)(std::byte* to, const std::byte* from, std::size_t bytes, std::size_t padded_bytes);
  /// `addresses[i] = start + offsets[i] * word_bytes`, which a run does for all its ports. Their
  /// number is a multiple of 8.
  void (*offset)(std::byte** addresses, std::byte* start, std::span<const std::uint16_t> offsets);
};

// ---- Decode and encode: between the fields of a word and planes of 32-bit numbers ----

using Fields = std::array<Field, 4>;

/// Settings: `Fields`.
struct FieldKernels {
  /// [codec][fields - 1]. Ports: the numbers; the word.
  std::array<std::array<Kernel, 4>, codec_count> decode;
  /// [codec][fields - 1]. Ports: the word, whose other bits are 0; the numbers.
  std::array<std::array<Kernel, 4>, codec_count> encode;
  Kernel unfold_octahedron;  ///< Ports: x, y and z, not normalized; u and v.
  Kernel fold_octahedron;    ///< Ports: u and v; x, y and z.
};

// ---- Convert: between planes of whole numbers ----

/// Whether a type cast leaves the bits as they are.
constexpr bool same_bits(Component from, Component to) {
  const bool wraps = is_integer(from) && is_integer(to) && format_of(from).bytes >= 4 &&
                     format_of(from).bytes == format_of(to).bytes;
  return (from == to && !is_bool(from)) || wraps;
}

/// The components that a plane can hold come before the packed formats.
inline constexpr auto plane_components = static_cast<std::size_t>(Component::unorm10_10_10_2);

/// Ports: out; in.
struct Conversions {
  /// [from][to]. Null for the same bits, and for pairs that go through a third type. Settings: how
  /// many numbers an element has after its first, a `size_t`.
  std::array<std::array<Kernel, plane_components>, plane_components> cast;
  std::array<Kernel, 4> copy;  ///< [log2 of the bytes of a number]
  std::array<Kernel, 2> fill;  ///< [8 bytes]: with the first number of `in`.
  Kernel join;                 ///< Ports: 64-bit numbers; their low words, their high words.
  Kernel split;                ///< Ports: the low words, the high words; 64-bit numbers.

  [[nodiscard]] Kernel between(Component from, Component to) const {
    return cast[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)];
  }
};

// ---- Compute ----

/// [float, 32-bit integer, double]. Signed sums and products have the bits of unsigned ones.
template <class T>
using ByNumber = std::array<T, 3>;

template <class T>
constexpr const T& for_number(const ByNumber<T>& table, Component component) {
  return table[component == Component::float64 ? 2 : (is_integer(component) ? 1 : 0)];
}

/// A row of `inner` numbers times a matrix of `inner` rows and `columns` columns.
struct ProductShape {
  enum Form : std::uint8_t {
    one_row,
    /// The row ends in an implied 1, for which the matrix has a row more.
    point,
    /// One row, whose result is given the length 1.
    normalized,
    /// Several rows, which share each load of a varying matrix.
    two_rows,
    three_rows,
    four_rows,
    forms,
  };

  int inner = 1;
  int columns = 1;
  Form form = one_row;
  bool uniform = false;  ///< Whether only the first number of each plane of the matrix counts.
  bool fused = false;

  static constexpr int count = 16 * forms * 4;
  [[nodiscard]] constexpr int number() const {
    return (((fused ? 2 : 0) + (uniform ? 1 : 0)) * forms + form) * 16 + (inner - 1) * 4 + columns -
           1;
  }
  static constexpr ProductShape from(int number) {
    const int kind = number / 16 / forms;
    return {number / 4 % 4 + 1, number % 4 + 1, static_cast<Form>(number / 16 % forms),
            kind % 2 == 1, kind / 2 == 1};
  }
};

/// [number][shape]. Ports: the results; the rows, the matrix; each row by row.
using Products = ByNumber<std::array<Kernel, ProductShape::count>>;

/// Ports: the results; the operands.
struct Arithmetic {
  ByNumber<Kernel> add;
  ByNumber<Kernel> subtract;
  ByNumber<Kernel> divide;
  ByNumber<Kernel> round;                     ///< To the nearest integer, ties to even.
  ByNumber<std::array<Kernel, 5>> normalize;  ///< [number][components]
  /// Ports: three rows of three; a quaternion, three scales.
  ByNumber<Kernel> rotation;
  /// A double within a float's rounding error of a whole number becomes that number.
  ByNumber<Kernel> snap;
  /// [8 bytes]. Ports: out; an `int` that chooses the first if it is negative, the two choices.
  std::array<Kernel, 2> choose;
  /// A plane of `int` that is negative where a number is 0.
  ByNumber<Kernel> mark_zero;
  /// [float, int, uint, double]. Ports: `Extremes`; the numbers.
  std::array<Kernel, 4> extend;
};

// ---- Look up ----

/// One for each size of index: 1, 2 and 4 bytes.
template <class T>
using ByIndexSize = std::array<T, 3>;

/// The settings of `Lookups::locate`.
struct Location {
  std::uint64_t stride_bytes = 0;
  std::uint32_t shift = 0;  ///< Of the index in its word.
  std::uint32_t mask = ~0U;
};

/// The settings of `Lookups::spread`.
struct Spreading {
  std::uint64_t stride_bytes = 0;
  std::uint32_t count_bytes = 0;
  std::uint32_t holds_offsets = 0;  ///< Instead of counts.
};

/// The settings of `Lookups::blend`.
struct Blending {
  std::uint64_t influences = 0;
  std::uint64_t offset_bytes = 0;  ///< Of the first float that is summed, from each address.
};

struct Lookups {
  /// [has weights]. Ports: 64-bit addresses; the words that hold the indices, float weights if it
  /// has any, the table, its `size_t` count.
  std::array<Kernel, 2> locate;
  /// [words / 4 - 1][influences, or 0 for more than 4]: weighted sums of 4, 8, 12 or 16 floats.
  /// Ports: the sums; an address and a weight for each influence.
  std::array<std::array<Kernel, 5>, 4> blend;
  /// Raises `Extremes::high` to the largest index whose weight is not 0. Ports: `Extremes`, the
  /// words that hold the indices, float weights. Settings: `Location`.
  Kernel find_max_index;
  /// The element's number over a divisor. Ports: `uint`s; the divisor, a nonzero `size_t`.
  Kernel count_up;
  /// Starts the cursor of `spread`. Ports: the cursor, which takes up to 64 bytes.
  Kernel reset_cursor;
  /// The entry that serves each element. Ports: `uint`s; the cursor, which is kept from tile to
  /// tile, the counts or the offsets, and the number of entries. This and `count_up` repeat the
  /// last element in the spare lanes.
  Kernel spread;
  /// The largest index, without its sign, in `count` elements of `width` adjacent ones.
  ByIndexSize<std::size_t (*)(Stream indices, std::size_t count, std::size_t width)> largest;
};

extern const PerIsa<Pieces> pieces;
extern const PerIsa<Records> records;
extern const PerIsa<FieldKernels> fields;
extern const PerIsa<Conversions> conversions;
extern const PerIsa<Products> products;
extern const PerIsa<Arithmetic> arithmetic;
extern const PerIsa<Lookups> lookups;

}  // namespace mulcast::kernels
