# A small engine that takes mulcast as a user would. tests/integration/run builds it in each way.
cmake_minimum_required(VERSION 4.4)
project(engine LANGUAGES C CXX)

if(ENGINE_HIGHWAY_SOURCE)
  add_subdirectory(${ENGINE_HIGHWAY_SOURCE} highway EXCLUDE_FROM_ALL)
endif()
if(ENGINE_TBB_SOURCE)
  add_subdirectory(${ENGINE_TBB_SOURCE} tbb EXCLUDE_FROM_ALL)
endif()
separate_arguments(ENGINE_FLAGS)
add_compile_options(${ENGINE_FLAGS})
add_link_options(${ENGINE_FLAGS})

set(build_type "${CMAKE_BUILD_TYPE}")
if(ENGINE_MULCAST_SOURCE)
  add_subdirectory(${ENGINE_MULCAST_SOURCE} mulcast)
elseif(ENGINE_MULCAST_URL)
  include(FetchContent)
  FetchContent_Declare(mulcast GIT_REPOSITORY ${ENGINE_MULCAST_URL} GIT_TAG ${ENGINE_MULCAST_TAG})
  FetchContent_MakeAvailable(mulcast)
else()
  # The oldest version, which every later one must satisfy.
  find_package(mulcast 0.1 REQUIRED)
endif()

if(TARGET mulcast_tests OR NOT CMAKE_BUILD_TYPE STREQUAL build_type)
  message(FATAL_ERROR "mulcast changed its parent's build")
endif()

add_library(engine SHARED engine.cpp)
target_link_libraries(engine PRIVATE mulcast::mulcast)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE engine)

# The project's own check that every ISA gives the expected bits, built with the engine's flags.
add_executable(hash ../../hash.cpp)
target_link_libraries(hash PRIVATE mulcast::mulcast)

enable_testing()
add_test(NAME game COMMAND game)
add_test(NAME hash COMMAND hash)
