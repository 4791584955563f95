// Declarations of real shaders, and the bindings of their resources.
#include <optional>
#include <string>
#include <utility>

#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

std::string find_type_name(const std::string& text, std::string_view path = "a") {
  return required(parse_effect(text).find(path)).type().name();
}

TEST_CASE("a declaration that no buffer uses does not fail the file") {
  for (const std::string unused :
       {"template <class T> struct Box { T t; }; static Box<float> box;",
        ("template <class T, int N = 2> struct Box { T t[N]; }; "
         "groupshared ::Box<Box<int>, (1 > 0)> boxes[4];"),
        "static const dx::linalg::Matrix<float, 4> m = make();", "static vector<float, 16> wide;",
        "typedef Unknown<int> Alias; using Other = Unknown;",
        "struct S { Unknown u; }; static S s;",
        "struct S { DECLARE(x) }; struct T { S s; }; struct U : S { int i; };",
        "struct A { int x; }; struct B { int y; }; struct C : A, B {};",
        "struct S { float f[sizeof(int)]; };", "struct S { unorm8 host_only; };",
        "struct Later; enum E : uint;", "Texture2D maps[count()];",
        "_Static_assert(sizeof(int) == 4, \"int\");", "template <class T> using Alias = T;",
        "struct S { int i; }; struct S make() { return (S)0; }", "void f() { int c = '{'; }"}) {
    CHECK(get_offsets(parse_effect("float a;" + unused + "float b;")) == Offsets{0, 4});
  }
}

TEST_CASE("the error of a struct is reported where a buffer uses it") {
  const std::string types =
      "struct Bad { int i;\nUnknown u; }; struct Outer { Bad b; }; struct Derived : Bad { int j; };"
      "typedef Bad Alias[2];";
  for (const std::string use : {"Bad a;", "Outer a;", "Derived a;", "cbuffer C { Alias a; }",
                                "StructuredBuffer<Outer> a;", "ConstantBuffer<Derived> a;"}) {
    check_failure(Effect::parse(types + use).status(), Error::syntax,
                  "2:1: unknown type 'Unknown'");
  }
  const Effect effect = parse_effect(types);
  CHECK(effect.structs().empty());
  check_failure(effect.structure("Outer").status(), Error::syntax, "2:1: unknown type 'Unknown'");
  check_failure(
      Effect::parse(
          "struct S { int i; }; namespace n { template <class T> struct S { T t; }; S<double> a; }")
          .status(),
      Error::syntax, "unknown type 'S'");
}

TEST_CASE("using makes aliases, and makes the names of a namespace visible") {
  CHECK(find_type_name("using V = float3; using Pair = V[2]; using V = float3; Pair a;") ==
        "float3[2]");
  CHECK(find_type_name("struct S { using T = row_major int2x2; T m; }; S::T a;") == "int2x2");
  const std::string library = "namespace lib { static const int n = 3; typedef int2 T; void f(); }";
  CHECK(find_type_name(library + "using namespace lib; T a[n];") == "int2[3]");
  CHECK(find_type_name(library + "using lib::T; using lib::f; using namespace vk; T a;") == "int2");
  CHECK(find_type_name(library + "namespace all { using namespace lib; } all::T a;") == "int2");
  CHECK(find_type_name(library +
                       "namespace all { using namespace lib; } using namespace all; T a;") ==
        "int2");
  // The directive puts lib's names in the global scope, so outer::T hides them.
  CHECK(
      find_type_name(
          library +
              "namespace outer { typedef float T; namespace inner { using namespace lib; T a; } }",
          "outer::inner::a") == "float");
  check_failure(Effect::parse(library + "namespace n { using namespace lib; } T a;").status(),
                Error::syntax, "unknown type 'T'");
  CHECK(parsed_type("using V = float3; V[2]").name() == "float3[2]");
}

