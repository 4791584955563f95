set(MULCAST_TEST_FILES "" CACHE STRING
  "A regular expression that selects the *_test.cpp files of mulcast_tests; empty selects all")

find_package(Threads REQUIRED)

add_library(mulcast_doctest INTERFACE)
target_link_libraries(mulcast_doctest INTERFACE doctest::doctest)
target_compile_definitions(mulcast_doctest INTERFACE DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  # Microsoft's library cannot print a string to the stream that doctest only declares.
  $<$<BOOL:${MSVC}>:DOCTEST_CONFIG_USE_STD_HEADERS>)
# Clang warns about two things in doctest 2.4: the deprecated <ciso646>, and __COUNTER__. These
# flags must follow -Wpedantic, so this target is linked after mulcast_internal.
target_compile_options(mulcast_doctest INTERFACE
  "$<$<CXX_COMPILER_ID:Clang>:-Wno-cpp;-Wno-c2y-extensions>")

# The reference, the guarded memory and doctest's main.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(mulcast_test_support OBJECT main.cpp ${support_sources})
target_link_libraries(mulcast_test_support PUBLIC mulcast_internal mulcast_doctest Threads::Threads)

# Compiles `target` at -O`level`, with the headers that nearly every test includes precompiled.
# Most of the run time is the reference's, and most of the compile time the tests'. Tests mostly
# list cases, so they gain nothing from an optimizer.
function(mulcast_set_test_flags target level)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -O${level})
  endif()
  # A time stamp in Clang's precompiled header would invalidate the copy that ccache stores.
  target_compile_options(${target} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  target_precompile_headers(${target} PRIVATE ${precompiled_headers})
endfunction()

# Compiles the given sources at -O`level`, and so without their target's precompiled header.
function(mulcast_set_source_optimization level)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O${level}>)
endfunction()

# No header of the project is among them, so each test still compiles those that it includes.
set(precompiled_headers <algorithm> <array> <cmath> <expected> <functional> <memory> <optional>
  <span> <string> <vector> <doctest/doctest.h>)

mulcast_set_test_flags(mulcast_test_support 2)
mulcast_set_source_optimization(0 main.cpp)

# Every *_test.cpp at any depth, but for the directories that have programs of their own.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  *_test.cpp passes/*.cpp)
list(FILTER test_sources EXCLUDE REGEX "^(compile_errors|fuzz|integration|oracle|slow|support)/")
list(REMOVE_DUPLICATES test_sources)
if(MULCAST_TEST_FILES)
  function(mulcast_is_unselected_test source result)
    set(${result} FALSE)
    if(source MATCHES "_test[.]cpp$" AND NOT source MATCHES "${MULCAST_TEST_FILES}")
      set(${result} TRUE)
    endif()
    return(PROPAGATE ${result})
  endfunction()
  list(FILTER test_sources EXCLUDE PREDICATE mulcast_is_unselected_test)
endif()
mulcast_set_source_optimization(1 passes/follow.cpp passes/memory.cpp passes/values.cpp)
# This test defines the macros of <windows.h> before it includes anything else.
mulcast_set_source_optimization(0 api/headers_test.cpp)

foreach(part MAJOR MINOR PATCH)
  set_property(SOURCE api/c_buffers_test.cpp APPEND
               PROPERTY COMPILE_DEFINITIONS PROJECT_VERSION_${part}=${PROJECT_VERSION_${part}})
endforeach()

add_executable(mulcast_tests)
mulcast_set_test_flags(mulcast_tests 0)
target_compile_definitions(mulcast_tests PRIVATE
  $<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:MULCAST_TEST_OPTIMIZED>)
target_link_libraries(mulcast_tests PRIVATE mulcast_test_support)
if(MULCAST_WITH_TBB)
  target_link_libraries(mulcast_tests PRIVATE TBB::tbb)
endif()

foreach(library xsimd glm eigen)
  string(TOUPPER MULCAST_${library}_DIR directory)
  if(${directory})
    target_include_directories(mulcast_tests SYSTEM PRIVATE ${${directory}})
  else()
    message(STATUS "mulcast: ${library} is not installed, so its tests are left out")
    list(FILTER test_sources EXCLUDE REGEX "/${library}_test.cpp$")
  endif()
