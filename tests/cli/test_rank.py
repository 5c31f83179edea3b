"""Training rankers from the command line."""

import gzip
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import CONFIGS, Atoll

CONFIG = CONFIGS / "rank.toml"
TRAIN, VALID, TEST = (CONFIGS / f"samples/judged20.{part}.txt" for part in ("train", "valid", "test"))
ISLANDS = ["islands.count=4", "ga.population=64", "islands.interval=3", "stop.generations=12"]


def measured(atoll: Atoll, model: Path, rows: Path, *options: object) -> dict[str, float]:
    (atoll.folder / "scores").write_text(atoll("predict", model, rows).stdout)
    lines = atoll("metrics", rows, "scores", *options).stdout.splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


@pytest.mark.parametrize("model", ["linear", "additive"])
def test_reported_figures_are_those_of_the_saved_model(atoll: Atoll, model: str) -> None:
    run = atoll.solve("run", CONFIG, f"rank.model={model}")
    for part, rows in ("train", TRAIN), ("valid", VALID), ("test", TEST):
        assert measured(atoll, run.folder / "model.json", rows) == pytest.approx(
            run["metrics"][part], abs=1e-6
        )
    assert run["best"] == run["metrics"]["train"]["ndcg@10"]
    assert run["metrics"]["test"]["ndcg@10"] > run["baselines"]["best_feature"]["test"]["ndcg@10"] + 0.1
    assert run["metrics"]["valid"]["ndcg@10"] >= run["baselines"]["ridge_seed"]["valid"]["ndcg@10"]
    assert run["stopped_by"] == "converged"
    assert all(words in run.stdout for words in ("ridge seed", "best feature", "counts 0"))


@pytest.mark.parametrize("fitness", ["ndcg@3", "ndcg@25", "err@10", "p@5", "map", "mrr"])
def test_evolution_improves_each_fitness(atoll: Atoll, fitness: str) -> None:
    keys = [f"rank.fitness={fitness}", "rank.start=random", "rank.choose=train", "stop.generations=30"]
    run = atoll.solve("rank", TRAIN, *keys, "device=cpu")
    history = run.rows("history.csv")
    assert run["best"] > float(history[0]["best"])
    assert run["best"] == pytest.approx(float(history[-1]["best"]), abs=1e-4)


def test_accuracy_is_the_share_of_exact_labels(atoll: Atoll) -> None:
    run = atoll.solve("run", CONFIGS / "rank-accuracy.toml", "stop.generations=60")
    rows = CONFIGS / "samples/judged700.train.txt.gz"
    labels = [line.split()[0] for line in gzip.decompress(rows.read_bytes()).decode().splitlines()]
    predicted = atoll("predict", run.folder / "model.json", rows, "--labels").stdout.split()
    assert run["best"] == sum(a == b for a, b in zip(labels, predicted, strict=True)) / len(labels)
    majority = max(map(labels.count, "01234")) / len(labels)
    assert run["baselines"]["majority_label"]["train"]["accuracy"] == majority < run["best"] - 0.1
    assert re.search(rf"(?m)^majority label.* {majority:.6f} ", run.stdout)
    assert len(json.loads(run.text("model.json"))["features"]) == 700


def test_five_thousand_features(atoll: Atoll) -> None:
    (atoll.folder / "wide").write_text(
        atoll("generate", "--features", 5000, "--rows", 300, "--queries", 30).stdout
    )
    run = atoll.solve("rank", "wide", "stop.generations=5")
    assert len(json.loads(run.text("model.json"))["features"]) == 5000
    assert run["metrics"]["valid"]["ndcg@10"] > 0.8


def test_ranks_and_threads_change_nothing(atoll: Atoll) -> None:
    keys = [*ISLANDS, "rank.start=random", "device=cpu"]
    alone = atoll.solve("run", CONFIG, *keys, "threads=3")
    for ranks in 2, 3, 4:
        assert atoll.solve("run", CONFIG, *keys, ranks=ranks).essence() == alone.essence()
    assert atoll.solve("run", alone.folder / "config.toml", "device=cpu").essence() == alone.essence()
    for change in "islands.migrants=0", "seed=2":
        assert atoll.solve("run", CONFIG, *keys, change)["population_hash"] != alone["population_hash"]


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("config", ["rank.toml", "rank-accuracy.toml"])
def test_gpu_workers_and_ranks_change_nothing(atoll: Atoll, config: str) -> None:
    command = ["run", CONFIGS / config, *ISLANDS, "device=gpu"]
    alone = atoll.solve(*command)
    assert alone["device"] == "gpu"
    assert atoll.solve(*command, "gpus=[0,0]").essence() == alone.essence()
    assert atoll.solve(*command, ranks=4).essence() == alone.essence()


@pytest.mark.parametrize("choose", ["valid", "train"])
def test_a_resumed_run_ends_as_an_unbroken_one(atoll: Atoll, choose: str) -> None:
    command = ["run", CONFIG, *ISLANDS[:-1], "rank.start=random", f"rank.choose={choose}"]
    atoll.solve(*command, "stop.generations=7", output="broken")
    resumed = atoll.solve(*command, "stop.generations=22", "--resume", output="broken", ranks=3)
    assert resumed["resumed_from"] == 7
    assert resumed.essence() == atoll.solve(*command, "stop.generations=22").essence()


