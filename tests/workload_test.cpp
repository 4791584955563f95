// The frame work of an engine, as typed calls.
#include "tests/support/catalog.hpp"
#include "tests/support/check.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/slots.hpp"

#include <doctest/doctest.h>
#include <mulcast/mulcast.hpp>

#include <array>
#include <vector>

namespace mulcast::test {
namespace {

constexpr std::size_t count = 203;

struct Vertex {
  float3 position;
  float3 normal;
  float2 uv;
};

struct Instance {
  column_major<float4x3> world;
  float4 rest[2];
};

struct Light {
  float3 direction;
  bool on;
  double range;
  float weights[2];
};

}  // namespace
}  // namespace mulcast::test

template <>
struct mulcast::Describe<mulcast::test::Light>
    : Members<&test::Light::direction, &test::Light::on, &test::Light::range,
              &test::Light::weights> {};

namespace mulcast::test {
namespace {

using snorm16x3 = vector<snorm16, 3>;

class Scene {
 protected:
  Scene() {
    fill(world);
    fill(positions);
    fill(normals);
  }

  template <class Out>
  void fill(Out&& values) {
    const Output view = output(values);
    const Accessor batch(view.view());
    for (std::size_t i = 0; i < view.count(); ++i) {
      for (std::size_t c = 0; c < batch.components(); ++c) {
        batch.set(i, c, ordinary_sample(batch.component(c), random));
      }
    }
  }

  template <class T>
  std::vector<T> some(std::size_t size) {
    std::vector<T> values(size);
    fill(values);
    return values;
  }

  Random random{1};
  float4x4 world{};
  std::vector<Vertex> vertices = std::vector<Vertex>(count);
  Batch<float3> positions = mulcast::strided(&vertices[0].position, count, sizeof(Vertex));
  Batch<float3> normals = mulcast::strided(&vertices[0].normal, count, sizeof(Vertex));
  std::vector<float3> out = std::vector<float3>(count);
};

TEST_CASE_FIXTURE(Scene, "vertices transform in place, to packed output and to another attribute") {
  check_mul(point(positions), world, positions);
  check_mul(point(positions), world, out);
  check_mul(direction(positions), world, normals);
  check_mul(positions, normals, mulcast::strided(&vertices[0].uv.y, count, sizeof(Vertex)));
}

TEST_CASE_FIXTURE(Scene, "points project") {
  check_mul(point(some<float3>(count)), world, out, {.project = true});
}

TEST_CASE_FIXTURE(Scene, "normals transform, normalize and pack") {
  std::vector<snorm16x3> codes(count);
  check_mul(normals, some<float3x3>(1)[0], codes, {.normalize = true});
}

TEST_CASE_FIXTURE(Scene, "instances upload into a slot of a larger record") {
  static_assert(sizeof(Instance) == 80);
  std::vector<Instance> instances(count);
  check_mul(some<float4x4>(count), world,
            mulcast::strided(&instances[0].world, count, sizeof(Instance)));
}

TEST_CASE_FIXTURE(Scene, "a palette is built and a mesh is skinned") {
  const std::vector<float4x3> inverse_bind = some<float4x3>(64);
  const std::vector<float4x3> joints = some<float4x3>(128);
  std::vector<std::uint16_t> remap(64);
  for (std::uint16_t& joint : remap) joint = static_cast<std::uint16_t>(random.below(128));
  std::vector<float4x3> palette(64);
  check_mul(affine(inverse_bind), affine(indexed(joints, remap)), palette);
  check_mul(affine(inverse_bind), indexed(affine(joints), remap), palette);

  std::vector<std::array<std::uint8_t, 4>> bones(count);
  for (auto& four : bones) {
    for (std::uint8_t& bone : four) bone = static_cast<std::uint8_t>(random.below(64));
  }
  const std::vector<float4> weights = some<float4>(count);
  check_mul(point(positions), blend(joints, bones, weights), out);
  check_mul(direction(normals), blend(indexed(joints, remap), bones, weights), normals,
            {.normalize = true});
}

TEST_CASE_FIXTURE(Scene, "particles go from planes to packed halves") {
  Soa<float3> particles(count);
  fill(particles);
  std::vector<half4> packed_halves(count);
  check_mul(point(particles), world, packed_halves);
}

TEST_CASE_FIXTURE(Scene, "host lights go into a constant buffer") {
  const Type device = cbuffer("struct { float3 direction; bool on; float range; float w[2]; }");
  std::vector<float4> buffer(count * device.stride_bytes() / sizeof(float4));
  check_cast(some<Light>(count), Output::packed(device, buffer.data(), count));
}

TEST_CASE_FIXTURE(Scene, "plain numbers are scalars, and one value is a batch of one") {
  std::vector<float> floats = some<float>(count);
  check_mul(floats, 2.F, floats);
  check_mul(3, positions, out);
  float4 one{};
  check_mul(float4{1, 2, 3, 4}, world, one);
}

TEST_CASE_FIXTURE(Scene, "typed and run-time operands mix") {
  const Input matrix = Input::uniform(*Type::parse("column_major float4x4"), &world);
  check_mul(point(positions), matrix, out);
  check_mul(point(input(positions)), world, output(out));
}

}  // namespace
}  // namespace mulcast::test
