// The instruction sets that kernels are compiled for.
#pragma once

#include <cstdint>
#include <span>

namespace mulcast {

/// `best` stands for the last of `supported_isas()`.
enum class Isa : std::uint8_t { scalar, sse, avx2, avx512, neon, best };

/// The ISAs that this build has and this CPU runs, narrowest first. Never empty.
std::span<const Isa> supported_isas();

/// The enumerator's own name, such as "avx2".
const char* name(Isa isa);

}  // namespace mulcast
