// The plan cache of calls, prepared calls and passes. It holds no rule: a plan comes from the
// planner whether or not it is kept here.
//
// Entries lie in a static store and never change. The first half of the store is permanent, so a
// hit there only loads. When that is full, entries go to a ring of segments, of which the oldest is
// evicted whole. A hit in a segment pins it with a counter, and a pinned segment is not reused.
#pragma once

#include "dispatch/run/arena.hpp"
#include "dispatch/run/key.hpp"
#include "dispatch/run/plan.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace mulcast::dispatch::cache {

/// The words of its key follow it in memory.
struct Entry {
  Plan plan;
  std::size_t word_count = 0;

  [[nodiscard]] KeyWords get_key() const {
    return {reinterpret_cast<const std::uint64_t*>(this + 1), word_count};
  }
};

/// Keeps an entry valid. The entry is permanent, pinned, or owned by this reference.
class PlanReference {
 public:
  struct Unpin {
    void operator()(std::atomic<std::size_t>* pin_count) const { --*pin_count; }
  };
  using Pin = std::unique_ptr<std::atomic<std::size_t>, Unpin>;

  PlanReference() = default;
  PlanReference(const Entry* entry, Pin pin, std::unique_ptr<Arena> arena = nullptr)
      : entry_(entry), pin_(std::move(pin)), arena_(std::move(arena)) {}

  explicit operator bool() const { return entry_ != nullptr; }
  const Entry* operator->() const { return entry_; }
  /// A pinned reference prevents eviction, so it must not outlive the run that acquired it.
  [[nodiscard]] bool is_pinned() const { return pin_ != nullptr; }

 private:
  const Entry* entry_ = nullptr;
  Pin pin_;
  std::unique_ptr<Arena> arena_;
};

/// How long the caller keeps a `PlanReference`. One that is `retained` is never pinned.
enum class Lifetime : std::uint8_t { one_run, retained };

/// Calls the function at `context` to make a plan in the arena.
using Planner = Status (*)(const void* context, Arena& arena, Plan& plan);

/// Returns the cached plan of `key`, or an empty reference. It takes no lock.
PlanReference find_plan(const PlanKey& key, Lifetime lifetime);

/// Makes the plan of `key`, and caches it if that succeeds. If another thread is adding a plan, or
/// the cache cannot hold this one, `result` owns it instead.
Status add_plan(const PlanKey& key, Lifetime lifetime, Planner planner, const void* context,
                PlanReference& result);

/// Sets `result` to the plan of `key`. On a miss, it calls `make(arena, plan)`.
template <class Make>
Status acquire_plan(const PlanKey& key, Lifetime lifetime, const Make& make,
                    PlanReference& result) {
  result = find_plan(key, lifetime);
  if (HWY_LIKELY(static_cast<bool>(result))) return {};
  const Planner planner = [](const void* context, Arena& arena, Plan& plan) {
    return (*static_cast<const Make*>(context))(arena, plan);
  };
  return add_plan(key, lifetime, planner, &make, result);
}

inline constexpr std::size_t permanent_bytes = std::size_t{2} << 20U;
inline constexpr std::size_t segment_bytes = std::size_t{512} << 10U;
inline constexpr std::size_t segment_count = 4;
inline constexpr unsigned bucket_bits = 11;

/// Each slot is 0, or holds a tag in its high half and the offset of an entry in its low half.
struct alignas(64) Bucket {
  std::array<std::atomic<std::uint64_t>, 8> slots;
};

/// Pages that no plan has reached take no memory.
struct Store {
  std::array<Bucket, std::size_t{1} << bucket_bits> buckets;
  std::array<std::byte, permanent_bytes + segment_count * segment_bytes> bytes;
};
extern Store store;

/// Returns 32 well-mixed bits of `hash`, in the high half. They select the bucket and are the tag.
HWY_INLINE std::uint64_t make_tag(std::uint64_t hash) {
  return (hash ^ hash >> 29U) * 0x9E3779B97F4A7C15U >> 32U << 32U | 1ULL << 32U;
}

HWY_INLINE Bucket& get_bucket(std::uint64_t tag) {
  return store.buckets[tag >> (64 - bucket_bits)];
}

HWY_INLINE const Entry* get_entry(std::size_t offset_bytes) {
  return reinterpret_cast<const Entry*>(store.bytes.data() + offset_bytes);
}

/// The inline part of `find_plan`. Returns null unless the plan is permanent.
HWY_INLINE const Plan* find_permanent_plan(const PlainCallKey& key) {
  const std::uint64_t tag = make_tag(key.get_hash());
  for (const std::atomic<std::uint64_t>& slot : get_bucket(tag).slots) {
    const std::uint64_t offset_bytes = slot.load(std::memory_order_acquire) ^ tag;
    if (HWY_UNLIKELY(offset_bytes >= permanent_bytes)) continue;
    const Entry* const entry = get_entry(static_cast<std::size_t>(offset_bytes));
    if (HWY_LIKELY(key.matches(entry->get_key().data()))) return &entry->plan;
  }
  return nullptr;
}

}  // namespace mulcast::dispatch::cache
