// A vector that takes no heap memory until it outgrows the room that it was lent.
#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace mulcast::dispatch {

/// `std::pmr` would do, but costs a small call 25 ns for each vector and needs macOS 14.
template <class T>
  requires std::is_trivially_copyable_v<T>
class List {
 public:
  explicit List(std::span<T> room) : room_(room) {}

  void push_back(const T& item) {
    if (size_ == room_.size()) [[unlikely]]
      grow();
    room_[size_++] = item;
  }
  /// Adds `count` items, for the caller to fill in where they lie.
  std::span<T> append(std::size_t count) {
    while (size_ + count > room_.size()) [[unlikely]]
      grow();
    size_ += count;
    return room_.subspan(size_ - count, count);
  }
  /// Keeps only the first `size`.
  void shorten(std::size_t size) { size_ = size; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T& operator[](std::size_t index) { return room_[index]; }
  const T& operator[](std::size_t index) const { return room_[index]; }
  [[nodiscard]] T& back() { return room_[size_ - 1]; }
  [[nodiscard]] T* begin() { return room_.data(); }
  [[nodiscard]] T* end() { return room_.data() + size_; }
  [[nodiscard]] const T* begin() const { return room_.data(); }
  [[nodiscard]] const T* end() const { return room_.data() + size_; }

 private:
  HWY_NOINLINE void grow() {
    const std::size_t capacity = 2 * room_.size() + 8;
    auto larger = std::make_unique_for_overwrite<T[]>(capacity);
    std::copy(begin(), end(), larger.get());
    heap_ = std::move(larger);
    room_ = {heap_.get(), capacity};
  }

  std::span<T> room_;
  std::size_t size_ = 0;
  std::unique_ptr<T[]> heap_;
};

/// A list with its own room for `Capacity` items.
template <class T, std::size_t Capacity>
class ShortList : public List<T> {
 public:
  ShortList() : List<T>(room_) {}  // leaves the room as it is, whatever defaults `T` has
  ShortList(const ShortList&) = delete;
  ShortList& operator=(const ShortList&) = delete;
  ~ShortList() = default;

 private:
  union {
    T room_[Capacity];  // NOLINT(readability-identifier-naming): it is private
  };
};

}  // namespace mulcast::dispatch
