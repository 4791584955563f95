#include "engine.hpp"

#include <mulcast/mulcast.hpp>

#include <cstdio>
#include <vector>

namespace mc = mulcast;

std::size_t misplaced_points(std::size_t count) {
  std::vector<mc::float3> points(count);
  for (std::size_t i = 0; i < count; ++i) points[i] = {static_cast<float>(i), 1, 2};

  const mc::float4x4 world{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 10, 20, 30, 1};
  std::vector<mc::int3> moved(count);
  const mc::Status status = mc::mul(mc::point(points), world, moved);
  if (!status.ok()) std::puts(status.message().c_str());

  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (moved[i] != mc::int3{9, static_cast<int>(i) + 20, 34}) ++wrong;
  }
  return wrong;
}
