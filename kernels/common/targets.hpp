// Chooses the Highway target behind each `Isa`. Comes before any other Highway header.
#pragma once

// Highway's defaults differ by version and by the parent project's -march, so all is spelled out.
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_BROKEN_EMU128 1     // `scalar` is the one-lane target under every compiler
#define HWY_DISABLE_PCLMUL_AES  // `sse` needs only SSE4.2

#ifdef MULCAST_WITHOUT_SSE
#define MULCAST_SSE 0
#else
#define MULCAST_SSE HWY_SSE4
#endif

#ifdef MULCAST_WITHOUT_AVX2
#define MULCAST_AVX2 0
#else
#define MULCAST_AVX2 HWY_AVX2
#endif

#ifdef MULCAST_WITHOUT_AVX512
#define MULCAST_AVX512 0
#else
#define MULCAST_AVX512 HWY_AVX3
#endif

// Arm's plain NEON is HWY_NEON_WITHOUT_AES. Highway 1.0.3 lacks it, so there the name counts as 0.
// Highway has no NEON for MSVC itself, which therefore gets the scalar kernels.
#if defined(MULCAST_WITHOUT_NEON) || !defined(__aarch64__)
#define MULCAST_NEON 0
#else
#define MULCAST_NEON (HWY_NEON_WITHOUT_AES ? HWY_NEON_WITHOUT_AES : HWY_NEON)
#endif

#define HWY_BASELINE_TARGETS (HWY_SCALAR | MULCAST_NEON)
#define HWY_DISABLED_TARGETS \
  (~(HWY_SCALAR | MULCAST_SSE | MULCAST_AVX2 | MULCAST_AVX512 | MULCAST_NEON))

#include <hwy/detect_targets.h>

#ifdef HWY_NEON_WITHOUT_AES
#define MULCAST_CHOOSE_NEON HWY_CHOOSE_NEON_WITHOUT_AES
#else
#define HWY_NEON_WITHOUT_AES 0
#define MULCAST_CHOOSE_NEON HWY_CHOOSE_NEON
#if MULCAST_NEON
// Else this NEON is compiled under a "+crypto" pragma, which GCC leaves off implicit constructors.
#undef HWY_HAVE_RUNTIME_DISPATCH
#define HWY_HAVE_RUNTIME_DISPATCH 0
#endif
#endif

/// Whether kernels may use the vector extensions of GCC and Clang, where Highway has a gap.
#if !defined(MULCAST_PORTABLE) && (HWY_COMPILER_CLANG || HWY_COMPILER_GCC_ACTUAL)
#define MULCAST_HAS_VECTOR_BUILTINS 1
#else
#define MULCAST_HAS_VECTOR_BUILTINS 0
#endif

/// Follows the parameters of a lambda in a kernel, which must share its target and its registers.
#if (HWY_COMPILER_GCC || HWY_COMPILER_CLANGCL) && !defined(MULCAST_PORTABLE)
#define MULCAST_INLINE HWY_ATTR __attribute__((always_inline))
#elif HWY_COMPILER_MSVC
#define MULCAST_INLINE [[msvc::forceinline]]
#else
#define MULCAST_INLINE HWY_ATTR
#endif

/// The `PerIsa` of a table that each target's namespace defines.
#define MULCAST_PER_ISA(table)                                                               \
  {&N_SCALAR::table, HWY_CHOOSE_SSE4(table), HWY_CHOOSE_AVX2(table), HWY_CHOOSE_AVX3(table), \
   MULCAST_CHOOSE_NEON(table)}
