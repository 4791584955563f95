// Plans, at compile time, the loads and shuffles that make a pick.
#pragma once

#include "kernels/packed/tiling.hpp"

#include <algorithm>

namespace mulcast::kernels {

/// What a source can give without a shuffle.
struct Windows {
  int run_length;
  bool in_memory;    ///< Where a narrow load fills the granule.
  bool cheap_loads;  ///< Whether one more load, starting anywhere, beats one more shuffle.
};

/// `width` adjacent positions, repeated across the granule.
struct Window {
  int start = any_lane;
  int width = 0;

  [[nodiscard]] constexpr bool exists() const { return start != any_lane; }
};

/// One step towards a pick: a shuffle of one window, or of two simpler picks.
template <int Granule>
struct Step {
  Window window;
  Pick<Granule> first{};
  Pick<Granule> second{};
  Pick<Granule> lanes{};  ///< Lanes of the second operand count from `Granule`.
};

namespace shuffle_plan {

/// The start of the window that holds `position`, if a run is cut into windows from its start.
constexpr int home(int position, int width, Windows windows) {
  const int offset = position % run_pitch;
  return position - offset +
         std::min(offset - offset % width, std::max(windows.run_length - width, 0));
}

/// The lanes of `window` that hold `pick`, each as near to its own as it can be.
template <int G>
constexpr Pick<G> lanes_in(const Pick<G>& pick, Window window) {
  const bool broadcast = pick.lowest() == pick.highest() && !pick.follows(window.start, 1);
  Pick<G> lanes = Pick<G>::from(0, 1);
  for (int lane = 0; lane < G; ++lane) {
    const int position = broadcast ? pick.lowest() : pick.at[lane];
    if (position >= 0) lanes.at[lane] = lane - lane % window.width + position - window.start;
  }
  return lanes;
}

/// Whether one whole vector of a run holds all of `pick`. Sixteen lanes take any shuffle of that
/// for the price of a simple one, and its load is shared.
template <int G>
constexpr bool in_one_vector(const Pick<G>& pick, Windows windows) {
  return G > 4 && windows.run_length >= G &&
         home(pick.lowest(), G, windows) == home(pick.highest(), G, windows);
}

/// The cheapest window that holds all of `pick`, if any does. Loads that need no shuffle come
/// first, then shuffles inside 128 bits; and home windows, which other picks load too.
template <int G>
constexpr Window one_window(const Pick<G>& pick, Windows windows) {
  const int low = pick.lowest();
  const int high = pick.highest();
  if (high - low >= G) return {};
  const bool short_run = windows.run_length < G;
  if (windows.in_memory && low == high && (G > 4 || short_run)) return {low, 1};
  if ((windows.cheap_loads || (windows.in_memory && (G > 4 || short_run))) && high == low + 1 &&
      lanes_in(pick, {low, 2}).follows(0, 1)) {
    return {low, 2};
  }
  const int width = windows.in_memory && (high - low < 4 || short_run) ? std::min(G, 4) : G;
  if (high - low >= width) return {};
  for (const int start : {home(low, width, windows), home(high, width, windows)}) {
    if (start <= low && high < start + width) return {start, width};
  }
  const int last = low - low % run_pitch + std::max(windows.run_length - width, 0);
  const Window slid{std::min(low, last), width};
  const bool worth_it = windows.cheap_loads || G > 4 || pick.follows(slid.start, 1);
  return windows.in_memory && width == 4 && worth_it ? slid : Window{};
}

/// The even lanes of the two vectors that hold the ends of `part`, or the odd ones. Picks that take
/// every fourth position share these.
template <int G>
constexpr Pick<G> alternate_lanes(const Pick<G>& part, Windows windows) {
  const int parity = (part.lowest() - home(part.lowest(), G, windows)) % 2;
  Pick<G> both{};
  for (int lane = 0; lane < G; ++lane) {
    const int end = lane < G / 2 ? part.lowest() : part.highest();
    both.at[lane] = home(end, G, windows) + 2 * lane % G + parity;
  }
  return both;
}

/// A simpler pick that has every position of `part` in a lane that one shuffle can reach.
template <int G>
constexpr Pick<G> carrier(const Pick<G>& part, Windows windows) {
  if (in_one_vector(part, windows)) return Pick<G>::from(home(part.lowest(), G, windows), 1);
  if (const Window window = one_window(part, windows); window.exists()) {
    Pick<G> whole{};
    for (int lane = 0; lane < G; ++lane) whole.at[lane] = window.start + lane % window.width;
    return whole;
  }
  if constexpr (G == 4) {
    // Two positions. Each comes with the neighbour that lets other picks share the result: the
    // other half of its load in a short run, and else the other even or odd lane.
    Pick<G> both{};
    for (const int lane : {0, 2}) {
      const int position = lane == 0 ? part.lowest() : part.highest();
      const int start = home(position, G, windows);
      if (windows.in_memory && windows.run_length < G) {
        const bool in_pair = position < start + 2 && windows.run_length > 1;
        both.at[lane] = in_pair ? start : position;
        both.at[lane + 1] = in_pair ? start + 1 : position;
      } else {
        both.at[lane] = start + (position - start) % 2;
        both.at[lane + 1] = both.at[lane] + 2;
      }
    }
    return both;
  }
  const Pick<G> shared = alternate_lanes(part, windows);
  return windows.run_length >= 2 * G && shared.holds(part) ? shared : part;
}

/// Whether `lane` comes from the second operand. Four-lane shuffles take a half from each. Wider
/// ones take any lanes, so they halve the stretch of memory.
template <int G>
constexpr bool from_second(const Pick<G>& pick, int lane, Windows windows) {
  if constexpr (G == 4) return lane >= 2;
  const int width = windows.in_memory && windows.run_length < G ? 1 : G;
  const int middle =
      (home(pick.lowest(), width, windows) + home(pick.highest(), width, windows)) / 2;
  return home(pick.at[lane], width, windows) > middle;
}

template <int G>
constexpr int lane_of(const Pick<G>& carrier, int position, int preferred) {
  if (position < 0 || carrier.at[preferred] == position) return preferred;
  int lane = 0;
  while (carrier.at[lane] != position) ++lane;
  return lane;
}

template <int G>
constexpr Step<G> step_towards(const Pick<G>& pick, Windows windows) {
  Step<G> step{one_window(pick, windows)};
  if (step.window.exists()) {
    if (!lanes_in(pick, step.window).follows(0, 1) && in_one_vector(pick, windows))
      step.window = {home(pick.lowest(), G, windows), G};
    step.lanes = lanes_in(pick, step.window);
    return step;
  }

  Pick<G> parts[2] = {Pick<G>::from(any_lane, 0), Pick<G>::from(any_lane, 0)};
  for (int lane = 0; lane < G; ++lane) {
    if (pick.at[lane] >= 0) {
      parts[from_second(pick, lane, windows) ? 1 : 0].at[lane] = pick.at[lane];
    }
  }
  const bool one_sided = parts[0].highest() < 0 || parts[1].highest() < 0;
  step.first = carrier(one_sided ? pick : parts[0], windows);
  step.second = one_sided ? step.first : carrier(parts[1], windows);
  for (int lane = 0; lane < G; ++lane) {
    const bool second = pick.at[lane] < 0 ? G == 4 && lane >= 2 : parts[1].at[lane] >= 0;
    step.lanes.at[lane] =
        lane_of(second ? step.second : step.first, pick.at[lane], lane) + (second ? G : 0);
  }
  return step;
}

}  // namespace shuffle_plan

/// A variable, so that the compiler plans each pick once for all kernels and targets.
template <Pick P, Windows W>
inline constexpr auto step_towards = shuffle_plan::step_towards(P, W);

}  // namespace mulcast::kernels
