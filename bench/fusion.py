#!/usr/bin/env python3
"""How much of a plain fit's gain over equal weights a fusion keeps, where few of the runs are good.

It needs NumPy and the atoll package. The plain fit maximises NDCG@10 on the training queries.
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
from common import print_table
from numpy.typing import NDArray

import atoll

Reals = NDArray[np.float64]

DOCUMENTS, RETRIEVED = 120, 60
DISCOUNTS = 1 / np.log2(np.arange(10) + 2)
# How far a label lifts a score in the good runs and in the others, against noise of 1.
QUALITIES = {
    "far better": (1.5, 0.1),
    "better": (1.0, 0.4),
    "a little better": (0.7, 0.5),
    "no better": (0.5, 0.5),
}


class Queries:
    """They differ widely in difficulty, and the runs share some of their noise."""

    def __init__(self, random: np.random.Generator, count: int, qualities: Reals) -> None:
        self.labels = (4 * random.random((count, DOCUMENTS)) ** random.uniform(3, 40, (count, 1))).astype(int)
        self.labels[:, 0] = np.maximum(self.labels[:, 0], 1)
        signal = self.labels[..., None] * qualities * random.lognormal(0, 0.8, (count, 1, 1))
        scores = signal + random.normal(size=(count, DOCUMENTS, 1)) + random.normal(size=signal.shape)
        scores -= -np.sort(-scores, axis=1)[:, RETRIEVED - 1, None]
        self.scores = scores / scores.max(axis=1, keepdims=True)  # below 0 where it is not retrieved

    def ndcg(self, weights: Reals) -> Any:
        """For each row of weights."""
        order = np.argsort(-(np.maximum(self.scores, 0) @ weights.T), axis=1)[:, :10]
        gains = np.take_along_axis(self.labels[..., None], order, axis=1)
        ideal = -np.sort(-self.labels)[:, :10] @ DISCOUNTS
        return (DISCOUNTS @ gains / ideal[:, None]).mean(axis=0)

    def fused_weights(self) -> Reals:
        def table(values: Any, is_listed: Any) -> dict[str, dict[str, float]]:
            return {
                f"q{query}": {f"d{document}": float(row[document]) for document in np.flatnonzero(listed)}
                for query, (row, listed) in enumerate(zip(values, is_listed, strict=True))
            }

        runs = {
            f"run{index}": table(run, run >= 0) for index, run in enumerate(np.moveaxis(self.scores, 2, 0))
        }
        weights = atoll.Fusion().fit(table(self.labels, self.labels > 0), runs).weights_
        return np.array([weights[name] for name in runs])


def rows(arguments: argparse.Namespace) -> Iterator[list[object]]:
    for name, (good, other) in QUALITIES.items():
        qualities = np.array([good] * 2 + [other] * (arguments.runs - 2))
        values = []
        for seed in range(arguments.sets):
            random = np.random.default_rng(seed)
            train, test = (Queries(random, count, qualities) for count in (arguments.queries, 1000))
            bounds = [(0, 1)] * arguments.runs
            fit = atoll.minimize(
                lambda rows, own: -own.ndcg(rows), bounds, args=train, vectorized=True, evaluations=3000
            )
            values.append(test.ndcg(np.array([np.ones(arguments.runs), fit.x, train.fused_weights()])))
        equal, plain, fused = np.mean(values, axis=0)
        kept = f"{(fused - equal) / (plain - equal):.0%}" if plain > equal + 0.002 else ""
        yield [name, *map("{:.4f}".format, (equal, plain, fused)), kept]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--queries", type=int, default=50)
    parser.add_argument("--sets", type=int, default=5)
    columns = "Two runs are | Equal weights | Plain fit | Atoll | Gain kept"
    print_table("Test NDCG@10", columns, rows(parser.parse_args()))


if __name__ == "__main__":
    main()
