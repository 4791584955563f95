// The checks of one step's counts, addresses, strides and overlap. Every call makes them, so all
// that a valid call on separate records needs is inline.
#pragma once

#include "dispatch/check/overlap.hpp"
#include "dispatch/step.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

namespace mulcast::dispatch {

struct Sharing {
  Aliasing aliasing = Aliasing::none;
  bool covers_uniform = false;  ///< An output may overwrite a uniform operand.

  void include(Sharing other) {
    aliasing = std::max(aliasing, other.aliasing);
    covers_uniform = covers_uniform || other.covers_uniform;
  }
};

/// Replaces a list of planes that could not be allocated. `measure_planes` gives `Error::memory`.
inline constexpr const void* unallocated_planes[4] = {};

/// Checks planes. Of an output, it also checks that they lie apart.
Error measure_planes(const View& view, bool is_output, Interval& extent);

/// Checks `count` > 0 records of `size_bytes` > 0, and finds their extent.
HWY_INLINE Error measure_records(const void* data, std::size_t count, std::size_t stride_bytes,
                                 std::size_t size_bytes, Interval& extent) {
  constexpr std::size_t largest = std::numeric_limits<std::ptrdiff_t>::max();
  // Below this, count * stride cannot overflow, which spares a division.
  constexpr std::size_t safe = std::size_t{1} << (4 * sizeof(std::size_t) - 1);
  if (HWY_UNLIKELY(data == nullptr)) return Error::null;
  if (count > 1) {
    if (HWY_UNLIKELY(stride_bytes < size_bytes)) return Error::stride;
    if (HWY_UNLIKELY((count | stride_bytes) >= safe) &&
        count - 1 > (largest - size_bytes) / stride_bytes) {
      return Error::overflow;
    }
  }
  extent.begin = reinterpret_cast<std::uintptr_t>(data);
  extent.end = extent.begin + (count - 1) * stride_bytes + size_bytes;
  return HWY_UNLIKELY(extent.end < extent.begin) ? Error::overflow : Error::none;
}

/// Checks the memory of one view, and finds its extent unless that is empty.
HWY_INLINE Error measure(const View& view, bool is_output, Interval& extent) {
  const Buffer& buffer = view.buffer;
  if (HWY_UNLIKELY(buffer.count == 0 || view.type.size_bytes() == 0 || !has_memory(buffer))) {
    return Error::none;
  }
  if (buffer.layout == Layout::planes) {
    Interval of_planes;  // apart, so that `extent` can stay in registers
    const Error error = measure_planes(view, is_output, of_planes);
    extent = of_planes;
    return error;
  }
  const Error error = measure_records(buffer.data, buffer.count, buffer.stride_bytes,
                                      view.type.size_bytes(), extent);
  if (HWY_UNLIKELY(view.type.has_objects()) && error == Error::none) {
    const std::uintptr_t bits = extent.begin | (buffer.count > 1 ? buffer.stride_bytes : 0);
    if (bits % alignof(Texture) != 0) return Error::alignment;
  }
  return error;
}

/// The usual case of `MemoryCheck` for a plain step: true if all are records or uniforms of the
/// right count, and each input is apart from the output or is it. Sixteen float3 at 0x100 and an
/// output at 0x1c0 pass; an output at 0x10c needs the full check.
HWY_INLINE bool are_valid_records(const Step& step, Aliasing& aliasing) {
  const Buffer& out = step.out->view().buffer;
  const std::uint64_t last = std::uint64_t{out.count} - 1;
  const auto is_valid = [&](const View& view, Interval& extent) MULCAST_ALWAYS_INLINE {
    const Buffer& buffer = view.buffer;
    std::uint64_t bytes = view.type.size_bytes();
    if (buffer.layout == Layout::strided) {
      // Below 2^31, no product overflows.
      if (HWY_UNLIKELY(buffer.count != out.count || buffer.stride_bytes < bytes ||
                       (last | buffer.stride_bytes) >> 31U != 0))
        return false;
      bytes += last * buffer.stride_bytes;
    } else if (HWY_UNLIKELY(buffer.layout != Layout::uniform || buffer.stride_bytes != 0)) {
      return false;
    }
    extent.begin = reinterpret_cast<std::uintptr_t>(buffer.data);
    extent.end = extent.begin + static_cast<std::uintptr_t>(bytes);
    return bytes <= UINTPTR_MAX && extent.begin - 1 < extent.end;  // not null, nor wrapped around
  };
  Interval written;
  const auto may_read = [&](const View& view) MULCAST_ALWAYS_INLINE {
    Interval extent;
    if (HWY_UNLIKELY(!is_valid(view, extent))) return false;
    if (HWY_LIKELY(!extent.meets(written))) return true;
    aliasing = Aliasing::in_place;
    return view.buffer.data == out.data && view.buffer.stride_bytes == out.stride_bytes;
  };
  aliasing = Aliasing::none;
  return out.layout == Layout::strided && is_valid(step.out->view(), written) &&
         may_read(step.x->view()) && (step.y == nullptr || may_read(step.y->view()));
}

/// The count that a view must have in a pass of `count` elements. `use` is a `Use` or the like.
HWY_INLINE std::size_t get_expected_count(const auto& use, std::size_t count) {
  if (use.length != nullptr) return use.length->count + use.extra_count;
  return use.role == Role::extreme ? 1 : count;
}

/// A single value serves any count, except as the offsets of `segmented`.
HWY_INLINE bool has_expected_count(const Buffer& buffer, const auto& use, std::size_t count) {
  return buffer.count == get_expected_count(use, count) ||
         (buffer.layout >= Layout::uniform && use.extra_count == 0);
}

/// The number of elements that the steps run over. They are not checked yet.
std::size_t count_of(Steps steps);

// What `MemoryCheck` seldom needs. Each sets `fault` if there is one.
void note_fault(const Step& step, Error error, const View& view, Name name,
                std::optional<Status>& fault);
void note_count(const Step& step, std::size_t count, std::size_t given, Name name,
                std::size_t expected, std::optional<Status>& fault);
/// `view` lies within the extent of the step's output.
Sharing sharing_of(const Step& step, const View& view, Role role, Name name,
                   std::optional<Status>& fault);
void check_parent_table(const Step& step, std::size_t count, std::optional<Status>& fault);

/// Finds the first fault in the memory of a step, and how its output shares that.
class MemoryCheck {
 public:
  MemoryCheck(const Step& step, std::size_t count, std::optional<Status>& fault)
      : step_(&step), count_(count), fault_(&fault) {}

