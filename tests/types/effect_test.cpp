#include <mulcast/effect.hpp>

#include <string>
#include <utility>
#include <vector>

#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

constexpr std::string_view scene_text = R"(
#define LIGHT_COUNT 4
typedef float3 Direction;
struct Lamp { float4 color; };
struct Light : Lamp {
  static const int kinds = 2;
  Direction dir;
  float falloff(float d) const { return 1 / d; }
  float range[kinds];
};
cbuffer Scene : register(b0) {
  float4x4 World : WORLD;
  static float hidden = 1;
  float3 Up < bool SasNormalize = true; >;
  float Height < string SasUnits = "cm"; >;
  Light lights[LIGHT_COUNT];
}
shared float Time = 0, Speeds[2] < string SasUnits = "m/sec"; >;
Texture2D<unorm float4> Map < string SasResourceAddress = "map.dds"; >;
Texture2DArray Layers; Texture2D Bindless[] : register(t0, space1);
RWTexture2D<float4> Target; ByteAddressBuffer Raw; groupshared float tile[64];
SamplerState Smooth { Filter = MIN_MAG_MIP_LINEAR; };
sampler2D Old = sampler_state { Texture = <Map>; MipFilter = LINEAR; };
float3 Wind;
[[vk::binding(1, 0)]] RWStructuredBuffer<Light> Lights : register(u0);
ConstantBuffer<Lamp> Sun : register(b1);
tbuffer Bones { float4x3 bones[2]; };
template <typename T> T twice(T x) { return x + x; }
[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) { float local[3]; if (id.x < 2) {} }
float4 shade(float2 uv : TEXCOORD = {0, 0}) : SV_Target;
VertexShader shaders[1] = { compile vs_2_0 main() }, other = compile vs_2_0 main();
technique10 Draw < string Name = "}"; > { pass { SetVertexShader(NULL); } }
)";

/// All that an effect lists, in a line.
std::string summary(const Effect& effect) {
  std::string text;
  for (const Parameter& p : effect.parameters()) {
    text += p.buffer() + "/" + p.name() + "@" + std::to_string(p.offset_bytes()) + " ";
  }
  for (const EffectBuffer& b : effect.buffers()) {
    text += b.name + "=" + std::to_string(b.type.stride_bytes()) + " ";
  }
  for (const EffectStruct& s : effect.structs()) text += s.name + " ";
  return text;
}

TEST_CASE("an effect lists its parameters, buffers and structs, and passes over the rest") {
  const Effect effect = parse_effect(scene_text);
  CHECK(summary(effect) ==
        "Scene/World@0 Scene/Up@64 Scene/Height@76 Scene/lights@80 $Globals/Time@0 "
        "$Globals/Speeds@16 /Map@0 /Layers@0 $Globals/Wind@36 Sun/Sun@0 Bones/bones@0 "
        "Scene=336 Lights=36 Sun=16 Bones=96 $Globals=48 Lamp Light ");
  CHECK(effect.buffers()[1].kind == BufferKind::structured);
  CHECK(effect.buffers()[3].kind == BufferKind::tbuffer);
  CHECK(effect.parameters()[0].semantic() == "WORLD");
  CHECK(required(effect.find("Map")).resource_address() == "map.dds");
  CHECK(required(effect.structure("Light")).name() ==
        "struct { float4 color; float3 dir; float range[2]; }");
  CHECK(summary(parse_effect(" // nothing\ncbuffer Empty {}; struct None {};")).empty());
}

TEST_CASE("an effect is the same with any line ends, a BOM and comments") {
  for (const std::string line_end : {"\r\n", "\r", " /* ; } */ // {\n\t"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const char c : scene_text.substr(1)) text += c == '\n' ? line_end : std::string(1, c);
    CHECK(summary(parse_effect(text)) == summary(parse_effect(scene_text)));
  }
}

