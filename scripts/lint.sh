#!/usr/bin/env bash
# Checks the format and runs the static checks of every language. clang-tidy sees what the build is configured
# to compile, so run scripts/test.sh first.
# Usage: scripts/lint.sh
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"

# files PATTERN...: the project's files, separated by NULs.
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

# What the build hands to the C++ compiler. Most of those files include several sources.
compiled() { sed -nE 's/^ *"file": "(.*\.c(pp|xx))",?$/\1/p' "$build/compile_commands.json" | sort -u | tr '\n' '\0'; }

status=0
check() {
  say "checking: $1"
  xargs -0 -r "${@:2}" || status=1
}

check clang-format clang-format --dry-run --Werror < <(files '*.cpp' '*.hpp' '*.cu' '*.cuh')
# Debian's fmt lets this pass; conda's does not.
say "checking: that files with fmt::join include fmt/ranges.h"
if files '*.cpp' '*.hpp' | xargs -0 grep -lZ fmt::join | xargs -0 -r grep -L fmt/ranges.h | grep .; then status=1; fi
say "checking: the direction of includes"
python3 scripts/check_includes.py || status=1
check shellcheck shellcheck -x < <(files '*.sh' '*.pbs' '*.sbatch' .ci/run)
check "ruff format" ruff format --check < <(files '*.py' '*.pyi')
check ruff ruff check < <(files '*.py' '*.pyi')
check mypy mypy < <(files '*.py' '*.pyi' ':!tests')
check clang-tidy -n 1 -P "$(nproc)" clang-tidy --quiet --config-file=.clang-tidy -p "$build" --extra-arg=-w \
  < <(compiled)
exit $status
