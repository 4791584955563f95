// One block of memory for all cases, so that each page is faulted in only once.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

#include "bench/case.hpp"

namespace bench {

class Arena {
 public:
  /// Pages that no case touches cost nothing.
  explicit Arena(std::size_t capacity_bytes)
      : capacity_bytes_(round_up(capacity_bytes, huge_page_bytes)),
        memory_(static_cast<std::byte*>(std::aligned_alloc(huge_page_bytes, capacity_bytes_))) {
    if (!memory_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    // With small pages, the cache sets that a buffer gets change from run to run.
    madvise(memory_.get(), capacity_bytes_, MADV_HUGEPAGE);
#endif
  }

  /// A padded buffer that starts on a cache line.
  std::byte* take(std::size_t bytes) {
    std::byte* start = memory_.get() + used_bytes_;
    used_bytes_ += round_up(bytes, page_bytes) + gap_bytes;
    if (used_bytes_ > capacity_bytes_) throw std::bad_alloc();
    return start;
  }

  void clear() { used_bytes_ = 0; }

  static constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
    return (value + unit - 1) / unit * unit;
  }

 private:
  static constexpr std::size_t page_bytes = 4 * kb;
  static constexpr std::size_t huge_page_bytes = 2 * mb;
  /// About a third of a page: a CPU takes addresses that are whole pages apart for the same one.
  static constexpr std::size_t gap_bytes = 21 * line_bytes;

  struct Free {
    void operator()(std::byte* memory) const { std::free(memory); }
  };

  std::size_t capacity_bytes_;
  std::unique_ptr<std::byte, Free> memory_;
  std::size_t used_bytes_ = 0;
};

}  // namespace bench
