// From typed operands to run-time views, and what the compiler can check on the way.
#pragma once

#include <mulcast/mdspan.hpp>
#include <mulcast/operands.hpp>

#include <array>
#include <iterator>
#include <optional>
#include <type_traits>

namespace mulcast::detail {

template <class X>
concept RunTimeView =
    std::is_same_v<std::remove_cvref_t<X>, Input> || std::is_same_v<std::remove_cvref_t<X>, Output>;

/// A type that is described as a vector or a matrix is one value, even if it is a range too.
template <class X>
concept Contiguous = requires(X& x) {
  std::data(x);
  std::size(x);
  { std::begin(x) } -> std::contiguous_iterator;
} && !requires { requires Describe<std::remove_cv_t<X>>::shape.kind != Class::array; };

/// `Soa`, `Batch` and `MemberBatch`.
template <class X>
concept HasBuffer = requires(X& x) { Buffer{x.buffer()}; };

template <class X>
struct Elements {
  using type = X;
};

template <Contiguous X>
struct Elements<X> {
  using type = std::remove_pointer_t<decltype(std::data(std::declval<X&>()))>;
};

/// `Soa`, which unlike a view is as const as its elements.
template <class X>
concept OwnsPlanes = requires { X::plane_count; };

template <HasBuffer X>
struct Elements<X> {
  using type = std::conditional_t<OwnsPlanes<X> && std::is_const_v<X>, const typename X::value_type,
                                  typename X::value_type>;
};

template <VectorMdspan X>
struct Elements<X> : MdspanRow<std::remove_cv_t<X>> {};

/// The element type of a batch or a single value; const if it cannot be written.
template <class X>
using Element = typename Elements<std::remove_reference_t<X>>::type;

template <class X>
Buffer buffer_of(const X& x) {
  if constexpr (HasBuffer<const X>) {
    return x.buffer();
  } else if constexpr (Contiguous<const X>) {
    return Buffer::strided(std::data(x), std::size(x), sizeof(Element<X>));
  } else {
    return Buffer::uniform(std::addressof(x));
  }
}

/// One element of a batch of indices: an integer, or an array or a vector of them.
template <class T, std::size_t Width = 1>
struct IndexGroupOf {
  using index = std::remove_cv_t<T>;
  static constexpr std::size_t width = Width;
};

template <class T>
struct IndexGroup : IndexGroupOf<T> {};
template <class T, std::size_t N>
struct IndexGroup<T[N]> : IndexGroupOf<T, N> {};
template <class T, std::size_t N>
struct IndexGroup<std::array<T, N>> : IndexGroupOf<T, N> {};
template <class T>
  requires(Describe<T>::shape.kind == Class::vector)
struct IndexGroup<T> : IndexGroupOf<typename Describe<T>::scalar, Describe<T>::shape.components> {};

/// A run-time view of integers as indices. Any other gets a size of 0, which the call reports.
Indices indices_in(const Input& view);

template <std::size_t MaxWidth, class X>
Indices indices_of(const X& x) {
  if constexpr (std::is_same_v<X, Indices>) {
    return x;
  } else if constexpr (RunTimeView<X>) {
    return indices_in(x);
  } else {
    using Group = IndexGroup<std::remove_cv_t<Element<X>>>;
    using Index = typename Group::index;
    static_assert(is_integer(component_for<Index>()) && sizeof(Index) <= 4,
                  "mulcast: indices are integers of 8, 16 or 32 bits");
    static_assert(Group::width <= MaxWidth,
                  "mulcast: indexed takes one index an element, and blend 1 to 16");
    constexpr bool is_signed = std::is_signed_v<Canonical<Index>>;
    if constexpr (VectorMdspan<X>) {
      auto [buffer, plane_list] = make_vector_buffer(x);
      return {buffer, sizeof(Index), Group::width, is_signed, std::move(plane_list)};
    } else {
      return {buffer_of(x), sizeof(Index), Group::width, is_signed};
    }
  }
}

/// Maps a C array or an `std::array` of 1 to 4 numbers to that vector, and any other type to
/// itself.
template <class T>
struct ArrayAsVector : std::type_identity<T> {};

template <Number T, std::size_t N>
  requires(N <= 4)
struct ArrayAsVector<T[N]> : std::type_identity<vector<T, static_cast<int>(N)>> {};

// A user's own `Describe` of the array takes precedence.
template <Number T, std::size_t N>
  requires(N >= 1 && N <= 4 && Describe<std::array<T, N>>::shape.kind == Class::array)
struct ArrayAsVector<std::array<T, N>> : ArrayAsVector<T[N]> {};

/// The element type. `float` stands in for one that is not described, to spare a second error.
template <class X>
using Known = std::conditional_t<Described<Element<X>>,
                                 typename ArrayAsVector<std::remove_cv_t<Element<X>>>::type, float>;

template <VectorMdspan X>
View make_mdspan_view(const X& x) {
  auto [buffer, plane_list] = make_vector_buffer(x);
  return {type_of<Known<X>>(), buffer, {}, std::move(plane_list)};
}

/// An operand that stores its elements itself, so that no view of it may outlive it.
template <class X>
concept OwnsElements = Described<X> || Resizable<X> || OwnsPlanes<X>;

/// `input` and `output` make the views. `ruling` is the shape of an element, unless that is known
/// only later. A wrapper also has `each_part`, which calls a function with each thing it wraps.
template <class X>
struct Binding {
  static constexpr bool described = Described<Element<X>>;
  static constexpr std::optional<Ruling> ruling =
      described ? std::optional(Ruling{Describe<Known<X>>::shape}) : std::nullopt;

