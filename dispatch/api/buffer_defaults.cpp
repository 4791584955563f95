// Writes the initializers of a buffer's members.
#include <mulcast/buffer_writer.hpp>

#include <array>
#include <cstring>
#include <vector>

#include "dispatch/api/effect.hpp"
#include "dispatch/api/no_throw.hpp"
#include "dispatch/types/slots.hpp"

namespace mulcast {
namespace {

/// A scalar, vector, matrix or object inside a larger value.
struct LeafValue {
  const Type* type;
  std::size_t offset_bytes = 0;
};

/// Returns the leaf of `type` that holds the component `index`.
LeafValue find_leaf(const Type& type, std::size_t index) {
  LeafValue leaf{&type};
  while (const detail::Aggregate* parts = detail::TypeMaker::parts(*leaf.type)) {
    if (parts->members.empty()) {
      const std::size_t element_components = parts->element.shape().components;
      leaf = {&parts->element,
              leaf.offset_bytes + index / element_components * leaf.type->line_bytes()};
      index %= element_components;
    } else {
      const std::size_t member = dispatch::member_holding(*leaf.type, index);
      leaf = {&parts->members[member].type,
              leaf.offset_bytes + parts->members[member].offset_bytes};
      index -= parts->starts[member].component;
    }
  }
  return leaf;
}

/// Casts the components of `value` from `first_index` on to one leaf at `destination`. They first
/// get HLSL's conversion to the leaf's type, so that -1 is the largest `uint`.
Status write_leaf(const Parameter& parameter, const detail::Constant& value,
                  std::size_t first_index, const Type& leaf_type, std::byte* destination,
                  bool normalize) {
  Shape shape = leaf_type.shape();
  std::array<std::uint64_t, 16> words{};
  std::array<float, 16> floats{};
  detail::ConstantScalar::Kind kind{};
  for (std::size_t i = 0; i < shape.components; ++i) {
    const detail::ScalarResult scalar =
        convert_scalar(value.get_component(first_index + i), shape.component);
    if (!scalar)
      return detail::make_initializer_error(parameter.name(),
                                            std::string("the expression ").append(scalar.error()));
    kind = scalar->kind;
    words[i] = scalar->bits;
    if (kind == detail::ConstantScalar::Kind::float32)
      floats[i] = static_cast<float>(scalar->to_double());
  }
  const bool is_float = kind == detail::ConstantScalar::Kind::float32;
  if (is_floating(shape.component)) {
    shape.component = is_float ? Component::float32 : Component::float64;
  } else {
    shape.component = is_unsigned(shape.component) ? Component::uint64 : Component::int64;
  }
  const void* const source = is_float ? static_cast<const void*>(floats.data()) : words.data();
  return cast(Input::uniform(detail::TypeMaker::basic(shape), source),
              Output::packed(leaf_type, destination, 1), {.normalize = normalize});
}

}  // namespace

Status BufferWriter::write_defaults() const {
  return detail::no_throw([&]() -> Status {
    const detail::EffectParts& parts = detail::EffectParts::get(effect_);
    const detail::BufferData& data = parts.buffer_data[buffer_index_];
    if (!data.defaults_status.ok()) return data.defaults_status;

    // The values are staged, so that an error leaves the buffer unchanged.
    const Type& buffer_type = get_buffer().type;
    std::vector<std::byte> staged(buffer_type.size_bytes());
    for (const auto& [parameter_index, value] : data.defaults) {
      const Parameter& parameter = parts.parameters[parameter_index];
      for (std::size_t index = 0; index < value.shape.components;) {
        const LeafValue leaf = find_leaf(parameter.type(), index);
        if (leaf.type->size_bytes() > 0) {
          Status status = write_leaf(parameter, value, index, *leaf.type,
                                     &staged[parameter.offset_bytes() + leaf.offset_bytes],
                                     parameter.normalizes_vectors_);
          if (!status.ok()) return status;
        }
        index += leaf.type->shape().components;
      }
    }
    dispatch::for_each_run(buffer_type, [&](std::size_t offset_bytes, std::size_t /*plane*/,
                                            std::size_t count, std::size_t component_bytes) {
      std::memcpy(bytes_ + offset_bytes, &staged[offset_bytes], count * component_bytes);
    });
    return {};
  });
}

}  // namespace mulcast
