#include "dispatch/text/macros.hpp"

#include <map>
#include <string>
#include <utility>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

using ParameterIndices = std::map<std::string_view, std::uint32_t>;

/// Takes `count` adjacent tokens that are all `symbol`, such as `...`.
bool accept_repeated(TokenStream& line, std::string_view symbol, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    if (line.peek(i).text != symbol || (i > 0 && line.peek(i).has_space)) return false;
  }
  for (std::size_t i = 0; i < count; ++i) line.take();
  return true;
}

ParameterIndices parse_macro_parameters(TokenStream& line, Macro& macro) {
  ParameterIndices indices;
  line.expect("(");
  for (bool has_more = !line.at(")"); has_more; has_more = !macro.is_variadic && line.accept(",")) {
    const Token first = line.peek();
    const std::string_view name =
        line.at(".") ? "__VA_ARGS__" : line.expect(Token::Kind::word, "a macro parameter").text;
    macro.is_variadic = accept_repeated(line, ".", 3);
    if (!indices.emplace(name, indices.size()).second) {
      line.fail(first, "the macro parameter " + in_quotes(name) + " is declared twice");
    }
  }
  line.expect(")");
  return indices;
}

/// Returns the text that `#` makes of `tokens`, before it is escaped.
std::string join_with_single_spaces(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    text.append(token.has_space && !text.empty() ? " " : "").append(token.text);
  }
  return text;
}

}  // namespace

std::shared_ptr<Macro> parse_macro(TokenStream& line) {
  auto macro = std::make_shared<Macro>();
  ParameterIndices parameters;
  if (line.at("(") && !line.peek().has_space) {
    macro->kind = Macro::Kind::function;
    parameters = parse_macro_parameters(line, *macro);
  }
  while (!line.at_end()) {
    const Token first = line.peek();
    const bool is_pasted = accept_repeated(line, "#", 2);
    if (is_pasted && (macro->body.empty() || line.at_end())) {
      line.fail(first, "'##' needs a token on each side");
      break;
    }
    if (is_pasted) macro->body.back().is_unexpanded = true;
    const bool has_space = line.peek().has_space;
    const bool is_stringified = macro->kind == Macro::Kind::function && line.accept("#");
    Macro::BodyToken entry{line.peek(), {}, is_stringified, is_pasted, is_pasted || is_stringified};
    entry.token.has_space = has_space;
    if (const auto parameter = parameters.find(entry.token.text); parameter != parameters.end()) {
      entry.parameter_index = parameter->second;
    } else if (is_stringified) {
      line.fail_expecting("a macro parameter after '#'");
    }
    macro->body.push_back(entry);
    line.take();
  }
  macro->expands_argument.resize(parameters.size());
  for (const Macro::BodyToken& entry : macro->body) {
    if (entry.parameter_index && !entry.is_unexpanded) {
      macro->expands_argument[*entry.parameter_index] = true;
    }
  }
  return macro;
}

MacroTable::MacroTable(Source& source) : source_(source) {
  define_macro("__LINE__", std::make_shared<Macro>(Macro::Kind::line));
  define_macro("__FILE__", std::make_shared<Macro>(Macro::Kind::file));
  define_macro("__COUNTER__", std::make_shared<Macro>(Macro::Kind::counter));
}

std::shared_ptr<Macro> MacroTable::find_macro(std::string_view name) const {
  const auto entry = macros_.find(name);
  return entry == macros_.end() ? nullptr : entry->second;
}

void MacroTable::report(const Failure& failure) {
  if (ok() && !failure.status.ok()) source_.failure = failure;
}

void MacroTable::charge_token(const Token& token) {
  expansion_bytes_ += token.text.size() + 1;
  if (expansion_bytes_ <= limits::expansion_bytes || !ok()) return;
  report({token.position, past_limit("expansion of macros", limits::expansion_bytes, "bytes")});
}

Token MacroTable::make_token(Token::Kind kind, std::string text, const Token& name) {
  const Token token{.text = source_.arena.emplace_back(std::move(text)),
                    .position = name.position,
                    .kind = kind,
                    .has_space = name.has_space,
                    .order = name.order};
  charge_token(token);
  return token;
}

Token MacroTable::make_string(std::string_view contents, const Token& name) {
  std::string text = "\"";
  for (const char c : contents) text.append(c == '"' || c == '\\' ? "\\" : "") += c;
  return make_token(Token::Kind::string, text + '"', name);
}

/// If the two do not form one token they stay apart, as in Microsoft's compilers. That also serves
/// `<` and `<`, since an operator is a sequence of one-character tokens here.
void MacroTable::paste_token(std::vector<Token>& result, Token right) {
  Token pasted =
      make_token(right.kind, std::string(result.back().text).append(right.text), result.back());
  const Token scanned = Scanner(pasted.text, source_.arena).scan_token();
  if (scanned.text.size() == pasted.text.size() && scanned.kind != Token::Kind::invalid) {
    pasted.kind = scanned.kind;
    result.back() = pasted;
  } else {
    right.has_space = false;
    result.push_back(right);
  }
}

std::vector<Token> MacroTable::substitute_arguments(const Macro& macro, const Token& name,
                                                    std::span<const MacroArgument> arguments) {
  if (macro.kind == Macro::Kind::file) {
    return {make_string(source_.file_names[name.position.file_index], name)};
  }
  if (macro.kind == Macro::Kind::line || macro.kind == Macro::Kind::counter) {
    const std::size_t value = macro.kind == Macro::Kind::line ? name.position.line : counter_++;
    return {make_token(Token::Kind::number, std::to_string(value), name)};
  }

  std::vector<Token> result;
  // The left operand of the next `##` is `result` from this index on. It may be empty.
  std::size_t operand_start = 0;
  for (const Macro::BodyToken& entry : macro.body) {
    Token single = entry.token;
    single.position = name.position;
    single.order = name.order;
    std::span<const Token> tokens(&single, 1);
    if (entry.parameter_index) {
      charge_token(single);
      const MacroArgument& argument = arguments[*entry.parameter_index];
      if (entry.is_stringified) {
        single = make_string(join_with_single_spaces(argument.tokens), single);
      } else {
        tokens = entry.is_unexpanded ? argument.tokens : argument.expanded_tokens;
      }
    }
    if (!entry.is_pasted_to_previous) operand_start = result.size();
    const bool has_left_operand = result.size() > operand_start;
    // `, ## __VA_ARGS__` drops the comma if there are no arguments.
    if (has_left_operand && tokens.empty() && macro.is_variadic &&
        entry.parameter_index == arguments.size() - 1 && (&entry)[-1].token.text == ",") {
      result.pop_back();
    }
    for (const Token& token : tokens) {
      charge_token(token);
      if (!ok()) return {};
      if (&token == tokens.data() && has_left_operand) {
        paste_token(result, token);
      } else {
        result.push_back(token);
        if (&token == tokens.data()) result.back().has_space = entry.token.has_space;
      }
    }
    if (!ok()) return {};
  }
  if (!result.empty()) result.front().has_space = name.has_space;
  return result;
}

}  // namespace mulcast::detail
