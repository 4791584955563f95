#include "dispatch/lower/rows/formats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mulcast::dispatch {
namespace {

using rows::Reader;
using rows::Writer;

/// Below the value of the lowest code of any snorm field, which has at least 2 bits.
constexpr float below_lowest_snorm = -2;

template <auto... Items>
constexpr std::array item_list = {Items...};

bool has_sign(Encoding encoding) {
  return encoding == Encoding::snorm || encoding == Encoding::signed_integer;
}

/// The bits of `slot`, counted from its port.
kernels::Field get_field(const Slot& slot) {
  const auto [shift, width] = ir::get_field_bits(slot);
  return {static_cast<std::uint8_t>(8 * slot.offset_bytes + shift), width};
}

/// Sets the constants of the readers and writers of planes, whose words have 32 bits.
void fill_fields(const RowOperand& operand, bool keeps_w_code, rows::RowFormat& format) {
  const Format& info = format_of(operand.get_component());
  for (std::size_t lane = 0; lane < operand.count; ++lane) {
    format.fields[lane] = get_field(operand.slots[lane]);
    format.fields[lane].shift %= 32;
    format.minima[lane] = has_sign(info.encoding) ? -1 : 0;
  }
  if (info.encoding == Encoding::octahedral)
    format.fields = {{{0, info.field_bits[0]}, {info.field_bits[0], info.field_bits[1]}}};
  // A coder is made for an absent w too.
  if (format.fields[3].bits == 0) format.fields[3] = {0, 2};
  if (keeps_w_code && info.encoding == Encoding::snorm) format.minima[3] = below_lowest_snorm;
}

}  // namespace

bool RowOperand::is_natural() const {
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Slot& slot = slots[lane];
    if (is_packed(slot.component) ? slot.field != lane || slot.offset_bytes != 0
                                  : slot.offset_bytes != lane * size_bytes(slot.component))
      return false;
  }
  return true;
}

bool RowOperand::is_plain(bool is_double) const {
  return get_component() == (is_double ? Component::float64 : Component::float32) && is_natural();
}

bool RowOperand::is_dense() const {
  std::uint64_t bytes_present = 0;
  for (const Slot& slot : std::span(slots).first(count))
    bytes_present |= ((std::uint64_t{1} << size_bytes(slot.component)) - 1) << slot.offset_bytes;
  return bytes_present == (std::uint64_t{1} << port.size_bytes) - 1;
}

RowOperand make_natural_operand(RowPort port, Component component, std::size_t count) {
  RowOperand operand{port, static_cast<std::uint8_t>(count)};
  const std::size_t step_bytes = is_packed(component) ? 0 : size_bytes(component);
  for (std::size_t lane = 0; lane < count; ++lane) {
    operand.slots[lane] = {static_cast<std::uint32_t>(lane * step_bytes),
                           0,
                           component,
                           static_cast<std::uint8_t>(lane),
                           1,
                           true};
  }
  operand.port.size_bytes =
      static_cast<std::uint8_t>((count - 1) * step_bytes + size_bytes(component));
  return operand;
}

LaneOffsets get_lane_offsets(const RowOperand& operand) {
  LaneOffsets offsets{no_offset, no_offset, no_offset, no_offset};
  for (std::size_t lane = 0; lane < operand.count; ++lane)
    offsets[lane] = static_cast<std::int16_t>(operand.slots[lane].offset_bytes);
  return offsets;
}

