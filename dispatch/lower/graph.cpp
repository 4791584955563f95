#include "dispatch/lower/graph.hpp"

#include <mulcast/type.hpp>

#include <algorithm>
#include <bit>

namespace mulcast::dispatch {
namespace {

template <class T>
std::size_t find_or_add(List<T>& list, const T& item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return index;
}

}  // namespace

Graph::Graph(Isa isa) : isa_(isa) {}

Id Graph::temporary(std::size_t bytes, Extent extent) {
  planes_.push_back(
      {{base::scratch, 0}, no_id, static_cast<std::uint16_t>(bytes), 0, 0, 0, extent, false});
  return static_cast<Id>(planes_.size() - 1);
}

Port Graph::port_of(Base base) {
  // What stays in place shares its base with its neighbours, such as the rest of a matrix.
  std::int64_t offset_bytes = 0;
  if (base.kind == Base::Kind::anywhere && base.offset_bytes > 0) {
    offset_bytes = base.offset_bytes % 0x4000;
    base.offset_bytes -= offset_bytes;
  }
  return {static_cast<std::uint16_t>(base::first_in_memory + find_or_add(bases_, base)),
          static_cast<std::uint16_t>(offset_bytes)};
}

Id Graph::in_memory(Base base, std::size_t bytes, Extent extent, std::uint16_t alias) {
  const Id id = at(port_of(base), bytes);
  planes_[id].extent = extent;
  planes_[id].alias = alias;
  return id;
}

Id Graph::at(Port port, std::size_t bytes) {
  for (std::size_t id = planes_.size(); id-- > 0;) {
    const Plane& plane = planes_[id];
    if (plane.port.base == port.base && plane.port.offset_bytes == port.offset_bytes &&
        plane.bytes == bytes && plane.op == no_id) {
      return static_cast<Id>(id);
    }
  }
  const Id id = temporary(bytes, Extent::one);
  planes_[id].port = port;
  return id;
}

Id Graph::constant(double value, Component component) {
  auto bits = std::bit_cast<std::uint64_t>(value);
  if (component == Component::float32) {
    bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  } else if (component != Component::float64) {
    bits = static_cast<std::uint64_t>(value);
  }
  const std::size_t index = find_or_add(constants_, bits);
  return at({base::constants, static_cast<std::uint16_t>(index * sizeof bits)},
            size_bytes(component));
}

Op& Graph::add(Op::Kind kind, const Action& action, Arguments results, Arguments operands) {
  ops_.push_back({action, static_cast<std::uint16_t>(arguments_.size()),
                  static_cast<std::uint16_t>(now() + 1), static_cast<std::uint8_t>(results.size()),
                  static_cast<std::uint8_t>(operands.size()), kind, false, false});
  for (const Argument result : results) {
    arguments_.push_back(result);
    if (planes_[result.plane].in_scratch())
      planes_[result.plane].op = static_cast<Id>(ops_.size() - 1);
  }
  for (const Argument operand : operands) arguments_.push_back(operand);
  return ops_.back();
}

Id Graph::compute(const Action& action, std::size_t results, std::size_t bytes, Arguments operands,
                  std::size_t addresses) {
  const auto uniform = [this](Argument operand) { return is_uniform(operand.plane); };
  const bool once = !operands.empty() && std::ranges::all_of(operands, uniform);
  std::array<Argument, 48> taken;
  std::size_t newest = 0;  // no equal stage can come before the one that makes an operand
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const bool whole = i + addresses < operands.size();
    taken[i] =
        whole ? filled(operands[i].plane, once ? Extent::vector : Extent::tile) : operands[i];
    if (const Id op = planes_[taken[i].plane].op; op != no_id)
      newest = std::max<std::size_t>(newest, op);
  }
  operands = {taken.data(), operands.size()};

  for (const Op& op : std::span(ops_).subspan(newest)) {
    if (op.action.kernel == action.kernel && op.kind == Op::Kind::pure &&
        op.action.settings == action.settings &&
        std::ranges::equal(arguments_of(op).subspan(op.results), operands)) {
      return arguments_of(op).front().plane;
    }
  }
  std::array<Argument, 16> made;
  for (std::size_t i = 0; i < results; ++i)
    made[i] = temporary(bytes, once ? Extent::vector : Extent::varying);
  add(Op::Kind::pure, action, {made.data(), results}, operands).once = once;
  return made[0].plane;
}

Id Graph::filled(Id plane, Extent extent) {
  if (planes_[plane].extent >= extent) return plane;
  const std::size_t bytes = planes_[plane].bytes;
  const Action fill{StageKind::fill, kernels(kernels::conversions).fill[bytes / 8]};
  if (extent == Extent::vector) return compute(fill, 1, bytes, {plane}, 1);
  for (const Op& op : ops_) {
    if (op.kind == Op::Kind::fill && arguments_of(op).back().plane == plane)
      return arguments_of(op).front().plane;
  }
  const Argument ends[] = {temporary(bytes, Extent::tile), plane};
  add(Op::Kind::fill, fill, {ends, 1}, {ends + 1, 1});
  return ends[0].plane;
}

void Graph::barrier() {
  for (Op& op : std::span(ops_).subspan(std::exchange(last_barrier_, ops_.size()))) {
    if (op.kind >= Op::Kind::store) op.order = static_cast<std::uint16_t>(now() - 1);
  }
}

Cost Graph::estimate_cost() {
  count_uses([](std::size_t /*op*/) {});
  const std::size_t lane_count = kernels(kernels::records).lanes;
  Cost total = 0;
  for (const Op& op : ops_) {
    if (!op.is_live || op.once) continue;
    // A plane of 64-bit numbers takes two vectors.
    const bool is_wide = op.results != 0 && planes_[arguments_of(op)[0].plane].bytes == 8;
    total += get_info(op.action.kind).get_cost(op.results, op.operands, lane_count) *
             (is_wide ? 2.F : 1.F);
  }
  return total;
}

Id Graph::operand_of(StageKind kind, Id first) const {
  const Id writer = planes_[first].op;
  if (writer == no_id || ops_[writer].action.kind != kind) return no_id;
  const Argument* arguments = &arguments_[ops_[writer].first_argument];
  return arguments->plane == first ? arguments[ops_[writer].results].plane : no_id;
}

Id Graph::result_of(StageKind kind, Id x, Id y) const {
  for (const Op& op : ops_) {
    const Argument* arguments = arguments_.begin() + op.first_argument;
    if (op.is_live && op.action.kind == kind && op.results == 1 && arguments[1] == x &&
        arguments[2] == y)
      return arguments->plane;
  }
  return no_id;
}

}  // namespace mulcast::dispatch
