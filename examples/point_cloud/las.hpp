// The part of the LAS format, versions 1.0 to 1.4, that locates and scales the coordinates.
#pragma once

#include <mulcast/mulcast.hpp>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <span>
#include <string>
#include <vector>

/// Each record starts with an `int3`, whose position is `coordinates * scale + offset`.
struct LasHeader {
  std::size_t first_record_offset = 0;
  std::size_t record_count = 0;
  std::size_t stride_bytes = 0;
  mulcast::double3 scale{};
  mulcast::double3 offset{};
};

/// Returns the header if all its records lie within `file`, and else the cause.
std::expected<LasHeader, std::string> parse_las_header(std::span<const std::byte> file);

/// Returns a LAS 1.2 file of random points in 4 km by 4 km by 500 m, in steps of a millimeter.
/// `record_format` is 0 to 3.
std::vector<std::byte> generate_las_file(std::uint8_t record_format, std::uint32_t record_count);
