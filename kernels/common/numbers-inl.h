// The type-cast table on vectors. Highway's own conversions differ by CPU and version at the
// edges, so each is used only inside the range where all agree.

#if defined(MULCAST_KERNELS_NUMBERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_NUMBERS_INL_H
#undef MULCAST_KERNELS_NUMBERS_INL_H
#else
#define MULCAST_KERNELS_NUMBERS_INL_H
#endif

#include "kernels/common/codec.hpp"
#include "kernels/common/lanes-inl.h"

#include <mulcast/components.hpp>

#include <cmath>
#include <limits>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

// Elsewhere Highway converts halves in software, and gets infinity wrong.
inline constexpr bool has_half_instructions = (HWY_TARGET & (HWY_SCALAR | HWY_SSE4)) == 0;

template <class T, class V>
using TagLike = hn::Rebind<T, hn::DFromV<V>>;

template <class T, class V>
HWY_INLINE auto bits_as(V v) {
  return hn::BitCast(TagLike<T, V>(), v);
}

template <class V>
HWY_INLINE V splat(V /*like*/, hn::TFromV<V> value) {
  return hn::Set(hn::DFromV<V>(), value);
}

/// Also turns NaN into 0, which `Max` does only on x86.
template <class V>
HWY_INLINE V positive_part(V v) {
  if constexpr (HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR) {
    return hn::Max(v, splat(v, 0));
  } else {
    // Clang 22 compiles `v > 0 ? v : 0` to Arm's fmaxnm, which returns NaN for a signaling NaN.
    // As unsigned integers, negative numbers and NaNs are greater than infinity.
    using T = hn::TFromV<V>;
    using Bits = hwy::MakeUnsigned<T>;
    const auto bits = bits_as<Bits>(v);
    const auto infinity = bits_as<Bits>(splat(v, std::numeric_limits<T>::infinity()));
    return bits_as<T>(hn::IfThenZeroElse(hn::Gt(bits, infinity), bits));
  }
}

template <class V>
HWY_INLINE V zero_if_nan(V v) {
  return hn::IfThenElseZero(hn::Eq(v, v), v);
}

/// Adding 1.5 * 2^23 leaves a small float's nearest integer, ties to even, in the low 16 bits.
template <class V>
HWY_INLINE auto nearest_code(V v) {
  return bits_as<std::int32_t>(hn::Add(v, splat(v, 0x1.8p23F)));
}

/// `codes` over the largest code, given the `step` and the `remainder` of a `Scale`. The two
/// products give the bits of the division for every code, at half its cost.
template <class V>
HWY_INLINE V scale_codes(V codes, V step, V remainder) {
  // The product with a power of two is exact, so fusing it changes no bit.
  return add_product<true>(hn::Mul(codes, remainder), codes, step);
}

/// The same, and at most `maximum` in any rounding mode.
template <class V>
HWY_INLINE V decode_fraction(V codes, V step, V remainder, V maximum) {
  return hn::Min(scale_codes(codes, step, remainder), maximum);
}

template <class V>
HWY_INLINE V clamp_unorm(V v) {
  return hn::Min(positive_part(v), splat(v, 1));
}

template <class V>
HWY_INLINE V clamp_snorm(V v, V minimum) {
  return hn::Min(hn::Max(zero_if_nan(v), minimum), splat(v, 1));
}

/// The nearest code of a number that is in range, in the low bits of each lane.
template <class V>
HWY_INLINE auto encode_fraction(V v, V largest) {
  return nearest_code(hn::Mul(v, largest));
}

/// The nearest code of any number, once it is clamped from `minimum` to 1. That of NaN is 0.
template <class V>
HWY_INLINE auto encode_clamped(V v, V minimum, V largest) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  // In this operand order NaN passes the clamp. It converts to 0x80000000, whose low bits are 0.
  const V scaled = hn::Mul(hn::Max(minimum, hn::Min(splat(v, 1), v)), largest);
  using Codes = hn::Vec<TagLike<std::int32_t, V>>;
  // `hn::NearestInt` would also saturate, at twice the cost.
  if constexpr (sizeof(V) == 16) return Codes{_mm_cvtps_epi32(scaled.raw)};
  if constexpr (sizeof(V) == 32) return Codes{_mm256_cvtps_epi32(scaled.raw)};
  if constexpr (sizeof(V) == 64) return Codes{_mm512_cvtps_epi32(scaled.raw)};
