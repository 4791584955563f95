// How error messages spell the types of operands.
#pragma once

#include "dispatch/step.hpp"

#include <string>

namespace mulcast::dispatch {

/// Returns "float4.xyz", "point(half3)" or the like.
std::string spelling(const View& view);
std::string spelling(const Input& input);

/// Returns the inputs of `step` as "float3 times float3 plus float" or the like.
std::string spell_expression(const Step& step);

}  // namespace mulcast::dispatch
