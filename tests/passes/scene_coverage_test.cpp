// The random passes combine every kind of operand with every component width and layout.
#include "tests/passes/scene.hpp"

#include <doctest/doctest.h>

#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace mulcast::test {
namespace {

using Combination = std::tuple<std::string, std::size_t, Layout>;

/// Returns the names of the wrappers of `operand`.
std::vector<std::string> list_wrappers(const Input& operand) {
  constexpr const char* extensions[] = {"unextended", "point", "direction", "affine"};
  constexpr const char* lookups[] = {"indexed", "repeated", "repeated evenly", "parent",
                                     "segmented"};
  std::vector<std::string> names = {extensions[static_cast<int>(operand.extension())]};
  if (operand.view().arrangement.swizzle.count != 0) names.emplace_back("swizzle");
  if (operand.view().arrangement.transposed) names.emplace_back("transposed");
  if (operand.pose() != nullptr) names.emplace_back("trs");
  for (const Lookup& lookup : operand.lookups()) {
    const std::string name = lookup.weights ? "blend" : lookups[static_cast<int>(lookup.kind)];
    names.push_back(&lookup == &operand.lookups().back() ? name : "inner " + name);
  }
  return names;
}

void insert_combinations(const Input& wrapped, const Input& stored,
                         std::set<Combination>& combinations) {
  const View& view = (stored.pose() != nullptr ? stored.pose()->parts[0] : stored).view();
  for (const std::string& name : list_wrappers(wrapped)) {
    combinations.emplace(name, size_bytes(view.type.shape().component), view.buffer.layout);
  }
}

void check_all_present(const std::set<Combination>& combinations,
                       const std::vector<std::string>& wrappers) {
  for (const std::string& wrapper : wrappers) {
    for (const std::size_t width_bytes : {1, 2, 4, 8}) {
      for (const Layout layout : {Layout::strided, Layout::planes}) {
        INFO(wrapper, ", ", width_bytes, " bytes, layout ", static_cast<int>(layout));
        CHECK(combinations.contains({wrapper, width_bytes, layout}));
      }
    }
  }
}

TEST_CASE("the random passes combine every wrapper with every component width and layout") {
  std::set<Combination> inputs, inputs_by_output, outputs, bounds;
  for (std::uint64_t seed = 1; seed <= default_scene_count; ++seed) {
    const Scene scene = make_scene({.seed = seed, .count = 1});
    for (const Step& step : scene.listed.steps()) {
      for (const Input& operand : {step.x, step.y.value_or(step.x), step.z.value_or(step.x)}) {
        insert_combinations(operand, operand, inputs);
        if (step.out) insert_combinations(operand, *step.out, inputs_by_output);
      }
      if (step.out) insert_combinations(*step.out, *step.out, step.high ? bounds : outputs);
    }
  }
  const std::vector<std::string> input_wrappers = {
      "unextended", "point",         "direction",  "affine",   "swizzle",   "transposed",
      "trs",        "indexed",       "blend",      "repeated", "segmented", "repeated evenly",
      "parent",     "inner indexed", "inner blend"};
  check_all_present(inputs, input_wrappers);
  check_all_present(inputs_by_output, input_wrappers);
  check_all_present(outputs, {"unextended", "swizzle", "transposed", "indexed"});
  check_all_present(bounds, {"unextended", "swizzle"});
}

}  // namespace
}  // namespace mulcast::test
