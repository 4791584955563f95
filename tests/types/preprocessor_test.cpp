#include <mulcast/effect.hpp>

#include <string>
#include <utility>

#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

/// The length of the array `a` that `text` declares.
std::size_t length_in(const std::string& text, const EffectOptions& options = {},
                      Packing packing = Packing::cbuffer) {
  INFO(text.substr(0, 300));
  return required(required(Effect::parse(text, packing, options)).find("a")).type().length();
}

TEST_CASE("a length is a constant expression with C's operators and casts") {
  const std::pair<std::string, std::size_t> cases[] = {
      {"2 + 3 * 4", 14},
      {"(2 + 3) * 4", 20},
      {"20 - 5 - 3", 12},
      {"7 / 2", 3},
      {"-7 / 2 + 5", 2},
      {"-7 % 4 + 5", 2},
      {"1 << 2 + 1", 8},
      {"0x40 >> 3", 8},
      {"0xE+1", 15},
      {"6 & 3 | 8 ^ 1", 11},
      {"~-4", 3},
      {"!0 + !5 + true", 2},
      {"(2 < 3) + (3 <= 3) + (2 > 3) + (2 >= 3)", 2},
      {"(1 == 1) + (1 != 1) + (2 && 3) + (0 || 0)", 2},
      {"0 ? 1 : 0 ? 2 : 3", 3},
      {"1 || 1 / 0", 1},
      {"1 ? 5 : 1 / 0", 5},
      {"(int)(7 / 2.0 * 2)", 7},
      {"uint(2.9f)", 2},
      {"(int)1.5e+1", 15},
      {"int(.25 * 8)", 2},
      {"(float)7 / 2 * 2", 7},
      {"010 + 2u", 10},
      {"(1u - 2) >> 29", 7},
      {"~0u / 0x7FFFFFFF", 2},
      {"(-1 < 0u) + 1", 1},
      {"(int)((1ll << 40) >> 38)", 4},
      {"int3(4, 5, 6).zx.y", 4}};
  for (const auto& [expression, length] : cases) {
    CHECK(length_in("float a[" + expression + "];") == length);
  }
  const std::pair<std::string, const char*> faults[] = {
      {"4 / 0", "1:9: the expression divides by zero"},
      {"65536 * 65536 + 1", "overflows 32 bits"},
      {"1 << 32", "shifts by"},
      {"1.0 & 1", "bits of a float"},
      {"2 +", "found ']'"},
      {"2 3", "expected ']'"},
      {"1 < < 2", "found '<'"},
      {"09", "found '09'"}};
  for (const auto& [expression, words] : faults) {
    check_failure(Effect::parse("float a[" + expression + "];").status(), Error::syntax, words);
  }
}

TEST_CASE("a length may name constants, each in its own scope and of its own type") {
  CHECK(length_in("static const int N = 3, M = N * 2; float a[M + 1];") == 7);
  CHECK(length_in("static const int N = 2.9; const static float F = 7; float a[F / N * 2];") == 7);
  CHECK(length_in("struct S { static const uint N = 5; }; float a[S::N];") == 5);
  CHECK(length_in("enum { A, B = 4, C }; enum class E : uint { C = 2 }; int a[C + E::C];") == 7);
  CHECK(length_in("static const int N = 1; struct B { static const int N = 4; };"
                  "struct D : B { float v[N + ::N]; }; typedef D T; float a[D::N];") == 4);
  CHECK(parsed_type("static const int N = 3; vector<float, N + 1> v[N]").name() == "float4[3]");

  // A constant with no value here is an error only where a layout needs it.
  const std::string odd = "static const int N = f(2); static float table[N];";
  CHECK(length_in(odd + "float a[2];") == 2);
  check_failure(Effect::parse(odd + "float a[N];").status(), Error::syntax, "uses a constant");
  check_failure(Effect::parse("const int N = 2; float a[N];").status(), Error::syntax,
                "a static const, found 'N'");
}

