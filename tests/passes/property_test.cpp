// Random passes against the reference. MULCAST_PROPERTY_PASSES sets how many, and
// MULCAST_PROPERTY_FIRST the first seed.
#include "tests/passes/follow.hpp"
#include "tests/passes/scene.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/check.hpp"
#include "tests/support/job_system.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>

namespace mulcast::test {
namespace {

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

std::size_t count_views(const ListedPass& listed) {
  std::size_t view_count = 0;
  for (const Step& step : listed.steps()) {
    view_count += detail::count_buffers(step.x) + (step.y ? detail::count_buffers(*step.y) : 0);
    view_count += step.z ? detail::count_buffers(*step.z) : 0;
    view_count += (step.out ? detail::count_buffers(*step.out) : 0) + (step.high ? 1 : 0);
  }
  return view_count;
}

/// A scene, and the bytes that it must end with.
class Trial {
 public:
  explicit Trial(const Recipe& recipe) : recipe_(recipe), scene_(make_scene(recipe)) {
    Random random(recipe.values_seed);
    prepared_ = random.one_in(3);
    if (random.one_in(3)) {
      const std::size_t first = random.between(0, scene_.count / 2);
      range_ = {first, random.between((scene_.count - first) / 2, scene_.count - first)};
    }
    before_ = scene_.memory.save();
    open_ = follow(scene_.listed.steps(), range_.value_or(Range{0, scene_.count}));
    for (const std::span<std::byte> bytes : open_.bytes) std::ranges::fill(bytes, std::byte{0});
    scene_.memory.remember();
  }

  void check(Options options) const {
    static const bool trace = std::getenv("MULCAST_TRACE_CASES") != nullptr;
    if (trace) std::cerr << describe() << '\n';
    // A prepared pass is planned on other buffers, of another length.
    std::optional<Scene> model;
    if (prepared_) model.emplace(make_scene({.seed = recipe_.seed, .count = 5}));
    for (const Isa isa : tested_isas()) {
      options.isa = isa;
      const std::string failure = failure_of(options, model ? &*model : nullptr);
      if (failure.empty()) continue;
      FAIL_CHECK("on ", std::string(name(isa)), ": ", failure, "\n", describe());
      return;
    }
  }

  [[nodiscard]] std::size_t count() const { return scene_.count; }
  [[nodiscard]] std::size_t open_elements() const { return open_.elements; }

 private:
  [[nodiscard]] std::string failure_of(const Options& options, const Scene* model) const {
    scene_.memory.restore(before_);
    if (model == nullptr) {
      const Status status = scene_.listed.pass().run(options, range_);
      if (!status.ok()) return unexpected(status);
    } else {
      const auto plan = model->listed.pass().prepare_regions(model->regions, options);
      if (!plan.ok()) return unexpected(plan.status());
      const std::size_t earlier = allocations();
      const Status status = plan->run_regions(scene_.regions, range_ ? &*range_ : nullptr);
      if (!status.ok()) return status.message();
      const bool may_allocate =
          options.threads != 1 || scene_.regions.size() > 16 || count_views(scene_.listed) > 48;
      if (!may_allocate && allocations() != earlier) return "it allocated memory";
    }
    for (const std::span<std::byte> bytes : open_.bytes) std::ranges::fill(bytes, std::byte{0});
    return scene_.memory.difference();
  }

  /// One scene in 2,000 takes weights from a step with `parent`. That is refused, and writes
  /// nothing.
  [[nodiscard]] std::string unexpected(const Status& status) const {
    const bool is_allowed = status.message().contains("from a step with parent") &&
                            to_string(scene_.listed).contains(".parent");
    return is_allowed && scene_.memory.save() == before_ ? "" : status.message();
  }

  [[nodiscard]] std::string describe() const {
    std::string text =
        "seed " + std::to_string(recipe_.seed) + ", count " + std::to_string(count());
    if (range_)
      text += ", " + std::to_string(range_->count) + " from " + std::to_string(range_->first);
    return text + (prepared_ ? ", prepared" : "") + to_string(scene_.listed);
  }

  Recipe recipe_;
  Scene scene_;
  bool prepared_ = false;
  std::optional<Range> range_;
  std::vector<std::byte> before_;
  OpenResults open_;
};

TEST_CASE("random passes match the reference") {
  const std::uint64_t first = setting("MULCAST_PROPERTY_FIRST", 1);
  const std::uint64_t end = first + setting("MULCAST_PROPERTY_PASSES", default_scene_count);
  std::size_t elements = 0;
  std::size_t open_elements = 0;
  for (std::uint64_t seed = first; seed < end; ++seed) {
    Random random(seed << 32U);
    const std::size_t count = random.below(random.pick<std::size_t>({4, 40, 40, 150, 600}));
    const Trial trial({seed, random.bits(), count, random.pick({Side::start, Side::end})});
    trial.check({.threads = static_cast<unsigned>(random.below(3))});
    elements += trial.count();
    open_elements += trial.open_elements();
  }
  CHECK(open_elements <= elements / 10);
}

TEST_CASE("random large passes match the reference on any threads" * doctest::test_suite("large")) {
  const std::uint64_t first = setting("MULCAST_PROPERTY_FIRST", 1);
  const std::uint64_t end = first + setting("MULCAST_PROPERTY_PASSES", default_scene_count) / 500;
  ThreadJobs jobs;
  for (std::uint64_t seed = first; seed < end; ++seed) {
    const Trial trial({seed, seed, 50'001, Side::end});
    trial.check({});
    trial.check({.threads = 3, .job_system = jobs.hook()});
  }
  CHECK(jobs.calls > 0);
}

}  // namespace
}  // namespace mulcast::test
