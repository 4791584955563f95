// A plain loop for each scenario.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include "bench/peers/convert.hpp"
#include "bench/scenarios/scenario.hpp"

namespace bench {
namespace {

using Matrix = std::array<float, 12>;

Matrix load_matrix(const float* matrices, std::size_t index) {
  Matrix matrix;
  std::memcpy(matrix.data(), matrices + matrix.size() * index, sizeof matrix);
  return matrix;
}

template <bool IsPoint>
void transform(const float* __restrict x, const Matrix& m, float* __restrict out) {
  for (std::size_t c = 0; c < 3; ++c) {
    const float rotated = x[0] * m[c] + x[1] * m[3 + c] + x[2] * m[6 + c];
    out[c] = IsPoint ? rotated + m[9 + c] : rotated;
  }
}

void transform_mesh(const ScenarioData& data) {
  const auto* __restrict in = static_cast<const MeshVertex*>(data.x);
  auto* __restrict out = reinterpret_cast<MeshVertex*>(data.out);
  const Matrix matrix = load_matrix(data.matrices, 0);
  for (std::size_t i = 0, count = data.count; i < count; ++i) {
    transform<true>(in[i].position, matrix, out[i].position);
    transform<false>(in[i].normal, matrix, out[i].normal);
    std::memcpy(out[i].uv, in[i].uv, sizeof out[i].uv);
  }
}

void add_sparse_morph(const ScenarioData& data) {
  const auto* __restrict offsets = static_cast<const std::uint16_t*>(data.x);
  float* __restrict out = data.out;
  const float weight = data.weights[0];
  for (std::size_t i = 0, count = data.count; i < count; ++i) {
    float* const position = out + 3 * std::size_t{data.indices[i]};
    for (std::size_t c = 0; c < 3; ++c) position[c] += from_half(offsets[3 * i + c]) * weight;
  }
}

void scatter_add(const ScenarioData& data) {
  const auto* __restrict x = static_cast<const float*>(data.x);
  float* __restrict out = data.out;
  for (std::size_t i = 0, count = data.count; i < count; ++i) {
    float* const sum = out + 3 * std::size_t{data.indices[i]};
    for (std::size_t c = 0; c < 3; ++c) sum[c] += x[3 * i + c];
  }
}

void add_dense_morphs(const ScenarioData& data) {
  const std::size_t float_count = 3 * data.count;
  float* __restrict out = data.out;
  std::memcpy(out, data.x, float_count * sizeof(float));
  for (std::size_t target = 0; target < morph_target_count; ++target) {
    const float* __restrict offsets = data.y + target * float_count;
    const float weight = data.weights[target];
    for (std::size_t i = 0; i < float_count; ++i) out[i] += offsets[i] * weight;
  }
}

void skin_points(const ScenarioData& data) {
  const auto* __restrict in = static_cast<const SkinnedPoint*>(data.x);
  const float* __restrict palette = data.matrices;
  float* __restrict out = data.out;
  for (std::size_t i = 0, count = data.count; i < count; ++i) {
    const auto& [position, bones, weights] = in[i];
    const auto weigh = [&](std::size_t k, std::size_t c) {
      return palette[12 * std::size_t{bones[k]} + c] * weights[k];
    };
    Matrix matrix;
    for (std::size_t c = 0; c < matrix.size(); ++c)
      matrix[c] = weigh(0, c) + weigh(1, c) + weigh(2, c) + weigh(3, c);
    transform<true>(position, matrix, out + 3 * i);
  }
}

void transform_segments(const ScenarioData& data) {
  const auto* __restrict x = static_cast<const float*>(data.x);
  float* __restrict out = data.out;
  for (std::size_t segment = 0; segment < data.matrix_count; ++segment) {
    const Matrix matrix = load_matrix(data.matrices, segment);
    for (std::size_t i = data.indices[segment], end = data.indices[segment + 1]; i < end; ++i)
      transform<true>(x + 3 * i, matrix, out + 3 * i);
  }
}

/// The planes of one element lie as its packed components do.
void multiply_one_vector(const ScenarioData& data) {
  const auto* __restrict x = static_cast<const float*>(data.x);
  const float* __restrict m = data.matrices;
  float* __restrict out = data.out;
  for (std::size_t c = 0; c < 4; ++c)
    out[c] = x[0] * m[c] + x[1] * m[4 + c] + x[2] * m[8 + c] + x[3] * m[12 + c];
}

void convert_point_cloud(const ScenarioData& data) {
  const auto* __restrict records = static_cast<const std::byte*>(data.x);
  float* __restrict out = data.out;
  const std::array scale = data.scale;
  const std::array bias = data.bias;
  std::array low = {HUGE_VALF, HUGE_VALF, HUGE_VALF};
  std::array high = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
  for (std::size_t i = 0, count = data.count, stride = data.x_stride_bytes; i < count; ++i) {
    std::int32_t coordinates[3];
    std::memcpy(coordinates, records + i * stride, sizeof coordinates);
    for (std::size_t c = 0; c < 3; ++c) {
      const auto position = static_cast<float>(coordinates[c] * scale[c] + bias[c]);
      out[3 * i + c] = position;
      low[c] = std::min(low[c], position);
      high[c] = std::max(high[c], position);
    }
  }
  std::ranges::copy(high, std::ranges::copy(low, data.bounds).out);
}

template <class Operation>
void combine_batches(const ScenarioData& data) {
  const auto* __restrict x = static_cast<const float*>(data.x);
  const float* __restrict y = data.y;
  float* __restrict out = data.out;
  for (std::size_t i = 0, count = 3 * data.count; i < count; ++i) out[i] = Operation()(x[i], y[i]);
}

void scale_and_add(const ScenarioData& data) {
  const auto* __restrict x = static_cast<const float*>(data.x);
  float* __restrict out = data.out;
  const std::size_t count = data.count;
  float scale[3];
  float bias[3];
  for (std::size_t c = 0; c < 3; ++c) {
    scale[c] = static_cast<float>(data.scale[c]);
    bias[c] = static_cast<float>(data.bias[c]);
  }
  if (data.is_soa) {
    for (std::size_t c = 0; c < 3; ++c) {
      for (std::size_t i = c * count; i < (c + 1) * count; ++i) out[i] = x[i] * scale[c] + bias[c];
    }
  } else {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t c = 0; c < 3; ++c) out[3 * i + c] = x[3 * i + c] * scale[c] + bias[c];
    }
  }
}

}  // namespace
}  // namespace bench

const bench::ScenarioLoops* mulcast_bench_scenario_loops() {
  using namespace bench;
  static constexpr ScenarioLoops loops = std::to_array<LoopOf<ScenarioData>>(
      {transform_mesh, transform_mesh, add_sparse_morph, scatter_add, add_dense_morphs, skin_points,
       skin_points, skin_points, transform_segments, multiply_one_vector, convert_point_cloud,
       combine_batches<std::minus<>>, combine_batches<std::multiplies<>>, scale_and_add});
  return &loops;
}
