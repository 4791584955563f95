#include "dispatch/types/packing.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "dispatch/text/spelling.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/types/aggregate.hpp"

namespace mulcast::detail {
namespace {

/// DXC's own layouts for Vulkan, which let a vector start on any multiple of a component's size.
bool is_relaxed(Packing packing) { return packing >= Packing::vulkan_cbuffer; }

Order order_in(Packing packing, Shape shape, std::optional<Order> order) {
  if (shape.kind != Class::matrix) return Order::row_major;
  // For SPIR-V, DXC makes a vector of a matrix with one row or one column, whatever its order.
  if (is_vulkan(packing) && !shape.is_full_matrix()) {
    return shape.rows == 1 ? Order::row_major : Order::column_major;
  }
  return order.value_or(packing == Packing::host ? Order::row_major : Order::column_major);
}

/// What structs, array elements and the lines of a matrix start on, if their parts start on
/// multiples of `start_bytes`.
std::size_t group_start(std::size_t start_bytes, Packing packing) {
  return uses_registers(packing) ? std::max(start_bytes, register_bytes) : start_bytes;
}

/// A matrix, an array or a struct whose contents end at `end_bytes`. Only a cbuffer lets the next
/// member use its tail.
Packed pack_group(std::size_t start_bytes, std::uint64_t end_bytes, bool has_objects,
                  Packing packing) {
  // For SPIR-V, DXC moves resources out of their struct before it computes offsets.
  if (end_bytes == 0 && has_objects && is_vulkan(packing)) start_bytes = 1;
  const std::uint64_t taken_bytes =
      packing == Packing::cbuffer ? end_bytes : round_up(end_bytes, start_bytes);
  return {.type = {},
          .start_bytes = start_bytes,
          .taken_bytes = static_cast<std::size_t>(taken_bytes),
          .has_type = false,
          .has_objects = has_objects};
}

Result<Packed> attach_type(Packed group, const Result<Type>& type) {
  if (!type.ok()) return type.status();
  group.type = *type;
  group.has_type = true;
  return group;
}

}  // namespace

Result<Packed> pack_basic(Shape shape, std::optional<Order> order, Packing packing) {
  const bool on_gpu = packing != Packing::host;
  if (on_gpu && shape.kind == Class::object) {
    return Packed{.type = TypeMaker::without_storage(TypeMaker::basic(shape)), .has_objects = true};
  }
  if (on_gpu && !is_hlsl_number(shape.component)) {
    return Status(Error::type, spelling(shape) + " exists only in the host packing");
  }

  const Type tight = TypeMaker::basic(shape, order_in(packing, shape, order));
  // In Vulkan a vector's alignment is its size, and three components count as four.
  const std::size_t line_start_bytes =
      is_vulkan(packing) ? std::bit_ceil(tight.line_bytes()) : tight.alignment_bytes();
  const std::size_t start_bytes = group_start(line_start_bytes, packing);
  const auto step_bytes = static_cast<std::size_t>(round_up(tight.line_bytes(), start_bytes));
  const bool keeps_to_register = packing == Packing::cbuffer || is_relaxed(packing);
  const bool is_matrix = shape.kind == Class::matrix;
  const Type type = is_matrix ? TypeMaker::basic(shape, tight.order(), step_bytes)
                              : TypeMaker::with_stride(tight, step_bytes);
  // In a cbuffer, DXC counts 4 bytes for each 16-bit component of a matrix's last row or column.
  const bool is_padded = is_matrix && packing == Packing::cbuffer && tight.alignment_bytes() == 2;
  const std::size_t end_bytes = type.size_bytes() + (is_padded ? tight.line_bytes() : 0);
  // DXC and FXC lay out a matrix with one stored row or column like a vector.
  const bool is_one_line = tight.size_bytes() == tight.line_bytes();
  if (is_matrix && !(is_one_line && (keeps_to_register || is_vulkan(packing)))) {
    return attach_type(pack_group(start_bytes, end_bytes, false, packing), type);
  }

  const bool starts_on_component = is_relaxed(packing) && tight.alignment_bytes() <= sizeof(float);
  return Packed{type, starts_on_component ? tight.alignment_bytes() : line_start_bytes, end_bytes,
                line_start_bytes, keeps_to_register};
}

Result<Packed> pack_array(const Packed& element, std::size_t length, Packing packing) {
  const std::size_t start_bytes = group_start(element.holder_start_bytes, packing);
  // In a uniform buffer of Vulkan, each empty struct of an array takes one register.
  const bool is_padded = element.taken_bytes == 0 && !element.has_objects && is_vulkan(packing) &&
                         uses_registers(packing);
  const std::uint64_t element_bytes = is_padded ? register_bytes : element.taken_bytes;
  const std::uint64_t end_bytes =
      length == 0 ? 0 : (length - 1) * round_up(element_bytes, start_bytes) + element_bytes;
  const Packed group = pack_group(start_bytes, end_bytes, element.has_objects, packing);
  if (element.has_type) return attach_type(group, Type::array(element.type, length));
  if (end_bytes > limits::type_bytes) return past_limit("type", limits::type_bytes, "bytes");
  return group;
}

void StructPacker::inherit(const Packed& base, const std::set<std::string_view>& own_names) {
  if (const Aggregate* parts = TypeMaker::parts(base.type)) {
    members_ = parts->members;
    bit_fields_ = parts->bit_fields;
  }
  const auto rename_if_hidden = [&](std::string& name) {
    if (own_names.contains(name)) name.insert(0, "base::");
  };
  std::ranges::for_each(members_, rename_if_hidden, &Member::name);
  std::ranges::for_each(bit_fields_, rename_if_hidden, &BitField::name);
  end_bytes_ = base.taken_bytes;
  start_bytes_ = base.holder_start_bytes;
  has_objects_ = base.has_objects;
}

std::uint64_t StructPacker::align_offset(const Packed& member, std::uint64_t from_bytes) const {
  // An array of resources or an empty struct starts a register in a struct, but not in a buffer.
  if (is_direct3d_block() && member.taken_bytes == 0) return from_bytes;
  const std::uint64_t offset = round_up(from_bytes, member.start_bytes);
  const std::size_t size_bytes =
      is_direct3d_block() || !member.has_type ? member.taken_bytes : member.type.size_bytes();
  const bool crosses = offset % register_bytes + size_bytes > register_bytes;
  return member.keeps_to_register && crosses ? round_up(offset, register_bytes) : offset;
}

std::uint64_t StructPacker::allocate_offset(const Packed& member) {
  // Among a buffer's own members, DXC starts a register where minimum precision begins or ends. An
  // array neither begins nor ends it.
  const bool has_precision =
      is_direct3d_block() && member.taken_bytes > 0 && member.type.shape().kind != Class::array;
  const bool changes_precision =
      has_precision &&
      std::exchange(is_min_precision_register_, member.is_min_precision) != member.is_min_precision;
  return align_offset(member,
                      changes_precision ? round_up(end_bytes_, register_bytes) : end_bytes_);
}

void StructPacker::skip_to(std::uint64_t offset_bytes) {
  end_bytes_ = std::max(end_bytes_, offset_bytes);
}

Status StructPacker::add(std::string name, const Packed& member,
                         std::optional<std::uint64_t> offset_bytes) {
  const std::uint64_t offset =
      offset_bytes ? align_offset(member, *offset_bytes) : allocate_offset(member);
  if (offset_bytes && offset != *offset_bytes) {
    return {Error::type, member.type.name() + " cannot start at byte " +
                             std::to_string(*offset_bytes) + " of its buffer"};
  }
  if (offset + member.taken_bytes > limits::type_bytes) {
    return past_limit("type", limits::type_bytes, "bytes");
  }
  if (member.has_type) {
    members_.push_back({std::move(name), member.type, static_cast<std::size_t>(offset)});
  }
  has_objects_ = has_objects_ || member.has_objects;
  skip_to(offset + member.taken_bytes);
  start_bytes_ = std::max(start_bytes_, member.holder_start_bytes);
  return {};
}

Status StructPacker::add_unaligned(std::string name, Packed member, double offset_bytes) {
  if (offset_bytes > limits::type_bytes) return past_limit("type", limits::type_bytes, "bytes");
  if (offset_bytes < static_cast<double>(end_bytes_)) {
    return {Error::type, "vk::offset lies before byte " + std::to_string(end_bytes_) +
                             ", where the members so far end"};
  }
  member.start_bytes = member.type.alignment_bytes();
  member.keeps_to_register = false;
  return add(std::move(name), member, static_cast<std::uint64_t>(offset_bytes));
}

void StructPacker::add_bit_field(BitField field) {
  field.member_index = members_.size() - 1;
  bit_fields_.push_back(std::move(field));
}

Result<Packed> StructPacker::finish() const {
  const std::size_t start_bytes = group_start(start_bytes_, packing_);
  const auto stride_bytes = static_cast<std::size_t>(round_up(end_bytes_, start_bytes));
  const Packed group = pack_group(start_bytes, end_bytes_, has_objects_, packing_);
  if (members_.empty()) return group;
  return attach_type(group, make_structure(members_, stride_bytes, bit_fields_));
}

}  // namespace mulcast::detail
