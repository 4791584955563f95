// The stages of a pipeline while it is being planned, with the planes that pass between them. A
// plane is written once, so equal stages on equal planes are merged, and unused ones are dropped.
#pragma once

#include "dispatch/list.hpp"
#include "dispatch/lower/costs.hpp"
#include "dispatch/run/arena.hpp"
#include "dispatch/run/plan.hpp"
#include "kernels/planes/planes.hpp"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace mulcast::dispatch {

/// The number of a plane.
using Id = std::uint16_t;
inline constexpr Id no_id = 0xFFFF;

/// How much of a plane holds numbers. All but `varying` are the same for every element.
enum class Extent : std::uint8_t { one, vector, tile, varying };

struct Plane {
  /// In scratch until the plan is finished, unless its base says otherwise.
  Port port;
  Id op;                ///< The one that writes it, if any does.
  std::uint16_t bytes;  ///< For each element.
  /// Memory with equal numbers here may be the same memory. 0 is none.
  std::uint16_t alias;
  std::uint16_t uses;
  std::uint16_t last_use;
  Extent extent;
  bool is_placed;

  [[nodiscard]] bool in_scratch() const { return port.base == base::scratch; }
};

/// A plane, or an address some way into it.
struct Argument {
  Id plane;
  std::uint16_t offset_bytes;

  Argument() = default;
  Argument(Id whole, std::size_t offset = 0)
      : plane(whole), offset_bytes(static_cast<std::uint16_t>(offset)) {}
  friend bool operator==(Argument, Argument) = default;
};

using Arguments = std::span<const Argument>;

struct Action {
  StageKind kind;
  kernels::Kernel kernel;
  kernels::Settings settings{};
};

struct Op {
  enum class Kind : std::uint8_t {
    pure,
    load,         ///< Pure too, but placed where its first word was asked for.
    fill,         ///< Spreads a uniform over a tile.
    effect,       ///< Kept even if nothing reads its results.
    store,        ///< An effect that comes after all else up to the next barrier.
    plane_store,  ///< A store that only copies a plane, which its writer may do instead.
  };

  Action action;
  std::uint16_t first_argument;
  std::uint16_t order;
  std::uint8_t results;
  std::uint8_t operands;
  Kind kind;
  bool once;
  bool is_live;
};

class Graph {
 public:
  explicit Graph(Isa isa);

  [[nodiscard]] Isa isa() const { return isa_; }
  template <class Table>
  [[nodiscard]] const Table& kernels(const kernels::PerIsa<Table>& tables) const {
    return for_isa(tables, isa_);
  }

  Plane& operator[](Id plane) { return planes_[plane]; }
  [[nodiscard]] bool is_uniform(Id plane) const { return planes_[plane].extent != Extent::varying; }

  /// A plane that is yet to be written.
  Id temporary(std::size_t bytes, Extent extent = Extent::varying);
  /// A number or an address in the caller's memory, or from one of the first bases on.
  Id in_memory(Base base, std::size_t bytes, Extent extent, std::uint16_t alias = 0);
  Id at(Port port, std::size_t bytes);
  /// `value` as a `component` of 4 or 8 bytes.
  Id constant(double value, Component component);
  Port port_of(Base base);

  /// Adds a pure stage with `results` new planes of `bytes`, and returns the first. Of the last
  /// `addresses` operands, the kernel takes only the address or the first number.
  Id compute(const Action& action, std::size_t results, std::size_t bytes, Arguments operands,
             std::size_t addresses = 0);
  Id compute(const Action& action, std::size_t results, std::size_t bytes,
             std::initializer_list<Argument> operands, std::size_t addresses = 0) {
    return compute(action, results, bytes, Arguments(operands.begin(), operands.size()), addresses);
  }

  /// Adds a stage that writes `results`, which exist already. All its operands are taken as they
  /// are.
  Op& add(Op::Kind kind, const Action& action, Arguments results, Arguments operands);

  /// `plane`, or if it is uniform a plane that holds it as far as `extent`.
  Id filled(Id plane, Extent extent = Extent::tile);

  /// The `order` of a load that must come before the next stage.
  [[nodiscard]] std::uint16_t now() const { return static_cast<std::uint16_t>(2 * ops_.size()); }
  /// Puts the stores that were added since the last barrier after all stages so far.
  void barrier();

  /// The operand of the stage of `kind` whose results are `first` and the next, if there is
  /// one.
  [[nodiscard]] Id operand_of(StageKind kind, Id first) const;

  /// The result of the needed stage of `kind` on these two planes, if there is one.
  [[nodiscard]] Id result_of(StageKind kind, Id x, Id y) const;
  /// Drops the stage that writes `plane`, so that another can.
  void drop_writer(Id plane) { ops_[planes_[plane].op].results = 0; }

  /// Counts the uses of each plane by the stages that have an effect, directly or not. `also(op)`
  /// is called before each, last first, to count the uses by loads that are not stages yet.
  template <class Also>
  void count_uses(const Also& also);

  /// The cost of the stages that run on each tile and have an effect, directly or not.
  [[nodiscard]] Cost estimate_cost();

  /// Whether the pass has outgrown the numbers of its planes, stages or bases.
  [[nodiscard]] bool is_full() const {
    return planes_.size() > 60000 || arguments_.size() > 60000 || ops_.size() > 30000;
  }

 private:
  friend class Scheduler;

  [[nodiscard]] std::span<Argument> arguments_of(const Op& op) {
    return {arguments_.begin() + op.first_argument, std::size_t{op.results} + op.operands};
  }

  Isa isa_;
  ShortList<Plane, 2048> planes_;
  ShortList<Op, 1024> ops_;
  ShortList<Argument, 4096> arguments_;
  ShortList<Base, 256> bases_;
  ShortList<std::uint64_t, 8> constants_;
  std::size_t last_barrier_ = 0;
};

template <class Also>
void Graph::count_uses(const Also& also) {
  for (Plane& plane : planes_) plane.uses = 0;
  for (std::size_t i = ops_.size(); i-- > 0;) {
    also(i);
    Op& op = ops_[i];
    const std::span<Argument> arguments = arguments_of(op);
    op.is_live = op.kind >= Op::Kind::effect || op.kind == Op::Kind::load;
    for (const Argument result : arguments.first(op.results)) {
      op.is_live = op.is_live || planes_[result.plane].uses > 0;
    }
    if (!op.is_live) continue;
    for (const Argument operand : arguments.subspan(op.results)) ++planes_[operand.plane].uses;
  }
}

/// What `schedule` needs to know of the pass.
struct Scheduling {
  bool has_loops = false;
  bool may_repeat = false;
};

/// Orders the stages that are needed, gives their planes places in scratch, and chooses the tile.
/// False if no tile fits the ports.
bool schedule(Graph& graph, const Scheduling& scheduling, Arena& arena, Pipeline& pipeline);

}  // namespace mulcast::dispatch
