#include "bench/jobs/frame_buffers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "bench/jobs/scene.hpp"

namespace bench {
namespace {

using enum FrameJob;

constexpr std::size_t bones = 64;
constexpr std::size_t sprite_count = 20'000;
constexpr std::size_t mesh_count = 5'000;
/// A sparse morph moves one vertex in this many.
constexpr std::size_t sparseness = 8;
constexpr std::size_t pose_bytes = (3 + 4 + 3 + 1 + 12) * sizeof(float);

/// From 24 to 500 vertices. Small meshes are the more common: each doubling is as likely.
std::vector<std::uint32_t> mesh_sizes() {
  Scene scene(0);
  std::vector<std::uint32_t> sizes(mesh_count);
  for (std::uint32_t& size : sizes)
    size = std::lround(24 * std::pow(500.F / 24, scene.between(0, 1)));
  return sizes;
}

template <FrameJob J>
constexpr std::size_t skinning_bytes = sizeof(SkinnedIn<J>) + sizeof(Vertex);

/// Fills a job's buffers, and lists the floats of its output that are checked.
class Builder {
 public:
  Builder(const Case& of, Arena& arena, FrameData& data, std::vector<float*>& sampled)
      : arena_(arena),
        offset_bytes_(of.offset_bytes),
        scene_(of.index),
        d_(data),
        sampled_(sampled) {
    d_.count = of.count;
  }

  template <FrameJob J>
  void build() {
    if constexpr (skins(J)) {
      skinning<SkinnedIn<J>>(J);
    } else if (J == particles || J == soa_particles) {
      motion(J == soa_particles);
    } else if (J == sprites) {
      d_.in = floats<Corner>(d_.count);
      output<Corner>();
      matrices(sprite_count);
    } else if (J == meshes || J == meshes_apart) {
      many_meshes(J == meshes_apart);
    } else if (J == sparse_morph) {
      sparse();
    } else {
      hierarchy(J == entities);
    }
  }

 private:
  template <class T>
  T* take(std::size_t count) {
    return reinterpret_cast<T*>(arena_.take(count * sizeof(T)) + offset_bytes_);
  }

  /// Values that are made of floats, and one float more for a 128-bit load of the last three.
  template <class T>
  T* floats(std::size_t count, float low = -1, float high = 1) {
    T* values = take<T>(count);
    fill_pattern(reinterpret_cast<std::byte*>(values), count * sizeof(T) / sizeof(float) + 1,
                 sizeof(float), [&](std::byte* place) { write(scene_.between(low, high), place); });
    return values;
  }

  template <class T>
  void check(T* value) {
    constexpr std::size_t value_bytes = sizeof(T);
    for (std::size_t f = 0; f * sizeof(float) < value_bytes; ++f) {
      sampled_.push_back(reinterpret_cast<float*>(value) + f);
    }
  }

  template <class T>
  void output() {
    T* out = floats<T>(d_.count);
    for (const std::size_t i : sampled_elements(d_.count)) check(out + i);
    d_.out = out;
  }

  void matrices(std::size_t count) {
    auto* first = take<float>(16 * count);
    for (std::size_t m = 0; m < count; ++m) scene_.matrix(first + 16 * m, 4);
    d_.matrices = first;
    d_.matrix_count = count;
  }

  void motion(bool in_planes) {
    d_.seconds = 1.F / 60;
    if (!in_planes) return output<Particle>();
    d_.plane_floats =
        (Arena::round_up(d_.count * sizeof(float), line_bytes) | line_bytes) / sizeof(float);
    d_.in = floats<float>(3 * d_.plane_floats);
    auto* positions = floats<float>(3 * d_.plane_floats);
    for (const std::size_t i : sampled_elements(d_.count)) {
      for (std::size_t c = 0; c < 3; ++c) check(positions + c * d_.plane_floats + i);
    }
    d_.out = positions;
  }

  void targets(std::size_t count) {
    for (std::size_t t = 0; t < count; ++t) {
      d_.deltas[t] = floats<Delta>(d_.count, -0.1F, 0.1F);
      d_.morph_weights[t] = scene_.between(0.1F, 1);
    }
  }

  template <class In>
  void skinning(FrameJob job) {
    In* in = floats<In>(d_.count);
    for (In* vertex = in; vertex != in + d_.count; ++vertex) {
      std::copy_n(scene_.direction().at, 3, vertex->normal);
      float weights[In::influences];
      const std::size_t used = 1 + scene_.below(In::influences);
      scene_.weights(weights, In::influences, used);
      std::copy_n(weights, In::stored_weights, vertex->weights);
      for (std::size_t k = 0; k < In::influences; ++k) {
        vertex->joints[k] = job == junk_indices && k >= used ? 255 : scene_.below(bones);
      }
    }
    d_.in = in;
    output<Vertex>();
    matrices(bones);
    if (job == morphs) targets(morph_targets);
    if (job == box) check(d_.box = floats<Box>(1));
  }

  /// Meshes that are apart lie in no order, with a vertex of room between two.
  void many_meshes(bool apart) {
    const std::vector<std::uint32_t> sizes = mesh_sizes();
    std::vector<std::size_t> order(mesh_count);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t m = 1; apart && m < mesh_count; ++m)
      std::swap(order[m], order[scene_.below(m + 1)]);

    auto* in = floats<Vertex>(d_.count + mesh_count);
    auto* out = floats<Vertex>(d_.count + mesh_count);
    auto* list = take<Mesh>(mesh_count);
    std::size_t first = 0;
    for (const std::size_t m : order) {
      list[m] = {in + first, out + first, sizes[m]};
      first += sizes[m] + (apart ? 1 : 0);
    }
    for (const std::size_t m : sampled_elements(mesh_count)) {
      check(list[m].out);
      check(list[m].out + sizes[m] - 1);
    }
    auto* counts = take<std::uint32_t>(mesh_count);
    std::ranges::copy(sizes, counts);
    d_.in = in;
    d_.out = out;
    d_.meshes = list;
    d_.mesh_counts = counts;
    matrices(mesh_count);
  }

