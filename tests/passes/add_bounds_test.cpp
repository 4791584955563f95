#include "tests/passes/examples.hpp"

#include <limits>

namespace mulcast::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// The last element of `x + y`, with `x` a batch and `y` a single value.
template <class Out, class X, class Y>
Out sum_of(const X& x, const Y& y, const Options& options) {
  std::vector<Out> out(few);
  MULCAST_REQUIRE_OK(add(std::vector<X>(few, x), y, out, options));
  return out.back();
}

TEST_CASE("add takes equal shapes, or a scalar on either side") {
  on_each_isa([](const Options& options) {
    CHECK(sum_of<float3>(float3{1, 2, 3}, float3{10, 20, 30}, options) == float3{11, 22, 33});
    CHECK(sum_of<float2>(1.F, float2{10, 20}, options) == float2{11, 21});
    CHECK(sum_of<float2x2>(column_major<float2x2>{1, 3, 2, 4}, 10.F, options) ==
          float2x2{11, 12, 13, 14});
  });
}

TEST_CASE("add promotes as mul does, and integers wrap") {
  on_each_isa([](const Options& options) {
    CHECK(sum_of<float>(1, 0.5F, options) == 1.5F);
    CHECK(sum_of<double>(-2, 1U, options) == 0x1p32 - 1);
    CHECK(sum_of<double>(INT32_MAX, 1, options) == -0x1p31);
    CHECK(sum_of<int>(std::uint8_t{200}, std::uint8_t{100}, options) == 300);
    CHECK(sum_of<double>(0x1p24F, 1.F, options) == 0x1p24);
    CHECK(sum_of<double>(0x1p24F, 1.0, options) == 0x1p24 + 1);
  });
}

TEST_CASE("a sum is stored as a product is") {
  on_each_isa([](Options options) {
    CHECK(sum_of<int2>(float3{1.5F, -3.5F, 9}, 1.F, options) == int2{2, -2});
    CHECK(sum_of<std::uint8_t>(200, 100, options) == 255);
    options.normalize = true;
    CHECK(sum_of<float2>(float3{2, 3, 9}, 1.F, options) == float2{0.6F, 0.8F});
  });
}

TEST_CASE("add counts an implied 0 or 1 as that number") {
  on_each_isa([](const Options& options) {
    const float2 v = {1, 2};
    CHECK(sum_of<float3>(float3{1, 1, 1}, point(v), options) == float3{2, 3, 2});
    CHECK_FALSE(std::signbit(sum_of<float3>(float3{1, 1, -0.F}, direction(v), options).z));
  });
}

TEST_CASE("bounds finds each component's ends wherever they lie, and skips NaN") {
  on_each_isa([](const Options& options) {
    constexpr std::size_t count = 150;
    for (std::size_t at = 0; at < count; ++at) {
      std::vector<float4> x(count, {1, nan, nan, -3});
      x[at] = {5, 2, nan, -infinity};
      x[(at + 70) % count].x = nan;
      float4 low{};
      float4 high{};
      MULCAST_REQUIRE_OK(bounds(x, low, high, options));
      CHECK((low == float4{1, 2, infinity, -infinity} && high == float4{5, 2, -infinity, -3}));
    }
  });
}

TEST_CASE("in bounds -0 is less than +0") {
  on_each_isa([](const Options& options) {
    for (std::size_t at = 0; at < few; ++at) {
      std::vector<float2> x(few, {0.F, -0.F});
      x[at] = {-0.F, 0.F};
      std::vector<float2> ends(2);
      MULCAST_REQUIRE_OK(bounds(x, ends[0], ends[1], options));
      CHECK(same_bytes(ends, {{-0.F, -0.F}, {0.F, 0.F}}));
    }
  });
}

TEST_CASE("bounds compares in the widened type and then casts from double") {
  on_each_isa([](const Options& options) {
    double low = 0;
    double high = 0;
    const auto ends = [&](const auto& x) {
      MULCAST_REQUIRE_OK(bounds(x, low, high, options));
      return double2{low, high};
    };
    CHECK(ends(Ints{(1 << 24) + 1, -7, 1 << 24}) == double2{-7, (1 << 24) + 1});
    CHECK(ends(std::vector<std::uint32_t>{7, UINT32_MAX, 9}) == double2{7, UINT32_MAX});
    CHECK(ends(std::vector<std::int8_t>{-128, 127, 0}) == double2{-128, 127});
    CHECK(ends(std::vector<double>{0.1, 1e300, 0.2}) == double2{0.1, 1e300});

    std::uint8_t least = 9;
    int greatest = 9;
    MULCAST_REQUIRE_OK(bounds(Floats{-1, 2.5F}, least, greatest, options));
    CHECK((least == 0 && greatest == 3));
    // A cast of the int would keep its bits, and put low above high.
    uint2 clamped{9, 9};
    MULCAST_REQUIRE_OK(bounds(Ints{-1, 2}, clamped.x, clamped.y, options));
    CHECK(clamped == uint2{0, 2});
  });
}

TEST_CASE("the bounds of nothing are each type's greatest and least") {
  on_each_isa([](const Options& options) {
    float2 low{};
    float2 high{};
    MULCAST_REQUIRE_OK(bounds(std::vector<float2>(), low, high, options));
    CHECK((low == float2{infinity, infinity} && high == float2{-infinity, -infinity}));
    int least = 0;
    std::int16_t greatest = 0;
    MULCAST_REQUIRE_OK(bounds(Ints(), least, greatest, options));
    CHECK((least == INT32_MAX && greatest == INT16_MIN));
    MULCAST_REQUIRE_OK(bounds(std::vector<int2>(), low, high, options));
    CHECK((low.x == infinity && high.x == -infinity));
  });
}

TEST_CASE("bounds in a pass sees the results of earlier steps, and covers the range that is run") {
  on_each_isa([](const Options& options) {
    Mesh mesh(300);
    float3 low{};
    float3 high{};
    Pass pass = mesh.pass();
    pass.bounds(member(mesh.out, &Vertex::position), low, high);
    MULCAST_REQUIRE_OK(pass.run(options));
    CHECK((low == float3{10, 24, 36} && high == float3{608, 24, 36}));
    MULCAST_REQUIRE_OK(pass.run(options, Range{100, 3}));
    CHECK((low.x == 210 && high.x == 214));
    MULCAST_REQUIRE_OK(pass.run(options, Range{100, 0}));
    CHECK((low.x == infinity && high.x == -infinity));
  });
}

}  // namespace
}  // namespace mulcast::test
