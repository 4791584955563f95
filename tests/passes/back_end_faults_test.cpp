// Cases in which the planner, the kernels or the scheduler are prone to a wrong result.
#include "tests/passes/examples.hpp"
#include "tests/support/job_system.hpp"
#include "tests/support/random.hpp"

#include <algorithm>
#include <cfenv>
#include <limits>
#include <numeric>
#include <utility>

#if defined(__GLIBC__) && defined(__x86_64__)
#include "tests/support/child.hpp"
#endif

namespace mulcast::test {
namespace {

template <class Component>
void check_extended_repeated_vectors(const Options& options) {
  using Vector = vector<Component, 4>;
  std::vector<float3> table(25);
  for (int entry = 0; entry < 25; ++entry) table[entry] = cast<float3>(int3{entry, 2, 3});
  const Ints counts(table.size(), 4);
  const auto check_outputs = [&](const auto& x, float w) {
    Soa<Vector> planar(100);
    std::vector<Vector> packed(100);
    MULCAST_REQUIRE_OK(cast(x, planar, options));
    MULCAST_REQUIRE_OK(cast(x, packed, options));
    std::size_t mismatch_count = 0;
    for (std::size_t i = 0; i < packed.size(); ++i) {
      const auto expected = cast<Vector>(float4{table[i / 4].x, 2, 3, w});
      mismatch_count += planar.get(i) != expected || packed[i] != expected ? 1 : 0;
    }
    CHECK(mismatch_count == 0);
  };
  check_outputs(direction(repeated(table, counts)), 0);
  check_outputs(point(repeated(table, counts)), 1);
  check_outputs(direction(repeated(table, 4)), 0);
}

TEST_CASE("the implied component of a repeated vector is constant in every width and layout") {
  on_each_isa([](const Options& options) {
    check_extended_repeated_vectors<double>(options);
    check_extended_repeated_vectors<std::int64_t>(options);
    check_extended_repeated_vectors<float>(options);
    check_extended_repeated_vectors<half>(options);
    check_extended_repeated_vectors<std::uint8_t>(options);
  });
}

/// Returns the bounds of `values`, stored as `Bound` and then widened to `double`.
template <class Bound, class Value>
double2 compute_bounds(std::initializer_list<Value> values, const Options& options) {
  Bound low{};
  Bound high{};
  MULCAST_REQUIRE_OK(bounds(std::vector<Value>(values), low, high, options));
  return {cast<double>(low), cast<double>(high)};
}

TEST_CASE("bounds rounds low down and high up") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double float_max = std::numeric_limits<float>::max();
  on_each_isa([&](const Options& options) {
    CHECK(compute_bounds<float>({4100000.2, 4100000.8}, options) == double2{4100000, 4100001});
    CHECK(compute_bounds<float>({-4100000.2, -4100000.8}, options) == double2{-4100001, -4100000});
    CHECK(compute_bounds<float>({(1 << 24) + 1}, options) == double2{1 << 24, (1 << 24) + 2});
    CHECK(compute_bounds<float>({-1e-60, 1e-60}, options) == double2{-0x1p-149, 0x1p-149});
    CHECK(compute_bounds<float>({1e300}, options) == double2{float_max, infinity});
    CHECK(compute_bounds<half>({2049.F}, options) == double2{2048, 2050});
    CHECK(compute_bounds<half>({1 + 0x1p-40}, options) == double2{1, 1 + 0x1p-10});
    CHECK(compute_bounds<half>({-70000.F}, options) == double2{-infinity, -65504});
    CHECK(compute_bounds<int>({-1.5F, 2.5F}, options) == double2{-2, 3});
    CHECK(compute_bounds<std::int64_t>({-0.25, 0.25}, options) == double2{-1, 1});
    CHECK(compute_bounds<unorm8>({0.5F}, options) == double2{127.F / 255, 128.F / 255});
    CHECK(compute_bounds<snorm8>({-0.001F, 0.001F}, options) == double2{-1.F / 127, 1.F / 127});
  });
}

TEST_CASE("bounds keeps representable values, and saturates at the range of its output") {
  on_each_isa([](const Options& options) {
    CHECK(compute_bounds<float>({-0.5, 4100000.25}, options) == double2{-0.5, 4100000.25});
    CHECK(compute_bounds<int>({-2.F, 3.F}, options) == double2{-2, 3});
    CHECK(compute_bounds<std::uint8_t>({-0.5F, 255.5F}, options) == double2{0, 255});
    CHECK(compute_bounds<snorm8>({-2.F, 2.F}, options) == double2{-1, 1});
    CHECK(compute_bounds<unorm8>({100.F / 255}, options) == double2{100.F / 255, 100.F / 255});
  });
}

TEST_CASE("bounds rounds each field of a packed word outward") {
  on_each_isa([](const Options& options) {
    unorm5_6_5 low{};
    unorm5_6_5 high{};
    MULCAST_REQUIRE_OK(bounds(std::vector<float3>{{0.01F, 0.5F, 0.99F}}, low, high, options));
    CHECK(low.bits == (0U | 31U << 5U | 30U << 11U));
    CHECK(high.bits == (1U | 32U << 5U | 31U << 11U));
  });
}

TEST_CASE("a blend of a blend gives the bits of a blend of the stored inner table") {
  Random random(1);
  const auto draw = [&] { return static_cast<float>(random.between(1, 9999)) / 7001; };
  std::vector<float3> translations(few);
  std::vector<float4> rotations(few);
  std::vector<float2> inner_weights(few);
  std::vector<double2> outer_weights(few);
  std::vector<uint2> indices(few);
  for (std::size_t i = 0; i < few; ++i) {
    translations[i] = {draw(), draw(), draw()};
    rotations[i] = {draw(), draw(), draw(), draw()};
    inner_weights[i] = {draw(), draw()};
    outer_weights[i] = {draw(), draw()};
    indices[i] = {static_cast<uint>(random.below(few)), static_cast<uint>(random.below(few))};
  }
  on_each_isa([&](const Options& options) {
    const auto inner = blend(trs(translations, rotations, 1.5F), indices, inner_weights);
    std::vector<float4x3> stored(few);
    std::vector<double4x3> expected(few);
    std::vector<double4x3> nested(few);
    MULCAST_REQUIRE_OK(cast(inner, stored, options));
    MULCAST_REQUIRE_OK(cast(blend(stored, indices, outer_weights), expected, options));
    MULCAST_REQUIRE_OK(cast(blend(inner, indices, outer_weights), nested, options));
    CHECK(same_bytes(nested, expected));
  });
}

/// A job system that runs the jobs of each call in reverse order, on the calling thread.
struct CountingJobs {
  std::size_t call_count = 0;

