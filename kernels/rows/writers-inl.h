// The writers. `write_rows` takes the next few vectors of rows, and `write_planes` the next group.

#if defined(MULCAST_KERNELS_WRITERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_WRITERS_INL_H
#undef MULCAST_KERNELS_WRITERS_INL_H
#else
#define MULCAST_KERNELS_WRITERS_INL_H
#endif

#include "kernels/common/extrema.hpp"
#include "kernels/rows/readers-inl.h"

#include <functional>

#if MULCAST_TARGET_HAS_ROWS
HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE::row_kernels {

/// An indexed product needs its integer registers for addresses.
template <KernelKey K>
inline constexpr bool has_spare_integers = K.operation != Operation::indexed;

/// The output stream of kernel `K`. The size of an element is a branch that is always predicted,
/// which is cheaper than a kernel for each size.
template <KernelKey K>
class Destination {
 public:
  explicit HWY_INLINE Destination(const Invocation& call)
      : cursor_(call.get_cursor(port::output)), store_bytes_(call.parameters.store_bytes) {}

  /// Calls `store(size, k, e, address)` for each element `e` of each of the next `N` vectors `k`,
  /// in ascending order. The first three are constants.
  template <int N, std::size_t Choice = 0, class Store>
  HWY_INLINE void store_next(const Store& store) {
    if constexpr (Choice + 1 < sizes.size() && sizes[(Choice + 1) % sizes.size()] != 0) {
      if (store_bytes_ != sizes[Choice]) return store_next<N, Choice + 1>(store);
    }
    unrolled<N>([&](auto k) MULCAST_INLINE {
      unrolled<rows_per_vector>([&](auto e) MULCAST_INLINE {
        store(std::integral_constant<int, sizes[Choice]>(), k, e,
              e == 0 ? cursor_.get().first : cursor_.get().second);
      });
      cursor_.advance();
    });
  }

 private:
  static constexpr auto sizes = get_store_sizes(K);

  Cursor cursor_;
  int store_bytes_;
};

/// Encodes rows lane by lane.
template <KernelKey K>
class RowWriter {
 public:
  explicit HWY_INLINE RowWriter(const Invocation& call) : RowWriter(call, call.parameters.output) {}

  template <int N, class T>
  HWY_INLINE void write_rows(const Row<T>* rows) {
    using Encoded = decltype(encode(rows[0].chunks[0]));
    static constexpr int share_bytes =
        lanes_of<hn::DFromV<Encoded>> * sizeof(hn::TFromV<Encoded>) / rows_per_vector;
    Encoded encoded[N][chunk_count<T>];
    unrolled<N * chunk_count<T>>([&](auto n) MULCAST_INLINE {
      constexpr int k = decltype(n)::value / chunk_count<T>;
      constexpr int c = decltype(n)::value % chunk_count<T>;
      encoded[k][c] = encode(rows[k].chunks[c]);
    });
    destination_.template store_next<N>([&](auto size, auto k, auto e,
                                            std::byte* to) MULCAST_INLINE {
      constexpr int size_bytes = decltype(size)::value;
      store_share<decltype(e)::value, std::min(size_bytes, share_bytes), 0,
                  has_spare_integers<K> && size_bytes % 3 == 0>(encoded[k][0], to);
      if constexpr (size_bytes > share_bytes)
        store_share<decltype(e)::value, size_bytes - share_bytes>(encoded[k][1], to + share_bytes);
    });
  }

 private:
  HWY_INLINE RowWriter(const Invocation& call, const RowFormat& format)
      : destination_(call),
        shuffle_(load_repeated<std::uint8_t>(format.layout.shuffles.data())),
        minima_(load_repeated<float>(&format.minima)),
        maxima_(load_repeated<float>(&format.maxima)),
        low_(format.low),
        high_(format.high),
        rounds_to_nearest_(call.parameters.rounds_to_nearest) {}

  /// A vector in which each element's share starts with its bytes.
  template <class V>
  HWY_INLINE auto encode(V v) const {
    if constexpr (K.writer == Writer::doubles) {
      return v;
    } else if constexpr (K.writer == Writer::floats) {
      return to_float(v);
    } else if constexpr (narrows_uints(K)) {
      return shuffle_bytes(clamped(bits_as<std::uint32_t>(v), 0, high_), shuffle_);
    } else if constexpr (K.writer == Writer::integers) {
      const auto integers = to_int(rounds_to_nearest_ ? round_to_even(v) : v);
      if constexpr (K.is_double) {
        return integers;
      } else {
        return shuffle_bytes(clamped(integers, low_, high_), shuffle_);
      }
    } else if constexpr (K.writer == Writer::normalized) {
      return shuffle_bytes(encode_clamped(v, minima_, maxima_), shuffle_);
    } else if constexpr (has_half_instructions) {
      return hn::BitCast(TagLike<std::uint16_t, V>(),
                         hn::DemoteTo(TagLike<hwy::float16_t, V>(), v));
    } else {
      return shuffle_bytes(encode_half(v), shuffle_);
    }
  }

  Destination<K> destination_;
  ByteVector shuffle_;
  FloatVector minima_, maxima_;
  std::int32_t low_, high_;
  bool rounds_to_nearest_;
};

/// Encodes planes into the fields of one or two words.
template <KernelKey K>
class WordWriter {
 public:
  explicit HWY_INLINE WordWriter(const Invocation& call)
      : destination_(call), has_w_(call.parameters.component_count == 4) {
    make_word_coders<codecs>(call.parameters.output, false, coders_);
  }

  HWY_INLINE void write_planes(FloatVector* planes) {
    if constexpr (K.writer == Writer::octahedral) fold_octahedron<is_unit>(planes);
    IntVector words[2] = {hn::Zero(Tag<std::int32_t>()), hn::Zero(Tag<std::int32_t>())};
    unrolled<codecs.xyz_count>([&](auto c) MULCAST_INLINE {
      const Coder& coder = coders_[c];
      const IntVector code =
          is_unit ? encode_fraction(planes[c], hn::Set(Floats(), coder.largest))
                  : encode_field<codecs.xyz>(bits_as<std::int32_t>(planes[c]), coder);
      IntVector& word = words[c / fields_per_word];
      word = c % fields_per_word == 0 ? hn::And(code, splat(code, coder.mask))
                                      : insert_field(word, code, coder);
    });
    if (K.writer != Writer::octahedral && K.writer != Writer::small_floats && has_w_) {
      const IntVector code = encode_field<codecs.w>(bits_as<std::int32_t>(planes[3]), coders_[3]);
      words[3 / fields_per_word] = insert_field(words[3 / fields_per_word], code, coders_[3]);
    }
    if constexpr (fields_per_word == 2) {
      const IntVector lower = interleave<std::int32_t, false>(words[0], words[1]);
      words[1] = interleave<std::int32_t, true>(words[0], words[1]);
      words[0] = lower;
    }
    destination_.template store_next<4>(
        [&](auto size, auto k, auto e, std::byte* to) MULCAST_INLINE {
          constexpr int first_byte = decltype(k)::value % fields_per_word * (16 / fields_per_word);
          store_share<decltype(e)::value, decltype(size)::value, first_byte, has_spare_integers<K>>(
              words[k / fields_per_word], to);
        });
  }

 private:
  /// The components of a normalized vector are in range, and are 0 instead of NaN.
  static constexpr bool is_unit = normalizes(K.finish);
  static constexpr int fields_per_word = K.writer == Writer::snorm_words ? 2 : 4;
  static constexpr WordCodecs codecs =
      K.writer == Writer::srgb           ? WordCodecs{Codec::srgb, Codec::unorm}
      : K.writer == Writer::small_floats ? WordCodecs{Codec::small_float, Codec::bits, 3, false}
      : K.writer == Writer::unorm_word
          ? WordCodecs{Codec::unorm, Codec::unorm, 3, false}
          : WordCodecs{Codec::snorm, Codec::snorm, K.writer == Writer::octahedral ? 2 : 3};

  Destination<K> destination_;
  Coder coders_[4];
  bool has_w_;
};

/// Extends the `Extremes` of each component, which lie at the output port. Spare elements repeat a
/// real one, so they change nothing.
class BoundsWriter {
 public:
  explicit HWY_INLINE BoundsWriter(const Invocation& call)
      : extremes_(reinterpret_cast<Extremes*>(call.ports[port::output])),
        component_count_(call.parameters.component_count),
        low_(hn::Set(Tag<std::int32_t>(), INT32_MAX)),
        high_(hn::Set(Tag<std::int32_t>(), INT32_MIN)) {}

  template <int N>
  HWY_INLINE void write_rows(const Row<float>* rows) {
    unrolled<N>([&](auto k) MULCAST_INLINE {
      const FloatVector v = rows[k].chunks[0];
      const auto is_number = hn::RebindMask(Tag<std::int32_t>(), hn::Eq(v, v));
      const IntVector key = to_ordered_key(v);
      low_ = hn::Min(low_, hn::IfThenElse(is_number, key, splat(key, INT32_MAX)));
      high_ = hn::Max(high_, hn::IfThenElse(is_number, key, splat(key, INT32_MIN)));
    });
  }

  HWY_INLINE void finish() const {
    std::array<std::int32_t, group_size> low;
    std::array<std::int32_t, group_size> high;
    hn::StoreU(low_, Tag<std::int32_t>(), low.data());
    hn::StoreU(high_, Tag<std::int32_t>(), high.data());
    for (std::size_t lane = 0; lane < low.size(); ++lane) {
      if (lane % 4 >= component_count_ || low[lane] > high[lane]) continue;
      update_extremum(extremes_[lane % 4].low, low[lane], std::less());
      update_extremum(extremes_[lane % 4].high, high[lane], std::greater());
    }
  }

 private:
  Extremes* extremes_;
  std::size_t component_count_;
  IntVector low_, high_;
};

template <KernelKey K>
using WriterFor =
    std::conditional_t<K.writer == Writer::bounds, BoundsWriter,
                       std::conditional_t<writes_planes(K.writer), WordWriter<K>, RowWriter<K>>>;

}  // namespace mulcast::kernels::HWY_NAMESPACE::row_kernels
HWY_AFTER_NAMESPACE();
#endif

#endif
