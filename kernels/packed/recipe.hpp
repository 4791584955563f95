// From a signature to the picks that make each output vector: the sum of pick(x) * pick(y).
#pragma once

#include "kernels/packed/signature.hpp"
#include "kernels/packed/tiling.hpp"

namespace mulcast::kernels {

/// Pads the sums that are shorter than their neighbours', since adding it changes nothing. Only
/// rounding downward, for which no bits are promised, lets it turn 0 into -0.
inline constexpr int minus_zero = -4;

template <int Granule>
struct WindowRecipe {
  Pick<Granule> x[4];
  Pick<Granule> y[4];
  int terms;
};

template <int G>
constexpr WindowRecipe<G> recipe_for(const Signature& s, Tiling x, Tiling y, Tiling out,
                                     int window) {
  WindowRecipe<G> recipe{};
  const int start = out.window_start(window);
  for (int lane = 0; lane < G; ++lane) {
    if (lane >= out.run_length() || (s.has(pads_rows) && lane % 4 == 3)) {
      for (int k = 0; k < 4; ++k) recipe.x[k].at[lane] = recipe.y[k].at[lane] = any_lane;
      continue;
    }
    const int element = out.element_at(start + lane);
    const int stored = out.component_at(start + lane);
    const bool by_rows = s.out.order == Order::row_major;
    const int row = by_rows ? stored / s.out.columns : stored % s.out.rows;
    const int column = by_rows ? stored % s.out.columns : stored / s.out.rows;
    const auto set = [&](int k, int x_index, int y_index) {
      recipe.x[k].at[lane] = x_index < 0 ? x_index : x.position(element, x_index);
      recipe.y[k].at[lane] = y_index < 0 ? y_index : y.position(element, y_index);
    };

    int count = 1;
    if (s.is_cast()) {
      set(0, s.x.size() == 1 ? 0 : s.x.at(row, column), implied_one);
    } else if (s.has(only_multiplies)) {
      set(0, s.x.at(row, column), s.y.at(column, 0));
    } else {
      const Terms terms = terms_of(s.x, s.y, row, column);
      set(0, implied_zero, implied_one);
      for (int k = 0; k < terms.count; ++k) {
        const int inner = terms.inner[static_cast<std::size_t>(k)];
        set(k, s.x.at(row, inner), s.has(only_adds) ? implied_one : s.y.at(inner, column));
      }
      count = std::max(terms.count, 1);
    }
    // The padding goes on the side that leaves the other side all ones, which saves a multiply.
    const bool x_has_ones = s.x.extended() && !s.x.gains_row;
    for (int k = count; k < 4; ++k) {
      set(k, x_has_ones ? implied_one : minus_zero, x_has_ones ? minus_zero : implied_one);
    }
    recipe.terms = std::max(recipe.terms, count);
  }
  return recipe;
}

/// Rearranges values and computes nothing.
constexpr Signature copy_of(int size) { return {.x = {1, size}, .out = {1, size}}; }

}  // namespace mulcast::kernels
