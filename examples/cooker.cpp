// Packs the vertices of a glTF file into 16 bytes each, in one pass, and reads them back.
// Usage: example_cooker FILE.gltf
#include <mulcast/arithmetic.hpp>
#include <mulcast/mulcast.hpp>

#define CGLTF_IMPLEMENTATION
#include <cgltf.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <span>
#include <vector>

namespace mc = mulcast;

namespace {

struct Cooked {
  mc::vector<mc::unorm16, 4> position;  // A place in the box around the mesh, and a w of 1.
  mc::snorm10_10_10_2 normal;           // With the sign of the tangent in w.
  mc::half2 uv;
};

struct Vertex {
  mc::float3 position;
  mc::float3 normal;
  float tangent_sign;
  mc::float2 uv;
};

struct Report {
  std::size_t vertices = 0;
  std::size_t source_bytes = 0;
  double pack_seconds = 0;
  double unpack_seconds = 0;
  // The largest errors. That of a position is a part of its box, and that of a uv of its own size.
  float position_error = 0;
  float normal_error = 0;
  float sign_error = 0;
  float uv_error = 0;
};

[[noreturn]] void quit(std::string_view why) {
  std::cerr << why << '\n';
  std::exit(EXIT_FAILURE);
}

void insist(const mc::Status& status) {
  if (!status.ok()) quit(status.message());
}

/// The attribute where it lies in the file, in whatever format it has there, or else `fallback`.
mc::Input attribute(const cgltf_primitive& mesh, cgltf_attribute_type kind,
                    const mc::Input& fallback) {
  // By cgltf's enumerations.
  constexpr std::uint32_t components[] = {0, 5120, 5121, 5122, 5123, 5125, 5126};
  constexpr const char* types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
  for (const cgltf_attribute& found : std::span(mesh.attributes, mesh.attributes_count)) {
    if (found.type != kind || found.index != 0) continue;
    const cgltf_accessor& data = *found.data;
    const std::uint8_t* const bytes =
        data.buffer_view == nullptr ? nullptr : cgltf_buffer_view_data(data.buffer_view);
    if (bytes == nullptr || data.is_sparse != 0) quit("An attribute is compressed or sparse.");
    const mc::Result<mc::Type> type = mc::Type::from_gltf(components[data.component_type],
                                                          types[data.type], data.normalized != 0);
    insist(type.status());
    return mc::Input::strided(*type, bytes + data.offset, data.count, data.stride);
  }
  return fallback;
}

double seconds_to_run(const mc::Pass& pass) {
  const auto start = std::chrono::steady_clock::now();
  insist(pass.run());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <int N>
void keep_largest(float& largest, const mc::vector<float, N>& errors) {
  for (std::size_t c = 0; c < N; ++c) largest = std::max(largest, std::fabs(errors[c]));
}

void cook(const cgltf_primitive& mesh, Report& report) {
  static constexpr mc::float4 along_x = {1, 0, 0, 1};
  static constexpr mc::float3 along_z = {0, 0, 1};
  static constexpr mc::float2 origin = {0, 0};
  const mc::Input positions =
      attribute(mesh, cgltf_attribute_type_position, mc::input(std::span<const mc::float3>()));
  const mc::Input normals = attribute(mesh, cgltf_attribute_type_normal, mc::input(along_z));
  const mc::Input tangents = attribute(mesh, cgltf_attribute_type_tangent, mc::input(along_x));
  const mc::Input uvs = attribute(mesh, cgltf_attribute_type_texcoord, mc::input(origin));
  const std::size_t count = positions.view().buffer.count;
  if (count == 0) return;

  // A cooked position times `size`, plus `low`, is the position again.
  mc::float3 low = {};
  mc::float3 high = {};
  insist(mc::bounds(positions, low, high));
  mc::float3 size = high - low;
  for (std::size_t c = 0; c < 3; ++c) size[c] = size[c] > 0 ? size[c] : 1;
  // In double, since the bias cancels most of the product for a mesh far from the origin.
  const mc::double3 scale = 1 / mc::cast<mc::double3>(size);
  const mc::double3 bias = mc::mul_components(-low, scale);

  std::vector<Cooked> cooked(count);
  const auto cooked_normals = mc::member(cooked, &Cooked::normal);
  mc::Pass pack;
  pack.cast(mc::point(pack.mad(positions, scale, bias)), mc::member(cooked, &Cooked::position));
  pack.cast(normals, mc::swizzle<"xyz">(cooked_normals));
  pack.cast(mc::swizzle<"w">(tangents), mc::swizzle<"w">(cooked_normals));
  pack.cast(uvs, mc::member(cooked, &Cooked::uv));
  report.pack_seconds += seconds_to_run(pack);

  std::vector<Vertex> back(count);
  mc::Pass unpack;
  unpack.mad(mc::swizzle<"xyz">(mc::member(cooked, &Cooked::position)), size, low,
             mc::member(back, &Vertex::position));
  unpack.cast(cooked_normals, mc::member(back, &Vertex::normal));
  unpack.cast(mc::swizzle<"w">(cooked_normals), mc::member(back, &Vertex::tangent_sign));
  unpack.cast(mc::member(cooked, &Cooked::uv), mc::member(back, &Vertex::uv));
  report.unpack_seconds += seconds_to_run(unpack);

  std::vector<Vertex> source(count);
  insist(mc::cast(positions, mc::member(source, &Vertex::position)));
  insist(mc::cast(normals, mc::member(source, &Vertex::normal)));
  insist(mc::cast(mc::swizzle<"w">(tangents), mc::member(source, &Vertex::tangent_sign)));
  insist(mc::cast(uvs, mc::member(source, &Vertex::uv)));
  for (std::size_t i = 0; i < count; ++i) {
    const Vertex& was = source[i];
    const float uv_size = std::max({1.F, std::fabs(was.uv.x), std::fabs(was.uv.y)});
    keep_largest(report.position_error, (back[i].position - was.position) / size);
    keep_largest(report.normal_error, back[i].normal - was.normal);
    keep_largest(report.sign_error, mc::float1{back[i].tangent_sign - was.tangent_sign});
    keep_largest(report.uv_error, (back[i].uv - was.uv) / uv_size);
  }

  report.vertices += count;
  for (const mc::Input* read : {&positions, &normals, &tangents, &uvs}) {
    if (read->view().buffer.layout == mc::Layout::uniform) continue;
    report.source_bytes += count * read->type().size_bytes();
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) quit("Usage: example_cooker FILE.gltf");
  const cgltf_options options{};
  cgltf_data* file = nullptr;
  const bool loaded = cgltf_parse_file(&options, argv[1], &file) == cgltf_result_success &&
                      cgltf_load_buffers(&options, file, argv[1]) == cgltf_result_success &&
                      cgltf_validate(file) == cgltf_result_success;
  const std::unique_ptr<cgltf_data, void (*)(cgltf_data*)> owner(file, cgltf_free);
  if (!loaded) quit("That is no valid glTF file.");

  Report report;
  for (const cgltf_mesh& mesh : std::span(file->meshes, file->meshes_count)) {
    for (const cgltf_primitive& part : std::span(mesh.primitives, mesh.primitives_count)) {
      cook(part, report);
    }
  }
  std::cout << report.vertices << " vertices: " << report.source_bytes << " bytes became "
            << report.vertices * sizeof(Cooked) << ".\n"
            << "Packing took " << report.pack_seconds * 1e6 << " us and reading back "
            << report.unpack_seconds * 1e6 << " us, planning included.\n"
            << "Largest errors: position " << report.position_error << " of its box, normal "
            << report.normal_error << ", tangent sign " << report.sign_error << ", uv "
            << report.uv_error << ".\n";

  // Half a step of each format. Positions get as much again, for their rounding as floats.
  const bool close = report.position_error <= 1.F / 65535 && report.normal_error <= 0.501F / 511 &&
                     report.sign_error == 0 && report.uv_error <= 0x1p-11F;
  return report.vertices > 0 && close ? EXIT_SUCCESS : EXIT_FAILURE;
}
