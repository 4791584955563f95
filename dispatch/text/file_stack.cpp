#include "dispatch/text/file_stack.hpp"

#include <string>
#include <utility>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {

Status FileStack::push_file(const SourceFile& file) {
  const std::string_view text = file.contents->text;
  total_bytes_ += text.size();
  // The first file is not included, so it does not count as a level.
  const Status limit = total_bytes_ > limits::source_bytes
                           ? make_source_size_error()
                           : check_nesting("chain of includes", files_.size());
  if (!limit.ok()) return describe_cycle(file, limit);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    const std::string& name = source_.file_names[file.name_index];
    return {Error::syntax,
            (name.empty() ? "the text" : quote_path(name)) + " is UTF-16; it must be UTF-8"};
  }
  files_.push_back({&file, Scanner(text, source_.arena), file.name_index});
  take_token();
  return {};
}

/// With include guards a file may be open twice, so a cycle is an error only once it reaches a
/// limit.
Status FileStack::describe_cycle(const SourceFile& file, const Status& limit) const {
  std::vector<const SourceFile*> chain;
  chain.reserve(files_.size() + 1);
  for (const OpenFile& open : files_) chain.push_back(open.file);
  chain.push_back(&file);
  for (std::size_t last = chain.size(); last-- > 0;) {
    for (std::size_t first = last; first-- > 0;) {
      if (chain[first]->contents != chain[last]->contents) continue;
      constexpr std::size_t max_message_bytes = 2048;
      std::string message = "the includes form a cycle: ";
      for (; first < last && message.size() < max_message_bytes; ++first) {
        message += quote_path(source_.file_names[chain[first]->name_index]) + " -> ";
      }
      return {Error::limit, message + (first < last ? "... -> " : "") +
                                quote_path(source_.file_names[chain[last]->name_index]) + "; " +
                                limit.message()};
    }
  }
  return limit;
}

Token FileStack::take_token() {
  OpenFile& open = files_.back();
  Token token = std::exchange(open.next_token, open.scanner.scan_token());
  open.last_physical_line = token.position.line;
  token.position.line += open.line_offset;
  token.position.file_index = open.name_index;
  return token;
}

void FileStack::set_next_line(std::uint32_t line, std::optional<std::uint32_t> name_index) {
  OpenFile& open = files_.back();
  open.line_offset = line - open.last_physical_line - 1;
  open.name_index = name_index.value_or(open.name_index);
}

}  // namespace mulcast::detail
