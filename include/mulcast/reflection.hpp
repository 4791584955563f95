// Describes any aggregate, with the names of its members, where the compiler has C++26 reflection.
// Include it before the first call that is given such a type. Nothing else in the library needs it.
#pragma once

#include <mulcast/describe.hpp>

#if defined(__cpp_impl_reflection) && __has_include(<meta>)
#define MULCAST_HAS_REFLECTION 1

#include <cstddef>
#include <cstdint>
#include <meta>
#include <new>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

namespace mulcast {
namespace detail {

struct ReflectedMember {
  std::meta::info member;
  /// From the start of the most derived class.
  std::size_t offset_bytes;
};

/// Returns the data members of `type`, after those of its bases.
consteval std::vector<ReflectedMember> list_reflected_members(std::meta::info type,
                                                              std::size_t offset_bytes = 0) {
  const auto context = std::meta::access_context::unchecked();
  const auto get_offset = [&](std::meta::info part) {
    return offset_bytes + static_cast<std::size_t>(std::meta::offset_of(part).bytes);
  };
  std::vector<ReflectedMember> members;
  for (const std::meta::info base : std::meta::bases_of(type, context)) {
    members.append_range(list_reflected_members(std::meta::type_of(base), get_offset(base)));
  }
  for (const std::meta::info member : std::meta::nonstatic_data_members_of(type, context)) {
    members.push_back({member, get_offset(member)});
  }
  return members;
}

template <class T, std::size_t Index>
inline constexpr ReflectedMember reflected_member = {
    list_reflected_members(^^T)[Index].member, list_reflected_members (^^T)[Index].offset_bytes};

template <class T, std::size_t Index>
using ReflectedField =
    typename[:std::meta::remove_cv(std::meta::type_of(reflected_member<T, Index>.member)):];

template <class T>
using ReflectedIndices = std::make_index_sequence<list_reflected_members(^^T).size()>;

template <class T, std::size_t... Indices>
consteval bool has_described_members(std::index_sequence<Indices...> /*indices*/) {
  return sizeof...(Indices) > 0 &&
         ((Described<ReflectedField<T, Indices>> &&
           std::meta::has_identifier(reflected_member<T, Indices>.member) &&
           !std::meta::is_bit_field(reflected_member<T, Indices>.member)) &&
          ...);
}

/// The library's own values and ranges are aggregates too, but have a meaning already.
template <class T>
concept ReflectableAggregate =
    std::is_class_v<T> && std::is_aggregate_v<T> && !Numeric<T> && !std::ranges::range<T> &&
    has_described_members<T>(ReflectedIndices<T>());

template <class T, class Indices = ReflectedIndices<T>>
struct ReflectedMembers;

template <class T, std::size_t... Indices>
struct ReflectedMembers<T, std::index_sequence<Indices...>> {
  static constexpr Shape shape = {Class::structure, Describe<ReflectedField<T, 0>>::shape.component,
                                  1, 1,
                                  (Describe<ReflectedField<T, Indices>>::shape.components + ...)};

  template <class Whole>
  static const Type& type_in() {
    return kept_type([]() -> Result<Type> {
#if __cpp_exceptions
      try {
        return make_type(sizeof(Whole));
      } catch (const std::bad_alloc&) {  // A long name is allocated.
        return Status(Error::memory, "out of memory");
      }
#else
      return make_type(sizeof(Whole));
#endif
    });
  }

 private:
  static Result<Type> make_type(std::size_t stride_bytes) {
    const Member members[] = {make_member<Indices>()...};
    return Type::structure(members, stride_bytes);
  }

  template <std::size_t Index>
  static Member make_member() {
    constexpr const char* name =
        std::define_static_string(std::meta::identifier_of(reflected_member<T, Index>.member));
    constexpr std::size_t offset_bytes = reflected_member<T, Index>.offset_bytes;
    return {name, mulcast::type_of<ReflectedField<T, Index>>(), offset_bytes};
  }
};

}  // namespace detail

template <detail::ReflectableAggregate T>
struct Describe<T> : detail::ReflectedMembers<T> {};

}  // namespace mulcast

#else
#define MULCAST_HAS_REFLECTION 0
#endif