std::optional<rows::RowLayout> make_row_layout(const LaneOffsets& offsets, std::size_t number_bytes,
                                               std::size_t lane_bytes, std::size_t end_bytes) {
  const std::size_t lanes_per_chunk = rows::chunk_bytes / lane_bytes;
  rows::RowLayout layout;
  for (rows::ByteShuffle& shuffle : layout.shuffles) shuffle.fill(rows::zero_byte);
  for (std::size_t chunk = 0; chunk * lanes_per_chunk < offsets.size(); ++chunk) {
    const auto lanes = std::span(offsets).subspan(chunk * lanes_per_chunk,
                                                  std::min(lanes_per_chunk, offsets.size()));
    if (std::ranges::max(lanes) == no_offset) continue;
    std::size_t start = end_bytes - rows::chunk_bytes;
    for (const std::int16_t offset : lanes) {
      if (offset != no_offset) start = std::min(start, static_cast<std::size_t>(offset));
    }
    layout.offsets_bytes[chunk] = static_cast<std::uint32_t>(start);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (lanes[lane] == no_offset) continue;
      const std::size_t first = static_cast<std::size_t>(lanes[lane]) - start;
      if (first + number_bytes > rows::chunk_bytes) return std::nullopt;
      for (std::size_t byte = 0; byte < number_bytes; ++byte)
        layout.shuffles[chunk][lane * lane_bytes + byte] = static_cast<std::uint8_t>(first + byte);
    }
  }
  return layout;
}

std::optional<rows::RowLayout> make_stream_layout(const RowOperand& operand) {
  const std::size_t bytes = size_bytes(operand.get_component());
  const auto layout = make_row_layout(get_lane_offsets(operand), bytes, bytes,
                                      std::max(4 * bytes, rows::chunk_bytes));
  return layout && layout->offsets_bytes[0] == 0 ? layout : std::nullopt;
}

std::span<const Reader> get_readers(const RowOperand& input) {
  const Component component = input.get_component();
  const Format& format = format_of(component);
  if (component == Component::float64) return item_list<Reader::doubles>;
  if (input.port.size_bytes > rows::chunk_bytes || format.bytes == 8) return {};
  const bool is_word = input.port.size_bytes <= 4 && input.count >= 3 && input.is_natural();
  switch (format.encoding) {
    case Encoding::floating:
      if (is_packed(component)) return item_list<Reader::small_floats>;
      if (component == Component::float16) return item_list<Reader::halves>;
      return item_list<Reader::floats>;
    case Encoding::signed_integer:
    case Encoding::unsigned_integer:
      if (is_packed(component)) return item_list<Reader::bit_fields>;
      if (component == Component::uint32) return item_list<Reader::uints>;
      return item_list<Reader::integers>;
    case Encoding::snorm:
      if (is_word && is_packed(component)) return item_list<Reader::snorm_word, Reader::bit_fields>;
      if (is_word) return item_list<Reader::snorm_word, Reader::normalized>;
      [[fallthrough]];
    case Encoding::unorm:
      if (is_packed(component)) return item_list<Reader::bit_fields>;
      return item_list<Reader::normalized>;
    case Encoding::srgb:
      return item_list<Reader::srgb>;
    case Encoding::octahedral:
      return item_list<Reader::octahedral>;
    default:
      return {};
  }
}

std::span<const Writer> get_writers(const RowOperand& output) {
  const Component component = output.get_component();
  const Format& format = format_of(component);
  if (output.port.kind == RowPort::Kind::extremes) return item_list<Writer::bounds>;
  if (!output.is_natural() || (is_packed(component) && output.count != format.packed_components))
    return {};
  switch (format.encoding) {
    case Encoding::floating:
      if (is_packed(component)) return item_list<Writer::small_floats>;
      if (component == Component::float16) return item_list<Writer::halves>;
      if (component == Component::float64) return item_list<Writer::doubles>;
      return item_list<Writer::floats>;
    case Encoding::signed_integer:
    case Encoding::unsigned_integer:
      if (is_packed(component) || format.bytes == 8) return {};
      return item_list<Writer::integers>;
    case Encoding::snorm:
      if (is_packed(component)) return item_list<Writer::snorm_word>;
      if (output.count < 3) return item_list<Writer::normalized>;
      if (format.bytes == 2) return item_list<Writer::normalized, Writer::snorm_words>;
      return item_list<Writer::normalized, Writer::snorm_word>;
    case Encoding::unorm:
      if (is_packed(component)) return item_list<Writer::unorm_word>;
      return item_list<Writer::normalized>;
    case Encoding::srgb:
      return item_list<Writer::srgb>;
    case Encoding::octahedral:
      return item_list<Writer::octahedral>;
    default:
      return {};
  }
}

