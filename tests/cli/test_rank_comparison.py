"""Whether training helped: baselines, folds, and each query's scores."""

import csv
import io
import statistics

import pytest
from harness import CONFIGS
from workloads import write_queries

SHOP = ["run", CONFIGS / "formula.toml", "threads=1", "device=cpu"]


def test_the_interval_is_that_of_the_queries_gains(atoll):
    run = atoll.solve(*SHOP, "stop.generations=8")
    rows = [row for row in run.rows("per-query.csv") if row["part"] == "test"]
    gains = [float(row["gain"]) for row in rows]
    t_of_59_degrees = 2.000995
    mean, margin = statistics.mean(gains), t_of_59_degrees * statistics.stdev(gains) / 60**0.5
    comparison = run["comparison"]
    assert comparison["test"]["interval"] == pytest.approx([mean - margin, mean + margin], abs=1e-6)
    assert comparison["most_gained"][0]["query"] == rows[gains.index(max(gains))]["query"]
    assert comparison["most_lost"][0]["query"] == rows[gains.index(min(gains))]["query"]

    test_file = CONFIGS / "samples/shop.test.csv.gz"
    (atoll.folder / "scores").write_text(atoll("predict", run.folder / "model.json", test_file).stdout)
    measured = csv.DictReader(io.StringIO(atoll("metrics", test_file, "scores", "--per-query").stdout))
    assert {row["query"]: float(row["ndcg@10"]) for row in measured} == pytest.approx(
        {row["query"]: float(row["model"]) for row in rows}, abs=1e-6
    )


@pytest.mark.parametrize("config", ["formula.toml", "rank.toml", "fusion.toml"])
def test_a_baseline_is_the_start_and_what_the_model_is_tested_against(atoll, config):
    command = ["run", CONFIGS / config, "threads=1"]
    old = atoll.solve(*command, "stop.generations=20")
    new = atoll.solve(*command, "stop.generations=0", f"rank.baseline={old.folder}/model.json")
    assert new["baselines"]["baseline"] == old["metrics"] and new["comparison"]["baseline"] == "baseline"
    assert new["comparison"]["valid" if "valid" in new["metrics"] else "train"]["gain"] >= -1e-6


def test_folds_leave_the_model_alone_and_score_every_query_once(atoll):
    folded = atoll.solve(*SHOP, "rank.folds=3", "rank.patience=10")
    assert folded.text("model.json") == atoll.solve(*SHOP, "rank.patience=10").text("model.json")
    queries = [row["query"] for row in folded.rows("per-query.csv") if row["part"] == "folds"]
    assert len(set(queries)) == len(queries) == 250
    assert folded["metrics"]["folds"]["ndcg@10"] == pytest.approx(statistics.mean(folded["folds"]), abs=1e-3)


def test_folds_show_a_gain_that_is_only_overfitting(atoll):
    train = write_queries(atoll.folder / "train.txt", queries=20, features=100)
    run = atoll.solve("rank", train, "rank.choose=train", "rank.folds=4", "stop.generations=30")
    assert run["metrics"]["train"]["ndcg@10"] > run["metrics"]["folds"]["ndcg@10"] + 0.05


def test_folds_do_not_learn_from_the_baseline(atoll):
    train = write_queries(atoll.folder / "train.txt", queries=20, features=100)
    command = ["rank", train, "rank.choose=train", "rank.folds=4", "stop.generations=30"]
    old = atoll.solve(*command)
    assert atoll.solve(*command, f"rank.baseline={old.folder}/model.json")["folds"] == old["folds"]


def test_a_query_stays_text_in_the_report_and_the_table(atoll):
    rows = "".join(f"=<b>{row // 2},{row % 2},{row % 2},{2 - row % 2 * 2}\n" for row in range(8))
    (atoll.folder / "rows.csv").write_text("query,label,x,y\n" + rows)
    keys = [
        "rank.model=formula",
        "rank.formula=a * x + y",
        *(f"rank.parameters.a.{member}" for member in ("min=0", "max=9", "start=0")),
    ]
    run = atoll.solve("rank", "rows.csv", *keys, "stop.generations=2")
    assert "=&#60;b&#62;0" in run.text("report.html") and "<b>0" not in run.text("report.html")
    assert run.rows("per-query.csv")[0]["query"] == "'=<b>0"
