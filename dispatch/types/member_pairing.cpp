#include "dispatch/types/member_pairing.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/types/slots.hpp"

namespace mulcast::detail {
namespace {

/// A member of a struct or an element of an array.
struct Child {
  const Type* type;
  std::size_t offset_bytes;
  std::size_t plane;
};

std::size_t count_children(const Type& type) {
  return std::max(type.length(), type.members().size());
}

Child get_child(const Type& type, std::size_t index) {
  const Aggregate& parts = *TypeMaker::parts(type);
  if (parts.members.empty())
    return {&parts.element, index * type.line_bytes(), index * parts.element.plane_count()};
  return {&parts.members[index].type, parts.members[index].offset_bytes, parts.starts[index].plane};
}

bool has_member_names(const Type& type) {
  const Aggregate& parts = *TypeMaker::parts(type);
  return !parts.members.empty() && parts.name_order.size() == parts.members.size();
}

void append_child(Aggregate& parts, const Child& child) {
  const std::uint32_t component =
      parts.members.empty()
          ? 0
          : parts.starts.back().component + parts.members.back().type.shape().components;
  parts.starts.push_back({component, static_cast<std::uint32_t>(child.plane)});
  parts.members.push_back({{}, *child.type, child.offset_bytes});
}

/// Returns the struct or the array of `parts`, with `component_count` components, over the memory
/// of `from`.
HWY_NOINLINE Type make_view_type(Aggregate& parts, const Type& from, std::uint32_t component_count,
                                 std::size_t plane_count, std::size_t line_bytes = 0) {
  parts.plane_count = plane_count;
  find_repetitions(parts);
  const bool is_array = parts.members.empty();
  const Type& first = is_array ? parts.element : parts.members[0].type;
  const Shape shape{is_array ? Class::array : Class::structure, first.shape().component, 1, 1,
                    component_count};
  const Extent extent{from.size_bytes(), from.stride_bytes(), line_bytes, from.alignment_bytes(),
                      from.has_objects()};
  return TypeMaker::aggregate(shape, std::move(parts), extent);
}

/// Returns an array of `length` entries of `element` over the memory of `from`.
HWY_NOINLINE Type make_view_array(const Type& element, std::size_t length, const Type& from,
                                  std::size_t line_bytes) {
  Aggregate parts{.members = {}, .element = element, .length = length};
  return make_view_type(parts, from,
                        static_cast<std::uint32_t>(length * element.shape().components),
                        from.plane_count(), line_bytes);
}

/// Appends the component `index` of `from` as a member of its own.
void append_component(Aggregate& parts, const Type& from, std::size_t index) {
  const dispatch::Slot slot = dispatch::slot_of(from, index);
  Type scalar = TypeMaker::basic(
      Shape::of(is_packed(slot.component) ? Class::vector : Class::scalar, slot.component));
  if (is_packed(slot.component)) scalar = TypeMaker::with_slots(scalar, {1, {slot.field}});
  append_child(parts, {&scalar, slot.offset_bytes, slot.plane});
}

/// Each function returns false on an error, and leaves `paired` empty if `from` itself is the
/// result. They recurse once for each level of the types, so their frames are kept small.
class MemberPairing {
 public:
  bool pair_types(const Type& from, const Type& to, std::optional<Type>& paired) {
    if (!from.shape().is_aggregate() || !to.shape().is_aggregate())
      return pair_components(from, to, paired);
    // `float w[16]` into `float4 w[4]` is how hosts fill the registers of a constant buffer.
    if (from.length() > 0 && from.element().shape().kind == Class::scalar &&
        from.length() == to.shape().components)
      return true;
    if (find_cached(from, to, paired)) return true;
    const bool is_paired = from.length() > 0 && to.length() > 0 ? pair_elements(from, to, paired)
                                                                : pair_children(from, to, paired);
    if (is_paired) add_to_cache(from, to, paired);
    return is_paired;
  }

  [[nodiscard]] Status get_error() const {
    return {Error::type,
            (path_.empty() ? "the destination" : "member " + in_quotes(path_, 256)) + " " + cause_};
  }

 private:
  using CacheKey = std::pair<const Aggregate*, const Aggregate*>;
  /// Types of an ordinary size that need no change are paired without allocating.
  static constexpr std::size_t uncached_pair_count = 4096;

  HWY_NOINLINE bool find_cached(const Type& from, const Type& to, std::optional<Type>& paired) {
    const auto entry = cache_.find({TypeMaker::parts(from), TypeMaker::parts(to)});
    if (entry != cache_.end()) paired = entry->second;
    return entry != cache_.end();
  }

  HWY_NOINLINE void add_to_cache(const Type& from, const Type& to,
                                 const std::optional<Type>& paired) {
    if (paired || ++pair_count_ > uncached_pair_count)
      cache_.emplace(CacheKey(TypeMaker::parts(from), TypeMaker::parts(to)), paired);
  }

  /// Puts the child `index` of `to` before the path of the error.
  HWY_NOINLINE bool prepend_child(const Type& to, std::size_t index) {
    std::string name =
        to.length() > 0 ? "[" + std::to_string(index) + "]" : to.members()[index].name;
    if (name.empty()) name = std::to_string(index);
    path_ = name + (path_.empty() || path_[0] == '[' ? "" : ".") + path_;
    return false;
  }

  HWY_NOINLINE bool fail_without_source(const Type& from, const Type& to, std::size_t index) {
    cause_ = "has no source in " + from.name();
    return prepend_child(to, index);
  }

