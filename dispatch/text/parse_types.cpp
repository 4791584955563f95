// The parser's rules for spelling a type. See parser.hpp for the grammar.
#include <algorithm>
#include <cmath>
#include <utility>

#include "dispatch/text/code.hpp"
#include "dispatch/text/parser.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

constexpr std::string_view length_wording = "the array's length as a number";

/// What may help with a word that is no type.
std::string hint(std::string_view word) {
  const std::string lower = lower_case(word);
  if (is_reserved(lower) && lower != word) return "; did you mean " + in_quotes(lower) + "?";
  const std::string_view stem = word.substr(0, word.find_last_not_of("0123456789x") + 1);
  const std::optional<Shape> shape = shape_named(stem, {});
  return shape && shape->is_numeric() ? "; vectors and matrices have sizes from 1 to 4" : "";
}

}  // namespace

bool Parser::begin_specifier(Specifier& specifier) {
  parse_qualifiers(specifier);
  specifier.start = tokens_.peek();
  if (tokens_.at("struct") || tokens_.at("class") || tokens_.at("interface")) {
    if (begin_structure(specifier)) return true;
  } else if (tokens_.at("enum")) {
    parse_enumeration(specifier);
  } else {
    specifier.type = parse_buffer_or_value_type();
  }
  finish_specifier(specifier);
  return false;
}

void Parser::finish_specifier(Specifier& specifier) {
  if (tokens_.at("const") || tokens_.at("row_major") || tokens_.at("column_major"))
    parse_qualifiers(specifier);
  Declared& type = specifier.type;
  type.start = specifier.start;
  if (specifier.order && type.structure != nullptr) {
    tokens_.fail(type.start, "row_major and column_major do not apply to a struct");
  }
  if (specifier.order) type.order = specifier.order;
  if (!type.order) type.order = type.start.order;
  // A typedef with no order takes the one that holds where it is used.
  if (!type.order && !specifier.is_typedef) type.order = default_order_;
  parse_lengths(type);
}

Declared Parser::parse_type_reference(Declared (Parser::*parse_type)(), bool is_alias) {
  Specifier specifier;
  specifier.is_typedef = is_alias;
  parse_qualifiers(specifier);
  specifier.start = tokens_.peek();
  tokens_.accept("struct");
  specifier.type = (this->*parse_type)();
  finish_specifier(specifier);
  return specifier.type;
}

void Parser::parse_qualifiers(Specifier& specifier) {
  for (; is_qualifier(tokens_.peek().text); tokens_.take()) {
    if (tokens_.at("row_major") || tokens_.at("column_major")) {
      const Order named = tokens_.at("row_major") ? Order::row_major : Order::column_major;
      if (specifier.order && specifier.order != named)
        tokens_.fail(tokens_.peek(), "the matrix has two orders");
      specifier.order = named;
    }
    if (tokens_.at("typedef")) specifier.is_typedef = true;
    if (tokens_.at("const") || tokens_.at("constexpr")) specifier.is_const = true;
    if (tokens_.at("static") || tokens_.at("groupshared")) specifier.is_internal = true;
  }
}

Declared Parser::parse_buffer_or_value_type() {
  const std::optional<BufferKind> kind = buffer_named(tokens_.peek().text);
  if (!kind || tokens_.peek(1).text != "<") return parse_value_type();
  const std::string_view type_name = tokens_.take().text;
  tokens_.take();
  Declared element = parse_value_specifier();
  if (element.buffer || element.is_opaque) tokens_.fail(element.start, "a buffer holds only data");
  tokens_.expect(">");
  element.buffer = kind;
  element.resource_type_name = type_name;
  return element;
}

Declared Parser::parse_value_type() {
  TokenStream ahead = tokens_;
  if (scopes_.read(ahead) == nullptr) {
    if (tokens_.accept("vector")) return parse_generic_type(Class::vector);
    if (tokens_.accept("matrix")) return parse_generic_type(Class::matrix);
  }
  return parse_named_type();
}

/// Takes a name, and any template arguments without reading them.
Declared Parser::parse_named_type() {
  const Token start = tokens_.peek();
  const auto skip_unknown_type = [&](std::string cause) -> Declared {
    skip_name(tokens_);
    return {.failure = {start.position, {Error::syntax, std::move(cause)}}};
  };
  TokenStream ahead = tokens_;
  // An argument list after a known name belongs to a template that hides that name.
  if (const Symbol* symbol = scopes_.read(ahead);
      symbol != nullptr && !(ahead.at("<") && symbol->scope != nullptr)) {
    if (!symbol->type) return skip_unknown_type(in_quotes(start.text) + " is not a type");
    tokens_ = ahead;
    return *symbol->type;
  }
  if (start.text == "BufferPointer" ||
      (start.text == "vk" && tokens_.peek(2).text == "BufferPointer")) {
    skip_name(tokens_);
    return {.shape = Shape::of(Class::scalar, Component::uint64)};
  }
  if (const Structure* structure = find_builtin_structure(start.text)) {
    tokens_.take();
    return {.structure = structure};
  }
  if (is_opaque_type(start.text)) {
    skip_name(tokens_);
    return {.is_opaque = true,
            .resource_type_name = is_bindable_type(start.text) ? start.text : ""};
  }

  const bool is_unsigned = tokens_.accept("unsigned");
  std::optional<Shape> shape = shape_named(tokens_.peek().text, widths_);
  if (is_unsigned && !shape) return {.shape = Shape::of(Class::scalar, Component::uint32)};
  if (!tokens_.at(Token::Kind::word) && !tokens_.at("::")) tokens_.fail_expecting("a type");
  if (!shape) return skip_unknown_type("unknown type " + in_quotes(start.text) + hint(start.text));
  const Token word = tokens_.take();
  if (is_unsigned) {
    if (shape->component != Component::int32) tokens_.fail(word, "only int can be unsigned");
    shape->component = Component::uint32;
  }
  // The texel type of `Texture2D<float4>` is not part of a texture's value.
  if (is_texture(shape->component)) skip_template_arguments(tokens_);
  return {.shape = *shape,
          .resource_type_name = is_texture(shape->component) ? word.text : "",
          .is_min_precision = word.text.starts_with("min") && !widths_.narrow_min_precision};
}

