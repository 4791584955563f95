// The C++ type of each component, and the type casts between single numbers.
#pragma once

#include <mulcast/rules.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#if __has_include(<stdfloat>)
#include <stdfloat>
#endif

namespace mulcast {

using uint = std::uint32_t;
using bool8 = bool;

/// HLSL's 32-bit `bool`. Any bits but zero are true.
struct bool32 {
  std::uint32_t bits;

  bool32() = default;
  constexpr bool32(bool value) : bits(value ? 1U : 0U) {}
  constexpr operator bool() const { return bits != 0; }
};

namespace detail {

/// Rounds a `value` in [0, 2^23) to a whole number, ties to even.
constexpr std::int32_t round_to_even(float value) {
  const auto whole = static_cast<std::int32_t>(value);
  const float rest = value - static_cast<float>(whole);
  return whole + (rest > 0.5F || (rest == 0.5F && whole % 2 == 1) ? 1 : 0);
}

/// Tests the bits, because `-ffast-math` folds `value != value` to false.
template <class Float>
constexpr bool is_nan(Float value) {
  using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits infinity = sizeof(Float) == 4 ? Bits{0xFF} << 23U : ~Bits{0} << 53U >> 1U;
  return std::bit_cast<Bits>(value) << 1U > infinity << 1U;
}

/// The size of `value` as a float with 5 bits of exponent and no sign, rounded to nearest even.
constexpr std::uint32_t small_float_code(float value, unsigned mantissa_bits) {
  const std::uint32_t size = std::bit_cast<std::uint32_t>(value) & 0x7FFFFFFFU;
  const unsigned dropped = 23 - mantissa_bits;
  const std::uint32_t one = 1U << mantissa_bits;
  const std::uint32_t infinity = 31 * one;
  if (is_nan(value)) return infinity | one / 2 | (size >> dropped & (one - 1));
  if (size >= 0x47800000U) return infinity;  // 65536
  if (size < 0x38800000U) {                  // 2^-14, the smallest normal value
    const float steps = std::bit_cast<float>(size) * static_cast<float>(one << 14U);
    return static_cast<std::uint32_t>(round_to_even(steps));
  }
  const std::uint32_t under_half = (1U << (dropped - 1)) - 1;
  return (size - 0x38000000U + under_half + (size >> dropped & 1U)) >> dropped;
}

/// The unorm rule if `lowest` is 0, and the snorm rule if it is -1. The code `largest` means 1.
struct FractionRule {
  float lowest;
  float largest;

  [[nodiscard]] constexpr float value_of(std::int32_t code) const {
    const float value = static_cast<float>(code) / largest;
    return value < lowest ? lowest : value;
  }
  [[nodiscard]] constexpr std::int32_t code_of(float value) const {
    if (is_nan(value)) return 0;
    const float clamped = value < lowest ? lowest : value;
    const float size = clamped < 0 ? -clamped : clamped;
    const std::int32_t code = round_to_even(size > 1 ? largest : size * largest);
    return clamped < 0 ? -code : code;
  }
};

}  // namespace detail

/// An IEEE 754 16-bit float. It stores values; arithmetic is done in `float`.
struct half {
  std::uint16_t bits;

  half() = default;
  constexpr half(float value) : bits(encode(value)) {}
  constexpr explicit operator float() const {
    const std::uint32_t rest = bits & 0x7FFFU;
    std::uint32_t wide = (rest << 13U) + (rest >= 0x7C00U ? 0x70000000U : 0x38000000U);
    if (rest < 0x400U) wide = std::bit_cast<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F);
    return std::bit_cast<float>(wide | (bits & 0x8000U) << 16U);
  }
  friend constexpr bool operator==(half, half) = default;

 private:
  static constexpr std::uint16_t encode(float value) {
    const std::uint32_t sign = std::bit_cast<std::uint32_t>(value) >> 16U & 0x8000U;
    return static_cast<std::uint16_t>(sign | detail::small_float_code(value, 10));
  }
};

/// A number in [0, 1], or in [-1, 1] if `Code` is signed, stored as a fraction of the largest code.
template <class Code>
struct normalized {
  static constexpr float largest = (std::numeric_limits<Code>::max)();
  static constexpr float lowest = std::is_signed_v<Code> ? -1.F : 0.F;

  Code bits;

