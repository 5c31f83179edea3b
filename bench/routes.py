#!/usr/bin/env python3
"""Gaps above the best known costs of vehicle routing instances.

The folder has best.tsv, whose columns are a file, its rounding and that cost.
"""

import argparse
import csv
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import ATOLL, Record, output_of, print_table


def measure(arguments: argparse.Namespace, row: dict[str, str]) -> tuple[str, float, float, float, float]:
    file = arguments.folder / row["file"]
    with tempfile.TemporaryDirectory() as scratch:
        started = time.monotonic()
        output_of(
            arguments.atoll,
            "vrp",
            file,
            f"vrp.rounding={row['rounding']}",
            f"output={scratch}",
            *arguments.set,
        )
        seconds = time.monotonic() - started
        result = Record.read(Path(scratch)).result
        cost = result["best"]
        if arguments.checker and file.suffix != ".txt":
            cost = float(
                output_of("python3", arguments.checker, file, Path(scratch, "best.sol"), row["rounding"])
            )
    gap = 100 * (cost / float(row["best_known"]) - 1)
    return row["file"], cost, round(gap, 4), seconds, result["evaluations"] / result["seconds"] / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("pattern", help="a regular expression for the files")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--set", nargs="*", default=[], metavar="KEY=VALUE")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument(
        "--checker", type=Path, help="a script that prints the cost of INSTANCE SOLUTION ROUNDING"
    )
    arguments = parser.parse_args()
    with open(arguments.folder / "best.tsv") as table:
        rows = [
            row for row in csv.DictReader(table, delimiter="\t") if re.search(arguments.pattern, row["file"])
        ]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda row: measure(arguments, row), rows))
    gaps = [gap for _, _, gap, _, _ in results]
    reached = sum(gap <= 0 for gap in gaps)
    title = f"Mean gap {statistics.mean(gaps):.3f}%; {reached} of {len(gaps)} at the best known"
    print_table(title, "Instance | Cost | Gap, % | Wall seconds | Million iterations a second", results)


if __name__ == "__main__":
    main()
