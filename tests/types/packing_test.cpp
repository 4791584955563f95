#include <mulcast/describe.hpp>

#include <cstddef>
#include <string>

#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

void check_struct(Packing packing, const std::string& members, const Offsets& offsets,
                  std::size_t size_bytes, std::size_t stride_bytes) {
  INFO(members);
  const Type type = parsed_type("struct {" + members + "}", packing);
  CHECK(member_offsets(type) == offsets);
  CHECK(type.size_bytes() == size_bytes);
  CHECK(type.stride_bytes() == stride_bytes);
}

struct Inner {
  double d;
  half h;
};

struct Outer {
  bool8 flag;
  Inner inner[2];
  half3 h;
  Texture texture;
  const char* text;
  unorm8 last;
};

TEST_CASE("the host packing lays a struct out as the C++ compiler does") {
  check_struct(Packing::host,
               "bool8 flag; struct { double d; half h; } inner[2]; half3 h; texture t; string s; "
               "unorm8 last;",
               {offsetof(Outer, flag), offsetof(Outer, inner), offsetof(Outer, h),
                offsetof(Outer, texture), offsetof(Outer, text), offsetof(Outer, last)},
               offsetof(Outer, last) + 1, sizeof(Outer));
}

TEST_CASE("the structured packing is C's, with column-major matrices") {
  check_struct(Packing::structured, "float a; float3 b; float3x3 c; double d;", {0, 4, 16, 56}, 64,
               64);
  check_struct(Packing::structured, "struct { double d; int i; } s; int j;", {0, 16}, 20, 24);
  check_struct(Packing::structured, "float16_t3 a; half b;", {0, 6}, 8, 8);
}

TEST_CASE("a cbuffer keeps vectors inside a line and reuses the tails of lines") {
  const Packing cbuffer = Packing::cbuffer;
  check_struct(cbuffer, "float3x3 m; float4 v;", {0, 48}, 64, 64);
  check_struct(cbuffer, "float3x3 m; float f;", {0, 44}, 48, 48);
  check_struct(cbuffer, "float4x4 m; float4 v; float a[44];", {0, 64, 80}, 772, 784);
  check_struct(cbuffer, "float a; float3 b; float2 c; float3 d;", {0, 4, 16, 32}, 44, 48);
  check_struct(cbuffer, "float a; float2 b; float2 c;", {0, 4, 16}, 24, 32);
  check_struct(cbuffer, "float a; float b[2]; float3 c;", {0, 16, 36}, 48, 48);
  check_struct(cbuffer, "float a; struct { int i; } s; float b;", {0, 16, 20}, 24, 32);
  check_struct(cbuffer, "float a; float2x3 m; float b;", {0, 16, 56}, 60, 64);
  check_struct(cbuffer, "float a; row_major float2x3 m; float b;", {0, 16, 44}, 48, 48);
  check_struct(cbuffer, "float a; double b; float c; double3 d; float e;", {0, 8, 16, 32, 56}, 60,
               64);
  check_struct(cbuffer, "double3x2 m; float a;", {0, 56}, 60, 64);
  check_struct(cbuffer, "float16_t a; float16_t3 b; float c; float16_t3 d;", {0, 2, 8, 16}, 22, 32);
  check_struct(cbuffer, "float16_t3 a; half b;", {0, 6}, 8, 16);
  check_struct(cbuffer, "uint16_t a; int64_t b; int16_t2 c; uint64_t2 d;", {0, 8, 16, 32}, 48, 48);
}

TEST_CASE("a cbuffer places a matrix with one stored row or column like a vector") {
  const Packing cbuffer = Packing::cbuffer;
  check_struct(cbuffer, "float a; float2x1 m; float b;", {0, 4, 12}, 16, 16);
  check_struct(cbuffer, "float a; row_major float1x3 m; float1x1 b;", {0, 4, 16}, 20, 32);
  check_struct(cbuffer, "float2 a; float3x1 m; float b;", {0, 16, 28}, 32, 32);
  check_struct(cbuffer, "float a; float1x2 m; float b;", {0, 16, 36}, 40, 48);
  check_struct(cbuffer, "float a; float2x1 m[2]; float b;", {0, 16, 40}, 44, 48);
}

TEST_CASE("std430 is std140 with no rounding of arrays, matrices and structs to 16 bytes") {
  const Packing std430 = Packing::std430;
  check_struct(std430, "float3 a[2]; float b;", {0, 32}, 36, 48);
  check_struct(std430, "float a; float b[4]; float2x2 m;", {0, 4, 24}, 40, 40);
  check_struct(std430, "float a; struct { float2 v; int i; } s; float3 b;", {0, 8, 32}, 44, 48);
  CHECK(parsed_type("float[4]", std430).line_bytes() == 4);
}

TEST_CASE("DXC's Vulkan packings let a vector start on any component inside a line") {
  const Packing constants = Packing::vulkan_cbuffer;
  const Packing storage = Packing::vulkan_structured;
  check_struct(constants, "float a; float3 b; float c[2]; float d;", {0, 4, 16, 48}, 52, 64);
  check_struct(storage, "float a; float3 b; float c[2]; float d;", {0, 4, 16, 24}, 28, 32);
  check_struct(storage, "float a; float2 b; float2 c;", {0, 4, 16}, 24, 24);
  check_struct(storage, "float a; float3 b[2]; struct { float3 v; } s;", {0, 16, 48}, 60, 64);
  check_struct(storage, "float2 a; float b; float c[2];", {0, 8, 12}, 20, 24);
  for (const Packing packing : {constants, storage}) {
    check_struct(packing, "float a; double3 b;", {0, 32}, 56, 64);
    check_struct(packing, "float a; float1x3 m; row_major float2x1 n; float2 b;", {0, 4, 16, 24},
                 32, 32);
  }
}

