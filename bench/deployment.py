#!/usr/bin/env python3
"""A formula's test figures with a risk, with a second objective, and from simulated clicks. It needs NumPy.

The config names a formula, and CSV files whose first columns are `label` and `qid`.
"""

import argparse
import csv
import gzip
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tomllib
from common import ATOLL, output_of, print_table
from numpy.typing import NDArray

Reals = NDArray[np.float64]

BIASES: dict[str, Callable[[Reals], Reals]] = {
    "1 / position": lambda position: 1 / position,
    "1 / position^2": lambda position: position**-2,
    "0.8^position": lambda position: 0.8 ** (position - 1),
    "linear": lambda position: 1.08 - 0.08 * position,
}
SHOWN = 10


def curve(points: list[dict[str, Any]], part: str) -> Reals:
    """The secondary sums in rising order, and the fitness at each."""
    return np.array(sorted((each[part]["secondary"], each[part]["fitness"]) for each in points)).T


def lead(front: list[dict[str, Any]], point: dict[str, Any], part: str) -> float:
    """In fitness at the point's sum, on the line between the front's nearest two. NaN beyond its end."""
    sums, values = curve(front, part)
    on_front = np.interp(point[part]["secondary"], sums, values, right=np.nan)
    return float(on_front - point[part]["fitness"])


