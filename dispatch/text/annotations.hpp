// From a declaration to a `Parameter`.
#pragma once

#include <mulcast/parameter.hpp>

#include <cstddef>
#include <string>
#include <string_view>

#include "dispatch/text/layout.hpp"
#include "dispatch/types/paths.hpp"

namespace mulcast::detail {

struct ParameterMaker {
  /// Reads the DXSAS modifiers from the annotations. Errors go to `tokens`.
  static Parameter make_declared(const Variable& variable, const Type& type, TokenStream& tokens);

  /// Puts `parameter` at `offset_bytes` of the buffer that has this name and `BufferData::id`.
  static void set_buffer(Parameter& parameter, std::string_view name, std::uint64_t id,
                         std::size_t offset_bytes);
  static void set_binding(Parameter& parameter, const ResourceBinding& binding) {
    parameter.binding_ = binding;
  }

  /// Returns the parameter for `part`, whose offset is relative to `whole`.
  static Parameter make_part(Parameter whole, const Part& part);

 private:
  /// Computes `Parameter::is_plain_copy_` from the other members.
  static void update_is_plain_copy(Parameter& parameter);
};

}  // namespace mulcast::detail
