// Prints a program, for `explain` and for tests.
#pragma once

#include "dispatch/ir/program.hpp"

#include <string>

namespace mulcast::dispatch::ir {

/// One line for each node, such as `%2 = multiply float3 %0, %1`.
[[nodiscard]] std::string print_program(const Program& program);

}  // namespace mulcast::dispatch::ir
