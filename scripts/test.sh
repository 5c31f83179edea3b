#!/usr/bin/env bash
# Sets up and builds if needed, then runs the unit tests and the tests of the installed and built programs.
# Usage: scripts/test.sh [CMAKE_OPTION...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

mapfile -t missing < <(missing_for_build && missing_for_tests)
provide "${missing[@]}"
configure -DATOLL_TESTS=ON -DATOLL_BENCHMARKS=ON "$@"
compile all

status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error --timeout 600 --parallel 2 || status=1
ATOLL_BUILD_DIR=$build "$(test_python)" -m pytest "$root/tests/cli" || status=1
exit $status
