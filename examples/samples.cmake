# Builds the ```cpp and ```c samples of README.md and docs/.
#
# A sample with a main function is a program, and runs as a test. That test expects the text that
# follows "// prints ", if any. The other samples of a page are file-scope code, and are compiled
# together. If checks/PAGE.cpp exists, it includes them as "PAGE.inc", calls each function and checks
# its results. All but the programs that include mulcast themselves come after the lines below.
set(cpp_prelude [[
#include <mulcast/mulcast.hpp>
#include <array>
#include <cstdint>
#include <iostream>
#include <span>
#include <vector>
namespace mc = mulcast;
]])
set(c_prelude "#include <mulcast/mulcast.h>\n")

set(generated ${PROJECT_BINARY_DIR}/samples)

# It rewrites no file that is up to date.
function(write_sample file code)
  file(WRITE ${generated}/${file}.new "${code}")
  file(COPY_FILE ${generated}/${file}.new ${generated}/${file} ONLY_IF_DIFFERENT)
endfunction()

# Adds the file `source` to the program `name`.
function(add_sample_source name source)
  if(NOT TARGET ${name})
    add_example(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${generated})
    foreach(package XSIMD GLM EIGEN)
      if(MULCAST_${package}_DIR)
        target_include_directories(${name} SYSTEM PRIVATE ${MULCAST_${package}_DIR})
        target_compile_definitions(${name} PRIVATE SAMPLES_HAVE_${package})
      endif()
    endforeach()
  endif()
  target_sources(${name} PRIVATE ${source})
endfunction()

function(add_sample_code name language code)
  write_sample(${name}.${language} "${code}")
  add_sample_source(${name} ${generated}/${name}.${language})
endfunction()

function(add_samples page)
  cmake_path(GET page STEM stem)
  string(TOLOWER sample_${stem} name)
  file(READ ${page} rest)
  string(REPLACE "\r" "" rest "${rest}")
  set(line 1)

  while(rest MATCHES "\n```(cpp|c)\n")
    set(language ${CMAKE_MATCH_1})
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" fence_length)
    math(EXPR start "${start} + ${fence_length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} code)

    # Errors point into the page.
    string(REGEX REPLACE "[^\n]+" "" line_ends "${before}")
    string(LENGTH "${line_ends}" lines)
    math(EXPR line "${line} + ${lines}")
    set(code "#line ${line} \"${page}\"\n${code}")

    set(package "")
    if(code MATCHES "<mulcast/(xsimd|glm|eigen).hpp>")
      string(TOUPPER ${CMAKE_MATCH_1} package)
    endif()
    if(package AND NOT MULCAST_${package}_DIR)
      message(STATUS "mulcast: a sample of ${stem}.md is left out; it needs ${package}")
    elseif(code MATCHES "int main\\(")
      if(NOT code MATCHES "#include <mulcast/")
        string(PREPEND code "${${language}_prelude}")
      endif()
      add_sample_code(${name}_${line} ${language} "${code}")
      test_example(${name}_${line})
      if(BUILD_TESTING AND code MATCHES "// prints ([^\n]+)")
        set_tests_properties(${name}_${line} PROPERTIES PASS_REGULAR_EXPRESSION "${CMAKE_MATCH_1}")
      endif()
    else()
      string(APPEND ${language}_samples "${code}")
    endif()
  endwhile()

  set(checks ${CMAKE_CURRENT_SOURCE_DIR}/checks/${stem}.cpp)
  if(EXISTS ${checks})
    write_sample(${stem}.inc "${cpp_prelude}${cpp_samples}")
    add_sample_source(${name} ${checks})
    test_example(${name})
  elseif(cpp_samples OR c_samples)
    add_sample_code(${name} cpp "${cpp_prelude}${cpp_samples}int main() {}\n")
  endif()
  if(c_samples)
    add_sample_code(${name} c "${c_prelude}${c_samples}")
  endif()
endfunction()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  add_samples(${page})
endforeach()
