#include "dispatch/check/memory.hpp"

#include "dispatch/check/indices.hpp"
#include "dispatch/types/slots.hpp"

#include <format>
#include <span>

namespace mulcast::dispatch {
namespace {

/// Planes of components that have `bytes`, at a few instructions each. `ascending` stays true while
/// each starts after the one before ends.
HWY_INLINE Error measure_alike(std::span<const void* const> planes, std::size_t count,
                               std::size_t bytes, Interval& extent, bool& ascending) {
  constexpr std::size_t largest = std::numeric_limits<std::ptrdiff_t>::max();
  // The first test spares a division.
  if (count > largest / sizeof(Texture) && count > largest / bytes) return Error::overflow;
  if (planes.empty()) return Error::none;
  const std::size_t plane_bytes = count * bytes;
  std::uintptr_t lowest = std::min(extent.begin, reinterpret_cast<std::uintptr_t>(planes.front()));
  std::uintptr_t end = extent.end;
  for (const void* plane : planes) {
    const auto begin = reinterpret_cast<std::uintptr_t>(plane);
    if (HWY_UNLIKELY(begin + plane_bytes < begin)) return Error::overflow;
    if (HWY_LIKELY(begin >= end)) {
      end = begin + plane_bytes;
    } else {
      ascending = false;
      lowest = std::min(lowest, begin);
      end = std::max(end, begin + plane_bytes);
    }
  }
  extent = {lowest, end};
  return lowest == 0 ? Error::null : Error::none;
}

HWY_NOINLINE Error measure_mixed(const View& view, Interval& extent, bool& ascending) {
  if (detail::TypeMaker::is_missing(view.type)) return Error::memory;
  Error error = Error::none;
  const auto* planes = static_cast<const void* const*>(view.buffer.data);
  for_each_run(view.type,
               [&](std::size_t, std::size_t first, std::size_t count, std::size_t bytes) {
                 const std::span some(planes + first, count);
                 if (error == Error::none)
                   error = measure_alike(some, view.buffer.count, bytes, extent, ascending);
               });
  if (error != Error::none || !view.type.has_objects()) return error;
  for (std::size_t c = 0; c < view.type.shape().components; ++c) {
    const Slot slot = slot_of(view.type, c);
    if (slot.present && !is_numeric(slot.component) &&
        reinterpret_cast<std::uintptr_t>(planes[slot.plane]) % alignof(Texture) != 0) {
      return Error::alignment;
    }
  }
  return Error::none;
}

std::string format_memory_error(Error error, const View& view, const std::string& name) {
  const Buffer& buffer = view.buffer;
  const std::string type = view.type.name();
  const bool in_planes = buffer.layout == Layout::planes;
  switch (error) {
    case Error::count:
      return std::format("{} has {} planes but {} takes {}", name, buffer.plane_count, type,
                         view.type.plane_count());
    case Error::null:
      return std::format("{} has a null {} but a count of {}", name,
                         in_planes ? "plane" : "pointer", buffer.count);
    case Error::stride:
      return std::format("{} has a stride of {} bytes but {} takes {}, so its elements overlap{}",
                         name, buffer.stride_bytes, type, view.type.size_bytes(),
                         buffer.stride_bytes == 0
                             ? "; or it is an mdspan in which no extent has a stride of 1"
                             : "");
    case Error::alignment:
      return std::format("{} is misaligned: {} of {} need an alignment of {} bytes", name,
                         in_planes
                             ? "the planes"
                             : std::format("the address and the stride ({})", buffer.stride_bytes),
                         type, alignof(Texture));
    case Error::overlap:
      return std::format("two planes of {} overlap", name);
    case Error::memory:
      return "out of memory";
    default:
      return std::format("the size of {} overflows: {} elements of {}", name, buffer.count, type);
  }
}

/// The count that an input gives a pass, if it gives one.
std::optional<std::size_t> count_of(const Input& input) {
  const auto lookups = input.lookups();
  if (!lookups.empty() && lookups.back().kind == Lookup::Kind::repeated_evenly) {
    return length_of(input, lookups.size() - 1).count * lookups.back().indices.buffer.count;
  }
  if (!lookups.empty() && is_repetition(lookups.back().kind)) {
    const Indices& counts = lookups.back().indices;
    Interval extent;
    const bool readable = counts.width == 1 &&
                          counts.index_bytes == view_of(counts).type.size_bytes() &&
                          measure(view_of(counts), false, extent) == Error::none;
    if (!readable) return 1;
    if (lookups.back().kind == Lookup::Kind::repeated) {
      return total_of(counts, length_of(input, lookups.size() - 1).count).value_or(1);
    }
    if (counts.buffer.count == 0) return 1;
    const std::int64_t last_offset = with_indices(
        counts, [&](const auto& get_offset) { return get_offset(counts.buffer.count - 1); });
    return last_offset < 0 ? 1 : static_cast<std::size_t>(last_offset);
  }
  if (lookups.empty() && input.pose() != nullptr) {
    for (const Input& part : input.pose()->parts) {
      if (const auto count = count_of(part)) return count;
    }
    return std::nullopt;
  }
  const Buffer& length = length_of(input, lookups.size());
  return length.layout < Layout::uniform ? std::optional(length.count) : std::nullopt;
}

}  // namespace

Error measure_planes(const View& view, bool is_output, Interval& extent) {
  const Buffer& buffer = view.buffer;
  if (buffer.plane_count != view.type.plane_count()) return Error::count;
  if (buffer.data == nullptr) return Error::null;
  if (HWY_UNLIKELY(buffer.data == unallocated_planes)) return Error::memory;
  bool ascending = true;
  const Error error =
      view.type.shape().is_numeric()
          ? measure_alike({static_cast<const void* const*>(buffer.data), buffer.plane_count},
                          buffer.count, size_bytes(view.type.shape().component), extent, ascending)
          : measure_mixed(view, extent, ascending);
  const bool collide = error == Error::none && is_output && !ascending && planes_overlap(view);
  return collide ? Error::overlap : error;
}

std::size_t count_of(Steps steps) {
  for (const Step& step : steps) {
    if (step.out != nullptr && step.high == nullptr) return step.out->count();
  }
  for (const Step& step : steps) {
    for (const Input* input : step.get_inputs()) {
      if (const auto count = input != nullptr ? count_of(*input) : std::nullopt) return *count;
    }
  }
  return 1;
}

void note_fault(const Step& step, Error error, const View& view, Name name,
                std::optional<Status>& fault) {
  fault = step.fail(error, format_memory_error(error, view, name.text()));
}

void note_count(const Step& step, std::size_t count, std::size_t given, Name name,
                std::size_t expected, std::optional<Status>& fault) {
  const char* other = step.number == 0 && step.high == nullptr ? "out has " : "the pass has ";
  if (expected != count) other = "it needs ";
  fault = step.fail(Error::count, std::format("{} has {} elements but {}{}", name.text(), given,
                                              other, expected));
}

Sharing sharing_of(const Step& step, const View& view, Role role, Name name,
                   std::optional<Status>& fault) {
  if (role == Role::read && view.buffer.layout == Layout::uniform) return {Aliasing::none, true};
  const Output& out = *step.out;
  const auto is_table_of = [&](const Input* input) {
    return input != nullptr && &input->view() == &view &&
           (is_parent(input) || shares_indices(*input, out));
  };
  const bool may_be_in_place = role == Role::read
                                   ? step.high == nullptr && !out.indices()
                                   : std::ranges::any_of(step.get_inputs(), is_table_of);
  const Buffer& written = out.view().buffer;
  const bool same_records = view.buffer.layout == Layout::strided && view.buffer == written;
  std::optional<Aliasing> aliasing = same_records && may_be_in_place
                                         ? Aliasing::in_place
                                         : aliasing_of(view, out.view(), Tolerance::same_start);
  if (aliasing == Aliasing::none && step.high != nullptr && role != Role::extreme) {
    aliasing = aliasing_of(view, step.high->view(), Tolerance::same_start);
  }
  if (aliasing && (may_be_in_place || aliasing == Aliasing::none)) return {*aliasing};
  fault =
      step.fail(Error::overlap,
                (step.high != nullptr ? "low or high overlaps " : "out overlaps ") + name.text() +
                    "; it may share memory only as another attribute of one buffer, or in "
                    "place with an input");
  return {};
}

void check_parent_table(const Step& step, std::size_t count, std::optional<Status>& fault) {
  if (!is_parent(step.x) && !is_parent(step.y)) return;
  const Buffer& table = (is_parent(step.x) ? step.x : step.y)->view().buffer;
  if (step.out != nullptr && !step.out->indices() && table.count == count) {
    const Buffer& out = step.out->view().buffer;
    bool same = table.layout == out.layout && table.plane_count == out.plane_count;
    for (std::size_t p = 0; same && count > 0 && p < table.plane_count; ++p) {
      same = table.plane(p) == out.plane(p);
    }
    if (same && (table.layout == Layout::planes || table == out)) return;
  }
  fault = step.fail(Error::overlap, "the table of parent must be the output itself");
}

}  // namespace mulcast::dispatch
