// `std::mdspan` as a batch of vectors.
#include <version>

#ifdef __cpp_lib_mdspan

#include "tests/passes/examples.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/sanitizers.hpp"

#include <mdspan>

namespace mulcast::test {
namespace {

template <class T, std::size_t Width, class Mapping = std::layout_right>
using Rows = std::mdspan<T, std::extents<std::size_t, std::dynamic_extent, Width>, Mapping>;
template <class T, std::size_t Width>
using Columns = Rows<T, Width, std::layout_left>;

Rows<float, 2, std::layout_stride> make_strided(Floats& storage, std::size_t count,
                                                std::array<std::size_t, 2> strides) {
  using Span = Rows<float, 2, std::layout_stride>;
  return {storage.data(), Span::mapping_type(Span::extents_type(count), strides)};
}

constexpr float2x2 swap_and_double = {0, 2, 2, 0};

TEST_CASE("an mdspan is packed, strided or in planes by its layout") {
  on_each_isa([](const Options& options) {
    const Floats in = {1, 2, 3, 4, 5, 6};
    const Rows<const float, 2> rows(in.data(), 3);
    Floats out(6);
    MULCAST_REQUIRE_OK(mul(rows, swap_and_double, Columns<float, 2>(out.data(), 3), options));
    CHECK(out == Floats{4, 8, 12, 2, 6, 10});
    MULCAST_REQUIRE_OK(
        cast(Columns<const float, 2>(in.data(), 3), Rows<float, 2>(out.data(), 3), options));
    CHECK(out == Floats{1, 4, 2, 5, 3, 6});

    Floats padded(8, 9);
    MULCAST_REQUIRE_OK(cast(rows, make_strided(padded, 3, {3, 1}), options));
    CHECK(padded == Floats{1, 2, 9, 3, 4, 9, 5, 6});
    padded.assign(8, 9);
    MULCAST_REQUIRE_OK(cast(rows, make_strided(padded, 3, {1, 5}), options));
    CHECK(padded == Floats{1, 3, 5, 9, 9, 2, 4, 6});
  });
}

TEST_CASE("an mdspan with no stride of 1 is an error, unless it has one row") {
  Floats storage(12, 9);
  check_error(cast(1.F, make_strided(storage, 3, {4, 2})), Error::stride, {"out", "mdspan"});
  CHECK(storage == Floats(12, 9));
  MULCAST_REQUIRE_OK(cast(float2{1, 2}, make_strided(storage, 1, {4, 2})));
  CHECK((storage[0] == 1 && storage[1] == 9 && storage[2] == 2));
}

TEST_CASE("an mdspan serves as a table, indices and weights, and under wrappers") {
  const Floats table = {1, 2, 10, 20};          // (1, 10) and (2, 20)
  const std::uint8_t indices[] = {0, 1, 1, 1};  // (0, 1) and (1, 1)
  const Floats weights = {1, 2, 3, 4};          // (1, 3) and (2, 4)
  Floats out(6);
  // The view outlives the mdspans, and is copied.
  const Input blended = point(blend(Columns<const float, 2>(table.data(), 2),
                                    Columns<const std::uint8_t, 2>(indices, 2),
                                    Columns<const float, 2>(weights.data(), 2)));
  Pass pass;
  pass.cast(Input(blended), swizzle<"zyx">(Columns<float, 3>(out.data(), 2)));
  MULCAST_REQUIRE_OK(pass.run());
  CHECK(out == Floats{1, 1, 70, 120, 7, 12});
}

TEST_CASE("prepared calls and passes take mdspans of any count, in place") {
  Floats model(2);
  const Columns<float, 2> model_span(model.data(), 1);
  const PreparedMul call = *prepare_mul(model_span, swap_and_double, model_span);
  Pass pass;
  pass.add(model_span, float2{1, 2}, model_span);
  const PreparedPass prepared = *pass.prepare(model_span);
  for (const std::size_t count : {0, 1, 100}) {
    Floats storage(2 * count, 1);
    const Columns<float, 2> span(storage.data(), count);
    MULCAST_REQUIRE_OK(prepared.run(span));
    MULCAST_REQUIRE_OK(call.run(span, swap_and_double, span));
    Floats expected(count, 6);
    expected.resize(2 * count, 4);
    CHECK(storage == expected);
  }
  check_error(prepared.run(Columns<const float, 2>(model.data(), 1)), Error::not_prepared,
              {"const"});
}

#ifndef MULCAST_TEST_TSAN  // under which no allocation fails
TEST_CASE("an mdspan whose list of planes cannot be allocated gives Error::memory") {
  Floats out(4);
  const std::size_t failure_count =
      each_allocation_failing([&] { return cast(1.F, Columns<float, 2>(out.data(), 2)).error(); },
                              [&](Error error, bool has_failed) {
                                CHECK(error == (has_failed ? Error::memory : Error::none));
                                CHECK(out == Floats(4, has_failed ? 0.F : 1.F));
                              });
  CHECK(failure_count > 0);
}
#endif

}  // namespace
}  // namespace mulcast::test

#endif
