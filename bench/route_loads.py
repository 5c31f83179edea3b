#!/usr/bin/env python3
"""Vehicle routing on generated data: a large batch, a huge instance, and ranks beside threads."""

import argparse
import math
import resource
import tempfile
import time
from pathlib import Path

from common import ATOLL, Record, launcher, output_of, print_table, write_fleet


def timed_run(folder: Path, *command: object) -> tuple[float, Record]:
    started = time.monotonic()
    output_of(*command, f"output={folder / 'run'}", "--overwrite")
    return time.monotonic() - started, Record.read(folder / "run")


def speed_of(record: Record) -> float:
    """Millions of moves a second."""
    return float(record.result["evaluations"] / record.result["seconds"] / 1e6)


def batch(arguments: argparse.Namespace, folder: Path) -> None:
    """The first of Kool, van Hoof and Welling's test set. Each solution is checked and measured here."""
    import numpy as np

    whole, customers, capacity, count = 10_000, 100, 50, arguments.size or 10_000
    random = np.random.RandomState(1234)
    depots = random.uniform(size=(whole, 2))[:count]
    points = random.uniform(size=(whole, customers, 2))[:count]
    demands = random.randint(1, 10, size=(whole, customers))[:count]
    np.savez(folder / "set.npz", depot=depots, locs=points, demand=demands, capacity=capacity)
    seconds, record = timed_run(folder, arguments.atoll, "batch", folder / "set.npz", *arguments.set)

    total = 0.0
    lines = (folder / "run/routes.txt").read_text().splitlines()
    for line, depot, others, loads in zip(
        lines, depots.tolist(), points.tolist(), demands.tolist(), strict=True
    ):
        routes = [[int(word) - 1 for word in route.split()] for route in line.split(" 0 ")]
        is_whole = sorted(customer for route in routes for customer in route) == list(range(customers))
        if not is_whole or any(sum(loads[customer] for customer in route) > capacity for route in routes):
            raise SystemExit(f"this is no solution: {line}")
        for route in routes:
            path = [depot, *(others[customer] for customer in route), depot]
            total += sum(map(math.dist, path, path[1:]))
    row = [count, seconds, speed_of(record), f"{total / count:.4f}"]
    print_table("A batch", "Instances | Wall seconds | Million moves a second | Mean cost", [row])


def huge(arguments: argparse.Namespace, folder: Path) -> None:
    customers = arguments.size or 1_000_000
    write_fleet(folder / "day.vrp", customers)
    seconds, record = timed_run(folder, arguments.atoll, "vrp", folder / "day.vrp", *arguments.set)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    gain = 100 * (1 - record.history[-1][1] / record.history[0][1])
    print_table(
        "One instance",
        "Customers | Wall seconds | MB | Host, ms a generation | Annealing | Below the first routes, %",
        [[customers, seconds, megabytes, *record.phases("breed", "evaluate"), gain]],
    )


def ranks(arguments: argparse.Namespace, folder: Path) -> None:
    write_fleet(folder / "day.vrp", arguments.size or 1000)
    command = [arguments.atoll, "vrp", folder / "day.vrp", "device=cpu", *arguments.set]
    threaded = speed_of(timed_run(folder, *command, f"threads={arguments.cores}")[1])
    ranked = speed_of(timed_run(folder, *launcher(arguments.cores), *command, "threads=1")[1])
    row = [arguments.cores, threaded, ranked, f"{ranked / threaded:.1%}"]
    print_table("Million moves a second", "Cores | As threads | As ranks | Ratio", [row])


def main() -> None:
    loads = {load.__name__: load for load in (batch, huge, ranks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("load", choices=loads)
    parser.add_argument("--size", type=int, help="the instances of a batch, or else the customers")
    parser.add_argument("--cores", type=int, default=16)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--set", nargs="*", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        loads[arguments.load](arguments, Path(scratch))


if __name__ == "__main__":
    main()
