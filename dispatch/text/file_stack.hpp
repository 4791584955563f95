// The files that the preprocessor is reading, each included by the one before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dispatch/text/includes.hpp"
#include "dispatch/text/scanner.hpp"

namespace mulcast::detail {

class FileStack {
 public:
  explicit FileStack(Source& source) : source_(source) {}

  /// Starts to read `file`. Fails past the limits on depth and on total size.
  Status push_file(const SourceFile& file);
  void pop_file() { files_.pop_back(); }
  [[nodiscard]] std::size_t get_depth() const { return files_.size(); }
  [[nodiscard]] const SourceFile& get_current_file() const { return *files_.back().file; }

  /// The next token of the current file, without the effect of `#line`.
  [[nodiscard]] const Token& peek_token() const { return files_.back().next_token; }
  Token take_token();
  /// Gives the number `line` to the line after that of the last token taken.
  void set_next_line(std::uint32_t line, std::optional<std::uint32_t> name_index);

 private:
  struct OpenFile {
    const SourceFile* file;
    Scanner scanner;
    std::uint32_t name_index;
    Token next_token{};
    std::uint32_t last_physical_line = 0;
    /// Added to a physical line number, modulo 2^32.
    std::uint32_t line_offset = 0;
  };

  [[nodiscard]] Status describe_cycle(const SourceFile& file, const Status& limit) const;

  Source& source_;
  std::vector<OpenFile> files_;
  std::size_t total_bytes_ = 0;
};

}  // namespace mulcast::detail