/// What follows `vector` or `matrix`. Alone, they are `float4` and `float4x4`.
Declared Parser::parse_generic_type(Class kind) {
  const bool is_matrix = kind == Class::matrix;
  if (!tokens_.at("<")) return {.shape = Shape::of(kind, Component::float32, is_matrix ? 4 : 1, 4)};
  TokenStream after_arguments = tokens_;
  skip_template_arguments(after_arguments);
  tokens_.take();
  while (is_qualifier(tokens_.peek().text)) tokens_.take();
  const Token component_start = tokens_.peek();
  const Declared scalar = parse_named_type();
  tokens_.report(scalar.failure);
  if (!scalar.is_basic() || scalar.shape.kind != Class::scalar) {
    tokens_.fail(component_start, "the component must be a scalar number");
  }
  const int rows = is_matrix ? parse_size() : 1;
  const int columns = parse_size();
  tokens_.expect(">");
  if (tokens_.ok()) {
    return {.shape = Shape::of(kind, scalar.shape.component, rows, columns),
            .is_min_precision = scalar.is_min_precision};
  }
  // A `static vector<float, 16>` has no layout here, and needs none.
  Declared failed{.failure = tokens_.failure()};
  if (after_arguments.ok()) tokens_ = after_arguments;
  return failed;
}

int Parser::parse_size() {
  constexpr std::string_view what = "a size from 1 to 4";
  tokens_.expect(",");
  const Token token = tokens_.peek();
  const double value = constants_.read_number(tokens_, what, Within::angle_brackets);
  if (value >= 1 && value <= 4 && value == std::trunc(value)) return static_cast<int>(value);
  tokens_.fail(token, in_quotes(token.text).append(" is not ").append(what));
  return 1;
}

/// Makes `type` the array that brackets describe, if there are any.
void Parser::parse_lengths(Declared& type) {
  Declared outer;
  while (tokens_.at("[")) {
    TokenStream inside = tokens_;
    inside.take();
    const TokenStream start = inside;
    const double value = constants_.read_number(inside, length_wording);
    if (value < 0 || value != std::trunc(value)) {
      inside = start;
      inside.fail_expecting(length_wording);
    }
    inside.expect("]");
    const auto length = inside.ok() ? static_cast<std::uint32_t>(std::min(value, 0x1p31)) : 0;
    outer.lengths.push_back({start.peek(), length, inside.failure()});
    tokens_.report(start.peek(), check_nesting("type", struct_depth_ + outer.lengths.size() +
                                                           type.lengths.size()));
    tokens_.skip_brackets("[");
  }
  if (!type.buffer) {
    type.lengths.insert_range(type.lengths.begin(), outer.lengths);
  } else if (!outer.lengths.empty()) {
    // The buffers of an array of them all have one layout.
    outer.lengths.push_back({{}, type.count_descriptors()});
    type.buffer_count = outer.count_descriptors();
  }
}

/// Counts the components of an initializer, if its spelling shows them: 5 for
/// `{ float3(a, b), { 1, -2 } }`, whatever `a` and `b` are.
std::optional<std::size_t> Parser::count_components(std::span<const Token> initializer) {
  TokenStream items(initializer, {});
  std::size_t count = 0;
  while (!items.at_end()) {
    if (items.at_any("{},") || items.at(Token::Kind::string)) {
      const bool continues_string = items.peek(1).kind == Token::Kind::string;
      if (items.take().kind == Token::Kind::string && !continues_string) ++count;
      continue;
    }
    const std::span<const Token> item = take_expression(items, ",");
    TokenStream constructor(item, {});
    const std::optional<Shape> shape = constants_.read_type(constructor);
    constructor.skip_brackets("(");
    Failure failure;
    count += shape && constructor.ok() && constructor.at_end()
                 ? shape->components
                 : evaluate_initializer(item, failure).shape.components;
    if (!failure.status.ok() || count > limits::components) return std::nullopt;
  }
  return items.ok() ? std::optional(count) : std::nullopt;
}

/// Fills in the length of `float2 a[] = {1, 2, 3, 4}`, if it can be told.
void Parser::imply_length(Declared& type, std::span<const Token> initializer) {
  if (type.lengths.empty()) return;
  Length& length = type.lengths[0];
  if (length.where.text == "]" && !initializer.empty()) {
    Declared element = type;
    element.lengths.erase(element.lengths.begin());
    const std::optional<Shape> shape = element.get_shape();
    const std::optional<std::size_t> total = count_components(initializer);
    if (shape && total && *total % shape->components == 0) {
      length = {length.where, static_cast<std::uint32_t>(*total / shape->components)};
    } else {
      length.failure.status = {
          Error::syntax,
          "the array's length cannot be told from its initializer; write it between the brackets"};
    }
  }
  // An array of textures with no bound is a range of descriptors.
  const bool is_object = type.structure == nullptr && type.shape.kind == Class::object;
  const bool takes_no_bytes =
      !packings_.contains(Packing::host) ||
      (length.where.text == "]" && initializer.empty() && is_texture(type.shape.component));
  if (is_object && takes_no_bytes && !length.failure.status.ok()) type.is_opaque = true;
}

}  // namespace mulcast::detail
