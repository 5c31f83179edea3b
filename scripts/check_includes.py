"""Checks that the code keeps to the layers of docs/internals/architecture.md.

Usage: check_includes.py [ROOT]. Prints each line that does not, and then exits with 1.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each may include itself and those before it. Any other folder of src is a problem.
SHARED = ["support", "io", "cluster", "geo", "engine", "app"]
# The one header through which a problem sees the others' options.
ALL_OPTIONS = "all_options.hpp"
SOURCE_SUFFIXES = {".cpp", ".hpp", ".cu", ".cuh"}
INCLUDE = re.compile(r'\s*#\s*include\s*(<mpi\.h>|"[^"]+")')


def may_include_shared(folder: str, inner: list[str], layer: str, rest: list[str]) -> bool:
    """`inner` and `rest` are the two files' paths within their folders."""
    if folder not in SHARED:
        return layer != "app" or inner[0] == "app"
    if folder == layer == "engine" and len(rest) > 1:
        return rest[0] == inner[0]  # the core knows neither evolution nor tasks, nor they each other
    return SHARED.index(layer) <= SHARED.index(folder)


def is_allowed(source: Path, included: str) -> bool:
    """`source` is relative to the root, and `included` is spelt as after #include."""
    tree, folder, *inner = source.parts
    if included == "<mpi.h>":
        return (tree, folder) == ("src", "cluster")
    first, *rest = included.strip('"').split("/")
    is_problem = tree == "src" and folder not in SHARED
    if ".." in rest:
        return False
    if not inner:  # the list of problems, or of their options
        return folder != ALL_OPTIONS or first == "engine" or rest == ["options.hpp"]
    if not rest:
        return is_problem and first == ALL_OPTIONS
    if first == "kernels":
        return rest[0] in ("common", folder)
    if tree == "kernels":
        return False
    if first in SHARED:
        return may_include_shared(folder, inner, first, rest)
    if first == "include" or (first == folder and rest[0] == "app"):
        return is_problem and inner[0] == "app"
    return first == folder


def violations(root: Path) -> Iterator[str]:
    problems = [path.name for path in root.glob("src/*") if path.is_dir() and path.name not in SHARED]
    # A problem's namespace, a comparison with its name, or one of its keys in a string.
    names = "|".join(problems) or "(?!)"
    mention = re.compile(rf'\b({names})::|[=!]= "({names})"|^[^"]*"(?:[^"]*[ `])?({names})\.[a-z_]')
    for path in sorted([*root.glob("src/**/*"), *root.glob("kernels/**/*")]):
        if path.suffix not in SOURCE_SUFFIXES:
            continue
        source = path.relative_to(root)
        is_shared = source.parts[1] in [*SHARED, "common"]
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if (include := INCLUDE.match(line)) and not is_allowed(source, include[1]):
                yield f"{source}:{number}: this folder may not include {include[1]}"
            elif is_shared and (named := mention.search(line)):
                yield f"{source}:{number}: a shared layer may not name {next(filter(None, named.groups()))}"


def main() -> int:
    found = list(violations(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]))
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
