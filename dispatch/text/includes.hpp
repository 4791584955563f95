// Finds and reads the files of an effect, on the disk or through the user's handler.
#pragma once

#include <mulcast/effect.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "dispatch/text/source.hpp"
#include "dispatch/textures/resource.hpp"

namespace mulcast::detail {

/// One spelling of the path of a file.
struct SourceFile {
  /// What all the paths of one file share.
  struct Contents {
    std::string_view text;
    bool has_pragma_once = false;
  };

  Contents* contents = nullptr;
  std::filesystem::path directory{};
  /// An index into `Source::file_names`.
  std::uint32_t name_index = 0;
};

/// Reads each file once, however often it is included.
class IncludeResolver {
 public:
  /// The text and the names of the files go into `source`. Unless `may_read_disk` is set, only
  /// `options.include_handler` provides files.
  IncludeResolver(const EffectOptions& options, bool may_read_disk, Source& source)
      : options_(options), may_read_disk_(may_read_disk), source_(source) {}

  Result<const SourceFile*> open_root(std::string_view name);
  /// Looks for `name` in `directory`, and then in each include directory.
  Result<const SourceFile*> open_include(const std::filesystem::path& directory,
                                         std::string_view name);

 private:
  /// `Error::resource` means that the search can continue. The message of such an error continues a
  /// sentence that starts with `name`.
  Result<const SourceFile*> open_file(const std::filesystem::path& directory,
                                      std::string_view name);
  Result<std::filesystem::path> resolve_path(const std::filesystem::path& directory,
                                             std::string_view name);
  [[nodiscard]] Result<std::string> read_text(const std::filesystem::path& path) const;

  const EffectOptions& options_;
  bool may_read_disk_;
  Source& source_;
  dispatch::ResourceFinder finder_;
  std::size_t read_bytes_ = 0;
  /// By canonical path.
  std::map<std::filesystem::path, SourceFile::Contents> contents_;
  std::map<std::filesystem::path, SourceFile> files_;
  /// By the arguments of `open_include`.
  std::map<std::pair<std::filesystem::path, std::string>, const SourceFile*> includes_;
};

/// The error for files that are past `limits::source_bytes` in total.
Status make_source_size_error();

}  // namespace mulcast::detail
