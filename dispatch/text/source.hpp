// A user's text after preprocessing.
#pragma once

#include <mulcast/effect.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "dispatch/text/scanner.hpp"
#include "dispatch/text/tokens.hpp"

namespace mulcast::detail {

struct Source {
  /// The contents of included files, and the tokens that macros make.
  TextArena arena{};
  /// The first is empty, for a text that comes from no file.
  std::vector<std::string> file_names{std::string()};
  std::vector<Token> tokens{};
  Position end_position{};
  Failure failure{};

  /// The stream has failed already if preprocessing did.
  [[nodiscard]] TokenStream make_stream() const;
  /// Returns the error with its position before it: "3:12: " or "lights.hlsli:3:12: ".
  [[nodiscard]] Status format_failure(const Failure& error) const;
};

/// Runs C's preprocessor on `text`. It defines what DXC defines for `packing` and `options`, and
/// includes files only through `options.include_handler`. The tokens borrow `text` and `options`.
Source preprocess_text(std::string_view text, Packing packing, const EffectOptions& options);

/// The same for a file. Without a handler, all files are read from the disk. It is an error of the
/// result, with no position, if `path` itself cannot be read.
Result<Source> preprocess_file(std::string_view path, Packing packing,
                               const EffectOptions& options);

}  // namespace mulcast::detail
