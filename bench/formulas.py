#!/usr/bin/env python3
"""Tunes a config's formula with Atoll and, for the same time, with Optuna's TPE and with pycma.

The config needs a test file, and for the peers CSV files that open with the label and the query, sorted by
query. The peers maximise the training NDCG@10, which a compiled loop computes for them.
"""

import argparse
import ctypes
import json
import math
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tomllib
from common import ATOLL, Record, output_of, print_table

Values = list[float]
Objective = Callable[[Values], float]
Parameters = dict[str, dict[str, Any]]

OBJECTIVE = """
#include <algorithm>
#include <cmath>
#include <vector>
using std::abs, std::exp, std::log10, std::pow, std::sqrt;
#define ln std::log
#define min(...) std::min<double>({__VA_ARGS__})
#define max(...) std::max<double>({__VA_ARGS__})
static double formula(const double* values_, const float* row_) { NAMES return FORMULA; }
extern "C" double ndcg(const double* values, const float* rows, int width, const long* ends, int queries,
                       const double* ideals) {
  std::vector<std::pair<double, float>> ranked;
  double sum = 0, discounts[10];
  for (int rank = 0; rank < 10; ++rank) discounts[rank] = 1 / std::log2(rank + 2);
  for (long query = 0, row = 0; query < queries; ++query) {
    for (ranked.clear(); row < ends[query]; ++row) {
      ranked.emplace_back(-formula(values, rows + row * width), rows[row * width]);
      if (!std::isfinite(ranked.back().first)) return 0;
    }
    const int depth = ranked.size() < 10 ? ranked.size() : 10;
    std::partial_sort(ranked.begin(), ranked.begin() + depth, ranked.end());
    for (int rank = 0; rank < depth; ++rank) sum += ranked[rank].second * discounts[rank] / ideals[query];
  }
  return sum / queries;
}
"""


def compiled_objective(config: dict[str, Any], data: Path, scratch: Path) -> Objective:
    import numpy

    table = numpy.loadtxt(data, delimiter=",", dtype=str)
    names = [f"double {name} = values_[{place}];" for place, name in enumerate(config["parameters"])]
    names += [f"double {name} = row_[{place}];" for place, name in enumerate(table[0]) if place > 1]
    formula = re.sub(r"(?<![\w.])(?<![eE][+-])(\d+)(?![\w.])", r"\1.0", config["formula"])
    (scratch / "ndcg.cpp").write_text(OBJECTIVE.replace("NAMES", "".join(names)).replace("FORMULA", formula))
    output_of(
        "c++", "-O3", "-march=native", "-shared", "-fPIC", scratch / "ndcg.cpp", "-o", scratch / "ndcg.so"
    )
    ndcg = ctypes.CDLL(str(scratch / "ndcg.so")).ndcg
    ndcg.restype = ctypes.c_double

    ends = numpy.flatnonzero(numpy.append(table[1:-1, 1] != table[2:, 1], True)) + 1
    table[:, 1] = "0"
    rows = table[1:].astype(numpy.float32)
    rows[:, 0] = 2 ** rows[:, 0] - 1
    best_gains = (-numpy.sort(-gains)[:10] for gains in numpy.split(rows[:, 0], ends[:-1]))
    ideals = numpy.array([sum(gains / numpy.log2(numpy.arange(len(gains)) + 2)) or 1 for gains in best_gains])
    return lambda values: float(
        ndcg(
            numpy.array(values, float).ctypes,
            rows.ctypes,
            rows.shape[1],
            ends.ctypes,
            len(ends),
            ideals.ctypes,
        )
    )


def tune_with_optuna(
    objective: Objective, parameters: Parameters, seed: int, seconds: float
) -> tuple[Values, int]:
    import optuna

    def run_trial(trial: Any) -> float:
        return objective(
            [
                trial.suggest_float(name, p["min"], p["max"], log=p.get("log", False))
                for name, p in parameters.items()
            ]
        )

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({name: p["start"] for name, p in parameters.items()})
    study.optimize(run_trial, timeout=seconds)
    return [study.best_params[name] for name in parameters], len(study.trials)


def tune_with_cma(
    objective: Objective, parameters: Parameters, seed: int, seconds: float
) -> tuple[Values, int]:
    """It searches the unit cube, from the starting values."""
    import cma

    scales = [(math.log, math.exp) if p.get("log") else (float, float) for p in parameters.values()]
    ranges = [
        (to(p["min"]), to(p["max"]), to(p["start"]), back)
        for p, (to, back) in zip(parameters.values(), scales, strict=True)
    ]

    def values_at(point: Values) -> Values:
        return [back(low + x * (high - low)) for x, (low, high, _, back) in zip(point, ranges, strict=True)]

    start = [(value - low) / (high - low) for low, high, value, _ in ranges]
    search = cma.CMAEvolutionStrategy(
        start, 0.25, {"bounds": [0, 1], "seed": seed, "timeout": seconds, "verbose": -9}
    )
    search.optimize(lambda point: -objective(values_at(point)))
    return values_at(search.result.xbest), search.result.evaluations


def table_rows(options: argparse.Namespace, scratch: Path) -> Iterator[list[object]]:
    config = tomllib.loads(options.config.read_text())["rank"]
    train, test = (options.config.parent / config[part] for part in ("train", "test"))
    objective = compiled_objective(config, train, scratch) if options.peers else None

    def on_test(model: dict[str, Any]) -> str:
        (scratch / "model.json").write_text(json.dumps(model))
        (scratch / "scores").write_text(output_of(options.atoll, "predict", scratch / "model.json", test))
        return output_of(options.atoll, "metrics", test, scratch / "scores").split()[1]

    for seed in range(1, options.seeds + 1):
        folder = scratch / str(seed)
        began = time.monotonic()
        output_of(options.atoll, "run", options.config, f"seed={seed}", f"output={folder}", *options.set)
        seconds = time.monotonic() - began
        result, model = Record.read(folder).result, json.loads((folder / "model.json").read_text())
        count, searching = result["evaluations"], result["seconds"] - result["timing"]["load"]
        yield [seed, "Atoll", on_test(model), seconds, searching, count, count / searching]
        for name, tune in ("Optuna", tune_with_optuna), ("pycma", tune_with_cma):
            if objective:
                began = time.monotonic()
                values, count = tune(objective, config["parameters"], seed, seconds)
                taken = time.monotonic() - began
                model["parameters"] = dict(zip(config["parameters"], values, strict=True))
                yield [seed, name, on_test(model), taken, taken, count, count / taken]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="for Atoll's runs")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--peers", action="store_true", help="needs optuna, cma and a C++ compiler")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        columns = "Seed | Tuner | Test NDCG@10 | Seconds | Once loaded | Candidates | Candidates a second"
        print_table(
            " ".join([options.config.name, *options.set]), columns, table_rows(options, Path(scratch))
        )


if __name__ == "__main__":
    main()
