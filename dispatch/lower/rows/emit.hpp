// Adds selected row stages to the graph of a pipeline.
#pragma once

#include "dispatch/lower/planes/lowering.hpp"
#include "dispatch/lower/rows/stages.hpp"

namespace mulcast::dispatch {

/// `planes` has lowered the nodes that `selection` does not cover, and computes its uniforms.
void emit_row_stages(const RowSelection& selection, const LoweringContext& context,
                     PlaneLowering& planes);

/// The parts of a row stage as text, such as "floats, uniform product, halves".
[[nodiscard]] std::string describe_row_stage(const kernels::Stage& stage);

}  // namespace mulcast::dispatch
