// Assertions that the tests of types, units, parameters and resources share.
#pragma once

#include <doctest/doctest.h>
#include <mulcast/buffer_writer.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mulcast::test {

inline void check_failure(const Status& status, Error error, std::string_view words) {
  INFO("message: ", status.message(), "; wanted in it: ", std::string(words));
  CHECK(status.error() == error);
  CHECK(status.message().contains(words));
}

/// The value of a result that must have one.
template <class T>
T required(const Result<T>& result) {
  REQUIRE_MESSAGE(result.ok(), result.status().message());
  return *result;
}

inline Type parsed_type(std::string_view text, Packing packing = Packing::host) {
  INFO(std::string(text.substr(0, 200)));
  return required(Type::parse(text, packing));
}

inline std::string repeated(std::string_view part, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += part;
  return text;
}

using Offsets = std::vector<std::size_t>;

inline Offsets member_offsets(const Type& type) {
  Offsets offsets;
  for (const Member& member : type.members()) offsets.push_back(member.offset_bytes);
  return offsets;
}

inline Effect parse_effect(std::string_view text, Packing packing = Packing::cbuffer,
                           const EffectOptions& options = {}) {
  INFO(std::string(text.substr(0, 400)));
  return required(Effect::parse(text, packing, options));
}

inline Offsets get_offsets(const Effect& effect, std::string_view buffer = Effect::globals) {
  return member_offsets(required(effect.buffer(buffer)));
}

/// Binds the buffer `name` to the elements of `storage`.
template <class Storage>
BufferWriter bind_buffer(const Effect& effect, std::string_view name, Storage& storage) {
  return required(effect.bind(name, std::as_writable_bytes(std::span(storage))));
}

inline void require_ok(const Status& status) { REQUIRE_MESSAGE(status.ok(), status.message()); }

/// Returns `first`, and then `make_link(i, i - 1)` for each `i` from 1 to `link_count`.
template <class MakeLink>
std::string make_chain(std::size_t link_count, std::string first, const MakeLink& make_link) {
  for (std::size_t i = 1; i <= link_count; ++i)
    first += make_link(std::to_string(i), std::to_string(i - 1));
  return first;
}

}  // namespace mulcast::test
