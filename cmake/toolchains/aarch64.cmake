# Linux on 64-bit Arm. Programs run under QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(target_triple aarch64-conda-linux-gnu)
set(target_name aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/clang_cross.cmake)

set(CMAKE_SYSROOT ${conda_prefix}/${target_triple}/sysroot)
set(CMAKE_C_COMPILER_EXTERNAL_TOOLCHAIN ${conda_prefix})
set(CMAKE_CXX_COMPILER_EXTERNAL_TOOLCHAIN ${conda_prefix})
# Debian's multiarch directory has another triple than the compiler.
list(APPEND CMAKE_SYSTEM_PREFIX_PATH /lib/aarch64-linux-gnu/cmake)
set(CMAKE_BUILD_RPATH ${gcc_directory})
# A plain ARMv8.0 core: the default CPU spends most of its time on pointer authentication.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L ${CMAKE_SYSROOT})
