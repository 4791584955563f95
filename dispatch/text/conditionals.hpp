// `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

/// The conditionals whose `#endif` is still to come. Each must end in the file where it starts,
/// which is known by its `file_depth` in the chain of includes.
class ConditionalStack {
 public:
  /// Whether the current line is in a branch that is taken.
  [[nodiscard]] bool is_active() const { return open_.empty() || open_.back().is_active; }

  /// Executes the directive `name`, whose `#` is at `position`, or returns false if it is no part
  /// of a conditional. `evaluate` takes the rest of `line`. It is called only if the branch can be
  /// taken.
  bool execute_directive(Position position, const Token& name, std::size_t file_depth,
                         TokenStream& line, const std::function<bool()>& evaluate);

  /// Returns an error if the file at `file_depth` has a conditional that is still open.
  [[nodiscard]] Failure check_closed(std::size_t file_depth) const;

 private:
  struct Conditional {
    Position position;
    std::size_t file_depth = 0;
    bool is_active = false;
    /// Whether no later branch can be active.
    bool is_settled = false;
    bool has_else = false;
  };

  [[nodiscard]] bool is_open_in_file(std::size_t file_depth) const {
    return !open_.empty() && open_.back().file_depth == file_depth;
  }

  std::vector<Conditional> open_;
};

}  // namespace mulcast::detail
