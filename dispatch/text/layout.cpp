#include "dispatch/text/layout.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>
#include <vector>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {
namespace {

Packed unwrap_packed(const Token& where, const Result<Packed>& packed, TokenStream& tokens) {
  tokens.report(where, packed.status());
  return packed.ok() ? *packed : Packed{};
}

Packed lay_out_element(const Declared& type, Packing packing, TokenStream& tokens) {
  tokens.report(type.failure);
  if (type.structure == nullptr) {
    Packed packed = unwrap_packed(type.start, pack_basic(type.shape, type.order, packing), tokens);
    packed.is_min_precision = type.is_min_precision;
    return packed;
  }
  const Structure::Layout& layout = type.structure->layouts.at(packing);
  tokens.report(layout.failure);
  return layout.packed;
}

/// One member of a struct: a variable, or the integer that holds consecutive bit fields.
struct MemberEntry {
  const Variable* variable;
  Packed packed;
  /// For bit fields, their names joined with `|`.
  std::string name;
  std::optional<std::size_t> offset_bytes{};
  std::vector<BitField> bit_fields{};
  /// Of the integer, by bit fields.
  std::size_t used_bit_count = 0;
};

class MemberLayout {
 public:
  MemberLayout(const MemberLayoutOptions& options, TokenStream& tokens)
      : options_(options), tokens_(tokens), packer_(options.packing, options.holder) {}

  void add_variable(const Variable& variable) {
    const Packed packed = lay_out_variable(variable.type, options_.packing, tokens_);
    if (packed.has_type && !variable.full_name.empty() &&
        !names_.insert(variable.full_name).second) {
      tokens_.fail(variable.name, "member " + in_quotes(variable.full_name) + " is declared twice");
    }
    if (packed.has_type) check_decorations(variable, packed);
    if (variable.decorations.bit_count)
      return add_bit_field(variable, packed, *variable.decorations.bit_count);
    is_in_bit_fields_ = false;
    const std::optional<std::size_t> offset_bytes = find_given_offset(variable);
    // Compilers put the globals that have no register after all those that have one.
    if (offset_bytes) packer_.skip_to(std::uint64_t{*offset_bytes} + packed.taken_bytes);
    entries_.push_back({&variable, packed, variable.full_name, offset_bytes});
  }

  Packed finish() {
    if (options_.base != nullptr) packer_.inherit(*options_.base, names_);
    for (MemberEntry& entry : entries_) {
      const std::optional<double> forced = entry.variable->attributes.offset_bytes;
      tokens_.report(entry.variable->name,
                     forced && is_vulkan(options_.packing)
                         ? packer_.add_unaligned(entry.name, entry.packed, *forced)
                         : packer_.add(entry.name, entry.packed, entry.offset_bytes));
      if (!tokens_.ok()) return {};
      for (BitField& field : entry.bit_fields) packer_.add_bit_field(std::move(field));
    }
    return unwrap_packed(entries_.empty() ? Token{} : entries_.front().variable->name,
                         packer_.finish(), tokens_);
  }

 private:
  std::optional<std::size_t> find_given_offset(const Variable& variable) {
    if (options_.holder != Holder::globals) return variable.decorations.packoffset_bytes;
    const auto [selected, is_ambiguous] =
        select_register(variable.decorations.registers, RegisterUse::offset, options_.stage);
    if (is_ambiguous)
      tokens_.fail(variable.name, in_quotes(variable.full_name) + " has conflicting registers");
    return selected != nullptr ? std::optional(selected->offset_bytes) : std::nullopt;
  }

  void check_decorations(const Variable& variable, const Packed& packed) {
    const Decorations& decorations = variable.decorations;
    const bool has_packoffset = decorations.packoffset_bytes.has_value();
    if (packed.taken_bytes > 0 && !uses_packoffset_) uses_packoffset_ = has_packoffset;
    if (options_.holder == Holder::structure &&
        (has_packoffset || !decorations.annotations.empty())) {
      tokens_.fail(variable.name, "a struct's member takes neither packoffset nor annotations");
    } else if (options_.holder == Holder::globals && has_packoffset) {
      tokens_.fail(variable.name, "packoffset applies only inside a cbuffer");
    } else if (packed.taken_bytes > 0 && uses_packoffset_ != has_packoffset) {
      tokens_.fail(variable.name, "either all members of a cbuffer have a packoffset or none has");
    }
  }

