#include "dispatch/lower/planes/records.hpp"

#include <algorithm>
#include <bit>

namespace mulcast::dispatch {
namespace {

/// The addresses of a table's entries reach this far, so that those of an empty one stay inside it.
constexpr std::int64_t window_bytes = kernels::zero_entry.size() / 2;
/// Each plane that is bound needs a block in scratch for the last few elements.
constexpr std::size_t most_bound_planes = 64;
/// Stands for the stride of a single element that has none: too long to read any gap or fill it.
constexpr std::size_t no_stride = std::size_t{1} << 31U;

constexpr std::uint64_t bits_between(std::int64_t first, std::int64_t end) {
  return ((std::uint64_t{1} << (end - first)) - 1) << first;
}

}  // namespace

MemoryLocation Records::locate(const ir::ViewReference& view, const Slot& slot,
                               const TableEntry& entry) {
  const Placement at = ir::MemoryModel{surroundings_.placements}.locate(view, slot);
  const std::int64_t offset_bytes = at.offset_bytes;
  MemoryStream stream{
      at.plane, at.view, MemoryStream::Kind::batch, false,
      view.layout == Layout::planes ? size_bytes(slot.component) : view.stride_bytes};
  if (view.layout == Layout::uniform) stream.kind = MemoryStream::Kind::uniform;
  if (entry.exists()) stream.kind = MemoryStream::Kind::table;
  if (stream.kind == MemoryStream::Kind::batch && (!at.has_stride || stream.stride_bytes == 0))
    stream.stride_bytes = no_stride;
  const auto* const known = std::ranges::find_if(streams_, [&](const MemoryStream& other) {
    return other.view == stream.view && other.plane == stream.plane && other.kind == stream.kind;
  });
  const auto number = static_cast<std::uint16_t>(known - streams_.begin());
  if (known == streams_.end()) streams_.push_back(stream);
  if (!entry.exists()) return {number, no_id, offset_bytes};
  if (entry.is_parent && !surroundings_.stores) streams_[number].is_stale = true;

  const std::int64_t window = offset_bytes - offset_bytes % window_bytes;
  const Number index = in_words(graph_, entry.index);
  const kernels::Location settings{stream.stride_bytes, index.shift,
                                   ~0U >> (32U - index.coding.bits)};
  const bool is_weighted = entry.weight != no_id;
  ShortList<Argument, 4> operands;
  operands.push_back(index.plane);
  if (is_weighted) operands.push_back(entry.weight);
  operands.push_back(memory(number, Base::Kind::anywhere, window));
  operands.push_back(
      graph_.in_memory({stream.view, Base::Kind::count, false, 0, 0, 0}, 0, Extent::one));
  const Action action{StageKind::locate_entries,
                      graph_.kernels(kernels::lookups).locate[is_weighted ? 1 : 0], settings};
  return {number, graph_.compute(action, 1, 8, operands, 2), offset_bytes - window};
}

Base Records::base_of(std::size_t stream, Base::Kind kind, std::int64_t offset_bytes) const {
  const MemoryStream& of = streams_[stream];
  return {of.view,  kind,         kind <= Base::Kind::plane_in,
          of.plane, offset_bytes, of.kind == MemoryStream::Kind::batch ? of.stride_bytes : 0};
}

std::uint16_t Records::alias_of(std::size_t stream) const {
  if (streams_[stream].kind != MemoryStream::Kind::batch) return 0;
  std::size_t alias = stream;
  if (surroundings_.placements == nullptr && surroundings_.aliasing != Aliasing::none) {
    alias = surroundings_.aliasing == Aliasing::in_place ? streams_[stream].plane % 0x8000 : 0;
  }
  return static_cast<std::uint16_t>(alias + 1);
}

bool Records::is_stale(const MemoryStream& stream) const {
  return stream.is_stale || std::ranges::any_of(stale_anchors_, [&](const Placement& anchor) {
           return anchor.view == stream.view && anchor.plane == stream.plane;
         });
}

void Records::make_stale(std::size_t view) {
  if (surroundings_.placements == nullptr) return;  // no later step reads it
  for (const Placement& anchor : surroundings_.placements->by_view[view])
    stale_anchors_.push_back(anchor);
}

Id Records::varying(Id plane) {
  if (!graph_.is_uniform(plane)) return plane;
  const Argument ends[] = {graph_.temporary(kernels::word_bytes), graph_.filled(plane)};
  graph_.add(Op::Kind::pure, copy_of(kernels::word_bytes), {ends, 1}, {ends + 1, 1});
  return ends[0].plane;
}

Id Records::memory(std::size_t stream, Base::Kind kind, std::int64_t offset_bytes) {
  const Base base = base_of(stream, kind, offset_bytes);
  return graph_.in_memory(base, base.is_plane() ? base.stride_bytes : 0,
                          base.is_plane() ? Extent::varying : Extent::one, alias_of(stream));
}

bool Records::may_bind(std::size_t stream, std::size_t bytes) {
  const MemoryStream& of = streams_[stream];
  return surroundings_.binds_planes && of.kind == MemoryStream::Kind::batch &&
         of.stride_bytes == bytes && bound_planes_++ < most_bound_planes;
}

Id Records::word_at(const MemoryLocation& location, std::int64_t offset_bytes, unsigned mask) {
  const MemoryStream& stream = streams_[location.stream];
  for (Word& word : words_) {
    if (word.offset_bytes == offset_bytes && word.barrier == barriers_ &&
        word.stream == location.stream && word.addresses == location.addresses) {
      word.mask |= mask;
      return word.plane;
    }
  }
  const bool is_uniform = stream.kind == MemoryStream::Kind::uniform ||
                          (location.addresses != no_id && graph_.is_uniform(location.addresses));
  const Id plane =
      graph_.temporary(kernels::word_bytes, is_uniform ? Extent::vector : Extent::varying);
  words_.push_back({offset_bytes, location.stream, location.addresses, plane, graph_.now(),
                    barriers_, static_cast<std::uint8_t>(mask), is_stale(stream)});
  return plane;
}

/// At most 32 bits, as they are in memory.
Number Records::read_stored(const MemoryLocation& location, std::int64_t first_bit, Coding coding) {
  const std::int64_t offset_bytes = word_floor(first_bit >> 3U);
  const auto shift = static_cast<std::uint8_t>(first_bit - 8 * offset_bytes);
  if (shift + coding.bits <= 32) {
    const auto mask = static_cast<unsigned>(bits_between(shift / 8, (shift + coding.bits + 7) / 8));
    return {word_at(location, offset_bytes, mask), no_id, shift, coding};
  }
  // It straddles two words.
  const Coding low{Encoding::unsigned_integer, static_cast<std::uint8_t>(32 - shift)};
  const Coding high{Encoding::unsigned_integer, static_cast<std::uint8_t>(coding.bits - low.bits)};
  const Part halves[] = {{read_stored(location, first_bit, low), low, 0, true},
                         {read_stored(location, first_bit + low.bits, high), high, low.bits, true}};
  return {encode(graph_, halves), no_id, 0, coding};
}

bool Records::was_written(const MemoryLocation& location, std::size_t bytes) const {
  const std::int64_t end_bytes = location.offset_bytes + static_cast<std::int64_t>(bytes);
  const auto in_place = [&](const InPlace& other) {
    return other.location.shares_records_with(location) &&
           other.location.offset_bytes < end_bytes &&
           location.offset_bytes <
               other.location.offset_bytes + static_cast<std::int64_t>(other.bytes);
  };
  const auto held_back = [&](const Write& write) {
    return write.stream == location.stream && write.addresses == location.addresses &&
           write.end_bit() > 8 * location.offset_bytes && write.first_bit < 8 * end_bytes;
  };
  return is_stale(streams_[location.stream]) || std::ranges::any_of(written_in_place_, in_place) ||
         std::ranges::any_of(writes_, held_back);
}

Number Records::read(const MemoryLocation& location, Field field, std::size_t whole_bytes) {
  const Coding coding = field.coding;
  const bool is_fresh = !was_written(location, whole_bytes);
  if (is_fresh && coding.bits >= 32 &&
      streams_[location.stream].kind == MemoryStream::Kind::uniform) {
    const Base base = base_of(location.stream, Base::Kind::anywhere, location.offset_bytes);
    return {graph_.in_memory(base, coding.bits / 8U, Extent::one), no_id, 0, coding};
  }
  if (is_fresh && whole_bytes != kernels::word_bytes && may_bind(location.stream, whole_bytes)) {
    return {memory(location.stream, Base::Kind::plane_in, location.offset_bytes), no_id,
            field.shift, coding};
  }
  if (coding.bits == 64) {
    const Id low = read(location, {raw_word, 0}, kernels::word_bytes).plane;
    return {low, read(location.plus(4), {raw_word, 0}, kernels::word_bytes).plane, 0, coding};
  }

  const std::int64_t first_bit = 8 * location.offset_bytes + field.shift;
  Parts parts;
  std::uint64_t missing =
      bits_between(0, coding.bits) & ~written(location, first_bit, first_bit + coding.bits, parts);
  if (parts.empty()) return read_stored(location, first_bit, coding);
  while (missing != 0) {
    const int first = std::countr_zero(missing);
    const Coding gap{Encoding::unsigned_integer,
                     static_cast<std::uint8_t>(std::countr_one(missing >> first))};
    parts.push_back({read_stored(location, first_bit + first, gap), gap,
                     static_cast<std::uint8_t>(first), true});
    missing &= ~bits_between(first, first + gap.bits);
  }
  return {encode(graph_, parts), no_id, 0, coding};
}

/// The bits of a write from `first_bit` to `end_bit`, as a part of what starts at `origin_bit`.
Part Records::slice(Write& write, std::int64_t first_bit, std::int64_t end_bit,
                    std::int64_t origin_bit) {
  first_bit = std::max(first_bit, write.first_bit);
  end_bit = std::min(end_bit, write.end_bit());
  Part part = write.part;
  if (end_bit - first_bit < part.coding.bits) {
    if (!part.is_encoded)
      part = {{encode(graph_, {&part, 1}), no_id, 0, part.coding}, part.coding, 0, true};
    part.number.shift += static_cast<std::uint8_t>(first_bit - write.first_bit);
    part.coding = {Encoding::unsigned_integer, static_cast<std::uint8_t>(end_bit - first_bit)};
  }
  part.shift = static_cast<std::uint8_t>(first_bit - origin_bit);
  return part;
}

std::uint64_t Records::written(const MemoryLocation& location, std::int64_t first_bit,
                               std::int64_t end_bit, Parts& parts) {
  std::uint64_t covered = 0;
  for (Write& write : writes_) {
    if (write.stream != location.stream || write.addresses != location.addresses ||
        write.end_bit() <= first_bit || write.first_bit >= end_bit) {
      continue;
    }
    parts.push_back(slice(write, first_bit, end_bit, first_bit));
    covered |= bits_between(parts.back().shift, parts.back().shift + parts.back().coding.bits);
  }
  return covered;
}

void Records::write(const MemoryLocation& location, Part part, std::size_t packed_bytes) {
  if (part.coding.bits == 64) {
    const Number halves = in_words(graph_, part.number);
    write(location, {Number::whole(halves.plane, Component::uint32), raw_word, 0, true});
    write(location.plus(4), {Number::whole(halves.other, Component::uint32), raw_word, 0, true});
    return;
  }
  const std::int64_t first_bit = 8 * location.offset_bytes + part.shift;
  const std::int64_t end_bit = first_bit + part.coding.bits;
  // Of an earlier write to the same bits, only what sticks out on either side is left.
  for (std::size_t i = writes_.size(); i-- > 0;) {
    Write old = writes_[i];
    if (old.stream != location.stream || old.addresses != location.addresses ||
        old.end_bit() <= first_bit || old.first_bit >= end_bit) {
      continue;
    }
    writes_[i] = writes_.back();
    writes_.shorten(writes_.size() - 1);
    for (const auto& [from, to] :
         {std::pair(old.first_bit, first_bit), std::pair(end_bit, old.end_bit())}) {
      if (from >= to) continue;
      writes_.push_back({from, old.stream, old.addresses, slice(old, from, to, from),
                         old.packed_bytes,
                         static_cast<std::uint8_t>(old.bits_before + from - old.first_bit)});
    }
  }
  const std::uint8_t bits_before = std::exchange(part.shift, 0);
  writes_.push_back({first_bit, location.stream, location.addresses, part,
                     static_cast<std::uint8_t>(packed_bytes), bits_before});
}

Id Records::write_in_place(const MemoryLocation& location, std::size_t bytes) {
  written_in_place_.push_back({location, bytes});
  ++barriers_;
  Base base = base_of(location.stream, Base::Kind::anywhere, location.offset_bytes);
  base.stride_bytes = 0;
  return graph_.in_memory(base, 0, Extent::one);
}

bool Records::barrier() {
  bool is_whole = true;
  for (const Write& write : writes_) {
    const std::int64_t first_bit = write.first_bit - write.bits_before;
    const std::int64_t end_bit = first_bit + 8 * write.packed_bytes;
    std::int64_t missing = end_bit - first_bit;
    for (const Write& other : std::span(writes_).first(missing == 0 ? 0 : writes_.size())) {
      if (other.stream != write.stream || other.addresses != write.addresses) continue;
      missing -= std::max<std::int64_t>(
          std::min(end_bit, other.end_bit()) - std::max(first_bit, other.first_bit), 0);
    }
    is_whole = is_whole && missing == 0;
  }
  std::ranges::sort(writes_, {}, [](const Write& write) {
    return std::tuple(write.stream, write.addresses, write.first_bit);
  });
  for (std::size_t i = 0; i < writes_.size() && is_whole; ++i) {
    const MemoryLocation records{writes_[i].stream, writes_[i].addresses,
                                 writes_[i].first_bit >> 3U};
    if (i > 0 && records.shares_records_with({writes_[i - 1].stream, writes_[i - 1].addresses, 0}))
      continue;
    streams_[records.stream].is_stale = true;
    if (surroundings_.stores) store(records);
  }
  writes_.shorten(0);
  graph_.barrier();
  ++barriers_;
  return is_whole;
}

bool Records::load() {
  // A word that is used needs its addresses, which come before its load.
  std::size_t next = words_.size();
  graph_.count_uses([&](std::size_t op) {
    for (; next > 0 && words_[next - 1].order > 2 * op; --next) {
      const Word& word = words_[next - 1];
      if (word.addresses != no_id && graph_[word.plane].uses > 0) ++graph_[word.addresses].uses;
    }
  });
  const auto unused = std::ranges::remove_if(
      words_, [&](const Word& word) { return graph_[word.plane].uses == 0; });
  words_.shorten(words_.size() - unused.size());
  if (!surroundings_.stores && std::ranges::any_of(words_, &Word::is_stale)) return false;

  const auto records_of = [](const Word& word) {
    return std::tuple(word.barrier, word.stream, word.addresses);
  };
  std::ranges::sort(
      words_, {}, [&](const Word& word) { return std::pair(records_of(word), word.offset_bytes); });
  for (const Word *first = words_.begin(), *end = first; first != words_.end(); first = end) {
    while (end != words_.end() && records_of(*end) == records_of(*first)) ++end;
    load_words({first, end});
  }
  return true;
}

}  // namespace mulcast::dispatch
