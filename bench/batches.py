#!/usr/bin/env python3
"""Times `atoll batch` on files of instances, and counts the tours that reach a known length.

A FILE may be followed by a colon and a file of optimal lengths, one a line, for its first instances. Without
one, the file's own reference tours serve, if it has any.
"""

import argparse
import csv
import json
import tempfile
import time
from pathlib import Path

from common import ATOLL, launcher, output_of, print_table

EQUAL_WITHIN = 1e-6


def measure(atoll: Path, source: str, ranks: int, settings: list[str]) -> list[object]:
    file, _, optima = source.partition(":")
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        output_of(*launcher(ranks), atoll, "batch", file, *settings, f"output={folder}")
        wall = time.monotonic() - began
        result = json.loads(Path(folder, "result.json").read_text())
        with open(Path(folder, "lengths.csv")) as table:
            rows = list(csv.DictReader(table))
    known = (
        Path(optima).read_text().split()
        if optima
        else [row["reference"] for row in rows if "reference" in row]
    )
    pairs = list(zip(rows, known, strict=False))
    reached = sum(float(row["length"]) <= float(best) * (1 + EQUAL_WITHIN) for row, best in pairs)
    quality = f"{reached:,} of {len(pairs):,}" if pairs else ""
    runs = result["runs"] / result["instances"]
    return [
        Path(file).name,
        result["instances"],
        result["seconds"],
        wall,
        runs,
        f"{result['best']:.6f}",
        quality,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE[:OPTIMA]")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--ranks", type=int, default=0)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    arguments = parser.parse_args()
    print_table(
        "Batches",
        "File | Instances | Seconds | With start-up and results | Runs each | Mean length | Reach the known",
        (measure(arguments.atoll, file, arguments.ranks, arguments.set) for file in arguments.files),
    )


if __name__ == "__main__":
    main()
