#include "picture.hpp"

#include <mulcast/arithmetic.hpp>

#include <algorithm>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace mc = mulcast;

namespace {

/// Twice the signed area of a triangle on the screen.
float area(const mc::float3& a, const mc::float3& b, const mc::float3& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

int pixel_of(float coordinate, int size) {
  return std::clamp(mc::cast<int>(coordinate), 0, size - 1);
}

}  // namespace

void Picture::draw(const std::array<mc::float3, 3>& corners, const mc::float3& brightness) {
  constexpr mc::float3 clay = {1, 0.8F, 0.6F};
  const auto& [a, b, c] = corners;
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  for (int y = pixel_of(top, height); y <= pixel_of(bottom, height); ++y) {
    for (int x = pixel_of(left, width); x <= pixel_of(right, width); ++x) {
      const mc::float3 at = mc::int3{x, y, 0} + 0.5F;
      const auto share = mc::float3{area(at, b, c), area(a, at, c), area(a, b, at)} / area(a, b, c);
      const float nearness = mc::mul(share, mc::float3{a.z, b.z, c.z});
      const bool inside = share.x >= 0 && share.y >= 0 && share.z >= 0;
      if (inside && nearness > nearness_[y * width + x]) {
        nearness_[y * width + x] = nearness;
        pixels_[y * width + x] = mc::cast<Pixel>(clay * mc::mul(share, brightness));
      }
    }
  }
}

bool Picture::write_png(const char* path) const {
  return stbi_write_png(path, width, height, 3, pixels_.data(), 0) != 0;
}
