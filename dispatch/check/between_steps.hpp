// How the steps of a pass share memory: whether they may, and which views lie in the same records.
#pragma once

#include "dispatch/check/memory.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mulcast::dispatch {

/// A `Use` that can be kept.
struct Operand {
  View view;
  const Buffer* buffer;
  Role role;
  Name name;
  const Buffer* length;
  std::size_t step;
  Interval extent;
  /// Which of the buffers of a prepared pass it moves with, counting from 1. Else 0.
  std::size_t region = 0;
  std::uint8_t extra_count = 0;  ///< As in `Use`.
};

/// Fails if `out` belongs to an earlier step than the single value `uniform`, and writes a byte of
/// it.
Status check_read_after_write(Steps steps, const Operand& out, const Operand& uniform);

/// Checks the memory of each step and of each pair of steps, and lists their views by number.
Status check_memory(Steps steps, std::size_t count, std::vector<Operand>& operands,
                    Sharing& sharing);

/// Says that a view's records, or one of its planes, lie `offset_bytes` into those of another.
struct Placement {
  std::uint16_t view;
  std::uint32_t plane;
  std::int64_t offset_bytes = 0;
  bool has_stride = true;  ///< False if the two have different ones.
};

/// Views that lie in the same records get the same anchor, so that a plan loads and stores those
/// once and knows what an earlier step wrote. Equal tables and uniforms get the same one too.
struct Placements {
  std::vector<std::vector<Placement>> by_view;  ///< [view][plane]
  /// Whether views of different strides share bytes, which is right only for one element.
  bool needs_count_of_one = false;
};

Result<Placements> place(std::span<const Operand> operands, std::size_t count);

}  // namespace mulcast::dispatch