#else
  return encode_fraction(clamp_snorm(v, minimum), largest);
#endif
}

/// To the nearest integer, ties to even, in any rounding mode.
template <class V>
HWY_INLINE V round_to_even(V v) {
  if constexpr (HWY_TARGET == HWY_SCALAR) {  // whose Round is wrong just below one half
    const auto x = hn::GetLane(v);
    return std::isfinite(x) ? splat(v, x - std::remainder(x, decltype(x){1})) : v;
  } else {
    return hn::Round(v);
  }
}

/// Signed integers that are ordered like the numbers, with -0 below +0.
template <class V>
HWY_INLINE auto to_ordered_key(V v) {
  using T = hn::TFromV<V>;
  using Key = hwy::MakeSigned<T>;
  const auto bits = bits_as<Key>(v);
  if constexpr (std::is_floating_point_v<T>) {
    return hn::Xor(
        bits, hn::And(hn::BroadcastSignBit(bits), splat(bits, std::numeric_limits<Key>::max())));
  } else {
    return std::is_signed_v<T> ? bits : hn::Xor(bits, splat(bits, std::numeric_limits<Key>::min()));
  }
}

/// Ints or uints, as the ints from `low` to `high`. `high` is not negative.
template <class V>
HWY_INLINE auto clamped(V v, std::int32_t low, std::int32_t high) {
  if constexpr (std::is_signed_v<hn::TFromV<V>>) {
    return hn::Clamp(v, splat(v, low), splat(v, high));
  } else {
    return bits_as<std::int32_t>(hn::Min(v, splat(v, static_cast<std::uint32_t>(high))));
  }
}

/// Whether to test floats for the range of an int, which costs less than to saturate them. Only
/// x86 takes several instructions for that, and Highway 1.0.3 cannot leave them out.
inline constexpr bool tests_range =
    MULCAST_HAS_VECTOR_BUILTINS && HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR;

template <class V>
HWY_INLINE bool fit_int(V magnitudes) {
  return hn::AllTrue(hn::DFromV<V>(), hn::Lt(magnitudes, splat(magnitudes, 0x1p31F)));
}

/// Every lane fits an int.
template <class V>
HWY_INLINE auto truncated(V v) {
#if MULCAST_HAS_VECTOR_BUILTINS
  if constexpr (tests_range && lanes_of<hn::DFromV<V>> * sizeof(float) == sizeof(V)) {
    using Ints [[gnu::vector_size(sizeof(V))]] = hn::TFromD<TagLike<std::int32_t, V>>;
    hn::Vec<TagLike<std::int32_t, V>> result;
    result.raw = reinterpret_cast<decltype(result.raw)>(__builtin_convertvector(v.raw, Ints));
    return result;
  }
#endif
  return hn::ConvertTo(TagLike<std::int32_t, V>(), v);
}

template <class V>
HWY_INLINE auto to_int(V v) {
  const TagLike<std::int32_t, V> di;
  if constexpr (std::is_same_v<hn::TFromV<V>, float>) {
    if (tests_range && HWY_LIKELY(fit_int(hn::Abs(v)))) return truncated(v);
    return hn::ConvertTo(di, zero_if_nan(v));
  } else {
    const V inside = hn::Clamp(zero_if_nan(v), splat(v, -0x1p31), splat(v, 0x1p31 - 1));
    // The scalar DemoteTo saturates too early, just above the lowest int.
    if constexpr (HWY_TARGET == HWY_SCALAR) {
      return hn::Set(di, static_cast<std::int32_t>(hn::GetLane(inside)));
    }
    return hn::DemoteTo(di, inside);
  }
}

/// Ints and uints as they are, and other numbers as ints.
template <class V>
HWY_INLINE auto to_integer(V v) {
  if constexpr (std::is_integral_v<hn::TFromV<V>>) {
    return v;
  } else {
    return to_int(v);
  }
}

/// The upper half of the range is converted as its distance from 2^31.
template <class V>
HWY_INLINE auto to_uint(V v) {
  const V value = positive_part(v);
  const V half_range = splat(v, 0x1p31);
  const auto upper = hn::Ge(value, half_range);
  const V excess = hn::IfThenElseZero(upper, half_range);
  if constexpr (std::is_same_v<hn::TFromV<V>, float>) {
    if (tests_range && HWY_LIKELY(fit_int(value))) return truncated(value);
    const auto low = hn::ConvertTo(TagLike<std::int32_t, V>(), hn::Sub(value, excess));
    return hn::Or(low, bits_as<std::int32_t>(hn::IfThenElseZero(upper, splat(v, -0.F))));
  } else {
    return hn::Or(to_int(hn::Sub(value, excess)), to_int(hn::Neg(excess)));
  }
}

