// Detects a variable that changes between the steps of a pass that read it, as a loop variable
// does.
#pragma once

#include <mulcast/pass_storage.hpp>
#include <mulcast/views.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace mulcast::detail {

class VariableSnapshots {
 public:
  /// Copies the components of the single value `view`, which step `step_index` reads. Returns the
  /// index of an earlier step that saw another value in any of the same bytes. It reads no memory
  /// but that of `view`, since the variables of earlier steps may be out of scope. The copy lies in
  /// `storage`.
  std::optional<std::size_t> record(const View& view, std::size_t step_index, PassStorage& storage);

  void clear() { last_ = nullptr; }

 private:
  struct Snapshot;

  const Snapshot* last_ = nullptr;
};

}  // namespace mulcast::detail
