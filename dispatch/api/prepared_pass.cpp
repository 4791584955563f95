// A prepared pass checks its few buffers, and finds every view from the one that it lies in.
#include <mulcast/prepared_pass.hpp>

#include "dispatch/api/no_throw.hpp"
#include "dispatch/api/regions.hpp"
#include "dispatch/types/aggregate.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

namespace mulcast {
namespace {

using namespace dispatch;
using detail::MeasuredRegion;
using detail::Movable;
using detail::PassPlan;
using detail::RegionReference;

/// Whether either has no type, or they are copies of one type. Other types may be equal too.
HWY_INLINE bool has_identical_type(const Movable& movable, const RegionReference& region) {
  using detail::TypeMaker;
  if (region.type == nullptr || !movable.type) return true;
  const auto known = TypeMaker::words(*movable.type);
  const auto given = TypeMaker::words(*region.type);
  return known[0] == given[0] && known[1] == given[1] &&
         TypeMaker::parts(*movable.type) == TypeMaker::parts(*region.type);
}

HWY_INLINE bool has_prepared_layout(const Movable& movable, const RegionReference& region) {
  const Buffer& known = movable.region.buffer;
  const Buffer& buffer = region.buffer;
  return buffer.layout == known.layout && buffer.stride_bytes == known.stride_bytes &&
         buffer.plane_count == known.plane_count &&
         region.element_bytes == movable.region.element_bytes;
}

/// Whether `movable` is a single value or an array of records, whose views have its count.
bool is_record_array(const Movable& movable) {
  const RegionReference& region = movable.region;
  const Buffer& buffer = region.buffer;
  const bool has_valid_stride = buffer.layout == Layout::uniform
                                    ? buffer.stride_bytes == 0
                                    : buffer.stride_bytes >= region.element_bytes;
  return buffer.layout != Layout::planes && has_valid_stride && movable.has_views_of_elements() &&
         (buffer.stride_bytes | region.element_bytes) <= INT32_MAX && !movable.has_fixed_size &&
         movable.alignment_bytes == 1;
}

/// The usual case of `check_region`, for a region that `is_record_array`. Returns false if the
/// region is empty, is not valid, or needs a closer look.
HWY_INLINE bool try_measure_records(const Movable& movable, const RegionReference& region,
                                    MeasuredRegion& measured) {
  const Buffer& buffer = region.buffer;
  const std::uint64_t last = std::uint64_t{buffer.count} - 1;
  const std::uint64_t size_bytes = last * buffer.stride_bytes + region.element_bytes;
  const auto begin = reinterpret_cast<std::uintptr_t>(buffer.data);
  const std::uintptr_t end = begin + static_cast<std::uintptr_t>(size_bytes);
  measured = {{begin, end}, buffer.count};
  return has_prepared_layout(movable, region) && has_identical_type(movable, region) &&
         region.writable >= movable.is_written &&
         last <= INT32_MAX &&  // so that no product overflows
         (buffer.stride_bytes != 0 || last == 0) && size_bytes >= movable.least_bytes &&
         size_bytes <= UINTPTR_MAX && begin - 1 < end;  // not null, nor wrapped around
}

HWY_NOINLINE Status compare_element_types(const Type& prepared, const Type& given, std::size_t r) {
  if (detail::TypeMaker::is_missing(given)) return detail::out_of_memory();
  // The stride of the buffer counts, not that of the type.
  if (detail::TypeMaker::with_stride(given, prepared.stride_bytes()) == prepared) return {};
  return make_region_error(Error::not_prepared, r,
                           "has the element type {}, but was prepared with {}", given.name(),
                           prepared.name());
}

/// Checks `region` against the prepared one, and finds its extent and the count of its views.
Status check_region(const Movable& movable, const RegionReference& region, std::size_t r,
                    MeasuredRegion& measured) {
  const Buffer& buffer = region.buffer;
  if (movable.type && region.type != nullptr && !has_identical_type(movable, region)) {
    if (Status status = compare_element_types(*movable.type, *region.type, r); !status)
      return status;
  }
  if (HWY_UNLIKELY(!has_prepared_layout(movable, region))) {
    return make_region_error(
        Error::not_prepared, r,
        "differs from the prepared one in its layout, its stride or the size of its elements");
  }
  if (HWY_UNLIKELY(movable.is_written && !region.writable)) {
    return make_region_error(Error::not_prepared, r, "is const, but the pass writes it");
  }
  Interval extent;
  if (const Error error = measure_region(region, movable.is_written, extent);
      error != Error::none) {
    return describe_region_error(error, r);
  }
  measured.extent = extent;
  if (HWY_UNLIKELY(buffer.count != 0 && (extent.begin & (movable.alignment_bytes - 1)) != 0)) {
    return make_region_error(Error::alignment, r,
                             "holds strings or textures, and is not aligned like a pointer");
  }

  // Its views grow and shrink with it, element by element.
  const std::size_t size_bytes = get_size_bytes(region, extent);
  if (HWY_UNLIKELY(movable.has_fixed_size) && size_bytes != movable.size_bytes) {
    return make_region_error(Error::count, r,
                             "holds operands one behind the other, so it must have the {} bytes "
                             "that it was prepared with; list each operand as a buffer of its own",
                             movable.size_bytes);
  }
  measured.count = buffer.count;

  bool fits = size_bytes >= movable.least_bytes;
  if (!movable.has_views_of_elements() && buffer.count != 0) {
    const std::size_t total = size_bytes + movable.count * movable.stride_bytes;
    fits = fits && total >= movable.size_bytes &&
           (total - movable.size_bytes) % movable.stride_bytes == 0;
    measured.count = (total - movable.size_bytes) / movable.stride_bytes;
  }
  return HWY_LIKELY(fits)
             ? Status()
             : make_region_error(Error::count, r,
                                 "has {} bytes, which its operands do not fill in whole elements",
                                 auto(size_bytes));
}

/// Finds the element count, and checks the regions against each other and the views outside them.
Status check_together(const PassPlan& plan, std::span<const RegionReference> regions,
                      std::span<const MeasuredRegion> measured, std::size_t& count) {
  for (const auto [view, r] : plan.disjoint_views) {
    const Operand& operand = plan.checked.operands[view];
    if (!overlaps(regions[r], measured[r].extent, operand)) continue;
    return make_region_error(Error::overlap, r, "overlaps {} of step {}", operand.name.text(),
                             operand.step + 1);
  }
  count = plan.counting_region ? measured[*plan.counting_region].count : plan.planned.count;
  for (std::size_t r = 0; r < regions.size(); ++r) {
    if (plan.movables[r].follows_elements && measured[r].count != count) {
      return make_region_error(Error::count, r, "has {} elements but the pass has {}",
                               measured[r].count, count);
    }
    for (std::size_t other = 0; other < r; ++other) {
      if ((plan.movables[r].is_written || plan.movables[other].is_written) &&
          overlaps(regions[r], measured[r].extent, regions[other], measured[other].extent)) {
        return make_region_error(Error::overlap, r, "overlaps buffer {}", other + 1);
      }
    }
  }
  return {};
}

/// Points `buffers` at the buffer of each view that a run reads and that lies in a region.
/// `moved_buffers` is the storage for those of `plan.moved_views`.
HWY_INLINE void bind_region_views(const PassPlan& plan, std::span<const RegionReference> regions,
                                  const MeasuredRegion* measured, Buffer* moved_buffers,
                                  const Buffer** buffers) {
  for (const auto& [view, r] : plan.whole_views) buffers[view] = &regions[r].buffer;
  for (const detail::MovedView& moved : plan.moved_views) {
    buffers[moved.view] = std::construct_at(moved_buffers++, move_buffer(moved, regions, measured));
  }
}

HWY_INLINE std::size_t get_expected_count(const PassPlan& plan, detail::IndexPair views,
                                          Buffers buffers) {
  return buffers[views.second]->count + plan.list.views[views.first].extra_count;
}

/// Binds the other views. Returns a pair of `plan.equal_counts` that differs, or null.
HWY_INLINE const detail::IndexPair* bind_other_views(const PassPlan& plan, const Buffer** buffers) {
  for (const std::size_t view : plan.unmoved_views) buffers[view] = plan.list.buffers[view];
  for (const detail::IndexPair& views : plan.equal_counts) {
    if (buffers[views.first]->count != get_expected_count(plan, views, buffers)) return &views;
  }
  return nullptr;
}

/// The views of one run.
struct ViewBinding {
  const PassPlan* plan;
  /// Owns `plan` if a followed container or repeat count has changed since `prepare`.
  std::shared_ptr<const PassPlan> replanned;
  std::size_t count = 0;
  ShortList<Buffer, 48> moved_buffers;
  ShortList<const Buffer*, 64> buffers;  ///< By view index.