  /// At least one of the two is a scalar, a vector, a matrix or an object, so the class rules
  /// apply.
  HWY_NOINLINE bool pair_components(const Type& from, const Type& to, std::optional<Type>& paired) {
    const Shape& source = from.shape();
    const Shape& target = to.shape();
    const auto [selection, fault] = class_cast(source, target);
    std::size_t first = 0;
    while (selection == Selection::first_number && first + 1 < source.components &&
           !is_numeric(dispatch::slot_of(from, first).component))
      ++first;
    bool is_valid = fault == Fault::none;
    const auto get_source_index = [&](std::size_t index) {
      return first + source_index(selection, source, target, index);
    };
    for (std::size_t i = 0; is_valid && target.is_numeric() && i < target.components; ++i) {
      is_valid = is_numeric(dispatch::slot_of(from, get_source_index(i)).component);
    }
    if (!is_valid) {
      cause_ = "is " + to.name() + ", to which " + from.name() + " has no cast";
      return false;
    }
    if (source.components == target.components) return true;

    Aggregate parts;
    if (selection == Selection::broadcast) {
      // An element with no plane and a stride of 0 repeats one scalar in any layout.
      append_component(parts, from, 0);
      paired = make_view_array(make_view_type(parts, from, 1, 0), target.components, from, 0);
    } else {
      for (std::size_t i = 0; i < target.components; ++i)
        append_component(parts, from, get_source_index(i));
      paired = make_view_type(parts, from, target.components, from.plane_count());
    }
    return true;
  }

  bool pair_elements(const Type& from, const Type& to, std::optional<Type>& paired) {
    if (from.length() < to.length()) return fail_without_source(from, to, from.length());
    if (!pair_types(from.element(), to.element(), paired)) return prepend_child(to, 0);
    if (paired || from.length() > to.length()) wrap_in_array(from, to, paired);
    return true;
  }

  HWY_NOINLINE static void wrap_in_array(const Type& from, const Type& to,
                                         std::optional<Type>& paired) {
    paired = make_view_array(paired.value_or(from.element()), to.length(), from, from.line_bytes());
  }

  /// Returns the index of the child of `from` for the child `index` of `to`, or
  /// `count_children(from)`. Without names that is `position`, unless that is a number and the
  /// destination a texture of no size.
  HWY_NOINLINE static std::size_t find_source_child(const Type& from, const Type& to,
                                                    std::size_t index, std::size_t position) {
    const std::size_t count = count_children(from);
    if (has_member_names(from) && has_member_names(to)) {
      const Member* member = find_member(*TypeMaker::parts(from), to.members()[index].name);
      return member == nullptr ? count : static_cast<std::size_t>(member - from.members().data());
    }
    if (position >= count) return count;
    return get_child(to, index).type->size_bytes() == 0 &&
                   !get_child(from, position).type->has_objects()
               ? count
               : position;
  }

  /// Adds the source of the child `index` of `to` to `parts`, which is made once a child differs
  /// from that of `from` at the same index.
  HWY_NOINLINE static void add_source_child(std::unique_ptr<Aggregate>& parts, const Type& from,
                                            const Type& to, std::size_t index,
                                            std::size_t source_index,
                                            const std::optional<Type>& paired) {
    const bool is_absent = source_index == count_children(from);
    if (!parts && !paired && !is_absent && source_index == index) return;
    start_parts(parts, from, index);
    // An object of no size is never read, so the destination's own type can be its source.
    Child child =
        is_absent ? Child{get_child(to, index).type, 0, 0} : get_child(from, source_index);
    if (paired) child.type = &*paired;
    append_child(*parts, child);
  }

  static void start_parts(std::unique_ptr<Aggregate>& parts, const Type& from,
                          std::size_t child_count) {
    if (parts) return;
    parts = std::make_unique<Aggregate>();
    for (std::size_t i = 0; i < child_count; ++i) append_child(*parts, get_child(from, i));
  }

  HWY_NOINLINE static void finish_parts(std::unique_ptr<Aggregate>& parts, const Type& from,
                                        const Type& to, std::optional<Type>& paired) {
    paired.reset();
    if (!parts && count_children(from) == count_children(to)) return;
    start_parts(parts, from, count_children(to));
    paired = make_view_type(*parts, from, to.shape().components, from.plane_count());
  }

  bool pair_children(const Type& from, const Type& to, std::optional<Type>& paired) {
    std::unique_ptr<Aggregate> parts;
    for (std::size_t index = 0, position = 0; index < count_children(to); ++index) {
      const Type& target = *get_child(to, index).type;
      const std::size_t source_index = find_source_child(from, to, index, position);
      paired.reset();
      if (source_index < count_children(from)) {
        ++position;
        if (!pair_types(*get_child(from, source_index).type, target, paired))
          return prepend_child(to, index);
      } else if (target.size_bytes() > 0 || to.length() > 0) {
        return fail_without_source(from, to, index);
      }
      add_source_child(parts, from, to, index, source_index, paired);
    }
    finish_parts(parts, from, to, paired);
    return true;
  }

  std::map<CacheKey, std::optional<Type>> cache_;
  std::size_t pair_count_ = 0;
  std::string path_;
  std::string cause_;
};

}  // namespace

Result<Type> pair_members(const Type& from, const Type& to) {
  if (TypeMaker::is_missing(from) || TypeMaker::is_missing(to)) return out_of_memory();
  MemberPairing pairing;
  std::optional<Type> paired;
  if (!pairing.pair_types(from, to, paired)) return pairing.get_error();
  return std::move(paired).value_or(from);
}

}  // namespace mulcast::detail
