// IR in, stages out.
#pragma once

#include "dispatch/ir/program.hpp"
#include "dispatch/lower/planning.hpp"
#include "dispatch/run/arena.hpp"
#include "dispatch/run/plan.hpp"

namespace mulcast::dispatch {

/// What one call of `lower_program` works with.
struct LoweringContext {
  const ir::Program& program;
  const Planning& planning;
  Purpose purpose;
  Heading heading;  ///< For the errors that belong to no one step.
  AnalysisResult& analysis;
  Arena& arena;
};

/// Lowers `context.program`, which has passed `verify_program`, to the cheaper of rows and planes.
/// Fails if a packed word is partly written, or if the pipeline exceeds a limit.
Status lower_program(const LoweringContext& context, Pipeline& pipeline);

}  // namespace mulcast::dispatch
