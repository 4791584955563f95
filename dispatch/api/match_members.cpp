#include "dispatch/api/match_members.hpp"

#include <hwy/base.h>

#include "dispatch/types/member_pairing.hpp"

namespace mulcast::dispatch {

Status match_input_members(Input& x, const Output& out, const Heading& heading) {
  if (!has_members_to_match(x, out)) return {};
  const Result<Type> paired = detail::pair_members(x.type(), out.type());
  if (paired.ok()) set_paired_type(x, *paired);
  const Status& status = paired.status();
  return status.error() == Error::type ? heading.fail(status.error(), status.message()) : status;
}

HWY_NOINLINE Status cast_matched_members(const Input& x, const Output& out,
                                         const Options& options) {
  Input matched = x;
  if (Status status = match_input_members(matched, out, {Verb::cast}); !status) return status;
  Options flattening = options;
  flattening.match_members = false;
  return cast(matched, out, flattening);
}

}  // namespace mulcast::dispatch
