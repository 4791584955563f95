// Runs the samples of docs/passes.md.
#include "passes.inc"

#include "examples/checks/check.hpp"

int main() {
  Particle particles[] = {{{1, 2, 3}, {2, 0, 0}}, {{4, 5, 6}, {0, 0, -8}}};
  mc::float3 low{};
  mc::float3 high{};
  CHECK(advance(particles, 0.5F, low, high));
  CHECK(particles[1].position == mc::float3{4, 5, 2});
  CHECK(low == mc::float3{2, 2, 2} && high == mc::float3{4, 5, 3});

  mc::float3 sum[] = {{1, 1, 1}};
  CHECK(add_weighted(sum, std::array{mc::float3{1, 2, 3}}, std::array{1.F, 10.F}));
  CHECK(sum[0] == mc::float3{12, 23, 34});

  const mc::Result<mc::PreparedPass> prepared = prepare_transform();
  CHECK(prepared.status());
  for (const std::size_t count : {1, 24, 500}) {
    const std::vector<Vertex> in(count, {{1, 2, 3}, {1, 0, 0}});
    std::vector<Vertex> out(count);
    const auto x = static_cast<float>(count);
    CHECK(transform(*prepared, in, {0, 2, 0, -2, 0, 0, 0, 0, 2, x, 0, 0}, out));
    CHECK(out.back().position == mc::float3{x - 4, 2, 6});
    CHECK(out.back().normal == mc::float3{0, 1, 0});
  }
}
