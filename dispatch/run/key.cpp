#include "dispatch/run/key.hpp"

#include "dispatch/types/aggregate.hpp"

#include <algorithm>

namespace mulcast::dispatch {

HWY_FLATTEN void KeyBuilder::add_step(const Step& step) {
  const Options& options = *step.modifiers;
  const bool has_units = !options.to_unit.is_none();
  append(1)[0] =
      to_bits(has_units, 50) | encode_modifiers(step) | to_bits(step.out != nullptr, 48) |
      to_bits(pass_ != nullptr && &options != &default_options && has_run_options(options), 49);
  if (has_units)
    words_.push_back(std::bit_cast<std::uint64_t>(std::array{options.from_unit, options.to_unit}));
  add_input(*step.x);
  if (step.y != nullptr) add_input(*step.y);
  if (step.z != nullptr) add_input(*step.z);
  if (step.out != nullptr) add_output(*step.out);
  if (step.high != nullptr) add_output(*step.high);
}

HWY_INLINE void KeyBuilder::add_view(const View& view, Extension extension,
                                     std::size_t lookup_count) {
  const Buffer& buffer = view.buffer;
  auto [shape, storage, layout] = encode_view(view, extension);
  if (buffer.layout == Layout::temporary) {
    const std::size_t step_index = std::min<std::size_t>(buffer.count, UINT16_MAX);
    layout = (layout & UINT16_MAX) | to_bits(step_index, 16) | to_bits(buffer.data == pass_, 32);
  }
  const auto arrangement = std::bit_cast<std::uint64_t>(view.arrangement);
  const std::span<std::uint64_t> words = append(arrangement == 0 ? 3 : 4);
  words.back() = arrangement;
  words[0] = shape;
  words[1] = storage;
  words[2] = layout | to_bits(lookup_count, 4) | to_bits(arrangement != 0, 12);
  if (HWY_UNLIKELY(view.type.shape().is_aggregate())) add_members(view.type);
}

HWY_NOINLINE void KeyBuilder::add_members(const Type& type) {
  const detail::Aggregate* parts = detail::TypeMaker::parts(type);
  const std::size_t word_count =
      parts == nullptr ? 0 : 1 + 3 * std::max<std::size_t>(parts->members.size(), 1);
  if (parts == nullptr || word_count > member_word_budget_) {
    is_exact_ = false;
    return;
  }
  member_word_budget_ -= word_count;
  words_.push_back(to_bits(parts->length, 32) | parts->members.size());
  // A type that pairs members has planes of its own choice; see dispatch/types/member_pairing.hpp.
  const auto add_member = [this](const Type& member, std::size_t offset_bytes, std::size_t plane) {
    for (const std::uint64_t word : detail::TypeMaker::words(member)) words_.push_back(word);
    words_.push_back(to_bits(plane, 32) | offset_bytes);
    if (member.shape().is_aggregate()) add_members(member);
  };
  if (parts->members.empty()) add_member(parts->element, 0, parts->element.plane_count());
  for (std::size_t i = 0; i < parts->members.size(); ++i) {
    add_member(parts->members[i].type, parts->members[i].offset_bytes, parts->starts[i].plane);
  }
}

void KeyBuilder::add_indices(const Indices& indices, std::uint64_t flags) {
  // Sizes that are too large for their bits stay too large.
  const std::span<std::uint64_t> words = append(2);
  words[0] = stride_of(indices.buffer);
  words[1] = to_bits(flags, 32) | to_bits(std::min<std::size_t>(indices.width, 255), 24) |
             to_bits(std::min<std::size_t>(indices.index_bytes, 255), 16) |
             to_bits(indices.buffer.layout, 8) | to_bits(indices.is_signed, 0);
}

void KeyBuilder::add_output(const Output& out) {
  const std::optional<Indices>& indices = out.indices();
  add_view(out.view(), Extension::none, indices ? 1 : 0);
  if (indices) add_indices(*indices, 0);
}

void KeyBuilder::add_input(const Input& input) {
  add_view(input.view(), input.extension(), input.lookups().size());
  if (HWY_UNLIKELY(!input.lookups().empty() || input.pose() != nullptr)) add_wrappers(input);
}

HWY_NOINLINE void KeyBuilder::add_wrappers(const Input& input) {
  for (const Lookup& lookup : input.lookups()) {
    add_indices(lookup.indices, to_bits(lookup.kind, 0) | to_bits(lookup.weights.has_value(), 8));
    if (lookup.weights) add_view(*lookup.weights);
  }
  if (input.pose() == nullptr) return;
  for (const Input& part : input.pose()->parts) add_input(part);
}

PlanKey KeyBuilder::get() const {
  // Each pair of words has its own salt, so no product waits for another.
  const std::uint64_t* word = words_.begin();
  std::uint64_t salt = 0x9E3779B97F4A7C15U;
  std::uint64_t hash = words_.size() % 2 == 0 ? 0 : *word++ * salt;
  for (; word != words_.end(); word += 2) {
    salt += 0xD1B54A32D192ED03U;
    std::uint64_t high = 0;
    const std::uint64_t low = hwy::Mul128(word[0] ^ salt, word[1] + salt, &high);
    hash += low ^ high;
  }
  return {words_, hash, is_exact_};
}

}  // namespace mulcast::dispatch
