// The loops that fuse a reader, an operation, a finish and a writer.

#if defined(MULCAST_KERNELS_LOOPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_LOOPS_INL_H
#undef MULCAST_KERNELS_LOOPS_INL_H
#else
#define MULCAST_KERNELS_LOOPS_INL_H
#endif

#include "kernels/common/normalize-inl.h"
#include "kernels/rows/operations-inl.h"
#include "kernels/rows/writers-inl.h"

#if MULCAST_TARGET_HAS_ROWS
HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE::row_kernels {

/// Keeps everything in rows, a few vectors at a time.
template <KernelKey K>
HWY_INLINE void map_rows(const Invocation& call, std::size_t count) {
  auto reader = make_reader<K>(call);
  auto operation = make_operation<K>(call);
  WriterFor<K> writer(call);
  using Rows = decltype(reader.read_row());
  // A light loop takes a whole group, so that its branches count less.
  static constexpr int n = is_product(K.operation) || K.is_double ? 2 : 4;
  Rows inputs[n];
  Rows outputs[n];
  const auto read = [&]() MULCAST_INLINE {
    unrolled<n>([&](auto k) MULCAST_INLINE { inputs[k] = pin_row(reader.read_row()); });
  };
  const auto compute = [&]() MULCAST_INLINE {
    unrolled<n>([&](auto k) MULCAST_INLINE {
      Rows row = operation.apply(inputs[k]);
      if constexpr (K.finish == Finish::project)
        row.chunks[0] = hn::Div(row.chunks[0], broadcast_component<3>(row).chunks[0]);
      outputs[k] = pin_row(row);
    });
  };
  const auto write = [&]() MULCAST_INLINE { writer.template write_rows<n>(outputs); };

  std::size_t turns = count / (n * rows_per_vector);
  if constexpr (!is_product(K.operation) || K.is_double) {
    do {
      read(), compute(), write();
    } while (--turns != 0);
  } else {
    // Software pipelining: rows are read two turns before they are written, so that the long chain
    // of dependent instructions in a product does not fill the scheduler.
    read(), compute(), read();
    for (turns -= 2; turns != 0; --turns) write(), compute(), read();
    write(), compute(), write();
  }
  if constexpr (K.writer == Writer::bounds) writer.finish();
}

/// Reads the next group, applies the operation, and gives the result as planes.
template <KernelKey K, class R, class O>
HWY_INLINE void compute_planes(R& reader, O& operation, bool keeps_w, FloatVector* planes) {
  constexpr bool applies_to_planes =
      K.operation == Operation::identity || K.operation == Operation::uniform;
  if constexpr (reads_planes(K.reader)) {
    reader.read_planes(planes);
  } else {
    Row<float> rows[4];
    unrolled<4>([&](auto k) MULCAST_INLINE { rows[k] = reader.read_row(); });
    if constexpr (!applies_to_planes) {
      planes[3] = hn::Zero(Floats());
      if (keeps_w) {
        planes[3] =
            interleave<double, true>(interleave<float, true>(rows[0].chunks[0], rows[1].chunks[0]),
                                     interleave<float, true>(rows[2].chunks[0], rows[3].chunks[0]));
      }
      unrolled<4>([&](auto k) MULCAST_INLINE { rows[k] = pin_row(operation.apply(rows[k])); });
    }
    transpose(rows);
    unrolled<applies_to_planes ? 4 : 3>([&](auto c)
                                            MULCAST_INLINE { planes[c] = rows[c].chunks[0]; });
  }
  if constexpr (applies_to_planes) operation.apply_planes(planes);
}

template <KernelKey K>
HWY_INLINE void write_planes(WriterFor<K>& writer, FloatVector* planes) {
  if constexpr (writes_planes(K.writer)) {
    writer.write_planes(planes);
  } else {
    Row<float> rows[4] = {{{planes[0]}}, {{planes[1]}}, {{planes[2]}}, {{planes[3]}}};
    transpose(rows);
    writer.template write_rows<4>(rows);
  }
}

/// Transposes each group in registers, for the formats and the finishes that work on planes.
template <KernelKey K>
HWY_INLINE void map_groups(const Invocation& call, std::size_t count) {
  auto reader = make_reader<K>(call);
  auto operation = make_operation<K>(call);
  WriterFor<K> writer(call);
  const bool keeps_w = call.parameters.component_count == 4;
  FloatVector planes[4];
  if constexpr (!normalizes(K.finish)) {
    for (; count != 0; count -= group_size) {
      compute_planes<K>(reader, operation, keeps_w, planes);
      write_planes<K>(writer, planes);
    }
  } else {
    // Software pipelining: a group is read and measured while the one before is divided, which
    // keeps the divider busy.
    constexpr int size = K.finish == Finish::normalize3 ? 3 : 4;
    FloatVector length;
    const auto start_group = [&]() MULCAST_INLINE {
      compute_planes<K>(reader, operation, keeps_w, planes);
      length = rescale_and_measure<size, writes_planes(K.writer)>(Floats(), planes);
    };
    start_group();
    do {
      FloatVector unit[4] = {planes[0], planes[1], planes[2], planes[3]};
      const FloatVector divisor = length;
      count -= group_size;
      if (HWY_LIKELY(count != 0)) start_group();
      unrolled<size>([&](auto c) MULCAST_INLINE { unit[c] = hn::Div(unit[c], divisor); });
      write_planes<K>(writer, unit);
    } while (count != 0);
  }
}

template <KernelKey K>
void run_kernel(const Stage& stage, const Tile& tile) {
  run_whole_groups(stage, tile, [](const Invocation& call, std::size_t count) MULCAST_INLINE {
    if constexpr (reads_planes(K.reader) || normalizes(K.finish) || writes_planes(K.writer)) {
      map_groups<K>(call, count);
    } else {
      map_rows<K>(call, count);
    }
  });
}

template <const Family& F, std::size_t... I>
constexpr FamilyKernels compile_family(std::index_sequence<I...> /*indices*/) {
  return {run_kernel<F.keys[I]>...};
}

template <const Family& F>
inline constexpr FamilyKernels family_kernels =
    compile_family<F>(std::make_index_sequence<F.size>());

}  // namespace mulcast::kernels::HWY_NAMESPACE::row_kernels
HWY_AFTER_NAMESPACE();
#endif

#endif
