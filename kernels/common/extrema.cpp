#include "kernels/common/extrema.hpp"

#include <mulcast/srgb.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace mulcast::kernels {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A double holds every source exactly.
double decode_key(std::int64_t key, Component source) {
  if (source == Component::float64) return std::bit_cast<double>(key < 0 ? key ^ INT64_MAX : key);
  if (source == Component::float32)
    return std::bit_cast<float>(static_cast<std::int32_t>(key < 0 ? key ^ INT32_MAX : key));
  return static_cast<double>(source == Component::uint32 ? key - INT32_MIN : key);
}

double round_to_integer(double value, bool is_upward) {
  return is_upward ? std::ceil(value) : std::floor(value);
}

double round_to_float(double value, int bits, bool is_upward) {
  if (bits == 64 || value == 0 || std::isinf(value)) return value;
  const int max_exponent = bits == 32 ? 127 : 15;
  const int fraction_bits = bits == 32 ? 23 : (bits == 16 ? 10 : bits - 5);
  const int exponent = std::max(std::ilogb(value), 1 - max_exponent) - fraction_bits;
  const double rounded =
      std::ldexp(round_to_integer(std::ldexp(value, -exponent), is_upward), exponent);
  const double largest = std::ldexp(2 - std::ldexp(1, -fraction_bits), max_exponent);
  if (std::abs(rounded) <= largest) return rounded;
  return std::copysign(is_upward == (value > 0) ? infinity : largest, value);
}

/// Searches the codes from `low` to `high`, whose values `decode` gives in rising order.
template <class Decode>
double round_to_code(double value, int low, int high, bool is_upward, const Decode& decode) {
  while (low < high) {
    const int middle = low + (high - low + (is_upward ? 0 : 1)) / 2;
    if (is_upward ? decode(middle) >= value : decode(middle) > value) {
      high = is_upward ? middle : middle - 1;
    } else {
      low = is_upward ? middle + 1 : middle;
    }
  }
  return decode(low);
}

double round_outward(double value, const ExtremumFormat& format) {
  switch (format.encoding) {
    case Encoding::floating:
      return round_to_float(value, format.bits, format.is_high);
    case Encoding::signed_integer:
    case Encoding::unsigned_integer:
      return round_to_integer(value, format.is_high);
    case Encoding::unorm:
    case Encoding::snorm: {
      const bool is_signed = format.encoding == Encoding::snorm;
      const int largest = (1 << (format.bits - (is_signed ? 1 : 0))) - 1;
      return round_to_code(value, is_signed ? -largest : 0, largest, format.is_high, [=](int code) {
        return static_cast<float>(code) / static_cast<float>(largest);
      });
    }
    case Encoding::srgb:
      return round_to_code(value, 0, 255, format.is_high, detail::srgb::value_of);
    default:
      return value;
  }
}

}  // namespace

void read_extremum(const Stage& stage, const Tile& tile) {
  const auto format = stage.settings.as<ExtremumFormat>();
  const auto& extremes = *reinterpret_cast<const Extremes*>(tile.at(stage, 1));
  const std::int64_t key =
      (format.is_high ? extremes.high : extremes.low).load(std::memory_order_relaxed);
  const bool is_unset = key == (format.is_high ? INT64_MIN : INT64_MAX);
  const double unset_value = format.is_high ? -infinity : infinity;
  const double value =
      round_outward(is_unset ? unset_value : decode_key(key, format.source), format);
  for (std::size_t i = 0; i < tile.padded_count; ++i)
    write(tile.at(stage, 0) + i * sizeof value, value);
}

}  // namespace mulcast::kernels
