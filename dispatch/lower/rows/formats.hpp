// Turns the slots of up to four components into the lane constants of a reader or a writer.
#pragma once

#include "dispatch/lower/rows/stages.hpp"

#include <optional>
#include <span>

namespace mulcast::dispatch {

/// Up to four components of one type. The offsets of the slots count from the port.
struct RowOperand {
  RowPort port{};
  std::uint8_t count = 0;
  std::array<Slot, 4> slots{};

  [[nodiscard]] Component get_component() const { return slots[0].component; }
  /// Whether the components are adjacent and in order, from the start of the port or the word.
  [[nodiscard]] bool is_natural() const;
  /// Whether they are natural, and `float` or `double` as `is_double` says.
  [[nodiscard]] bool is_plain(bool is_double) const;
  /// Whether no byte between the first and the last is a gap.
  [[nodiscard]] bool is_dense() const;
};

/// `count` adjacent `component`s at `port`.
[[nodiscard]] RowOperand make_natural_operand(RowPort port, Component component, std::size_t count);

/// The offset of each lane, or `no_offset` for a lane that is 0.
using LaneOffsets = std::array<std::int16_t, 4>;
inline constexpr std::int16_t no_offset = -1;

[[nodiscard]] LaneOffsets get_lane_offsets(const RowOperand& operand);

/// The loads that bring numbers of `number_bytes` to lanes of `lane_bytes`, and end at or before
/// `end_bytes`. Fails if the numbers of one chunk lie more than 16 bytes apart.
[[nodiscard]] std::optional<rows::RowLayout> make_row_layout(const LaneOffsets& offsets,
                                                             std::size_t number_bytes,
                                                             std::size_t lane_bytes,
                                                             std::size_t end_bytes);

/// The layout by which a `NumberReader` reads the floats or doubles of `operand`.
[[nodiscard]] std::optional<rows::RowLayout> make_stream_layout(const RowOperand& operand);

/// The readers that can decode `input`, the best first. There may be none.
[[nodiscard]] std::span<const rows::Reader> get_readers(const RowOperand& input);
/// The same for `output`, which is dense.
[[nodiscard]] std::span<const rows::Writer> get_writers(const RowOperand& output);

/// Whether `reader` takes the components of its input in any order.
[[nodiscard]] bool can_select(const rows::KernelKey& key);
/// How many bytes of each element the reader of `key` loads.
[[nodiscard]] std::size_t get_load_bytes(const rows::KernelKey& key);

/// With `keeps_w_code`, the lowest snorm code of the fourth component survives decoding and
/// encoding, as it does in a copy.
void fill_input_format(const RowOperand& input, rows::Reader reader, bool keeps_w_code,
                       rows::RowFormat& format);
void fill_output_format(const RowOperand& output, bool keeps_w_code, rows::RowFormat& format);

}  // namespace mulcast::dispatch
