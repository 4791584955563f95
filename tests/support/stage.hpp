// The memory of a `Case`.
#pragma once

#include "tests/support/case.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/random.hpp"
#include "tests/support/reference.hpp"

#include <deque>
#include <string>
#include <vector>

namespace mulcast::test {

/// Every buffer and every plane lies against a guard page of its own, with sentinels in all gaps.
class Stage {
 public:
  Stage(const Case& c, Side side);

  [[nodiscard]] const Call& call() const { return call_; }
  /// Elements repeat after this many, so that a large case needs little of the reference.
  [[nodiscard]] std::size_t period() const { return period_; }

  /// Where memory differs from what it was at first. Empty if nowhere.
  [[nodiscard]] std::string changes() const;

  /// See `Guarded::poison`. The components stay open.
  void poison_gaps() const;
  void unpoison() const;

 private:
  Call build();
  Input build_input(const Operand& operand, bool shared);
  Output build_output(const Input& x, const std::optional<Input>& y);
  View place(const Array& array, std::size_t count, bool shared = false);
  std::byte* allocate(std::size_t count, std::size_t stride_bytes, std::size_t size_bytes,
                      std::size_t alignment_bytes);
  /// Indices are made by giving the number of entries that they choose from.
  void fill(const View& view, const Array& array, std::size_t entries = 0);

  Case case_;
  Side side_;
  Random random_;
  std::size_t period_;
  std::deque<Guarded> buffers_;
  std::deque<std::vector<const void*>> plane_lists_;
  std::vector<View> views_;
  Call call_;
};

}  // namespace mulcast::test
