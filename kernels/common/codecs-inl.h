// One decoder and one encoder for each `Codec`, lane by lane. Row and plane kernels share them.

#if defined(MULCAST_KERNELS_CODECS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_CODECS_INL_H
#undef MULCAST_KERNELS_CODECS_INL_H
#else
#define MULCAST_KERNELS_CODECS_INL_H
#endif

#include "kernels/common/numbers-inl.h"

#include <mulcast/srgb.hpp>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

/// [bits of magnitude]
inline constexpr auto scales = [] {
  std::array<Scale, 17> all{};
  for (int bits = 1; bits <= 16; ++bits) all[bits] = Scale::make(bits);
  return all;
}();

inline constexpr auto srgb_values = [] {
  std::array<float, 256> values{};
  for (int code = 0; code < 256; ++code) values[code] = detail::srgb::value_of(code);
  return values;
}();

/// A field, with what its kernel would otherwise compute for each vector.
struct Coder {
  int shift, bits, source_shift;
  std::int32_t mask, low, high;
  float largest, step, remainder;
  float minimum;  ///< Of a snorm number.
};

HWY_INLINE Coder make_coder(Field field, Codec codec, bool is_rounding_directed) {
  const auto mask = static_cast<std::int32_t>((std::uint64_t{1} << field.bits) - 1);
  const std::int32_t high = field.is_signed != 0 ? mask / 2 : mask;
  const int magnitude_bits = codec == Codec::snorm ? field.bits - 1 : field.bits;
  const Scale& scale = scales[codec == Codec::unorm || codec == Codec::snorm ? magnitude_bits : 0];
  return {field.shift,
          field.bits,
          field.source_shift,
          mask,
          field.is_signed != 0 ? -high - 1 : 0,
          high,
          scale.largest,
          scale.step,
          scale.remainders[is_rounding_directed ? 1 : 0],
          -1};
}

/// From the low 16 bits of each lane.
template <class V>
HWY_INLINE auto from_half(V codes) {
  if constexpr (has_half_instructions) {
    const auto narrow = hn::TruncateTo(TagLike<std::uint16_t, V>(), bits_as<std::uint32_t>(codes));
    return hn::PromoteTo(TagLike<float, V>(), hn::BitCast(TagLike<hwy::float16_t, V>(), narrow));
  } else {
    return decode_half(hn::And(codes, splat(codes, 0xFFFF)));
  }
}

template <class V>
HWY_INLINE auto to_half(V v) {
  if constexpr (has_half_instructions) {
    const auto narrow = hn::DemoteTo(TagLike<hwy::float16_t, V>(), v);
    return hn::PromoteTo(TagLike<std::int32_t, V>(),
                         hn::BitCast(TagLike<std::uint16_t, V>(), narrow));
  } else {
    return encode_half(v);
  }
}

template <class V>
HWY_INLINE auto to_srgb(V v) {
  namespace srgb = detail::srgb;
  const auto inside = bits_as<std::uint32_t>(hn::Min(positive_part(v), splat(v, 1)));
  const V x = bits_as<float>(hn::And(inside, splat(inside, srgb::kept_bits)));
  const V t = hn::Sqrt(hn::Sqrt(x));
  V code = splat(v, srgb::cubic[3]);
  HWY_UNROLL(3)
  for (int k = 2; k >= 0; --k) code = add_product(splat(v, srgb::cubic[k]), code, t);
  const V linear = hn::Mul(x, splat(v, srgb::slope));
  return nearest_code(hn::IfThenElse(hn::Lt(x, splat(v, srgb::knee)), linear, code));
}

/// The bits of the number in `field` of each `int` lane.
template <Codec C, class V>
HWY_INLINE V decode_field(V word, const Coder& field) {
  const TagLike<float, V> df;
  const auto as_fraction = [&](V code) MULCAST_INLINE {
    return decode_fraction(to_float(code), hn::Set(df, field.step), hn::Set(df, field.remainder),
                           hn::Set(df, 1));
  };
  if constexpr (C == Codec::from_int || C == Codec::snorm) {
    const V top = hn::ShiftLeftSame(word, 32 - field.shift - field.bits);
    const V code = hn::ShiftRightSame(top, 32 - field.bits);
    if constexpr (C == Codec::from_int) return code;
    return bits_as<std::int32_t>(hn::Max(as_fraction(code), hn::Set(df, field.minimum)));
  } else if constexpr (C == Codec::half) {
    return bits_as<std::int32_t>(from_half(hn::ShiftRightSame(word, field.shift)));
  } else {
    const V code = hn::And(hn::ShiftRightSame(word, field.shift), splat(word, field.mask));
    if constexpr (C == Codec::unorm) return bits_as<std::int32_t>(as_fraction(code));
    if constexpr (C == Codec::srgb)
      return bits_as<std::int32_t>(hn::GatherIndex(df, srgb_values.data(), code));
    if constexpr (C == Codec::small_float)
      return bits_as<std::int32_t>(from_half(hn::ShiftLeftSame(code, 15 - field.bits)));
    return code;
  }
}

