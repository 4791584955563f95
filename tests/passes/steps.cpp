#include "tests/passes/steps.hpp"

#include <sstream>
#include <utility>

namespace mulcast::test {
namespace {

void print(std::ostream& text, const Buffer& buffer) {
  if (buffer.layout == Layout::temporary) text << "value " << buffer.count;
  if (buffer.layout == Layout::uniform) text << "uniform at " << buffer.data;
  if (buffer.layout == Layout::planes) text << "planes at " << buffer.plane(0);
  if (buffer.layout == Layout::strided) text << buffer.data << " by " << buffer.stride_bytes;
}

void print(std::ostream& text, const View& view) {
  text << view.type.name() << '(';
  print(text, view.buffer);
  text << ')' << (view.arrangement.transposed ? ".transposed" : "");
  const Swizzle& swizzle = view.arrangement.swizzle;
  for (int i = 0; i < swizzle.count; ++i) text << (i == 0 ? "." : "") << "xyzw"[swizzle.picks[i]];
}

void print(std::ostream& text, const Input& input) {
  constexpr const char* lookups[] = {".indexed", ".repeated", ".repeated_evenly", ".parent",
                                     ".segmented"};
  constexpr const char* extensions[] = {"", ".point", ".direction", ".affine"};
  text << "\n    ";
  print(text, input.view());
  for (const Lookup& lookup : input.lookups()) {
    const Indices& indices = lookup.indices;
    text << lookups[static_cast<int>(lookup.kind)] << '[';
    if (lookup.kind == Lookup::Kind::repeated_evenly) {
      text << indices.buffer.count;
    } else {
      text << indices.width << (indices.is_signed ? " int" : " uint") << 8 * indices.index_bytes
           << ", ";
      print(text, indices.buffer);
    }
    if (lookup.weights) print(text << ", weights ", *lookup.weights);
    text << ']';
  }
  text << extensions[static_cast<int>(input.extension())];
  if (input.pose() == nullptr) return;
  text << " of trs {";
  for (const Input& part : input.pose()->parts) print(text, part);
  text << '}';
}

}  // namespace

std::optional<Input> ListedPass::add(Step step) {
  if (step.verb == Verb::cast) {
    pass_.cast(step.x, *step.out, step.modifiers);
  } else if (step.verb == Verb::bounds) {
    pass_.bounds(step.x, *step.out, *step.high);
  } else {
    const auto add_arithmetic = [&](const auto&... out) {
      if (step.verb == Verb::mul) return pass_.mul(step.x, *step.y, out..., step.modifiers);
      if (step.verb == Verb::add) return pass_.add(step.x, *step.y, out..., step.modifiers);
      if (step.verb == Verb::sub) return pass_.sub(step.x, *step.y, out..., step.modifiers);
      if (step.z) return pass_.mad(step.x, *step.y, *step.z, out..., step.modifiers);
      return pass_.mul_components(step.x, *step.y, out..., step.modifiers);
    };
    if (step.out) {
      add_arithmetic(*step.out);
    } else {
      step.value = add_arithmetic();
    }
  }
  return steps_.emplace_back(std::move(step)).value;
}

std::string to_string(const ListedPass& listed) {
  constexpr const char* verbs[] = {"cast", "mul", "add", "bounds", "sub", "mul_components", "mad"};
  std::ostringstream text;
  for (const Step& step : listed.steps()) {
    text << "\n  " << verbs[static_cast<int>(step.verb)]
         << (step.modifiers.project ? ", project" : "")
         << (step.modifiers.normalize ? ", normalize" : "")
         << (step.modifiers.rounding == Rounding::nearest_even ? ", nearest_even" : "")
         << (step.modifiers.to_unit.is_none() ? "" : ", units");
    print(text, step.x);
    if (step.y) print(text, *step.y);
    if (step.z) print(text, *step.z);
    if (step.out) print(text, Input(*step.out));
    if (step.high) print(text, Input(*step.high));
    if (step.value) print(text, *step.value);
  }
  return text.str();
}

}  // namespace mulcast::test
