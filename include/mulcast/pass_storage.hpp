// The memory in which a `Pass` keeps its operands and its rvalues.
#pragma once

#include <mulcast/attributes.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>

namespace mulcast::detail {

/// A bump allocator whose objects have stable addresses, and are destroyed with it.
class PassStorage {
 public:
  PassStorage() {}  // NOLINT(modernize-use-equals-default): that would zero `first_block_`
  PassStorage(const PassStorage&) = delete;
  PassStorage& operator=(const PassStorage&) = delete;
  ~PassStorage();

  /// Constructs a `T` in place from the result of `make()`. Returns null if there is no memory.
  template <class T, class Make>
  T* create(const Make& make) {
    if constexpr (std::is_trivially_destructible_v<T>) {
      void* const memory = allocate(sizeof(T), alignof(T));
      return memory == nullptr ? nullptr : ::new (memory) T(make());
    } else {
      void* const memory = allocate(sizeof(Holder<T>), alignof(Holder<T>));
      if (memory == nullptr) return nullptr;
      const auto destroy = [](Node* node) { std::destroy_at(static_cast<Holder<T>*>(node)); };
      auto* const holder = ::new (memory) Holder<T>({last_node_, destroy}, make);
      last_node_ = holder;
      return std::addressof(holder->value);
    }
  }

  /// Returns uninitialized memory, or null if there is none. `alignment_bytes` is a power of 2.
  MULCAST_FORCE_INLINE void* allocate(std::size_t size_bytes, std::size_t alignment_bytes) {
    const std::size_t padding_bytes =
        (0 - reinterpret_cast<std::uintptr_t>(next_)) & (alignment_bytes - 1);
    if (padding_bytes + size_bytes > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
      return allocate_in_new_block(size_bytes, alignment_bytes);
    }
    next_ += padding_bytes + size_bytes;
    return next_ - size_bytes;
  }

 private:
  /// An object to destroy, or a heap block to free.
  struct Node {
    Node* previous;
    void (*destroy)(Node* node);
  };
  template <class T>
  struct Holder : Node {
    // An aggregate would be zeroed whole first.
    template <class Make>
    Holder(Node node, const Make& make) : Node(node), value(make()) {}

    T value;
  };

  void* allocate_in_new_block(std::size_t size_bytes, std::size_t alignment_bytes);

  std::byte* next_ = first_block_;
  std::byte* end_ = first_block_ + sizeof first_block_;
  std::size_t block_bytes_ = sizeof first_block_;
  Node* last_node_ = nullptr;
  /// Holds about five steps.
  alignas(std::max_align_t) std::byte first_block_[8192];
};

}  // namespace mulcast::detail
