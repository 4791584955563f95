// The checks of indices and counts, which read them all before anything is written.
#pragma once

#include "dispatch/check/index_rule.hpp"
#include "kernels/common/memory.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace mulcast::dispatch {

/// Indices number `k` of each element.
kernels::Stream index_stream(const Indices& indices, std::size_t k = 0);

/// Returns `body(index_at)`, where that function reads the index of an element, with its sign.
template <class Body>
auto with_indices(kernels::Stream stream, std::size_t index_bytes, bool is_signed,
                  const Body& body) {
  const auto as = [&]<class Index>(Index /*like*/) {
    const std::int64_t sign = is_signed ? std::int64_t{1} << (8 * sizeof(Index) - 1) : 0;
    return body([=](std::size_t element) {
      return (std::int64_t{kernels::read<Index>(stream.at(element))} ^ sign) - sign;
    });
  };
  if (index_bytes == 1) return as(std::uint8_t{});
  return index_bytes == 2 ? as(std::uint16_t{}) : as(std::uint32_t{});
}

template <class Body>
auto with_indices(const Indices& indices, const Body& body) {
  return with_indices(index_stream(indices), indices.index_bytes, indices.is_signed, body);
}

/// The sum of the counts for `entries` entries, or nothing if one is negative.
std::optional<std::size_t> total_of(const Indices& counts, std::size_t entries);

/// The largest index of the elements in `range`, read without its sign.
std::uint64_t find_max_index(const IndexRule& rule, Buffers buffers, Isa isa, Range range);

/// Checks that the counts of a `repeated` add up to `count` elements.
Status check_counts(const IndexRule& rule, Buffers buffers, std::size_t count);

/// Checks the first and the last offset of `segmented`, and those of the entries that serve
/// `range`.
Status check_offsets(const IndexRule& rule, Buffers buffers, std::size_t count, Range range);

}  // namespace mulcast::dispatch
