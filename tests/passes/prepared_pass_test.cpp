// One plan on many buffers.
#include "tests/passes/examples.hpp"
#include "tests/support/allocations.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace mulcast::test {
namespace {

PreparedPass skinning(const Options& options = {}) {
  Mesh model(3);
  return *model.pass().prepare(options, model.in, model.palette, model.out);
}

TEST_CASE("a prepared pass outlives its pass, and runs on any buffers with no allocation") {
  on_each_isa([](const Options& options) {
    const PreparedPass prepared = skinning(options);
    for (const std::size_t count : {0, 1, 24, 500}) {
      Mesh mesh(count, static_cast<float>(count));
      mesh.palette.resize(2 + count);
      const std::size_t before = allocations();
      const Status status = prepared.run(mesh.in, mesh.palette, mesh.out);
      CHECK(allocations() == before);
      MULCAST_REQUIRE_OK(status);
      CHECK(mesh.right() == count);
    }
  });
}

TEST_CASE("a prepared pass still runs after it was moved from") {
  std::vector<PreparedPass> passes(2, skinning());
  std::ranges::move(std::span(passes).first(1), passes.begin() + 1);
  Mesh mesh(5);
  MULCAST_REQUIRE_OK(passes[0].run(mesh.in, mesh.palette, mesh.out));
  CHECK(mesh.right() == 5);
}

TEST_CASE("a prepared pass runs a range") {
  Mesh mesh(300);
  MULCAST_REQUIRE_OK(skinning().run(Range{101, 150}, mesh.in, mesh.palette, mesh.out));
  CHECK((mesh.right() == 150 && mesh.untouched() == 150));
  CHECK((mesh.out[100] == Vertex{} && mesh.out[251] == Vertex{}));
}

TEST_CASE("operands outside the listed buffers stay, and the plan keeps those that its pass kept") {
  Floats table = {1, 2};
  Ints indices(1);
  Floats out(1);
  const PreparedPass prepared = [&] {
    Pass pass;
    pass.mul(pass.add(indexed(table, indices), indexed(Floats{10, 20}, indices)), 2.F, out);
    return *pass.prepare(indices, out);
  }();
  const Floats takes_freed_memory = {9, 9};
  table[1] = 5;
  Floats other(3);
  MULCAST_REQUIRE_OK(prepared.run(Ints{1, 0, 1}, other));
  CHECK(other == Floats{50, 22, 50});
  CHECK(out == Floats{0});
}

TEST_CASE("single values, planes and bounds can be swapped too") {
  struct Object {
    float3 velocity;
    float dt;
  };
  const Object object{};
  Soa<float3> positions(1);
  std::array<float3, 2> box{};
  Pass pass;
  pass.add(positions, pass.mul(object.velocity, object.dt), positions);
  pass.bounds(positions, box[0], box[1]);
  const PreparedPass prepared = *pass.prepare(object, positions, box);

  Soa<float3> others(few);
  others.set(9, {1, -1, 0});
  std::array<float3, 2> other_box{};
  MULCAST_REQUIRE_OK(prepared.run(Object{{2, 4, 6}, 0.5F}, others, other_box));
  CHECK(other_box == std::array{float3{1, 1, 3}, float3{2, 2, 3}});
  CHECK(box[1] == float3{});
}

TEST_CASE("buffers of raw bytes that hold strided views can be swapped") {
  constexpr std::size_t stride_bytes = 18;
  const auto points_in = [](std::vector<std::byte>& bytes) {
    return Output::strided(type_of<float3>(), &bytes[2], bytes.size() / stride_bytes, stride_bytes);
  };
  std::vector<std::byte> model(2 * stride_bytes);
  Pass pass;
  pass.add(points_in(model), float3{1, 2, 3}, points_in(model));
  const PreparedPass prepared = *pass.prepare(model);

  std::vector<std::byte> bytes(few * stride_bytes);
  std::vector<std::byte> expected = bytes;
  MULCAST_REQUIRE_OK(cast(float3{1, 2, 3}, points_in(expected)));
  MULCAST_REQUIRE_OK(prepared.run(bytes));
  CHECK(bytes == expected);
}

TEST_CASE("a prepared pass refuses buffers of another kind, and writes nothing") {
  const PreparedPass prepared = skinning();
  Mesh mesh(10);
  const auto& [in, palette, const_out] = std::as_const(mesh);
  check_error(prepared.run(in, palette), Error::not_prepared, {});
  check_error(prepared.run(in, palette, mesh.out, mesh.out), Error::not_prepared, {});
  check_error(prepared.run(in, std::vector<float4x4>(2), mesh.out), Error::not_prepared, {});
  check_error(prepared.run(in, Soa<float4x3>(2), mesh.out), Error::not_prepared, {});
  check_error(prepared.run(in, palette, const_out), Error::not_prepared, {});

  check_error(prepared.run(std::span(in).first(9), palette, mesh.out), Error::count, {});
  check_error(prepared.run(Range{9, 2}, in, palette, mesh.out), Error::count, {});
  check_error(prepared.run(in, std::span(palette).first(1), mesh.out), Error::index, {});
  const Region nowhere = {Buffer::strided(nullptr, 10, sizeof(Skinned)), sizeof(Skinned)};
  check_error(prepared.run(nowhere, palette, mesh.out), Error::null, {});
  const Region within_out = {Buffer::strided(&mesh.out[8], 2, sizeof(float4x3)), sizeof(float4x3)};
  check_error(prepared.run(in, within_out, mesh.out), Error::overlap, {});
  CHECK(mesh.untouched() == 10);
}

TEST_CASE("a prepared pass refuses typed buffers of another element type") {
  const std::vector<float3> points(2, {1, 2, 3});
  const float4x4 world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1};
  std::vector<float3> out(2);
  Pass pass;
  pass.mul(point(points), world, out);
  const PreparedPass prepared = *pass.prepare(points, world, out);

