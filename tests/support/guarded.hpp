// Memory in which a stray access shows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mulcast::test {

std::size_t page_bytes();

/// Whole pages between two that fault on any access.
class Pages {
 public:
  explicit Pages(std::size_t least_bytes);
  Pages(Pages&& other) noexcept;
  Pages& operator=(Pages&& other) noexcept;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  /// Makes one more page fault.
  void forbid(std::size_t page) const;

 private:
  std::span<std::byte> bytes_;
};

/// Which end of a buffer lies against a page that faults.
enum class Side : std::uint8_t { start, end };

/// A buffer beside a page that faults. It and its surroundings start full of a sentinel byte.
class Guarded {
 public:
  /// `distance_bytes` is the room between the buffer and that page. At `Side::start`, at least
  /// `reach_bytes` from `data()` on belong to this buffer, though they are not watched.
  Guarded(std::size_t size_bytes, Side side, std::size_t distance_bytes, std::byte sentinel,
          std::size_t reach_bytes);
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded();

  [[nodiscard]] std::byte* data() const { return data_; }

  void remember() { remembered_.assign(window_.begin(), window_.end()); }
  /// Whether the buffer and its surroundings are as `remember` saw them.
  [[nodiscard]] bool unchanged() const;
  /// From `data()` to the first byte that is not.
  [[nodiscard]] std::ptrdiff_t first_change() const;

  /// Under AddressSanitizer, makes any access to the buffer and its surroundings an error, until
  /// `unpoison`. That catches what sentinels cannot: a read, or a write of the same bytes.
  void poison() const;
  void unpoison() const { unpoison(window_); }
  static void unpoison(std::span<std::byte> bytes);

 private:
  Pages pages_;
  std::byte* data_ = nullptr;
  std::span<std::byte> window_;
  std::vector<std::byte> remembered_;
};

}  // namespace mulcast::test
