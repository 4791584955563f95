// The value types over `xsimd::batch`, for your own loops over `Soa` batches. This code is compiled
// for the caller's ISA, with the caller's flags.
#pragma once

#include <mulcast/arithmetic.hpp>
#include <mulcast/mulcast.hpp>

#include <xsimd/xsimd.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

namespace mulcast {
namespace detail {

template <class T>
concept LaneNumber =
    std::is_same_v<T, float> || std::is_same_v<T, std::int32_t> || std::is_same_v<T, uint>;

// Bits move by `std::bit_cast`, because xsimd's own spelling of it differs between versions.
template <LaneNumber T, class Arch>
struct Lane<xsimd::batch<T, Arch>> {
  using number = T;
  template <Number U>
  using with = xsimd::batch<U, Arch>;

  template <Number From>
  static with<T> from(From value) {
    return with<T>(convert<T>(value));
  }

  template <LaneNumber From>
  static with<T> from(const xsimd::batch<From, Arch>& value) {
    if constexpr (std::is_same_v<From, T>) {
      return value;
    } else if constexpr (std::is_same_v<T, float>) {
      return xsimd::batch_cast<float>(value);
    } else if constexpr (!std::is_same_v<From, float>) {
      return std::bit_cast<with<T>>(value);
    } else if constexpr (std::is_signed_v<T>) {
      return saturated(value);
    } else {
      // What saturates as an int is converted without its top bit, which is then put back.
      const Ints low = saturated(value);
      const Ints high = saturated(value - with<float>(0x1p31F)) ^ ~Ints(int_max);
      const Ints positive = low & ~(low >> 31);
      return std::bit_cast<with<T>>(choose(exceeds(positive, int_max - 1), high, positive));
    }
  }

 private:
  using Ints = with<std::int32_t>;
  static constexpr std::int32_t int_max = (std::numeric_limits<std::int32_t>::max)();

  // Masks are plain bits, because xsimd 8's `select` on integers does not compile for AVX-512.
  static Ints exceeds(const Ints& positive, std::int32_t limit) {
    return (Ints(limit) - positive) >> 31;
  }
  static Ints choose(const Ints& mask, const Ints& yes, const Ints& no) {
    return (yes & mask) | (no & ~mask);
  }

  /// x86 would turn NaN and every float out of range into INT_MIN.
  static Ints saturated(const with<float>& value) {
    const auto bits = std::bit_cast<Ints>(value);
    const Ints size = bits & Ints(int_max);
    const Ints limit = Ints(int_max) ^ (bits >> 31);
    const Ints whole = choose(exceeds(size, std::bit_cast<std::int32_t>(0x1p31F) - 1), limit,
                              xsimd::batch_cast<std::int32_t>(value));
    return whole & ~exceeds(size, 0x7F800000);
  }
};

template <class T, class Arch>
struct Widen {
  static_assert(LaneNumber<T>, "mulcast: xsimd lanes hold float, int or uint");
  using type = xsimd::batch<T, Arch>;
};

template <class T, int N, class Arch>
struct Widen<vector<T, N>, Arch> {
  using type = vector<typename Widen<T, Arch>::type, N>;
};

template <class T, int Rows, int Columns, Order O, class Arch>
struct Widen<matrix<T, Rows, Columns, O>, Arch> {
  using type = matrix<typename Widen<T, Arch>::type, Rows, Columns, O>;
};

}  // namespace detail

/// As many values of type `T` as a register has lanes: `Wide<float3>` is a vector of three
/// `xsimd::batch<float>`. `mul`, `cast` and the operators mix it with plain values.
template <Plain T, class Arch = xsimd::default_arch>
using Wide = typename detail::Widen<T, Arch>::type;

namespace detail {

/// Moves the values of one `Soa`, or `const Soa`, to and from registers.
template <class Planes, class Arch>
class Cursor {
  using Number = typename Planes::scalar;
  using Register = xsimd::batch<Number, Arch>;
  static constexpr bool is_mutable = !std::is_const_v<Planes>;
  static constexpr std::size_t plane_count = Planes::plane_count;

