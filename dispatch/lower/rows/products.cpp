// Matches a row or a column of a product to a vector times a matrix, and supplies the matrix.
#include "dispatch/lower/rows/costs.hpp"
#include "dispatch/lower/rows/selector.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Opcode;
using rows::EntryForm;
using rows::Operation;

template <Operation... Operations>
constexpr std::array operation_list = {Operations...};

/// Whether `saved` holds every component that `matrix` uses, in the same lane of the same row.
bool contains_matrix(const MatrixOperand& saved, const MatrixOperand& matrix) {
  for (std::size_t i = 0; i < 16; ++i) {
    const std::int16_t component = matrix.components[i / 4][i % 4];
    if (component != no_offset && component != saved.components[i / 4][i % 4]) return false;
  }
  return saved.node == matrix.node;
}

/// Whether a kernel can multiply the first `row_count` rows of `format` as it loads them.
bool has_adjacent_rows(const rows::MatrixFormat& format, int row_count) {
  for (std::size_t k = 0; k + 1 < static_cast<std::size_t>(row_count); ++k) {
    const rows::RowLayout& line = format.lines[k];
    if (line.offsets_bytes[0] != k * format.lines[1].offsets_bytes[0]) return false;
    for (std::size_t byte = 0; byte < rows::chunk_bytes; ++byte) {
      if (line.shuffles[0][byte] != byte && line.shuffles[0][byte] != rows::zero_byte) return false;
    }
  }
  return format.form == EntryForm::rows;
}

std::uint32_t get_index_mask(Component index) {
  return static_cast<std::uint32_t>((std::uint64_t{1} << 8 * size_bytes(index)) - 1);
}

}  // namespace

std::optional<Chain> RowSelector::select_product(const Lanes& lanes) {
  const Node& node = program_[lanes.node];
  const std::size_t columns = node.get<ir::Product>().y_is_column ? 1 : node.type.columns;
  const auto indices = std::span(lanes.indices).first(lanes.count);
  const auto is_in_row = [&](std::size_t i) { return i / columns == indices[0] / columns; };
  const auto is_in_column = [&](std::size_t i) { return i % columns == indices[0] % columns; };
  if (std::ranges::all_of(indices, is_in_row)) return select_product(lanes, true);
  return std::ranges::all_of(indices, is_in_column) ? select_product(lanes, false) : std::nullopt;
}

std::optional<Chain> RowSelector::select_product(const Lanes& lanes, bool is_matrix_on_right) {
  const Node& node = program_[lanes.node];
  const bool y_is_column = node.get<ir::Product>().y_is_column;
  const std::size_t inner_size = program_[node.operands[0]].type.columns;
  const std::size_t columns = y_is_column ? 1 : node.type.columns;
  const std::size_t y_columns = y_is_column ? 1 : program_[node.operands[1]].type.columns;
  // The factor on one side of term `k` of a lane. Only `extend` itself implies a component.
  const auto get_factor = [&](bool is_right, std::size_t k,
                              std::size_t lane) -> std::optional<Source> {
    const NodeId operand = node.operands[is_right ? 1 : 0];
    const std::size_t result = lanes.indices[lane];
    const Source source = resolve(
        operand, is_right ? k * y_columns + result % columns : result / columns * inner_size + k);
    if (source.node != ir::no_node) return source;
    const Node& extension = program_[operand];
    const bool is_implied = extension.opcode == Opcode::extend &&
                            program_[extension.operands[0]].opcode != Opcode::shuffle &&
                            program_[extension.operands[0]].opcode != Opcode::extend;
    return is_implied ? std::optional(source) : std::nullopt;
  };

  Chain chain{.is_double = node.type.component == Component::float64, .count = lanes.count};
  for (LaneOffsets& row : chain.matrix.components) row.fill(no_offset);
  Lanes vector;
  bool is_point = false;
  for (std::size_t k = 0; k < inner_size; ++k) {
    const std::optional<Source> factor = get_factor(!is_matrix_on_right, k, 0);
    std::size_t zero_count = 0;
    std::size_t stored_count = 0;
    for (std::size_t lane = 0; lane < lanes.count; ++lane) {
      const std::optional<Source> source = get_factor(is_matrix_on_right, k, lane);
      if (!source || !factor) return std::nullopt;
      zero_count += source->node == ir::no_node && source->index == 0 ? 1 : 0;
      if (source->node == ir::no_node) continue;
      if (chain.matrix.node != ir::no_node && chain.matrix.node != source->node)
        return std::nullopt;
      chain.matrix.node = source->node;
      chain.matrix.components[k][lane] = source->index;
      ++stored_count;
    }
    if (zero_count == lanes.count || (factor->node == ir::no_node && factor->index == 0)) continue;
    if (stored_count != lanes.count || vector.count != k) return std::nullopt;
    is_point = factor->node == ir::no_node;
    if (is_point) continue;
    if (k > 0 && vector.node != factor->node) return std::nullopt;
    vector.node = factor->node;
    vector.indices[vector.count++] = factor->index;
  }
  if (vector.count < 2) return std::nullopt;

  chain.terms = static_cast<rows::Terms>(2 * vector.count - 3 + (is_point ? 1 : 0));
  chain.operation = Operation::uniform;  // stands for all that `get_operations` lists
  const std::optional<RowOperand> input = select_input(vector, chain.is_double);
  if (!input) return std::nullopt;
  chain.input = *input;
  return chain;
}

