#!/usr/bin/env python3
"""Measures what docs/performance/tours.md reports for tours, and prints its tables."""

import argparse
import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median

from common import ATOLL, print_table
from tour_solvers import Instance, Run, Solvers, read_instances

RACED = ["pr1002", "pr2392", "pcb3038", "fnl4461", "rl5915"]
SEEDS = range(1, 6)
GA_EAX_CAP = 290
LKH_CAP = 30


def time_to_optimum(runs: list[Run]) -> float:
    return median(run.seconds if run.optimal else math.inf for run in runs)


@dataclass
class Bench:
    solvers: Solvers
    instances: dict[str, Instance]
    device: str
    jobs: int

    def solve(self, name: str, *settings: str, ranks: int = 0, device: str = "") -> Run:
        keys = [f"device={device or self.device}", "tsp.method=whole", *settings]
        return self.solvers.atoll(self.instances[name], *keys, ranks=ranks)

    def sprint(self, name: str, seed: int, *settings: str, ranks: int = 0, device: str = "") -> Run:
        target = f"stop.target={self.instances[name].optimum}"
        return self.solve(name, f"seed={seed}", target, *settings, ranks=ranks, device=device)

    def side_by_side(self, runs: Iterable[Callable[[], Run]]) -> list[Run]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(lambda run: run(), runs))

    def one_core_runs(self, name: str) -> dict[str, list[Callable[[], Run]]]:
        """By solver, for Atoll and the peers that were given."""
        solvers, instance = self.solvers, self.instances[name]
        runs: dict[str, list[Callable[[], Run]]] = {}
        if solvers.ga_eax_program:
            runs["GA-EAX"] = [partial(solvers.ga_eax, instance, seed, GA_EAX_CAP) for seed in SEEDS]
        if solvers.lkh_program:
            runs["LKH"] = [partial(solvers.lkh, instance, seed, LKH_CAP) for seed in SEEDS]
        runs["Atoll"] = [partial(self.sprint, name, seed, "threads=1", device="cpu") for seed in SEEDS]
        return runs

    def one_core(self) -> None:
        """Atoll and its peers on one core each, under the same load. The longest runs go first."""
        planned = {name: self.one_core_runs(name) for name in RACED}
        solvers = list(planned[RACED[0]])
        self.side_by_side(run for solver in solvers for name in RACED[::-1] for run in planned[name][solver])

        def cell(name: str, solver: str) -> str:
            runs = [run() for run in planned[name][solver]]
            seconds = time_to_optimum(runs) if solver == "Atoll" else median(run.seconds for run in runs)
            return f"{seconds:.3g} ({sum(run.optimal for run in runs)})"

        print_table(
            "Seconds to the optimum on one core (seeds that reach it)",
            " | ".join(["Instance", *solvers]),
            ([name, *(cell(name, solver) for solver in solvers)] for name in RACED),
        )

    def race(self) -> None:
        rows = []
        for name in RACED:
            runs = [self.sprint(name, seed) for seed in SEEDS]
            start_up = median(run.result["timing"]["start-up"] for run in runs)
            more = self.side_by_side(partial(self.sprint, name, seed + len(SEEDS)) for seed in SEEDS)
            rows.append([name, time_to_optimum(runs), start_up, sum(run.optimal for run in runs + more)])
        print_table(
            f"To the optimum, {self.device}", "Instance | Seconds | Start-up | Optimal seeds of 10", rows
        )

    def lead(self) -> None:
        def lead_on(solver: str, name: str) -> float:
            theirs = median(run().seconds for run in self.one_core_runs(name)[solver])
            return theirs / time_to_optimum([self.sprint(name, seed) for seed in SEEDS])

        leads = {solver: [lead_on(solver, name) for name in RACED] for solver in self.one_core_runs(RACED[0])}
        print_table(
            f"Times sooner, on the {self.device}, than a solver on one core",
            " | ".join(["Solver", *RACED, "Geometric mean of the last three"]),
            ([solver, *ratios, math.prod(ratios[2:]) ** (1 / 3)] for solver, ratios in leads.items()),
        )

    def sweep(self) -> None:
        rows = []
        for suffix in (".tsp", ".atsp"):
            names = [
                name for name, it in self.instances.items() if it.file.suffix == suffix and it.cities <= 6000
            ]
            runs = self.side_by_side(partial(self.sprint, name, 1) for name in names)
            misses = [
                f"{name} {run.gap:.4f}%" for name, run in zip(names, runs, strict=True) if not run.optimal
            ]
            rows.append([suffix, len(runs), len(runs) - len(misses), ", ".join(misses) or "none"])
        print_table(
            f"Every instance up to 6,000 cities, {self.device}", "Files | Instances | Optimal | Misses", rows
        )

    def all_cores(self) -> None:
        cores = len(os.sched_getaffinity(0))
        layouts = {"one core": (1, 0), f"{cores} threads": (cores, 0), f"{cores} ranks": (1, cores)}
        seconds = {
            name: self.sprint(
                "fnl4461", 1, "islands.count=1", f"threads={threads}", ranks=ranks, device="cpu"
            ).seconds
            for name, (threads, ranks) in layouts.items()
        }
        rows = ([name, taken, seconds["one core"] / taken] for name, taken in seconds.items())
        print_table("The same run of fnl4461, alone on the machine", "Cores | Seconds | Speed-up", rows)

    def generations(self) -> None:
        rows = []
        for crossover, large, count in (("order", 65_536, 100), ("eax", 8192, 10)):
            for size in ([], [f"ga.population={large}"]):
                for device in dict.fromkeys((self.device, "cpu")):
                    keys = [f"ga.crossover={crossover}", f"stop.generations={count}", *size]
                    record = self.solve("pr1002", *keys, device=device).record
                    phases = record.phases("breed", "evaluate", "transfer")
                    rows.append([crossover, record.result["population"], device, 1 / record.pace(), *phases])
        print_table(
            "Generations on pr1002; phases in ms",
            "Crossover | Population | Device | A second | Breed | Evaluate | Transfer",
            rows,
        )

    def islands(self) -> None:
        rows = []
        for count in (1, 4, 16):
            runs = self.side_by_side(
                partial(self.sprint, "pcb3038", seed, "ga.population=256", f"islands.count={count}")
                for seed in SEEDS
            )
            rows.append(
                [
                    count,
                    sum(run.optimal for run in runs),
                    f"{mean(run.gap for run in runs):.4f}%",
                    median(run.result["generations"] for run in runs),
                ]
            )
        print_table(
            "256 members divided, pcb3038", "Islands | Optimal seeds of 5 | Mean gap | Generations", rows
        )

    def plot(self) -> None:
        from tour_plot import draw  # needs matplotlib

        curves = {}
        for name in RACED[2:]:
            curves[name] = {f"Atoll, {self.device.upper()}": self.sprint(name, 1)}
            curves[name] |= {
                f"{solver}, one core": runs[0]() for solver, runs in self.one_core_runs(name).items()
            }
        draw(curves, self.solvers.results / "time-to-quality.svg")


def main() -> None:
    sections = ["race", "one_core", "lead", "all_cores", "sweep", "islands", "generations", "plot"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="TSPLIB files, and optima.tsv with name, cities and optimum")
    parser.add_argument("sections", nargs="*", default=sections, help=f"of {', '.join(sections)}")
    parser.add_argument("--results", type=Path, default=Path("runs/bench"), help="empty it to measure anew")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument(
        "--checker", type=Path, help="an independent Python script: PROBLEM TOUR prints the length"
    )
    parser.add_argument("--ga-eax", type=Path)
    parser.add_argument("--lkh", type=Path)
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu")
    parser.add_argument(
        "--jobs", type=int, default=1, help="runs side by side, where they cannot disturb a timing"
    )
    given = parser.parse_args()
    given.results.mkdir(parents=True, exist_ok=True)
    solvers = Solvers(given.results, given.atoll, given.checker, given.ga_eax, given.lkh)
    bench = Bench(solvers, read_instances(given.data), given.device, given.jobs)
    for section in given.sections:
        if section not in sections:
            parser.error(f"there is no section {section}")
        getattr(bench, section)()


if __name__ == "__main__":
    main()
