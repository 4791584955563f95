#include "dispatch/text/code.hpp"

#include <string>

#include "dispatch/text/decorations.hpp"
#include "dispatch/text/spelling.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

/// Takes all before a function's parameters. It is strict about there being one type and one name,
/// so that a macro that nobody defined, as in `uniform DECLARE(x);`, is not taken for a function.
bool skip_function_head(TokenStream& tokens) {
  while (is_qualifier(tokens.peek().text) || tokens.at("struct")) tokens.take();
  if (tokens.at("unsigned") && tokens.peek(2).text != "(") tokens.take();
  const bool is_conversion = tokens.at("operator");
  if (!skip_name(tokens)) return false;
  while (tokens.at("[")) tokens.skip_brackets("[");
  tokens.accept("const");
  return (is_conversion || skip_name(tokens)) && tokens.at("(");
}

}  // namespace

bool skip_name(TokenStream& tokens) {
  tokens.accept("::");
  do {
    if (!tokens.at(Token::Kind::word)) return false;
    if (tokens.take().text == "operator") {
      if (tokens.at("(")) tokens.skip_brackets("(");
      while (!tokens.at_end() && !tokens.at_any("(;")) tokens.take();
      return true;
    }
    skip_template_arguments(tokens);
  } while (tokens.accept("::"));
  return true;
}

void skip_template_arguments(TokenStream& tokens) {
  if (!tokens.accept("<")) return;
  for (std::size_t open = 1; open > 0 && tokens.ok();) {
    if (tokens.at_end() || tokens.at_any(";{}")) tokens.expect(">");
    if (tokens.at("<")) ++open;
    if (tokens.at(">")) --open;
    if (tokens.at("(")) {
      tokens.skip_brackets("(");
    } else {
      tokens.take();
    }
  }
}

bool skip_function(TokenStream& tokens) {
  if (tokens.at("_Pragma")) {
    tokens.take();
    tokens.skip_brackets("(");
    return true;
  }
  if (tokens.accept("template") || tokens.accept("_Static_assert") ||
      tokens.accept("static_assert")) {
    while (!tokens.at_end() && !tokens.at_any("{;")) tokens.take();
  } else {
    TokenStream ahead = tokens;
    if (!skip_function_head(ahead)) return false;
    tokens = ahead;
    tokens.skip_brackets("(");
    tokens.accept("const");
    while (tokens.accept(":")) {  // A semantic, or a register.
      tokens.take();
      if (tokens.at("(")) tokens.skip_brackets("(");
    }
  }
  if (!tokens.accept(";")) tokens.skip_brackets("{");
  return true;
}

bool skip_technique(TokenStream& tokens) {
  const std::string word = lower_case(tokens.peek().text);
  if (word != "technique" && word != "technique10" && word != "technique11" && word != "fxgroup") {
    return false;
  }
  tokens.take();
  if (tokens.at(Token::Kind::word)) tokens.take();
  read_annotations(tokens);
  tokens.skip_brackets("{");
  return true;
}

}  // namespace mulcast::detail