  JobSystem make_job_system() {
    return {[](void* self, const Jobs& jobs) {
              ++static_cast<CountingJobs*>(self)->call_count;
              for (std::size_t index = jobs.count; index-- > 0;) jobs(index);
            },
            this};
  }
};

// Quadratic work on these 300,000 elements takes about 10,000 times as long as linear work.
TEST_CASE("a rising scatter runs with a shuffled one, and with parent, on any threads") {
  constexpr std::size_t count = 300'000;
  Ints rising(count);
  std::ranges::iota(rising, 0);
  Ints shuffled = rising;
  Ints parents(count);
  Random random(2);
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(shuffled[i], shuffled[random.between(i, count - 1)]);
    parents[i] = static_cast<int>(i) - 1;
  }
  Ints inverse(count);
  for (std::size_t i = 0; i < count; ++i) inverse[shuffled[i]] = static_cast<int>(i);

  on_each_isa([&](const Options& chosen) {
    CountingJobs jobs;
    for (const JobSystem& job_system : {JobSystem(), jobs.make_job_system()}) {
      const Options options = {.isa = chosen.isa, .job_system = job_system};
      Ints first(count, -1);
      Ints second(count, -1);
      Pass scatters;
      scatters.cast(rising, indexed(first, rising));
      scatters.cast(rising, indexed(second, shuffled));
      MULCAST_REQUIRE_OK(scatters.run(options));
      CHECK((first == rising && second == inverse));

      Ints depths(count, -1);
      Pass hierarchy;
      hierarchy.cast(shuffled, indexed(first, rising));
      hierarchy.add(parent(depths, parents), 1, depths);
      MULCAST_REQUIRE_OK(hierarchy.run(options));
      CHECK(first == shuffled);
      CHECK(std::ranges::equal(depths, rising, {}, [](int depth) { return depth - 1; }));
    }
    CHECK(jobs.call_count < 100);
  });
}

/// Projects and normalizes valid data, with a count that leaves spare lanes.
bool project_and_normalize(std::size_t count, Options options) {
  Soa<float4> clip(count);
  for (std::size_t i = 0; i < count; ++i) clip.set(i, {0, 6, 8, 2});
  Soa<float3> projected(count);
  Soa<float3> normalized(count);
  Options normalizing = options;
  options.project = normalizing.normalize = true;
  return cast(clip, projected, options).ok() && cast(clip, normalized, normalizing).ok() &&
         projected.get(count - 1) == float3{0, 3, 4} &&
         normalized.get(count - 1) == float3{0, 0.6F, 0.8F};
}

TEST_CASE("a call leaves the caller's floating-point flags as they were") {
  on_each_isa([](const Options& options) {
    for (const int flags : {0, FE_OVERFLOW}) {
      std::feclearexcept(FE_ALL_EXCEPT);
      std::feraiseexcept(flags);
      const int flags_before = std::fetestexcept(FE_ALL_EXCEPT);
      const bool is_correct = project_and_normalize(few, options);
      const int flags_after = std::fetestexcept(FE_ALL_EXCEPT);
      CHECK(is_correct);
      CHECK(flags_after == flags_before);
    }
    std::feclearexcept(FE_ALL_EXCEPT);
  });
}

#if defined(__GLIBC__) && defined(__x86_64__)
TEST_CASE("a call masks floating-point exceptions on every thread, and restores the masks") {
  static constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  static constexpr auto unmask_exceptions = [] {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
  };
  // Reads the masks of SSE, which `fegetexcept` does not.
  static constexpr auto is_unmasked = [] { return (__builtin_ia32_stmxcsr() >> 7U & traps) == 0; };
  on_each_isa([](const Options& options) {
    const int exit_status = in_child([&] {
      std::signal(SIGFPE, SIG_DFL);
      unmask_exceptions();
      ThreadJobs jobs{.on_start = unmask_exceptions, .on_end = [] {
                        if (!is_unmasked()) _exit(2);
                      }};
      const Options serial = {.isa = options.isa, .threads = 1};
      const Floats huge(few, 1e30F);
      Floats overflowed(few);
      const bool is_correct =
          project_and_normalize(few, serial) && mul(huge, huge, overflowed, serial).ok() &&
          std::isinf(overflowed.back()) &&
          project_and_normalize(1'000'003, {.isa = options.isa, .job_system = jobs.hook()});
      return is_correct && jobs.calls > 0 && is_unmasked() ? 0 : 1;
    });
    CHECK(exit_status == 0);
  });
}
#endif

}  // namespace
}  // namespace mulcast::test
