// How the words of a record group into pieces, for loads and stores alike.
#pragma once

#include "dispatch/lower/planes/records.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::dispatch {

/// The leading words that start less than `count` words after the first.
inline std::span<const Word> within(std::span<const Word> words, std::size_t count) {
  std::size_t n = 0;
  while (n < words.size() &&
         static_cast<std::size_t>(words[n].offset_bytes - words.front().offset_bytes) <
             count * kernels::word_bytes)
    ++n;
  return words.first(n);
}

/// The words from the first to the last.
inline std::size_t width_of(std::span<const Word> words) {
  return static_cast<std::size_t>(words.back().offset_bytes - words.front().offset_bytes) /
             kernels::word_bytes +
         1;
}

inline std::size_t bytes_in(std::span<const Word> words) {
  std::size_t bytes = 0;
  for (const Word& word : words) bytes += static_cast<std::size_t>(std::popcount(word.mask));
  return bytes;
}

/// Some leading words, and kernels that touch their bytes and no others.
struct ExactPiece {
  std::span<const Word> words;
  kernels::PieceKernels kernels;
  std::uint64_t mask = 0;
};

inline ExactPiece exact_piece(std::span<const Word> words, const kernels::Pieces& pieces,
                              bool gathers = false) {
  const bool is_long = gathers && pieces.masked.back().gather != nullptr;
  const std::span<const Word> near = within(words, kernels::most_piece_words / (is_long ? 1 : 2));
  const std::size_t width = width_of(near);
  if (pieces.masked[width].gather != nullptr &&
      (bytes_in(near) < width * kernels::word_bytes || pieces.whole[width].gather == nullptr ||
       width < 4)) {
    std::uint64_t mask = 0;
    for (const Word& word : near)
      mask |= std::uint64_t{word.mask} << (word.offset_bytes - near.front().offset_bytes);
    return {near, pieces.masked[width], mask};
  }
  for (std::size_t count = near.size(); count > 1; --count) {
    const std::span<const Word> some = near.first(count);
    if (pieces.whole[count].load != nullptr && width_of(some) == count &&
        bytes_in(some) == count * kernels::word_bytes) {
      return {some, pieces.whole[count]};
    }
  }
  return {words.first(1), kernels::word_kernels[words.front().mask]};
}

}  // namespace mulcast::dispatch
