// Chooses the kernels that store the words of a pass.
#include "dispatch/lower/planes/pieces.hpp"
#include "dispatch/lower/planes/records.hpp"

#include <algorithm>
#include <bit>

namespace mulcast::dispatch {

using kernels::Transfer;
using kernels::word_bytes;

/// `plane`, or a copy of it if it may lie where an earlier store writes.
Id Records::detached(Id plane) {
  if (graph_.is_uniform(plane)) return graph_.filled(plane);
  const Plane& source = graph_[plane];
  const bool may_be_bound =
      source.op == no_id && std::ranges::none_of(words_, [&](const Word& word) {
        return word.plane == plane && streams_[word.stream].stride_bytes != word_bytes;
      });
  if (surroundings_.aliasing == Aliasing::none || !may_be_bound) return plane;
  return graph_.compute(copy_of(source.bytes), 1, source.bytes, {plane});
}

Action Records::copy_of(std::size_t bytes) const {
  return {
      StageKind::copy,
      graph_.kernels(kernels::conversions).copy[static_cast<std::size_t>(std::countr_zero(bytes))]};
}

/// The writes fill each element of a stream whose stride is `bytes`. False if that is no plane.
bool Records::store_plane(const MemoryLocation& records, std::size_t bytes) {
  const std::int64_t first_bit = 8 * records.offset_bytes;
  if (bytes > 8 || !std::has_single_bit(bytes)) return false;
  Parts parts;
  written(records, first_bit,
          first_bit + std::min<std::int64_t>(8 * static_cast<std::int64_t>(bytes), 32), parts);
  Id plane = no_id;
  if (bytes == 8) {
    written(records, first_bit + 32, first_bit + 64, parts);
    if (parts.size() == 2) plane = unsplit(graph_, parts[0].number.plane, parts[1].number.plane);
    if (plane == no_id) return false;
  } else {
    plane = bytes == word_bytes ? encode(graph_, parts) : encode_narrow(graph_, parts, bytes);
  }
  // Nothing fills a plane with narrow numbers.
  if ((bytes < word_bytes && graph_.is_uniform(plane)) || !may_bind(records.stream, bytes))
    return false;
  const Argument ends[] = {memory(records.stream, Base::Kind::plane_out, records.offset_bytes),
                           detached(plane)};
  graph_.add(Op::Kind::plane_store, {StageKind::store_plane, copy_of(bytes).kernel}, {ends, 1},
             {ends + 1, 1});
  return true;
}

Action Records::collect(std::size_t words) const {
  return {StageKind::collect_records, graph_.kernels(kernels::records).of_words[words].store,
          kernels::Target::scratch};
}

/// Filled records that are no whole words, such as half3, are put together from their 32-bit
/// numbers and then converted as one long plane. False unless all numbers take the same cast.
bool Records::store_narrow(const MemoryLocation& records, std::size_t bytes) {
  if (bytes % word_bytes == 0) return false;
  ShortList<Argument, kernels::most_record_words> planes;
  kernels::Kernel cast = nullptr;
  bool varies = false;
  for (const Write& write : writes_) {
    if (write.stream != records.stream) continue;
    const auto& [number, coding, shift, is_encoded] = write.part;
    const std::optional<Component> to = coding.component();
    if (is_encoded || number.is_implied() || number.coding.bits != 32 || !to) return false;
    const kernels::Kernel own =
        graph_.kernels(kernels::conversions).between(number.coding.widened(), *to);
    if (own == nullptr || (cast != nullptr && own != cast)) return false;
    cast = own;
    varies = varies || !graph_.is_uniform(number.plane);
    planes.push_back(number.plane);
  }
  if (!varies || planes.size() > kernels::most_record_words || !may_bind(records.stream, bytes))
    return false;
  const Argument ends[] = {
      memory(records.stream, Base::Kind::plane_out, records.offset_bytes),
      graph_.compute(collect(planes.size()), 1, planes.size() * word_bytes, planes)};
  graph_.add(Op::Kind::store, {StageKind::convert, cast, planes.size() - 1}, {ends, 1},
             {ends + 1, 1});
  return true;
}

/// The address of a word that is written, in records that are not filled.
Id Records::target_of(const Word& word) {
  Base base = base_of(word.stream, Base::Kind::anywhere, word.offset_bytes);
  base.is_read = false;
  return graph_.in_memory(base, 0, Extent::one);
}

/// Stores to the records of `words`, or if there is `staging` to that, which starts like `origin`.
void Records::store_pieces(std::span<const Word> words, Id staging, std::int64_t origin) {
  const ExactPiece piece = exact_piece(words, graph_.kernels(kernels::pieces));
  const Word& first = words.front();
  const std::span<const Word> rest = words.subspan(piece.words.size());
  // In staging the last word may run into the next record, whose first piece must then come later.
  if (staging != no_id && !rest.empty()) store_pieces(rest, staging, origin);

  std::array<Argument, kernels::most_piece_words> planes;
  planes.fill(first.plane);
  for (const Word& word : piece.words) {
    planes[static_cast<std::size_t>(word.offset_bytes - first.offset_bytes) / word_bytes] =
        word.plane;
  }
  Action action{StageKind::store_pieces, piece.kernels.store,
                Transfer{.stride_bytes = streams_[first.stream].stride_bytes, .mask = piece.mask}};
  Argument target(staging, static_cast<std::size_t>(first.offset_bytes - origin));
  if (first.addresses != no_id) {
    action = {StageKind::scatter_pieces, piece.kernels.scatter,
              Transfer{.stride_bytes = static_cast<std::uint64_t>(first.offset_bytes),
                       .mask = piece.mask}};
    target = graph_.filled(first.addresses);
  } else if (staging == no_id) {
    target = target_of(first);
  }
  // The target counts as an operand, since a plane of addresses must live until here.
  std::array<Argument, 1 + kernels::most_piece_words> operands{target};
  std::ranges::copy(planes, operands.begin() + 1);
  graph_.add(Op::Kind::store, action, {}, {operands.data(), 1 + width_of(piece.words)});
}

void Records::store_records(std::span<const Word> words, Argument out) {
  const kernels::Records& records = graph_.kernels(kernels::records);
  kernels::Kernel kernel = records.of_pairs[words.size()].store;
  ShortList<Argument, kernels::most_record_words> planes;
  for (std::size_t w = 0; kernel != nullptr && w < words.size(); w += 2) {
    const Id number = unsplit(graph_, words[w].plane, words[w + 1].plane);
    if (number == no_id) kernel = nullptr;
    if (number != no_id) planes.push_back(detached(number));
  }
  if (kernel == nullptr) {
    kernel = records.of_words[words.size()].store;
    planes.shorten(0);
    for (const Word& word : words) planes.push_back(word.plane);
  }
  graph_.add(Op::Kind::store, {StageKind::store_records, kernel}, {&out, 1}, planes);
}

/// Plans the stores of all that is written to some records. `records` is the first such byte.
void Records::store(const MemoryLocation& records) {
  const std::size_t stride_bytes = streams_[records.stream].stride_bytes;
  std::int64_t bits = 0;
  std::int64_t end_bit = 0;
  ShortList<Word, 32> words;
  for (const Write& write : writes_) {
    if (write.stream != records.stream || write.addresses != records.addresses) continue;
    bits += write.part.coding.bits;
    end_bit = write.end_bit();
    for (std::int64_t at = word_floor(write.first_bit >> 3U); 8 * at < end_bit; at += 4) {
      if (words.empty() || words.back().offset_bytes < at)
        words.push_back({at, records.stream, records.addresses, no_id, 0, 0, 0, false});
    }
  }
  const bool is_filled = records.addresses == no_id &&
                         static_cast<std::size_t>(bits) == 8 * stride_bytes &&
                         end_bit - 8 * records.offset_bytes == bits;
  if (is_filled && (store_plane(records, stride_bytes) || store_narrow(records, stride_bytes)))
    return;

  for (Word& word : words) {
    Parts parts;
    const std::uint64_t covered =
        written(records, 8 * word.offset_bytes, 8 * word.offset_bytes + 32, parts);
    for (unsigned byte = 0; byte < word_bytes; ++byte)
      word.mask |= (covered >> (8 * byte) & 1U) << byte;
    word.plane = detached(encode(graph_, parts));
  }
  if (!is_filled || words[0].offset_bytes != records.offset_bytes ||
      stride_bytes > kernels::max_gap_stride_bytes) {
    for (std::span<const Word> rest = words; !rest.empty();) {
      store_pieces(rest, no_id, 0);
      rest = rest.subspan(exact_piece(rest, graph_.kernels(kernels::pieces)).words.size());
    }
    return;
  }

  // Records that are filled are written once, in order and in whole vectors.
  const Argument out = memory(records.stream, Base::Kind::records_out, records.offset_bytes);
  if (stride_bytes % word_bytes == 0 && words.size() <= kernels::most_record_words)
    return store_records(words, out);
  const Argument staging = graph_.temporary(stride_bytes + 1);
  words.back().mask = 0b1111;
  store_pieces(words, staging.plane, records.offset_bytes);
  graph_.add(Op::Kind::store,
             {StageKind::store_lines, graph_.kernels(kernels::records).store_lines,
              Transfer{stride_bytes}},
             {&out, 1}, {&staging, 1});
}

}  // namespace mulcast::dispatch
