// The definitions of macros, and the substitution of their arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "dispatch/text/source.hpp"
#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

struct Macro {
  /// A token of the body, with the operators that apply to it.
  struct BodyToken {
    Token token;
    std::optional<std::uint32_t> parameter_index{};
    /// `#` is before it.
    bool is_stringified = false;
    /// `##` is before it.
    bool is_pasted_to_previous = false;
    /// It is an operand of `#` or `##`, so its argument is not expanded first.
    bool is_unexpanded = false;
  };
  enum class Kind : std::uint8_t { object, function, line, file, counter };

  Kind kind = Kind::object;
  bool is_variadic = false;
  /// Set while its expansion is being read, where its own name is not replaced.
  bool is_expanding = false;
  /// For each parameter, whether the body needs its expanded argument.
  std::vector<bool> expands_argument{};
  std::vector<BodyToken> body{};
};

/// Takes `(a, b, ...)` if it follows the macro's name with no space, and then the body.
std::shared_ptr<Macro> parse_macro(TokenStream& line);

struct MacroArgument {
  std::vector<Token> tokens;
  std::vector<Token> expanded_tokens;
};

/// The macros of one text, and all that their expansions share.
class MacroTable {
 public:
  /// Defines `__LINE__`, `__FILE__` and `__COUNTER__`. New tokens and errors go to `source`.
  explicit MacroTable(Source& source);

  /// A null `macro` removes the definition.
  void define_macro(std::string_view name, std::shared_ptr<Macro> macro) {
    macros_[name] = std::move(macro);
  }
  /// Null if `name` is not defined.
  [[nodiscard]] std::shared_ptr<Macro> find_macro(std::string_view name) const;

  /// Returns the body of `macro` with `arguments` substituted, for the use at `name`.
  std::vector<Token> substitute_arguments(const Macro& macro, const Token& name,
                                          std::span<const MacroArgument> arguments);
  /// Counts `token` against `limits::expansion_bytes`.
  void charge_token(const Token& token);

  [[nodiscard]] bool ok() const { return source_.failure.status.ok(); }
  /// Records `failure`, unless it is ok or not the first.
  void report(const Failure& failure);

 private:
  Token make_token(Token::Kind kind, std::string text, const Token& name);
  Token make_string(std::string_view contents, const Token& name);
  void paste_token(std::vector<Token>& result, Token right);

  Source& source_;
  std::unordered_map<std::string_view, std::shared_ptr<Macro>> macros_;
  std::size_t expansion_bytes_ = 0;
  std::size_t counter_ = 0;
};

}  // namespace mulcast::detail
