// UTF-8 text, for the parsers and their messages. Nothing here depends on the locale.
#pragma once

#include <mulcast/status.hpp>

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace mulcast::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Changes only the letters of ASCII.
template <class Char>
constexpr Char to_lower(Char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<Char>(c - 'A' + 'a') : c;
}

std::string lower_case(std::string_view text);

/// The number that all of `text` spells in decimal digits, if it fits in `Unsigned`.
template <class Unsigned>
std::optional<Unsigned> decimal(std::string_view text) {
  if (text.empty()) return std::nullopt;
  Unsigned value = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(&text.front(), end, value);
  if (read.ptr != end || read.ec != std::errc{}) return std::nullopt;
  return value;
}

/// The bytes of the white space character that `text` starts with, or 0.
std::size_t space_bytes(std::string_view text);

/// `text` in lower case and with no white space: the form in which values are compared.
std::string squeezed(std::string_view text);

/// The bytes of the character that `text` starts with, or 0 if that is not valid UTF-8.
std::size_t character_bytes(std::string_view text);

/// A user's text, fit for a message: in quotes, cut after about `max_bytes`, and with control
/// characters and invalid bytes written as `\xNN`.
std::string in_quotes(std::string_view text, std::size_t max_bytes = 64);

/// `in_quotes` for the path of a file, which may be longer than a name.
inline std::string quote_path(std::string_view path) { return in_quotes(path, 300); }

/// The one wording of `Error::limit`: "the text is past the limit of 64 levels of nesting".
Status past_limit(std::string_view subject, std::size_t limit, std::string_view unit);

}  // namespace mulcast::detail
