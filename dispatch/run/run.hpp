// Runs a plan. Every call and every pass ends here.
#pragma once

#include "dispatch/run/float_mode.hpp"
#include "dispatch/run/plan.hpp"

#include <mulcast/options.hpp>

#include <atomic>
#include <cstddef>
#include <vector>

namespace mulcast::dispatch {

class TextureCache;

/// One run of a plan on memory that has been checked. No output covers a uniform.
struct Run {
  const Plan& plan;
  Buffers buffers;
  std::size_t count;
  Range range;
  const Options& options;
};

/// What the jobs of a run share. `base::context` points at it, for the stages that are no kernels
/// of an ISA.
struct Context {
  const Run& run;
  bool is_rounding_directed;
  bool defers_indices = false;
  bool has_unsorted_parents = false;
  /// Set by the tile that finds a deferred index out of range.
  std::atomic<bool> is_stopped = false;
  TextureCache* textures = nullptr;
  std::byte* staging = nullptr;
  /// With unsorted parents, the parts of the range in the order in which they must run.
  const std::vector<Range>* sorted_ranges = nullptr;
};

HWY_INLINE void launch(const Launch& launch, Buffers buffers, Range range, bool is_streaming) {
  namespace slot = kernels::slot;
  const auto get_stream = [&](std::size_t view, std::size_t first) MULCAST_ALWAYS_INLINE {
    const Buffer& buffer = *buffers[view];
    return kernels::Stream{as_bytes(buffer.data) + first * stride_of(buffer), stride_of(buffer)};
  };
  kernels::Stream streams[slot::indices + 1];
  streams[slot::out] = get_stream(0, range.first);
  streams[slot::x] = get_stream(launch.x_view, launch.x_is_table ? 0 : range.first);
  streams[slot::y] = get_stream(launch.y_view, launch.y_is_table ? 0 : range.first);
  if (launch.index_bytes != 0) streams[slot::indices] = get_stream(launch.index_view, range.first);
  launch.kernel(streams, range.count, {launch.index_bytes, is_streaming});
}

Status run_in_parts(const Run& run);

/// Checks the indices and finds the textures, and if all is well computes `range`.
HWY_INLINE Status run(const Run& run) {
  // A short launch has nothing to check or to cut into parts.
  if (HWY_UNLIKELY(run.range.count - 1 >= run.plan.short_count)) {
    // A copy, so that the original can stay in registers.
    return run_in_parts({run.plan, run.buffers, run.count, run.range, run.options});
  }
  const MaskedExceptions masked;
  launch(run.plan.launch, run.buffers, run.range, false);
  return {};
}

/// Fails if `range` passes the end.
Status check_range(Heading heading, Range range, std::size_t count);

}  // namespace mulcast::dispatch
