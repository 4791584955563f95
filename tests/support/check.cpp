#include "tests/support/check.hpp"

#include "tests/support/catalog.hpp"
#include "tests/support/routes.hpp"
#include "tests/support/slots.hpp"
#include "tests/support/stage.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <span>

namespace mulcast::test {
namespace {

using mulcast::name;
using std::to_string;
using test::to_string;

/// Cases with more output components run only against the guard page at their start.
constexpr std::size_t large = 100'000;
/// No call with fewer components pays for a second thread.
constexpr std::size_t surely_serial = 8192;

/// Bochs 2.7 rounds float to half with ties away from zero, where real CPUs take the even code.
bool is_emulator_rounding(Number actual, Number expected) {
  static const bool allowed = std::getenv("MULCAST_TEST_HALF_TIES_AWAY") != nullptr;
  return allowed && actual.component == Component::float16 && expected.bits % 2 == 0 &&
         actual.bits == expected.bits + 1;
}

std::string name(Error error) { return "error " + to_string(static_cast<int>(error)); }

std::string difference(std::size_t element, std::size_t component, Number actual, Number expected) {
  return "element " + to_string(element) + ", component " + to_string(component) + " is " +
         to_string(actual) + ", not " + to_string(expected);
}

/// The results that a call must give, repeating after `period` elements.
class Outcome {
 public:
  Outcome(const Call& call, std::size_t period)
      : expected_(evaluate(call, period)), period_(period), fused_(call.options.allow_fma) {}

  /// The values that the case spells out must be the reference's.
  [[nodiscard]] std::string compare_with_literals(const Case& c) const {
    const std::size_t components = c.out.type.shape().components;
    for (std::size_t i = 0; i < expected_.size() && !c.out.bits.empty(); ++i) {
      const Number value = expected_[i].value;
      const Number literal{value.component, c.out.bits[i % c.out.bits.size()], value.field};
      const auto [low, high] = std::minmax(value.bits, literal.bits);
      if (high - low <= c.tolerance_ulp) continue;
      if (std::isnan(value_of(value)) && std::isnan(value_of(literal))) continue;
      return "in the reference, " + difference(i / components, i % components, value, literal);
    }
    return {};
  }

  /// Notes what `out` holds before any call.
  void watch(const Output& out) {
    const Accessor batch(out.view());
    before_.clear();
    for (std::size_t i = 0; i < period_; ++i) {
      for (std::size_t c = 0; c < batch.components(); ++c) before_.push_back(batch.get(i, c));
    }
  }

  /// Returns the first wrong component, and puts back what `watch` saw.
  std::string compare_and_undo(const Output& out) {
    const Accessor batch(out.view());
    std::string failure;
    std::size_t next = 0;
    const bool periodic = repeats(out.view(), period_);
    for (std::size_t i = 0; i < (periodic ? period_ : out.count()); ++i) {
      if (next == expected_.size()) next = 0;
      for (std::size_t c = 0; c < batch.components(); ++c, ++next) {
        const Number actual = batch.get(i, c);
        Expected& expected = expected_[next];
        if (actual != expected.value && failure.empty() && !expected.accepts(actual) &&
            !is_emulator_rounding(actual, expected.value)) {
          failure = difference(i, c, actual, expected.value);
        }
        // Where the rules allow a range, the first result binds all later ones.
        if (!fused_ && expected.low != expected.high) expected = {actual};
      }
      // Only now, because the components of an octahedral word share its bits.
      const Number* const before = &before_[next - batch.components()];
      for (std::size_t c = 0; c < batch.components(); ++c) batch.set(i, c, before[c]);
    }
    if (periodic) repeat(out.view(), period_);
    return failure;
  }

