# What the cross toolchains share: Clang 22 and LLD for `target_triple`. The scripts install the C and
# C++ runtime into build/conda/`target_name`, and the other libraries into build/debian/`target_name`.
cmake_path(SET build_directory NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build)
set(conda_prefix ${build_directory}/conda/${target_name})
set(debian_prefix ${build_directory}/debian/${target_name}/usr)

set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_C_COMPILER_TARGET ${target_triple})
set(CMAKE_CXX_COMPILER_TARGET ${target_triple})
set(CMAKE_LINKER_TYPE LLD)

file(GLOB gcc_directory ${conda_prefix}/lib/gcc/${target_triple}/*)
if(NOT gcc_directory)
  message(FATAL_ERROR "${conda_prefix} has no libstdc++ for ${target_triple}. "
    "`.ci/run aarch64` and `scripts/check-all mingw` install it.")
endif()

# Debian's CMake package for doctest names /usr/include, wherever it is unpacked.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${debian_prefix}/include)

# Programs come from the host, and everything else from the sysroot or CMAKE_FIND_ROOT_PATH.
set(CMAKE_FIND_ROOT_PATH ${debian_prefix})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
