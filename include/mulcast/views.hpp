// Run-time operands. Views own no data, and making one cannot fail: the call reports errors.
#pragma once

#include <mulcast/attributes.hpp>
#include <mulcast/type.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace mulcast {

enum class Layout : std::uint8_t {
  strided,
  planes,
  uniform,
  /// The value of a step with no output. `data` is its pass, and `count` the number of the step.
  temporary,
  /// A `trs`, whose three parts have buffers of their own.
  pose,
  /// The `times` of `repeated(table, times)`, which is `count`.
  repeat_count,
};

/// Where a batch is.
struct Buffer {
  Layout layout = Layout::strided;
  const void* data = nullptr;  ///< For planes, the array of their addresses.
  std::size_t count = 0;
  std::size_t stride_bytes = 0;
  std::size_t plane_count = 0;

  static Buffer strided(const void* data, std::size_t count, std::size_t stride_bytes) {
    return {Layout::strided, data, count, stride_bytes};
  }
  static Buffer planes(std::span<const void* const> planes, std::size_t count) {
    return {Layout::planes, static_cast<const void*>(planes.data()), count, 0, planes.size()};
  }
  static Buffer uniform(const void* data) { return {Layout::uniform, data, 1}; }

  [[nodiscard]] const void* plane(std::size_t index) const {
    return static_cast<const void* const*>(data)[index];
  }

  friend bool operator==(const Buffer&, const Buffer&) = default;
};

/// The elements from `first` to `first + count`.
struct Range {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// What `swizzle` and `transposed` have done to a view.
struct Arrangement {
  Swizzle swizzle{};  ///< A count of 0 keeps every component.
  bool transposed = false;
  /// Set by wrappers that do not combine, for the call to report.
  Fault fault = Fault::none;
  /// Set if a wrapper found no memory.
  bool lost = false;

  constexpr void refuse(Fault why) { fault = fault == Fault::none ? why : fault; }

  constexpr void select(Swizzle outer) {
    if (outer.count == 0) refuse(Fault::not_a_swizzle);
    for (int i = 0; i < outer.count && swizzle.count != 0; ++i) {
      if (outer.picks[i] >= swizzle.count) refuse(Fault::no_such_component);
      outer.picks[i] = swizzle.picks[outer.picks[i]];
    }
    swizzle = outer;
  }
};

/// Owns the array of plane addresses for an operand that has no such array, as an `std::mdspan`, or
/// the parts of a `trs`.
using PlaneList = std::shared_ptr<const void>;

/// A type and the place of its values.
struct View {
  Type type;
  Buffer buffer;
  Arrangement arrangement{};
  PlaneList plane_list{};
};

/// A batch of `width` indices an element, each of 1, 2 or 4 bytes.
struct Indices {
  Buffer buffer;
  std::size_t index_bytes = 4;
  std::size_t width = 1;
  bool is_signed = false;
  PlaneList plane_list{};
};

/// How each element finds its entries in a table.
struct Lookup {
  static constexpr std::size_t max_width = 16;

  enum class Kind : std::uint8_t {
    indexed,          ///< `indexed`, or with weights `blend`.
    repeated,         ///< `indices` holds how many elements each entry serves.
    repeated_evenly,  ///< Each entry serves `indices.buffer.count` elements.
    parent,
    segmented,  ///< `indices` holds the first element of each entry, and then the element count.
  };

  Indices indices;
  std::optional<View> weights;
  Kind kind = Kind::indexed;

  // An aggregate would be zeroed whole, which is a tenth of a small call.
  Lookup() {}  // NOLINT(modernize-use-equals-default)
  Lookup(const Indices& picks, std::nullopt_t /*weights*/) : indices(picks) {}
  Lookup(const Indices& picks, std::optional<View> shares)
      : indices(picks), weights(std::move(shares)) {}
  Lookup(Kind how, const Indices& picks) : indices(picks), kind(how) {}
};

namespace detail {
template <class X>
struct Binding;
struct Pose;

/// Inline storage for the lookups of an `Input`. It constructs and copies only those in use.
class LookupList {
 public:
  static constexpr std::size_t capacity = 2;

  LookupList() {}  // NOLINT(modernize-use-equals-default): the union has no default constructor
  LookupList(const LookupList& other) noexcept {
    for (const Lookup& lookup : other.get()) push_back(lookup);
  }
  LookupList& operator=(const LookupList& other) noexcept {
    if (this == &other) return *this;
    clear();
    for (const Lookup& lookup : other.get()) push_back(lookup);
    return *this;
  }
  ~LookupList() {
    if (size_ != 0) clear();
  }

  [[nodiscard]] std::span<const Lookup> get() const { return {items_, size_}; }
  /// Requires fewer than `capacity` lookups.
  template <class Item>
  void push_back(Item&& lookup) {
    std::construct_at(items_ + size_, std::forward<Item>(lookup));
    ++size_;
  }

 private:
  void clear() {
    while (size_ != 0) std::destroy_at(items_ + --size_);
  }

  std::size_t size_ = 0;
  union {
    Lookup items_[capacity];  // NOLINT(readability-identifier-naming): it is private
  };
};
}  // namespace detail

/// An operand that a call reads.
class Input {
 public:
  /// A table can be looked up, and the result looked up once more.
  static constexpr std::size_t max_lookups = detail::LookupList::capacity;

