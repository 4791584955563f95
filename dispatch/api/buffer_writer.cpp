// Binds a buffer of an effect to memory, and sets its parameters.
#include <mulcast/buffer_writer.hpp>

#include <array>
#include <string>
#include <utility>

#include "dispatch/api/effect.hpp"
#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/annotations.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast {
namespace {

using CopyFunction = void (*)(const std::byte*, detail::ComponentSteps, std::byte*, const Type&);

/// `copy_components` for each size, at the index `4 * (rows - 1) + columns - 1`.
constexpr auto copy_functions = []<std::size_t... I>(std::index_sequence<I...>) {
  return std::array<CopyFunction, 16>{detail::copy_components<I / 4 + 1, I % 4 + 1>...};
}(std::make_index_sequence<16>());

/// Whether the cast of `value` to `to` only copies the upper-left block of one value.
bool is_block_copy(const Input& value, const Shape& to) {
  const auto& [type, buffer, arrangement, plane_list] = value.view();
  return buffer.layout == Layout::uniform && buffer.data != nullptr &&
         detail::has_block(type.shape(), to) &&
         detail::TypeMaker::slots(type) == detail::TypeMaker::slots(Type()) &&
         value.lookups().empty() && value.extension() == Extension::none &&
         arrangement.swizzle.count == 0 && !arrangement.transposed &&
         arrangement.fault == Fault::none && !arrangement.lost;
}

}  // namespace

void detail::copy_block(const std::byte* from, ComponentSteps from_steps, std::byte* to,
                        const Type& to_type) {
  const Shape& shape = to_type.shape();
  copy_functions[4U * (shape.rows - 1U) + shape.columns - 1U](from, from_steps, to, to_type);
}

Result<BufferWriter> Effect::bind(std::string_view name, std::span<std::byte> bytes) const {
  return detail::no_throw([&]() -> Result<BufferWriter> {
    const Result<std::size_t> index = parts_->find_buffer(name);
    if (!index.ok()) return index.status();
    const std::size_t size_bytes = buffers()[*index].type.size_bytes();
    if (bytes.size() < size_bytes) {
      return Status(Error::count, "the buffer " + detail::in_quotes(name) + " needs " +
                                      std::to_string(size_bytes) + " bytes but is given " +
                                      std::to_string(bytes.size()));
    }
    if (bytes.data() == nullptr && size_bytes > 0) {
      return Status(Error::null,
                    "the bytes of the buffer " + detail::in_quotes(name) + " are null");
    }
    return BufferWriter(*this, *index, parts_->buffer_data[*index].id, bytes.data());
  });
}

Status BufferWriter::make_foreign_error(const Parameter& parameter) const {
  const std::string own_name = detail::in_quotes(get_buffer().name);
  std::string message = "parameter " + detail::in_quotes(parameter.name()) + " is in ";
  if (parameter.buffer() == get_buffer().name) {
    message += "another buffer " + own_name + ", whose layout differs from that of this one";
  } else {
    message +=
        (parameter.buffer().empty() ? "no buffer"
                                    : "the buffer " + detail::in_quotes(parameter.buffer())) +
        ", not in " + own_name;
  }
  return {Error::index, message};
}

Result<Parameter> BufferWriter::find_parameter(std::string_view path) const {
  const detail::EffectParts& parts = detail::EffectParts::get(effect_);
  const EffectBuffer& buffer = get_buffer();
  Result<Parameter> found = parts.find_parameter(path);
  if (found.ok() && found->buffer_id_ == buffer_id_) return found;
  if (parts.buffer_data[buffer_index_].is_variable) {
    // The path may leave out the name of the variable, and a structured buffer is no parameter.
    const auto steps = detail::read_path(path);
    if (!steps.ok()) return steps.status();
    const Parameter* variable = parts.find_whole_parameter(buffer.name);
    Parameter whole =
        variable != nullptr && variable->buffer_id_ == buffer_id_ ? *variable : Parameter();
    detail::ParameterMaker::set_buffer(whole, buffer.name, buffer_id_, 0);
    const std::size_t first_step = steps->front().text == buffer.name ? 1 : 0;
    const Result<detail::Part> part =
        detail::follow({&buffer.type, 0, buffer.name}, std::span(*steps).subspan(first_step));
    if (part.ok()) return detail::ParameterMaker::make_part(std::move(whole), *part);
    if (!found.ok()) return part.status();
  }
  return found.ok() ? make_foreign_error(*found) : found.status();
}

Result<Parameter> BufferWriter::find_equivalent(const Parameter& other) const {
  if (other.buffer() != get_buffer().name) return make_foreign_error(other);
  Result<Parameter> own = find_parameter(other.name());
  if (own.ok() && own->offset_bytes() == other.offset_bytes() && own->type() == other.type())
    return own;
  return make_foreign_error(other);
}

Status BufferWriter::set_path(std::string_view path, const Input& value, Unit host_unit,
                              const Options& options) const {
  const Parameter* whole = detail::EffectParts::get(effect_).find_whole_parameter(path);
  if (whole != nullptr && whole->buffer_id_ == buffer_id_)
    return set_parameter(*whole, value, host_unit, options);
  return detail::no_throw([&] {
    const Result<Parameter> parameter = find_parameter(path);
    return parameter.ok() ? set_parameter(*parameter, value, host_unit, options)
                          : parameter.status();
  });
}

Status BufferWriter::set_parameter(const Parameter& parameter, const Input& value, Unit host_unit,
                                   const Options& options) const {
  if (parameter.buffer_id_ != buffer_id_) {
    // Effects that include one header have equal buffers, and so has an effect that is loaded
    // again.
    return detail::no_throw([&] {
      const Result<Parameter> own = find_equivalent(parameter);
      return own.ok() ? set_parameter(*own, value, host_unit, options) : own.status();
    });
  }
  std::byte* const destination = bytes_ + parameter.offset_bytes_;
  if (&options == &default_options && parameter.is_plain_copy_ &&
      is_block_copy(value, parameter.type_.shape())) {
    detail::copy_block(static_cast<const std::byte*>(value.view().buffer.data),
                       detail::get_component_steps(value.type()), destination, parameter.type_);
    return {};
  }
  Options matching = options;
  matching.match_members = true;
  return parameter.assign_one(value, destination, true, host_unit, matching);
}

}  // namespace mulcast
