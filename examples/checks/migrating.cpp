// Runs the samples of docs/migrating.md.
#include "migrating.inc"

#include "examples/checks/check.hpp"

namespace {

bool equals(const XMFLOAT3& v, const mc::float3& expected) {
  return mc::float3{v.x, v.y, v.z} == expected;
}

void check_directxmath() {
  const XMFLOAT3 in[] = {{1, 2, 3}, {}, {4, 6, 8}};
  XMFLOAT3 out[2] = {};
  const XMFLOAT4X4 matrix = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {10, 0, 0, 2}}};
  CHECK(transform_coords(out, sizeof(XMFLOAT3), in, 2 * sizeof(XMFLOAT3), 2, matrix));
  CHECK(equals(out[0], {5.5F, 1, 1.5F}) && equals(out[1], {7, 3, 4}));

  std::uint16_t halves[2] = {};
  CHECK(floats_to_halves(std::array{1.F, -2.F}, halves));
  CHECK(halves[0] == 0x3C00 && halves[1] == 0xC000);
}

void check_directxmesh() {
  constexpr std::uint32_t r10g10b10a2_unorm = 24;
  const XMFLOAT3 normals[] = {{1, -1, 0}, {-1, 1, 3}};
  std::array<std::uint32_t, 4> words = {7, 7, 7, 7};
  auto* const vertices = reinterpret_cast<std::byte*>(words.data());
  CHECK(write_biased(normals, r10g10b10a2_unorm, vertices, 4, 8));
  CHECK(words == std::array<std::uint32_t, 4>{7, 0x200003FF, 7, 0x3FFFFC00});

  XMFLOAT3 read[2] = {};
  CHECK(read_element(r10g10b10a2_unorm, vertices, 4, 8, read));
  CHECK(equals(read[0], {1, 0, 512.F / 1023}) && equals(read[1], {0, 1, 1}));

  constexpr std::uint32_t r8g8b8a8_unorm = 28;
  CHECK(write_biased(normals, r8g8b8a8_unorm, vertices, 4, 8));
  CHECK(words == std::array<std::uint32_t, 4>{7, 0x808000FF, 7, 0x80FFFF00});
}

void check_ozz() {
  // The first moves by 8 along x. The second turns x to y and y to -x.
  const Float4x4 matrices[] = {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {8, 0, 0, 1}}},
                               {{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};
  const std::uint16_t joints[] = {0, 1, 1, 0};
  const float weights[] = {0.25F, 1};
  const float in[] = {4, 0, 0, 1, 0, 0, 0, 4, 0, 0, 0, 1};  // Two positions, each with its normal.
  using Vertices = std::array<float, 12>;
  Vertices out{};

  SkinningJob job{};
  job.vertex_count = 2;
  job.joint_matrices = matrices;
  job.joint_indices = joints;
  job.joint_indices_stride = 2 * sizeof(std::uint16_t);
  job.joint_weights = weights;
  job.joint_weights_stride = sizeof(float);
  job.in_positions = in;
  job.in_normals = job.in_positions.subspan(3);
  job.out_positions = out;
  job.out_normals = job.out_positions.subspan(3);
  job.in_positions_stride = job.in_normals_stride = 6 * sizeof(float);
  job.out_positions_stride = job.out_normals_stride = 6 * sizeof(float);

  job.influences_count = 2;
  CHECK(run(job));
  CHECK(out == Vertices{3, 3, 0, 0.25F, 0.75F, 0, -4, 0, 0, 0, 0, 1});
  job.influences_count = 1;
  CHECK(run(job));
  CHECK(out == Vertices{12, 0, 0, 1, 0, 0, -4, 0, 0, 0, 0, 1});
}

#ifdef SAMPLES_HAVE_GLM
void check_glm() {
  glm::mat4 model(1);
  model[3] = {10, 20, 30, 1};
  const glm::vec3 in[] = {{1, 2, 3}};
  glm::vec3 out[1] = {};
  CHECK(transform(model, in, out));
  CHECK(out[0] == glm::vec3(11, 22, 33));
  CHECK(mc::mul(mc::point(in), model, out));
  CHECK(out[0] == in[0]);

  // A third of a turn about (1, 1, 1) takes x to y.
  glm::mat4 posed(0);
  const mc::float4 turn = {0.5F, 0.5F, 0.5F, 0.5F};
  CHECK(mc::cast(mc::affine(mc::transposed(mc::trs(in, turn, 2.F))), posed));
  CHECK(posed * glm::vec4(1, 0, 0, 1) == glm::vec4(1, 4, 3, 1));
}
#endif

}  // namespace

int main() {
  check_directxmath();
  check_directxmesh();
  check_ozz();
#ifdef SAMPLES_HAVE_GLM
  check_glm();
#endif
}
