#!/usr/bin/env python3
"""Gaps above the best known costs of vehicle routing instances, for Atoll and for peers with the same budget.

The folder has best.tsv, whose columns are a file, its rounding and that cost.
"""

import argparse
import csv
import math
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from common import ATOLL, Record, output_of, print_table

PYVRP_ROUNDINGS = {"nearest": "round", "tenths": "dimacs", "thousandths": "exact", "none": "exact"}


def write_solution(solution: Path, routes: list[list[int]]) -> None:
    lines = (f"Route #{number}: {' '.join(map(str, route))}\n" for number, route in enumerate(routes, 1))
    solution.write_text("".join(lines))


def run_hgs(arguments: argparse.Namespace, file: Path, _rounding: str, solution: Path) -> None:
    output_of(arguments.hgs, file, solution, "-t", arguments.seconds, "-seed", 1, "-log", 0)


def run_pyvrp(arguments: argparse.Namespace, file: Path, rounding: str, solution: Path) -> None:
    import pyvrp

    data = pyvrp.read(file, round_func=PYVRP_ROUNDINGS[rounding])
    best = pyvrp.solve(data, pyvrp.stop.MaxRuntime(arguments.seconds), seed=1, collect_stats=False).best
    # A type's name lists its vehicles, from 0.
    idle = [[*map(int, kind.name.split(","))] for kind in data.vehicle_types()]
    routes: list[list[int]] = [[] for _ in range(data.num_vehicles)]
    for route in best.routes():
        places = [stop.idx + (data.num_depots if stop.is_client() else 0) for stop in route]
        routes[idle[route.vehicle_type()].pop(0)] = places[1:-1]
    write_solution(solution, routes)


def peers_of(
    arguments: argparse.Namespace,
) -> dict[str, Callable[[argparse.Namespace, Path, str, Path], None]]:
    return ({"HGS": run_hgs} if arguments.hgs else {}) | ({"PyVRP": run_pyvrp} if arguments.pyvrp else {})


def gap_of(arguments: argparse.Namespace, row: dict[str, str], solution: Path) -> float:
    file, rounding = arguments.folder / row["file"], row["rounding"]
    if arguments.checker and file.suffix != ".txt":
        cost = output_of("python3", arguments.checker, file, solution, rounding)
    else:
        cost = output_of(arguments.atoll, "cost", file, solution, f"vrp.rounding={rounding}")
    return round(100 * (float(cost) / float(row["best_known"]) - 1), 4)


def measure(arguments: argparse.Namespace, row: dict[str, str]) -> list[float]:
    """Atoll's seconds and speed, and then each solver's gap."""
    file = arguments.folder / row["file"]
    budget = [f"stop.seconds={arguments.seconds}"] if arguments.seconds else []
    with tempfile.TemporaryDirectory() as scratch:
        solution = Path(scratch, "best.sol")
        started = time.monotonic()
        keys = [f"vrp.rounding={row['rounding']}", f"output={scratch}", *budget, *arguments.set]
        output_of(arguments.atoll, "vrp", file, *keys)
        seconds = time.monotonic() - started
        result = Record.read(Path(scratch)).result
        figures = [seconds, result["evaluations"] / result["seconds"] / 1e6, gap_of(arguments, row, solution)]
        for run_peer in peers_of(arguments).values():
            solution.unlink()
            run_peer(arguments, file, row["rounding"], solution)
            try:
                figures.append(gap_of(arguments, row, solution))
            except SystemExit:  # its routes break a rule
                figures.append(math.inf)
    return figures


def measure_batch(arguments: argparse.Namespace, rows: list[dict[str, str]]) -> list[list[float]]:
    """The seconds and the speed are the whole batch's. The files must share their rounding."""
    with tempfile.TemporaryDirectory() as scratch:
        started = time.monotonic()
        files = [arguments.folder / row["file"] for row in rows]
        keys = [f"vrp.rounding={rows[0]['rounding']}", f"output={scratch}", *arguments.set]
        output_of(arguments.atoll, "batch", *files, *keys)
        seconds = time.monotonic() - started
        result = Record.read(Path(scratch)).result
        speed = result["evaluations"] / result["seconds"] / 1e6
        solution = Path(scratch, "best.sol")
        figures = []
        for row, line in zip(rows, Path(scratch, "routes.txt").read_text().splitlines(), strict=True):
            write_solution(solution, [[*map(int, route.split())] for route in line.split(" 0 ")])
            figures.append([seconds, speed, gap_of(arguments, row, solution)])
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("pattern", help="a regular expression for the files")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--seconds", type=float, help="each solver's budget for an instance")
    parser.add_argument("--set", nargs="*", default=[], metavar="KEY=VALUE")
    parser.add_argument("--batch", action="store_true", help="solve the files as one batch")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--hgs", type=Path, help="HGS-CVRP's program")
    parser.add_argument("--pyvrp", action="store_true", help="import PyVRP")
    parser.add_argument(
        "--checker", type=Path, help="a script that prints the cost of INSTANCE SOLUTION ROUNDING"
    )
    arguments = parser.parse_args()
    if peers_of(arguments) and (arguments.batch or not arguments.seconds):
        parser.error("peers need --seconds, and take no batch")
    with open(arguments.folder / "best.tsv") as table:
        rows = [
            row for row in csv.DictReader(table, delimiter="\t") if re.search(arguments.pattern, row["file"])
        ]
    if arguments.batch:
        results = measure_batch(arguments, rows)
    else:
        with ProcessPoolExecutor(arguments.jobs) as pool:
            results = list(pool.map(partial(measure, arguments), rows))

    solvers = ["Atoll", *peers_of(arguments)]
    columns = list(zip(*results, strict=True))
    print_table(
        "Gaps above the best known, %",
        " | ".join(["Instance", "Wall seconds", "Million moves a second", *solvers]),
        [
            *([row["file"], *figures] for row, figures in zip(rows, results, strict=True)),
            ["Mean", *map(statistics.mean, columns)],
            ["At the best known", "", "", *(sum(gap <= 0 for gap in gaps) for gaps in columns[2:])],
        ],
    )


if __name__ == "__main__":
    main()
