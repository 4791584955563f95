#include "bench/suites.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "bench/catalog.hpp"
#include "bench/jobs/frame_buffers.hpp"
#include "bench/jobs/vertex_buffers.hpp"
#include "bench/scenarios/buffers.hpp"
#include "bench/work_cases.hpp"

namespace bench {
namespace {

using Ratios = std::vector<Ratio>;

constexpr bool in_order = true;

constexpr std::size_t in_l1 = 24 * kb;
constexpr std::size_t in_l2 = 256 * kb;
constexpr std::size_t in_memory = 400 * mb;

/// A palette is as long as its skeleton, whatever the size of the other cases.
Case at_size(const Work& work, std::size_t bytes) {
  return work == works::palette ? case_of_count(work, work.y.table_entries)
                                : case_of_bytes(work, bytes);
}

template <class Container = std::initializer_list<Work>>
Cases sized(const Container& list, std::size_t bytes) {
  Cases cases;
  for (const Work& work : list) cases.push_back(at_size(work, bytes));
  return cases;
}

template <class Container = std::initializer_list<Work>>
Cases counted(const Container& list, std::size_t count) {
  Cases cases;
  for (const Work& work : list) cases.push_back(case_of_count(work, count));
  return cases;
}

Cases off_line(Cases cases, std::size_t bytes) {
  for (Case& c : cases) {
    c.offset_bytes = bytes;
    c.name += "-off" + std::to_string(bytes);
  }
  return cases;
}

template <class T>
std::vector<T> operator+(std::vector<T> items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
  return items;
}

Cases main_cases() {
  using namespace works;
  const std::pair<Work, std::string> listed[] = {
      {vector3, "float3 by one 3x3"},
      {vector4, "float4 by one 4x4"},
      {vector4.in(Layout::planes), "SoA float4 by one 4x4"},
      {matrix4.uniform_y(), "4x4 by one 4x4"},
      {float_to_int, "float to int"},
      {float_to_half, "float4 to half4"},
      {to_planes, "float3 from AoS to SoA"},
      {normalize, "normalize float3"},
      {upper_3x4, "4x4 to 3x4"},
      {lights, "struct to constant buffer"},
      {vertices, "move strided points"},
      {vertices_in_place, "move points in place"},
      {projection, "project points"},
      {normals, "turn and pack normals"},
      {instances, "upload instances"},
      {palette, "build a bone palette"},
      {skinning, "skin positions"},
      {particles, "SoA particles to half4"}};
  Cases cases;
  for (const bool in_cache : {true, false}) {
    for (const auto& [work, words] : listed) {
      Case& c =
          cases.emplace_back(in_cache ? at_size(work, in_l2) : case_of_count(work, 10'000'000));
      c.label = words + ", " + c.name.substr(c.name.find('/') + 1);
    }
  }
  return cases;
}

Cases format_cases() {
  using namespace works;
  const auto labelled = [](const Work& work, const char* words) {
    Case c = case_of_bytes(work, in_l2);
    c.label = words;
    return c;
  };
  return {labelled(widen_indices, "uint16 to uint32"), labelled(narrow_indices, "uint32 to uint16"),
          labelled(double_points, "double3 by a double 4x4"),
          labelled(float_points, "strided float3 by the same")};
}

Cases small_calls() {
  Cases cases = sized(works::common, 2 * kb);
  std::erase_if(cases, [](const Case& c) { return work_of(c).inner() < 3; });
  return cases;
}

Cases all_sizes() {
  using namespace works;
  Cases cases;
  for (const Work& work : {vector4, vector3, float_to_int, normalize, vector4.in(Layout::planes),
                           vector3.in(Layout::scattered)}) {
    for (std::size_t count = 1; count < 20'000'000; count *= count < 256 ? 4 : 2) {
      cases.push_back(case_of_count(work, count));
    }
    cases.push_back(case_of_count(work, 50'000'000));
  }
  // Wide strides would take tens of gigabytes.
  std::erase_if(cases, [](const Case& c) { return c.arena_bytes > 1600 * mb; });
  return cases;
}

Cases threading_sizes() {
  Cases cases;
  for (const Work& work : {works::vector4, works::float_to_int, works::skinning}) {
    for (std::size_t bytes = 64 * kb; bytes <= 64 * mb; bytes *= 2) {
      cases.push_back(case_of_bytes(work, bytes));
    }
  }
  return cases;
}

Ratios against_peers(const std::string& subject) {
  return {{subject, "portable"}, {subject, "native"}};
}

/// Each ISA against the portable peers, and against the best that need no more than that ISA.
Ratios each_against_its_peers() {
  Ratios ratios;
  for (const std::string& isa : isa_names()) {
    if (isa == best_isa_name()) return ratios + against_peers(isa);
    if (isa != "scalar") ratios.push_back({isa, "portable"});
    if (isa == "avx2") ratios.push_back({isa, "v3"});
  }
  return ratios;
}

Ratios each_against_the_narrower() {
  const std::vector<std::string> isas = isa_names();
  Ratios ratios;
  for (std::size_t i = 1; i < isas.size(); ++i) ratios.push_back({isas[i], isas[i - 1]});
  return ratios;
}

std::vector<Suite> job_suites() {
  const std::string best = best_isa_name();
  const Ratios ratios = against_peers(best);
  return {
      {"vertices",
       "Drawn jobs over whole vertices, as one pass, at 256 KB",
       vertices_of_bytes(in_l2),
       {vertex_pass_on_each_isa, vertex_peers},
       each_against_its_peers(),
       in_order},
      {"vertices-memory",
       "The drawn jobs at 200 MB",
       vertices_of_bytes(200 * mb),
       {vertex_pass, vertex_peers},
       ratios,
       in_order},
      {"vertices-short",
       "The drawn jobs on 60 vertices, as a prepared pass",
       vertices_of_count(60),
       {prepared_vertex_pass, vertex_peers},
       ratios,
       in_order},
      {"attributes",
       "One attribute of each drawn job, as a plain call, at 256 KB",
       attributes_of_bytes(in_l2),
       {attribute_call, vertex_peers},
       ratios,
       in_order},
      {"frame",
       "The other jobs of a frame, each as one pass, at 256 KB or at its own size",
       frame_cases(in_l2),
       {frame_pass, frame_peers},
       ratios,
       in_order},
      {"scenarios",
       "Short passes, scatter, morphs, palettes, ranges, point clouds and component-wise "
       "arithmetic",
       list_scenario_cases(),
       {enter_scenario_calls, enter_scenario_peers},
       ratios + Ratios{{best, "baseline"}, {best, "limit"}, {"prepared", "native"}},
       in_order},
  };
}

std::vector<Suite> work_suites() {
  using namespace works;
  const std::string best = best_isa_name();
  const std::vector<Entry> usual{best_isa, peers, limit};
  const Ratios ratios = against_peers(best) + Ratios{{best, "limit"}};
  const auto also = [&](const Ratios& more) { return ratios + more; };

  return {
      {"main",
       "Single calls, in cache and at ten million elements",
       main_cases(),
       {each_isa, tbb, peers, limit},
       against_peers(best),
       in_order},
      {"packed-24k", "All 128 packed float products at 24 KB", sized(packed, in_l1), usual, ratios},
      {"packed-256k", "All 128 packed float products at 256 KB", sized(packed, in_l2), usual,
       ratios},
      {"packed-offset",
       "Common packed products, 16 and 4 bytes off a cache line",
       off_line(sized(common, in_l2), 16) + off_line(sized(common, in_l2), 4) +
           off_line(sized({vector4}, in_memory), 16),
       {best_isa, aligned, peers, limit},
       also({{best, "aligned"}})},
      {"uniform-x", "All 64 packed float products with a uniform x", sized(uniform_x, in_l2), usual,
       ratios},
      {"scalars", "Products with a scalar", sized(scalings, in_l2), usual, ratios},
      {"soa", "All 128 SoA float products", sized(soa, in_l2), usual, ratios},
      {"soa-offset",
       "All 128 SoA float products, 16 bytes off a cache line",
       off_line(sized(soa, in_l2), 16),
       {best_isa, aligned, peers},
       also({{best, "aligned"}})},
      {"strided", "All 128 float products at random strides of 8 to 256 bytes",
       sized(strided, in_l2), usual, ratios},
      {"integers", "Integer and mixed products", sized(integers, in_l2), usual, ratios},
      {"layouts", "Mixed layouts and column-major matrices", sized(layouts, in_l2), usual, ratios},
      {"type-casts", "Casts among float, int, uint and bool", sized(type_casts, in_l2), usual,
       ratios},
      {"storage-casts", "Casts to and from the storage components", sized(storage_casts, in_l2),
       usual, ratios},
      {"moves", "AoS to SoA and back, class casts and transposes", sized(moves, in_l2), usual,
       ratios},
      {"mixed-casts", "Casts from a strided source, and of both type and layout",
       sized(mixed_casts, in_l2), usual, ratios},
      {"formats",
       "Small integers, and points by a matrix of doubles",
       format_cases(),
       {best_isa, peers, opencv, limit},
       also({{best, "opencv"}}),
       in_order},
      {"floats-16k",
       "Packed, SoA and strided float products at 16 KB, where the cost of a call counts",
       sized(packed, 16 * kb) + sized(soa, 16 * kb) + sized(strided, 16 * kb) +
           sized(uniform_x, 16 * kb) + sized(scalings, 16 * kb),
       {best_isa, peers},
       ratios},
      {"others-16k",
       "Other products and casts at 16 KB",
       sized(integers, 16 * kb) + sized(layouts, 16 * kb) + sized(type_casts, 16 * kb) +
           sized(storage_casts, 16 * kb) + sized(moves, 16 * kb) + sized(mixed_casts, 16 * kb) +
           sized(dxsas, 16 * kb) + sized(engine, 16 * kb),
       {best_isa, peers},
       ratios},
      {"dxsas",
       "Normalize, class casts and a struct for a constant buffer",
       sized(dxsas, in_l2),
       {best_isa, prepared, peers, limit},
       ratios},
      {"engine",
       "Single calls from an engine's frame",
       sized(engine, in_l2),
       {best_isa, typed_engine_call, prepared, peers, limit},
       against_peers(best) + Ratios{{"typed", "native"}, {"prepared", "native"}}},
      {"memory",
       "400 MB, on one thread and on all",
       sized(memory, in_memory),
       {best_isa, tbb, peers, limit, limit_on_all_threads},
       also({{"tbb", "limit_all"}})},
      {"fused",
       "Transform, normalize and pack 400 MB in one call",
       sized({fused}, in_memory),
       {best_isa, three_calls, peers, limit},
       also({{best, "three_calls"}})},
      {"fma",
       "4-wide products with allow_fma at 24 KB",
       sized(
           {vector4, product(1, 4, 4), product(4, 4, 1).uniform_x(), matrix4.uniform_y(), matrix4},
           in_l1),
       {best_isa, fma, peers, limit},
       also({{"allow_fma", best}, {"allow_fma", "native"}})},
      {"small",
       "3- and 4-wide packed products in calls of 2 KB",
       small_calls(),
       {best_isa, prepared, peers},
       also(against_peers("prepared"))},
      {"isa",
       "Each ISA against peers built for it, and against the next narrower ISA",
       sized(per_isa, in_l2),
       {each_isa, peers, v3_peers},
       each_against_its_peers() + each_against_the_narrower()},
      {"calls",
       "A call on one element, against an inline 4x4 product; setting a shader's parameter",
       counted({vector4, matrix4.uniform_y(), set_matrix, set_vector}, 1),
       {single_calls, peers},
       {{"typed", "inline_4x4"}, {"prepared", "inline_4x4"}},
       in_order},
      {"threading",
       "Default threading against one thread, call upon call and after an idle time",
       threading_sizes(),
       {best_isa, tbb, after_idle, peers},
       {{"tbb", best}, {"idle_tbb", "idle_serial"}},
       in_order},
      {"sizes",
       "Each ISA from 1 element to 50 million",
       all_sizes(),
       {each_isa, peers, limit},
       ratios,
       in_order},
      {"scaling",
       "Thread scaling",
       sized({vector4, normals, skinning}, in_memory),
       {best_isa, each_thread_count, peers, limit_on_each_thread_count},
       ratios,
       in_order},
      {"check",
       "Every loop of every peer, on an awkward count",
       counted(catalog, 203),
       {each_isa, peers, v3_peers},
       ratios,
       in_order},
  };
}

}  // namespace

std::vector<Suite> all_suites() { return job_suites() + work_suites(); }

}  // namespace bench
