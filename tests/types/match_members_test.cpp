#include <mulcast/mulcast.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "dispatch/types/aggregate.hpp"
#include "tests/support/allocations.hpp"
#include "tests/types/checks.hpp"

namespace {
struct HostInstance {
  mulcast::float4x4 world;
  mulcast::float4 color;
};
}  // namespace

template <>
struct mulcast::Describe<HostInstance> : Members<&HostInstance::world, &HostInstance::color> {};

namespace mulcast::test {
namespace {

using Numbers = std::vector<float>;
constexpr Options matching{.match_members = true};

Type parse_members(const std::string& members) { return parsed_type("struct {" + members + "}"); }

/// Casts 37 values whose floats count up from 0, from records and from planes. Each float of a
/// destination must come from the index of its source that `expected` gives.
void check_pairing(const std::string& from_members, const std::string& to_members,
                   const Numbers& expected) {
  INFO(from_members, " to ", to_members);
  constexpr std::size_t count = 37;
  const Type from = parse_members(from_members);
  const Type to = parse_members(to_members);
  const std::size_t width = from.shape().components;
  Numbers records(count * width);
  std::iota(records.begin(), records.end(), 0.F);
  Numbers transposed(records.size());
  std::vector<const void*> planes(width);
  for (std::size_t i = 0; i < records.size(); ++i)
    transposed[i % width * count + i / width] = records[i];
  for (std::size_t i = 0; i < width; ++i) planes[i] = &transposed[i * count];
  Numbers all_expected;
  for (std::size_t i = 0; i < count; ++i) {
    for (const float index : expected)
      all_expected.push_back(static_cast<float>(i * width) + index);
  }
  for (const Input& source :
       {Input::packed(from, records.data(), count), Input::planes(from, planes, count)}) {
    Numbers out(all_expected.size(), -1);
    require_ok(cast(source, Output::packed(to, out.data(), count), matching));
    CHECK(out == all_expected);

    const Output output = Output::packed(to, out.data(), count);
    std::ranges::fill(out, -1);
    require_ok(required(prepare_cast(source, output, matching)).run(source, output));
    CHECK(out == all_expected);

    std::ranges::fill(out, -1);
    Pass pass;
    pass.cast(source, output, matching);
    require_ok(pass.run());
    CHECK(out == all_expected);
  }
}

TEST_CASE("members pair by name, and each follows the class rules") {
  check_pairing("float4 a; float b;", "float3 a; float b;", {0, 1, 2, 4});
  check_pairing("float4 a; float b;", "float2 b; float a;", {4, 4, 0});
  check_pairing("float a, unused, b;", "float b, a;", {2, 0});
  check_pairing("float a, b, unused;", "float a, b;", {0, 1});
  check_pairing("float3x3 m; float2x2 v;", "float2x2 m; float4 v;", {0, 1, 3, 4, 9, 10, 11, 12});
  check_pairing("float4 v; float a[3];", "struct { float x, y; } v; float2 a;", {0, 1, 4, 5});
  check_pairing("struct { float x, y, z; } s; float t;", "float s[2]; struct { float a[2]; } t;",
                {0, 1, 3, 3});
}

TEST_CASE("members pair at any depth, and arrays element by element") {
  check_pairing("struct { float3 p; float q; } s[3]; float e;",
                "float e; struct { float q; float2 p; } s[2];", {12, 3, 0, 1, 7, 4, 5});
  check_pairing("float a[2];", "float2 a[2];", {0, 0, 1, 1});
  check_pairing("float a[4];", "float2 a[2];", {0, 1, 2, 3});
  Numbers expected(200, 300);
  for (std::size_t i = 0; i < 100; ++i) expected[100 + i] = static_cast<float>(3 * i);
  check_pairing("float3 a[100]; float b;", "float b[100]; float a[100];", expected);
}

TEST_CASE("types that differ only in their names or their unused members get separate plans") {
  check_pairing("float a, b;", "float a, b;", {0, 1});
  check_pairing("float b, a;", "float a, b;", {1, 0});
  check_pairing("float2 unused; float a;", "float a;", {2});
  const Type padded = required(Type::structure(
      std::array{Member{"unused", Type(), 0}, Member{"a", Type(), 8}, Member{"last", Type(), 4}}));
  const float values[] = {1, 2, 3};
  const void* const planes[] = {&values[0], &values[1], &values[2]};
  float out = 0;
  require_ok(cast(Input::planes(padded, planes, 1),
                  Output::packed(parse_members("float a;"), &out, 1), matching));
  CHECK(out == 2);
}

TEST_CASE("a prepared cast refuses a source whose names pair differently") {
  const Type type = parse_members("float a, b;");
  const float values[] = {1, 2};
  std::array<float, 2> out{};
  const Output output = Output::packed(type, out.data(), 1);
  const auto prepared = required(
      prepare_cast(Input::packed(parse_members("float b, a;"), values, 1), output, matching));
  CHECK(prepared.run(Input::packed(type, values, 1), output).error() == Error::not_prepared);
  require_ok(prepared.run(Input::packed(parse_members("float b, a;"), values, 1), output));
  CHECK(out == std::array{2.F, 1.F});

  Pass pass;
  pass.cast(Input::packed(parse_members("float a, c;"), values, 1), output, matching);
  check_failure(pass.run(), Error::type, "step 1: cast: member 'b' has no source");
}

TEST_CASE("members are swapped in place, and paired through indices") {
  const Type from = parse_members("float a[100]; float b[100];");
  const Type to = parse_members("float b[100]; float a[100];");
  Numbers values(400);
  std::iota(values.begin(), values.end(), 0.F);
  require_ok(
      cast(Input::packed(from, values.data(), 2), Output::packed(to, values.data(), 2), matching));
  CHECK(Numbers{values[0], values[100], values[299], values[399]} == Numbers{100, 0, 399, 299});

  const Input table = Input::packed(parse_members("float3 v; float w;"), values.data(), 2);
  Numbers out(6);
  require_ok(cast(indexed(table, std::vector{1, 0}),
                  Output::packed(parse_members("float w; float2 v;"), out.data(), 2), matching));
  CHECK(out == Numbers{107, 104, 105, 103, 100, 101});
}

TEST_CASE("a host struct without names pairs by position") {
  const HostInstance host{{1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1}, {13, 14, 15, 16}};
  const Numbers expected = {1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12, 13, 14, 15, 16};
  const Effect effect = parse_effect(
      "struct I { float4x3 world; Texture2D map; float4 color; }; I one; cbuffer C { I all[3]; }");
  Numbers out(48);
  require_ok(bind_buffer(effect, Effect::globals, out).set("one", host));
  CHECK(Numbers(out.begin(), out.begin() + 16) == expected);
  require_ok(bind_buffer(effect, "C", out).set("all[1]", std::vector{host, host}));
  CHECK(Numbers(out.begin() + 32, out.end()) == expected);
}

TEST_CASE("a packed member gives its leading fields") {
  const std::uint32_t words[] = {0, 1U << 20U | 2U << 10U | 3U};
  std::array<int, 3> out{};
  require_ok(cast(Input::uniform(parse_members("int i; uint10_10_10_2 v;"), words),
                  Output::packed(parse_members("int2 v; int i;"), out.data(), 1), matching));
  CHECK(out == std::array{3, 2, 0});
}

TEST_CASE("a member with no source or no cast is an error that names it") {
  const std::array<std::string, 3> cases[] = {
      {"float a;", "float a, b;", "member 'b' has no source"},
      {"struct { float x; } s[2];", "struct { float y; } s[2];", "member 's[0].y' has no source"},
      {"float2 a[2];", "float2 a[3];", "member 'a[2]' has no source"},
      {"float2 v; float w;", "float3 v;", "member 'v' is float3, to which float2 has no cast"},
      {"struct { string t; float f; } v;", "float2 v;", "member 'v' is float2"}};
  for (const auto& [from, to, words] : cases) {
    const std::array<std::uint64_t, 8> source{};
    std::array<float, 8> out{9};
    check_failure(cast(Input::uniform(parse_members(from), source.data()),
                       Output::packed(parse_members(to), out.data(), 1), matching),
                  Error::type, words);
    CHECK(out[0] == 9);
  }
}

TEST_CASE("a struct that needs no pairing is set without allocating") {
  const Effect effect = parse_effect("struct { float4x4 world; float4 color; } one;");
  Numbers out(20);
  const BufferWriter writer = bind_buffer(effect, Effect::globals, out);
  require_ok(writer.set("one", HostInstance()));
  const std::size_t before = allocations();
  const Status status = writer.set("one", HostInstance{{}, {1, 2, 3, 4}});
  CHECK(allocations() == before);
  CHECK(status.ok());
  CHECK(out[19] == 4);
}

/// Returns the text of `S<depth>`, in which each struct holds the one before it twice.
std::string make_doubled_structs(std::size_t depth, const std::string& leaf,
                                 const std::string& between = "") {
  return make_chain(depth, "struct S0 { " + leaf + " };", [&](const auto& n, const auto& m) {
    return "struct S" + n + " { S" + m + " a; " + between + " S" + m + " b; };";
  });
}

TEST_CASE("a struct that is doubled at each level is cast as one array") {
  const Type to = parsed_type(make_doubled_structs(20, "float x;"), Packing::cbuffer);
  CHECK(detail::count_distinct_leaves(to) == 1);
  Numbers out(to.stride_bytes() / sizeof(float));
  const std::size_t before = allocations();
  require_ok(cast(7, Output::packed(to, out.data(), 1)));
  CHECK(allocations() - before < 1000);
  CHECK(std::ranges::count(out, 7.F) == 1 << 20);

  Numbers source(std::size_t{2} << 20U);
  std::iota(source.begin(), source.end(), 0.F);
  const Type from = parsed_type(make_doubled_structs(20, "float unused, x;"));
  require_ok(
      cast(Input::packed(from, source.data(), 1), Output::packed(to, out.data(), 1), matching));
  std::size_t correct_count = 0;
  for (std::size_t i = 0; i < out.size() / 4; ++i)
    correct_count += out[4 * i] == source[2 * i + 1] ? 1 : 0;
  CHECK(correct_count == 1 << 20);
}

TEST_CASE("a struct with too many irregular members is refused before it is planned") {
  const Type type = parsed_type(make_doubled_structs(18, "float x;", "int i;"));
  Numbers out(type.stride_bytes() / sizeof(float));
  check_failure(cast(7, Output::packed(type, out.data(), 1)), Error::limit,
                "past the limit of 262144");
}

}  // namespace
}  // namespace mulcast::test
