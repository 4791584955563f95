// Chooses the inputs of a random pass.
#pragma once

#include "tests/passes/attributes.hpp"

#include <cstddef>
#include <vector>

namespace mulcast::test {

/// An input, and what the choice of an output must know of it.
struct Source {
  Input input;
  Size size{};
  std::vector<Place> places{};          ///< Of what it reads for each element, but for lookups.
  std::vector<Place> lookup_places{};   ///< Of its indices and weights.
  std::vector<Place> uniform_places{};  ///< Of a uniform that is the first element of a batch.
  bool varies = true;
};

class Sources {
 public:
  explicit Sources(Attributes& attributes)
      : attributes_(attributes), choices_(attributes.choices), values_(attributes.values) {}

  /// In any wrappers. Often it is one that an earlier step took, wrote or gave.
  Source any(const Size& size);

  /// `width` indices an element, of any integer type.
  Type any_index_type(std::size_t width);
  void fill_indices(const View& indices, std::size_t entries);

  /// Offers the value of a step to later ones.
  void offer(const Source& value) { step_values_.push_back(value); }
  /// Stops offering the inputs whose indices a write to `place` may put out of range.
  void overwrite(const Place& place);
  /// Adds steps that give other valid indices to some of the lookups chosen so far.
  void replace_indices();

 private:
  struct Replacement {
    Attribute indices;
    std::size_t entries = 0;
  };

  /// True one time in `odds`, but in at least half of all draws in a scene with dense wrappers.
  bool draw_wrapper(std::size_t odds);
  /// Stops offering uniforms in `place`: a step cannot read a single value that an earlier one
  /// wrote.
  void record_write(const Place& place);
  Input make_nested_table(const Size& size, std::size_t entries);
  Input make_pose_table(std::size_t entries);
  Source make_uniform_lookup(const Size& size);
  void add_any_weights(Source& source, const View& indices, std::size_t weight_count);

  Source extended(const Size& size);
  Source rearranged(const Size& size);
  Source looked_up(const Size& size);
  Source stored(const Size& size);
  Input table(const Size& size, std::size_t entries);
  Source repeated(const Size& size);
  void add_weights(Source& source, const View& indices, std::size_t entries);
  void replace(const Replacement& replacement);

  Attributes& attributes_;
  Random& choices_;
  Random& values_;
  std::vector<Source> taken_;
  std::vector<Source> step_values_;
  std::vector<Replacement> replacements_;
  std::vector<Place> written_places_;
};

}  // namespace mulcast::test
