// A pass together with a list of its steps, for the reference to follow.
#pragma once

#include <mulcast/pass.hpp>

#include <optional>
#include <string>
#include <vector>

namespace mulcast::test {

using detail::Verb;

struct Step {
  Verb verb = Verb::cast;
  Input x;
  std::optional<Input> y{};
  std::optional<Output> out{};  ///< For `bounds`, the low end.
  Options modifiers{};
  std::optional<Output> high{};
  std::optional<Input> z{};  ///< The bias of `mad`.
  /// What the pass gave for a step with no output.
  std::optional<Input> value{};
};

class ListedPass {
 public:
  /// Returns the value of a step with no output.
  std::optional<Input> add(Step step);

  [[nodiscard]] const Pass& pass() const { return pass_; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  Pass pass_;
  std::vector<Step> steps_;
};

/// A line for each step.
std::string to_string(const ListedPass& listed);

}  // namespace mulcast::test
