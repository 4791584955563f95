name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  debian:
    runs-on: ubuntu-26.04
    container:
      image: debian:12
      # TSan switches address randomization off, which the default profile forbids.
      options: --security-opt seccomp=unconfined
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git libc6-dev
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Install GCC 16 and CMake 4.4, which Debian 12 lacks
        run: |
          .github/install-toolchain /opt/toolchain
          echo /opt/toolchain/bin >>"$GITHUB_PATH"
      - name: Make the dynamic loader and Clang 22 use that GCC's libstdc++
        run: |
          echo /opt/toolchain/gcc/lib >/etc/ld.so.conf.d/00-toolchain.conf
          ldconfig
          mkdir -p /usr/lib/llvm-22/bin
          echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")" \
            >/usr/lib/llvm-22/bin/x86_64-pc-linux-gnu.cfg
      - run: .ci/run

  # No library is installed on these, so they also try the fetching of dependencies.
  native:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, runner: windows-2025 }
          - { name: Apple Arm, runner: macos-26 }
          - name: Linux Arm
            runner: ubuntu-26.04-arm
            # This image's GCC is version 15.
            options: -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
    steps:
      - uses: actions/checkout@v7
      - run: cmake -S . -B build ${{ matrix.options }}
      - run: cmake --build build --config Release --parallel 3
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error
