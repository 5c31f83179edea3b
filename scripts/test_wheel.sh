#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh virtual environment, and tests it there.
# Usage: scripts/test_wheel.sh [CMAKE_OPTION...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

"$root/scripts/wheel.sh" "$@"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"${PYTHON:-python3}" -m venv venv
export PATH=$scratch/venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet --no-index --no-deps --find-links "$root/dist" atoll-solver
pip install --quiet mpi4py numpy pandas pyarrow pytest scikit-learn scipy
pytest "$root/tests/python"
