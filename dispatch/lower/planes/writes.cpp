// Lowers stores and bounds.
#include "dispatch/lower/packed.hpp"
#include "dispatch/lower/planes/lowering.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

Status make_partial_write_error(Heading heading) {
  return heading.fail(
      Error::type, "the word of a packed format is written whole, but a field of one is left out");
}

}  // namespace

Id get_extremum_address(Graph& graph, std::size_t index) {
  return graph.at({base::extremes, static_cast<std::uint16_t>(index * sizeof(kernels::Extremes))},
                  0);
}

void PlaneLowering::flush_writes(Heading heading) {
  if (!records_.barrier() && !context_.planning.is_empty) fail(make_partial_write_error(heading));
}

void PlaneLowering::lower_store(const ir::Node& node) {
  if (context_.purpose == Purpose::compute && lower_hierarchy(node)) return;
  const ir::Access& access = program_.get_access(node);
  Value value = values_[node.operands[0]];
  write(access, get_entry(access, node.operands[1]), value.all());
}

/// A product with a `parent`, as a stage that goes element by element. False if there is none for
/// its types, so that tiles must end wherever a parent lies inside them.
bool PlaneLowering::lower_hierarchy(const ir::Node& store) {
  const std::optional<HierarchyKernel> hierarchy =
      find_hierarchy_kernel(program_, store, context_.planning.isa);
  if (!hierarchy) return false;
  for (IndexRule& rule : context_.analysis.rules) {
    if (rule.heading.number == store.step.number && rule.kind == Lookup::Kind::parent) {
      rule.orders_reads = false;
      rule.orders_writes = true;
    }
  }
  const ir::Access& out = program_.get_access(store);
  const std::span<const Slot> slots = out.get_slots();
  std::array<Argument, ir::max_component_count> words;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    words[slots[i].offset_bytes / kernels::word_bytes] =
        graph_.filled(get_plane(hierarchy->local, i, Component::float32));
  }
  const std::size_t record_bytes = slots.size() * kernels::word_bytes;
  const Argument records = graph_.temporary(record_bytes);
  graph_.add(Op::Kind::pure, records_.collect(slots.size()), {&records, 1},
             {words.data(), slots.size()});
  const Id parents = graph_.filled(get_plane(hierarchy->parents, 0, Component::int32));
  const Argument ports[] = {records_.write_in_place(locate(out, slots[0], {}), record_bytes),
                            records, parents};
  graph_.add(Op::Kind::effect, hierarchy->action, {}, ports);
  return true;
}

void PlaneLowering::lower_bounds(const ir::Node& node) {
  if (context_.purpose != Purpose::compute) return;
  const Component component = node.type.component;
  const std::size_t kind =
      component == Component::float64 ? 3 : static_cast<std::size_t>(component);
  const Action action{StageKind::extend_bounds, graph_.kernels(kernels::arithmetic).extend[kind]};
  Value value = get_operand(node, 0);
  std::size_t extremum = node.get<ir::BoundsTarget>().first_extremum;
  for (const Number number : value.all()) {
    const Argument ports[] = {get_extremum_address(graph_, extremum++),
                              graph_.filled(number.plane)};
    graph_.add(Op::Kind::effect, action, {}, ports);
  }
}

void PlaneLowering::store_bounds(const ir::Node& node) {
  const auto [low, high, first_extremum] = node.get<ir::BoundsTarget>();
  for (const ir::AccessId target : {low, high}) {
    const ir::Access& access = program_[target];
    Value value{access.rows, access.columns, {}};
    for (std::size_t i = 0; i < value.all().size(); ++i) {
      const Coding coding = field_of(access.slots[i]).coding;
      const Action action{StageKind::read_extremum, kernels::read_extremum,
                          kernels::ExtremumFormat{node.type.component, coding.encoding, coding.bits,
                                                  target == high}};
      // The output takes the upper-left block.
      const std::size_t index = i / access.columns * node.type.columns + i % access.columns;
      const Id extremum = get_extremum_address(graph_, first_extremum + index);
      value.numbers[i] =
          Number::whole(graph_.compute(action, 1, 8, {extremum}, 1), Component::float64);
    }
    write(access, {}, value.all());
  }
}

