// Any text gives a parameter that agrees with its annotations, or an error with a position.
#include <mulcast/parameter.hpp>

#include "tests/fuzz/invariants.hpp"

namespace mulcast::fuzz {
namespace {

/// The annotations, written out again as strings.
std::string annotations_of(const Parameter& parameter) {
  std::string text = "<";
  for (const Annotation& annotation : parameter.annotations()) {
    if (!annotation.name.starts_with("Sas")) continue;
    text.append("string ").append(annotation.name).append(" = \"");
    for (const char c : annotation.value) {
      if (c == '"' || c == '\\') text += '\\';
      text += c == '\n' || c == '\r' || c == '\0' ? ' ' : c;
    }
    text += "\";";
  }
  return text + ">";
}

void check_declaration(std::string_view text, Packing packing) {
  const Result<Parameter> parameter = Parameter::parse(text, packing);
  if (!parameter.ok()) {
    check_position(parameter.status(), text);
    return;
  }
  check_layout(parameter->type());
  check(*Type::parse(text, packing) == parameter->type());
  check(!parameter->name().empty() && text.contains(parameter->name()));
  const Type* entry = &parameter->type();
  while (entry->length() > 0) entry = &entry->element();
  check(parameter->unit().is_none() || entry->shape().is_numeric());
  check(parameter->packoffset_bytes().value_or(0) < limits::type_bytes);

  const Parameter again = *Parameter::parse("float3 v" + annotations_of(*parameter));
  check(again.unit() == parameter->unit() && again.normalize() == parameter->normalize());
  check(again.resource_address().size() == parameter->resource_address().size());
}

}  // namespace
}  // namespace mulcast::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace fuzz = mulcast::fuzz;
  fuzz::check_declaration(fuzz::as_text(data, size),
                          fuzz::packings[size % std::size(fuzz::packings)]);
  return 0;
}
