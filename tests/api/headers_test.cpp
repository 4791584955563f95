#include <doctest/doctest.h>

#include "tests/api/windows_macros.hpp"

#include <mulcast/mulcast.h>
#include <mulcast/arithmetic.hpp>
#include <mulcast/formatter.hpp>
#include <mulcast/mulcast.hpp>

namespace mc = mulcast;

TEST_CASE("the headers work after the macros of <windows.h>") {
  const mc::float2 in[] = {{3e9F, -3e9F}, {1.5F, -1.5F}};
  mc::Soa<mc::int2> out(2);
  REQUIRE(mc::cast(in, out).ok());
  CHECK(out.get(0) == mc::int2{INT32_MAX, INT32_MIN});
  CHECK(out.get(1) == mc::cast<mc::int2>(in[1]));
  CHECK(mc::cast<mc::snorm8>(max(in[0].x, 0.F)).bits == 127);
}
