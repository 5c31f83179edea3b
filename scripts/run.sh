#!/usr/bin/env bash
# Sets up and builds if needed, then runs a config.
# Usage: scripts/run.sh CONFIG [KEY=VALUE...] [--resume | --overwrite]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

"$root/scripts/build.sh"
exec "$build/atoll" run "$@"