TEST_CASE("an initializer gives the length that brackets leave out") {
  CHECK(length_in("float a[] = {1, -2, 3 * .5, };") == 3);
  CHECK(length_in("float2 a[] = {1, 2, float2(f(), 4), {5, 6}};") == 3);
  CHECK(length_in("struct S { float3 v; int i; }; S a[] = {{1, 2, 3, 4}, {5, 6, 7, 8}};") == 2);
  for (const char* text : {"float a[] = {f(), 1};", "float2 a[] = {1, 2, 3};"}) {
    check_failure(Effect::parse(text).status(), Error::syntax, "cannot be told from its init");
  }
}

TEST_CASE("macros without parameters are replaced as C replaces them") {
  CHECK(length_in("#define N 1 + 2\nfloat a[N * 3];") == 7);
  CHECK(length_in("#define N (M + 1)\n#define M 4\nfloat a[N];") == 5);
  CHECK(length_in("#define N 1\n#undef N\n # define N /* two */ 2 // lines\nfloat a[N];") == 2);
  CHECK(length_in("#define a a\n#define NOTHING\nNOTHING float a[3];") == 3);
  CHECK(length_in("#define DECLARE float \\\r\n a[4];\r\nDECLARE") == 4);
  CHECK(length_in("// #define N 1 \\\n#define N 2\nstatic const int N = 3; float a[N];") == 3);
  CHECK(length_in("float a[N + ON];", {.defines = {{"N", "2 * 3"}, {"ON"}}}) == 7);
  const Parameter p = required(Parameter::parse("#define M 2\nint p < int2 r = {1, M}; >;"));
  CHECK(p.annotations()[0].value == "{1, 2}");
  check_failure(Effect::parse("", Packing::cbuffer, {.defines = {{"N=2"}}}).status(), Error::option,
                "the define 'N=2' is not a name");
}

TEST_CASE("conditionals keep one branch, and the others may hold anything") {
  const std::string text =
      "#ifndef MODE\n#define MODE 0\n#endif\n"
      "#if MODE == 1 && defined(EXTRA)\nfloat a[1];\n"
      "#elif MODE == 1 || defined EXTRA\nfloat a[2];\n"
      "#elif NOBODY\n#include \"gone.h\"\n#if 1 / 0\n#error it's \"open \xFF\n#else\nfloat "
      "a;\n#endif\n"
      "#else\nfloat a[3];\n#endif // MODE\n";
  CHECK(length_in(text) == 3);
  CHECK(length_in(text, {.defines = {{"MODE"}}}) == 2);
  CHECK(length_in(text, {.defines = {{"EXTRA"}}}) == 2);
  CHECK(length_in(text, {.defines = {{"MODE"}, {"EXTRA", ""}}}) == 1);

  const std::string target = "#ifdef __spirv__\nfloat a[1];\n#else\nfloat a[2];\n#endif";
  CHECK(length_in(target, {}, Packing::vulkan_cbuffer) == 1);
  CHECK(length_in(target) == 2);
}

