// The parts of making a view that are too long for a header.
#include <mulcast/binding.hpp>

#include "dispatch/check/memory.hpp"
#include "dispatch/types/aggregate.hpp"

#include <array>
#include <new>

namespace mulcast {

Input Input::pose(const Input& translations, const Input& rotations, const Input& scales) {
  Input input(type_of<float4x3>(), {Layout::pose});
  if (translations.pose() != nullptr || rotations.pose() != nullptr || scales.pose() != nullptr) {
    input.view_.arrangement.refuse(Fault::not_a_pose);
    return input;
  }
  try {
    input.view_.plane_list =
        std::make_shared<detail::Pose>(detail::Pose{{translations, rotations, scales}});
  } catch (const std::bad_alloc&) {
    input.view_.arrangement.lost = true;
  }
  return input;
}

Indices detail::indices_in(const Input& view) {
  const Shape& shape = view.type().shape();
  const bool is_plain = std::bit_cast<std::uint64_t>(view.view().arrangement) == 0 &&
                        view.lookups().empty() && view.extension() == Extension::none &&
                        view.view().buffer.layout <= Layout::uniform;
  const bool fits = is_plain && is_integer(shape.component) && is_one_run(view.type());
  return {view.view().buffer, fits ? size_bytes(shape.component) : 0, shape.components,
          !is_unsigned(shape.component), view.view().plane_list};
}

detail::OwningBuffer detail::make_vector_buffer(const VectorArray& array) {
  const auto make_strided = [&](std::size_t stride) -> OwningBuffer {
    return {Buffer::strided(array.data, array.row_count, stride * array.component_bytes), {}};
  };
  // A column-major array of one row also has a `column_stride` of 1. It stays in planes, so that
  // its layout does not depend on its count.
  if (array.column_count == 1 ||
      (array.column_stride == 1 && array.row_stride >= array.column_count)) {
    return make_strided(array.row_stride);
  }
  if (array.row_stride != 1 && array.row_count > 1) return make_strided(0);

  std::array<const void*, 4> addresses{};
  for (std::size_t column = 0; column < array.column_count && array.row_count > 0; ++column) {
    addresses[column] =
        dispatch::as_bytes(array.data) + column * array.column_stride * array.component_bytes;
  }
  try {
    auto list = std::make_shared<const decltype(addresses)>(addresses);
    const Buffer buffer = Buffer::planes({list->data(), array.column_count}, array.row_count);
    return {buffer, std::move(list)};
  } catch (const std::bad_alloc&) {
    return {Buffer::planes({dispatch::unallocated_planes, array.column_count}, array.row_count),
            {}};
  }
}

}  // namespace mulcast
