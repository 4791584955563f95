// What the files that call mulcast share. No other file includes a header of the library.
#pragma once

#include <mulcast/batch.hpp>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "bench/component.hpp"
#include "bench/entries.hpp"

namespace bench {

namespace mc = mulcast;

inline constexpr mc::Options serial{.threads = 1};

inline mc::Options serial_on(mc::Isa isa) { return {.isa = isa, .threads = 1}; }

/// The value, or else the error as an exception, which fails the case.
template <class T>
T checked(mc::Result<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().message());
  return std::move(*result);
}

inline mc::Component library_component(Component component) {
  if (component == Component::float16) return mc::Component::float16;
  std::size_t index = 0;
  while (std::string_view(mc::formats[index].name) != name_of(component)) ++index;
  return static_cast<mc::Component>(index);
}

/// Enters the square of `matrix` as `name`. It is the unit for the cost of a call.
void enter_inline_product(Field& field, const char* name, const mc::float4x4* matrix);

}  // namespace bench
