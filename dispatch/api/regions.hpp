// The regions of a prepared pass: their extents, and the operands that lie in each.
#pragma once

#include "dispatch/api/prepared_plan.hpp"
#include "dispatch/types/aggregate.hpp"

#include <cstddef>
#include <format>
#include <span>
#include <string_view>

namespace mulcast::dispatch {

using detail::RegionReference;

Status format_region_error(Error error, std::size_t region_index, std::string_view format,
                           std::format_args arguments);

/// Returns "pass: buffer 2 " or the like, followed by the formatted cause.
template <class... Values>
HWY_NOINLINE Status make_region_error(Error error, std::size_t region_index,
                                      std::format_string<const Values&...> format,
                                      const Values&... values) {
  return format_region_error(error, region_index, format.get(), std::make_format_args(values...));
}

/// Returns the status for an `error` of `measure_region`.
Status describe_region_error(Error error, std::size_t region_index);

Error measure_plane_region(const RegionReference& region, bool is_output, Interval& extent);

/// Checks the memory of `region`, whose `element_bytes` is valid, and finds its extent.
HWY_INLINE Error measure_region(const RegionReference& region, bool is_output, Interval& extent) {
  const Buffer& buffer = region.buffer;
  if (buffer.count == 0) return Error::none;
  if (HWY_UNLIKELY(buffer.layout == Layout::planes)) {
    Interval plane_extent;  // A separate variable, so that `extent` can stay in registers.
    const Error error = measure_plane_region(region, is_output, plane_extent);
    extent = plane_extent;
    return error;
  }
  return measure_records(buffer.data, buffer.count, buffer.stride_bytes, region.element_bytes,
                         extent);
}

/// Returns the size of the extent of `region`, or of one of its planes.
inline std::size_t get_size_bytes(const RegionReference& region, const Interval& extent) {
  if (region.buffer.layout == Layout::planes) return region.buffer.count * region.element_bytes;
  return region.buffer.count == 0 ? 0 : extent.end - extent.begin;
}

/// The memory of a region or an operand.
struct MemoryExtent {
  const Buffer& buffer;
  std::size_t component_bytes;  ///< Used only for planes.
  Interval extent;
};

/// Other memory may lie between the planes of a buffer, so this compares each plane.
bool any_plane_overlaps(const MemoryExtent& a, const MemoryExtent& b);

HWY_INLINE bool overlaps(const RegionReference& a, Interval a_extent, const RegionReference& b,
                         Interval b_extent) {
  return HWY_UNLIKELY(a_extent.meets(b_extent)) &&
         any_plane_overlaps({a.buffer, a.element_bytes, a_extent},
                            {b.buffer, b.element_bytes, b_extent});
}

HWY_INLINE bool overlaps(const RegionReference& region, Interval extent, const Operand& operand) {
  if (HWY_LIKELY(!extent.meets(operand.extent))) return false;
  const Type& type = operand.view.type;
  const std::size_t component_bytes = type.shape().is_numeric() || detail::is_one_run(type)
                                          ? size_bytes(type.shape().component)
                                          : sizeof(Texture);
  return any_plane_overlaps({region.buffer, region.element_bytes, extent},
                            {*operand.buffer, component_bytes, operand.extent});
}

/// Checks the regions that `prepare` lists, fills `made.movables`, and sets the region of each
/// operand. Removes the containers that lie in a region from `made.list.followed`.
Status assign_regions(std::span<const Region> listed, detail::PassPlan& made);

}  // namespace mulcast::dispatch
