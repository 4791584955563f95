#include <doctest/doctest.h>

#include <mulcast/formatter.hpp>
#include <mulcast/mulcast.hpp>

#include <cstdint>
#include <format>
#include <ostream>
#include <vector>

namespace mc = mulcast;

TEST_CASE("statuses, types and enumerations format as text") {
  CHECK(std::format("{}", mc::Status()) == "ok");
  CHECK(std::format("{}", mc::Status(mc::Error::count, "x has {} elements")) ==
        "x has {} elements");
  CHECK(std::format("{}", mc::Status(mc::Error::index, "")) == "index");
  CHECK(std::format("{} {}", mc::Error::not_prepared, mc::Error::memory) == "not_prepared memory");
  CHECK(std::format("{}", mc::type_of<mc::float4x3>()) == "float4x3");
  CHECK(std::format("{}", mc::Component::unorm8) == "unorm8");
  CHECK(std::format("[{:>6}]", mc::Isa::avx2) == "[  avx2]");
  CHECK(std::format("{}", *mc::Unit::parse("cm")) == "cm");
}

TEST_CASE("components format as their values") {
  CHECK(std::format("{} {}", mc::half(1.5F), mc::bool32(true)) == "1.5 true");
  CHECK(std::format("{:.3f} {}", mc::unorm8(0.5F), mc::snorm16(-1.F)) == "0.502 -1");
  CHECK(std::format("{}", mc::unorm5_6_5{0x1F}) == "(1, 0, 0)");
  CHECK(std::format("{}", mc::uint10_10_10_2{0xC0000405}) == "(5, 1, 0, 3)");
}

TEST_CASE("vectors and matrices apply the format specification to each component") {
  enum class Level : std::uint8_t { high = 65 };
  CHECK(std::format("{}", mc::float3{1, 2.5F, -3}) == "(1, 2.5, -3)");
  CHECK(std::format("{:5.1f}", mc::half2{1.F, -2.F}) == "(  1.0,  -2.0)");
  CHECK(std::format("{:#x}", mc::uint1{255}) == "(0xff)");
  CHECK(std::format("{:.{}f}", mc::double2{1, 2}, 2) == "(1.00, 2.00)");
  CHECK(std::format("{}", mc::vector<Level, 1>{Level::high}) == "(65)");

  const mc::column_major<mc::int2x3> matrix = {1, 4, 2, 5, 3, 6};
  CHECK(std::format("{}", matrix) == "((1, 2, 3), (4, 5, 6))");
  CHECK(std::format("{}", matrix[1]) == "(4, 5, 6)");
#ifdef __cpp_lib_format_ranges
  CHECK(std::format("{}", std::vector<mc::int2>{{1, 2}, {3, 4}}) == "[(1, 2), (3, 4)]");
#endif
}
