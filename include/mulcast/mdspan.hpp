// A rank-2 `std::mdspan` as a batch of vectors.
#pragma once

#include <mulcast/values.hpp>
#include <mulcast/views.hpp>

#include <cstddef>
#include <type_traits>
#include <version>

#ifdef __cpp_lib_mdspan
#include <mdspan>
#endif

namespace mulcast::detail {

/// `type` is the vector that one row of `X` holds, if `X` is a supported `std::mdspan`.
template <class X>
struct MdspanRow {};

#ifdef __cpp_lib_mdspan
template <class T, class Index, std::size_t Count, std::size_t Width, class Mapping, class Accessor>
  requires Number<std::remove_const_t<T>> && (Width >= 1 && Width <= 4) &&
           (Mapping::template mapping<std::extents<Index, Count, Width>>::is_always_strided()) &&
           std::is_convertible_v<Accessor, std::default_accessor<T>>
struct MdspanRow<std::mdspan<T, std::extents<Index, Count, Width>, Mapping, Accessor>> {
  using Vector = vector<std::remove_const_t<T>, static_cast<int>(Width)>;
  using type = std::conditional_t<std::is_const_v<T>, const Vector, Vector>;
};
#endif

template <class X>
concept VectorMdspan = requires { typename MdspanRow<std::remove_cv_t<X>>::type; };

/// A two-dimensional array of numbers, with one vector in each row.
struct VectorArray {
  const void* data;
  std::size_t row_count;
  std::size_t column_count;
  std::size_t component_bytes;
  std::size_t row_stride;     ///< In components.
  std::size_t column_stride;  ///< In components.
};

/// A buffer and, if its layout is `planes`, the storage of its list of planes.
struct OwningBuffer {
  Buffer buffer;
  PlaneList plane_list;
};

/// Returns a strided buffer if the components of a row are adjacent, and planes if the rows of a
/// column are. Any other array gets a stride of 0, which calls report as `Error::stride`.
OwningBuffer make_vector_buffer(const VectorArray& array);

template <VectorMdspan X>
OwningBuffer make_vector_buffer(const X& x) {
  const auto to_size = [](auto value) { return static_cast<std::size_t>(value); };
  return make_vector_buffer(VectorArray{x.empty() ? nullptr : x.data_handle() + x.mapping()(0, 0),
                                        to_size(x.extent(0)), X::static_extent(1),
                                        sizeof(typename X::value_type), to_size(x.stride(0)),
                                        to_size(x.stride(1))});
}

}  // namespace mulcast::detail
