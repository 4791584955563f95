// Rows in vectors, and their loads, stores and shuffles.

#if defined(MULCAST_KERNELS_ROW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_ROW_INL_H
#undef MULCAST_KERNELS_ROW_INL_H
#else
#define MULCAST_KERNELS_ROW_INL_H
#endif

#include "kernels/common/codecs-inl.h"
#include "kernels/rows/rows.hpp"
#include "kernels/rows/targets.hpp"

#if MULCAST_TARGET_HAS_ROWS
HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE::row_kernels {

using namespace rows;

/// Filling more than two chunks of a vector from separate loads costs more than it saves.
using Floats = hn::CappedTag<float, max_group_size>;
template <class T>
using Tag = hn::Repartition<T, Floats>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
using FloatVector = Vector<float>;
using IntVector = Vector<std::int32_t>;
using ByteVector = Vector<std::uint8_t>;

inline constexpr int group_size = lanes_of<Floats>;
inline constexpr int rows_per_vector = group_size / 4;
inline constexpr std::size_t vector_bytes = rows_per_vector * chunk_bytes;

template <class T>
inline constexpr int chunk_count = sizeof(T) / sizeof(float);

/// The rows of `rows_per_vector` adjacent elements. Each 128-bit block of a chunk belongs to one
/// element, so no shuffle has to cross a block.
template <class T>
struct Row {
  Vector<T> chunks[chunk_count<T>];
};

template <class T, class Make>
HWY_INLINE Row<T> make_row(const Make& make_chunk) {
  if constexpr (chunk_count<T> == 1) {
    return {{make_chunk(0)}};
  } else {
    return {{make_chunk(0), make_chunk(1)}};
  }
}

template <class T>
HWY_INLINE Row<T> add_rows(const Row<T>& x, const Row<T>& y) {
  return make_row<T>([&](int c) MULCAST_INLINE { return hn::Add(x.chunks[c], y.chunks[c]); });
}

template <class T>
HWY_INLINE Row<T> multiply_rows(const Row<T>& x, const Row<T>& y) {
  return make_row<T>([&](int c) MULCAST_INLINE { return hn::Mul(x.chunks[c], y.chunks[c]); });
}

template <class T>
HWY_INLINE Row<T> pin_row(const Row<T>& row) {
  return make_row<T>([&](int c) MULCAST_INLINE { return pinned(row.chunks[c]); });
}

/// Component `K` in all four.
template <int K, class T>
HWY_INLINE Row<T> broadcast_component(const Row<T>& row) {
  constexpr int lane_count = 4 / chunk_count<T>;
  // As integers, since x86 then needs no copy of the source.
  const auto bits = hn::BitCast(Tag<hwy::MakeSigned<T>>(), row.chunks[K / lane_count]);
  const auto all = hn::BitCast(Tag<T>(), hn::Broadcast<K % lane_count>(bits));
  return make_row<T>([&](int /*chunk*/) MULCAST_INLINE { return all; });
}

/// The components `N` to `N + 3` of `low` followed by `high`.
template <int N, class T>
HWY_INLINE Row<T> shift_components(const Row<T>& low, const Row<T>& high) {
  constexpr int first = N * sizeof(T) / chunk_bytes;
  constexpr int bytes = N * sizeof(T) % chunk_bytes;
  const auto get_chunk = [&](int c) MULCAST_INLINE {
    return c < chunk_count<T> ? low.chunks[c % chunk_count<T>] : high.chunks[c % chunk_count<T>];
  };
  return make_row<T>([&](int c) MULCAST_INLINE {
    if constexpr (bytes == 0) {
      return get_chunk(first + c);
    } else {
      return hn::CombineShiftRightBytes<bytes>(Tag<T>(), get_chunk(first + c + 1),
                                               get_chunk(first + c));
    }
  });
}

/// Interleaves the lower halves of each block in `x` and `y`, or their upper halves, as `Unit`s.
template <class Unit, bool IsUpper, class V>
HWY_INLINE V interleave(V x, V y) {
  const Tag<Unit> d;
  if constexpr (IsUpper) {
    return hn::BitCast(hn::DFromV<V>(),
                       hn::InterleaveUpper(d, hn::BitCast(d, x), hn::BitCast(d, y)));
  } else {
    return hn::BitCast(hn::DFromV<V>(),
                       hn::InterleaveLower(d, hn::BitCast(d, x), hn::BitCast(d, y)));
  }
}

/// Transposes the 4x4 in each block. It turns the rows of a group into planes, and back.
template <class T>
HWY_INLINE void transpose(Row<T>* rows) {
  if constexpr (chunk_count<T> == 1) {
    const auto xy01 = interleave<float, false>(rows[0].chunks[0], rows[1].chunks[0]);
    const auto zw01 = interleave<float, true>(rows[0].chunks[0], rows[1].chunks[0]);
    const auto xy23 = interleave<float, false>(rows[2].chunks[0], rows[3].chunks[0]);
    const auto zw23 = interleave<float, true>(rows[2].chunks[0], rows[3].chunks[0]);
    rows[0].chunks[0] = interleave<double, false>(xy01, xy23);
    rows[1].chunks[0] = interleave<double, true>(xy01, xy23);
    rows[2].chunks[0] = interleave<double, false>(zw01, zw23);
    rows[3].chunks[0] = interleave<double, true>(zw01, zw23);
  } else {
    Vector<T> source[4][2];
    unrolled<8>([&](auto n) MULCAST_INLINE { source[n / 2][n % 2] = rows[n / 2].chunks[n % 2]; });
    unrolled<8>([&](auto n) MULCAST_INLINE {
      constexpr int row = decltype(n)::value / 2;
      constexpr int chunk = decltype(n)::value % 2;
      rows[row].chunks[chunk] =
          interleave<T, row % 2 == 1>(source[2 * chunk][row / 2], source[2 * chunk + 1][row / 2]);
    });
  }
}

/// The address of each element of a vector.
struct Addresses {
  std::byte* first;
  std::byte* second;  ///< Unused if a vector holds one row.
};

/// Holds `value` in an integer register. GCC would otherwise derive one induction variable for each
/// use of an address, which would spill.
template <class T>
HWY_INLINE T make_opaque(T value) {
#if MULCAST_HAS_VECTOR_BUILTINS
  asm("" : "+r"(value));
#endif
  return value;
}

/// Walks a stream vector by vector.
class Cursor {
 public:
  HWY_INLINE Cursor(std::byte* first, std::size_t stride_bytes)
      : next_(first), stride_bytes_(stride_bytes) {}

  [[nodiscard]] HWY_INLINE Addresses get() const { return {next_, next_ + stride_bytes_}; }
  HWY_INLINE void advance() { next_ = make_opaque(next_ + rows_per_vector * stride_bytes_); }

 private:
  std::byte* next_;
  std::size_t stride_bytes_;
};

/// One call of a kernel.
struct Invocation {
  std::byte* const* ports;
  const Parameters& parameters;
  std::array<std::uint16_t, stream_count> strides_bytes;
  bool is_rounding_directed;

  [[nodiscard]] HWY_INLINE Cursor get_cursor(std::size_t stream) const {
    return {ports[stream], strides_bytes[stream]};
  }
};

/// Calls `body(invocation, count)` with a positive multiple of `group_size`.
template <class Body>
HWY_INLINE void run_whole_groups(const Stage& stage, const Tile& tile, const Body& body) {
  const auto settings = stage.settings.as<RowSettings>();
  const std::size_t count = tile.count;
  if (HWY_UNLIKELY(count % group_size != 0 ||
                   tile.available - count < settings.parameters->tail.unsafe_count)) {
    return run_partial_tile(stage, tile);
  }
  body(Invocation{tile.ports + stage.first_port, *settings.parameters, settings.strides_bytes,
                  tile.is_rounding_directed},
       count);
}

/// A vector of `D`, with an equal share from each element.
template <class D>
HWY_INLINE hn::Vec<D> load_shares(D d, Addresses elements, std::size_t offset_bytes = 0) {
  if constexpr (rows_per_vector == 1) {
    return load(d, elements.first + offset_bytes);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load(half, elements.second + offset_bytes),
                       load(half, elements.first + offset_bytes));
  }
}

