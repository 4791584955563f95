// Cuts text into tokens, as it stands: no directive is obeyed and no macro replaced.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

/// Owns the text that tokens borrow. Its strings never move.
using TextArena = std::deque<std::string>;

class Scanner {
 public:
  /// `arena` receives the words that a backslash continues on the next line.
  Scanner(std::string_view text, TextArena& arena);

  /// What is no token is `Kind::invalid`, since a branch that `#if` leaves out may hold anything.
  Token scan_token();

 private:
  /// Removes `bytes` from `rest_`, and updates `position_`.
  void advance(std::size_t bytes);
  /// Sets the fields of `token` that describe the white space before it.
  void skip_spaces_and_comments(Token& token);
  void join_continued_word(Token& token);

  std::string_view rest_;
  TextArena* arena_;
  Position position_;
  bool is_at_start_ = true;
};

/// Why a token is `Kind::invalid`.
Status invalid_token(const Token& token);

/// Whether an invalid token is a comment that takes all the rest of the text.
inline bool is_open_comment(const Token& token) { return token.text.starts_with("/*"); }

/// What is between a string's quotes. Only `\\` and `\"` are escapes: paths are often typed with
/// single backslashes, as in "maps\new.dds".
std::string contents_of(const Token& string);

}  // namespace mulcast::detail
