#include "dispatch/api/regions.hpp"

#include "dispatch/api/no_throw.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace mulcast::dispatch {
namespace {

using detail::Movable;

/// Whether the planes of `operand` are exactly those of `region`.
bool has_same_planes(const Operand& operand, const RegionReference& region) {
  const Buffer& buffer = *operand.buffer;
  const Type& type = operand.view.type;
  if (buffer.layout != region.buffer.layout || buffer.count != region.buffer.count ||
      buffer.plane_count != region.buffer.plane_count ||
      !(type.shape().is_numeric() || detail::is_one_run(type))) {
    return false;
  }
  for (std::size_t plane = 0; plane < buffer.plane_count; ++plane) {
    if (buffer.plane(plane) != region.buffer.plane(plane)) return false;
  }
  return true;
}

/// Records in `movable` that `operand` lies in its region.
Status add_operand(const Operand& operand, std::size_t region_index, Movable& movable) {
  const Buffer& buffer = *operand.buffer;
  const RegionReference& region = movable.region;
  const bool in_planes = buffer.layout == Layout::planes;
  movable.is_written = movable.is_written || is_written(operand.role);
  if ((in_planes || region.buffer.layout == Layout::planes) && !has_same_planes(operand, region)) {
    return make_region_error(
        Error::not_prepared, region_index,
        "holds planes, so it must be the very view of numbers that the steps use");
  }
  if (operand.view.type.has_objects()) movable.alignment_bytes = alignof(Texture);
  if (buffer.layout == Layout::uniform || operand.role == Role::extreme) {
    const std::size_t end_bytes =
        in_planes ? region.element_bytes
                  : operand.extent.end - reinterpret_cast<std::uintptr_t>(region.buffer.data);
    movable.least_bytes = std::max(movable.least_bytes, end_bytes);
    return {};
  }
  const std::size_t stride_bytes = in_planes ? region.element_bytes : buffer.stride_bytes;
  if (movable.stride_bytes != 0 &&
      (movable.stride_bytes != stride_bytes || movable.count != buffer.count)) {
    return make_region_error(
        Error::not_prepared, region_index,
        "holds batches with different strides or counts; list each as a buffer of its own");
  }
  if (stride_bytes < operand.view.type.size_bytes() && !in_planes) {
    return make_region_error(Error::stride, region_index,
                             "holds a batch whose stride is less than its size");
  }
  movable.stride_bytes = stride_bytes;
  movable.count = buffer.count;
  movable.firsts = {
      std::min(movable.firsts.begin, operand.extent.begin),
      std::max(movable.firsts.end, operand.extent.begin + operand.view.type.size_bytes())};
  movable.follows_elements = movable.follows_elements || follows_elements(operand.role);
  return {};
}

Status check_listed_region(const RegionReference& region, std::size_t region_index,
                           std::size_t pass_count, Interval& extent) {
  if (region.type != nullptr && detail::TypeMaker::is_missing(*region.type))
    return detail::out_of_memory();
  if (!has_memory(region.buffer) || region.buffer.count == 0 || pass_count == 0) {
    return make_region_error(Error::count, region_index,
                             "or the pass is empty, so nothing shows which operands lie in it");
  }
  if (region.element_bytes == 0) {
    return make_region_error(Error::stride, region_index,
                             "has element_bytes = 0, but an element has at least 1 byte");
  }
  if (region.element_bytes > std::size_t{std::numeric_limits<std::ptrdiff_t>::max()}) {
    return make_region_error(Error::overflow, region_index,
                             "has element_bytes = {}, which exceeds the address space",
                             region.element_bytes);
  }
  const Error error = measure_region(region, false, extent);
  return error == Error::none ? Status() : describe_region_error(error, region_index);
}

/// A listed container may be destroyed after `prepare`, so a run must not read it.
Status drop_listed_containers(std::span<const RegionReference> regions,
                              std::span<const Interval> extents, detail::PassPlan& made) {
  for (const detail::Followed& followed : made.list.followed) {
    if (!followed.is_repeat_count()) continue;
    const View count = make_repeat_count_view(followed);
    const RegionReference variable{count.buffer, count.type.size_bytes(), nullptr, false};
    Interval extent;
    measure_region(variable, false, extent);
    for (std::size_t r = 0; r < regions.size(); ++r) {
      if (!overlaps(regions[r], extents[r], variable, extent)) continue;
      return make_region_error(
          Error::not_prepared, r,
          "holds the repeat count of step {}, which cannot move with a buffer; pass a copy",
          followed.step_index + 1);
    }
  }
  made.list.keep_followed([&](const detail::Followed& followed) {
    const std::vector<Operand>& operands = made.checked.operands;
    const auto operand =
        std::ranges::find(operands, made.list.find_buffer(followed), &Operand::buffer);
    return operand == operands.end() || operand->region == 0;
  });
  return {};
}

}  // namespace

