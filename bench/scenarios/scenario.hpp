// The scenarios, and their data as mulcast and the plain loops both see it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "bench/peers/peer.hpp"

namespace bench {

enum class Scenario : std::uint8_t {
  new_pass,
  resized_pass,
  sparse_morph,
  scatter_add,
  dense_morphs,
  remapped_palette,
  half_palette,
  double_palette,
  segmented_ranges,
  one_element,
  point_cloud,
  sub,
  mul_components,
  mad,
};

inline constexpr std::size_t scenario_count = static_cast<std::size_t>(Scenario::mad) + 1;
inline constexpr std::size_t morph_target_count = 100;
inline constexpr std::size_t bone_count = 64;

struct MeshVertex {
  float position[3];
  float normal[3];
  float uv[2];
};

struct SkinnedPoint {
  float position[3];
  std::uint8_t bones[4];
  float weights[4];
};

/// A scenario leaves null what it does not use.
struct ScenarioData {
  Scenario scenario{};
  /// Whether `x`, `y` and `out` are planes of `count` floats each, one behind the other.
  bool is_soa = false;
  std::size_t count = 0;
  const void* x = nullptr;
  std::size_t x_stride_bytes = 0;
  const float* y = nullptr;  ///< A second batch, or all morph targets.
  float* out = nullptr;
  std::size_t out_count = 0;

  const float* matrices = nullptr;  ///< Of 4 rows and 3 columns, or 4 in `one_element`.
  std::size_t matrix_count = 0;
  const float* weights = nullptr;  ///< Of the morph targets.
  /// The entry of `out` for each element, or the first element of each matrix and then `count`.
  const std::uint32_t* indices = nullptr;
  std::array<double, 3> scale{};
  std::array<double, 3> bias{};
  float* bounds = nullptr;  ///< The three minima, and then the three maxima.
};

/// In the order of `Scenario`.
using ScenarioLoops = std::array<LoopOf<ScenarioData>, scenario_count>;

}  // namespace bench

/// The one symbol that a build of the loops exports.
extern "C" [[gnu::visibility("default")]] const bench::ScenarioLoops*
mulcast_bench_scenario_loops();
