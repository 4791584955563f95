// The parser's rules for structs. See parser.hpp for the grammar.
#include <utility>

#include "dispatch/text/parser.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

/// A member of a struct that DXC defines for ray tracing. Each is a `float` or a vector of them.
struct BuiltinMember {
  std::string_view structure_name;
  std::string_view name;
  int component_count;
};

constexpr BuiltinMember builtin_members[] = {
    {"RayDesc", "Origin", 3},
    {"RayDesc", "TMin", 1},
    {"RayDesc", "Direction", 3},
    {"RayDesc", "TMax", 1},
    {"BuiltInTriangleIntersectionAttributes", "barycentrics", 2},
    {"BuiltInTrianglePositions", "p0", 3},
    {"BuiltInTrianglePositions", "p1", 3},
    {"BuiltInTrianglePositions", "p2", 3}};

}  // namespace

bool Parser::begin_structure(Specifier& specifier) {
  const bool is_interface = tokens_.take().text == "interface";
  parse_attributes();
  const bool has_name = tokens_.at(Token::Kind::word);
  const std::string_view after_name = tokens_.peek(1).text;
  if (has_name && after_name != "{" && after_name != ":") {
    // `struct Light sun;` names a struct, and `struct Light;` announces one.
    if (after_name == ";") specifier.defines = Specifier::Defines::named_type;
    specifier.type = parse_named_type();
    return false;
  }

  const Token name = has_name ? take_new_name() : Token{};
  Scope& scope = scopes_.add();
  Structure& structure = structures_.emplace_back(Structure{{}, &scope});
  const Structure* base = nullptr;
  parse_bases(scope, base);
  structure.brace = tokens_.peek();
  OpenBlock& block = open_block(OpenBlock::Kind::structure);
  block.structure = &structure;
  block.base = base;
  block.name = name;
  block.is_interface = is_interface;
  block.specifier = specifier;
  if (has_name) prefix_ = make_full_name(name) + "::";
  scopes_.enter(scope);
  return true;
}

/// Takes `: Base, Interface`, and sets `base` to the one that has members. An error that only the
/// layout depends on goes to the struct that is being defined.
void Parser::parse_bases(Scope& scope, const Structure*& base) {
  Structure& derived = structures_.back();
  TokenStream errors({}, {});
  for (std::string_view separator = ":"; tokens_.accept(separator); separator = ",") {
    tokens_.accept("public");
    const Declared type = parse_value_specifier();
    errors.report(type.failure);
    if (type.structure == nullptr || !type.lengths.empty()) {
      errors.fail(type.start, "a struct derives only from a struct, a class or an interface");
      continue;
    }
    const Structure::Layout& layout = type.structure->layouts.begin()->second;
    errors.report(layout.failure);
    const bool has_members = layout.packed.has_type || layout.packed.taken_bytes > 0;
    if (has_members || scope.base == nullptr) scope.base = type.structure->scope;
    scope.base_count = scope.base->base_count + 1;
    tokens_.report(type.start, check_nesting("type", scope.base_count));
    if (!has_members) continue;
    if (base != nullptr) errors.fail(type.start, "only one base may have members");
    base = type.structure;
    for (const Member& member : layout.packed.type.members()) {
      charge_repetition(type.start, member.name.size() + std::string_view("float ;").size());
    }
  }
  if (errors.ok()) return;
  for (const Packing packing : packings_) derived.layouts[packing].failure = errors.failure();
}

bool Parser::recover_in_structure() {
  if (!is_in_structure() || tokens_.failure().status.error() != Error::syntax) return false;
  OpenBlock& block = open_blocks_.back();
  std::optional<TokenStream> body = std::exchange(block.body_start, std::nullopt);
  if (!body) return false;
  TokenStream after_body = *body;
  after_body.skip_brackets("{");
  if (!after_body.ok()) return false;
  for (const Packing packing : packings_) {
    block.structure->layouts.try_emplace(packing, Packed{}, tokens_.failure());
  }
  body->skip_tokens(body->rest().size() - after_body.rest().size() - 1);
  tokens_ = *body;
  return true;
}

void Parser::lay_out_structure(Structure& structure, std::span<const Variable> members,
                               const Structure* base) {
  std::vector<const Variable*> variables;
  for (const Variable& member : members) variables.push_back(&member);
  for (const Packing packing : packings_) {
    if (structure.layouts.contains(packing)) continue;
    const Structure::Layout* inherited = base != nullptr ? &base->layouts.at(packing) : nullptr;
    TokenStream errors({}, {});
    errors.report(tokens_.failure());
    if (inherited != nullptr) errors.report(inherited->failure);
    const Packed packed = lay_out_members(
        variables,
        {Holder::structure, packing, inherited != nullptr ? &inherited->packed : nullptr}, errors);
    structure.layouts.try_emplace(packing, errors.ok() ? packed : Packed{}, errors.failure());
  }
}

void Parser::finish_structure(OpenBlock& block) {
  lay_out_structure(*block.structure, block.members, block.base);
  Specifier& specifier = block.specifier;
  const bool has_name = !block.name.text.empty();
  specifier.type = {.structure = block.structure, .is_opaque = block.is_interface};
  specifier.defines = has_name ? Specifier::Defines::named_type : Specifier::Defines::unnamed_type;
  if (has_name) {
    const Symbol symbol{.type = specifier.type, .scope = block.structure->scope};
    declare_symbol(block.name, symbol, "struct");
    if (is_in_structure()) scopes_.expose(block.name.text, symbol);
    named_structures_.emplace_back(make_full_name(block.name), block.structure);
  }
  finish_specifier(specifier);
}

const Structure* Parser::find_builtin_structure(std::string_view name) {
  if (const auto known = builtin_structures_.find(name); known != builtin_structures_.end())
    return known->second;
  std::vector<Variable> members;
  for (const BuiltinMember& member : builtin_members) {
    if (member.structure_name != name) continue;
    const Class kind = member.component_count == 1 ? Class::scalar : Class::vector;
    members.push_back({{},
                       std::string(member.name),
                       {.shape = Shape::of(kind, Component::float32, 1, member.component_count)}});
  }
  if (members.empty()) return nullptr;
  Structure& structure = structures_.emplace_back(Structure{{}, &scopes_.add()});
  lay_out_structure(structure, members, nullptr);
  return builtin_structures_[name] = &structure;
}

}  // namespace mulcast::detail
