// From `mulcast_effect_options` to `EffectOptions`.
#pragma once

#include <mulcast/mulcast.h>
#include <mulcast/effect.hpp>

#include "dispatch/api/c_support.hpp"

namespace mulcast::c_api {

/// Checks that `path` is not null and is a path in UTF-8. `name` is what messages call it.
bool validate_path(detail::Arguments& check, const char* path, const char* name);

/// `options` may be null.
bool validate_effect_options(detail::Arguments& check, const mulcast_effect_options* options);

/// `options` has passed `validate_effect_options`. The handler of the result borrows it.
EffectOptions convert_effect_options(const mulcast_effect_options* options);

}  // namespace mulcast::c_api