std::span<const Operation> RowSelector::get_operations(const Chain& chain) const {
  using enum Operation;
  if (!is_product(chain.operation)) return {&chain.operation, 1};
  const Node& node = program_[chain.matrix.node];
  if (node.is_uniform) return operation_list<uniform>;
  const auto holds_matrix = [&](const SavedMatrix& known) {
    return node.opcode == Opcode::blend ? known.matrix.node == chain.matrix.node
                                        : contains_matrix(known.matrix, chain.matrix);
  };
  if (std::ranges::any_of(saved_matrices_, holds_matrix)) return operation_list<saved>;

  if (node.opcode == Opcode::blend) {
    if (program_.get_access(node).slots[0].component != Component::float32)
      return operation_list<saved>;
    switch (program_[node.operands[0]].type.size()) {
      case 1:
        return operation_list<blended_1, saved>;
      case 2:
        return operation_list<blended_2, saved>;
      case 4:
        return operation_list<blended_4, saved>;
      default:
        return operation_list<saved>;
    }
  }
  rows::MatrixFormat format;
  if (!describe_entry(chain.matrix, format)) return {};
  if (chain.is_double || !has_adjacent_rows(format, get_row_count(chain.terms)))
    return operation_list<saved>;
  if (!program_.get_access(node).is_table) return operation_list<per_element, saved>;
  if (program_[node.operands[0]].opcode == Opcode::repeat_index)
    return operation_list<repeated, indexed, saved>;
  return operation_list<indexed, saved>;
}

std::optional<RowPort> RowSelector::describe_entry(const MatrixOperand& matrix,
                                                   rows::MatrixFormat& format) const {
  const Node& node = program_[matrix.node];
  if (node.opcode != Opcode::load) return std::nullopt;
  const ir::Access& access = program_.get_access(node);
  const std::span<const Slot> slots = access.get_slots();
  const std::size_t number_bytes = size_bytes(node.type.component);
  const std::optional<RowPort> port = locate(access, slots);
  if (!port || port->size_bytes < rows::chunk_bytes || !is_unchanged(access, slots))
    return std::nullopt;
  const bool may_load_gaps =
      kernels::may_load_gaps && port->stride_bytes <= kernels::max_gap_stride_bytes;
  if (port->size_bytes != slots.size() * number_bytes && !may_load_gaps) return std::nullopt;

  const std::uint32_t first_offset = std::ranges::min(slots, {}, &Slot::offset_bytes).offset_bytes;
  format.entry_stride_bytes = port->stride_bytes;
  for (const EntryForm form : {EntryForm::rows, EntryForm::columns}) {
    format.form = form;
    bool fits = true;
    for (std::size_t line = 0; line < 4 && fits; ++line) {
      LaneOffsets offsets;
      for (std::size_t lane = 0; lane < 4; ++lane) {
        const std::int16_t component =
            form == EntryForm::rows ? matrix.components[line][lane] : matrix.components[lane][line];
        offsets[lane] =
            component == no_offset
                ? no_offset
                : static_cast<std::int16_t>(
                      slots[static_cast<std::size_t>(component)].offset_bytes - first_offset);
      }
      const auto layout = make_row_layout(offsets, number_bytes, number_bytes, port->size_bytes);
      fits = layout.has_value();
      if (fits) format.lines[line] = *layout;
    }
    if (fits) return port;
  }
  return std::nullopt;
}

