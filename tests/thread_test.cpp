// Job systems, callers on many threads, and the floating-point mode.
#include "tests/support/catalog.hpp"
#include "tests/support/check.hpp"
#include "tests/support/float_mode.hpp"
#include "tests/support/job_system.hpp"

#include <doctest/doctest.h>
#include <mulcast/mulcast.hpp>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <vector>

#ifndef MULCAST_WITHOUT_TBB
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>
#endif

namespace mulcast::test {
namespace {

/// With an input and an output of floats, enough to be split.
constexpr std::size_t many = std::size_t{1} << 20U;

bool all_are(const std::vector<float>& values, float expected) {
  return values == std::vector<float>(values.size(), expected);
}

/// After a call in the default mode, `options` must still follow the caller's.
void check_follows_float_mode(Options options) {
  const std::vector<float> tiny(many, 1e-20F);
  const std::vector<float> near_one(many, 1 + 0x1p-23F);
  std::vector<float> out(many);
  for (const Isa isa : supported_isas()) {
    options.isa = isa;
    REQUIRE(mul(tiny, 1e-20F, out, options).ok());
    CHECK(all_are(out, 1e-20F * 1e-20F));
    {
      const FlushToZero flush;
      REQUIRE(mul(tiny, 1e-20F, out, options).ok());
      CHECK(flushes_to_zero());
    }
    CHECK(all_are(out, 0));

    std::fesetround(FE_UPWARD);
    const Status status = mul(near_one, 1 + 0x1p-23F, out, options);
    const int rounding = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(status.ok());
    CHECK(rounding == FE_UPWARD);
    CHECK(all_are(out, 1 + 0x3p-23F));
  }
}

TEST_SUITE_BEGIN("threads");

TEST_CASE("a job system gets large calls and gives the same bits") {
  const Case cases[] = {
      {.x = packed("float3").point(), .y = uniform("float4x4"), .out = packed("float3")},
      {.x = planes("half3"), .out = spaced("vector<unorm8, 3>")},
      {.x = packed("float4"), .out = packed("int4"), .in_place = InPlace::x},
      {.x = packed("float4").indexed(9, indices(1)),
       .out = planes("float4"),
       .route = Route::prepared},
  };
  for (Case c : cases) {
    ThreadJobs jobs;
    c.options.job_system = jobs.hook();
    c.count = many / 2 + 5;
    check(c);
    CHECK(jobs.calls > 0);
    CHECK(jobs.jobs_run > jobs.calls);
  }
}

TEST_CASE("small calls and calls on one thread stay out of the job system") {
  ThreadJobs jobs;
  std::vector<float> out(many);
  REQUIRE(cast(1, std::span(out).first(100), {.job_system = jobs.hook()}).ok());
  REQUIRE(cast(2, out, {.threads = 1, .job_system = jobs.hook()}).ok());
  CHECK(jobs.calls == 0);
  CHECK(all_are(out, 2));
}

TEST_CASE("a limit on threads is a limit on jobs") {
  ThreadJobs jobs;
  std::vector<float> out(4 * many);
  REQUIRE(cast(2, out, {.threads = 3, .job_system = jobs.hook()}).ok());
  CHECK(jobs.calls == 1);
  CHECK(jobs.jobs_run <= 3);
  CHECK(all_are(out, 2));
}

TEST_CASE("jobs run in the caller's floating-point mode, and leave their threads' as it was") {
  static std::atomic<int> changed = 0;
  ThreadJobs jobs;
  jobs.on_start = [] { std::fesetenv(FE_DFL_ENV); };
  jobs.on_end = [] { changed += flushes_to_zero() || std::fegetround() != FE_TONEAREST ? 1 : 0; };
  check_follows_float_mode({.job_system = jobs.hook()});
  CHECK(jobs.calls > 0);
  CHECK(changed == 0);
  check_follows_float_mode({.threads = 1});
}

TEST_CASE("many threads call at once, sharing inputs, types and a plan") {
  const std::vector<float3> in(1000, {1, 2, 3});
  const Type record = *Type::parse("struct { int a; float2 b; }");
  const PreparedMul plan = *prepare_mul(in, 2.F, std::vector<float3>(), {.threads = 1});
  std::atomic<int> right = 0;
  on_threads(8, [&](std::size_t thread) {
    const Options options{.isa = supported_isas()[thread % supported_isas().size()], .threads = 1};
    for (int round = 0; round < 20; ++round) {
      std::vector<float3> out(in.size());
      const Output records = Output::packed(record, out.data(), out.size());
      const bool ok = plan.run(in, 2.F, out).ok() && mul(out, 2.F, out, options).ok() &&
                      cast(out, records, options).ok() && cast(records, out, options).ok();
      if (ok && out == std::vector<float3>(in.size(), {4, 8, 12})) ++right;
    }
  });
  CHECK(right == 8 * 20);
}

TEST_CASE("threads run neighbouring ranges of one plan") {
  const std::vector<float3> in(8 * 101, {1, 2, 3});
  for (const Isa isa : supported_isas()) {
    std::vector<vector<unorm8, 3>> out(in.size());
    const PreparedCast plan = *prepare_cast(in, out, {.isa = isa, .threads = 1});
    std::atomic<int> succeeded = 0;
    on_threads(8, [&](std::size_t i) { succeeded += plan.run(in, out, Range{i * 101, 101}).ok(); });
    CHECK(succeeded == 8);
    CHECK(std::ranges::count(out, vector<unorm8, 3>{1.F, 1.F, 1.F}) == out.size());
  }
}

TEST_CASE("calls on different attributes of one vertex buffer do not disturb each other") {
  struct Vertex {
    float3 position{0, 0, 0};
    float3 normal{1, 2, 3};
    half2 uv{1.F, 2.F};
    int touched = 0;

    bool operator==(const Vertex&) const = default;
  };
  constexpr int rounds = 99;
  for (const Isa isa : supported_isas()) {
    std::vector<Vertex> vertices(1001);
    const auto attribute = [&](auto* first) {
      return mulcast::strided(first, vertices.size(), sizeof(Vertex));
    };
    const auto positions = attribute(&vertices[0].position);
    const auto normals = attribute(&vertices[0].normal);
    const auto uvs = attribute(&vertices[0].uv);
    const Options options{.isa = isa, .threads = 1};
    const auto step = [&](std::size_t thread) {
      const float4x3 move{1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1};
      if (thread == 0) return mul(point(positions), move, positions, options);
      if (thread == 1) return mul(normals, float3x3{0, 1, 0, 0, 0, 1, 1, 0, 0}, normals, options);
      if (thread == 2) return mul(uvs, -1, uvs, options);
      for (Vertex& vertex : vertices) ++vertex.touched;
      return Status();
    };
    on_threads(4, [&](std::size_t thread) {
      for (int round = 0; round < rounds && step(thread).ok();) ++round;
    });
    const Vertex expected{{rounds, rounds, rounds}, {1, 2, 3}, {-1.F, -2.F}, rounds};
    CHECK(std::ranges::count(vertices, expected) == vertices.size());
  }
}

TEST_SUITE_END();

#ifndef MULCAST_WITHOUT_TBB

TEST_CASE("TBB's threads follow the caller's floating-point mode from call to call") {
  check_follows_float_mode({});
}

TEST_CASE("a parallel call inside a cancelled task group computes every element") {
  const std::vector<float> in(many, 2);
  std::vector<float> out(many);
  Status status;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    status = mul(in, 3.F, out);
  });
  CHECK(status.ok());
  CHECK(all_are(out, 6));
}

TEST_CASE("a waiting call runs none of the host's tasks") {
  const std::vector<float> in(many, 2);
  std::atomic<int> right = 0;
  tbb::parallel_for(0, 16, [&](int /*task*/) {
    thread_local int depth = 0;
    std::vector<float> out(many);
    const bool nested = depth++ != 0;
    if (mul(in, 3.F, out).ok() && !nested && all_are(out, 6)) ++right;
    --depth;
  });
  CHECK(right == 16);
}

#endif

}  // namespace
}  // namespace mulcast::test
