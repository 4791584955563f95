// Tokens, a parser's cursor, and the first error that it found.
#pragma once

#include <mulcast/rules.hpp>
#include <mulcast/status.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mulcast::detail {

/// Where a token is, after `#line`. Lines and columns start at 1.
struct Position {
  /// An index into `Source::file_names`.
  std::uint32_t file_index = 0;
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

struct Token {
  enum class Kind : std::uint8_t { end, word, number, string, symbol, invalid };

  /// A string keeps its quotes. A symbol is one character, or `::`.
  std::string_view text{};
  /// For a token from the body of a macro, the position of the macro's name where it is used.
  Position position{};
  Kind kind = Kind::end;
  /// Whether white space or a comment separates it from the previous token.
  bool has_space = false;
  /// The number of spaces and tabs that lie in memory just before `text`, if nothing else separates
  /// it from the previous token. Otherwise 0.
  std::uint16_t blank_count = 0;
  bool starts_line = false;
  /// Set on a macro's name that was read inside that macro's expansion. It is never expanded.
  bool is_unexpandable = false;
  /// What `#pragma pack_matrix` last said before it.
  std::optional<Order> order{};
};

/// An error, and the position of its cause.
struct Failure {
  Position position{};
  Status status{};
};

/// After the first error every token is `end`, so a parser needs no check after each step: its
/// loops run out, and it looks at `failure` once. To try something out, read from a copy.
class TokenStream {
 public:
  /// `ending` is what messages call the end, which is at `end_position`.
  TokenStream(std::span<const Token> tokens, Position end_position,
              std::string_view ending = "the end of the text")
      : rest_(tokens), end_{.position = end_position}, ending_(ending) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : end_;
  }
  [[nodiscard]] bool at(std::string_view text) const { return peek().text == text; }
  [[nodiscard]] bool at(Token::Kind kind) const { return peek().kind == kind; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  /// Whether the next token is one of the characters of `symbols`.
  [[nodiscard]] bool at_any(std::string_view symbols) const;
  [[nodiscard]] std::span<const Token> rest() const { return rest_; }

  const Token& take();
  /// Takes `count` tokens, which are all there.
  void skip_tokens(std::size_t count) { rest_ = rest_.subspan(count); }
  /// Takes the next token if it is `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// Takes the next token, which `what` describes to the user if it is not a `kind`.
  const Token& expect(Token::Kind kind, std::string_view what);
  /// Takes `opener`, which is `(`, `[` or `{`, and all up to and with the bracket that closes it.
  void skip_brackets(std::string_view opener);

  /// Records `failure`, unless it is ok or not the first.
  void report(const Failure& failure);
  void report(const Token& where, const Status& status) { report({where.position, status}); }
  void fail(const Token& where, std::string cause);
  /// "expected `what`, found" the next token.
  void fail_expecting(std::string_view what);

  [[nodiscard]] bool ok() const { return failure_.status.ok(); }
  [[nodiscard]] const Failure& failure() const { return failure_; }

 private:
  std::span<const Token> rest_;
  Token end_;
  std::string_view ending_;
  Failure failure_;
};

/// Returns a stream over `tokens`, which are one line or one expression. It ends after the last.
TokenStream make_stream(std::span<const Token> tokens, std::string_view ending);

/// Returns the text of `tokens`, with the spaces and tabs between them. A line end or a comment
/// becomes one space.
std::string join_tokens(std::span<const Token> tokens);

/// The error for text that is more than `limits::nesting` levels deep, or else ok.
Status check_nesting(std::string_view subject, std::size_t depth);

}  // namespace mulcast::detail
