// A plan's size follows the text of a type, and neither its array lengths nor the count.
#include "tests/passes/examples.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/sanitizers.hpp"

#include <string>

#ifndef MULCAST_TEST_TSAN  // which counts no allocations

namespace mulcast::test {
namespace {

constexpr std::size_t short_length = 1000;
constexpr std::size_t long_length = 50'000;

std::size_t bytes_taken_by(const std::function<Status()>& call) {
  const std::size_t before = allocated_bytes();
  const Status status = call();
  const std::size_t taken = allocated_bytes() - before;
  MULCAST_REQUIRE_OK(status);
  return taken;
}

/// `measure` gives the bytes taken at a length. They may grow by `entry_bytes` for each entry.
void check_growth(const std::function<std::size_t(std::size_t)>& measure,
                  std::size_t entry_bytes = 0) {
  // The short call goes first, since the two may share a plan that only the first one makes.
  const std::size_t short_bytes = measure(short_length);
  CHECK(measure(long_length) <= short_bytes + entry_bytes * long_length);
}

struct Entry {
  float3 a;
  int b;

  bool operator==(const Entry&) const = default;
};

/// A struct of the members `before`, an array of structs of `members`, and the members `after`.
Type array_of(const std::string& members, std::size_t length, const std::string& before = {},
              const std::string& after = {}) {
  return *Type::parse("struct { " + before + " struct { " + members + " } entries[" +
                      std::to_string(length) + "]; " + after + " }");
}

constexpr Options serial = {.threads = 1};

TEST_CASE("a long array of structs takes no more memory through indexed") {
  check_growth([](std::size_t length) {
    const Type type = array_of("float3 a; int b;", length);
    std::vector<Entry> table(length);
    table.resize(2 * length, {{1, 2, 3}, 4});
    std::vector<Entry> out(length);
    const std::size_t bytes = bytes_taken_by([&] {
      return cast(indexed(Input::packed(type, table.data(), 2), std::array{1}),
                  Output::packed(type, out.data(), 1), serial);
    });
    CHECK(out == std::vector<Entry>(length, {{1, 2, 3}, 4}));
    return bytes;
  });
}

TEST_CASE("a long array of structs takes no more memory with a string member") {
  struct Named {
    Entry entry;
    const char* name;

    bool operator==(const Named&) const = default;
  };
  check_growth([](std::size_t length) {
    const Type type = array_of("float3 a; int b; string name;", length);
    const std::vector<Named> in(length, {{{1, 2, 3}, 4}, "a name"});
    std::vector<Named> out(length);
    const std::size_t bytes = bytes_taken_by([&] {
      return cast(Input::packed(type, in.data(), 1), Output::packed(type, out.data(), 1), serial);
    });
    CHECK(out == in);
    return bytes;
  });
}

TEST_CASE("a long array of structs takes at most one element's memory in place") {
  const auto measure = [](std::size_t length) {
    std::vector<Entry> entries(length, {{1, 2, 3}, 4});
    const Input x = Input::packed(array_of("float3 a; int b;", length), entries.data(), 1);
    const Output out = Output::packed(array_of("float4 a;", length), entries.data(), 1);
    const std::size_t bytes = bytes_taken_by([&] { return cast(x, out, serial); });
    CHECK(entries == std::vector<Entry>(length, {{1, 2, 3}, 0x40800000}));
    return bytes;
  };
  check_growth(measure, sizeof(Entry));
}

TEST_CASE("a long array of structs takes no more memory when it is shifted by a component") {
  check_growth([](std::size_t length) {
    const std::vector<Entry> in(length + 1, {{1, 2, 3}, 4});
    std::vector<Entry> out(length + 1);
    // The first component goes to the last four bytes of out[0], and the entries follow.
    const Input x =
        Input::packed(array_of("float3 a; int b;", length, "", "float c;"), in.data(), 1);
    const Output shifted =
        Output::packed(array_of("float3 a; int b;", length, "int c;"), &out[0].b, 1);
    const std::size_t bytes = bytes_taken_by([&] { return cast(x, shifted, serial); });
    std::vector<Entry> expected(length + 1, {{2, 3, 4}, 1});
    expected[0].a = {};
    CHECK(out == expected);
    return bytes;
  });
}

TEST_CASE("a value with no output takes no memory that grows with the count") {
  check_growth([](std::size_t count) {
    std::vector<float3> x(count, {1, 2, 3});
    const std::size_t bytes = bytes_taken_by([&] {
      Pass pass;
      pass.add(x, pass.mul(x, 2.F), x);
      return pass.run(serial);
    });
    CHECK(x.back() == float3{3, 6, 9});
    return bytes;
  });
}

}  // namespace
}  // namespace mulcast::test

#endif
