// `std::formatter` for statuses, types and values. It is a separate header because <format> is slow
// to compile.
#pragma once

#include <mulcast/isa.hpp>
#include <mulcast/packed.hpp>
#include <mulcast/status.hpp>
#include <mulcast/type.hpp>
#include <mulcast/unit.hpp>
#include <mulcast/values.hpp>

#include <cstddef>
#include <format>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>

namespace mulcast::detail {

constexpr std::string_view get_text(Error error) {
  constexpr std::string_view names[] = {"none",         "type",    "count",    "null",  "alignment",
                                        "stride",       "overlap", "overflow", "index", "isa",
                                        "option",       "unit",    "syntax",   "limit", "resource",
                                        "not_prepared", "memory"};
  static_assert(std::size(names) == static_cast<std::size_t>(Error::memory) + 1);
  const auto index = static_cast<std::size_t>(error);
  return index < std::size(names) ? names[index] : "unknown";
}
inline std::string_view get_text(const Status& status) {
  if (status.ok()) return "ok";
  return status.message().empty() ? get_text(status.error()) : status.message();
}
constexpr std::string_view get_text(Component component) {
  return static_cast<std::size_t>(component) < component_count ? format_of(component).name
                                                               : "unknown";
}
inline std::string_view get_text(Isa isa) { return name(isa); }
inline std::string get_text(const Type& type) { return type.name(); }
inline std::string get_text(Unit unit) { return unit.name(); }

/// Takes the format specification of a string.
struct TextFormatter : std::formatter<std::string_view> {
  auto format(const auto& value, auto& context) const {
    return std::formatter<std::string_view>::format(get_text(value), context);
  }
};

/// The built-in type that holds every value of the component `T`.
template <class T>
using Printable =
    std::conditional_t<is_bool(component_of<T>), bool,
                       std::conditional_t<std::is_class_v<Canonical<T>>, float, Canonical<T>>>;

/// Applies the format specification of `Printable<T>` to each component.
template <class T>
class NumberFormatter {
 public:
  constexpr auto parse(std::format_parse_context& context) { return formatter_.parse(context); }

  auto format(T value, auto& context) const {
    return formatter_.format(convert<Printable<T>>(value), context);
  }
  template <int N>
  auto format(const vector<T, N>& value, auto& context) const {
    return format_list(N, context, [&](std::size_t index) { return value[index]; });
  }
  template <int Rows, int Columns, Order O>
  auto format(const matrix<T, Rows, Columns, O>& value, auto& context) const {
    return format_list(Rows, context,
                       [&](std::size_t row) -> vector<T, Columns> { return value[row]; });
  }

 private:
  auto format_list(std::size_t item_count, auto& context, const auto& get_item) const {
    for (std::size_t index = 0; index < item_count; ++index) {
      context.advance_to(std::format_to(context.out(), "{}", index == 0 ? "(" : ", "));
      context.advance_to(format(get_item(index), context));
    }
    return std::format_to(context.out(), ")");
  }

  std::formatter<Printable<T>> formatter_;
};

}  // namespace mulcast::detail

// NOLINTBEGIN(bugprone-std-namespace-modification): each depends on a type of this library
template <>
struct std::formatter<mulcast::Status> : mulcast::detail::TextFormatter {};
template <>
struct std::formatter<mulcast::Error> : mulcast::detail::TextFormatter {};
template <>
struct std::formatter<mulcast::Type> : mulcast::detail::TextFormatter {};
template <>
struct std::formatter<mulcast::Component> : mulcast::detail::TextFormatter {};
template <>
struct std::formatter<mulcast::Isa> : mulcast::detail::TextFormatter {};
template <>
struct std::formatter<mulcast::Unit> : mulcast::detail::TextFormatter {};

template <>
struct std::formatter<mulcast::bool32> : mulcast::detail::NumberFormatter<mulcast::bool32> {};
template <>
struct std::formatter<mulcast::half> : mulcast::detail::NumberFormatter<mulcast::half> {};
template <class Code>
struct std::formatter<mulcast::normalized<Code>>
    : mulcast::detail::NumberFormatter<mulcast::normalized<Code>> {};

/// `(1, 2, 3)`.
template <mulcast::Number T, int N>
struct std::formatter<mulcast::vector<T, N>> : mulcast::detail::NumberFormatter<T> {};

/// `((1, 2), (3, 4))`: by rows, in either storage order.
template <mulcast::Number T, int Rows, int Columns, mulcast::Order O>
struct std::formatter<mulcast::matrix<T, Rows, Columns, O>> : mulcast::detail::NumberFormatter<T> {
};

/// `m[row]`, as a vector.
template <class Row>
  requires mulcast::Plain<typename Row::row_type>
struct std::formatter<Row> : std::formatter<typename Row::row_type> {
  auto format(const Row& row, auto& context) const {
    using Vector = Row::row_type;
    return std::formatter<Vector>::format(static_cast<Vector>(row), context);
  }
};

/// A packed format, as the vector that it decodes to.
template <mulcast::Component C>
struct std::formatter<mulcast::PackedVector<C>>
    : std::formatter<typename mulcast::detail::PackedCodec<C>::Unpacked> {
  auto format(mulcast::PackedVector<C> word, auto& context) const {
    using Codec = mulcast::detail::PackedCodec<C>;
    return std::formatter<typename Codec::Unpacked>::format(Codec::unpack(word), context);
  }
};
// NOLINTEND(bugprone-std-namespace-modification)
