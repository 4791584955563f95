#include <cstdio>

#include "engine.hpp"

int main() {
  // Enough to be split over threads, which shows that TBB is linked too.
  const std::size_t wrong = misplaced_points(1'000'000);
  std::printf("%zu points are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
}