TEST_CASE("a derived struct's members go where they would after a member of the base's type") {
  const char* const text = "struct A { double d; int i; }; struct B : A { int j; };";
  CHECK(member_offsets(parsed_type(text, Packing::cbuffer)) == Offsets{0, 8, 12});
  CHECK(member_offsets(parsed_type(text, Packing::structured)) == Offsets{0, 8, 16});
  CHECK(member_offsets(parsed_type(text, Packing::vulkan_cbuffer)) == Offsets{0, 8, 16});
}

TEST_CASE("std140 aligns vectors to their size and pads arrays, matrices and structs") {
  const Packing std140 = Packing::std140;
  check_struct(std140, "float a; float2 b; float3 c; float d;", {0, 8, 16, 28}, 32, 32);
  check_struct(std140, "float a; float3 b;", {0, 16}, 28, 32);
  check_struct(std140, "float3x3 m; float f;", {0, 48}, 52, 64);
  check_struct(std140, "float a[2]; float b;", {0, 32}, 36, 48);
  check_struct(std140, "float a; struct { int i; } s; float b;", {0, 16, 32}, 36, 48);
  check_struct(std140, "float a; struct { double3 d; } s; float b;", {0, 32, 64}, 68, 96);
  check_struct(std140, "float16_t a; float16_t3 b; float16_t2 c;", {0, 8, 16}, 20, 32);
}

TEST_CASE("a basic type has the sizes of its packing") {
  struct Row {
    const char* text;
    Packing packing;
    std::size_t size_bytes, stride_bytes;
  };
  constexpr Row rows[] = {{"float", Packing::cbuffer, 4, 16},
                          {"float3", Packing::cbuffer, 12, 16},
                          {"float3", Packing::structured, 12, 12},
                          {"float3x3", Packing::cbuffer, 44, 48},
                          {"float4x3", Packing::cbuffer, 48, 48},
                          {"row_major float4x3", Packing::cbuffer, 60, 64},
                          {"float1x4", Packing::cbuffer, 52, 64},
                          {"float[3]", Packing::cbuffer, 36, 48},
                          {"double3", Packing::std140, 24, 32},
                          {"float2x2", Packing::std140, 24, 32},
                          {"half3", Packing::host, 6, 6},
                          {"half3", Packing::structured, 12, 12},
                          {"float16_t3", Packing::structured, 6, 6},
                          {"texture2D[4]", Packing::cbuffer, 0, 0}};
  for (const Row& row : rows) {
    const Type type = parsed_type(row.text, row.packing);
    CHECK_MESSAGE(type.size_bytes() == row.size_bytes, row.text);
    CHECK_MESSAGE(type.stride_bytes() == row.stride_bytes, row.text);
  }
  CHECK(parsed_type("float3x3", Packing::cbuffer).line_bytes() == 16);
  CHECK(parsed_type("float3x3").order() == Order::row_major);
}

TEST_CASE("the GPU packings share their matrix order, their half and their objects") {
  for (const Packing packing :
       {Packing::structured, Packing::cbuffer, Packing::std140, Packing::std430,
        Packing::vulkan_cbuffer, Packing::vulkan_structured}) {
    CHECK(parsed_type("float3x3", packing).order() == Order::column_major);
    CHECK(parsed_type("row_major float3x3", packing).order() == Order::row_major);
    CHECK(parsed_type("vector<half, 2>", packing).shape().component == Component::float32);
    CHECK(parsed_type("float16_t2", packing).shape().component == Component::float16);
    for (const char* text :
         {"bool8", "unorm8", "snorm8", "vector<unorm16, 2>", "snorm16[2]", "uint8_t4", "int8_t"}) {
      check_failure(Type::parse(text, packing).status(), Error::type, "only in the host packing");
    }
    const Type type =
        parsed_type("struct { float a; texture t[2]; struct { string s; } o; float b; }", packing);
    CHECK(type.members()[3].offset_bytes == (packing == Packing::cbuffer ? 16 : 4));
    CHECK(type.shape().components == 5);
    CHECK(type.alignment_bytes() == 4);
    CHECK(type.has_objects());
  }
}

TEST_CASE("a cbuffer block is a struct that honours packoffset") {
  const auto block = [](const std::string& members) {
    return Type::parse("cbuffer Frame : register(b0) {" + members + "};", Packing::cbuffer);
  };
  CHECK(member_offsets(required(block("float a; float4 b < int UIMin = 0; >;"))) == Offsets{0, 16});
  const Type placed = required(block("float4 a : packoffset(c2); float2 b : packoffset(c0.z);"));
  CHECK(member_offsets(placed) == Offsets{32, 8});
  CHECK(placed.stride_bytes() == 48);

  check_failure(block("float3 a : packoffset(c0.z);").status(), Error::type, "start at byte 8");
  check_failure(block("float4 a : packoffset(c0); int b : packoffset(c0.w);").status(), Error::type,
                "overlaps");
  check_failure(block("int a : packoffset(c1); int b;").status(), Error::syntax, "all members");
  check_failure(block("int a : packoffset(c4000000000);").status(), Error::limit, "packoffset");
  check_failure(Type::parse("cbuffer F { int a; }").status(), Error::type, "needs the cbuffer");
}

}  // namespace
}  // namespace mulcast::test