endforeach()
target_sources(mulcast_tests PRIVATE ${test_sources})

add_test(NAME quick COMMAND mulcast_tests --test-suite-exclude=large,conformance)
add_test(NAME large COMMAND mulcast_tests --test-suite=large)
add_test(NAME conformance COMMAND mulcast_tests --test-suite=conformance)
set_tests_properties(large PROPERTIES LABELS large)
set_tests_properties(conformance PROPERTIES SKIP_REGULAR_EXPRESSION "MESSAGE: skipped")

add_executable(mulcast_hash hash.cpp)
target_link_libraries(mulcast_hash PRIVATE mulcast::mulcast mulcast_warnings)
add_test(NAME hash COMMAND mulcast_hash)

foreach(program c_api_program c_api_passes)
  add_executable(${program} api/${program}.c)
  target_link_libraries(${program} PRIVATE mulcast::mulcast mulcast_warnings)
  add_test(NAME ${program} COMMAND ${program})
endforeach()

# The C header by itself, in the oldest standards that it supports.
add_library(mulcast_old_standards OBJECT old_standards/c99.c old_standards/cxx98.cpp)
target_include_directories(mulcast_old_standards PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(mulcast_old_standards PRIVATE mulcast_warnings)
target_compile_options(mulcast_old_standards PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-pedantic-errors>)
set_target_properties(mulcast_old_standards PROPERTIES C_STANDARD 99 CXX_STANDARD 98)

if(MULCAST_WITH_TBB AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_executable(no_threads_program api/no_threads_program.cpp)
  target_link_libraries(no_threads_program PRIVATE mulcast::mulcast mulcast_warnings)
  set_target_properties(no_threads_program PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME no_threads COMMAND no_threads_program)
  set_tests_properties(no_threads PROPERTIES LABELS large SKIP_REGULAR_EXPRESSION "skipped")
endif()

# <mulcast/reflection.hpp> needs C++26 reflection, which only GCC has.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_executable(reflection_program reflection/reflection_program.cpp)
  target_link_libraries(reflection_program PRIVATE mulcast::mulcast mulcast_warnings mulcast_doctest)
  target_compile_options(reflection_program PRIVATE -freflection -O0)
  set_target_properties(reflection_program PROPERTIES CXX_STANDARD 26)
  add_test(NAME reflection COMMAND reflection_program)
endif()

add_subdirectory(compile_errors)

# These two are built on request and run directly.
file(GLOB slow_tests CONFIGURE_DEPENDS slow/*.cpp)
add_executable(mulcast_slow_tests EXCLUDE_FROM_ALL ${slow_tests})
mulcast_set_test_flags(mulcast_slow_tests 3)
target_link_libraries(mulcast_slow_tests PRIVATE mulcast_test_support)

find_package(Vulkan QUIET)
if(Vulkan_FOUND)
  file(GLOB oracle_tests CONFIGURE_DEPENDS oracle/*.cpp)
  if(NOT MULCAST_CGLTF_DIR OR NOT MULCAST_GLTF_MODELS)
    message(STATUS "mulcast: the glTF oracle is left out; it needs cgltf and Assimp's test models")
    list(FILTER oracle_tests EXCLUDE REGEX "/gltf_test.cpp$")
  endif()
  add_executable(mulcast_oracle_tests EXCLUDE_FROM_ALL ${oracle_tests})
  mulcast_set_test_flags(mulcast_oracle_tests 0)
  target_link_libraries(mulcast_oracle_tests PRIVATE mulcast_test_support Vulkan::Vulkan)
  if(MULCAST_CGLTF_DIR)
    target_include_directories(mulcast_oracle_tests SYSTEM PRIVATE ${MULCAST_CGLTF_DIR})
    target_compile_definitions(mulcast_oracle_tests PRIVATE
      MULCAST_GLTF_MODELS="${MULCAST_GLTF_MODELS}")
  endif()
endif()
