# shellcheck shell=bash source-path=scripts/lib
# What .ci/run and scripts/check-all share. Each defines its stages as functions named
# run_NAME_stage.
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

cd "$root" || exit
check_cmake_version
export MULCAST_WERROR=ON

# Recorded results from other projects' test suites are kept beside the checkout, not in it.
if [[ -z ${MULCAST_CONFORMANCE_FILE-} && -f ../shared/conformance.tsv ]]; then
  MULCAST_CONFORMANCE_FILE=$(realpath ../shared/conformance.tsv)
  export MULCAST_CONFORMANCE_FILE
fi

# shellcheck disable=SC2034
clang_packages=(clang-22 libclang-rt-22-dev llvm-22 lld-22)

list_stages() {
  compgen -A function | sed -En 's/^run_(.+)_stage$/\1/p'
}

# run_stages JOB_COUNT CHAIN...: each CHAIN names stages that run in order, and JOB_COUNT chains run
# at once. All stages run whatever fails. Each one's output is printed whole, when it ends.
run_stages() {
  local job_count=$1 chain stage logs=$root/build/logs results
  shift
  # shellcheck disable=SC2048
  for stage in $*; do
    declare -F "run_${stage}_stage" >/dev/null ||
      exit_with_error "no stage '$stage'. The stages: $(list_stages | xargs)"
  done
  mkdir -p "$logs"
  results=$(mktemp)
  for chain; do
    while (($(jobs -pr | wc -l) >= job_count)); do wait -n || true; done
    for stage in $chain; do run_stage "$stage" "$logs/$stage.log" "$results"; done &
  done
  wait

  local passed total
  passed=$(grep -c ' passed ' "$results" || true)
  total=$(wc -w <<<"$*")
  cat "$results" && rm "$results"
  echo "stages: $passed passed, $((total - passed)) failed"
  ((passed == total))
}

# run_stage NAME LOG RESULTS
run_stage() {
  local start=$SECONDS outcome=passed
  echo "== $1: running, with its output in $2"
  # A job, because `set -e` is ignored inside a function whose status is being tested.
  "run_$1_stage" >"$2" 2>&1 &
  wait $! || outcome=FAILED
  flock "$3" cat "$2"
  printf '== %-12s %s in %d s\n' "$1" "$outcome" $((SECONDS - start)) | tee -a "$3"
}

# create_conda_environment NAME PACKAGE...: in build/conda/NAME, unless it exists.
create_conda_environment() {
  local prefix=$root/build/conda/$1
  [[ -e $prefix/complete ]] && return
  command -v micromamba >/dev/null ||
    exit_with_error "this stage needs micromamba, to install ${*:2} from conda-forge"
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "${@:2}"
  touch "$prefix/complete"
}

host_has_avx512() {
  grep -qw avx512vl /proc/cpuinfo
}

# run_with_avx512 PROGRAM [ARGUMENT...]: natively if this CPU can, else emulated.
run_with_avx512() {
  if host_has_avx512; then "$@"; else scripts/bochs "$@"; fi
}

# check_hash ISA COMMAND...: the hash program succeeds, and the best ISA that it ran is ISA.
check_hash() {
  local output status=0
  output=$("${@:2}") || status=$?
  printf '%s\n' "${*:2}" "$output"
  ((status == 0)) || exit_with_error "the hash program ended with status $status"
  [[ $(tail -n 1 <<<"$output") == "$1 "* ]] || exit_with_error "the best ISA should be $1"
}

# check_build PRESET: each x86 CPU takes the best kernels it can run, for the same bits.
check_build() {
  install_packages qemu-user
  build_preset "$1" mulcast_hash
  local hash=build/$1/bin/mulcast_hash without_aes=sse
  # Highway's test for SSE4 demands AES, and the portable path has no other.
  [[ $1 == portable ]] && without_aes=scalar
  check_hash scalar qemu-x86_64 -cpu qemu64 "$hash"
  check_hash $without_aes qemu-x86_64 -cpu Nehalem "$hash"
  check_hash sse qemu-x86_64 -cpu Westmere "$hash"
  check_hash sse qemu-x86_64 -cpu SandyBridge,check=off "$hash" # AVX, but no AVX2
  check_hash avx2 qemu-x86_64 -cpu Haswell,check=off "$hash"
  check_hash avx512 run_with_avx512 "$hash"
}

# Kernels that cannot run here would only cost compile time.
configure_asan() {
  configure_preset asan -DMULCAST_WITH_AVX512="$(host_has_avx512 && echo ON || echo OFF)"
}

# run_fuzzer SECONDS FUZZER: from its seeds and from the corpus of earlier runs in build/asan.
run_fuzzer() {
  local name=${2%_fuzzer} arguments=()
  local corpus=build/asan/corpus/$name
  mkdir -p "$corpus"
  [[ -d tests/fuzz/seeds/$name ]] && arguments+=("tests/fuzz/seeds/$name")
  [[ -f tests/fuzz/$name.dict ]] && arguments+=("-dict=tests/fuzz/$name.dict")
  # A scene takes few bytes, and every one of them counts from the start.
  [[ $name == views ]] && arguments+=(-max_len=256 -len_control=0)
  "build/asan/bin/$2" -max_total_time="$1" -rss_limit_mb=1024 -verbosity=0 -print_funcs=0 \
    -print_final_stats=1 -artifact_prefix="$corpus-" "$corpus" "${arguments[@]}"
}

list_fuzzers() {
  basename --suffix .cpp tests/fuzz/*_fuzzer.cpp
}
