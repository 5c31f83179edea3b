#!/usr/bin/env bash
# Sets up what is missing and builds build/atoll and the library for every GPU generation, as a login node must.
# Usage: scripts/build.sh [CMAKE_OPTION...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

mapfile -t missing < <(missing_for_build)
provide "${missing[@]}"
configure "$@"
compile atoll
