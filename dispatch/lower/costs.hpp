// The cost table: every kind of stage, with its name and its estimated time. Lowering sums these to
// choose between rows and planes, and a run decides on threads by the sum.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mulcast::dispatch {

/// Cycles per element, for data in the L1 cache.
using Cost = float;

enum class StageKind : std::uint8_t {
  load_records,
  load_pieces,
  gather_pieces,
  store_records,
  store_pieces,
  scatter_pieces,
  store_lines,
  store_plane,
  collect_records,
  collect_uniform,
  copy,
  fill,
  convert,
  join_words,
  split_words,
  decode,
  encode,
  move_bits,
  unfold_octahedron,
  fold_octahedron,
  multiply,
  multiply_and_normalize,
  multiply_hierarchy,
  add,
  subtract,
  divide,
  round,
  snap,
  normalize,
  rotation,
  choose,
  mark_zeros,
  extend_bounds,
  read_extremum,
  locate_entries,
  blend,
  find_max_index,
  count_up,
  reset_cursor,
  spread_entries,
  find_textures,
  take_textures,
  mark_textures,
  cast_in_loops,
  /// These three have their costs in `rows/costs.hpp`.
  rows,
  copy_bytes,
  scatter_add,
};

/// Cycles, fitted to Zen 3 with AVX2.
struct StageInfo {
  std::string_view name;
  float per_vector = 0;
  float per_vector_and_port = 0;
  float per_element = 0;
  float per_element_and_operand = 0;

  [[nodiscard]] constexpr Cost get_cost(std::size_t result_count, std::size_t operand_count,
                                        std::size_t lane_count) const {
    const auto operands = static_cast<float>(operand_count);
    const float ports = static_cast<float>(result_count) + operands;
    return (per_vector + per_vector_and_port * ports) / static_cast<float>(lane_count) +
           per_element + per_element_and_operand * operands;
  }
};

inline constexpr auto stage_infos = std::to_array<StageInfo>({
    {"load records", -2, 2},
    {"load pieces", 0, 1, 0.9F},
    {"gather pieces", 0, 1.5F, 1},
    {"store records", -2, 2},
    {"store pieces", 0, 1, 1, 0.1F},
    {"scatter pieces", 0, 1, 1.5F, 0.1F},
    {"store lines", 8},
    {"store plane", 1},
    {"collect records", -2, 2},
    {"collect uniform"},
    {"copy", 1},
    {"fill"},
    {"convert", 2},
    {"join words", 4},
    {"split words", 4},
    {"decode", -1, 2},
    {"encode", -1, 2.5F},
    {"move bits", 0, 1},
    {"unfold octahedron", 6},
    {"fold octahedron", 12},
    {"multiply", 0, 0.45F},
    {"multiply and normalize", 14, 0.45F},
    {"multiply down the hierarchy", 0, 0, 20},
    {"add", 1.2F},
    {"subtract", 1.2F},
    {"divide", 3.5F},
    {"round", 1},
    {"snap", 6},
    {"normalize", 3, 2.2F},
    {"rotation", 16},
    {"choose", 2},
    {"mark zeros", 1},
    {"extend bounds", 4},
    {"read extremum"},
    {"locate entries", 6},
    {"blend", 0, 2, 0, 0.9F},
    {"find max index", 3},
    {"count up", 1.5F},
    {"reset cursor"},
    {"spread entries", 3},
    {"find textures", 0, 0, 50},
    {"take textures", 0, 0, 50},
    {"mark textures", 0, 0, 10},
    {"cast in loops", 0, 0, 1},
    {"rows"},
    {"copy bytes"},
    {"scatter add"},
});
static_assert(stage_infos.size() == static_cast<std::size_t>(StageKind::scatter_add) + 1);

constexpr const StageInfo& get_info(StageKind kind) {
  return stage_infos[static_cast<std::size_t>(kind)];
}

}  // namespace mulcast::dispatch
