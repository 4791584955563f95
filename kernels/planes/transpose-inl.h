// Between records and planes, in registers.
//
// Dealing a pile of cards into two, and stacking those, moves the card at position 2p to p. Doing
// it twice to four planes of W words leaves W-word records, whatever W is: x0 x1 x2 x3 y0 y1 y2 y3
// becomes x0 x2 y0 y2 x1 x3 y1 y3 and then x0 y0 x1 y1 x2 y2 x3 y3. Each turn is one shuffle for
// each vector. A zip undoes a deal. Wide vectors do this inside each 128-bit block, where shuffles
// are cheapest, and then to whole blocks.

#if defined(MULCAST_KERNELS_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULCAST_KERNELS_TRANSPOSE_INL_H
#undef MULCAST_KERNELS_TRANSPOSE_INL_H
#else
#define MULCAST_KERNELS_TRANSPOSE_INL_H
#endif

#include "kernels/common/shuffle-inl.h"
#include "kernels/planes/stage-inl.h"

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace mulcast::kernels::HWY_NAMESPACE {

using WordVector = hn::Vec<Words>;
inline constexpr int blocks = word_lanes / 4;

enum class Turn : std::uint8_t { deal, zip };

/// One turn on `Vectors` vectors of `Cards` cards, each of which is `CardLanes` lanes.
template <Turn T, int Vectors, int Cards, int CardLanes>
struct Pile {
  static constexpr int lanes = Cards * CardLanes;

  /// Where the card that ends at `position` comes from.
  static constexpr int source(int position) {
    constexpr int half = Vectors * Cards / 2;
    if (T == Turn::zip) return position / 2 + position % 2 * half;
    return position < half ? 2 * position : 2 * (position - half) + 1;
  }
  static constexpr int first_source(int vector) { return source(vector * Cards) / Cards; }
  static constexpr int second_source(int vector) {
    return source((vector + 1) * Cards - 1) / Cards;
  }

  static constexpr Pick<lanes> pick(int vector) {
    Pick<lanes> result{};
    for (int lane = 0; lane < lanes; ++lane) {
      const int card = source(vector * Cards + lane / CardLanes);
      result.at[lane] = (card / Cards == first_source(vector) ? 0 : lanes) +
                        card % Cards * CardLanes + lane % CardLanes;
    }
    return result;
  }

  template <int Turns>
  static HWY_INLINE void turn(WordVector* v) {
    if constexpr (Turns > 0 && Vectors > 1) {
      WordVector next[Vectors];
      unrolled<Vectors>([&](auto j) MULCAST_INLINE {
        constexpr int vector = decltype(j)::value;
        next[vector] = shuffle<pick(vector)>(v[first_source(vector)], v[second_source(vector)]);
      });
      unrolled<Vectors>([&](auto j) MULCAST_INLINE { v[j] = next[j]; });
      turn<Turns - 1>(v);
    }
  }
};

constexpr int log2_of(int n) { return std::countr_zero(static_cast<unsigned>(n)); }
constexpr Turn opposite(Turn turn) { return turn == Turn::zip ? Turn::deal : Turn::zip; }

/// `Turn::zip` makes planes of `Cards` records of `W` cards, and `Turn::deal` makes the records.
/// If `W` is a smaller power of two, going round the other way takes fewer turns.
template <Turn T, int W, int Cards, int CardLanes>
HWY_INLINE void transpose_cards(WordVector* v) {
  if constexpr (std::has_single_bit(unsigned{W}) && W < Cards) {
    Pile<opposite(T), W, Cards, CardLanes>::template turn<log2_of(W)>(v);
  } else {
    Pile<T, W, Cards, CardLanes>::template turn<log2_of(Cards)>(v);
  }
}

/// Whether one instruction takes any lanes of two vectors. Short records then skip the blocks.
inline constexpr bool permutes_freely = HWY_TARGET == HWY_AVX3;

/// `transpose_cards` for records of three cards, in two shuffles for each vector.
template <Turn T, int CardLanes>
struct Triples {
  static constexpr int cards = word_lanes / CardLanes;

  /// Of the first two vectors, or if `is_last` of that result and the third.
  static constexpr Pick<word_lanes> pick(int vector, bool is_last) {
    Pick<word_lanes> result{};
    for (int lane = 0; lane < word_lanes; ++lane) {
      const int position = vector * cards + lane / CardLanes;
      const int card =
          T == Turn::zip ? position % cards * 3 + vector : position % 3 * cards + position / 3;
      const int word = card * CardLanes + lane % CardLanes;
      const bool in_third = word >= 2 * word_lanes;
      result.at[lane] = in_third != is_last ? lane : word - (in_third ? word_lanes : 0);
    }
    return result;
  }

  static HWY_INLINE void transpose(WordVector* v) {
    const WordVector a = v[0], b = v[1], c = v[2];
    unrolled<3>([&](auto j) MULCAST_INLINE {
      constexpr int vector = decltype(j)::value;
      v[vector] = shuffle<pick(vector, true)>(shuffle<pick(vector, false)>(a, b), c);
    });
  }
};

template <Turn T, int W, int CardLanes>
HWY_INLINE void transpose_records(WordVector* v) {
  if constexpr (permutes_freely && W == 3) {
    Triples<T, CardLanes>::transpose(v);
  } else if constexpr (permutes_freely && std::has_single_bit(unsigned{W}) && W < word_lanes) {
    transpose_cards<T, W, word_lanes / CardLanes, CardLanes>(v);
  } else {
    if constexpr (blocks > 1 && T == Turn::zip) transpose_cards<T, W, blocks, 4>(v);
    if constexpr (blocks > 0) transpose_cards<T, W, 4 / CardLanes, CardLanes>(v);
    if constexpr (blocks > 1 && T == Turn::deal) transpose_cards<T, W, blocks, 4>(v);
  }
}

/// `W` vectors of records, in the order of memory, become their planes. A record is `W` numbers of
/// `NumberWords` words.
template <int W, int NumberWords = 1>
HWY_INLINE void records_to_planes(WordVector* v) {
  transpose_records<Turn::zip, W, NumberWords>(v);
}

template <int W, int NumberWords = 1>
HWY_INLINE void planes_to_records(WordVector* v) {
  transpose_records<Turn::deal, W, NumberWords>(v);
}

/// A piece of `P` words, where `P` is a power of two from 4 up to a vector.
template <int P>
using PieceTag = hn::CappedTag<float, P>;

/// The pieces of the elements `First`, `First + 4` and so on, in a vector of `D`. The operations
/// on halves go without `hn::`, because the scalar target does not declare them.
template <class D, int P, int First, class Get>
HWY_INLINE hn::Vec<D> side_by_side(const Get& get) {
  if constexpr (lanes_of<D> == P) {
    return get(First);
  } else {
    using Half = hn::Half<D>;
    const auto lower = side_by_side<Half, P, First>(get);
    return Combine(D(), side_by_side<Half, P, First + 4 * lanes_of<Half> / P>(get), lower);
  }
}

template <class D, int P, int First, class Put>
HWY_INLINE void one_by_one(hn::Vec<D> v, const Put& put) {
  if constexpr (lanes_of<D> == P) {
    put(First, v);
  } else {
    using Half = hn::Half<D>;
    one_by_one<Half, P, First>(hn::LowerHalf(Half(), v), put);
    one_by_one<Half, P, First + 4 * lanes_of<Half> / P>(UpperHalf(Half(), v), put);
  }
}

/// Makes `P` planes of the piece that `get(e)` gives for each lane `e`. Row r holds the pieces of
/// the elements r, r + 4 and so on, so that the last step is a 4x4 transpose inside each block.
template <int P, class Get>
HWY_INLINE void pieces_to_planes(WordVector* planes, const Get& get) {
  constexpr int chunks = P / 4;
  unrolled<4>([&](auto r) MULCAST_INLINE {
    WordVector row[chunks];
    unrolled<chunks>([&](auto c) MULCAST_INLINE {
      row[c] = pinned(
          side_by_side<Words, P, decltype(r)::value + decltype(c)::value * 4 * word_lanes / P>(
              get));
    });
    if constexpr (blocks > 1) transpose_cards<Turn::zip, chunks, blocks, 4>(row);
    unrolled<chunks>([&](auto c) MULCAST_INLINE { planes[4 * c + r] = row[c]; });
  });
  unrolled<chunks>([&](auto c)
                       MULCAST_INLINE { transpose_cards<Turn::zip, 4, 4, 1>(planes + 4 * c); });
}

/// The reverse, which calls `put(e, piece)` for the lanes in no particular order.
template <int P, class Put>
HWY_INLINE void planes_to_pieces(WordVector* planes, const Put& put) {
  constexpr int chunks = P / 4;
  unrolled<chunks>([&](auto c)
                       MULCAST_INLINE { transpose_cards<Turn::zip, 4, 4, 1>(planes + 4 * c); });
  unrolled<4>([&](auto r) MULCAST_INLINE {
    WordVector row[chunks];
    unrolled<chunks>([&](auto c) MULCAST_INLINE { row[c] = planes[4 * c + r]; });
    if constexpr (blocks > 1) transpose_cards<Turn::deal, chunks, blocks, 4>(row);
    unrolled<chunks>([&](auto c) MULCAST_INLINE {
      one_by_one<Words, P, decltype(r)::value + decltype(c)::value * 4 * word_lanes / P>(row[c],
                                                                                         put);
    });
  });
}

template <int N, class Planes>
HWY_INLINE void load_planes(WordVector* v, const Planes& planes, std::size_t i) {
  unrolled<N>([&](auto w)
                  MULCAST_INLINE { v[w] = pinned(load(Words(), planes[w] + i * word_bytes)); });
}

}  // namespace mulcast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
