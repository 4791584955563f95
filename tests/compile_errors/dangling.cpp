// Clang's `-verify` checks that the marked lines, and no others, warn about a dangling view.
#include <mulcast/mulcast.hpp>

#include <span>
#include <vector>

#ifdef MAKE_MISTAKES
namespace mc = mulcast;
using Points = std::vector<mc::float3>;

struct Vertex {
  mc::float3 position;
};

mc::Input view_local_container() {
  const Points points(1);
  return mc::input(points);  // expected-warning {{stack memory}}
}

mc::Output view_local_value() {
  float value = 0;
  return mc::output(value);  // expected-warning {{stack memory}}
}

mc::Input view_local_address() {
  const float value = 0;
  return mc::Input::uniform(mc::Type(), &value);  // expected-warning {{stack memory}}
}

auto select_local_member() {
  std::vector<Vertex> vertices(1);
  return mc::member(vertices, &Vertex::position);  // expected-warning {{stack memory}}
}

void view_temporaries() {
  const mc::Input view = mc::input(Points(1));              // expected-warning {{destroyed}}
  const auto batch = mc::strided(Points(1).data(), 1, 12);  // expected-warning {{destroyed}}
  const auto plane = mc::Soa<float>(1).plane(0);            // expected-warning {{destroyed}}
}

/// A temporary wrapper or span holds no elements, and a pass keeps its rvalues.
mc::Input use_valid_temporaries(Points& points, std::span<Vertex> vertices, mc::Pass& pass) {
  const mc::Input of_wrapper = mc::input(mc::point(points));
  const mc::Output of_span = mc::output(std::span(points));
  pass.mul(Points(1), 2.F, points);
  return mc::input(mc::member(vertices.first(1), &Vertex::position));
}
#endif
