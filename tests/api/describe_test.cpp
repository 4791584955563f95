// The user's own types.
#include <doctest/doctest.h>

#include <mulcast/mulcast.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace mc = mulcast;

namespace {

// Laid out as DirectXMath's XMFLOAT3, XMFLOAT3A and XMFLOAT4X4.
struct Float3 {
  float x, y, z;
};
struct alignas(16) Float3A : Float3 {};
struct Float4x4 {
  float m[4][4];
};

struct PaddedColumns {
  float columns[3][4];
};

struct Named {
  std::uint32_t id;
};
struct Lamp : Named {
  Float3 direction;
  char notes[3];
  bool on;
  std::array<mc::half, 2> cone;
};
struct Room {
  Lamp lamps[2];
  double area;
};

struct Material {
  const char* diffuse;
  float gloss;
};
struct LoadedMaterial {
  mc::Texture2D diffuse;
  float gloss;
};

}  // namespace

namespace mulcast {
template <>
struct Describe<Float3> : Like<float3> {};
template <>
struct Describe<Float3A> : Like<float3> {};
template <>
struct Describe<Float4x4> : Like<float4x4> {};
template <>
struct Describe<PaddedColumns> : Like<column_major<float3x3>, 16> {};
template <>
struct Describe<Lamp> : Members<&Lamp::id, &Lamp::direction, &Lamp::on, &Lamp::cone> {};
template <>
struct Describe<Room> : Members<&Room::area, &Room::lamps> {};
template <>
struct Describe<Material> : Members<&Material::diffuse, &Material::gloss> {};
template <>
struct Describe<LoadedMaterial> : Members<&LoadedMaterial::diffuse, &LoadedMaterial::gloss> {};
}  // namespace mulcast

static_assert(mc::Described<const Lamp> && !mc::Described<Named>);
static_assert(mc::Describe<Room>::shape.components == 15);

TEST_CASE("plain structs like DirectXMath's multiply with no copy") {
  const std::vector<Float3> in = {{1, 2, 3}, {4, 5, 6}};
  const Float4x4 world = {{{0, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 0}, {10, 20, 30, 1}}};
  std::vector<Float3A> out(2);
  REQUIRE(mc::mul(mc::point(in), world, out).ok());
  CHECK(mc::input(in).view().buffer.data == in.data());
  CHECK(mc::float3{out[0].x, out[0].y, out[0].z} == mc::float3{13, 21, 32});
  CHECK(mc::float3{out[1].x, out[1].y, out[1].z} == mc::float3{16, 24, 35});
}

TEST_CASE("a matrix with padded columns keeps its padding") {
  PaddedColumns padded = {{{0, 0, 0, 42}, {0, 0, 0, 42}, {0, 0, 0, 42}}};
  REQUIRE(mc::cast(mc::float3x3{1, 2, 3, 4, 5, 6, 7, 8, 9}, padded).ok());
  CHECK(std::to_array(padded.columns[0]) == std::array<float, 4>{1, 4, 7, 42});
  CHECK(std::to_array(padded.columns[2]) == std::array<float, 4>{3, 6, 9, 42});
}

TEST_CASE("Members gives a struct the offsets that the compiler gave it") {
  const mc::Type& type = mc::type_of<Lamp>();
  REQUIRE(type.members().size() == 4);
  CHECK(type.members()[1].offset_bytes == 4);
  CHECK(type.members()[2].offset_bytes == 19);
  CHECK(type.members()[3].type == *mc::Type::parse("half[2]"));
  CHECK(type.stride_bytes() == sizeof(Lamp));
}

TEST_CASE("nested structs flatten in the order of their description") {
  const Room room = {{{{1}, {2, 3, 4}, "no", true, {5, 6}}, {{7}, {8, 9, 10}, "", false, {11, 12}}},
                     0.5};
  std::array<float, 15> flat[1] = {};
  REQUIRE(mc::cast(room, flat).ok());
  CHECK(flat[0] == std::array<float, 15>{0.5F, 1, 2, 3, 4, 1, 5, 6, 7, 8, 9, 10, 0, 11, 12});
}

TEST_CASE("members that are left out are not written") {
  Lamp lamp = {{}, {}, "ab", false, {}};
  REQUIRE(mc::cast(3, lamp).ok());
  CHECK(lamp.id == 3);
  CHECK(lamp.on);
  CHECK(std::to_array(lamp.notes) == std::array{'a', 'b', '\0'});
}

TEST_CASE("described structs may hold strings and textures") {
  const Material materials[] = {{"brick", 0.25F}, {nullptr, 1}};
  LoadedMaterial loaded[2] = {};
  mc::Options options;
  options.resolver.resolve = [](void* /*context*/, const char* address) {
    return mc::Result(mc::Texture{mc::TextureKind::texture2d, address, 7});
  };
  REQUIRE(mc::cast(materials, loaded, options).ok());
  CHECK(loaded[0].diffuse.handle == 7);
  CHECK(loaded[0].gloss == 0.25F);
  CHECK(loaded[1].diffuse.kind == mc::TextureKind::none);
}
