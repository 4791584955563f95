// Two texts, split at a newline, give units that spell themselves and ratios that invert.
#include <mulcast/unit.hpp>

#include <cctype>
#include <cmath>

#include "tests/fuzz/invariants.hpp"

namespace mulcast::fuzz {
namespace {

Unit checked_unit(std::string_view text) {
  const Result<Unit> unit = Unit::parse(text);
  std::string shouted = std::string(" ").append(text) + "\t";
  for (char& c : shouted) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  const Result<Unit> same = Unit::parse(shouted);
  check(same.ok() == unit.ok());
  if (!unit.ok()) {
    check_message(unit.status());
    check(unit.status().error() == Error::unit);
    return {};
  }
  check(*same == *unit && *Unit::parse(unit->name()) == *unit);
  return *unit;
}

void check_pair(Unit from, Unit to) {
  const Result<Ratio> forth = Unit::ratio(from, to);
  if (to.is_none() || from == to) {
    check(*forth == Ratio{});
    return;
  }
  if (from.is_none()) {
    check(!forth.ok());
    return;
  }
  const Result<Ratio> back = Unit::ratio(to, from);
  check(forth.ok() == back.ok());
  if (forth.ok()) {
    check(*back == Ratio{forth->denominator, forth->numerator});
    check(std::isfinite(forth->numerator) && forth->numerator >= 1);
  } else {
    const std::string& message = forth.status().message();
    check(message.contains(from.name()));
    check(message.contains(to.name()));
  }
}

}  // namespace
}  // namespace mulcast::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace fuzz = mulcast::fuzz;
  const std::string_view text = fuzz::as_text(data, size);
  const std::size_t split = std::min(text.find('\n'), size);
  fuzz::check_pair(fuzz::checked_unit(text.substr(0, split)),
                   fuzz::checked_unit(text.substr(split)));
  return 0;
}
