// Typed operands: ways to point at a batch, and wrappers that change what its elements mean.
#pragma once

#include <mulcast/describe.hpp>
#include <mulcast/views.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mulcast {

/// A batch of `T`, or of `const T`, that is not a contiguous range.
template <class T>
class Batch {
 public:
  using value_type = T;

  explicit Batch(const Buffer& buffer) : buffer_(buffer) {}
  [[nodiscard]] Buffer buffer() const { return buffer_; }
  [[nodiscard]] std::size_t size() const { return buffer_.count; }

 private:
  Buffer buffer_;
};

/// `count` values, `stride_bytes` apart: one attribute of an interleaved buffer.
template <class T>
Batch<T> strided(T* first MULCAST_LIFETIMEBOUND, std::size_t count, std::size_t stride_bytes) {
  return Batch<T>(Buffer::strided(first, count, stride_bytes));
}

/// A plane of `count` values for each component of `T`. Borrows the array of pointers.
template <class T>
Batch<T> planes(std::span<std::conditional_t<std::is_const_v<T>, const void, void>* const> pointers
                    MULCAST_LIFETIMEBOUND,
                std::size_t count) {
  return Batch<T>(Buffer::planes({pointers.data(), pointers.size()}, count));
}

namespace detail {

template <class X>
concept Wrapper = std::remove_cvref_t<X>::is_wrapper;

/// A contiguous container whose storage may be reallocated.
template <class X>
concept Resizable = requires(X& x) {
  std::data(x);
  x.capacity();
};

template <class Range>
auto make_batch(Range& range) {
  return strided(std::data(range), std::size(range), sizeof(*std::data(range)));
}

/// The elements that a container has at the time of each use.
template <class Container>
struct ContainerReference {
  Container* container;

  [[nodiscard]] auto get_batch() const { return make_batch(*container); }
  [[nodiscard]] Container& get_container() const { return *container; }
};

/// The letters of `swizzle<"zyx">`.
struct Letters : Swizzle {
  template <std::size_t N>
  constexpr Letters(const char (&text)[N]) : Swizzle(parse(text, N - 1)) {}
};

}  // namespace detail

/// One member of each struct in a batch. It points into the batch, as a `std::span` does.
template <class Struct, class Owner, class Field>
auto member(const Batch<Struct>& structs, Field Owner::* pointer) {
  Buffer buffer = structs.buffer();
  if (buffer.data != nullptr) {
    buffer.data = std::addressof(static_cast<const Struct*>(buffer.data)->*pointer);
  }
  // The planes of a struct have no member to point at. With no address, the call reports it.
  if (buffer.layout != Layout::strided) buffer = Buffer::strided(nullptr, buffer.count, 0);
  return Batch<std::conditional_t<std::is_const_v<Struct>, const Field, Field>>(buffer);
}

/// One member of each struct in a resizable container. It refers to the container, not to its
/// storage. `Structs` is a `ContainerReference` or, for a nested member, another `MemberBatch`.
template <class Structs, class Pointer>
class MemberBatch {
 public:
  using value_type = decltype(member(std::declval<Structs>().get_batch(), Pointer()))::value_type;

  MemberBatch(Structs structs, Pointer pointer) : structs_(structs), pointer_(pointer) {}

  /// The members in the container's current storage.
  [[nodiscard]] Batch<value_type> get_batch() const {
    return member(structs_.get_batch(), pointer_);
  }
  /// The container whose elements hold the members.
  [[nodiscard]] auto& get_container() const { return structs_.get_container(); }
  operator Batch<value_type>() const { return get_batch(); }
  [[nodiscard]] Buffer buffer() const { return get_batch().buffer(); }
  [[nodiscard]] std::size_t size() const { return get_batch().size(); }

 private:
  Structs structs_;
  Pointer pointer_;
};

template <detail::Resizable Container, class Owner, class Field>
auto member(Container& structs MULCAST_LIFETIMEBOUND, Field Owner::* pointer) {
  return MemberBatch(detail::ContainerReference<Container>{std::addressof(structs)}, pointer);
}

template <class Structs, class Pointer, class Owner, class Field>
auto member(const MemberBatch<Structs, Pointer>& structs, Field Owner::* pointer) {
  return MemberBatch<MemberBatch<Structs, Pointer>, Field Owner::*>(structs, pointer);
}

template <class Structs, class Owner, class Field>
  requires requires(Structs& range) { std::data(range); } &&
           (!detail::Resizable<Structs> || !std::is_lvalue_reference_v<Structs>)
auto member(Structs&& structs, Field Owner::* pointer) {
  static_assert(std::ranges::enable_borrowed_range<std::remove_cvref_t<Structs>> ||
                    std::is_lvalue_reference_v<Structs>,
                "mulcast: member points into its range, so that cannot be a temporary container");
  return member(detail::make_batch(structs), pointer);
}

// A wrapper refers to an lvalue and keeps an rvalue.

template <class Source, Extension E>
struct Extended {
  static constexpr bool is_wrapper = true;
  Source source;
};

