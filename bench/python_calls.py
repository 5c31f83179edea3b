#!/usr/bin/env python3
"""Measures the Python package: what a call costs, and its tours beside those of other packages on one core.

Install the package and the peers to compare with: elkai, ml4co-kit (for its pyconcorde) and ortools.
"""

import argparse
import importlib.metadata
import math
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from common import print_table
from numpy.typing import NDArray

import atoll

Points = NDArray[np.float64]
Solver = Callable[[Points], Sequence[int]]

SIDE = 1_000_000  # the peers round each distance


def distances(points: Points) -> NDArray[np.int64]:
    return np.array([np.rint(np.hypot(*(points - point).T)) for point in points], dtype=np.int64)


def by_atoll(seconds: float | None) -> Solver:
    return lambda points: list(atoll.solve_tsp(points, seconds=seconds, threads=1, device="cpu").order)


def by_elkai() -> Solver:
    elkai = import_module("elkai")
    return lambda points: list(
        elkai.Coordinates2D(dict(enumerate(map(tuple, points.tolist())))).solve_tsp(runs=1)[:-1]
    )


def by_concorde() -> Solver:
    # Importing the kit itself would load all of its solvers.
    kit = importlib.metadata.distribution("ml4co-kit")
    sys.path.append(str(kit.locate_file("ml4co_kit/solver/routing/lib/concorde/pyconcorde")))
    concorde = import_module("concorde.solve").TSPSolver
    return lambda points: list(
        concorde.from_data(*points.T, "EUC_2D", "tour").solve("tour", verbose=False).tour
    )


def by_ortools() -> Solver:
    routing = import_module("ortools.constraint_solver.pywrapcp")

    def solve(points: Points) -> list[int]:
        manager = routing.RoutingIndexManager(len(points), 1, 0)
        model = routing.RoutingModel(manager)
        model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(distances(points).tolist()))
        solution = model.SolveWithParameters(routing.DefaultRoutingSearchParameters())
        order, index = [], model.Start(0)
        while not model.IsEnd(index):
            order.append(manager.IndexToNode(index))
            index = solution.Value(model.NextVar(index))
        return order

    return solve


SOLVERS: dict[str, Callable[[], Solver]] = {
    "atoll": lambda: by_atoll(None),
    "atoll-1s": lambda: by_atoll(1),
    "atoll-30s": lambda: by_atoll(30),
    "elkai": by_elkai,
    "concorde": by_concorde,
    "ortools": by_ortools,
}


def time_in_child(name: str, points: Points, folder: str, pipe: Any) -> None:
    os.chdir(folder)  # Concorde leaves files
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    solve = SOLVERS[name]()
    pipe.send("imported")
    started = time.perf_counter()
    order = np.array(solve(points))
    seconds = time.perf_counter() - started
    if sorted(order) != list(range(len(points))):
        raise SystemExit(f"{name} gave no tour")
    pipe.send((math.fsum(np.hypot(*(points[order] - points[np.roll(order, 1)]).T)), seconds))


def measure(name: str, points: Points, limit: float) -> tuple[float, float] | None:
    """The length and the seconds, or None after the limit. No peer can be stopped except with its process."""
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = multiprocessing.Pipe()
        child = multiprocessing.Process(target=time_in_child, args=(name, points, folder, theirs))
        child.start()
        theirs.close()
        ours.recv()
        result = ours.recv() if ours.poll(limit) else None
        child.kill()
        child.join()
        return result


def comparison(cities: int, instances: int, names: list[str], limit: float) -> Iterator[list[object]]:
    problems = [np.random.default_rng(seed).random((cities, 2)) * SIDE for seed in range(instances)]
    results = {name: [measure(name, points, limit) for points in problems] for name in names}
    best = [min(result[0] for result in column if result) for column in zip(*results.values(), strict=True)]
    for name, row in results.items():
        solved = [
            (100 * (result[0] / least - 1), result[1])
            for result, least in zip(row, best, strict=True)
            if result
        ]
        figures = [statistics.mean(column) for column in zip(*solved, strict=True)] or ["", ""]
        yield [name, f"{len(solved)} of {instances}", *figures]


def resident_kib() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024


def small_calls(rounds: int, calls: int) -> Iterator[list[object]]:
    draw = np.random.default_rng(1).random
    for number in range(1, rounds + 1):
        started = time.perf_counter()
        for _ in range(calls):
            atoll.solve_tsp(draw((10, 2)), device="cpu")
        yield [number * calls, 1000 * (time.perf_counter() - started) / calls, resident_kib()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", type=int, nargs="*", help="without any, it measures calls on ten cities")
    parser.add_argument("--instances", type=int, default=3)
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=list(SOLVERS))
    parser.add_argument("--limit", type=float, default=300, help="seconds for each solve")
    arguments = parser.parse_args()
    if not arguments.cities:
        print_table("Calls on ten cities", "Calls | ms each | Resident KiB", small_calls(5, 2500))
    for cities in arguments.cities:
        rows = comparison(cities, arguments.instances, arguments.solvers, arguments.limit)
        print_table(f"{cities} uniform cities", "Solver | In time | % above the best | Seconds", rows)


if __name__ == "__main__":
    main()
