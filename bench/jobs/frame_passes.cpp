// mulcast as a contender in the frame jobs, with typed operands.
#include <array>
#include <memory>
#include <mulcast/pass.hpp>
#include <span>

#include "bench/jobs/frame_buffers.hpp"
#include "bench/library.hpp"

namespace bench {
namespace {

using mc::float2, mc::float3, mc::float4, mc::float4x3, mc::float4x4;

constexpr mc::Options unit{.normalize = true};

/// The peers' structs hold arrays of floats, which these give to mulcast as vectors.
template <class Struct, std::size_t N>
auto read(const Struct* structs, std::size_t count, float (Struct::*array)[N]) {
  return mc::strided(reinterpret_cast<const mc::vector<float, N>*>(structs->*array), count,
                     sizeof(Struct));
}

template <class Struct, std::size_t N>
auto write(Struct* structs, std::size_t count, float (Struct::*array)[N]) {
  return mc::strided(reinterpret_cast<mc::vector<float, N>*>(structs->*array), count,
                     sizeof(Struct));
}

template <class T>
std::span<const T> packed(const float* first, std::size_t count) {
  return {reinterpret_cast<const T*>(first), count};
}

/// A pass, and the arrays of planes that it borrows.
struct Job {
  mc::Pass pass;
  std::array<const void*, 3> velocities{};
  std::array<void*, 3> positions{};
};

void particles(const FrameData& d, mc::Pass& pass) {
  auto* all = static_cast<Particle*>(d.out);
  const mc::Input step = pass.mul(read(all, d.count, &Particle::velocity), d.seconds);
  pass.add(read(all, d.count, &Particle::position), step, write(all, d.count, &Particle::position));
}

void soa_particles(const FrameData& d, Job& job) {
  for (std::size_t c = 0; c < 3; ++c) {
    job.velocities[c] = static_cast<const float*>(d.in) + c * d.plane_floats;
    job.positions[c] = static_cast<float*>(d.out) + c * d.plane_floats;
  }
  const mc::Input step = job.pass.mul(mc::planes<const float3>(job.velocities, d.count), d.seconds);
  job.pass.add(mc::planes<float3>(job.positions, d.count), step,
               mc::planes<float3>(job.positions, d.count));
}

/// The sources of a vertex's three attributes.
struct Sources {
  mc::Input position;
  mc::Input normal;
  mc::Input uv;

