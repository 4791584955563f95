// The stages that move a few bytes of each element, and touch no other byte. They take any count.
// Their stores bound their speed, so one version serves every ISA.
#pragma once

#include "kernels/common/stage.hpp"

#include <cstddef>
#include <cstdint>

namespace mulcast::kernels::rows {

inline constexpr std::size_t max_copy_bytes = 128;

/// Which side is a table. Its indices are the third port.
enum class Addressing : std::uint8_t { strided, gather, scatter };

/// The settings of a transfer are the address of these.
struct TransferParameters {
  std::size_t destination_stride_bytes = 0;
  std::size_t source_stride_bytes = 0;
  std::size_t index_stride_bytes = 0;
  std::uint8_t index_bytes = 0;
  std::uint8_t size_bytes = 0;
  /// Whether the destination is scratch, whose spare elements then repeat the last one.
  bool pads = false;
};

/// Copies 1 to `max_copy_bytes`. Ports: the destination, the source, and any indices.
[[nodiscard]] Kernel get_copy_kernel(Addressing addressing, std::size_t size_bytes);

/// Adds 1 to 4 floats, each times a uniform factor, to an entry. It goes element by element, so
/// indices may repeat. Ports: the table, the terms, the indices, the factors.
[[nodiscard]] Kernel get_scatter_add_kernel(std::size_t component_count);

struct CollectSettings {
  std::uint8_t count;
  bool is_negated;
};

/// Puts uniform numbers of 4 or 8 bytes side by side. Ports: the result; each number.
[[nodiscard]] Kernel get_collect_kernel(std::size_t number_bytes);

}  // namespace mulcast::kernels::rows
