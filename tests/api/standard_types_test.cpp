// Enums, the extended floating-point types and small arrays as operands.
#include <doctest/doctest.h>

#include <mulcast/mulcast.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace mc = mulcast;

namespace {

enum class Joint : std::uint8_t { root, arm, hand = 200 };
enum Offset : std::int16_t { backward = -3, forward = 3 };
enum class Switch : bool { off, on };

using Array3 = std::array<float, 3>;
using Arrays = std::vector<Array3>;

constexpr mc::float3x3 rotation = {0, 1, 0, 0, 0, 1, 1, 0, 0};

static_assert(mc::component_of<Joint> == mc::Component::uint8);
static_assert(mc::component_of<Switch> == mc::Component::bool8);
static_assert(!mc::Described<std::byte>);
static_assert(mc::cast<float>(Joint::hand) == 200 && mc::cast<Joint>(1.9F) == Joint::arm);
static_assert(mc::cast<Joint>(backward) == Joint::root && mc::cast<Switch>(-2) == Switch::on);
static_assert(mc::mul(backward, mc::int2{1, 2}) == mc::int2{-3, -6});

static_assert(rotation[0, 1] == 1 && rotation[1, 0] == 0);
static_assert(mc::column_major<mc::int2x3>{1, 4, 2, 5, 3, 6}[0, 2] == 3);

}  // namespace

TEST_CASE("m[row, column] is writable in either storage order") {
  mc::int2x3 by_rows = {};
  mc::column_major<mc::int2x3> by_columns = {};
  by_rows[1, 0] = by_columns[1, 0] = 7;
  CHECK(by_rows.components[3] == 7);
  CHECK(by_columns.components[1] == 7);
}

TEST_CASE("an enum is its underlying type, as a value and as an index") {
  const std::vector<Offset> offsets = {backward, forward};
  std::vector<Joint> joints(2);
  std::vector<float> out(2);
  REQUIRE(mc::mul(offsets, 100, joints).ok());
  CHECK((joints == std::vector{Joint::root, Joint{255}}));
  REQUIRE(mc::cast(mc::indexed(offsets, std::array{Joint::arm, Joint::root}), out).ok());
  CHECK(out == std::vector{3.F, -3.F});
  CHECK(mc::cast(mc::indexed(std::vector<float>(70'000), offsets), out).error() ==
        mc::Error::index);
}

#if defined(__STDCPP_FLOAT16_T__) && defined(__STDCPP_FLOAT32_T__) && defined(__STDCPP_FLOAT64_T__)
static_assert(mc::cast<std::float16_t>(2049) == 2048 && mc::cast<int>(-1.5F16) == -1);
static_assert(mc::cast<mc::half>(0.1F16).bits == 0x2E66);
static_assert(mc::mul(0.5F32, mc::vector<std::float64_t, 2>{2, 4}) == mc::double2{1, 2});

TEST_CASE("the extended floating-point types are half, float and double") {
  const std::vector<mc::vector<std::float16_t, 2>> in = {{1.5F16, -2.F16}};
  mc::Soa<mc::vector<std::float64_t, 2>> wide(1);
  std::vector<std::array<std::float16_t, 2>> narrow(1);
  REQUIRE(mc::mul(in, 3.F32, wide).ok());
  REQUIRE(mc::cast(wide, narrow).ok());
  CHECK((wide.get(0).x == 4.5 && narrow[0][1] == -6));
  CHECK((mc::input(in).type() == mc::type_of<mc::half2>()));
  CHECK((mc::type_of<std::float32_t>() == mc::type_of<float>()));
}
#endif

TEST_CASE("a batch of small arrays is a batch of vectors, as an input and as an output") {
  Arrays arrays = {{1, 2, 3}, {0, 3, 4}};
  float c_arrays[2][3] = {};
  REQUIRE(mc::mul(arrays, rotation, c_arrays).ok());
  CHECK(std::to_array(c_arrays[0]) == Array3{3, 1, 2});
  REQUIRE(mc::add(c_arrays, arrays, arrays).ok());
  CHECK(arrays == Arrays{{4, 3, 5}, {4, 3, 7}});

  std::vector<float> dots(2);
  REQUIRE(mc::mul(c_arrays, c_arrays, dots).ok());
  CHECK(dots == std::vector{14.F, 25.F});
  REQUIRE(mc::cast(c_arrays, arrays, {.normalize = true}).ok());
  CHECK(arrays[1] == Array3{0.8F, 0, 0.6F});
  REQUIRE(mc::cast(c_arrays, arrays, {.project = true}).ok());
  CHECK(arrays[0] == Array3{1.5F, 0.5F, 1});
  const mc::uint2 both[] = {{0, 1}, {0, 1}};
  REQUIRE(mc::cast(mc::blend(c_arrays, both, 0.5F), arrays).ok());
  CHECK(arrays[1] == Array3{3.5F, 0.5F, 2.5F});
}

TEST_CASE("a small array holds a bound") {
  const Arrays arrays = {{1, 5, 3}, {4, 2, 6}};
  Array3 low = {};
  float high[3] = {};
  SUBCASE("in a call") { REQUIRE(mc::bounds(arrays, low, high).ok()); }
  SUBCASE("of a run-time view") { REQUIRE(mc::bounds(mc::input(arrays), low, high).ok()); }
  SUBCASE("in a pass") {
    mc::Pass pass;
    pass.bounds(arrays, low, high);
    REQUIRE(pass.run().ok());
  }
  CHECK(low == Array3{1, 2, 3});
  CHECK(std::to_array(high) == Array3{4, 5, 6});
}

TEST_CASE("an array of one number holds the bound of scalars and of vectors") {
  float low[1] = {};
  std::array<float, 1> high = {};
  REQUIRE(mc::bounds(std::vector{2.F, 1.F}, low, high).ok());
  CHECK((low[0] == 1 && high[0] == 2));
  REQUIRE(mc::bounds(std::vector<std::array<float, 1>>{{4}, {3}}, low, high).ok());
  CHECK((low[0] == 3 && high[0] == 4));
}

TEST_CASE("a batch of small arrays receives an array parameter") {
  const mc::Parameter parameter = *mc::Parameter::parse("float weights[3];");
  Arrays out(2);
  REQUIRE(parameter.assign(Arrays{{1, 2, 3}, {4, 5, 6}}, out).ok());
  CHECK(out[1] == Array3{4, 5, 6});
}
