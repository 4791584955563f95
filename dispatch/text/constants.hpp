// Reads constant expressions: array lengths, initializers and the conditions of `#if`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "dispatch/text/constant_values.hpp"
#include "dispatch/text/scopes.hpp"
#include "dispatch/text/spelling.hpp"
#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

/// What surrounds an expression. In `vector<float, N>` a `>` ends it.
enum class Within : std::uint8_t { other, angle_brackets };

/// Evaluates expressions whose names are those of `scopes`.
class ConstantReader {
 public:
  ConstantReader(const Scopes& scopes, Widths widths) : scopes_(scopes), widths_(widths) {}

  /// Takes an expression of C's operators, casts, constructors, swizzles and braces. `what`
  /// describes it to the user. The stream fails unless there is a value.
  Constant read_constant(TokenStream& tokens, std::string_view what, Within within = Within::other);
  /// The same for an expression that must be a scalar.
  double read_number(TokenStream& tokens, std::string_view what, Within within = Within::other);

  /// Takes the name of a type, if one is next.
  std::optional<Shape> read_type(TokenStream& tokens) const;
  /// Takes the name of a constant.
  Constant read_named_constant(TokenStream& tokens);
  /// Counts the copies of components that a short text can cause, as in `{table, table}` and
  /// `{(Large)0}`. Returns false past `limits::tokens` of them.
  bool charge_components(std::size_t count);

 private:
  /// Takes a number, or the name of a scalar constant. Gives 0 for anything else.
  std::uint32_t read_size(TokenStream& tokens) const;

  const Scopes& scopes_;
  Widths widths_;
  std::size_t copied_component_count_ = 0;
};

/// Takes the expression of an `#if`, in which integers have 64 bits and any name but `true` is 0.
bool read_condition(TokenStream& tokens);

}  // namespace mulcast::detail
