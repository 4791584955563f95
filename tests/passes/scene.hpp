// A random valid pass, with its memory.
#pragma once

#include "tests/passes/memory.hpp"
#include "tests/passes/steps.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mulcast::test {

/// Scenes with the same `seed` have the same steps and layouts, whatever the rest.
struct Recipe {
  std::uint64_t seed = 1;
  std::uint64_t values_seed = 1;
  /// Raised a little where a step needs that.
  std::size_t count = 0;
  Side side = Side::start;
};

struct Scene {
  Memory memory;
  ListedPass listed{};
  std::size_t count = 0;
  /// The buffers that the steps use.
  std::vector<Region> regions{};
};

/// The tests run the seeds from 1 to this number, unless the environment selects others.
inline constexpr std::uint64_t default_scene_count = 2000;

Scene make_scene(const Recipe& recipe);

}  // namespace mulcast::test
