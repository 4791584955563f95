# The benchmark, and a module of the peers for each set of compiler flags.

if(WIN32)
  message(FATAL_ERROR "The benchmark does not build on Windows. Set MULCAST_BUILD_BENCHMARKS=OFF.")
endif()

set(MULCAST_BENCH_SEED 1 CACHE STRING "The number from which the benchmark draws its jobs")

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
configure_file(jobs/seed.hpp.in ${generated}/bench/jobs/seed.hpp @ONLY)

# The peers include no header of the library, so a change to it never rebuilds them.
set(peer_flags -O3 -g0 -DNDEBUG -fno-math-errno -ffp-contract=fast
  -fvisibility=hidden -fvisibility-inlines-hidden)
add_library(mulcast_peer_flags INTERFACE)
target_include_directories(mulcast_peer_flags INTERFACE ${PROJECT_SOURCE_DIR} ${generated})
target_compile_options(mulcast_peer_flags INTERFACE
  ${peer_flags} $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
target_link_libraries(mulcast_peer_flags INTERFACE mulcast_warnings)

add_library(mulcast_peer_sources INTERFACE)
target_sources(mulcast_peer_sources INTERFACE peers/limit.cpp peers/module.cpp peers/plain.cpp)
target_link_libraries(mulcast_peer_sources INTERFACE mulcast_peer_flags)

# All four libraries are used as headers only.
function(mulcast_add_peer name header)
  string(TOUPPER MULCAST_BENCH_${name} macro)
  find_path(${macro}_DIR ${header} PATH_SUFFIXES eigen3)
  if(${macro}_DIR)
    target_sources(mulcast_peer_sources INTERFACE peers/${name}.cpp)
    target_include_directories(mulcast_peer_sources SYSTEM INTERFACE ${${macro}_DIR})
    target_compile_definitions(mulcast_peer_sources INTERFACE ${macro})
  else()
    message(STATUS "The benchmark leaves out ${name}: ${header} was not found")
  endif()
endfunction()
mulcast_add_peer(glm glm/glm.hpp)
mulcast_add_peer(eigen Eigen/Core)
mulcast_add_peer(cglm cglm/cglm.h)
mulcast_add_peer(xsimd xsimd/xsimd.hpp)

find_package(Threads REQUIRED)
cmake_host_system_information(RESULT processor QUERY PROCESSOR_DESCRIPTION)

add_executable(mulcast_bench buffers.cpp library.cpp main.cpp rivals.cpp session.cpp
  single_calls.cpp suites.cpp table.cpp trial.cpp typed.cpp work_cases.cpp
  jobs/frame_buffers.cpp jobs/frame_passes.cpp jobs/vertex_buffers.cpp jobs/vertex_passes.cpp
  scenarios/buffers.cpp scenarios/calls.cpp)
target_include_directories(mulcast_bench PRIVATE ${generated})
target_link_libraries(mulcast_bench PRIVATE
  mulcast_internal benchmark::benchmark Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(mulcast_bench PRIVATE
  MULCAST_BENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  MULCAST_BENCH_PROCESSOR="${processor}")
# Only these files hold loops that are timed; the rest compiles faster at -O1.
target_compile_options(mulcast_bench PRIVATE -O1)
set_source_files_properties(library.cpp rivals.cpp single_calls.cpp typed.cpp
  jobs/frame_passes.cpp jobs/vertex_passes.cpp scenarios/calls.cpp PROPERTIES COMPILE_OPTIONS -O3)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  set(groups portable v3 native)
  set(portable_flags -march=x86-64-v2)
  set(v3_flags -march=x86-64-v3)
  set(native_flags -march=native)
  # With AVX-512, Clang would gather and scatter strided values, at up to three times the cost.
  set(clang_job_flags -mno-gather -mno-scatter)
else()
  set(groups portable native)
  if(NOT CMAKE_CROSSCOMPILING)
    set(native_flags -mcpu=native)
  endif()
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(compiler gcc)
  set(other_compiler clang)
  find_program(MULCAST_BENCH_OTHER_COMPILER NAMES clang++-22)
else()
  set(compiler clang)
  set(other_compiler gcc)
  find_program(MULCAST_BENCH_OTHER_COMPILER NAMES g++)
endif()

set(job_peer_sources glm.cpp module.cpp plain.cpp sse.cpp)
list(TRANSFORM job_peer_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/jobs/peers/)
if(MULCAST_BENCH_GLM_DIR)
  set(job_flags -DMULCAST_BENCH_GLM -idirafter${MULCAST_BENCH_GLM_DIR})
endif()

# CMake has one C++ compiler, so the other one's modules are made by commands of our own.
function(mulcast_add_other_module target module)
  foreach(source IN LISTS job_peer_sources)
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}_${stem}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${MULCAST_BENCH_OTHER_COMPILER} -std=c++23 -fPIC -w
        ${peer_flags} ${ARGN} -I${PROJECT_SOURCE_DIR} -I${generated}
        -MD -MF ${object}.d -c ${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()
  add_custom_command(OUTPUT ${module} DEPENDS ${objects} VERBATIM
    COMMAND ${MULCAST_BENCH_OTHER_COMPILER} -shared ${objects} -o ${module})
  add_custom_target(${target} DEPENDS ${module})
endfunction()

# The benchmark loads each module by its path, which it finds in builds.hpp.
add_custom_target(mulcast_bench_peers)
add_dependencies(mulcast_bench mulcast_bench_peers)
macro(mulcast_list_build list target path)
  add_dependencies(mulcast_bench_peers ${target})
  string(APPEND ${list} "\n    {\"${group}\", \"${path}\"},")
endmacro()

foreach(group IN LISTS groups)
  set(target mulcast_peers_${group})
  add_library(${target} MODULE)
  target_link_libraries(${target} PRIVATE mulcast_peer_sources)
  target_compile_options(${target} PRIVATE ${${group}_flags})
  if(group STREQUAL "v3")
    target_compile_definitions(${target} PRIVATE MULCAST_BENCH_PER_ISA_ONLY)
  endif()
  mulcast_list_build(work_builds ${target} $<TARGET_FILE:${target}>)

  if(NOT group STREQUAL "v3")
    set(target mulcast_scenario_peers_${group})
    add_library(${target} MODULE scenarios/loops.cpp)
    target_link_libraries(${target} PRIVATE mulcast_peer_flags)
    target_compile_options(${target} PRIVATE ${${group}_flags})
    mulcast_list_build(scenario_builds ${target} $<TARGET_FILE:${target}>)
  endif()

  set(target mulcast_job_peers_${group})
  add_library(${target} MODULE ${job_peer_sources})
  target_link_libraries(${target} PRIVATE mulcast_peer_flags)
  target_compile_options(${target} PRIVATE ${${group}_flags} ${job_flags} ${${compiler}_job_flags})
  mulcast_list_build(job_builds ${target} $<TARGET_FILE:${target}>)

  if(MULCAST_BENCH_OTHER_COMPILER AND NOT CMAKE_CROSSCOMPILING)
    set(target ${target}_${other_compiler})
    set(module ${CMAKE_CURRENT_BINARY_DIR}/lib${target}.so)
    mulcast_add_other_module(${target} ${module}
      ${${group}_flags} ${job_flags} ${${other_compiler}_job_flags})
    mulcast_list_build(job_builds ${target} ${module})
  endif()
endforeach()

find_path(MULCAST_BENCH_OPENCV_DIR opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(MULCAST_BENCH_OPENCV opencv_core)
if(MULCAST_BENCH_OPENCV_DIR AND MULCAST_BENCH_OPENCV)
  set(group opencv)
  set(target mulcast_peers_opencv)
  add_library(${target} MODULE peers/opencv.cpp)
  target_include_directories(${target} SYSTEM PRIVATE ${MULCAST_BENCH_OPENCV_DIR})
  target_compile_definitions(${target} PRIVATE MULCAST_BENCH_OPENCV)
  target_link_libraries(${target} PRIVATE mulcast_peer_flags ${MULCAST_BENCH_OPENCV})
  mulcast_list_build(work_builds ${target} $<TARGET_FILE:${target}>)
endif()

# ISPC joins the native peers. `name`.cpp calls what `source` exports.
function(mulcast_add_ispc target name source)
  set(directory ${CMAKE_CURRENT_SOURCE_DIR}/ispc)
  add_custom_command(OUTPUT ispc_${name}.o DEPENDS ${source} ${directory}/vertex.isph VERBATIM
    COMMAND ${MULCAST_BENCH_ISPC} -O3 --target=host --pic --wno-perf -I${directory} ${source}
      -o ispc_${name}.o)
  target_sources(${target} PRIVATE ispc/${name}.cpp ispc_${name}.o)
  target_compile_definitions(${target} PRIVATE MULCAST_BENCH_ISPC)
endfunction()

find_program(MULCAST_BENCH_ISPC ispc)
if(MULCAST_BENCH_ISPC AND NOT CMAKE_CROSSCOMPILING)
  set(source ${generated}/vertices.ispc)
  add_executable(mulcast_write_vertices ispc/write_vertices.cpp)
  target_link_libraries(mulcast_write_vertices PRIVATE mulcast_peer_flags)
  add_custom_command(OUTPUT ${source} DEPENDS mulcast_write_vertices VERBATIM
    COMMAND mulcast_write_vertices ${source})
  mulcast_add_ispc(mulcast_job_peers_native vertices ${source})
  mulcast_add_ispc(mulcast_peers_native products ${CMAKE_CURRENT_SOURCE_DIR}/ispc/products.ispc)
endif()

configure_file(builds.hpp.in builds.hpp.in @ONLY)
file(GENERATE OUTPUT ${generated}/bench/builds.hpp INPUT ${CMAKE_CURRENT_BINARY_DIR}/builds.hpp.in)
