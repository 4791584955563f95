#include "dispatch/run/loops.hpp"

#include "dispatch/run/run.hpp"
#include "dispatch/run/tiles.hpp"

#include <array>

namespace mulcast::dispatch {
namespace {

/// One side of a copy, in one tile.
struct End {
  const Side& side;
  Buffer buffer;
  const std::byte* rows;
  std::size_t first;  ///< The row of the tile's first element, unless there are `rows`.

  End(const Side& of, const Context& context, const kernels::Tile& tile, const std::byte* port)
      : side(of), rows(port), first(of.kind == Side::Kind::view ? tile.first : 0) {
    buffer = of.kind == Side::Kind::view
                 ? *context.run.buffers[of.view]
                 : Buffer::uniform(of.kind == Side::Kind::staging ? context.staging : port);
  }

  [[nodiscard]] std::size_t row(std::size_t element) const {
    return side.is_indexed ? kernels::read<std::uint32_t>(rows + element * kernels::word_bytes)
                           : first + element;
  }

  /// `step` counts planes or bytes.
  [[nodiscard]] std::byte* origin(const Base& base, std::size_t step, std::size_t row) const {
    if (side.in_planes) return origin_of(base, buffer, step) + row * base.stride_bytes;
    return origin_of(base, buffer) + step + row * side.stride_bytes;
  }
};

/// Runs a block on `elements` of the tile, in each entry of the arrays around it.
void run_block(const Block& block, const End& to, const End& from, Range elements,
               Context& context) {
  const Pipeline& body = block.body;
  const std::size_t to_row = to.row(elements.first);
  const std::size_t from_row = from.row(elements.first);
  // Validation may meet an index that its own check is about to report.
  if (from.side.is_indexed && from_row >= from.buffer.count) return;

  const std::size_t count = block.length != 0 ? block.length : elements.count;
  std::size_t step_bytes = 0;
  for (const Base& base : body.bases) step_bytes += base.stride_bytes;
  const bool is_large =
      count * step_bytes >= (std::size_t{1} << 20U) && count * step_bytes >= large_bytes();
  // Threads go to the elements, or if those run one at a time, to the entries of their arrays.
  const bool may_thread =
      (context.run.range.count == 1 || context.staging != nullptr) && block.length != 0;

  std::array<std::byte*, base::first_in_memory + most_block_bases> origins;
  origins[base::scratch] = origins[base::extremes] = nullptr;
  origins[base::constants] = as_bytes(body.constants);
  origins[base::context] = as_bytes(&context);
  // An odometer. Each array has at least 2 entries, and a type at most 2^26 components.
  std::array<std::uint32_t, 26> entries{};
  std::size_t to_step = 0;
  std::size_t from_step = 0;
  for (std::size_t r = 0; r <= block.repeats.size();) {
    for (std::size_t b = 0; b < body.bases.size(); ++b) {
      const Base& base = body.bases[b];
      origins[base::first_in_memory + b] = base.view == 0 ? to.origin(base, to_step, to_row)
                                                          : from.origin(base, from_step, from_row);
    }
    const Walk walk{body, context, origins.data(), count,
                    is_large ? CachePolicy::streamed : CachePolicy::cached};
    for_each_part({0, count}, 0, 32 * step_bytes + 1, may_thread ? context.run.options : serial,
                  [&](Parts& parts) { walk_tiles(walk, parts); });

    for (r = 0; r < block.repeats.size() && ++entries[r] == block.repeats[r].length; ++r) {
      to_step -= (std::exchange(entries[r], 0) - 1) * block.repeats[r].to_step;
      from_step -= (block.repeats[r].length - 1) * block.repeats[r].from_step;
    }
    if (r == block.repeats.size()) return;
    to_step += block.repeats[r].to_step;
    from_step += block.repeats[r].from_step;
  }
}

}  // namespace

void run_loop(const kernels::Stage& stage, const kernels::Tile& tile) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto& loop = *reinterpret_cast<const Loop*>(stage.settings.as<std::uintptr_t>());
  auto& context = *reinterpret_cast<Context*>(tile.at(stage, 2));
  // The staging buffer holds one element.
  const std::size_t together = loop.copies.size() > 1 ? 1 : tile.count;
  for (std::size_t first = 0; first < tile.count; first += together) {
    for (const Loop::Copy& copy : loop.copies) {
      const End to(copy.to, context, tile, tile.at(stage, 0));
      const End from(copy.from, context, tile, tile.at(stage, 1));
      for (const Block& block : copy.blocks) {
        const std::size_t count =
            block.length != 0 || copy.to.is_indexed || copy.from.is_indexed ? 1 : together;
        for (std::size_t e = first; e < first + together; e += count)
          run_block(block, to, from, {e, count}, context);
      }
    }
  }
}

}  // namespace mulcast::dispatch
