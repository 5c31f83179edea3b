#!/usr/bin/env python3
"""Measures the gap that a budget buys on a large tour, beside Concorde's linkern if it is given."""

import argparse
import contextlib
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from common import ATOLL, Record, output_of, print_table


@contextlib.contextmanager
def busy_loop(pinned: list[str]) -> Iterator[None]:
    with subprocess.Popen([*pinned, sys.executable, "-c", "while True: pass"]) as loop:
        try:
            yield
        finally:
            loop.kill()


class Benchmark:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.pinned = [] if arguments.core is None else ["taskset", "-c", str(arguments.core)]

    def gap(self, length: float) -> str:
        return f"{length / self.arguments.best - 1:.4%}"

    def atoll(self, seconds: float) -> list[object]:
        file = self.arguments.file
        with tempfile.TemporaryDirectory() as folder:
            command = [
                self.arguments.atoll.resolve(),
                "tsp",
                file,
                f"stop.seconds={seconds}",
                f"seed={self.arguments.seed}",
                *self.arguments.set,
            ]
            began = time.monotonic()
            output_of(*self.pinned, *command, f"output={folder}")
            wall = time.monotonic() - began
            result = Record.read(Path(folder)).result
            if self.arguments.checker:
                length = output_of(sys.executable, self.arguments.checker, file, Path(folder, "best.tour"))
                if int(length) != result["best"]:
                    raise SystemExit("the tour is not as long as reported")
        evolutions = re.findall(r"eax:(\w+:\d+)(?:,|$)", result.get("passes", ""))
        return [self.gap(result["best"]), wall, " ".join(evolutions)]

    def linkern(self, seconds: float) -> list[object]:
        """Its limit counts CPU time, of which a busy loop leaves half, and leaves out its set-up."""
        if not self.arguments.linkern:
            return ["", ""]
        limit = seconds / 2 if self.arguments.busy else seconds
        began = time.monotonic()
        log = output_of(
            *self.pinned,
            self.arguments.linkern.resolve(),
            "-s",
            self.arguments.seed,
            "-R",
            10**8,
            "-t",
            limit,
            self.arguments.file,
        )
        return [self.gap(float(re.findall(r"Final Cycle: (\d+)", log)[-1])), time.monotonic() - began]

    def rows(self) -> Iterator[list[object]]:
        with busy_loop(self.pinned) if self.arguments.busy else contextlib.nullcontext():
            for seconds in self.arguments.seconds:
                yield [seconds, *self.atoll(seconds), *self.linkern(seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("best", type=float, help="the best known length")
    parser.add_argument("seconds", type=float, nargs="+")
    parser.add_argument("--seed", type=int, default=1, help="for both solvers")
    parser.add_argument("--core", type=int, help="pins each solver to this core")
    parser.add_argument("--busy", action="store_true", help="runs a busy loop there too")
    parser.add_argument("--linkern", type=Path)
    parser.add_argument("--checker", type=Path, help="a script that measures Atoll's tour again")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    arguments = parser.parse_args()
    print_table(
        arguments.file.name + (", beside a busy loop" if arguments.busy else ""),
        "Budget | Gap | Wall seconds | Passes of EAX | linkern's gap | Wall seconds",
        Benchmark(arguments).rows(),
    )


if __name__ == "__main__":
    main()
