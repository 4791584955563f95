#include "dispatch/lower/rows/emit.hpp"

#include "dispatch/lower/rows/costs.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

class Emitter {
 public:
  Emitter(const RowSelection& selection, const LoweringContext& context, PlaneLowering& planes)
      : selection_(selection), context_(context), planes_(planes), graph_(planes.get_graph()) {
    for (const std::size_t stride_bytes : selection.scratch_strides_bytes)
      scratch_.push_back(graph_.temporary(stride_bytes));
  }

  void emit(const RowStage& stage) {
    std::size_t port_count = stage.ports.size();
    while (stage.ports[port_count - 1].kind == RowPort::Kind::none) --port_count;
    std::array<Argument, rows::stream_count + 1> arguments;
    rows::RowSettings settings{};
    for (std::size_t p = 0; p < port_count; ++p) {
      const RowPort& port = stage.ports[p];
      arguments[p] = get_argument(port, p == rows::port::output);
      if (p < rows::stream_count && port.kind != RowPort::Kind::table)
        settings.strides_bytes[p] = static_cast<std::uint16_t>(port.stride_bytes);
    }

    Action action{stage.kind, stage.kernel};
    if (stage.kind == StageKind::rows) {
      rows::Parameters& parameters = context_.arena.make<rows::Parameters>(1).front();
      parameters = stage.parameters;
      parameters.tail.port_count = static_cast<std::uint8_t>(port_count);
      settings.parameters = &parameters;
      action.settings = settings;
    } else {
      action.settings = context_.arena.keep(stage.transfer);
    }
    // The stages keep their order, and each port counts as an operand.
    graph_.add(Op::Kind::effect, action, {}, {arguments.data(), port_count});
  }

 private:
  Argument get_argument(const RowPort& port, bool is_written) {
    const Placement& at = port.placement;
    Base base{at.view,  Base::Kind::anywhere, !is_written,
              at.plane, at.offset_bytes,      port.stride_bytes};
    switch (port.kind) {
      case RowPort::Kind::none:
        return graph_.at({base::context, 0}, 0);
      case RowPort::Kind::table:
        base.stride_bytes = 0;
        [[fallthrough]];
      case RowPort::Kind::records:
        return graph_.in_memory(base, 0, Extent::one);
      case RowPort::Kind::filled:
      case RowPort::Kind::staged:
        base.kind =
            port.kind == RowPort::Kind::filled ? Base::Kind::records_out : Base::Kind::staged_out;
        base.offset_bytes -= port.index;
        return graph_.at({graph_.port_of(base).base, port.index}, 0);
      case RowPort::Kind::scratch:
        return scratch_[port.index];
      case RowPort::Kind::uniform:
        return collect(selection_.uniforms[port.index]);
      case RowPort::Kind::plane:
        return planes_.get_plane(port.index, 0, Component::uint32);
      case RowPort::Kind::extremes:
        return get_extremum_address(graph_, port.index);
    }
    std::unreachable();
  }

  Id collect(const CollectedUniform& uniform) {
    ShortList<Argument, ir::max_component_count> numbers;
    for (const auto& [node, index, constant] : std::span(uniform.numbers).first(uniform.count)) {
      numbers.push_back(node != ir::no_node ? planes_.get_plane(node, index, uniform.component)
                                            : graph_.constant(constant, uniform.component));
    }
    const std::size_t number_bytes = size_bytes(uniform.component);
    const Action action{StageKind::collect_uniform, rows::get_collect_kernel(number_bytes),
                        rows::CollectSettings{uniform.count, uniform.is_negated}};
    // A plane of one vector has room for 16 numbers on every ISA.
    return graph_.compute(action, 1, number_bytes, numbers, numbers.size());
  }

  const RowSelection& selection_;
  const LoweringContext& context_;
  PlaneLowering& planes_;
  Graph& graph_;
  ShortList<Id, 64> scratch_;
};

}  // namespace

void emit_row_stages(const RowSelection& selection, const LoweringContext& context,
                     PlaneLowering& planes) {
  Emitter emitter(selection, context, planes);
  for (const RowStage& stage : selection.stages) emitter.emit(stage);
  for (IndexRule& rule : context.analysis.rules) {
    if (rule.orders_writes &&
        std::ranges::contains(selection.sequential_steps, rule.heading.number))
      rule.orders_reads = false;
  }
}

std::string describe_row_stage(const kernels::Stage& stage) {
  const rows::Parameters& parameters = *stage.settings.as<rows::RowSettings>().parameters;
  if (parameters.name != nullptr) return parameters.name;
  const rows::KernelKey& key = parameters.key;
  std::string text(get_info(reader_infos, key.reader).name);
  for (const std::string_view part :
       {get_info(operation_infos, key.operation).name, get_info(finish_infos, key.finish).name,
        get_info(writer_infos, key.writer).name}) {
    if (!part.empty()) (text += ", ") += part;
  }
  return key.is_double ? text + ", in double" : text;
}

}  // namespace mulcast::dispatch
