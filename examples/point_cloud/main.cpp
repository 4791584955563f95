// Converts the points of a LAS file to camera-relative floats and their bounds, and back.
// Usage: example_point_cloud [FILE.las]
#include <mulcast/arithmetic.hpp>
#include <mulcast/mulcast.hpp>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <print>
#include <stdexcept>

#include "las.hpp"

namespace mc = mulcast;

namespace {

void require_ok(const mc::Status& status) {
  if (!status) throw std::runtime_error(status.message());
}

std::vector<std::byte> read_file(const std::filesystem::path& path) {
  std::vector<std::byte> file(std::filesystem::file_size(path));
  std::ifstream stream(path, std::ios::binary);
  stream.read(reinterpret_cast<char*>(file.data()), static_cast<std::streamsize>(file.size()));
  if (!stream) throw std::runtime_error(path.string() + " cannot be read");
  return file;
}

/// The coordinates where they lie in the records, which need no alignment.
mc::Output view_coordinates(std::span<std::byte> file, const LasHeader& header) {
  return mc::Output::strided(mc::type_of<mc::int3>(), file.data() + header.first_record_offset,
                             header.record_count, header.stride_bytes);
}

/// Runs `pass` three times, and prints the throughput of the fastest run.
void run_timed(const char* label, const mc::Pass& pass, const LasHeader& header) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> min_time = Clock::duration::max();
  for (int run = 0; run < 3; ++run) {
    const Clock::time_point start = Clock::now();
    require_ok(pass.run());
    min_time = std::min<std::chrono::duration<double>>(min_time, Clock::now() - start);
  }
  const double points_per_second = static_cast<double>(header.record_count) / min_time.count();
  std::println("  {}: {:.0f} million points/s, {:.2f} GB/s of records", label,
               points_per_second / 1e6,
               points_per_second * static_cast<double>(header.stride_bytes) / 1e9);
}

/// Throws if `file` is not valid, or if the round trip changes any byte.
void convert_points(std::vector<std::byte> file) {
  const std::expected<LasHeader, std::string> header = parse_las_header(file);
  if (!header) throw std::runtime_error(header.error());
  std::println("{} records of {} bytes", header->record_count, header->stride_bytes);
  if (header->record_count == 0) return;
  const mc::Output coordinates = view_coordinates(file, *header);

  // The camera is at the center of the points, where floats keep the most of their precision.
  mc::double3 min_coordinates{};
  mc::double3 max_coordinates{};
  require_ok(mc::bounds(coordinates, min_coordinates, max_coordinates));
  const mc::double3 center = (min_coordinates + max_coordinates) / 2;
  const mc::double3 camera = mc::mad(center, header->scale, header->offset);

  // The scale is a double, so the arithmetic is too. Only the small result is rounded to float.
  std::vector<mc::float3> positions(header->record_count);
  mc::float3 low{};
  mc::float3 high{};
  mc::Pass decode;
  decode.mad(coordinates, header->scale, header->offset - camera, positions);
  decode.bounds(positions, low, high);
  run_timed("to floats and bounds", decode, *header);
  std::println("  camera ({:.3f}, {:.3f}, {:.3f})", camera.x, camera.y, camera.z);
  std::println("  bounds ({}, {}, {}) to ({}, {}, {})", low.x, low.y, low.z, high.x, high.y,
               high.z);

  // A result may be just below its integer, which the default rounding would truncate.
  std::vector<std::byte> restored = file;
  const mc::Output restored_coordinates = view_coordinates(restored, *header);
  require_ok(mc::cast(0, restored_coordinates));
  mc::Pass encode;
  encode.mad(positions, 1 / header->scale, (camera - header->offset) / header->scale,
             restored_coordinates, {.rounding = mc::Rounding::nearest_even});
  run_timed("back to integers", encode, *header);

  if (restored != file) {
    const mc::double3 radius = max_coordinates - center;
    throw std::runtime_error(std::format(
        "coordinates changed: points lie up to {} steps from the camera, and a float resolves {}",
        std::max({radius.x, radius.y, radius.z}), 1 << 23));
  }
  std::println("  no coordinate changed");
}

void convert_generated_files() {
  for (const std::uint8_t record_format : {2, 3})
    convert_points(generate_las_file(record_format, 200'000));

  std::vector<std::byte> truncated = generate_las_file(2, 100);
  truncated.pop_back();
  const std::expected<LasHeader, std::string> header = parse_las_header(truncated);
  if (header) throw std::runtime_error("a truncated file was accepted");
  std::println("Without its last byte, {}", header.error());
}

}  // namespace

int main(int argument_count, char** arguments) try {
  if (argument_count > 2) throw std::runtime_error("usage: example_point_cloud [FILE.las]");
  argument_count == 2 ? convert_points(read_file(arguments[1])) : convert_generated_files();
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
