#include "dispatch/run/cache.hpp"

#include <algorithm>
#include <new>
#include <span>

namespace mulcast::dispatch::cache {

constinit Store store{};

namespace {

/// Planning starts only with this much free space, so that the plan of a call needs no heap.
constexpr std::size_t min_free_bytes = std::size_t{64} << 10U;

struct alignas(64) PinCount {
  std::atomic<std::size_t> value;
};
constinit std::array<PinCount, segment_count> pin_counts{};

/// Guards the two offsets below, and all writes to `store`. Nothing waits for it.
constinit std::atomic_flag is_writing{};
/// The free part of the permanent area, or else of the newest segment.
constinit std::size_t free_begin = 0;
constinit std::size_t free_end = permanent_bytes;

std::size_t get_offset(std::uint64_t slot_value) { return static_cast<std::uint32_t>(slot_value); }

/// Requires an offset that is not permanent.
std::size_t get_segment(std::size_t offset_bytes) {
  return (offset_bytes - permanent_bytes) / segment_bytes;
}

PlanReference::Pin pin_segment(std::size_t offset_bytes) {
  if (offset_bytes < permanent_bytes) return nullptr;
  std::atomic<std::size_t>& pin_count = pin_counts[get_segment(offset_bytes)].value;
  ++pin_count;
  return PlanReference::Pin(&pin_count);
}

/// Clears the slots of `segment`, and returns whether no reader still uses it. A reader pins and
/// then loads its slot again. Both sides are sequentially consistent, so either it sees the cleared
/// slot or this sees its pin.
bool evict_segment(std::size_t segment) {
  for (Bucket& bucket : store.buckets) {
    for (std::atomic<std::uint64_t>& slot : bucket.slots) {
      const std::size_t offset_bytes = get_offset(slot.load(std::memory_order_relaxed));
      if (offset_bytes >= permanent_bytes && get_segment(offset_bytes) == segment) slot = 0;
    }
  }
  return pin_counts[segment].value == 0;
}

/// The exclusive right to add an entry, if no other thread has it.
class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() {
    if (is_held_) is_writing.clear(std::memory_order_release);
  }

  /// Returns the memory for the next entry, which is empty if there is none for `lifetime`.
  [[nodiscard]] std::span<std::byte> reserve(Lifetime lifetime) const {
    if (!is_held_) return {};
    const bool is_full = free_end - free_begin < min_free_bytes;
    if (lifetime == Lifetime::retained && (is_full || free_end != permanent_bytes)) return {};
    if (is_full && !open_next_segment()) return {};
    return std::span(store.bytes).subspan(free_begin, free_end - free_begin);
  }

  /// Publishes the entry of `size_bytes` at the start of the reserved memory.
  [[nodiscard]] PlanReference commit(const PlanKey& key, std::size_t size_bytes) const {
    const std::size_t offset_bytes = std::exchange(free_begin, free_begin + size_bytes);
    const std::uint64_t tag = make_tag(key.hash);
    auto& slots = get_bucket(tag).slots;
    // An overwritten slot leaves its entry valid. The order is free, evictable, permanent.
    const auto rank = [](const std::atomic<std::uint64_t>& slot) {
      const std::uint64_t value = slot.load(std::memory_order_relaxed);
      return value == 0 ? 0 : get_offset(value) >= permanent_bytes ? 1 : 2;
    };
    *std::ranges::min_element(slots, {}, rank) = tag | offset_bytes;
    return {get_entry(offset_bytes), pin_segment(offset_bytes)};
  }

  /// Makes the next entry start a new segment.
  void close_segment() const { free_begin = free_end; }

 private:
  /// The oldest segment is evicted even if it is pinned, so that it drains. Later ones are tried
  /// only if they are not.
  static bool open_next_segment() {
    const std::size_t oldest = get_segment(free_end);
    for (std::size_t i = 0; i < segment_count; ++i) {
      const std::size_t segment = (oldest + i) % segment_count;
      if ((i != 0 && pin_counts[segment].value != 0) || !evict_segment(segment)) continue;
      free_begin = permanent_bytes + segment * segment_bytes;
      free_end = free_begin + segment_bytes;
      return true;
    }
    return false;
  }

  bool is_held_ = !is_writing.test_and_set(std::memory_order_acquire);
};

Entry& create_entry(KeyWords key, Arena& arena) {
  static_assert(sizeof(Entry) % sizeof(std::uint64_t) == 0 && alignof(Entry) <= 8 &&
                std::is_trivially_destructible_v<Entry>);
  constexpr std::size_t entry_word_count = sizeof(Entry) / sizeof(std::uint64_t);
  const std::span<std::uint64_t> words = arena.make<std::uint64_t>(entry_word_count + key.size());
  std::ranges::copy(key, words.data() + entry_word_count);
  return *new (words.data()) Entry{{}, key.size()};
}

}  // namespace

PlanReference find_plan(const PlanKey& key, Lifetime lifetime) {
  if (!key.is_exact) return {};
  const std::uint64_t tag = make_tag(key.hash);
  for (const std::atomic<std::uint64_t>& slot : get_bucket(tag).slots) {
    const std::uint64_t value = slot.load(std::memory_order_acquire);
    if ((value ^ tag) > UINT32_MAX) continue;
    const std::size_t offset_bytes = get_offset(value);
    if (lifetime == Lifetime::retained && offset_bytes >= permanent_bytes) continue;
    PlanReference::Pin pin = pin_segment(offset_bytes);
    if (pin != nullptr && slot != value) continue;
    const Entry* const entry = get_entry(offset_bytes);
    if (std::ranges::equal(entry->get_key(), key.words)) return {entry, std::move(pin)};
  }
  return {};
}

Status add_plan(const PlanKey& key, Lifetime lifetime, Planner planner, const void* context,
                PlanReference& result) {
  if (const Writer writer; key.is_exact) {
    if (const std::span<std::byte> reserved = writer.reserve(lifetime); !reserved.empty()) {
      Arena arena(reserved);
      Status status = planner(context, arena, create_entry(key.words, arena).plan);
      if (!status) return status;
      const std::size_t size_bytes = arena.get_used_bytes();
      if (!arena.uses_heap()) {
        result = writer.commit(key, size_bytes);
        return status;
      }
      // A plan that overflows the reserved memory is made again on the heap.
      if (size_bytes <= segment_bytes) writer.close_segment();
    }
  }
  auto arena = std::make_unique<Arena>();
  Entry& entry = create_entry(key.words, *arena);
  Status status = planner(context, *arena, entry.plan);
  if (status) result = {&entry, nullptr, std::move(arena)};
  return status;
}

}  // namespace mulcast::dispatch::cache