template <class V>
HWY_INLINE auto to_double(V v) {
  const TagLike<double, V> dd;
  if constexpr (std::is_same_v<hn::TFromV<V>, std::uint32_t>) {
    const auto offset = bits_as<std::int32_t>(hn::Xor(v, splat(v, 0x80000000U)));
    // Rounding downward would make the sum for 0 a negative zero.
    return hn::Abs(hn::Add(hn::PromoteTo(dd, offset), hn::Set(dd, 0x1p31)));
  } else {
    return hn::PromoteTo(dd, v);
  }
}

template <class V>
HWY_INLINE auto to_float(V v) {
  using T = hn::TFromV<V>;
  const TagLike<float, V> df;
  if constexpr (std::is_same_v<T, float>) {
    return v;
  } else if constexpr (HWY_TARGET == HWY_SCALAR) {  // whose DemoteTo clamps infinity
    return hn::Set(df, static_cast<float>(hn::GetLane(v)));
  } else if constexpr (std::is_same_v<T, double>) {
    return hn::DemoteTo(df, v);
  } else {
    return hn::ConvertTo(df, v);
  }
}

/// 0 or 1 as an int32. Floats compare, so that -0.0 is false.
template <class V>
HWY_INLINE auto to_truth(V v) {
  if constexpr (std::is_same_v<hn::TFromV<V>, double>) {
    return to_int(hn::IfThenZeroElse(hn::Eq(v, splat(v, 0)), splat(v, 1)));
  } else {
    const TagLike<std::int32_t, V> di;
    return hn::IfThenZeroElse(hn::RebindMask(di, hn::Eq(v, splat(v, 0))), hn::Set(di, 1));
  }
}

/// From 16 bits in each int32.
template <class V>
HWY_INLINE auto decode_half(V bits) {
  const V rest = hn::And(bits, splat(bits, 0x7FFF));
  const V bias = hn::IfThenElse(hn::Gt(rest, splat(bits, 0x7BFF)), splat(bits, 0x70000000),
                                splat(bits, 0x38000000));
  const auto small = hn::Mul(to_float(rest), hn::Set(TagLike<float, V>(), 0x1p-24F));
  const V size = hn::IfThenElse(hn::Lt(rest, splat(bits, 0x400)), bits_as<std::int32_t>(small),
                                hn::Add(hn::ShiftLeft<13>(rest), bias));
  return bits_as<float>(hn::Or(size, hn::ShiftLeft<16>(hn::Xor(bits, rest))));
}

/// The magnitudes `v` as floats with five bits of exponent and `fraction_bits`, to nearest even.
/// A finite one gives `largest` at most.
template <class V>
HWY_INLINE auto encode_small_float(V v, int fraction_bits, std::int32_t largest) {
  const int dropped = 23 - fraction_bits;
  const std::int32_t infinity = 31 << fraction_bits;
  const auto bits = bits_as<std::int32_t>(v);
  const auto kept = hn::ShiftRightSame(bits, dropped);
  const auto below_tie =
      hn::Add(splat(bits, (1 << (dropped - 1)) - 1 - 0x38000000), hn::And(kept, splat(bits, 1)));
  auto code = hn::Min(hn::ShiftRightSame(hn::Add(bits, below_tie), dropped), splat(bits, largest));
  // Beside this power of two, a float's last bit is worth that of a denormal result.
  const auto beside = splat(bits, (113 + dropped) << 23);
  const auto denormal = hn::Sub(bits_as<std::int32_t>(hn::Add(v, bits_as<float>(beside))), beside);
  code = hn::IfThenElse(hn::Lt(bits, splat(bits, 0x38800000)), denormal, code);
  if (HWY_LIKELY(hn::AllFalse(hn::DFromV<decltype(bits)>(), hn::Gt(bits, splat(bits, 0x7F7FFFFF)))))
    return code;
  const auto nan = hn::Or(splat(bits, infinity | 1 << (fraction_bits - 1)),
                          hn::And(kept, splat(bits, (1 << fraction_bits) - 1)));
  code = hn::IfThenElse(hn::Eq(bits, splat(bits, 0x7F800000)), splat(bits, infinity), code);
  return hn::IfThenElse(hn::Gt(bits, splat(bits, 0x7F800000)), nan, code);
}

