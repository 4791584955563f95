// The directives of C's preprocessor.
#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "dispatch/text/conditionals.hpp"
#include "dispatch/text/constants.hpp"
#include "dispatch/text/expansion.hpp"
#include "dispatch/text/file_stack.hpp"
#include "dispatch/text/source.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/types/packing.hpp"

namespace mulcast::detail {
namespace {

constexpr std::string_view line_ending = "the end of the line";

/// Takes `"name"` or `<name>`. A backslash in it is a separator and no escape.
std::string take_include_name(TokenStream& line) {
  if (line.at(Token::Kind::string)) {
    const std::string_view text = line.take().text;
    return std::string(text.substr(1, text.size() - 2));
  }
  if (!line.accept("<")) line.fail_expecting("\"file\" or <file>");
  const std::span<const Token> start = line.rest();
  while (!line.at_end() && !line.at(">")) line.take();
  std::string name = join_tokens(start.first(start.size() - line.rest().size()));
  line.expect(">");
  return name;
}

class Preprocessor {
 public:
  Preprocessor(Source& source, IncludeResolver& resolver)
      : source_(source), resolver_(resolver), files_(source), macros_(source) {}

  void preprocess(const SourceFile& root, Packing packing, const EffectOptions& options) {
    if (is_vulkan(packing)) predefine_macro("__spirv__", "1");
    if (options.enable_16bit_types) predefine_macro("__HLSL_ENABLE_16_BIT", "1");
    predefine_macro("__has_include", "__has_include");
    for (const Define& define : options.defines) predefine_macro(define.name, define.value);
    macros_.report({{}, files_.push_file(root)});
    source_.tokens = expand_macros(macros_, ExpansionMode::text, [this] { return read_token(); });
    for (const Token& token : source_.tokens) {
      if (token.kind == Token::Kind::invalid)
        return macros_.report({token.position, invalid_token(token)});
      // Inside a function it would be skipped, although it can change the order of later matrices.
      if (token.text == "_Pragma" && source_.tokens.data() + source_.tokens.size() - &token > 2 &&
          (&token)[2].text.contains("pack_matrix")) {
        return macros_.report(
            {token.position, {Error::syntax, "pack_matrix needs #pragma, not _Pragma"}});
      }
    }
  }

 private:
  [[nodiscard]] bool is_active() const { return conditionals_.is_active(); }

  void predefine_macro(std::string_view name, std::string_view value) {
    std::vector<Token> tokens;
    std::size_t name_token_count = 0;
    macros_.charge_token({.text = name});
    macros_.charge_token({.text = value});
    for (const std::string_view text : {name, value}) {
      name_token_count = tokens.size();
      Scanner scanner(macros_.ok() ? text : "", source_.arena);
      for (Token token = scanner.scan_token(); token.kind != Token::Kind::end;
           token = scanner.scan_token()) {
        token.has_space = token.has_space || tokens.size() == name_token_count;
        tokens.push_back(token);
      }
    }
    TokenStream line(tokens, {}, line_ending);
    const Token first = line.take();
    const bool has_parameters = line.at("(") && !line.peek().has_space && name.ends_with(')');
    if (first.kind != Token::Kind::word || name_token_count == 0 ||
        (first.text != name && !has_parameters)) {
      macros_.report({{}, {Error::option, "the define " + in_quotes(name) + " is not a name"}});
    }
    macros_.define_macro(first.text, parse_macro(line));
    if (line.ok()) return;
    macros_.report({{},
                    {Error::option,
                     "the define " + in_quotes(name) + ": " + line.failure().status.message()}});
  }

  Token take_file_token() {
    Token token = files_.take_token();
    token.order = order_;
    if (is_open_comment(token)) macros_.report({token.position, invalid_token(token)});
    return token;
  }

  void count_token(const Token& token) {
    if (++token_count_ <= limits::tokens) return;
    macros_.report({token.position, past_limit("text", limits::tokens, "tokens")});
  }

  /// Returns the next token of an active branch. Executes the directives before it.
  Token read_token() {
    while (macros_.ok()) {
      const Token token = take_file_token();
      if (token.kind == Token::Kind::end) {
        macros_.report(conditionals_.check_closed(files_.get_depth()));
        source_.end_position = token.position;
        if (files_.get_depth() == 1) break;
        files_.pop_file();
      } else if (token.starts_line && token.text == "#") {
        read_directive(token);
      } else if (is_active()) {
        count_token(token);
        return token;
      }
    }
    return {};
  }

  void read_directive(const Token& hash) {
    std::vector<Token> tokens{hash};
    while (macros_.ok() && !files_.peek_token().starts_line &&
           files_.peek_token().kind != Token::Kind::end) {
      const Token token = take_file_token();
      if (tokens.size() > 1 && !is_active() && tokens[1].text != "elif") continue;
      tokens.push_back(token);
      if (is_active() || tokens.size() > 2) count_token(token);
    }
    if (!macros_.ok()) return;
    TokenStream line = detail::make_stream(tokens, line_ending);
    line.take();
    // `cpp` writes `#line 12 "file"` without the word.
    const Token name = line.at(Token::Kind::number) ? line.peek() : line.take();
    const auto evaluate = [&] {
      if (!name.text.ends_with("def")) return evaluate_condition(line);
      return (macros_.find_macro(take_macro_name(line)) != nullptr) == (name.text == "ifdef");
    };
    if (!conditionals_.execute_directive(hash.position, name, files_.get_depth(), line, evaluate) &&
        (is_active() || name.text.starts_with("elif"))) {
      execute_directive(name, line);
    }
    macros_.report(line.failure());
  }