def signed(leads: Iterable[float]) -> list[str]:
    return [f"{each:+.5f}" for each in leads]


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments, self.scratch = arguments, scratch
        self.keys = tomllib.loads(arguments.config.read_text())["rank"]
        self.files = {part: arguments.config.parent / self.keys[part] for part in ("train", "test")}

    def solve(self, *keys: str) -> tuple[dict[str, Any], float]:
        started = os.times().children_user
        run = [
            "run",
            self.arguments.config,
            *self.arguments.set,
            *keys,
            f"output={self.scratch}/run",
            "--overwrite",
        ]
        output_of(self.arguments.atoll, *run)
        return json.loads((self.scratch / "run/result.json").read_text()), os.times().children_user - started

    def checked(self, model: str) -> float:
        """The checker's test NDCG@10 for a model of the latest run."""
        scores = self.scratch / "scores"
        scores.write_text(
            output_of(self.arguments.atoll, "predict", self.scratch / "run" / model, self.files["test"])
        )
        printed = output_of("python3", self.arguments.checker, self.files["test"], scores, "--ties", "mean")
        return float(printed.split()[-1])

    def fitness(self, result: dict[str, Any]) -> str:
        """Of the latest model on the test queries."""
        value = self.checked("model.json") if self.arguments.checker else result["metrics"]["test"]["ndcg@10"]
        return f"{value:.4f}"

    def solve_for_points(self, *keys: str) -> tuple[list[dict[str, Any]], float]:
        """The points of a run with the second objective, and its core-seconds."""
        result, seconds = self.solve(f"rank.secondary={self.arguments.secondary}", *keys)
        points = result["front"]["points"]
        if self.arguments.checker:
            for point in points:
                point["test"]["fitness"] = self.checked(point["model"])
        return points, seconds

    def risk(self) -> Iterator[list[object]]:
        for risk, seeds in (0, 1), (5, self.arguments.seeds), (20, 1):
            for seed in range(1, seeds + 1):
                result, seconds = self.solve(f"rank.risk={risk}", f"seed={seed}")
                test = result["comparison"]["test"]
                yield [risk, seed, self.fitness(result), f"{test['mean_loss']:.4f}", test["losses"], seconds]

    def front(self) -> Iterator[list[object]]:
        """The separate runs' rates are spread over the slopes of the front."""
        points, front_seconds = self.solve_for_points()
        sums, values = curve(points, "test")
        slope = (values[0] - values[-1]) / (sums[-1] - sums[0])
        leads, total_seconds = [], 0.0
        for rate in [0, *slope * np.geomspace(0.1, 3, 9)]:
            (own,), seconds = self.solve_for_points(f"rank.secondary_rate={rate}")
            leads.append([lead(points, own, part) for part in ("test", "train")])
            total_seconds += seconds
            test = own["test"]
            yield [f"{rate:.2g}", test["secondary"], f"{test['fitness']:.4f}", *signed(leads[-1]), seconds]
        yield ["all ten: the mean lead", "", "", *signed(np.mean(leads, axis=0)), total_seconds]
        yield ["the least lead", "", "", *signed(np.min(leads, axis=0)), ""]
        yield [f"the front of {len(points)}", sums[-1], "", "", "", front_seconds]

    def first_results(self) -> tuple[list[str], list[list[list[str]]]]:
        """The header, and for some queries the rows that the formula's starting values show."""
        fixed = [
            f"rank.parameters.{name}.{bound}={parameter['start']}"
            for name, parameter in self.keys["parameters"].items()
            for bound in ("min", "max")
        ]
        self.solve(*fixed, "stop.generations=0")
        scores = output_of(
            self.arguments.atoll, "predict", self.scratch / "run/model.json", self.files["train"]
        )
        with gzip.open(self.files["train"], "rt") as file:
            header, *rows = csv.reader(file)
        queries: dict[str, list[tuple[float, list[str]]]] = {}
        for score, row in zip(scores.split(), rows, strict=True):
            queries.setdefault(row[1], []).append((-float(score), row))
        chosen = list(queries.values())[: self.arguments.queries]
        return header, [[row for _, row in sorted(each, key=lambda pair: pair[0])[:SHOWN]] for each in chosen]

    def write_log(
        self, header: list[str], lists: list[list[list[str]]], bias: Callable[[Reals], Reals], swaps: bool
    ) -> None:
        """With swaps, a tenth of the traffic sees each list in a random order."""
        random = np.random.default_rng(1)
        lines = [",".join(["clicks", *header[1:], "position", "impressions"])]
        for rows in lists:
            appeal = 0.05 + 0.5 * np.array([float(row[0]) for row in rows])
            traffic = int(self.arguments.impressions * random.uniform(0.2, 1.8)) + 1
            orders = [(np.arange(len(rows)), traffic), (random.permutation(len(rows)), traffic // 10)]
            for order, shown in orders[: 1 + swaps]:
                clicks = random.binomial(shown, np.minimum(appeal * bias(order + 1.0), 1))
                lines += (
                    f"{count},{','.join(row[1:])},{place + 1},{shown}"
                    for count, row, place in zip(clicks, rows, order, strict=True)
                )
        (self.scratch / "log.csv").write_text("\n".join(lines) + "\n")

    def clicks(self) -> Iterator[list[object]]:
        header, lists = self.first_results()
        judged = self.scratch / "judged.csv"
        judged.write_text("".join(",".join(row) + "\n" for rows in [[header], *lists] for row in rows))
        yield [
            "the true labels",
            "",
            self.fitness(self.solve(f"rank.train={judged}", "rank.valid=none")[0]),
            "",
            "",
            "",
        ]
        log = [f"rank.train={self.scratch}/log.csv", "rank.valid=none"]
        log += ["rank.position_column=position", "rank.impressions_column=impressions"]
        for name, bias in BIASES.items():
            for swaps in False, True:
                self.write_log(header, lists, bias, swaps)
                raw = (
                    ""
                    if swaps
                    else self.fitness(self.solve(*log, "rank.position_bias=" + ",".join("1" * SHOWN))[0])
                )
                result, _ = self.solve(*log)
                found = result["position_bias"]
                error = np.abs(found["by_position"] / bias(np.arange(1.0, SHOWN + 1)) - 1).mean()
                yield [
                    name,
                    "yes" if swaps else "no",
                    self.fitness(result),
                    raw,
                    found["source"],
                    f"{error:.1%}",
                ]


COLUMNS = {
    "risk": "Risk | Seed | Test NDCG@10 | Mean loss | Queries that lose | Core-seconds",
    "front": "Rate | Secondary sum | Test NDCG@10 | The front's lead | In training | Core-seconds",
    "clicks": "Bias | Swaps | Test NDCG@10 | Uncorrected | Bias from | Its mean error",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("table", choices=COLUMNS)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--checker", type=Path, help="a script that measures the scores again")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--secondary", default="votes")
    parser.add_argument("--queries", type=int, default=2000, help="that have clicks")
    parser.add_argument("--impressions", type=int, default=100, help="of a query, on average")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = getattr(Bench(arguments, Path(scratch)), arguments.table)()
        print_table(arguments.config.name, COLUMNS[arguments.table], rows)


if __name__ == "__main__":
    main()
