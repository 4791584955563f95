#include "dispatch/text/scalars.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <compare>
#include <limits>
#include <string>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

using ScalarKind = ConstantScalar::Kind;

bool is_signed_kind(ScalarKind kind) {
  return kind == ScalarKind::int32 || kind == ScalarKind::int64;
}
unsigned get_bit_count(ScalarKind kind) { return kind <= ScalarKind::uint32 ? 32 : 64; }

ConstantScalar make_bool(bool value) { return {value ? 1U : 0U}; }

/// Keeps the low `bit_count` bits of `bits`, and extends them as `kind` does.
ConstantScalar make_integer(std::uint64_t bits, ScalarKind kind, unsigned bit_count) {
  const unsigned shift = 64 - bit_count;
  bits <<= shift;
  // NOLINTNEXTLINE(bugprone-signed-bitwise): the shift extends the sign
  return {is_signed_kind(kind)
              ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> shift)
              : bits >> shift,
          kind};
}

ScalarResult make_floating(double value, ScalarKind kind) {
  if (kind == ScalarKind::float32) {
    // From this value on, rounding to the nearest `float` gives infinity.
    if (std::isfinite(value) && std::abs(value) >= 0x1.ffffffp127)
      return std::unexpected("overflows 32 bits");
    value = static_cast<float>(value);
  }
  return ConstantScalar{std::bit_cast<std::uint64_t>(value), kind};
}

std::optional<ScalarResult> parse_floating_literal(std::string_view text) {
  ScalarKind kind = ScalarKind::literal_float;
  if (text == "1.#inf") return make_floating(std::numeric_limits<double>::infinity(), kind);
  if (text.ends_with('f') || text.ends_with('h') || text.ends_with('l')) {
    kind = text.ends_with('l') ? ScalarKind::float64 : ScalarKind::float32;
    text.remove_suffix(1);
  }
  double value = 0;
  const char* const end = std::to_address(text.end());
  const std::from_chars_result read = std::from_chars(std::to_address(text.begin()), end, value);
  if (read.ptr != end || text.empty()) return std::nullopt;
  if (read.ec != std::errc{})
    return ScalarResult(std::unexpect, "is outside the range of a double");
  return make_floating(value, kind);
}

/// Returns `a symbol b` for `+`, `-` or `*`, unless it overflows.
std::optional<std::int64_t> compute_signed(std::int64_t a, char symbol, std::int64_t b) {
  constexpr std::int64_t max = std::numeric_limits<std::int64_t>::max();
  constexpr std::int64_t min = std::numeric_limits<std::int64_t>::min();
  if (symbol == '+')
    return (b > 0 ? a > max - b : a < min - b) ? std::nullopt : std::optional(a + b);
  if (symbol == '-')
    return (b < 0 ? a > max + b : a < min + b) ? std::nullopt : std::optional(a - b);
  const auto product =
      static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
  const bool overflows = a == -1 ? b == min : a != 0 && product / a != b;
  return overflows ? std::nullopt : std::optional(product);
}

/// `symbol` is one of `+ - * /`.
template <class Number>
Number compute_unchecked(Number a, char symbol, Number b) {
  if (symbol == '+') return a + b;
  if (symbol == '-') return a - b;
  return symbol == '*' ? a * b : a / b;
}

/// `symbol` is one of `+ - * / %`. Both operands have one kind.
ScalarResult apply_arithmetic(ConstantScalar left, char symbol, ConstantScalar right) {
  const ScalarKind kind = left.kind;
  if ((symbol == '/' || symbol == '%') && !right.to_bool())
    return std::unexpected("divides by zero");
  if (left.is_floating()) {
    const double a = left.to_double();
    const double b = right.to_double();
    return make_floating(symbol == '%' ? std::fmod(a, b) : compute_unchecked(a, symbol, b), kind);
  }
  if (!is_signed_kind(kind)) {
    return make_integer(
        symbol == '%' ? left.bits % right.bits : compute_unchecked(left.bits, symbol, right.bits),
        kind, get_bit_count(kind));
  }
  const auto a = static_cast<std::int64_t>(left.bits);
  const auto b = static_cast<std::int64_t>(right.bits);
  std::optional<std::int64_t> result;
  if (symbol == '%') {
    result = b == -1 ? 0 : a % b;
  } else if (symbol == '/') {
    result = b == -1 ? compute_signed(0, '-', a) : a / b;
  } else {
    result = compute_signed(a, symbol, b);
  }
  const auto bits = static_cast<std::uint64_t>(result.value_or(0));
  if (result && make_integer(bits, kind, get_bit_count(kind)).bits == bits)
    return ConstantScalar{bits, kind};
  return std::unexpected(kind == ScalarKind::int32 ? "overflows 32 bits" : "overflows 64 bits");
}

ScalarResult apply_shift(ConstantScalar left, bool is_left_shift, ConstantScalar right) {
  const unsigned bit_count = get_bit_count(left.kind);
  if (right.bits >= bit_count)
    return std::unexpected("shifts by a count outside the width of its type");
  if (is_left_shift) return make_integer(left.bits << right.bits, left.kind, bit_count);
  return make_integer(left.bits >> right.bits, left.kind, 64 - static_cast<unsigned>(right.bits));
}

