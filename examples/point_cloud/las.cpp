#include "las.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <format>
#include <random>

namespace mc = mulcast;

namespace {

static_assert(std::endian::native == std::endian::little, "LAS is little-endian");

/// A member of the header, at its offset in bytes.
template <class T>
struct HeaderField {
  std::size_t offset_bytes;

  [[nodiscard]] T read(std::span<const std::byte> file) const {
    T value;
    std::memcpy(&value, &file[offset_bytes], sizeof value);
    return value;
  }
  void write(std::span<std::byte> file, const T& value) const {
    std::memcpy(&file[offset_bytes], &value, sizeof value);
  }
};

constexpr HeaderField<std::array<char, 4>> signature_field{0};
constexpr HeaderField<std::array<std::uint8_t, 2>> version_field{24};
constexpr HeaderField<std::uint16_t> header_size_field{94};
constexpr HeaderField<std::uint32_t> first_record_field{96};
constexpr HeaderField<std::uint8_t> record_format_field{104};
constexpr HeaderField<std::uint16_t> stride_field{105};
constexpr HeaderField<std::uint32_t> legacy_count_field{107};
constexpr HeaderField<mc::double3> scale_field{131};
constexpr HeaderField<mc::double3> offset_field{155};
constexpr HeaderField<std::uint64_t> count_field{247};  // From version 1.4 on.

constexpr std::array signature = {'L', 'A', 'S', 'F'};
constexpr std::size_t min_header_bytes = 227;
constexpr std::size_t version_1_4_header_bytes = 375;
/// By record format. A file may append bytes to each record.
constexpr std::array<std::uint16_t, 11> min_stride_bytes = {20, 28, 26, 34, 57, 63,
                                                            30, 36, 38, 59, 67};

template <class... Arguments>
std::unexpected<std::string> make_error(std::format_string<Arguments...> format,
                                        Arguments&&... arguments) {
  return std::unexpected(std::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace

std::expected<LasHeader, std::string> parse_las_header(std::span<const std::byte> file) {
  if (file.size() < signature.size() || signature_field.read(file) != signature)
    return make_error("the file does not start with the signature LASF");
  const bool has_long_count = file.size() >= min_header_bytes && version_field.read(file)[1] >= 4;
  const std::size_t header_bytes = has_long_count ? version_1_4_header_bytes : min_header_bytes;
  if (file.size() < header_bytes) {
    return make_error("the file is truncated: its header needs {} bytes, but it has {}",
                      header_bytes, file.size());
  }
  if (const auto [major, minor] = version_field.read(file); major != 1 || minor > 4)
    return make_error("version {}.{} is not one of 1.0 to 1.4", major, minor);

  const std::uint8_t record_format = record_format_field.read(file);
  if (record_format >= 128) return make_error("the records are compressed (LAZ)");
  if (record_format >= min_stride_bytes.size())
    return make_error("record format {} is not one of 0 to 10", record_format);
  const std::size_t stride_bytes = stride_field.read(file);
  if (stride_bytes < min_stride_bytes[record_format]) {
    return make_error("record format {} needs {} bytes, but the record length is {}", record_format,
                      min_stride_bytes[record_format], stride_bytes);
  }

  const std::size_t first_record_offset = first_record_field.read(file);
  if (first_record_offset < header_bytes)
    return make_error("the records start at byte {}, inside the header", first_record_offset);
  const std::uint64_t record_count =
      has_long_count ? count_field.read(file) : legacy_count_field.read(file);
  if (first_record_offset > file.size() ||
      record_count > (file.size() - first_record_offset) / stride_bytes) {
    return make_error(
        "the file is truncated: {} records of {} bytes start at byte {}, but it has {} bytes",
        record_count, stride_bytes, first_record_offset, file.size());
  }

  const mc::double3 scale = scale_field.read(file);
  const mc::double3 offset = offset_field.read(file);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!std::isnormal(scale[axis]) || !std::isfinite(offset[axis])) {
      return make_error("the scale {} or the offset {} of {} is not valid", scale[axis],
                        offset[axis], "xyz"[axis]);
    }
  }
  return LasHeader{first_record_offset, static_cast<std::size_t>(record_count), stride_bytes, scale,
                   offset};
}

std::vector<std::byte> generate_las_file(std::uint8_t record_format, std::uint32_t record_count) {
  const std::uint16_t stride_bytes = min_stride_bytes.at(record_format);
  // The members that follow the coordinates keep this pattern, so that a write to them shows.
  std::vector file(min_header_bytes + std::size_t{record_count} * stride_bytes, std::byte{0x11});
  std::memset(file.data(), 0, min_header_bytes);
  signature_field.write(file, signature);
  version_field.write(file, {1, 2});
  header_size_field.write(file, min_header_bytes);
  first_record_field.write(file, min_header_bytes);
  record_format_field.write(file, record_format);
  stride_field.write(file, stride_bytes);
  legacy_count_field.write(file, record_count);
  scale_field.write(file, {0.001, 0.001, 0.001});
  offset_field.write(file, {500'000, 4'100'000, 0});

  std::minstd_rand generator(record_format + 1);
  std::uniform_int_distribution<std::int32_t> horizontal(0, 4'000'000);
  std::uniform_int_distribution<std::int32_t> vertical(-50'000, 450'000);
  for (std::size_t i = 0; i < record_count; ++i) {
    const mc::int3 coordinates = {horizontal(generator), horizontal(generator),
                                  vertical(generator)};
    std::memcpy(&file[min_header_bytes + i * stride_bytes], &coordinates, sizeof coordinates);
  }
  return file;
}
