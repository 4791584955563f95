#include "dispatch/check/view_groups.hpp"

#include "dispatch/check/memory.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

struct Group {
  /// Of the first record while views are added, and then of all records.
  Interval extent;
  /// How far the views of one record may spread: its stride. A single value or a list of planes
  /// counts as one record, so that only identical views join it.
  std::size_t record_bytes;
  /// The count and the kind that all its views have.
  std::uint64_t shape;
  std::uintptr_t anchor;  ///< The `Buffer::data` of its first view.
  std::size_t record_count;
  bool is_written;
};

/// Finds the extent of planes, if they ascend, which proves that they do not overlap.
HWY_NOINLINE Interval measure_ascending_planes(const Buffer& buffer, std::size_t component_bytes) {
  Interval extent;
  for (std::size_t p = 0; p < buffer.plane_count && buffer.data != nullptr; ++p) {
    Interval plane;
    const Error error =
        measure_records(buffer.plane(p), buffer.count, component_bytes, component_bytes, plane);
    if (error != Error::none || plane.begin < extent.end) return {};
    extent = {std::min(extent.begin, plane.begin), plane.end};
  }
  return extent;
}

bool are_outputs_separate(std::span<Group> groups, std::span<const Interval> variables) {
  for (Group& group : groups) {
    const std::uint64_t rest_bytes = std::uint64_t{group.record_count - 1} * group.record_bytes;
    if (rest_bytes > UINTPTR_MAX - group.extent.end) return false;
    group.extent.end += static_cast<std::uintptr_t>(rest_bytes);
  }
  for (const Group& written : groups) {
    if (!written.is_written) continue;
    for (const Group& other : groups) {
      if (other.extent.meets(written.extent) && &other != &written) return false;
    }
    for (const Interval& variable : variables) {
      if (variable.meets(written.extent)) return false;
    }
  }
  return true;
}

}  // namespace

bool group_views(std::span<const ViewSummary> views, const Buffer* const* buffers,
                 std::size_t count, std::span<const Interval> variables, std::uint64_t* signature) {
  using Kind = ViewSummary::Kind;
  if (count == 0) return false;
  ShortList<Group, 32> storage;
  Group* const groups = storage.append(views.size()).data();
  std::size_t group_count = 0;
  for (const ViewSummary& view : views) {
    const Buffer& buffer = **buffers++;
    const auto address = reinterpret_cast<std::uintptr_t>(buffer.data);
    Interval first{address, address + view.size_bytes};
    std::size_t record_bytes = buffer.stride_bytes;
    std::size_t record_count = buffer.count;
    if (view.kind == Kind::uniform) {
      record_bytes = view.size_bytes;
    } else if (view.kind == Kind::no_memory) {
      *signature++ = 0;
      continue;
    } else if (HWY_UNLIKELY(view.kind == Kind::unusual ||
                            buffer.count != get_expected_count(view, count) ||
                            buffer.count - 1 >= INT32_MAX)) {
      return false;
    } else if (HWY_UNLIKELY(view.kind == Kind::planes)) {
      first = measure_ascending_planes(buffer, view.size_bytes);
      record_bytes = first.end - first.begin;
      record_count = 1;
    }
    if (HWY_UNLIKELY(first.begin - 1 >= first.end))
      return false;  // null, wrapped around or not valid

    const std::uint64_t shape =
        std::uint64_t{buffer.count} << 8U | static_cast<std::uint8_t>(view.kind);
    std::size_t index = 0;
    for (; index < group_count; ++index) {
      Group& group = groups[index];
      if (group.record_bytes != record_bytes || group.shape != shape) continue;
      const Interval joint{std::min(group.extent.begin, first.begin),
                           std::max(group.extent.end, first.end)};
      if (joint.end - joint.begin > record_bytes ||
          (view.kind == Kind::planes && group.anchor != address))
        continue;
      group.extent = joint;
      break;
    }
    Group& group = groups[index];
    if (index == group_count) {
      group = {first, record_bytes, shape, address, record_count, false};
      ++group_count;
    }
    group.is_written |= is_written(view.role);
    // The overlap rules are weaker for a single element, so the signature says which views have
    // one.
    *signature++ = std::uint64_t{address - group.anchor} << 32U |
                   (buffer.count == 1 ? 1U << 16U : 0) | (index + 1);
  }
  return are_outputs_separate({groups, group_count}, variables);
}

}  // namespace mulcast::dispatch