/// Both operands have one kind.
std::partial_ordering compare_scalars(ConstantScalar left, ConstantScalar right) {
  if (left.is_floating()) return left.to_double() <=> right.to_double();
  if (!is_signed_kind(left.kind)) return left.bits <=> right.bits;
  return static_cast<std::int64_t>(left.bits) <=> static_cast<std::int64_t>(right.bits);
}

}  // namespace

double ConstantScalar::to_double() const {
  if (is_floating()) return std::bit_cast<double>(bits);
  return is_signed_kind(kind) ? static_cast<double>(static_cast<std::int64_t>(bits))
                              : static_cast<double>(bits);
}

std::optional<ScalarResult> parse_literal(std::string_view text) {
  const std::string lower = lower_case(text);
  const bool is_hex = lower.starts_with("0x");
  if (!is_hex && lower.find_first_of(".efh") != std::string::npos)
    return parse_floating_literal(lower);
  const std::size_t digit_end = lower.find_last_not_of("ul") + 1;
  const std::size_t digit_start = is_hex ? 2 : 0;
  const int base = is_hex ? 16 : lower.starts_with('0') ? 8 : 10;
  // A number that is out of range keeps this value, which is past every limit.
  std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
  const char* const end = lower.data() + digit_end;
  if (digit_end <= digit_start ||
      std::from_chars(lower.data() + digit_start, end, value, base).ptr != end) {
    return std::nullopt;
  }
  const bool has_u = lower.contains('u');
  if (!lower.contains('l') && value <= UINT32_MAX) {
    if (!has_u && value <= INT32_MAX) return ConstantScalar{value, ScalarKind::int32};
    if (has_u || base != 10) return ConstantScalar{value, ScalarKind::uint32};
  }
  return ConstantScalar{value, has_u || value > INT64_MAX ? ScalarKind::uint64 : ScalarKind::int64};
}

ScalarResult promote_scalar(ConstantScalar value, ScalarKind kind) {
  if (kind >= ScalarKind::literal_float) return make_floating(value.to_double(), kind);
  return make_integer(value.bits, kind, get_bit_count(kind));
}

ScalarResult convert_scalar(ConstantScalar value, Component component) {
  if (!is_numeric(component)) return std::unexpected("converts a number to an object");
  if (is_bool(component)) return make_bool(value.to_bool());
  if (is_floating(component)) {
    return make_floating(value.to_double(), component == Component::float64 ? ScalarKind::float64
                                                                            : ScalarKind::float32);
  }
  const unsigned bit_count = 8U * format_of(component).bytes;
  const bool is_signed = !is_unsigned(component);
  const ScalarKind kind = bit_count == 64 ? (is_signed ? ScalarKind::int64 : ScalarKind::uint64)
                                          : (is_signed ? ScalarKind::int32 : ScalarKind::uint32);
  if (!value.is_floating()) return make_integer(value.bits, kind, bit_count);
  const double whole = std::trunc(value.to_double());
  const double end = std::ldexp(is_signed ? 0.5 : 1, static_cast<int>(bit_count));
  if (std::isnan(whole) || whole >= end || whole < (is_signed ? -end : 0))
    return std::unexpected("overflows its type");
  return ConstantScalar{is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole))
                                  : static_cast<std::uint64_t>(whole),
                        kind};
}

ScalarResult apply_unary_operator(char symbol, ConstantScalar operand) {
  if (symbol == '+') return operand;
  if (symbol == '!') return make_bool(!operand.to_bool());
  if (symbol == '~') return apply_binary_operator({~std::uint64_t{0}}, "^", operand);
  if (operand.is_floating()) return make_floating(-operand.to_double(), operand.kind);
  return apply_binary_operator({}, "-", operand);
}

ScalarResult apply_binary_operator(ConstantScalar left, std::string_view symbol,
                                   ConstantScalar right) {
  if (symbol == "&&") return make_bool(left.to_bool() && right.to_bool());
  if (symbol == "||") return make_bool(left.to_bool() || right.to_bool());
  const bool is_shift = symbol == "<<" || symbol == ">>";
  const bool is_bitwise = symbol == "&" || symbol == "|" || symbol == "^";
  if ((is_shift || is_bitwise) && (left.is_floating() || right.is_floating())) {
    return std::unexpected("takes the bits of a float");
  }
  if (is_shift) return apply_shift(left, symbol == "<<", right);

  const ScalarKind kind = std::max(left.kind, right.kind);
  const ScalarResult a = promote_scalar(left, kind);
  const ScalarResult b = promote_scalar(right, kind);
  if (!a || !b) return a ? b : a;
  if (symbol == "&") return ConstantScalar{a->bits & b->bits, kind};
  if (symbol == "|") return ConstantScalar{a->bits | b->bits, kind};
  if (symbol == "^") return ConstantScalar{a->bits ^ b->bits, kind};
  const std::partial_ordering order = compare_scalars(*a, *b);
  if (symbol == "==") return make_bool(std::is_eq(order));
  if (symbol == "!=") return make_bool(std::is_neq(order));
  if (symbol == "<") return make_bool(std::is_lt(order));
  if (symbol == "<=") return make_bool(std::is_lteq(order));
  if (symbol == ">") return make_bool(std::is_gt(order));
  if (symbol == ">=") return make_bool(std::is_gteq(order));
  return apply_arithmetic(*a, symbol[0], *b);
}

}  // namespace mulcast::detail
