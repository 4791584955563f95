// Where each component of a type or a view lies.
#pragma once

#include "dispatch/types/aggregate.hpp"

#include <mulcast/views.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace mulcast::dispatch {

/// The place of one component.
struct Slot {
  std::uint32_t offset_bytes;  ///< In a record. For a packed format, that of the word.
  std::uint32_t plane;
  Component component;
  std::uint8_t field;  ///< Which of a packed word.
  std::uint8_t rest;   ///< The components from this one to the end of its vector or matrix.
  bool present;        ///< An object in a GPU packing is not.
};

/// An array or a sequence of equal members that holds a component: `components` further on, all
/// lies a step further on.
struct Period {
  std::size_t components;
  std::size_t step_bytes;
  std::size_t step_planes;
  std::size_t rest;  ///< The components from the one that was asked for to the array's end.
};

/// The member of the struct `type` that holds component `index`.
std::size_t member_holding(const Type& type, std::size_t index);

/// Finds component `index`, and calls `visit(period)` for each `Period` around it, outermost first.
template <class Visit>
Slot slot_of(const Type& outermost, std::size_t index, const Visit& visit) {
  const Type* type = &outermost;
  std::size_t offset_bytes = 0;
  std::size_t plane = 0;
  while (const detail::Aggregate* parts = detail::TypeMaker::parts(*type)) {
    const Shape& shape = type->shape();
    if (parts->is_one_run) {
      const std::size_t step_bytes = type->size_bytes() == 0 ? 0 : size_bytes(shape.component);
      visit(Period{1, step_bytes, 1, shape.components - index});
    }
    const auto visit_repetition = [&](const detail::Aggregate::Repetition& repetition) {
      if (repetition.unit_components == 0) return;
      visit(Period{repetition.unit_components, repetition.step_bytes, repetition.step_planes,
                   repetition.end_component - index});
    };
    if (!parts->is_one_run) visit_repetition(parts->whole_repetition);
    if (shape.kind == Class::array) {
      const std::size_t each = parts->element.shape().components;
      visit(
          Period{each, type->line_bytes(), parts->element.plane_count(), shape.components - index});
      offset_bytes += index / each * type->line_bytes();
      plane += index / each * parts->element.plane_count();
      index %= each;
      type = &parts->element;
    } else {
      const std::size_t member = member_holding(*type, index);
      if (!parts->member_repetitions.empty()) visit_repetition(parts->member_repetitions[member]);
      offset_bytes += parts->members[member].offset_bytes;
      plane += parts->starts[member].plane;
      index -= parts->starts[member].component;
      type = &parts->members[member].type;
    }
  }

  const Shape& shape = type->shape();
  const std::size_t bytes = size_bytes(shape.component);
  const std::size_t row = index / shape.columns;
  std::size_t column = index % shape.columns;
  if (shape.kind == Class::vector && shape.columns <= 4) column = type->slot(column);
  if (!is_packed(shape.component)) {
    plane += index;
    offset_bytes += type->order() == Order::row_major ? row * type->line_bytes() + column * bytes
                                                      : column * type->line_bytes() + row * bytes;
  }
  return {static_cast<std::uint32_t>(offset_bytes),
          static_cast<std::uint32_t>(plane),
          shape.component,
          static_cast<std::uint8_t>(column),
          static_cast<std::uint8_t>(shape.components - index),
          type->size_bytes() != 0};
}

Slot slot_of(const Type& type, std::size_t index);

/// The shape of a view after `swizzle` and `transposed`.
Ruling shape_of(const View& view);

/// The stored component that is component `index` of a valid view after those.
std::size_t stored_index(const View& view, std::size_t index);

/// What is left of `type` without the arrays around it.
const Type& innermost(const Type& type);

/// Calls `visit(offset_bytes, plane, planes, bytes)` for each run of `planes` adjacent numbers,
/// words or objects of `bytes`, in component order. A long array with no gap is one run.
template <class Visit>
void for_each_run(const Type& type, const Visit& visit, std::size_t offset_bytes = 0,
                  std::size_t plane = 0) {
  const detail::Aggregate* parts = detail::TypeMaker::parts(type);
  if (type.size_bytes() == 0) return;
  if (detail::is_one_run(type) || (parts == nullptr && type.plane_count() == 1)) {
    visit(offset_bytes, plane, type.plane_count(), size_bytes(type.shape().component));
  } else if (parts == nullptr) {
    for (std::size_t c = 0; c < type.shape().components; ++c) {
      visit(offset_bytes + slot_of(type, c).offset_bytes, plane + c, std::size_t{1},
            size_bytes(type.shape().component));
    }
  } else if (type.shape().kind == Class::array) {
    for (std::size_t i = 0; i < parts->length; ++i) {
      for_each_run(parts->element, visit, offset_bytes + i * type.line_bytes(),
                   plane + i * parts->element.plane_count());
    }
  } else {
    for (std::size_t m = 0; m < parts->members.size(); ++m) {
      for_each_run(parts->members[m].type, visit, offset_bytes + parts->members[m].offset_bytes,
                   plane + parts->starts[m].plane);
    }
  }
}

/// The same for only the components that a view's swizzle names, each of them once.
template <class Visit>
void for_each_run(const View& view, const Visit& visit) {
  const Swizzle& swizzle = view.arrangement.swizzle;
  if (swizzle.count == 0 || shape_of(view).fault != Fault::none) {
    return for_each_run(view.type, visit);
  }
  unsigned seen = 0;
  for (int i = 0; i < swizzle.count; ++i) {
    const Slot slot = slot_of(view.type, swizzle.picks[i]);
    if ((seen >> slot.plane & 1U) != 0) continue;
    seen |= 1U << slot.plane;
    visit(std::size_t{slot.offset_bytes}, std::size_t{slot.plane}, std::size_t{1},
          size_bytes(slot.component));
  }
}

}  // namespace mulcast::dispatch
