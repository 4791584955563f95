#include "dispatch/check/between_steps.hpp"

#include "dispatch/types/aggregate.hpp"

#include <algorithm>
#include <format>
#include <tuple>

namespace mulcast::dispatch {
namespace {

bool is_uniform(const Operand& operand) {
  return operand.view.buffer.layout == Layout::uniform && operand.role != Role::table;
}

/// `other` belongs to another step than `out`, and their extents meet.
Status check_pair(Steps steps, const Operand& out, const Operand& other, Sharing& sharing) {
  if (is_uniform(other)) {
    sharing.covers_uniform = true;
    return check_read_after_write(steps, out, other);
  }
  const std::optional<Aliasing> aliasing =
      aliasing_of(other.view, out.view, Tolerance::same_element);
  const bool by_element = follows_elements(out.role) && follows_elements(other.role);
  if (aliasing && (by_element || aliasing == Aliasing::none)) {
    sharing.aliasing = std::max(sharing.aliasing, *aliasing);
    return {};
  }
  return steps[out.step].fail(
      Error::overlap,
      std::format(
          "{} overlaps {} of step {}{}", out.name.text(), other.name.text(), other.step + 1,
          by_element
              ? " across elements"
              : ", and a table or a bound cannot be shared with another step that writes it"));
}

struct Placed : Strip {
  std::size_t view;
  std::size_t count;
  std::size_t region;
  bool follows_elements;
  bool is_written;
  bool has_whole_words;
  /// Uniforms may be copied one by one, so one can stand for another only if this is equal.
  std::size_t copied_as;
};

/// Gives `strips`, which lie in the same records, one anchor. Words are counted from the anchor, so
/// it is one whose numbers are whole words if there is any.
void anchor(std::span<const Placed> strips, Placements& placements, bool has_stride = true) {
  const auto found = std::ranges::find(strips, true, &Placed::has_whole_words);
  const Placed& first = found != strips.end() ? *found : strips.front();
  for (const Placed& strip : strips) {
    placements.by_view[strip.view][strip.plane] = {
        static_cast<std::uint16_t>(first.view), static_cast<std::uint32_t>(first.plane),
        static_cast<std::int64_t>(strip.start - first.start), has_stride};
  }
}

/// `strips` follow the elements, are sorted by address, and have one stride unless the count is 1.
Status group(std::span<const Placed> strips, std::size_t count, Placements& placements) {
  std::size_t first = 0;  // of the strips that share an anchor so far
  for (std::size_t begin = 0, end = 0; begin < strips.size(); begin = end) {
    // Strips whose first elements overlap must stay together, if one of them is written.
    const std::size_t stride_bytes = strips[begin].stride_bytes;
    std::uintptr_t reach = strips[begin].first.end;
    bool is_written = false;
    bool fits = true;
    for (end = begin; end < strips.size() && strips[end].first.begin < reach; ++end) {
      reach = std::max(reach, strips[end].first.end);
      is_written = is_written || strips[end].is_written;
      fits = fits && strips[end].stride_bytes == stride_bytes &&
             reach - strips[begin].first.begin <= stride_bytes;
    }
    if (strips[first].stride_bytes != stride_bytes || !fits ||
        reach - strips[first].first.begin > stride_bytes) {
      first = begin;
    }
    if (fits) {
      anchor(strips.subspan(first, end - first), placements);
      continue;
    }
    first = std::min(end, strips.size() - 1);
    if (count == 1) {
      anchor(strips.subspan(begin, end - begin), placements, false);
      placements.needs_count_of_one = true;
    } else if (is_written) {
      return {Error::overlap, "pass: operands that overlap each other reach into the next element"};
    } else {
      for (std::size_t i = begin; i < end; ++i) anchor(strips.subspan(i, 1), placements);
    }
  }
  return {};
}

}  // namespace

Status check_read_after_write(Steps steps, const Operand& out, const Operand& uniform) {
  if (uniform.step <= out.step || !uniform.extent.meets(out.extent) ||
      aliasing_of(uniform.view, out.view, Tolerance::same_element) == Aliasing::none) {
    return {};
  }
  return steps[uniform.step].fail(
      Error::overlap,
      std::format("{} is a single value, which is read before any step runs, but it overlaps {} of "
                  "step {}; use the value of a step with no output, or a second pass",
                  uniform.name.text(), out.name.text(), out.step + 1));
}

Status check_memory(Steps steps, std::size_t count, std::vector<Operand>& operands,
                    Sharing& sharing) {
  for (const Step& step : steps) {
    std::optional<Status> fault;
    MemoryCheck check(step, count, fault);
    if (!visit_views(step, check) || !check.finish()) return std::move(*fault);
    sharing.include(check.sharing());
    visit_views(step, [&](const Use& use) {
      Interval extent;
      if (count > 0 || use.role == Role::extreme) measure(use.view, false, extent);
      operands.push_back({use.view, &use.buffer, use.role, use.name, use.length,
                          static_cast<std::size_t>(&step - steps.data()), extent, 0,
                          use.extra_count});
      return true;
    });
  }
  for (const Operand& out : operands) {
    if (!is_written(out.role)) continue;
    for (const Operand& other : operands) {
      if (other.step == out.step || !other.extent.meets(out.extent)) continue;
      if (Status status = check_pair(steps, out, other, sharing); !status.ok()) return status;
    }
  }
  return {};
}

Result<Placements> place(std::span<const Operand> operands, std::size_t count) {
  Placements placements;
  std::vector<Placed> strips;
  for (const Operand& operand : operands) {
    const View& view = operand.view;
    const std::size_t number = placements.by_view.size();
    std::vector<Placement>& own_places = placements.by_view.emplace_back();
    for (std::size_t p = 0; p < std::max<std::size_t>(view.buffer.plane_count, 1); ++p) {
      own_places.push_back({static_cast<std::uint16_t>(number), static_cast<std::uint32_t>(p)});
    }
    if (!has_memory(view.buffer)) continue;
    const bool by_element = follows_elements(operand.role) && !is_uniform(operand);
    std::size_t copied_as = 0;
    if (is_uniform(operand))
      copied_as = detail::is_one_run(view.type) ? view.type.size_bytes() : ~number;
    const Strips own(view);
    for (const Strip& strip : own.sorted()) {
      strips.push_back({strip, number, view.buffer.count, operand.region, by_element,
                        is_written(operand.role), size_bytes(view.type.shape().component) >= 4,
                        copied_as});
    }
  }

  const auto kind = [count](const Placed& strip) {
    const bool any_stride = strip.follows_elements && count == 1;
    return std::tuple(strip.follows_elements, strip.region, any_stride ? 0 : strip.stride_bytes,
                      strip.count, strip.follows_elements ? 0 : strip.start, strip.copied_as);
  };
  std::ranges::sort(strips, {}, [&](const Placed& strip) {
    return std::tuple(kind(strip), strip.first.begin, strip.view);
  });
  for (auto begin = strips.begin(), end = begin; begin != strips.end(); begin = end) {
    end = std::find_if(begin, strips.end(),
                       [&](const Placed& strip) { return kind(strip) != kind(*begin); });
    if (!begin->follows_elements) {
      anchor({begin, end}, placements);
    } else if (Status status = group({begin, end}, count, placements); !status.ok()) {
      return status;
    }
  }
  return placements;
}

}  // namespace mulcast::dispatch
