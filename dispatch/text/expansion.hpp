// Replaces macros by C's rules. It does not recurse, so nested macros need no stack.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "dispatch/text/macros.hpp"

namespace mulcast::detail {

/// In a condition, `defined` is an operator.
enum class ExpansionMode : std::uint8_t { text, condition };

/// Reads tokens from `read_token` until one is `Kind::end`, and returns them with all macros
/// replaced. Errors go to `macros`.
std::vector<Token> expand_macros(MacroTable& macros, ExpansionMode mode,
                                 const std::function<Token()>& read_token);

/// The same for the rest of a directive's line.
std::vector<Token> expand_macros(MacroTable& macros, ExpansionMode mode, TokenStream& line);

}  // namespace mulcast::detail