  check_error(prepared.run(points, cast<column_major<float4x4>>(world), out), Error::not_prepared,
              {"buffer 2", "column_major"});
  const std::vector<int3> integers(2);
  check_error(prepared.run(integers, world, out), Error::not_prepared, {"int3", "float3"});
  check_error(prepared.run(input(integers), world, out), Error::not_prepared, {"int3"});
  CHECK(out == std::vector<float3>(2));

  struct Undescribed {
    float x, y, z;
  };
  MULCAST_REQUIRE_OK(prepared.run(std::vector<Undescribed>(2, {1, 2, 3}), world, out));
  CHECK(out[1] == float3{11, 22, 33});
  MULCAST_REQUIRE_OK(prepared.run(std::vector<std::array<float, 3>>(2, {4, 5, 6}), world, out));
  CHECK(out[1] == float3{14, 25, 36});
}

TEST_CASE("a prepared pass compares planes and structs by type too") {
  Soa<float2> planar(1);
  float2 stored{};
  const auto make_view = [&](const char* text) {
    return Input::uniform(*Type::parse(text), &stored);
  };
  const Input record = make_view("struct { float a; float b; }");
  Pass pass;
  pass.cast(record, planar);
  const PreparedPass prepared = *pass.prepare(record, planar);
  check_error(prepared.run(record, Soa<int2>(1)), Error::not_prepared, {"int2"});
  check_error(prepared.run(make_view("struct { float a; int b; }"), planar), Error::not_prepared,
              {});
  stored = {1, 2};
  MULCAST_REQUIRE_OK(prepared.run(make_view("struct { float c; float d; }"), planar));
  CHECK(planar.get(0) == stored);
}

TEST_CASE("a swapped buffer may not overlap an operand that stays") {
  Floats table(4, 1);
  Ints indices(2);
  Floats out(2);
  Pass pass;
  pass.add(indexed(table, indices), 1.F, out);
  check_error(pass.prepare(indices, out)->run(indices, std::span(table).last(2)), Error::overlap,
              {});
  CHECK(table == Floats(4, 1));
}

TEST_CASE("the buffers that prepare lists may not be empty or overlap") {
  Mesh mesh(4);
  const Pass pass = mesh.pass();
  CHECK_FALSE(pass.prepare(mesh.in, Floats()).ok());
  check_error(pass.prepare(mesh.out, std::span(mesh.out).last(1)).status(), Error::overlap, {});
}

}  // namespace
}  // namespace mulcast::test
