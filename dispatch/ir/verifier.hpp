// Checks that a program is well formed.
#pragma once

#include "dispatch/ir/program.hpp"

#include <string_view>

namespace mulcast::dispatch::ir {

/// Returns the first violated invariant, or an empty string. A violation is a defect of the
/// library.
[[nodiscard]] std::string_view verify_program(const Program& program);

}  // namespace mulcast::dispatch::ir
