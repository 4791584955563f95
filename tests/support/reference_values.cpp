// The arithmetic of a valid call. This file is built with no fused multiply-add.
#include "tests/support/reference.hpp"
#include "tests/support/slots.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace mulcast::test {
namespace {

/// A component on its way to the output.
struct Term {
  Number value;
  bool left_out = false;  ///< An implied 0.
  bool computed = false;
  double slack = 0;  ///< How far a right result may be from `value`.
};
using Terms = std::vector<Term>;

template <class T>
T as(Number value) {
  if constexpr (std::is_same_v<T, double>) return value_of(value);
  if constexpr (std::is_same_v<T, float>) return float_of(value);
  return static_cast<T>(convert(value, Component::uint32).bits);
}

/// A component that `point`, `direction` or `affine` adds to those of the type `stored`.
Number implied(std::int32_t value, Component stored) {
  if (!is_packed_type(stored)) return convert(number(value), stored);
  return is_integer_type(stored) ? number(value) : number(static_cast<float>(value));
}

/// An input with its lookups and its implied components.
class Reader {
 public:
  explicit Reader(const Input& input)
      : table_(input.view()),
        rows_(input.type().shape().rows),
        columns_(table_.components() / rows_),
        extension_(input.extension()) {
    bool in_double = table_.component(0) == Component::float64;
    for (const Lookup& lookup : input.lookups()) {
      Step step{Accessor(lookup.indices), std::nullopt};
      if (lookup.weights &&
          step.weights.emplace(*lookup.weights).component(0) == Component::float64) {
        in_double = true;
      }
      step.in_double = in_double;
      steps_.push_back(step);
    }
  }

  [[nodiscard]] Terms read(std::size_t element, const Form& form) const {
    Terms terms;
    for (std::size_t i = 0; i < form.components.size(); ++i) {
      const std::size_t row = i / form.columns;
      const std::size_t column = i % form.columns;
      if (extension_ == Extension::none) {
        terms.push_back(stored(steps_.size(), element, i));
      } else if (row < rows_ && column < columns_) {
        terms.push_back(stored(steps_.size(), element, row * columns_ + column));
      } else {
        const bool one = extension_ != Extension::direction && i + 1 == form.components.size();
        terms.push_back({implied(one ? 1 : 0, form.components[i]), !one});
      }
    }
    return terms;
  }

 private:
  struct Step {
    Accessor indices;
    std::optional<Accessor> weights;
    bool in_double = false;
  };

  [[nodiscard]] Term stored(std::size_t depth, std::size_t element, std::size_t component) const {
    if (depth == 0) return {table_.get(element, component)};
    const Step& step = steps_[depth - 1];
    const auto entry = [&](std::size_t k) -> Term {
      return stored(depth - 1, step.indices.get(element, k).bits, component);
    };
    if (!step.weights) return entry(0);
    return step.in_double ? blended<double>(step, element, entry)
                          : blended<float>(step, element, entry);
  }

  template <class Float>
  static Term blended(const Step& step, std::size_t element, const auto& entry) {
    Float sum = 0;
    Float weight_sum = 0;
    for (std::size_t k = 0; k < step.indices.components(); ++k) {
      const bool is_stored = k < step.weights->components();
      const Float weight = is_stored ? as<Float>(step.weights->get(element, k)) : 1 - weight_sum;
      const Float part = weight * (weight == 0 ? Float{0} : as<Float>(entry(k).value));
      sum = k == 0 ? part : sum + part;
      weight_sum += weight;
    }
    return {number(sum), false, true};
  }

