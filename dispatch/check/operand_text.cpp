#include "dispatch/check/operand_text.hpp"

namespace mulcast::dispatch {

std::string spelling(const View& view) {
  const Swizzle& swizzle = view.arrangement.swizzle;
  std::string text = view.buffer.layout == Layout::pose ? "trs" : view.type.name();
  for (int i = 0; i < swizzle.count; ++i) (text += i == 0 ? "." : "") += "xyzw"[swizzle.picks[i]];
  return view.arrangement.transposed ? "transposed(" + text + ")" : text;
}

std::string spelling(const Input& input) {
  static constexpr const char* wrappers[] = {"", "point", "direction", "affine"};
  if (input.extension() == Extension::none) return spelling(input.view());
  return wrappers[static_cast<int>(input.extension())] + ("(" + spelling(input.view()) + ")");
}

std::string spell_expression(const Step& step) {
  std::string text = spelling(*step.x);
  if (step.y != nullptr) {
    text += step.verb == Verb::add ? " plus " : step.verb == Verb::sub ? " minus " : " times ";
    text += spelling(*step.y);
  }
  return step.z != nullptr ? text + " plus " + spelling(*step.z) : text;
}

}  // namespace mulcast::dispatch
