// Conversions as a careful user writes them: branch-free, and in hardware where the build has it.
// Unlike mulcast's, they do not saturate integers or look out for NaN.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "bench/component.hpp"

#ifdef __F16C__
#include <immintrin.h>
#endif

// Unrolled early, the loops over components leave the loop over elements to the vectorizer.
#define MULCAST_UNROLL _Pragma("GCC unroll 16")

#ifdef __clang__
#define MULCAST_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define MULCAST_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace bench {

#if defined(__aarch64__) || (defined(__F16C__) && defined(__clang__))
#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif

inline std::uint16_t to_half(float value) {
  return std::bit_cast<std::uint16_t>(static_cast<Half>(value));
}
inline float from_half(std::uint16_t bits) { return std::bit_cast<Half>(bits); }
#else
/// A mask in place of `?:`, which keeps GCC from vectorizing a loop with float arithmetic.
inline std::int32_t select(bool condition, std::int32_t yes, std::int32_t no) {
  const std::int32_t mask = -static_cast<std::int32_t>(condition);
  return (yes & mask) | (no & ~mask);
}

inline std::uint16_t to_half(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const std::int32_t size = std::min(bits & 0x7FFFFFFF, 0x47800000);
  // Floats just above 0.5 are as far apart as denormal halves, so the addition rounds for us.
  const auto denormal = std::bit_cast<std::int32_t>(std::bit_cast<float>(size) + 0.5F) & 0x7FF;
  const std::int32_t normal = (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13;
  return static_cast<std::uint16_t>(select(size < 0x38800000, denormal, normal) |
                                    (bits >> 16 & 0x8000));
}

inline float from_half(std::uint16_t bits) {
  const std::int32_t size = bits & 0x7FFF;
  const auto finite = std::bit_cast<std::int32_t>(std::bit_cast<float>(size << 13) * 0x1p112F);
  return std::bit_cast<float>(finite | select(size >= 0x7C00, 0x7F800000, 0) |
                              (bits & 0x8000) << 16);
}
#endif

template <Component To, Component From>
Stored<To> convert(Stored<From> value) {
  if constexpr (is_bool(To) || is_bool(From)) {
    return static_cast<Stored<To>>(value != 0);
  } else if constexpr (To == Component::float16) {
    return to_half(static_cast<float>(value));
  } else if constexpr (From == Component::float16) {
    return from_half(value);
  } else if constexpr (is_normalized(To)) {
    // Clamping integers vectorizes with every compiler; clamping floats needs -ffast-math in GCC.
    constexpr std::int32_t largest = std::numeric_limits<Stored<To>>::max();
    constexpr std::int32_t lowest = std::is_signed_v<Stored<To>> ? -largest : 0;
    const auto code = static_cast<std::int32_t>(value * largest + __builtin_copysignf(0.5F, value));
    return static_cast<Stored<To>>(std::min(std::max(code, lowest), largest));
  } else if constexpr (is_normalized(From)) {
    constexpr std::int32_t largest = std::numeric_limits<Stored<From>>::max();
    return static_cast<float>(value + (value < -largest)) * (1.F / largest);
  } else {
    return static_cast<Stored<To>>(value);
  }
}

template <Component To, Component From>
void convert(const Stored<From>* __restrict from, Stored<To>* __restrict to, std::size_t count) {
  std::size_t i = 0;
#ifdef __F16C__
  if constexpr (To == Component::float16) {
    for (; i + 8 <= count; i += 8) {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i),
                       _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
    }
    for (; i + 4 <= count; i += 4) {
      _mm_storeu_si64(to + i, _mm_cvtps_ph(_mm_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
    }
    for (; i < count; ++i) to[i] = _cvtss_sh(from[i], _MM_FROUND_TO_NEAREST_INT);
  } else if constexpr (From == Component::float16) {
    for (; i + 8 <= count; i += 8) {
      _mm256_storeu_ps(
          to + i, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i))));
    }
  }
#endif
  for (; i < count; ++i) to[i] = convert<To, From>(from[i]);
}

}  // namespace bench
