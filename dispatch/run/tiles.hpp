// Runs a pipeline on parts of a batch, tile by tile.
#pragma once

#include "dispatch/run/dependences.hpp"
#include "dispatch/run/run.hpp"
#include "dispatch/run/threads.hpp"

#include <cstddef>

namespace mulcast::dispatch {

/// How a run meets the caches.
enum class CachePolicy : std::uint8_t {
  cached,
  prefetched,  ///< Its inputs come from memory.
  streamed,    ///< And records that it fills go there, past the cache.
};

/// A call that moves this much would only push its own output out of the cache.
std::size_t large_bytes();

/// What all the jobs that run one pipeline share.
struct Walk {
  const Pipeline& pipeline;
  Context& context;
  /// The address of each base for element 0. That of the scratch is null unless it is on the heap.
  std::byte* const* origins;
  std::size_t count;  ///< Of all parts together.
  CachePolicy policy = CachePolicy::cached;
  /// Null if the elements are independent.
  const Dependences* dependences = nullptr;
  /// Whether each tile first checks the indices that the run deferred.
  bool checks_indices = false;
};

/// One job.
void walk_tiles(const Walk& walk, Parts& parts);

/// The address of a base for element 0, in `buffer` or `first_plane` planes further on.
inline std::byte* origin_of(const Base& base, const Buffer& buffer, std::size_t first_plane = 0) {
  if (HWY_UNLIKELY(base.kind == Base::Kind::count)) return as_bytes(&buffer.count);
  // An empty table has no address, and no stage reads it.
  if (HWY_UNLIKELY(buffer.data == nullptr)) return nullptr;
  const void* data = buffer.data;
  if (buffer.layout == Layout::planes && HWY_LIKELY(buffer.count != 0))
    data = buffer.plane(first_plane + base.plane);
  return as_bytes(data) + base.offset_bytes;
}

}  // namespace mulcast::dispatch
