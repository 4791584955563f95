cmake_minimum_required(VERSION 3.22...3.31)
project(mulcast VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "HLSL's mul and the DXSAS casts over large batches")

option(MULCAST_WITH_TBB "Split large calls over threads with oneTBB" ON)
option(MULCAST_WITH_SSE "Compile the SSE4 kernels on x86" ON)
option(MULCAST_WITH_AVX2 "Compile the AVX2 kernels on x86" ON)
option(MULCAST_WITH_AVX512 "Compile the AVX-512 kernels on x86" ON)
option(MULCAST_WITH_NEON "Compile the NEON kernels on Arm" ON)
option(MULCAST_PORTABLE "Use no GCC or Clang extension, as under MSVC" OFF)
option(MULCAST_FETCH_DEPENDENCIES "Fetch the dependencies that are not installed" ON)
option(MULCAST_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(MULCAST_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_CXX_EXTENSIONS OFF)
  # Windows programs find a fetched dependency's DLL only beside them.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/dependencies.cmake)
include(cmake/flags.cmake)

file(GLOB_RECURSE dispatch_sources CONFIGURE_DEPENDS dispatch/*.cpp)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernels/*.cpp)
add_library(mulcast STATIC ${dispatch_sources} ${kernel_sources})
add_library(mulcast::mulcast ALIAS mulcast)

# Most of a short file's time goes to standard headers, so each folder of dispatch/ is compiled as
# one file. Kernels stay apart, since Highway includes each by name.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(mulcast PROPERTIES UNITY_BUILD ON)
endif()
set_target_properties(mulcast PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS dispatch_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

target_compile_features(mulcast PUBLIC cxx_std_23)
target_include_directories(mulcast PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
mulcast_set_library_flags(mulcast)

mulcast_link_dependency(mulcast hwy hwy::hwy)
if(MULCAST_WITH_TBB)
  mulcast_link_dependency(mulcast TBB TBB::tbb)
endif()

if(MULCAST_INSTALL)
  include(cmake/install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()
