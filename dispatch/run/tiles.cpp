#include "dispatch/run/tiles.hpp"

#include "dispatch/run/validation.hpp"
#include "kernels/common/cache.hpp"
#include "kernels/planes/planes.hpp"

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#include <algorithm>
#include <bit>
#include <cstring>

namespace mulcast::dispatch {
namespace {

using kernels::cache_line_bytes;
using kernels::Stage;

/// From memory, tiles of a few KB let loads, arithmetic and stores overlap.
std::size_t choose_memory_tile(const Pipeline& pipeline) {
  std::size_t bytes = 1;
  for (const Base& base : pipeline.bases) bytes += base.stride_bytes;
  return std::min(pipeline.tile, std::clamp<std::size_t>(std::bit_ceil(4096 / bytes), 64, 512));
}
/// Up to this size, it costs less to copy a whole tile than to copy its last elements apart.
constexpr std::size_t short_tile_bytes = 1024;
/// A tile whose indices are checked stays in the cache until its stages have run.
constexpr std::size_t max_checked_tile = 256;

/// The state of one thread. Its scratch holds the ports, the bases, the planes of the stages, the
/// blocks of staged outputs, and spare room for other blocks.
class Job {
 public:
  HWY_INLINE Job(const Walk& walk, std::span<std::byte> scratch)
      : walk_(walk),
        pipeline_(walk.pipeline),
        records_(for_isa(kernels::records, pipeline_.isa)),
        ports_(reinterpret_cast<std::byte**>(scratch.data())),
        bases_(ports_ + pipeline_.offsets.size()),
        spare_(scratch.subspan(pipeline_.address_bytes() + pipeline_.stage_bytes)),
        tile_stages_(pipeline_.stages.subspan(std::size_t{pipeline_.once} + pipeline_.fills)) {
    if (pipeline_.stage_bytes != 0)
      records_.offset(ports_, scratch.data() + pipeline_.address_bytes(), pipeline_.offsets);
    std::byte* const* origins = walk.origins;
    if (pipeline_.staged_bytes != 0) {
      for (std::size_t b = 0; b < base::first_in_memory; ++b) bases_[b] = origins[b];
      for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
        const Base& base = pipeline_.bases[b];
        get_base(b) = base.is_staged() ? take_block(spare_, pipeline_.tile * base.stride_bytes)
                                       : get_address(b, 0);
      }
      origins = bases_;
    }
    relocate(pipeline_.relocations, origins, 0);
    if (pipeline_.once + pipeline_.fills == 0) return;
    run_stages(pipeline_.stages.first(pipeline_.once), make_tile({0, 1}, 1));
    const std::size_t longest = std::min(pipeline_.tile, walk.count);
    run_stages(pipeline_.stages.subspan(pipeline_.once, pipeline_.fills),
               make_tile({0, longest}, longest));
  }

  HWY_INLINE void run_part(Range part) {
    const std::size_t end = part.first + part.count;
    const std::size_t lanes = pipeline_.lanes;
    const std::size_t tile_size =
        walk_.checks_indices ? std::min(pipeline_.tile, max_checked_tile) : pipeline_.tile;
    Range tile{part.first, 0};
    if (HWY_UNLIKELY(walk_.policy != CachePolicy::cached) && walk_.dependences == nullptr)
      tile.first = run_from_memory(part);
    for (; tile.first < end; tile.first += tile.count) {
      tile.count = std::min(tile_size, end - tile.first);
      if (HWY_UNLIKELY(walk_.dependences != nullptr))
        tile.count = walk_.dependences->for_tile(tile);

      // Planes that stages take where they lie must hold whole vectors.
      bool is_copied = false;
      if (const std::size_t rest = tile.count & (lanes - 1);
          rest != 0 && pipeline_.plane_bytes != 0) {
        const bool overlaps = pipeline_.may_repeat && part.count >= lanes;
        const std::size_t bytes = (tile.count - rest + lanes) * pipeline_.plane_bytes;
        if (tile.count > lanes && (overlaps || bytes > std::min(short_tile_bytes, spare_.size()))) {
          tile.count -= rest;
        } else if (tile.count < lanes && overlaps) {
          tile = {end - lanes, lanes};
        } else {
          is_copied = true;
        }
      }
      if (!may_run(tile)) return;
      if (is_copied) {
        run_on_copies(tile);
      } else {
        // A new job is relocated to element 0.
        if (tile.first != 0 || has_moved_) relocate_moving(walk_.origins, tile.first);
        run_stages(tile_stages_, make_tile(tile, end - tile.first));
      }
      if (pipeline_.staged_bytes != 0) copy_staged(tile);
    }
  }

 private:
  static HWY_INLINE std::byte* take_block(std::span<std::byte>& spare, std::size_t bytes) {
    return std::exchange(spare, spare.subspan(bytes + block_padding_bytes)).data() +
           cache_line_bytes;
  }

