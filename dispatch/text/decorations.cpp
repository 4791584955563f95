#include "dispatch/text/decorations.hpp"

#include "dispatch/text/scanner.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

/// The last word of `bool SasNormalize`, `float Range[2]` or `vector<int, 2> Size`.
Token read_annotation_name(TokenStream& tokens) {
  Token name = tokens.expect(Token::Kind::word, "an annotation or '>'");
  if (tokens.accept("<")) {
    take_expression(tokens, ">;");
    tokens.expect(">");
  }
  while (tokens.at(Token::Kind::word)) name = tokens.take();
  while (tokens.at("[")) tokens.skip_brackets("[");
  return name;
}

/// Takes what follows a colon.
void read_binding(TokenStream& tokens, ConstantReader& constants, Decorations& decorations) {
  // To DXC a name is a semantic, even if it is that of a constant.
  if (tokens.at(Token::Kind::number) || tokens.at("(")) {
    decorations.bit_count = constants.read_number(tokens, "the width of a bit field");
    return;
  }
  const Token word = tokens.expect(Token::Kind::word, "a semantic, register or packoffset");
  const std::string keyword = lower_case(word.text);
  if (keyword == "register") {
    read_register(tokens, decorations.registers);
  } else if (keyword == "packoffset") {
    decorations.packoffset_bytes = read_packoffset(tokens);
  } else if ((keyword == "read" || keyword == "write") && tokens.at("(")) {
    tokens.skip_brackets("(");  // Which stages use a member of a ray's payload.
  } else {
    decorations.semantic = word.text;
  }
}

std::uint32_t read_binding_number(TokenStream& tokens, ConstantReader& constants) {
  const Token start = tokens.peek();
  const double number = constants.read_number(tokens, "a binding or a set");
  if (number >= 0 && number <= UINT32_MAX) return static_cast<std::uint32_t>(number);
  tokens.fail(start, "a binding or a set must be from 0 to 4294967295");
  return 0;
}

void read_attribute(TokenStream& tokens, ConstantReader& constants, Attributes& attributes) {
  const bool is_vulkan = tokens.at("vk");
  std::string_view name;
  do {
    name = tokens.expect(Token::Kind::word, "an attribute").text;
  } while (tokens.accept("::"));
  if (!is_vulkan) name = {};

  if (name == "push_constant" || name.starts_with("shader_record")) attributes.is_own_buffer = true;
  if (name == "constant_id" || name == "ext_storage_class") attributes.is_unstored = true;
  if (name == "offset") {
    tokens.expect("(");
    attributes.offset_bytes = constants.read_number(tokens, "an offset");
    tokens.expect(")");
  } else if (name == "binding") {
    tokens.expect("(");
    attributes.binding = read_binding_number(tokens, constants);
    if (tokens.accept(",")) attributes.set = read_binding_number(tokens, constants);
    tokens.expect(")");
  } else if (tokens.at("(")) {
    tokens.skip_brackets("(");
  }
}

}  // namespace

Attributes read_attributes(TokenStream& tokens, ConstantReader& constants) {
  Attributes attributes;
  while (tokens.accept("[")) {
    const bool is_double = tokens.accept("[");
    do {
      read_attribute(tokens, constants, attributes);
    } while (tokens.accept(","));
    if (is_double) tokens.expect("]");
    tokens.expect("]");
  }
  return attributes;
}

std::span<const Token> take_expression(TokenStream& tokens, std::string_view stops) {
  const std::span<const Token> start = tokens.rest();
  if (tokens.at("compile") || tokens.at("compile_fragment")) {  // compile vs_2_0 Main()
    tokens.take();
    tokens.take();
  }
  bool after_operand = false;
  while (!tokens.at_end() && !tokens.at_any(stops) && !tokens.at_any(")]}")) {
    // A word straight after an operand belongs to the next declaration: a semicolon is missing.
    if (after_operand && tokens.at(Token::Kind::word)) break;
    after_operand = tokens.at("{") || (!tokens.at(Token::Kind::symbol) && !tokens.at("unsigned"));
    if (tokens.at_any("([{")) {
      tokens.skip_brackets(tokens.peek().text);
    } else if ((tokens.at("vector") || tokens.at("matrix")) && tokens.peek(1).text == "<") {
      while (!tokens.at_end() && !tokens.at(";") && !tokens.accept(">")) tokens.take();
    } else {
      tokens.take();
    }
  }
  if (tokens.rest().size() == start.size()) tokens.fail_expecting("a value");
  return start.first(start.size() - tokens.rest().size());
}

std::vector<AnnotationText> read_annotations(TokenStream& tokens) {
  std::vector<AnnotationText> annotations;
  if (!tokens.accept("<")) return annotations;
  while (tokens.ok() && !tokens.accept(">")) {
    if (tokens.accept(";")) continue;
    AnnotationText& annotation = annotations.emplace_back();
    annotation.name = read_annotation_name(tokens);
    tokens.expect("=");
    annotation.value_start = tokens.peek();
    if (!tokens.at(Token::Kind::string))
      annotation.value = join_tokens(take_expression(tokens, ";,>"));
    while (tokens.at(Token::Kind::string)) annotation.value += contents_of(tokens.take());
    if (!tokens.at(">") && !tokens.accept(",")) tokens.expect(";");
  }
  return annotations;
}

Decorations read_decorations(TokenStream& tokens, ConstantReader& constants) {
  Decorations decorations;
  while (tokens.at_any(":<")) {
    if (tokens.accept(":")) {
      read_binding(tokens, constants, decorations);
    } else {
      decorations.annotations.append_range(read_annotations(tokens));
    }
  }
  if (tokens.accept("=")) decorations.initializer = take_expression(tokens, ";,");
  return decorations;
}

}  // namespace mulcast::detail
