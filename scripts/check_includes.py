"""Checks that includes follow the layers of docs/architecture.md.

Usage: check_includes.py [ROOT]. Prints each include that does not, and then exits with 1.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder of src may include itself and the rows above its own.
LAYERS = [
    ["support"],
    ["io"],
    ["cluster"],
    ["engine"],
    ["tsp", "rank", "custom"],
    ["api"],
    ["config"],
    ["report"],
    ["run"],
    ["cli"],
]
DEPTH = {folder: depth for depth, row in enumerate(LAYERS) for folder in row}
SOURCE_SUFFIXES = {".cpp", ".hpp", ".cu", ".cuh"}
INCLUDE = re.compile(r'\s*#\s*include\s*(<mpi\.h>|"[^"]+")')


def is_allowed(source: Path, included: str) -> bool:
    """`source` is relative to the root, and `included` is spelt as after #include."""
    tree, folder = source.parts[:2]
    if included == "<mpi.h>":
        return (tree, folder) == ("src", "cluster")
    first, *rest = included.strip('"').split("/")
    if not rest:  # a file that the build generates
        return not (included.strip('"').endswith(tuple(SOURCE_SUFFIXES)))
    if ".." in rest:
        return False
    if first == "kernels":
        return rest[0] in ("common", folder)
    if tree == "kernels" or folder not in DEPTH:
        return False
    if first == "include":
        return folder == "cli"
    return first == folder or DEPTH.get(first, len(LAYERS)) < DEPTH[folder]


def violations(root: Path) -> Iterator[str]:
    for path in sorted([*root.glob("src/**/*"), *root.glob("kernels/**/*")]):
        if path.suffix not in SOURCE_SUFFIXES:
            continue
        source = path.relative_to(root)
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            include = INCLUDE.match(line)
            if include and not is_allowed(source, include[1]):
                yield f"{source}:{number}: this folder may not include {include[1]}"


def main() -> int:
    found = list(violations(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]))
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
