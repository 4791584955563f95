# One libFuzzer program for each *_fuzzer.cpp.

# The fuzzers steer by the library's branches. The kernels have none that depend on the input text
# or the views, and would be slow to compile and to run with counters.
# The flag is the target's, since a source with flags of its own is left out of the unity build.
target_compile_options(mulcast PRIVATE -fsanitize=fuzzer-no-link)
set_property(SOURCE ${kernel_sources} TARGET_DIRECTORY mulcast
             APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
add_custom_target(mulcast_fuzzers)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE mulcast_internal)
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(mulcast_fuzzers ${name})
endforeach()