std::optional<EntryForm> RowSelector::get_blend_form(const MatrixOperand& matrix) const {
  const ir::Access& table = program_.get_access(program_[matrix.node]);
  const std::span<const Slot> slots = table.get_slots();
  const std::size_t number_bytes = size_bytes(slots[0].component);
  const std::optional<RowPort> port = locate(table, slots);
  if (!port || (slots.size() != 12 && slots.size() != 16) ||
      port->size_bytes != slots.size() * number_bytes)
    return std::nullopt;

  const std::uint32_t first_offset = std::ranges::min(slots, {}, &Slot::offset_bytes).offset_bytes;
  const auto has_steps = [&](std::size_t row_step, std::size_t lane_step) {
    for (std::size_t i = 0; i < 16; ++i) {
      const std::int16_t component = matrix.components[i / 4][i % 4];
      if (component != no_offset &&
          slots[static_cast<std::size_t>(component)].offset_bytes - first_offset !=
              (i / 4 * row_step + i % 4 * lane_step) * number_bytes)
        return false;
    }
    return true;
  };
  const bool is_short = slots.size() == 12;
  if (has_steps(is_short ? 3 : 4, 1)) return is_short ? EntryForm::short_rows : EntryForm::rows;
  if (has_steps(1, 4)) return is_short ? EntryForm::short_columns : EntryForm::columns;
  return std::nullopt;
}

bool RowSelector::bind_matrix(const Chain& chain, RowStage& stage) {
  const Operation operation = stage.parameters.key.operation;
  if (operation == Operation::uniform) return bind_uniform(chain.matrix, stage);
  if (operation == Operation::saved) return bind_saved(chain, stage);
  return is_blended(operation) ? bind_influences(chain.matrix, stage)
                               : bind_entries(chain.matrix, stage);
}

bool RowSelector::bind_uniform(const MatrixOperand& matrix, RowStage& stage) {
  rows::MatrixFormat& format = stage.parameters.matrix;
  const Node& node = program_[matrix.node];
  const std::optional<RowPort> port = describe_entry(matrix, format);
  if (port && format.form == EntryForm::rows && !program_.get_access(node).is_table) {
    stage.ports[rows::port::second] = *port;
    return true;
  }
  CollectedUniform uniform{node.type.component, ir::max_component_count, false, {}};
  const std::size_t number_bytes = size_bytes(uniform.component);
  for (std::size_t k = 0; k < 4; ++k) {
    LaneOffsets offsets;
    for (std::size_t lane = 0; lane < 4; ++lane) {
      offsets[lane] = static_cast<std::int16_t>((4 * k + lane) * number_bytes);
      if (const std::int16_t component = matrix.components[k][lane]; component != no_offset)
        uniform.numbers[4 * k + lane] = {matrix.node, static_cast<std::uint8_t>(component)};
    }
    format.lines[k] = *make_row_layout(offsets, number_bytes, number_bytes, 16 * number_bytes);
  }
  selection_.uniforms.push_back(uniform);
  stage.ports[rows::port::second] = {
      .kind = RowPort::Kind::uniform,
      .index = static_cast<std::uint16_t>(selection_.uniforms.size() - 1)};
  return true;
}

