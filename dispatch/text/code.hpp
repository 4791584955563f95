// The parts of a shader that declare no data, and how to pass over them.
#pragma once

#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

/// Takes a function, a method, a template or a static assertion, if one is next.
bool skip_function(TokenStream& tokens);

/// Takes a technique or a group of techniques, if one is next.
bool skip_technique(TokenStream& tokens);

/// Takes `name`, `a::b` or `vector<float, 3>`. Returns false if the name is incomplete.
bool skip_name(TokenStream& tokens);

/// Takes `<...>`, if it is next.
void skip_template_arguments(TokenStream& tokens);

}  // namespace mulcast::detail