  [[nodiscard]] HWY_INLINE kernels::Tile make_tile(Range tile, std::size_t available) const {
    return {ports_,     tile.count, (tile.count + pipeline_.lanes - 1) & (0 - pipeline_.lanes),
            tile.first, available,  walk_.context.is_rounding_directed};
  }

  HWY_INLINE static void run_stages(std::span<const Stage> stages, const kernels::Tile& tile) {
    for (const Stage& stage : stages) stage.kernel(stage, tile);
  }

  /// False once any job has met an index that is out of range.
  [[nodiscard]] HWY_INLINE bool may_run(Range tile) const {
    if (HWY_LIKELY(!walk_.checks_indices)) return true;
    std::atomic<bool>& is_stopped = walk_.context.is_stopped;
    if (is_stopped.load(std::memory_order_relaxed)) return false;
    if (are_deferred_indices_valid(walk_.context.run, tile)) return true;
    is_stopped.store(true, std::memory_order_relaxed);
    return false;
  }

  /// Where the stages find base `b` in a tile that has blocks.
  [[nodiscard]] HWY_INLINE std::byte*& get_base(std::size_t b) const {
    return bases_[base::first_in_memory + b];
  }

  [[nodiscard]] HWY_INLINE std::byte* get_address(std::size_t b, std::size_t element) const {
    return walk_.origins[base::first_in_memory + b] + element * pipeline_.bases[b].stride_bytes;
  }

  HWY_INLINE void relocate(std::span<const Relocation> relocations, std::byte* const* bases,
                           std::size_t element) const {
    std::byte** const ports = ports_;
    for (const auto& [port_index, port, stride_bytes] : relocations)
      ports[port_index] = bases[port.base] + port.offset_bytes + element * stride_bytes;
  }
  HWY_INLINE void relocate_moving(std::byte* const* bases, std::size_t element = 0) {
    relocate(pipeline_.relocations.first(pipeline_.moving_relocation_count), bases, element);
    has_moved_ = true;
  }

  HWY_INLINE void copy_staged(Range tile) const {
    for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
      const Base& base = pipeline_.bases[b];
      if (base.is_staged())
        records_.copy(get_address(b, tile.first), get_base(b), tile.count * base.stride_bytes);
    }
  }

