// <mulcast/reflection.hpp>. This is a program of its own, since it needs C++26 and -freflection.
#include <mulcast/mulcast.hpp>
#include <mulcast/reflection.hpp>

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

static_assert(MULCAST_HAS_REFLECTION);

namespace mc = mulcast;

namespace {

struct Tinted {
  mc::float4 color;
};
struct Cone {
  float inner, outer;
};
struct Light : Tinted {
  bool is_on;
  const Cone cones[2];
  std::array<mc::half, 3> weights;
  mc::Texture2D cookie;
};
struct Vec2 {
  float x, y;
};
struct WithString {
  std::string name;
};
struct WithBits {
  unsigned bits : 3;
};
struct Empty {};

}  // namespace

template <>
struct mulcast::Describe<Vec2> : Like<float2> {};

static_assert(!mc::Described<WithString> && !mc::Described<WithBits> && !mc::Described<Empty>);
static_assert(mc::Describe<Vec2>::shape.kind == mc::Class::vector);
static_assert(mc::Describe<mc::float3>::shape.kind == mc::Class::vector);
static_assert(mc::Describe<mc::Texture2D>::shape.kind == mc::Class::object);
static_assert(mc::Describe<std::array<Cone, 2>>::shape.kind == mc::Class::array);

TEST_CASE("an aggregate is described with its names, its offsets and its bases") {
  const mc::Type& type = mc::type_of<Light>();
  CHECK(type.name() ==
        "struct { float4 color; bool8 is_on; struct { float inner; float outer; } cones[2]; half "
        "weights[3]; texture2D cookie; }");
  CHECK(type.find("cones[1].outer")->offset_bytes == 32);
  CHECK(type.stride_bytes() == sizeof(Light));
}

TEST_CASE("a reflected struct is set by the names of its members") {
  const mc::Effect effect = *mc::Effect::parse(
      "struct { struct { float outer; } cones[1]; float is_on; float2 color; } light;");
  std::array<float, 4> floats{};
  const Light light{{{1, 2, 3, 4}}, true, {{5, 6}, {7, 8}}, {}, {}};
  REQUIRE(
      effect.bind("$Globals", std::as_writable_bytes(std::span(floats)))->set("light", light).ok());
  CHECK(floats == std::array{6.F, 1.F, 1.F, 2.F});
}

TEST_CASE("the library's wrappers are still wrappers") {
  const std::vector<mc::float3> points = {{1, 2, 3}};
  std::vector<mc::float4> out(1);
  REQUIRE(mc::cast(mc::point(points), out).ok());
  CHECK(out[0] == mc::float4{1, 2, 3, 1});
}