bool RowSelector::bind_entries(const MatrixOperand& matrix, RowStage& stage) {
  const Node& node = program_[matrix.node];
  const std::optional<RowPort> port = describe_entry(matrix, stage.parameters.matrix);
  if (!port) return false;
  if (!program_.get_access(node).is_table) {
    stage.ports[rows::port::second] = *port;
    return true;
  }
  std::optional<RowOperand> indices = select_indices(node.operands[0], 0, 1);
  if (!indices || !make_loadable(*indices, sizeof(std::uint32_t), stage.parameters.tail))
    return false;
  stage.parameters.matrix.index_mask = get_index_mask(indices->get_component());
  stage.ports[rows::port::second] = indices->port;
  stage.ports[rows::port::table] = *port;
  return true;
}

std::optional<RowOperand> RowSelector::select_weights(NodeId weights, std::size_t first,
                                                      std::size_t count) {
  const Node& node = program_[weights];
  Lanes lanes{weights, static_cast<std::uint8_t>(count)};
  for (std::size_t lane = 0; lane < count; ++lane)
    lanes.indices[lane] = static_cast<std::uint8_t>(first + lane);
  if (node.opcode == Opcode::complete_weights && !node.is_uniform) {
    if (node.type.size() > 4 || node.type.component != Component::float32) return std::nullopt;
    std::optional<RowOperand> input =
        select_input(Lanes::make_prefix(node.operands[0], count - 1), false);
    // Only the reader of floats is sure to leave 0 in the last lane.
    if (input && input->get_component() != Component::float32) input = decode(*input, false);
    if (!input) return std::nullopt;
    return spill({.input = *input, .operation = Operation::complete_weights, .count = lanes.count},
                 false);
  }
  // Weights are floats in scratch, so a blend in double takes only those that were widened.
  if (node.type.component == Component::float64) {
    if (node.opcode != Opcode::convert ||
        widened(program_[node.operands[0]].type.component) != Component::float32)
      return std::nullopt;
    lanes.node = node.operands[0];
  }
  const std::optional<RowOperand> input = select_input(lanes, false);
  if (!input) return std::nullopt;
  const bool is_readable =
      std::ranges::contains(get_readers(*input), rows::Reader::normalized) ||
      (input->get_component() == Component::float32 && make_stream_layout(*input));
  return is_readable ? input : decode(*input, false);
}

bool RowSelector::bind_weights(NodeId indices_node, NodeId weights_node, std::size_t first,
                               std::size_t index_lane_bytes,
                               const std::array<kernels::Kernel, 2>& kernels, RowStage& stage) {
  const std::size_t count = std::min<std::size_t>(program_[indices_node].type.size() - first, 4);
  std::optional<RowOperand> weights = select_weights(weights_node, first, count);
  std::optional<RowOperand> indices = select_indices(indices_node, first, count);
  rows::Parameters& parameters = stage.parameters;
  if (!weights || !indices || indices->port.size_bytes > rows::chunk_bytes ||
      !make_loadable(*weights, rows::chunk_bytes, parameters.tail) ||
      !make_loadable(*indices, rows::chunk_bytes, parameters.tail))
    return false;
  const bool is_float = weights->get_component() == Component::float32;
  stage.kernel = kernels[is_float ? 0 : 1];
  stage.ports[rows::port::input] = weights->port;
  stage.ports[rows::port::second] = indices->port;
  fill_input_format(*weights, is_float ? rows::Reader::floats : rows::Reader::normalized, false,
                    parameters.input);
  // All chunks come from one load.
  parameters.second =
      *make_row_layout(get_lane_offsets(*indices), size_bytes(indices->get_component()),
                       index_lane_bytes, rows::chunk_bytes);
  return true;
}

