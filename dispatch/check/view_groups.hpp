// The memory check of a pass whose views lie in separate arrays of records, as nearly all do.
//
// It sorts the views into groups: those in the same records, on the same planes, or at the same
// single value. If no group that is written overlaps another, the results of `check_memory` and
// `place` depend only on each view's group and its offset in that group. Those form a signature for
// the plan key, so that a cache hit proves that the full check would pass.
#pragma once

#include "dispatch/check/overlap.hpp"
#include "dispatch/step.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::dispatch {

/// What `group_views` needs of a `Use`, besides its address and its count.
struct ViewSummary {
  enum class Kind : std::uint8_t {
    records,
    uniform,
    planes,
    no_memory,
    /// It always needs the full check.
    unusual,
  };

  const Buffer* length;
  std::uint32_t size_bytes;  ///< Of an element, or of a component in planes.
  std::uint32_t plane_count;
  Kind kind;
  std::uint8_t extra_count;
  Role role;
};

HWY_INLINE ViewSummary::Kind classify_view(const Use& use) {
  using enum ViewSummary::Kind;
  const Type& type = use.view.type;
  const Buffer& buffer = use.buffer;
  if (HWY_UNLIKELY(type.has_objects() || type.size_bytes() == 0)) return unusual;
  if (HWY_LIKELY(buffer.layout == Layout::strided)) {
    return buffer.stride_bytes >= type.size_bytes() && buffer.stride_bytes <= INT32_MAX ? records
                                                                                        : unusual;
  }
  if (buffer.layout == Layout::planes) {
    return type.shape().is_numeric() && buffer.plane_count == type.plane_count() ? planes : unusual;
  }
  if (use.extra_count != 0) return unusual;
  if (buffer.layout != Layout::uniform) return no_memory;
  return buffer.stride_bytes == 0 && buffer.count == 1 ? uniform : unusual;
}

HWY_INLINE void summarize_view(const Use& use, ViewSummary& summary) {
  const Type& type = use.view.type;
  summary = {use.length,
             static_cast<std::uint32_t>(type.size_bytes()),
             0,
             classify_view(use),
             use.extra_count,
             use.role};
  if (HWY_UNLIKELY(use.buffer.layout == Layout::planes)) {
    summary.size_bytes = static_cast<std::uint32_t>(size_bytes(type.shape().component));
    summary.plane_count = static_cast<std::uint32_t>(type.plane_count());
  }
}

/// Checks the count and the memory of each view for a pass of `count` elements, and writes one word
/// of `signature` for each. Returns false if anything is not valid or needs the full check, or if
/// an output overlaps one of the `variables`.
bool group_views(std::span<const ViewSummary> views, const Buffer* const* buffers,
                 std::size_t count, std::span<const Interval> variables, std::uint64_t* signature);

/// Returns the group in a word of a signature, counting from 1. 0 for a view with no memory.
constexpr std::size_t get_group(std::uint64_t signature_word) {
  return static_cast<std::uint16_t>(signature_word);
}

}  // namespace mulcast::dispatch
