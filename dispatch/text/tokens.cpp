#include "dispatch/text/tokens.hpp"

#include <mulcast/type.hpp>

#include <utility>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {

bool TokenStream::at_any(std::string_view symbols) const {
  return peek().text.size() == 1 && symbols.contains(peek().text);
}

const Token& TokenStream::take() {
  const Token& token = peek();
  if (!at_end()) rest_ = rest_.subspan(1);
  return token;
}

bool TokenStream::accept(std::string_view text) {
  const bool found = at(text);
  if (found) take();
  return found;
}

void TokenStream::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(in_quotes(text));
}

const Token& TokenStream::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return take();
}

void TokenStream::skip_brackets(std::string_view opener) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  expect(opener);
  std::string awaited(1, closers[openers.find(opener)]);
  while (ok() && !awaited.empty()) {
    if (at_end() || at_any(closers)) {
      expect(awaited.substr(awaited.size() - 1));
      awaited.pop_back();
    } else {
      if (at_any(openers)) awaited += closers[openers.find(peek().text)];
      take();
    }
  }
}

void TokenStream::report(const Failure& failure) {
  if (failure.status.ok() || !ok()) return;
  failure_ = failure;
  rest_ = {};
}

void TokenStream::fail(const Token& where, std::string cause) {
  report(where, {Error::syntax, std::move(cause)});
}

void TokenStream::fail_expecting(std::string_view what) {
  const std::string found = at_end() ? std::string(ending_) : in_quotes(peek().text);
  fail(peek(), std::string("expected ").append(what) + ", found " + found);
}

TokenStream make_stream(std::span<const Token> tokens, std::string_view ending) {
  if (tokens.empty()) return {tokens, {}, ending};
  Position end = tokens.back().position;
  end.column += static_cast<std::uint32_t>(tokens.back().text.size());
  return {tokens, end, ending};
}

std::string join_tokens(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.has_space && !text.empty()) {
      text += token.blank_count == 0
                  ? std::string_view(" ")
                  : std::string_view(token.text.data() - token.blank_count, token.blank_count);
    }
    text += token.text;
  }
  return text;
}

Status check_nesting(std::string_view subject, std::size_t depth) {
  if (depth <= limits::nesting) return {};
  return past_limit(subject, limits::nesting, "levels of nesting");
}

}  // namespace mulcast::detail
