// The stages that prepare the matrices of later row stages.
#include "kernels/common/extrema.hpp"
#include "kernels/rows/rows.hpp"
#include "kernels/rows/targets.hpp"

#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rows/matrices.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/rows/matrices-inl.h"
#include "kernels/rows/readers-inl.h"

#if MULCAST_TARGET_HAS_ROWS
HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE::row_kernels {
namespace {

template <class T, bool IsIndexed>
void save_entries(const Stage& stage, const Tile& tile) {
  run_whole_groups(stage, tile, [](const Invocation& call, std::size_t count) MULCAST_INLINE {
    const auto& lines = call.parameters.matrix.lines;
    const RowLoader<T> loaders[] = {RowLoader<T>(lines[0]), RowLoader<T>(lines[1]),
                                    RowLoader<T>(lines[2]), RowLoader<T>(lines[3])};
    const bool transposes = call.parameters.matrix.form == EntryForm::columns;
    EntryCursor<IsIndexed> cursor(call);
    SavedMatrix<T> saved(call.ports[port::output]);
    for (; count != 0; count -= rows_per_vector) {
      const Addresses entries = cursor.take_next();
      Row<T> rows[4];
      unrolled<4>([&](auto n) MULCAST_INLINE { rows[n] = loaders[n].load(entries); });
      if (transposes) transpose(rows);
      saved.save_rows(rows, 4);
    }
  });
}

template <class Stored, class T, int Influences>
void blend_entries(const Stage& stage, const Tile& tile) {
  run_whole_groups(stage, tile, [](const Invocation& call, std::size_t count) MULCAST_INLINE {
    BlendedMatrix<Stored, T, Influences> matrix(call, 4);
    SavedMatrix<T> saved(call.ports[port::output]);
    const int row_count = call.parameters.matrix.saved_row_count;
    for (; count != 0; count -= rows_per_vector) {
      Row<T> rows[4];
      matrix.template load_rows<4>(rows);
      saved.save_rows(rows, row_count);
    }
  });
}

HWY_INLINE std::uint64_t get_zero_entry_offset(const std::byte* table) {
  return reinterpret_cast<std::uintptr_t>(zero_entry.data()) -
         reinterpret_cast<std::uintptr_t>(table);
}

/// Decodes the weights, and turns each index into an offset. A weight of 0 leads to `zero_entry`,
/// so its index may be anything and its entry cannot reach the result.
template <class WeightReader>
void prepare_influences(const Stage& stage, const Tile& tile) {
  run_whole_groups(stage, tile, [](const Invocation& call, std::size_t count) MULCAST_INLINE {
    const Parameters& parameters = call.parameters;
    const Tag<std::uint64_t> d;
    WeightReader weight_reader(call);
    Cursor indices = call.get_cursor(port::second);
    const ByteVector shuffles[] = {load_repeated<std::uint8_t>(&parameters.second.shuffles[0]),
                                   load_repeated<std::uint8_t>(&parameters.second.shuffles[1])};
    const auto entry_stride = hn::Set(
        Tag<std::uint32_t>(), static_cast<std::uint32_t>(parameters.matrix.entry_stride_bytes));
    const auto zero_offset = hn::Set(d, get_zero_entry_offset(call.ports[port::table]));
    const bool has_upper_pair = parameters.matrix.influence_count > parameters.component_count + 2;
    const std::size_t step_bytes = rows_per_vector * call.strides_bytes[port::output];
    std::byte* block =
        call.ports[port::output] + get_offset_position(0, parameters.component_count);
    for (; count != 0; count -= 2 * rows_per_vector) {
      unrolled<2>([&](auto /*k*/) MULCAST_INLINE {
        const FloatVector weights = weight_reader.read_row().chunks[0];
        const FloatVector is_zero = hn::VecFromMask(Floats(), hn::Eq(weights, hn::Zero(Floats())));
        const auto stored = load_shares(Tag<std::uint32_t>(), indices.get());
        indices.advance();
        unrolled<2>([&](auto pair) MULCAST_INLINE {
          if (pair == 1 && !has_upper_pair) return;
          const auto mask =
              hn::BitCast(d, interleave<float, decltype(pair)::value == 1>(is_zero, is_zero));
          const auto offsets = hn::MulEven(shuffle_bytes(stored, shuffles[pair]), entry_stride);
          store(hn::IfThenElse(hn::MaskFromVec(mask), zero_offset, offsets), d,
                block + get_offset_position(0, 2 * pair));
        });
        store(weights, Floats(), block + get_weight_position(0, 0));
        block += step_bytes;
      });
    }
  });
}

template <class WeightReader>
void find_max_index(const Stage& stage, const Tile& tile) {
  run_whole_groups(stage, tile, [](const Invocation& call, std::size_t count) MULCAST_INLINE {
    const Tag<std::uint32_t> d;
    WeightReader weight_reader(call);
    NumberReader<float, true> index_reader(call, port::second, call.parameters.second);
    auto max_indices = hn::Zero(d);
    auto are_unused = hn::Eq(max_indices, max_indices);
    for (; count != 0; count -= group_size) {
      unrolled<4>([&](auto /*k*/) MULCAST_INLINE {
        const FloatVector weights = weight_reader.read_row().chunks[0];
        const auto is_zero = hn::RebindMask(d, hn::Eq(weights, hn::Zero(Floats())));
        const auto indices = hn::BitCast(d, index_reader.read_row().chunks[0]);
        max_indices = hn::Max(max_indices, hn::IfThenZeroElse(is_zero, indices));
        are_unused = hn::And(are_unused, is_zero);
      });
    }
    if (hn::AllTrue(d, are_unused)) return;
    update_extremum(reinterpret_cast<Extremes*>(call.ports[port::output])->high,
                    hn::GetLane(hn::MaxOfLanes(d, max_indices)), std::greater());
  });
}

void remap_influences(const Stage& stage, const Tile& tile) {
  run_whole_groups(stage, tile, [](const Invocation& call, std::size_t count) MULCAST_INLINE {
    const MatrixFormat& matrix = call.parameters.matrix;
    const std::byte* const remap = call.ports[port::input];
    const std::uint64_t unused_offset = get_zero_entry_offset(remap);
    const std::uint64_t zero_offset = get_zero_entry_offset(call.ports[port::table]);
    const std::size_t stride_bytes = matrix.entry_stride_bytes;
    const std::size_t step_bytes = rows_per_vector * call.strides_bytes[port::output];
    const auto remap_all = [&]<class Index>(Index /*type*/) MULCAST_INLINE {
      for (std::size_t k = 0; k < matrix.influence_count; ++k) {
        std::byte* block = call.ports[port::output] + get_offset_position(0, k);
        for (std::size_t i = 0; i < count; i += rows_per_vector, block += step_bytes) {
          unrolled<rows_per_vector>([&](auto e) MULCAST_INLINE {
            const auto offset = read<std::uint64_t>(block + e * chunk_bytes);
            const auto address =
                reinterpret_cast<std::uintptr_t>(remap) + static_cast<std::uintptr_t>(offset);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the offset may lead to `zero_entry`
            const std::uint64_t index = read<Index>(reinterpret_cast<const std::byte*>(address));
            // The index in `zero_entry` is 0. A branch here would be unpredictable.
            const std::uint64_t is_unused = 0 - std::uint64_t{offset == unused_offset};
            write(block + e * chunk_bytes, index * stride_bytes + (is_unused & zero_offset));
          });
        }
      }
    };
    if (matrix.index_mask == UINT8_MAX) return remap_all(std::uint8_t{});
    return matrix.index_mask == UINT16_MAX ? remap_all(std::uint16_t{})
                                           : remap_all(std::uint32_t{});
  });
}

template <class Stored, class T>
constexpr std::array<Kernel, 2> blend_kernels = {blend_entries<Stored, T, 0>,
                                                 blend_entries<Stored, T, 4>};

constexpr MatrixKernels table = {
    group_size,
    {{{save_entries<float, false>, save_entries<float, true>},
      {save_entries<double, false>, save_entries<double, true>}}},
    {blend_kernels<float, float>, blend_kernels<half, float>, blend_kernels<double, double>},
    {prepare_influences<NumberReader<float, true>>,
     prepare_influences<FieldReader<Reader::normalized>>},
    {find_max_index<NumberReader<float, true>>, find_max_index<FieldReader<Reader::normalized>>},
    remap_influences};

}  // namespace
}  // namespace mulcast::kernels::HWY_NAMESPACE::row_kernels
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace mulcast::kernels::rows {
const PerIsa<MatrixKernels> matrix_kernels = MULCAST_ROWS_PER_ISA(MatrixKernels, table);
}  // namespace mulcast::kernels::rows
#endif
