// Finds the direct kernel of a signature, if the catalog has one.
#pragma once

#include "kernels/common/memory.hpp"
#include "kernels/packed/signature.hpp"

#include <array>
#include <cstdint>

namespace mulcast::kernels {

/// The streams of a direct kernel.
namespace slot {
inline constexpr std::size_t out = 0;
inline constexpr std::size_t x = 1;
inline constexpr std::size_t y = 2;
inline constexpr std::size_t indices = 3;
}  // namespace slot

struct Params {
  std::uint8_t index_bytes = 0;
  /// Whether to store past the cache, where the output is whole aligned vectors. The caller fences.
  bool streaming = false;
};

/// Runs a whole call on `count` elements. A uniform operand must not overlap the output.
using DirectKernel = void (*)(const Stream* streams, std::size_t count, Params params);

inline constexpr std::size_t most_family_rows = 160;

/// The kernels of one family of the catalog, row by row.
using DirectKernels = std::array<DirectKernel, most_family_rows>;

extern const PerIsa<DirectKernels> varying_kernels;
extern const PerIsa<DirectKernels> uniform_x_kernels;
extern const PerIsa<DirectKernels> uniform_y_kernels;
extern const PerIsa<DirectKernels> cast_kernels;
extern const PerIsa<DirectKernels> engine_kernels;

inline constexpr std::array families = {&varying_kernels, &uniform_x_kernels, &uniform_y_kernels,
                                        &cast_kernels, &engine_kernels};

/// A row of the catalog.
struct DirectRow {
  bool exists = false;
  bool swapped = false;  ///< Whether the kernel takes `y` before `x`.
  bool broadcasts_rows = false;
  std::uint8_t family = 0;
  std::uint8_t row = 0;
};

/// The catalog as a hash table, which the compiler fills.
struct DirectIndex {
  static constexpr unsigned slot_bits = 11;

  struct Entry {
    std::uint64_t key = 0;  ///< 0 in a free slot.
    DirectRow row;
  };
  std::array<Entry, std::size_t{1} << slot_bits> entries{};

  /// Prefers a fused kernel if that is allowed.
  [[nodiscard]] constexpr DirectRow find(const Signature& signature, bool allow_fma = false) const {
    const std::uint64_t key = signature.key();
    const DirectRow fused =
        allow_fma ? entries[slot_of(key | Signature::key_of(fuses))].row : DirectRow();
    return fused.exists ? fused : entries[slot_of(key)].row;
  }

  /// Where `key` is, or where it would go.
  [[nodiscard]] constexpr std::size_t slot_of(std::uint64_t key) const {
    auto slot = static_cast<std::size_t>(key * 0x9E3779B97F4A7C15U >> (64 - slot_bits));
    while (entries[slot].key != key && entries[slot].key != 0) slot = (slot + 1) % entries.size();
    return slot;
  }
};

extern const DirectIndex direct_index;

struct Direct {
  DirectKernel kernel = nullptr;
  bool swapped = false;

  explicit operator bool() const { return kernel != nullptr; }
};

/// `broadcasting_isa` serves the rows of the catalog that broadcast.
inline Direct find_direct(Isa isa, Isa broadcasting_isa, const Signature& signature,
                          bool allow_fma) {
  const DirectRow row = direct_index.find(signature, allow_fma);
  if (!row.exists) return {};
  return {for_isa(*families[row.family], row.broadcasts_rows ? broadcasting_isa : isa)[row.row],
          row.swapped};
}

}  // namespace mulcast::kernels
