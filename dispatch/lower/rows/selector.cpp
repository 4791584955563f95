// Decides which effects rows cover, and how their outputs are written.
#include "dispatch/lower/rows/selector.hpp"

#include "dispatch/lower/rows/costs.hpp"
#include "dispatch/run/workspace.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace mulcast::dispatch {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Opcode;

bool is_output(const Node& node) {
  return node.opcode == Opcode::store || node.opcode == Opcode::bounds;
}

/// Whether the selector reads the operands of `opcode` in its place.
bool is_transparent(Opcode opcode) { return opcode == Opcode::shuffle || opcode == Opcode::extend; }

/// Whether the stores of `program` write every bit of the records of `access`.
bool fills_records(const ir::Program& program, const ir::Access& access) {
  if (!access.is_batch() || access.view.layout != Layout::strided) return false;
  const ir::BitRange anchor = program.memory.get_bits(access.view, access.slots[0]);
  std::size_t bit_count = 0;
  for (const Node& node : program.nodes) {
    if (node.opcode != Opcode::store) continue;
    const ir::Access& other = program.get_access(node);
    if (!anchor.shares_anchor_with(program.memory.get_bits(other.view, other.slots[0]))) continue;
    for (const Slot& slot : other.get_slots()) {
      const bool starts_word = !is_packed(slot.component) || slot.field == 0;
      bit_count += starts_word ? 8 * size_bytes(slot.component) : 0;
    }
  }
  return bit_count >= 8 * access.view.stride_bytes;
}

}  // namespace

RowSelector::Draft::Draft(RowSelector& selector)
    : selector_(selector), stage_(selector.drafts_[selector.draft_count_++]) {
  assert(selector.draft_count_ <= selector.drafts_.size());
  std::construct_at(&stage_);
}

RowSelector::RowSelector(const LoweringContext& context, RowSelection& selection)
    : context_(context),
      program_(context.program),
      isa_(context.planning.isa),
      matrix_kernels_(kernels::for_isa(rows::matrix_kernels, isa_)),
      selection_(selection) {}

void RowSelector::select() {
  const auto needs_planes = [this](const Node& node) {
    if (node.opcode != Opcode::check_index) return node.opcode == Opcode::cast_array;
    const IndexRule& rule = program_[node.get<ir::RuleId>()];
    return rule.is_forwarded || rule.kind == Lookup::Kind::parent;
  };
  const bool is_eligible = std::ranges::none_of(program_.nodes, needs_planes);
  const bool validates = context_.purpose == Purpose::validate;
  for (const Node& node : program_.nodes)
    selection_.is_covered.push_back(is_eligible &&
                                    (validates ? can_cover_check(node) : is_output(node)));
  while (!select_all()) exclude_dependent_effects();
  finish_outputs();
  for (const RowStage& stage : selection_.stages) selection_.cost += stage.cost;
}

void RowSelector::count_uses() {
  use_counts_.shorten(0);
  is_streamed_.shorten(0);
  std::ranges::fill(use_counts_.append(program_.size()), 0);
  std::ranges::fill(is_streamed_.append(program_.size()), false);
  for (NodeId id = program_.size(); id-- > 0;) {
    const Node& node = program_[id];
    if (use_counts_[id] == 0 && !selection_.is_covered[id]) continue;
    const bool fuses_operand = ir::is_effect(node.opcode) || node.opcode == Opcode::convert ||
                               node.opcode == Opcode::round || node.opcode == Opcode::project ||
                               node.opcode == Opcode::normalize;
    for (const NodeId operand : node.operands) {
      if (operand == ir::no_node) continue;
      const bool is_shared = is_transparent(node.opcode) && use_counts_[id] > 1;
      use_counts_[operand] = std::min<std::uint16_t>(use_counts_[operand] + (is_shared ? 2 : 1), 2);
      is_streamed_[operand] |= is_transparent(node.opcode) ? is_streamed_[id] : !fuses_operand;
    }
  }
}

