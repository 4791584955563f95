#include "dispatch/textures/image.hpp"

#include <algorithm>
#include <string>

namespace mulcast::detail {
namespace {

using namespace std::string_view_literals;

struct Format {
  std::string_view signature;
  /// The least that a header and one pixel take.
  std::uint32_t least_bytes;
  std::string_view end_marker{};
};

/// The formats whose header does not give the file's size.
constexpr Format formats[] = {
    {"\x89PNG\r\n\x1A\n", 57, "IEND\xAE\x42\x60\x82"},
    {"\xFF\xD8\xFF", 29, "\xFF\xD9"},  // JPEG
    {"GIF87a", 26},
    {"GIF89a", 26},
    {"II*\0"sv, 26},  // TIFF
    {"MM\0*"sv, 26},
    {"8BPS", 40},  // Photoshop
    {"#?RADIANCE", 26},
    {"#?RGBE", 22},
    {"v/1\x01", 64},  // OpenEXR
};

/// PBM, PGM, PPM, PAM and PFM.
bool is_portable_map(std::string_view head) {
  return head.size() >= 3 && head[0] == 'P' && "1234567Ff"sv.contains(head[1]) &&
         " \t\r\n"sv.contains(head[2]);
}

/// TGA has no signature, so it is known by the few values that its fields can take.
bool is_tga(const ImageFile& file) {
  const std::uint32_t image_type = file.number(2, 1) & ~8U;  // 8 marks run-length coding.
  const std::uint32_t bits = file.number(16, 1);
  return file.number(1, 1) <= 1 && image_type >= 1 && image_type <= 3 && file.number(12, 2) > 0 &&
         file.number(14, 2) > 0 && (bits == 15 || (bits >= 8 && bits <= 32 && bits % 8 == 0));
}

double tga_bytes(const ImageFile& file) {
  const auto bytes_of_bits_at = [&](std::size_t at) { return (file.number(at, 1) + 7) / 8; };
  const std::uint32_t palette = file.number(1, 1) * file.number(5, 2) * bytes_of_bits_at(7);
  const double pixels = 1.0 * file.number(12, 2) * file.number(14, 2);
  // One run holds up to 128 pixels.
  const double stored = (file.number(2, 1) & 8U) != 0 ? pixels / 128 : pixels;
  return 18 + file.number(0, 1) + palette + stored * bytes_of_bits_at(16);
}

bool is_bmp(const ImageFile& file) {
  constexpr std::uint32_t largest_info_header = 124;
  return file.head.starts_with("BM") && file.number(14) <= largest_info_header;
}

Status check_flat_image(const ImageFile& file) {
  for (const Format& format : formats) {
    if (!file.head.starts_with(format.signature)) continue;
    if (file.tail.rfind(format.end_marker) != std::string_view::npos) {
      return file.require(format.least_bytes);
    }
    return {Error::resource, "is truncated: its end marker is missing"};
  }
  if (is_bmp(file)) return file.require(std::max({file.number(2), file.number(10), 30U}));
  if (file.head.starts_with("RIFF") && file.head.find("WEBP") == 8) {
    return file.require(8.0 + file.number(4));
  }
  if (is_portable_map(file.head)) return file.require(8);
  if (is_tga(file)) return file.require(tga_bytes(file));
  return {Error::resource, "is not an image of a known format, or is truncated in its header"};
}

}  // namespace

std::uint32_t ImageFile::number(std::size_t offset, std::size_t bytes) const {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < bytes && offset + i < head.size(); ++i) {
    value |= std::uint32_t{static_cast<std::uint8_t>(head[offset + i])} << (8 * i);
  }
  return value;
}

Status ImageFile::require(double needed_bytes) const {
  if (static_cast<double>(size_bytes) >= needed_bytes) return {};
  const auto shown = static_cast<std::uint64_t>(std::min(needed_bytes, 0x1p63));
  return {Error::resource, "is truncated: it has " + std::to_string(size_bytes) +
                               " bytes and needs at least " + std::to_string(shown)};
}

Result<TextureKind> image_kind(const ImageFile& file) {
  if (file.head.starts_with("DDS ")) return dds_kind(file);
  if (file.head.starts_with("\xABKTX ")) return ktx_kind(file);
  const Status status = check_flat_image(file);
  if (!status.ok()) return status;
  return TextureKind::texture2d;
}

}  // namespace mulcast::detail
