// Compiler attributes that the public headers use.
#pragma once

/// Marks a parameter, or `*this`, that the result refers to. Clang then warns if the result
/// outlives it.
#if __has_cpp_attribute(clang::lifetimebound)
#define MULCAST_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define MULCAST_LIFETIMEBOUND
#endif

#ifdef _MSC_VER
#define MULCAST_FORCE_INLINE __forceinline
#define MULCAST_NEVER_INLINE __declspec(noinline)
#else
#define MULCAST_FORCE_INLINE [[gnu::always_inline]] inline
#define MULCAST_NEVER_INLINE [[gnu::noinline]]
#endif