  void sparse() {
    d_.vertex_count = sparseness * d_.count;
    auto* vertices = floats<Vertex>(d_.vertex_count);
    auto* moved = take<std::uint32_t>(d_.count);
    for (std::size_t i = 0; i < d_.count; ++i) moved[i] = sparseness * i + scene_.below(sparseness);
    for (const std::size_t i : sampled_elements(d_.count)) check(vertices + moved[i]);
    d_.out = vertices;
    d_.moved = moved;
    targets(1);
  }

  /// A skeleton is chains of joints, each after its parent. Entities are sorted by their depth, in
  /// four levels of equal size, and children come in pairs.
  void hierarchy(bool in_levels) {
    auto* rotations = take<float>(4 * d_.count);
    fill_pattern(reinterpret_cast<std::byte*>(rotations), d_.count, sizeof(float[4]),
                 [&](std::byte* place) {
                   const Floats axis = scene_.direction();
                   const float angle = scene_.between(0, 1.5F);
                   const float sine = std::sin(angle);
                   encode<Component::float32, 4>(
                       {axis[0] * sine, axis[1] * sine, axis[2] * sine, std::cos(angle)}, place);
                 });
    auto* parents = take<std::int32_t>(d_.count);
    const std::size_t roots = in_levels ? d_.count / 8 * 2 : 1;
    std::fill_n(parents, roots, -1);
    for (std::size_t i = roots; i < d_.count; ++i) {
      if (in_levels) {
        parents[i] = i % 2 == 0 ? i - roots + scene_.below(2) : parents[i - 1];
      } else {
        parents[i] = scene_.below(4) == 0 ? scene_.below(i) : i - 1;
      }
    }
    d_.translations = floats<float[3]>(d_.count)[0];
    d_.rotations = rotations;
    d_.scales = floats<float[3]>(d_.count, 0.9F, 1.1F)[0];
    d_.parents = parents;
    output<float[12]>();
  }

  Arena& arena_;
  std::size_t offset_bytes_;
  Scene scene_;
  FrameData& d_;
  std::vector<float*>& sampled_;
};

}  // namespace

Cases frame_cases(std::size_t bytes) {
  const std::vector<std::uint32_t> sizes = mesh_sizes();
  const std::size_t mesh_vertices = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  Cases cases;
  const auto add = [&](FrameJob job, const std::string& name, const char* label,
                       std::size_t element_bytes, std::size_t count = 0) {
    Case& c = cases.emplace_back();
    c.name = name + '/' + (count != 0 ? count_name(count) : bytes_name(bytes));
    c.label = label;
    c.index = static_cast<std::size_t>(job);
    c.count = count != 0 ? count : bytes / element_bytes;
    c.offset_bytes = malloc_offset_bytes;
    c.touched_bytes = c.count * element_bytes;
    c.arena_bytes = c.touched_bytes + sparseness * bytes + 2 * mb;
  };
  add(particles, "particles", "move particles", sizeof(Particle));
  add(soa_particles, "soa-particles", "move SoA particles", 6 * sizeof(float));
  add(morphs, "morphs", "3 morphs, then skin",
      skinning_bytes<morphs> + morph_targets * sizeof(Delta));
  add(box, "box", "skin, and find the box", skinning_bytes<box>);
  add(sprites, "sprites", "20,000 sprites", 2 * sizeof(Corner) + sizeof(float[16]) / 4,
      4 * sprite_count);
  add(meshes, "meshes", "5,000 meshes, one buffer", 2 * sizeof(Vertex), mesh_vertices);
  add(meshes_apart, "meshes-apart", "5,000 meshes, apart", 2 * sizeof(Vertex), mesh_vertices);
  add(one_influence, "one-influence", "skin, 1 influence", skinning_bytes<one_influence>);
  add(two_influences, "two-influences", "skin, 2 influences", skinning_bytes<two_influences>);
  add(eight_influences, "eight-influences", "skin, 8 influences", skinning_bytes<eight_influences>);
  add(implied_weight, "implied-weight", "skin, an implied weight", skinning_bytes<implied_weight>);
  add(junk_indices, "junk-indices", "skin, junk indices", skinning_bytes<junk_indices>);
  add(sparse_morph, "sparse-morph", "a sparse morph",
      sizeof(Delta) + sizeof(std::uint32_t) + line_bytes);
  add(skeleton, "skeleton", "pose 100 joints", pose_bytes, 100);
  add(entities, "entities", "pose a million entities", pose_bytes, 1'000'000);
  return cases;
}

FrameBuffers::FrameBuffers(const Case& of, Arena& arena) {
  Builder builder(of, arena, data_, sampled_);
  visit_enum<FrameJob, frame_job_count>(static_cast<FrameJob>(of.index),
                                        [&]<FrameJob J> { builder.build<J>(); });
  for (const float* place : sampled_) original_.push_back(*place);
}

std::vector<Sample> FrameBuffers::sample() const {
  std::vector<Sample> samples;
  samples.reserve(sampled_.size());
  for (const float* place : sampled_) samples.push_back({*place, 1e-5 * (1 + std::abs(*place))});
  return samples;
}

void FrameBuffers::reset_sample() const {
  for (std::size_t i = 0; i < sampled_.size(); ++i) *sampled_[i] = original_[i];
}

}  // namespace bench
