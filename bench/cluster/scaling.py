#!/usr/bin/env python3
"""Measures what docs/cluster.md reports: weak scaling, traffic, and the cost of checkpoints.

Usage: bench/cluster/scaling.py FOLDER_OF_TSPLIB_FILES [--atoll PROGRAM] [--ranks 16]
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ISLAND = 1024
MIGRATION_INTERVAL = 50
CHECKPOINT_INTERVAL = 300


@dataclass
class Run:
    result: dict[str, Any]
    seconds: list[float]  # at the end of each generation
    checkpoint_bytes: int

    @property
    def pace(self) -> float:
        """Milliseconds a generation, migration included and start-up left out."""
        return 1000 * (self.seconds[-1] - self.seconds[1]) / (len(self.seconds) - 2)


@dataclass
class Bench:
    atoll: Path
    data: Path
    generations: int
    repeats: int

    def run(self, instance: str, settings: list[str], generations: int, ranks: int = 0) -> Run:
        launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-np", str(ranks)] if ranks else []
        # In the working directory, since checkpoints should meet the disk that real runs use.
        with tempfile.TemporaryDirectory(dir=".") as name:
            folder = Path(name)
            command = [*launcher, str(self.atoll), "tsp", str(self.data / f"{instance}.tsp"), *settings]
            command += [f"stop.generations={generations}", f"output={folder}"]
            ended = subprocess.run(command, capture_output=True, text=True)
            if ended.returncode != 0:
                raise SystemExit(f"{' '.join(command)}\n{ended.stderr}")
            with open(folder / "history.csv") as history:
                seconds = [float(row["seconds"]) for row in csv.DictReader(history)]
            result = json.loads((folder / "result.json").read_text())
            return Run(result, seconds, (folder / "checkpoint").stat().st_size)

    def islands(self, ranks: int, generations: int, *more: str, launched: bool = True) -> Run:
        settings = ["ga.crossover=order", "device=cpu", "threads=1", f"ga.population={ISLAND * ranks}", *more]
        return self.run("pr1002", settings, generations, ranks if launched else 0)


def row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def weak_scaling(bench: Bench, most: int) -> Run:
    """Returns the widest run."""
    heading(f"Weak scaling: pr1002, order crossover, {ISLAND} tours a rank", "Ranks", "ms", "Efficiency")
    paces: list[float] = []
    for ranks in [2**power for power in range((most - 1).bit_length())] + [most]:
        repeats = bench.repeats if ranks in (1, most) else 1
        runs = [bench.islands(ranks, bench.generations) for _ in range(repeats)]
        paces.append(statistics.median(run.pace for run in runs))
        each = f" ({', '.join(f'{run.pace:.3f}' for run in runs)})" if repeats > 1 else ""
        row(ranks, f"{paces[-1]:.3f}{each}", f"{paces[0] / paces[-1]:.1%}")

    # A target that is never reached makes the ranks confer after every generation.
    pace = bench.islands(most, bench.generations, "stop.target=0").pace
    row(f"{most} with `stop.target`", f"{pace:.3f}", f"{paces[0] / pace:.1%}")

    # What the machine itself loses when all its cores work, with no message and no waiting.
    with ThreadPoolExecutor(most) as pool:
        apart = list(
            pool.map(lambda _: bench.islands(1, bench.generations, launched=False).pace, range(most))
        )
    for name, pace in (("median", statistics.median(apart)), ("slowest", max(apart))):
        row(f"{most} separate programs, {name}", f"{pace:.3f}", f"{paces[0] / pace:.1%}")
    return runs[-1]


def traffic(bench: Bench, widest: Run, instance: str) -> Run:
    """Returns a run of EAX. Subtracting a shorter run leaves out what the start and the end send."""

    def show(name: str, short: Run, long: Run) -> None:
        received, generations = (
            long.result[key] - short.result[key] for key in ("bytes_received", "generations")
        )
        row(name, long.result["ranks"], long.result["population"], f"{received / generations:,.0f}")

    heading("Bytes that reach the first rank in a generation", "Run", "Ranks", "Population", "Bytes")
    show("pr1002, order crossover", bench.islands(widest.result["ranks"], MIGRATION_INTERVAL), widest)
    short, long = (bench.run(instance, ["device=cpu", "ga.population=300"], stop, 2) for stop in (2, 32))
    show(f"{instance}, EAX", short, long)
    return long


def checkpoints(runs: list[Run]) -> None:
    heading("One checkpoint", "Instance", "Ranks", "MB", "Seconds", f"Share of {CHECKPOINT_INTERVAL} s")
    for run in runs:
        seconds = run.result["timing"]["checkpoint"]
        size, share = f"{run.checkpoint_bytes / 1e6:.1f}", f"{seconds / CHECKPOINT_INTERVAL:.3%}"
        row(run.result["instance"], run.result["ranks"], size, f"{seconds:.3f}", share)


def one_gpu(bench: Bench, instance: str) -> None:
    heading("A generation on one GPU with four cores", "Run", "Population", "ms")
    worker = ["device=gpu", "gpus=[0]", "threads=4"]
    for population in (ISLAND, 16 * ISLAND):
        run = bench.run("pr1002", [*worker, "ga.crossover=order", f"ga.population={population}"], 50)
        row("pr1002, order crossover", population, f"{run.pace:.3f}")
    for population in (8, 300, 1200):
        run = bench.run(instance, [*worker, f"ga.population={population}"], 32)
        row(f"{instance}, EAX", population, f"{run.pace:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder with pr1002.tsp and the EAX instance")
    parser.add_argument("--atoll", type=Path, default=Path(__file__).resolve().parents[2] / "build/atoll")
    parser.add_argument("--ranks", type=int, default=min(16, len(os.sched_getaffinity(0))))
    parser.add_argument("--generations", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3, help="of the narrowest and the widest run")
    parser.add_argument("--eax", default="fnl4461", help="the instance for EAX")
    options = parser.parse_args()
    if options.generations <= MIGRATION_INTERVAL or min(options.ranks, options.repeats) < 1:
        parser.error(f"give more than {MIGRATION_INTERVAL} generations, and at least one rank and repeat")
    bench = Bench(options.atoll.resolve(), options.data, options.generations, options.repeats)

    widest = weak_scaling(bench, options.ranks)
    checkpoints([widest, traffic(bench, widest, options.eax)])
    if "kernel: ok" in subprocess.run([bench.atoll, "doctor"], capture_output=True, text=True).stdout:
        one_gpu(bench, options.eax)
    else:
        print("\nThere is no GPU, so its generations were not timed.")


if __name__ == "__main__":
    main()
