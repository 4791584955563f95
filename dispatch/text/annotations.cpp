#include "dispatch/text/annotations.hpp"

#include "dispatch/text/text.hpp"
#include "dispatch/types/slots.hpp"

namespace mulcast::detail {
namespace {

const AnnotationText* annotation_named(std::string_view name, const Variable& variable,
                                       TokenStream& tokens) {
  const AnnotationText* found = nullptr;
  for (const AnnotationText& annotation : variable.decorations.annotations) {
    if (annotation.name.text != name) continue;
    if (found != nullptr) tokens.fail(annotation.name, std::string(name) + " is given twice");
    found = &annotation;
  }
  return found;
}

bool read_normalize(const Variable& variable, TokenStream& tokens) {
  const AnnotationText* annotation = annotation_named("SasNormalize", variable, tokens);
  if (annotation == nullptr) return false;
  const std::string value = squeezed(annotation->value);
  if (value == "true" || value == "1") return true;
  if (value != "false" && value != "0") {
    tokens.fail(annotation->value_start,
                "SasNormalize is true or false, not " + in_quotes(annotation->value));
  }
  return false;
}

Unit read_unit(const Variable& variable, const Type& type, TokenStream& tokens) {
  const AnnotationText* annotation = annotation_named("SasUnits", variable, tokens);
  if (annotation == nullptr) return {};
  const Result<Unit> unit = Unit::parse(annotation->value);
  tokens.report(annotation->value_start, unit.status());
  if (!unit.ok()) return {};
  if (!unit->is_none() && !dispatch::innermost(type).shape().is_numeric()) {
    tokens.report(
        annotation->value_start,
        {Error::unit, "the unit " + in_quotes(unit->name()) +
                          " applies to a scalar, vector or matrix, not to " + type.name()});
  }
  return *unit;
}

}  // namespace

Parameter ParameterMaker::make_declared(const Variable& variable, const Type& type,
                                        TokenStream& tokens) {
  Parameter parameter;
  parameter.name_ = variable.full_name;
  parameter.type_ = type;
  parameter.semantic_ = variable.decorations.semantic;
  parameter.packoffset_bytes_ = variable.decorations.packoffset_bytes;
  parameter.normalize_ = read_normalize(variable, tokens);
  parameter.normalizes_vectors_ =
      parameter.normalize_ && dispatch::innermost(type).shape().kind == Class::vector;
  parameter.unit_ = read_unit(variable, type, tokens);
  if (const AnnotationText* address = annotation_named("SasResourceAddress", variable, tokens)) {
    parameter.resource_address_ = address->value;
  }
  for (const AnnotationText& annotation : variable.decorations.annotations) {
    parameter.annotations_.push_back({std::string(annotation.name.text), annotation.value});
  }
  update_is_plain_copy(parameter);
  return parameter;
}

void ParameterMaker::set_buffer(Parameter& parameter, std::string_view name, std::uint64_t id,
                                std::size_t offset_bytes) {
  parameter.buffer_ = name;
  parameter.buffer_id_ = id;
  parameter.offset_bytes_ = offset_bytes;
}

Parameter ParameterMaker::make_part(Parameter whole, const Part& part) {
  whole.name_ = part.path;
  whole.type_ = *part.type;
  whole.offset_bytes_ += part.offset_bytes;
  if (whole.packoffset_bytes_) *whole.packoffset_bytes_ += part.offset_bytes;
  whole.bit_range_ = part.bits;
  whole.element_count_ = part.element_count;
  whole.element_stride_bytes_ = part.element_stride_bytes;
  update_is_plain_copy(whole);
  return whole;
}

void ParameterMaker::update_is_plain_copy(Parameter& parameter) {
  const Shape& shape = parameter.type_.shape();
  parameter.is_plain_copy_ = shape.is_numeric() && is_plain_component(shape.component) &&
                             parameter.unit_.is_none() && !parameter.normalizes_vectors_ &&
                             !parameter.bit_range_;
}

}  // namespace mulcast::detail
