// A pass that is planned once and run on other buffers.
#pragma once

#include <mulcast/batch.hpp>
#include <mulcast/shared.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

namespace mulcast {

/// Memory that the operands of a pass lie in, such as a vertex buffer. Its elements need no type.
struct Region {
  Buffer buffer;
  /// Of one element, or in planes of one component.
  std::size_t element_bytes = 0;
  bool writable = false;
  /// Of the elements, if they are described. A run compares it with the prepared one.
  std::optional<Type> type{};
  PlaneList plane_list{};
};

namespace detail {
struct PassPlan;

/// A `Region` that borrows its type and its list of planes, and so is cheap to make.
struct RegionReference {
  Buffer buffer;
  std::size_t element_bytes;
  const Type* type;
  bool writable;
};

/// `range` is null for all elements.
Status run_prepared_pass(const PassPlan& plan, std::span<const RegionReference> regions,
                         const Range* range);

inline RegionReference make_reference(const Region& region) {
  return {region.buffer, region.element_bytes, region.type ? &*region.type : nullptr,
          region.writable};
}

/// `type_of<T>()`, with static storage duration.
template <class T>
const Type& get_static_type() {
  if constexpr (std::is_reference_v<decltype(type_of<T>())>) {
    return type_of<T>();
  } else {
    static const Type type = type_of<T>();
    return type;
  }
}

/// Describes anything that `region` takes but for an mdspan, which needs an owner for its planes.
template <class X>
RegionReference make_reference(X&& x) {
  using Plain = std::remove_cvref_t<X>;
  if constexpr (std::is_same_v<Plain, Region>) {
    return make_reference(std::as_const(x));
  } else if constexpr (RunTimeView<X>) {
    const View& view = x.view();
    const bool in_planes = view.buffer.layout == Layout::planes;
    return {view.buffer,
            in_planes ? size_bytes(view.type.shape().component) : view.type.size_bytes(),
            &view.type, std::is_same_v<Plain, Output>};
  } else {
    static_assert(!Wrapper<X>, "mulcast: pass the buffer itself, with no wrapper");
    RegionReference reference{buffer_of(x), sizeof(Element<X>), nullptr,
                              !std::is_const_v<Element<X>>};
    if (reference.buffer.layout == Layout::planes && reference.buffer.plane_count > 0) {
      reference.element_bytes = size_bytes(Describe<Known<X>>::shape.component);
    }
    if constexpr (Described<Element<X>>) reference.type = &get_static_type<Known<X>>();
    return reference;
  }
}

}  // namespace detail

/// The region of a contiguous range of anything, of a single value, of an `Soa` or of a view.
template <class X>
Region region(X&& x) {
  using Plain = std::remove_cvref_t<X>;
  if constexpr (std::is_same_v<Plain, Region>) {
    return x;
  } else if constexpr (detail::VectorMdspan<Plain>) {
    Region of_view = region(input(x));
    of_view.writable = !std::is_const_v<detail::Element<X>>;
    return of_view;
  } else {
    const detail::RegionReference reference = detail::make_reference(x);
    Region result{reference.buffer, reference.element_bytes, reference.writable};
    if (reference.type != nullptr) result.type = *reference.type;
    if constexpr (detail::RunTimeView<X>) result.plane_list = x.view().plane_list;
    return result;
  }
}

namespace detail {
/// `x` itself, or the region of an mdspan.
template <class X>
decltype(auto) own_planes(X& x) {
  if constexpr (VectorMdspan<std::remove_cv_t<X>>) {
    return region(x);
  } else {
    return x;
  }
}
}  // namespace detail

/// What `Pass::prepare` gives. Copies share one plan, and any number of threads may run it at once.
/// With up to 16 buffers and 48 views a serial run allocates nothing, unless an
///  unlisted container or a repeat count changed.
class PreparedPass {
 public:
  explicit PreparedPass(std::shared_ptr<const detail::PassPlan> plan) : plan_(std::move(plan)) {}

  /// Takes a buffer in the place of each one that `prepare` listed, with the same element type
  /// but any address and count. On failure nothing is written.
  template <class... Buffers>
  Status run(Buffers&&... buffers) const {
    return run_prepared_pass(*plan_,
                             std::array<detail::RegionReference, sizeof...(Buffers)>{
                                 detail::make_reference(detail::own_planes(buffers))...},
                             nullptr);
  }

  /// The same for only some elements.
  template <class... Buffers>
  Status run(Range range, Buffers&&... buffers) const {
    return run_prepared_pass(*plan_,
                             std::array<detail::RegionReference, sizeof...(Buffers)>{
                                 detail::make_reference(detail::own_planes(buffers))...},
                             &range);
  }

  /// The same for a list that is made at run time. `range` is null for all elements.
  Status run_regions(std::span<const Region> regions, const Range* range) const;

 private:
  friend const detail::PassPlan& get_plan(const PreparedPass& prepared) { return *prepared.plan_; }

  detail::Shared<detail::PassPlan> plan_;
};

}  // namespace mulcast
