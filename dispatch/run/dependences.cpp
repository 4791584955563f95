#include "dispatch/run/dependences.hpp"

#include <algorithm>
#include <bitset>

namespace mulcast::dispatch {
namespace {

/// The leading elements whose parents are not among them, or whose indices rise.
std::size_t independent(const IndexRule& rule, Buffers buffers, Range range) {
  if (rule.is_forwarded) return 1;
  return with_indices(rule.in(buffers), [&](const auto& index_at) {
    const std::size_t end = range.first + range.count;
    std::size_t i = range.first + 1;
    if (rule.kind == Lookup::Kind::parent) {
      // A parent with a higher index than its child is not computed by this range.
      while (i < end && static_cast<std::uint64_t>(index_at(i)) - range.first >= i - range.first)
        ++i;
    } else {
      for (std::int64_t last = index_at(range.first); i < end && index_at(i) > last;)
        last = index_at(i++);
    }
    return i - range.first;
  });
}

/// Leading elements whose indices differ, as far as a small hash can tell.
std::size_t distinct(const Indices& indices, Range range) {
  return with_indices(indices, [&](const auto& index_at) {
    std::bitset<4096> seen;
    std::size_t n = 0;
    for (; n < range.count; ++n) {
      const std::size_t hash =
          static_cast<std::uint32_t>(index_at(range.first + n)) * 0x9E3779B1U >> 20U;
      if (seen[hash]) break;
      seen[hash] = true;
    }
    return n;
  });
}

}  // namespace

std::size_t Dependences::for_tile(Range range) const {
  for (const IndexRule& rule : rules) {
    if (!rule.orders_reads) continue;
    const std::size_t count = independent(rule, buffers, range);
    const bool may_be_more = count < range.count && rule.orders_writes && !rule.is_forwarded;
    range.count = may_be_more ? std::max(count, distinct(rule.in(buffers), range)) : count;
  }
  return range.count;
}

std::size_t Dependences::for_threads(Range range) const {
  // In windows that double, so that a rule with a long stretch is not scanned to its end each time
  // that another rule ends the stretch early.
  for (std::size_t window = 64;; window *= 2) {
    Range stretch{range.first, std::min(window, range.count)};
    for (const IndexRule& rule : rules) {
      if (rule.orders_reads || rule.orders_writes)
        stretch.count = independent(rule, buffers, stretch);
    }
    if (stretch.count < window) return stretch.count;
  }
}

}  // namespace mulcast::dispatch
