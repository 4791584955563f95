// The DDS header: DDS_HEADER, and DDS_HEADER_DXT10 after it if the four-character code is "DX10".
#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>

#include "dispatch/textures/image.hpp"

namespace mulcast::detail {
namespace {

/// Offsets from the start of the file.
namespace at {
constexpr std::size_t header_size = 4;
constexpr std::size_t flags = 8;
constexpr std::size_t height = 12;
constexpr std::size_t width = 16;
constexpr std::size_t depth = 24;
constexpr std::size_t mip_count = 28;
constexpr std::size_t format_flags = 80;
constexpr std::size_t four_cc = 84;
constexpr std::size_t bit_count = 88;
constexpr std::size_t caps2 = 112;
constexpr std::size_t legacy_data = 128;
constexpr std::size_t dxgi_format = 128;
constexpr std::size_t dimension = 132;
constexpr std::size_t misc_flags = 136;
constexpr std::size_t array_size = 140;
constexpr std::size_t dx10_data = 148;
}  // namespace at

constexpr std::uint32_t flag_depth = 0x800000;
constexpr std::uint32_t format_flag_four_cc = 0x4;
constexpr std::uint32_t caps2_cube = 0x200;
constexpr std::uint32_t caps2_faces = 0xFC00;
constexpr std::uint32_t caps2_volume = 0x200000;
constexpr std::uint32_t misc_cube = 0x4;

/// A block of `width` by `height` pixels takes `bits`. 0 bits is no pixel format.
struct Block {
  std::uint32_t bits = 0;
  std::uint32_t width = 1;
  std::uint32_t height = 1;
};

constexpr Block small_block{64, 4, 4};
constexpr Block large_block{128, 4, 4};
constexpr Block yuv422_block{32, 2, 1};
/// A lower bound for a format that is not listed: the fewest bits of any compressed block, and the
/// most pixels.
constexpr Block unlisted_block{64, 12, 12};

/// The formats after the previous run, up to `last`, have this block.
struct FormatRun {
  std::uint32_t last;
  Block block;
};

/// The values of DXGI_FORMAT. The block of a planar video format covers all its planes.
constexpr FormatRun dxgi_formats[] = {
    {0, {}},
    {4, {128}},
    {8, {96}},
    {22, {64}},
    {47, {32}},
    {59, {16}},
    {65, {8}},
    {66, {1}},
    {67, {32}},
    {69, yuv422_block},
    {72, small_block},
    {78, large_block},
    {81, small_block},
    {84, large_block},
    {86, {16}},
    {93, {32}},
    {99, large_block},
    {101, {32}},
    {102, {64}},
    {103, {48, 2, 2}},
    {105, {96, 2, 2}},
    {106, {48, 2, 2}},
    {107, yuv422_block},
    {109, {64, 2, 1}},
    {110, {64, 4, 1}},
    {113, {8}},
    {115, {16}},
    {129, unlisted_block},
    {130, yuv422_block},
    {131, {16}},
    {132, {24}},
    {190, unlisted_block},
    {191, {16}},
};

/// The values of D3DFORMAT that can replace a four-character code.
constexpr FormatRun d3d_formats[] = {
    {0, {}},     {19, unlisted_block}, {20, {24}},  {22, {32}},  {26, {16}},
    {28, {8}},   {30, {16}},           {35, {32}},  {36, {64}},  {109, unlisted_block},
    {110, {64}}, {111, {16}},          {112, {32}}, {113, {64}}, {114, {32}},
    {115, {64}}, {116, {128}},         {117, {16}},
};

/// Four-character codes, by their prefixes. The first match counts.
constexpr std::pair<std::string_view, Block> four_cc_formats[] = {
    {"DXT1", small_block},  {"ATI1", small_block},  {"BC4", small_block},   {"ETC1", small_block},
    {"DXT", large_block},   {"ATI2", large_block},  {"A2XY", large_block},  {"BC5", large_block},
    {"BC6", large_block},   {"BC7", large_block},   {"RXGB", large_block},  {"YUY2", yuv422_block},
    {"UYVY", yuv422_block}, {"RGBG", yuv422_block}, {"GRGB", yuv422_block},
};

Block find_block(std::span<const FormatRun> runs, std::uint32_t format) {
  const auto run = std::ranges::lower_bound(runs, format, {}, &FormatRun::last);
  return run == runs.end() ? unlisted_block : run->block;
}

struct Surfaces {
  TextureKind kind = TextureKind::none;
  Block block;
  std::uint32_t array_size = 1;
};

Status invalid(const std::string& cause) {
  return {Error::resource, "has an invalid DDS header: " + cause};
}

std::string_view four_cc(const ImageFile& file) {
  const bool present = (file.number(at::format_flags) & format_flag_four_cc) != 0;
  return present ? file.head.substr(at::four_cc, 4) : "";
}

Block legacy_block(const ImageFile& file) {
  const std::string_view code = four_cc(file);
  if (code.empty()) return {file.number(at::bit_count)};
  for (const auto& [prefix, block] : four_cc_formats) {
    if (code.starts_with(prefix)) return block;
  }
  return find_block(d3d_formats, file.number(at::four_cc));
}

/// This header cannot say 1D: Direct3D loads an image of height 1 as 2D.
Result<Surfaces> legacy_surfaces(const ImageFile& file) {
  const std::uint32_t caps2 = file.number(at::caps2);
  const Block block = legacy_block(file);
  const bool is_cube = (caps2 & caps2_cube) != 0;
  const bool is_volume = (caps2 & caps2_volume) != 0;
  if (is_cube && is_volume) return invalid("it is both a cube and a volume");
  // Microsoft's loader tests DDSD_DEPTH first, so a depth of 1 is a 3D texture too.
  const bool has_depth = (file.number(at::flags) & flag_depth) != 0 && file.number(at::depth) > 0;
  if (has_depth || is_volume) return Surfaces{TextureKind::texture3d, block};
  if (!is_cube) return Surfaces{TextureKind::texture2d, block};
  if ((caps2 & caps2_faces) != caps2_faces) return invalid("its cube has fewer than six faces");
  return Surfaces{TextureKind::cube, block};
}

Result<Surfaces> dx10_surfaces(const ImageFile& file) {
  const Block block = find_block(dxgi_formats, file.number(at::dxgi_format));
  const std::uint32_t array_size = std::max(file.number(at::array_size), 1U);
  const std::uint32_t dimension = file.number(at::dimension);
  const bool is_cube = (file.number(at::misc_flags) & misc_cube) != 0;
  if (is_cube && dimension != 3) return invalid("its cube's faces are not 2D");
  switch (dimension) {
    case 2:
      return Surfaces{TextureKind::texture1d, block, array_size};
    case 3:
      return Surfaces{is_cube ? TextureKind::cube : TextureKind::texture2d, block, array_size};
    case 4:
      if (array_size > 1) return invalid("there are no arrays of 3D textures");
      return Surfaces{TextureKind::texture3d, block};
    default:
      return invalid("its dimension is not a texture's");
  }
}

double data_bytes(const ImageFile& file, const Surfaces& surfaces) {
  const auto [bits, block_width, block_height] = surfaces.block;
  double bytes = 0;
  for (std::uint32_t level = 0; level < std::max(file.number(at::mip_count), 1U); ++level) {
    const auto extent = [&](std::size_t field) -> double {
      return std::max(file.number(field) >> level, 1U);
    };
    const double row_bytes = std::ceil(std::ceil(extent(at::width) / block_width) * bits / 8);
    const double slices = surfaces.kind == TextureKind::texture3d ? extent(at::depth) : 1;
    bytes += row_bytes * std::ceil(extent(at::height) / block_height) * slices;
  }
  return bytes * surfaces.array_size * (surfaces.kind == TextureKind::cube ? 6 : 1);
}

}  // namespace

Result<TextureKind> dds_kind(const ImageFile& file) {
  const bool is_dx10 = file.head.size() >= at::legacy_data && four_cc(file) == "DX10";
  const double header_bytes = is_dx10 ? at::dx10_data : at::legacy_data;
  if (const Status header = file.require(header_bytes); !header.ok()) return header;
  if (file.number(at::header_size) != 124) return invalid("its size is not 124");
  if (file.number(at::mip_count) > 32) return invalid("it has more than 32 mip levels");

  const Result<Surfaces> read = is_dx10 ? dx10_surfaces(file) : legacy_surfaces(file);
  if (!read.ok()) return read.status();
  const Surfaces& surfaces = *read;
  if (surfaces.block.bits == 0) return invalid("it names no pixel format");
  const bool lacks_height = file.number(at::height) == 0 && surfaces.kind != TextureKind::texture1d;
  if (file.number(at::width) == 0 || lacks_height) return invalid("its width or height is 0");
  if (surfaces.kind == TextureKind::cube && file.number(at::width) != file.number(at::height)) {
    return invalid("a cube's faces must be squares");
  }
  const Status data = file.require(header_bytes + data_bytes(file, surfaces));
  if (!data.ok()) return data;
  return surfaces.array_size > 1 ? array_of(surfaces.kind) : surfaces.kind;
}

}  // namespace mulcast::detail
