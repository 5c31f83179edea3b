#!/usr/bin/env python3
"""Prints the test NDCG@10 of Atoll's rankers and of its peers, as a Markdown table.

Each DATA is a fold, or a folder of folds. A fold is a folder with train.txt, valid.txt and test.txt.
"""

import argparse
import json
import math
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from common import ATOLL, output_of, print_table


@dataclass
class Trained:
    scores: list[str]  # of the test file's rows
    seconds: float  # of the processor, loading included
    result: dict[str, float] = field(default_factory=dict)


Trainer = Callable[[Path, int, Path], Trained]


def processor_seconds_of(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def train_atoll(atoll: Path, keys: list[str], fold: Path, seed: int, scratch: Path) -> Trained:
    data = [fold / "train.txt", f"rank.valid={fold}/valid.txt", f"rank.test={fold}/test.txt"]
    seconds = processor_seconds_of(atoll, "rank", *data, f"seed={seed}", f"output={scratch}/run", *keys)
    result = json.loads((scratch / "run/result.json").read_text())
    figures = {"train": result["best"], "generations": result["generations"]}
    for name, baseline in result["baselines"].items():
        figures[name] = baseline["test"]["ndcg@10"]
    scores = output_of(atoll, "predict", scratch / "run/model.json", fold / "test.txt")
    return Trained(scores.split(), seconds, figures)


def train_ranklib(jar: Path, fold: Path, _seed: int, scratch: Path) -> Trained:
    """Coordinate Ascent, which takes no seed and differs from run to run."""
    ranklib = ["java", "-jar", jar, "-missingZero"]
    data = ["-train", fold / "train.txt", "-validate", fold / "valid.txt"]
    model = scratch / "model.txt"
    seconds = processor_seconds_of(*ranklib, *data, "-ranker", 4, "-metric2t", "NDCG@10", "-save", model)
    output_of(*ranklib, "-load", model, "-rank", fold / "test.txt", "-score", scratch / "ranked.txt")
    return Trained((scratch / "ranked.txt").read_text().split()[2::3], seconds)


def train_lightgbm(fold: Path, seed: int, _scratch: Path) -> Trained:
    """Lambdarank, with the size of its trees and their number chosen on the validation queries."""
    import lightgbm
    import numpy
    from sklearn.datasets import load_svmlight_files

    began = time.process_time()
    files = load_svmlight_files([fold / f"{part}.txt" for part in ("train", "valid", "test")], query_id=True)

    def dataset(first: int) -> lightgbm.Dataset:
        rows, labels, queries = files[first : first + 3]
        ends = numpy.flatnonzero(numpy.diff(queries, append=-1)) + 1
        return lightgbm.Dataset(rows, labels, group=numpy.diff(ends, prepend=0))

    common = {"objective": "lambdarank", "eval_at": 10, "learning_rate": 0.05, "seed": seed, "verbose": -1}
    boosters = [
        lightgbm.train(
            {**common, "num_leaves": leaves, "feature_fraction": 0.5, "num_threads": 1},
            dataset(0),
            1000,
            valid_sets=[dataset(3)],
            callbacks=[lightgbm.early_stopping(100, verbose=False)],
        )
        for leaves in (4, 15, 63)
    ]
    best = max(boosters, key=lambda booster: booster.best_score["valid_0"]["ndcg@10"])
    return Trained([str(score) for score in best.predict(files[6])], time.process_time() - began)


def table_row(name: str, train: Trainer, data: Path, seeds: range, evaluator: list[object]) -> list[str]:
    folds = sorted(path.parent for path in data.rglob("test.txt"))
    if not folds:
        sys.exit(f"{data} has no folds; give a folder whose folders hold train.txt, valid.txt and test.txt")
    runs = []
    by_seed = []
    for seed in seeds:
        values = []
        for fold in folds:
            with tempfile.TemporaryDirectory() as scratch:
                runs.append(train(fold, seed, Path(scratch)))
                scores = Path(scratch, "scores.txt")
                scores.write_text("\n".join(runs[-1].scores))
                values.append(float(output_of(*evaluator, fold / "test.txt", scores).split()[1]))
        by_seed.append(statistics.mean(values))

    def mean_of(figure: str, digits: int) -> str:
        mean = statistics.mean(run.result.get(figure, math.nan) for run in runs)
        return "" if math.isnan(mean) else f"{mean:.{digits}f}"

    return [
        data.name,
        name,
        f"{statistics.mean(by_seed):.4f}",
        f"{min(by_seed):.4f} to {max(by_seed):.4f}",
        *(mean_of(figure, 4) for figure in ("ridge_seed", "best_feature", "train")),
        mean_of("generations", 0),
        f"{statistics.mean(run.seconds for run in runs):.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA")
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--models", nargs="*", default=["linear", "additive"], help="values of rank.model")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="for Atoll's runs")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--ranklib", type=Path, metavar="JAR")
    parser.add_argument("--lightgbm", action="store_true", help="needs lightgbm and scikit-learn")
    parser.add_argument("--evaluator", type=Path, help="a Python script to use in place of `atoll metrics`")
    options = parser.parse_args()

    trainers: dict[str, Trainer] = {
        f"Atoll, {model}": partial(train_atoll, options.atoll, [f"rank.model={model}", *options.set])
        for model in options.models
    }
    if options.ranklib:
        trainers["RankLib Coordinate Ascent"] = partial(train_ranklib, options.ranklib)
    if options.lightgbm:
        trainers["LightGBM lambdarank"] = train_lightgbm
    evaluator = [sys.executable, options.evaluator] if options.evaluator else [options.atoll, "metrics"]

    seeds = range(1, options.seeds + 1)
    print_table(
        " ".join(["Test NDCG@10", *options.set]),
        "Data | Ranker | Test | By seed | Ridge seed | Best feature | Train | Generations | CPU seconds",
        (
            table_row(*trainer, data, seeds, evaluator)
            for data in options.data
            for trainer in trainers.items()
        ),
    )


if __name__ == "__main__":
    main()