  static Input input(const X& x) {
    static_assert(described,
                  "mulcast: an operand must be a value, a contiguous range of values, an Soa or a "
                  "view. To use your own type, specialize mulcast::Describe. An mdspan needs rank "
                  "2, a static last extent of 1 to 4, a strided layout and the default accessor");
    if constexpr (VectorMdspan<X>) {
      return Input(make_mdspan_view(x));
    } else {
      return {type_of<Known<X>>(), buffer_of(x)};
    }
  }

  /// `Self` is `X`, const or not.
  template <class Self>
  static Output output(Self& out) {
    static_assert(described && !std::is_const_v<Element<Self>>,
                  "mulcast: an output must be a writable value, range, Soa or view. To use your "
                  "own type, specialize mulcast::Describe");
    if constexpr (VectorMdspan<X>) {
      return Output(make_mdspan_view(out));
    } else {
      Buffer buffer = buffer_of(out);
      if (buffer.layout == Layout::uniform) buffer = Buffer::strided(buffer.data, 1, sizeof(X));
      return {type_of<Known<X>>(), buffer};
    }
  }
};

template <class X>
using BindingOf = Binding<std::remove_cvref_t<X>>;

template <RunTimeView X>
struct Binding<X> {
  static constexpr std::optional<Ruling> ruling = std::nullopt;
  static Input input(const X& x) { return x; }
  static Output output(const Output& out) { return out; }
};

/// What `rule` makes of the shapes, if all are known and valid. Else the first that is not.
template <class Rule, class... Rulings>
constexpr std::optional<Ruling> apply_rule(Rule rule, Rulings... rulings) {
  for (const std::optional<Ruling>& ruling : {rulings...}) {
    if (ruling && ruling->fault != Fault::none) return ruling;
  }
  if ((rulings && ...)) return rule(rulings->shape...);
  return std::nullopt;
}

constexpr Fault fault_of(std::optional<Ruling> ruling) {
  return ruling ? ruling->fault : Fault::none;
}

/// Of storing a product or a sum.
constexpr Fault result_fault(std::optional<Ruling> result, std::optional<Ruling> out) {
  const auto rule = [](Shape from, Shape to) { return Ruling{to, assignment_fault(from, to)}; };
  return fault_of(apply_rule(rule, result, out));
}

constexpr Fault mul_fault(std::optional<Ruling> x, std::optional<Ruling> y,
                          std::optional<Ruling> out) {
  const Fault fault = result_fault(apply_rule(product, x, y), out);
  return x && y ? refine_product_fault(fault, *x, *y, out.value_or(Ruling{}).shape.kind) : fault;
}

constexpr Fault cast_fault(std::optional<Ruling> x, std::optional<Ruling> out) {
  const auto rule = [](Shape from, Shape to) { return Ruling{to, class_cast(from, to).fault}; };
  return fault_of(apply_rule(rule, x, out));
}

}  // namespace mulcast::detail

namespace mulcast {

/// The run-time view of any operand. It borrows what the operand refers to.
template <class X>
decltype(auto) input(const X& x) {
  if constexpr (std::is_same_v<X, Input>) {
    return (x);
  } else {
    return detail::Binding<X>::input(x);
  }
}

template <detail::OwnsElements X>
Input input(const X& x MULCAST_LIFETIMEBOUND) {
  return detail::Binding<X>::input(x);
}

/// The run-time view of a writable batch, or of one value as a batch of one.
template <class X>
decltype(auto) output(X&& out) {
  if constexpr (std::is_same_v<std::remove_cvref_t<X>, Output>) {
    return static_cast<const Output&>(out);
  } else {
    return detail::BindingOf<X>::output(out);
  }
}

template <detail::OwnsElements X>
Output output(X& out MULCAST_LIFETIMEBOUND) {
  return detail::BindingOf<X>::output(out);
}

}  // namespace mulcast
