# shellcheck shell=bash
# What every script shares: installing packages, and building a preset of CMakePresets.json.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

: "${CMAKE_BUILD_PARALLEL_LEVEL:=$(getconf _NPROCESSORS_ONLN)}"
export CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL=$CMAKE_BUILD_PARALLEL_LEVEL

exit_with_error() {
  echo "error: $*" >&2
  exit 1
}

# Makes CMake compile through ccache, if that is installed.
enable_ccache() {
  command -v ccache >/dev/null || return 0
  # With paths relative to the checkout, a clone in another directory shares the cache.
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  # Without these, ccache skips every source that uses a precompiled header.
  export CCACHE_SLOPPINESS=pch_defines,time_macros
}

# Exits unless CMake is new enough; cmake/requirements.cmake checks the compiler. Debian's versions
# of both are too old, so no script installs them.
check_cmake_version() {
  local required found
  required=$(sed -En 's/^cmake_minimum_required\(VERSION ([0-9.]+)\)/\1/p' "$root/CMakeLists.txt")
  command -v cmake >/dev/null ||
    exit_with_error "mulcast needs CMake $required or newer, and there is no cmake on the PATH"
  found=$(cmake --version | awk 'NR == 1 { print $3 }')
  printf '%s\n' "$required" "$found" | sort --check=quiet --version-sort ||
    exit_with_error "mulcast needs CMake $required or newer, but $(command -v cmake) is $found"
}

# Prints those of the Debian packages "$@" that are not installed. Without dpkg, it goes by the
# program or header that each one brings.
list_missing_packages() {
  local package
  for package; do
    if command -v dpkg-query >/dev/null; then
      [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>&1) == installed* ]]
    else
      case $package in
        ninja-build) command -v ninja ;;
        libhwy-dev) has_header hwy/highway.h ;;
        libtbb-dev) has_header oneapi/tbb/version.h ;;
        doctest-dev) has_header doctest/doctest.h ;;
        libbenchmark-dev) has_header benchmark/benchmark.h ;;
        libxsimd-dev) has_header xsimd/xsimd.hpp ;;
        libglm-dev) has_header glm/glm.hpp ;;
        libeigen3-dev) has_header eigen3/Eigen/Core ;;
        libcglm-dev) has_header cglm/cglm.h ;;
        libassimp-dev) has_header assimp/scene.h ;;
        libstb-dev) has_header stb/stb_image_write.h ;;
        *) command -v "$package" ;;
      esac >/dev/null
    fi || echo "$package"
  done
}

has_header() {
  "${CXX:-c++}" -std=c++23 -E -x c++ - <<<"#include <$1>" 2>/dev/null
}

# Installs those of the Debian packages "$@" that are missing. Without apt it names them, and leaves
# it to CMake to fetch or leave out a library.
install_packages() {
  local missing sudo=()
  mapfile -t missing < <(list_missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "These packages, by their Debian names, are missing: ${missing[*]}" >&2
    return 0
  fi
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  # One unreachable source need not stop the others; the install fails if it mattered.
  "${sudo[@]}" apt-get -qq update || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
    install --no-install-recommends "${missing[@]}" ||
    exit_with_error "could not install ${missing[*]}"
}

library_packages=(ninja-build git libhwy-dev libtbb-dev)
adapter_packages=(libxsimd-dev libglm-dev libeigen3-dev)
# shellcheck disable=SC2034
test_packages=("${library_packages[@]}" "${adapter_packages[@]}" doctest-dev libassimp-dev
  assimp-testmodels libstb-dev)
bench_packages=("${library_packages[@]}" "${adapter_packages[@]}" libbenchmark-dev libcglm-dev)

# configure_preset PRESET [CMAKE_ARGUMENT...], in build/PRESET.
configure_preset() {
  cmake -S "$root" --preset "$1" "${@:2}"
}

# compile_preset PRESET [TARGET...], once it is configured.
compile_preset() {
  cmake --build "$root/build/$1" --target "${2:-all}" "${@:3}" -- -k 0
}

# build_preset PRESET [TARGET...]
build_preset() {
  configure_preset "$1"
  compile_preset "$@"
}

# The benchmarks share the library of build/release with the tests, but need no test package.
build_benchmarks() {
  check_cmake_version
  install_packages "${bench_packages[@]}"
  configure_preset release -DMULCAST_BUILD_BENCHMARKS=ON -DBUILD_TESTING=OFF \
    -DMULCAST_BUILD_EXAMPLES=OFF
  compile_preset release
}

# run_tests PRESET [CTEST_ARGUMENT...]
run_tests() {
  ctest --test-dir "$root/build/$1" --output-on-failure --no-tests=error "${@:2}"
}

enable_ccache
