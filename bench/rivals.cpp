// The peers and the limit as contenders. Each build of them is a module of its own.
#include <dlfcn.h>

#include <algorithm>
#include <stdexcept>
#include <thread>

#include "bench/buffers.hpp"
#include "bench/builds.hpp"
#include "bench/entries.hpp"
#include "bench/jobs/frame_buffers.hpp"
#include "bench/jobs/peers/module.hpp"
#include "bench/jobs/vertex_buffers.hpp"
#include "bench/scenarios/buffers.hpp"

namespace bench {
namespace {

/// RTLD_LOCAL keeps a module's copies of inline functions from all other code. A module is loaded
/// only once, however often it is asked for.
template <class Contents>
const Contents& load(const Build& build, const char* symbol) {
  void* library = dlopen(build.path, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return *reinterpret_cast<const Contents* (*)()>(dlsym(library, symbol))();
}

const Module& work_module(const Build& build) {
  return load<Module>(build, "mulcast_bench_module");
}

const JobModule& job_module(const Build& build) {
  return load<JobModule>(build, "mulcast_bench_job_module");
}

const Module& native() {
  return work_module(*std::ranges::find(work_builds, "native", &Build::group));
}

bool runs_here(const Build& build) {
  return build.group != "v3" || std::ranges::count(isa_names(), "avx2") != 0;
}

template <class Arguments>
void enter_peers(Field& field, const Build& build, std::span<const PeerOf<Arguments>> peers,
                 const Arguments& arguments) {
  for (const PeerOf<Arguments>& peer : peers) {
    const auto loop = peer.loops.empty() ? nullptr : peer.loops[field.the_case().index];
    if (loop == nullptr) continue;
    field.enter(std::string(build.group) + ':' + peer.name, Agreement::close,
                [loop, arguments] { loop(arguments); });
  }
}

void enter_work_peers(Field& field, std::string_view group) {
  for (const Build& build : work_builds) {
    if (build.group != group || !runs_here(build)) continue;
    enter_peers(field, build, work_module(build).peers, field.buffers<Buffers>().data());
  }
}

template <class Kind>
void enter_job_peers(Field& field, auto JobModule::* peers) {
  for (const Build& build : job_builds) {
    if (runs_here(build))
      enter_peers(field, build, job_module(build).*peers, field.buffers<Kind>().data());
  }
}

template <class Byte>
std::span<Byte> share(std::span<Byte> bytes, unsigned part, unsigned parts) {
  const std::size_t each = Arena::round_up(bytes.size() / parts + 1, move_unit_bytes);
  const std::size_t first = std::min(part * each, bytes.size());
  return bytes.subspan(first, std::min(each, bytes.size() - first));
}

/// Enters plain stores where they can win, and streaming stores where those can.
void enter_limit(Field& field, const std::string& name, unsigned threads, const Traffic& all,
                 bool in_place) {
  const auto enter = [&](const char* stores, void (*move)(const Traffic&)) {
    if (threads == 1) {
      field.enter(name + stores, Agreement::none, [=] { move(all); });
      return;
    }
    field.enter(name + stores, Agreement::none, [=] {
      const auto move_share = [&](unsigned t) {
        move({share(all.x, t, threads), share(all.y, t, threads), share(all.out, t, threads)});
      };
      std::vector<std::thread> others;
      for (unsigned t = 1; t < threads; ++t) others.emplace_back(move_share, t);
      move_share(0);
      for (std::thread& other : others) other.join();
    });
  };
  const Case& of = field.the_case();
  if (of.touched_bytes < kb) return;  // whole units would overstate the work
  if (of.touched_bytes < 128 * mb || in_place) enter(":plain", native().move);
  if (of.touched_bytes > 4 * mb && !in_place) enter(":streaming", native().stream);
}

void enter_limit(Field& field, const std::string& name, unsigned threads) {
  const auto& buffers = field.buffers<Buffers>();
  enter_limit(field, name, threads, buffers.traffic(), buffers.work().in_place);
}

}  // namespace

void peers(Field& field) {
  enter_work_peers(field, "portable");
  enter_work_peers(field, "native");
}

void v3_peers(Field& field) { enter_work_peers(field, "v3"); }

void opencv(Field& field) { enter_work_peers(field, "opencv"); }

void vertex_peers(Field& field) { enter_job_peers<VertexBuffers>(field, &JobModule::vertex_peers); }

void frame_peers(Field& field) { enter_job_peers<FrameBuffers>(field, &JobModule::frame_peers); }

void enter_scenario_peers(Field& field) {
  const auto& buffers = field.buffers<ScenarioBuffers>();
  const ScenarioData& data = buffers.data();
  for (const Build& build : scenario_builds) {
    const auto& loops = load<ScenarioLoops>(build, "mulcast_bench_scenario_loops");
    field.enter(std::string(build.group) + ":plain", Agreement::close,
                [loop = loops[static_cast<std::size_t>(data.scenario)], &data] { loop(data); });
  }
  if (const auto traffic = buffers.get_traffic()) enter_limit(field, "limit", 1, *traffic, false);
}

void limit(Field& field) { enter_limit(field, "limit", 1); }

void limit_on_all_threads(Field& field) { enter_limit(field, "limit_all", thread_counts().back()); }

void limit_on_each_thread_count(Field& field) {
  for (const unsigned threads : thread_counts()) {
    enter_limit(field, "limit_" + std::to_string(threads), threads);
  }
}

std::string missing_peers() {
  std::string names;
  for (const Peer& peer : native().peers) {
    if (peer.loops.empty()) names += (names.empty() ? "" : ", ") + std::string(peer.name);
  }
  if (std::ranges::count(work_builds, "opencv", &Build::group) == 0) {
    names += names.empty() ? "opencv" : ", opencv";
  }
  return names;
}

}  // namespace bench
