#include <doctest/doctest.h>

#include <xsimd/xsimd.hpp>

#include "tests/api/windows_macros.hpp"

#include <mulcast/xsimd.hpp>

namespace mc = mulcast;

namespace {

using Floats = mc::Wide<float>;
constexpr std::size_t lanes = Floats::size;

static_assert(std::is_same_v<mc::Wide<mc::float3>, mc::vector<xsimd::batch<float>, 3>>);
static_assert(
    std::is_same_v<decltype(mc::mul(mc::Wide<mc::int3>{}, mc::float3x2{})), mc::Wide<mc::float2>>);
static_assert(!mc::Described<mc::Wide<mc::float3>>, "a register is no element of a batch");

/// Distinct values whose products round.
template <class T>
mc::Soa<T> numbered(std::size_t count) {
  mc::Soa<T> soa(count);
  int next = 1;
  for (std::size_t c = 0; c < soa.plane_count; ++c) {
    for (auto& number : soa.plane(c)) {
      number = mc::cast<typename mc::Soa<T>::scalar>(static_cast<float>(next++) * 1.1F);
    }
  }
  return soa;
}

/// Casts on lanes must give what casts on single values give.
template <class To, class From, std::size_t N>
void check_casts(const From (&values)[N]) {
  mc::Soa<From> in(N);
  mc::Soa<To> out(N);
  std::copy(values, values + N, in.plane(0).begin());
  const auto convert = [](const auto& from, auto& to) { to = mc::cast<mc::Wide<To>>(from); };
  REQUIRE(mc::walk(convert, std::as_const(in), out).ok());
  for (std::size_t i = 0; i < N; ++i) CHECK(out.get(i) == mc::cast<To>(values[i]));
}

}  // namespace

TEST_CASE("walk runs position += velocity * dt on any count") {
  for (std::size_t count = 0; count <= 2 * lanes + 1; ++count) {
    const auto start = numbered<mc::float3>(count);
    const auto velocities = numbered<mc::float3>(count);
    auto positions = start;
    std::size_t steps = 0;
    const auto advance = [&](auto& position, const auto& velocity) {
      position += velocity * 0.3F;
      ++steps;
    };
    REQUIRE(mc::walk(advance, positions, velocities).ok());
    CHECK(steps == (count + lanes - 1) / lanes);
    for (std::size_t i = 0; i < count; ++i) {
      CHECK(positions.get(i) == start.get(i) + velocities.get(i) * 0.3F);
    }
  }
}

TEST_CASE("mul on lanes gives the bits of mul on single values") {
  const std::size_t count = lanes + 3;
  const auto points = numbered<mc::float3>(count);
  const auto matrices = numbered<mc::column_major<mc::float4x3>>(count);
  const auto scales = numbered<int>(count);
  const mc::float4x4 uniform = numbered<mc::float4x4>(1).get(0);
  const auto formula = [&](const auto& point, const auto& matrix, const auto& scale) {
    const auto moved = mc::mul(mc::point(point), mc::affine(matrix));
    return mc::mul(uniform, moved) * mc::mul(point, -point) - mc::mul(scale, mc::int4{1, -2, 3, 4});
  };
  mc::Soa<mc::float4> out(count);
  const auto body = [&](auto& result, const auto&... in) { result = formula(in...); };
  REQUIRE(mc::walk(body, out, points, matrices, scales).ok());
  for (std::size_t i = 0; i < count; ++i) {
    CHECK(out.get(i) == formula(points.get(i), matrices.get(i), scales.get(i)));
  }
}

TEST_CASE("casts on lanes saturate and round as the table says") {
  using Limits = std::numeric_limits<float>;
  const float floats[] = {-0.F,
                          1.9F,
                          -1.9F,
                          3e9F,
                          -3e9F,
                          0x1p31F,
                          -0x1p31F,
                          2147483520.F,
                          4294967040.F,
                          0x1p32F,
                          Limits::infinity(),
                          -Limits::infinity(),
                          Limits::quiet_NaN(),
                          -Limits::quiet_NaN()};
  const int ints[] = {0, -1, 16777217, 16777219, INT32_MAX, INT32_MIN};
  const mc::uint uints[] = {0, 16777217, 0x80000000U, 0x80000081U, 0x80000180U, UINT32_MAX};
  check_casts<int>(floats);
  check_casts<mc::uint>(floats);
  check_casts<float>(ints);
  check_casts<mc::uint>(ints);
  check_casts<float>(uints);
  check_casts<int>(uints);
}

TEST_CASE("spare lanes repeat the last element and are not stored") {
  mc::Soa<int> soa(1);
  soa.set(0, 7);
  const auto divide = [](auto& value) {
    CHECK(xsimd::all(value == mc::Wide<int>(7)));
    value = mc::Wide<int>(21) / value;
  };
  REQUIRE(mc::walk(divide, soa).ok());
  CHECK(soa.get(0) == 3);
  CHECK(soa.plane(0).data()[1] == 0);  // The rest of the plane's cache line.
}

TEST_CASE("walk never writes a const Soa") {
  mc::Soa<float> soa = numbered<float>(1);
  const auto body = [&](auto& value) {
    static_assert(std::is_const_v<std::remove_reference_t<decltype(value)>>);
    soa.set(0, 42);
  };
  REQUIRE(mc::walk(body, std::as_const(soa)).ok());
  CHECK(soa.get(0) == 42);
}

TEST_CASE("walk refuses unequal counts, and one Soa that is written twice") {
  mc::Soa<float> three(3);
  mc::Soa<float> four(4);
  const auto body = [](auto& a, const auto& /*b*/) { a = Floats(1); };
  CHECK(mc::walk(body, three, four).message() == "walk: batch 2 has 4 elements but batch 1 has 3");
  CHECK(mc::walk(body, three, three).error() == mc::Error::overlap);
  CHECK(three.get(0) == 0);
  CHECK(mc::walk(body, three, std::as_const(three)).ok());
  CHECK(three.get(0) == 1);
}
