#!/usr/bin/env python3
"""How promptly each kind of run ends, at its budget and on Ctrl-C. Times run from the program's start."""

import argparse
import random
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from common import ATOLL, output_of, print_table, write_fleet

BOUNDS = [f"rank.parameters.{name}.{end}" for name in "ab" for end in ("min=-3", "max=3")]
FORMULA = ["rank.model=formula", "rank.formula=f1 + a * f2 + exp(b * f3) * f4", *BOUNDS]
ENDLESS = "rank.patience=0"
RUNS = {
    "tour, 20,000 cities": ["tsp", "20000.txt"],
    "classic tour, 20,000 cities": ["tsp", "20000.txt", "ga.crossover=order"],
    "regions, 500,000 cities": ["tsp", "500000.txt"],
    "one-way matrix, 2,000 cities": ["tsp", "matrix.txt"],
    "batch, 20,000 of 100 cities": ["batch", "lines.txt"],
    "batch, 3 of 10,000 cities": ["batch", *["10000.txt"] * 3],
    "batch, 3 of 20,000 cities": ["batch", *["20000.txt"] * 3],
    "fleet, 1,000 customers": ["vrp", "1000.vrp"],
    "fleet, 500,000 customers": ["vrp", "500000.vrp"],
    "batch, 2,000 fleets of 100": ["batch", "fleets.txt"],
    "linear ranker, 200,000 rows": ["rank", "rows.txt", ENDLESS],
    "linear ranker, 5 folds": ["rank", "rows.txt", ENDLESS, "rank.folds=5"],
    "additive ranker, 5 folds": ["rank", "rows.txt", ENDLESS, "rank.model=additive", "rank.folds=5"],
    "formula, 5 folds": ["rank", "rows.txt", ENDLESS, *FORMULA, "rank.folds=5"],
    "fusion, 3 runs of 500,000 rows": ["fuse", "qrels", "a", "b", "c"],
    "fusion, 5 folds": ["fuse", "qrels", "a", "b", "c", "rank.folds=5"],
}


def write_inputs(atoll: Path, folder: Path) -> None:
    draw = random.Random(1)

    def write(name: str, rows: Iterable[Iterable[object]]) -> None:
        (folder / name).write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))

    def numbers(rows: int, columns: int) -> Iterable[list[int]]:
        return ([draw.randrange(1, 10**6) for _ in range(columns)] for _ in range(rows))

    for cities in 10_000, 20_000, 500_000:
        write(f"{cities}.txt", numbers(cities, 2))
    write("matrix.txt", numbers(2000, 2000))
    write("lines.txt", numbers(20_000, 200))
    write(
        "fleets.txt",
        (
            ["depots", *row[:2], "points", *row[2:], "demands", *[1] * 100, "capacity", 9]
            for row in numbers(2000, 202)
        ),
    )
    for customers in 1000, 500_000:
        write_fleet(folder / f"{customers}.vrp", customers)
    (folder / "rows.txt").write_text(
        output_of(atoll, "generate", "--rows", 200_000, "--queries", 2000, "--features", 50)
    )
    write("qrels", ((query, 0, f"d{each}", 1 + each % 2) for query in range(500) for each in range(20)))
    for run in "abc":
        rows = []
        for query in range(500):
            scored = sorted((draw.gauss(each < 20, 1), each) for each in draw.sample(range(1500), 1000))
            rows += [
                (query, "Q0", f"d{each}", 1000 - at, score, run) for at, (score, each) in enumerate(scored)
            ]
        write(run, rows)


def seconds_over(command: list[str], folder: Path, moment: float, interrupts: bool) -> float:
    keys = ["output=run", "--overwrite", *([] if interrupts else [f"stop.seconds={moment}"])]
    started = time.monotonic()
    with subprocess.Popen(
        [*command, *keys], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as run:
        if interrupts:
            time.sleep(moment)
            run.send_signal(signal.SIGINT)
        messages = run.communicate()[1]
    if run.returncode not in (0, 75, -signal.SIGINT):
        raise SystemExit(f"{' '.join(command)}\n{messages.decode()}")
    return time.monotonic() - started - moment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--set", nargs="*", default=[], metavar="KEY=VALUE")
    parser.add_argument("--only", default="", help="a part of the runs' names")
    parser.add_argument("--budgets", nargs="*", type=float, default=[2, 6])
    parser.add_argument("--signals", nargs="*", type=float, default=[0.5, 3], help="when to press Ctrl-C")
    arguments = parser.parse_args()
    moments = [*((each, False) for each in arguments.budgets), *((each, True) for each in arguments.signals)]
    columns = [f"{'Ctrl-C at' if interrupts else 'Budget of'} {each:g} s" for each, interrupts in moments]

    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(arguments.atoll, Path(scratch))

        def row(name: str) -> list[object]:
            command = [str(arguments.atoll.resolve()), *RUNS[name], *arguments.set]
            return [name, *(f"{seconds_over(command, Path(scratch), *each):.2f}" for each in moments)]

        rows = (row(name) for name in RUNS if arguments.only in name)
        print_table("Seconds over", " | ".join(["Run", *columns]), rows)


if __name__ == "__main__":
    main()
