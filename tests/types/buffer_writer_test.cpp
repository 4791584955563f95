#include <mulcast/buffer_writer.hpp>
#include <mulcast/single.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "tests/support/allocations.hpp"
#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

constexpr float sentinel = 42;
using FloatList = std::vector<float>;

/// Returns the floats of `$Globals` after `write(writer)`. They start as `sentinel`, and are
/// followed by more, which must not change.
template <class Write>
FloatList write_globals(std::string_view text, const Write& write) {
  const Effect effect = parse_effect(text);
  const std::size_t count = required(effect.buffer(Effect::globals)).size_bytes() / sizeof(float);
  FloatList floats(count + 64, sentinel);
  std::span bound(floats.data(), count);
  write(bind_buffer(effect, Effect::globals, bound));
  CHECK(std::ranges::count(std::span(floats).subspan(count), sentinel) == 64);
  floats.resize(count);
  return floats;
}

TEST_CASE("bind refuses memory that is smaller than the buffer") {
  const Effect effect = parse_effect("cbuffer Material { float4 a; float3 b; }");
  std::array<std::byte, 28> bytes{};
  CHECK(required(effect.bind("Material", bytes)).get_buffer().name == "Material");
  check_failure(effect.bind("Material", std::span(bytes).first(27)).status(), Error::count,
                "'Material' needs 28 bytes but is given 27");
  check_failure(effect.bind("Material", {}).status(), Error::count, "is given 0");
  check_failure(effect.bind("material", bytes).status(), Error::index, "the nearest is 'Material'");
}

TEST_CASE("set casts, applies the annotations and writes nothing else") {
  const FloatList floats = write_globals(
      R"(float3 Up < bool SasNormalize = true; >; float Height < string SasUnits = "cm"; >; struct { float2 v; float w; } s[2];)",
      [](const BufferWriter& writer) {
        require_ok(writer.set("Up", float3{0, 3, 4}));
        require_ok(writer.set("$Globals.Height", 2.F, *Unit::parse("m")));
        require_ok(writer.set("s[1].w", 7));
        check_failure(writer.set("Height", 1.F), Error::unit, "parameter 'Height'");
        check_failure(writer.set("up", float3{}), Error::index, "'Up'");
        check_failure(writer.set("Up", float2{}), Error::type, "parameter 'Up'");
      });
  CHECK(floats == FloatList{0, 0.6F, 0.8F, 200, 42, 42, 42, 42, 42, 42, 7});
}

TEST_CASE("a name or a parameter of another buffer is refused") {
  const std::string text =
      "cbuffer Small { float a; } cbuffer Large { float4 pad[11]; float far; } Texture2D map;";
  const Effect effect = parse_effect(text);
  std::array<float, 1> floats{sentinel};
  const BufferWriter writer = bind_buffer(effect, "Small", floats);
  check_failure(writer.set("far", 1.F), Error::index,
                "'far' is in the buffer 'Large', not in 'Small'");
  check_failure(writer.set("pad[3]", float4{}), Error::index, "the buffer 'Large'");
  check_failure(writer.set(required(effect.find("far")), 1.F), Error::index, "the buffer 'Large'");
  check_failure(writer.set("map", Texture()), Error::index, "in no buffer");
  check_failure(writer.set(required(Parameter::parse("float a;")), 1.F), Error::index,
                "in no buffer");
  for (const char* other :
       {"cbuffer Small { float4 b[9]; float a; }", "cbuffer Small { float4 a; }"}) {
    check_failure(writer.set(required(parse_effect(other).find("a")), 1.F), Error::index,
                  "whose layout differs");
  }
  CHECK(floats[0] == sentinel);
  require_ok(writer.set(required(parse_effect(text).find("a")), 1.F));
  CHECK(floats[0] == 1);
}

TEST_CASE("the members of a buffer variable are set with or without its name") {
  const Effect effect = parse_effect(
      "struct S { float a, b; }; ConstantBuffer<S> C; StructuredBuffer<S> B; float a;");
  for (const std::string name : {"C", "B"}) {
    std::array<float, 2> floats{};
    const BufferWriter writer = bind_buffer(effect, name, floats);
    require_ok(writer.set("a", 1));
    require_ok(writer.set(name + ".b", 2));
    CHECK(floats == std::array{1.F, 2.F});
    require_ok(writer.set(name, float2{3, 4}));
    check_failure(writer.set("c", 1), Error::index, "has no member 'c'");
    CHECK(floats == std::array{3.F, 4.F});
  }
}

TEST_CASE("a short batch fills an array from its start, or from the named element") {
  std::vector<float4x4> bones(3);
  for (std::size_t i = 0; i < 48; ++i) bones[i / 16].components[i % 16] = static_cast<float>(i);
  const auto make_expected = [&](std::size_t first) {
    FloatList expected(61, sentinel);
    for (std::size_t i = 0; i < 36; ++i)
      expected[12 * first + i] = bones[i / 12][i % 4][i % 12 / 4];
    return expected;
  };
  const char* const text = "float4x3 Bones[5]; float after;";
  CHECK(write_globals(text, [&](const BufferWriter& writer) {
          require_ok(writer.set("Bones", bones));
        }) == make_expected(0));
  CHECK(write_globals(text, [&](const BufferWriter& writer) {
          require_ok(writer.set("Bones[2]", bones));
          require_ok(writer.set("Bones", std::vector<float4x4>()));
          check_failure(writer.set("Bones[3]", bones), Error::count, "parameter 'Bones[3]'");
          check_failure(writer.set("Bones", std::vector<float4x4>(6)), Error::count,
                        "has 6 elements");
          check_failure(writer.set("after", FloatList(2)), Error::count, "'after'");
        }) == make_expected(2));

  const FloatList grid = write_globals("float4 grid[3][2];", [](const BufferWriter& writer) {
    require_ok(writer.set("grid[0]", std::vector<float4>{{1, 1, 1, 1}}));
    require_ok(
        writer.set("grid[1]", std::vector<std::array<float4, 2>>{{{{2, 2, 2, 2}, {3, 3, 3, 3}}},
                                                                 {{{4, 4, 4, 4}, {5, 5, 5, 5}}}}));
    check_failure(writer.set("grid[0][1]", std::vector<float4>(2)), Error::count, "'grid[0][1]'");
  });
  for (std::size_t i = 0; i < grid.size(); ++i)
    CHECK(grid[i] == std::array{1.F, sentinel, 2.F, 3.F, 4.F, 5.F}[i / 4]);
}

