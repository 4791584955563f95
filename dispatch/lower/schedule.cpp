#include "dispatch/lower/graph.hpp"

#include <algorithm>
#include <tuple>

namespace mulcast::dispatch {

using kernels::most_lanes;
using kernels::word_bytes;

class Scheduler {
 public:
  explicit Scheduler(Graph& graph) : graph_(graph) {}

  bool plan(const Scheduling& scheduling, Arena& arena, Pipeline& pipeline) {
    graph_.count_uses([](std::size_t /*op*/) {});
    sort();
    write_planes_in_place();
    list_bases(arena, pipeline);
    assign_scratch();
    std::size_t ports = 0;
    for (const Id id : order_) ports += graph_.arguments_of(graph_.ops_[id]).size();
    const std::span<std::uint16_t> offsets = arena.make<std::uint16_t>((ports + 7) / 8 * 8);
    pipeline.offsets = offsets;
    pipeline.isa = graph_.isa();
    pipeline.lanes = graph_.kernels(kernels::records).lanes;
    pipeline.has_loops = scheduling.has_loops;
    pipeline.may_repeat =
        scheduling.may_repeat && std::ranges::none_of(pipeline.bases, [](const Base& base) {
          return base.is_filled() && !base.is_plane();
        });
    if (!choose_tile(scheduling, pipeline)) return false;
    emit(arena, offsets, pipeline);
    return true;
  }

 private:
  /// The most elements in a tile that uses scratch. Longer tiles save little, and leave L1.
  static constexpr std::size_t longest_tile = 256;
  /// What a tile may keep in L1, unless that would leave it so short that starting its stages
  /// counts.
  static constexpr std::size_t cached_bytes = std::size_t{24} << 10U;
  static constexpr std::size_t shortest_tile = 128;

  static int phase_of(const Op& op) { return op.once ? 0 : (op.kind == Op::Kind::fill ? 1 : 2); }
  Op& op_at(std::size_t position) { return graph_.ops_[order_[position]]; }
  std::span<Argument> operands_of(const Op& op) {
    return graph_.arguments_of(op).subspan(op.results);
  }

  void sort() {
    for (std::size_t i = 0; i < graph_.ops_.size(); ++i) {
      if (graph_.ops_[i].is_live) order_.push_back(static_cast<Id>(i));
    }
    std::ranges::sort(order_, {}, [this](Id id) {
      const Op& op = graph_.ops_[id];
      return std::tuple(phase_of(op), op.order, id);
    });
  }

  /// Drops the copy of a plane to an output if the stage that makes the plane can write it there:
  /// nothing else reads the plane, and no later stage still needs what the output held.
  void write_planes_in_place() {
    std::size_t kept = 0;
    for (const Id id : order_) {
      const Op& store = graph_.ops_[id];
      if (store.kind != Op::Kind::plane_store || !redirect(store, {order_.begin(), kept})) {
        order_[kept++] = id;
      }
    }
    order_.shorten(kept);
  }

  bool redirect(const Op& store, std::span<const Id> before) {
    const Plane& out = graph_[graph_.arguments_of(store).front().plane];
    Plane& source = graph_[operands_of(store).front().plane];
    if (!source.in_scratch() || source.extent != Extent::varying || source.uses != 1) return false;
    for (auto id = before.rbegin(); id != before.rend() && *id != source.op; ++id) {
      for (const Argument operand : operands_of(graph_.ops_[*id])) {
        if (graph_[operand.plane].alias == out.alias) return false;
      }
    }
    source.port = out.port;
    return true;
  }

  /// Only those that are still in use, since the run works each one out.
  void list_bases(Arena& arena, Pipeline& pipeline) {
    for (std::size_t b = 0; b < graph_.bases_.size(); ++b) numbers_.push_back(0);
    std::size_t used = 0;
    for (const Id id : order_) {
      for (const Argument argument : graph_.arguments_of(graph_.ops_[id])) {
        const std::uint16_t base = graph_[argument.plane].port.base;
        if (base < base::first_in_memory || numbers_[base - base::first_in_memory] != 0) continue;
        numbers_[base - base::first_in_memory] = static_cast<Id>(base::first_in_memory + used++);
      }
    }
    const std::span<Base> bases = arena.make<Base>(used);
    for (std::size_t b = 0; b < numbers_.size(); ++b) {
      if (numbers_[b] == 0) continue;
      const Base& base = bases[numbers_[b] - base::first_in_memory] = graph_.bases_[b];
      pipeline.plane_bytes += base.is_plane() ? std::max(base.stride_bytes, word_bytes) : 0;
      pipeline.filled_bytes += base.is_filled() ? base.stride_bytes : 0;
      pipeline.staged_bytes += base.kind == Base::Kind::staged_out ? base.stride_bytes : 0;
    }
    pipeline.bases = bases;
  }

