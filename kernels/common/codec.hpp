// How a number lies in the bits of a field. Lowering describes it, and `codecs-inl.h` applies it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace mulcast::kernels {

/// What a field is decoded to, or encoded from.
enum class Codec : std::uint8_t {
  bits,      ///< A `uint` of the same bits.
  from_int,  ///< An `int`, which is clamped to the field or takes its sign.
  from_uint,
  unorm,  ///< This and the rest: a `float`.
  snorm,
  half,
  small_float,
  srgb,
};
inline constexpr std::size_t codec_count = static_cast<std::size_t>(Codec::srgb) + 1;

/// Where a field lies in its word. `Codec::bits` takes it from `source_shift` in another.
struct Field {
  std::uint8_t shift = 0;
  std::uint8_t bits = 0;
  std::uint8_t source_shift = 0;
  /// For the integer codecs: whether the field has a sign.
  std::uint8_t is_signed = 0;
};

/// The constants of a unorm or snorm field, whose largest code is 2^`bits` - 1.
struct Scale {
  float largest = 0;
  float step = 0;  ///< 1 / (largest + 1)
  /// What `step` lacks of 1 / largest: rounded to nearest, and rounded up. The first gives the bits
  /// of a division in the default rounding mode. The second keeps 1 and -1 exact in the others.
  float remainders[2] = {};

  static constexpr Scale make(int bits) {
    const double largest = (1 << bits) - 1;
    const double remainder = 1 / (largest * (largest + 1));
    const auto nearest = static_cast<float>(remainder);
    const std::uint32_t increment = nearest < remainder ? 1 : 0;
    return {static_cast<float>(largest),
            static_cast<float>(1 / (largest + 1)),
            {nearest, std::bit_cast<float>(std::bit_cast<std::uint32_t>(nearest) + increment)}};
  }
};

}  // namespace mulcast::kernels
