# Windows with MinGW-w64. Programs are linked statically and run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(target_triple x86_64-w64-mingw32)
set(target_name mingw)
include(${CMAKE_CURRENT_LIST_DIR}/clang_cross.cmake)

set(CMAKE_SYSROOT ${conda_prefix}/${target_triple}/sysroot/usr)
# Clang's MinGW driver looks for libstdc++ only inside the sysroot.
list(PREPEND CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES
  ${gcc_directory}/include/c++ ${gcc_directory}/include/c++/${target_triple})
# GCC built that libstdc++, and emulates thread-local storage on Windows.
set(CMAKE_CXX_FLAGS_INIT -femulated-tls)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -pthread -L\"${gcc_directory}\"")
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