  Accessor table_;
  std::size_t rows_;
  std::size_t columns_;
  Extension extension_;
  std::vector<Step> steps_;
};

/// The sum of `x[k] * y[k * y_step]`, left to right, in `float`, `double` or wrapping integers.
template <class T>
Term dot(const Term* x, const Term* y, std::size_t y_step, std::size_t size) {
  T sum = 0;
  double magnitude = 0;
  bool started = false;
  for (std::size_t k = 0; k < size; ++k) {
    if (x[k].left_out || y[k * y_step].left_out) continue;
    const T part = as<T>(x[k].value) * as<T>(y[k * y_step].value);
    sum = started ? sum + part : part;
    magnitude += std::fabs(part);
    started = true;
  }
  // Fused and plain sums are each within `size` roundings of the exact one.
  const double slack = static_cast<double>(size) * std::numeric_limits<T>::epsilon() * magnitude;
  return {number(sum), false, true, slack};
}

Term dot(const Term* x, const Term* y, std::size_t y_step, std::size_t size, Component component) {
  if (component == Component::float32) return dot<float>(x, y, y_step, size);
  if (component == Component::float64) return dot<double>(x, y, y_step, size);
  Term whole = dot<std::uint32_t>(x, y, y_step, size);
  whole.value.component = component;
  return whole;
}

Terms multiply(const Terms& x, const Terms& y, const Verdict& v, bool allow_fma) {
  const Component component = v.uncut.components[0];
  const std::size_t inner = v.x.columns;
  Terms result;
  for (std::size_t i = 0; i < v.uncut.components.size(); ++i) {
    if (v.x.kind == Class::scalar) {
      result.push_back(dot(x.data(), &y[i], 1, 1, component));
    } else if (v.y.kind == Class::scalar) {
      result.push_back(dot(&x[i], y.data(), 1, 1, component));
    } else if (v.y.kind == Class::vector) {
      result.push_back(dot(&x[i * inner], y.data(), 1, inner, component));
    } else {
      const std::size_t columns = v.y.columns;
      result.push_back(dot(&x[i / columns * inner], &y[i % columns], columns, inner, component));
    }
    if (!allow_fma) result.back().slack = 0;
  }
  return result;
}

Term computed(Number value) { return {value, false, true}; }

Term divide(Number value, Number w) {
  if (value.component == Component::float64) return computed(number(value_of(value) / value_of(w)));
  return computed(number(float_of(value) / float_of(w)));
}

Term scale(Number value, Ratio ratio, Component to) {
  const double scaled = value_of(value) * ratio.numerator / ratio.denominator;
  const double whole = std::rint(scaled);
  const bool snaps = is_floating_type(value.component) && is_integer_type(to) &&
                     std::fabs(scaled - whole) <= 0x1p-24 * std::fabs(whole);
  return computed(number(snaps ? whole : scaled));
}

/// Far from 1, where squares would overflow or vanish, the rule is the true result within 3 ulp.
template <class Float>
void normalize_extreme(const std::vector<Float>& v, Float largest, std::span<Term> terms) {
  const auto rescaled = [&](Float c) {
    return std::scalbn(static_cast<long double>(c), -std::ilogb(largest));
  };
  long double squares = 0;
  for (const Float c : v) squares += rescaled(c) * rescaled(c);
  for (std::size_t i = 0; i < v.size(); ++i) {
    const auto unit = static_cast<Float>(rescaled(v[i]) / std::sqrt(squares));
    const Float ulp = std::nextafter(std::fabs(unit), Float{2}) - std::fabs(unit);
    terms[i] = {number(unit), false, true, v[i] == 0 ? 0 : 3 * static_cast<double>(ulp)};
  }
}

template <class Float>
void normalize(std::span<Term> terms) {
  std::vector<Float> v;
  Float largest = 0;
  Float squares = 0;
  bool finite = true;
  bool ordinary = true;
  for (const Term& term : terms) {
    const auto c = as<Float>(term.value);
    v.push_back(c);
    largest = std::max(largest, std::fabs(c));
    squares += c * c;
    finite = finite && std::isfinite(c);
    ordinary = ordinary && (c == 0 || (std::fabs(c) > 0x1p-40 && std::fabs(c) < 0x1p40));
  }
  if (finite && !ordinary) {
    normalize_extreme(v, largest, terms);
    return;
  }
  for (std::size_t i = 0; i < v.size(); ++i) {
    const Float unit = largest == 0 ? v[i] : v[i] / std::sqrt(squares);
    terms[i] = computed(number(finite ? unit : std::numeric_limits<Float>::quiet_NaN()));
  }
}

/// Class cast, divide by w, units, normalize.
Terms modify(const Terms& uncut, const Verdict& v, const Options& options) {
  Terms terms;
  for (const std::size_t source : v.sources) {
    Term term = uncut[source];
    if (options.project) term = divide(term.value, uncut.back().value);
    if (v.ratio != Ratio{}) term = scale(term.value, v.ratio, v.out.components[0]);
    const Rule rule = field_of(v.out_slots[terms.size()].component).rule;
    if (options.rounding == Rounding::nearest_even && is_floating_type(term.value.component) &&
        (rule == Rule::sint || rule == Rule::uint)) {
      // The remainder is exact, and its quotient is rounded to even in any rounding mode.
      const double value = value_of(term.value);
      if (std::isfinite(value)) term.value = number(value - std::remainder(value, 1.0));
    }
    terms.push_back(term);
  }
  const std::size_t size = v.out.entry_components;
  if (!options.normalize || v.out.entry_kind != Class::vector || size < 2 ||
      !is_floating_type(v.out.components[0])) {
    return terms;
  }
  const auto is_double = [](const Term& t) { return t.value.component == Component::float64; };
  for (std::size_t first = 0; first < terms.size(); first += size) {
    const std::span<Term> entry(&terms[first], size);
    std::ranges::any_of(entry, is_double) ? normalize<double>(entry) : normalize<float>(entry);
  }
  return terms;
}

/// Appends what may be stored for the components of one element.
void expect(const Terms& terms, const std::vector<Slot>& slots, std::vector<Expected>& results) {
  const auto has_slack = [](const Term& term) {
    return term.slack > 0 && std::isfinite(term.slack);
  };
  const auto stored = [&](int side) {
    std::vector<Number> values;
    values.reserve(terms.size());
    for (const Term& term : terms) {
      const bool moves = side != 0 && has_slack(term);
      values.push_back(moves ? number(value_of(term.value) + side * term.slack) : term.value);
    }
    return convert(values, slots);
  };
  const std::size_t first = results.size();
  for (const Number value : stored(0)) {
    const Term& term = terms[results.size() - first];
    results.push_back({value});
    results.back().copied = !term.computed && term.value.component == value.component;
  }
  if (std::ranges::none_of(terms, has_slack)) return;
  const std::vector<Number> low = stored(-1);
  const std::vector<Number> high = stored(1);
  for (std::size_t c = 0; c < terms.size(); ++c) {
    Expected& result = results[first + c];
    result.low = low[c];
    result.high = high[c];
    // An octahedral word does not rise with its components. Either half may be one code off.
    if (const Field& field = field_of(slots[c].component); field.rule == Rule::octahedral) {
      const double reach = std::ldexp(8, -static_cast<int>(field.width / 2));
      result.low = number(value_of(result.value) - reach);
      result.high = number(value_of(result.value) + reach);
    }
  }
}

}  // namespace

bool Expected::accepts(Number actual) const {
  if (actual == value) return true;
  if (std::isnan(value_of(value))) return !copied && std::isnan(value_of(actual));
  if (low == high || actual.bits > field_of(value.component, value.field).mask()) return false;
  return value_of(low) <= value_of(actual) && value_of(actual) <= value_of(high);
}

std::vector<Expected> evaluate(const Call& call, std::size_t count) {
  const Verdict verdict = judge(call);
  const Reader x(call.x);
  const Reader y(call.y.value_or(call.x));
  std::vector<Expected> results;
  results.reserve(count * verdict.sources.size());
  for (std::size_t i = 0; i < count; ++i) {
    Terms terms = x.read(i, verdict.x);
    if (call.y) terms = multiply(terms, y.read(i, verdict.y), verdict, call.options.allow_fma);
    expect(modify(terms, verdict, call.options), verdict.out_slots, results);
  }
  return results;
}

}  // namespace mulcast::test
