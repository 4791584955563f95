#include "dispatch/text/source.hpp"

#include <string>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {

TokenStream Source::make_stream() const {
  TokenStream stream(tokens, end_position);
  stream.report(failure);
  return stream;
}

Status Source::format_failure(const Failure& error) const {
  const Position& position = error.position;
  const std::string quoted = quote_path(file_names[position.file_index]);
  const std::string file = quoted.substr(1, quoted.size() - 2);
  return {error.status.error(), (file.empty() ? "" : file + ":") + std::to_string(position.line) +
                                    ":" + std::to_string(position.column) + ": " +
                                    error.status.message()};
}

}  // namespace mulcast::detail
