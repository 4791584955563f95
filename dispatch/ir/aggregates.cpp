// Casts with a struct, an array or an object on either side, which go in component order.
#include "dispatch/check/types.hpp"
#include "dispatch/ir/builder.hpp"

#include <algorithm>

namespace mulcast::dispatch::ir {
namespace {

/// A destination of up to this size is expanded into loads and stores.
constexpr std::size_t max_expanded_components = 64;
constexpr std::size_t max_expanded_bytes = 512;

/// The index of the first component that is a number, if there is one.
std::optional<std::size_t> find_first_number(const Type& type) {
  if (is_numeric(type.shape().component)) return 0;
  if (type.shape().kind == Class::array) return find_first_number(type.element());
  std::size_t before = 0;
  for (const Member& member : type.members()) {
    const auto inside = detail::is_one_run(member.type) && member.type.has_objects()
                            ? std::nullopt
                            : find_first_number(member.type);
    if (inside) return before + *inside;
    before += member.type.shape().components;
  }
  return std::nullopt;
}

}  // namespace

void Builder::add_aggregate_cast(const Modifiers& modifiers) {
  const Input& x = *step_->x;
  const View& out = step_->out->view();
  const Shape from = element_shape(x);
  const Shape to = shape_of(out).shape;
  CastSource source;
  std::optional<std::size_t> first = 0;
  if (from.is_numeric()) {
    source.value = read_operand(0, std::nullopt);
    if (step_->modifiers->project) source.value = add_projection(source.value);
    source.is_broadcast = from.components == 1;
  } else {
    operand_name_ = "x";
    source.view = get_reference(x.view(), x.view().buffer);
    for (std::size_t depth = x.lookups().size(); depth-- > 0;)
      source.index = read_indices(x, depth, source.index, no_node);
    if (class_cast(from, to).selection == Selection::first_number)
      first = find_first_number(x.type());
    if (!first) return fail(invalid_cast(*step_, Fault::no_conversion));
  }

  const CastDestination destination{get_reference(out, out.buffer),
                                    read_output_indices(*step_->out),
                                    to.is_numeric() ? &out : nullptr};
  if (!to.is_aggregate() ||
      (to.components <= max_expanded_components &&
       (!out.type.has_objects() || out.type.size_bytes() <= max_expanded_bytes))) {
    return add_member_casts(destination, 0, source, *first, to.components, modifiers);
  }
  NodeId scalar = no_node;
  if (source.value != no_node) {
    scalar = add_slice(source.value, 0);
    scalar = add_convert(scalar, widened(get_type(scalar).component));
  }
  program_.array_casts.push_back({step_, destination.view, source.view, to.components, modifiers});
  add_node(Opcode::cast_array, {}, {destination.index, source.index, scalar},
           static_cast<ArrayCastId>(program_.array_casts.size() - 1));
}

NodeId Builder::read_run(const CastSource& source, std::size_t first, std::size_t count) {
  if (source.is_broadcast) {
    const NodeId scalar = read_run({source.view, source.index, source.value}, 0, 1);
    return add_broadcast(scalar, ValueType::make_vector(count, get_type(scalar).component));
  }
  if (source.value != no_node) return add_slice(source.value, first, count);
  Access access{source.view, 1, 0, source.index != no_node};
  access.is_mutable = access.is_table && step_->out->indices();
  for (std::size_t i = 0; i < count; ++i, ++access.columns) {
    const Slot slot = slot_of(*source.view.type, first + i);
    if (i > 0 && (slot.component != access.slots[0].component || !is_numeric(slot.component)))
      break;
    access.slots[i] = slot;
  }
  return add_load(access, source.index);
}

NodeId Builder::read_member(const CastSource& source, std::size_t first, std::size_t count,
                            Component destination, const Modifiers& modifiers) {
  // Normalizing and octahedral encoding take a whole vector, whatever the types of its sources.
  const bool normalizes = modifiers.normalized_size != 0;
  const bool is_indivisible = normalizes || format_of(destination).encoding == Encoding::octahedral;
  NodeId value = no_node;
  for (std::size_t size = 0; size == 0 || (is_indivisible && size < count);
       size = get_type(value).size()) {
    const NodeId run = read_run(source, first + size, count - size);
    if (!converts(get_type(run).component, destination)) {
      fail(invalid_cast(*step_, Fault::no_conversion));
      return no_node;
    }
    if (size == 0) {
      value = run;
      continue;
    }
    Component common = Component::float32;
    for (const NodeId part : {value, run})
      common = normalizes ? promoted(common, get_type(part).component) : common;
    value = add_convert(value, common);
    value = add_concatenation(value, add_convert(run, common));
  }
  return value;
}

void Builder::add_member_casts(const CastDestination& destination, std::size_t destination_first,
                               const CastSource& source, std::size_t source_first,
                               std::size_t count, const Modifiers& modifiers) {
  const View* const arranged = destination.arranged;
  const auto get_slot = [&](std::size_t i) {
    i += destination_first;
    return slot_of(*destination.view.type, arranged != nullptr ? stored_index(*arranged, i) : i);
  };
  struct PendingStore {
    NodeId value;
    AccessId access;
  };
  ShortList<PendingStore, max_expanded_components> stores;
  for (std::size_t done = 0, size = 0; done < count; done += size) {
    const Slot first_slot = get_slot(done);
    size = std::min<std::size_t>(count - done, arranged != nullptr ? count : first_slot.rest);
    const NodeId value =
        read_member(source, source_first + done, size, first_slot.component, modifiers);
    if (value == no_node) return;
    size = get_type(value).size();
    if (!first_slot.present) continue;

    const bool is_table = destination.index != no_node;
    Access access{destination.view, 1, static_cast<std::uint8_t>(size), is_table, is_table};
    for (std::size_t i = 0; i < size; ++i) access.slots[i] = get_slot(done + i);
    stores.push_back(
        {add_stored_value(value, first_slot.component, modifiers), add_access(access)});
  }
  for (const auto& [value, access] : stores)
    add_node(Opcode::store, get_type(value), {value, destination.index}, access);
}

Status Builder::add_block(const ArrayCast& cast, bool is_broadcast, std::size_t first,
                          std::size_t end) {
  step_ = cast.step;
  add_member_casts({cast.destination}, first, {.view = cast.source, .is_broadcast = is_broadcast},
                   first, end - first, cast.modifiers);
  return std::move(status_);
}

}  // namespace mulcast::dispatch::ir
