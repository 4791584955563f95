// Batches that are large enough for threads and for streaming stores.
#include "tests/support/catalog.hpp"
#include "tests/support/check.hpp"

#include <doctest/doctest.h>
#include <mulcast/mulcast.hpp>

#include <vector>

namespace mulcast::test {
namespace {

constexpr std::size_t parallel_bytes = std::size_t{8} << 20U;

/// Gives the output a little more than this many bytes.
Case sized(Case c, std::size_t bytes) {
  c.values = Values::ordinary;  // NaNs may differ, which makes the comparison slow.
  c.count = bytes / c.out.type.stride_bytes() + 13;
  return c;
}

std::vector<Case> workloads() {
  const Operand matrix = uniform("float4x4");
  return {
      {.x = packed("float4"), .y = matrix, .out = packed("float4")},
      {.x = packed("float3").point(), .y = matrix, .out = packed("float3")},
      {.x = packed("float"), .out = packed("int")},
      {.x = planes("float4"), .y = matrix, .out = planes("float4")},
      {.x = packed("float3"), .out = planes("float3")},
      {.x = planes("float3").point(), .y = matrix, .out = packed("half4")},
      {.x = packed("float3x3"), .y = packed("float3x3"), .out = packed("float3x3")},
      {.x = packed("float3"), .out = packed("float3"), .options = {.normalize = true}},
      {.x = packed("float4x4"), .y = matrix, .out = strided("column_major float4x3", 52)},
      {.x = packed("float4x4"), .out = packed(cbuffer("float3x3"))},
      {.x = packed("float3").point(), .y = matrix, .out = packed("float3"), .in_place = InPlace::x},
      {.x = packed("float3").point(),
       .y = packed("float4x3").blend(128, indices(1, 4), packed("float4")),
       .out = packed("float3")},
      {.x = packed("struct { float3 a; int b; }"), .out = packed("struct { int3 a; float b; }")},
      {.x = uniform("float3"), .out = packed("float3")},
      {.x = packed("half4x4"), .out = planes("double4x4"), .route = Route::ranges},
      {.x = uniform("float3"), .out = packed("vector<unorm8, 3>"), .route = Route::ranges},
  };
}

TEST_SUITE_BEGIN("large");

TEST_CASE("parallel calls give the bits of serial ones") {
  unsigned turn = 0;
  for (Case c : workloads()) {
    c.options.threads = turn++ % 2 == 0 ? 0 : 3;
    c.misalignment_bytes = 4 * turn;
    check(sized(c, parallel_bytes));
  }
}

TEST_CASE("streaming stores give the same bits at any distance from a cache line") {
  constexpr std::size_t distances[] = {3, 8, 16, 20, 0};
  unsigned turn = 0;
  for (Case c : workloads()) {
    c.misalignment_bytes = distances[turn % 5];
    c.options.threads = turn++ % 2;
    check(sized(c, streaming_bytes));
  }
}

TEST_CASE("short ranges of a large batch write only their own elements") {
  const std::size_t count = streaming_bytes / sizeof(float3);
  std::vector<float3> out(count);
  for (const Isa isa : supported_isas()) {
    const PreparedCast plan = *prepare_cast(half3{}, out, {.isa = isa});
    for (std::size_t length = 0; length < 40; ++length) {
      const std::span<float3> window = std::span(out).subspan(length, 100);
      REQUIRE(plan.run(half3{1.F, 2.F, 3.F}, out, Range{length + 30, length}).ok());
      for (std::size_t i = 0; i < window.size(); ++i) {
        CHECK(window[i] == (i >= 30 && i < 30 + length ? float3{1, 2, 3} : float3{}));
        window[i] = {};
      }
    }
  }
}

TEST_CASE("a bad index at the end of a parallel call stops all of it") {
  const std::size_t count = parallel_bytes / sizeof(float4);
  const std::vector<float4> table(2, {1, 2, 3, 4});
  std::vector<std::uint32_t> picks(count);
  picks.back() = 2;
  std::vector<float4> out(count);
  CHECK(cast(indexed(table, picks), out).error() == Error::index);
  CHECK(out == std::vector<float4>(count));
}

TEST_CASE("a uniform inside a parallel call's output is read once, first") {
  for (const Isa isa : supported_isas()) {
    std::vector<float> values(parallel_bytes / sizeof(float), 3);
    REQUIRE(mul(values, values[0], values, {.isa = isa}).ok());
    CHECK(values == std::vector<float>(values.size(), 9));
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace mulcast::test
