# Each dependency is the parent project's target, else an installed package, else fetched.
include(FetchContent)

set(mulcast_hwy_minimum 1.0.3)
set(mulcast_hwy_debian libhwy-dev)
set(mulcast_hwy_repository https://github.com/google/highway.git)
set(mulcast_hwy_commit 2607d3b5b0113992fe84d3848859eae13b3b52c1) # 1.4.0

set(mulcast_TBB_minimum 2021.5)
set(mulcast_TBB_debian libtbb-dev)
set(mulcast_TBB_repository https://github.com/uxlfoundation/oneTBB.git)
set(mulcast_TBB_commit ffcea93a2c43897055bc98b8df296ced0a5faa45) # 2023.3.0

set(mulcast_doctest_minimum 2.4.8)
set(mulcast_doctest_debian doctest-dev)
set(mulcast_doctest_repository https://github.com/doctest/doctest.git)
set(mulcast_doctest_commit 2d0a9359a60c51affe2a9bebb1be1dca47868151) # 2.5.3

set(mulcast_benchmark_minimum 1.6)
set(mulcast_benchmark_debian libbenchmark-dev)
set(mulcast_benchmark_repository https://github.com/google/benchmark.git)
set(mulcast_benchmark_commit a6b4a9f00b36c19af9997d68a1cf6e0b5b3d032c) # 1.10.0

function(mulcast_fetch package)
  # Plain variables, so that they end with this function and stay out of a parent's cache.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(CMAKE_WARN_DEPRECATED OFF) # Highway asks for the old behavior of policy CMP0111
  set(BUILD_TESTING OFF)
  set(HWY_ENABLE_CONTRIB OFF)
  set(HWY_ENABLE_EXAMPLES OFF)
  set(HWY_ENABLE_TESTS OFF)
  set(TBB_TEST OFF)
  set(TBB_STRICT OFF)
  set(TBBMALLOC_BUILD OFF)
  set(TCM_BUILD OFF)
  set(TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH ON)
  set(DOCTEST_NO_INSTALL ON)
  set(DOCTEST_WITH_MAIN_IN_STATIC_LIB OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  if(package STREQUAL "TBB")
    # Where these two are not set, oneTBB sets them for the whole build, the parent's included.
    set(BUILD_SHARED_LIBS ON)
    if(NOT CMAKE_BUILD_TYPE)
      set(CMAKE_BUILD_TYPE Release)
    endif()
  endif()

  if(NOT MULCAST_INSTALL)
    # Builds only what the library links, and drops the install rules.
    set(exclude_from_all EXCLUDE_FROM_ALL)
  endif()
  message(STATUS "mulcast: fetching ${package} from ${mulcast_${package}_repository}")
  FetchContent_Declare(${package} SYSTEM ${exclude_from_all}
    GIT_REPOSITORY ${mulcast_${package}_repository} GIT_TAG ${mulcast_${package}_commit})
  FetchContent_MakeAvailable(${package})
  if(package STREQUAL "TBB" AND CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    # oneTBB puts its DLL into a directory of its own, where no program would find it.
    set_property(TARGET tbb PROPERTY RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
      string(TOUPPER RUNTIME_OUTPUT_DIRECTORY_${config} property)
      set_property(TARGET tbb PROPERTY ${property} ${CMAKE_${property}})
    endforeach()
  endif()
endfunction()

# Makes the target `name`, such as hwy::hwy, exist.
function(mulcast_require package name)
  string(REGEX REPLACE ".*::" "" plain_name ${name})
  if(NOT TARGET ${name} AND NOT TARGET ${plain_name})
    find_package(${package} ${mulcast_${package}_minimum} CONFIG QUIET)
  endif()
  if(NOT TARGET ${name} AND NOT TARGET ${plain_name})
    if(NOT MULCAST_FETCH_DEPENDENCIES)
      message(FATAL_ERROR
        "mulcast needs ${package} ${mulcast_${package}_minimum} or newer. Install it "
        "(${mulcast_${package}_debian} on Debian and Ubuntu), add its prefix to "
        "CMAKE_PREFIX_PATH, or set MULCAST_FETCH_DEPENDENCIES=ON.")
    endif()
    mulcast_fetch(${package})
  endif()
  if(NOT TARGET ${name})
    # Built from source, Highway names its target without the namespace. A parent project may have
    # added it without SYSTEM, and its warnings are not this library's.
    add_library(${name} INTERFACE IMPORTED)
    target_link_libraries(${name} INTERFACE ${plain_name})
    target_include_directories(${name} SYSTEM INTERFACE
      $<TARGET_PROPERTY:${plain_name},INTERFACE_INCLUDE_DIRECTORIES>)
  endif()
endfunction()

function(mulcast_link_dependency target package name)
  mulcast_require(${package} ${name})
  # An installed mulcast finds the package anew, wherever this build took it from.
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${name}> $<INSTALL_INTERFACE:${name}>)
endfunction()
