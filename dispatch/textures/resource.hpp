// From a resource address to a file, by the rules of Windows, where effect files are written.
#pragma once

#include <mulcast/texture.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace mulcast::dispatch {

/// Whether `text` is UTF-8 without a NUL, and no longer than a path can be. `std::filesystem::path`
/// throws on invalid UTF-8, and the system would stop reading at a NUL.
bool is_path(std::string_view text);

/// Converts UTF-8 with either separator. `text` has passed `is_path`.
std::filesystem::path to_path(std::string_view text);

/// Returns `path` in UTF-8, with `/` as its separator.
std::string to_utf8(const std::filesystem::path& path);

/// Lists each folder at most once, however many addresses lead through it.
class ResourceFinder {
 public:
  /// As `find_resource`.
  Result<Resource> find(std::string_view address, std::string_view effect_file);

  using Path = std::filesystem::path;

  /// Returns the path of the regular file at `relative`, which is UTF-8, from `directory`, as the
  /// disk spells it. An error's message continues a sentence that starts with `relative`.
  Result<Path> find_file(const Path& directory, std::string_view relative);

 private:
  /// The names in a folder, by their lower case.
  using Listing = std::multimap<Path::string_type, Path>;

  const Listing& listing_of(const Path& folder);
  Result<Path> find_entry(const Path& folder, const Path& name);
  Result<Path> walk(const Path& typed);
  Result<Resource> locate(std::string_view address, std::string_view effect_file);

  std::map<Path, Listing> listings_;
};

}  // namespace mulcast::dispatch
