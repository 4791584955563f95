// The signatures that have a direct kernel. All else takes the general path, so a row here changes
// speed and never a result. Each row also serves its transpose, which covers column-major operands.
#pragma once

#include "kernels/packed/blocking.hpp"
#include "kernels/packed/packed.hpp"
#include "kernels/packed/signature.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace mulcast::kernels {

/// The rows that one source file compiles.
struct Family {
  std::array<Signature, most_family_rows> rows{};
  std::size_t size = 0;

  constexpr void product(MatrixLayout x, MatrixLayout y, MatrixLayout out, unsigned flags = plain) {
    rows[size++] = {x, y, out, flags};
  }
  constexpr void cast(MatrixLayout x, MatrixLayout out, unsigned flags = plain) {
    rows[size++] = {.x = x, .out = out, .flags = flags};
  }
};

namespace catalog {

constexpr MatrixLayout uniform(MatrixLayout layout) { return layout.with(Access::uniform); }

constexpr MatrixLayout column_major(int rows, int columns) {
  return {rows, columns, Access::varying, Order::column_major};
}

constexpr MatrixLayout row(int size, Extension extension) {
  return MatrixLayout{1, size}.with(extension);
}

constexpr MatrixLayout affine(int rows, int columns) {
  return MatrixLayout{rows, columns}.with(Extension::affine);
}

/// Every shape from 1 to 4, and a scalar times the components of any larger matrix.
constexpr Family all_shapes(Access x, Access y) {
  Family family;
  for (int r = 1; r <= 4; ++r) {
    for (int k = 1; k <= 4; ++k) {
      for (int c = 1; c <= 4; ++c) family.product({r, k, x}, {k, c, y}, {r, c});
    }
  }
  for (const int n : {6, 8, 9, 12, 16}) family.product({1, 1, x}, {1, n, y}, {1, n});
  return family;
}

/// Upper-left blocks in either order, broadcasts, fills, and implied components made real.
constexpr Family casts() {
  Family family;
  for (int columns = 1; columns <= 4; ++columns) {
    for (int c = 1; c <= columns; ++c) family.cast({1, columns}, {1, c});
  }
  for (int rows = 2; rows <= 4; ++rows) {
    for (int columns = 2; columns <= 4; ++columns) {
      // A smaller block than 3x3 is a few pieces anyway.
      for (int r = std::min(rows, 3); r <= rows; ++r) {
        for (int c = std::min(columns, 3); c <= columns; ++c) {
          family.cast({rows, columns}, {r, c});
          family.cast({rows, columns}, column_major(r, c));
        }
      }
    }
  }
  for (const int n : {2, 3, 4, 9, 12, 16}) family.cast({1, 1}, {1, n});
  for (const MatrixLayout filled :
       {MatrixLayout{1, 1}, {1, 2}, {1, 3}, {1, 4}, {3, 3}, {4, 3}, {3, 4}, {4, 4}}) {
    family.cast(uniform(filled), filled);
  }
  for (int n = 2; n <= 4; ++n) family.cast({1, n}, {1, n}, normalizes);
  family.cast(row(3, Extension::point), {1, 4});
  family.cast(row(3, Extension::direction), {1, 4});
  family.cast(affine(4, 3), {4, 4});
  family.cast(affine(3, 4), {4, 4});
  family.cast({1, 4}, {1, 3}, projects);
  return family;
}

/// The work of a frame.
constexpr Family engine() {
  Family family;
  const MatrixLayout point = row(3, Extension::point);
  for (const Access access : {Access::varying, Access::uniform, Access::indexed}) {
    for (const MatrixLayout y : {MatrixLayout{4, 4, access}, column_major(4, 4).with(access),
                                 MatrixLayout{4, 3, access}, column_major(4, 3).with(access)}) {
      family.product(point, y, {1, 3});
      family.product(row(3, Extension::direction), y, {1, 3});
      if (y.columns == 4 && access <= Access::uniform) family.product(point, y, {1, 4});
    }
  }
  for (const Access access : {Access::varying, Access::uniform}) {
    family.product(row(2, Extension::point), {3, 2, access}, {1, 2});
    family.product({4, 4}, {4, 4, access}, column_major(4, 3));
    family.product({4, 4}, {4, 4, access}, column_major(4, 4));
    family.product(affine(4, 3), {4, 4, access}, {4, 4});
    family.product({4, 4, access}, affine(3, 4), {4, 4});
    family.product({1, 4}, {4, 4, access}, {1, 4}, fuses);
    family.product({4, 4}, {4, 4, access}, {4, 4}, fuses);
    for (int n = 2; n <= 4; ++n) {
      family.product({1, n}, {n, n, access}, {1, n}, on_integers);
      family.product({n, n}, {n, n, access}, {n, n}, on_integers);
      family.product({1, n}, {n, 1, access}, {1, 1}, on_integers);
    }
  }
  for (const Access access : {Access::varying, Access::uniform, Access::indexed}) {
    family.product(affine(4, 3), affine(4, 3).with(access), {4, 3});
    family.product(affine(3, 4), affine(3, 4).with(access), {3, 4});
    if (access == Access::varying) continue;
    family.product(affine(4, 3).with(access), affine(4, 3), {4, 3});
    family.product(affine(3, 4).with(access), affine(3, 4), {3, 4});
  }
  family.product({1, 4}, {4, 4, Access::indexed}, {1, 4});
  family.product({4, 4, Access::indexed}, {4, 1}, {4, 1});
  family.product({4, 4}, {4, 4, Access::indexed}, {4, 4});
  family.product({4, 4, Access::indexed}, {4, 4}, {4, 4});

  family.product(uniform({4, 4}), {4, 1}, {4, 1}, fuses);
  for (int n = 1; n <= 4; ++n) family.product(uniform({1, 1}), {1, n}, {1, n}, on_integers);

  family.product(point, uniform({4, 4}), {1, 3}, projects);

  family.product({1, 3}, uniform({3, 3}), {1, 3}, normalizes);
  return family;
}

}  // namespace catalog

inline constexpr Family varying_family = catalog::all_shapes(Access::varying, Access::varying);
inline constexpr Family uniform_x_family = catalog::all_shapes(Access::uniform, Access::varying);
inline constexpr Family uniform_y_family = catalog::all_shapes(Access::varying, Access::uniform);
inline constexpr Family cast_family = catalog::casts();
inline constexpr Family engine_family = catalog::engine();

constexpr DirectIndex index_catalog() {
  // In the order of `families`.
  constexpr std::array all = {&varying_family, &uniform_x_family, &uniform_y_family, &cast_family,
                              &engine_family};
  DirectIndex index;
  for (const bool transpose : {false, true}) {
    for (std::size_t family = 0; family < all.size(); ++family) {
      for (std::size_t row = 0; row < all[family]->size; ++row) {
        const Signature& signature = all[family]->rows[row];
        const std::uint64_t key = (transpose ? signature.transposed() : signature).key();
        if (DirectIndex::Entry& entry = index.entries[index.slot_of(key)]; entry.key == 0) {
          entry = {key,
                   {true, transpose && !signature.is_cast(), blocking::broadcasts_rows(signature),
                    static_cast<std::uint8_t>(family), static_cast<std::uint8_t>(row)}};
        }
      }
    }
  }
  return index;
}

}  // namespace mulcast::kernels
