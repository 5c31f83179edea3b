"""predict, metrics, export and generate."""

import gzip
import json
from operator import mul
from pathlib import Path

import pytest
from harness import CONFIGS, ROOT, Atoll
from workloads import write_queries

LINEAR = ROOT / "tests/fixtures/model-linear-v1.json"
ADDITIVE = ROOT / "tests/fixtures/model-additive-v1.json"
TRAIN = CONFIGS / "samples/judged20.train.txt"

Row = dict[str, float]


def test_version_1_models_still_predict(atoll: Atoll) -> None:
    (atoll.folder / "rows").write_text("0 qid:7 1:1 2:9 3:1 # a\n1 qid:8 3:9\n0 qid:7 1:3 # b\n")
    assert atoll("predict", LINEAR, "rows").stdout.split() == ["4", "-2", "8.5"]
    assert atoll("predict", LINEAR, "rows", "--labels").stdout.split() == ["4", "0", "4"]
    trec = atoll("predict", LINEAR, "rows", "--trec", "--tag", "t").stdout
    assert trec == "7 Q0 b 1 8.5 t\n7 Q0 a 2 4 t\n8 Q0 2 1 -2 t\n"
    (atoll.folder / "unjudged.csv").write_text("age,bm25\n15,0.5\n99,2\n")
    assert atoll("predict", ADDITIVE, "unjudged.csv").stdout.split() == ["1", "1"]


def test_metrics_state_their_convention(atoll: Atoll) -> None:
    (atoll.folder / "rows").write_text("1 qid:1 1:0\n0 qid:1 1:0\n0 qid:2 1:0\n")
    (atoll.folder / "scores").write_text("5\n5\n5\n")
    usual = atoll("metrics", "rows", "scores", "-k", 1)
    assert usual.stdout == "ndcg@1 0.250000\nerr@1 0.015625\nmap 0.375000\nmrr 0.375000\np@1 0.250000\n"
    assert "counts 0" in usual.stderr and "mean over their orders" in usual.stderr
    assert "mrr 0.500000" in atoll("metrics", "rows", "scores", "--ties", "file").stdout

    assert "mrr 0.250000" in atoll("metrics", "rows", "scores", "--ties", "worst").stdout
    assert "mrr 0.750000" in atoll("metrics", "rows", "scores", "--empty", "skip").stdout


def as_ranklib(export: str, row: Row) -> float:
    pairs = (pair.split(":") for pair in export.splitlines()[-1].split())
    return sum(float(weight) * (1 if number == "0" else row[f"f{number}"]) for number, weight in pairs)


def as_elasticsearch(export: str, row: Row) -> float:
    request = json.loads(export)
    row = row | {ramp["name"]: eval(ramp["template"], dict(row)) for ramp in request.get("features", [])}
    model = request["model"]["model"]
    for name, normaliser in model.get("feature_normalizers", {}).items():
        row[name] = (row[name] - normaliser["standard"]["mean"]) / normaliser["standard"][
            "standard_deviation"
        ]
    return sum(weight * row[name] for name, weight in json.loads(model["definition"]).items())


def as_solr(export: str, row: Row) -> float:
    model = json.loads(export)
    if "layers" in model["params"]:
        values = [row[feature["name"]] for feature in model["features"]]
        for layer in model["params"]["layers"]:
            sums = (sum(map(mul, weights, values)) for weights in layer["matrix"])
            values = [total + bias for total, bias in zip(sums, layer["bias"], strict=True)]
            values = [max(value, 0) for value in values] if layer["activation"] == "relu" else values
        return values[0]
    score = 0.0
    for feature in model["features"]:
        norm = feature.get("norm", {"params": {"avg": "0", "std": "1"}})["params"]
        value = (row[feature["name"]] - float(norm["avg"])) / float(norm["std"])
        score += model["params"]["weights"][feature["name"]] * value
    return score


def as_expression(export: str, row: Row) -> float:
    return eval(export, dict(row))


