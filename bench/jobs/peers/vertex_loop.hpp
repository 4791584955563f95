// The loop over vertices, with the whole layout known to the compiler.
//
// `Math` is `PlainMath` or `SseMath`. It says how one vertex's values are loaded, transformed and
// stored.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "bench/jobs/codec.hpp"
#include "bench/jobs/drawn.hpp"
#include "bench/jobs/peers/module.hpp"

namespace bench {

/// How many bytes a store to `slot` may cover. Attributes are written in order, so a float3 may be
/// stored as four floats if the next attribute overwrites the fourth.
constexpr std::size_t room_bytes(const VertexJob& job, const Slot& slot) {
  const std::size_t bytes = slot.padded_bytes();
  return bytes == 12 && job.writes(slot.offset_bytes + bytes) ? 16 : bytes;
}

template <class Math, Attribute A, std::size_t RoomBytes>
void do_attribute(const std::byte* in, [[maybe_unused]] const auto& matrix, std::byte* out) {
  constexpr Component from = A.in.component;
  constexpr Component to = A.out.component;
  in += A.in.offset_bytes;
  out += A.out.offset_bytes;
  if constexpr (!A.is_transformed() && from == to) {
    std::memcpy(out, in, A.out.size_bytes());
  } else if constexpr (A.role == Role::id) {
    write(static_cast<Stored<to>>(read<Stored<from>>(in)), out);
  } else {
    constexpr bool is_unit = A.role == Role::normal || A.role == Role::tangent;
    auto value = Math::template load<from, A.in.components>(in);
    if constexpr (A.is_transformed()) {
      auto result = Math::template transform<from, A.role == Role::position>(in, value, matrix);
      if constexpr (is_unit && !is_octahedral(to)) result = Math::normalized(result);
      value = A.role == Role::tangent ? Math::with_w(result, value) : result;
    }
    Math::template store<to, A.out.components, is_unit, RoomBytes>(value, out);
  }
}

template <class Math, VertexJob J>
auto matrix_of(const std::byte* vertex, const float* matrices) {
  using Index = Stored<J.indices.component>;
  const auto entry = [&](std::size_t k) {
    return matrices +
           4 * J.columns * read<Index>(vertex + J.indices.offset_bytes + k * sizeof(Index));
  };
  if constexpr (J.source == Source::indexed) {
    return Math::template matrix<J.columns>(entry(0));
  } else {
    return Math::template blend<J.columns, 4>(
        entry, Math::template weights<J.weights.component>(vertex + J.weights.offset_bytes));
  }
}

/// Not inlined, because GCC forgets some of what `__restrict` says when it inlines.
template <class Math, VertexJob J, std::size_t... A>
[[gnu::flatten, gnu::noinline]] void each_vertex(const std::byte* __restrict in,
                                                 const float* __restrict matrices,
                                                 std::byte* __restrict out, std::size_t count,
                                                 std::index_sequence<A...> /*attributes*/) {
  [[maybe_unused]] const auto uniform = Math::template matrix<J.columns>(matrices);
  MULCAST_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    const std::byte* vertex = in + i * J.in_stride_bytes;
    const auto do_all = [&](const auto& matrix) {
      (do_attribute<Math, J.attributes[A], room_bytes(J, J.attributes[A].out)>(
           vertex, matrix, out + i * J.out_stride_bytes),
       ...);
    };
    if constexpr (J.source == Source::uniform) {
      do_all(uniform);
    } else {
      do_all(matrix_of<Math, J>(vertex, matrices));
    }
  }
}

template <class Math, std::size_t Index>
void run_vertex_job(const VertexData& data) {
  constexpr VertexJob job = vertex_jobs[Index];
  each_vertex<Math, job>(data.in, data.matrices, data.out, data.count,
                         std::make_index_sequence<job.attribute_count>{});
}

template <class Math>
inline constexpr auto vertex_loops = []<std::size_t... I>(std::index_sequence<I...>) {
  return std::array<LoopOf<VertexData>, sizeof...(I)>{run_vertex_job<Math, I>...};
}(std::make_index_sequence<vertex_jobs.size()>{});

}  // namespace bench
