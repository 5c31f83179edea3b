#!/usr/bin/env python3
"""The costs of days in VROOM's JSON, for Atoll with a budget and for VROOM without one."""

import argparse
import json
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from common import ATOLL, Record, output_of, print_table


def judged(arguments: argparse.Namespace, day: Path, plan: Path) -> list[float]:
    """The tasks that are left out, and the cost."""
    if arguments.checker:
        return [*map(float, output_of("python3", arguments.checker, "check", day, plan).split()[1:])]
    cost = float(output_of(arguments.atoll, "cost", day, plan))
    return [len(json.loads(plan.read_text())["unassigned"]), cost]


def run_vroom(arguments: argparse.Namespace, day: Path, plan: Path) -> float:
    """Returns its core-seconds."""
    import vroom

    started = time.process_time()
    solution = vroom.Input.from_json(day).solve(
        exploration_level=arguments.vroom, nb_threads=arguments.vroom_threads
    )
    seconds = time.process_time() - started
    solution.to_json(plan)
    return seconds


def measure(arguments: argparse.Namespace, day: Path) -> list[object]:
    with tempfile.TemporaryDirectory() as scratch:
        plan = Path(scratch, "plan.json")
        started = time.monotonic()
        output_of(
            arguments.atoll,
            "vrp",
            day,
            f"output={scratch}",
            f"stop.seconds={arguments.seconds}",
            *arguments.set,
        )
        seconds = time.monotonic() - started
        result = Record.read(Path(scratch)).result
        left_out, cost = judged(arguments, day, plan)
        row = [day.name, seconds, result["evaluations"] / result["seconds"] / 1e6, left_out, f"{cost:.0f}"]
        if arguments.vroom is not None:
            peers_seconds = run_vroom(arguments, day, plan)
            left_out, peers_cost = judged(arguments, day, plan)
            row += [peers_seconds, left_out, f"{peers_cost:.0f}", 100 * (1 - cost / peers_cost)]
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path, nargs="+")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--seconds", type=float, required=True, help="Atoll's budget for a day")
    parser.add_argument("--set", nargs="*", default=[], metavar="KEY=VALUE")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument(
        "--vroom", type=int, metavar="LEVEL", help="import pyvroom, and explore at this level"
    )
    parser.add_argument("--vroom-threads", type=int, default=1)
    parser.add_argument(
        "--checker",
        type=Path,
        help="a script whose `check DAY PLAN` prints the priority and tasks left out, and the cost",
    )
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        rows = list(pool.map(partial(measure, arguments), arguments.days))
    peer = (
        " | VROOM's core-seconds | Left out | Cost | Atoll's lead, %" if arguments.vroom is not None else ""
    )
    print_table("Days", f"Day | Wall seconds | Million moves a second | Left out | Cost{peer}", rows)


if __name__ == "__main__":
    main()
