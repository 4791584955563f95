# Compiler flags and macros. None of them reaches a program that links the library.
include(CheckCXXCompilerFlag)

# Root-relative includes, which Highway also needs to include a kernel file once for each target,
# and the options as macros.
add_library(mulcast_config INTERFACE)
target_include_directories(mulcast_config INTERFACE ${PROJECT_SOURCE_DIR})
foreach(feature TBB SSE AVX2 AVX512 NEON)
  if(NOT MULCAST_WITH_${feature})
    target_compile_definitions(mulcast_config INTERFACE MULCAST_WITHOUT_${feature})
  endif()
endforeach()
if(MULCAST_PORTABLE)
  target_compile_definitions(mulcast_config INTERFACE MULCAST_PORTABLE)
endif()

add_library(mulcast_warnings INTERFACE)
if(MSVC)
  target_compile_options(mulcast_warnings INTERFACE /W3 $<$<BOOL:${MULCAST_WERROR}>:/WX>)
else()
  target_compile_options(mulcast_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${MULCAST_WERROR}>:-Werror>)
endif()

# Float arithmetic as written, with nothing fused or reordered. These come after a parent's flags
# and so win; SHELL: keeps CMake from dropping one that the parent gave earlier.
if(MSVC)
  target_compile_options(mulcast_config INTERFACE "SHELL:/fp:precise /utf-8 /bigobj"
    $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
  target_compile_options(mulcast_config INTERFACE
    "SHELL:-fno-fast-math -fno-math-errno -ffp-contract=off")
endif()

function(mulcast_set_library_flags target)
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:mulcast_config> $<BUILD_INTERFACE:mulcast_warnings>)

  # At link time the parent's float flags would apply again, so the objects stay out of LTO.
  set_target_properties(${target} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION OFF INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
  if(MSVC)
    # MSVC's default of 100,000 steps may be too few for the tables that the compiler fills.
    target_compile_options(${target} PRIVATE
      /EHsc "$<$<CXX_COMPILER_ID:MSVC>:/GL-;/constexpr:steps10000000>")
  else()
    # The kernels are vectorized and unrolled by hand: -O3 would only make them larger.
    target_compile_options(${target} PRIVATE -fno-lto $<$<CONFIG:Release>:-O2>)
    # A kernel's short loop can take half as long again if it straddles two lines of code.
    set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS -falign-loops=64)
    # The library turns a failed allocation into an error, even in an engine that has no exceptions.
    target_compile_options(${target} PRIVATE -fexceptions)
    # A large frame touches each of its pages, so that it meets a fiber's guard and cannot jump it.
    # Windows compilers always do that.
    check_cxx_compiler_flag("-Werror -fstack-clash-protection" MULCAST_HAS_STACK_PROBES)
    if(MULCAST_HAS_STACK_PROBES AND NOT WIN32)
      target_compile_options(${target} PRIVATE -fstack-clash-protection
        $<$<CXX_COMPILER_ID:GNU>:--param=stack-clash-protection-guard-size=12>)
    endif()
  endif()

  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC does not align the Windows stack for the AVX registers that it spills (GCC bug 54412).
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  endif()
endfunction()
