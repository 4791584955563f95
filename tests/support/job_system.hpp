// An engine's job system, in small.
#pragma once

#include <mulcast/options.hpp>

#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

namespace mulcast::test {

/// Runs `body(0)` to `body(count - 1)`, each on a thread of its own.
template <class Body>
void on_threads(std::size_t count, const Body& body) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) threads.emplace_back(body, i);
  for (std::thread& thread : threads) thread.join();
}

/// Runs jobs on four new threads, last first.
struct ThreadJobs {
  std::size_t calls = 0;
  std::size_t jobs_run = 0;
  /// Each thread calls these around its share of the jobs.
  void (*on_start)() = [] {};
  void (*on_end)() = [] {};

  void run(const Jobs& jobs) {
    ++calls;
    jobs_run += jobs.count;
    std::atomic<std::size_t> taken = 0;
    on_threads(4, [&](std::size_t /*thread*/) {
      on_start();
      for (std::size_t i = taken++; i < jobs.count; i = taken++) jobs(jobs.count - 1 - i);
      on_end();
    });
  }

  JobSystem hook() {
    return {[](void* self, const Jobs& jobs) { static_cast<ThreadJobs*>(self)->run(jobs); }, this};
  }
};

}  // namespace mulcast::test
