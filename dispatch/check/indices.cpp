#include "dispatch/check/indices.hpp"

#include "dispatch/check/memory.hpp"
#include "kernels/common/segments.hpp"
#include "kernels/planes/planes.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace mulcast::dispatch {
namespace {

std::int64_t sign_bit(std::size_t index_bytes, bool is_signed) {
  return is_signed ? std::int64_t{1} << (8 * index_bytes - 1) : 0;
}

}  // namespace

kernels::Stream index_stream(const Indices& indices, std::size_t k) {
  const Buffer& buffer = indices.buffer;
  if (buffer.layout == Layout::planes) return {as_bytes(buffer.plane(k)), indices.index_bytes};
  return {as_bytes(buffer.data), stride_of(buffer)};
}

std::uint64_t IndexRule::limit(Buffers buffers) const {
  const std::uint64_t count = buffers[entries]->count;
  return is_signed ? std::min<std::uint64_t>(count, sign_bit(index_bytes, true)) : count;
}

Status IndexRule::out_of_range(Buffers buffers, std::uint64_t index, std::size_t element) const {
  const std::int64_t sign = sign_bit(index_bytes, is_signed);
  const std::int64_t value = (static_cast<std::int64_t>(index) ^ sign) - sign;
  return heading.fail(Error::index, operand + (" has the index " + std::to_string(value)) +
                                        " at element " + std::to_string(element) +
                                        ", out of range for a table of " +
                                        std::to_string(buffers[entries]->count));
}

std::optional<std::size_t> total_of(const Indices& counts, std::size_t entries) {
  if (entries == 0) return 0;
  if (counts.buffer.layout != Layout::uniform) entries = std::min(entries, counts.buffer.count);

  std::int64_t signs = 0;
  std::uint64_t total = 0;
  with_indices(counts, [&](const auto& count_at) {
    for (std::size_t k = 0; k < entries && total <= PTRDIFF_MAX; ++k) {
      signs |= count_at(k);
      total += static_cast<std::uint64_t>(count_at(k));
    }
  });
  if (signs < 0) return std::nullopt;
  return static_cast<std::size_t>(std::min<std::uint64_t>(total, SIZE_MAX));
}

std::uint64_t find_max_index(const IndexRule& rule, Buffers buffers, Isa isa, Range range) {
  const Buffer& buffer = *buffers[rule.indices];
  const auto scan = for_isa(kernels::lookups, isa).largest[rule.index_bytes / 2];
  if (buffer.layout != Layout::planes) {
    const kernels::Stream all{as_bytes(buffer.data), stride_of(buffer)};
    if (buffer.layout == Layout::uniform) range = {0, 1};
    return scan({all.at(range.first), all.stride_bytes}, range.count, rule.width);
  }
  std::size_t max_index = 0;
  for (std::size_t k = 0; k < rule.width; ++k) {
    const kernels::Stream plane{as_bytes(buffer.plane(k)), rule.index_bytes};
    max_index =
        std::max(max_index, scan({plane.at(range.first), plane.stride_bytes}, range.count, 1));
  }
  return max_index;
}

Status check_counts(const IndexRule& rule, Buffers buffers, std::size_t count) {
  using std::to_string;
  const std::size_t entries = buffers[rule.entries]->count;
  const std::string name = rule.operand;
  if (rule.kind == Lookup::Kind::repeated_evenly) {
    const std::size_t times = buffers[rule.indices]->count;
    const bool fits = entries == 0 ? count == 0 : count % entries == 0 && count / entries == times;
    if (fits) return {};
    return rule.heading.fail(Error::count, name + " repeats " + to_string(entries) + " entries " +
                                               to_string(static_cast<std::ptrdiff_t>(times)) +
                                               " times, but there are " + to_string(count) +
                                               " elements");
  }
  // With no elements, nothing else has looked at the memory of the counts.
  Interval extent;
  if (const Error error = measure(view_of(rule.in(buffers)), false, extent); error != Error::none) {
    return rule.heading.fail(
        error,
        "the batch of counts of " + name +
            (error == Error::null ? " has a null pointer"
                                  : " has a stride or a number of planes that is not valid"));
  }
  const std::optional<std::size_t> total = total_of(rule.in(buffers), entries);
  if (total == count) return {};
  return rule.heading.fail(Error::count,
                           "the counts of " + name +
                               (total ? " add up to " + to_string(*total) + ", but there are " +
                                            to_string(count) + " elements"
                                      : " include a negative one"));
}

Status check_offsets(const IndexRule& rule, Buffers buffers, std::size_t count, Range range) {
  const std::size_t entry_count = buffers[rule.entries]->count;
  const Indices offsets = rule.in(buffers);
  const auto find_entry = [&](std::size_t element) {
    return kernels::find_segment(index_stream(offsets), offsets.index_bytes, entry_count, element);
  };
  return with_indices(offsets, [&](const auto& get_offset) {
    const std::int64_t last_offset = get_offset(entry_count);
    if (get_offset(0) != 0 || std::cmp_not_equal(last_offset, count)) {
      return rule.heading.fail(
          Error::count,
          std::format(
              "the offsets of {} go from {} to {}, but must go from 0 to the element count {}",
              rule.operand, get_offset(0), last_offset, count));
    }
    if (range.count == 0 && count != 0) return Status();
    const std::size_t end = range.first + range.count;
    const std::size_t end_entry = end == count ? entry_count : find_entry(end - 1) + 1;
    for (std::size_t k = range.first == 0 ? 0 : find_entry(range.first); k < end_entry; ++k) {
      const std::int64_t low = get_offset(k);
      const std::int64_t high = get_offset(k + 1);
      if (low >= 0 && low <= high && high <= last_offset) continue;
      return rule.heading.fail(Error::index,
                               std::format("entry {} of {} has the offsets {} and {}, but offsets "
                                           "must not decrease or leave the range from 0 to {}",
                                           k, rule.operand, low, high, count));
    }
    return Status();
  });
}

}  // namespace mulcast::dispatch
