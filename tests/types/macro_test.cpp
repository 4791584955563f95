// Function-like macros. tests/oracle/preprocessor_test.cpp compares them with `cpp`.
#include <string>
#include <utility>

#include "dispatch/text/source.hpp"
#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

/// Returns the tokens that `text` expands to, with one space between them.
std::string expand_text(std::string_view text, const EffectOptions& options = {}) {
  const detail::Source source = detail::preprocess_text(text, Packing::cbuffer, options);
  require_ok(source.failure.status);
  std::string joined;
  for (const detail::Token& token : source.tokens)
    joined.append(joined.empty() ? "" : " ").append(token.text);
  return joined;
}

void check_expansions(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [text, expected] : cases) {
    CAPTURE(std::string(text));
    CHECK(expand_text(text) == expected);
  }
}

TEST_CASE("arguments are expanded, substituted and scanned again") {
  check_expansions({{"#define F(a, b) b a\nF(1, (2, 3))", "( 2 , 3 ) 1"},
                    {"#define F(a) [a]\nF(F(1)) F() F", "[ [ 1 ] ] [ ] F"},
                    {"#define F() 1\n#define G F\nG\n( ) G + G()", "1 F + 1"},
                    {"#define F (a) a\nF(1)", "( a ) a ( 1 )"},
                    {"#define F(a) a F(a)\n#define I(a) a\nI(F(1))", "1 F ( 1 )"},
                    {"#define A(x) x B\n#define B(x) A(x)\nA(1)(2)", "1 2 B"},
                    {"#define F(a) a\nF(1\n#if 0\n, 2\n#endif\n3)", "1 3"},
                    {"#define F\\\n(a) fl\\  \r\noat a\nF(x)", "float x"}});
  CHECK(expand_text("SQUARE(3)", {.defines = {{"SQUARE(x)", "x * x"}, {"x", "(1)"}}}) == "3 * 3");
}

TEST_CASE("a variadic macro takes the remaining arguments") {
  check_expansions(
      {{"#define F(...) <__VA_ARGS__>\nF() F(1, 2)", "< > < 1 , 2 >"},
       {"#define F(a, rest...) rest a\nF(1) F(1, 2, 3)", "1 2 , 3 1"},
       {"#define F(a, ...) g(a, ## __VA_ARGS__)\nF(1) F(1, 2)", "g ( 1 ) g ( 1 , 2 )"}});
}

TEST_CASE("# and ## take their arguments unexpanded") {
  check_expansions(
      {{"#define N 4\n#define C(a, b) a ## b\n#define E(a, b) C(a, b)\nC(float, N) E(float, N)",
        "floatN float4"},
       {"#define C(a, b, c) [a##b##c]\nC(, , ) C(, x, ) C(x, , y) C(w x, , y z)",
        "[ ] [ x ] [ xy ] [ w xy z ]"},
       {"#define M(r, c) float##r##x##c 2##r\nM(4, 3)", "float4x3 24"},
       {"#define AB 7\n#define J A ## B\nJ", "7"},
       {"#define S(a) #a\nS( x  +/**/\"a\\n\" ) S()", R"("x + \"a\\n\"" "")"}});
  CHECK(
      required(
          parse_effect("#define SLOT(n) register(b##n)\ncbuffer C : SLOT(3) { int a; }").find("a"))
          .buffer() == "C");
}

TEST_CASE("the built-in macros and the pragmas for macros work") {
  check_expansions(
      {{"__COUNTER__ __COUNTER__\n__LINE__\n#line 9 \"a.h\"\n__LINE__ __FILE__", "0 1 2 9 \"a.h\""},
       {"#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA",
        "A 1"}});
}

TEST_CASE("a condition calls macros and computes in 64 bits") {
  check_expansions(
      {{"#define V(a, b) (a * 100 + b)\n#if V(1, 2) == 102\nyes\n#endif", "yes"},
       {"#if 65536 * 65536 > 0xFFFFFFFF && 1 << 40 && -1 < 0xFFFFFFFF && -1 > 0u\nyes\n#endif",
        "yes"},
       {"#define HAS defined(A)\n#define A\n#if HAS\nyes\n#endif", "yes"}});
}

}  // namespace
}  // namespace mulcast::test
