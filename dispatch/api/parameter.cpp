// An assignment to a parameter is one `cast`, with the parameter's modifiers as its options.
#include <mulcast/parameter.hpp>

#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/check/memory.hpp"
#include "dispatch/step.hpp"

namespace mulcast {
namespace {

/// Whether `x` is one value for any count, as against a batch, which may have the length 1.
bool is_single_value(const Input& x) {
  return dispatch::length_of(x, x.lookups().size()).layout == Layout::uniform;
}

std::size_t count_dimensions(const Type& type) {
  std::size_t count = 0;
  for (const Type* entry = &type; entry->length() > 0; entry = &entry->element()) ++count;
  return count;
}

/// Whether a value of `entry` is a whole `part`, as against one element of it. A batch for
/// `grid[1]` of `float grid[8][4]` may hold floats or whole rows, and a typed batch of rows has the
/// type `float4`.
bool is_whole_part(const Type& entry, const Type& part) {
  return count_dimensions(entry) >= count_dimensions(part) ||
         (part.length() > 1 && part.length() == part.shape().components &&
          part.length() == entry.shape().components);
}

/// If `batch` is adjacent scalars, as a `float[4]` is, returns the one vector or matrix that they
/// are for a destination of the shape `to`.
std::optional<Type> join_scalars(const Input& batch, Shape to) {
  const auto& [type, buffer, arrangement, plane_list] = batch.view();
  if (type.shape().kind != Class::scalar || buffer.layout != Layout::strided ||
      buffer.stride_bytes != type.size_bytes() || buffer.count < 2 || !batch.lookups().empty() ||
      batch.extension() != Extension::none || arrangement.swizzle.count != 0 ||
      arrangement.transposed || arrangement.fault != Fault::none) {
    return std::nullopt;
  }
  if (to.kind == Class::vector && buffer.count <= 4) {
    to.columns = static_cast<std::uint8_t>(buffer.count);
  } else if (to.kind != Class::matrix || buffer.count != to.components) {
    return std::nullopt;
  }
  return detail::TypeMaker::basic(Shape::of(to.kind, type.shape().component, to.rows, to.columns));
}

/// Puts the parameter's name before the cause.
HWY_NOINLINE void name_parameter(const std::string& name, Status& failure) {
  if (failure.error() == Error::memory) return;
  failure = detail::no_throw(
      [&] { return Status(failure.error(), "parameter '" + name + "': " + failure.message()); });
}

HWY_NOINLINE Status wrong_shape(const Parameter& parameter, const Type& out) {
  Status failure = detail::no_throw([&] {
    if (detail::TypeMaker::is_missing(out)) return detail::out_of_memory();
    return Status(Error::type, "it is " + parameter.type().name() + " but out is " + out.name());
  });
  name_parameter(parameter.name(), failure);
  return failure;
}

}  // namespace

Status Parameter::assign_one(const Input& value, void* destination, bool is_in_buffer,
                             Unit host_unit, const Options& options) const {
  if (bit_range_ && destination != nullptr)
    return assign_bits(value, destination, *bit_range_, host_unit, options);
  const Output whole = Output::packed(type_, destination, 1);
  if (is_single_value(value)) return transfer(value, whole, host_unit, options);
  if (const std::optional<Type> joined = join_scalars(value, type_.shape())) {
    return transfer(Input::uniform(*joined, value.view().buffer.data), whole, host_unit, options);
  }
  if (is_in_buffer && element_count_ > 0 && is_whole_part(value.type(), type_)) {
    return assign_elements(
        value, Output::strided(type_, destination, element_count_, element_stride_bytes_),
        host_unit, options);
  }
  if (type_.shape().kind != Class::array) return transfer(value, whole, host_unit, options);
  return assign_elements(
      value, Output::strided(type_.element(), destination, type_.length(), type_.line_bytes()),
      host_unit, options);
}

/// As in HLSL, a value that is too large for the field keeps its low bits.
Status Parameter::assign_bits(const Input& value, void* destination, BitRange bits, Unit host_unit,
                              const Options& options) const {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t field = 0;
  Status status = transfer(value, Output::packed(type_, &field, 1), host_unit, options);
  if (!status.ok()) return status;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64U - bits.bit_count) << bits.first_bit;
  std::uint64_t unit = 0;
  std::memcpy(&unit, destination, type_.size_bytes());
  unit = (unit & ~mask) | (field << bits.first_bit & mask);
  std::memcpy(destination, &unit, type_.size_bytes());
  return status;
}

Status Parameter::assign_elements(const Input& batch, const Output& elements, Unit host_unit,
                                  const Options& options) const {
  const dispatch::Step step{{dispatch::Verb::cast}, &batch, nullptr, nullptr, nullptr, &options};
  Buffer buffer = elements.view().buffer;
  // For a longer batch, the cast reports the two counts.
  buffer.count = std::min(buffer.count, dispatch::count_of({&step, 1}));
  return transfer(batch, {elements.type(), buffer}, host_unit, options);
}

Status Parameter::assign_each(const Input& values, const Output& out, Unit host_unit,
                              const Options& options) const {
  // A typed batch of `float[3]` has the type `float3`.
  const bool has_scalars = type_.element().shape().kind == Class::scalar;
  const Shape& shape = out.type().shape();
  if (shape != type_.shape() && !(has_scalars && shape == as_vector(type_.shape()))) {
    return wrong_shape(*this, out.type());
  }
  return transfer(values, out, host_unit, options);
}

Status Parameter::transfer(const Input& values, const Output& out, Unit host_unit,
                           Options options) const {
  options.normalize = normalizes_vectors_;
  options.to_unit = unit_;
  if (!host_unit.is_none()) options.from_unit = host_unit;
  Status status = cast(values, out, options);
  if (!status.ok()) name_parameter(name_, status);
  return status;
}

}  // namespace mulcast
