// What lowering chooses, and what its choices must preserve.
#include "tests/passes/examples.hpp"

namespace mulcast::test {
namespace {

struct Source {
  float3 position;
  float2 uv;
  std::array<std::uint8_t, 4> joints;
  float4 weights;
};
struct Skinned {
  float3 position;
  float2 uv;
};

class SkinFixture {
 public:
  SkinFixture() {
    pass.mul(point(member(in, &Source::position)),
             blend(palette, member(in, &Source::joints), member(in, &Source::weights)),
             member(out, &Skinned::position));
  }

  std::vector<float4x3> palette = {{1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 20, 30}};
  std::vector<Source> in =
      std::vector<Source>(1003, {{1, 2, 3}, {4, 5}, {0, 0, 0, 0}, {1, 0, 0, 0}});
  std::vector<Skinned> out = std::vector<Skinned>(in.size());
  Pass pass;
};

TEST_CASE_FIXTURE(SkinFixture, "records that several row stages fill are staged, and then copied") {
  on_each_isa(
      [&](const Options& options) { CHECK_FALSE(pass.explain(options)->contains("staged")); });
  pass.cast(member(in, &Source::uv), member(out, &Skinned::uv));
  on_each_isa([&](const Options& options) {
    const std::string plan = *pass.explain(options);
    CHECK(plan.contains("rows: ") == (options.isa != Isa::scalar));
    CHECK(plan.contains("copy staged records: 20") == (options.isa != Isa::scalar));
  });
}

TEST_CASE_FIXTURE(SkinFixture,
                  "an index is checked only where its weight is not 0, deferred or not") {
  for (Source& vertex : in) vertex.joints[3] = 200;
  on_each_isa([&](Options options) {
    for (const bool is_deferred : {false, true}) {
      options.defer_index_check = is_deferred;
      std::ranges::fill(out, Skinned{});
      MULCAST_REQUIRE_OK(pass.run(options));
      CHECK(out.back().position == float3{11, 22, 33});

      for (const std::size_t element : {0U, 517U, 1002U}) {
        std::ranges::fill(out, Skinned{});
        in[element].weights.w = 0.5F;
        const Status status = pass.run(options);
        in[element].weights.w = 0;
        CHECK(status.error() == Error::index);
        CHECK(status.message().contains("index 200 at element " + std::to_string(element) + ","));
        if (!is_deferred) CHECK(out.front().position == float3{0, 0, 0});
      }
    }
  });
}

}  // namespace
}  // namespace mulcast::test