bool can_select(const rows::KernelKey& key) {
  if (key.reader == (key.is_double ? Reader::doubles : Reader::floats))
    return !is_product(key.operation);
  return !key.is_double && key.reader != Reader::halves && !reads_planes(key.reader);
}

std::size_t get_load_bytes(const rows::KernelKey& key) {
  if (key.reader == Reader::halves) return rows::chunk_bytes / 2;
  return key.reader == Reader::doubles ? 2 * rows::chunk_bytes : rows::chunk_bytes;
}

void fill_input_format(const RowOperand& input, Reader reader, bool keeps_w_code,
                       rows::RowFormat& format) {
  if (reader == Reader::floats || reader == Reader::doubles) {
    format.layout = make_stream_layout(input).value_or(rows::RowLayout{});
    return;
  }
  fill_fields(input, keeps_w_code, format);
  if (reader == Reader::halves || reads_planes(reader)) return;

  const Encoding encoding = format_of(input.get_component()).encoding;
  const bool is_fraction = encoding == Encoding::unorm || encoding == Encoding::snorm;
  rows::ByteShuffle& shuffle = format.layout.shuffles[0];
  shuffle.fill(rows::zero_byte);
  for (std::size_t lane = 0; lane < input.count; ++lane) {
    const kernels::Field field = get_field(input.slots[lane]);
    const std::size_t byte_count = (field.shift % 8U + field.bits + 7U) / 8U;
    // A whole signed number goes to the top of its lane at once. A bit field is shifted there.
    const bool is_at_top = has_sign(encoding) && reader != Reader::bit_fields;
    for (std::size_t byte = 0; byte < byte_count; ++byte) {
      shuffle[4 * lane + (is_at_top ? 4 - byte_count : 0) + byte] =
          static_cast<std::uint8_t>(field.shift / 8U + byte);
    }
    const int position = has_sign(encoding) ? 32 - field.bits : field.shift % 8;
    format.shifts[lane] = position - field.shift % 8;
    format.masks[lane] =
        static_cast<std::int32_t>(((std::uint64_t{1} << field.bits) - 1) << position);

    const float unit = std::ldexp(1.F, -position);
    if (is_fraction) {
      const auto scale = kernels::Scale::make(field.bits - (has_sign(encoding) ? 1 : 0));
      format.steps[lane] = scale.step * unit;
      for (const std::size_t mode : {0U, 1U})
        format.remainders[mode][lane] = scale.remainders[mode] * unit;
      format.maxima[lane] = 1;
    } else {
      format.steps[lane] = unit;
      format.maxima[lane] = std::numeric_limits<float>::max();
      format.minima[lane] = std::numeric_limits<float>::lowest();
    }
  }
}

void fill_output_format(const RowOperand& output, bool keeps_w_code, rows::RowFormat& format) {
  const Format& info = format_of(output.get_component());
  if (info.bytes > 4) return;
  fill_fields(output, keeps_w_code, format);
  if (is_packed(output.get_component())) return;

  const int magnitude_bits = 8 * info.bytes - (has_sign(info.encoding) ? 1 : 0);
  format.high = static_cast<std::int32_t>((std::uint64_t{1} << std::min(magnitude_bits, 31)) - 1);
  // An `int` keeps its bits in a `uint`.
  format.low = has_sign(info.encoding) || info.bytes == 4 ? -format.high - 1 : 0;
  format.maxima.fill(static_cast<float>(format.high));
  for (std::size_t byte = 0; byte < output.port.size_bytes; ++byte)
    format.layout.shuffles[0][byte] =
        static_cast<std::uint8_t>(byte / info.bytes * 4 + byte % info.bytes);
}

}  // namespace mulcast::dispatch
