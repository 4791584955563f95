// An operator-precedence parser. Its stacks are on the heap, so nested brackets need no call stack.
#include "dispatch/text/constants.hpp"

#include <string>
#include <utility>
#include <vector>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
};

/// One that starts with another comes before it.
constexpr BinaryOperator binary_operators[] = {
    {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4}, {"&", 5}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
    {"<=", 7}, {">=", 7}, {"<", 7}, {">", 7}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
constexpr int bracket_precedence = -1;
constexpr int conditional_precedence = 0;
constexpr int prefix_precedence = 11;

/// An operator or a bracket whose last operand is still being read.
struct PendingOperator {
  /// `question` is between `?` and `:`, and `colon` after them.
  enum class Kind : std::uint8_t {
    unary,
    cast,
    binary,
    colon,
    question,
    parenthesis,
    constructor,
    brace
  };

  Kind kind;
  int precedence;
  std::string_view symbol{};
  /// Of a cast or a constructor.
  Shape shape{};
};

class Evaluator {
 public:
  /// `names` is null in a condition.
  Evaluator(TokenStream& tokens, std::string_view what, Within within, ConstantReader* names)
      : tokens_(tokens), what_(what), within_(within), names_(names) {}

  Constant evaluate_expression() {
    const Token start = tokens_.peek();
    do {
      read_operand();
    } while (tokens_.ok() && read_operator());
    if (!tokens_.ok()) return {};
    if (!operands_.back().fault.empty()) {
      tokens_.fail(start, std::string("the expression ").append(operands_.back().fault));
    }
    return pop_operand();
  }

 private:
  using Kind = PendingOperator::Kind;

  Constant pop_operand() {
    Constant operand = std::move(operands_.back());
    operands_.pop_back();
    return operand;
  }

  void push_operand(Constant operand) {
    ConstantScalar::Kind* kind = names_ == nullptr ? &operand.scalars[0].kind : nullptr;
    if (kind != nullptr && *kind == ConstantScalar::Kind::int32)
      *kind = ConstantScalar::Kind::int64;
    operands_.push_back(std::move(operand));
  }

  void push_operator(const PendingOperator& pending) {
    operators_.push_back(pending);
    if (pending.kind != Kind::binary)
      tokens_.report(tokens_.peek(), check_nesting("expression", ++depth_));
    if (pending.precedence == bracket_precedence) ++bracket_count_;
    if (pending.kind == Kind::constructor || pending.kind == Kind::brace)
      operands_.push_back(make_empty_list());
  }

  PendingOperator pop_operator() {
    const PendingOperator pending = operators_.back();
    operators_.pop_back();
    if (pending.kind != Kind::binary) --depth_;
    if (pending.precedence == bracket_precedence) --bracket_count_;
    return pending;
  }

  /// Applies the pending operators that have at least `precedence`.
  void reduce_operators(int precedence) {
    while (!operators_.empty() && operators_.back().precedence >= precedence) {
      const PendingOperator pending = pop_operator();
      Constant last = pop_operand();
      if (pending.kind == Kind::unary) {
        push_operand(apply_unary_operator(pending.symbol[0], last));
      } else if (pending.kind == Kind::cast) {
        push_operand(cast_constant(std::move(last), pending.shape));
      } else if (pending.kind == Kind::binary) {
        push_operand(apply_binary_operator(pop_operand(), pending.symbol, last));
      } else {
        const Constant if_true = pop_operand();
        push_operand(select_constant(pop_operand(), if_true, last));
      }
    }
  }

  std::optional<Shape> read_type() {
    return names_ != nullptr ? names_->read_type(tokens_) : std::nullopt;
  }

  /// Takes the prefix operators and opening brackets before a number or a name, and then that.
  void read_operand() {
    while (tokens_.ok()) {
      if (tokens_.at_any("+-!~")) {
        push_operator({Kind::unary, prefix_precedence, tokens_.take().text});
      } else if (names_ != nullptr && tokens_.accept("{")) {
        push_operator({Kind::brace, bracket_precedence});
      } else if (tokens_.at("}") && !operators_.empty() && operators_.back().kind == Kind::brace) {
        return operands_.push_back(make_empty_list());  // After `{`, or after a trailing comma.
      } else if (const bool has_parenthesis = tokens_.accept("(");
                 const std::optional<Shape> shape = read_type()) {
        if (has_parenthesis && tokens_.accept(")")) {
          push_operator({Kind::cast, prefix_precedence, {}, *shape});
          continue;
        }
        if (has_parenthesis) push_operator({Kind::parenthesis, bracket_precedence});
        tokens_.expect("(");
        push_operator({Kind::constructor, bracket_precedence, {}, *shape});
      } else if (has_parenthesis) {
        push_operator({Kind::parenthesis, bracket_precedence});
      } else {
        return push_operand(read_primary());
      }
    }
  }

  Constant read_primary() {
    if (tokens_.at("true") || tokens_.at("false") ||
        (names_ == nullptr && tokens_.at(Token::Kind::word))) {
      return make_constant(ConstantScalar{tokens_.take().text == "true" ? 1U : 0U});
    }
    if (names_ != nullptr && (tokens_.at(Token::Kind::word) || tokens_.at("::"))) {
      return names_->read_named_constant(tokens_);
    }
    // `1.5.xxx` is one token.
    const std::string_view text = tokens_.peek().text;
    const std::size_t swizzle_start = std::min(text.find(".x"), text.find(".r"));
    std::optional<ScalarResult> literal;
    if (tokens_.at(Token::Kind::number)) literal = parse_literal(text.substr(0, swizzle_start));
    if (!literal) {
      tokens_.fail_expecting(what_);
      return {};
    }
    tokens_.take();
    if (names_ == nullptr && *literal && (*literal)->kind == ConstantScalar::Kind::uint32) {
      const bool has_suffix = text.find_first_of("uU") != std::string_view::npos;
      (*literal)->kind = has_suffix ? ConstantScalar::Kind::uint64 : ConstantScalar::Kind::int64;
    }
    if (swizzle_start == std::string_view::npos) return make_constant(*literal);
    return swizzle_constant(make_constant(*literal), text.substr(swizzle_start + 1));
  }

  [[nodiscard]] const BinaryOperator* peek_binary_operator() const {
    if (!tokens_.at(Token::Kind::symbol)) return nullptr;
    if (within_ == Within::angle_brackets && bracket_count_ == 0 && tokens_.at(">")) return nullptr;
    std::string text(tokens_.peek().text);
    if (!tokens_.peek(1).has_space) text += tokens_.peek(1).text.substr(0, 1);
    for (const BinaryOperator& binary : binary_operators) {
      if (text.starts_with(binary.symbol)) return &binary;
    }
    return nullptr;
  }

  /// Takes swizzles and closing brackets, and then an infix operator or a comma. Returns false if
  /// the expression ends instead.
  bool read_operator() {
    while (tokens_.ok()) {
      if (tokens_.accept(".")) {
        push_operand(
            swizzle_constant(pop_operand(), tokens_.expect(Token::Kind::word, "a swizzle").text));
        continue;
      }
      if (const BinaryOperator* binary = peek_binary_operator()) {
        for (std::size_t i = 0; i < binary->symbol.size(); ++i) tokens_.take();
        reduce_operators(binary->precedence);
        push_operator({Kind::binary, binary->precedence, binary->symbol});
        return true;
      }
      if (tokens_.accept("?")) {
        reduce_operators(conditional_precedence + 1);
        push_operator({Kind::question, bracket_precedence});
        return true;
      }
      reduce_operators(conditional_precedence);
      if (operators_.empty()) return false;
      if (continue_bracket()) return true;
    }
    return false;
  }

  /// Takes what follows a complete operand in the innermost bracket. Returns whether another
  /// operand follows.
  bool continue_bracket() {
    const Kind kind = operators_.back().kind;
    if (kind == Kind::question) {
      tokens_.expect(":");
      pop_operator();
      push_operator({Kind::colon, conditional_precedence});
      return true;
    }
    if (kind != Kind::parenthesis) {
      Constant item = pop_operand();
      if (item.shape.is_aggregate() && item.scalars.size() == 1 &&
          !names_->charge_components(item.shape.components)) {
        item = make_fault("copies too many components");
      }
      append_to_list(operands_.back(), item);
      if (tokens_.accept(",")) return true;
    }
    tokens_.expect(kind == Kind::brace ? "}" : ")");
    const PendingOperator bracket = pop_operator();
    if (kind == Kind::constructor) push_operand(cast_constant(pop_operand(), bracket.shape));
    return false;
  }

  TokenStream& tokens_;
  std::string_view what_;
  Within within_;
  ConstantReader* names_;
  std::vector<Constant> operands_;
  std::vector<PendingOperator> operators_;
  /// The number of pending operators that are not binary.
  std::size_t depth_ = 0;
  std::size_t bracket_count_ = 0;
};

}  // namespace

Constant ConstantReader::read_constant(TokenStream& tokens, std::string_view what, Within within) {
  return Evaluator(tokens, what, within, this).evaluate_expression();
}

double ConstantReader::read_number(TokenStream& tokens, std::string_view what, Within within) {
  const Token start = tokens.peek();
  const Constant value = read_constant(tokens, what, within);
  if (!value.is_scalar())
    tokens.fail(start, std::string("expected ").append(what) + ", found no scalar");
  return tokens.ok() ? value.scalars[0].to_double() : 0;
}

bool read_condition(TokenStream& tokens) {
  return Evaluator(tokens, "a condition", Within::other, nullptr)
      .evaluate_expression()
      .scalars[0]
      .to_bool();
}

}  // namespace mulcast::detail
