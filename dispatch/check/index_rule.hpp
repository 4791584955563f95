// The conditions that the indices, counts and parents of one lookup must meet.
#pragma once

#include "dispatch/step.hpp"

#include <cstddef>
#include <cstdint>

namespace mulcast::dispatch {

/// The buffer of each view of a pass, by its number.
using Buffers = const Buffer* const*;

/// What must hold of one lookup. It names buffers by their numbers, so a plan can keep it.
struct IndexRule {
  Heading heading;
  Lookup::Kind kind;
  std::uint8_t index_bytes;
  std::uint8_t width;
  bool is_signed;
  bool is_weighted;
  /// Whether an earlier step writes the indices, so that memory does not hold them yet.
  bool is_forwarded;
  /// Whether the indices are themselves a table.
  bool is_inner;
  /// Whether each element writes what later ones read, as with `parent`, or what they write too.
  bool orders_reads;
  bool orders_writes;
  std::uint16_t indices;
  std::uint16_t entries;  ///< The view whose count the table has.
  const char* operand;

  [[nodiscard]] Indices in(Buffers buffers) const {
    return {*buffers[indices], index_bytes, width, is_signed};
  }
  /// Every valid index is below this, when it is read without its sign.
  [[nodiscard]] std::uint64_t limit(Buffers buffers) const;
  /// `index` was read without its sign.
  [[nodiscard]] Status out_of_range(Buffers buffers, std::uint64_t index,
                                    std::size_t element) const;
};

}  // namespace mulcast::dispatch