/// The same 16 bytes in each block.
template <class T>
HWY_INLINE Vector<T> load_repeated(const void* chunk) {
  return hn::BitCast(Tag<T>(), hn::LoadDup128(Floats(), static_cast<const float*>(chunk)));
}

template <class V>
HWY_INLINE V shuffle_bytes(V v, ByteVector shuffle) {
  return hn::BitCast(hn::DFromV<V>(),
                     hn::TableLookupBytesOr0(hn::BitCast(Tag<std::uint8_t>(), v), shuffle));
}

/// Loads rows by a `RowLayout`, which it holds in registers.
template <class T>
class RowLoader {
 public:
  explicit HWY_INLINE RowLoader(const RowLayout& layout) {
    unrolled<chunk_count<T>>([&](auto c) MULCAST_INLINE {
      offsets_bytes_[c] = layout.offsets_bytes[c];
      shuffles_[c] = load_repeated<std::uint8_t>(&layout.shuffles[c]);
    });
  }

  /// With `StartsAtElement`, the first offset is known to be 0.
  template <bool StartsAtElement = false>
  HWY_INLINE Row<T> load(Addresses elements) const {
    return make_row<T>([&](int c) MULCAST_INLINE {
      const std::size_t offset_bytes = StartsAtElement && c == 0 ? 0 : offsets_bytes_[c];
      return shuffle_bytes(load_shares(Tag<T>(), elements, offset_bytes), shuffles_[c]);
    });
  }

