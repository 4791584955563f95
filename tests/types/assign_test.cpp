#include <mulcast/parameter.hpp>
#include <mulcast/soa.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/temp_folder.hpp"
#include "tests/types/checks.hpp"
#include "tests/types/image_files.hpp"

namespace mulcast::test {
namespace {

using Registers = std::array<float, 8>;
constexpr Registers untouched{42, 42, 42, 42, 42, 42, 42, 42};

Parameter in_cbuffer(std::string_view text) {
  return required(Parameter::parse(text, Packing::cbuffer));
}

TEST_CASE("assign casts a host value, normalizes it and writes nothing else") {
  const Parameter up = in_cbuffer(R"(float3 UpNormal < bool SasNormalize = "True"; >;)");
  Registers buffer = untouched;
  REQUIRE(up.assign(int4{3, 4, 0, 99}, buffer.data()).ok());
  CHECK(buffer == Registers{0.6F, 0.8F, 0, 42, 42, 42, 42, 42});

  const double3 host{0, 0, -2};
  REQUIRE(up.assign(Input::uniform(parsed_type("double3"), &host), &buffer[4]).ok());
  CHECK(buffer == Registers{0.6F, 0.8F, 0, 42, 0, 0, -1, 42});
}

TEST_CASE("assign scales from the host's unit to the parameter's") {
  const Parameter height = in_cbuffer(R"(int Height < string SasUnits = "cm"; >;)");
  int centimetres = 0;
  REQUIRE(height.assign(0.53F, &centimetres, *Unit::parse("m")).ok());
  CHECK(centimetres == 53);

  check_failure(height.assign(1.F, &centimetres), Error::unit, "parameter 'Height'");
  check_failure(height.assign(1.F, &centimetres, *Unit::parse("sec")), Error::unit,
                "'sec' and 'cm'");
  CHECK(centimetres == 53);

  REQUIRE(in_cbuffer("int Plain;").assign(2.F, &centimetres, *Unit::parse("m")).ok());
  CHECK(centimetres == 2);
}

TEST_CASE("assign stores a matrix as its packing does") {
  Registers buffer = untouched;
  REQUIRE(
      in_cbuffer("float2x2 M;").assign(float3x3{1, 2, 3, 4, 5, 6, 7, 8, 9}, buffer.data()).ok());
  CHECK(buffer == Registers{1, 4, 42, 42, 2, 5, 42, 42});
}

TEST_CASE("assign fills an array from a batch, element by element, or from one value") {
  const Parameter points = in_cbuffer("float2 Points[2];");
  const std::vector<float3> host{{1, 2, 3}, {4, 5, 6}};
  Registers buffer = untouched;
  check_failure(points.assign(std::vector<float2>(3), buffer.data()), Error::count, "'Points'");
  CHECK(buffer == untouched);
  REQUIRE(points.assign(host, buffer.data()).ok());
  CHECK(buffer == Registers{1, 2, 42, 42, 4, 5, 42, 42});
  REQUIRE(points.assign(indexed(host, std::array<std::uint8_t, 2>{1, 0}), buffer.data()).ok());
  CHECK(buffer == Registers{4, 5, 42, 42, 1, 2, 42, 42});
  REQUIRE(points.assign(float4{6, 7, 8, 9}, buffer.data()).ok());
  CHECK(buffer == Registers{6, 7, 42, 42, 8, 9, 42, 42});
}

TEST_CASE("a batch of one is a batch") {
  Registers buffer = untouched;
  const Parameter weights = in_cbuffer("float W[2];");
  const std::vector<float> one{5};
  REQUIRE(weights.assign(one, buffer.data()).ok());
  REQUIRE(weights.assign(indexed(one, std::vector<std::uint8_t>{0}), buffer.data()).ok());
  CHECK(buffer == Registers{5, 42, 42, 42, 42, 42, 42, 42});
  REQUIRE(weights.assign(indexed(one, std::uint8_t{0}), buffer.data()).ok());
  CHECK(buffer == Registers{5, 42, 42, 42, 5, 42, 42, 42});

  const std::vector<float3x3> bone{{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  REQUIRE(in_cbuffer("float2x2 B[1];").assign(bone, buffer.data()).ok());
  CHECK(buffer == Registers{1, 4, 42, 42, 2, 5, 42, 42});
}

TEST_CASE("modifiers apply to each entry of an array, and SasNormalize leaves a struct alone") {
  const Parameter dirs = in_cbuffer("float2 Dirs[2] < bool SasNormalize = true; >;");
  Registers buffer = untouched;
  REQUIRE(dirs.assign(std::vector<float2>{{3, 4}, {0, 2}}, buffer.data()).ok());
  CHECK(buffer == Registers{0.6F, 0.8F, 42, 42, 0, 1, 42, 42});

  REQUIRE(dirs.assign(float4{0, 5, 4, 3}, buffer.data()).ok());
  CHECK(buffer == Registers{0, 1, 42, 42, 0.8F, 0.6F, 42, 42});

  const Parameter spans = in_cbuffer(R"(float2 Spans[2] < string SasUnits = "cm"; >;)");
  REQUIRE(spans.assign(std::vector<int2>{{1, 2}, {3, 4}}, buffer.data(), *Unit::parse("m")).ok());
  CHECK(buffer == Registers{100, 200, 42, 42, 300, 400, 42, 42});
  REQUIRE(spans.assign(int4{5, 6, 7, 8}, buffer.data(), *Unit::parse("m")).ok());
  CHECK(buffer == Registers{500, 600, 42, 42, 700, 800, 42, 42});

  const Parameter lamps =
      in_cbuffer("struct { float2 v; } Lamps[2] < bool SasNormalize = true; >;");
  REQUIRE(lamps.assign(float4{3, 4, 0, 2}, buffer.data()).ok());
  CHECK(buffer == Registers{3, 4, 42, 42, 0, 2, 42, 42});
}

TEST_CASE("assign takes a batch to an output of any layout") {
  const Parameter wind = in_cbuffer(R"(float2 Wind < string SasUnits = "m/sec"; >;)");
  const Unit host_unit = *Unit::parse("km/hr");
  const std::vector<int2> host{{36, 72}, {18, 0}};
  Registers buffer = untouched;
  REQUIRE(wind.assign(host, Output::packed(wind.type(), buffer.data(), 2), host_unit).ok());
  CHECK(buffer == Registers{10, 20, 42, 42, 5, 0, 42, 42});

  Soa<float2> soa(2);
  REQUIRE(wind.assign(host, soa, host_unit).ok());
  CHECK(soa.plane(0)[1] == 5);
  std::vector<int2> wrong(2);
  check_failure(wind.assign(host, wrong, host_unit), Error::type, "it is float2 but out is int2");
}

TEST_CASE("assign refuses what cast refuses") {
  const Parameter color = in_cbuffer("float4 Color;");
  Registers buffer = untouched;
  check_failure(color.assign(float3{}, buffer.data()), Error::type, "parameter 'Color'");
  check_failure(color.assign(float4{}, nullptr), Error::null, "parameter 'Color'");
  check_failure(color.assign(std::vector<float4>(2), buffer.data()), Error::count, "'Color'");
  CHECK(buffer == untouched);
}

TEST_CASE("a texture parameter takes its own resource address") {
  const TempFolder folder;
  folder.write("Maps/Sky.dds", dds_file(cube_dds));
  const std::string effect_file = folder.path("Effects/sky.fx");
  const Parameter sky = required(
      Parameter::parse(R"(textureCUBE Sky < string SasResourceAddress = "..\\maps\\sky.dds"; >;)"));
  TextureCube texture{};
  REQUIRE(
      sky.assign(sky.resource_address().c_str(), texture, {}, {.effect_file = effect_file}).ok());
  CHECK(texture.kind == TextureKind::cube);
}

}  // namespace
}  // namespace mulcast::test
