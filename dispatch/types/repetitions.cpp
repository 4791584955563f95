// Finds the equal members of a struct, so that a cast can treat them as an array. Without this, the
// plan for `struct S1 { S0 a, b; }; struct S2 { S1 a, b; }; ...` doubles with each level.
#include <algorithm>
#include <cstdint>

#include "dispatch/types/aggregate.hpp"

namespace mulcast::detail {
namespace {

using Repetition = Aggregate::Repetition;

/// Compares in constant time, so two aggregates are equal only if one is a copy of the other.
bool is_same_type(const Type& a, const Type& b) {
  return TypeMaker::parts(a) == TypeMaker::parts(b) && TypeMaker::words(a) == TypeMaker::words(b) &&
         a.size_bytes() == b.size_bytes();
}

/// The distance from one member to the next. A member before the previous one has a huge step.
struct MemberStep {
  std::uint64_t bytes;
  std::uint64_t planes;

  friend bool operator==(const MemberStep&, const MemberStep&) = default;
};

MemberStep get_step_before(const Aggregate& parts, std::size_t index) {
  return {std::uint64_t{parts.members[index].offset_bytes} - parts.members[index - 1].offset_bytes,
          std::uint64_t{parts.starts[index].plane} - parts.starts[index - 1].plane};
}

/// Describes values of `type` that are `step` apart. If `type` is itself a repetition that
/// continues evenly into the next value, the result has its smaller unit.
Repetition make_repetition(const Type& type, MemberStep step, std::size_t end_component) {
  Repetition repetition{type.shape().components, static_cast<std::uint32_t>(step.bytes),
                        static_cast<std::uint32_t>(step.planes)};
  const Aggregate* parts = TypeMaker::parts(type);
  if (parts != nullptr && parts->whole_repetition.unit_components != 0) {
    const Repetition& inner = parts->whole_repetition;
    const std::uint64_t unit_count = inner.end_component / inner.unit_components;
    if (step == MemberStep{unit_count * inner.step_bytes, unit_count * inner.step_planes})
      repetition = inner;
  }
  repetition.end_component = static_cast<std::uint32_t>(end_component);
  return repetition;
}

/// Returns the index after the longest sequence of equal, evenly spaced members from `first`.
std::size_t find_sequence_end(const Aggregate& parts, std::size_t first) {
  std::size_t end = first + 1;
  for (; end < parts.members.size(); ++end) {
    const MemberStep step = get_step_before(parts, end);
    if (!is_same_type(parts.members[first].type, parts.members[end].type) ||
        std::max(step.bytes, step.planes) > limits::type_bytes ||
        step != get_step_before(parts, first + 1)) {
      break;
    }
  }
  return end;
}

}  // namespace

void find_repetitions(Aggregate& parts) {
  const std::span<const Member> members = parts.members;
  if (members.empty()) {
    parts.distinct_leaf_count = count_distinct_leaves(parts.element);
    return;
  }
  for (std::size_t first = 0, end = 0; first < members.size(); first = end) {
    end = find_sequence_end(parts, first);
    const Type& type = members[first].type;
    parts.distinct_leaf_count += count_distinct_leaves(type);
    if (end - first < 2) continue;
    const Repetition repetition =
        make_repetition(type, get_step_before(parts, first + 1),
                        parts.starts[end - 1].component + type.shape().components);
    if (end - first == members.size()) {
      parts.whole_repetition = repetition;
    } else {
      parts.member_repetitions.resize(members.size());
      std::ranges::fill(std::span(parts.member_repetitions).subspan(first, end - first),
                        repetition);
    }
  }
}

}  // namespace mulcast::detail
