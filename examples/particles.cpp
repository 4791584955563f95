// A loop of your own over SoA batches, on as many particles at once as a register holds.
#include <mulcast/xsimd.hpp>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iostream>

namespace mc = mulcast;

int main() {
  constexpr std::size_t count = 1003;
  constexpr int steps = 100;
  constexpr float dt = 0.01F;
  const mc::float3 gravity = {0, -9.81F, 0};

  mc::Soa<mc::float3> positions(count);
  mc::Soa<mc::float3> velocities(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto angle = static_cast<float>(i);
    velocities.set(i, {std::cos(angle), 10, std::sin(angle)});
  }
  const mc::Soa<mc::float3> launch = velocities;

  // `position` and `velocity` are Wide<float3>; `gravity` and `dt` are the same in every lane.
  const auto advance = [&](auto& position, auto& velocity) {
    position += velocity * dt;
    velocity += gravity * dt;
  };
  for (int step = 0; step < steps; ++step) {
    if (const mc::Status status = mc::walk(advance, positions, velocities); !status.ok()) {
      std::cerr << status.message() << '\n';
      return EXIT_FAILURE;
    }
  }

  // Euler's steps have a closed form.
  const mc::float3 fall = gravity * (dt * dt * steps * (steps - 1) / 2);
  std::size_t strays = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const mc::float3 miss = positions.get(i) - (launch.get(i) * (dt * steps) + fall);
    if (!(mc::mul(miss, miss) < 1e-6F)) ++strays;
  }
  std::cout << count << " particles, " << mc::Wide<float>::size << " at a time: " << strays
            << " strayed from their parabola.\n";
  return strays == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
