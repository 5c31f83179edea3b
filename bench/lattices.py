#!/usr/bin/env python3
"""Solves lattices with holes, which are full of ties, and whose optimum is known by construction."""

import argparse
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import ATOLL, Record, output_of, print_table

SPACING = 100

Point = tuple[int, int]


def neighbours(point: Point) -> list[Point]:
    x, y = point
    return [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]


def lattice(side: int, chance: random.Random) -> list[Point]:
    """Points of a square grid on a cycle of unit steps, which no tour can beat. An edge of the cycle is
    pushed out over two free points beside it until no edge can be."""
    middle = side // 2
    square = [(middle, middle), (middle + 1, middle), (middle + 1, middle + 1), (middle, middle + 1)]
    after = dict(zip(square, square[1:] + square[:1], strict=True))
    active = list(square)
    while active:
        one = active.pop(chance.randrange(len(active)))
        other = after[one]
        for pair in chance.sample(list(zip(neighbours(one), neighbours(other), strict=True)), 4):
            if all(point not in after and 0 <= min(point) <= max(point) < side for point in pair):
                after.update({one: pair[0], pair[0]: pair[1], pair[1]: other})
                active += [one, *pair]
                break
    return sorted(after)


def solve(atoll: Path, side: int, seed: int, settings: list[str]) -> list[object]:
    points = lattice(side, random.Random(seed))
    optimum = SPACING * len(points)
    rows = "".join(f"{city} {SPACING * x} {SPACING * y}\n" for city, (x, y) in enumerate(points, 1))
    with tempfile.TemporaryDirectory() as name:
        file, run = Path(name, "lattice.tsp"), Path(name, "run")
        header = f"TYPE: TSP\nDIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        file.write_text(f"{header}{rows}EOF\n")
        output_of(atoll, "tsp", file, f"output={run}", f"stop.target={optimum}", *settings)
        result = Record.read(run).result
    gap = result["best"] / optimum - 1
    return [len(points), seed, f"{gap:.4%}", result["seconds"], result.get("passes", "").count(":") // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", nargs="+", type=int, default=[30, 50, 80])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    arguments = parser.parse_args()
    settings = ["stop.seconds=10", "stop.converged=false", *arguments.set]

    def rows() -> Iterator[list[object]]:
        for side in arguments.sides:
            for seed in range(1, arguments.seeds + 1):
                yield solve(arguments.atoll, side, seed, settings)

    print_table("Lattices", "Cities | Seed | Above the optimum | Seconds | Passes", rows())


if __name__ == "__main__":
    main()
