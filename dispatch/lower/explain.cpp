#include "dispatch/lower/explain.hpp"

#include "dispatch/ir/printer.hpp"
#include "dispatch/lower/rows/emit.hpp"

#include <format>

namespace mulcast::dispatch {
namespace {

std::string explain_pipeline(const Pipeline& pipeline) {
  std::string text;
  for (std::size_t s = 0; s < pipeline.stages.size(); ++s) {
    const auto [kind, result_count, operand_count] = pipeline.labels[s];
    const kernels::Stage& stage = pipeline.stages[s];
    text += std::format("  {}: ", get_info(kind).name);
    if (kind == StageKind::rows) {
      text += describe_row_stage(stage);
    } else if (kind == StageKind::copy_bytes) {
      text += std::format("{}", stage.settings.as<const rows::TransferParameters*>()->size_bytes);
    } else {
      text += std::format("{} in, {} out", operand_count, result_count);
    }
    text += s < std::size_t{pipeline.once} + pipeline.fills ? ", once\n" : "\n";
  }
  for (const Base& base : pipeline.bases) {
    if (base.kind == Base::Kind::staged_out)
      text += std::format("  copy staged records: {}\n", base.stride_bytes);
  }
  return text;
}

}  // namespace

std::string explain_plan(const ir::Program& program, const Plan& plan) {
  std::string text = ir::print_program(program) + name(plan.isa);
  if (plan.pipeline == nullptr) {
    text += ": one packed kernel\n";
  } else {
    if (plan.short_count != 0)
      text += std::format(": one packed kernel up to {} elements, and else", plan.short_count);
    text += ": a pipeline";
    if (plan.pipeline->tile != whole_parts)
      text += std::format(" on tiles of {}", plan.pipeline->tile);
    if (plan.scalars > 1) text += std::format(", with each element as {} scalars", plan.scalars);
    text += '\n' + explain_pipeline(*plan.pipeline);
  }
  if (!plan.rules.empty()) text += "The indices are checked first.\n";
  if (plan.finds_textures) text += "The textures are found first.\n";
  return text + std::format("An element moves {} bytes.\n", plan.element_bytes * plan.scalars);
}

}  // namespace mulcast::dispatch