TEST_CASE("a packing picks the layouts of both constant and structured buffers") {
  const char* const text =
      "struct S { float a; float3 b; float c[2]; float d; };"
      "ConstantBuffer<S> C; StructuredBuffer<S> B; TextureBuffer<S> T; StructuredBuffer<float3> V;";
  struct Row {
    Packing constants, storage;
    Offsets in_constants, in_storage;
  };
  const Row rows[] = {
      {Packing::host, Packing::host, {0, 4, 16, 24}, {0, 4, 16, 24}},
      {Packing::cbuffer, Packing::structured, {0, 4, 16, 36}, {0, 4, 16, 24}},
      {Packing::std140, Packing::std430, {0, 16, 32, 64}, {0, 16, 28, 36}},
      {Packing::vulkan_cbuffer, Packing::vulkan_structured, {0, 4, 16, 48}, {0, 4, 16, 24}}};
  for (const Row& row : rows) {
    const bool is_vulkan = row.constants >= Packing::std140;
    for (const Packing packing : {row.constants, row.storage}) {
      const Effect effect = parse_effect(text, packing);
      CHECK(get_offsets(effect, "C") == row.in_constants);
      CHECK(get_offsets(effect, "B") == row.in_storage);
      CHECK(get_offsets(effect, "T") == (is_vulkan ? row.in_storage : row.in_constants));
      CHECK(required(effect.buffer("V")).stride_bytes() == (is_vulkan ? 16 : 12));
      CHECK(member_offsets(required(effect.structure("S"))) ==
            (packing == row.storage ? row.in_storage : row.in_constants));
    }
  }
}

TEST_CASE("Vulkan's attributes move members in its packings and in no other") {
  const char* const text =
      "struct P { float a[2]; [[vk::offset(4 * 9)]] float2 b; float c; };"
      "[[vk::push_constant]] P push; [[vk::constant_id(0)]] const int mode = 1; float last;";
  const Effect vulkan = parse_effect(text, Packing::vulkan_cbuffer);
  CHECK(get_offsets(vulkan, "push") == Offsets{0, 36, 44});
  CHECK(required(vulkan.find("push.a[1]")).offset_bytes() == 4);
  CHECK(get_offsets(vulkan, "$Globals") == Offsets{0});
  CHECK(get_offsets(parse_effect(text), "$Globals") == Offsets{0, 32, 36});
  check_failure(Type::parse("struct { int a; [[vk::offset(0)]] int b; }", Packing::std430).status(),
                Error::type, "vk::offset lies before byte 4");
}

TEST_CASE("a register places a loose global, and the others follow the last such") {
  CHECK(get_offsets(parse_effect("float a; float4 b : register(c2); float c : register(c0);"
                                 "bool d : register(b0); float e : register(vs_2_0, c9);"),
                    "$Globals") == Offsets{48, 32, 0, 52, 56});
  CHECK(get_offsets(
            parse_effect("cbuffer B { Texture2D t; SamplerState s; float a : packoffset(c1); }"),
            "B") == Offsets{20, 16});
}

TEST_CASE("options, the pragma and typedefs give a matrix its order") {
  const char* const text =
      "typedef float2x3 Plain; typedef column_major float2x3 Fixed; Plain a; Fixed b;\n"
      "#pragma pack_matrix(column_major)\nPlain c; row_major Plain d;\n"
      "#pragma pack_matrix ( row_major )\nmatrix e; column_major matrix f;";
  const auto orders = [&](const EffectOptions& options) {
    std::string letters;
    const Effect effect = parse_effect(text, Packing::cbuffer, options);
    for (const Parameter& p : effect.parameters()) {
      letters += p.type().order() == Order::row_major ? 'r' : 'c';
    }
    return letters;
  };
  CHECK(orders({}) == "cccrrc");
  CHECK(orders({.row_major = true}) == "rccrrc");
}

TEST_CASE("the 16-bit mode comes from the option or from any use of a 16-bit type") {
  const std::string text = "half a; min16float b; min16uint c; float d;";
  CHECK(get_offsets(parse_effect(text), "$Globals") == Offsets{0, 16, 20, 32});
  CHECK(get_offsets(parse_effect(text, Packing::cbuffer, {.enable_16bit_types = true}),
                    "$Globals") == Offsets{0, 2, 4, 8});
  CHECK(get_offsets(parse_effect(text + "void f() { int16_t2 i; }"), "$Globals") ==
        Offsets{0, 2, 4, 8});
  CHECK(get_offsets(parse_effect(text + "// int16_t\n#if 0\nint16_t i;\n#endif"), "$Globals")[1] ==
        16);
}

TEST_CASE("classes, interfaces and namespaces hold data as structs do") {
  const Effect effect = parse_effect(
      "interface I { float f(); }; class A : I { float x; float f() { return x; } };"
      "class B : A, I { float y; }; float A::g() { return 0; } I any[2];"
      "typedef struct T { int i; } T; namespace sky { struct A { int2 z; }; A a; ::A b; } B c;");
  CHECK(summary(effect) ==
        "$Globals/sky::a@0 $Globals/sky::b@16 $Globals/c@32 $Globals=48 A B T sky::A ");
  CHECK(required(effect.find("c.y")).offset_bytes() == 36);
  CHECK(required(effect.find("sky::a.z")).type().name() == "int2");
}

