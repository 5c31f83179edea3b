#!/usr/bin/env bash
# Builds the fuzzers with Clang, ASan and UBSan, and runs each for a while. What they learn and what they find
# stays in build-fuzz/findings.
# Usage: scripts/fuzz.sh [SECONDS [NAME...]]     by default 600 seconds each, and every target in tests/fuzz
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

seconds=${1:-600}
names=("${@:2}")
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { say "error: '$seconds' is not a number of seconds" && exit 2; }
((${#names[@]} > 0)) || mapfile -t names < <(basename -s .cpp "$root"/tests/fuzz/*.cpp)

mapfile -t missing < <(missing_for_build && missing_for_tests)
has_command clang++ || missing+=(clang libclang-rt-dev libomp-dev)
provide "${missing[@]}"
build=$build-fuzz
configure -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None -DATOLL_CUDA=OFF -DATOLL_TESTS=ON -DATOLL_FUZZ=ON

build=$(realpath "$build")
cd "$root"
status=0
for name in "${names[@]}"; do
  compile "fuzz_$name"
  findings=$build/findings/$name
  mkdir -p "$findings"
  if "$build/fuzz_$name" -max_total_time="$seconds" -timeout=25 -close_fd_mask=3 \
    -artifact_prefix="$findings-" "$findings" "tests/fuzz/corpus/$name" 2>"$findings.log"; then
    echo "$name: $(tail -n 1 "$findings.log")"
  else
    echo "$name: FAILED; see $findings.log"
    status=1
  fi
done
exit $status
