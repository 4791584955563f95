// Whether the modifiers of a step apply to its types.
#pragma once

#include "dispatch/step.hpp"

namespace mulcast::dispatch {

/// The types of `step` are valid. `value` is its result or its source, before that is stored.
Status check_modifiers(const Step& step, Shape value);

}  // namespace mulcast::dispatch
