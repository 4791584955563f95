// Steps in, a plan out: builds the IR, optimizes it, and lowers it.
#pragma once

#include "dispatch/lower/planning.hpp"
#include "dispatch/run/arena.hpp"
#include "dispatch/run/plan.hpp"

namespace mulcast::dispatch {

/// `steps` have passed `check_types`. Fails if a member of a struct has no type cast, if a packed
/// word is partly written, or if the pass exceeds a limit.
Status make_plan(Steps steps, const Planning& planning, Arena& arena, Plan& plan);

}  // namespace mulcast::dispatch