  explicit ViewBinding(const PassPlan& prepared) : plan(&prepared) {}
};

/// Not inlined, so that the frames of the checks have left the stack when the kernels run.
HWY_NOINLINE Status check_and_bind(std::span<const RegionReference> regions, ViewBinding& binding) {
  const std::vector<Movable>& movables = binding.plan->movables;
  if (regions.size() != movables.size()) {
    return {Error::not_prepared, std::format("pass: it was prepared for {} buffers, not {}",
                                             movables.size(), regions.size())};
  }
  ShortList<MeasuredRegion, 16> measured_storage;
  const std::span<MeasuredRegion> measured = measured_storage.append(regions.size());
  for (std::size_t r = 0; r < regions.size(); ++r) {
    if (Status status = check_region(movables[r], regions[r], r, measured[r]); !status)
      return status;
  }
  if (binding.plan->list.has_changed_objects()) {
    auto updated = get_updated_plan(*binding.plan, regions, measured);
    if (!updated) return updated.status();
    binding.replanned = *std::move(updated);
    binding.plan = binding.replanned.get();
  }
  const PassPlan& plan = *binding.plan;
  if (Status status = check_together(plan, regions, measured, binding.count); !status)
    return status;

  const Buffer** const buffers = binding.buffers.append(plan.list.buffers.size()).data();
  bind_region_views(plan, regions, measured.data(),
                    binding.moved_buffers.append(plan.moved_views.size()).data(), buffers);
  const detail::IndexPair* const unequal = bind_other_views(plan, buffers);
  if (unequal == nullptr) return {};
  const Operand& operand = plan.checked.operands[unequal->first];
  return plan.list.steps[operand.step].fail(
      Error::count,
      std::format("{} has {} elements but it needs {}", operand.name.text(),
                  buffers[unequal->first]->count, get_expected_count(plan, *unequal, buffers)));
}

constexpr std::size_t max_usual_view_count = 48;
constexpr std::size_t max_usual_moved_count = 12;

/// The `Runner` for `RegionCount` regions that are each `is_record_array`. Its loops are unrolled,
/// and it leaves every error and every doubt to `bind_and_run`.
template <std::size_t RegionCount>
Status run_record_arrays(const PassPlan& plan, std::span<const RegionReference> regions,
                         const Range* range) try {
  if (HWY_UNLIKELY(regions.size() != RegionCount)) return bind_and_run(plan, regions, range);
  const std::size_t count =
      plan.counting_region ? regions[*plan.counting_region].buffer.count : plan.planned.count;
  const Movable* const movables = plan.movables.data();
  std::array<MeasuredRegion, RegionCount> measured;
  const auto is_valid = [&]<std::size_t R, std::size_t... Earlier>(
                            std::index_sequence<Earlier...>) MULCAST_ALWAYS_INLINE {
    return try_measure_records(movables[R], regions[R], measured[R]) &&
           (measured[R].count == count || !movables[R].follows_elements) &&
           (!measured[R].extent.meets(measured[Earlier].extent) && ...);
  };
  const bool are_valid = [&]<std::size_t... R>(std::index_sequence<R...>) MULCAST_ALWAYS_INLINE {
    return (is_valid.template operator()<R>(std::make_index_sequence<R>()) && ...);
  }(std::make_index_sequence<RegionCount>());
  if (HWY_UNLIKELY(!are_valid)) return bind_and_run(plan, regions, range);

  alignas(Buffer) std::array<std::byte, max_usual_moved_count * sizeof(Buffer)> moved_buffers;
  std::array<const Buffer*, max_usual_view_count> buffers;
  bind_region_views(plan, regions, measured.data(), reinterpret_cast<Buffer*>(moved_buffers.data()),
                    buffers.data());
  if (!plan.has_only_regions) {
    const auto may_overlap = [&](detail::IndexPair pair) {
      return plan.checked.operands[pair.first].extent.meets(measured[pair.second].extent);
    };
    if (plan.list.has_changed_objects() || std::ranges::any_of(plan.disjoint_views, may_overlap) ||
        bind_other_views(plan, buffers.data()) != nullptr) {
      return bind_and_run(plan, regions, range);
    }
  }
  return run_planned_steps(plan.planned, plan.list, buffers.data(), count, range, plan.options);
} catch (const std::bad_alloc&) {
  return detail::out_of_memory();
}

}  // namespace

HWY_NOINLINE Status detail::bind_and_run(const PassPlan& plan,
                                         std::span<const RegionReference> regions,
                                         const Range* range) {
  return no_throw([&] {
    ViewBinding binding(plan);
    if (Status status = check_and_bind(regions, binding); !status) return status;
    return run_planned_steps(binding.plan->planned, binding.plan->list, binding.buffers.begin(),
                             binding.count, range, plan.options);
  });
}

detail::Runner detail::choose_runner(const PassPlan& plan) {
  static constexpr Runner by_region_count[] = {
      bind_and_run,         run_record_arrays<1>, run_record_arrays<2>, run_record_arrays<3>,
      run_record_arrays<4>, run_record_arrays<5>, run_record_arrays<6>};
  const bool is_usual = plan.movables.size() < std::size(by_region_count) &&
                        std::ranges::all_of(plan.movables, is_record_array) &&
                        plan.list.views.size() <= max_usual_view_count &&
                        plan.moved_views.size() <= max_usual_moved_count;
  return is_usual ? by_region_count[plan.movables.size()] : bind_and_run;
}

Status detail::run_prepared_pass(const PassPlan& plan, std::span<const RegionReference> regions,
                                 const Range* range) {
  return plan.run(plan, regions, range);
}

Status PreparedPass::run_regions(std::span<const Region> regions, const Range* range) const {
  return detail::no_throw([&] {
    ShortList<RegionReference, 16> references;
    for (const Region& region : regions) references.push_back(detail::make_reference(region));
    return run_prepared_pass(*plan_, references, range);
  });
}

}  // namespace mulcast
