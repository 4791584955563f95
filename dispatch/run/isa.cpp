#include "dispatch/run/isa.hpp"

#include "kernels/common/targets.hpp"
#include "kernels/planes/planes.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <array>

#if HWY_ARCH_X86 && HWY_COMPILER_GCC && !HWY_COMPILER_CLANGCL && !defined(MULCAST_PORTABLE)
#define MULCAST_ASKS_THE_CPU 1
#else
#define MULCAST_ASKS_THE_CPU 0
#endif

namespace mulcast {
namespace dispatch {
namespace {

bool cpu_runs(Isa isa) {
  if (isa == Isa::scalar || isa == Isa::neon) return true;  // every 64-bit Arm has NEON
#if MULCAST_ASKS_THE_CPU
  // Highway's own test for SSE4 also demands AES, which these kernels are built without.
  __builtin_cpu_init();
  if (isa == Isa::sse) return __builtin_cpu_supports("sse4.2");
#endif
  const std::int64_t targets = hwy::SupportedTargets();
  if (isa == Isa::sse) return (targets & HWY_SSE4) != 0;
  return (targets & (isa == Isa::avx2 ? HWY_AVX2 : HWY_AVX3)) != 0;
}

struct SupportedIsas {
  std::array<Isa, static_cast<std::size_t>(Isa::best)> list{};
  std::size_t count = 0;
};

SupportedIsas detect_isas() {
  SupportedIsas supported;
  for (std::size_t i = 0; i < supported.list.size(); ++i) {
    const auto isa = static_cast<Isa>(i);
    if (kernels::conversions[i] != nullptr && cpu_runs(isa)) {
      supported.list[supported.count++] = isa;
    }
  }
  return supported;
}

}  // namespace

Result<Isa> choose_isa(Heading heading, Isa wanted) {
  const std::span<const Isa> supported = supported_isas();
  if (wanted == Isa::best) return supported.back();
  if (std::ranges::find(supported, wanted) != supported.end()) return wanted;
  std::string message = std::string("this CPU or build has no ") + name(wanted) + " ISA; it has";
  for (const Isa isa : supported) message += std::string(" ") + name(isa);
  return heading.fail(Error::isa, message);
}

Isa broadcasting_isa(Isa wanted) {
  if (wanted != Isa::best) return wanted;
  const std::span<const Isa> supported = supported_isas();
#if MULCAST_ASKS_THE_CPU
  if (__builtin_cpu_is("amdfam19h") && std::ranges::count(supported, Isa::avx2) != 0)
    return Isa::avx2;
#endif
  return supported.back();
}

}  // namespace dispatch

std::span<const Isa> supported_isas() {
  static const dispatch::SupportedIsas supported = dispatch::detect_isas();
  return {supported.list.data(), supported.count};
}

const char* name(Isa isa) {
  static constexpr const char* names[] = {"scalar", "sse", "avx2", "avx512", "neon", "best"};
  return isa <= Isa::best ? names[static_cast<int>(isa)] : "unknown";
}

}  // namespace mulcast
