// Offsets that follow DXC's implementation where HLSL's documentation says nothing.
#include <string>
#include <utility>

#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

constexpr Packing vulkan_packings[] = {Packing::std140, Packing::std430, Packing::vulkan_cbuffer,
                                       Packing::vulkan_structured};

/// Checks `members` in a cbuffer, in a tbuffer and as loose globals.
void check_block(const std::string& members, const Offsets& expected) {
  INFO(members);
  CHECK(get_offsets(parse_effect("cbuffer C {" + members + "}"), "C") == expected);
  CHECK(get_offsets(parse_effect("tbuffer C {" + members + "}"), "C") == expected);
  CHECK(get_offsets(parse_effect(members)) == expected);
  CHECK(member_offsets(parsed_type("cbuffer C {" + members + "}", Packing::cbuffer)) == expected);
}

Offsets get_struct_offsets(const std::string& members, Packing packing = Packing::cbuffer) {
  return member_offsets(parsed_type("struct {" + members + "}", packing));
}

TEST_CASE("minimum precision starts and ends on a register, among a buffer's own members") {
  check_block("float a; min16float b; float c;", {0, 16, 32});
  check_block("min10float a; min16int b; min12int c; min16uint d; half e;", {0, 4, 8, 12, 16});
  check_block("int a; vector<min16int, 2> b; min16float3 c; float d;", {0, 16, 32, 48});
  check_block("typedef min16float M; float a; M b; min16float2x2 m; float c;", {0, 16, 32, 64});
  // An array does not change the precision of the current register, and a struct resets it.
  check_block("min16float a[2]; float b;", {0, 20});
  check_block("min16float a; float b[2]; min16float c;", {0, 16, 36});
  check_block("struct { min16float x; } s; min16float b;", {0, 16});
  check_block("float a; min16float b; float16_t c;", {0, 4, 6});

  const std::string members = "float a; min16float b; float c;";
  CHECK(get_struct_offsets(members) == Offsets{0, 4, 8});
  CHECK(get_offsets(parse_effect(members, Packing::vulkan_cbuffer)) == Offsets{0, 4, 8});
}

TEST_CASE("the last line of a 16-bit matrix takes 4 bytes for each component in a cbuffer") {
  check_block("float16_t2x2 m; float16_t j;", {0, 24});
  check_block("row_major int16_t2x3 m; float16_t j;", {0, 28});
  check_block("float16_t2x2 m[2]; float16_t j;", {0, 56});
  check_block("struct { float16_t2x2 m; } s[2]; float16_t j;", {0, 56});
  check_block("float16_t3x1 m; float16_t j;", {0, 12});
  CHECK(get_struct_offsets("float16_t2x2 m; float16_t j;") == Offsets{0, 24});
  CHECK(get_struct_offsets("float16_t2x2 m; float16_t j;", Packing::structured) == Offsets{0, 8});
}

TEST_CASE("an array or a struct of no size starts a register in a struct, but not in a buffer") {
  for (const std::string middle :
       {"Texture2D t[2];", "SamplerState t[2];", "StructuredBuffer<int> t[1];",
        "struct { Texture2D x; } t;", "struct { SamplerState x; } t;", "struct {} t;"}) {
    INFO(middle);
    const std::string members = "float a;" + middle + "float b;";
    CHECK(get_struct_offsets(members).back() == 16);
    CHECK(get_struct_offsets(members, Packing::structured).back() == 4);
    CHECK(get_offsets(parse_effect("cbuffer C {" + members + "}"), "C").back() == 4);
    CHECK(get_offsets(parse_effect(members)).back() == 4);
  }
  CHECK(get_struct_offsets("float a; Texture2D t; SamplerState s; float b;").back() == 4);
  check_block("struct { float a; Texture2D t[2]; } s; float b;", {0, 16});
}

TEST_CASE("an empty struct is aligned like any other in a uniform buffer of Vulkan") {
  const std::string text =
      "struct E {}; cbuffer C { float a; E e; float b; E list[2]; float c; }"
      "struct S { float a; E e; float b; }; StructuredBuffer<S> B; float x; E y; float z;";
  const Effect effect = parse_effect(text, Packing::vulkan_cbuffer);
  CHECK(get_offsets(effect, "C") == Offsets{0, 16, 64});
  CHECK(get_offsets(effect, "B") == Offsets{0, 4});
  CHECK(get_offsets(effect) == Offsets{0, 16});
  CHECK(get_offsets(parse_effect(text), "C") == Offsets{0, 4, 8});
}

TEST_CASE("a matrix with one row or column is a vector in every packing for SPIR-V") {
  for (const Packing packing : vulkan_packings) {
    for (const std::string matrix :
         {"float1x4", "float4x1", "row_major float4x1", "row_major float1x4"}) {
      CHECK(get_struct_offsets(matrix + " m; float b;", packing) == Offsets{0, 16});
    }
    CHECK(get_struct_offsets("float1x3 m; float b; float1x1 n; float c;", packing) ==
          Offsets{0, 12, 16, 20});
    CHECK(parsed_type("float1x2[3]", packing).line_bytes() ==
          parsed_type("float2[3]", packing).line_bytes());
  }
}

