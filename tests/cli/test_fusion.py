"""atoll fuse, and predict, metrics and export with TREC files."""

import json
import shutil

import pytest
from harness import CONFIGS, ROOT

SYSTEMS = ["keyword", "vector", "recency"]
SAMPLE = ["run", CONFIGS / "fusion.toml", "threads=1"]
STORED = ROOT / "tests/fixtures/tuning-1/fusion.json"


def sample(part):
    """The qrels, and then the runs."""
    names = ["qrels", *(f"{system}.run" for system in SYSTEMS)]
    return [CONFIGS / f"samples/trec.{part}.{name}.gz" for name in names]


def metrics(atoll, qrels, run):
    return {
        name: float(value) for name, value in map(str.split, atoll("metrics", qrels, run).stdout.splitlines())
    }


@pytest.mark.parametrize("method", ["min-max", "rrf"])
def test_the_fused_run_beats_its_baselines_and_has_the_reported_metrics(atoll, method):
    run = atoll.solve(*SAMPLE, f"fuse.method={method}")
    reported = run["metrics"]["test"]
    assert run["best_run"] == "vector" and run["weights"]["recency"] < 0.15
    assert reported["ndcg@10"] > max(
        run["baselines"][name]["test"]["ndcg@10"] for name in ("rrf", "equal_weights")
    )

    qrels, *runs = sample("test")
    assert metrics(atoll, qrels, run.folder / "fused-test.run") == pytest.approx(reported, abs=1e-6)
    assert atoll("predict", run.folder / "model.json", *runs).stdout == run.text("fused-test.run")


def test_test_runs_are_paired_by_name_and_the_rest_in_order(atoll):
    _, keyword, vector, recency = sample("test")
    for source, name in (keyword, "keyword"), (vector, "dense"), (recency, "recency"):
        shutil.copy(source, atoll.folder / name)
    renamed = atoll.solve(*SAMPLE, 'fuse.test_runs=["recency", "dense", "keyword"]')
    assert "the run 'dense' is taken for 'vector'" in renamed.stderr
    assert renamed.text("fused-test.run") == atoll.solve(*SAMPLE).text("fused-test.run")


def test_the_command_equals_the_config_on_any_ranks(atoll):
    keys = ["ga.population=64", "islands.count=2", "stop.generations=10", "device=cpu"]
    assert (
        atoll.solve("fuse", *sample("train"), *keys, ranks=2).essence()
        == atoll.solve(*SAMPLE, *keys).essence()
    )


def test_weights_learnt_on_one_year_hold_on_the_other(atoll, data):
    def year(name):
        folder = data / "rank/trec-dl"
        return [folder / f"{name}.qrels.gz", *sorted(folder.glob(f"{name}.*.run.gz"))]

    values = []
    for learnt, tested in ("dl19", "dl20"), ("dl20", "dl19"):
        model = atoll.solve("fuse", *year(learnt)).folder / "model.json"
        qrels, *runs = year(tested)
        (atoll.folder / "fused").write_text(atoll("predict", model, *runs).stdout)
        values.append(metrics(atoll, qrels, "fused")["ndcg@10"])
    assert sum(values) / 2 >= 0.750


def test_mistaken_files_are_refused(atoll):
    qrels, *runs = sample("train")
    assert "give from 2 to 200 runs, not 1" in atoll.refuse("fuse", qrels, runs[0])
    assert "qrels have the four" in atoll.refuse("fuse", *runs)
    assert "no query of this run is in" in atoll.refuse("fuse", sample("test")[0], *runs)
    assert "2 runs" in atoll.refuse("predict", STORED, *runs)
    (atoll.folder / "blank").write_text("\n")
    assert "blank: it is empty" in atoll.refuse("metrics", qrels, "blank")


def test_a_stored_model_fuses_and_becomes_a_search_pipeline(atoll):
    (atoll.folder / "keyword").write_text("q Q0 a 1 30 k\nq Q0 b 2 10 k\n")
    (atoll.folder / "vector").write_text("q Q0 b 1 0.9 v\nq Q0 c 2 0.8 v\n")
    fused = atoll("predict", STORED, "vector", "keyword", "--tag", "both").stdout
    assert fused == "q Q0 b 1 0.75 both\nq Q0 a 2 0.25 both\nq Q0 c 3 0 both\n"

    [processor] = json.loads(atoll("export", STORED, "--format", "opensearch").stdout)[
        "phase_results_processors"
    ]
    assert processor["normalization-processor"] == {
        "normalization": {"technique": "min_max"},
        "combination": {"technique": "arithmetic_mean", "parameters": {"weights": [0.25, 0.75]}},
    }
    assert "export it with --format opensearch" in atoll.refuse("export", STORED, "--format", "solr")