  /// The same row for every element.
  HWY_INLINE Row<T> load_uniform(const std::byte* element) const {
    return make_row<T>([&](int c) MULCAST_INLINE {
      return shuffle_bytes(load_repeated<T>(element + offsets_bytes_[c]), shuffles_[c]);
    });
  }

 private:
  std::size_t offsets_bytes_[chunk_count<T>];
  ByteVector shuffles_[chunk_count<T>];
};

/// Stores the first `Bytes` bytes of `bits`.
template <int Bytes>
HWY_INLINE void store_bits(std::uint64_t bits, std::byte* to) {
  constexpr int front_bytes = static_cast<int>(std::bit_floor(unsigned{Bytes}));
  write(to, static_cast<hwy::UnsignedFromSize<front_bytes>>(bits));
  if constexpr (Bytes != front_bytes)
    store_bits<Bytes - front_bytes>(bits >> (8U * front_bytes), to + front_bytes);
}

/// Stores `Bytes` bytes from byte `First` on of a vector of up to 128 bits. With `UsesIntegers`
/// they go through an integer register, which takes load off the vector units.
template <int Bytes, int First, bool UsesIntegers, class V>
HWY_INLINE void store_bytes(V v, std::byte* to) {
  using D = hn::DFromV<V>;
  if constexpr (UsesIntegers && HWY_ARCH_X86_64 && Bytes < 8) {
    const auto lanes = hn::BitCast(hn::Repartition<std::uint64_t, D>(), v);
    store_bits<Bytes>(make_opaque(hn::ExtractLane(lanes, First / 8)) >> (First % 8 * 8U), to);
  } else if constexpr (!std::has_single_bit(unsigned{Bytes})) {
    constexpr int front_bytes = static_cast<int>(std::bit_floor(unsigned{Bytes}));
    store_bytes<front_bytes, First, false>(v, to);
    store_bytes<Bytes - front_bytes, First + front_bytes, false>(v, to + front_bytes);
  } else if constexpr (Bytes == lanes_of<D> * sizeof(hn::TFromV<V>)) {
    store(v, D(), to);
  } else {
    using Unit = std::conditional_t<Bytes == 8, double, hwy::UnsignedFromSize<Bytes>>;
    write(to, hn::ExtractLane(hn::BitCast(hn::Repartition<Unit, D>(), v), First / Bytes));
  }
}

/// The same for the share that element `E` has in `v`.
template <int E, int Bytes, int First = 0, bool UsesIntegers = false, class V>
HWY_INLINE void store_share(V v, std::byte* to) {
  using D = hn::DFromV<V>;
  constexpr int size_bytes = lanes_of<D> * sizeof(hn::TFromV<V>);
  if constexpr (size_bytes <= chunk_bytes) {
    store_bytes<Bytes, First + E * size_bytes / 2, UsesIntegers>(v, to);
  } else if constexpr (E == 0) {
    store_bytes<Bytes, First, UsesIntegers>(hn::LowerHalf(hn::Half<D>(), v), to);
  } else {
    store_bytes<Bytes, First, UsesIntegers>(hn::UpperHalf(hn::Half<D>(), v), to);
  }
}

}  // namespace mulcast::kernels::HWY_NAMESPACE::row_kernels
HWY_AFTER_NAMESPACE();
#endif

#endif
