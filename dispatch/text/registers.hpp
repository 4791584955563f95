// `register(...)` and `packoffset(...)`.
#pragma once

#include <mulcast/effect.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

/// `register(ps, t3, space1)`.
struct Register {
  ShaderStage stage = ShaderStage::any;
  /// In lower case. 0 in `register(space1)`.
  char letter = 0;
  std::uint32_t index = 0;
  std::uint32_t space = 0;
  /// For the letter `c`.
  std::size_t offset_bytes = 0;
};

/// Takes the parentheses after `register`, and appends the register unless it is for Direct3D 9.
void read_register(TokenStream& tokens, std::vector<Register>& registers);

/// Takes the parentheses after `packoffset`, and returns the offset in bytes.
std::size_t read_packoffset(TokenStream& tokens);

/// What `select_register` found.
struct RegisterSelection {
  const Register* selected = nullptr;
  /// Whether the registers that apply differ.
  bool is_ambiguous = false;
};

enum class RegisterUse : std::uint8_t {
  offset,           ///< `c`.
  binding,          ///< `b`, `t`, `u`, or only a space.
  sampler_binding,  ///< `s`, or only a space.
};

/// Selects the register for `stage`, or else the one for no particular stage. For
/// `ShaderStage::any` with `RegisterUse::offset` only the latter applies, and with any other use,
/// all registers do.
RegisterSelection select_register(std::span<const Register> registers, RegisterUse use,
                                  ShaderStage stage);

}  // namespace mulcast::detail
