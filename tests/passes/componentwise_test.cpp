// `sub`, `mul_components`, `mad` and `Options::rounding`, with written-out values.
#include "tests/passes/examples.hpp"
#include "tests/support/catalog.hpp"

#include <limits>

namespace mulcast::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

static_assert(add(float2{1, 2}, 10) == float2{11, 12});
static_assert(sub(1, int3{1, 2, 3}) == int3{0, -1, -2});
static_assert(sub(1U, 2) == UINT32_MAX);
static_assert(mul_components(column_major<float2x2>{1, 3, 2, 4}, float2x2{1, 2, 3, 4}) ==
              float2x2{1, 4, 9, 16});
static_assert(mad(point(int2{1, 2}), 0.5, float3{10, 20, 30}) == double3{10.5, 21, 30.5});
static_assert(mad(INT32_MAX, 2, 0.0) == 2.0 * INT32_MAX);

/// Returns the last element of `mad` on a batch of `x` and two single values.
template <class Out, class X, class Scale, class Bias>
Out compute_mad(const X& x, const Scale& scale, const Bias& bias, const Options& options) {
  std::vector<Out> out(few);
  MULCAST_REQUIRE_OK(mad(std::vector<X>(few, x), scale, bias, out, options));
  return out.back();
}

TEST_CASE("sub and mul_components work on each component, in place too") {
  on_each_isa([](const Options& options) {
    std::vector<float3> values(few, {1, 2, 3});
    MULCAST_REQUIRE_OK(mul_components(values, float3{10, 100, 1000}, values, options));
    CHECK(values.back() == float3{10, 200, 3000});
    MULCAST_REQUIRE_OK(sub(1, values, values, options));
    CHECK(values.back() == float3{-9, -199, -2999});
    Soa<float3> planes(few);
    MULCAST_REQUIRE_OK(sub(values, float3{1, 1, 1}, planes, options));
    MULCAST_REQUIRE_OK(mul_components(planes, planes, planes, options));
    CHECK(planes.get(few - 1) == float3{100, 40'000, 9e6F});
  });
}

TEST_CASE("mad promotes its three operands together, and rounds after each operation") {
  on_each_isa([](const Options& options) {
    CHECK(compute_mad<double>(INT32_MAX, 2, 0.0, options) == 2.0 * INT32_MAX);
    CHECK(compute_mad<double>(INT32_MAX, 2, 1, options) == -1);
    CHECK(compute_mad<float>(-1, 1U, 0.F, options) == -1);
    // The exact product is 1 + 2^-11 + 2^-24, so a fused operation would give 2^-24.
    CHECK(compute_mad<float>(1 + 0x1p-12F, 1 + 0x1p-12F, -1 - 0x1p-11F, options) == 0);
    CHECK(compute_mad<float2x2>(2.F, 3.F, float2x2{1, 2, 3, 4}, options) == float2x2{7, 8, 9, 10});
  });
}

TEST_CASE("a NaN stays in its component, and an implied 0 is multiplied like any other") {
  on_each_isa([](const Options& options) {
    const auto result = compute_mad<float3>(float3{1, nan, 3}, float3{2, 2, 2}, 1.F, options);
    CHECK((result.x == 3 && std::isnan(result.y) && result.z == 7));
    std::vector<float2> out(few);
    MULCAST_REQUIRE_OK(
        mul_components(direction(std::vector<float1>(few, {1})), infinity, out, options));
    CHECK((out.back().x == infinity && std::isnan(out.back().y)));
    MULCAST_REQUIRE_OK(mad(direction(std::vector<float1>(few, {1})), infinity, 1.F, out, options));
    CHECK((out.back().x == infinity && std::isnan(out.back().y)));
  });
}

TEST_CASE("steps with no output give their values, and the bias follows its container") {
  on_each_isa([](const Options& options) {
    std::vector<float2> x(few, {1, 2}), bias(few, {10, 20}), out(few);
    Pass pass;
    const Input squares = pass.mul_components(x, x);
    pass.sub(pass.mad(squares, 2.F, bias), pass.sub(x, 1.F), out);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(out.back() == float2{12, 27});
    bias = std::vector<float2>(few, {100, 200});
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(out.back() == float2{102, 207});
  });
}

TEST_CASE("mad accumulates through an indexed bias") {
  on_each_isa([](const Options& options) {
    Floats sums = {1, 2};
    const Ints indices = {1, 0, 1};
    MULCAST_REQUIRE_OK(
        mad(Floats{1, 2, 3}, 10.F, indexed(sums, indices), indexed(sums, indices), options));
    CHECK(sums == Floats{21, 42});
  });
}

TEST_CASE("the errors of mad name its operands") {
  std::vector<float3> x(4), out(4);
  const Ints roots(4, -1);
  check_error(mad(x, std::vector<float3>(3), 1.F, out), Error::count, {"mad: scale has 3"});
  check_error(mad(x, 1.F, std::vector<float3>(5), out), Error::count, {"mad: bias has 5"});
  const float2 bias = {};
  check_error(mad(x, 1.F, input(bias), out), Error::type,
              {"float3 and float and float2", "equal shapes"});
  check_error(mad(x, 1.F, parent(out, roots), out), Error::type, {"parent is an operand"});
  check_error(mad(std::span(x).first(3), 1.F, std::span(out).first(3), std::span(out).last(3)),
              Error::overlap, {"out overlaps bias"});
}

TEST_CASE("the errors of mul suggest point and mul_components only where they would fit") {
  std::vector<float3> x(4), out(4);
  const auto get_message = [&](const Input& left, const auto& right) {
    return mul(left, right, out).message();
  };
  CHECK(get_message(input(x), float4x3{}).contains("point"));
  CHECK(mul(float3x4{}, input(x), out).message().contains("point"));
  CHECK(get_message(input(x), float2x3{}).ends_with("the inner sizes differ"));
  CHECK(get_message(point(swizzle<"xy">(x)), float4x3{}).ends_with("the inner sizes differ"));
  CHECK(get_message(input(x), float3{}).contains("use mul_components"));
  float2x2 matrix = {};
  CHECK(mul(float3{}, float3{}, output(matrix)).message().ends_with("the class of the result"));
}

TEST_CASE("nearest_even rounds ties to even, and saturates") {
  on_each_isa([](Options options) {
    const Floats x = {0.5F, 1.5F, 2.5F, -0.5F, -1.5F, 2.6F, 127.5F, -1e9F, nan};
    std::vector<std::int8_t> out(x.size());
    MULCAST_REQUIRE_OK(cast(x, out, options));
    CHECK(out == std::vector<std::int8_t>{0, 1, 2, 0, -1, 2, 127, -128, 0});
    options.rounding = Rounding::nearest_even;
    MULCAST_REQUIRE_OK(cast(x, out, options));
    CHECK(out == std::vector<std::int8_t>{0, 2, 2, 0, -2, 3, 127, -128, 0});
  });
}

TEST_CASE("integer coordinates return from a scale and an offset") {
  std::vector<int3> coordinates(10'000);
  for (int i = 0; int3& coordinate : coordinates) coordinate = {++i * 7919, -i * 104'729, i};
  on_each_isa([&](Options options) {
    std::vector<double3> world(coordinates.size());
    std::vector<int3> returned(coordinates.size());
    MULCAST_REQUIRE_OK(mad(coordinates, 0.001, 500'000.0, world, options));
    Pass pass;
    pass.mul_components(pass.sub(world, 500'000.0), 1000.0, returned,
                        {.rounding = Rounding::nearest_even});
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK(returned == coordinates);
  });
}

TEST_CASE("rounding is an error unless a floating-point value is stored in an integer") {
  const Options nearest = {.rounding = Rounding::nearest_even};
  Floats floats = {1.5F, 2.5F};
  Ints ints = {1, 2};
  std::vector<unorm8> codes(2);
  int low = 0, high = 0;
  check_error(cast(floats, floats, nearest), Error::option, {"rounding", "float into float"});
  check_error(cast(floats, codes, nearest), Error::option, {"rounding"});
  check_error(add(ints, 1, ints, nearest), Error::option, {"int plus int into int"});
  check_error(bounds(floats, low, high, nearest), Error::option, {"rounding"});
  Pass pass;
  pass.cast(pass.add(floats, 1, nearest), ints);
  check_error(pass.run(), Error::option, {"step 1", "with no output"});

  const Type pair = *Type::parse("struct { float a; int b; }");
  const Type swapped = *Type::parse("struct { int b; float a; }");
  const Input source = Input::packed(pair, floats.data(), 1);
  check_error(cast(source, Output::packed(pair, ints.data(), 1), nearest), Error::option, {});
  check_error(cast(source, Output::packed(swapped, ints.data(), 1),
                   {.rounding = Rounding::nearest_even, .match_members = true}),
              Error::option, {});
  MULCAST_REQUIRE_OK(cast(source, Output::packed(swapped, ints.data(), 1), nearest));
  CHECK(ints[0] == 2);

  Options centimeters_to_meters = units("cm", "m");
  centimeters_to_meters.rounding = Rounding::nearest_even;
  MULCAST_REQUIRE_OK(cast(Ints{150, 260}, ints, centimeters_to_meters));
  CHECK(ints == Ints{2, 3});
}

}  // namespace
}  // namespace mulcast::test
