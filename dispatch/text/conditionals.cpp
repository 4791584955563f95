#include "dispatch/text/conditionals.hpp"

#include <string>

namespace mulcast::detail {

bool ConditionalStack::execute_directive(Position position, const Token& name,
                                         std::size_t file_depth, TokenStream& line,
                                         const std::function<bool()>& evaluate) {
  const std::string_view word = name.text;
  if (word == "if" || word == "ifdef" || word == "ifndef") {
    open_.push_back({position, file_depth, false, !is_active()});
    line.report(name, check_nesting("conditional", open_.size()));
  } else if (word != "elif" && word != "else" && word != "endif") {
    return false;
  } else if (!is_open_in_file(file_depth) || (open_.back().has_else && word != "endif")) {
    line.fail(name, std::string("#").append(word) +
                        (is_open_in_file(file_depth) ? " follows #else" : " has no #if"));
    return true;
  } else if (word == "endif") {
    open_.pop_back();
    return true;
  }
  Conditional& innermost = open_.back();
  innermost.has_else = word == "else";
  innermost.is_active = !innermost.is_settled && (innermost.has_else || evaluate());
  innermost.is_settled = innermost.is_settled || innermost.is_active;
  return true;
}

Failure ConditionalStack::check_closed(std::size_t file_depth) const {
  if (!is_open_in_file(file_depth)) return {};
  return {open_.back().position, {Error::syntax, "the conditional has no #endif"}};
}

}  // namespace mulcast::detail