  /// Takes the step's views in the order of `visit_views`. False at a fault.
  HWY_INLINE bool operator()(const Use& use) {
    const Buffer& buffer = use.buffer;
    if (HWY_UNLIKELY(!has_expected_count(buffer, use, count_))) {
      note_count(*step_, count_, buffer.count, use.name, get_expected_count(use, count_), *fault_);
      return false;
    }
    if (HWY_UNLIKELY(use.role == Role::scattered) && count_ != 1 &&
        step_->out->indices()->buffer.layout == Layout::uniform) {
      note_count(*step_, count_, 1, {"out", "batch of indices"}, count_, *fault_);
      return false;
    }
    has_tables_ = has_tables_ || use.role == Role::table;
    if (HWY_UNLIKELY(count_ == 0) && use.role != Role::extreme && use.extra_count == 0) return true;

    Interval extent;
    if (const Error error = measure(use.view, is_written(use.role), extent);
        HWY_UNLIKELY(error != Error::none)) {
      note_fault(*step_, error, use.view, use.name, *fault_);
      return false;
    }
    if (HWY_UNLIKELY(extent.meets(written_))) {
      sharing_.include(sharing_of(*step_, use.view, use.role, use.name, *fault_));
      if (fault_->has_value()) return false;
    }
    if (is_written(use.role)) {
      written_ = {std::min(written_.begin, extent.begin), std::max(written_.end, extent.end)};
    }
    return true;
  }

  /// After all views: whether a `parent` has the output for its table.
  [[nodiscard]] HWY_INLINE bool finish() const {
    if (HWY_LIKELY(!has_tables_)) return true;
    check_parent_table(*step_, count_, *fault_);
    return !fault_->has_value();
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Sharing sharing() const { return sharing_; }

 private:
  const Step* step_;
  std::size_t count_;
  std::optional<Status>* fault_;
  Interval written_;
  Sharing sharing_;
  bool has_tables_ = false;
};

}  // namespace mulcast::dispatch
