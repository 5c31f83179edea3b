#!/usr/bin/env python3
"""Prints the speed of whole ranking runs on synthetic data in the shapes of two public sets.

Every row of the shape is trained on, with NDCG@10; a thousand more queries validate.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PHASES = ("breed", "transfer", "evaluate")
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


def measure(atoll: Path, folder: Path, setting: str) -> list[str]:
    device, population, generations = setting.split(":")
    keys = [f"device={device}", f"ga.population={population}", f"stop.generations={generations}"]
    run = folder / "run"
    data = [f"{folder}/train", f"rank.valid={folder}/valid"]
    peak = peak_bytes_of([str(atoll), "rank", *data, *keys, f"output={run}", "--overwrite"])

    result = json.loads((run / "result.json").read_text())
    first, *_, last = csv.DictReader((run / "history.csv").read_text().splitlines())
    rate = result["generations"] / (float(last["seconds"]) - float(first["seconds"]))
    features = len(json.loads((run / "model.json").read_text())["features"])
    dense = 4 * features * sum(part["rows"] for part in result["data"].values())
    return [
        "GPU" if device == "gpu" else f"{result['threads']} cores",
        f"{result['population']:,}",
        f"{rate:.1f}",
        f"{rate * result['population']:,.0f}",
        *(f"{1000 * result['timing'][phase] / result['generations']:.2f}" for phase in PHASES),
        f"{result['timing']['load']:.1f}",
        f"{peak / dense:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--atoll", type=Path, default=ROOT / "build/atoll")
    parser.add_argument("--shapes", nargs="+", default=["yahoo", "web30k"])
    parser.add_argument(
        "--runs",
        nargs="+",
        default=["gpu:auto:300", "gpu:16384:75", "cpu:auto:10", "cpu:4096:1"],
        metavar="DEVICE:POPULATION:GENERATIONS",
    )
    options = parser.parse_args()

    columns = ["Shape", "Device", "Population", "Generations/s", "Candidates/s"]
    columns += [f"{phase.capitalize()}, ms" for phase in PHASES] + ["Load, s", "Peak memory / data"]
    print(f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
    for shape in options.shapes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            generate(options.atoll, folder / "train", "--shape", shape)
            generate(
                options.atoll,
                folder / "valid",
                "--shape",
                shape,
                "--queries",
                VALIDATION_QUERIES,
                "--seed",
                2,
            )
            for setting in options.runs:
                print(f"| {shape} | {' | '.join(measure(options.atoll, folder, setting))} |", flush=True)


if __name__ == "__main__":
    main()
