// The text of one type or one parameter:
//
//     text = { definition ";" } ( specifier [ declarator ] | cbuffer ) [ ";" ]
//
// A definition is a struct, an enum, an alias or a static variable.
#include <mulcast/parameter.hpp>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/annotations.hpp"
#include "dispatch/text/parser.hpp"
#include "dispatch/text/source.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast {
namespace detail {
namespace {

enum class Name : std::uint8_t { optional, required };

struct Declaration {
  Type type;
  Variable variable;
};

Type read_buffer_block(Parser& parser, const Attributes& attributes, Packing packing,
                       TokenStream& tokens) {
  const bool is_storage = attributes.is_own_buffer && is_vulkan(packing);
  if (!uses_registers(packing) && !is_storage) {
    tokens.report(tokens.peek(), {Error::type,
                                  "a cbuffer needs the cbuffer, the std140 or the "
                                  "vulkan_cbuffer packing"});
  }
  parser.parse_buffer_block(attributes);
  const BufferBlock& block = parser.get_buffer_blocks().front();
  std::vector<const Variable*> members;
  for (const Variable& variable : parser.get_variables()) {
    if (variable.block_index == 0) members.push_back(&variable);
  }
  const Packed packed = lay_out_members(
      members, {Holder::cbuffer, get_buffer_packing(block.get_kind(packing), packing)}, tokens);
  if (!packed.has_type)
    tokens.report(block.keyword, {Error::type, "a cbuffer needs at least one member"});
  return packed.type;
}

/// Takes a declaration up to its semicolon. Returns whether it is a definition.
bool read_variable(Parser& parser, Variable& variable, TokenStream& tokens) {
  variable = {};
  if (parser.parse_using()) return true;
  const Specifier specifier = parser.parse_specifier();
  variable = {{}, {}, specifier.type};
  if (specifier.defines == Specifier::Defines::nothing && !specifier.is_typedef &&
      !specifier.is_internal) {
    tokens.report(specifier.type.failure);
  }
  if (!tokens.at(Token::Kind::word)) return specifier.defines != Specifier::Defines::nothing;
  const bool is_definition = specifier.is_typedef || specifier.is_internal;
  do {
    variable = parser.parse_declarator(specifier);
  } while (is_definition && tokens.accept(","));
  if (specifier.is_typedef) variable.full_name.clear();
  return is_definition;
}

/// Reads all of `tokens`. The result means something only if they are ok.
Declaration read_declaration(TokenStream& tokens, Packing packing, Name name) {
  Parser parser(tokens, packing, {});
  Variable variable;
  std::optional<Type> block;
  for (bool is_definition = true; is_definition;) {
    const Attributes attributes = parser.parse_attributes();
    if (name == Name::optional && tokens.at("cbuffer")) {
      block = read_buffer_block(parser, attributes, packing, tokens);
    }
    is_definition = !block && read_variable(parser, variable, tokens);
    if (name == Name::required && variable.full_name.empty() && !is_definition) break;
    if (!tokens.at_end()) tokens.expect(";");
    while (tokens.at(";")) tokens.take();
    if (tokens.at_end()) break;
  }
  // Only a using-declaration leaves the start of the type unset.
  if (!block && variable.type.start.kind == Token::Kind::end) tokens.fail_expecting("a type");
  if (name == Name::required && variable.full_name.empty()) tokens.fail_expecting("a name");
  if (!tokens.at_end()) tokens.fail_expecting("the end of the text after one declaration");
  if (block) return {*block, {}};

  const Token& start = variable.type.start;
  if (variable.type.is_opaque || variable.type.buffer) {
    tokens.report(start, {Error::type, in_quotes(start.text) + " has no value that a cast can " +
                                           "write; Effect::parse gives the layouts of buffers"});
  }
  if (variable.decorations.bit_count)
    tokens.fail(variable.name, "a bit field must be a member of a struct");
  if (!tokens.ok()) return {};
  const Packed packed = lay_out_type(variable.type, packing, tokens);
  if (!packed.has_type) {
    tokens.report(variable.type.structure->brace,
                  {Error::type, "a struct needs at least one member"});
  }
  return {packed.type, variable};
}

}  // namespace
}  // namespace detail

Result<Type> Type::parse(std::string_view text, Packing packing) {
  return detail::no_throw([&]() -> Result<Type> {
    const detail::Source source = detail::preprocess_text(text, packing, {});
    detail::TokenStream tokens = source.make_stream();
    const Type type = read_declaration(tokens, packing, detail::Name::optional).type;
    if (!tokens.ok()) return source.format_failure(tokens.failure());
    return type;
  });
}

Result<Parameter> Parameter::parse(std::string_view declaration, Packing packing) {
  return detail::no_throw([&]() -> Result<Parameter> {
    const detail::Source source = detail::preprocess_text(declaration, packing, {});
    detail::TokenStream tokens = source.make_stream();
    const auto [type, variable] = read_declaration(tokens, packing, detail::Name::required);
    Parameter parameter = detail::ParameterMaker::make_declared(variable, type, tokens);
    if (!tokens.ok()) return source.format_failure(tokens.failure());
    return parameter;
  });
}

}  // namespace mulcast
