// `parent` with its elements in any order.
#include "tests/passes/examples.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/job_system.hpp"
#include "tests/support/random.hpp"

#include <algorithm>
#include <numeric>

namespace mulcast::test {
namespace {

/// A hierarchy whose parents come first, and the index that each element has in an unsorted copy.
struct PermutedHierarchy {
  Ints sorted_parents;
  Ints positions;

  template <class T>
  [[nodiscard]] std::vector<T> permute(const std::vector<T>& sorted) const {
    std::vector<T> permuted(sorted.size());
    for (std::size_t i = 0; i < sorted.size(); ++i) permuted[positions[i]] = sorted[i];
    return permuted;
  }

  [[nodiscard]] Ints get_parents() const {
    Ints parents = permute(sorted_parents);
    for (int& parent : parents) parent = parent < 0 ? parent : positions[parent];
    return parents;
  }

  [[nodiscard]] Ints get_depths() const {
    Ints depths;
    for (const int parent : sorted_parents) depths.push_back(parent < 0 ? 1 : depths[parent] + 1);
    return permute(depths);
  }
};

/// A chain, a binary tree, a wide forest and a random forest: each reversed, rotated and shuffled.
std::vector<PermutedHierarchy> make_hierarchies(int count) {
  Random random(3);
  Ints reversed(count);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  Ints rotated(reversed.rbegin(), reversed.rend());
  std::ranges::rotate(rotated, rotated.begin() + count / 3);
  Ints shuffled = reversed;
  for (int i = 1; i < count; ++i) std::swap(shuffled[i], shuffled[random.below(i + 1)]);

  std::vector<PermutedHierarchy> hierarchies;
  for (const std::function<int(int)>& get_parent : std::vector<std::function<int(int)>>{
           [](int i) { return i - 1; }, [](int i) { return (i + 1) / 2 - 1; },
           [](int i) { return i < 9 ? -1 : i % 9; },
           [&](int i) { return static_cast<int>(random.below(i + 1)) - 1; }}) {
    Ints parents;
    for (int i = 0; i < count; ++i) parents.push_back(get_parent(i));
    for (const Ints& positions : {reversed, rotated, shuffled})
      hierarchies.push_back({parents, positions});
  }
  return hierarchies;
}

TEST_CASE("a joint may precede its parent") {
  on_each_isa([](const Options& options) {
    const std::vector locals = {moving_by(1, 0, 0), moving_by(0, 2, 0), moving_by(0, 0, 4)};
    std::vector<float4x3> worlds(3);
    const std::int8_t parents[] = {1, 2, -1};
    MULCAST_REQUIRE_OK(mul(affine(locals), affine(parent(worlds, parents)), worlds, options));
    CHECK(worlds == std::vector{moving_by(1, 2, 4), moving_by(0, 2, 4), moving_by(0, 0, 4)});
  });
}

TEST_CASE("an unsorted hierarchy gives the bits of the sorted one, also in place and in planes") {
  for (const int count : {2, 37, 1700}) {
    std::vector<float4x3> locals;
    for (int i = 0; i < count; ++i) {
      const auto angle = static_cast<float>(i);
      const float sine = std::sin(angle);
      const float cosine = std::cos(angle);
      locals.push_back({cosine, sine, 0, -sine, cosine, 0, 0, 0, 1, angle, 1, sine});
    }
    for (const PermutedHierarchy& hierarchy : make_hierarchies(count)) {
      const Ints parents = hierarchy.get_parents();
      on_each_isa([&](const Options& options) {
        std::vector<float4x3> sorted(count);
        MULCAST_REQUIRE_OK(
            mul(affine(locals), affine(parent(sorted, hierarchy.sorted_parents)), sorted, options));
        const std::vector<float4x3> expected = hierarchy.permute(sorted);

        std::vector<float4x3> worlds = hierarchy.permute(locals);
        Soa<float4x3> soa_worlds(count);
        MULCAST_REQUIRE_OK(
            mul(affine(worlds), affine(parent(soa_worlds, parents)), soa_worlds, options));
        MULCAST_REQUIRE_OK(mul(affine(worlds), affine(parent(worlds, parents)), worlds, options));
        CHECK(same_bytes(worlds, expected));
        MULCAST_REQUIRE_OK(cast(soa_worlds, worlds));
        CHECK(same_bytes(worlds, expected));
      });
    }
  }
}

TEST_CASE("the other steps of a pass with unsorted parents see each element once") {
  constexpr int count = 300;
  for (const PermutedHierarchy& hierarchy : make_hierarchies(count)) {
    const Ints expected_depths = hierarchy.get_depths();
    Ints expected_sums = expected_depths;
    for (int i = 0; i < count; ++i) expected_sums[i] += 1 + (i < count / 2 ? 10 : 20);
    on_each_isa([&](const Options& options) {
      Ints depths(count);
      Ints sums(count, 1);
      int min_depth = 0;
      int max_depth = 0;
      Pass pass;
      pass.add(parent(depths, hierarchy.get_parents()), 1, depths);
      pass.add(pass.add(sums, repeated(Ints{10, 20}, count / 2)), depths, sums);
      pass.bounds(depths, min_depth, max_depth);
      MULCAST_REQUIRE_OK(pass.run(options));
      CHECK(depths == expected_depths);
      CHECK(sums == expected_sums);
      CHECK((min_depth == 1 && max_depth == std::ranges::max(expected_depths)));
    });
  }
}

TEST_CASE("segmented follows the order of unsorted parents") {
  constexpr int count = 300;
  const Ints table = {1, 2, 3, 4, 5};
  const Ints offsets = {0, 7, 7, 150, 299, count};
  Ints expanded;
  for (std::size_t k = 0; k < table.size(); ++k) expanded.resize(offsets[k + 1], table[k]);
  for (const PermutedHierarchy& hierarchy : make_hierarchies(count)) {
    const Ints parents = hierarchy.get_parents();
    on_each_isa([&](const Options& options) {
      Ints expected(count);
      Ints sums(count);
      MULCAST_REQUIRE_OK(add(parent(expected, parents), expanded, expected, options));
      MULCAST_REQUIRE_OK(add(parent(sums, parents), segmented(table, offsets), sums, options));
      CHECK(sums == expected);
    });
  }
}

TEST_CASE("a range sorts its own elements, and reads the parents outside it from memory") {
  on_each_isa([](const Options& options) {
    Ints depths = {10, 0, 0, 0, 0, 50};
    Pass pass;
    pass.add(1, parent(depths, Ints{0, 2, 5, 4, 0, 1}), depths);
    MULCAST_REQUIRE_OK(pass.run(options, Range{1, 4}));
    CHECK(depths == Ints{10, 52, 51, 12, 11, 50});
  });
}

TEST_CASE("a cycle or a parent out of range is an error, and nothing is written") {
  on_each_isa([](const Options& options) {
    Ints depths(5);
    const auto run = [&](const auto& parents) {
      return add(parent(depths, parents), 1, depths, options);
    };
    check_error(run(Ints{-1, 0, 2, 0, 0}), Error::index, {"parent 2 at element 2", "cycle"});
    check_error(run(Ints{-1, 2, 3, 4, 2}), Error::index, {"parent 2 at element 4", "cycle"});
    check_error(run(std::vector<std::uint8_t>{1, 2, 3, 4, 0}), Error::index, {"cycle"});
    check_error(run(Ints{1, -1, 0, 5, 0}), Error::index, {"index 5 at element 3", "table of 5"});
    check_error(run(Ints{-1, 0, 0, 0, INT32_MAX}), Error::index, {"2147483647"});
    CHECK(depths == Ints(5));
  });
}

TEST_CASE("hierarchies share a pass if one order of the elements suits them all") {
  on_each_isa([](const Options& options) {
    Ints first(4);
    Ints second(4);
    const auto run = [&](const Ints& second_parents) {
      Pass pass;
      pass.add(parent(first, Ints{1, -1, 3, -1}), 1, first);
      pass.add(parent(second, second_parents), first, second);
      return pass.run(options);
    };
    check_error(run({-1, 0, -1, -1}), Error::index, {"step 2", "a pass for each hierarchy"});
    check_error(run({2, -1, 0, -1}), Error::index, {"step 2", "cycle"});
    CHECK((first == Ints(4) && second == Ints(4)));
    MULCAST_REQUIRE_OK(run({-1, 2, -1, -1}));
    CHECK((first == Ints{2, 1, 2, 1} && second == Ints{2, 3, 2, 1}));
  });
}

TEST_CASE("unsorted parents are refused beside a lookup that needs ascending elements") {
  const Ints parents = {1, -1};
  Ints depths(2);
  Ints last(1);
  Pass pass;
  pass.add(parent(depths, parents), 1, depths);
  pass.cast(depths, indexed(last, Ints{0, 0}));
  check_error(pass.run(), Error::index, {"step 2", "out is indexed", "second pass"});
  check_error(add(parent(depths, parents), repeated(Ints{1, 2}, Ints{1, 1}), depths), Error::index,
              {"repeated", "segmented"});
  CHECK((depths == Ints(2) && last == Ints(1)));
}

TEST_CASE("only unsorted parents allocate, and a failed allocation writes nothing") {
  Ints depths(3);
  Ints parents = {-1, 0, 1};
  const auto run = [&] { return add(parent(depths, parents), 1, depths, {.threads = 1}).error(); };
  REQUIRE(run() == Error::none);
  const std::size_t allocation_count = allocations();
  const Error sorted_error = run();
  CHECK((allocations() == allocation_count && sorted_error == Error::none));

  parents = {1, 2, -1};
  depths = Ints(3);
  each_allocation_failing(run, [&](Error error, bool has_failed) {
    CHECK(error == (has_failed ? Error::memory : Error::none));
    CHECK(depths == (has_failed ? Ints(3) : Ints{3, 2, 1}));
  });
}

TEST_CASE("a deep unsorted hierarchy gives the same on any threads" *
          doctest::test_suite("large")) {
  constexpr int count = 600'001;
  ThreadJobs jobs;
  for (const PermutedHierarchy& hierarchy : make_hierarchies(count)) {
    const Ints parents = hierarchy.get_parents();
    const Ints expected = hierarchy.get_depths();
    for (const Options& options : {Options{}, Options{.threads = 3, .job_system = jobs.hook()}}) {
      Ints depths(count);
      MULCAST_REQUIRE_OK(add(parent(depths, parents), 1, depths, options));
      CHECK(depths == expected);
    }
  }
}

}  // namespace
}  // namespace mulcast::test
