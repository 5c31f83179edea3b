#!/usr/bin/env python3
"""Prints the speed of whole ranking runs on synthetic data in the shapes of two public sets.

Every row of the shape is trained on, with NDCG@10; a thousand more queries validate.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import ATOLL, Record, print_table

VALIDATION_QUERIES = 1000


def generate(atoll: Path, path: Path, *options: object) -> None:
    with path.open("wb") as file:
        subprocess.run([str(word) for word in (atoll, "generate", *options)], stdout=file, check=True)


def peak_bytes_of(command: list[str]) -> int:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(messages)
    return usage.ru_maxrss * 1024


def measure(atoll: Path, folder: Path, setting: str) -> list[object]:
    device, population, generations = setting.split(":")
    keys = [f"device={device}", f"ga.population={population}", f"stop.generations={generations}"]
    run = folder / "run"
    data = [f"{folder}/train", f"rank.valid={folder}/valid"]
    peak = peak_bytes_of([str(atoll), "rank", *data, *keys, f"output={run}", "--overwrite"])

    record = Record.read(run)
    result = record.result
    features = len(json.loads((run / "model.json").read_text())["features"])
    dense = 4 * features * sum(part["rows"] for part in result["data"].values())
    return [
        "GPU" if device == "gpu" else f"{result['threads']} cores",
        result["population"],
        1 / record.pace(),
        result["population"] / record.pace(),
        *record.phases("breed", "transfer", "evaluate"),
        result["timing"]["load"],
        peak / dense,
    ]


def rows_of(atoll: Path, shape: str, settings: list[str]) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        generate(atoll, folder / "train", "--shape", shape)
        generate(atoll, folder / "valid", "--shape", shape, "--queries", VALIDATION_QUERIES, "--seed", 2)
        for setting in settings:
            yield [shape, *measure(atoll, folder, setting)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--shapes", nargs="+", default=["yahoo", "web30k"])
    parser.add_argument(
        "--runs",
        nargs="+",
        default=["gpu:auto:300", "gpu:16384:75", "cpu:auto:10", "cpu:4096:1"],
        metavar="DEVICE:POPULATION:GENERATIONS",
    )
    options = parser.parse_args()

    print_table(
        "Whole generations of ranking; phases in ms",
        "Shape | Device | Population | Generations/s | Candidates/s | Breed | Transfer | Evaluate"
        " | Start-up, s | Peak memory",
        (row for shape in options.shapes for row in rows_of(options.atoll, shape, options.runs)),
    )


if __name__ == "__main__":
    main()