TEST_CASE("a batch of short arrays fills whole rows of scalars") {
  const FloatList rows = write_globals("float rows[3][2];", [](const BufferWriter& writer) {
    require_ok(writer.set("rows[1]", std::vector<std::array<float, 2>>{{2, 3}, {4, 5}}));
  });
  CHECK(FloatList{rows[4], rows[8], rows[12], rows[16], rows[20]} ==
        FloatList{sentinel, 2, 3, 4, 5});
}

TEST_CASE("an array of scalars is one vector or matrix") {
  const float c_array[4] = {1, 2, 3, 4};
  const FloatList floats = write_globals(
      "float4 a; float3 b; float4 c[2]; row_major float2x2 m;", [&](const BufferWriter& writer) {
        require_ok(writer.set("a", c_array));
        require_ok(writer.set("b", std::array{5, 6, 7, 8}));
        require_ok(writer.set("c[0]", std::array{1.F, 2.F, 3.F, 4.F}));
        require_ok(writer.set("m", c_array));
        check_failure(writer.set("a", std::array{1.F, 2.F, 3.F}), Error::type, "parameter 'a'");
      });
  CHECK(floats ==
        FloatList{1, 2, 3, 4, 5, 6, 7, 42, 1, 2, 3, 4, 42, 42, 42, 42, 1, 2, 42, 42, 3, 4});
}

TEST_CASE("setting a bit field keeps the other bits of its integer") {
  const Effect effect =
      parse_effect("struct { uint a : 3; int b : 5; uint : 4; uint c : 20; uint64_t d : 64; } s;");
  std::array<std::uint32_t, 4> words{0xFFFFFFFF};
  const BufferWriter writer = bind_buffer(effect, Effect::globals, words);
  require_ok(writer.set("s.a", 10U));
  require_ok(writer.set(required(effect.find("s.b")), -2.F));
  require_ok(writer.set(required(effect.find("s.c")), 0x12345U));
  require_ok(writer.set("s.d", -1));
  CHECK(words == std::array<std::uint32_t, 4>{0x12345FF2, 0, 0xFFFFFFFF, 0xFFFFFFFF});
  CHECK(required(effect.find("s.b")).bit_range() == BitRange{3, 5});
}

/// Checks that the paths of `set` that only copy give the bytes of `cast`, and allocate nothing.
template <class X>
void check_copy(const std::string& type) {
  std::array<std::uint32_t, sizeof(X) / 4> bits;
  for (std::size_t i = 0; i < bits.size(); ++i)
    bits[i] = 0x7F800001U + static_cast<std::uint32_t>(i);  // Signaling NaNs.
  const auto value = std::bit_cast<X>(bits);
  for (const Packing packing : {Packing::cbuffer, Packing::std430, Packing::host}) {
    INFO(type, " in packing ", static_cast<int>(packing));
    const Effect effect = parse_effect("float first;" + type + " a;", packing);
    const Parameter parameter = required(effect.find("a"));
    std::array<std::uint32_t, 24> expected{};
    require_ok(cast(input(value),
                    Output::packed(parameter.type(), parameter.address_in(expected.data()), 1)));
    std::array<std::uint32_t, 24> typed{};
    std::array<std::uint32_t, 24> by_name{};
    const BufferWriter typed_writer = bind_buffer(effect, Effect::globals, typed);
    const BufferWriter name_writer = bind_buffer(effect, Effect::globals, by_name);
    const std::size_t before = allocations();
    const bool is_ok = typed_writer.set(parameter, value).ok() && name_writer.set("a", value).ok();
    CHECK(allocations() == before);
    CHECK(is_ok);
    CHECK(typed == expected);
    CHECK(by_name == expected);
  }
}

TEST_CASE("a value that is only copied gives the bytes of a cast") {
  check_copy<float>("float");
  check_copy<float3>("float3");
  check_copy<float4>("float2");
  check_copy<int2>("int2");
  check_copy<uint4>("int4");
  check_copy<float3>("bool3");
  for (const std::string order : {"row_major ", "column_major "}) {
    check_copy<float4x4>(order + "float4x4");
    check_copy<float4x4>(order + "float4x3");
    check_copy<float2x3>(order + "float2x3");
    check_copy<column_major<float3x4>>(order + "float3x4");
    check_copy<column_major<float3x4>>(order + "float1x4");
  }
}

TEST_CASE("a source that lies in the buffer is read before it is overwritten") {
  const Effect effect = parse_effect("float4x4 m;");
  std::array<float4x4, 1> storage{{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}}};
  require_ok(
      bind_buffer(effect, Effect::globals, storage).set(required(effect.find("m")), storage[0]));
  CHECK(storage[0] == float4x4{0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15});
}

}  // namespace
}  // namespace mulcast::test
