#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

/// Returns `$Globals` as values of `T`, which are all 9 before `write_defaults`.
template <class T = float>
std::vector<T> write_defaults(const std::string& text, Packing packing = Packing::cbuffer) {
  INFO(text);
  const Effect effect = parse_effect(text, packing);
  std::vector<T> values(required(effect.buffer(Effect::globals)).size_bytes() / sizeof(T), T{9});
  require_ok(bind_buffer(effect, Effect::globals, values).write_defaults());
  return values;
}

TEST_CASE("write_defaults writes each initializer, zero for other members, and no padding") {
  CHECK(write_defaults("float Exposure = 1.5; float2 unset; float2 Scale = {2, 3}; Texture2D t; "
                       "string s = \"a\";") == std::vector<float>{1.5, 0, 0, 9, 2, 3});
  CHECK(
      write_defaults(
          R"(float3 Up < bool SasNormalize = true; > = {0, 3, 4}; float Height < string SasUnits = "cm"; > = 7;
                          float2 Dirs[2] < bool SasNormalize = true; > = {0, 2, 5, 0};)") ==
      std::vector<float>{0, 0.6F, 0.8F, 7, 0, 1, 9, 9, 1, 0});
}

TEST_CASE("an initializer is made of constants, operators, constructors, casts and braces") {
  const std::string constants =
      "static const float PI = 3.5; static const float2 V = {1, 2}; static const int T[] = {4, 5, "
      "6};"
      "typedef float3 Color; enum { A = 3, B }; struct P { float2 x; int y; }; static const P p = "
      "{1, 2, 3};";
  const std::pair<std::string, std::vector<float>> cases[] = {
      {"2", {2, 2, 2}},
      {"{1, {2, 3}, }", {1, 2, 3}},
      {"float3(V, PI * 2)", {1, 2, 7}},
      {"-Color(1, 2, 3) / 2 + 1", {0.5, 0, -0.5}},
      {"int3(1.9, 7, 5) / 2", {0, 3, 2}},
      {"(float3)B", {4, 4, 4}},
      {"vector<float, 4>(1, 2, 3, 4)", {1, 2, 3}},
      {"(vector<int, A>)2.5", {2, 2, 2}},
      {"V.yxy * .5f.xxx", {1, 0.5, 1}},
      {"{T}", {4, 5, 6}},
      {"(float3)p", {1, 2, 3}},
      {"float3(1, 5, 1) > 2 ? 7 : float3(1, 2, 3)", {1, 7, 3}},
      {"{1 / 2, 1 / 3.0, true}", {0, 1.F / 3, 1}},
      {"{0.1, 3.402823466e+38f, 1.#INF}",
       {0.1F, std::numeric_limits<float>::max(), std::numeric_limits<float>::infinity()}}};
  for (const auto& [initializer, expected] : cases) {
    CHECK(write_defaults(std::format("{}float3 a = {};", constants, initializer)) == expected);
  }
  CHECK(std::signbit(write_defaults("float a = -0.0;")[0]));
}

TEST_CASE("an initializer converts to each component as in HLSL") {
  CHECK(write_defaults<std::uint32_t>("uint a = -1; int b = -2.9; bool c = 0.5; uint d = ~0u >> 1; "
                                      "int e = 0xFFFFFFFF; uint f = 1 << 31;") ==
        std::vector<std::uint32_t>{0xFFFFFFFF, 0xFFFFFFFE, 1, 0x7FFFFFFF, 0xFFFFFFFF, 0x80000000});
  CHECK(write_defaults<double>("double a = 0.1; double b = 0.1f; double c = 1.0 / 3;") ==
        std::vector<double>{0.1, 0.1F, 1.0 / 3});
  CHECK(write_defaults<std::uint64_t>("uint64_t a = 0xFFFFFFFFFFFFFFFE;")[0] == 0xFFFFFFFFFFFFFFFE);
  CHECK(write_defaults<std::uint16_t>("float16_t a = 0.1; uint16_t b = -1;") ==
        std::vector<std::uint16_t>{0x2E66, 0xFFFF});
  CHECK(write_defaults<std::uint32_t>("struct S { float f; uint u; }; S s[2] = {{1, -1}, (S)2};") ==
        std::vector<std::uint32_t>{0x3F800000, 0xFFFFFFFF, 9, 9, 0x40000000, 2});
}

TEST_CASE("the initializer of a matrix lists rows, whatever its order") {
  CHECK(write_defaults("float2x2 m = {1, 2, 3, 4};") == std::vector<float>{1, 3, 9, 9, 2, 4});
  CHECK(write_defaults("row_major float2x2 m = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);") ==
        std::vector<float>{1, 2, 9, 9, 4, 5});
  CHECK(write_defaults("float w[] = {1, 2, 3}; float z[2] = (float[2])5;", Packing::host) ==
        std::vector<float>{1, 2, 3, 5, 5});
}

TEST_CASE("any other initializer parses, and is an error of write_defaults that names the member") {
  for (const std::string declaration :
       {"float3 bad = normalize(float3(1, 2, 3));", "float bad = good;", "float3 bad = {1, 2};",
        "float2 bad = {1, 2, 3};", "float3 bad = float2(1, 2);", "float3 bad = float3(1);",
        "int bad = 1 / 0;", "int bad = 1e20;", "float bad = \"text\";",
        "struct { float f; int i; } bad = {1, 1e20};",
        "struct { uint x : 1, y : 1; } bad = {1, 1};",
        "static const float c = sqrt(2); float bad = c;"}) {
    INFO(declaration);
    const Effect effect =
        parse_effect("cbuffer Other { int i = 3; } float good = 1;" + declaration);
    std::vector<int> words(16, 9);
    check_failure(bind_buffer(effect, Effect::globals, words).write_defaults(), Error::syntax,
                  "the initializer of 'bad'");
    CHECK(std::ranges::count(words, 9) == 16);
    require_ok(bind_buffer(effect, "Other", words).write_defaults());
    CHECK(words[0] == 3);
  }
}

TEST_CASE("constants that double at each step use bounded memory") {
  const std::string text =
      make_chain(60, "static const float t0[] = {1, 2};", [](const auto& n, const auto& m) {
        return "static const float t" + n + "[] = {t" + m + ", t" + m + "};";
      });
  CHECK(write_defaults(text + "static const int n = 2; float a = n;") == std::vector<float>{2});
}

}  // namespace
}  // namespace mulcast::test