/// The code of the number whose bits are in each `int` lane. The bits above it may hold anything.
template <Codec C, class V>
HWY_INLINE V encode_field(V number, const Coder& field) {
  const auto v = bits_as<float>(number);
  if constexpr (C == Codec::bits) return hn::ShiftRightSame(number, field.source_shift);
  if constexpr (C == Codec::from_int) return clamped(number, field.low, field.high);
  if constexpr (C == Codec::from_uint)
    return clamped(bits_as<std::uint32_t>(number), 0, field.high);
  if constexpr (C == Codec::unorm) return encode_fraction(clamp_unorm(v), splat(v, field.largest));
  if constexpr (C == Codec::snorm)
    return encode_clamped(v, splat(v, field.minimum), splat(v, field.largest));
  if constexpr (C == Codec::half) return to_half(v);
  if constexpr (C == Codec::srgb) return to_srgb(v);
  const int fraction_bits = field.bits - 5;
  const auto magnitude = hn::IfThenZeroElse(hn::Lt(v, splat(v, 0)), hn::Abs(v));
  return encode_small_float(magnitude, fraction_bits, (31 << fraction_bits) - 1);
}

/// `word` with the low bits of `code` in `field`, whose bits were 0.
template <class V>
HWY_INLINE V insert_field(V word, V code, const Coder& field) {
  return hn::Or(word, hn::ShiftLeftSame(hn::And(code, splat(code, field.mask)), field.shift));
}

/// Where `z` is negative, mirrors (u, v) in the edge of the square that the upper half fills.
/// `signs` gives the quadrant.
template <class V>
HWY_INLINE void mirror_octahedron(V* uv, V u, V v, V z, const V* signs) {
  const V zero = splat(z, 0);
  const auto mirror = [&](V own, V other, V sign) MULCAST_INLINE {
    const V negation = hn::IfThenElseZero(hn::Lt(sign, zero), splat(z, -0.F));
    return hn::IfThenElse(hn::Lt(z, zero), hn::Xor(hn::Sub(splat(z, 1), hn::Abs(other)), negation),
                          own);
  };
  const V mirrored_u = mirror(u, v, signs[0]);
  uv[1] = mirror(v, u, signs[1]);
  uv[0] = mirrored_u;
}

/// Turns u and v in `planes` into x, y and z, which are not normalized.
template <class V>
HWY_INLINE void unfold_octahedron(V* planes) {
  planes[2] = hn::Sub(hn::Sub(splat(*planes, 1), hn::Abs(planes[0])), hn::Abs(planes[1]));
  mirror_octahedron(planes, planes[0], planes[1], planes[2], planes);
}

/// Turns x, y and z in `planes` into u and v. The sum of a unit vector cannot overflow.
template <bool IsUnit, class V>
HWY_INLINE void fold_octahedron(V* planes) {
  const auto sum_magnitudes = [&]() MULCAST_INLINE {
    return hn::Add(hn::Add(hn::Abs(planes[0]), hn::Abs(planes[1])), hn::Abs(planes[2]));
  };
  V sum = sum_magnitudes();
  if constexpr (IsUnit) {
    sum = hn::Max(sum, splat(sum, 0.5F));  // changes only that of a zero vector
  } else {
    const auto overflows = hn::Eq(sum, splat(sum, std::numeric_limits<float>::infinity()));
    if (HWY_UNLIKELY(!hn::AllFalse(hn::DFromV<V>(), overflows))) {
      const V factor = hn::IfThenElse(overflows, splat(sum, 0.25F), splat(sum, 1));
      unrolled<3>([&](auto c) MULCAST_INLINE { planes[c] = hn::Mul(planes[c], factor); });
      sum = sum_magnitudes();
    }
    sum = hn::IfThenElse(hn::Eq(sum, splat(sum, 0)), splat(sum, 1), sum);
  }
  mirror_octahedron(planes, hn::Div(planes[0], sum), hn::Div(planes[1], sum), planes[2], planes);
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
