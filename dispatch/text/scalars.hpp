// The numbers of constant expressions, with HLSL's types and arithmetic.
#pragma once

#include <mulcast/formats.hpp>

#include <cstdint>
#include <expected>
#include <optional>
#include <string_view>

namespace mulcast::detail {

struct ConstantScalar {
  /// An operation has the later of its operands' kinds. A `literal_float` has no suffix: it keeps
  /// the precision of a `double` until it meets a type.
  enum class Kind : std::uint8_t { int32, uint32, int64, uint64, literal_float, float32, float64 };

  /// An integer, extended to 64 bits, or the bits of a `double`.
  std::uint64_t bits = 0;
  Kind kind = Kind::int32;

  [[nodiscard]] bool is_floating() const { return kind >= Kind::literal_float; }
  [[nodiscard]] double to_double() const;
  [[nodiscard]] bool to_bool() const { return to_double() != 0; }
};

/// An error continues a sentence that starts with "the expression".
using ScalarResult = std::expected<ConstantScalar, std::string_view>;

/// Reads `12`, `0xFFu`, `1.5e-3f`, `1.#INF` and the like. Empty if `text` is no literal.
std::optional<ScalarResult> parse_literal(std::string_view text);

/// Returns `(component)value`. An integer wraps around, as it does in HLSL.
ScalarResult convert_scalar(ConstantScalar value, Component component);

/// Converts `value` to `kind`, which is its own kind or a later one.
ScalarResult promote_scalar(ConstantScalar value, ConstantScalar::Kind kind);

/// `symbol` is one of `+ - ! ~`.
ScalarResult apply_unary_operator(char symbol, ConstantScalar operand);

/// Signed overflow is an error, since compilers disagree on its result.
ScalarResult apply_binary_operator(ConstantScalar left, std::string_view symbol,
                                   ConstantScalar right);

}  // namespace mulcast::detail
