// The cases of the scenarios, and their memory.
#pragma once

#include <optional>
#include <vector>

#include "bench/arena.hpp"
#include "bench/case.hpp"
#include "bench/peers/module.hpp"
#include "bench/sampled.hpp"
#include "bench/scenarios/scenario.hpp"

namespace bench {

Cases list_scenario_cases();

class ScenarioBuffers : public Sampled {
 public:
  ScenarioBuffers(const Case& of, Arena& arena);

  [[nodiscard]] const ScenarioData& data() const { return data_; }
  /// The bytes that the limit moves, for the scenarios that only stream them.
  [[nodiscard]] std::optional<Traffic> get_traffic() const;

  [[nodiscard]] std::vector<Sample> sample() const override;
  void reset_sample() const override;

  /// In `resized_pass`, the containers of `x` and `out`. They may shrink and grow back.
  mutable std::vector<MeshVertex> input_vertices;
  mutable std::vector<MeshVertex> output_vertices;

 private:
  ScenarioData data_;
  std::vector<float*> sampled_floats_;
};

}  // namespace bench
