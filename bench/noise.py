#!/usr/bin/env python3
"""How often the 95% interval on `folds` misses 0 when the labels have nothing to do with the features."""

import argparse
import json
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from common import ATOLL, output_of, print_table

BOUNDS = [f"rank.parameters.{name}.{end}" for name in "ab" for end in ("min=-3", "max=3")]
MODELS = {
    "linear": [],
    "linear with a baseline": [],
    "additive": ["rank.model=additive"],
    "formula": ["rank.model=formula", "rank.formula=f1 + a * f2 + b * f3 * f4", *BOUNDS],
    "fusion": [],
}
BASELINE = {
    "format": 1,
    "model": "linear",
    "fitness": "ndcg@10",
    "training": {"first_id": 1, "last_id": 6, "labels": [0, 2], "lowest_score": 0},
    "bias": 0,
    "features": [{"id": 1, "weight": 1, "influence": 1}],
}
DOCUMENTS = 15


def write_noise(folder: Path, model: str, queries: int, draw: random.Random) -> list[object]:
    """Returns the command and its files."""
    rows = [
        (query, document, draw.choice([0, 0, 1, 2]))
        for query in range(queries)
        for document in range(DOCUMENTS)
    ]
    if model != "fusion":
        features = [" ".join(f"{number}:{draw.random():.4f}" for number in range(1, 7)) for _ in rows]
        lines = [
            f"{label} qid:{query} {own}\n" for (query, _, label), own in zip(rows, features, strict=True)
        ]
        (folder / "train").write_text("".join(lines))
        (folder / "baseline").write_text(json.dumps(BASELINE))
        return [
            "rank",
            folder / "train",
            *([f"rank.baseline={folder / 'baseline'}"] if "baseline" in model else []),
        ]
    (folder / "qrels").write_text(
        "".join(f"{query} 0 d{document} {label}\n" for query, document, label in rows)
    )
    for run in "abc":
        scores = {
            str(query): {f"d{each}": draw.random() for each in range(DOCUMENTS)} for query in range(queries)
        }
        (folder / run).write_text(json.dumps(scores))
    return ["fuse", folder / "qrels", *(folder / run for run in "abc")]


def misses(atoll: Path, model: str, queries: int, folds: int, seed: int) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = write_noise(folder, model, queries, random.Random(seed))
        keys = [*MODELS[model], f"rank.folds={folds}", "device=cpu", "threads=1", f"output={folder / 'run'}"]
        output_of(atoll, *command, *keys)
        low, high = json.loads((folder / "run/result.json").read_text())["comparison"]["folds"]["interval"]
    return bool(low > 0 or high < 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.trials)

    def rate(model: str, queries: int, folds: int) -> str:
        with ProcessPoolExecutor(arguments.jobs) as pool:
            missed = sum(pool.map(partial(misses, arguments.atoll, model, queries, folds), seeds))
        return f"{missed / len(seeds):.1%}"

    designs = [(40, 5), (100, 2), (100, 5), (100, 10), (300, 5)]
    rows = ([*design, *(rate(model, *design) for model in MODELS)] for design in designs)
    print_table("Intervals that miss 0", " | ".join(["Queries", "Folds", *MODELS]), rows)


if __name__ == "__main__":
    main()
