// `Options::match_members`, as a change of the source's type. All later stages flatten structs.
#pragma once

#include <mulcast/batch.hpp>

#include "dispatch/step.hpp"

namespace mulcast::dispatch {

/// Whether both are structs or arrays. Any other cast is the same with and without the option.
inline bool has_members_to_match(const Input& x, const Output& out) {
  return x.type().shape().is_aggregate() && out.type().shape().is_aggregate() &&
         x.extension() == Extension::none && x.view().arrangement.swizzle.count == 0 &&
         out.view().arrangement.swizzle.count == 0;
}

/// Gives `x` the type whose flattened order pairs its members with those of `out`, if
/// `has_members_to_match`. It then views the same memory. `heading` starts an error message.
Status match_input_members(Input& x, const Output& out, const Heading& heading);

/// Gives `x` a type that `match_input_members` has made for the same two types.
inline void set_paired_type(Input& x, const Type& paired) {
  const_cast<View&>(x.view()).type = paired;  // `Input` gives only const access to its view.
}

/// `cast` for operands that have members to match.
Status cast_matched_members(const Input& x, const Output& out, const Options& options);

}  // namespace mulcast::dispatch
