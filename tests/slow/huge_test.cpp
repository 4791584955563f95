// Batches whose sizes do not fit in 32 bits. They need 9 GB of memory.
#include "tests/support/catalog.hpp"
#include "tests/support/check.hpp"
#include "tests/support/guarded.hpp"

#include <doctest/doctest.h>

#include <vector>

namespace mulcast::test {
namespace {

TEST_CASE("a batch of more than 2^32 bytes") {
  check({.x = packed("float4"),
         .y = uniform("float4x4"),
         .out = packed("float4"),
         .options = {.threads = 1},
         .count = (std::size_t{1} << 28U) + 1001,
         .in_place = InPlace::x,
         .values = Values::ordinary});
}

TEST_CASE("a batch of more than 2^31 elements") {
  check({.x = packed("unorm8"),
         .out = packed("snorm8"),
         .count = (std::size_t{1} << 31U) + 1001,
         .in_place = InPlace::x});
}

TEST_CASE("a stride of more than 2^32 bytes") {
  constexpr std::size_t stride = (std::size_t{1} << 32U) + 64;
  constexpr std::size_t count = 2;
  const Pages pages(count * stride);
  auto* const first = reinterpret_cast<float3*>(pages.bytes().data());
  const Batch<float3> vertices = mulcast::strided(first, count, stride);
  const std::vector<float3> values = {{1, 2, 3}, {4, 5, 6}};
  check_cast(values, vertices);
  REQUIRE(cast(values, vertices).ok());

  std::vector<half3> halves(count);
  check_cast(vertices, halves);
  check_cast(indexed(vertices, std::vector<std::uint8_t>{1, 0}), halves);
  check_mul(vertices, float3x3{0, 1, 0, 0, 0, 1, 1, 0, 0}, vertices);
}

}  // namespace
}  // namespace mulcast::test