 public:
  using Values = Wide<typename Planes::value_type, Arch>;
  using Argument = std::conditional_t<is_mutable, Values&, const Values&>;

  explicit Cursor(Planes& soa) {
    for (std::size_t c = 0; c < plane_count; ++c) planes_[c] = soa.plane(c).data();
  }

  /// `count` values from `first` on. Lanes past them repeat the last, so that they raise no
  /// floating-point exception of their own and divide by no zero.
  template <bool Tail>
  [[nodiscard]] Values load(std::size_t first, std::size_t count) const {
    return [&]<std::size_t... C>(std::index_sequence<C...> each) {
      return assemble<Values>(each, load_plane<Tail>(planes_[C] + first, count)...);
    }(EachComponent<Values>{});
  }

  template <bool Tail>
  void store(const Values& values, std::size_t first, std::size_t count) const {
    if constexpr (is_mutable) {
      [&]<std::size_t... C>(std::index_sequence<C...> /*each*/) {
        (store_plane<Tail>(Value<Values>::at(values, C), planes_[C] + first, count), ...);
      }(EachComponent<Values>{});
    }
  }

 private:
  template <bool Tail>
  static Register load_plane(const Number* from, std::size_t count) {
    if constexpr (Tail) {
      Number block[Register::size];
      for (std::size_t i = 0; i < Register::size; ++i) block[i] = from[i < count ? i : count - 1];
      return Register::load_unaligned(block);
    } else {
      return Register::load_aligned(from);
    }
  }

  template <bool Tail>
  static void store_plane(const Register& lanes, Number* to, std::size_t count) {
    if constexpr (Tail) {
      Number block[Register::size];
      lanes.store_unaligned(block);
      for (std::size_t i = 0; i < count; ++i) to[i] = block[i];
    } else {
      lanes.store_aligned(to);
    }
  }

  std::conditional_t<is_mutable, Number, const Number>* planes_[plane_count]{};
};

template <bool Tail, class Body, class... Cursors>
inline void walk_step(Body& body, std::size_t first, std::size_t count, const Cursors&... cursors) {
  [&](typename Cursors::Values... values) {
    body(static_cast<typename Cursors::Argument>(values)...);
    (cursors.template store<Tail>(values, first, count), ...);
  }(cursors.template load<Tail>(first, count)...);
}

template <class... Planes>
Status check_walk(Planes&... soas) {
  const std::size_t counts[] = {soas.size()...};
  const void* const written[] = {(std::is_const_v<Planes> ? nullptr : &soas)...};
  for (std::size_t i = 1; i < sizeof...(Planes); ++i) {
    const auto batch = [i] { return "walk: batch " + std::to_string(i + 1); };
    if (counts[i] != counts[0]) {
      return {Error::count, batch() + " has " + std::to_string(counts[i]) +
                                " elements but batch 1 has " + std::to_string(counts[0])};
    }
    for (std::size_t before = 0; before < i; ++before) {
      if (written[i] != nullptr && written[i] == written[before]) {
        return {Error::overlap, batch() + " would be written twice; pass it once as const"};
      }
    }
  }
  return {};
}

}  // namespace detail

/// Calls `body` with one `Wide` value from each `Soa`, for all their elements, and stores the
/// values back. A const `Soa` (see `std::as_const`) gives a const value and is never written. In
/// the last call, spare lanes repeat the last element and are not stored.
template <class Arch = xsimd::default_arch, class Body, class First, class... Rest>
Status walk(Body&& body, First& first, Rest&... rest) {
  if (Status status = detail::check_walk(first, rest...); !status.ok()) return status;
  [&, count = first.size()](const auto... cursors) {
    constexpr std::size_t lanes = xsimd::batch<float, Arch>::size;
    const std::size_t whole = count - count % lanes;
    for (std::size_t i = 0; i < whole; i += lanes) {
      detail::walk_step<false>(body, i, lanes, cursors...);
    }
    if (whole < count) detail::walk_step<true>(body, whole, count - whole, cursors...);
  }(detail::Cursor<First, Arch>(first), detail::Cursor<Rest, Arch>(rest)...);
  return {};
}

}  // namespace mulcast
