// The grammar that type text, parameters and effects share.
//
//     declaration = technique | using | namespace | attributes ( cbuffer | function | variables )
//     variables   = specifier [ declarator { "," declarator } ] ";"
//     specifier   = { qualifier } ( struct | enum | type ) lengths
//     struct      = ( "struct" | "class" ) [ name ] [ ":" type { "," type } ] block
//     cbuffer     = ( "cbuffer" | "tbuffer" ) name decorations block
//     namespace   = "namespace" name block
//     block       = "{" { declaration } "}"
//     declarator  = name lengths decorations
//     lengths     = { "[" [ constant ] "]" }
//
// The open blocks are a stack on the heap, so that the call stack does not grow with their depth.
#pragma once

#include <mulcast/effect.hpp>

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "dispatch/text/constants.hpp"
#include "dispatch/text/layout.hpp"
#include "dispatch/text/scopes.hpp"
#include "dispatch/text/spelling.hpp"
#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

/// All that comes before the names of a declaration.
struct Specifier {
  Declared type;
  /// The first token after the qualifiers.
  Token start;
  std::optional<Order> order;
  bool is_typedef = false;
  /// `static` or `groupshared`: the host does not set it.
  bool is_internal = false;
  bool is_const = false;
  /// Whether it spells out a struct, an enum or an interface, and whether that has a name.
  enum class Defines : std::uint8_t { nothing, named_type, unnamed_type };
  Defines defines = Defines::nothing;
};

struct BufferBlock {
  Token keyword;
  std::string name;
  Attributes attributes;
  std::vector<Register> registers;
  /// The number of `Parser::get_variables` that come before it.
  std::size_t first_variable_index = 0;

  [[nodiscard]] BufferKind get_kind(Packing packing) const {
    if (attributes.is_own_buffer && is_vulkan(packing)) return BufferKind::push_constant;
    return keyword.text == "cbuffer" ? BufferKind::cbuffer : BufferKind::tbuffer;
  }
};

/// Returns the packing of a buffer of `kind` for the compiler that `packing` belongs to.
constexpr Packing get_buffer_packing(BufferKind kind, Packing packing) {
  // In Vulkan a tbuffer is a storage buffer.
  const bool is_storage =
      kind == BufferKind::tbuffer ? is_vulkan(packing) : kind != BufferKind::cbuffer;
  return is_storage ? packings_with(packing).storage : packings_with(packing).constants;
}

class Parser {
 public:
  /// Structs are laid out in both packings of the pair that `packing` belongs to.
  Parser(TokenStream& tokens, Packing packing, const EffectOptions& options);

  /// Takes declarations up to the end of the text.
  void parse_effect();
  Attributes parse_attributes() { return read_attributes(tokens_, constants_); }
  /// Takes a specifier, with the whole definition of its struct.
  Specifier parse_specifier();
  /// Takes a name and what follows it. A typedef or a constant is then known by that name.
  Variable parse_declarator(const Specifier& specifier);
  /// Takes a whole `cbuffer` or `tbuffer`.
  void parse_buffer_block(const Attributes& attributes);
  /// Takes a `using` declaration up to its semicolon, if one is next.
  bool parse_using();

  /// The variables outside structs that the host can set, in the order of the text.
  [[nodiscard]] const std::deque<Variable>& get_variables() const { return variables_; }
  [[nodiscard]] const std::vector<BufferBlock>& get_buffer_blocks() const { return buffer_blocks_; }
  /// Those with a name, in the order in which their definitions end.
  [[nodiscard]] const auto& get_structures() const { return named_structures_; }

 private:
  /// A block whose closing brace is still to come.
  struct OpenBlock {
    enum class Kind : std::uint8_t { structure, buffer, name_space };

    Kind kind;
    /// The values of `prefix_` and `block_index_` outside it.
    std::string outer_prefix;
    std::optional<std::size_t> outer_block_index;

    // The rest is for a struct.
    /// The stream at its opening brace.
    std::optional<TokenStream> body_start{};
    Structure* structure = nullptr;
    const Structure* base = nullptr;
    Token name{};
    bool is_interface = false;
    std::vector<Variable> members{};
    /// The declaration that continues after its closing brace.
    Specifier specifier{};
    Attributes attributes{};
  };

  // In parse_blocks.cpp.
  /// Takes declarations up to the closing brace of the innermost open block, or the end of the
  /// text.
  void parse_block_contents();
  void parse_declaration();
  void parse_declarators(const Specifier& specifier, const Attributes& attributes);
  OpenBlock& open_block(OpenBlock::Kind kind);
  void open_namespace();
  void open_buffer_block(const Attributes& attributes);
  /// Takes the closing brace. For a struct, completes the specifier of the returned block.
  OpenBlock close_block();

  // In parse_structs.cpp.
  /// Takes the head of a struct. Returns true if it opened a block, which then holds `specifier`.
  bool begin_structure(Specifier& specifier);
  void parse_bases(Scope& scope, const Structure*& base);
  /// If the stream has failed inside a struct, moves the error to that struct, and skips its body.
  bool recover_in_structure();
  void finish_structure(OpenBlock& block);
  void lay_out_structure(Structure& structure, std::span<const Variable> members,
                         const Structure* base);
  /// Returns `RayDesc` or another built-in struct, or null.
  const Structure* find_builtin_structure(std::string_view name);

  // In parse_types.cpp.
  /// Takes the qualifiers and the type. Returns true if it opened the block of a struct.
  bool begin_specifier(Specifier& specifier);
  void finish_specifier(Specifier& specifier);
  void parse_qualifiers(Specifier& specifier);
  /// Takes a specifier that defines no type. `parse_type` takes the type itself.
  Declared parse_type_reference(Declared (Parser::*parse_type)(), bool is_alias);
  /// The same for a type that is no buffer.
  Declared parse_value_specifier() {
    return parse_type_reference(&Parser::parse_value_type, false);
  }
  Declared parse_buffer_or_value_type();
  Declared parse_value_type();
  Declared parse_named_type();
  Declared parse_generic_type(Class kind);
  int parse_size();
  void parse_lengths(Declared& type);
  std::optional<std::size_t> count_components(std::span<const Token> initializer);
  void imply_length(Declared& type, std::span<const Token> initializer);

  // In parse_definitions.cpp.
  void parse_enumeration(Specifier& specifier);
  Constant evaluate_initializer(std::span<const Token> initializer, Failure& failure);
  Constant evaluate_constant(const Declared& type, std::span<const Token> initializer);
  void declare_symbol(const Token& name, const Symbol& symbol, std::string_view what);
  void charge_repetition(const Token& where, std::size_t bytes);
  Token take_new_name();
  std::string make_full_name(const Token& name);

  [[nodiscard]] bool is_in_structure() const { return struct_depth_ > 0; }

  TokenStream& tokens_;
  std::set<Packing> packings_;
  Widths widths_;
  std::optional<Order> default_order_;
  Scopes scopes_;
  ConstantReader constants_;
  std::deque<Structure> structures_;
  std::map<std::string_view, const Structure*> builtin_structures_;
  std::vector<std::pair<std::string, const Structure*>> named_structures_;
  std::deque<Variable> variables_;
  std::vector<BufferBlock> buffer_blocks_;
  std::vector<OpenBlock> open_blocks_;
  /// The namespaces and structs that the parser is in: `sky::Cloud::`.
  std::string prefix_;
  /// The index of the innermost open `BufferBlock`.
  std::optional<std::size_t> block_index_;
  std::size_t struct_depth_ = 0;
  std::size_t repeated_bytes_ = 0;
};

}  // namespace mulcast::detail
