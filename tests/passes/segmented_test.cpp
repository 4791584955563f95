// `segmented`, with written-out values.
#include "tests/passes/examples.hpp"

namespace mulcast::test {
namespace {

struct Segments {
  Floats table = {1, 2, 3, 4};
  std::vector<std::uint16_t> offsets = {0, 2, 2, 5, 6};
  Floats out = Floats(6, -1);
};

TEST_CASE_FIXTURE(Segments, "segmented takes one more offset than entries, of an integer type") {
  check_error(cast(segmented(table, std::span(offsets).first(4)), out), Error::count,
              {"the batch of offsets of x has 4 elements", "5"});
  check_error(cast(segmented(table, 6), out), Error::count, {"the batch of offsets of x has 1"});
  check_error(cast(segmented(table, input(out)), out), Error::type, {"offsets are integers"});
  check_error(cast(indexed(segmented(table, offsets), Ints(6)), out), Error::type, {"outermost"});
  const Input null_offsets = Input::packed(type_of<int>(), nullptr, 5);
  check_error(cast(segmented(table, null_offsets), out), Error::null, {"the batch of offsets"});
  check_error(cast(segmented(table, null_offsets), std::span<float>()), Error::null, {"offsets"});
  check_error(cast(segmented(table, Input::packed(type_of<int>(), out.data(), 5)), out),
              Error::overlap, {"the batch of offsets"});
  CHECK(out == Floats(6, -1));
}

TEST_CASE_FIXTURE(Segments, "each entry of segmented serves the elements up to the next offset") {
  on_each_isa([&](const Options& options) {
    MULCAST_REQUIRE_OK(cast(segmented(table, offsets), out, options));
    CHECK(out == Floats{1, 1, 3, 3, 3, 4});
    float low = 0, high = 0;
    MULCAST_REQUIRE_OK(bounds(segmented(table, Ints{0, 0, 1, 9, 9}), low, high, options));
    CHECK((low == 2 && high == 3));
    MULCAST_REQUIRE_OK(cast(segmented(Floats(), Ints{0}), std::span<float>(), options));
  });
}

TEST_CASE_FIXTURE(Segments, "offsets that decrease, or miss 0 or the count, are an error") {
  for (const Ints& invalid : {Ints{1, 2, 2, 5, 6}, Ints{0, 3, 2, 5, 6}, Ints{0, 2, 2, 5, 7},
                              Ints{0, 2, 2, 5, 5}, Ints{0, -1, 2, 5, 6}}) {
    const Status status = cast(segmented(table, invalid), out);
    CHECK((!status && status.message().contains("offset")));
  }
  CHECK(out == Floats(6, -1));
}

TEST_CASE_FIXTURE(Segments, "a prepared pass takes other segments, and a range of them") {
  Pass pass;
  pass.cast(segmented(table, offsets), out);
  const Result<PreparedPass> prepared = pass.prepare(table, offsets, out);
  MULCAST_REQUIRE_OK(prepared.status());
  MULCAST_REQUIRE_OK(prepared->run(Range{1, 3}, table, offsets, out));
  CHECK(out == Floats{-1, 1, 3, 3, -1, -1});
  table = {7, 8};
  out.resize(3);
  check_error(prepared->run(table, offsets, out), Error::count, {"has 5 elements but it needs 3"});
  offsets = {0, 1, 3};
  MULCAST_REQUIRE_OK(prepared->run(table, offsets, out));
  CHECK(out == Floats{7, 8, 8});
}

}  // namespace
}  // namespace mulcast::test
