// An engine's lights go into a shader's constant buffer with one cast.
#include <mulcast/mulcast.hpp>

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <vector>

namespace mc = mulcast;

struct Light {
  const char* name;  // Not described below, so the cast never sees it.
  mc::double3 position;
  bool casts_shadows;
  mc::vector<mc::unorm8, 3> color;
  float cone[2];
};

template <>
struct mulcast::Describe<Light>
    : Members<&Light::position, &Light::casts_shadows, &Light::color, &Light::cone> {};

namespace {

constexpr const char* shader_light = R"(
  struct Light {
    float3 position;
    bool casts_shadows;
    float3 color;
    float cone[2];  // Each element starts a 16-byte line.
  })";

int fail(const mc::Status& status) {
  std::cerr << status.message() << '\n';
  return EXIT_FAILURE;
}

}  // namespace

int main() {
  const std::vector<Light> lights = {{"sun", {0, 1000, 0}, true, {1, 1, 1}, {0, 0}},
                                     {"torch", {2.5, 1.5, -4}, false, {1, 0.6F, 0}, {0.25F, 0.5F}}};

  const mc::Result<mc::Type> type = mc::Type::parse(shader_light, mc::Packing::cbuffer);
  if (!type.ok()) return fail(type.status());
  for (const mc::Member& member : type->members()) {
    std::cout << member.name << " is at byte " << member.offset_bytes << '\n';
  }

  // In an engine this is mapped GPU memory. The cast never reads it, and skips the padding.
  std::vector<std::byte> buffer(lights.size() * type->stride_bytes());
  const mc::Status status =
      mc::cast(lights, mc::Output::packed(*type, buffer.data(), lights.size()));
  if (!status.ok()) return fail(status);

  const mc::float4 torch[] = {
      {2.5F, 1.5F, -4, 0}, {1, 0.6F, 0, 0}, {0.25F, 0, 0, 0}, {0.5F, 0, 0, 0}};
  const bool matches = buffer.size() == 2 * sizeof(torch) &&
                       std::memcmp(&buffer[sizeof(torch)], torch, sizeof(torch)) == 0;
  std::cout << "The torch's four lines are " << (matches ? "right" : "WRONG") << ".\n";
  return matches ? EXIT_SUCCESS : EXIT_FAILURE;
}
