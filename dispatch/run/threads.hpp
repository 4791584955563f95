// Cuts a range of elements into parts, and spreads them over TBB or the engine's job system.
#pragma once

#include <mulcast/options.hpp>
#include <mulcast/views.hpp>

#include <hwy/base.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::dispatch {

/// Hands out the parts of a range in rising order: first a head, which may be empty, then the rest.
/// Every job takes parts until none are left, so a job that starts late delays nothing.
class Parts {
 public:
  /// The rest is cut into parts of `size` if several jobs share them.
  Parts(Range range, std::size_t head, std::size_t size = 0)
      : range_(range), head_(head), size_(size), next_(head == 0 ? 1 : 0) {}
  /// Hands out `list` as it is, to one job.
  explicit Parts(std::span<const Range> list) : Parts({}, 0) { list_ = list; }

  /// False if none is left.
  HWY_INLINE bool take(Range& part) {
    const std::size_t number = size_ != 0 ? next_.fetch_add(1, std::memory_order_relaxed)
                                          : next_.load(std::memory_order_relaxed);
    if (size_ == 0) next_.store(number + 1, std::memory_order_relaxed);
    const std::size_t size = size_ != 0 ? size_ : range_.count;
    const std::size_t done = number == 0 ? 0 : head_ + (number - 1) * size;
    if (done >= range_.count) {
      if (HWY_LIKELY(number > list_.size() || list_.empty())) return false;
      part = list_[number - 1];
      return true;
    }
    part = {range_.first + done,
            number == 0 ? head_ : (size < range_.count - done ? size : range_.count - done)};
    return true;
  }

 private:
  Range range_;
  std::size_t head_;
  std::size_t size_;
  std::atomic<std::size_t> next_;
  std::span<const Range> list_;
};

/// What each job does. It borrows a function from the caller's stack.
class Work {
 public:
  template <class Function>
  explicit Work(const Function& function)
      : function_(&function), call_([](const void* erased, Parts& parts) {
          (*static_cast<const Function*>(erased))(parts);
        }) {}

  void operator()(Parts& parts) const { call_(function_, parts); }

 private:
  const void* function_;
  void (*call_)(const void* function, Parts& parts);
};

/// Work that takes less time than this may end before a sleeping thread has woken to help.
inline constexpr std::uint64_t parallel_picoseconds = 100'000'000;

inline bool pays_for_threads(std::size_t count, std::size_t element_picoseconds,
                             const Options& options) {
  return options.threads != 1 && count > 1 &&
         static_cast<double>(count) * static_cast<double>(element_picoseconds) >=
             parallel_picoseconds;
}

/// Runs `work` in several jobs, in the caller's floating-point mode.
void run_jobs(Range range, std::size_t head, std::size_t element_picoseconds,
              const Options& options, Work work);

/// Runs `work(parts)` on as many threads as pay off.
template <class Function>
HWY_INLINE void for_each_part(Range range, std::size_t head, std::size_t element_picoseconds,
                              const Options& options, const Function& work) {
  if (HWY_UNLIKELY(pays_for_threads(range.count, element_picoseconds, options))) {
    return run_jobs(range, head, element_picoseconds, options, Work(work));
  }
  Parts parts(range, head);
  work(parts);
}

inline constexpr Options serial{.threads = 1};

}  // namespace mulcast::dispatch