TEST_CASE("what could change an offset is never passed over") {
  const std::pair<const char*, const char*> cases[] = {
      {"float a; Unknown b; float c;", "1:10: unknown type 'Unknown'"},
      {"DECLARE(a); float b;", "unknown type 'DECLARE'"},
      {"uniform DECLARE(a); float b;", "unknown type 'DECLARE'"},
      {"float a\nfloat f() { return 0; }", "2:1: expected ';'"},
      {"SamplerState s {} float a;", "expected ';', found 'float'"},
      {"sampler s = sampler_state {} float a;", "expected ';', found 'float'"},
      {"void f() { float a;", "expected '}', found the end of the text"},
      {"float a; } float b;", "expected a declaration, found '}'"},
      {"cbuffer B { uint a : 4; }", "a bit field must be a member of a struct"},
      {"template <class T> struct S { T t; }; S<int> s;", "unknown type 'S'"},
      {"struct A { int a; }; struct B { int b; }; struct C : A, B {} c;", "only one base"},
      {"struct A { int a; }; struct B : A { int b, b; } b;", "member 'b' is declared twice"},
      {"float a; cbuffer B { float a; }", "'a' is declared twice"},
      {"float a : packoffset(c1);", "packoffset applies only inside a cbuffer"}};
  for (const auto& [text, words] : cases) {
    check_failure(Effect::parse(text).status(), Error::syntax, words);
  }
  check_failure(Effect::parse("", static_cast<Packing>(7)).status(), Error::type,
                "unknown packing");
}

TEST_CASE("a path finds a member's type and offset") {
  const Effect effect = parse_effect(scene_text);
  const Type scene = required(effect.buffer("Scene"));
  for (const char* path : {"lights[2].dir", " lights [ 2 ] . dir "}) {
    const Member dir = required(scene.find(path));
    CHECK(dir.name == "lights[2].dir");
    CHECK(dir.type.name() == "float3");
    CHECK(dir.offset_bytes == 80 + 2 * 64 + 16);
    CHECK(required(effect.find(path)).offset_bytes() == dir.offset_bytes);
  }
  CHECK(required(effect.find("Scene.lights[3].range[1]")).offset_bytes() == 80 + 3 * 64 + 48);
  CHECK(required(effect.find("$Globals.Wind")).offset_bytes() == 36);
  CHECK(required(parsed_type("float2[3][2]").find("[2][1]")).offset_bytes == 40);

  check_failure(scene.find("lights[2].dri").status(), Error::index,
                "'lights[2]' has no member 'dri'; the nearest are 'dir', ");
  check_failure(scene.find("lights[4]").status(), Error::index, "its length is 4");
  check_failure(scene.find("lights[99999999999999999999]").status(), Error::index, "no element");
  check_failure(scene.find("lights.dir").status(), Error::type, "which has no member 'dir'");
  check_failure(scene.find("Up[0]").status(), Error::type, "'Up' is float3, which has no element");
  for (const char* path : {"", ".Up", "Up.", "lights[", "lights[-1]", "lights[]", "Up Up", "Up]"}) {
    check_failure(scene.find(path).status(), Error::syntax, "is not a path");
  }
  check_failure(effect.find("world").status(), Error::index, "'world'; the nearest are 'World', ");
  check_failure(effect.find("Scene.Time").status(), Error::index, "'Scene' has no parameter");
  check_failure(effect.find("Lights.dir").status(), Error::type, "Effect::buffer gives its type");
  check_failure(effect.buffer("scene").status(), Error::index, "the nearest are 'Scene', ");
  check_failure(effect.structure("Lite").status(), Error::index, "no struct 'Lite'");
  check_failure(parse_effect("cbuffer B { int a; } cbuffer B { int b; }").buffer("B").status(),
                Error::index, "more than one buffer 'B'");
}

TEST_CASE("every one of 20,000 globals and members is found") {
  constexpr std::size_t count = 20'000;
  const auto declare = [](const std::string& index, const std::string&) {
    return "float g" + index + ";";
  };
  const std::string members = make_chain(count - 1, "float g0;", declare);
  const Effect effect = parse_effect(members + "struct { " + members + " } s;");
  std::size_t correct_count = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = "g" + std::to_string(i);
    correct_count += effect.find(name)->offset_bytes() == 4 * i ? 1 : 0;
    correct_count += effect.find("$Globals.s." + name)->offset_bytes() == 4 * (count + i) ? 1 : 0;
  }
  CHECK(correct_count == 2 * count);
}

}  // namespace
}  // namespace mulcast::test
