// The builder: every `Type` that is not a plain C++ value's is checked here.
#include <mulcast/type.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/types/aggregate.hpp"

namespace mulcast {
namespace {

using detail::Aggregate;
using detail::Extent;
using detail::is_one_run;
using detail::past_limit;
using detail::TypeMaker;
using std::to_string;

Status too_large() { return past_limit("type", limits::type_bytes, "bytes"); }
Status too_many_components() { return past_limit("type", limits::components, "components"); }

bool is_basic(Shape shape) {
  const auto in_range = [](int size) { return size >= 1 && size <= 4; };
  if (!in_range(shape.rows) || !in_range(shape.columns)) return false;
  if (shape != Shape::of(shape.kind, shape.component, shape.rows, shape.columns)) return false;
  if (static_cast<std::size_t>(shape.component) >= component_count) return false;
  if (!is_numeric(shape.component)) return shape == Shape::of(Class::object, shape.component);
  if (is_packed(shape.component)) {
    return shape.kind == Class::vector && shape.rows == 1 &&
           shape.columns == format_of(shape.component).packed_components;
  }
  if (shape.kind == Class::scalar) return shape.components == 1;
  return shape.kind == Class::matrix || (shape.kind == Class::vector && shape.rows == 1);
}

/// Numbers may lie at any address, and objects only at aligned ones.
std::uint64_t needed_alignment(const Type& type) {
  return type.has_objects() ? type.alignment_bytes() : 1;
}

/// Whether things of `size_bytes` can follow each other at `step_bytes`.
Status check_step(const char* what, std::uint64_t step_bytes, std::uint64_t size_bytes,
                  std::uint64_t alignment_bytes) {
  if (step_bytes > limits::type_bytes) return too_large();
  const auto fault = [&](const std::string& cause) {
    return Status(Error::type, what + (" of " + to_string(step_bytes)) + " bytes is " + cause);
  };
  if (step_bytes < size_bytes) return fault("less than the size, " + to_string(size_bytes));
  if (step_bytes % alignment_bytes == 0) return {};
  return fault("not a multiple of the alignment, " + to_string(alignment_bytes));
}

std::size_t depth_of(const Type& type) {
  const Aggregate* parts = TypeMaker::parts(type);
  return parts == nullptr ? 0 : parts->depth;
}

bool has_bit_fields(const Type& type) {
  const Aggregate* parts = TypeMaker::parts(type);
  return parts != nullptr && parts->has_bit_fields;
}

std::string describe(const Member& member, std::span<const Member> members) {
  const std::string name =
      member.name.empty() ? to_string(&member - members.data()) : detail::in_quotes(member.name);
  return "member " + name + " (" + member.type.name() + " at offset " +
         to_string(member.offset_bytes) + ")";
}

Status check_offsets(std::span<const Member> members) {
  std::vector<const Member*> stored;
  for (const Member& member : members) {
    if (member.offset_bytes > limits::type_bytes) return too_large();
    if (member.offset_bytes % needed_alignment(member.type) != 0) {
      return {Error::type, describe(member, members) + " is not aligned to " +
                               to_string(member.type.alignment_bytes()) + " bytes"};
    }
    if (member.type.size_bytes() > 0) stored.push_back(&member);
  }
  std::sort(stored.begin(), stored.end(), [](const Member* a, const Member* b) {
    return std::pair(a->offset_bytes, a) < std::pair(b->offset_bytes, b);
  });
  for (std::size_t i = 1; i < stored.size(); ++i) {
    const Member& before = *stored[i - 1];
    if (stored[i]->offset_bytes - before.offset_bytes < before.type.size_bytes()) {
      return {Error::type,
              describe(*stored[i], members) + " overlaps " + describe(before, members)};
    }
  }
  return {};
}

bool make_one_run(const Aggregate& parts, const Extent& extent) {
  if (parts.members.empty()) {
    return is_one_run(parts.element) &&
           extent.size_bytes == parts.length * parts.element.size_bytes();
  }
  const Type& first = parts.members.front().type;
  std::size_t end = 0;
  return std::ranges::all_of(parts.members, [&](const Member& member) {
    const Type& type = member.type;
    return member.offset_bytes == std::exchange(end, end + type.size_bytes()) && is_one_run(type) &&
           type.shape().component == first.shape().component &&
           (type.size_bytes() == 0) == (first.size_bytes() == 0);
  });
}

Result<Type> within_limits(Class kind, const Type& first, std::uint64_t components, Aggregate parts,
                           const Extent& extent) {
  if (components > limits::components) return too_many_components();
  if (extent.stride_bytes > limits::type_bytes) return too_large();
  if (parts.depth > limits::nesting) {
    return past_limit("type", limits::nesting, "levels of nesting");
  }
  parts.is_one_run = make_one_run(parts, extent);
  parts.plane_count = parts.length * parts.element.plane_count();
  std::uint32_t first_component = 0;
  for (const Member& member : parts.members) {
    parts.starts.push_back({first_component, static_cast<std::uint32_t>(parts.plane_count)});
    first_component += member.type.shape().components;
    parts.plane_count += member.type.plane_count();
    if (!member.name.empty()) {
      parts.name_order.push_back(static_cast<std::uint32_t>(parts.starts.size() - 1));
    }
  }
  std::ranges::sort(parts.name_order, {}, [&](std::uint32_t index) {
    return std::pair(std::string_view(parts.members[index].name), index);
  });
  std::ranges::sort(parts.bit_fields, {}, &detail::BitField::name);
  parts.has_bit_fields = !parts.bit_fields.empty() || has_bit_fields(parts.element) ||
                         std::ranges::any_of(parts.members, has_bit_fields, &Member::type);
  detail::find_repetitions(parts);
  const Shape shape{kind, first.shape().component, 1, 1, static_cast<std::uint32_t>(components)};
  return TypeMaker::aggregate(shape, std::move(parts), extent);
}

Result<Type> make_basic(Shape shape, Order order, std::size_t line_bytes) {
  if (!is_basic(shape) || order > Order::column_major) {
    return Status(Error::type,
                  "a basic type is an object, or a scalar, vector or matrix of numbers with 1 to 4 "
                  "rows and columns");
  }
  if (shape.kind != Class::matrix) order = Order::row_major;
  const Type tight = TypeMaker::basic(shape, order);
  if (line_bytes == 0) return tight;

  const Status step =
      check_step("a row or column stride", line_bytes, tight.line_bytes(), needed_alignment(tight));
  if (!step.ok()) return step;
  const std::uint64_t lines = tight.stride_bytes() / tight.line_bytes();
  if (lines * line_bytes > limits::type_bytes) return too_large();
  return TypeMaker::basic(shape, order, line_bytes);
}

Result<Type> make_array(const Type& element, std::size_t length, std::size_t stride_bytes) {
  if (TypeMaker::is_missing(element)) return detail::out_of_memory();
  if (length == 0) return Status(Error::type, "an array needs at least one element");
  if (length > limits::components) return too_many_components();
  const std::uint64_t step_bytes = stride_bytes == 0 ? element.stride_bytes() : stride_bytes;
  const Status step =
      check_step("an element stride", step_bytes, element.size_bytes(), needed_alignment(element));
  if (!step.ok()) return step;

  const Extent extent{.size_bytes = element.size_bytes() == 0
                                        ? 0
                                        : (length - 1) * step_bytes + element.size_bytes(),
                      .stride_bytes = length * step_bytes,
                      .line_bytes = step_bytes,
                      .alignment_bytes = element.alignment_bytes(),
                      .has_objects = element.has_objects()};
  return within_limits(Class::array, element, std::uint64_t{element.shape().components} * length,
                       {{}, element, length, depth_of(element) + 1}, extent);
}

}  // namespace

Result<Type> detail::make_structure(std::span<const Member> members, std::size_t stride_bytes,
                                    std::vector<BitField> bit_fields) {
  if (std::ranges::any_of(members, TypeMaker::is_missing, &Member::type))
    return detail::out_of_memory();
  if (members.empty()) return Status(Error::type, "a struct needs at least one member");
  if (const Status offsets = check_offsets(members); !offsets.ok()) return offsets;

  Extent extent;
  std::uint64_t components = 0;
  std::size_t depth = 0;
  for (const Member& member : members) {
    const Type& type = member.type;
    if (type.size_bytes() > 0) {
      extent.size_bytes =
          std::max(extent.size_bytes, std::uint64_t{member.offset_bytes} + type.size_bytes());
    }
    extent.alignment_bytes =
        std::max<std::uint64_t>(extent.alignment_bytes, type.alignment_bytes());
    extent.has_objects = extent.has_objects || type.has_objects();
    components += type.shape().components;
    depth = std::max(depth, depth_of(type));
  }
  extent.stride_bytes = stride_bytes == 0
                            ? detail::round_up(extent.size_bytes, extent.alignment_bytes)
                            : stride_bytes;
  const Status step = check_step("a struct stride", extent.stride_bytes, extent.size_bytes,
                                 extent.has_objects ? extent.alignment_bytes : 1);
  if (!step.ok()) return step;
  return within_limits(Class::structure, members[0].type, components,
                       {.members = {members.begin(), members.end()},
                        .element = {},
                        .depth = depth + 1,
                        .bit_fields = std::move(bit_fields)},
                       extent);
}

const Member* detail::find_member(const Aggregate& parts, std::string_view name) {
  const auto get_name = [&](std::uint32_t index) -> std::string_view {
    return parts.members[index].name;
  };
  const auto found = std::ranges::lower_bound(parts.name_order, name, {}, get_name);
  if (found == parts.name_order.end() || get_name(*found) != name) return nullptr;
  return &parts.members[*found];
}

Result<Type> Type::basic(Shape shape, Order order, std::size_t line_bytes) {
  return detail::no_throw([&] { return make_basic(shape, order, line_bytes); });
}

Result<Type> Type::array(const Type& element, std::size_t length, std::size_t stride_bytes) {
  return detail::no_throw([&] { return make_array(element, length, stride_bytes); });
}

Result<Type> Type::structure(std::span<const Member> members, std::size_t stride_bytes) {
  return detail::no_throw([&] { return detail::make_structure(members, stride_bytes, {}); });
}

std::span<const Member> Type::members() const {
  if (!aggregate_) return {};
  return aggregate_->members;
}

const Type& Type::element() const {
  return shape_.kind == Class::array ? aggregate_->element : *this;
}

std::size_t Type::length() const { return aggregate_ ? aggregate_->length : 0; }

std::size_t Type::aggregate_planes() const { return aggregate_->plane_count; }

namespace detail {

Type TypeMaker::with_slots(Type vector, Swizzle slots) {
  for (unsigned i = 0; i < slots.count; ++i) {
    vector.slots_ ^= static_cast<std::uint8_t>((vector.slot(i) ^ slots.picks[i]) << (2 * i));
  }
  return vector;
}

Type TypeMaker::without_storage(Type object) {
  object.size_bytes_ = object.stride_bytes_ = object.line_bytes_ = 0;
  object.alignment_bytes_ = 1;
  return object;
}

Type TypeMaker::aggregate(Shape shape, Aggregate parts, const Extent& extent) {
  Type type;
  type.shape_ = shape;
  type.has_objects_ = extent.has_objects;
  type.alignment_bytes_ = static_cast<std::uint8_t>(extent.alignment_bytes);
  type.line_bytes_ = static_cast<std::uint32_t>(extent.line_bytes);
  type.size_bytes_ = static_cast<std::uint32_t>(extent.size_bytes);
  type.stride_bytes_ = static_cast<std::uint32_t>(extent.stride_bytes);
  type.aggregate_ = std::make_shared<const Aggregate>(std::move(parts));
  return type;
}

}  // namespace detail
}  // namespace mulcast
