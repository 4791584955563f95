#include "dispatch/lower/lower.hpp"

#include "dispatch/lower/planes/lowering.hpp"
#include "dispatch/lower/rows/emit.hpp"
#include "dispatch/run/workspace.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

using ir::Opcode;

/// The cost of all that `is_covered` leaves to planes.
Result<Cost> estimate_plane_cost(const LoweringContext& context, std::span<const bool> is_covered) {
  const Workspace<PlaneLowering> planes(context);
  planes->lower_nodes(is_covered);
  if (Status status = planes->finish(); !status.ok()) return status;
  return planes->get_graph().estimate_cost();
}

Scheduling get_scheduling(const ir::Program& program) {
  Scheduling scheduling{.may_repeat = program.memory.aliasing == Aliasing::none};
  for (const ir::Node& node : program.nodes) {
    scheduling.has_loops |= node.opcode == Opcode::cast_array;
    if (node.opcode != Opcode::check_index) continue;
    // A scatter must not run twice, and the cursor of `repeated` does not go back.
    const IndexRule& rule = program[node.get<ir::RuleId>()];
    scheduling.may_repeat &= !rule.orders_writes && rule.kind != Lookup::Kind::repeated;
  }
  return scheduling;
}

}  // namespace

Status lower_program(const LoweringContext& context, Pipeline& pipeline) {
  const ir::Program& program = context.program;
  const Workspace<RowSelection> rows;
  // Flattened batches are planes already.
  if (context.purpose != Purpose::store_bounds && program.scalar_count == 1)
    select_row_stages(context, *rows);
  bool uses_rows = !rows->stages.empty();
  if (uses_rows) {
    const Result<Cost> planes_alone = estimate_plane_cost(context, {});
    const Result<Cost> remainder = estimate_plane_cost(context, rows->is_covered);
    if (!remainder.ok()) return remainder.status();
    uses_rows = !planes_alone.ok() || rows->cost + *remainder < *planes_alone;
  }

  const Workspace<PlaneLowering> planes(context);
  Graph& graph = planes->get_graph();
  planes->lower_nodes(uses_rows ? std::span<const bool>(rows->is_covered)
                                : std::span<const bool>());
  if (uses_rows) emit_row_stages(*rows, context, *planes);
  if (Status status = planes->finish(); !status.ok()) return status;
  pipeline.cost = graph.estimate_cost() + (uses_rows ? rows->cost : 0);
  if (graph.is_full() || !schedule(graph, get_scheduling(program), context.arena, pipeline))
    return context.heading.fail(Error::limit,
                                "the pass holds more numbers at once than a plan can");
  return {};
}

}  // namespace mulcast::dispatch
