// Chooses the types of a random pass, and where its batches lie.
#pragma once

#include "tests/passes/scene.hpp"
#include "tests/support/catalog.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace mulcast::test {

/// What is known only when all steps are chosen. A scene is made twice: first to learn this.
struct Needs {
  /// Of the interleaved buffers: one for inputs, one for outputs and one for both.
  std::array<std::size_t, 3> record_bytes{};
  std::size_t least_count = 0;
  std::size_t count_multiple = 1;
};

struct Attribute {
  View view;
  Place place;
};

bool has_size(const Type& type, const Size& size);

class Attributes {
 public:
  /// `needs` is null in the first round.
  Attributes(const Recipe& recipe, const Needs* needs);

  /// For all that scenes of one seed share, so its use may not depend on a count or a value.
  Random choices;
  Random values;
  Scene scene;
  Needs found;
  /// Set in half of all scenes, so that rare wrappers meet each other in one operand.
  bool has_dense_wrappers;

  /// A quarter of all scenes hold only floats, as most kernels do. Half use one or two component
  /// widths, so that the inputs and outputs of a step often share a rare one.
  Type type_for(const Size& size, bool may_be_packed = true);

  /// A new batch of the scene's count, full of values. Later steps may use it again.
  Attribute add(const Type& type, bool is_output);
  /// A new batch of any count, in a buffer of its own.
  Attribute add_alone(const Type& type, std::size_t count);
  Attribute add_uniform(const Type& type);

  /// A batch that was added before.
  std::optional<Attribute> earlier(const Size& size);
  /// `type` over the bytes of earlier batches, if it fits: from `start`, or else from anywhere.
  std::optional<Attribute> over(const Type& type, std::optional<Place> start = std::nullopt);

 private:
  Attribute filled(const Type& type, std::size_t buffer, std::size_t offset_bytes);
  std::size_t gap_bytes();

  bool only_floats_;
  std::vector<std::size_t> component_widths_;  ///< In bytes.
  bool prefers_planes_;
  bool aligned_;
  bool has_gaps_;
  std::vector<Attribute> batches_;
};

}  // namespace mulcast::test
