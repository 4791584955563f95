// What lowering is given besides the program, and what it finds out on the way.
#pragma once

#include "dispatch/check/between_steps.hpp"
#include "dispatch/check/index_rule.hpp"
#include "dispatch/list.hpp"

#include <cstddef>
#include <span>
#include <string>

namespace mulcast::dispatch {

/// What all the pipelines of a plan share.
struct Planning {
  Isa isa;
  Isa broadcasting_isa = isa;  ///< For the packed kernels that mostly broadcast.
  Aliasing aliasing = Aliasing::none;
  const Placements* placements = nullptr;
  /// The buffer of each view, by its index.
  std::span<const Buffer* const> buffers{};
  bool allow_fma = false;
  /// Whether the plan will only run on no elements, so that nothing says which views share a word.
  bool is_empty = false;
  /// If set, receives the IR and the stages as text.
  std::string* listing = nullptr;
};

struct AnalysisResult {
  ShortList<IndexRule, 6> rules;
  bool finds_textures = false;
  std::size_t staging_bytes = 0;  ///< For one element of a large cast in place.
};

/// The pipelines of a plan.
enum class Purpose : std::uint8_t {
  compute,
  /// Writes nothing. It resolves textures, and finds the largest index that each rule really uses.
  validate,
  /// Stores the bounds, when all elements are done.
  store_bounds,
};

}  // namespace mulcast::dispatch
