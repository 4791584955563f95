# Tests, examples, benchmarks and fuzzers. A parent project gets none of this.

option(BUILD_TESTING "Build the tests" ON)
option(MULCAST_BUILD_EXAMPLES "Build the examples and the samples of the manual" ${BUILD_TESTING})
option(MULCAST_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(MULCAST_BUILD_FUZZERS "Build the fuzzers, with Clang's libFuzzer" OFF)

# For programs that look inside the library or compare its bits.
add_library(mulcast_internal INTERFACE)
target_link_libraries(mulcast_internal INTERFACE mulcast::mulcast mulcast_config mulcast_warnings)

# Instrumented, the unrolled kernels would take the optimizer several minutes a file.
set(unrolled_kernels ${kernel_sources})
list(FILTER unrolled_kernels INCLUDE REGEX
  "/kernels/(.*/families/|rows/|(stages|planes)/(products|lookups)[.]cpp$)")
set_property(SOURCE ${unrolled_kernels} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Sanitize>:-O0>)

# Tests and examples that need one of these are left out without it. All three are only headers,
# and Debian's CMake package for xsimd asks for one that it does not install.
find_path(MULCAST_XSIMD_DIR xsimd/xsimd.hpp)
find_path(MULCAST_GLM_DIR glm/glm.hpp)
find_path(MULCAST_EIGEN_DIR Eigen/Core PATH_SUFFIXES eigen3)

# Debian 12 has cgltf only inside the source of meshoptimizer, which the scripts unpack here.
find_path(MULCAST_CGLTF_DIR cgltf.h PATHS ${PROJECT_SOURCE_DIR}/build/debian/meshoptimizer/extern)
find_path(MULCAST_GLTF_MODELS BoxTextured-glTF PATH_SUFFIXES share/assimp/models/glTF2)

if(BUILD_TESTING)
  enable_testing()
  mulcast_require(doctest doctest::doctest)
  add_subdirectory(tests)
endif()
if(MULCAST_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(MULCAST_BUILD_BENCHMARKS)
  mulcast_require(benchmark benchmark::benchmark)
  add_subdirectory(bench)
endif()
if(MULCAST_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
