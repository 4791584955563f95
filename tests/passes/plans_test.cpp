// Which stages the planner chooses, and that each short cut of its gives the reference's bytes.
#include "tests/passes/examples.hpp"
#include "tests/support/check.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <sstream>
#include <string>
#include <string_view>

namespace mulcast::test {
namespace {

/// The lines of `plan` that start with `prefix`. Stages are indented, and the IR is not.
std::size_t count_lines(const std::string& plan, std::string_view prefix) {
  std::istringstream lines(plan);
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line);) count += line.starts_with(prefix) ? 1 : 0;
  return count;
}

std::size_t stages(const std::string& plan, std::string_view name) {
  return count_lines(plan, "  " + std::string(name));
}

template <class X, class Out>
std::string plan_of_cast(const X& x, Out&& out, const Options& options) {
  Pass pass;
  pass.cast(x, out);
  return *pass.explain(options);
}

TEST_CASE("a skinning pass blends once and stores each record once") {
  Mesh mesh(1000);
  on_each_isa([&](const Options& options) {
    const std::string plan = *mesh.pass().explain(options);
    INFO(plan);
    CHECK(plan.find("= blend") == plan.rfind("= blend"));
    CHECK(stages(plan, "blend") + stages(plan, "rows: prepare influences") == 1);
    CHECK(stages(plan, "store") + stages(plan, "copy staged records") == 1);
  });
  CHECK(mesh.untouched() == 1000);
}

TEST_CASE("explain names a packed kernel") {
  const std::vector<float4> in(1000);
  std::vector<float4> out(in.size());
  Pass pass;
  pass.mul(in, float4x4{}, out);
  on_each_isa([&](const Options& options) {
    CHECK(pass.explain(options)->contains("packed kernel") == (options.isa != Isa::scalar));
  });
}

TEST_CASE("a scaled term is added in one stage, with the product rounded first") {
  // The square is 1 + 2^-11 + 2^-24, which rounds to 1 + 2^-11.
  const float factor = 1 + 0x1p-12F;
  on_each_isa([&](const Options& options) {
    for (const bool is_first : {false, true}) {
      std::vector<float3> sums(100, {-1, 0, 1});
      const std::vector<float3> terms(sums.size(), {factor, 2, 0});
      const std::vector<float> factors(sums.size(), factor);
      Pass pass;
      const auto scaled = pass.mul(terms, factors);
      if (is_first) pass.add(scaled, sums, sums);
      if (!is_first) pass.add(sums, scaled, sums);
      const std::string plan = *pass.explain(options);
      INFO(plan);
      CHECK(plan.contains("= multiply_add"));
      CHECK(stages(plan, "multiply") + stages(plan, "rows") == 1);
      CHECK(stages(plan, "add") == 0);
      MULCAST_REQUIRE_OK(pass.run(options));
      CHECK(sums == std::vector<float3>(sums.size(), {0x1p-11F, 2 * factor, 1}));
    }
  });
}

TEST_CASE("a scaled term keeps its value when a later step overwrites what was scaled") {
  on_each_isa([](const Options& options) {
    std::vector<float> x(100, 3);
    std::vector<float> sums(x.size(), 1);
    const std::vector<float> other(x.size(), 50);
    Pass pass;
    const auto scaled = pass.mul(x, 2.F);
    pass.add(other, other, x);
    pass.add(sums, scaled, sums);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(x == std::vector<float>(x.size(), 100));
    CHECK(sums == std::vector<float>(x.size(), 7));
  });
}

TEST_CASE("a scaled term that is read as another type is added by its bits") {
  on_each_isa([](const Options& options) {
    const std::vector<float> x(100, 1.5F);
    std::vector<float> scaled(x.size());
    Ints sums(x.size(), 1);
    Pass pass;
    pass.mul(x, 2.F, scaled);
    pass.add(sums, Input::packed(type_of<int>(), scaled.data(), scaled.size()), sums);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(sums == Ints(x.size(), std::bit_cast<int>(3.F) + 1));
  });
}

TEST_CASE("packed doubles are loaded and stored whole") {
  const std::vector<double3> in(100);
  std::vector<double3> out(in.size());
  on_each_isa([&](const Options& options) {
    Pass pass;
    pass.mul(point(in), double4x4{}, out);
    const std::string plan = *pass.explain(options);
    INFO(plan);
    CHECK(stages(plan, "join") + stages(plan, "split") == (options.isa == Isa::scalar ? 6 : 0));
  });
  for (const std::string vector : {"double2", "double3", "double4"}) {
    for (const InPlace in_place : {InPlace::no, InPlace::x}) {
      check({.x = packed(vector),
             .y = uniform(vector + 'x' + vector.back()),
             .out = packed(vector),
             .in_place = in_place});
    }
  }
}

TEST_CASE("records that are no whole words are converted in one stage") {
  const std::vector<float4> in(100);
  std::vector<half3> out(in.size());
  on_each_isa([&](const Options& options) {
    const std::string plan = plan_of_cast(in, out, options);
    INFO(plan);
    CHECK(stages(plan, "convert") + stages(plan, "rows") == 1);
    CHECK(stages(plan, "encode") == 0);
  });
  for (const char* type :
       {"vector<snorm16, 3>", "vector<unorm8, 3>", "vector<int8_t, 3>", "matrix<snorm8, 3, 3>"}) {
    for (const Route route : {Route::direct, Route::ranges, Route::streamed}) {
      const bool is_matrix = type[0] == 'm';
      check({.x = planes(is_matrix ? "float3x3" : "float3"),
             .out = packed(type),
             .count = route == Route::streamed ? 2001U : 37U,
             .route = route});
    }
  }
}

TEST_CASE("words that are only copied take no planes") {
  const std::vector<double4> in(100);
  std::vector<double3> out(in.size());
  on_each_isa([&](const Options& options) {
    const std::string plan = plan_of_cast(in, out, options);
    INFO(plan);
    CHECK(stages(plan, "copy bytes") == 1);
    CHECK(stages(plan, "load") + stages(plan, "store") == 0);
  });
  const std::string light = "struct { float3 a; float3 b; bool c; float4x4 d; float2 e[2]; }";
  check({.x = packed(light), .out = packed(cbuffer(light))});
  check({.x = strided("double3", 40),
         .out = packed("double3"),
         .count = 2001,
         .route = Route::streamed});
}

TEST_CASE("evenly repeated entries change at the right element, whatever the run and the range") {
  Ints table(40);
  std::iota(table.begin(), table.end(), 0);
  on_each_isa([&](const Options& options) {
    for (std::size_t times = 1; times < 600; times += 1 + times / 40) {
      Ints expected(table.size() * times);
      Ints out(expected.size());
      for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<int>(i / times);
      Pass pass;
      pass.cast(repeated(table, times), out);
      MULCAST_REQUIRE_OK(pass.run(options, Range{0, 7}));
      MULCAST_REQUIRE_OK(pass.run(options, Range{7, out.size() - 7}));
      REQUIRE(out == expected);
    }
  });
}

}  // namespace
}  // namespace mulcast::test
