// From declared types and variables to their layout in a packing.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "dispatch/text/decorations.hpp"
#include "dispatch/text/scopes.hpp"
#include "dispatch/types/packing.hpp"

namespace mulcast::detail {

struct Variable {
  /// Its text is empty for an unnamed bit field.
  Token name;
  /// With the namespaces that it is in: `sky::color`.
  std::string full_name;
  Declared type;
  Attributes attributes{};
  Decorations decorations{};
  /// The value of the initializer, if there is one, or the reason why it has none.
  std::optional<Constant> initial_value{};
  Failure initializer_failure{};
  /// The index of the innermost `BufferBlock` around it.
  std::optional<std::size_t> block_index{};
};

/// Returns the layout of a value of `type`. For a buffer, that is one element. Errors go to
/// `tokens`.
Packed lay_out_type(const Declared& type, Packing packing, TokenStream& tokens);

/// Returns the layout of a variable of `type` in its holder, where a buffer takes no bytes.
Packed lay_out_variable(const Declared& type, Packing packing, TokenStream& tokens);

struct MemberLayoutOptions {
  Holder holder;
  Packing packing;
  /// The members of a base struct come first.
  const Packed* base = nullptr;
  /// Selects among the registers of loose globals.
  ShaderStage stage = ShaderStage::any;
};

/// Returns the struct of `variables`. It has no type if none of them has one.
Packed lay_out_members(std::span<const Variable* const> variables,
                       const MemberLayoutOptions& options, TokenStream& tokens);

/// Returns the struct of the loose globals. For `ShaderStage::any`, all the stages that their
/// registers name must agree on it.
Packed lay_out_globals(std::span<const Variable* const> variables, Packing packing,
                       ShaderStage stage, TokenStream& tokens);

}  // namespace mulcast::detail
