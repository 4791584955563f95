// The parser's main loop, and its rules for namespaces and buffers. See parser.hpp for the grammar.
#include <algorithm>
#include <utility>

#include "dispatch/text/code.hpp"
#include "dispatch/text/parser.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

Widths choose_widths(std::span<const Token> tokens, Packing packing, const EffectOptions& options) {
  const bool has_16_bit_types =
      options.enable_16bit_types || std::ranges::any_of(tokens, needs_16_bit_mode, &Token::text);
  return {.narrow_half = has_16_bit_types || packing == Packing::host,
          .narrow_min_precision = has_16_bit_types};
}

}  // namespace

Parser::Parser(TokenStream& tokens, Packing packing, const EffectOptions& options)
    : tokens_(tokens),
      packings_{packings_with(packing).constants, packings_with(packing).storage},
      widths_(choose_widths(tokens.rest(), packing, options)),
      constants_(scopes_, widths_) {
  if (packing > last_packing) tokens_.report(tokens_.peek(), {Error::type, "unknown packing"});
  if (options.stage > ShaderStage::mesh)
    tokens_.report(tokens_.peek(), {Error::option, "unknown shader stage"});
  if (options.row_major) default_order_ = Order::row_major;
}

void Parser::parse_effect() {
  parse_block_contents();
  if (!tokens_.at_end()) tokens_.fail_expecting("a declaration");
}

Specifier Parser::parse_specifier() {
  Specifier specifier;
  if (!begin_specifier(specifier)) return specifier;
  parse_block_contents();
  return close_block().specifier;
}

void Parser::parse_buffer_block(const Attributes& attributes) {
  open_buffer_block(attributes);
  parse_block_contents();
  close_block();
}

void Parser::parse_block_contents() {
  for (const std::size_t depth = open_blocks_.size();;) {
    if (!tokens_.ok() && recover_in_structure()) continue;
    if (!tokens_.at_end() && !tokens_.at("}")) {
      parse_declaration();
    } else if (open_blocks_.size() == depth) {
      return;
    } else if (const OpenBlock block = close_block(); block.kind == OpenBlock::Kind::structure) {
      parse_declarators(block.specifier, block.attributes);
    }
  }
}

void Parser::parse_declaration() {
  if (tokens_.accept(";") || (!is_in_structure() && skip_technique(tokens_))) return;
  if (parse_using()) return tokens_.expect(";");
  const Attributes attributes = parse_attributes();
  if (!is_in_structure() && tokens_.at("namespace")) return open_namespace();
  if (!is_in_structure() && (tokens_.at("cbuffer") || tokens_.at("tbuffer")))
    return open_buffer_block(attributes);
  if (tokens_.accept(";") || skip_function(tokens_)) return;
  Specifier specifier;
  if (begin_specifier(specifier)) {
    open_blocks_.back().attributes = attributes;
  } else {
    parse_declarators(specifier, attributes);
  }
}

void Parser::parse_declarators(const Specifier& specifier, const Attributes& attributes) {
  if (specifier.defines != Specifier::Defines::nothing && tokens_.at(";")) {
    if (specifier.defines == Specifier::Defines::unnamed_type) {
      tokens_.fail(specifier.start,
                   "the struct has no name and declares no variable; put a name after its '}'");
    }
    tokens_.take();
    return;
  }
  do {
    Variable variable = parse_declarator(specifier);
    variable.attributes = attributes;
    variable.block_index = block_index_;
    if (specifier.is_typedef || specifier.is_internal) continue;
    if (is_in_structure()) {
      open_blocks_.back().members.push_back(std::move(variable));
    } else {
      variables_.push_back(std::move(variable));
    }
  } while (tokens_.accept(","));
  if (!tokens_.at("}")) tokens_.expect(";");
}

Parser::OpenBlock& Parser::open_block(OpenBlock::Kind kind) {
  const std::size_t depth =
      kind == OpenBlock::Kind::structure ? ++struct_depth_ : open_blocks_.size() + 1;
  tokens_.report(tokens_.peek(),
                 check_nesting(kind == OpenBlock::Kind::structure ? "type" : "block", depth));
  OpenBlock& block = open_blocks_.emplace_back(kind, prefix_, block_index_);
  if (tokens_.at("{")) block.body_start = tokens_;
  tokens_.expect("{");
  return block;
}

void Parser::open_namespace() {
  tokens_.expect("namespace");
  const Token name = take_new_name();
  Symbol& symbol = scopes_.current().symbols[name.text];
  if (symbol.type || symbol.constant) tokens_.fail(name, in_quotes(name.text) + " is no namespace");
  if (!tokens_.ok()) return;
  if (symbol.scope == nullptr) symbol.scope = &scopes_.add();
  open_block(OpenBlock::Kind::name_space);
  prefix_ = make_full_name(name) + "::";
  scopes_.enter(*symbol.scope);
}

void Parser::open_buffer_block(const Attributes& attributes) {
  const Token keyword = tokens_.take();
  std::string name = make_full_name(take_new_name());
  buffer_blocks_.push_back({keyword, std::move(name), attributes,
                            read_decorations(tokens_, constants_).registers, variables_.size()});
  open_block(OpenBlock::Kind::buffer);
  block_index_ = buffer_blocks_.size() - 1;
}

Parser::OpenBlock Parser::close_block() {
  tokens_.expect("}");
  OpenBlock block = std::move(open_blocks_.back());
  open_blocks_.pop_back();
  prefix_ = std::move(block.outer_prefix);
  block_index_ = block.outer_block_index;
  if (block.kind != OpenBlock::Kind::buffer) scopes_.leave();
  if (block.kind == OpenBlock::Kind::structure) {
    --struct_depth_;
    finish_structure(block);
  }
  return block;
}

}  // namespace mulcast::detail
