# Each file is compiled once, and must give exactly the errors that its comments expect.
if(CMAKE_CROSSCOMPILING OR MSVC)
  return()
endif()

foreach(name single batch)
  add_test(NAME compile_errors_${name}
           COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
                   -DINCLUDE=${PROJECT_SOURCE_DIR}/include
                   -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
  set_tests_properties(compile_errors_${name} PROPERTIES LABELS compile ENVIRONMENT LC_ALL=C)
  if(CMAKE_OSX_SYSROOT)
    # Called by its own path, Xcode's compiler finds no standard header without this.
    set_property(TEST compile_errors_${name} APPEND PROPERTY ENVIRONMENT
                 SDKROOT=${CMAKE_OSX_SYSROOT})
  endif()
endforeach()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_test(NAME compile_errors_dangling
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++23 -fsyntax-only -Xclang -verify -DMAKE_MISTAKES
                   -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/dangling.cpp)
  set_tests_properties(compile_errors_dangling PROPERTIES LABELS compile)
endif()