  /// Takes the rest of the line of an `#if` or an `#elif`.
  bool evaluate_condition(TokenStream& line) {
    const Position end = line.peek(line.rest().size()).position;
    std::vector<Token> tokens = expand_macros(macros_, ExpansionMode::condition, [&] {
      if (!line.at("__has_include") || line.peek(1).text != "(") return line.take();
      const Position position = line.take().position;
      line.take();
      const bool exists = open_include(take_include_name(line)).ok();
      line.expect(")");
      return Token{.text = exists ? "1" : "0", .position = position, .kind = Token::Kind::number};
    });
    TokenStream condition(tokens, end, line_ending);
    const bool is_true = read_condition(condition);
    if (!condition.at_end()) condition.fail_expecting(line_ending);
    line.report(condition.failure());
    return is_true;
  }

  static std::string_view take_macro_name(TokenStream& line) {
    return line.expect(Token::Kind::word, "the name of a macro").text;
  }

  /// Only newer compilers know `#elifdef`, so it is refused even in an inactive branch.
  void execute_directive(const Token& name, TokenStream& line) {
    if (name.kind == Token::Kind::number || name.text == "line") {
      execute_line(line);
    } else if (name.text == "define") {
      const std::string_view macro_name = take_macro_name(line);
      macros_.define_macro(macro_name, parse_macro(line));
    } else if (name.text == "undef") {
      macros_.define_macro(take_macro_name(line), nullptr);
    } else if (name.text == "include") {
      execute_include(name, line);
    } else if (name.text == "pragma") {
      execute_pragma(line);
    } else if (name.text == "error") {
      line.fail(name, "#error " + in_quotes(join_tokens(line.rest()), 200));
    } else if (name.kind != Token::Kind::end && name.text != "warning") {
      line.fail(name, "the directive " + in_quotes(name.text) + " is not supported");
    }
  }

  Result<const SourceFile*> open_include(std::string_view name) {
    Result<const SourceFile*> file =
        resolver_.open_include(files_.get_current_file().directory, name);
    if (file.status().error() == Error::memory) macros_.report({{}, file.status()});
    return file;
  }

  void execute_include(const Token& keyword, TokenStream& line) {
    std::vector<Token> expanded;
    if (line.at(Token::Kind::word)) {
      expanded = expand_macros(macros_, ExpansionMode::text, line);
      line = TokenStream(expanded, keyword.position, line_ending);
    }
    const std::string name = take_include_name(line);
    if (!line.ok() || !macros_.ok()) return;
    const Result<const SourceFile*> file = open_include(name);
    line.report(keyword, file.status());
    if (file.ok() && !(*file)->contents->has_pragma_once)
      line.report(keyword, files_.push_file(**file));
  }

  void execute_pragma(TokenStream& line) {
    const std::string_view word = line.take().text;
    if (word == "once") {
      files_.get_current_file().contents->has_pragma_once = true;
    } else if (word == "push_macro" || word == "pop_macro") {
      line.expect("(");
      std::string_view name =
          line.expect(Token::Kind::string, "the name of a macro in quotes").text;
      line.expect(")");
      if (!line.ok()) return;
      name = name.substr(1, name.size() - 2);
      std::vector<std::shared_ptr<Macro>>& stack = pushed_macros_[name];
      if (word == "push_macro") {
        stack.push_back(macros_.find_macro(name));
      } else if (!stack.empty()) {
        macros_.define_macro(name, std::move(stack.back()));
        stack.pop_back();
      }
    } else if (word == "pack_matrix") {
      line.expect("(");
      order_ = line.at("row_major") ? Order::row_major : Order::column_major;
      if (!line.accept("row_major") && !line.accept("column_major")) {
        line.fail_expecting("row_major or column_major");
      }
      line.expect(")");
    }
  }

  void execute_line(TokenStream& line) {
    const Position position = line.peek().position;
    const std::vector<Token> expanded = expand_macros(macros_, ExpansionMode::text, line);
    TokenStream operands(expanded, position, line_ending);
    const std::optional<std::uint32_t> number = decimal<std::uint32_t>(operands.peek().text);
    if (!number) operands.fail_expecting("a line number");
    line.report(operands.failure());
    std::optional<std::uint32_t> name_index;
    if (operands.peek(1).kind == Token::Kind::string) {
      name_index = static_cast<std::uint32_t>(source_.file_names.size());
      source_.file_names.push_back(contents_of(operands.peek(1)));
    }
    files_.set_next_line(number.value_or(0), name_index);
  }

  Source& source_;
  IncludeResolver& resolver_;
  FileStack files_;
  MacroTable macros_;
  std::map<std::string_view, std::vector<std::shared_ptr<Macro>>> pushed_macros_;
  ConditionalStack conditionals_;
  std::optional<Order> order_;
  std::size_t token_count_ = 0;
};

}  // namespace

Source preprocess_text(std::string_view text, Packing packing, const EffectOptions& options) {
  Source source;
  if (text.size() > limits::text_bytes) {
    source.failure = {{}, past_limit("text", limits::text_bytes, "bytes")};
    return source;
  }
  IncludeResolver resolver(options, false, source);
  SourceFile::Contents contents{text};
  Preprocessor(source, resolver).preprocess({&contents}, packing, options);
  return source;
}

Result<Source> preprocess_file(std::string_view path, Packing packing,
                               const EffectOptions& options) {
  Source source;
  IncludeResolver resolver(options, true, source);
  const Result<const SourceFile*> root = resolver.open_root(path);
  if (!root.ok()) return root.status();
  Preprocessor(source, resolver).preprocess(**root, packing, options);
  return source;
}

}  // namespace mulcast::detail
