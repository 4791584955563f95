// The steps that a pass stores, and the containers and repeat counts that their operands follow.
#pragma once

#include "dispatch/check/view_groups.hpp"
#include "dispatch/list.hpp"
#include "dispatch/run/key.hpp"
#include "dispatch/step.hpp"

#include <mulcast/pass.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace mulcast::detail {

/// A container or a repeat count that one or more buffers follow.
struct WatchedObject {
  ObjectReference object;
  /// The state that those buffers hold. Threads that run one pass access its members atomically.
  mutable ObjectState last_state;

  [[nodiscard]] bool has_changed() const {
    const ObjectState state = object.get_state();
    return state.count != std::atomic_ref(last_state.count).load(std::memory_order_acquire) ||
           state.address != std::atomic_ref(last_state.address).load(std::memory_order_acquire);
  }
};

/// A buffer of a step that follows a container, a member of one, or a repeat count.
struct Followed {
  ObjectReference object;
  std::uint16_t watched_index;
  std::uint16_t repeat_count_bytes;  ///< 0 for a container.
  std::uint16_t step_index;
  std::uint8_t operand_index;  ///< Among the operands that the step has.
  /// Within that operand: the table or the `trs` parts, then the indices and weights of each
  /// lookup.
  std::uint8_t buffer_index;
  Buffer* buffer;  ///< Null until `update_buffers` needs it.

  [[nodiscard]] bool is_repeat_count() const { return repeat_count_bytes != 0; }
};

/// Returns the variable of a repeat count as a single value.
View make_repeat_count_view(const Followed& followed);

/// Steps, with the parts of their plan key and of their memory check that no run changes.
class StepList : public PassStorage {
 public:
  StepList() : StepList(this) {}
  /// `identity` is the `Buffer::data` of the values of the steps.
  explicit StepList(const void* identity) : key(identity), identity_(identity) {}

  /// `create`, but it throws `std::bad_alloc`.
  template <class T, class Make>
  T& create_or_throw(const Make& make) {
    T* const created = create<T>(make);
    if (created == nullptr) throw std::bad_alloc();
    return *created;
  }

  /// Adds a step whose operands lie in this storage. It copies `modifiers`.
  void append(Verb verb, const Options& modifiers, const Operands& operands);
  /// Adds copies of the steps and the followed objects of `other` to this empty list.
  void copy_steps(const StepList& other);

  [[nodiscard]] const void* get_identity() const { return identity_; }
  /// Returns the buffer that `object` refers to. Null if the wrappers of the operand are not valid
  /// and dropped it.
  [[nodiscard]] const Buffer* find_buffer(const Followed& object) const;

  /// Adds `buffer`, which changes only if `source` does, and sets its `watched_index`.
  HWY_INLINE void follow(const Followed& buffer, ObjectReference source) {
    WatchedObject* const found = std::ranges::find(watched, source, &WatchedObject::object);
    const auto index = static_cast<std::uint16_t>(found - watched.begin());
    const ObjectState state = source.get_state();
    if (index == watched.size()) {
      watched.append(1)[0] = {source, state};
    } else if (state != found->last_state) {
      found->last_state = unknown_state;  // Earlier buffers hold another state than this one.
    }
    Followed& added = followed.append(1)[0] = buffer;
    added.watched_index = index;
    if (HWY_UNLIKELY(buffer.is_repeat_count())) {
      const auto address = reinterpret_cast<std::uintptr_t>(source.address);
      repeat_count_extents.push_back({address, address + buffer.repeat_count_bytes});
    }
  }
  /// Replaces `followed` by those for which `is_kept` holds, and watches only their sources.
  template <class Predicate>
  void keep_followed(const Predicate& is_kept) {
    const std::vector<WatchedObject> sources(watched.begin(), watched.end());
    const std::vector<Followed> buffers_before(followed.begin(), followed.end());
    watched.shorten(0);
    followed.shorten(0);
    repeat_count_extents.shorten(0);
    for (const Followed& buffer : buffers_before) {
      if (is_kept(buffer)) follow(buffer, sources[buffer.watched_index].object);
    }
  }

  [[nodiscard]] HWY_INLINE bool has_changed_objects() const {
    return !watched.empty() && std::ranges::any_of(watched, [](const WatchedObject& object) {
      return object.has_changed();
    });
  }
  /// Writes the current state of each changed object to its buffer, and only then to `last_state`.
  /// So a thread for which `has_changed_objects` is false sees all the buffers.
  void update_buffers();

  dispatch::ShortList<dispatch::Step, 8> steps;
  dispatch::ShortList<WatchedObject, 8> watched;
  dispatch::ShortList<Followed, 16> followed;
  /// The variables of the repeat counts among `followed`.
  dispatch::ShortList<dispatch::Interval, 2> repeat_count_extents;
  /// Of each view, in the order of `visit_views`.
  dispatch::ShortList<const Buffer*, 32> buffers;
  dispatch::ShortList<dispatch::ViewSummary, 32> views;
  /// Its first `step_word_count` words describe the steps. Planning appends to those.
  dispatch::KeyBuilder key;
  std::size_t step_word_count = 0;

 private:
  /// No container or repeat count has it.
  static constexpr ObjectState unknown_state = {&default_options, SIZE_MAX};

  const void* identity_;
};

}  // namespace mulcast::detail
