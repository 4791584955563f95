#include "tests/passes/attributes.hpp"

#include <algorithm>

namespace mulcast::test {
namespace {

/// Up to here an interleaved buffer takes further attributes.
constexpr std::size_t full_record_bytes = 320;

std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

Scene empty_scene(const Recipe& recipe, const Needs* needs, Random& values) {
  const std::size_t count = needs == nullptr ? 1
                                             : round_up(std::max(recipe.count, needs->least_count),
                                                        needs->count_multiple);
  return {.memory = Memory(recipe.side, values.one_in(3) ? values.below(64) : 0), .count = count};
}

std::vector<std::size_t> choose_component_widths(Random& choices) {
  std::vector<std::size_t> all_widths = {1, 2, 4, 8};
  if (choices.one_in(3)) return all_widths;
  std::vector<std::size_t> widths = {choices.pick(all_widths)};
  if (choices.one_in(2)) widths.push_back(choices.pick(all_widths));
  return widths;
}

Component choose_component(std::size_t width_bytes, Random& choices) {
  if (width_bytes == 4 && choices.one_in(2)) return Component::float32;
  for (;;) {
    const Component component = choices.pick(all_numbers);
    if (size_bytes(component) == width_bytes) return component;
  }
}

}  // namespace

bool has_size(const Type& type, const Size& size) {
  const Shape& shape = type.shape();
  return shape.kind == size.kind && shape.rows == size.rows && shape.columns == size.columns;
}

Attributes::Attributes(const Recipe& recipe, const Needs* needs)
    : choices(recipe.seed),
      values(~recipe.values_seed),
      scene(empty_scene(recipe, needs, values)),
      has_dense_wrappers(choices.one_in(2)),
      only_floats_(choices.one_in(4)),
      component_widths_(choose_component_widths(choices)),
      prefers_planes_(choices.one_in(3)),
      aligned_(!choices.one_in(4)),
      has_gaps_(choices.one_in(2)) {
  for (std::size_t i = 0; i < found.record_bytes.size(); ++i) {
    const std::size_t size =
        needs == nullptr ? full_record_bytes : std::max<std::size_t>(needs->record_bytes[i], 1);
    scene.memory.add_records(scene.count, size, round_up(size, aligned_ ? 4 : 1) + gap_bytes());
  }
}

std::size_t Attributes::gap_bytes() {
  if (!has_gaps_ || choices.one_in(2)) return 0;
  return aligned_ ? 4 * choices.between(1, 5) : choices.between(1, 19);
}

Type Attributes::type_for(const Size& size, bool may_be_packed) {
  if (!only_floats_ && may_be_packed && choices.one_in(3)) {
    Type format = choices.pick(gpu_vectors());
    if (has_size(format, size)) return format;
  }
  const bool is_float = only_floats_ || choices.one_in(4);
  const Component component =
      is_float ? Component::float32 : choose_component(choices.pick(component_widths_), choices);
  Type tight = size.of(component, choices.pick(both_orders));
  if (size.kind != Class::matrix || !choices.one_in(6)) return tight;
  return *Type::basic(tight.shape(), tight.order(), tight.line_bytes() + tight.alignment_bytes());
}

Attribute Attributes::filled(const Type& type, std::size_t buffer, std::size_t offset_bytes) {
  Attribute attribute{scene.memory.view(type, buffer, offset_bytes),
                      {buffer, offset_bytes, type.size_bytes()}};
  fill(attribute.view, values);
  return attribute;
}

Attribute Attributes::add(const Type& type, bool is_output) {
  const std::size_t buffer = choices.one_in(4) ? 2 : static_cast<std::size_t>(is_output);
  std::size_t& used = found.record_bytes[buffer];
  const std::size_t offset = round_up(used + gap_bytes(), aligned_ ? type.alignment_bytes() : 1);
  if (prefers_planes_ || choices.one_in(4) || offset + type.size_bytes() > full_record_bytes) {
    return batches_.emplace_back(add_alone(type, scene.count));
  }
  used = offset + type.size_bytes();
  return batches_.emplace_back(filled(type, buffer, offset));
}

Attribute Attributes::add_alone(const Type& type, std::size_t count) {
  Memory& memory = scene.memory;
  if (prefers_planes_ ? !choices.one_in(5) : choices.one_in(3)) {
    return filled(type, memory.add_planes(count, type), 0);
  }
  return filled(type,
                memory.add_records(count, type.size_bytes(), type.stride_bytes() + gap_bytes()), 0);
}

Attribute Attributes::add_uniform(const Type& type) {
  return filled(type, scene.memory.add_uniform(type.size_bytes()), 0);
}

std::optional<Attribute> Attributes::earlier(const Size& size) {
  std::vector<Attribute> fitting;
  for (const Attribute& batch : batches_) {
    if (has_size(batch.view.type, size)) fitting.push_back(batch);
  }
  if (fitting.empty()) return std::nullopt;
  return choices.pick(fitting);
}

std::optional<Attribute> Attributes::over(const Type& type, std::optional<Place> start) {
  if (batches_.empty()) return std::nullopt;
  Place place = start ? *start : choices.pick(batches_).place;
  const Region& region = scene.memory.regions()[place.buffer];
  if (region.buffer.layout == Layout::planes) {
    const bool fits = type.plane_count() == region.buffer.plane_count &&
                      size_bytes(type.shape().component) == region.element_bytes;
    if (!fits) return std::nullopt;
  } else {
    if (!start && choices.one_in(2)) place.offset_bytes += aligned_ ? 4 : choices.between(1, 7);
    place.size_bytes = type.size_bytes();
    const bool interleaved = place.buffer < found.record_bytes.size();
    const std::size_t room = interleaved ? found.record_bytes[place.buffer] : region.element_bytes;
    if (place.offset_bytes + place.size_bytes > room) return std::nullopt;
  }
  return Attribute{scene.memory.view(type, place.buffer, place.offset_bytes), place};
}

}  // namespace mulcast::test
