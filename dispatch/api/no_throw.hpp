// The edge of the library, where a failed allocation becomes an error.
#pragma once

#include <mulcast/status.hpp>

#include <hwy/base.h>

#include <new>

namespace mulcast::detail {

/// The message is short enough to live inside its string, so this allocates nothing.
inline Status out_of_memory() { return {Error::memory, "out of memory"}; }

/// Returns what `body` does, which is a `Status` or a `Result`.
template <class Body>
HWY_INLINE auto no_throw(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

}  // namespace mulcast::detail