/// Type casts `numbers` into the slots of `access`, which belong to one value.
void PlaneLowering::write(const ir::Access& access, const TableEntry& entry,
                          std::span<Number> numbers) {
  const std::span<const Slot> slots = access.get_slots();
  const Component component = slots.front().component;
  const Format& format = format_of(component);
  if (format.encoding == Encoding::octahedral)
    return write_octahedral(locate(access, slots.front(), entry), slots, numbers);
  if (format.encoding == Encoding::object) {
    MemoryLocation location = locate(access, slots.front(), entry);
    for (const Number word : numbers) {
      records_.write(std::exchange(location, location.plus(kernels::word_bytes)),
                     {Number::whole(word.plane, Component::uint32), raw_word, 0, true});
    }
    return;
  }

  // Those that change are converted together, so that the fields of a word share a stage.
  ShortList<Number, 16> changed;
  const auto is_copied = [&](std::size_t i) {
    return !numbers[i].is_implied() && keeps_bits(numbers[i].coding, field_of(slots[i]).coding);
  };
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!is_copied(i)) changed.push_back(numbers[i]);
  }
  const bool takes_words = format.bytes >= 4 && !is_packed(component);
  if (takes_words) convert(graph_, changed, component);
  if (!takes_words) widen(graph_, changed);

  const std::size_t packed_bytes = is_packed(component) ? format.bytes : 0;
  for (std::size_t i = 0, next = 0; i < slots.size(); ++i) {
    const auto [coding, shift] = field_of(slots[i]);
    Part part{is_copied(i) ? numbers[i] : changed[next++], coding, shift,
              is_copied(i) || takes_words};
    if (takes_words && part.number.is_implied())
      part.number = Number::whole(plane_of(graph_, part.number, component), component);
    records_.write(locate(access, slots[i], entry), part, packed_bytes);
  }
  const auto used = static_cast<std::uint8_t>(format.field_bits[0] + format.field_bits[1] +
                                              format.field_bits[2] + format.field_bits[3]);
  if (used < 8 * packed_bytes) {
    const Coding spare{Encoding::unsigned_integer,
                       static_cast<std::uint8_t>(8 * packed_bytes - used)};
    records_.write(locate(access, slots.front(), entry),
                   {Number::implied(false), spare, used, true}, packed_bytes);
  }
}

void PlaneLowering::write_octahedral(const MemoryLocation& location, std::span<const Slot> slots,
                                     std::span<Number> numbers) {
  if (slots.size() != 3) return fail(make_partial_write_error(step_));
  const Coding word = Coding::of(slots.front().component);
  std::array<Number, 3> xyz{};
  bool is_copy = true;
  for (std::size_t i = 0; i < 3; ++i) {
    xyz[slots[i].field] = numbers[i];
    is_copy = is_copy && numbers[i].coding == word && numbers[i].other == slots[i].field &&
              numbers[i].plane == numbers[0].plane && numbers[i].shift == numbers[0].shift;
  }
  if (is_copy) return records_.write(location, {xyz[0], word, 0, true});

  convert(graph_, xyz, Component::float32);
  const auto plane = [&](std::size_t i) { return plane_of(graph_, xyz[i], Component::float32); };
  const Id uv =
      graph_.compute({StageKind::fold_octahedron, graph_.kernels(kernels::fields).fold_octahedron},
                     2, 4, {plane(0), plane(1), plane(2)});
  const Coding half{Encoding::snorm, static_cast<std::uint8_t>(word.bits / 2)};
  records_.write(location, {Number::whole(uv, Component::float32), half, 0, false});
  records_.write(location, {Number::whole(static_cast<Id>(uv + 1), Component::float32), half,
                            half.bits, false});
}

}  // namespace mulcast::dispatch