bool RowSelector::select_all() {
  selection_.stages.shorten(0);
  selection_.scratch_strides_bytes.shorten(0);
  selection_.uniforms.shorten(0);
  selection_.sequential_steps.shorten(0);
  saved_matrices_.shorten(0);
  writes_.shorten(0);
  materialized_.shorten(0);
  std::ranges::fill(materialized_.append(program_.size()), RowPort{});
  merged_store_ = ir::no_node;
  count_uses();

  bool is_complete = true;
  for (NodeId id = 0; id < program_.size(); ++id) {
    const Node& node = program_[id];
    if (selection_.is_covered[id]) {
      selection_.is_covered[id] = select_effect(id);
      is_complete = is_complete && selection_.is_covered[id];
    } else if (node.opcode >= Opcode::multiply && node.opcode <= Opcode::normalize &&
               !node.is_uniform && node.type.size() <= 4 && node.type.rows == 1 &&
               (use_counts_[id] > 1 || is_streamed_[id])) {
      // In program order, so that a long chain of sums needs no deep recursion. A failure here
      // shows again at the effect that needs the value.
      materialize(Lanes::make_prefix(id, node.type.size()));
    }
  }
  return is_complete;
}

bool RowSelector::select_effect(NodeId effect) {
  const Node& node = program_[effect];
  if (node.opcode == Opcode::store) return effect == merged_store_ || select_store(effect);
  return node.opcode == Opcode::bounds ? select_bounds(node) : select_check(node);
}

/// Plane stages store last, so they cannot share memory or a filled record with row stages.
void RowSelector::exclude_dependent_effects() {
  if (program_.memory.aliasing != Aliasing::none) {
    std::ranges::fill(selection_.is_covered, false);
    return;
  }
  for (NodeId id = 0; id < program_.size(); ++id) {
    if (program_[id].opcode != Opcode::store || selection_.is_covered[id]) continue;
    const ir::Access& excluded = program_.get_access(program_[id]);
    const ir::BitRange anchor = program_.memory.get_bits(excluded.view, excluded.slots[0]);
    const bool is_filled = fills_records(program_, excluded);
    for (NodeId other = 0; other < program_.size() && is_filled; ++other) {
      if (program_[other].opcode != Opcode::store) continue;
      const ir::Access& access = program_.get_access(program_[other]);
      if (anchor.shares_anchor_with(program_.memory.get_bits(access.view, access.slots[0])))
        selection_.is_covered[other] = false;
    }
  }
}

/// A record that the pass fills is written once and in ascending order, since it may lie in
/// write-combined memory. If that takes several stages, they write to a block in scratch.
void RowSelector::finish_outputs() {
  const std::span<RowStage> stages = selection_.stages;
  const auto is_read = [&](const RowPort& output) {
    return program_.memory.aliasing != Aliasing::none &&
           (program_.memory.placements == nullptr ||
            std::ranges::any_of(program_.nodes, [&](const Node& node) {
              if (node.opcode != Opcode::load || !program_.get_access(node).is_batch())
                return false;
              const ir::Access& access = program_.get_access(node);
              return program_.memory.locate(access.view, access.slots[0]).view ==
                     output.placement.view;
            }));
  };
  for (std::size_t s = 0; s < stages.size(); ++s) {
    const RowPort output = stages[s].ports[rows::port::output];
    if (output.kind != RowPort::Kind::records || is_read(output)) continue;
    std::size_t size_bytes = 0;
    std::size_t stage_count = 0;
    std::int64_t begin = output.placement.offset_bytes;
    std::int64_t end = begin;
    bool is_disjoint = true;
    for (const RowStage& stage : stages) {
      const RowPort& port = stage.ports[rows::port::output];
      if (!port.shares_records_with(output)) continue;
      for (const RowStage& earlier : std::span(stages.data(), &stage)) {
        const RowPort& other = earlier.ports[rows::port::output];
        is_disjoint = is_disjoint && !(other.shares_records_with(port) &&
                                       other.placement.offset_bytes < port.get_end_bytes() &&
                                       port.placement.offset_bytes < other.get_end_bytes());
      }
      size_bytes += port.size_bytes;
      ++stage_count;
      begin = std::min(begin, port.placement.offset_bytes);
      end = std::max(end, port.get_end_bytes());
    }
    const bool is_filled = is_disjoint && size_bytes == output.stride_bytes &&
                           end - begin == static_cast<std::int64_t>(size_bytes) &&
                           size_bytes <= kernels::max_gap_stride_bytes;
    for (std::size_t t = s; t < (is_filled ? stages.size() : s + 1); ++t) {
      RowPort& port = stages[t].ports[rows::port::output];
      if (!port.shares_records_with(output)) continue;
      widen_store(t, is_filled && stage_count == 1);
      if (!is_filled) continue;
      port.kind = stage_count == 1 ? RowPort::Kind::filled : RowPort::Kind::staged;
      port.index = static_cast<std::uint16_t>(port.placement.offset_bytes - begin);
      if (stage_count > 1) stages[t].parameters.tail.sizes_bytes[rows::port::output] = 0;
    }
    if (is_filled && stage_count > 1)
      selection_.cost +=
          row_cycles::copy_staged_chunk * static_cast<float>(size_bytes) / (8 * rows::chunk_bytes);
  }
}

