#!/usr/bin/env bash
# Reruns every benchmark and prints its table. Needs a GPU, an idle machine, and an hour or two.
# Usage: [GA_EAX=PROGRAM] [LKH=PROGRAM] [RANKLIB=JAR] [LIGHTGBM=1] bench/all.sh TSPLIB [FOLDS...]
# TSPLIB is a folder of instances with optima.tsv. Each FOLDS is a ranking set, as bench/rank/quality.py takes it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"
tsplib=${1:?name the folder of TSPLIB instances}
shift

"$root/scripts/build.sh"
"$build/tour_bench"
"$root/bench/tsp/tours.py" "$tsplib" --atoll "$build/atoll" --results "runs/bench-$(date +%F-%H%M%S)" \
  --jobs "$((($(nproc) + 1) / 2))" ${GA_EAX:+--ga-eax "$GA_EAX"} ${LKH:+--lkh "$LKH"}
"$root/bench/cluster/scaling.py" "$tsplib" --atoll "$build/atoll"
"$build/rank_bench"
"$root/bench/rank/generations.py" --atoll "$build/atoll"
if (($# > 0)); then
  "$root/bench/rank/quality.py" "$@" --atoll "$build/atoll" ${RANKLIB:+--ranklib "$RANKLIB"} ${LIGHTGBM:+--lightgbm}
fi