TEST_CASE("a member may hide one of its base") {
  const Effect effect = parse_effect(
      "struct A { int x; uint bits : 2; }; struct B : A { float x; uint bits : 3; } b;");
  CHECK(required(effect.find("b.x")).offset_bytes() == 8);
  CHECK(required(effect.find("b.base::x")).offset_bytes() == 0);
  CHECK(required(effect.find("b.bits")).bit_range() == BitRange{0, 3});
  CHECK(required(effect.find("b.base::bits")).offset_bytes() == 4);
}

TEST_CASE("a namespace in a buffer adds members to it, and a buffer in a buffer is separate") {
  const Effect effect = parse_effect(
      "cbuffer Outer { float a; namespace n { float b; cbuffer Inner { float2 c; } } tbuffer T { "
      "int d; } float e; } float f;");
  CHECK(get_offsets(effect, "Outer") == Offsets{0, 4, 8});
  CHECK(required(effect.find("Outer.n::b")).offset_bytes() == 4);
  CHECK(required(effect.find("n::c")).buffer() == "n::Inner");
  std::string names;
  for (const EffectBuffer& buffer : effect.buffers()) names += buffer.name + " ";
  CHECK(names == "Outer n::Inner T $Globals ");
}

TEST_CASE("the built-in structs, buffer pointers and packed bytes have their layouts") {
  const Effect effect = parse_effect(
      "struct Node; struct S { uint8_t4_packed u; int8_t4_packed i; vk::BufferPointer<Node, 8> "
      "next; RayDesc ray;"
      "BuiltInTriangleIntersectionAttributes hit; }; StructuredBuffer<S> B;");
  CHECK(get_offsets(effect, "B") == Offsets{0, 4, 8, 16, 48});
  CHECK(required(required(effect.buffer("B")).find("ray.TMax")).offset_bytes == 44);
  CHECK(effect.structs().size() == 1);
  CHECK(find_type_name("struct RayDesc { int own; }; RayDesc a;") == "struct { int own; }");
}

TEST_CASE("buffers and resources report their registers and their Vulkan bindings") {
  constexpr std::nullopt_t none = std::nullopt;
  const Effect effect = parse_effect(R"(
      struct S { float f; };
      cbuffer A : register(b2) { float a; }
      [[vk::binding(5, 6)]] cbuffer B : register(B3, space4) { float b; }
      ConstantBuffer<S> C[2][3] : register(space7);
      [[vk::binding(8)]] RWStructuredBuffer<S> D;
      [[vk::push_constant]] ConstantBuffer<S> E : register(b9);
      Texture2D map : register(t1, space2);
      Texture2D all[] : register(t0, space9);
      RWTexture2D<float4> target : register(u3);
      SamplerState linear_clamp : register(s4);
      ByteAddressBuffer raw : register(vs, t5) : register(ps, t6);
      BlendState blend {};)",
                                     Packing::vulkan_cbuffer);
  const ResourceBinding buffers[] = {{'b', 2, 0, 0, 2},
                                     {'b', 3, 4, 6, 5},
                                     {0, none, 7, 7, none, 6},
                                     {0, none, none, 0, 8},
                                     {'b', 9, 0, none, none}};
  const ResourceBinding resources[] = {
      {'t', 1, 2, 2, 1}, {'t', 0, 9, 9, 0, 0}, {'u', 3, 0, 0, 3}, {'s', 4, 0, 0, 4}, {}};
  REQUIRE(effect.buffers().size() == std::size(buffers));
  REQUIRE(effect.resources().size() == std::size(resources));
  for (std::size_t i = 0; i < std::size(buffers); ++i) {
    CAPTURE(i);
    CHECK(static_cast<const ResourceBinding&>(effect.buffers()[i]) == buffers[i]);
    CHECK(static_cast<const ResourceBinding&>(effect.resources()[i]) == resources[i]);
  }
  CHECK(effect.resources()[2].name == "target");
  CHECK(effect.resources()[2].type_name == "RWTexture2D");
  CHECK(required(effect.find("map")).binding() == resources[0]);
  CHECK(parse_effect("Texture2D t : register(vs, t5) : register(ps, t6);", Packing::cbuffer,
                     {.stage = ShaderStage::pixel})
            .resources()[0]
            .register_index == 6U);
}

}  // namespace
}  // namespace mulcast::test