  /// Until `emit`, the offset of a plane in scratch counts units of one word for each element of a
  /// tile, or for a plane of one vector, of `most_lanes` elements.
  void assign_scratch() {
    for (std::size_t position = 0; position < order_.size(); ++position) {
      for (const Argument argument : graph_.arguments_of(op_at(position))) {
        graph_[argument.plane].last_use = static_cast<Id>(position);
      }
    }
    for (std::size_t position = 0; position < order_.size(); ++position) {
      const std::span<Argument> arguments = graph_.arguments_of(op_at(position));
      // Results that nothing reads share a place.
      const Plane* unread = nullptr;
      for (const Argument argument : arguments) {
        Plane& plane = graph_[argument.plane];
        if (!plane.in_scratch() || std::exchange(plane.is_placed, true)) continue;
        if (plane.uses == 0 && unread != nullptr) {
          plane.port = unread->port;
        } else {
          plane.port.offset_bytes = take(plane);
          if (plane.uses == 0) unread = &plane;
        }
      }
      for (const Argument argument : arguments) {
        const Plane& plane = graph_[argument.plane];
        // What the tiles read of a uniform must last through all of them.
        const bool is_kept = plane.extent != Extent::varying &&
                             (plane.extent == Extent::tile || !op_at(position).once);
        if (plane.in_scratch() && !is_kept && plane.last_use == position) {
          std::fill_n(units_for(plane).begin() + plane.port.offset_bytes, units_of(plane), false);
        }
      }
    }
  }

  List<bool>& units_for(const Plane& plane) {
    return plane.extent <= Extent::vector ? vectors_ : taken_;
  }

  static std::size_t units_of(const Plane& plane) {
    return (plane.bytes + word_bytes - 1) / word_bytes;
  }

  std::uint16_t take(const Plane& plane) {
    const std::size_t units = units_of(plane);
    List<bool>& taken = units_for(plane);
    std::size_t first = 0;
    for (std::size_t unit = 0; unit < first + units; ++unit) {
      if (unit == taken.size()) taken.push_back(false);
      if (taken[unit]) first = unit + 1;
    }
    std::fill_n(taken.begin() + first, units, true);
    return static_cast<std::uint16_t>(first);
  }

  /// What an element has in the planes and records that several stages take. Those stages should
  /// take turns on stretches that stay in L1.
  std::size_t revisited_bytes() {
    std::size_t bytes = 0;
    ShortList<std::size_t, 256> users;
    for (std::size_t b = 0; b < graph_.bases_.size(); ++b) users.push_back(0);
    for (const Id id : order_) {
      // The next scatter is likely to update the same lines of a table.
      if (graph_.ops_[id].action.kind == StageKind::scatter_add) bytes += 64;
      for (const Argument argument : graph_.arguments_of(graph_.ops_[id])) {
        const std::uint16_t base = graph_[argument.plane].port.base;
        if (base >= base::first_in_memory && ++users[base - base::first_in_memory] == 2)
          bytes +=
              std::min<std::size_t>(graph_.bases_[base - base::first_in_memory].stride_bytes, 128);
      }
    }
    return bytes;
  }

