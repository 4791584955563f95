// What a `PreparedPass` holds: a plan, and how each view follows the listed buffers.
#pragma once

#include "dispatch/api/pass_planning.hpp"

#include <mulcast/prepared_pass.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace mulcast::detail {

/// How the views that lie in one buffer of a prepared pass follow it.
struct Movable {
  RegionReference region;  ///< As it was prepared, but with a null `type`.
  std::optional<Type> type;
  /// The bytes from the region's first element to the end of its last.
  std::size_t size_bytes = 0;
  /// The stride of its views. 0 if it holds only uniforms.
  std::size_t stride_bytes = 0;
  std::size_t count = 0;  ///< Of its views.
  bool follows_elements = false;
  bool is_written = false;
  std::size_t least_bytes = 0;  ///< That its single values need.
  std::size_t alignment_bytes = 1;
  /// From the start of the first of its batches to the end of the first element of the last.
  dispatch::Interval firsts{};
  /// Whether its operands lie one behind the other, so that a longer one would reach the next.
  bool has_fixed_size = false;

  /// Whether its batches have its own stride and count, unlike those in raw bytes.
  [[nodiscard]] bool has_views_of_elements() const {
    return stride_bytes == 0 ||
           (count == region.buffer.count && stride_bytes == region.buffer.stride_bytes);
  }
};

/// A view that lies `offset_bytes` into a region.
struct MovedView {
  Buffer buffer;  ///< As it was prepared.
  std::ptrdiff_t offset_bytes;
  std::uint16_t view;
  std::uint16_t region;
  bool grows;  ///< Whether its count follows the region's.
};

/// A region of one run.
struct MeasuredRegion {
  dispatch::Interval extent;
  std::size_t count;  ///< Of the views in it.
};

struct IndexPair {
  std::uint16_t first;
  std::uint16_t second;
};

struct PassPlan;

/// Checks `regions`, binds the views of `plan` to them and runs it. `range` is null for all
/// elements.
using Runner = Status (*)(const PassPlan& plan, std::span<const RegionReference> regions,
                          const Range* range);

/// The `Runner` that serves every plan, and reports every error.
Status bind_and_run(const PassPlan& plan, std::span<const RegionReference> regions,
                    const Range* range);

/// Returns the fastest `Runner` for `plan`, which is otherwise complete.
Runner choose_runner(const PassPlan& plan);

/// Only `replanned` changes once it is made.
struct PassPlan {
  explicit PassPlan(const void* identity) : list(identity) {}

  /// `bind_and_run`, or a faster function for the usual case.
  Runner run = bind_and_run;
  /// The region whose count a run has, unless a view outside the regions fixes that.
  std::optional<std::size_t> counting_region;
  PlannedPass planned;
  Options options;
  std::vector<Movable> movables;
  // These three list the views that a run reads.
  /// Each view whose buffer is that of a region, and that region.
  std::vector<IndexPair> whole_views;
  std::vector<MovedView> moved_views;
  std::vector<std::uint16_t> unmoved_views;
  /// Each view outside the regions, and a region that it must not overlap.
  std::vector<IndexPair> disjoint_views;
  /// Views that make up one table, as its indices and its weights do.
  std::vector<IndexPair> equal_counts;

  /// Whether a run has nothing to do about views outside the regions, nor any `equal_counts`.
  bool has_only_regions = false;

  CheckedViews checked;
  /// The state of the `Pass`, which holds its rvalues.
  std::shared_ptr<const void> kept;
  std::string effect_file;
  /// The latest plan for other states of `list.followed`, or null.
  mutable std::shared_ptr<const PassPlan> replanned;
  mutable std::mutex replanned_mutex;
  /// It follows only the containers that lie in no region.
  StepList list;
};

HWY_INLINE Buffer move_buffer(const MovedView& moved, std::span<const RegionReference> regions,
                              const MeasuredRegion* measured) {
  const Buffer& region = regions[moved.region].buffer;
  const Buffer& known = moved.buffer;
  return {known.layout,
          region.count == 0 ? nullptr : dispatch::as_bytes(region.data) + moved.offset_bytes,
          moved.grows ? measured[moved.region].count : known.count, known.stride_bytes,
          known.plane_count};
}

/// Returns a plan for the current state of the containers and repeat counts that `model` follows.
/// The buffers that `prepare` listed may be freed by now, so it plans on those of this run.
Result<std::shared_ptr<const PassPlan>> get_updated_plan(const PassPlan& model,
                                                         std::span<const RegionReference> regions,
                                                         std::span<const MeasuredRegion> measured);

}  // namespace mulcast::detail