TEST_CASE("a bad directive is refused, at the position that #line gives") {
  const std::pair<const char*, const char*> cases[] = {
      {"#define F(x, x) x", "1:14: the macro parameter 'x' is declared twice"},
      {"#define F(x) #y", "1:15: expected a macro parameter after '#'"},
      {"#define A x ##", "1:13: '##' needs a token on each side"},
      {"#define F(x) x\nF(1, 2)", "2:1: the macro 'F' takes 1 arguments but is given 2"},
      {"#define F(x) x\nF(float a;", "2:1: the call of the macro 'F' has no ')'"},
      {"#if UNDEFINED(1)\n#endif", "1:14: expected the end of the line, found '('"},
      {"void f() { _Pragma(\"pack_matrix(row_major)\") }", "pack_matrix needs #pragma"},
      {"#include a.h", "expected \"file\" or <file>"},
      {"#if 0\n#elifdef A\n#endif", "2:2: the directive 'elifdef'"},
      {"\n#error Set  N first", "2:2: #error 'Set  N first'"},
      {"#if 1\n#ifdef A\n#endif", "1:1: the conditional has no #endif"},
      {"#endif", "#endif has no #if"},
      {"#if 1\n#else\n#else\n#endif", "3:2: #else follows #else"},
      {"#if\n#endif", "1:4: expected a condition, found the end of the line"},
      {"#pragma pack_matrix(rows)", "expected row_major or column_major"},
      {"#pragma once /* open\nfloat a;", "1:14: the comment is not closed"},
      {"#define T flaot\n\n  T a;", "3:3: unknown type 'flaot'"},
      {"#line 40 \"c:\\\\sky.fx\"\r\n\r\n flaot a;", "c:\\sky.fx:41:2: unknown type"},
      {"# 7 \"a.h\" 1\nfloat a;\n#line 20\nflaot b;", "a.h:20:1: unknown type"}};
  for (const auto& [text, words] : cases) {
    check_failure(Effect::parse(text).status(), Error::syntax, words);
  }
}

TEST_CASE("the limits on size and nesting cover all that a short text can multiply") {
  const auto twice = [](const auto& n, const auto& m) {
    return "#define M" + n + " M" + m + " M" + m + "\n";
  };
  const auto once = [](const auto& n, const auto& m) { return "#define M" + n + " M" + m + "\n"; };
  const auto derive = [](const auto& n, const auto& m) {
    return "struct S" + n + " : S" + m + " {};";
  };
  const auto copy = [](const auto& n, const auto&) { return "struct S" + n + " : S0 {};"; };
  CHECK(length_in(make_chain(63, "#define M0 2\n", once) + "float a[M63];") == 2);

  const std::pair<std::string, const char*> cases[] = {
      {make_chain(60, "#define M0\n", twice) + "M60",
       "expansion of macros is past the limit of 4194304"},
      {"#define D(x) x x\n" + repeated("D(", 60) + ";" + repeated(")", 60), "expansion of macros"},
      {"#define C(x) x##x\n#define D(x) C(x)\n" + repeated("D(", 30) + "a" + repeated(")", 30),
       "expansion of macros"},
      {"#define Q(x) #x\n#define D(x) Q(x)\n" + repeated("D(", 30) + "a" + repeated(")", 30),
       "expansion of macros"},
      {"#define I(x) x\n" + repeated("I(", 1000) + ";" + repeated(")", 1000), "64 levels"},
      {repeated("cbuffer b {", 1000), "64 levels"},
      {make_chain(65, "",
                  [](const auto& n, const auto&) {
                    return "namespace n" + n + " {} using namespace n" + n + ";";
                  }),
       "64 using-directives"},
      {make_chain(64, "#define M0 2\n", once) + "float a[M64];", "64 levels"},
      {repeated("#if 1\n", 65), "64 levels"},
      {"float a[" + repeated("(", 1000) + "1" + repeated(")", 1000) + "];", "64 levels"},
      {"float a[" + repeated("-", 1000) + "1];", "64 levels"},
      {repeated("namespace n {", 1000), "64 levels"},
      {make_chain(65, "struct S0 { int i; };", derive), "64 levels"},
      {make_chain(20, "struct S0 { int " + std::string(100000, 'i') + "; };", copy),
       "repeat is past"},
      {"typedef int T" + repeated("[1]", 60) + "; T a" + repeated(",a", 10000), "repeat is past"},
      {"cbuffer " + std::string(limits::name_bytes + 1, 'b') + " { int i; }", "name is past"}};
  for (const auto& [text, words] : cases) {
    check_failure(Effect::parse(text).status(), Error::limit, words);
  }
}

}  // namespace
}  // namespace mulcast::test
