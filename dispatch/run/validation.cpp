#include "dispatch/run/validation.hpp"

#include "dispatch/run/binding.hpp"
#include "dispatch/run/hierarchy.hpp"
#include "dispatch/textures/cache.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

bool is_deferrable(const IndexRule& rule) {
  return rule.kind == Lookup::Kind::indexed && !rule.is_forwarded && !rule.is_inner;
}

/// Whether the type of the indices can exceed the table at all.
bool can_exceed(const IndexRule& rule, std::uint64_t limit) {
  return limit >> (8U * rule.index_bytes) == 0;
}

/// The first element of `range` for which `fails(part)` holds, given that it does for the whole.
template <class Fails>
std::size_t find_first_failure(Range range, const Fails& fails) {
  while (range.count > 1) {
    const Range front{range.first, range.count / 2};
    range = fails(front) ? front : Range{range.first + front.count, range.count - front.count};
  }
  return range.first;
}

/// Whether some index of `range` is out of range, whatever its weight.
bool has_large_index(const Run& run, const IndexRule& rule, Range range) {
  // A scan that finds one stops after this many elements. The first chunk is short, since unused
  // influences often hold an invalid index throughout.
  constexpr std::size_t first_chunk_size = 256;
  constexpr std::size_t chunk_size = 8192;
  const std::uint64_t limit = rule.limit(run.buffers);
  if (range.count == 0 || !can_exceed(rule, limit)) return false;
  const auto exceeds = [&](Range part) {
    return find_max_index(rule, run.buffers, run.plan.isa, part) >= limit;
  };
  const std::size_t front_count = std::min(range.count, first_chunk_size);
  if (exceeds({range.first, front_count})) return true;
  if (front_count == range.count) return false;

  std::atomic<bool> is_found = false;
  const std::size_t element_picoseconds =
      16 * std::clamp<std::size_t>(run.buffers[rule.indices]->stride_bytes, 4,
                                   kernels::cache_line_bytes);
  for_each_part({range.first + front_count, range.count - front_count}, 0, element_picoseconds,
                run.options, [&](Parts& parts) {
                  for (Range part; parts.take(part);) {
                    for (std::size_t done = 0;
                         done < part.count && !is_found.load(std::memory_order_relaxed);
                         done += chunk_size) {
                      if (exceeds({part.first + done, std::min(chunk_size, part.count - done)}))
                        is_found.store(true, std::memory_order_relaxed);
                    }
                  }
                });
  return is_found.load(std::memory_order_relaxed);
}

HWY_NOINLINE Status report_large_index(const Run& run, const IndexRule& rule, Range range) {
  const auto find_max = [&](Range part) {
    return find_max_index(rule, run.buffers, run.plan.isa, part);
  };
  const std::size_t element = find_first_failure(
      range, [&](Range part) { return find_max(part) >= rule.limit(run.buffers); });
  return rule.out_of_range(run.buffers, find_max({element, 1}), element);
}

/// Follows each element's lookups as the pass itself will, and resolves its textures.
HWY_NOINLINE Status run_validation_pipeline(Context& context) {
  const Run& run = context.run;
  const Plan& plan = run.plan;
  MinMaxAccumulator max_indices(plan.rules.size());
  const BoundPipeline pipeline(*plan.validation, context, max_indices.data());
  const auto scan = [&](Range range) {
    max_indices.reset();
    pipeline.walk(range, 0, plan.element_picoseconds / 4 + 1,
                  plan.finds_textures ? serial : run.options);
  };
  scan(run.range);
  for (std::size_t r = 0; r < plan.rules.size(); ++r) {
    const IndexRule& rule = plan.rules[r];
    const auto get_max = [&] { return max_indices.data()[r].high.load(std::memory_order_relaxed); };
    const auto fails = [&] {
      return get_max() >= 0 && static_cast<std::uint64_t>(get_max()) >= rule.limit(run.buffers);
    };
    if (!fails()) continue;
    if (rule.is_inner && !rule.is_weighted) {
      const Range all{0, run.buffers[rule.indices]->count};
      if (has_large_index(run, rule, all)) return report_large_index(run, rule, all);
    }
    const std::size_t element =
        find_first_failure(run.range, [&](Range part) { return scan(part), fails(); });
    scan({element, 1});
    return rule.out_of_range(run.buffers, static_cast<std::uint64_t>(get_max()), element);
  }
  if (context.textures == nullptr || context.textures->status().ok()) return {};
  return plan.heading.fail(context.textures->status().error(),
                           context.textures->status().message());
}

}  // namespace

/// A plain scan settles most rules. The validation pipeline is for those that it cannot.
HWY_NOINLINE Status validate_run(Context& context, bool defers_indices) {
  const Run& run = context.run;
  bool needs_pipeline = run.plan.finds_textures;
  for (const IndexRule& rule : run.plan.rules) {
    if (rule.kind == Lookup::Kind::parent) {
      if (Status status = validate_parents(run, rule, context.has_unsorted_parents); !status.ok())
        return status;
    } else if (rule.kind == Lookup::Kind::segmented) {
      if (Status status = check_offsets(rule, run.buffers, run.count, run.range); !status.ok())
        return status;
    } else if (rule.kind != Lookup::Kind::indexed) {
      if (Status status = check_counts(rule, run.buffers, run.count); !status.ok()) return status;
    } else if (run.range.count != 0 && !(defers_indices && is_deferrable(rule))) {
      // Many short ranges must not each scan all of an inner lookup.
      const Range range = rule.is_inner ? Range{0, run.buffers[rule.indices]->count} : run.range;
      const bool is_short = run.range.count != run.count && run.range.count < range.count / 64;
      if (rule.is_forwarded || is_short) {
        needs_pipeline = true;
      } else if (has_large_index(run, rule, range)) {
        if (!rule.is_weighted) return report_large_index(run, rule, range);
        needs_pipeline = true;
      }
    }
  }
  return needs_pipeline && run.range.count > 0 ? run_validation_pipeline(context) : Status();
}

bool are_deferred_indices_valid(const Run& run, Range range) {
  return std::ranges::all_of(run.plan.rules, [&](const IndexRule& rule) {
    if (!is_deferrable(rule)) return true;
    const std::uint64_t limit = rule.limit(run.buffers);
    return !can_exceed(rule, limit) ||
           find_max_index(rule, run.buffers, run.plan.isa, range) < limit;
  });
}

}  // namespace mulcast::dispatch
