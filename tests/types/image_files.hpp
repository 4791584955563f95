// Small image files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace mulcast::test {

inline void put_number(std::string& file, std::size_t offset, std::uint32_t value) {
  for (std::size_t i = 0; i < 4; ++i) file[offset + i] = static_cast<char>(value >> (8 * i));
}

/// By default a 2D texture of 4 by 4 pixels of 32 bits. A `dimension` makes it a DX10 file.
struct Dds {
  std::uint32_t width = 4;
  std::uint32_t height = 4;
  std::uint32_t depth = 0;
  bool has_depth_flag = false;
  std::uint32_t mips = 0;
  std::string_view four_cc{};
  std::uint32_t caps2 = 0;
  std::uint32_t dimension = 0;
  std::uint32_t dxgi_format = 28;
  std::uint32_t misc_flags = 0;
  std::uint32_t array_size = 1;
  std::size_t data_bytes = 64;
};

inline std::string dds_file(const Dds& dds) {
  const bool is_dx10 = dds.dimension != 0;
  const std::string_view code = is_dx10 ? "DX10" : dds.four_cc;
  std::string file((is_dx10 ? 148 : 128) + dds.data_bytes, '\0');
  file.replace(0, 4, "DDS ").replace(84, code.size(), code);
  put_number(file, 4, 124);
  put_number(file, 8, dds.has_depth_flag ? 0x801007 : 0x1007);
  put_number(file, 12, dds.height);
  put_number(file, 16, dds.width);
  put_number(file, 24, dds.depth);
  put_number(file, 28, dds.mips);
  put_number(file, 76, 32);
  put_number(file, 80, code.empty() ? 0x40 : 0x4);
  put_number(file, 88, code.empty() ? 32 : 0);
  put_number(file, 112, dds.caps2);
  if (is_dx10) {
    put_number(file, 128, dds.dxgi_format);
    put_number(file, 132, dds.dimension);
    put_number(file, 136, dds.misc_flags);
    put_number(file, 140, dds.array_size);
  }
  return file;
}

inline constexpr Dds cube_dds{.caps2 = 0xFE00, .data_bytes = 384};
inline constexpr Dds volume_dds{.depth = 2, .caps2 = 0x200000, .data_bytes = 128};
inline constexpr Dds line_dds{.height = 1, .dimension = 2, .data_bytes = 16};

/// The header of a KTX file, and room for a pixel. `counts` are the width, the height, the depth,
/// the layers and the faces.
inline std::string ktx_file(int version, const std::array<std::uint32_t, 5>& counts) {
  std::string file = version == 1 ? "\xABKTX 11\xBB\r\n\x1A\n" : "\xABKTX 20\xBB\r\n\x1A\n";
  file.resize(version == 1 ? 68 : 104);
  if (version == 1) put_number(file, 12, 0x04030201);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    put_number(file, (version == 1 ? 36 : 20) + 4 * i, counts[i]);
  }
  return file;
}

/// The two ends of a PNG file, which are all that the library looks at.
inline std::string png_file() {
  return "\x89PNG\r\n\x1A\n" + std::string(51, '\0') + "IEND\xAE\x42\x60\x82";
}

}  // namespace mulcast::test
