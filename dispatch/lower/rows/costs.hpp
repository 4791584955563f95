// The cost table of row stages. A fused kernel costs the sum of its parts.
#pragma once

#include "dispatch/lower/costs.hpp"
#include "kernels/rows/catalog.hpp"

#include <array>
#include <string_view>

namespace mulcast::dispatch {

/// Cycles for a group of eight elements, fitted to Zen 3 with AVX2.
struct RowPartInfo {
  std::string_view name;
  float cycles;
};

/// In the order of their enumerations in `kernels/rows/catalog.hpp`.
inline constexpr auto reader_infos = std::to_array<RowPartInfo>({
    {"floats", 2},
    {"halves", 4},
    {"integers", 5},
    {"uints", 5},
    {"normalized", 8},
    {"bit fields", 10},
    {"doubles", 2},
    {"snorm word", 8},
    {"small floats", 12},
    {"srgb", 28},
    {"octahedral", 10},
});
inline constexpr auto operation_infos = std::to_array<RowPartInfo>({
    {"", 0},
    {"scale and bias", 2},
    {"scale and add", 5},
    {"multiply and add", 8},
    {"complete weights", 8},
    {"uniform product", 9},
    {"per-element product", 20},
    {"indexed product", 24},
    {"repeated product", 12},
    {"saved product", 11},
    {"product with a blend of 1", 26},
    {"product with a blend of 2", 38},
    {"product with a blend of 4", 62},
});
inline constexpr auto finish_infos = std::to_array<RowPartInfo>({
    {"", 0},
    {"project", 8},
    {"normalize", 16},
    {"normalize", 19},
});
inline constexpr auto writer_infos = std::to_array<RowPartInfo>({
    {"floats", 8},
    {"halves", 10},
    {"integers", 14},
    {"normalized", 14},
    {"doubles", 8},
    {"bounds", 10},
    {"snorm word", 11},
    {"snorm words", 14},
    {"unorm word", 16},
    {"small floats", 32},
    {"srgb", 44},
    {"octahedral", 17},
});

/// The same unit, for the stages that have no key.
namespace row_cycles {
inline constexpr float save_entries = 30;
inline constexpr float prepare_influences = 12;
inline constexpr float remap_influence = 8;
inline constexpr float blend_entries = 10;
inline constexpr float blend_influence = 12;
inline constexpr float copy_chunk = 7;
inline constexpr float lookup = 6;
inline constexpr float scatter_add = 24;
inline constexpr float copy_staged_chunk = 12;
}  // namespace row_cycles

template <std::size_t N, class Part>
constexpr const RowPartInfo& get_info(const std::array<RowPartInfo, N>& infos, Part part) {
  return infos[static_cast<std::size_t>(part)];
}

constexpr float get_group_cycles(const kernels::rows::KernelKey& key) {
  return (get_info(reader_infos, key.reader).cycles +
          get_info(operation_infos, key.operation).cycles +
          get_info(finish_infos, key.finish).cycles + get_info(writer_infos, key.writer).cycles) *
         (key.is_double ? 2.F : 1.F);
}

}  // namespace mulcast::dispatch
