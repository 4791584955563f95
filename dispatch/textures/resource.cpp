#include "dispatch/textures/resource.hpp"

#include <algorithm>
#include <fstream>
#include <memory>
#include <system_error>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <dirent.h>
#endif

#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/textures/image.hpp"

namespace mulcast::dispatch {
namespace {

namespace fs = std::filesystem;
using detail::ImageFile;

/// The longest path that any supported system opens.
constexpr std::size_t max_path_bytes = 32767;

Status failure(std::string cause) { return {Error::resource, std::move(cause)}; }

std::string shown(std::string_view path) { return detail::in_quotes(path, 1024); }

fs::path::string_type lower_case(const fs::path& name) {
  fs::path::string_type text = name.native();
  for (auto& c : text) c = detail::to_lower(c);
  return text;
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

/// Whether the disk has `name` in just this letter case, as far as that is known without listing
/// the folder, which may be large.
bool is_exact(const fs::path& folder, const fs::path& name) {
  fs::path::string_type other = lower_case(name);
  if (other == name.native()) {
    for (auto& c : other) {
      if (c >= 'a' && c <= 'z') c = static_cast<fs::path::value_type>(c - 'a' + 'A');
    }
  }
  return is_there(folder / name) && (other == name.native() || !is_there(folder / other));
}

/// Where `..` leads from `folder`. From a symbolic link only the system knows, so there it stays in
/// the path.
fs::path parent_of(const fs::path& folder) {
  std::error_code error;
  if (!folder.has_relative_path()) return folder.has_root_directory() ? folder : folder / "..";
  if (folder.filename() == ".." || fs::is_symlink(folder, error)) return folder / "..";
  return folder.parent_path();
}

/// Nothing if the folder cannot be read. libstdc++'s directory_iterator would end the program if an
/// allocation failed inside it.
std::vector<fs::path> names_in(const fs::path& folder) {
  std::vector<fs::path> names;
#ifdef _WIN32
  _wfinddata64_t entry;
  const std::intptr_t handle = _wfindfirst64((folder / "*").c_str(), &entry);
  if (handle == -1) return names;
  const auto close = [](const std::intptr_t* open) { _findclose(*open); };
  const std::unique_ptr<const std::intptr_t, decltype(close)> listing(&handle, close);
  do {
    names.emplace_back(static_cast<const wchar_t*>(entry.name));
  } while (_wfindnext64(handle, &entry) == 0);
#else
  const auto close = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(opendir(folder.c_str()), close);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    names.emplace_back(entry->d_name);
  }
#endif
  return names;
}

Result<TextureKind> read_kind(const fs::path& path) {
  std::error_code error;
  const std::uint64_t size_bytes = fs::file_size(path, error);
  std::ifstream stream(path, std::ios::binary);
  const auto read = [&](std::uint64_t from, std::uint64_t bytes) {
    std::string part(static_cast<std::size_t>(bytes), '\0');
    stream.seekg(static_cast<std::streamoff>(from));
    stream.read(part.data(), static_cast<std::streamsize>(bytes));
    return part;
  };
  const std::uint64_t tail_bytes = std::min<std::uint64_t>(size_bytes, ImageFile::tail_bytes);
  const std::string head = read(0, std::min<std::uint64_t>(size_bytes, ImageFile::head_bytes));
  const std::string tail = read(size_bytes - tail_bytes, tail_bytes);
  if (error || !stream) return failure("cannot be read");
  return detail::image_kind({head, tail, size_bytes});
}

}  // namespace

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

bool is_path(std::string_view text) {
  if (text.size() > max_path_bytes) return false;
  while (detail::character_bytes(text) > 0 && text[0] != '\0') {
    text.remove_prefix(detail::character_bytes(text));
  }
  return text.empty();
}

fs::path to_path(std::string_view text) {
  std::u8string slashed(text.begin(), text.end());
  std::replace(slashed.begin(), slashed.end(), u8'\\', u8'/');
  return slashed;
}

const ResourceFinder::Listing& ResourceFinder::listing_of(const Path& folder) {
  const auto [known, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    for (const Path& name : names_in(folder)) known->second.emplace(lower_case(name), name);
  }
  return known->second;
}

/// The entry of `folder` that is `name`, or else the only one that differs from it in case.
Result<fs::path> ResourceFinder::find_entry(const fs::path& folder, const fs::path& name) {
  if (is_exact(folder, name)) return folder / name;
  const fs::path listed = folder.empty() ? "." : folder;
  std::vector<fs::path> matches;
  for (auto [entry, end] = listing_of(listed).equal_range(lower_case(name)); entry != end;
       ++entry) {
    if (entry->second == name) return folder / name;
    matches.push_back(entry->second);
  }
  if (matches.size() == 1) return folder / matches[0];
  // The system may know names that a listing does not show, such as the short ones of Windows.
  if (is_there(folder / name)) return folder / name;
  if (matches.empty()) {
    return failure("was not found: " + shown(to_utf8(listed)) + " has no " + shown(to_utf8(name)));
  }
  std::sort(matches.begin(), matches.end());
  return failure("is ambiguous: " + shown(to_utf8(listed)) + " has both " +
                 shown(to_utf8(matches[0])) + " and " + shown(to_utf8(matches[1])));
}

/// `typed` as the disk spells it. As on Windows, `gone/..` is no error if there is no `gone`.
Result<fs::path> ResourceFinder::walk(const fs::path& typed) {
  fs::path path = typed.root_path();
  Status first_missing;
  std::size_t missing_depth = 0;
  for (const fs::path& name : typed.relative_path()) {
    if (name == ".") continue;
    if (missing_depth > 0) {
      missing_depth = name == ".." ? missing_depth - 1 : missing_depth + 1;
    } else if (name == "..") {
      path = parent_of(path);
    } else if (const Result<fs::path> entry = find_entry(path, name); entry.ok()) {
      path = *entry;
    } else {
      first_missing = entry.status();
      missing_depth = 1;
    }
  }
  if (missing_depth > 0) return first_missing;
  return path.empty() ? "." : path;
}

Result<fs::path> ResourceFinder::find_file(const fs::path& directory, std::string_view relative) {
  if (!is_path(relative)) return failure("is not a path in UTF-8, or is too long");
  Result<fs::path> path = walk(directory / to_path(relative));
  std::error_code error;
  // Opening a pipe or a device could block.
  if (!path.ok() || fs::is_regular_file(*path, error)) return path;
  return failure(fs::is_directory(*path, error) ? "is a directory" : "is not a regular file");
}

Result<Resource> ResourceFinder::locate(std::string_view address, std::string_view effect_file) {
  if (!is_path(effect_file)) {
    return failure("is relative to " + shown(effect_file) + ", which is not a path in UTF-8");
  }
  const Result<fs::path> path = find_file(to_path(effect_file).parent_path(), address);
  if (!path.ok()) return path.status();
  const Result<TextureKind> kind = read_kind(*path);
  if (!kind.ok()) return kind.status();
  return Resource{to_utf8(*path), *kind};
}

Result<Resource> ResourceFinder::find(std::string_view address, std::string_view effect_file) {
  if (address.empty()) return Resource{};
  Result<Resource> resource = locate(address, effect_file);
  if (resource.ok()) return resource;
  return failure("resource " + shown(address) + " " + resource.status().message());
}

}  // namespace mulcast::dispatch

mulcast::Result<mulcast::Resource> mulcast::find_resource(std::string_view address,
                                                          std::string_view effect_file) {
  return detail::no_throw([&] { return dispatch::ResourceFinder().find(address, effect_file); });
}