  Input(Type type, const Buffer& buffer) : view_{std::move(type), buffer} {}

  explicit Input(View view) : view_(std::move(view)) {}

  /// From `point`, `swizzle`, `indexed` or any other wrapper.
  template <class Wrapper>
    requires Wrapper::is_wrapper
  Input(const Wrapper& wrapper) : Input(detail::Binding<Wrapper>::input(wrapper)) {}

  /// `count` values, `type.stride_bytes()` apart.
  static Input packed(const Type& type, const void* data MULCAST_LIFETIMEBOUND, std::size_t count) {
    return strided(type, data, count, type.stride_bytes());
  }
  static Input strided(const Type& type, const void* data MULCAST_LIFETIMEBOUND, std::size_t count,
                       std::size_t stride_bytes) {
    return {type, Buffer::strided(data, count, stride_bytes)};
  }
  /// A plane of `count` values for each component, in component order. Borrows `planes`.
  static Input planes(const Type& type, std::span<const void* const> planes MULCAST_LIFETIMEBOUND,
                      std::size_t count) {
    return {type, Buffer::planes(planes, count)};
  }
  /// One value for every element.
  static Input uniform(const Type& type, const void* data MULCAST_LIFETIMEBOUND) {
    return {type, Buffer::uniform(data)};
  }

  /// What `trs` makes of three views.
  static Input pose(const Input& translations, const Input& rotations, const Input& scales);

  /// What `swizzle` does to a view.
  void select(Swizzle swizzle) {
    if (extension_ != Extension::none) refuse();
    view_.arrangement.select(swizzle);
  }
  /// What `transposed` does to a view.
  void transpose() { view_.arrangement.transposed = !view_.arrangement.transposed; }
  /// What `point`, `direction` and `affine` do to a view.
  void extend(Extension extension) {
    if (extension_ != Extension::none) refuse();
    extension_ = extension;
  }
  /// What `indexed`, `blend`, `repeated`, `segmented` and `parent` do to a view: it becomes the
  /// table.
  void look_up(Lookup lookup) {
    if (lookups().size() < max_lookups) {
      lookups_.push_back(std::move(lookup));
    } else {
      refuse();
    }
  }
  /// Makes calls report that the wrappers do not combine.
  void refuse() { view_.arrangement.refuse(Fault::overwrapped); }

  /// The values, or the table if there are lookups.
  [[nodiscard]] const View& view() const { return view_; }
  /// As it is stored, before any wrapper.
  [[nodiscard]] const Type& type() const { return view_.type; }
  [[nodiscard]] Extension extension() const { return extension_; }
  /// Innermost first.
  [[nodiscard]] std::span<const Lookup> lookups() const { return lookups_.get(); }
  /// The parts of a `trs`, or null.
  [[nodiscard]] const detail::Pose* pose() const {
    if (view_.buffer.layout != Layout::pose) return nullptr;
    return static_cast<const detail::Pose*>(view_.plane_list.get());
  }

 private:
  View view_;
  Extension extension_ = Extension::none;
  detail::LookupList lookups_;
};

namespace detail {
struct Pose {
  Input parts[3];  ///< The translations, the rotations and the scales.
};
}  // namespace detail

/// The operand that a call writes. It writes the components and no other byte.
class Output {
 public:
  /// `buffer` must be writable.
  Output(Type type, const Buffer& buffer) : view_{std::move(type), buffer} {}

  explicit Output(View view) : view_(std::move(view)) {}

  /// From `swizzle`, `transposed` or `indexed` of something writable.
  template <class Wrapper>
    requires Wrapper::is_wrapper
  Output(const Wrapper& wrapper) : Output(detail::Binding<Wrapper>::output(wrapper)) {}

  static Output packed(const Type& type, void* data MULCAST_LIFETIMEBOUND, std::size_t count) {
    return strided(type, data, count, type.stride_bytes());
  }
  static Output strided(const Type& type, void* data MULCAST_LIFETIMEBOUND, std::size_t count,
                        std::size_t stride_bytes) {
    return {type, Buffer::strided(data, count, stride_bytes)};
  }
  static Output planes(const Type& type, std::span<void* const> planes MULCAST_LIFETIMEBOUND,
                       std::size_t count) {
    return {type, Buffer::planes({planes.data(), planes.size()}, count)};
  }

  /// What `swizzle`, `transposed` and `indexed` do to a view.
  void select(Swizzle swizzle) { view_.arrangement.select(swizzle); }
  void transpose() { view_.arrangement.transposed = !view_.arrangement.transposed; }
  void look_up(const Indices& indices) {
    if (indices_) view_.arrangement.refuse(Fault::overwrapped);
    indices_ = indices;
  }

  /// The elements, or the table if there are indices.
  [[nodiscard]] const View& view() const { return view_; }
  /// As it is stored, before any wrapper.
  [[nodiscard]] const Type& type() const { return view_.type; }
  [[nodiscard]] const std::optional<Indices>& indices() const { return indices_; }
  [[nodiscard]] std::size_t count() const {
    return (indices_ ? indices_->buffer : view_.buffer).count;
  }

  /// The same memory as an input, for calls in place.
  operator Input() const {
    Input input(view_);
    if (indices_) input.look_up({*indices_, std::nullopt});
    return input;
  }

 private:
  View view_;
  std::optional<Indices> indices_;
};

}  // namespace mulcast
