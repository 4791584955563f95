// <windows.h>, or elsewhere its macros that break other headers. It precedes those under test.
#pragma once

// The standard library need not survive them, so it comes first.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <format>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
#ifdef _WIN32
#include <windows.h>
#else
#define near
#define far
#define pascal
#define small char
#define hyper long long
#define interface struct
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define VOID void
#define ERROR 0
#define NO_ERROR 0L
#define DELETE 0x10000L
#define ABSOLUTE 1
#define RELATIVE 2
#define Yield()
#endif

// MinGW's standard library switches these two off.
#ifndef max
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#endif
// NOLINTEND(readability-identifier-naming)
