// The parser's rules for variables, constants, aliases and enums. See parser.hpp for the grammar.
#include <algorithm>
#include <utility>

#include "dispatch/text/code.hpp"
#include "dispatch/text/parser.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast::detail {

Variable Parser::parse_declarator(const Specifier& specifier) {
  const bool is_host_variable = !specifier.is_typedef && !specifier.is_internal;
  if (is_host_variable || !tokens_.at(Token::Kind::word)) tokens_.report(specifier.type.failure);
  const bool is_unnamed_bit_field =
      is_in_structure() && tokens_.at(":") && tokens_.peek(1).kind != Token::Kind::word;
  const Token name =
      is_unnamed_bit_field ? Token{.position = tokens_.peek().position} : take_new_name();
  Variable variable{name, (is_in_structure() ? std::string() : prefix_).append(name.text),
                    specifier.type};
  Declared& type = variable.type;
  parse_lengths(type);
  variable.decorations = read_decorations(tokens_, constants_);
  const std::span<const Token> initializer = variable.decorations.initializer;
  imply_length(type, initializer);
  const bool is_object =
      type.is_opaque || (type.structure == nullptr && type.shape.kind == Class::object);
  if (is_object && tokens_.at("{")) tokens_.skip_brackets("{");  // SamplerState S { Filter = ...; }

  if (specifier.is_typedef) {
    declare_symbol(name, {.type = type}, "type");
  } else if (specifier.is_internal && specifier.is_const) {
    declare_symbol(name, {.constant = evaluate_constant(type, initializer)}, "constant");
  } else if (is_host_variable && !is_in_structure() && !initializer.empty()) {
    variable.initial_value = evaluate_initializer(initializer, variable.initializer_failure);
  }
  charge_repetition(name, variable.full_name.size() - name.text.size() +
                              specifier.type.lengths.size() * std::string_view("[1]").size());
  return variable;
}

Constant Parser::evaluate_initializer(std::span<const Token> initializer, Failure& failure) {
  constexpr std::string_view ending = "the end of the initializer";
  TokenStream expression = make_stream(initializer, ending);
  Constant value = constants_.read_constant(expression, "a value");
  if (!expression.at_end()) expression.fail_expecting(ending);
  failure = expression.failure();
  return value;
}

Constant Parser::evaluate_constant(const Declared& type, std::span<const Token> initializer) {
  Failure failure;
  Constant value = evaluate_initializer(initializer, failure);
  const std::optional<Shape> shape = type.get_shape();
  if (shape && failure.status.ok()) return cast_constant(std::move(value), *shape);
  return make_fault(
      "uses a constant that is not made of numbers, operators, constructors and casts");
}

bool Parser::parse_using() {
  if (!tokens_.accept("using")) return false;
  if (tokens_.peek(1).text == "=") {
    const Token name = take_new_name();
    tokens_.take();
    declare_symbol(name, {.type = parse_type_reference(&Parser::parse_buffer_or_value_type, true)},
                   "type");
    return true;
  }
  // An unknown name, such as `vk` or a function, declares nothing that a layout can depend on.
  const bool is_directive = tokens_.accept("namespace");
  const std::span<const Token> start = tokens_.rest();
  const Symbol* symbol = scopes_.read(tokens_);
  if (symbol == nullptr) {
    if (!skip_name(tokens_)) tokens_.fail_expecting("a name");
  } else if (!is_directive) {
    scopes_.current().symbols.emplace(start[start.size() - tokens_.rest().size() - 1].text,
                                      *symbol);
    if (symbol->constant) charge_repetition(start[0], symbol->constant->scalars.size());
  } else if (symbol->scope != nullptr) {
    tokens_.report(start[0], scopes_.import_namespace(*symbol->scope));
  }
  return true;
}

void Parser::parse_enumeration(Specifier& specifier) {
  tokens_.take();
  const bool is_scoped = tokens_.accept("class") || tokens_.accept("struct");
  if (tokens_.at(Token::Kind::word) && tokens_.peek(1).kind == Token::Kind::word) {
    specifier.type = parse_named_type();  // `enum Mode mode;`
    return;
  }
  const Token name = tokens_.at(Token::Kind::word) ? take_new_name() : Token{};
  Declared& type = specifier.type;
  type.shape = Shape::of(Class::scalar, Component::int32);
  if (tokens_.accept(":")) type = parse_value_specifier();
  tokens_.report(type.failure);
  if (!type.is_basic() || type.shape.kind != Class::scalar || !is_integer(type.shape.component)) {
    tokens_.fail(type.start, "an enum's type must be an integer");
  }
  specifier.defines = Specifier::Defines::named_type;
  if (tokens_.at(";")) return;

  Scope& scope = scopes_.add();
  tokens_.expect("{");
  for (Constant value = cast_constant({}, type.shape); tokens_.ok() && !tokens_.at("}");
       value = apply_binary_operator(value, "+", make_constant(ConstantScalar{1}))) {
    const Token enumerator = take_new_name();
    scopes_.enter(scope);
    if (tokens_.accept("=")) value = evaluate_constant(type, take_expression(tokens_, ","));
    declare_symbol(enumerator, {.constant = value}, "constant");
    scopes_.leave();
    if (!is_scoped) declare_symbol(enumerator, {.constant = value}, "constant");
    if (!tokens_.at("}")) tokens_.expect(",");
  }
  tokens_.expect("}");
  if (!name.text.empty()) declare_symbol(name, {.type = type, .scope = &scope}, "enum");
}

void Parser::declare_symbol(const Token& name, const Symbol& symbol, std::string_view what) {
  const auto [entry, is_new] = scopes_.current().symbols.emplace(name.text, symbol);
  if (is_new) return;
  // An alias may be repeated, and `typedef struct Light { ... } Light;` gives one struct one name.
  const std::optional<Declared>& known = entry->second.type;
  if (known && symbol.type && known->structure == symbol.type->structure &&
      known->shape == symbol.type->shape && known->is_basic() == symbol.type->is_basic() &&
      (known->structure != nullptr || known->order == symbol.type->order) &&
      known->lengths.empty() && symbol.type->lengths.empty()) {
    return;
  }
  tokens_.fail(name, std::string(what) + " " + in_quotes(name.text) + " is defined twice");
}

/// A base's members, a typedef's lengths and a namespace's name are typed once but copied for each
/// use. The copies count as if they were typed too, so that a short text cannot fill the memory.
void Parser::charge_repetition(const Token& where, std::size_t bytes) {
  repeated_bytes_ += bytes;
  if (repeated_bytes_ <= limits::text_bytes) return;
  tokens_.report(where, past_limit("text that bases, typedefs and namespaces repeat",
                                   limits::text_bytes, "bytes"));
}

Token Parser::take_new_name() {
  if (is_reserved(tokens_.peek().text)) tokens_.fail_expecting("a name");
  return tokens_.expect(Token::Kind::word, "a name");
}

/// The full name of a struct, a buffer or a namespace. All that is inside one repeats its name, so
/// that has a limit.
std::string Parser::make_full_name(const Token& name) {
  if (prefix_.size() + name.text.size() <= limits::name_bytes)
    return prefix_ + std::string(name.text);
  tokens_.report(name, past_limit("name", limits::name_bytes, "bytes"));
  return {};
}

}  // namespace mulcast::detail
