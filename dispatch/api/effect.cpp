// Looks names up in an effect. dispatch/text/read_effect.cpp makes one.
#include "dispatch/api/effect.hpp"

#include <algorithm>
#include <functional>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/annotations.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/types/paths.hpp"

namespace mulcast {
namespace detail {
namespace {

void index_names(auto& indices, const auto& entries, const auto& get_name) {
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto [entry, is_new] = indices.emplace(std::invoke(get_name, entries[i]), i);
    if (!is_new) entry->second = std::nullopt;
  }
}

/// `noun` is what messages call an entry.
Result<std::size_t> find_entry_index(const auto& indices, const auto& entries,
                                     std::string_view name, std::string_view noun) {
  const auto entry = indices.find(name);
  if (entry == indices.end())
    return unknown_name_among(std::string("the effect has no ").append(noun), name, entries);
  if (entry->second) return *entry->second;
  // Compilers let two `cbuffer` blocks have one name.
  return Status(Error::index,
                std::string("the effect has more than one ").append(noun) + " " + in_quotes(name));
}

/// `buffer` is empty if the path does not start with the name of one.
Status make_unknown_parameter_error(std::span<const Parameter> parameters, std::string_view buffer,
                                    std::span<const PathStep> steps) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) {
    if (buffer.empty() || parameter.buffer() == buffer) names.emplace_back(parameter.name());
  }
  if (!buffer.empty() && (names.empty() || steps.empty() || steps[0].is_index)) {
    return {Error::type,
            in_quotes(buffer) + " is a buffer and no parameter; Effect::buffer gives its type"};
  }
  return unknown_name((buffer.empty() ? "the effect" : in_quotes(buffer)) + " has no parameter",
                      steps[0].text, names);
}

}  // namespace

Status make_initializer_error(std::string_view name, std::string_view cause) {
  return {Error::syntax,
          ("the initializer of " + in_quotes(name) + " has no constant value: ").append(cause)};
}

void EffectParts::build_indices() {
  index_names(parameter_indices_, parameters, &Parameter::name);
  index_names(buffer_indices_, buffers, &EffectBuffer::name);
  index_names(struct_indices_, structs, &EffectStruct::name);
}

const Parameter* EffectParts::find_whole_parameter(std::string_view name) const {
  const auto entry = parameter_indices_.find(name);
  return entry == parameter_indices_.end() ? nullptr : &parameters[entry->second.value_or(0)];
}

Result<std::size_t> EffectParts::find_buffer(std::string_view name) const {
  return find_entry_index(buffer_indices_, buffers, name, "buffer");
}

Result<std::size_t> EffectParts::find_struct(std::string_view name) const {
  if (const auto error = struct_errors.find(name); error != struct_errors.end())
    return error->second;
  return find_entry_index(struct_indices_, structs, name, "struct");
}

Result<Parameter> EffectParts::find_parameter(std::string_view path) const {
  const auto all_steps = read_path(path);
  if (!all_steps.ok()) return all_steps.status();
  std::span<const PathStep> steps = *all_steps;
  const Parameter* whole = find_whole_parameter(steps[0].text);
  std::string_view buffer;
  if (whole == nullptr && buffer_indices_.contains(steps[0].text)) {
    buffer = steps[0].text;
    steps = steps.subspan(1);
    if (!steps.empty() && !steps[0].is_index) whole = find_whole_parameter(steps[0].text);
  }
  if (whole == nullptr || (!buffer.empty() && whole->buffer() != buffer)) {
    return make_unknown_parameter_error(parameters, buffer, steps);
  }
  const Result<Part> part = follow({&whole->type(), 0, whole->name()}, steps.subspan(1));
  if (!part.ok()) return part.status();
  return ParameterMaker::make_part(*whole, *part);
}

}  // namespace detail

std::span<const Parameter> Effect::parameters() const { return parts_->parameters; }
std::span<const EffectBuffer> Effect::buffers() const { return parts_->buffers; }
std::span<const EffectResource> Effect::resources() const { return parts_->resources; }
std::span<const EffectStruct> Effect::structs() const { return parts_->structs; }

Result<Type> Effect::buffer(std::string_view name) const {
  return detail::no_throw([&]() -> Result<Type> {
    return parts_->find_buffer(name).transform(
        [&](std::size_t index) { return buffers()[index].type; });
  });
}

Result<Type> Effect::structure(std::string_view name) const {
  return detail::no_throw([&]() -> Result<Type> {
    return parts_->find_struct(name).transform(
        [&](std::size_t index) { return structs()[index].type; });
  });
}

Result<Parameter> Effect::find(std::string_view path) const {
  return detail::no_throw([&] { return parts_->find_parameter(path); });
}

}  // namespace mulcast