ENGINES = {
    "ranklib": as_ranklib,
    "elasticsearch": as_elasticsearch,
    "solr": as_solr,
    "expression": as_expression,
}


@pytest.mark.parametrize(
    ("kind", "engine"),
    [*(("linear", engine) for engine in ENGINES), *(("additive", engine) for engine in list(ENGINES)[1:])],
)
def test_an_export_scores_as_the_model_does_but_for_a_constant(atoll: Atoll, kind: str, engine: str) -> None:
    model = (
        atoll.solve("run", CONFIGS / "rank.toml", f"rank.model={kind}", "stop.generations=0").folder
        / "model.json"
    )
    scores = [float(score) for score in atoll("predict", model, TRAIN).stdout.split()]
    rows = [
        {f"f{number}": float(value) for number, value in (pair.split(":") for pair in line.split()[2:])}
        for line in TRAIN.read_text().splitlines()
    ]
    chosen = [scores.index(min(scores)), *range(50)]
    for options in [], ["--non-negative"], ["--allow-negative"]:
        export = atoll("export", model, "--format", engine, *options).stdout
        theirs = [ENGINES[engine](export, rows[row]) for row in chosen]
        assert [score - theirs[0] for score in theirs] == pytest.approx(
            [scores[row] - min(scores) for row in chosen]
        )
        assert (theirs[0] > 0) == (options != ["--allow-negative"])


def test_an_export_takes_names_from_a_file(atoll: Atoll) -> None:
    (atoll.folder / "names").write_text("title bm25\nunused\nage\n")
    solr = json.loads(
        atoll("export", LINEAR, "--format", "solr", "--names", "names", "--name", "shop").stdout
    )
    assert (solr["name"], solr["params"]["weights"]) == ("shop", {"title bm25": 2, "age": -0.5})
    assert "'title bm25' cannot stand" in atoll.refuse(
        "export", ADDITIVE, "--format", "opensearch", "--names", "names"
    )


def test_a_format_that_cannot_hold_a_model_refuses_it(atoll: Atoll) -> None:
    assert "the ranklib format cannot hold an additive model" in atoll.refuse(
        "export", ADDITIVE, "--format", "ranklib"
    )


def test_an_export_warns_of_the_limit_on_compilations(atoll: Atoll) -> None:
    train = write_queries(atoll.folder / "train.txt", features=60)
    keys = ["rank.model=additive", "rank.shrink=0", "stop.generations=0"]
    model = atoll.solve("rank", train, *keys).folder / "model.json"
    assert "script.max_compilations_rate" in atoll("export", model, "--format", "elasticsearch").stderr
    assert atoll("export", model, "--format", "opensearch").stderr == ""
    assert atoll("export", ADDITIVE, "--format", "elasticsearch").stderr == ""


def test_swapped_arguments_are_refused(atoll: Atoll) -> None:
    assert "this is not a model" in atoll.refuse("predict", TRAIN, LINEAR)


@pytest.mark.parametrize(
    ("sample", "options"),
    [
        ("judged20.train.txt", "--features 20 --decimals 2 --rows 1200 --queries 80 --seed 1"),
        ("judged20.valid.txt", "--features 20 --decimals 2 --rows 450 --queries 30 --seed 2"),
        ("judged20.test.txt", "--features 20 --decimals 2 --rows 450 --queries 30 --seed 3"),
        ("judged700.train.txt.gz", "--features 700 --decimals 1 --dense --rows 600 --queries 30 --seed 1"),
        ("judged700.test.txt.gz", "--features 700 --decimals 1 --dense --rows 200 --queries 10 --seed 2"),
    ],
)
def test_the_samples_are_generated(atoll: Atoll, sample: str, options: str) -> None:
    stored = Path(CONFIGS, "samples", sample).read_bytes()
    same = atoll("generate", *options.split()).stdout.encode() == (
        gzip.decompress(stored) if sample.endswith(".gz") else stored
    )
    assert same
