#!/usr/bin/env bash
# Sets up and builds if needed, then runs a config. A first build is for this machine's GPUs alone, or for none,
# which is quickest. A build that scripts/build.sh has made is kept.
# Usage: scripts/run.sh CONFIG [KEY=VALUE...] [--resume | --overwrite]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

mapfile -t missing < <(missing_for_build)
provide "${missing[@]}"
if [[ ! -e $build/CMakeCache.txt || -e $build/$local_mark ]]; then
  local_gpus=$(gpus_here)
  mkdir -p "$build"
  touch "$build/$local_mark"
fi
# shellcheck disable=SC2119 # the arguments are for atoll, not for CMake
configure
compile atoll
exec "$build/atoll" run "$@"