 private:
  std::vector<Expected> expected_;
  std::vector<Number> before_;
  std::size_t period_;
  bool fused_;
};

/// Whether an operand nests lookups, blends more than four entries, or blends any table but one of
/// float records with no gaps.
bool copies_table(const Operand& operand) {
  if (operand.lookups.size() != 1) return !operand.lookups.empty();
  const Table& table = operand.lookups[0];
  const Shape& entry = operand.type.shape();
  const bool float_records = entry.component == Component::float32 &&
                             operand.storage != Storage::planes &&
                             operand.type.size_bytes() == entry.components * sizeof(float);
  return table.weights && (!float_records || table.indices.type.shape().components > 4);
}

bool may_allocate(const Case& c) {
  const std::size_t components = c.x.type.shape().components + c.out.type.shape().components;
  const bool serial = c.options.threads == 1 || c.count * components < surely_serial;
  const bool plain = c.x.type.shape().is_numeric() && c.out.type.shape().is_numeric();
  const bool objects = c.x.type.has_objects() || c.out.type.has_objects();
  const auto is_large = [](const Operand& operand) {
    return operand.storage == Storage::planes || operand.type.size_bytes() > 256 ||
           operand.type.shape().components > 32;
  };
  const bool large_struct =
      !plain && (c.route == Route::direct || is_large(c.x) || is_large(c.out));
  return !serial || objects || large_struct || copies_table(c.x) || (c.y && copies_table(*c.y));
}

std::string run_once(const Case& c, const Stage& stage, Isa isa, Outcome& outcome) {
  Call call = stage.call();
  call.options.isa = isa;
  stage.poison_gaps();
  const Run run = run_by_route(c, call);
  stage.unpoison();

  if (run.status.error() != c.error) {
    return "it gave " + name(run.status.error()) + " (" + run.status.message() + "), not " +
           name(c.error);
  }
  if (!run.status.ok()) {
    return run.status.message().empty() ? "the error has no message" : stage.changes();
  }
  if (std::string wrong = outcome.compare_and_undo(call.out); !wrong.empty()) return wrong;
  if (run.allocations != 0 && !may_allocate(c)) return "it allocated memory";
  return stage.changes();
}

std::string failure_of(const Case& c) {
  std::optional<Outcome> outcome;
  for (const Side side : {Side::start, Side::end}) {
    const bool is_large = c.count * c.out.type.shape().components > large;
    if (side == Side::end && (is_large || c.route == Route::streamed)) break;
    const Stage stage(c, side);
    if (!outcome) {
      const Error error = judge(stage.call()).error;
      // The reference does not look at indices or addresses.
      const bool unjudged =
          error == Error::none && c.error > Error::type && c.error <= Error::index;
      if (error != c.error && !unjudged) return "the reference gives " + name(error);
      outcome.emplace(stage.call(), c.error == Error::none ? stage.period() : 0);
      if (std::string wrong = outcome->compare_with_literals(c); !wrong.empty()) return wrong;
    }
    outcome->watch(stage.call().out);
    for (const Isa isa : tested_isas()) {
      const std::string failure = run_once(c, stage, isa, *outcome);
      if (failure.empty()) continue;
      return std::string("on ") + name(isa) + ", with guard pages " +
             (side == Side::start ? "before: " : "after: ") + failure;
    }
  }
  return {};
}

}  // namespace

std::span<const Isa> tested_isas() {
  static const char* const only = std::getenv("MULCAST_TEST_ISA");
  const std::span<const Isa> all = supported_isas();
  if (only == nullptr) return all;
  const auto found =
      std::ranges::find(all, std::string_view(only), [](Isa isa) { return name(isa); });
  if (found == all.end()) FAIL("MULCAST_TEST_ISA: this CPU has no ", std::string(only));
  return {found, 1};
}

void check(const Case& c) {
  static const bool trace = std::getenv("MULCAST_TRACE_CASES") != nullptr;
  if (trace) std::cerr << to_string(c) << '\n';
  const std::string failure = failure_of(c);
  CHECK_MESSAGE(failure.empty(), to_string(c), ": ", failure);
}

void check_layouts(const Case& c) {
  const auto variants = [](const Operand& operand) {
    if (operand.storage == Storage::uniform) return std::vector{operand};
    std::vector<Operand> all;
    for (const Operand& layout : layouts(operand.type)) {
      all.push_back(operand);
      all.back().storage = layout.storage;
      all.back().stride_bytes = layout.stride_bytes;
    }
    return all;
  };
  Case variant = c;
  for (const Operand& x : variants(c.x)) {
    for (const Operand& y : variants(c.y.value_or(uniform(Type())))) {
      for (const Operand& out : variants(c.out)) {
        variant.x = x;
        if (c.y) variant.y = y;
        variant.out = out;
        check(variant);
        if (c.in_place != InPlace::no) break;
      }
    }
  }
}

Error error_of(const Case& c) {
  Case empty = c;
  empty.count = 0;
  return judge(Stage(empty, Side::start).call()).error;
}

void check(const Call& call, const std::function<Status(const Options&)>& run) {
  REQUIRE(judge(call).error == Error::none);
  Outcome outcome(call, call.out.count());
  outcome.watch(call.out);
  Options options = call.options;
  for (const Isa isa : tested_isas()) {
    options.isa = isa;
    const Status status = run(options);
    REQUIRE_MESSAGE(status.ok(), status.message());
    const std::string failure = outcome.compare_and_undo(call.out);
    CHECK_MESSAGE(failure.empty(), std::string(name(isa)), ": ", failure);
  }
}

void check_error(const Status& status, Error error, std::initializer_list<std::string_view> words) {
  INFO("message: ", status.message());
  CHECK(status.error() == error);
  for (const std::string_view word : words) {
    CHECK_MESSAGE(status.message().contains(word), "lacks ", std::string(word));
  }
}

}  // namespace mulcast::test
