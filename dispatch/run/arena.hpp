// The memory of plans, which is freed all at once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace mulcast::dispatch {

/// Takes memory from the buffer that it was lent, and then from the heap.
class Arena {
 public:
  explicit Arena(std::span<std::byte> buffer = {}) : free_(buffer) {}

  /// Room for `count` items, with their default values.
  template <class T>
    requires std::is_trivially_destructible_v<T>
  std::span<T> make(std::size_t count) {
    if (count == 0) return {};
    auto* const items = reinterpret_cast<T*>(take((count * sizeof(T) + 7) / 8 * 8));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class T>
  std::span<const T> copy(std::span<const T> items) {
    const std::span<T> made = make<T>(items.size());
    std::ranges::copy(items, made.begin());
    return made;
  }

  template <class T>
  const T* keep(const T& item) {
    return copy<T>({&item, 1}).data();
  }

  /// The total size of all allocations.
  [[nodiscard]] std::size_t get_used_bytes() const { return used_bytes_; }
  /// Whether any allocation lies outside the buffer that it was lent.
  [[nodiscard]] bool uses_heap() const { return !heap_.empty(); }

 private:
  std::byte* take(std::size_t bytes) {
    if (bytes > free_.size()) {
      const std::size_t chunk_bytes = std::max<std::size_t>(bytes, 2048);
      free_ = {heap_.emplace_back(std::make_unique<std::byte[]>(chunk_bytes)).get(), chunk_bytes};
    }
    used_bytes_ += bytes;
    return std::exchange(free_, free_.subspan(bytes)).data();
  }

  std::span<std::byte> free_;
  std::size_t used_bytes_ = 0;
  std::vector<std::unique_ptr<std::byte[]>> heap_;
};

}  // namespace mulcast::dispatch
