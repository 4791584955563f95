// Fields of C buffers, regions and options that contradict each other or are out of range.
#include <doctest/doctest.h>

#include <mulcast/mulcast.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace {

struct CBuffers {
  CBuffers() { REQUIRE(mulcast_type_parse("float", MULCAST_HOST, &type, nullptr) == MULCAST_OK); }
  CBuffers(const CBuffers&) = delete;
  CBuffers& operator=(const CBuffers&) = delete;
  ~CBuffers() { mulcast_type_free(type); }

  mulcast_error cast(const mulcast_buffer& x_buffer, const mulcast_buffer& out_buffer,
                     const mulcast_lookup* lookup = nullptr) {
    const mulcast_input x = {type, x_buffer, MULCAST_NO_EXTENSION, lookup, lookup ? 1U : 0U};
    const mulcast_output output = {type, out_buffer};
    return mulcast_cast(&x, &output, &options, &message);
  }
  [[nodiscard]] bool has_message(std::string_view part) const {
    return std::string_view(message.text).contains(part);
  }

  mulcast_type* type = nullptr;
  mulcast_options options = {};
  mulcast_message message = {};
  std::array<float, 16> in = {1, 2};
  std::array<float, 16> out = {};
  const mulcast_buffer packed_in = mulcast_packed(in.data(), 2);
  const mulcast_buffer packed_out = mulcast_packed(out.data(), 2);
};

mulcast_buffer with_stride(mulcast_buffer buffer, std::size_t stride_bytes) {
  buffer.stride_bytes = stride_bytes;
  return buffer;
}

}  // namespace

TEST_CASE("the library, its headers and its CMake project have one version") {
  CHECK(MULCAST_MAKE_VERSION(PROJECT_VERSION_MAJOR, PROJECT_VERSION_MINOR, PROJECT_VERSION_PATCH) ==
        MULCAST_VERSION);
  CHECK(mulcast_get_version() == MULCAST_VERSION);
  static_assert(MULCAST_MAKE_VERSION(1, 2, 3) == 10203);
}

TEST_CASE_FIXTURE(CBuffers, "a packed C buffer with another stride than its type's is an error") {
  CHECK(cast(with_stride(packed_in, 31), packed_out) == MULCAST_ERROR_STRIDE);
  CHECK((has_message("x.buffer.stride_bytes is 31") && has_message("MULCAST_STRIDED")));
  CHECK(cast(packed_in, with_stride(packed_out, 8)) == MULCAST_ERROR_STRIDE);

  const std::uint32_t indices[4] = {};
  mulcast_lookup lookup = {with_stride(mulcast_packed(indices, 2), 8), 4, 1, nullptr, {}};
  CHECK(cast(packed_in, packed_out, &lookup) == MULCAST_ERROR_STRIDE);
  lookup = {mulcast_packed(indices, 2), 4, 1, type, with_stride(packed_in, 8)};
  CHECK(cast(packed_in, packed_out, &lookup) == MULCAST_ERROR_STRIDE);
  CHECK(has_message("weights.stride_bytes"));

  const mulcast_operand x = mulcast_view(type, with_stride(packed_in, 31));
  const mulcast_operand output = mulcast_view(type, packed_out);
  CHECK(mulcast_cast_operands(&x, &output, nullptr, &message) == MULCAST_ERROR_STRIDE);
  CHECK(out[0] == 0);

  CHECK(cast(with_stride(packed_in, 4), with_stride(packed_out, 4)) == MULCAST_OK);
  CHECK(out[1] == 2);
}

TEST_CASE_FIXTURE(CBuffers, "planes need the layout MULCAST_PLANES, and have no gaps") {
  const void* const addresses[] = {in.data()};
  mulcast_buffer planes = mulcast_planes(static_cast<const void*>(addresses), 1, 2);
  CHECK(cast(with_stride(planes, 8), packed_out) == MULCAST_ERROR_STRIDE);
  planes.layout = MULCAST_PACKED;
  CHECK(cast(planes, packed_out) == MULCAST_ERROR_COUNT);
  CHECK(has_message("MULCAST_PLANES"));
  CHECK(out[0] == 0);
}

TEST_CASE_FIXTURE(CBuffers, "a C region needs a valid element size and stride") {
  const mulcast_operand x = mulcast_view(type, packed_in);
  const mulcast_operand output = mulcast_view(type, packed_out);
  mulcast_pass* pass = nullptr;
  REQUIRE(mulcast_pass_create(&pass, nullptr) == MULCAST_OK);
  mulcast_pass_cast(pass, &x, &output, nullptr);
  mulcast_prepared_pass* prepared = nullptr;
  const auto prepare = [&](const mulcast_buffer& buffer, std::size_t element_bytes) {
    const mulcast_region region = {buffer, element_bytes, 0};
    return mulcast_pass_prepare(pass, &region, 1, nullptr, &prepared, &message);
  };
  for (const std::size_t count : {std::size_t{1}, std::size_t{2}, SIZE_MAX / 2}) {
    CHECK(prepare(mulcast_packed(in.data(), count), 0) == MULCAST_ERROR_STRIDE);
    CHECK(has_message("element_bytes = 0"));
  }
  CHECK(prepare(mulcast_packed(in.data(), 1), SIZE_MAX) == MULCAST_ERROR_OVERFLOW);
  CHECK(prepare(with_stride(packed_in, 31), 4) == MULCAST_ERROR_STRIDE);

  REQUIRE(prepare(packed_in, 4) == MULCAST_OK);
  mulcast_region region = {with_stride(packed_in, 31), 4, 0};
  CHECK(mulcast_prepared_pass_run(prepared, &region, 1, nullptr, nullptr) == MULCAST_ERROR_STRIDE);
  region = {packed_in, 0, 0};
  CHECK(mulcast_prepared_pass_run(prepared, &region, 1, nullptr, nullptr) ==
        MULCAST_ERROR_NOT_PREPARED);
  CHECK(out[0] == 0);
  mulcast_prepared_pass_free(prepared);
  mulcast_pass_free(pass);
}

TEST_CASE_FIXTURE(CBuffers, "an unknown C rounding mode is an error") {
  options.rounding = 2;
  CHECK(cast(packed_in, packed_out) == MULCAST_ERROR_OPTION);
  CHECK(has_message("options.rounding"));
}
