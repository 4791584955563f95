// What a pass reads from the variables and containers that it refers to.
#include "tests/passes/examples.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/job_system.hpp"

#include <atomic>
#include <span>

namespace mulcast::test {
namespace {

struct Body {
  float mass;
  float2 position;
};
struct Entity {
  int id;
  Body body;
};

TEST_CASE("a step cannot read a single value or a bound that an earlier step writes") {
  const Floats values = {1, 2, 3};
  Floats out(3, 7);
  float low = 9, high = 9, product = 9, result = 9;
  int2 count_bounds = {1, 1};
  Pass pass;
  SUBCASE("a bound") {
    pass.bounds(values, low, high);
    pass.add(values, low, out);
  }
  SUBCASE("a single output") {
    pass.mul(2.F, 3.F, product);
    pass.mul(product, 3.F, result);
  }
  SUBCASE("an element of a batch") {
    pass.cast(values, out);
    pass.mul(out, out[2], out);
  }
  SUBCASE("an entry of an indexed output") {
    pass.cast(1.F, indexed(out, Ints{0}));
    pass.cast(out[0], result);
  }
  SUBCASE("a weight") {
    pass.bounds(values, low, high);
    pass.cast(blend(values, Ints{0, 1, 2}, high), out);
  }
  SUBCASE("a repeat count") {
    pass.bounds(Ints{1, 1, 1}, count_bounds.x, count_bounds.y);
    pass.cast(repeated(values, count_bounds.y), out);
  }
  check_error(pass.run(), Error::overlap, {"step 2", "step 1", "single value"});
  CHECK((out == Floats(3, 7) && low == 9 && product == 9 && result == 9));
}

TEST_CASE("a single value may lie between the components that an earlier step writes") {
  std::vector<Body> bodies(few, {2, {1, 1}});
  const auto positions = member(bodies, &Body::position);
  Pass pass;
  pass.cast(5.F, swizzle<"x">(positions));
  pass.mul(positions, bodies[3].mass, positions);
  MULCAST_REQUIRE_OK(pass.run());
  CHECK(bodies.back().position == float2{10, 2});
}

TEST_CASE("a variable that changes between the steps that read it is an error") {
  const Floats ones(4, 1);
  Floats sum(4, 1);
  float2 weight = {1, 1};
  std::size_t times = 4;
  Pass pass;
  SUBCASE("a loop variable") {
    for (const float w : {1.F, 10.F}) pass.add(sum, w, sum);
  }
  SUBCASE("a run-time view") {
    for (const float w : {1.F, 10.F}) pass.add(sum, Input::uniform(Type(), &w), sum);
  }
  SUBCASE("a part of an earlier operand") {
    pass.mul(weight, float2{1, 1}, sum);
    weight.y = 10;
    pass.add(sum, weight.y, sum);
  }
  SUBCASE("a weight") {
    pass.cast(blend(ones, Ints(4), weight.x), sum);
    weight.x = 10;
    pass.cast(blend(ones, Ints(4), weight.x), sum);
  }
  SUBCASE("a repeat count") {
    pass.cast(repeated(Floats{2}, times), sum);
    times = 2;
    pass.cast(repeated(Floats{2, 3}, times), sum);
  }
  check_error(pass.run(), Error::overlap, {"step 2", "step 1", "pass a copy"});
  check_error(pass.prepare(sum).status(), Error::overlap, {"pass a copy"});
  CHECK(sum == ones);
}

TEST_CASE("each step keeps its own copy of a loop variable") {
  Floats sum(few, 1);
  Pass pass;
  for (const float w : {1.F, 10.F}) pass.add(sum, auto(w), sum);
  MULCAST_REQUIRE_OK(pass.run());
  CHECK(sum == Floats(few, 12));
}

TEST_CASE("a variable may change after its last step, between runs, and in unread components") {
  Floats sum(2);
  float2 weight = {1, 0};
  Pass pass;
  pass.add(sum, swizzle<"x">(weight), sum);
  weight.y = 2;
  pass.add(sum, weight.y, sum);
  weight.x = 10;
  MULCAST_REQUIRE_OK(pass.run());
  CHECK(sum == Floats(2, 12));
  weight.x = 100;
  pass.add(sum, weight.x, sum);
  MULCAST_REQUIRE_OK(pass.run());
  CHECK(sum == Floats(2, 214));
}

TEST_CASE("a member follows its container, after the variable that held it is gone") {
  std::vector<Entity> entities;
  Pass pass;
  {
    const auto bodies = member(entities, &Entity::body);
    const auto positions = member(bodies, &Body::position);
    pass.mul(indexed(Floats{1, 2}, member(entities, &Entity::id)), positions, positions);
  }
  for (const std::size_t count : {0, 1, 500, 3}) {
    entities = std::vector<Entity>(count, {1, {7, {3, 4}}});
    MULCAST_REQUIRE_OK(pass.run());
    for (const Entity& entity : entities) REQUIRE(entity.body.position == float2{6, 8});
  }
  const auto masses = member(member(entities, &Entity::body), &Body::mass);
  entities.resize(1000);
  MULCAST_REQUIRE_OK(cast(5.F, masses));
  CHECK(entities.back().body.mass == 5);
}

TEST_CASE("a pass follows a repeat count that is an lvalue, and only that one") {
  const std::vector<float3> translation = {{1, 2, 3}, {4, 5, 6}};
  Floats scales = {1, 2};
  int times = 2;
  std::vector<float4x3> out(4);
  Pass pass;
  pass.cast(trs(repeated(translation, 2), float4{0, 0, 0, 1}, repeated(scales, times)), out);
  MULCAST_REQUIRE_OK(pass.run());
  CHECK(out[1][0, 0] == 1);
  scales = {1, 2, 3, 4};
  times = 1;
  MULCAST_REQUIRE_OK(pass.run());
  CHECK((out[1][0, 0] == 2 && out[1][3, 0] == 1));
}

TEST_CASE("a prepared pass follows an unlisted table, and allocates only when that changes") {
  on_each_isa([](const Options& options) {
    Floats table = {1};
    const PreparedPass prepared = [&] {
      Ints indices(1);
      Floats out(1);
      Pass pass;
      pass.mul(indexed(table, indices), 2.F, out);
      return *pass.prepare(options, indices, out);
    }();
    for (const int size : {300, 2, 5000}) {
      table = Floats(size, 1);
      table.back() = static_cast<float>(size);
      MULCAST_REQUIRE_OK(prepared.run(Ints(), Floats()));
      for (const std::size_t count : {1, 200}) {
        const Ints indices(count, size - 1);
        Floats out(count);
        const std::size_t allocation_count = allocations();
        const Status status = prepared.run(indices, out);
        if (count > 1) CHECK(allocations() == allocation_count);
        MULCAST_REQUIRE_OK(status);
        CHECK(out == Floats(count, 2 * table.back()));
      }
      check_error(prepared.run(Ints{size}, Floats(1)), Error::index, {});
    }
  });
}

TEST_CASE("a prepared pass follows unlisted outputs, members, planes and repeat counts") {
  Floats in(1);
  std::vector<Body> bodies(2);
  Soa<float> planar(2);
  int times = 2;
  Pass pass;
  pass.cast(repeated(in, times), member(bodies, &Body::mass));
  pass.add(member(bodies, &Body::mass), 1.F, planar);
  const PreparedPass prepared = *pass.prepare(in);

  bodies.resize(600);
  check_error(prepared.run(Floats(300, 5)), Error::count, {});
  CHECK(bodies.front().mass == 0);
  planar = Soa<float>(600);
  MULCAST_REQUIRE_OK(prepared.run(Floats(300, 5)));
  CHECK((bodies.back().mass == 5 && planar.get(599) == 6));
  times = 300;
  MULCAST_REQUIRE_OK(prepared.run(Floats{7, 8}));
  CHECK((bodies[299].mass == 7 && planar.get(300) == 9));

  planar = Soa<float>(600);
  check_error(prepared.run(planar.plane(0).first(2)), Error::overlap, {});
}

TEST_CASE("threads may run a prepared pass whose container has changed") {
  Floats table = {1};
  Ints model_indices(1);
  Floats model_out(1);
  Pass pass;
  pass.cast(indexed(table, model_indices), model_out);
  const PreparedPass prepared = *pass.prepare({.threads = 1}, model_indices, model_out);
  table = {0, 1, 2, 3};
  std::atomic<int> correct_count = 0;
  on_threads(4, [&](std::size_t thread) {
    Floats out(few);
    const bool ok = prepared.run(Ints(few, static_cast<int>(thread)), out).ok();
    if (ok && out == Floats(few, table[thread])) ++correct_count;
  });
  CHECK(correct_count == 4);
}

TEST_CASE("a repeat count cannot lie in a listed buffer") {
  Body settings = {};
  Entity entity = {2, settings};
  Floats out(2);
  Pass pass;
  pass.mul(repeated(Floats{1}, entity.id), entity.body.mass, out);
  check_error(pass.prepare(entity).status(), Error::not_prepared, {"repeat count", "copy"});
}

}  // namespace
}  // namespace mulcast::test
