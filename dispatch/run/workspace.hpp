// Planning takes more memory than a fiber's stack can spare, and a call should not allocate. So
// there is one static block of each kind, and a thread that finds it taken uses the heap.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

namespace mulcast::dispatch {

/// A `T` for as long as this lives.
template <class T>
class Workspace {
 public:
  template <class... Arguments>
  explicit Workspace(Arguments&&... arguments) {
    void* const room =
        lease_.is_held ? block : (heap_ = std::make_unique_for_overwrite<Block>())->bytes;
    value_ = new (room) T(std::forward<Arguments>(arguments)...);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { value_->~T(); }

  T* operator->() const { return value_; }
  T& operator*() const { return *value_; }

 private:
  struct Block {
    alignas(T) std::byte bytes[sizeof(T)];
  };
  struct Lease {
    bool is_held = !is_taken.exchange(true, std::memory_order_acquire);

    Lease() = default;
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      if (is_held) is_taken.store(false, std::memory_order_release);
    }
  };

  alignas(T) static inline std::byte block[sizeof(T)];
  static inline std::atomic<bool> is_taken = false;

  Lease lease_;
  std::unique_ptr<Block> heap_;
  T* value_;
};

}  // namespace mulcast::dispatch
