#pragma once

#include <cstddef>

/// Moves `count` points with one batch call, and returns how many of them came out wrong.
[[gnu::visibility("default")]] std::size_t misplaced_points(std::size_t count);
