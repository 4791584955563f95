// The rules of passes, each by an example.
#include "tests/passes/examples.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catalog.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace mulcast::test {
namespace {

TEST_CASE("a pass skins whole vertices, of any number") {
  on_each_isa([](const Options& options) {
    for (const std::size_t count : {0, 1, 15, 16, 129, 1000}) {
      Mesh mesh(count);
      MULCAST_REQUIRE_OK(mesh.pass().run(options));
      CHECK(mesh.right() == count);
    }
  });
}

TEST_CASE("a pass with no step succeeds") { MULCAST_REQUIRE_OK(Pass().run()); }

TEST_CASE("a step reads what an earlier one wrote, as it was stored") {
  on_each_isa([](const Options& options) {
    const Floats in(few, 2049);
    std::vector<half> narrow(few);
    Floats wide(few);
    std::vector<std::uint32_t> bits(few);
    Pass pass;
    pass.cast(in, narrow);
    pass.mul(narrow, 2.F, wide);
    pass.cast(Input::packed(type_of<std::uint32_t>(), wide.data(), few), bits);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(wide == Floats(few, 4096));
    CHECK(bits == std::vector<std::uint32_t>(few, 0x45800000));
  });
}

TEST_CASE("equal steps give other results after their input was written") {
  on_each_isa([](const Options& options) {
    Floats x(few, 1);
    Floats before(few);
    Floats after(few);
    Pass pass;
    pass.mul(x, 3.F, before);
    pass.add(x, 1.F, x);
    pass.mul(x, 3.F, after);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(before == Floats(few, 3));
    CHECK(after == Floats(few, 6));
  });
}

TEST_CASE("a uniform is read as it was before the pass, and anew at each run") {
  on_each_isa([](const Options& options) {
    Floats x(1000, 2);
    Floats y(x.size());
    Pass pass;
    pass.add(x, x[0], y);
    pass.mul(y, x[0], x);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(x == Floats(x.size(), 8));
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(x == Floats(x.size(), 128));
  });
}

TEST_CASE("overwritten uniforms of different sizes may start at one address") {
  on_each_isa([](const Options& options) {
    std::vector<float4> x(few, {1, 2, 3, 4});
    std::vector<float4> out(few);
    Pass pass;
    pass.cast(x[0].x, out);
    pass.add(out, x[0], x);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(x == std::vector<float4>(few, {2, 3, 4, 5}));
  });
}

TEST_CASE("a step may compute the indices and weights of a later one") {
  on_each_isa([](const Options& options) {
    const Floats table = {1, 10, 100};
    const std::vector<int2> from_one(few, {2, 3});
    std::vector<int2> indices(few, {99, -99});
    std::vector<float2> weights(few);
    Floats out(few);
    Pass pass;
    pass.add(from_one, -1, indices);
    pass.cast(from_one, weights);
    pass.cast(blend(table, indices, weights), out);
    pass.cast(99, indices);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(out == Floats(few, 320));
  });
}

TEST_CASE("a value with no output has the type of its result") {
  on_each_isa([](const Options& options) {
    const std::vector<half3> velocities(few, {2049.F, 1.F, -2.F});
    std::vector<float3> positions(few, {1, 1, 1});
    Floats wrapped(few);
    Pass pass;
    const Input step = pass.mul(velocities, 1025.F);
    pass.add(positions, step, positions);
    pass.cast(pass.add(INT32_MAX, Ints(few, 1)), wrapped);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(step.type() == type_of<float3>());
    CHECK(positions == std::vector<float3>(few, {2048 * 1025 + 1, 1026, -2049}));
    CHECK(wrapped == Floats(few, -0x1p31F));
  });
}

TEST_CASE("a value takes modifiers and wrappers") {
  on_each_isa([](const Options& options) {
    std::vector<float3> out(few);
    Pass pass;
    const Input unit = pass.mul(std::vector<float3>(few, {0, 3, 4}), 2.F, {.normalize = true});
    pass.mul(point(swizzle(unit, "zyx")), moving_by(0, 0, 5), out);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(out == std::vector<float3>(few, {0.8F, 0.6F, 5}));
  });
}

TEST_CASE("each step has its own modifiers") {
  const std::vector<float3> in(few, {6, 8, 2});
  std::vector<float2> projected(few);
  std::vector<float2> normalized(few);
  std::vector<float2> scaled(few);
  Pass pass;
  pass.cast(in, projected, {.project = true});
  pass.cast(in, normalized, {.normalize = true});
  pass.cast(in, scaled, units("m", "cm"));
  MULCAST_REQUIRE_OK(pass.run({.allow_fma = true}));
  CHECK(projected.back() == float2{3, 4});
  CHECK(normalized.back() == float2{0.6F, 0.8F});
  CHECK(scaled.back() == float2{600, 800});
}

TEST_CASE("a pass runs again with no planning, on a range, and with further steps") {
  Floats x(5, 1);
  Pass pass;
  pass.add(x, 1.F, x);
  pass.mul(x, 2.F, x);
  MULCAST_REQUIRE_OK(pass.run());
  // If earlier tests have filled the permanent half of the plan cache, this run copies the plan.
  MULCAST_REQUIRE_OK(pass.run({}, Range{0, 0}));
  const std::size_t before = allocations();
  const bool ok = pass.run({}, Range{1, 2}).ok() && pass.run({}, Range{5, 0}).ok();
  CHECK(allocations() == before);
  CHECK(ok);
  CHECK(x == Floats{4, 10, 10, 4, 4});

  pass.add(x, -8.F, x);
  const Pass moved = std::move(pass);
  MULCAST_REQUIRE_OK(moved.run());
  CHECK(x == Floats{2, 14, 14, 2, 2});
}

TEST_CASE("a pass keeps rvalues and refers to lvalues") {
  std::vector<float3> out(3);
  float scale = 1;
  Pass pass;
  {
    std::vector<float4x3> table = {moving_by(1, 0, 0), moving_by(0, 1, 0)};
    const Input moved = pass.mul(point(std::vector<float3>(3, {1, 1, 1})),
                                 indexed(std::move(table), Ints{1, 0, 1}));
    pass.mul(pass.add(moved, float3{0, 0, 1}), scale, out);
  }
  const std::vector<float3> takes_freed_memory(3, {9, 9, 9});
  scale = 10;
  MULCAST_REQUIRE_OK(pass.run());
  CHECK(out == std::vector<float3>{{10, 20, 20}, {20, 10, 20}, {10, 20, 20}});
}

TEST_CASE("a pass follows containers that are resized between runs") {
  std::vector<float2> in;
  std::vector<float2> table = {{1, 1}};
  Ints indices;
  Soa<float2> out;
  Pass pass;
  pass.add(swizzle<"yx">(in), indexed(table, indices), out);
  for (const std::size_t count : {0, 3, 500, 2, 0, 40}) {
    in.assign(count, {1, 2});
    table.push_back({static_cast<float>(count), 0});
    indices.assign(count, static_cast<int>(table.size()) - 1);
    out = Soa<float2>(count);
    MULCAST_REQUIRE_OK(pass.run());
    CHECK(std::ranges::count(out.plane(0), 2 + count) == count);
    CHECK(std::ranges::count(out.plane(1), 1) == count);
  }
  in.pop_back();
  CHECK(pass.run().error() == Error::count);
}

TEST_CASE("swizzle picks components, and as an output leaves the others alone") {
  on_each_isa([](const Options& options) {
    std::vector<float4> x(few, {1, 2, 3, 4});
    std::vector<float4> out(few, {9, 9, 9, 9});
    MULCAST_REQUIRE_OK(cast(swizzle<"bbr">(x), swizzle<"wxz">(out), options));
    CHECK(out == std::vector<float4>(few, {3, 9, 1, 3}));
    MULCAST_REQUIRE_OK(
        mul(swizzle<"w">(x), swizzle<"yx">(swizzle<"zy">(x)), swizzle(output(out), "ga"), options));
    CHECK(out == std::vector<float4>(few, {3, 8, 1, 12}));
    MULCAST_REQUIRE_OK(cast(swizzle(input(x), "wzyx"), x, options));
    CHECK(x == std::vector<float4>(few, {4, 3, 2, 1}));
  });
}

TEST_CASE("transposed swaps rows and columns, in an input or an output, also in place") {
  on_each_isa([](const Options& options) {
    const std::vector<float2x3> wide(few, {1, 2, 3, 4, 5, 6});
    std::vector<float3x2> read(few);
    std::vector<float3x2> written(few);
    std::vector<float2x2> square(few, {1, 2, 3, 4});
    Pass pass;
    pass.cast(transposed(wide), read);
    pass.cast(wide, transposed(written));
    pass.cast(transposed(square), square);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(read == std::vector<float3x2>(few, {1, 4, 2, 5, 3, 6}));
    CHECK(written == read);
    CHECK(square == std::vector<float2x2>(few, {1, 3, 2, 4}));
  });
}

TEST_CASE("several steps fill the fields of one packed word") {
  on_each_isa([](const Options& options) {
    const std::vector<float4> tangents(few, {-5, 0, 0, -1});
    std::vector<std::uint32_t> words(few, 0x12345678);
    const Output out = Output::packed(word_of(Component::snorm10_10_10_2), words.data(), few);
    Pass pass;
    pass.cast(swizzle<"xyz">(tangents), swizzle(out, "xyz"), {.normalize = true});
    pass.cast(swizzle<"w">(tangents), swizzle(out, "w"));
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(words == std::vector<std::uint32_t>(few, 0xC0000201));
  });
}

}  // namespace
}  // namespace mulcast::test