Status format_region_error(Error error, std::size_t region_index, std::string_view format,
                           std::format_args arguments) {
  return {error,
          std::format("pass: buffer {} {}", region_index + 1, std::vformat(format, arguments))};
}

Status describe_region_error(Error error, std::size_t region_index) {
  if (error == Error::memory) return detail::out_of_memory();
  if (error == Error::null) return make_region_error(error, region_index, "has a null pointer");
  if (error == Error::overlap) {
    return make_region_error(error, region_index, "has planes that overlap");
  }
  return make_region_error(error, region_index,
                           "has a size, a stride or a number of planes that is not valid");
}

Error measure_plane_region(const RegionReference& region, bool is_output, Interval& extent) {
  // The planes are measured as a vector of unsigned integers of their size.
  constexpr Component by_size[] = {Component::uint8, Component::uint16, Component::uint32,
                                   Component::uint32, Component::uint64};
  const Component component = by_size[std::min<std::size_t>(region.element_bytes / 2, 4)];
  const auto plane_count = static_cast<int>(std::min<std::size_t>(region.buffer.plane_count, 255));
  const Type type = detail::TypeMaker::basic(Shape::of(Class::vector, component, 1, plane_count));
  return measure_planes({type, region.buffer}, is_output, extent);
}

bool any_plane_overlaps(const MemoryExtent& a, const MemoryExtent& b) {
  if (a.buffer.layout != Layout::planes) {
    return b.buffer.layout != Layout::planes || any_plane_overlaps(b, a);
  }
  for (std::size_t p = 0; p < a.buffer.plane_count; ++p) {
    const auto begin = reinterpret_cast<std::uintptr_t>(a.buffer.plane(p));
    const Interval plane{begin, begin + a.buffer.count * a.component_bytes};
    if (plane.meets(b.extent) && any_plane_overlaps(b, {Buffer(), 0, plane})) return true;
  }
  return false;
}

Status assign_regions(std::span<const Region> listed, detail::PassPlan& made) {
  std::vector<RegionReference> regions;
  for (const Region& region : listed) regions.push_back(detail::make_reference(region));
  std::vector<Interval> extents(regions.size());
  for (std::size_t r = 0; r < regions.size(); ++r) {
    if (Status status = check_listed_region(regions[r], r, made.checked.count, extents[r]);
        !status) {
      return status;
    }
    for (std::size_t other = 0; other < r; ++other) {
      if (overlaps(regions[r], extents[r], regions[other], extents[other])) {
        return make_region_error(Error::overlap, r, "overlaps buffer {}", other + 1);
      }
    }
    made.movables.push_back({regions[r], listed[r].type, get_size_bytes(regions[r], extents[r])});
    made.movables.back().region.type = nullptr;
  }
  for (Operand& operand : made.checked.operands) {
    std::size_t r = 0;
    while (r < regions.size() && !overlaps(regions[r], extents[r], operand)) ++r;
    if (r == regions.size()) continue;
    if (operand.extent.begin < extents[r].begin || operand.extent.end > extents[r].end) {
      return make_region_error(Error::not_prepared, r, "holds only a part of {} of step {}",
                               operand.name.text(), operand.step + 1);
    }
    operand.region = r + 1;
    if (Status status = add_operand(operand, r, made.movables[r]); !status) return status;
  }
  if (Status status = drop_listed_containers(regions, extents, made); !status) return status;
  for (std::size_t r = 0; r < regions.size(); ++r) {
    if (!std::ranges::contains(made.checked.operands, r + 1, &Operand::region)) {
      return make_region_error(Error::not_prepared, r, "holds no operand of the pass");
    }
    Movable& movable = made.movables[r];
    const std::uintptr_t end = std::max(movable.firsts.end, extents[r].begin + movable.least_bytes);
    movable.has_fixed_size = movable.stride_bytes != 0 &&
                             regions[r].buffer.layout != Layout::planes &&
                             end - movable.firsts.begin > movable.stride_bytes;
  }
  return {};
}

}  // namespace mulcast::dispatch
