// Matches nodes to chains, and splits a chain until the catalog has a kernel for each part.
#include "dispatch/lower/rows/costs.hpp"
#include "dispatch/lower/rows/selector.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

using ir::Node;
using ir::Opcode;
using rows::Finish;
using rows::Operation;

/// Bounds the recursion through matrices and conversions, which are not computed in program order.
constexpr std::size_t max_depth = 4;

Component get_number_type(bool is_double) {
  return is_double ? Component::float64 : Component::float32;
}

}  // namespace

std::optional<Chain> RowSelector::select_chain(const Lanes& unresolved) {
  const std::optional<Lanes> lanes = resolve(unresolved);
  if (!lanes) return std::nullopt;
  const Node& node = program_[lanes->node];
  const bool is_double = node.type.component == Component::float64;
  const bool is_read = node.is_uniform || node.opcode == Opcode::load ||
                       node.opcode == Opcode::convert ||
                       materialized_[lanes->node].kind != RowPort::Kind::none;
  if (!is_read) {
    const std::size_t stage_count = selection_.stages.size();
    const std::optional<Chain> chain = select_operation(*lanes);
    if (chain || selection_.stages.size() != stage_count) return chain;
  }
  const std::optional<RowOperand> input = select_input(*lanes, is_double);
  return input ? std::optional(Chain::make_identity(*input, is_double)) : std::nullopt;
}

/// `lanes` are resolved, and are computed by the chain.
std::optional<Chain> RowSelector::select_operation(const Lanes& lanes) {
  const Node& node = program_[lanes.node];
  const auto [x, y, z] = node.operands;
  const bool is_double = node.type.component == Component::float64;
  if (depth_ == max_depth || (!is_double && node.type.component != Component::float32))
    return std::nullopt;
  ++depth_;
  const auto select_sum = [&](Term first, Term second, Term third) {
    return select_multiply_add(first, second, third, lanes.count, is_double);
  };
  const auto select_finished = [&](Finish finish) -> std::optional<Chain> {
    if (is_double || !lanes.is_prefix()) return std::nullopt;
    std::optional<Chain> chain = select_chain(Lanes::make_prefix(x, node.type.size()));
    // Only a reader that selects zeroes the lanes that a shorter vector lacks.
    if (chain && (chain->finish != Finish::none || chain->count < 3)) {
      const std::optional<RowOperand> input = spill(*chain, false);
      chain = input ? std::optional(Chain::make_identity(*input, false)) : std::nullopt;
    }
    if (chain) {
      chain->finish = finish;
      chain->count = lanes.count;
    }
    return chain;
  };
  const auto select_by_opcode = [&]() -> std::optional<Chain> {
    constexpr Term one{.constant = 1};
    constexpr Term no_addend{.constant = -0.F};
    switch (node.opcode) {
      case Opcode::convert:
        return program_[x].type.component == Component::float64 ? select_chain(lanes.in(x))
                                                                : select_chain(lanes);
      case Opcode::multiply:
        return select_product(lanes);
      case Opcode::scale:
        return select_sum({lanes.in(y)}, {Lanes{x, lanes.count}}, no_addend);
      case Opcode::multiply_components:
        return select_sum({lanes.in(x)}, {lanes.in(y)}, no_addend);
      case Opcode::multiply_add:
        return select_sum({lanes.in(x)}, {lanes.in(y)}, {lanes.in(z)});
      case Opcode::add:
        return program_[x].is_uniform ? select_sum({lanes.in(y)}, one, {lanes.in(x)})
                                      : select_sum({lanes.in(x)}, one, {lanes.in(y)});
      case Opcode::subtract:
        return program_[y].is_uniform ? select_sum({lanes.in(x)}, one, {lanes.in(y), 0, true})
                                      : select_sum({lanes.in(y)}, {.constant = -1}, {lanes.in(x)});
      case Opcode::project:
        return node.type.size() == 4 ? select_finished(Finish::project) : std::nullopt;
      case Opcode::normalize:
        return select_finished(node.type.size() == 4 ? Finish::normalize4 : Finish::normalize3);
      default:
        return std::nullopt;
    }
  };
  std::optional<Chain> chain = select_by_opcode();
  --depth_;
  return chain;
}

std::optional<RowOperand> RowSelector::select_term(const Term& term, std::size_t count,
                                                   bool is_double) {
  if (!term.lanes || program_[term.lanes->node].is_uniform)
    return add_uniform(term, count, get_number_type(is_double));
  return select_input(*term.lanes, is_double);
}

