#!/usr/bin/env bash
# Builds a Python wheel in dist/ that needs only NumPy. It holds its libraries and the `atoll` command, and runs
# with or without an NVIDIA driver. PYTHON names the interpreter that it is for.
# Usage: scripts/wheel.sh [CMAKE_OPTION...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

python=${PYTHON:-python3}
mapfile -t missing < <(missing_for_build | grep -v mpi; missing_for_python "$python")
provide "${missing[@]}"
find_cuda

# The tools and the build are kept, so that a second wheel compiles only what has changed.
tools=$build-wheel-tools
"$python" -m venv --upgrade "$tools"
export CXX=${CXX:-c++} PATH=$tools/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet 'nanobind >=3.1, <4' 'scikit-build-core >=1.2' auditwheel patchelf

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
CMAKE_ARGS=$* pip wheel --no-deps --no-build-isolation --config-settings "build-dir=$build-wheel" \
  --wheel-dir "$scratch" "$root"
rm -f "$root"/dist/atoll_solver-*"$(python -c 'import sys; print("-cp%d%d-" % sys.version_info[:2])')"*.whl
auditwheel repair --wheel-dir "$root/dist" "$scratch"/*.whl