/// To 16 bits in each int32.
template <class V>
HWY_INLINE auto encode_half(V v) {
  const auto code = encode_small_float(hn::Abs(v), 10, 0x7C00);
  return hn::Or(code, hn::And(hn::ShiftRight<16>(bits_as<std::int32_t>(v)), splat(code, 0x8000)));
}

template <class Code, class D>
HWY_INLINE auto load_codes(D /*d*/, const std::byte* from) {
  return hn::PromoteTo(hn::Rebind<std::int32_t, D>(), load(hn::Rebind<Code, D>(), from));
}

/// Stores the low bits of each lane.
template <class Code, class V>
HWY_INLINE void store_codes(V codes, std::byte* to) {
  const TagLike<std::make_unsigned_t<Code>, V> d;
  store(hn::TruncateTo(d, bits_as<std::uint32_t>(codes)), d, to);
}

template <class Normalized>
inline constexpr Scale scale_of =
    Scale::make(std::numeric_limits<decltype(Normalized::bits)>::digits);

/// Loads `From`s as the float, int32, uint32 or double that holds them exactly.
template <Number From, class D>
HWY_INLINE auto load_numbers(D d, const std::byte* from, bool is_rounding_directed = false) {
  if constexpr (std::is_same_v<From, bool8>) {
    return to_truth(load_codes<std::uint8_t>(d, from));
  } else if constexpr (std::is_same_v<From, bool32>) {
    return to_truth(load(hn::Rebind<std::int32_t, D>(), from));
  } else if constexpr (std::is_integral_v<From> && sizeof(From) < 4) {
    return bits_as<std::conditional_t<std::is_signed_v<From>, std::int32_t, uint>>(
        load_codes<From>(d, from));
  } else if constexpr (std::is_arithmetic_v<From>) {
    return load(hn::Rebind<From, D>(), from);
  } else if constexpr (!std::is_same_v<From, half>) {
    const auto codes = to_float(load_codes<decltype(From::bits)>(d, from));
    const Scale& scale = scale_of<From>;
    const auto value = decode_fraction(codes, splat(codes, scale.step),
                                       splat(codes, scale.remainders[is_rounding_directed ? 1 : 0]),
                                       splat(codes, 1));
    return From::lowest < 0 ? hn::Max(value, splat(value, -1)) : value;
  } else if constexpr (has_half_instructions) {
    return hn::PromoteTo(hn::Rebind<float, D>(), load(hn::Rebind<hwy::float16_t, D>(), from));
  } else {
    return decode_half(load_codes<std::uint16_t>(d, from));
  }
}

template <Number To, class V>
HWY_INLINE void store_numbers(V v, std::byte* to) {
  const auto put = [&]<class W>(W w) MULCAST_INLINE { store(w, hn::DFromV<W>(), to); };
  if constexpr (std::is_same_v<To, bool8>) {
    store_codes<std::uint8_t>(to_truth(v), to);
  } else if constexpr (std::is_same_v<To, bool32>) {
    put(to_truth(v));
  } else if constexpr (std::is_same_v<To, std::int32_t>) {
    put(to_integer(v));
  } else if constexpr (std::is_same_v<To, uint>) {
    if constexpr (std::is_integral_v<hn::TFromV<V>>) {
      put(v);
    } else {
      put(to_uint(v));
    }
  } else if constexpr (std::is_same_v<To, float>) {
    put(to_float(v));
  } else if constexpr (std::is_same_v<To, double>) {
    put(to_double(v));
  } else if constexpr (std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    store_codes<To>(clamped(to_integer(v), Limits::min(), Limits::max()), to);
  } else if constexpr (!std::is_same_v<To, half>) {
    const V fraction = To::lowest < 0 ? clamp_snorm(v, splat(v, -1)) : clamp_unorm(v);
    store_codes<decltype(To::bits)>(encode_fraction(fraction, splat(v, scale_of<To>.largest)), to);
  } else if constexpr (has_half_instructions) {
    put(hn::DemoteTo(TagLike<hwy::float16_t, V>(), v));
  } else {
    store_codes<std::uint16_t>(encode_half(v), to);
  }
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
