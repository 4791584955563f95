// The ways to make one call: directly, or prepared.
#pragma once

#include "tests/support/case.hpp"
#include "tests/support/reference.hpp"

#include <cstddef>

namespace mulcast::test {

struct Run {
  Status status;
  std::size_t allocations = 0;  ///< Not counting those of preparing.
};

/// Makes `call`, which is that of `c`, by `c.route`.
Run run_by_route(const Case& c, const Call& call);

}  // namespace mulcast::test
