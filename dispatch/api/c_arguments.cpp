#include "dispatch/api/c_arguments.hpp"

#include <array>
#include <format>

namespace mulcast::c_api {

bool validate_layout_fields(Arguments& check, const mulcast_buffer& buffer,
                            std::size_t packed_bytes, std::size_t component_bytes,
                            const char* owner, const char* member) {
  // The argument checks allocate nothing.
  const auto refuse = [&]<class... Values>(Error error, std::format_string<const Values&...> format,
                                           const Values&... values) {
    std::array<char, 160> text;
    char* const end = std::format_to_n(text.data(), text.size(), format, values...).out;
    return check.refuse(error, owner, member, {text.data(), end});
  };
  const std::size_t stride_bytes = buffer.stride_bytes;
  if (buffer.layout == MULCAST_PACKED && stride_bytes != 0 && stride_bytes != packed_bytes) {
    return refuse(Error::stride,
                  ".stride_bytes is {}, but the layout MULCAST_PACKED has a stride of {}; set the "
                  "layout to MULCAST_STRIDED",
                  stride_bytes, packed_bytes);
  }
  if (buffer.layout == MULCAST_PACKED && buffer.plane_count != 0) {
    return refuse(Error::count,
                  ".plane_count is {}, but the layout is MULCAST_PACKED; set it to MULCAST_PLANES",
                  buffer.plane_count);
  }
  if (buffer.layout == MULCAST_PLANES && stride_bytes != 0 && stride_bytes != component_bytes) {
    return refuse(Error::stride, ".stride_bytes is {}, but a plane has a stride of {}",
                  stride_bytes, component_bytes);
  }
  return true;
}

}  // namespace mulcast::c_api
