// A plan as text.
#pragma once

#include "dispatch/ir/program.hpp"
#include "dispatch/run/plan.hpp"

#include <string>

namespace mulcast::dispatch {

/// Lists `program`, and then the stages of `plan`, which was lowered from it.
[[nodiscard]] std::string explain_plan(const ir::Program& program, const Plan& plan);

}  // namespace mulcast::dispatch
