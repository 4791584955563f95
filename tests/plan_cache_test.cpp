// The plan cache: what shares a plan, eviction, and failures.
#include "dispatch/run/cache.hpp"
#include "tests/passes/examples.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/job_system.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <thread>
#include <utility>

namespace mulcast::test {
namespace {

namespace cache = dispatch::cache;

constexpr std::size_t filler_word_count = 2048;
/// So many plans of `acquire_marked_plan` overwrite all of the store that can be evicted.
constexpr std::size_t plans_per_store = sizeof cache::store.bytes / (8 * filler_word_count);

/// Returns `count` identifiers that no earlier call returned.
std::uint64_t reserve_identifiers(std::size_t count) {
  static std::uint64_t next = 1;
  return std::exchange(next, next + count);
}

/// Acquires a plan that holds only `identifier`, under a key that no call has. Adds 1 to
/// `planning_count` on a miss.
cache::PlanReference acquire_marked_plan(std::uint64_t identifier, std::size_t& planning_count,
                                         cache::Lifetime lifetime = cache::Lifetime::one_run,
                                         Error error = Error::none) {
  const std::uint64_t words[] = {identifier};
  const auto make = [&](dispatch::Arena& arena, dispatch::Plan& plan) {
    ++planning_count;
    std::ranges::fill(arena.make<std::uint64_t>(filler_word_count), identifier);
    plan.short_count = identifier;
    return error == Error::none ? Status() : Status(error, "failed");
  };
  cache::PlanReference result;
  static_cast<void>(cache::acquire_plan({words, identifier}, lifetime, make, result));
  return result;
}

void overflow_cache() {
  std::size_t planning_count = 0;
  const std::uint64_t first = reserve_identifiers(plans_per_store);
  for (std::size_t i = 0; i < plans_per_store; ++i) acquire_marked_plan(first + i, planning_count);
}

TEST_CASE("a full cache takes new plans, and evicts old ones") {
  overflow_cache();
  const std::uint64_t identifier = reserve_identifiers(1);
  std::size_t planning_count = 0;
  for (int i = 0; i < 3; ++i) acquire_marked_plan(identifier, planning_count);
  CHECK(planning_count == 1);
  overflow_cache();
  acquire_marked_plan(identifier, planning_count);
  CHECK(planning_count == 2);
}

TEST_CASE("a plan in use survives eviction, and a retained one does not prevent it") {
  overflow_cache();
  const std::uint64_t identifier = reserve_identifiers(2);
  std::size_t planning_count = 0;
  const auto pinned = acquire_marked_plan(identifier, planning_count);
  const auto retained = acquire_marked_plan(identifier, planning_count, cache::Lifetime::retained);
  CHECK((pinned.is_pinned() && !retained.is_pinned()));
  overflow_cache();
  CHECK((pinned->plan.short_count == identifier && retained->plan.short_count == identifier));

  planning_count = 0;
  for (int i = 0; i < 3; ++i) acquire_marked_plan(identifier + 1, planning_count);
  CHECK(planning_count == 1);
}

TEST_CASE("a plan that fails takes no space in the cache") {
  overflow_cache();
  const std::uint64_t identifier = reserve_identifiers(2);
  std::size_t planning_count = 0;
  std::size_t failure_count = 0;
  acquire_marked_plan(identifier, planning_count);
  for (std::size_t i = 0; i < plans_per_store; ++i) {
    REQUIRE(
        !acquire_marked_plan(identifier + 1, failure_count, cache::Lifetime::one_run, Error::type));
  }
  acquire_marked_plan(identifier, planning_count);
  CHECK((planning_count == 1 && failure_count == plans_per_store));
}

TEST_CASE("threads find their own plans while others evict" * doctest::test_suite("threads")) {
  const std::uint64_t first = reserve_identifiers(plans_per_store);
  std::atomic<std::size_t> wrong_count = 0;
  on_threads(4, [&](std::size_t thread) {
    std::size_t planning_count = 0;
    for (std::size_t i = 0; i < 8 * plans_per_store; ++i) {
      const std::uint64_t identifier = first + (i / 2 * (thread + 1)) % plans_per_store;
      const auto entry = acquire_marked_plan(identifier, planning_count);
      std::this_thread::yield();
      if (entry->plan.short_count != identifier || entry->get_key()[0] != identifier) ++wrong_count;
    }
  });
  CHECK(wrong_count == 0);
}

TEST_CASE("threads may run a pass after its containers change" * doctest::test_suite("threads")) {
  Floats in, out;
  Soa<float> planar;
  Pass pass;
  pass.mul(in, 2.F, planar);
  pass.add(planar, 1.F, out);
  for (std::size_t part_size = 1; part_size < 60; ++part_size) {
    if (part_size == 30) overflow_cache();
    in = Floats(4 * part_size, static_cast<float>(part_size));
    out = Floats(in.size());
    planar = Soa<float>(in.size());
    on_threads(4, [&](std::size_t thread) {
      const Options options = {.isa = thread == 0 ? Isa::scalar : Isa::best, .threads = 1};
      for (int i = 0; i < 3; ++i)
        static_cast<void>(pass.run(options, Range{thread * part_size, part_size}));
    });
    REQUIRE(out == Floats(in.size(), 2 * in[0] + 1));
  }
}

TEST_CASE("a new pass of known steps allocates once, and a resized one not at all") {
  const float4x3 world = moving_by(1, 2, 3);
  std::vector<Vertex> in, out;
  const auto make_pass = [&] {
    Pass pass;
    pass.mul(point(member(in, &Vertex::position)), world, member(out, &Vertex::position));
    pass.mul(direction(member(in, &Vertex::normal)), world, member(out, &Vertex::normal),
             {.normalize = true});
    pass.add(pass.mul(member(in, &Vertex::uv), 2.F), 1.F, member(out, &Vertex::uv));
    return pass;
  };
  const Pass kept = make_pass();
  for (const std::size_t count : {2, 60, 7, 300}) {
    in = std::vector<Vertex>(count);
    out = std::vector<Vertex>(count);
    const std::size_t before = allocations();
    MULCAST_REQUIRE_OK(kept.run({.threads = 1}));
    const std::size_t after_kept = allocations();
    MULCAST_REQUIRE_OK(make_pass().run({.threads = 1}));
    if (count != 2) CHECK((after_kept == before && allocations() <= before + 1));
    CHECK((out.back().position == float3{1, 2, 3} && out.back().uv == float2{1, 1}));
  }
}

TEST_CASE("a kept pass stops depending on a full cache after many runs") {
  overflow_cache();
  std::vector<double2> sums(few);
  Pass pass;
  pass.add(pass.sub(sums, std::int8_t{1}), std::uint16_t{2}, sums);
  for (int i = 0; i < 100; ++i) MULCAST_REQUIRE_OK(pass.run());
  overflow_cache();
  const std::size_t before = allocations();
  MULCAST_REQUIRE_OK(pass.run());
  CHECK((allocations() == before && sums.back() == double2{101, 101}));
}

TEST_CASE("passes with equal steps do not share the check of other addresses") {
  Floats memory(40);
  const auto run_at = [&](std::size_t in, std::size_t middle, std::size_t again,
                          std::size_t count) {
    std::ranges::fill(memory, 1.F);
    const auto get_batch = [&](std::size_t first) {
      return mulcast::strided(&memory[first], count, 8);
    };
    Pass pass;
    pass.mul(get_batch(in), 2.F, get_batch(middle));
    pass.mul(get_batch(again), 3.F, get_batch(30));
    return pass.run().ok() ? memory[30] : 0;
  };
  for (int repetition = 0; repetition < 2; ++repetition) {
    CHECK(run_at(0, 10, 20, 4) == 3);
    CHECK(run_at(0, 10, 10, 4) == 6);
    CHECK(run_at(0, 10, 11, 4) == 3);
    CHECK(run_at(10, 10, 10, 4) == 6);
    CHECK(run_at(0, 10, 12, 1) == 3);
    CHECK(run_at(0, 10, 12, 4) == 0);
    CHECK(run_at(8, 10, 20, 4) == 0);
  }
}

}  // namespace
}  // namespace mulcast::test
