// The C API: parameters and effects.
#include <mulcast/mulcast.h>
#include <mulcast/effect.hpp>

#include <bit>
#include <cstddef>
#include <memory>
#include <utility>

#include "dispatch/api/c_effect_options.hpp"
#include "dispatch/api/c_parameter.hpp"
#include "dispatch/api/c_support.hpp"
#include "dispatch/api/effect.hpp"

namespace mc = mulcast;
using mc::detail::Arguments;
using mc::detail::attempt;
using mc::detail::EffectParts;
using mc::detail::lend;

static_assert(mc::detail::same(MULCAST_PUSH_CONSTANT_BUFFER, mc::BufferKind::push_constant) &&
              mc::detail::same(MULCAST_STAGE_MESH, mc::ShaderStage::mesh));

namespace {

/// Makes the handle that the caller will free, if there is something to put in it.
template <class Handle, class Value>
mc::Status hand_over_parsed(mc::Result<Value> made, Handle** handle) {
  if (made.ok()) *handle = new Handle{std::move(*made)};
  return made.status();
}

bool valid_index(Arguments& check, std::size_t index, std::size_t count) {
  return index < count || check.refuse(mc::Error::index, "index", "", " is past the last one");
}

mulcast_binding convert_binding(const mc::ResourceBinding& binding) {
  const auto convert = [](std::optional<std::uint32_t> number) {
    return number ? std::int64_t{*number} : -1;
  };
  return {convert(binding.register_index), convert(binding.register_space),
          convert(binding.vulkan_set),     convert(binding.vulkan_binding),
          binding.descriptor_count,        binding.register_class};
}

mulcast_effect_buffer lent(const mc::EffectBuffer& buffer) {
  return {buffer.name.c_str(), static_cast<int32_t>(buffer.kind), lend(buffer.type),
          convert_binding(buffer)};
}

mulcast_effect_struct lent(const mc::EffectStruct& structure) {
  return {structure.name.c_str(), lend(structure.type)};
}

template <class Entry, class Lent>
mc::Status lend_entry(std::span<const Entry> entries, const mc::Result<std::size_t>& index,
                      Lent* entry) {
  if (index.ok()) *entry = lent(entries[*index]);
  return index.status();
}

}  // namespace

mulcast_error mulcast_parameter_parse(const char* declaration, int32_t packing,
                                      mulcast_parameter** parameter, mulcast_message* message) {
  Arguments check("mulcast_parameter_parse", message);
  if (!check.present(declaration, "declaration") || !check.present(parameter, "parameter") ||
      !check.within(packing, MULCAST_HOST, MULCAST_VULKAN_STRUCTURED, "packing")) {
    return check.error();
  }
  return attempt(message, [&] {
    return hand_over_parsed(mc::Parameter::parse(declaration, static_cast<mc::Packing>(packing)),
                            parameter);
  });
}

mulcast_error mulcast_parameter_get_info(const mulcast_parameter* parameter,
                                         mulcast_parameter_info* info, mulcast_message* message) {
  Arguments check("mulcast_parameter_get_info", message);
  if (!check.present(parameter, "parameter") || !check.present(info, "info")) return check.error();
  const mc::Parameter& parsed = parameter->parsed;
  *info = {.name = parsed.name().c_str(),
           .semantic = parsed.semantic().c_str(),
           .resource_address = parsed.resource_address().c_str(),
           .type = lend(parsed.type()),
           .unit = std::bit_cast<mulcast_unit>(parsed.unit()),
           .normalize = parsed.normalize() ? 1 : 0};
  return MULCAST_OK;
}

mulcast_error mulcast_parameter_get_place(const mulcast_parameter* parameter,
                                          mulcast_parameter_place* place,
                                          mulcast_message* message) {
  Arguments check("mulcast_parameter_get_place", message);
  if (!check.present(parameter, "parameter") || !check.present(place, "place"))
    return check.error();
  const mc::BitRange bits = parameter->parsed.bit_range().value_or(mc::BitRange());
  *place = {parameter->parsed.buffer().c_str(), parameter->parsed.offset_bytes(), bits.first_bit,
            bits.bit_count};
  return MULCAST_OK;
}

