#include "dispatch/types/paths.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <utility>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/types/aggregate.hpp"

namespace mulcast {
namespace detail {
namespace {

void skip_spaces(std::string_view& text) {
  while (space_bytes(text) > 0) text.remove_prefix(space_bytes(text));
}

/// Takes `symbol`, if it is next, and the spaces around it.
bool take_symbol(std::string_view& text, char symbol) {
  skip_spaces(text);
  if (!text.starts_with(symbol)) return false;
  text.remove_prefix(1);
  skip_spaces(text);
  return true;
}

/// Names from reflection data may hold any character but those of a path's own syntax.
std::string_view take_name(std::string_view& text) {
  std::size_t bytes = 0;
  while (bytes < text.size() && space_bytes(text.substr(bytes)) == 0 && text[bytes] != '.' &&
         text[bytes] != '[' && text[bytes] != ']') {
    ++bytes;
  }
  return std::exchange(text, text.substr(bytes)).substr(0, bytes);
}

/// How many letters must be added, dropped or changed to turn one name into the other, in any
/// letter case. Only the start of a long name counts.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  constexpr std::size_t max_bytes = 48;
  a = a.substr(0, max_bytes);
  b = b.substr(0, max_bytes);
  std::array<std::size_t, max_bytes + 1> row{};
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t changed = diagonal + (to_lower(letter) == to_lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row[b.size()];
}

}  // namespace

Result<std::vector<PathStep>> read_path(std::string_view path) {
  if (path.size() > limits::text_bytes) return past_limit("path", limits::text_bytes, "bytes");
  std::vector<PathStep> steps;
  std::string_view rest = path;
  do {
    const bool is_index = take_symbol(rest, '[');
    const bool is_joined = is_index || steps.empty() || take_symbol(rest, '.');
    const std::string_view text = take_name(rest);
    if (!is_joined || text.empty() ||
        (is_index && !(std::ranges::all_of(text, is_digit) && take_symbol(rest, ']')))) {
      return Status(Error::syntax, in_quotes(path) + " is not a path such as 'lights[2].dir'");
    }
    steps.push_back({text, is_index});
    skip_spaces(rest);
  } while (!rest.empty());
  return steps;
}

Result<Part> follow(Part start, std::span<const PathStep> steps) {
  Part part = std::move(start);
  for (const auto& [text, is_index] : steps) {
    const Type& type = *part.type;
    const auto subject = [&] { return part.path.empty() ? "the type" : in_quotes(part.path); };
    if (type.shape().kind != (is_index ? Class::array : Class::structure)) {
      return Status(Error::type, subject() + " is " + type.name() + ", which has no " +
                                     (is_index ? "element " : "member ") + in_quotes(text));
    }
    if (is_index) {
      const std::size_t index = decimal<std::size_t>(text).value_or(SIZE_MAX);
      if (index >= type.length()) {
        return Status(Error::index, subject() + " has no element " + in_quotes(text) +
                                        "; its length is " + std::to_string(type.length()));
      }
      part.element_count = type.length() - index;
      part.element_stride_bytes = type.line_bytes();
      part.type = &type.element();
      part.offset_bytes += index * type.line_bytes();
      part.path.append("[").append(text).append("]");
    } else {
      const Aggregate& parts = *TypeMaker::parts(type);
      const Member* member = find_member(parts, text);
      const auto field = std::ranges::lower_bound(parts.bit_fields, text, {}, &BitField::name);
      if (field != parts.bit_fields.end() && field->name == text) {
        member = &parts.members[field->member_index];
        part.bits = field->bits;
      }
      if (member == nullptr) {
        return unknown_name_among(subject() + " has no member", text, type.members());
      }
      part.element_count = 0;
      part.type = part.bits ? &field->type : &member->type;
      part.offset_bytes += member->offset_bytes;
      part.path.append(part.path.empty() ? "" : ".").append(text);
    }
  }
  return part;
}

Result<Part> find_part(const Type& type, std::string_view path) {
  if (TypeMaker::is_missing(type)) return out_of_memory();
  const Result<std::vector<PathStep>> steps = read_path(path);
  if (!steps.ok()) return steps.status();
  return follow({&type}, *steps);
}

Status unknown_name(const std::string& missing, std::string_view name,
                    std::span<const std::string_view> known) {
  std::vector<std::pair<std::size_t, std::string_view>> ranked;
  for (const std::string_view other : known) {
    if (!other.empty()) ranked.emplace_back(edit_distance(name, other), other);
  }
  const auto shown = static_cast<std::ptrdiff_t>(std::min<std::size_t>(ranked.size(), 3));
  std::partial_sort(ranked.begin(), ranked.begin() + shown, ranked.end());

  std::string message = missing + " " + in_quotes(name);
  const char* separator = shown == 1 ? "; the nearest is " : "; the nearest are ";
  for (auto near_name = ranked.begin(); near_name != ranked.begin() + shown; ++near_name) {
    message.append(std::exchange(separator, ", ")).append(in_quotes(near_name->second));
  }
  return {Error::index, message};
}

}  // namespace detail

Result<Member> Type::find(std::string_view path) const {
  return detail::no_throw([&]() -> Result<Member> {
    const Result<detail::Part> part = detail::find_part(*this, path);
    if (!part.ok()) return part.status();
    return Member{part->path, *part->type, part->offset_bytes};
  });
}

}  // namespace mulcast
