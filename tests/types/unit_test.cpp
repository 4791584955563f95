#include <mulcast/unit.hpp>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "tests/types/checks.hpp"

namespace mulcast::test {
namespace {

Unit unit_of(std::string_view text) { return required(Unit::parse(text)); }

Result<Ratio> ratio_of(std::string_view from, std::string_view to) {
  return Unit::ratio(unit_of(from), unit_of(to));
}

/// A unit, and its size in metres, radians and seconds.
struct Sized {
  std::string name;
  double size;
};
using Family = std::vector<Sized>;

Family raised(Family units, int power) {
  for (Sized& unit : units) {
    unit.name.append("^").append(std::to_string(power));
    unit.size = std::pow(unit.size, power);
  }
  return units;
}

Family over(const Family& tops, const Family& bottoms) {
  Family rates;
  for (const Sized& top : tops) {
    for (const Sized& bottom : bottoms) {
      rates.push_back({top.name + "/" + bottom.name, top.size / bottom.size});
    }
  }
  return rates;
}

std::vector<Family> families() {
  const Family distance{{"mm", 0.001}, {"cm", 0.01},   {"m", 1},
                        {"km", 1000},  {"in", 0.0254}, {"ft", 0.3048}};
  const Family angle{{"rad", 1}, {"deg", std::numbers::pi / 180}};
  const Family time{{"ms", 0.001}, {"sec", 1}, {"min", 60}, {"hr", 3600}};
  return {distance,
          angle,
          time,
          raised(distance, 2),
          raised(distance, 3),
          over(distance, time),
          over(angle, time),
          over(distance, raised(time, 2)),
          over(angle, raised(time, 2))};
}

double common_divisor(double a, double b) {
  return b == 0 ? a : common_divisor(b, std::fmod(a, b));
}

TEST_CASE("every unit converts to each of its kind, in lowest terms") {
  for (const Family& family : families()) {
    const bool has_pi = family[0].name.starts_with("rad");
    for (const Sized& from : family) {
      CHECK(unit_of(from.name).name() == from.name);
      for (const Sized& to : family) {
        INFO(from.name, " to ", to.name);
        const Ratio ratio = required(ratio_of(from.name, to.name));
        CHECK(std::abs(ratio.numerator / ratio.denominator / (from.size / to.size) - 1) < 1e-14);
        if (!has_pi) CHECK(common_divisor(ratio.numerator, ratio.denominator) == 1);
      }
    }
  }
}

TEST_CASE("the ratios of units are exact") {
  CHECK(*ratio_of("sec", "min") == Ratio{1, 60});
  CHECK(*ratio_of("km/hr", "m/sec") == Ratio{5, 18});
  CHECK(*ratio_of("in", "cm") == Ratio{127, 50});
  CHECK(*ratio_of("km3", "mm3") == Ratio{1e18, 1});
  CHECK(*ratio_of("km3", "in3") == Ratio{1.25e20, 2048383});
  CHECK(*ratio_of("mm/ms", "m/sec") == Ratio{1, 1});
  CHECK(*ratio_of("deg", "rad") == Ratio{std::numbers::pi, 180});
  CHECK(*ratio_of("rad/sec", "deg/min") == Ratio{10800, std::numbers::pi});
}

TEST_CASE("a unit's case, spaces and way of writing powers do not count") {
  for (const char* text :
       {"m/sec2", "M / SEC ^ 2", "m/sec\xC2\xB2", "m/s^2", "\xEF\xBB\xBFm/s2\r\n"}) {
    CHECK_MESSAGE(unit_of(text) == unit_of("m/sec^2"), text);
  }
  CHECK(unit_of("CM\xC2\xB3") == unit_of("cm^3"));
  CHECK(unit_of("km/h") == unit_of("km/hr"));
  for (const char* text : {"", " ", "none", "None"}) CHECK(unit_of(text).is_none());
}

TEST_CASE("an unknown unit is an error that names it") {
  for (const std::string text :
       {"furlong", "m/", "/sec", "m/m", "sec/m", "m^4", "m^", "m22", "m2/sec", "m/sec3",
        "m/sec/sec", "rad2", "sec2", "none/sec", "2"}) {
    check_failure(Unit::parse(text).status(), Error::unit, "unknown unit '" + text + "'");
  }
  check_failure(Unit::parse("m\xB2").status(), Error::unit, "'m\\xB2'");
  check_failure(Unit::parse(std::string(limits::text_bytes + 1, ' ')).status(), Error::limit,
                "limit");
}

TEST_CASE("units of different things, or a missing source unit, are errors that name the units") {
  const std::vector<Family> all = families();
  for (const Family& from : all) {
    CHECK(*ratio_of(from[0].name, "") == Ratio{});
    check_failure(ratio_of("", from[0].name).status(), Error::unit, "'" + from[0].name + "'");
    for (const Family& to : all) {
      if (&from == &to) continue;
      check_failure(ratio_of(from[0].name, to[1].name).status(), Error::unit,
                    "'" + from[0].name + "' and '" + to[1].name + "'");
    }
  }
}

}  // namespace
}  // namespace mulcast::test
