// Chooses the targets that compile row kernels. Comes before any Highway header.
#pragma once

#include "kernels/common/targets.hpp"

// Rows are at most 256 bits wide, so AVX-512 takes the kernels of AVX2 if the build has those.
#ifdef MULCAST_WITHOUT_AVX2
#define MULCAST_ROW_TARGETS (~HWY_SCALAR)
#define MULCAST_CHOOSE_AVX512_ROWS HWY_CHOOSE_AVX3
#else
#define MULCAST_ROW_TARGETS (~(HWY_SCALAR | HWY_AVX3))
#define MULCAST_CHOOSE_AVX512_ROWS HWY_CHOOSE_AVX2
#endif

/// Headers test this inside their guards, which must toggle for every target.
#define MULCAST_TARGET_HAS_ROWS (HWY_TARGET & MULCAST_ROW_TARGETS)

namespace mulcast::kernels::rows {
template <class Table>
inline constexpr Table no_kernels{};
}  // namespace mulcast::kernels::rows

/// The `PerIsa<Table>` of a table that each row target defines.
#define MULCAST_ROWS_PER_ISA(Table, table)                                                       \
  {&no_kernels<Table>, HWY_CHOOSE_SSE4(row_kernels::table), HWY_CHOOSE_AVX2(row_kernels::table), \
   MULCAST_CHOOSE_AVX512_ROWS(row_kernels::table), MULCAST_CHOOSE_NEON(row_kernels::table)}