  /// Runs a tile on padded copies of the planes in memory.
  HWY_NOINLINE void run_on_copies(Range range) {
    const kernels::Tile tile = make_tile(range, range.count);
    std::byte* block = spare_.data();
    for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
      const Base& base = pipeline_.bases[b];
      if (!base.is_staged()) get_base(b) = get_address(b, range.first);
      if (!base.is_plane()) continue;
      const std::size_t padded_bytes =
          tile.padded_count * std::max(base.stride_bytes, kernels::word_bytes);
      if (base.is_read)
        records_.pad(block, get_base(b), range.count * base.stride_bytes, padded_bytes);
      get_base(b) = std::exchange(block, block + padded_bytes);
    }
    relocate_moving(bases_);
    run_stages(tile_stages_, tile);
    for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
      const Base& base = pipeline_.bases[b];
      if (base.kind == Base::Kind::plane_out)
        records_.copy(get_address(b, range.first), get_base(b), range.count * base.stride_bytes);
    }
  }

  /// Prefetches `range` of every base into L2, so that the bus works while the stages compute. An
  /// output that is not streamed counts too, since a store that misses holds up all after it.
  HWY_INLINE void prefetch_range(Range range, bool is_streaming) const {
    for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
      const std::size_t stride_bytes = pipeline_.bases[b].stride_bytes;
      if (is_streaming && pipeline_.bases[b].is_filled()) continue;
      const std::byte* const start = get_address(b, range.first);
      const std::size_t step =
          stride_bytes > 2 * cache_line_bytes ? stride_bytes : cache_line_bytes;
      for (std::size_t at = 0; at < range.count * stride_bytes; at += step)
        kernels::prefetch<kernels::Level::second>(start + at);
    }
  }

  /// Gives each filled output a block of `count` elements, and shortens `count` until they fit.
  /// False if they cannot be streamed.
  bool assign_stream_blocks(std::size_t& count) const {
    std::size_t block_count = 0;
    for (const Base& base : pipeline_.bases)
      block_count += base.is_filled() && !base.is_staged() ? 1 : 0;
    const auto fits = [&] {
      return count * (pipeline_.filled_bytes - pipeline_.staged_bytes) +
                 block_count * block_padding_bytes <=
             spare_.size();
    };
    while (count > kernels::most_lanes && !fits()) count -= kernels::most_lanes;
    const auto ends_within_line = [&](const Base& base) {
      return base.is_filled() && count * base.stride_bytes % cache_line_bytes != 0;
    };
    if (!fits() || std::ranges::any_of(pipeline_.bases, ends_within_line)) return false;
    std::span<std::byte> spare = spare_;
    for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
      const Base& base = pipeline_.bases[b];
      if (base.is_filled() && !base.is_staged())
        get_base(b) = take_block(spare, count * base.stride_bytes);
    }
    return true;
  }

  /// Runs the whole tiles of a part but the last two, and returns their end.
  HWY_NOINLINE std::size_t run_from_memory(Range part) {
    std::size_t count = choose_memory_tile(pipeline_);
    const bool is_streaming = walk_.policy == CachePolicy::streamed &&
                              pipeline_.filled_bytes != 0 && pipeline_.lanes > 1 &&
                              assign_stream_blocks(count);
    const std::size_t end = part.first + (std::max<std::size_t>(part.count / count, 2) - 2) * count;
    const std::size_t stage_count = std::max<std::size_t>(tile_stages_.size(), 1);
    const std::size_t share = std::max((count + stage_count - 1) / stage_count, std::size_t{4});
    std::size_t first = part.first;
    for (; first < end && may_run({first, count}); first += count) {
      for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
        const Base& base = pipeline_.bases[b];
        if (!(is_streaming ? base.is_filled() : base.is_staged()))
          get_base(b) = get_address(b, first);
      }
      relocate_moving(bases_);
      const kernels::Tile tile = make_tile({first, count}, 2 * count);
      for (std::size_t s = 0; s < tile_stages_.size(); ++s) {
        if (s * share < count) prefetch_range({first + 2 * count + s * share, share}, is_streaming);
        tile_stages_[s].kernel(tile_stages_[s], tile);
      }
      if (is_streaming) {
        stream_out({first, count}, first == part.first, first + count == end);
      } else if (pipeline_.staged_bytes != 0) {
        copy_staged({first, count});
      }
    }
    if (is_streaming) kernels::fence_streaming_stores();
    return first;
  }

  /// Sends off whole lines, wherever the output starts. What a tile leaves of its last line moves
  /// in front of the block, and goes with the next tile.
  HWY_INLINE void stream_out(Range tile, bool is_first, bool is_last) const {
    for (std::size_t b = 0; b < pipeline_.bases.size(); ++b) {
      if (!pipeline_.bases[b].is_filled()) continue;
      const std::size_t bytes = tile.count * pipeline_.bases[b].stride_bytes;
      std::byte* const block = get_base(b);
      std::byte* const to = get_address(b, tile.first);
      const std::size_t left = reinterpret_cast<std::uintptr_t>(to) % cache_line_bytes;
      const std::size_t skipped = is_first && left != 0 ? cache_line_bytes : 0;
      if (skipped != 0) records_.copy(to, block, cache_line_bytes - left);
      records_.stream(to + skipped - left, block + skipped - left, bytes - skipped);
      if (left == 0) continue;
      if (is_last) records_.copy(to + bytes - left, block + bytes - left, left);
      records_.copy(block - cache_line_bytes, block + bytes - cache_line_bytes, cache_line_bytes);
    }
  }

  const Walk& walk_;
  const Pipeline& pipeline_;
  const kernels::Records& records_;
  std::byte** ports_;
  std::byte** bases_;
  std::span<std::byte> spare_;
  std::span<const Stage> tile_stages_;
  bool has_moved_ = false;
};

void run_job(const Walk& walk, Parts& parts, std::span<std::byte> scratch) {
  Range part;
  if (!parts.take(part)) return;
  Job job(walk, scratch);
  do {
    job.run_part(part);
  } while (parts.take(part));
}

template <std::size_t Bytes>
HWY_NOINLINE void run_on_stack(const Walk& walk, Parts& parts) {
  alignas(cache_line_bytes) std::byte scratch[Bytes];
  run_job(walk, parts, scratch);
}

}  // namespace

std::size_t large_bytes() {
  // A virtual machine may report the caches of all its host's cores, of which it reaches a few.
  constexpr std::size_t usual = std::size_t{32} << 20U;
#ifdef _SC_LEVEL3_CACHE_SIZE
  static const auto reported =
      static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), 0L));
#else
  constexpr std::size_t reported = 0;
#endif
  return (reported == 0 || reported > 2 * usual ? usual : reported) / 4 * 3;
}

void walk_tiles(const Walk& walk, Parts& parts) {
  if (std::byte* const heap = walk.origins[base::scratch]) {
    run_job(walk, parts, {heap, walk.pipeline.scratch_bytes});
  } else if (walk.pipeline.has_loops) {
    run_on_stack<outer_scratch_bytes>(walk, parts);
  } else {
    run_on_stack<scratch_bytes>(walk, parts);
  }
}

}  // namespace mulcast::dispatch
