// Lowers the nodes that read memory, directly or through indices.
#include "dispatch/ir/passes.hpp"
#include "dispatch/lower/planes/lowering.hpp"

#include <algorithm>

namespace mulcast::dispatch {

MemoryLocation PlaneLowering::locate(const ir::Access& access, const Slot& slot,
                                     const TableEntry& entry) {
  return records_.locate(access.view, slot, entry);
}

TableEntry PlaneLowering::get_entry(const ir::Access& access, ir::NodeId index) {
  if (index == ir::no_node) return {};
  TableEntry entry{values_[index].numbers[0], no_id, access.is_parent};
  if (entry.index.is_implied())
    entry.index = Number::whole(get_plane(index, 0, Component::uint32), Component::uint32);
  // The entry may have changed, so even under a uniform index each element must load it again.
  if (access.is_mutable) entry.index.plane = records_.varying(in_words(graph_, entry.index).plane);
  return entry;
}

Value PlaneLowering::read(const ir::Access& access, const TableEntry& entry) {
  Value value{access.rows, access.columns, {}};
  const Slot& first = access.slots[0];
  const std::size_t bytes = size_bytes(first.component);
  if (!is_numeric(first.component)) {
    value.columns = static_cast<int>(bytes / kernels::word_bytes);
    std::int64_t offset_bytes = 0;
    for (Number& word : value.all()) {
      word = first.present
                 ? records_.read(locate(access, first, entry).plus(offset_bytes), {raw_word, 0},
                                 kernels::word_bytes)
                 : Number::whole(graph_.constant(0, Component::uint32), Component::uint32);
      offset_bytes += kernels::word_bytes;
    }
    return value;
  }
  for (std::size_t i = 0; i < value.all().size(); ++i) {
    const Slot& slot = access.slots[i];
    Number& number = value.numbers[i];
    number = records_.read(locate(access, slot, entry), field_of(slot), bytes);
    if (number.coding.encoding == Encoding::octahedral) number.other = slot.field;
  }
  return value;
}

Value PlaneLowering::lower_gather(const ir::Node& node) {
  Value value = values_[node.operands[0]];
  for (Number& number : value.all()) number = read(program_.get_access(node), {number}).numbers[0];
  return value;
}

Value PlaneLowering::lower_blend(const ir::Node& node) {
  const ir::Access& table = program_.get_access(node);
  const Component component = node.type.component;
  const Value indices = values_[node.operands[0]];
  const Value weights = get_operand(node, 1);
  // A float weight of 0 leads the address of its entry to zeros. Other entries are masked.
  const bool is_float = component == Component::float32;
  Value sum{};
  if (is_float && blend_entries(table, indices, weights, sum)) return sum;
  for (int k = 0; k < weights.columns; ++k) {
    const Number weight = weights.at(0, k);
    Value entry = read(table, {indices.at(0, k), is_float ? weight.plane : no_id});
    convert(graph_, entry.all(), component);
    if (!is_float) entry = mask(entry, weight, component);
    Value factors = entry;
    std::ranges::fill(factors.all(), weight);
    sum = k == 0 ? scale(weight, entry, component) : multiply_add(entry, factors, sum, component);
  }
  return sum;
}

/// Sums entries where they lie. False unless they are four or more floats with no gap.
bool PlaneLowering::blend_entries(const ir::Access& table, const Value& indices,
                                  const Value& weights, Value& sum) {
  const std::span<const Slot> slots = table.get_slots();
  const auto get_word = [](const Slot& slot) { return slot.offset_bytes / kernels::word_bytes; };
  unsigned words_present = 0;
  for (const Slot& slot : slots) {
    if (slot.offset_bytes % kernels::word_bytes != 0 || get_word(slot) >= slots.size())
      return false;
    words_present |= 1U << get_word(slot);
  }
  if (slots[0].component != Component::float32 || slots.size() < 4 ||
      table.view.layout == Layout::planes || words_present != (1U << slots.size()) - 1) {
    return false;
  }
  const Slot& first_slot = *std::ranges::find(slots, 0U, &Slot::offset_bytes);
  const auto influence_count = static_cast<std::size_t>(weights.columns);
  std::array<Argument, 2 * Lookup::max_width> operands;
  for (std::size_t k = 0; k < influence_count; ++k) {
    const Id weight = weights.numbers[k].plane;
    operands[2 * k] = locate(table, first_slot, {indices.numbers[k], weight}).addresses;
    operands[2 * k + 1] = weight;
  }
  std::array<Id, ir::max_component_count> planes_by_word{};
  // The remainder after the last four words is summed together with the words before it.
  for (std::size_t done = 0; done < slots.size();) {
    const std::size_t word_count = done == 0 ? slots.size() / 4 * 4 : 4;
    const std::size_t first = done == 0 ? 0 : slots.size() - 4;
    const Action action{StageKind::blend,
                        graph_.kernels(kernels::lookups)
                            .blend[word_count / 4 - 1][influence_count > 4 ? 0 : influence_count],
                        kernels::Blending{influence_count, first * kernels::word_bytes}};
    const Id planes = graph_.compute(action, word_count, 4, {operands.data(), 2 * influence_count});
    for (; done < first + word_count; ++done)
      planes_by_word[done] = static_cast<Id>(planes + done - first);
  }
  sum = {table.rows, table.columns, {}};
  for (std::size_t i = 0; i < slots.size(); ++i)
    sum.numbers[i] = Number::whole(planes_by_word[get_word(slots[i])], Component::float32);
  return true;
}

Value PlaneLowering::lower_repeat_index(const ir::Node& node) {
  const IndexRule& rule = program_[node.get<ir::Repetition>().rule];
  const kernels::Lookups& lookups = graph_.kernels(kernels::lookups);
  const auto as_value = [](Id plane) {
    return Value{1, 1, {Number::whole(plane, Component::uint32)}};
  };
  const auto get_count = [this](std::uint16_t view) {
    return graph_.in_memory({view, Base::Kind::count, false, 0, 0, 0}, 0, Extent::one);
  };
  if (rule.kind == Lookup::Kind::repeated_evenly) {
    const Argument ports[] = {graph_.temporary(4), get_count(rule.indices)};
    graph_.add(Op::Kind::pure, {StageKind::count_up, lookups.count_up}, {ports, 1}, {ports + 1, 1});
    return as_value(ports[0].plane);
  }
  const ir::Access& counts = program_[node.get<ir::Repetition>().counts];
  const Placement anchor = program_.memory.locate(counts.view, counts.slots[0]);
  const Base base{anchor.view, Base::Kind::anywhere, true, anchor.plane, anchor.offset_bytes, 0};
  const kernels::Spreading spreading{
      counts.view.layout == Layout::planes ? rule.index_bytes : counts.view.stride_bytes,
      rule.index_bytes, rule.kind == Lookup::Kind::segmented ? 1U : 0U};
  // The stage changes its cursor, so that is no value that another stage could share.
  const Argument ports[] = {graph_.temporary(4), graph_.temporary(4, Extent::vector),
                            graph_.in_memory(base, 0, Extent::one), get_count(rule.entries)};
  graph_.add(Op::Kind::pure, {StageKind::reset_cursor, lookups.reset_cursor}, {ports + 1, 1}, {})
      .once = true;
  graph_.add(Op::Kind::pure, {StageKind::spread_entries, lookups.spread, spreading}, {ports, 1},
             {ports + 1, 3});
  return as_value(ports[0].plane);
}

/// Finds the largest of the indices whose weight is not 0.
void PlaneLowering::lower_index_check(const ir::Node& node) {
  const IndexRule& rule = program_[node.get<ir::RuleId>()];
  if (context_.purpose != Purpose::validate || rule.kind != Lookup::Kind::indexed) return;
  const Id extremum = get_extremum_address(graph_, ir::find_rule(context_.analysis.rules, rule));
  const auto [indices, weights, unused] = node.operands;
  for (std::size_t k = 0; k < node.type.size(); ++k) {
    Number index = values_[indices].numbers[k];
    if (index.is_implied())
      index = Number::whole(get_plane(indices, k, Component::uint32), Component::uint32);
    index = in_words(graph_, index);
    Id weight = graph_.constant(1, Component::float32);
    if (weights != ir::no_node) {
      const bool is_double = program_[weights].type.component == Component::float64;
      weight = get_plane(weights, k, is_double ? Component::bool32 : Component::float32);
    }
    const Argument ports[] = {extremum, graph_.filled(index.plane), graph_.filled(weight)};
    const kernels::Location location{0, index.shift, ~0U >> (32U - index.coding.bits)};
    graph_.add(
        Op::Kind::effect,
        {StageKind::find_max_index, graph_.kernels(kernels::lookups).find_max_index, location}, {},
        ports);
  }
}

}  // namespace mulcast::dispatch
