#include "dispatch/text/includes.hpp"

#include <fstream>
#include <system_error>

#include "dispatch/text/text.hpp"

namespace mulcast::detail {

namespace fs = std::filesystem;

Status make_source_size_error() {
  return past_limit("total size of the files", limits::source_bytes, "bytes");
}

Result<fs::path> IncludeResolver::resolve_path(const fs::path& directory, std::string_view name) {
  if (!options_.include_handler) return finder_.find_file(directory, name);
  if (!dispatch::is_path(name)) {
    return Status(Error::resource, "is not a path in UTF-8, or is too long");
  }
  return (directory / dispatch::to_path(name)).lexically_normal();
}

Result<std::string> IncludeResolver::read_text(const fs::path& path) const {
  if (options_.include_handler) {
    Result<std::string> text = options_.include_handler(dispatch::to_utf8(path));
    if (text.ok() || text.status().error() == Error::memory) return text;
    return Status(Error::resource, "was not found: the include handler returned " +
                                       in_quotes(text.status().message(), 200));
  }
  std::error_code error;
  const std::uintmax_t size_bytes = fs::file_size(path, error);
  if (!error && size_bytes > limits::source_bytes) return make_source_size_error();
  std::string text(error ? 0 : static_cast<std::size_t>(size_bytes), '\0');
  std::ifstream stream(path, std::ios::binary);
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (error || !stream) return Status(Error::resource, "cannot be read");
  return text;
}

Result<const SourceFile*> IncludeResolver::open_file(const fs::path& directory,
                                                     std::string_view name) {
  const Result<fs::path> path = resolve_path(directory, name);
  if (!path.ok()) return path.status();
  if (const auto known = files_.find(*path); known != files_.end()) return &known->second;

  std::error_code error;
  const fs::path canonical = options_.include_handler ? *path : fs::canonical(*path, error);
  if (error) return Status(Error::resource, "cannot be read");
  auto contents = contents_.find(canonical);
  if (contents == contents_.end()) {
    Result<std::string> text = read_text(*path);
    if (!text.ok()) return text.status();
    read_bytes_ += text->size();
    if (read_bytes_ > limits::source_bytes) return make_source_size_error();
    contents = contents_.try_emplace(canonical, source_.arena.emplace_back(*std::move(text))).first;
  }
  const auto name_index = static_cast<std::uint32_t>(source_.file_names.size());
  source_.file_names.push_back(dispatch::to_utf8(*path));
  return &files_.try_emplace(*path, &contents->second, path->parent_path(), name_index)
              .first->second;
}

Result<const SourceFile*> IncludeResolver::open_root(std::string_view name) {
  Result<const SourceFile*> file = open_file({}, name);
  if (file.status().error() != Error::resource) return file;
  return Status(Error::resource, "the effect " + quote_path(name) + " " + file.status().message());
}

Result<const SourceFile*> IncludeResolver::open_include(const fs::path& directory,
                                                        std::string_view name) {
  if (!may_read_disk_ && !options_.include_handler) {
    return Status(Error::resource, "the include " + quote_path(name) +
                                       " needs Effect::load or EffectOptions::include_handler");
  }
  const SourceFile*& known = includes_[{directory, std::string(name)}];
  if (known != nullptr) return known;

  Result<const SourceFile*> file = open_file(directory, name);
  const Status first_status = file.status();
  for (const FilePath& include_directory : options_.include_directories) {
    if (file.status().error() != Error::resource) break;
    const std::string_view text = include_directory.utf8();
    if (dispatch::is_path(text)) file = open_file(dispatch::to_path(text), name);
  }
  if (file.ok()) known = *file;
  if (file.status().error() != Error::resource) return file;
  return Status(Error::resource,
                "the include " + quote_path(name) + " " + first_status.message() +
                    (options_.include_directories.empty() ? "" : "; no include directory has it"));
}

}  // namespace mulcast::detail
