// Paths such as `lights[2].dir`, and the error for a name that is not there.
#pragma once

#include <mulcast/type.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mulcast::detail {

struct PathStep {
  /// A member's name, or the digits of an index.
  std::string_view text;
  bool is_index = false;
};

/// There is at least one step.
Result<std::vector<PathStep>> read_path(std::string_view path);

/// A part of a type, which owns it.
struct Part {
  const Type* type = nullptr;
  std::size_t offset_bytes = 0;
  /// How it is reached, with no spaces.
  std::string path{};
  /// For an element of an array, the number of elements from it to the array's end. Otherwise 0.
  std::size_t element_count = 0;
  std::size_t element_stride_bytes = 0;
  /// For a bit field. `type` and `offset_bytes` then describe the integer that holds it.
  std::optional<BitRange> bits{};
};

/// The part that `steps` lead to from `start`.
Result<Part> follow(Part start, std::span<const PathStep> steps);

/// `read_path`, and then `follow` from the whole of `type`.
Result<Part> find_part(const Type& type, std::string_view path);

/// "`missing` 'dri'; the nearest are 'dir', 'id'".
Status unknown_name(const std::string& missing, std::string_view name,
                    std::span<const std::string_view> known);

/// The same, for things that have a `name`.
template <class Range>
Status unknown_name_among(const std::string& missing, std::string_view name, const Range& things) {
  std::vector<std::string_view> known;
  known.reserve(things.size());
  for (const auto& thing : things) known.emplace_back(thing.name);
  return unknown_name(missing, name, known);
}

}  // namespace mulcast::detail
