// How a direct kernel cuts a batch into blocks, and in which steps it computes one.
// The benchmark's sweeps have earned these rules, and llvm-mca's models the one for sixteen lanes.
#pragma once

#include "kernels/packed/signature.hpp"
#include "kernels/packed/tiling.hpp"

#include <algorithm>

namespace mulcast::kernels {

/// The vectors that a target offers, in floats.
struct Vectors {
  int lanes;
  int granule;
  bool multiplies_by_lane;
};

enum class Steps : std::uint8_t {
  one,
  /// A matrix times a column: the terms where x lies, which needs no shuffle of y, then their sums.
  terms_first,
  /// A vector of four and a uniform 4x4: the result as `Spread::pairs`, whose two windows share
  /// their shuffles of the vector, then the result in order.
  in_pairs,
  /// Rows of three: each padded to four, so that a row of y needs no shuffle, then closed up.
  padded_rows,
};

struct Blocking {
  int lanes;
  int granule;
  int elements;  ///< In each granule.
  int repeats;   ///< In each turn of the loop.
  Steps steps;

  /// The elements of one turn.
  [[nodiscard]] constexpr int size() const { return repeats * elements * lanes / granule; }

  [[nodiscard]] constexpr Tiling tiling(const MatrixLayout& layout, Spread spread) const {
    return {layout.access == Access::uniform ? Spread::uniform : spread, layout.size(), elements,
            granule};
  }
};

namespace blocking {

constexpr bool is_whole_product(const Signature& s) {
  return !s.is_cast() && !s.x.extended() && !s.y.extended() && s.out.rows == s.x.rows &&
         s.out.columns == s.y.columns;
}

/// With a uniform y, only a strided batch saves anything: its multiplies then fill their lanes.
constexpr bool takes_terms_first(const Signature& s, Spread spread) {
  if (!is_whole_product(s) || s.y.columns != 1 || s.x.access != Access::varying ||
      s.x.order != Order::row_major)
    return false;
  if (spread == Spread::strided)
    return s.x.columns == 4 && (s.y.access == Access::varying || s.x.rows < 4);
  return s.y.access == Access::varying && (s.x.columns == 4 || (s.x.rows == 1 && s.x.columns > 1));
}

constexpr bool takes_padded_rows(const Signature& s) {
  return (s.y.access == Access::varying || s.y.access == Access::indexed) && s.y.rows >= 3 &&
         s.y.order == Order::row_major && s.out.rows >= 3 && s.out.columns == 3 &&
         s.out.order == Order::row_major;
}

constexpr Steps steps_for(const Signature& s, Spread spread, int granule) {
  if (takes_terms_first(s, spread)) return Steps::terms_first;
  return granule == 4 && takes_padded_rows(s) ? Steps::padded_rows : Steps::one;
}

constexpr bool takes_pairs(const Signature& s) {
  const MatrixLayout& matrix = s.y.access == Access::uniform ? s.y : s.x;
  return is_whole_product(s) && matrix.access == Access::uniform && matrix.size() == 16 &&
         s.out.size() == 4;
}

/// Whether what a whole output vector takes from a varying operand, for one term, mostly lies in
/// four adjacent floats or in whole rows of four. A broadcast load then brings it to every granule,
/// and the results come out in the order of memory.
constexpr bool takes_whole_vectors(const Signature& s) {
  if (s.is_cast()) return s.x.size() == 1;
  const auto by_rows = [](const MatrixLayout& layout) {
    return layout.access == Access::uniform || layout.order == Order::row_major;
  };
  if (!by_rows(s.x) || !by_rows(s.y) || !by_rows(s.out)) return false;
  if (s.x.all_columns() == 1) return true;
  if (s.out.columns == 4) return s.out.rows > 1 || s.y.access == Access::uniform;
  return s.x.access == Access::uniform && s.out.rows == 4 && s.out.columns <= 2;
}

/// Whether a packed block does little but broadcast the rows of `y` and multiply them.
constexpr bool broadcasts_rows(const Signature& s) {
  return s.y.access == Access::varying && s.y.rows > 1 && s.y.columns > 1 && takes_whole_vectors(s);
}

}  // namespace blocking

constexpr Blocking packed_blocking(const Signature& s, Vectors vectors) {
  using namespace blocking;
  // Sixteen lanes would have to transpose the rows of four matrices, for little arithmetic.
  if (vectors.lanes > 8 && s.y.access == Access::varying && s.y.size() >= 12 && s.y.rows == 4 &&
      s.out.rows <= 2)
    vectors = {8, 4, false};
  const int lanes = vectors.lanes;
  if (takes_pairs(s) && !vectors.multiplies_by_lane)
    return {lanes, lanes, lanes / 2, 1, Steps::in_pairs};

  // The fewest elements that fill whole output granules, and at least one of each varying input.
  const int granule = takes_whole_vectors(s) ? lanes : vectors.granule;
  int elements = 1;
  const auto too_few = [&](const MatrixLayout& layout) {
    return layout.access == Access::varying && layout.size() * elements < granule;
  };
  while (s.out.size() * elements % granule != 0 || too_few(s.x) || too_few(s.y)) elements *= 2;

  // Light blocks are unrolled, lest the loop cost more than they do.
  const int work = s.out.size() * elements / granule * (s.is_cast() ? 1 : s.x.columns);
  return {lanes, granule, elements, std::clamp(6 / std::max(work, 1), 1, 4),
          steps_for(s, Spread::packed, granule)};
}

constexpr Blocking strided_blocking(const Signature& s, Vectors vectors) {
  // Two elements share a vector only if there is arithmetic to repay their blending.
  const bool light =
      s.is_cast() || s.x.all_columns() == 1 || (s.out.size() == 1 && s.x.columns < 4);
  return {light ? vectors.granule : vectors.lanes, vectors.granule, 1, 1,
          blocking::steps_for(s, Spread::strided, vectors.granule)};
}

}  // namespace mulcast::kernels