  /// A field joins the previous one if it fits, and if its type has the same size (for Direct3D) or
  /// is the same (for SPIR-V). In Direct3D's layout a field of width 0 only ends the sequence.
  void add_bit_field(const Variable& variable, const Packed& packed, double width) {
    const Shape& shape = packed.type.shape();
    const std::size_t unit_bit_count = packed.type.size_bytes() * CHAR_BIT;
    if (options_.holder != Holder::structure) {
      return tokens_.fail(variable.name, "a bit field must be a member of a struct");
    }
    if (!packed.has_type || shape.kind != Class::scalar ||
        !(is_integer(shape.component) || is_bool(shape.component))) {
      return tokens_.fail(variable.name, "a bit field must have a scalar integer type");
    }
    const bool has_name = !variable.full_name.empty();
    if (width < (has_name ? 1 : 0) || width > static_cast<double>(unit_bit_count) ||
        width != std::trunc(width)) {
      return tokens_.fail(variable.name, "the width of a bit field must be from 1 to " +
                                             std::to_string(unit_bit_count));
    }
    const auto bit_count = static_cast<std::uint8_t>(width);
    const bool is_spirv = is_vulkan(options_.packing);
    const bool continues = std::exchange(is_in_bit_fields_, bit_count > 0 || is_spirv);
    if (!is_in_bit_fields_) return;
    if (!continues || entries_.back().used_bit_count + bit_count > unit_bit_count ||
        entries_.back().packed.type.size_bytes() != packed.type.size_bytes() ||
        (is_spirv && entries_.back().packed.type.shape() != shape)) {
      entries_.push_back({&variable, packed, {}});
      entries_.back().packed.has_type = false;
    }
    MemberEntry& unit = entries_.back();
    if (has_name) {
      unit.packed.has_type = true;
      unit.name.append(unit.name.empty() ? "" : "|").append(variable.full_name);
      unit.bit_fields.push_back({variable.full_name,
                                 packed.type,
                                 {static_cast<std::uint8_t>(unit.used_bit_count), bit_count}});
    }
    unit.used_bit_count += bit_count;
  }

  const MemberLayoutOptions& options_;
  TokenStream& tokens_;
  StructPacker packer_;
  std::vector<MemberEntry> entries_;
  std::set<std::string_view> names_;
  /// Whether the first member that takes any bytes has a `packoffset`.
  std::optional<bool> uses_packoffset_;
  bool is_in_bit_fields_ = false;
};

/// Returns the stages that the registers of `variables` name. `ShaderStage::any` stands for the
/// remaining stages, if some variable has a register for them besides one for a stage.
std::set<ShaderStage> collect_stages(std::span<const Variable* const> variables) {
  std::set<ShaderStage> stages;
  for (const Variable* variable : variables) {
    std::set<ShaderStage> own_stages;
    for (const Register& entry : variable->decorations.registers) {
      if (entry.letter == 'c') own_stages.insert(entry.stage);
    }
    if (own_stages != std::set{ShaderStage::any}) stages.merge(own_stages);
  }
  return stages;
}

}  // namespace

Packed lay_out_type(const Declared& type, Packing packing, TokenStream& tokens) {
  Packed packed = lay_out_element(type, packing, tokens);
  for (auto length = type.lengths.rbegin(); length != type.lengths.rend(); ++length) {
    tokens.report(length->failure);
    packed = unwrap_packed(length->where, pack_array(packed, length->value, packing), tokens);
  }
  return packed;
}

Packed lay_out_variable(const Declared& type, Packing packing, TokenStream& tokens) {
  if (!type.is_opaque && !type.buffer) return lay_out_type(type, packing, tokens);
  const bool is_array = type.buffer ? type.buffer_count.has_value() : !type.lengths.empty();
  return is_array ? *pack_array(pack_opaque(), 1, packing) : pack_opaque();
}

Packed lay_out_members(std::span<const Variable* const> variables,
                       const MemberLayoutOptions& options, TokenStream& tokens) {
  MemberLayout layout(options, tokens);
  for (const Variable* variable : variables) {
    if (tokens.ok()) layout.add_variable(*variable);
  }
  return layout.finish();
}

Packed lay_out_globals(std::span<const Variable* const> variables, Packing packing,
                       ShaderStage stage, TokenStream& tokens) {
  std::set<ShaderStage> stages;
  if (stage == ShaderStage::any) stages = collect_stages(variables);
  if (stages.empty()) stages.insert(stage);
  std::optional<Packed> common;
  for (const ShaderStage candidate : stages) {
    const Packed packed =
        lay_out_members(variables, {Holder::globals, packing, nullptr, candidate}, tokens);
    if (!tokens.ok()) break;
    if (!common) common = packed;
    const auto [member, other] =
        std::ranges::mismatch(common->type.members(), packed.type.members(), {},
                              &Member::offset_bytes, &Member::offset_bytes);
    if (member == common->type.members().end()) continue;
    const Variable* variable = *std::ranges::find(variables, member->name, &Variable::full_name);
    tokens.report(
        variable->name,
        {Error::option, "the offset of " + in_quotes(member->name) + " is " +
                            std::to_string(member->offset_bytes) + " in one shader stage and " +
                            std::to_string(other->offset_bytes) +
                            " in another; set EffectOptions::stage"});
  }
  return common.value_or(Packed{});
}

}  // namespace mulcast::detail