  template <class In>
  Sources(const In* in, std::size_t count)
      : position(mc::input(read(in, count, &In::position))),
        normal(mc::input(read(in, count, &In::normal))),
        uv(mc::input(read(in, count, &In::uv))) {}
};

void transform(const Sources& from, const mc::Input& matrix, Vertex* out, std::size_t count,
               mc::Pass& pass) {
  pass.mul(mc::point(from.position), matrix, write(out, count, &Vertex::position));
  pass.mul(mc::direction(from.normal), matrix, write(out, count, &Vertex::normal), unit);
  pass.cast(from.uv, write(out, count, &Vertex::uv));
}

/// Morph target `t` times its weight.
mc::Input weighted(const FrameData& d, std::size_t t, float (Delta::*array)[3], mc::Pass& pass) {
  return pass.mul(read(d.deltas[t], d.count, array), d.morph_weights[t]);
}

template <class In>
void skin(FrameJob job, const FrameData& d, mc::Pass& pass) {
  const std::span in(static_cast<const In*>(d.in), d.count);
  auto* out = static_cast<Vertex*>(d.out);
  Sources from(in.data(), d.count);
  for (std::size_t t = 0; job == FrameJob::morphs && t < morph_targets; ++t) {
    from.position = pass.add(from.position, weighted(d, t, &Delta::position, pass));
    from.normal = pass.add(from.normal, weighted(d, t, &Delta::normal, pass));
  }
  const mc::Input matrix = mc::blend(packed<float4x4>(d.matrices, d.matrix_count),
                                     mc::member(in, &In::joints), mc::member(in, &In::weights));
  transform(from, matrix, out, d.count, pass);
  if (job == FrameJob::box) {
    pass.bounds(read(out, d.count, &Vertex::position), write(d.box, 1, &Box::low),
                write(d.box, 1, &Box::high));
  }
}

void sprites(const FrameData& d, mc::Pass& pass) {
  const auto* in = static_cast<const Corner*>(d.in);
  auto* out = static_cast<Corner*>(d.out);
  pass.mul(mc::point(read(in, d.count, &Corner::position)),
           mc::repeated(packed<float4x4>(d.matrices, d.matrix_count), 4),
           write(out, d.count, &Corner::position));
  pass.cast(read(in, d.count, &Corner::uv), write(out, d.count, &Corner::uv));
}

void meshes(const FrameData& d, mc::Pass& pass) {
  const mc::Input matrix = mc::repeated(packed<float4x4>(d.matrices, d.matrix_count),
                                        std::span(d.mesh_counts, d.matrix_count));
  transform({static_cast<const Vertex*>(d.in), d.count}, matrix, static_cast<Vertex*>(d.out),
            d.count, pass);
}

void sparse_morph(const FrameData& d, mc::Pass& pass) {
  const auto move = [&](float (Vertex::*attribute)[3], float (Delta::*delta)[3]) {
    const mc::Output moved = mc::indexed(
        write(static_cast<Vertex*>(d.out), d.vertex_count, attribute), std::span(d.moved, d.count));
    pass.add(moved, weighted(d, 0, delta, pass), moved);
  };
  move(&Vertex::position, &Delta::position);
  move(&Vertex::normal, &Delta::normal);
}

void poses(const FrameData& d, mc::Pass& pass) {
  const auto worlds = [&] { return std::span(static_cast<float4x3*>(d.out), d.count); };
  pass.mul(
      mc::affine(mc::trs(packed<float3>(d.translations, d.count),
                         packed<float4>(d.rotations, d.count), packed<float3>(d.scales, d.count))),
      mc::affine(mc::parent(worlds(), std::span(d.parents, d.count))), worlds());
}

/// One plan, made for the first mesh, serves them all.
void enter_meshes_apart(Field& field, const FrameData& d) {
  const std::span worlds = packed<float4x4>(d.matrices, d.matrix_count);
  const Mesh& first = d.meshes[0];
  mc::Pass pass;
  transform({first.in, first.count}, mc::input(worlds[0]), first.out, first.count, pass);
  const mc::PreparedPass prepared = checked(pass.prepare(
      serial, std::span(first.in, first.count), worlds[0], std::span(first.out, first.count)));
  field.enter(best_isa_name(), Agreement::exact, [prepared, worlds, list = d.meshes] {
    for (std::size_t m = 0; m < worlds.size(); ++m) {
      const auto& [in, out, count] = list[m];
      mc::Status status = prepared.run(std::span(in, count), worlds[m], std::span(out, count));
      if (!status.ok()) return status;
    }
    return mc::Status();
  });
}

}  // namespace

void frame_pass(Field& field) {
  const FrameData& d = field.buffers<FrameBuffers>().data();
  const auto which = static_cast<FrameJob>(field.the_case().index);
  if (which == FrameJob::meshes_apart) return enter_meshes_apart(field, d);

  const auto job = std::make_shared<Job>();
  visit_enum<FrameJob, frame_job_count>(which, [&]<FrameJob J> {
    if constexpr (skins(J)) skin<SkinnedIn<J>>(J, d, job->pass);
  });
  if (which == FrameJob::particles) particles(d, job->pass);
  if (which == FrameJob::soa_particles) soa_particles(d, *job);
  if (which == FrameJob::sprites) sprites(d, job->pass);
  if (which == FrameJob::meshes) meshes(d, job->pass);
  if (which == FrameJob::sparse_morph) sparse_morph(d, job->pass);
  if (which == FrameJob::skeleton || which == FrameJob::entities) poses(d, job->pass);
  field.enter(best_isa_name(), Agreement::exact, [job] { return job->pass.run(serial); });
}

}  // namespace bench
