// Casts of large structs and arrays. Their plans follow the text of the types, not the lengths of
// the arrays: components that recur are planned once, as a block that runs on each recurrence.
#include "dispatch/run/loops.hpp"
#include "dispatch/ir/build.hpp"
#include "dispatch/ir/passes.hpp"
#include "dispatch/lower/planes/lowering.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

namespace mulcast::dispatch {

namespace {

class LoopPlanner {
 public:
  /// The first failure goes to `status`.
  LoopPlanner(const LoweringContext& context, const ir::ArrayCast& cast, bool broadcasts,
              Status& status)
      : context_(context), cast_(cast), broadcasts_(broadcasts), status_(status) {}

  std::span<const Block> plan_blocks() {
    pair_off(0, cast_.component_count);
    return context_.arena.copy<Block>(blocks_);
  }

 private:
  /// A block holds about this many words, so that its planes fit the scratch.
  static constexpr std::size_t block_words = 32;

  /// A stretch of components that is the same on both sides, again and again.
  struct Recurrence {
    std::size_t components = 0;
    Repeat repeat{};
  };

  [[nodiscard]] std::vector<Period> periods_of(const ir::ViewReference& side,
                                               std::size_t index) const {
    if (&side == &from_ && broadcasts_) return {{1, 0, 0, limits::components}};
    std::vector<Period> periods;
    slot_of(*side.type, index, [&](const Period& period) { periods.push_back(period); });
    return periods;
  }

  /// Any array around component `index` of one side and any of the other repeat together, however
  /// they are shifted against each other: three float2 pair off with two float3. This finds the two
  /// that go on for longest.
  [[nodiscard]] Recurrence recurrence_at(std::size_t index, std::size_t end) const {
    Recurrence best;
    const std::vector<Period> sources = periods_of(from_, index);
    for (const Period& to : periods_of(to_, index)) {
      for (const Period& from : sources) {
        const std::uint64_t whole =
            std::lcm(std::lcm(std::uint64_t{to.components}, std::uint64_t{from.components}),
                     std::max<std::uint64_t>(cast_.modifiers.normalized_size, 1));
        const auto length =
            static_cast<std::size_t>(std::min({to.rest, from.rest, end - index}) / whole);
        const auto components = static_cast<std::size_t>(whole);
        const std::size_t covered = length * components;
        const std::size_t best_covered = best.repeat.length * best.components;
        if (length < 2 || covered <= block_words || covered < best_covered ||
            (covered == best_covered && components >= best.components)) {
          continue;
        }
        const auto step = [&](const ir::ViewReference& side, const Period& period) {
          return components / period.components *
                 (side.layout == Layout::planes ? period.step_planes : period.step_bytes);
        };
        best = {components, {length, step(to_, to), step(from_, from)}};
      }
    }
    return best;
  }

  /// Plans the components from `index` to `end`, in each entry of `repeats_`.
  void pair_off(std::size_t index, std::size_t end) {
    std::size_t loose = index;  // the first that is in no block yet
    std::size_t words = 0;
    while (index < end && status_.ok()) {
      const Recurrence found = recurrence_at(index, end);
      if (found.components != 0 || words >= block_words) {
        add_block(std::exchange(loose, index), index);
        words = 0;
      }
      if (found.components == 0) {
        const Slot slot = slot_of(*to_.type, index);
        const std::size_t count = std::min<std::size_t>(slot.rest, end - index);
        words += count * ((size_bytes(slot.component) + 3) / 4);
        index += count;
        continue;
      }
      repeats_.push_back(found.repeat);
      pair_off(index, index + found.components);
      repeats_.pop_back();
      loose = index += found.components * found.repeat.length;
    }
    add_block(loose, end);
  }