/// Rounds a store up to one instruction if a later store overwrites the excess: that of a later
/// stage, or in a packed output that of the next element.
void RowSelector::widen_store(std::size_t stage_index, bool is_packed_output) {
  RowStage& stage = selection_.stages[stage_index];
  const RowPort& output = stage.ports[rows::port::output];
  const int wide_bytes = static_cast<int>(std::bit_ceil(unsigned{output.size_bytes}));
  if (stage.kind != StageKind::rows || wide_bytes == output.size_bytes ||
      !std::ranges::contains(get_store_sizes(stage.parameters.key), wide_bytes))
    return;
  const auto covers_excess = [&](const RowStage& later) {
    const RowPort& port = later.ports[rows::port::output];
    return port.shares_records_with(output) &&
           port.placement.offset_bytes <= output.get_end_bytes() &&
           port.get_end_bytes() >= output.placement.offset_bytes + wide_bytes;
  };
  if (is_packed_output) {
    stage.parameters.tail.unsafe_count =
        std::max<std::uint8_t>(stage.parameters.tail.unsafe_count, 1);
  } else if (std::ranges::none_of(std::span(selection_.stages).subspan(stage_index + 1),
                                  covers_excess)) {
    return;
  }
  stage.parameters.store_bytes = static_cast<std::uint8_t>(wide_bytes);
}

RowStage& RowSelector::add_stage(StageKind kind, kernels::Kernel kernel, float group_cycles) {
  RowStage& stage = *std::construct_at(selection_.stages.append(1).data());
  stage.kind = kind;
  stage.kernel = kernel;
  stage.cost = group_cycles / rows::max_group_size;
  return stage;
}

void RowSelector::commit(const RowStage& stage, float group_cycles) {
  selection_.stages.push_back(stage);
  RowStage& added = selection_.stages.back();
  added.cost = group_cycles / static_cast<float>(matrix_kernels_.group_size);
  rows::TailFormat& tail = added.parameters.tail;
  tail.group_size = static_cast<std::uint8_t>(matrix_kernels_.group_size);
  for (std::size_t p = 0; p < rows::stream_count; ++p) {
    if (added.ports[p].kind == RowPort::Kind::records)
      tail.sizes_bytes[p] = added.ports[p].size_bytes;
  }
}

RowPort RowSelector::add_scratch(std::size_t stride_bytes) {
  selection_.scratch_strides_bytes.push_back(stride_bytes);
  const auto index = static_cast<std::uint16_t>(selection_.scratch_strides_bytes.size() - 1);
  return {.kind = RowPort::Kind::scratch, .index = index, .stride_bytes = stride_bytes};
}

void select_row_stages(const LoweringContext& context, RowSelection& selection) {
  Workspace<RowSelector>(context, selection)->select();
}

}  // namespace mulcast::dispatch
