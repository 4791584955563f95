// Chooses the kernels that load the words of a pass.
#include "dispatch/lower/planes/pieces.hpp"
#include "dispatch/lower/planes/records.hpp"

#include <algorithm>
#include <bit>

namespace mulcast::dispatch {
namespace {

using kernels::Transfer;
using kernels::word_bytes;

std::int64_t begin_of(std::span<const Word> words) {
  return words.front().offset_bytes + std::countr_zero(words.front().mask);
}
std::int64_t end_of(std::span<const Word> words) {
  return words.back().offset_bytes + static_cast<std::int64_t>(std::bit_width(words.back().mask));
}

}  // namespace

/// The stage takes `count` words from `start` on, of which `words` are needed.
void Records::add_load(const Action& action, std::span<const Word> words, std::int64_t start,
                       std::size_t count) {
  const Word& first = words.front();
  const Extent extent = graph_[first.plane].extent;
  std::array<Argument, kernels::most_piece_words> planes;
  for (std::size_t w = 0; w < count; ++w) {
    const auto word = std::ranges::find(words, start + static_cast<std::int64_t>(w * word_bytes),
                                        &Word::offset_bytes);
    planes[w] = word != words.end() ? word->plane : graph_.temporary(word_bytes, extent);
  }
  const Argument source = first.addresses != no_id
                              ? first.addresses
                              : memory(first.stream, Base::Kind::anywhere, start);
  Op& op = graph_.add(Op::Kind::load, action, {planes.data(), count}, {&source, 1});
  op.order = std::ranges::min(words, {}, &Word::order).order;
  op.once = extent != Extent::varying;
}

/// Whole vectors beat pieces if records are short, or if most of their words are needed.
bool Records::load_records(std::span<const Word> words, bool may_widen) {
  const MemoryStream& stream = streams_[words.front().stream];
  const kernels::Records& records = graph_.kernels(kernels::records);
  const std::size_t count = stream.stride_bytes / word_bytes;
  const std::int64_t start = words.front().offset_bytes;
  const auto last_bytes = static_cast<std::size_t>(end_of(words) - start);
  if (stream.kind != MemoryStream::Kind::batch || stream.stride_bytes % word_bytes != 0 ||
      count > kernels::most_record_words || begin_of(words) != start ||
      last_bytes > stream.stride_bytes || !(may_widen || bytes_in(words) == stream.stride_bytes)) {
    return false;
  }
  if (last_bytes == word_bytes && bytes_in(words) == word_bytes &&
      may_bind(words.front().stream, word_bytes)) {
    Plane& plane = graph_[words.front().plane];
    plane.port = graph_.port_of(base_of(words.front().stream, Base::Kind::plane_in, start));
    plane.alias = alias_of(words.front().stream);
    return true;
  }
  if (count > 3 && width_of(words) <= (records.lanes > 8 && count < 6 ? 1 : 4)) return false;
  if (count > 8 && 4 * words.size() <= 3 * count) return false;
  const Transfer transfer{stream.stride_bytes, last_bytes, last_bytes < stream.stride_bytes};
  if (words.size() != count ||
      !load_pairs({StageKind::load_records, records.of_pairs[count].load, transfer}, words))
    add_load({StageKind::load_records, records.of_words[count].load, transfer}, words, start,
             count);
  return true;
}

/// If all that happens to the words is that they are joined in pairs, the load does that itself.
bool Records::load_pairs(const Action& action, std::span<const Word> words) {
  if (action.kernel == nullptr) return false;
  ShortList<Argument, 4> numbers;
  for (std::size_t w = 0; w < words.size(); w += 2) {
    const Id low = words[w].plane;
    const Id high = words[w + 1].plane;
    numbers.push_back(graph_.result_of(StageKind::join_words, low, high));
    if (numbers.back().plane == no_id || graph_[low].uses != 1 || graph_[high].uses != 1)
      return false;
  }
  for (const Argument number : numbers) graph_.drop_writer(number.plane);
  const Argument source =
      memory(words.front().stream, Base::Kind::anywhere, words.front().offset_bytes);
  graph_.add(Op::Kind::load, action, numbers, {&source, 1}).order =
      std::ranges::min(words, {}, &Word::order).order;
  return true;
}

/// `words` are all that is needed of some records, in order.
void Records::load_words(std::span<const Word> words) {
  const MemoryStream& stream = streams_[words.front().stream];
  const bool is_table = words.front().addresses != no_id;
  const bool may_widen =
      kernels::may_load_gaps && stream.stride_bytes <= kernels::max_gap_stride_bytes;
  if (load_records(words, may_widen)) return;

  const kernels::Pieces& pieces = graph_.kernels(kernels::pieces);
  const std::int64_t begin = begin_of(words);
  const std::int64_t end = end_of(words);
  while (!words.empty()) {
    ExactPiece piece = exact_piece(words, pieces, is_table);
    std::int64_t start = words.front().offset_bytes;
    std::size_t count = width_of(piece.words);
    Transfer transfer{.stride_bytes = stream.stride_bytes, .mask = piece.mask};

    // Where no mask does it, a whole piece is cheaper than several exact ones. It may start early,
    // or in a batch end late; but past the last element there may be nothing to read.
    const std::span<const Word> near = within(words, 4);
    const std::int64_t wide_start =
        std::max(std::min(start, word_floor(end) - 16), word_floor(begin + 3));
    const bool covers = wide_start <= start && wide_start + 16 >= end_of(near);
    const std::int64_t excess = std::max<std::int64_t>(wide_start + 16 - end, 0);
    if (may_widen && piece.mask == 0 && count < 4 && near.size() > 1 &&
        pieces.whole[4].load != nullptr && covers &&
        (excess == 0 || stream.kind == MemoryStream::Kind::batch)) {
      piece = {near, pieces.whole[4]};
      start = wide_start;
      count = 4;
      transfer.last_bytes = static_cast<std::uint16_t>(16 - excess);
      if (excess > 0) {
        transfer.copied_elements = static_cast<std::uint16_t>(
            (static_cast<std::size_t>(excess) + stream.stride_bytes - 1) / stream.stride_bytes);
      }
    }
    if (is_table) transfer.stride_bytes = static_cast<std::uint64_t>(start);
    add_load({is_table ? StageKind::gather_pieces : StageKind::load_pieces,
              is_table ? piece.kernels.gather : piece.kernels.load, transfer},
             piece.words, start, count);
    words = words.subspan(piece.words.size());
  }
}

}  // namespace mulcast::dispatch
