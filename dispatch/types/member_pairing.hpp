// Pairs the members of two structs, for `Options::match_members`.
#pragma once

#include <mulcast/type.hpp>

namespace mulcast::detail {

/// Returns a type for reading the memory of `from`, whose component `i` is the source of component
/// `i` of `to`. For `{ float4 a; float b; }` to `{ float2 a; float2 b; }` its components are a.x,
/// a.y, b and b. It has the size, the stride and the planes of `from`, but its members may overlap
/// and their planes may be in any order: only `Aggregate::starts` says where they are. If
/// flattening pairs the same components, the result is `from`, and nothing is allocated.
Result<Type> pair_members(const Type& from, const Type& to);

}  // namespace mulcast::detail
