// How calls report errors. Nothing in the library throws.
#pragma once

#include <concepts>
#include <cstdint>
#include <expected>
#include <string>
#include <type_traits>
#include <utility>

namespace mulcast {

/// The kind of an error. `Status::message` gives the particulars.
enum class Error : std::uint8_t {
  none,
  type,          ///< The types break a rule of `mul` or `cast`, or are not a valid type.
  count,         ///< Operands have different numbers of elements or planes.
  null,          ///< A pointer is null and the count is not 0.
  alignment,     ///< A string or a texture is not aligned like a pointer.
  stride,        ///< A stride is less than the size of an element.
  overlap,       ///< The output overlaps an input, other than in place.
  overflow,      ///< A buffer would pass the end of the address space.
  index,         ///< An index lies outside its table.
  isa,           ///< This CPU or this build lacks the chosen ISA.
  option,        ///< An option does not apply to these types.
  unit,          ///< A unit is unknown, missing, or measures something else.
  syntax,        ///< Text does not parse.
  limit,         ///< A type or a text is past a stated limit.
  resource,      ///< An address does not lead to a texture of the right kind.
  not_prepared,  ///< A prepared call was given operands that it was not prepared for.
  memory,        ///< There is no memory left.
};

class [[nodiscard]] Status {
 public:
  Status() {}  // NOLINT(modernize-use-equals-default): `return {}` would zero every byte first
  Status(Error error, std::string message) : error_(error), message_(std::move(message)) {}

  [[nodiscard]] bool ok() const { return error_ == Error::none; }
  explicit operator bool() const { return ok(); }
  [[nodiscard]] Error error() const { return error_; }
  /// Names the cause. Empty on success.
  [[nodiscard]] const std::string& message() const { return message_; }

  friend bool operator==(const Status&, const Status&) = default;

 private:
  Error error_ = Error::none;
  std::string message_;
};

namespace detail {
/// Prints `status` and aborts.
[[noreturn]] void abort_on_missing_value(const Status& status);
/// Returns a successful `Status` with static storage duration.
const Status& get_ok_status();
}  // namespace detail

/// A `std::expected` that also converts from a failed `Status`, and whose `*` and `->` are checked.
template <class T>
class [[nodiscard]] Result : public std::expected<T, Status> {
  using Expected = std::expected<T, Status>;

 public:
  Result(T value) : Expected(std::in_place, std::move(value)) {}
  Result(Status failure) : Expected(std::unexpect, std::move(failure)) {}
  Result(std::unexpected<Status> failure) : Expected(std::move(failure)) {}
  // A template, so that no argument reaches it through a converting constructor of `Expected`.
  template <std::same_as<Expected> Other>
  Result(Other other) : Expected(std::move(other)) {}

  [[nodiscard]] bool ok() const { return this->has_value(); }
  /// `error()` if there is no value, and else a successful `Status`.
  [[nodiscard]] const Status& status() const {
    return ok() ? detail::get_ok_status() : this->error();
  }

  /// The value. If there is none, these print the error and abort.
  template <class Self>
  auto* operator->(this Self&& self) {
    if (!self.ok()) detail::abort_on_missing_value(self.error());
    return self.Expected::operator->();
  }
  /// An rvalue returns its value by value, so that a reference to `*Type::parse(text)` stays valid.
  template <class Self>
  decltype(auto) operator*(this Self&& self) {
    if constexpr (std::is_lvalue_reference_v<Self>) {
      return *self.operator->();
    } else {
      return T(std::move(*self.operator->()));
    }
  }

  /// As those of `std::expected`, but `function` may also return a `Result`.
  template <class Self, class Function>
  auto and_then(this Self&& self, Function&& function) {
    auto nested = std::forward<Self>(self).transform(std::forward<Function>(function));
    using Next = decltype(nested)::value_type;
    return nested ? *std::move(nested) : Next(std::unexpected(std::move(nested).error()));
  }
  template <class Self, class Function>
  auto or_else(this Self&& self, Function&& function) {
    auto nested = std::forward<Self>(self).transform_error(std::forward<Function>(function));
    using Next = decltype(nested)::error_type;
    return nested ? Next(*std::move(nested)) : std::move(nested).error();
  }

  // Without this, `std::expected` would take the derived `b` for a value to compare with.
  template <std::same_as<Result> Other>
  friend bool operator==(const Other& a, const Other& b) {
    return static_cast<const Expected&>(a) == static_cast<const Expected&>(b);
  }
};

}  // namespace mulcast