template <class Table, class IndexBatch>
struct Indexed {
  static constexpr bool is_wrapper = true;
  Table table;
  IndexBatch indices;
};

template <class Table, class IndexBatch, class Weights>
struct Blended {
  static constexpr bool is_wrapper = true;
  Table table;
  IndexBatch indices;
  Weights weights;
};

template <class Table, class Counts>
struct Repeated {
  static constexpr bool is_wrapper = true;
  Table table;
  Counts counts;
};

template <class Table, class Offsets>
struct Segmented {
  static constexpr bool is_wrapper = true;
  Table table;
  Offsets offsets;
};

template <class Table, class IndexBatch>
struct Parents {
  static constexpr bool is_wrapper = true;
  Table table;
  IndexBatch indices;
};

/// `Known` is `swizzle` if the compiler knows it.
template <class Source, Swizzle Known = Swizzle{}>
struct Swizzled {
  static constexpr bool is_wrapper = true;
  Source source;
  Swizzle swizzle;
};

template <class Source>
struct Transposed {
  static constexpr bool is_wrapper = true;
  Source source;
};

template <class Translations, class Rotations, class Scales>
struct Posed {
  static constexpr bool is_wrapper = true;
  Translations translations;
  Rotations rotations;
  Scales scales;
};

/// The components of a vector that 1 to 4 letters of `xyzw` or `rgba` name. One is a scalar. As an
/// output it is a write mask: the other components are not touched.
template <detail::Letters Named, class X>
constexpr Swizzled<X, Swizzle(Named)> swizzle(X&& x) {
  require<Named.count == 0 ? Fault::not_a_swizzle : Fault::none>();
  return {std::forward<X>(x), Named};
}

template <class X>
constexpr Swizzled<X> swizzle(X&& x, std::string_view letters) {
  return {std::forward<X>(x), Swizzle::parse(letters.data(), letters.size())};
}

/// The same matrices with rows for columns, as an input or an output. It moves nothing.
template <class X>
constexpr Transposed<X> transposed(X&& x) {
  return {std::forward<X>(x)};
}

/// A vector with a 1 after its last component.
template <class X>
constexpr Extended<X, Extension::point> point(X&& x) {
  return {std::forward<X>(x)};
}

/// A vector with a 0 after its last component. Sums leave that term out.
template <class X>
constexpr Extended<X, Extension::direction> direction(X&& x) {
  return {std::forward<X>(x)};
}

/// A 4x3 matrix with the column, or a 3x4 with the row, 0 0 0 1. Sums leave the zeros' terms out.
template <class X>
constexpr Extended<X, Extension::affine> affine(X&& x) {
  return {std::forward<X>(x)};
}

/// `table[indices[i]]`, with indices of 8, 16 or 32 bits. As an output, the elements are written in
/// order, so the last of equal indices wins.
template <class Table, class IndexBatch>
Indexed<Table, IndexBatch> indexed(Table&& table, IndexBatch&& indices) {
  return {std::forward<Table>(table), std::forward<IndexBatch>(indices)};
}

/// The sum of `weights[i][k] * table[indices[i][k]]`, left to right, for 1 to 16 values of k.
/// With one weight fewer than indices, the last is 1 minus the sum of the others.
template <class Table, class IndexBatch, class Weights>
Blended<Table, IndexBatch, Weights> blend(Table&& table, IndexBatch&& indices, Weights&& weights) {
  return {std::forward<Table>(table), std::forward<IndexBatch>(indices),
          std::forward<Weights>(weights)};
}

/// Entry k of `table` serves the next `counts[k]` elements, or `counts` if that is one integer.
template <class Table, class Counts>
Repeated<Table, Counts> repeated(Table&& table, Counts&& counts) {
  return {std::forward<Table>(table), std::forward<Counts>(counts)};
}

/// Entry k of `table` serves the elements from `offsets[k]` up to `offsets[k + 1]`. The offsets do
/// not decrease, start at 0 and end at the element count.
template <class Table, class Offsets>
Segmented<Table, Offsets> segmented(Table&& table, Offsets&& offsets) {
  return {std::forward<Table>(table), std::forward<Offsets>(offsets)};
}

/// `table[indices[i]]` after it was computed, where `table` is the call's own output. A negative
/// index is a root, whose result is the other operand.
template <class Table, class IndexBatch>
Parents<Table, IndexBatch> parent(Table&& table, IndexBatch&& indices) {
  return {std::forward<Table>(table), std::forward<IndexBatch>(indices)};
}

/// The 4x3 matrix that scales, then rotates by a unit quaternion (x, y, z, w), then translates.
template <class Translations, class Rotations, class Scales>
Posed<Translations, Rotations, Scales> trs(Translations&& translations, Rotations&& rotations,
                                           Scales&& scales) {
  return {std::forward<Translations>(translations), std::forward<Rotations>(rotations),
          std::forward<Scales>(scales)};
}

}  // namespace mulcast
