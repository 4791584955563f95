# Stops with a clear message if the compiler or its standard library is too old.
block()
  set(minimum_version_GNU 16)
  set(minimum_version_Clang 22)
  set(minimum_version ${minimum_version_${CMAKE_CXX_COMPILER_ID}})
  if(minimum_version AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS minimum_version)
    message(FATAL_ERROR
      "mulcast needs GCC ${minimum_version_GNU} or Clang ${minimum_version_Clang}, or newer, but "
      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
      "Set CXX to a newer compiler, and configure an empty build directory.")
  endif()

  # Clang may be paired with an old libstdc++, and other compilers have their own version numbers.
  if(NOT MULCAST_HAS_CXX23)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    try_compile(MULCAST_HAS_CXX23
      SOURCE_FROM_CONTENT cxx23.cpp [[
        #include <version>
        #if !defined(__cpp_lib_expected) || !defined(__cpp_lib_format)
        #error "the standard library has no std::expected or no std::format"
        #endif
        struct Probe { int operator[](this Probe, int, int); };
      ]]
      CXX_STANDARD 23 CXX_STANDARD_REQUIRED ON OUTPUT_VARIABLE output)
  endif()
  if(NOT MULCAST_HAS_CXX23)
    string(REGEX MATCH "error[ :][^\n]*" first_error "${output}")
    message(FATAL_ERROR
      "mulcast needs C++23 with <expected>, <format> and explicit object parameters, but "
      "${CMAKE_CXX_COMPILER} reports:\n  ${first_error}\n"
      "Clang on Linux takes a newer libstdc++ with --gcc-install-dir=DIRECTORY in CXXFLAGS.")
  endif()
endblock()
