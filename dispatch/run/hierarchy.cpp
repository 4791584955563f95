#include "dispatch/run/hierarchy.hpp"

#include "dispatch/check/indices.hpp"

#include <algorithm>
#include <expected>
#include <format>
#include <numeric>
#include <span>

namespace mulcast::dispatch {
namespace {

/// The parents of one step. Elements count from the start of the range.
struct ParentList {
  const IndexRule* rule;
  kernels::Stream indices;
  std::size_t first;

  /// Returns the count of the range or more for a root, and for a parent outside the range.
  [[nodiscard]] std::uint64_t get_parent(std::size_t element) const {
    return with_indices(indices, rule->index_bytes, rule->is_signed, [&](const auto& index_at) {
      return static_cast<std::uint64_t>(index_at(first + element)) - first;
    });
  }
};

struct Cycle {
  std::size_t element;
  std::size_t parent;
};

/// Returns the sweep of each element: how many links on its longest path to a root lead to a higher
/// index. Sweep 0 runs first, and each sweep runs in ascending order, so elements that are sorted
/// among themselves stay consecutive. The parents {2, 2, -1, 2, 0} give {1, 1, 0, 0, 1}.
std::expected<std::vector<std::size_t>, Cycle> assign_sweeps(std::span<const ParentList> lists,
                                                             std::size_t count) {
  constexpr std::size_t unvisited = SIZE_MAX;
  constexpr std::size_t on_stack = SIZE_MAX - 1;
  std::vector<std::size_t> sweeps(count, unvisited);
  std::vector<std::size_t> descendants;
  for (std::size_t element = 0; element < count;) {
    std::size_t sweep = 0;
    std::size_t pending_parent = unvisited;
    sweeps[element] = on_stack;
    for (const ParentList& list : lists) {
      if (const std::uint64_t index = list.get_parent(element); index < count) {
        const auto parent = static_cast<std::size_t>(index);
        if (sweeps[parent] == on_stack) return std::unexpected(Cycle{element, parent});
        if (sweeps[parent] == unvisited) pending_parent = parent;
        sweep = std::max(sweep, sweeps[parent] + (parent > element ? 1 : 0));
      }
    }
    if (pending_parent != unvisited) {
      descendants.push_back(std::exchange(element, pending_parent));
      continue;
    }
    sweeps[element] = sweep;
    if (descendants.empty()) {
      while (element < count && sweeps[element] != unvisited) ++element;
    } else {
      element = descendants.back();
      descendants.pop_back();
    }
  }
  return sweeps;
}

/// A counting sort of the maximal ranges of one sweep. `first` is the index of `sweeps[0]`.
std::vector<Range> sort_by_sweep(std::span<const std::size_t> sweeps, std::size_t first) {
  const auto for_each_range = [&](const auto& visit) {
    for (std::size_t start = 0, end = 0; start < sweeps.size(); start = end) {
      while (end < sweeps.size() && sweeps[end] == sweeps[start]) ++end;
      visit(sweeps[start], Range{first + start, end - start});
    }
  };
  std::vector<std::size_t> offsets(std::ranges::max(sweeps) + 2);
  for_each_range([&](std::size_t sweep, Range /*range*/) { ++offsets[sweep + 1]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Range> ranges(offsets.back());
  for_each_range([&](std::size_t sweep, Range range) { ranges[offsets[sweep]++] = range; });
  return ranges;
}

/// Names the step whose own parents have a cycle, or else says that the steps disagree.
Status report_cycle(std::span<const ParentList> lists, Range range) {
  for (const ParentList& list : lists) {
    const auto sweeps = assign_sweeps({&list, 1}, range.count);
    if (sweeps) continue;
    return list.rule->heading.fail(
        Error::index,
        std::format("{} has the parent {} at element {}, which closes a cycle", list.rule->operand,
                    range.first + sweeps.error().parent, range.first + sweeps.error().element));
  }
  return lists.back().rule->heading.fail(
      Error::index,
      "no order of the elements puts the parents of all steps first; use a pass for each "
      "hierarchy");
}

/// Fails for a lookup that needs the elements in ascending order.
Status check_reordering(const IndexRule& rule) {
  const bool is_scatter = rule.kind == Lookup::Kind::indexed && rule.orders_writes;
  if (!is_scatter && rule.kind != Lookup::Kind::repeated) return {};
  return rule.heading.fail(
      Error::index,
      std::format("{} is {}, so each parent must precede its child; {}", rule.operand,
                  is_scatter ? "indexed" : "repeated by a batch of counts",
                  is_scatter ? "write it in a second pass" : "use segmented or indexed"));
}

}  // namespace

Status validate_parents(const Run& run, const IndexRule& rule, bool& is_unsorted) {
  if (run.range.count == 0) return {};
  return with_indices(rule.in(run.buffers), [&](const auto& parent_of) {
    const std::size_t end = run.range.first + run.range.count;
    for (std::size_t i = run.range.first; i < end; ++i) {
      if (HWY_LIKELY(parent_of(i) < static_cast<std::int64_t>(i))) continue;
      const auto parent = static_cast<std::uint64_t>(parent_of(i));
      if (parent >= run.count) return rule.out_of_range(run.buffers, parent, i);
      is_unsorted |= parent < end;
    }
    return Status();
  });
}

Status sort_hierarchy(const Run& run, std::vector<Range>& ranges) {
  std::vector<ParentList> lists;
  for (const IndexRule& rule : run.plan.rules) {
    if (rule.kind == Lookup::Kind::parent)
      lists.push_back({&rule, index_stream(rule.in(run.buffers)), run.range.first});
  }
  const auto sweeps = assign_sweeps(lists, run.range.count);
  if (!sweeps) return report_cycle(lists, run.range);
  for (const IndexRule& rule : run.plan.rules) {
    if (Status status = check_reordering(rule); !status.ok()) return status;
  }
  ranges = sort_by_sweep(*sweeps, run.range.first);
  return {};
}

}  // namespace mulcast::dispatch