  bool choose_tile(const Scheduling& scheduling, Pipeline& pipeline) {
    const std::size_t vector_bytes = vectors_.size() * most_lanes * word_bytes;
    const std::size_t element_bytes = taken_.size() * word_bytes;
    const auto filled_count =
        static_cast<std::size_t>(std::ranges::count_if(pipeline.bases, &Base::is_filled));
    const std::size_t fixed_bytes =
        pipeline.address_bytes() + vector_bytes + pipeline.plane_bytes * most_lanes +
        (pipeline.staged_bytes != 0 ? filled_count * block_padding_bytes : 0);
    const std::size_t room = scheduling.has_loops ? outer_scratch_bytes : scratch_bytes;
    // Staged records need a block, and so does any output of a streamed tile, which is shorter.
    const std::size_t block_bytes = std::max(pipeline.staged_bytes, pipeline.filled_bytes / 2);
    const std::size_t fit = (room - std::min(room, fixed_bytes)) /
                            std::max<std::size_t>(element_bytes + block_bytes, 1);
    std::size_t tile = std::min(fit, longest_tile);
    if (element_bytes + pipeline.staged_bytes == 0 && !scheduling.has_loops) tile = whole_parts;
    if (const std::size_t bytes = revisited_bytes(); bytes != 0)
      tile = std::min(tile, std::max(cached_bytes / (bytes + element_bytes), shortest_tile));
    pipeline.tile = std::max(tile - tile % most_lanes, most_lanes);
    pipeline.stage_bytes = vector_bytes + element_bytes * pipeline.tile;
    pipeline.scratch_bytes = fixed_bytes + (element_bytes + pipeline.staged_bytes) * pipeline.tile;
    return pipeline.stage_bytes / word_bytes <= 0xFFFF;
  }

  /// In scratch, its offset counts words.
  [[nodiscard]] Port port_of(Argument argument, std::size_t tile) const {
    const Plane& plane = graph_[argument.plane];
    const auto [base, offset] = plane.port;
    if (!plane.in_scratch()) {
      return {base < base::first_in_memory ? base : numbers_[base - base::first_in_memory], offset};
    }
    const std::size_t words = plane.extent <= Extent::vector
                                  ? offset * most_lanes
                                  : vectors_.size() * most_lanes + offset * tile;
    return {base, static_cast<std::uint16_t>(words + argument.offset_bytes / word_bytes)};
  }

  void emit(Arena& arena, std::span<std::uint16_t> offsets, Pipeline& pipeline) {
    const std::span<kernels::Stage> stages = arena.make<kernels::Stage>(order_.size());
    const std::span<Label> labels = arena.make<Label>(order_.size());
    ShortList<Relocation, 512> relocations;
    std::uint16_t number = 0;
    for (std::size_t position = 0; position < order_.size(); ++position) {
      const Op& op = op_at(position);
      stages[position] = {op.action.kernel, number, op.action.settings};
      labels[position] = {op.action.kind, op.results, op.operands};
      for (const Argument argument : graph_.arguments_of(op)) {
        const Port port = port_of(argument, pipeline.tile);
        const Base* const base = port.base >= base::first_in_memory
                                     ? &pipeline.bases[port.base - base::first_in_memory]
                                     : nullptr;
        if (port.base != base::scratch)
          relocations.push_back(
              {number, port, base != nullptr && !base->is_staged() ? base->stride_bytes : 0});
        offsets[number++] = port.base == base::scratch ? port.offset_bytes : 0;
      }
      pipeline.once += phase_of(op) == 0 ? 1 : 0;
      pipeline.fills += phase_of(op) == 1 ? 1 : 0;
    }
    const auto moves = [](const Relocation& relocation) { return relocation.stride_bytes != 0; };
    pipeline.moving_relocation_count =
        relocations.size() - std::ranges::partition(relocations, moves).size();
    pipeline.relocations = arena.copy<Relocation>(relocations);
    pipeline.stages = stages;
    pipeline.labels = labels.data();
    pipeline.constants = arena.copy<std::uint64_t>(graph_.constants_).data();
  }

  Graph& graph_;
  ShortList<Id, 1024> order_;
  ShortList<Id, 256> numbers_;  ///< The final number of each base in memory, or 0 if it is unused.
  ShortList<bool, 256> taken_;  ///< By unit.
  ShortList<bool, 256> vectors_;  ///< The same for planes of one vector.
};

bool schedule(Graph& graph, const Scheduling& scheduling, Arena& arena, Pipeline& pipeline) {
  return Scheduler(graph).plan(scheduling, arena, pipeline);
}

}  // namespace mulcast::dispatch