std::optional<Chain> RowSelector::select_multiply_add(Term x, Term y, Term z, std::size_t count,
                                                      bool is_double) {
  for (Term* term : {&x, &y, &z}) {
    if (!term->lanes) continue;
    term->lanes = resolve(*term->lanes);
    if (!term->lanes) return std::nullopt;
  }
  const auto is_uniform = [this](const Term& term) {
    return !term.lanes || program_[term.lanes->node].is_uniform;
  };
  if (is_uniform(x)) std::swap(x, y);
  Chain chain{.is_double = is_double, .count = static_cast<std::uint8_t>(count)};
  chain.operation = is_uniform(z) ? Operation::scale_bias : Operation::scale_add;
  if (!is_uniform(y)) chain.operation = Operation::multiply_add;

  for (const auto& [term, operand] : {std::pair(&x, &chain.input), std::pair(&y, &chain.factors),
                                      std::pair(&z, &chain.addends)}) {
    std::optional<RowOperand> selected = select_term(*term, count, is_double);
    if (selected && term != &x &&
        (selected->get_component() != get_number_type(is_double) || !make_stream_layout(*selected)))
      selected = decode(*selected, is_double);
    if (!selected) return std::nullopt;
    *operand = *selected;
  }
  return chain;
}

std::optional<RowOperand> RowSelector::materialize(const Lanes& lanes) {
  const ir::ValueType type = program_[lanes.node].type;
  const bool is_double = type.component == Component::float64;
  // A vector is computed whole, for all its users. A matrix is computed row by row.
  const bool is_whole = type.rows == 1 && type.size() <= 4;
  RowPort& known = materialized_[lanes.node];
  if (!is_whole || known.kind == RowPort::Kind::none) {
    const std::optional<Chain> chain =
        select_operation(is_whole ? Lanes::make_prefix(lanes.node, type.size()) : lanes);
    const std::optional<RowOperand> spilled = chain ? spill(*chain, is_double) : std::nullopt;
    if (!is_whole || !spilled) return spilled;
    known = spilled->port;
  }
  const RowOperand whole = make_natural_operand(known, type.component, type.size());
  RowOperand operand{whole.port, lanes.count};
  for (std::size_t lane = 0; lane < lanes.count; ++lane)
    operand.slots[lane] = whole.slots[lanes.indices[lane]];
  return operand;
}

std::optional<RowOperand> RowSelector::spill(const Chain& chain, bool is_double) {
  const Component component = get_number_type(is_double);
  const RowPort port = add_scratch(4 * size_bytes(component));
  if (!add_chain(chain, make_natural_operand(port, component, 4))) return std::nullopt;
  return make_natural_operand(port, component, chain.count);
}

std::optional<RowOperand> RowSelector::decode(const RowOperand& input, bool is_double,
                                              bool keeps_w_code) {
  const Component component = input.get_component();
  const bool is_wide =
      component == Component::float64 || (is_double && component == Component::int32);
  Chain direct =
      Chain::make_identity(input, is_wide || (is_double && component == Component::float32));
  direct.keeps_w_code = keeps_w_code;
  const RowOperand scratch = make_natural_operand({}, get_number_type(direct.is_double), 4);
  std::optional<RowOperand> decoded;
  if (find_key(direct, scratch)) {
    decoded = spill(direct, direct.is_double);
  } else if (component == Component::float32 && is_double) {
    decoded = decode(input, false);
  } else if (!is_wide && !input.is_natural() &&
             (is_packed(component) || component == Component::float16)) {
    // The reader cannot select, so it decodes all components and a second stage selects.
    const std::size_t count = is_packed(component) ? format_of(component).packed_components
                                                   : input.port.size_bytes / size_bytes(component);
    if (count > 4 || (is_packed(component) && input.port.size_bytes != size_bytes(component)))
      return std::nullopt;
    const auto whole = decode(make_natural_operand(input.port, component, count), false);
    if (!whole || !input.is_dense()) return std::nullopt;
    RowOperand selected{whole->port, input.count};
    for (std::size_t lane = 0; lane < input.count; ++lane) {
      const Slot& slot = input.slots[lane];
      selected.slots[lane] =
          whole->slots[is_packed(component) ? slot.field : slot.offset_bytes / 2];
    }
    decoded = decode(selected, false);
  }
  return decoded && !decoded->is_plain(is_double) ? decode(*decoded, is_double) : decoded;
}

std::optional<rows::KernelKey> RowSelector::find_key(const Chain& chain,
                                                     const RowOperand& output) const {
  const RowOperand& input = chain.input;
  const Component component = input.get_component();
  const bool narrows_integers = output.get_component() != Component::int32;
  for (const Operation operation : get_operations(chain)) {
    for (const rows::Reader reader : get_readers(input)) {
      for (const rows::Writer writer : get_writers(output)) {
        rows::KernelKey key{reader, operation, chain.terms, chain.finish, writer, chain.is_double};
        if (reader == rows::Reader::octahedral) {
          if (!chain.is_identity()) continue;
          key.finish = Finish::normalize3;
        }
        if (narrows_uints(key) && !narrows_integers) continue;
        const bool is_number = reader == rows::Reader::floats || reader == rows::Reader::doubles;
        const bool has_valid_lanes =
            input.is_natural() || (can_select(key) && (!is_number || make_stream_layout(input)));
        const bool has_valid_integers =
            !chain.is_double ||
            ((reader != rows::Reader::integers || component == Component::int32) &&
             (writer != rows::Writer::integers || !narrows_integers));
        const bool has_valid_size =
            writer == rows::Writer::bounds ||
            std::ranges::contains(get_store_sizes(key), output.port.size_bytes);
        if (has_valid_lanes && has_valid_integers && has_valid_size &&
            find_kernel(isa_, key) != nullptr)
          return key;
      }
    }
  }
  return std::nullopt;
}

