// The parts of a struct or an array, which the copies of a `Type` share.
#pragma once

#include <mulcast/type.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mulcast::detail {

/// For a scalar, vector or matrix, whose alignment is the size of a component.
inline bool has_no_gap(const Type& type) {
  return type.size_bytes() == type.shape().components * type.alignment_bytes();
}

/// A named range of the bits of member `member_index`, which is an integer.
struct BitField {
  std::string name;
  /// Its declared type, whose sign may differ from the member's.
  Type type;
  BitRange bits;
  std::size_t member_index = 0;
};

struct Aggregate {
  std::vector<Member> members;
  Type element;
  std::size_t length = 0;
  /// The structs and arrays on the longest way to a component, this one included. It bounds every
  /// recursion over a type.
  std::size_t depth = 1;
  bool is_one_run = false;

  /// How many components and planes come before a member.
  struct Start {
    std::uint32_t component;
    std::uint32_t plane;
  };
  std::vector<Start> starts{};
  std::size_t plane_count = 0;

  /// A sequence of equal units at a constant distance. 0 components is no sequence.
  struct Repetition {
    std::uint32_t unit_components = 0;
    std::uint32_t step_bytes = 0;
    std::uint32_t step_planes = 0;
    /// The index of the first component after the last unit.
    std::uint32_t end_component = 0;
  };
  /// The smallest unit that the whole value repeats, at any depth: `float` for
  /// `struct { struct { float a, b; } c, d; }`.
  Repetition whole_repetition{};
  /// For each member, the sequence of equal, adjacent members that it is in. Empty if there is
  /// none.
  std::vector<Repetition> member_repetitions{};
  /// The scalars, vectors, matrices and objects in it, with each array and each repetition counted
  /// as one unit. The plan of a cast grows with this number.
  std::size_t distinct_leaf_count = 0;

  /// The indices of the members that have a name, sorted by name.
  std::vector<std::uint32_t> name_order{};
  /// Sorted by name.
  std::vector<BitField> bit_fields{};
  /// Whether there is a bit field at any depth.
  bool has_bit_fields = false;
};

/// Computes `whole_repetition`, `member_repetitions` and `distinct_leaf_count`. `parts.starts` is
/// complete.
void find_repetitions(Aggregate& parts);

/// Returns `Aggregate::distinct_leaf_count`, or 1 for a type that is no aggregate.
inline std::size_t count_distinct_leaves(const Type& type) {
  const Aggregate* parts = TypeMaker::parts(type);
  return parts == nullptr ? 1 : parts->distinct_leaf_count;
}

/// Returns the first member of `parts` that has this name, or null.
const Member* find_member(const Aggregate& parts, std::string_view name);

/// `Type::structure` for a struct that has bit fields.
Result<Type> make_structure(std::span<const Member> members, std::size_t stride_bytes,
                            std::vector<BitField> bit_fields);

/// Whether all its components have one type and follow each other, in order and in memory.
inline bool is_one_run(const Type& type) {
  if (const Aggregate* parts = TypeMaker::parts(type)) return parts->is_one_run;
  const Shape& shape = type.shape();
  if (is_packed(shape.component) || TypeMaker::slots(type) != TypeMaker::slots(Type()))
    return false;
  return shape.components == 1 ||
         (has_no_gap(type) && (type.order() == Order::row_major || !shape.is_full_matrix()));
}

/// What a struct or an array takes in memory. The sizes are wide enough not to wrap.
struct Extent {
  std::uint64_t size_bytes = 0;
  std::uint64_t stride_bytes = 0;
  std::uint64_t line_bytes = 0;
  std::uint64_t alignment_bytes = 1;
  bool has_objects = false;
};

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace mulcast::detail
