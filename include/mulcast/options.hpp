// The last argument of every batch call.
#pragma once

#include <mulcast/isa.hpp>
#include <mulcast/texture.hpp>
#include <mulcast/unit.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mulcast {

/// The parts of one large call. `jobs(i)` runs part `i`, on any thread and in any order.
struct Jobs {
  std::size_t count = 0;
  void (*run)(void* data, std::size_t index) = nullptr;
  void* data = nullptr;

  void operator()(std::size_t index) const { run(data, index); }
};

/// An engine's job system. `run` calls each of the jobs once, and returns when all have ended.
struct JobSystem {
  void (*run)(void* context, const Jobs& jobs) = nullptr;
  void* context = nullptr;
};

/// How a floating-point value is rounded when it is stored in an integer.
enum class Rounding : std::uint8_t { toward_zero, nearest_even };

struct Options {
  /// One that this CPU lacks is an error.
  Isa isa = Isa::best;
  /// At most this many threads. 1 stays on the caller's; 0 uses as many as pay off.
  unsigned threads = 0;

  /// Divide a floating-point vector by its last component, before it is cut to the output's size.
  bool project = false;
  /// SasNormalize: give a floating-point output vector of 2 to 4 components the length 1.
  bool normalize = false;
  /// Let kernels fuse a multiply and an add where that is clearly faster. Results may then differ
  /// in their last bits between ISAs, layouts and counts.
  bool allow_fma = false;
  /// `nearest_even` is `Error::option` unless a floating-point value is stored in an integer.
  Rounding rounding = Rounding::toward_zero;
  /// Cast structs member by member instead of flattening them. Members pair by name if both types
  /// have names, and else by position.
  bool match_members = false;
  /// Check indices as they are used instead of before the first write. After `Error::index`, the
  /// components of the outputs then hold unspecified values.
  bool defer_index_check = false;

  /// SasUnits: the units of the source and of the output.
  Unit from_unit{};
  Unit to_unit{};

  /// Takes the place of TBB, if set.
  JobSystem job_system{};
  /// Takes the place of `find_resource`, if set.
  Resolver resolver{};
  /// The file beside which `find_resource` looks. The text is borrowed.
  std::string_view effect_file{};
};

}  // namespace mulcast
