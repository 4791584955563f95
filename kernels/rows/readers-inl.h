// The readers. `read_row` gives the next vector of rows, and `read_planes` the next group.

#if defined(MULCAST_KERNELS_READERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_READERS_INL_H
#undef MULCAST_KERNELS_READERS_INL_H
#else
#define MULCAST_KERNELS_READERS_INL_H
#endif

#include "kernels/rows/row-inl.h"

#if MULCAST_TARGET_HAS_ROWS
HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE::row_kernels {

/// Reads numbers of the type of the arithmetic. With `Selects`, it applies a `RowLayout`, which
/// also keeps the bytes of a gap out of the arithmetic.
template <class T, bool Selects>
class NumberReader {
 public:
  HWY_INLINE NumberReader(const Invocation& call, std::size_t stream, const RowLayout& layout)
      : cursor_(call.get_cursor(stream)), loader_(layout) {}
  explicit HWY_INLINE NumberReader(const Invocation& call)
      : NumberReader(call, port::input, call.parameters.input.layout) {}

  HWY_INLINE Row<T> read_row() {
    const Addresses elements = cursor_.get();
    const auto load_chunk = [&](int c) MULCAST_INLINE {
      return load_shares(Tag<T>(), elements, c * chunk_bytes);
    };
    const Row<T> row = Selects ? loader_.template load<true>(elements) : make_row<T>(load_chunk);
    cursor_.advance();
    return row;
  }

 private:
  Cursor cursor_;
  RowLoader<T> loader_;
};

/// Reads adjacent numbers of half the size of `T`.
template <class Stored, class T>
class WideningReader {
 public:
  explicit HWY_INLINE WideningReader(const Invocation& call)
      : cursor_(call.get_cursor(port::input)) {}

  HWY_INLINE Row<T> read_row() {
    const Row<T> row = make_row<T>([&](int c) MULCAST_INLINE {
      const auto stored =
          load_shares(hn::Rebind<Stored, Tag<T>>(), cursor_.get(), c * chunk_bytes / 2);
      if constexpr (std::is_same_v<T, double>) {
        return to_double(stored);
      } else if constexpr (has_half_instructions) {
        return hn::PromoteTo(Floats(), hn::BitCast(hn::Rebind<hwy::float16_t, Floats>(), stored));
      } else {
        return decode_half(hn::PromoteTo(Tag<std::int32_t>(), stored));
      }
    });
    cursor_.advance();
    return row;
  }

 private:
  Cursor cursor_;
};

/// Reads any integer, unorm or snorm format as floats. A signed field goes to the top of its lane,
/// and its step takes the power of two out again.
template <Reader R>
class FieldReader {
 public:
  explicit HWY_INLINE FieldReader(const Invocation& call)
      : FieldReader(call, call.parameters.input) {}

  HWY_INLINE Row<float> read_row() {
    using Code = std::conditional_t<R == Reader::uints, std::uint32_t, std::int32_t>;
    auto codes = hn::BitCast(Tag<Code>(), bytes_.read_row().chunks[0]);
    if constexpr (R == Reader::bit_fields) codes = hn::And(hn::Shl(codes, shifts_), masks_);
    const FloatVector values = to_float(codes);
    if constexpr (R == Reader::uints) return {{values}};
    if constexpr (R == Reader::integers) return {{hn::Mul(values, steps_)}};
    // Only directed rounding can take the largest code past the maximum.
    FloatVector fractions = scale_codes(values, steps_, remainders_);
    if (HWY_UNLIKELY(directed_maxima_ != nullptr))
      fractions = hn::Min(fractions, load_repeated<float>(directed_maxima_));
    return {{hn::Max(fractions, minima_)}};
  }

 private:
  HWY_INLINE FieldReader(const Invocation& call, const RowFormat& format)
      : bytes_(call),
        shifts_(load_repeated<std::int32_t>(&format.shifts)),
        masks_(load_repeated<std::int32_t>(&format.masks)),
        steps_(load_repeated<float>(&format.steps)),
        remainders_(load_repeated<float>(&format.remainders[call.is_rounding_directed ? 1 : 0])),
        minima_(load_repeated<float>(&format.minima)),
        directed_maxima_(call.is_rounding_directed ? format.maxima.data() : nullptr) {}

  NumberReader<float, true> bytes_;
  IntVector shifts_, masks_;
  FloatVector steps_, remainders_, minima_;
  const float* directed_maxima_;
};

/// The codecs of the fields of a word.
struct WordCodecs {
  Codec xyz;
  Codec w;
  int xyz_count = 3;
  bool has_equal_widths = true;
};

/// The coders of a word. Those of fields with equal widths share their constants.
template <WordCodecs C>
HWY_INLINE void make_word_coders(const RowFormat& format, bool is_rounding_directed,
                                 Coder* coders) {
  unrolled<C.xyz_count>([&](auto c) MULCAST_INLINE {
    Field field = format.fields[C.has_equal_widths ? 0 : c];
    field.shift = format.fields[c].shift;
    coders[c] = make_coder(field, C.xyz, is_rounding_directed);
  });
  coders[3] = make_coder(format.fields[3], C.w, is_rounding_directed);
  coders[3].minimum = format.minima[3];
}

/// Collects the word of each element of a group, and decodes its fields as planes.
template <Reader R>
class WordReader {
 public:
  explicit HWY_INLINE WordReader(const Invocation& call)
      : words_(call), has_w_(call.parameters.component_count == 4) {
    make_word_coders<codecs>(call.parameters.input, call.is_rounding_directed, coders_);
  }

  HWY_INLINE void read_planes(FloatVector* planes) {
    FloatVector rows[4];
    unrolled<4>([&](auto k) MULCAST_INLINE { rows[k] = words_.read_row().chunks[0]; });
    const IntVector words = bits_as<std::int32_t>(interleave<double, false>(
        interleave<float, false>(rows[0], rows[1]), interleave<float, false>(rows[2], rows[3])));
    unrolled<codecs.xyz_count>([&](auto c) MULCAST_INLINE {
      planes[c] = bits_as<float>(decode_field<codecs.xyz>(words, coders_[c]));
    });
    if constexpr (R == Reader::octahedral) unfold_octahedron(planes);
    planes[3] = hn::Zero(Floats());
    if (R == Reader::srgb || (R == Reader::snorm_word && has_w_))
      planes[3] = bits_as<float>(decode_field<codecs.w>(words, coders_[3]));
  }

 private:
  static constexpr WordCodecs codecs =
      R == Reader::srgb ? WordCodecs{Codec::srgb, Codec::unorm}
      : R == Reader::small_floats
          ? WordCodecs{Codec::small_float, Codec::bits, 3, false}
          : WordCodecs{Codec::snorm, Codec::snorm, R == Reader::octahedral ? 2 : 3};

  NumberReader<float, false> words_;
  Coder coders_[4];
  bool has_w_;
};

template <KernelKey K>
HWY_INLINE auto make_reader(const Invocation& call) {
  using T = std::conditional_t<K.is_double, double, float>;
  if constexpr (K.reader == (K.is_double ? Reader::doubles : Reader::floats) || narrows_uints(K)) {
    return NumberReader<T, !is_product(K.operation)>(call);
  } else if constexpr (K.is_double) {
    return WideningReader<std::conditional_t<K.reader == Reader::floats, float, std::int32_t>, T>(
        call);
  } else if constexpr (K.reader == Reader::halves) {
    return WideningReader<std::uint16_t, T>(call);
  } else if constexpr (reads_planes(K.reader)) {
    return WordReader<K.reader>(call);
  } else {
    return FieldReader<K.reader>(call);
  }
}

}  // namespace mulcast::kernels::HWY_NAMESPACE::row_kernels
HWY_AFTER_NAMESPACE();
#endif

#endif
