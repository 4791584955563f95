#include "dispatch/check/modifiers.hpp"

#include "dispatch/check/operand_text.hpp"
#include "dispatch/types/slots.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

/// Whether the step stores a floating-point value in an integer. `value` is its result or source.
bool stores_float_in_integer(const Step& step, Shape value) {
  if (step.out == nullptr) return false;
  const Type& to = step.out->type();
  const std::size_t component_count = to.shape().is_aggregate() ? to.shape().components : 1;
  // Units scale an integer in double.
  const bool is_scaled = !step.modifiers->to_unit.is_none();
  std::size_t first = 0;
  if (value.is_aggregate() && to.shape().kind == Class::scalar) {
    while (first + 1 < value.components && !is_numeric(slot_of(step.x->type(), first).component))
      ++first;
  }
  // A vector's or a matrix's components are all of one type, so `i` skips to the next of those.
  const std::size_t last = shape_of(step.out->view()).shape.components;
  for (std::size_t i = 0; i < last;) {
    const Slot destination = slot_of(to, std::min(i, component_count - 1));
    Slot source = destination;
    source.component = value.component;
    if (value.is_aggregate()) source = slot_of(step.x->type(), first + i);
    if (is_integer(destination.component) && (is_scaled || is_floating(source.component)))
      return true;
    i += std::min(source.rest, destination.rest);
  }
  return false;
}

}  // namespace

Status check_modifiers(const Step& step, Shape value) {
  const Options& options = *step.modifiers;
  const bool scales = !options.to_unit.is_none();
  const bool rounds = options.rounding != Rounding::toward_zero;
  if (step.verb == Verb::bounds && (options.project || options.normalize || scales || rounds)) {
    return step.fail(Error::option, "project, normalize, rounding and units do not apply");
  }
  if (rounds && !stores_float_in_integer(step, value)) {
    return step.fail(
        Error::option,
        "rounding applies where a floating-point value is stored in an integer, not to " +
            spell_expression(step) +
            (step.out != nullptr ? " into " + spelling(step.out->view()) : " with no output"));
  }
  if (options.project && (value.kind != Class::vector || !is_floating(value.component))) {
    const std::string name =
        step.y == nullptr ? spelling(*step.x) : detail::TypeMaker::basic(value).name();
    return step.fail(Error::option,
                     "project needs a floating-point vector to divide by its w, not " + name);
  }
  const Type* const entry = step.out != nullptr ? &innermost(step.out->type()) : nullptr;
  if (options.normalize && entry != nullptr && entry->shape().kind == Class::structure) {
    return step.fail(Error::option, "normalize applies to vectors and arrays of them, not to " +
                                        step.out->type().name());
  }
  if (!scales) return {};
  if (!innermost(step.x->type()).shape().is_numeric() ||
      (entry != nullptr && !entry->shape().is_numeric())) {
    return step.fail(Error::unit, "the unit '" + options.to_unit.name() +
                                      "' cannot apply to a struct or an object");
  }
  const Result<Ratio> ratio = Unit::ratio(options.from_unit, options.to_unit);
  if (ratio.status().error() == Error::memory) return ratio.status();
  return ratio.ok() ? Status() : step.fail(Error::unit, ratio.status().message());
}

}  // namespace mulcast::dispatch
