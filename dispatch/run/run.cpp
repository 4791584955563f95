#include "dispatch/run/run.hpp"

#include "dispatch/run/binding.hpp"
#include "dispatch/run/hierarchy.hpp"
#include "dispatch/run/validation.hpp"
#include "dispatch/textures/cache.hpp"
#include "kernels/common/cache.hpp"

#include <algorithm>
#include <format>
#include <memory>

namespace mulcast::dispatch {
namespace {

using kernels::cache_line_bytes;

/// How many elements of `range` come before one that starts a line of the output, since vectors
/// that straddle lines cost a fifth. It is 0 if none does, or if that would not repay a second
/// start.
HWY_INLINE std::size_t count_unaligned_head(const Run& run, Range range) {
  const Base& out = run.plan.aligned;
  const std::size_t stride = out.stride_bytes;
  if (range.count * stride < short_bytes || range.count < cache_line_bytes) return 0;
  const auto start = reinterpret_cast<std::uintptr_t>(origin_of(out, *run.buffers[out.view]) +
                                                      range.first * stride);
  const std::size_t power_of_two = std::min(stride & (0 - stride), cache_line_bytes);
  if ((start & (power_of_two - 1)) != 0) return 0;  // no stride changes these bits
  std::size_t head = 0;
  while ((start + head * stride) % cache_line_bytes != 0) ++head;
  return head;
}

HWY_INLINE CachePolicy choose_cache_policy(const Run& run) {
  const std::size_t bytes = run.count * run.plan.scalars * run.plan.element_bytes;
  if (bytes < (std::size_t{1} << 20U) || bytes < large_bytes()) return CachePolicy::cached;
  return run.plan.in_place ? CachePolicy::prefetched : CachePolicy::streamed;
}

/// Threads take each long stretch of independent elements, and this thread all between those.
HWY_NOINLINE void compute_in_order(const Run& run, const BoundPipeline& pipeline, Range rest,
                                   const Options& options) {
  const Plan& plan = run.plan;
  const Dependences dependences{plan.rules, run.buffers};
  const Dependences* const in_tiles =
      std::ranges::any_of(plan.rules, &IndexRule::orders_reads) ? &dependences : nullptr;
  const CachePolicy policy = std::min(choose_cache_policy(run), CachePolicy::prefetched);
  std::size_t serial_count = 0;
  while (pays_for_threads(rest.count - serial_count, plan.element_picoseconds, options)) {
    const std::size_t first = rest.first + serial_count;
    const std::size_t count = dependences.for_threads({first, rest.count - serial_count});
    if (pays_for_threads(count, plan.element_picoseconds, options)) {
      pipeline.walk({rest.first, serial_count}, 0, 0, serial, policy, in_tiles);
      pipeline.walk({first, count}, 0, plan.element_picoseconds, options, policy);
      rest = {first + count, rest.count - std::exchange(serial_count, 0) - count};
    } else {
      // Elements that depend on their neighbors are not worth a test each.
      constexpr std::size_t min_step = 256;
      serial_count = std::min(serial_count + std::max(count, min_step), rest.count);
    }
  }
  pipeline.walk(rest, 0, 0, serial, policy, in_tiles);
}

/// Long ranges run as sorted elements do. The short ones between them share the set-up of one job.
HWY_NOINLINE void compute_ranges(const Run& run, const BoundPipeline& pipeline,
                                 std::span<const Range> ranges, const Options& options) {
  constexpr std::size_t max_short_count = 1024;
  const Dependences dependences{run.plan.rules, run.buffers};
  const bool cuts_tiles = std::ranges::any_of(run.plan.rules, &IndexRule::orders_reads);
  for (auto first = ranges.begin(); first != ranges.end();) {
    const auto long_range = std::find_if(first, ranges.end(),
                                         [](Range range) { return range.count > max_short_count; });
    pipeline.walk_list({first, long_range}, std::min(max_short_count, run.range.count),
                       cuts_tiles ? &dependences : nullptr);
    if (long_range == ranges.end()) return;
    compute_in_order(run, pipeline, *long_range, options);
    first = long_range + 1;
  }
}

HWY_NOINLINE void compute(Context& context, kernels::Extremes* extremes = nullptr) {
  const Run& run = context.run;
  const Plan& plan = run.plan;
  const BoundPipeline pipeline(*plan.pipeline, context, extremes);
  const Options& options = plan.staging_bytes != 0 ? serial : run.options;
  const Range all{run.range.first * plan.scalars, run.range.count * plan.scalars};
  if (HWY_UNLIKELY(plan.is_ordered)) {
    return context.has_unsorted_parents
               ? compute_ranges(run, pipeline, *context.sorted_ranges, options)
               : compute_in_order(run, pipeline, all, options);
  }
  pipeline.walk(all, count_unaligned_head(run, all), plan.element_picoseconds, options,
                choose_cache_policy(run), nullptr, context.defers_indices);
}

HWY_NOINLINE void store_bounds(Context& context, kernels::Extremes* extremes) {
  BoundPipeline(*context.run.plan.finish, context, extremes).walk({0, 1}, 0, 0, serial);
}

HWY_NOINLINE void compute_with_bounds(Context& context) {
  const MinMaxAccumulator extrema(context.run.plan.extremum_count);
  if (context.run.range.count > 0) compute(context, extrema.data());
  store_bounds(context, extrema.data());
}

HWY_NOINLINE void launch_in_parts(const Run& run) {
  const Plan& plan = run.plan;
  const bool is_streaming = choose_cache_policy(run) == CachePolicy::streamed;
  for_each_part(run.range, count_unaligned_head(run, run.range), plan.element_picoseconds,
                run.options, [&](Parts& parts) MULCAST_ALWAYS_INLINE {
                  for (Range part; parts.take(part);)
                    launch(plan.launch, run.buffers, part, is_streaming);
                  if (is_streaming) kernels::fence_streaming_stores();
                });
}

/// For the plans that need more than their stages: textures, a staging buffer, or indices.
HWY_NOINLINE Status validate_and_compute(Context& context) {
  const Run& run = context.run;
  const Plan& plan = run.plan;
  std::unique_ptr<TextureCache> textures;
  if (plan.finds_textures)
    context.textures = (textures = std::make_unique<TextureCache>(run.options)).get();
  std::unique_ptr<std::byte[]> staging;
  if (plan.staging_bytes != 0)
    context.staging =
        (staging = std::make_unique_for_overwrite<std::byte[]>(plan.staging_bytes)).get();

  // A tile with an index out of range stops a deferred run. That index may have the weight 0, so
  // the run then starts again with the full check, which it cannot do in place.
  context.defers_indices = run.options.defer_index_check && plan.pipeline != nullptr &&
                           !plan.in_place && !plan.is_ordered && !plan.finds_textures;
  while (true) {
    if (Status status = validate_run(context, context.defers_indices); !status.ok()) return status;
    std::vector<Range> sorted_ranges;
    if (HWY_UNLIKELY(context.has_unsorted_parents)) {
      if (Status status = sort_hierarchy(run, sorted_ranges); !status.ok()) return status;
      context.sorted_ranges = &sorted_ranges;
    }
    if (plan.finish != nullptr) {
      compute_with_bounds(context);
    } else if (run.range.count != 0) {
      plan.pipeline != nullptr ? compute(context) : launch_in_parts(run);
    }
    if (!std::exchange(context.defers_indices, false) ||
        !context.is_stopped.load(std::memory_order_relaxed))
      return {};
  }
}

}  // namespace

Status run_in_parts(const Run& run) {
  const Plan& plan = run.plan;
  const MaskedExceptions masked;
  Context context{run, masked.is_rounding_directed()};
  if (!plan.rules.empty() || HWY_UNLIKELY(plan.finds_textures || plan.staging_bytes != 0 ||
                                          plan.finish != nullptr || run.range.count == 0)) {
    return validate_and_compute(context);
  }
  plan.pipeline != nullptr ? compute(context) : launch_in_parts(run);
  return {};
}

Status check_range(Heading heading, Range range, std::size_t count) {
  if (range.first <= count && range.count <= count - range.first) return {};
  return heading.fail(Error::count,
                      std::format("range.first {} + range.count {} exceeds the element count {}",
                                  range.first, range.count, count));
}

}  // namespace mulcast::dispatch