bool RowSelector::add_chain(Chain chain, const RowOperand& output) {
  if (chain.moves_bytes) {
    return find_kernel(isa_, rows::KernelKey{}) != nullptr && make_stream_layout(chain.input) &&
           add_kernel(chain, rows::KernelKey{}, output);
  }
  if (get_writers(output).empty()) return false;
  const bool is_spill = output.port.kind == RowPort::Kind::scratch && output.count == 4 &&
                        output.is_plain(chain.is_double);
  const auto continue_from = [&](const std::optional<RowOperand>& input, Finish finish,
                                 bool is_double) {
    if (!input) return false;
    const Chain rest{.input = *input,
                     .is_double = is_double,
                     .finish = finish,
                     .count = chain.count,
                     .keeps_w_code = chain.keeps_w_code,
                     .rounds_to_nearest = chain.rounds_to_nearest};
    chain = rest;
    return true;
  };
  while (true) {
    if (const std::optional<rows::KernelKey> key = find_key(chain, output))
      return add_kernel(chain, *key, output);
    const bool has_plain_input = chain.input.is_plain(chain.is_double);
    const RowOperand scratch = make_natural_operand({}, get_number_type(chain.is_double), 4);
    bool has_progress = false;
    if (has_plain_input && chain.is_identity()) {
      // A double is rounded to a float before it is encoded, but is truncated to an integer as it
      // is.
      has_progress = chain.is_double && output.get_component() != Component::float32 &&
                     is_floating(output.get_component()) &&
                     continue_from(spill(chain, false), Finish::none, false);
    } else if (!is_spill && (has_plain_input || find_key(chain, scratch))) {
      has_progress = continue_from(spill(chain, chain.is_double), Finish::none, chain.is_double);
    } else if (!has_plain_input) {
      const std::optional<RowOperand> input =
          decode(chain.input, chain.is_double, chain.keeps_w_code);
      has_progress = input.has_value();
      if (input) chain.input = *input;
    } else if (chain.finish != Finish::none && chain.operation != Operation::identity) {
      const Finish finish = std::exchange(chain.finish, Finish::none);
      const std::uint8_t count = std::exchange(chain.count, finish == Finish::normalize3 ? 3 : 4);
      const std::optional<RowOperand> input = spill(chain, false);
      chain.count = count;
      has_progress = continue_from(input, finish, false);
    }
    if (!has_progress) return false;
  }
}

bool RowSelector::add_kernel(Chain& chain, const rows::KernelKey& key, const RowOperand& output) {
  // This stage, one that saves its matrices, and one that prepares their influences.
  if (draft_count_ + 3 > drafts_.size()) return false;
  const Draft stage(*this);
  rows::Parameters& parameters = stage->parameters;
  stage->kernel = find_kernel(isa_, key);
  parameters.key = key;
  parameters.store_bytes = output.port.size_bytes;
  parameters.component_count = chain.count;
  parameters.rounds_to_nearest = chain.rounds_to_nearest;
  if (!make_loadable(chain.input, get_load_bytes(key), parameters.tail)) return false;
  fill_input_format(chain.input, key.reader, chain.keeps_w_code, parameters.input);
  fill_output_format(output, chain.keeps_w_code, parameters.output);
  stage->ports[rows::port::output] = output.port;
  stage->ports[rows::port::input] = chain.input.port;

  if (is_product(key.operation)) {
    if (!bind_matrix(chain, *stage)) return false;
  } else if (key.operation == Operation::complete_weights) {
    LaneOffsets last_lane{no_offset, no_offset, no_offset, no_offset};
    last_lane[chain.count - 1U] = 0;
    parameters.second =
        *make_row_layout(last_lane, sizeof(float), sizeof(float), rows::chunk_bytes);
  } else if (key.operation != Operation::identity) {
    const std::size_t load_bytes = 4 * size_bytes(get_number_type(key.is_double));
    if (!make_loadable(chain.factors, load_bytes, parameters.tail) ||
        !make_loadable(chain.addends, load_bytes, parameters.tail))
      return false;
    parameters.second = *make_stream_layout(chain.factors);
    parameters.third = *make_stream_layout(chain.addends);
    stage->ports[rows::port::second] = chain.factors.port;
    stage->ports[rows::port::third] = chain.addends.port;
  }
  if (is_blended(key.operation))
    saved_matrices_.push_back({chain.matrix, selection_.stages.size(), rows::port::third});
  commit(*stage, get_group_cycles(key));
  return true;
}

}  // namespace mulcast::dispatch
