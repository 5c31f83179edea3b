#!/usr/bin/env bash
# Reruns every benchmark and prints its table. Needs a GPU, an idle machine, matplotlib, and a quarter of an hour.
# Usage: [VARIABLE=VALUE...] bench/all.sh TSPLIB [FOLDS...]
#   TSPLIB        a folder of instances with optima.tsv
#   FOLDS         a ranking set, as bench/rank_quality.py takes it
#   FORMULA       a config with a formula to tune
#   GA_EAX, LKH   the peers' programs; RANKLIB, its jar; LIGHTGBM=1, to import it
#   CHECKER       a script that measures each tour again, as bench/tours.py takes it
#   PREBUILT=1    use the build as it is, as on a compute node without the libraries
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"
tsplib=${1:?name the folder of TSPLIB instances}
shift

if [[ -z ${PREBUILT:-} ]]; then
  mapfile -t missing < <(missing_for_build && missing_for_benchmarks)
  provide "${missing[@]}"
  configure -DATOLL_CUDA=ON -DATOLL_BENCHMARKS=ON
  compile atoll rank_bench tour_bench
fi

measure() { "$root/bench/$1" "${@:2}" --atoll "$build/atoll"; }

measure scaling.py "$tsplib"
measure lattices.py
measure bounds.py "$tsplib" --set threads=2
"$build/tour_bench"
"$build/rank_bench"
measure rank_generations.py
measure formulas.py "${FORMULA:-$root/configs/formula.toml}"
if (($# > 0)); then
  measure rank_quality.py "$@" --set threads=1 device=cpu ${RANKLIB:+--ranklib "$RANKLIB"} ${LIGHTGBM:+--lightgbm}
  measure rank_quality.py "$@" --set device=gpu
fi

measure tours.py "$tsplib" --results "runs/bench-$(date +%F-%H%M%S)" --jobs "$((($(nproc) * 3 + 3) / 4))" \
  ${GA_EAX:+--ga-eax "$GA_EAX"} ${LKH:+--lkh "$LKH"} ${CHECKER:+--checker "$CHECKER"}
