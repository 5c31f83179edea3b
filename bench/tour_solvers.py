"""Runs Atoll and its peers. Each run is kept in a folder of results, and made only once."""

import contextlib
import csv
import json
import math
import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from common import Record, launcher, output_of

Curve = list[tuple[float, float]]  # seconds, and the best length by then


@dataclass(frozen=True)
class Instance:
    name: str
    cities: int
    optimum: int
    file: Path


@dataclass
class Run:
    optimum: int
    seconds: float
    curve: Curve
    result: dict[str, Any] = field(default_factory=dict)  # Atoll's result.json

    @property
    def gap(self) -> float:
        """Percent above the optimum."""
        return 100 * (self.curve[-1][1] / self.optimum - 1) if self.curve else math.inf

    @property
    def record(self) -> Record:
        return Record(self.result, self.curve)

    @property
    def optimal(self) -> bool:
        return self.gap <= 0


def read_instances(folder: Path) -> dict[str, Instance]:
    with open(folder / "optima.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    files = {file.stem: file for file in folder.glob("*.*tsp")}
    return {
        row["name"]: Instance(row["name"], int(row["cities"]), int(row["optimum"]), files[row["name"]])
        for row in rows
    }


@dataclass
class Solvers:
    results: Path
    atoll_program: Path
    checker: Path | None
    ga_eax_program: Path | None
    lkh_program: Path | None

    def atoll(self, instance: Instance, *settings: str, ranks: int = 0) -> Run:
        def solve(folder: Path) -> Run:
            command = [self.atoll_program, "tsp", instance.file, *settings, f"output={folder}"]
            output_of(*launcher(ranks), *command)
            record = Record.read(folder)
            result = record.result
            checker = [sys.executable, self.checker] if self.checker else [self.atoll_program, "length"]
            if int(output_of(*checker, instance.file, folder / "best.tour")) != result["best"]:
                raise SystemExit(f"{instance.name} {settings}: the tour is not as long as reported")
            return Run(instance.optimum, result["seconds"], record.history, result)

        return self._once(solve, "atoll", instance.name, *settings, f"ranks={ranks}")

    def ga_eax(self, instance: Instance, seed: int, cap: float) -> Run:
        """Its seed is fixed in its source; a build that reads GA_EAX_SEED gives different runs."""

        def solve(folder: Path) -> Run:
            command = [self.ga_eax_program, 1, folder / "out", 300, 30, instance.file]
            return watch(command, {"GA_EAX_SEED": str(seed)}, r"^(?:\d+:|n = 0 val =) (\d+)", instance, cap)

        return self._once(solve, "ga-eax", instance.name, seed, cap)

    def lkh(self, instance: Instance, seed: int, cap: float) -> Run:
        def solve(folder: Path) -> Run:
            parameters = folder / "parameters"
            parameters.write_text(
                f"PROBLEM_FILE = {instance.file}\nOPTIMUM = {instance.optimum}\nSEED = {seed}\n"
                "MOVE_TYPE = 5\nPATCHING_C = 3\nPATCHING_A = 2\nRUNS = 1000\n"
            )
            return watch([self.lkh_program, parameters], {}, r"Cost = (\d+)", instance, cap)

        return self._once(solve, "lkh", instance.name, seed, cap)

    def _once(self, solve: Callable[[Path], Run], *key: object) -> Run:
        file = self.results / f"{','.join(map(str, key))}.json"
        if not file.exists():
            with tempfile.TemporaryDirectory() as folder:
                file.write_text(json.dumps(asdict(solve(Path(folder)))))
        return Run(**json.loads(file.read_text()))


def watch(command: list[Any], variables: dict[str, str], length: str, instance: Instance, cap: float) -> Run:
    """Times the lengths that a peer prints, and stops it at the optimum. A miss counts as the cap."""
    reader, terminal = pty.openpty()  # a pipe would hold its lines back
    began = time.monotonic()
    peer = subprocess.Popen([str(word) for word in command], stdout=terminal, env={**os.environ, **variables})
    os.close(terminal)
    run = Run(instance.optimum, cap, [])
    unfinished = ""
    with contextlib.suppress(OSError):  # the peer has ended
        while not run.optimal and (left := began + cap - time.monotonic()) > 0:
            if not select.select([reader], [], [], left)[0]:
                break
            lines, _, unfinished = (unfinished + os.read(reader, 1 << 16).decode()).rpartition("\n")
            for found in map(int, re.findall(length, lines, re.MULTILINE)):
                if not run.curve or found < run.curve[-1][1]:
                    run.curve.append((time.monotonic() - began, found))
    peer.kill()
    peer.wait()
    os.close(reader)
    if run.optimal:
        run.seconds = run.curve[-1][0]
    return run
