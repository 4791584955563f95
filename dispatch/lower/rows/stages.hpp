// Row stages as the selector leaves them: with kernels and parameters, but with symbolic ports.
#pragma once

#include "dispatch/ir/program.hpp"
#include "dispatch/lower/costs.hpp"
#include "dispatch/lower/lower.hpp"
#include "kernels/rows/rows.hpp"
#include "kernels/rows/transfers.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace mulcast::dispatch {

namespace rows = kernels::rows;

struct RowPort {
  enum class Kind : std::uint8_t {
    none,
    records,  ///< Of a batch, at `placement`.
    /// The same, where one stage writes every byte of every record. `index` is the offset in one.
    filled,
    staged,    ///< The same, where several do. They write to a block that the run then copies.
    table,     ///< Or a uniform in the caller's memory, at `placement`.
    scratch,   ///< Buffer `index` of the selection.
    uniform,   ///< `CollectedUniform` `index`.
    plane,     ///< The indices that node `index` computes.
    extremes,  ///< From extremum `index` on.
  };

  Kind kind = Kind::none;
  std::uint8_t size_bytes = 0;  ///< From the first component to the end of the last.
  std::uint16_t index = 0;
  Placement placement{};
  std::size_t stride_bytes = 0;

  [[nodiscard]] bool shares_records_with(const RowPort& other) const {
    return kind == other.kind && placement.view == other.placement.view &&
           placement.plane == other.placement.plane;
  }
  [[nodiscard]] std::int64_t get_end_bytes() const { return placement.offset_bytes + size_bytes; }
  [[nodiscard]] bool is_followed_by(const RowPort& next) const {
    return shares_records_with(next) && stride_bytes == next.stride_bytes &&
           get_end_bytes() == next.placement.offset_bytes;
  }
};

/// A component of a node, or a constant.
struct UniformNumber {
  ir::NodeId node = ir::no_node;
  std::uint8_t index = 0;
  float constant = 0;
};

/// Up to four rows that are the same for every element. A stage that runs once puts them together.
struct CollectedUniform {
  Component component;
  std::uint8_t count;
  bool is_negated;
  std::array<UniformNumber, ir::max_component_count> numbers;
};

struct RowStage {
  StageKind kind = StageKind::rows;
  kernels::Kernel kernel = nullptr;
  Cost cost = 0;
  std::array<RowPort, rows::stream_count + 1> ports{};
  rows::Parameters parameters{};        ///< Of `StageKind::rows`.
  rows::TransferParameters transfer{};  ///< Of the others.
};

/// The part of a program that row stages compute.
struct RowSelection {
  ShortList<RowStage, 48> stages;
  ShortList<std::size_t, 48> scratch_strides_bytes;
  ShortList<CollectedUniform, 16> uniforms;
  /// By node: whether it is an effect that the stages perform.
  ShortList<bool, 512> is_covered;
  /// The steps whose indexed outputs are updated element by element.
  ShortList<std::uint16_t, 8> sequential_steps;
  Cost cost = 0;
};

/// Covers as many effects of the program as it can. Records that are filled, and programs that work
/// in place, are covered whole or not at all.
void select_row_stages(const LoweringContext& context, RowSelection& selection);

}  // namespace mulcast::dispatch
