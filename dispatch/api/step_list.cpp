#include "dispatch/api/step_list.hpp"

#include <cassert>
#include <utility>

namespace mulcast::detail {
namespace {

using dispatch::Step;

/// Calls `visit(buffer)` for each buffer of `input`, in the order of `Followed::buffer_index`.
template <class Visit>
void for_each_buffer(const Input& input, const Visit& visit) {
  if (input.pose() == nullptr) {
    visit(input.view().buffer);
  } else {
    for (const Input& part : input.pose()->parts) for_each_buffer(part, visit);
  }
  for (const Lookup& lookup : input.lookups()) {
    visit(lookup.indices.buffer);
    if (lookup.weights) visit(lookup.weights->buffer);
  }
}

/// Gives the `trs` in `input` its own copy of its parts. The planner identifies views by their
/// addresses, and `update_buffers` writes to them.
void unshare_pose(Input& input) {
  if (input.view().plane_list.use_count() == 1) return;
  auto& view = const_cast<View&>(input.view());  // `Input` gives only const access to its view.
  view.plane_list = std::make_shared<Pose>(*input.pose());
}

}  // namespace

PassStorage::~PassStorage() {
  while (Node* const node = last_node_) {
    last_node_ = node->previous;
    node->destroy(node);
  }
}

void* PassStorage::allocate_in_new_block(std::size_t size_bytes, std::size_t alignment_bytes) {
  constexpr std::size_t max_block_bytes = std::size_t{64} << 10U;
  block_bytes_ = std::min(2 * block_bytes_, max_block_bytes);
  const std::size_t free_bytes = std::max(block_bytes_, size_bytes + alignment_bytes);
  void* const block = ::operator new(sizeof(Node) + free_bytes, std::nothrow);
  if (block == nullptr) return nullptr;
  // The objects in the block come later in the list, and so are destroyed before it is freed.
  last_node_ = new (block) Node{last_node_, [](Node* node) { ::operator delete(node); }};
  next_ = reinterpret_cast<std::byte*>(last_node_ + 1);
  end_ = next_ + free_bytes;
  return allocate(size_bytes, alignment_bytes);
}

std::size_t count_buffers(const Input& view) {
  std::size_t buffer_count = 0;
  for_each_buffer(view, [&](const Buffer& /*buffer*/) { ++buffer_count; });
  return buffer_count;
}

View make_repeat_count_view(const Followed& followed) {
  const std::size_t size_bytes = followed.repeat_count_bytes;
  const Type type = size_bytes == 1   ? type_of<std::uint8_t>()
                    : size_bytes == 2 ? type_of<std::uint16_t>()
                    : size_bytes == 4 ? type_of<std::uint32_t>()
                                      : type_of<std::uint64_t>();
  return {type, Buffer::uniform(followed.object.address)};
}

void StepList::append(Verb verb, const Options& modifiers, const Operands& operands) {
  for (Input* input : {operands.x, operands.y, operands.z}) {
    if (input != nullptr && HWY_UNLIKELY(input->pose() != nullptr)) unshare_pose(*input);
  }
  const Options* const kept_modifiers = &modifiers == &default_options
                                            ? &modifiers
                                            : &create_or_throw<Options>([&] { return modifiers; });
  // Error messages number the steps only if there are several.
  const auto number = static_cast<std::uint16_t>(steps.empty() ? 0 : steps.size() + 1);
  if (number != 0) steps[0].number = 1;
  Step& step = steps.append(1)[0];
  step = {{verb, number}, operands.x,     operands.y, operands.out,
          operands.high,  kept_modifiers, operands.z};

  key.truncate(step_word_count);
  key.add_step(step);
  step_word_count = key.get_words().size();
  visit_views(step, [this](const dispatch::Use& use) MULCAST_ALWAYS_INLINE {
    buffers.push_back(&use.buffer);
    summarize_view(use, views.append(1)[0]);
    return true;
  });
}

void StepList::copy_steps(const StepList& other) {
  assert(steps.empty() && identity_ == other.identity_);
  const auto copy = [this]<class Operand>(const Operand* operand) {
    return operand == nullptr ? nullptr : &create_or_throw<Operand>([&] { return *operand; });
  };
  for (const Step& step : other.steps) {
    append(step.verb, *step.modifiers,
           {copy(step.x), copy(step.y), copy(step.z), copy(step.out), copy(step.high)});
  }
  for (const WatchedObject& object : other.watched) watched.push_back(object);
  for (Followed buffer : other.followed) {
    buffer.buffer = nullptr;
    followed.push_back(buffer);
  }
  for (const dispatch::Interval& extent : other.repeat_count_extents)
    repeat_count_extents.push_back(extent);
}

const Buffer* StepList::find_buffer(const Followed& object) const {
  const Buffer* found = nullptr;
  std::size_t buffer_index = 0;
  const auto visit = [&](const Buffer& buffer) {
    if (buffer_index++ == object.buffer_index) found = &buffer;
  };
  const Step& step = steps[object.step_index];
  const std::size_t input_count = step.z != nullptr ? 3 : step.y != nullptr ? 2 : 1;
  if (object.operand_index < input_count) {
    for_each_buffer(*step.get_inputs()[object.operand_index], visit);
  } else {
    const Output& out = object.operand_index == input_count ? *step.out : *step.high;
    visit(out.view().buffer);
    if (const auto& indices = out.indices()) visit(indices->buffer);
  }
  return found;
}

void StepList::update_buffers() {
  for (Followed& entry : followed) {
    // `Input` gives only const access to its parts, which this list owns alone.
    if (entry.buffer == nullptr) entry.buffer = const_cast<Buffer*>(find_buffer(entry));
    Buffer* const buffer = entry.buffer;
    if (buffer == nullptr) continue;
    // If only a list of planes has changed, other threads may be reading the buffers.
    const ObjectState state = entry.object.get_state();
    if (buffer->layout == Layout::strided && buffer->data != state.address)
      buffer->data = state.address;
    if (buffer->count != state.count) buffer->count = state.count;
  }
  for (const WatchedObject& source : watched) {
    const ObjectState state = source.object.get_state();
    std::atomic_ref(source.last_state.address).store(state.address, std::memory_order_release);
    std::atomic_ref(source.last_state.count).store(state.count, std::memory_order_release);
  }
}

}  // namespace mulcast::detail