size_t mulcast_parameter_annotation_count(const mulcast_parameter* parameter) {
  return parameter == nullptr ? 0 : parameter->parsed.annotations().size();
}

mulcast_error mulcast_parameter_get_annotation(const mulcast_parameter* parameter, size_t index,
                                               mulcast_annotation* annotation,
                                               mulcast_message* message) {
  Arguments check("mulcast_parameter_get_annotation", message);
  if (!check.present(parameter, "parameter") || !check.present(annotation, "annotation") ||
      !valid_index(check, index, parameter->parsed.annotations().size())) {
    return check.error();
  }
  const mc::Annotation& entry = parameter->parsed.annotations()[index];
  *annotation = {entry.name.c_str(), entry.value.c_str()};
  return MULCAST_OK;
}

mulcast_error mulcast_parameter_get_binding(const mulcast_parameter* parameter,
                                            mulcast_binding* binding, mulcast_message* message) {
  Arguments check("mulcast_parameter_get_binding", message);
  if (!check.present(parameter, "parameter") || !check.present(binding, "binding"))
    return check.error();
  *binding = convert_binding(parameter->parsed.binding());
  return MULCAST_OK;
}

void mulcast_parameter_free(mulcast_parameter* parameter) { delete parameter; }

mulcast_error mulcast_effect_parse(const char* text, int32_t packing,
                                   const mulcast_effect_options* options, mulcast_effect** effect,
                                   mulcast_message* message) {
  Arguments check("mulcast_effect_parse", message);
  if (!check.present(text, "text") || !check.present(effect, "effect") ||
      !check.within(packing, MULCAST_HOST, MULCAST_VULKAN_STRUCTURED, "packing") ||
      !mc::c_api::validate_effect_options(check, options)) {
    return check.error();
  }
  return attempt(message, [&] {
    return hand_over_parsed(mc::Effect::parse(text, static_cast<mc::Packing>(packing),
                                              mc::c_api::convert_effect_options(options)),
                            effect);
  });
}

mulcast_error mulcast_effect_load(const char* path, int32_t packing,
                                  const mulcast_effect_options* options, mulcast_effect** effect,
                                  mulcast_message* message) {
  Arguments check("mulcast_effect_load", message);
  if (!mc::c_api::validate_path(check, path, "path") || !check.present(effect, "effect") ||
      !check.within(packing, MULCAST_HOST, MULCAST_VULKAN_STRUCTURED, "packing") ||
      !mc::c_api::validate_effect_options(check, options)) {
    return check.error();
  }
  return attempt(message, [&] {
    return hand_over_parsed(mc::Effect::load(path, static_cast<mc::Packing>(packing),
                                             mc::c_api::convert_effect_options(options)),
                            effect);
  });
}

mulcast_error mulcast_effect_bind(const mulcast_effect* effect, const char* name, void* bytes,
                                  size_t size_bytes, mulcast_buffer_writer** writer,
                                  mulcast_message* message) {
  Arguments check("mulcast_effect_bind", message);
  if (!check.present(effect, "effect") || !check.present(name, "name") ||
      !check.present(bytes, "bytes") || !check.present(writer, "writer"))
    return check.error();
  return attempt(message, [&] {
    return hand_over_parsed(effect->parsed.bind(name, {static_cast<std::byte*>(bytes), size_bytes}),
                            writer);
  });
}

mulcast_error mulcast_buffer_writer_write_defaults(const mulcast_buffer_writer* writer,
                                                   mulcast_message* message) {
  Arguments check("mulcast_buffer_writer_write_defaults", message);
  if (!check.present(writer, "writer")) return check.error();
  return mc::detail::report(writer->bound.write_defaults(), message);
}

void mulcast_buffer_writer_free(mulcast_buffer_writer* writer) { delete writer; }

void mulcast_effect_free(mulcast_effect* effect) { delete effect; }

