// The sources of matrices. `load_rows<N>` gives the first N rows of the matrices of the next
// vector.

#if defined(MULCAST_KERNELS_MATRICES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_MATRICES_INL_H
#undef MULCAST_KERNELS_MATRICES_INL_H
#else
#define MULCAST_KERNELS_MATRICES_INL_H
#endif

#include "kernels/rows/row-inl.h"

#if MULCAST_TARGET_HAS_ROWS
HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE::row_kernels {

template <class T>
class UniformMatrix {
 public:
  HWY_INLINE UniformMatrix(const Invocation& call, int row_count) {
    unrolled<4>([&](auto n) MULCAST_INLINE {
      if (n >= row_count) return;
      rows_[n] =
          RowLoader<T>(call.parameters.matrix.lines[n]).load_uniform(call.ports[port::second]);
    });
  }

  template <int N>
  HWY_INLINE void load_rows(Row<T>* rows) const {
    unrolled<N>([&](auto n) MULCAST_INLINE { rows[n] = rows_[n]; });
  }

 private:
  Row<T> rows_[4];
};

/// The addresses of matrices that follow the elements, or that indices name.
template <bool IsIndexed>
class EntryCursor {
 public:
  explicit HWY_INLINE EntryCursor(const Invocation& call)
      : cursor_(call.get_cursor(port::second)),
        table_{IsIndexed ? call.ports[port::table] : nullptr,
               call.parameters.matrix.entry_stride_bytes},
        index_mask_(call.parameters.matrix.index_mask) {}

  HWY_INLINE Addresses take_next() {
    Addresses entries = cursor_.get();
    if constexpr (IsIndexed) {
      entries.first = find_entry(entries.first);
      if constexpr (rows_per_vector == 2) entries.second = find_entry(entries.second);
    }
    cursor_.advance();
    return entries;
  }

 private:
  HWY_INLINE std::byte* find_entry(const std::byte* index) const {
    return make_opaque(table_.at(read<std::uint32_t>(index) & index_mask_));
  }

  Cursor cursor_;
  Stream table_;
  std::uint32_t index_mask_;
};

/// Float matrices that are multiplied where they lie. Row 0 starts the entry. Only the last row is
/// shuffled, since its load starts early if it would pass the end of the entry.
template <bool IsIndexed>
class StoredMatrix {
 public:
  HWY_INLINE StoredMatrix(const Invocation& call, int row_count)
      : entries_(call),
        last_row_(call.parameters.matrix.lines[row_count - 1]),
        row_bytes_(call.parameters.matrix.lines[1].offsets_bytes[0]) {}

  template <int N>
  HWY_INLINE void load_rows(Row<float>* rows) {
    const Addresses entries = entries_.take_next();
    unrolled<N - 1>([&](auto n) MULCAST_INLINE {
      rows[n] = {{load_shares(Floats(), entries, n * row_bytes_)}};
    });
    rows[N - 1] = last_row_.load(entries);
  }

 private:
  EntryCursor<IsIndexed> entries_;
  RowLoader<float> last_row_;
  std::size_t row_bytes_;
};

/// The same for a plane of indices that seldom change. The rows stay in registers until they do.
class RepeatedMatrix {
 public:
  HWY_INLINE RepeatedMatrix(const Invocation& call, int row_count)
      : next_(call.ports[port::second]),
        table_{call.ports[port::table], call.parameters.matrix.entry_stride_bytes},
        last_row_(call.parameters.matrix.lines[row_count - 1]),
        row_bytes_(call.parameters.matrix.lines[1].offsets_bytes[0]),
        indices_(~read<Indices>(next_)) {}

  template <int N>
  HWY_INLINE void load_rows(Row<float>* rows) {
    const auto indices = read<Indices>(std::exchange(next_, next_ + sizeof(Indices)));
    if (indices != std::exchange(indices_, indices)) {
      const auto first = static_cast<std::uint32_t>(indices);
      const auto last = static_cast<std::uint32_t>(indices >> (32U * (rows_per_vector - 1)));
      const std::byte* const entry = make_opaque(table_.at(first));
      unrolled<N - 1>([&](auto n) MULCAST_INLINE {
        rows_[n] = {{load_repeated<float>(entry + n * row_bytes_)}};
      });
      rows_[N - 1] = last_row_.load_uniform(entry);
      if (HWY_UNLIKELY(first != last)) {
        const Addresses entries{table_.at(first), table_.at(last)};
        unrolled<N - 1>([&](auto n) MULCAST_INLINE {
          rows_[n] = {{load_shares(Floats(), entries, n * row_bytes_)}};
        });
        rows_[N - 1] = last_row_.load(entries);
      }
    }
    unrolled<N>([&](auto n) MULCAST_INLINE { rows[n] = rows_[n]; });
  }

 private:
  /// Those of one vector.
  using Indices = hwy::UnsignedFromSize<rows_per_vector * sizeof(std::uint32_t)>;

  const std::byte* next_;
  Stream table_;
  RowLoader<float> last_row_;
  std::size_t row_bytes_;
  Indices indices_;
  Row<float> rows_[4]{};
};

/// Matrices in scratch, as the vectors of their four rows.
template <class T>
class SavedMatrix {
 public:
  explicit HWY_INLINE SavedMatrix(std::byte* first) : next_(first) {}
  HWY_INLINE SavedMatrix(const Invocation& call, int /*row_count*/)
      : next_(call.ports[port::second]) {}

  template <int N>
  HWY_INLINE void load_rows(Row<T>* rows) {
    unrolled<N>([&](auto n) MULCAST_INLINE {
      rows[n] = make_row<T>([&](int c) MULCAST_INLINE { return load(Tag<T>(), get_chunk(n, c)); });
    });
    next_ = get_chunk(4, 0);
  }

  HWY_INLINE void save_rows(const Row<T>* rows, int row_count) {
    unrolled<4 * chunk_count<T>>([&](auto i) MULCAST_INLINE {
      constexpr int n = decltype(i)::value / chunk_count<T>;
      constexpr int c = decltype(i)::value % chunk_count<T>;
      if (n < 3 || HWY_UNLIKELY(row_count == 4))
        store(rows[n].chunks[c], Tag<T>(), get_chunk(n, c));
    });
    next_ = get_chunk(4, 0);
  }

 private:
  [[nodiscard]] HWY_INLINE std::byte* get_chunk(int row, int chunk) const {
    return next_ + (row * chunk_count<T> + chunk) * vector_bytes;
  }

  std::byte* next_;
};

/// Where influence `k` of element `e` of a vector lies. Every four influences take three vectors:
/// the offsets of the first two, those of the last two, and the weights.
constexpr std::size_t get_offset_position(std::size_t e, std::size_t k) {
  return (k / 4 * 3 + k % 4 / 2) * vector_bytes + e * chunk_bytes + k % 2 * sizeof(std::uint64_t);
}
constexpr std::size_t get_weight_position(std::size_t e, std::size_t k) {
  return (k / 4 * 3 + 2) * vector_bytes + e * chunk_bytes + k % 4 * sizeof(float);
}

/// Sums whole entries where they lie, and arranges only the sums as rows. An entry of 12 numbers is
/// loaded as two overlapping halves of 8. An `Influences` of 0 stands for any number.
template <class Stored, class T, int Influences>
class BlendedMatrix {
 public:
  HWY_INLINE BlendedMatrix(const Invocation& call, int /*row_count*/)
      : influences_(call.ports[port::second]),
        step_bytes_(rows_per_vector * call.strides_bytes[port::second]),
        influence_count_(call.parameters.matrix.influence_count),
        form_(call.parameters.matrix.form) {
    const bool is_short = form_ == EntryForm::short_rows || form_ == EntryForm::short_columns;
    halves_[0] = reinterpret_cast<std::uintptr_t>(call.ports[port::table]);
    halves_[1] = halves_[0] + (is_short ? 4 : 8) * sizeof(Stored);
  }

  template <int N>
  HWY_INLINE void load_rows(Row<T>* rows) {
    Vector<T> sums[rows_per_vector][part_count];
    unrolled<rows_per_vector>([&](auto e) MULCAST_INLINE {
      add_influence<true>(sums[e], e, 0);
      unrolled<std::max(Influences - 1, 0)>(
          [&](auto k) MULCAST_INLINE { add_influence<false>(sums[e], e, k + 1); });
    });
    for (std::size_t k = 1; Influences == 0 && k < influence_count_; ++k)
      unrolled<rows_per_vector>([&](auto e)
                                    MULCAST_INLINE { add_influence<false>(sums[e], e, k); });
    influences_ += Influences != 0 ? rows_per_vector * influence_block_bytes : step_bytes_;

    unrolled<4>([&](auto n) MULCAST_INLINE {
      rows[n] = make_row<T>([&](int c)
                                MULCAST_INLINE { return get_chunk(sums, n * chunk_count<T> + c); });
    });
    if (HWY_LIKELY(form_ == EntryForm::rows)) return;
    if (HWY_LIKELY(form_ == EntryForm::short_rows)) {
      rows[2] = shift_components<2>(rows[1], rows[3]);
      rows[1] = shift_components<3>(rows[0], rows[1]);
      rows[3] = shift_components<1>(rows[3], rows[3]);
    } else {
      if (form_ == EntryForm::short_columns) rows[2] = rows[3];
      transpose(rows);
    }
  }

 private:
  static constexpr int lane_count = lanes_of<Tag<T>>;
  static constexpr int part_count = 16 / lane_count;

  template <bool IsFirst>
  HWY_INLINE void add_influence(Vector<T>* sums, std::size_t e, std::size_t k) const {
    const auto offset =
        static_cast<std::uintptr_t>(read<std::uint64_t>(influences_ + get_offset_position(e, k)));
    const Vector<T> weight =
        hn::Set(Tag<T>(), read<float>(influences_ + get_weight_position(e, k)));
    unrolled<part_count>([&](auto part) MULCAST_INLINE {
      constexpr int first = decltype(part)::value * lane_count;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the offset may lead to `zero_entry`
      const auto* half = reinterpret_cast<const std::byte*>(halves_[first / 8] + offset);
      const Vector<T> numbers = load_numbers<Stored>(Tag<T>(), half + first % 8 * sizeof(Stored));
      sums[part] =
          pinned(IsFirst ? hn::Mul(weight, numbers) : add_product(sums[part], weight, numbers));
    });
  }

  /// Chunk `index` of each element's sums.
  template <int Rows>
  static HWY_INLINE Vector<T> get_chunk(const Vector<T> (&sums)[Rows][part_count], int index) {
    if constexpr (Rows == 1) {
      return sums[0][index];
    } else {
      return index % 2 == 0
                 ? hn::ConcatLowerLower(Tag<T>(), sums[1][index / 2], sums[0][index / 2])
                 : hn::ConcatUpperUpper(Tag<T>(), sums[1][index / 2], sums[0][index / 2]);
    }
  }

  const std::byte* influences_;
  std::size_t step_bytes_;
  std::size_t influence_count_;
  EntryForm form_;
  std::uintptr_t halves_[2];
};

}  // namespace mulcast::kernels::HWY_NAMESPACE::row_kernels
HWY_AFTER_NAMESPACE();
#endif

#endif
