// mulcast in the scenarios. `baseline` is mulcast on a simpler task, to compare with.
#include <memory>
#include <mulcast/mulcast.hpp>
#include <numeric>
#include <span>

#include "bench/library.hpp"
#include "bench/scenarios/buffers.hpp"

namespace bench {
namespace {

using mc::float3, mc::float4, mc::float4x3, mc::member;

template <class T>
std::span<const T> view_input(const void* data, std::size_t count) {
  return {static_cast<const T*>(data), count};
}

template <class T>
std::span<T> view_output(const ScenarioData& data) {
  return {reinterpret_cast<T*>(data.out), data.out_count};
}

template <class Call>
void enter_subject(Field& field, const Call& call) {
  field.enter(best_isa_name(), Agreement::exact, call);
}

/// Returns a call that runs the pass which `add_steps` builds once.
auto make_kept_pass(const auto& add_steps) {
  const auto pass = std::make_shared<mc::Pass>();
  add_steps(*pass);
  return [pass] { return pass->run(serial); };
}

void add_mesh_steps(mc::Pass& pass, const auto& in, const float4x3& world, auto& out) {
  pass.mul(mc::point(member(in, &MeshVertex::position)), world, member(out, &MeshVertex::position));
  pass.mul(mc::direction(member(in, &MeshVertex::normal)), world, member(out, &MeshVertex::normal));
  pass.cast(member(in, &MeshVertex::uv), member(out, &MeshVertex::uv));
}

void enter_new_pass(Field& field, const ScenarioData& data) {
  const auto in = view_input<MeshVertex>(data.x, data.count);
  const auto out = view_output<MeshVertex>(data);
  const float4x3 world = view_input<float4x3>(data.matrices, 1)[0];
  enter_subject(field, [=] {
    mc::Pass pass;
    add_mesh_steps(pass, in, world, out);
    return pass.run(serial);
  });
  field.enter("baseline", Agreement::exact, [=] {
    mc::Status status = mc::mul(mc::point(member(in, &MeshVertex::position)), world,
                                member(out, &MeshVertex::position), serial);
    if (!status.ok()) return status;
    status = mc::mul(mc::direction(member(in, &MeshVertex::normal)), world,
                     member(out, &MeshVertex::normal), serial);
    if (!status.ok()) return status;
    return mc::cast(member(in, &MeshVertex::uv), member(out, &MeshVertex::uv), serial);
  });
}

void enter_resized_pass(Field& field, const ScenarioBuffers& buffers) {
  auto& in = buffers.input_vertices;
  auto& out = buffers.output_vertices;
  const auto make_pass = [&] {
    return make_kept_pass([&](mc::Pass& pass) {
      add_mesh_steps(pass, in, view_input<float4x3>(buffers.data().matrices, 1)[0], out);
    });
  };
  // Calls alternate between all vertices and one fewer. The first, which is checked, has all.
  enter_subject(field, [&in, &out, count = in.size(), last = in.back(), run = make_pass()] {
    in.resize(in.size() == count ? count - 1 : count, last);
    out.resize(in.size());
    return run();
  });
  field.enter("baseline", Agreement::exact, make_pass());
  in.pop_back();
}

void enter_sparse_morph(Field& field, const ScenarioData& data) {
  const auto offsets = view_input<mc::half3>(data.x, data.count);
  const std::span indices(data.indices, data.count);
  const auto positions = view_output<float3>(data);
  const float* const weight = data.weights;
  const auto add_steps = [=](mc::Pass& pass) {
    const auto moved = mc::indexed(std::span(positions), std::span(indices));
    pass.add(auto(moved), pass.mul(std::span(offsets), *weight), auto(moved));
  };
  enter_subject(field, [=] {
    mc::Pass pass;
    add_steps(pass);
    return pass.run(serial);
  });
  mc::Pass pass;
  add_steps(pass);
  field.enter("prepared", Agreement::exact,
              [=, plan = checked(pass.prepare(serial, offsets, indices, *weight, positions))] {
                return plan.run(offsets, indices, *weight, positions);
              });
}

void enter_scatter_add(Field& field, const ScenarioData& data) {
  enter_subject(field,
                [x = view_input<float3>(data.x, data.count), sums = view_output<float3>(data),
                 indices = std::span(data.indices, data.count)] {
                  return mc::add(mc::indexed(sums, indices), x, mc::indexed(sums, indices), serial);
                });
}

void enter_dense_morphs(Field& field, const ScenarioData& data) {
  enter_subject(field, make_kept_pass([&](mc::Pass& pass) {
                  mc::Input sum = mc::input(view_input<float3>(data.x, data.count));
                  for (std::size_t target = 0; target < morph_target_count; ++target) {
                    const float* const offsets = data.y + 3 * data.count * target;
                    sum = pass.add(sum, pass.mul(view_input<float3>(offsets, data.count),
                                                 data.weights[target]));
                  }
                  pass.cast(sum, view_output<float3>(data));
                }));
}

void enter_palette(Field& field, const ScenarioData& data) {
  const auto make_call = [&](const mc::Input& palette) {
    return [palette, in = view_input<SkinnedPoint>(data.x, data.count),
            out = view_output<float3>(data)] {
      return mc::mul(
          mc::point(member(in, &SkinnedPoint::position)),
          mc::blend(palette, member(in, &SkinnedPoint::bones), member(in, &SkinnedPoint::weights)),
          out, serial);
    };
  };
  const auto floats = view_input<float4x3>(data.matrices, bone_count);
  const auto allocate = [&]<class T>(std::type_identity<T> /*type*/) {
    return std::span(reinterpret_cast<T*>(field.arena().take(bone_count * sizeof(T))), bone_count);
  };
  const auto convert_palette = [&]<class T>(std::type_identity<T> type) {
    const std::span<T> palette = allocate(type);
    std::ranges::transform(floats, palette.begin(), [](const auto& m) { return mc::cast<T>(m); });
    return mc::input(palette);
  };
  if (data.scenario == Scenario::remapped_palette) {
    const auto reversed = allocate(std::type_identity<float4x3>());
    const auto remap = allocate(std::type_identity<std::uint16_t>());
    std::ranges::reverse_copy(floats, reversed.begin());
    std::iota(remap.rbegin(), remap.rend(), std::uint16_t{0});
    enter_subject(field, make_call(mc::input(mc::indexed(reversed, remap))));
  } else if (data.scenario == Scenario::half_palette) {
    enter_subject(field, make_call(convert_palette(std::type_identity<mc::half4x3>())));
  } else {
    enter_subject(field, make_call(convert_palette(std::type_identity<mc::double4x3>())));
  }
  field.enter("baseline", Agreement::close, make_call(mc::input(floats)));
}

void enter_segmented_ranges(Field& field, const ScenarioData& data) {
  const auto x = view_input<float3>(data.x, data.count);
  const auto matrices = view_input<float4x3>(data.matrices, data.matrix_count);
  const std::span offsets(data.indices, data.matrix_count + 1);
  const auto segmented = std::make_shared<mc::Pass>();
  segmented->mul(mc::point(x), mc::segmented(matrices, offsets), view_output<float3>(data));
  enter_subject(field, [segmented, count = data.count] {
    constexpr std::size_t range_count = 1000;
    for (std::size_t first = 0; first < count; first += count / range_count) {
      mc::Status status = segmented->run(serial, mc::Range{first, count / range_count});
      if (!status.ok()) return status;
    }
    return mc::Status();
  });

  std::vector<std::uint32_t> counts(data.matrix_count);
  std::ranges::transform(offsets.subspan(1), offsets, counts.begin(), std::minus());
  field.enter("baseline", Agreement::exact, make_kept_pass([&](mc::Pass& pass) {
                pass.mul(mc::point(auto(x)), mc::repeated(auto(matrices), std::move(counts)),
                         view_output<float3>(data));
              }));
}

/// The addresses of the planes of `x`, `y` and `out`, which the views of a case borrow.
struct PlaneAddresses {
  std::array<const void*, 4> x{};
  std::array<const void*, 4> y{};
  std::array<void*, 4> out{};
};

const PlaneAddresses& locate_planes(Field& field, const ScenarioData& data) {
  auto& planes = *new (field.arena().take(sizeof(PlaneAddresses))) PlaneAddresses;
  for (std::size_t c = 0; c < data.x_stride_bytes / sizeof(float); ++c) {
    planes.x[c] = static_cast<const float*>(data.x) + c * data.count;
    planes.y[c] = data.y != nullptr ? data.y + c * data.count : nullptr;
    planes.out[c] = data.out + c * data.count;
  }
  return planes;
}

void enter_one_element(Field& field, const ScenarioData& data) {
  const auto* const matrix = reinterpret_cast<const mc::float4x4*>(data.matrices);
  const auto enter_calls = [&](const auto& x, const auto& out) {
    enter_subject(field, [=] { return mc::mul(x, *matrix, out); });
    field.enter("prepared", Agreement::exact,
                [=, plan = checked(mc::prepare_mul(x, *matrix, out))] {
                  return plan.run(x, *matrix, out);
                });
  };
  if (data.is_soa) {
    const PlaneAddresses& planes = locate_planes(field, data);
    enter_calls(mc::planes<const float4>(planes.x, 1), mc::planes<float4>(planes.out, 1));
  } else {
    enter_calls(view_input<float4>(data.x, 1), view_output<float4>(data));
  }
  enter_inline_product(field, "baseline", matrix);
}

void enter_point_cloud(Field& field, const ScenarioData& data) {
  enter_subject(field, make_kept_pass([&](mc::Pass& pass) {
                  auto* const bounds = reinterpret_cast<float3*>(data.bounds);
                  pass.mad(mc::Input::strided(mc::type_of<mc::int3>(), data.x, data.count,
                                              data.x_stride_bytes),
                           std::bit_cast<mc::double3>(data.scale),
                           std::bit_cast<mc::double3>(data.bias), view_output<float3>(data));
                  pass.bounds(view_output<float3>(data), bounds[0], bounds[1]);
                }));
}

void enter_componentwise(Field& field, const ScenarioData& data) {
  const PlaneAddresses& planes = locate_planes(field, data);
  const auto make_buffer = [&](const auto& addresses) {
    return data.is_soa ? mc::Buffer::planes({addresses.data(), 3}, data.count)
                       : mc::Buffer::strided(addresses[0], data.count, sizeof(float3));
  };
  const mc::Input x(mc::type_of<float3>(), make_buffer(planes.x));
  const mc::Input y(mc::type_of<float3>(), make_buffer(planes.y));
  const mc::Output out(mc::type_of<float3>(), make_buffer(planes.out));
  if (data.scenario == Scenario::sub) {
    enter_subject(field, [=] { return mc::sub(x, y, out, serial); });
  } else if (data.scenario == Scenario::mul_components) {
    enter_subject(field, [=] { return mc::mul_components(x, y, out, serial); });
  } else {
    const auto scale = mc::cast<float3>(std::bit_cast<mc::double3>(data.scale));
    const auto bias = mc::cast<float3>(std::bit_cast<mc::double3>(data.bias));
    enter_subject(field, [=] { return mc::mad(x, scale, bias, out, serial); });
  }
}

}  // namespace

void enter_scenario_calls(Field& field) {
  const auto& buffers = field.buffers<ScenarioBuffers>();
  const ScenarioData& data = buffers.data();
  switch (data.scenario) {
    using enum Scenario;
    case new_pass:
      return enter_new_pass(field, data);
    case resized_pass:
      return enter_resized_pass(field, buffers);
    case sparse_morph:
      return enter_sparse_morph(field, data);
    case scatter_add:
      return enter_scatter_add(field, data);
    case dense_morphs:
      return enter_dense_morphs(field, data);
    case remapped_palette:
    case half_palette:
    case double_palette:
      return enter_palette(field, data);
    case segmented_ranges:
      return enter_segmented_ranges(field, data);
    case one_element:
      return enter_one_element(field, data);
    case point_cloud:
      return enter_point_cloud(field, data);
    case sub:
    case mul_components:
    case mad:
      return enter_componentwise(field, data);
  }
}

}  // namespace bench
