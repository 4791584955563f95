#include "dispatch/lower/planner.hpp"

#include "dispatch/ir/build.hpp"
#include "dispatch/ir/passes.hpp"
#include "dispatch/lower/explain.hpp"
#include "dispatch/lower/lower.hpp"
#include "dispatch/lower/packed.hpp"
#include "dispatch/run/float_mode.hpp"
#include "dispatch/run/workspace.hpp"
#include "kernels/common/cache.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

constexpr float cycle_picoseconds = 300;

/// What an element brings into the cache, and an output whose lines parts should start on.
void measure_traffic(Steps steps, const Planning& planning, Plan& plan) {
  std::size_t bytes = 0;
  std::size_t view = 0;
  ShortList<Placement, 16> counted;
  for (const Step& step : steps) {
    visit_views(step, [&](const Use& use) {
      const std::size_t number = view++;
      const Layout layout = use.buffer.layout;
      if (!follows_elements(use.role) || layout >= Layout::uniform) return true;
      const std::size_t size = use.view.type.size_bytes();
      const std::size_t stride = layout == Layout::planes ? size : stride_of(use.buffer);
      if (use.role == Role::write && plan.aligned.stride_bytes == 0 && stride == size &&
          !use.view.type.has_objects()) {
        const bool by_number = layout == Layout::planes || plan.scalars > 1;
        plan.aligned = {static_cast<std::uint16_t>(number),
                        Base::Kind::anywhere,
                        false,
                        0,
                        0,
                        by_number ? size_bytes(use.view.type.shape().component) : stride};
      }
      if (planning.placements != nullptr) {
        const Placement& anchor = planning.placements->by_view[number][0];
        const auto is_same = [&](const Placement& other) {
          return other.view == anchor.view && other.plane == anchor.plane;
        };
        if (std::ranges::any_of(counted, is_same)) return true;
        counted.push_back(anchor);
      }
      bytes += std::min(std::max(stride, size), size + 2 * kernels::cache_line_bytes);
      return true;
    });
  }
  plan.element_bytes = std::max<std::size_t>(bytes / plan.scalars, 1);
}

HWY_NOINLINE Status lower_pipeline(const LoweringContext& context, const Pipeline*& result) {
  Pipeline pipeline;
  Status status = lower_program(context, pipeline);
  if (status.ok()) result = context.arena.keep(pipeline);
  return status;
}

/// A scan of the indices in memory cannot settle these rules.
bool needs_validation(const IndexRule& rule) {
  return rule.is_weighted || rule.is_forwarded || rule.is_inner;
}

}  // namespace

Status make_plan(Steps steps, const Planning& planning, Arena& arena, Plan& plan) {
  const MaskedExceptions masked;  // costs are floats
  plan.isa = planning.isa;
  plan.heading = {steps.size() == 1 ? steps.front().verb : Verb::cast};
  plan.in_place = planning.aliasing != Aliasing::none;
  const Workspace<ir::Program> program(ir::MemoryModel{planning.placements, planning.aliasing});
  Status status = ir::build_program(steps, planning.buffers, planning.allow_fma, *program);
  if (!status.ok()) return status;
  ir::optimize_program(*program);
  AnalysisResult analysis;
  ir::collect_index_rules(*program, analysis.rules);
  const auto lower = [&](Purpose purpose, const Pipeline*& result) {
    if (status.ok())
      status = lower_pipeline({*program, planning, purpose, steps.back(), analysis, arena}, result);
  };

  // A packed kernel starts fastest. With gaps it goes element by element, so a pipeline may beat it
  // on all but short runs.
  const std::optional<PackedKernel> packed =
      steps.size() == 1 ? find_packed_kernel(*program, planning) : std::nullopt;
  if (!packed) ir::flatten_components(*program);
  if (!packed || !packed->is_gapless) lower(Purpose::compute, plan.pipeline);
  if (analysis.finds_textures || std::ranges::any_of(analysis.rules, needs_validation))
    lower(Purpose::validate, plan.validation);
  if (program->extremum_count != 0) lower(Purpose::store_bounds, plan.finish);
  if (!status.ok()) return status;

  plan.scalars = program->scalar_count;
  measure_traffic(steps, planning, plan);
  plan.rules = arena.copy<IndexRule>(analysis.rules);
  plan.is_ordered = std::ranges::any_of(
      plan.rules, [](const IndexRule& rule) { return rule.orders_reads || rule.orders_writes; });
  plan.extremum_count = program->extremum_count;
  plan.finds_textures = analysis.finds_textures;
  plan.staging_bytes = analysis.staging_bytes;
  if (packed) {
    plan.launch = packed->launch;
    if (plan.pipeline != nullptr && packed->cost <= plan.pipeline->cost) plan.pipeline = nullptr;
    // Only an output with no gaps has a head to align.
    const std::size_t out_bytes = std::max<std::size_t>(steps.front().out->type().size_bytes(), 1);
    plan.short_count = plan.aligned.stride_bytes != 0 ? short_bytes / out_bytes : 2048;
    if (plan.pipeline != nullptr) plan.short_count = 64;
    if (!plan.rules.empty()) plan.short_count = 0;
  }
  if (plan.pipeline != nullptr) {
    const auto filled = std::ranges::find_if(plan.pipeline->bases, &Base::is_filled);
    if (filled != plan.pipeline->bases.end()) plan.aligned = *filled;
  }
  const Cost cost = plan.pipeline != nullptr ? plan.pipeline->cost : packed->cost;
  // Caches give about 64 bytes a nanosecond.
  plan.element_picoseconds =
      std::max(static_cast<std::size_t>(cost * cycle_picoseconds), plan.element_bytes * 16);
  if (planning.listing != nullptr) *planning.listing = explain_plan(*program, plan);
  return {};
}

}  // namespace mulcast::dispatch
