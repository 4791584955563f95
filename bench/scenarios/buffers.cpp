#include "bench/scenarios/buffers.hpp"

#include <cmath>
#include <span>
#include <string>

#include "bench/jobs/scene.hpp"

namespace bench {
namespace {

constexpr std::size_t float3_bytes = 3 * sizeof(float);
constexpr std::size_t segment_count = 1000;
/// The sparse morph moves one vertex in this many.
constexpr std::size_t sparse_interval = 8;
constexpr std::size_t grid_column_count = 32;

struct Specification {
  std::string name;
  Scenario scenario;
  std::size_t x_stride_bytes;
  /// What else an element reads, and what it writes.
  std::size_t other_bytes;
  /// If 0, as many elements as touch 256 KB.
  std::size_t count = 0;
  bool is_soa = false;
};

std::vector<Specification> list_specifications() {
  using enum Scenario;
  std::vector<Specification> list = {
      {"new-pass", new_pass, sizeof(MeshVertex), sizeof(MeshVertex), 50},
      {"resized-pass", resized_pass, sizeof(MeshVertex), sizeof(MeshVertex), 50},
      {"sparse-morph", sparse_morph, 6, 4 + float3_bytes, 200},
      {"scatter-add", scatter_add, float3_bytes, 4 + float3_bytes / 6},
      {"dense-morphs", dense_morphs, float3_bytes, (morph_target_count + 1) * float3_bytes, 2000},
      {"remapped-palette", remapped_palette, sizeof(SkinnedPoint), float3_bytes},
      {"half-palette", half_palette, sizeof(SkinnedPoint), float3_bytes},
      {"double-palette", double_palette, sizeof(SkinnedPoint), float3_bytes},
      {"segmented-ranges", segmented_ranges, float3_bytes, float3_bytes, 200'000},
      {"one-element", one_element, 16, 16, 1},
      {"one-element-soa", one_element, 16, 16, 1, true}};
  for (const std::size_t count : {0, 20'000'000}) {
    for (const std::size_t stride : {26, 34})
      list.push_back(
          {"point-cloud-" + std::to_string(stride), point_cloud, stride, float3_bytes, count});
    for (const bool is_soa : {false, true}) {
      const std::string suffix = is_soa ? "-soa" : "";
      list.push_back({"sub" + suffix, sub, float3_bytes, 2 * float3_bytes, count, is_soa});
      list.push_back({"mul-components" + suffix, mul_components, float3_bytes, 2 * float3_bytes,
                      count, is_soa});
      list.push_back({"mad" + suffix, mad, float3_bytes, float3_bytes, count, is_soa});
    }
  }
  return list;
}

/// Takes the buffers of one scenario from the arena, and fills them with seeded values.
class Generator {
 public:
  Generator(ScenarioData& data, Arena& arena) : data_(data), arena_(arena) {}

  /// Returns the number of floats in an element of the output.
  std::size_t fill_inputs() {
    data_.out_count = data_.count;
    data_.scale = {0.001, 0.002, 0.0005};
    data_.bias = {-2000.5, -4000.25, -1000};
    data_.weights = generate_floats(morph_target_count);
    switch (data_.scenario) {
      using enum Scenario;
      case new_pass:
      case resized_pass:
        fill_float_x();
        fill_matrices(1);
        return sizeof(MeshVertex) / sizeof(float);
      case one_element:
        fill_float_x();
        data_.matrices = generate_floats(16);
        return 4;
      case sparse_morph:
        fill_sparse_morph();
        break;
      case scatter_add:
        fill_triangle_corners();
        break;
      case dense_morphs:
        fill_float_x();
        data_.y = generate_floats(3 * data_.count * morph_target_count);
        break;
      case remapped_palette:
      case half_palette:
      case double_palette:
        fill_skinned_points();
        break;
      case segmented_ranges:
        fill_segments();
        break;
      case point_cloud:
        fill_records();
        break;
      case sub:
      case mul_components:
        data_.y = generate_floats(3 * data_.count);
        [[fallthrough]];
      case mad:
        fill_float_x();
        break;
    }
    return 3;
  }

  template <class T>
  T* allocate(std::size_t count) {
    return reinterpret_cast<T*>(arena_.take(count * sizeof(T)));
  }

 private:
  template <class T>
  const T* generate(std::size_t count, const auto& draw) {
    T* const values = allocate<T>(count);
    fill_pattern(reinterpret_cast<std::byte*>(values), count, sizeof(T),
                 [&](std::byte* to) { *reinterpret_cast<T*>(to) = draw(); });
    return values;
  }

  const float* generate_floats(std::size_t count) {
    return generate<float>(count, [&] { return scene_.between(-1, 1); });
  }

  void fill_float_x() {
    data_.x = generate_floats(data_.count * data_.x_stride_bytes / sizeof(float));
  }

  /// The values are exact as halves, so that every palette gives the same result.
  void fill_matrices(std::size_t count) {
    data_.matrix_count = count;
    data_.matrices =
        generate<float>(12 * count, [&] { return from_half(to_half(scene_.between(-1, 1))); });
  }

  void fill_indices(std::size_t count, const auto& get_index) {
    auto* const indices = allocate<std::uint32_t>(count);
    for (std::size_t i = 0; i < count; ++i) indices[i] = static_cast<std::uint32_t>(get_index(i));
    data_.indices = indices;
  }

  void fill_sparse_morph() {
    data_.x =
        generate<std::uint16_t>(3 * data_.count, [&] { return to_half(scene_.between(-1, 1)); });
    fill_indices(data_.count, [&](std::size_t i) {
      return i * sparse_interval + scene_.below(sparse_interval);
    });
    data_.out_count = data_.count * sparse_interval;
  }

  /// The index buffer of a grid with two triangles in each cell.
  void fill_triangle_corners() {
    constexpr std::size_t next_row = grid_column_count + 1;
    constexpr std::size_t corners[] = {0, next_row, 1, 1, next_row, next_row + 1};
    fill_float_x();
    fill_indices(data_.count, [&](std::size_t i) {
      const std::size_t cell = i / 6;
      return cell + cell / grid_column_count + corners[i % 6];
    });
    data_.out_count = std::ranges::max(std::span(data_.indices, data_.count)) + 1;
  }

  void fill_skinned_points() {
    fill_matrices(bone_count);
    data_.x = generate<SkinnedPoint>(data_.count, [&] {
      SkinnedPoint point{};
      for (float& coordinate : point.position) coordinate = scene_.between(-1, 1);
      for (std::uint8_t& bone : point.bones)
        bone = static_cast<std::uint8_t>(scene_.below(bone_count));
      scene_.weights(point.weights, 4, 4);
      return point;
    });
  }

  void fill_segments() {
    fill_float_x();
    fill_matrices(segment_count);
    const std::size_t mean_length = data_.count / segment_count;
    fill_indices(segment_count + 1, [&](std::size_t k) {
      return k * mean_length + (k % segment_count == 0 ? 0 : scene_.below(mean_length));
    });
  }

  void fill_records() {
    auto* const records = allocate<std::byte>(data_.count * data_.x_stride_bytes);
    fill_pattern(records, data_.count, data_.x_stride_bytes, [&](std::byte* record) {
      std::int32_t coordinates[3];
      for (std::int32_t& value : coordinates)
        value = static_cast<std::int32_t>(scene_.below(4'000'000));
      std::memcpy(record, coordinates, sizeof coordinates);
    });
    data_.x = records;
    data_.bounds = allocate<float>(6);
  }

  ScenarioData& data_;
  Arena& arena_;
  Scene scene_{0};
};

}  // namespace

Cases list_scenario_cases() {
  Cases cases;
  for (const Specification& specification : list_specifications()) {
    const std::size_t element_bytes = specification.x_stride_bytes + specification.other_bytes;
    // A multiple of 64 elements starts every plane on a cache line.
    const std::size_t count =
        specification.count != 0 ? specification.count : 256 * kb / element_bytes / 64 * 64;
    Case& of = cases.emplace_back();
    of.name = specification.name + '/' + (specification.count != 0 ? count_name(count) : "256KB");
    of.index = cases.size() - 1;
    of.count = count;
    of.touched_bytes = count * element_bytes;
    of.arena_bytes = of.touched_bytes + mb;
  }
  return cases;
}

ScenarioBuffers::ScenarioBuffers(const Case& of, Arena& arena) {
  const Specification specification = list_specifications()[of.index];
  data_.scenario = specification.scenario;
  data_.is_soa = specification.is_soa;
  data_.count = of.count;
  data_.x_stride_bytes = specification.x_stride_bytes;
  Generator generator(data_, arena);
  const std::size_t component_count = generator.fill_inputs();
  data_.out = generator.allocate<float>(data_.out_count * component_count);
  std::fill_n(data_.out, data_.out_count * component_count, 0.F);
  if (data_.scenario == Scenario::resized_pass) {
    input_vertices.assign_range(std::span(static_cast<const MeshVertex*>(data_.x), data_.count));
    output_vertices.resize(data_.count);
    data_.out = reinterpret_cast<float*>(output_vertices.data());
  }

  for (const std::size_t i : sampled_elements(data_.out_count)) {
    for (std::size_t c = 0; c < component_count; ++c) {
      sampled_floats_.push_back(data_.out +
                                (data_.is_soa ? c * data_.count + i : i * component_count + c));
    }
  }
  for (std::size_t c = 0; data_.bounds != nullptr && c < 6; ++c)
    sampled_floats_.push_back(data_.bounds + c);
}

std::optional<Traffic> ScenarioBuffers::get_traffic() const {
  if (data_.scenario < Scenario::point_cloud) return std::nullopt;
  return Traffic{{static_cast<const std::byte*>(data_.x), data_.count * data_.x_stride_bytes},
                 std::as_bytes(std::span(data_.y, data_.y != nullptr ? 3 * data_.count : 0)),
                 std::as_writable_bytes(std::span(data_.out, 3 * data_.count))};
}

std::vector<Sample> ScenarioBuffers::sample() const {
  std::vector<Sample> samples;
  samples.reserve(sampled_floats_.size());
  for (const float* value : sampled_floats_)
    samples.push_back({*value, 1e-5 * std::max(1.F, std::abs(*value))});
  return samples;
}

void ScenarioBuffers::reset_sample() const {
  for (float* value : sampled_floats_) *value = 0;
}

}  // namespace bench