bool RowSelector::bind_influences(const MatrixOperand& matrix, RowStage& stage) {
  const Node& blend = program_[matrix.node];
  const ir::Access& access = program_.get_access(blend);
  const std::optional<EntryForm> form = get_blend_form(matrix);
  if (!form) return false;
  const RowPort table = *locate(access, access.get_slots());
  NodeId indices_node = blend.operands[0];
  std::optional<RowPort> remap;
  if (const Node& gather = program_[indices_node]; gather.opcode == Opcode::gather) {
    remap = locate(program_.get_access(gather), program_.get_access(gather).get_slots());
    indices_node = gather.operands[0];
    if (!remap) return false;
  }
  const std::size_t influence_count = program_[indices_node].type.size();
  const RowPort influences = add_scratch((influence_count + 3) / 4 * rows::influence_block_bytes);

  for (std::size_t first = 0; first < influence_count; first += 4) {
    const Draft prepare(*this);
    if (!bind_weights(indices_node, blend.operands[1], first, sizeof(std::uint64_t),
                      matrix_kernels_.prepare_influences, *prepare))
      return false;
    prepare->ports[rows::port::output] = influences;
    prepare->ports[rows::port::table] = remap.value_or(table);
    rows::Parameters& parameters = prepare->parameters;
    parameters.name = "prepare influences";
    parameters.component_count = static_cast<std::uint8_t>(first);
    parameters.matrix.influence_count = static_cast<std::uint8_t>(influence_count);
    parameters.matrix.entry_stride_bytes = remap.value_or(table).stride_bytes;
    commit(*prepare, row_cycles::prepare_influences);
  }

  rows::MatrixFormat& format = stage.parameters.matrix;
  format.form = *form;
  format.influence_count = static_cast<std::uint8_t>(influence_count);
  format.entry_stride_bytes = table.stride_bytes;
  stage.ports[rows::port::second] = influences;
  stage.ports[rows::port::table] = table;
  if (remap) {
    const Draft follow(*this);
    follow->kernel = matrix_kernels_.remap_influences;
    follow->parameters.name = "remap influences";
    follow->ports = {influences, *remap, {}, {}, table};
    follow->parameters.matrix = format;
    follow->parameters.matrix.index_mask =
        get_index_mask(program_[blend.operands[0]].type.component);
    commit(*follow, row_cycles::remap_influence * static_cast<float>(influence_count));
  }
  return true;
}

bool RowSelector::bind_saved(const Chain& chain, RowStage& stage) {
  const MatrixOperand& matrix = chain.matrix;
  const Node& node = program_[matrix.node];
  const bool is_blend = node.opcode == Opcode::blend;
  const auto holds_matrix = [&](const SavedMatrix& saved) {
    return is_blend ? saved.matrix.node == matrix.node &&
                          get_blend_form(saved.matrix) == get_blend_form(matrix)
                    : contains_matrix(saved.matrix, matrix);
  };
  if (std::ranges::none_of(saved_matrices_, holds_matrix)) {
    const Draft save(*this);
    float cycles = row_cycles::save_entries;
    if (is_blend) {
      const Component stored = program_.get_access(node).slots[0].component;
      const std::size_t influence_count = program_[node.operands[0]].type.size();
      if ((stored != node.type.component && (stored != Component::float16 || chain.is_double)) ||
          !bind_influences(matrix, *save))
        return false;
      auto type = stored == Component::float16 ? rows::EntryType::halves : rows::EntryType::floats;
      if (chain.is_double) type = rows::EntryType::doubles;
      save->kernel =
          matrix_kernels_.blend[static_cast<std::size_t>(type)][influence_count == 4 ? 1 : 0];
      save->parameters.name = "blend entries";
      cycles = row_cycles::blend_entries +
               row_cycles::blend_influence * static_cast<float>(influence_count);
    } else {
      if (!bind_entries(matrix, *save)) return false;
      save->kernel =
          matrix_kernels_.save[chain.is_double ? 1 : 0][program_.get_access(node).is_table ? 1 : 0];
      save->parameters.name = "save entries";
    }
    saved_matrices_.push_back({matrix, selection_.stages.size(), rows::port::output});
    commit(*save, chain.is_double ? 2 * cycles : cycles);
  }

  const SavedMatrix& saved = *std::ranges::find_if(saved_matrices_, holds_matrix);
  RowStage& producer = selection_.stages[saved.stage_index];
  RowPort& port = producer.ports[saved.port];
  if (port.kind == RowPort::Kind::none) port = add_scratch(16 * size_bytes(node.type.component));
  std::uint8_t& row_count = producer.parameters.matrix.saved_row_count;
  row_count = std::max(row_count, static_cast<std::uint8_t>(get_row_count(chain.terms)));
  stage.ports[rows::port::second] = port;
  return true;
}

}  // namespace mulcast::dispatch
