// Passes whose steps a row stage could merge or shorten, and which must keep their exact results.
#include "tests/passes/examples.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace mulcast::test {
namespace {

/// Starts a pass with products that gain so much from rows that all its steps take them.
class RowsFixture {
 public:
  RowsFixture() {
    for (std::size_t k = 0; k < vectors_.size(); k += 2)
      pass.mul(vectors_[k], indexed(table_, indices_), vectors_[k + 1]);
  }

  /// Runs the pass on each ISA, and calls `check` after each run.
  void run_and_check(const std::function<void()>& check) const {
    on_each_isa([&](const Options& options) {
      MULCAST_REQUIRE_OK(pass.run(options));
      check();
    });
  }

  Pass pass;

 private:
  std::vector<std::vector<float4>> vectors_{8, std::vector<float4>(few)};
  std::vector<float4x4> table_{5};
  std::vector<std::uint8_t> indices_ = std::vector<std::uint8_t>(few);
};

TEST_CASE_FIXTURE(RowsFixture, "the w of a tangent keeps the lowest snorm code") {
  using Codes = std::array<std::int16_t, 4>;
  using Tangent = vector<snorm16, 4>;
  const std::vector<Tangent> in(few, std::bit_cast<Tangent>(Codes{0, 100, 0, INT16_MIN}));
  std::vector<Tangent> out(few);
  pass.cast(swizzle<"xyz">(in), swizzle<"xyz">(out), {.normalize = true});
  pass.cast(swizzle<"w">(in), swizzle<"w">(out));
  run_and_check(
      [&] { CHECK((std::bit_cast<Codes>(out.back()) == Codes{0, INT16_MAX, 0, INT16_MIN})); });
}

TEST_CASE_FIXTURE(RowsFixture, "the rounding of a direction does not apply to the w beside it") {
  const std::vector<float4> in(few, {0, 0, 2, 2.75F});
  std::vector<int4> out(few);
  const Input direction =
      pass.mul(swizzle<"xyz">(in), float3x3{1, 0, 0, 0, 1, 0, 0, 0, 1}, {.normalize = true});
  pass.cast(direction, swizzle<"xyz">(out), {.rounding = Rounding::nearest_even});
  pass.cast(swizzle<"w">(in), swizzle<"w">(out));
  run_and_check([&] { CHECK(out.back() == int4{0, 0, 1, 2}); });
}

TEST_CASE_FIXTURE(RowsFixture, "a uniform 64-bit integer reaches an int without rounding") {
  std::vector<int3> out(few);
  pass.cast(vector<std::int64_t, 3>{16'777'217, 123'456'789, 2'000'000'001}, out);
  run_and_check([&] { CHECK(out.back() == int3{16'777'217, 123'456'789, 2'000'000'001}); });
}

TEST_CASE_FIXTURE(RowsFixture, "a uint that is stored as a float is read back rounded") {
  const std::vector<uint3> in(few, {16'777'217, 123'456'789, 5});
  std::vector<float3> floats(few);
  std::vector<int3> out(few);
  pass.cast(in, floats);
  pass.cast(floats, out);
  run_and_check([&] { CHECK(out.back() == int3{16'777'216, 123'456'792, 5}); });
}

TEST_CASE_FIXTURE(RowsFixture, "a 0 that an earlier step implied is multiplied like any other") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const float4x3 matrix = {1, 0, 0, 0, 1, 0, infinity, 0, 0, 0, 0, 0};
  const std::vector<float2> in(few, {1, 2});
  std::vector<float3> stored(few);
  std::vector<float3> from_stored(few);
  std::vector<float3> from_value(few);
  pass.cast(direction(in), stored);
  pass.mul(direction(stored), matrix, from_stored);
  pass.mul(direction(pass.mul(direction(in), 1.F)), matrix, from_value);
  run_and_check([&] {
    CHECK((std::isnan(from_stored.back().x) && from_stored.back().y == 2));
    CHECK((std::isnan(from_value.back().x) && from_value.back().y == 2));
  });
}

TEST_CASE_FIXTURE(RowsFixture, "the weights of a blend may come from a long chain of blends") {
  const std::vector<float4x3> palette(1, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  const std::vector<vector<std::uint8_t, 3>> joints(few);
  const std::vector<float3> in(few, {0.25F, 0.25F, 0.5F});
  std::vector<float3> out(few);
  Input weights = input(in);
  for (int k = 0; k < 100; ++k) weights = pass.mul(point(in), blend(palette, joints, weights));
  pass.cast(weights, out);
  run_and_check([&] { CHECK(out.back() == in.back()); });
}

}  // namespace
}  // namespace mulcast::test
