// A pipeline with the addresses of one run.
#pragma once

#include "dispatch/list.hpp"
#include "dispatch/run/run.hpp"
#include "dispatch/run/tiles.hpp"
#include "kernels/common/extrema.hpp"

#include <memory>

namespace mulcast::dispatch {

/// What the stages of one run extend: the bounds of a pass, or the largest index of each rule.
class MinMaxAccumulator {
 public:
  explicit MinMaxAccumulator(std::size_t count) {
    if (count > inline_.size()) heap_ = std::make_unique<kernels::Extremes[]>(count);
    all_ = {
        heap_ ? heap_.get() : std::launder(reinterpret_cast<kernels::Extremes*>(inline_.data())),
        count};
    reset();
  }

  [[nodiscard]] kernels::Extremes* data() const { return all_.data(); }
  void reset() { std::uninitialized_value_construct(all_.begin(), all_.end()); }

 private:
  std::array<std::array<std::int64_t, 2>, 32> inline_;
  std::unique_ptr<kernels::Extremes[]> heap_;
  std::span<kernels::Extremes> all_;
};

class BoundPipeline {
 public:
  HWY_INLINE BoundPipeline(const Pipeline& pipeline, Context& context,
                           kernels::Extremes* extremes = nullptr)
      : pipeline_(pipeline), context_(context) {
    if (HWY_UNLIKELY(pipeline.scratch_bytes >
                     (pipeline.has_loops ? outer_scratch_bytes : scratch_bytes))) {
      scratch_ = std::make_unique_for_overwrite<Line[]>(pipeline.scratch_bytes / sizeof(Line) + 1);
    }
    std::byte** origin = origins_.append(base::first_in_memory + pipeline.bases.size()).data();
    origin[base::scratch] = as_bytes(scratch_.get());
    origin[base::constants] = as_bytes(pipeline.constants);
    origin[base::extremes] = as_bytes(extremes);
    origin[base::context] = as_bytes(&context);
    origin += base::first_in_memory;
    const Buffers buffers = context.run.buffers;
    for (const Base& base : pipeline.bases) *origin++ = origin_of(base, *buffers[base.view]);
  }

  /// Runs `range`, whose first `head` elements are a part of their own. Scratch that does not fit
  /// the stack is on the heap, and serves one thread.
  HWY_INLINE void walk(Range range, std::size_t head, std::size_t element_picoseconds,
                       const Options& options, CachePolicy policy = CachePolicy::cached,
                       const Dependences* dependences = nullptr,
                       bool checks_indices = false) const {
    const Walk walk{pipeline_, context_,    origins_.begin(), range.count,
                    policy,    dependences, checks_indices};
    for_each_part(range, head, element_picoseconds, scratch_ ? serial : options,
                  [&](Parts& parts) { walk_tiles(walk, parts); });
  }

  /// Runs `ranges` in turn as one job on this thread. None has more than `max_count` elements.
  void walk_list(std::span<const Range> ranges, std::size_t max_count,
                 const Dependences* dependences) const {
    Parts parts(ranges);
    walk_tiles({pipeline_, context_, origins_.begin(), max_count, CachePolicy::cached, dependences},
               parts);
  }

 private:
  struct alignas(kernels::cache_line_bytes) Line {
    std::byte bytes[kernels::cache_line_bytes];
  };

  const Pipeline& pipeline_;
  Context& context_;
  std::unique_ptr<Line[]> scratch_;
  ShortList<std::byte*, 96> origins_;
};

}  // namespace mulcast::dispatch
