// Just enough of a rasterizer to look at the result.
#pragma once

#include <mulcast/mulcast.hpp>

#include <array>
#include <vector>

class Picture {
 public:
  static constexpr int width = 800;
  static constexpr int height = 600;

  /// Each corner is x and y in pixels, and a nearness that is positive in front of the camera.
  void draw(const std::array<mulcast::float3, 3>& corners, const mulcast::float3& brightness);

  [[nodiscard]] bool write_png(const char* path) const;

 private:
  using Pixel = mulcast::vector<mulcast::unorm8, 3>;

  std::vector<float> nearness_ = std::vector<float>(width * height);
  std::vector<Pixel> pixels_ = std::vector<Pixel>(width * height, {0.1F, 0.12F, 0.16F});
};
