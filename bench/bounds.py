#!/usr/bin/env python3
"""Times `atoll bound` on TSPLIB instances, and compares it with their published Held-Karp values."""

import argparse
import os
import time
from pathlib import Path

from common import ATOLL, output_of, print_table

# From the 8th DIMACS Implementation Challenge.
HELD_KARP = {
    "pr1002": 256_765.9,
    "pr2392": 373_489.7,
    "pcb3038": 136_587.5,
    "fnl4461": 181_568.8,
    "rl5915": 556_848.8,
    "usa13509": 19_851_463.8,
    "d18512": 642_116.8,
    "pla85900": 141_806_385.0,
}


def children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(atoll: Path, file: Path, settings: list[str]) -> list[object]:
    began, cpu_before = time.monotonic(), children_cpu_seconds()
    bound = int(output_of(atoll, "bound", file, *settings))
    seconds, cpu_seconds = time.monotonic() - began, children_cpu_seconds() - cpu_before
    published = HELD_KARP[file.stem]
    return [file.stem, bound, f"{published:,.1f}", f"{1 - bound / published:.4%}", seconds, cpu_seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="that holds the .tsp files")
    parser.add_argument("--instances", nargs="+", choices=HELD_KARP, default=list(HELD_KARP))
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    arguments = parser.parse_args()
    files = [arguments.folder / f"{name}.tsp" for name in arguments.instances]
    print_table(
        "Lower bounds",
        "Instance | Bound | Published | Below it by | Seconds | CPU seconds",
        (measure(arguments.atoll, file, arguments.set) for file in files),
    )


if __name__ == "__main__":
    main()