def test_a_resume_refuses_other_data(atoll: Atoll) -> None:
    shutil.copy(TRAIN, atoll.folder / "train")
    atoll.solve("rank", "train", "stop.generations=1", output="run")
    shutil.copy(VALID, atoll.folder / "train")
    assert "rank.train" in atoll.refuse("rank", "train", "stop.generations=2", "output=run", "--resume")


def test_the_test_file_influences_nothing(atoll: Atoll) -> None:
    (atoll.folder / "wider").write_text("9 qid:1 1:1e9 25:3\n0 qid:1 2:1\n")
    tests = [], [f"rank.test={TEST}"], ["rank.test=wider", "accept=features"]
    runs = [atoll.solve("rank", TRAIN, *keys) for keys in tests]

    assert runs[0].essence() == runs[1].essence() == runs[2].essence()


def test_queries_are_held_out_when_there_is_no_validation_file(atoll: Atoll) -> None:
    run = atoll.solve("rank", TRAIN, "stop.generations=5")
    assert "16 of the 80 training queries are held out" in run.stderr
    assert run["held_out"] and run["data"]["valid"]["queries"] == 16


def test_the_lowest_score_covers_held_out_queries(atoll: Atoll) -> None:
    """It once left them out, so `export --non-negative` could leave a training row below zero."""
    for seed in 1, 2, 3:
        run = atoll.solve("rank", TRAIN, "rank.holdout=0.9", f"seed={seed}", "stop.generations=0")
        lowest = min(map(float, atoll("predict", run.folder / "model.json", TRAIN).stdout.split()))
        assert json.loads(run.text("model.json"))["training"]["lowest_score"] == pytest.approx(lowest)


def test_tied_scores_earn_nothing_from_a_sorted_file(atoll: Atoll) -> None:
    """Feature 1 ties all but one document, which in the file's order would be a perfect ranking."""
    rows = ["2 qid:{} 1:1 2:3", "1 qid:{} 1:1 2:1", "0 qid:{} 1:1 2:2", "0 qid:{} 1:0 2:0"]
    (atoll.folder / "sorted").write_text("".join(row.format(q) + "\n" for q in range(3) for row in rows))
    run = atoll.solve("rank", "sorted")
    assert run["best_feature"]["id"] == 2
    assert "too few to hold any out" in run.stderr


@pytest.mark.parametrize(
    ("rows", "keys", "complaint"),
    [
        ("1 qid:1 1:1\n0 qid:1 1:NaN\n", [], "rows:2: feature 1 is 'NaN'"),
        ("0 qid:1 1:1\n0 qid:1 1:2\n", [], "every label is 0"),
        ("1 qid:1 1:1\n0 qid:2 1:2\n", [], "there is nothing to learn"),
        ("1 qid:1 1:1\n0.5 qid:1 1:2\n", ["rank.fitness=accuracy"], "row 2 has the label 0.5"),
        ("1 qid:1 1:1\n0 qid:1 1:2\n", ["rank.fitness=ndcg"], "write ndcg@K"),
        ("1 qid:1 1:1\n0 qid:1 1:2\n", ["ga.crossover=order"], "use blend or uniform"),
        ("1 qid:1 1:1\n0 qid:1 1:2\n", ["rank.choose=valid"], "give rank.valid"),
    ],
)
def test_bad_input_is_refused(atoll: Atoll, rows: str, keys: list[str], complaint: str) -> None:
    (atoll.folder / "rows").write_text(rows)
    assert complaint in atoll.refuse("rank", "rows", *keys)


def test_a_file_that_only_the_root_reads_stops_every_rank(atoll: Atoll) -> None:
    assert "absent: cannot open it" in atoll.refuse("rank", TRAIN, "rank.test=absent", ranks=2)


@pytest.mark.parametrize("empty", ["zero", "one", "skip"])
def test_public_data_against_the_independent_evaluator(atoll: Atoll, data: Path, empty: str) -> None:
    train, test = data / "rank/mq2008/S1.txt", data / "rank/mq2008/S5.txt"
    run = atoll.solve(
        "rank", train, f"rank.test={test}", f"rank.empty_queries={empty}", "stop.generations=20"
    )
    ours = measured(atoll, run.folder / "model.json", test, "--empty", empty)
    evaluator = [
        sys.executable,
        data.parent / "check/ndcg.py",
        test,
        atoll.folder / "scores",
        "--empty",
        empty,
    ]
    theirs = [float(word) for word in subprocess.check_output(evaluator).split()[1::2]]
    assert list(ours.values()) == pytest.approx(theirs, abs=1e-6)
    assert list(run["metrics"]["test"].values()) == pytest.approx(theirs, abs=1e-6)


def test_evolution_from_a_random_start_passes_ridge(atoll: Atoll, data: Path) -> None:
    command = ["rank", data / "rank/yahoo-sample/rank.train", "rank.choose=train"]
    ridge = atoll.solve(*command, "stop.generations=0")["baselines"]["ridge_seed"]["train"]["ndcg@10"]
    assert atoll.solve(*command, "rank.start=random", "stop.generations=150")["best"] > ridge