  normalized() = default;
  constexpr normalized(float value) : bits(static_cast<Code>(rule.code_of(value))) {}
  constexpr explicit operator float() const { return rule.value_of(bits); }
  friend constexpr bool operator==(normalized, normalized) = default;

 private:
  static constexpr detail::FractionRule rule = {lowest, largest};
};

using unorm8 = normalized<std::uint8_t>;
using snorm8 = normalized<std::int8_t>;
using unorm16 = normalized<std::uint16_t>;
using snorm16 = normalized<std::int16_t>;

namespace detail {

template <class T, class... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

template <class T>
struct CanonicalType : std::type_identity<T> {};

// `std::byte` is raw memory, not a number.
template <class T>
  requires(std::is_enum_v<T> && std::is_same_v<T, std::remove_cv_t<T>> &&
           !std::is_same_v<T, std::byte>)
struct CanonicalType<T> : std::underlying_type<T> {};

#ifdef __STDCPP_FLOAT16_T__
template <>
struct CanonicalType<std::float16_t> : std::type_identity<half> {};
#endif
#ifdef __STDCPP_FLOAT32_T__
template <>
struct CanonicalType<std::float32_t> : std::type_identity<float> {};
#endif
#ifdef __STDCPP_FLOAT64_T__
template <>
struct CanonicalType<std::float64_t> : std::type_identity<double> {};
#endif

/// The type whose cast rules apply to the bits of `T`: the underlying type of an enum, `half` for
/// `std::float16_t` and so on, and else `T`.
template <class T>
using Canonical = CanonicalType<T>::type;

/// The component that a C++ type stands for, or `string` if it is no number.
template <class Declared>
constexpr Component component_for() {
  using enum Component;
  using T = Canonical<Declared>;
  if constexpr (OneOf<T, signed char, short, int, long, long long>) {
    return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  } else if constexpr (OneOf<T, unsigned char, unsigned short, unsigned, unsigned long,
                             unsigned long long>) {
    return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
  } else {
    return OneOf<T, float>              ? float32
           : OneOf<T, double>           ? float64
           : OneOf<T, half>             ? float16
           : OneOf<T, mulcast::bool32>  ? Component::bool32
           : OneOf<T, mulcast::bool8>   ? Component::bool8
           : OneOf<T, mulcast::unorm8>  ? Component::unorm8
           : OneOf<T, mulcast::snorm8>  ? Component::snorm8
           : OneOf<T, mulcast::unorm16> ? Component::unorm16
           : OneOf<T, mulcast::snorm16> ? Component::snorm16
                                        : string;
  }
}

}  // namespace detail

template <class T>
concept Number = is_numeric(detail::component_for<T>());

template <Number T>
inline constexpr Component component_of = detail::component_for<T>();

namespace detail {

template <class Integer, class Float>
constexpr Integer saturate(Float value) {
  using Limits = std::numeric_limits<Integer>;
  if (is_nan(value)) return 0;
  if (value <= static_cast<Float>((Limits::min)())) return (Limits::min)();
  if (value >= static_cast<Float>((Limits::max)())) return (Limits::max)();
  return static_cast<Integer>(value);
}

/// The type-cast table for one number.
template <Number To, Number From>
constexpr To convert(From value) {
  if constexpr (!std::is_same_v<From, Canonical<From>> || !std::is_same_v<To, Canonical<To>>) {
    return std::bit_cast<To>(convert<Canonical<To>>(std::bit_cast<Canonical<From>>(value)));
  } else if constexpr (is_bool(component_of<From>)) {
    const bool truth = value;
    return convert<To>(std::int32_t{truth ? 1 : 0});
  } else if constexpr (std::is_same_v<From, To>) {
    return value;
  } else if constexpr (std::is_class_v<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (is_bool(component_of<To>)) {
    return value != 0;
  } else if constexpr (std::is_class_v<To>) {
    return static_cast<float>(value);
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    return saturate<To>(value);
  } else if constexpr (std::is_integral_v<To> && (sizeof(To) < 4 || sizeof(To) < sizeof(From))) {
    using Limits = std::numeric_limits<To>;
    if (std::cmp_less(value, (Limits::min)())) return (Limits::min)();
    return std::cmp_greater(value, (Limits::max)()) ? (Limits::max)() : static_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace detail
}  // namespace mulcast
