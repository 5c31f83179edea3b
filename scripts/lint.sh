#!/usr/bin/env bash
# Checks the format and runs the static checks of every language. Needs a configured build.
# Usage: scripts/lint.sh
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"

# files PATTERN...: the project's files, separated by NULs.
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

# Leaves out what this build does not compile, such as the stand-ins for kernels.
compiled() {
  local file
  while IFS= read -rd '' file; do
    if grep -qF "/$file\"" "$build/compile_commands.json"; then printf '%s\0' "$file"; fi
  done
}

status=0
check() {
  say "checking: $1"
  xargs -0 -r "${@:2}" || status=1
}

check clang-format clang-format --dry-run --Werror < <(files '*.cpp' '*.hpp' '*.cu' '*.cuh')
# Debian's fmt lets this pass; conda's does not.
say "checking: that files with fmt::join include fmt/ranges.h"
if files '*.cpp' '*.hpp' | xargs -0 grep -lZ fmt::join | xargs -0 -r grep -L fmt/ranges.h | grep .; then status=1; fi
check shellcheck shellcheck -x < <(files '*.sh' '*.pbs' '*.sbatch' .ci/run)
check "ruff format" ruff format --check < <(files '*.py')
check ruff ruff check < <(files '*.py')
check mypy mypy < <(files '*.py' ':!tests')
check clang-tidy -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" --extra-arg=-w < <(files '*.cpp' | compiled)
exit $status