  /// The body runs along the longest array. With planes on a side, or no array, it runs along the
  /// elements.
  HWY_NOINLINE void add_block(std::size_t index, std::size_t end) {
    if (index == end || !status_.ok()) return;
    std::vector<Repeat> others = repeats_;
    ir::ArrayCast cast = cast_;
    cast.destination.index = 0;
    cast.source.index = 1;
    Block block{};
    if (!others.empty() && to_.layout != Layout::planes && from_.layout != Layout::planes) {
      const auto longest = std::ranges::max_element(others, {}, &Repeat::length);
      block.length = longest->length;
      cast.destination.stride_bytes = longest->to_step;
      cast.source.stride_bytes = longest->from_step;
      cast.source.layout = longest->from_step == 0 ? Layout::uniform : Layout::strided;
      others.erase(longest);
    }

    const auto body = std::make_unique<ir::Program>(ir::MemoryModel{});
    status_ = ir::build_block(cast, broadcasts_, index, end, *body);
    if (!status_.ok()) return;
    ir::optimize_program(*body);
    status_ = lower_program({*body, Planning{.isa = context_.planning.isa}, context_.purpose,
                             *cast.step, context_.analysis, context_.arena},
                            block.body);
    if (status_.ok() &&
        (block.body.scratch_bytes > scratch_bytes || block.body.bases.size() > most_block_bases)) {
      status_ =
          cast.step->fail(Error::limit, "a member of the struct needs too much scratch memory");
    }
    block.repeats = context_.arena.copy<Repeat>(others);
    if (!block.body.stages.empty()) blocks_.push_back(block);
  }

  const LoweringContext& context_;
  const ir::ArrayCast& cast_;
  const ir::ViewReference& to_ = cast_.destination;
  const ir::ViewReference& from_ = cast_.source;
  bool broadcasts_;
  Status& status_;
  std::vector<Repeat> repeats_;
  std::vector<Block> blocks_;
};

}  // namespace

void PlaneLowering::lower_array_cast(const ir::Node& node) {
  ir::ArrayCast cast = program_[node.get<ir::ArrayCastId>()];
  const auto [destination_index, source_index, scalar] = node.operands;
  // The kernel takes the indices of the destination, the indices or the scalars of the source, and
  // the run.
  std::array<Argument, 3> ports;
  ports.fill(graph_.at({base::context, 0}, 0));
  const auto make_side = [&](const ir::ViewReference& view, ir::NodeId index, Argument& port) {
    if (index != ir::no_node) port = graph_.filled(get_plane(index, 0, Component::uint32));
    return Side{Side::Kind::view, view.layout == Layout::planes, index != ir::no_node, view.index,
                view.stride_bytes};
  };
  const Side destination = make_side(cast.destination, destination_index, ports[0]);
  Side source = make_side(cast.source, source_index, ports[1]);
  Type scalar_type;
  if (scalar != ir::no_node) {
    const Component component = program_[scalar].type.component;
    ports[1] = graph_.filled(get_plane(scalar, 0, component));
    scalar_type = detail::TypeMaker::basic(Shape::of(Class::scalar, component));
    cast.source = {&scalar_type, 0, Layout::strided, scalar_type.size_bytes()};
    source = {Side::Kind::plane, false, false, 0, scalar_type.size_bytes()};
  }

  ShortList<Loop::Copy, 2> copies;
  if (program_.memory.aliasing != Aliasing::none && context_.purpose != Purpose::validate &&
      scalar == ir::no_node && cast.source.layout != Layout::uniform) {
    const ir::ArrayCast staging{
        cast.step, {cast.source.type}, cast.source, cast.component_count, {}};
    std::size_t& staging_bytes = context_.analysis.staging_bytes;
    staging_bytes = std::max(staging_bytes, cast.source.type->size_bytes() + 1);
    const Side staged{Side::Kind::staging};
    copies.push_back(
        {staged, source, LoopPlanner(context_, staging, false, status_).plan_blocks()});
    cast.source = staging.destination;
    source = staged;
  }
  copies.push_back({destination, source,
                    LoopPlanner(context_, cast, scalar != ir::no_node, status_).plan_blocks()});

  flush_writes(step_);
  Arena& arena = context_.arena;
  const auto loop =
      reinterpret_cast<std::uintptr_t>(arena.keep(Loop{arena.copy<Loop::Copy>(copies)}));
  if (!copies.back().blocks.empty())
    graph_.add(Op::Kind::effect, {StageKind::cast_in_loops, run_loop, loop}, {}, ports);
  records_.make_stale(cast.destination.index);
}

}  // namespace mulcast::dispatch
