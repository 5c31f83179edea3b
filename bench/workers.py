#!/usr/bin/env python3
"""How busy workers are kept by a program that sleeps from 0.05 to 0.5 s, and whether the result holds.

The last run is killed again and again, at random moments, and resumed on other layouts.
"""

import argparse
import contextlib
import csv
import os
import random
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from common import ATOLL, Record, launcher, output_of, print_table

SLEEPER = """#!/bin/bash
sleep "$(printf 0.%03d $((50 + RANDOM % 451)))"
awk -v x="$1" -v y="$2" -v n="$3" 'BEGIN {
  printf "%.17g\\n", 100 * (y - x * x) ^ 2 + (1 - x) ^ 2 + (n - 3) ^ 2 }'
"""
CONFIG = """problem = "custom"
[custom]
command = ["./sleeper", "{x}", "{y}", "{n}"]
[custom.parameters]
x = { min = -2, max = 2 }
y = { min = -2, max = 2 }
n = { min = 1, max = 9, integer = true }
"""
LAYOUTS = ((4, 4), (0, 16))


def command_for(arguments: argparse.Namespace, output: Path, ranks: int, threads: int) -> list[str]:
    keys = [f"stop.evaluations={arguments.evaluations}", f"threads={threads}", f"output={output}"]
    return [
        *launcher(ranks),
        str(arguments.atoll),
        "run",
        str(output.with_name("job.toml")),
        *keys,
        "--resume",
    ]


def kill_after(command: list[str], seconds: float) -> bool:
    """Kills the launcher and the ranks, but leaves the programs to Atoll. False if the run ended first."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True) as job:
        time.sleep(seconds)
        if job.poll() is not None:
            return False
        ranks = [
            int(id)
            for task in Path(f"/proc/{job.pid}/task").glob("*/children")
            for id in task.read_text().split()
        ]
        for process in [job.pid, *(ranks if "mpirun" in command else [])]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
    time.sleep(0.1)  # for the lock on the folder
    return True


def rows(arguments: argparse.Namespace, scratch: Path) -> Iterator[list[object]]:
    for ranks, threads in LAYOUTS:
        output = scratch / f"ranks-{ranks}"
        started = time.monotonic()
        output_of(*command_for(arguments, output, ranks, threads))
        with_launch = time.monotonic() - started
        result = Record.read(output).result
        with open(output / "evaluations.csv") as file:
            each = sum(float(row["seconds"]) for row in csv.DictReader(file)) / result["threads"]
        busy = [f"{each / seconds:.1%}" for seconds in (result["seconds"], with_launch)]
        yield [f"{result['ranks']} × {threads}", 0, *busy, result["best"], result["population_hash"]]

    output = scratch / "killed"
    draw = random.Random(1)
    kills = 0
    while kills < arguments.kills and kill_after(
        command_for(arguments, output, *draw.choice(LAYOUTS)), draw.uniform(0.2, 0.7)
    ):
        kills += 1
    output_of(*command_for(arguments, output, *LAYOUTS[0]))
    result = Record.read(output).result
    yield ["mixed", kills, "", "", result["best"], result["population_hash"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--evaluations", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "job.toml").write_text(CONFIG)
        Path(scratch, "sleeper").write_text(SLEEPER)
        Path(scratch, "sleeper").chmod(0o755)
        columns = "Ranks × workers | Kills | Busy | With the launch | Best | Hash"
        print_table(f"{arguments.evaluations:,} evaluations", columns, rows(arguments, Path(scratch)))


if __name__ == "__main__":
    main()
