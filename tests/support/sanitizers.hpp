// Which sanitizer this build has. GCC and Clang say so in different ways.
#pragma once

#ifdef __has_feature
#define MULCAST_HAS_FEATURE(name) __has_feature(name)
#else
#define MULCAST_HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || MULCAST_HAS_FEATURE(address_sanitizer)
#define MULCAST_TEST_ASAN
#endif

#if defined(__SANITIZE_THREAD__) || MULCAST_HAS_FEATURE(thread_sanitizer)
#define MULCAST_TEST_TSAN
#endif
