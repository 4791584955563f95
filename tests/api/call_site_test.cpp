// Calls on operands with static strides skip the general checks once their plan is known, so each
// case here follows valid calls of its kind.
#include "tests/passes/examples.hpp"

#include <span>

namespace mulcast::test {
namespace {

struct KnownCall {
  KnownCall() {
    for (int i = 0; i < 3; ++i) {
      MULCAST_REQUIRE_OK(add(get_vectors(0), get_vectors(4), get_vectors(8)));
      MULCAST_REQUIRE_OK(add(get_vectors(8), get_vectors(4), get_vectors(8)));
    }
    memory.assign(12, {1, 2});
  }
  std::span<float2> get_vectors(std::size_t first, std::size_t count = 4) {
    return std::span(memory).subspan(first, count);
  }

  std::vector<float2> memory = std::vector<float2>(12);
};

TEST_CASE_FIXTURE(KnownCall, "a known typed call still checks counts, pointers and overlap") {
  check_error(add(get_vectors(0, 3), get_vectors(4), get_vectors(8)), Error::count, {"x has 3"});
  check_error(add(get_vectors(0), get_vectors(5), get_vectors(8)), Error::overlap, {"overlaps y"});
  check_error(add(get_vectors(1), get_vectors(8), get_vectors(0)), Error::overlap, {"overlaps x"});
  const std::span<float2> null_vectors(static_cast<float2*>(nullptr), 4);
  check_error(add(null_vectors, get_vectors(4), get_vectors(8)), Error::null, {"x"});
  check_error(add(get_vectors(0), get_vectors(4), null_vectors), Error::null, {"out"});
  CHECK(memory == std::vector<float2>(12, {1, 2}));
  MULCAST_REQUIRE_OK(add(get_vectors(0, 0), get_vectors(0, 0), get_vectors(0, 0)));
}

TEST_CASE_FIXTURE(KnownCall, "a known typed call still follows its verb and its options") {
  MULCAST_REQUIRE_OK(sub(get_vectors(0), get_vectors(4), get_vectors(8)));
  CHECK(memory.back() == float2{0, 0});
  MULCAST_REQUIRE_OK(add(get_vectors(0), get_vectors(4), get_vectors(8), {.project = true}));
  CHECK(memory.back() == float2{0.5F, 1});
  check_error(
      add(get_vectors(0), get_vectors(4), get_vectors(8), {.rounding = Rounding::nearest_even}),
      Error::option, {});
}

TEST_CASE("a known typed call reads a single value before it overwrites it") {
  const PreparedMul prepared = *prepare_mul(Floats(), 1.F, Floats());
  for (int i = 0; i < 3; ++i) {
    Floats values(1000, 1);
    MULCAST_REQUIRE_OK(mul(values, 2.F, values));
    MULCAST_REQUIRE_OK(mul(values, values[0], values));
    MULCAST_REQUIRE_OK(prepared.run(values, values[1], values));
    CHECK(values == Floats(1000, 16));
  }
}

TEST_CASE("a known typed call checks an Soa against the ranges inside it") {
  Soa<float2> planar(4);
  const Soa<float2> longer(5);
  Floats factors(4, 2);
  for (int i = 0; i < 3; ++i) {
    planar.set(3, {1, 2});
    MULCAST_REQUIRE_OK(mul(planar, std::span(factors), planar));
    MULCAST_REQUIRE_OK(mul(planar, planar.plane(0), planar));
    CHECK(planar.get(3) == float2{4, 8});
    check_error(mul(longer, std::span(factors), planar), Error::count, {});
  }
}

}  // namespace
}  // namespace mulcast::test
