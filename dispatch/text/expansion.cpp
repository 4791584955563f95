#include "dispatch/text/expansion.hpp"

#include <optional>
#include <string>
#include <utility>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

/// For `F(G(1))`, the call of `F` becomes an `Invocation`, and its argument becomes a `Context`
/// whose output goes to that invocation. At the end of the last argument, the substituted body of
/// `F` becomes a `Context`, which is scanned for macros again.
class MacroExpander {
 public:
  MacroExpander(MacroTable& macros, ExpansionMode mode, const std::function<Token()>& read_token)
      : macros_(macros), mode_(mode), read_token_(read_token) {}

  std::vector<Token> expand_input() && {
    while (macros_.ok()) {
      const Token token = take_token();
      if (token.kind != Token::Kind::end) {
        expand_token(token);
      } else if (invocations_.empty()) {
        break;
      } else {
        contexts_.pop_back();
        ++invocations_.back().argument_index;
        continue_invocation();
      }
    }
    return std::move(output_);
  }

 private:
  /// Tokens that are read before the rest of the input.
  struct Context {
    std::vector<Token> tokens;
    /// Null for an argument, whose end is the end of the input.
    std::shared_ptr<Macro> macro;
    std::size_t next_index = 0;
  };

  /// A call whose arguments are being expanded.
  struct Invocation {
    std::shared_ptr<Macro> macro;
    Token name;
    std::vector<MacroArgument> arguments;
    std::size_t argument_index = 0;
  };

  void fail(const Token& where, std::string cause) {
    macros_.report({where.position, {Error::syntax, std::move(cause)}});
  }

  Token take_token() {
    if (lookahead_) return *std::exchange(lookahead_, std::nullopt);
    while (!contexts_.empty()) {
      Context& context = contexts_.back();
      if (context.next_index < context.tokens.size()) {
        Token token = context.tokens[context.next_index++];
        if (token.kind == Token::Kind::word) {
          const std::shared_ptr<Macro> macro = macros_.find_macro(token.text);
          if (macro && macro->is_expanding) token.is_unexpandable = true;
        }
        return token;
      }
      if (!context.macro) return {};
      context.macro->is_expanding = false;
      contexts_.pop_back();
    }
    return read_token_();
  }

  void emit_token(const Token& token) {
    if (invocations_.empty()) return output_.push_back(token);
    Invocation& invocation = invocations_.back();
    invocation.arguments[invocation.argument_index].expanded_tokens.push_back(token);
  }

  void push_context(const Token& name, Context context) {
    if (context.macro) context.macro->is_expanding = true;
    contexts_.push_back(std::move(context));
    macros_.report({name.position, check_nesting("expansion of macros", contexts_.size())});
  }

  void expand_token(const Token& token) {
    if (token.kind != Token::Kind::word || token.is_unexpandable) return emit_token(token);
    if (mode_ == ExpansionMode::condition && token.text == "defined") return expand_defined(token);
    std::shared_ptr<Macro> macro = macros_.find_macro(token.text);
    if (!macro) return emit_token(token);

    std::vector<MacroArgument> arguments;
    if (macro->kind == Macro::Kind::function) {
      const Token next = take_token();
      if (next.text != "(") {
        lookahead_ = next;
        return emit_token(token);
      }
      arguments = take_arguments(*macro, token);
      if (!macros_.ok()) return;
    }
    invocations_.push_back({std::move(macro), token, std::move(arguments)});
    continue_invocation();
  }

  /// Takes `NAME` or `(NAME)`.
  void expand_defined(const Token& keyword) {
    Token name = take_token();
    const bool has_parentheses = name.text == "(";
    if (has_parentheses) name = take_token();
    if (name.kind != Token::Kind::word || (has_parentheses && take_token().text != ")")) {
      return fail(keyword, "expected the name of a macro after 'defined'");
    }
    emit_token({.text = macros_.find_macro(name.text) ? "1" : "0",
                .position = keyword.position,
                .kind = Token::Kind::number});
  }

  /// Takes all after the opening parenthesis of a call.
  std::vector<MacroArgument> take_arguments(const Macro& macro, const Token& name) {
    const std::size_t parameter_count = macro.expands_argument.size();
    std::vector<MacroArgument> arguments(1);
    for (std::size_t depth = 0; macros_.ok();) {
      const Token token = take_token();
      macros_.charge_token(token);
      if (token.kind == Token::Kind::end) {
        fail(name, "the call of the macro " + in_quotes(name.text) + " has no ')'");
      }
      if (token.text == ")" && depth-- == 0) break;
      if (token.text == "(") ++depth;
      const bool is_in_variadic = macro.is_variadic && arguments.size() == parameter_count;
      if (token.text == "," && depth == 0 && !is_in_variadic) {
        arguments.emplace_back();
      } else {
        arguments.back().tokens.push_back(token);
      }
    }
    if (parameter_count == 0 && arguments.size() == 1 && arguments[0].tokens.empty()) return {};
    if (macro.is_variadic && arguments.size() + 1 == parameter_count) arguments.emplace_back();
    if (arguments.size() != parameter_count) {
      fail(name, "the macro " + in_quotes(name.text) + " takes " + std::to_string(parameter_count) +
                     " arguments but is given " + std::to_string(arguments.size()));
    }
    return arguments;
  }

  /// Starts the expansion of the next argument that needs one, or else that of the body.
  void continue_invocation() {
    Invocation& invocation = invocations_.back();
    for (std::size_t& i = invocation.argument_index; i < invocation.arguments.size(); ++i) {
      if (!invocation.macro->expands_argument[i]) continue;
      return push_context(invocation.name, {invocation.arguments[i].tokens, nullptr});
    }
    push_context(invocation.name, {macros_.substitute_arguments(*invocation.macro, invocation.name,
                                                                invocation.arguments),
                                   invocation.macro});
    invocations_.pop_back();
  }

  MacroTable& macros_;
  ExpansionMode mode_;
  const std::function<Token()>& read_token_;
  std::vector<Context> contexts_;
  std::vector<Invocation> invocations_;
  /// The token after the name of a function-like macro that was not called.
  std::optional<Token> lookahead_;
  std::vector<Token> output_;
};

}  // namespace

std::vector<Token> expand_macros(MacroTable& macros, ExpansionMode mode,
                                 const std::function<Token()>& read_token) {
  return MacroExpander(macros, mode, read_token).expand_input();
}

std::vector<Token> expand_macros(MacroTable& macros, ExpansionMode mode, TokenStream& line) {
  return expand_macros(macros, mode, [&] { return line.take(); });
}

}  // namespace mulcast::detail
