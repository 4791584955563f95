#include "dispatch/text/scanner.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

bool is_letter(char c) { return c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// The bytes of the backslash and line end that `text` starts with, which join two lines, or 0.
/// As in Clang, blanks may lie between the two.
std::size_t splice_bytes(std::string_view text) {
  if (!text.starts_with('\\')) return 0;
  const std::size_t end = text.find_first_not_of(" \t", 1);
  if (end == std::string_view::npos || !is_line_end(text[end])) return 0;
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

bool starts_with_escape(std::string_view text) {
  return text.starts_with("\\\"") || text.starts_with("\\\\");
}

/// The bytes up to the end of the line.
std::size_t line_bytes(std::string_view text) {
  std::size_t bytes = 0;
  while (bytes < text.size() && !is_line_end(text[bytes])) {
    bytes += std::max<std::size_t>(splice_bytes(text.substr(bytes)), 1);
  }
  return bytes;
}

/// The bytes of the word or number that `text` starts with. `1.5e+3f` and `1.#INF` are numbers.
std::size_t word_bytes(std::string_view text) {
  const bool is_number = !is_letter(text[0]);
  const bool is_decimal = is_number && !text.starts_with("0x") && !text.starts_with("0X");
  std::size_t bytes = 1;
  for (; bytes < text.size(); ++bytes) {
    const char c = text[bytes];
    const bool signs_exponent = (c == '+' || c == '-') && to_lower(text[bytes - 1]) == 'e';
    const bool starts_special =
        c == '#' && text[bytes - 1] == '.' && bytes + 1 < text.size() && is_letter(text[bytes + 1]);
    const bool in_number = is_decimal && (c == '.' || starts_special || signs_exponent);
    if (!is_letter(c) && !is_digit(c) && !in_number) break;
  }
  return bytes;
}

/// The kind and the bytes of the token that `text` starts with.
std::pair<Token::Kind, std::size_t> measure(std::string_view text) {
  using enum Token::Kind;
  if (text.empty()) return {end, 0};
  const char first = text[0];
  if (is_letter(first)) return {word, word_bytes(text)};
  if (is_digit(first) || (first == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {number, word_bytes(text)};
  }
  if (first == '"') {
    std::size_t i = 1;
    while (i < text.size() && !is_line_end(text[i]) && text[i] != '\0') {
      if (text[i] == '"') return {string, i + 1};
      const std::string_view tail = text.substr(i);
      i += starts_with_escape(tail) ? 2 : std::max<std::size_t>(splice_bytes(tail), 1);
    }
    return {invalid, i};
  }
  if (first == '\'') {  // A character literal may hold a bracket or a quote.
    const std::size_t close = text.substr(1).starts_with('\\') ? 3 : 2;
    if (close < text.size() && text[close] == '\'' && !is_line_end(text[close - 1])) {
      return {number, close + 1};
    }
  }
  if (text.starts_with("/*")) return {invalid, text.size()};
  if (first > ' ' && first <= '~') return {symbol, text.starts_with("::") ? 2 : 1};
  return {invalid, std::max<std::size_t>(character_bytes(text), 1)};
}

}  // namespace

Scanner::Scanner(std::string_view text, TextArena& arena) : rest_(text), arena_(&arena) {
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

void Scanner::advance(std::size_t bytes) {
  for (std::size_t i = 0; i < bytes;) {
    const std::string_view tail = rest_.substr(i);
    const bool ends_line = is_line_end(tail[0]) && !tail.starts_with("\r\n");
    position_.line += ends_line ? 1 : 0;
    position_.column = ends_line ? 1 : position_.column + 1;
    i += std::max<std::size_t>(character_bytes(tail), 1);
  }
  rest_.remove_prefix(bytes);
}

void Scanner::skip_spaces_and_comments(Token& token) {
  const std::string_view start = rest_;
  for (std::size_t bytes = 1; bytes > 0; advance(bytes)) {
    bytes = splice_bytes(rest_);
    if (bytes > 0) continue;
    bytes = space_bytes(rest_);
    if (bytes > 0) {
      token.starts_line = token.starts_line || is_line_end(rest_[0]);
    } else if (rest_.starts_with("//")) {
      bytes = line_bytes(rest_);
    } else if (rest_.starts_with("/*")) {
      const std::size_t close = rest_.find("*/", 2);
      bytes = close == std::string_view::npos ? 0 : close + 2;
    }
    token.has_space = token.has_space || bytes > 0;
  }
  const std::string_view skipped = start.substr(0, start.size() - rest_.size());
  if (skipped.size() <= UINT8_MAX && skipped.find_first_not_of(" \t") == std::string_view::npos) {
    token.blank_count = static_cast<std::uint16_t>(skipped.size());
  }
}

void Scanner::join_continued_word(Token& token) {
  std::string* joined = nullptr;
  while (const std::size_t splice = splice_bytes(rest_)) {
    std::size_t end = splice;
    while (end < rest_.size() && (is_letter(rest_[end]) || is_digit(rest_[end]))) ++end;
    if (end > splice) {
      if (joined == nullptr) joined = &arena_->emplace_back(token.text);
      token.text = joined->append(rest_.substr(splice, end - splice));
      token.blank_count = 0;
    }
    advance(end);
  }
}

Token Scanner::scan_token() {
  Token token{.starts_line = std::exchange(is_at_start_, false)};
  skip_spaces_and_comments(token);
  const auto [kind, bytes] = measure(rest_);
  token.text = rest_.substr(0, bytes);
  token.position = position_;
  token.kind = kind;
  advance(bytes);
  if (kind == Token::Kind::word || kind == Token::Kind::number) join_continued_word(token);
  return token;
}

Status invalid_token(const Token& token) {
  if (is_open_comment(token)) return {Error::syntax, "the comment is not closed"};
  if (token.text.starts_with('"')) return {Error::syntax, "the string is not closed"};
  return {Error::syntax, "unexpected character " + in_quotes(token.text)};
}

std::string contents_of(const Token& string) {
  std::string contents;
  std::string_view rest = string.text.substr(1, string.text.size() - 2);
  while (!rest.empty()) {
    const std::size_t splice = splice_bytes(rest);
    if (starts_with_escape(rest)) rest.remove_prefix(1);
    if (splice == 0) contents += rest[0];
    rest.remove_prefix(std::max<std::size_t>(splice, 1));
  }
  return contents;
}

}  // namespace mulcast::detail
