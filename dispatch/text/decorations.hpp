// What may stand around the type and the name of a declaration:
//
//     [[attributes]] ...  : SEMANTIC  : register(c0)  : packoffset(c1.y)  < annotations >  = value
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dispatch/text/constants.hpp"
#include "dispatch/text/registers.hpp"
#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

/// Those that decide where a variable is in Vulkan.
struct Attributes {
  /// `vk::offset`.
  std::optional<double> offset_bytes{};
  /// `vk::push_constant` or `vk::shader_record_ext`: it is a buffer of its own.
  bool is_own_buffer = false;
  /// `vk::constant_id` or `vk::ext_storage_class`: it is in no buffer.
  bool is_unstored = false;
  /// `vk::binding(binding, set)`.
  std::optional<std::uint32_t> binding{};
  std::uint32_t set = 0;
};

/// Takes any number of `[...]` and `[[...]]`.
Attributes read_attributes(TokenStream& tokens, ConstantReader& constants);

struct AnnotationText {
  Token name;
  Token value_start;
  /// The contents of a string, or else the value as it was typed.
  std::string value;
};

struct Decorations {
  std::string_view semantic;
  std::optional<std::size_t> packoffset_bytes;
  std::vector<Register> registers;
  /// The width of a bit field.
  std::optional<double> bit_count;
  std::vector<AnnotationText> annotations;
  std::span<const Token> initializer;
};

Decorations read_decorations(TokenStream& tokens, ConstantReader& constants);

/// Takes `< ... >`, if it is next.
std::vector<AnnotationText> read_annotations(TokenStream& tokens);

/// Takes an expression of any kind, up to one of the characters of `stops` outside brackets.
std::span<const Token> take_expression(TokenStream& tokens, std::string_view stops);

}  // namespace mulcast::detail
