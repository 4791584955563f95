#include "dispatch/api/variable_snapshots.hpp"

#include "dispatch/check/memory.hpp"
#include "dispatch/types/slots.hpp"

#include <algorithm>
#include <cstring>
#include <new>

namespace mulcast::detail {

struct VariableSnapshots::Snapshot {
  const Snapshot* previous;
  dispatch::Interval extent;
  std::size_t step_index;
  const std::byte* bytes;
  /// For each byte, false if it is padding or a swizzle omits it. Null if all bytes are read.
  const bool* is_read;

  [[nodiscard]] bool has_bytes_of(const std::byte* data) const {
    return std::memcmp(bytes, data, extent.end - extent.begin) == 0;
  }
  [[nodiscard]] bool conflicts_with(const Snapshot& other) const {
    const std::uintptr_t end = std::min(extent.end, other.extent.end);
    for (std::uintptr_t address = std::max(extent.begin, other.extent.begin); address < end;
         ++address) {
      const std::size_t i = address - extent.begin;
      const std::size_t j = address - other.extent.begin;
      if ((is_read == nullptr || is_read[i]) && (other.is_read == nullptr || other.is_read[j]) &&
          bytes[i] != other.bytes[j]) {
        return true;
      }
    }
    return false;
  }
};

std::optional<std::size_t> VariableSnapshots::record(const View& view, std::size_t step_index,
                                                     PassStorage& storage) {
  // A view that is not valid is not read. The checks of the run report it.
  dispatch::Interval extent;
  if (TypeMaker::is_missing(view.type) || dispatch::measure(view, false, extent) != Error::none ||
      extent.end == 0) {
    return std::nullopt;
  }
  const std::size_t size_bytes = view.type.size_bytes();
  extent.end = extent.begin + size_bytes;
  const std::byte* const data = dispatch::as_bytes(view.buffer.data);
  const bool is_dense = view.arrangement.swizzle.count == 0 && view.type.shape().is_numeric() &&
                        has_no_gap(view.type);
  for (const Snapshot* earlier = last_; is_dense && earlier != nullptr;
       earlier = earlier->previous) {
    // An equal snapshot has already been compared with all the others.
    if (earlier->extent.begin == extent.begin && earlier->extent.end == extent.end &&
        earlier->is_read == nullptr && earlier->has_bytes_of(data)) {
      return std::nullopt;
    }
  }

  void* const memory =
      storage.allocate(sizeof(Snapshot) + (is_dense ? 1 : 2) * size_bytes, alignof(Snapshot));
  if (memory == nullptr) throw std::bad_alloc();
  std::byte* const bytes = static_cast<std::byte*>(memory) + sizeof(Snapshot);
  bool* const is_read = is_dense ? nullptr : new (bytes + size_bytes) bool[size_bytes]();
  if (is_dense) {
    std::memcpy(bytes, data, size_bytes);
  } else {
    dispatch::for_each_run(view, [&](std::size_t offset_bytes, std::size_t /*plane*/,
                                     std::size_t count, std::size_t component_bytes) {
      std::memcpy(bytes + offset_bytes, data + offset_bytes, count * component_bytes);
      std::fill_n(is_read + offset_bytes, count * component_bytes, true);
    });
  }
  last_ = new (memory) Snapshot{last_, extent, step_index, bytes, is_read};

  std::optional<std::size_t> first_conflict;
  for (const Snapshot* earlier = last_->previous; earlier != nullptr; earlier = earlier->previous) {
    if (earlier->conflicts_with(*last_)) first_conflict = earlier->step_index;
  }
  return first_conflict;
}

}  // namespace mulcast::detail