TEST_CASE("a block that is a shader record or a push constant has the storage packing in Vulkan") {
  for (const std::string attribute : {"shader_record_ext", "shader_record_nv", "push_constant"}) {
    const std::string text = "[[vk::" + attribute + "]] cbuffer R { float a[2]; float b; }";
    for (const Packing packing : vulkan_packings) {
      const Effect effect = parse_effect(text, packing);
      CHECK(get_offsets(effect, "R") == Offsets{0, 8});
      CHECK(effect.buffers()[0].kind == BufferKind::push_constant);
      CHECK(member_offsets(parsed_type(text, packing)) == Offsets{0, 8});
    }
    CHECK(get_offsets(parse_effect(text), "R") == Offsets{0, 20});
  }
}

TEST_CASE("a register is read as DXC reads it, and a malformed one is an error") {
  CHECK(get_offsets(parse_effect("float4 b : register(c3[2]);")) == Offsets{48});
  CHECK(get_offsets(parse_effect("float a; float4 b : register(C);")) == Offsets{16, 0});
  for (const std::string inside : {"cSLOT", "SLOT", "c1x", "vs, cSLOT", "c4294967296", "3", "",
                                   "c0, spaceX", "c0, c1", "c1 + 1"}) {
    INFO(inside);
    CHECK(Effect::parse("float4 b : register(" + inside + ");").status().error() == Error::syntax);
  }
  check_failure(Effect::parse("cbuffer C : register(bSLOT) { int a; }").status(), Error::syntax,
                "1:22: expected a register such as b0, t0 or c0, found 'bSLOT'");
  check_failure(Effect::parse("float a : register(c1) : register(c2);").status(), Error::syntax,
                "'a' has conflicting registers");
}

TEST_CASE("registers for single stages apply if the stages agree, or if one is selected") {
  CHECK(get_offsets(parse_effect("float4 a : register(vs, c16); float b;")) == Offsets{256, 272});
  CHECK(get_offsets(parse_effect(
            "float a : register(vs, c1) : register(ps_5_0, c1); float b : register(c0);")) ==
        Offsets{16, 0});

  const char* const text =
      "float a : register(vs, c1) : register(ps, c2) : register(c3); float b : register(ps, c0);";
  check_failure(Effect::parse(text).status(), Error::option, "set EffectOptions::stage");
  const std::pair<ShaderStage, Offsets> cases[] = {{ShaderStage::vertex, {16, 20}},
                                                   {ShaderStage::pixel, {32, 0}},
                                                   {ShaderStage::compute, {48, 52}}};
  for (const auto& [stage, expected] : cases) {
    CHECK(get_offsets(parse_effect(text, Packing::cbuffer, {.stage = stage})) == expected);
  }
  // Inside a block, registers do not give offsets.
  CHECK(get_offsets(parse_effect(std::string("cbuffer C {") + text + "}"), "C") == Offsets{0, 4});
}

TEST_CASE("bit fields share an integer of one size in Direct3D, and of one type in SPIR-V") {
  struct Row {
    std::string members;
    Offsets direct3d, spirv;
  };
  const Row rows[] = {{"uint a : 1; uint b : 31; float c;", {0, 4}, {0, 4}},
                      {"uint a : 30, b : 3; float c;", {0, 4, 8}, {0, 4, 8}},
                      {"uint a : 1; int b : 1; float c;", {0, 4}, {0, 4, 8}},
                      {"uint a : 1; uint b; uint c : (2 * 2);", {0, 4, 8}, {0, 4, 8}},
                      {"uint16_t a : 3; uint b : 3; uint64_t c : 40;", {0, 4, 8}, {0, 4, 8}},
                      {"uint : 32; uint a : 2; uint : 4; uint b : 2;", {4}, {4}}};
  for (const Row& row : rows) {
    INFO(row.members);
    CHECK(get_struct_offsets(row.members) == row.direct3d);
    CHECK(get_struct_offsets(row.members, Packing::structured) == row.direct3d);
    CHECK(get_struct_offsets(row.members, Packing::vulkan_cbuffer) == row.spirv);
  }
  CHECK(get_struct_offsets("uint a : 1; uint : 0; uint b : 1;") == Offsets{0, 4});
  const std::pair<std::string, const char*> faults[] = {{"float a : 3;", "scalar integer type"},
                                                        {"uint a[2] : 3;", "scalar integer type"},
                                                        {"uint a : 33;", "from 1 to 32"},
                                                        {"uint a : 0;", "from 1 to 32"}};
  for (const auto& [members, words] : faults) {
    check_failure(Type::parse("struct {" + members + "}").status(), Error::syntax, words);
  }
}

}  // namespace
}  // namespace mulcast::test
