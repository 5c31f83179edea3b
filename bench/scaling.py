#!/usr/bin/env python3
"""Measures what docs/performance/scaling.md reports: weak scaling, traffic, and the cost of checkpoints.

Usage: bench/scaling.py FOLDER_OF_TSPLIB_FILES [--atoll PROGRAM] [--ranks 16]
"""

import argparse
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common import ATOLL, Record, launcher, output_of, print_table

ISLAND = 1024
MIGRATION_INTERVAL = 50
CHECKPOINT_INTERVAL = 300


@dataclass
class Run(Record):
    checkpoint_bytes: int

    @property
    def milliseconds(self) -> float:
        """A generation's, migration included. The first touches fresh memory and is left out."""
        return 1000 * self.pace(first=1)


@dataclass
class Bench:
    atoll: Path
    data: Path
    generations: int
    repeats: int

    def run(self, instance: str, settings: list[str], generations: int, ranks: int = 0) -> Run:
        # In the working directory, since checkpoints should meet the disk that real runs use.
        with tempfile.TemporaryDirectory(dir=".") as name:
            folder = Path(name)
            command = [self.atoll, "tsp", self.data / f"{instance}.tsp", *settings]
            output_of(*launcher(ranks), *command, f"stop.generations={generations}", f"output={folder}")
            record = Record.read(folder)
            return Run(record.result, record.history, (folder / "checkpoint").stat().st_size)

    def islands(self, ranks: int, generations: int, *more: str, launched: bool = True) -> Run:
        settings = ["ga.crossover=order", "device=cpu", "threads=1", f"ga.population={ISLAND * ranks}", *more]
        return self.run("pr1002", settings, generations, ranks if launched else 0)


def weak_scaling(bench: Bench, most: int) -> Run:
    """Returns the widest run."""
    paces: dict[object, list[float]] = {}
    # Round by round, so that a slow minute of the machine's falls on every width alike.
    for _ in range(bench.repeats):
        for ranks in [2**power for power in range((most - 1).bit_length())] + [most]:
            run = bench.islands(ranks, bench.generations)
            paces.setdefault(ranks, []).append(run.milliseconds)
        # A target that is never reached makes the ranks confer after every generation.
        aiming = bench.islands(most, bench.generations, "stop.target=0")
        paces.setdefault(f"{most} with `stop.target`", []).append(aiming.milliseconds)
        # What the machine itself loses when all its cores work, with no message and no waiting.
        with ThreadPoolExecutor(most) as pool:
            alone = pool.map(lambda _: bench.islands(1, bench.generations, launched=False), range(most))
        paces.setdefault(f"Slowest of {most} separate programs", []).append(
            max(it.milliseconds for it in alone)
        )

    print_table(
        f"Weak scaling: pr1002, order crossover, {ISLAND} tours a rank",
        "Ranks | Median ms | Range | Efficiency",
        (
            [
                name,
                median(each),
                f"{min(each):.2f} to {max(each):.2f}",
                f"{median(paces[1]) / median(each):.1%}",
            ]
            for name, each in paces.items()
        ),
    )
    return run


def traffic(bench: Bench, widest: Run, instance: str) -> Run:
    """Returns a run of EAX. Subtracting a shorter run leaves out what the start and the end send."""

    def row(name: str, short: Run, long: Run) -> list[object]:
        received, generations = (
            long.result[key] - short.result[key] for key in ("bytes_received", "generations")
        )
        return [name, long.result["ranks"], long.result["population"], received // generations]

    brief = bench.islands(widest.result["ranks"], MIGRATION_INTERVAL)
    short, long = (bench.run(instance, ["device=cpu", "ga.population=300"], stop, 2) for stop in (2, 32))
    print_table(
        "Bytes that reach the first rank in a generation",
        "Run | Ranks | Population | Bytes",
        [row("pr1002, order crossover", brief, widest), row(f"{instance}, EAX", short, long)],
    )
    return long


def checkpoints(runs: list[Run]) -> None:
    def row(run: Run) -> list[object]:
        seconds = run.result["timing"]["checkpoint"]
        share = f"{seconds / CHECKPOINT_INTERVAL:.3%}"
        return [run.result["instance"], run.result["ranks"], run.checkpoint_bytes / 1e6, seconds, share]

    columns = f"Instance | Ranks | MB | Seconds | Share of {CHECKPOINT_INTERVAL} s"
    print_table("One checkpoint", columns, map(row, runs))


def one_gpu(bench: Bench, eax_instance: str) -> None:
    def row(instance: str, crossover: str, population: int, generations: int) -> list[object]:
        keys = [
            "device=gpu",
            "gpus=[0]",
            "threads=4",
            f"ga.crossover={crossover}",
            f"ga.population={population}",
        ]
        return [instance, crossover, population, bench.run(instance, keys, generations).milliseconds]

    rows = [row("pr1002", "order", population, 50) for population in (ISLAND, 16 * ISLAND)]
    rows += [row(eax_instance, "eax", population, 32) for population in (8, 300, 1200)]
    print_table("A generation on one GPU with four cores", "Instance | Crossover | Population | ms", rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder with pr1002.tsp and the EAX instance")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--ranks", type=int, default=min(16, len(os.sched_getaffinity(0))))
    parser.add_argument("--generations", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--eax", default="fnl4461", help="the instance for EAX")
    options = parser.parse_args()
    if options.generations <= MIGRATION_INTERVAL or min(options.ranks, options.repeats) < 1:
        parser.error(f"give more than {MIGRATION_INTERVAL} generations, and at least one rank and repeat")
    bench = Bench(options.atoll.resolve(), options.data, options.generations, options.repeats)

    widest = weak_scaling(bench, options.ranks)
    checkpoints([widest, traffic(bench, widest, options.eax)])
    if "kernel: ok" in output_of(bench.atoll, "doctor"):
        one_gpu(bench, options.eax)
    else:
        print("\nThere is no GPU, so its generations were not timed.")


if __name__ == "__main__":
    main()