mulcast_error mulcast_effect_get_info(const mulcast_effect* effect, mulcast_effect_info* info,
                                      mulcast_message* message) {
  Arguments check("mulcast_effect_get_info", message);
  if (!check.present(effect, "effect") || !check.present(info, "info")) return check.error();
  const mc::Effect& parsed = effect->parsed;
  *info = {parsed.parameters().size(), parsed.buffers().size(), parsed.structs().size(),
           parsed.resources().size()};
  return MULCAST_OK;
}

mulcast_error mulcast_effect_get_buffer(const mulcast_effect* effect, size_t index,
                                        mulcast_effect_buffer* buffer, mulcast_message* message) {
  Arguments check("mulcast_effect_get_buffer", message);
  if (!check.present(effect, "effect") || !check.present(buffer, "buffer") ||
      !valid_index(check, index, effect->parsed.buffers().size())) {
    return check.error();
  }
  *buffer = lent(effect->parsed.buffers()[index]);
  return MULCAST_OK;
}

mulcast_error mulcast_effect_find_buffer(const mulcast_effect* effect, const char* name,
                                         mulcast_effect_buffer* buffer, mulcast_message* message) {
  Arguments check("mulcast_effect_find_buffer", message);
  if (!check.present(effect, "effect") || !check.present(name, "name") ||
      !check.present(buffer, "buffer")) {
    return check.error();
  }
  return attempt(message, [&] {
    return lend_entry(effect->parsed.buffers(), EffectParts::get(effect->parsed).find_buffer(name),
                      buffer);
  });
}

mulcast_error mulcast_effect_get_resource(const mulcast_effect* effect, size_t index,
                                          mulcast_effect_resource* resource,
                                          mulcast_message* message) {
  Arguments check("mulcast_effect_get_resource", message);
  if (!check.present(effect, "effect") || !check.present(resource, "resource") ||
      !valid_index(check, index, effect->parsed.resources().size())) {
    return check.error();
  }
  const mc::EffectResource& entry = effect->parsed.resources()[index];
  *resource = {entry.name.c_str(), entry.type_name.c_str(), convert_binding(entry)};
  return MULCAST_OK;
}

mulcast_error mulcast_effect_get_struct(const mulcast_effect* effect, size_t index,
                                        mulcast_effect_struct* structure,
                                        mulcast_message* message) {
  Arguments check("mulcast_effect_get_struct", message);
  if (!check.present(effect, "effect") || !check.present(structure, "structure") ||
      !valid_index(check, index, effect->parsed.structs().size())) {
    return check.error();
  }
  *structure = lent(effect->parsed.structs()[index]);
  return MULCAST_OK;
}

mulcast_error mulcast_effect_find_struct(const mulcast_effect* effect, const char* name,
                                         mulcast_effect_struct* structure,
                                         mulcast_message* message) {
  Arguments check("mulcast_effect_find_struct", message);
  if (!check.present(effect, "effect") || !check.present(name, "name") ||
      !check.present(structure, "structure")) {
    return check.error();
  }
  return attempt(message, [&] {
    return lend_entry(effect->parsed.structs(), EffectParts::get(effect->parsed).find_struct(name),
                      structure);
  });
}

mulcast_error mulcast_effect_get_parameter(const mulcast_effect* effect, size_t index,
                                           mulcast_parameter** parameter,
                                           mulcast_message* message) {
  Arguments check("mulcast_effect_get_parameter", message);
  if (!check.present(effect, "effect") || !check.present(parameter, "parameter") ||
      !valid_index(check, index, effect->parsed.parameters().size())) {
    return check.error();
  }
  return attempt(message, [&] {
    return hand_over_parsed(mc::Result(effect->parsed.parameters()[index]), parameter);
  });
}

mulcast_error mulcast_effect_find(const mulcast_effect* effect, const char* path,
                                  mulcast_parameter** parameter, mulcast_message* message) {
  Arguments check("mulcast_effect_find", message);
  if (!check.present(effect, "effect") || !check.present(path, "path") ||
      !check.present(parameter, "parameter")) {
    return check.error();
  }
  return attempt(message, [&] { return hand_over_parsed(effect->parsed.find(path), parameter); });
}
