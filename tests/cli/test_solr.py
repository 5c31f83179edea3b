"""Exports in a real Solr: version 10 or later, as `solr` on the path or in $ATOLL_SOLR."""

import bisect
import csv
import gzip
import itertools
import json
import os
import random
import shutil

import pytest
from harness import CONFIGS, Atoll
from random_formulas import FIELDS, random_model, random_rows
from solr import Solr

ROWS = CONFIGS / "samples/shop.test.csv.gz"
COUNT = 1200
FEATURES = ["title", "description", "brand", "sales", "age_days"]
TRAINING = ["rank", CONFIGS / "samples/shop.train.csv.gz", "stop.generations=8"]

EVERY_OPERATION = """
(title > 2 && !(brand <= 1) || description == 0 ? a : -a) * min(title, brand, 3) + (brand ? 1 : 2)
+ pow(abs(title - description), a) + sqrt(sales) / (1 + exp(-a)) - ln(1 + sales) * log10(2 + age_days)
+ (title != 0) + (sales >= 7) + (age_days < 100) + max(brand - 9, -title)
"""
FORMULAS = {
    "sample": ["run", CONFIGS / "formula.toml", "stop.generations=8"],
    "every operation": [
        *TRAINING,
        "rank.model=formula",
        f"rank.formula={EVERY_OPERATION}",
        "rank.parameters.a.min=0.1",
        "rank.parameters.a.max=2",
    ],
}


@pytest.fixture(scope="module")
def solr(tmp_path_factory):
    """It holds the rows, without their zeros, and their features in the store `shop`."""
    command = shutil.which(os.environ.get("ATOLL_SOLR", "solr"))
    if not command:
        pytest.skip("no Solr: put `solr` on the path, or name it in ATOLL_SOLR")
    owner = Atoll(tmp_path_factory.mktemp("server"))
    try:
        server = Solr(command, owner)
        with gzip.open(ROWS, "rt") as file:
            documents = [
                {
                    "id": str(number),
                    "set": 0,
                    **{name: float(row[name]) for name in FEATURES if float(row[name])},
                }
                for number, row in enumerate(csv.DictReader(file))
            ]
        server.send("update?commit=true", json.dumps(documents))
        kind = {"class": "org.apache.solr.ltr.feature.FieldValueFeature", "store": "shop"}
        features = [{"name": name, "params": {"field": name}, **kind} for name in FEATURES]
        server.send("schema/feature-store", json.dumps(features), "PUT")
        yield server
    finally:
        owner.end_all()


def assert_equal_but_for_a_constant(atoll, model, scores):
    expected = [float(score) for score in atoll("predict", model, ROWS).stdout.split()]
    constant = scores[0] - expected[0]
    tolerance = 2e-6 * (max(expected) - min(expected))
    assert [score - constant for score in scores] == pytest.approx(expected, abs=tolerance)


def assert_same_order(atoll, model, rows, scores):
    """But for scores that are too close for single precision, in which Solr works."""
    expected = [float(score) for score in atoll("predict", model, rows).stdout.split()]
    pairs = sorted(zip(expected, scores, strict=True))
    expected.sort()
    highest_so_far = list(itertools.accumulate((theirs for _, theirs in pairs), max))
    for ours, theirs in pairs:
        lower = bisect.bisect_left(expected, ours - 1e-5 * (1 + abs(ours)))
        assert lower == 0 or highest_so_far[lower - 1] < theirs, (atoll.folder / model).read_text()


@pytest.mark.parametrize("kind", ["linear", "additive"])
def test_a_model_reranks_as_it_predicts(atoll, solr, kind):
    model = atoll.solve(*TRAINING, f"rank.model={kind}").folder / "model.json"
    export = atoll("export", model, "--format", "solr", "--store", "shop", "--name", kind)
    solr.send("schema/model-store", export.stdout, "PUT")
    scores = solr.scores(COUNT, rq=f"{{!ltr model={kind} reRankDocs={COUNT}}}")
    assert_equal_but_for_a_constant(atoll, model, scores)


@pytest.mark.parametrize("name", FORMULAS)
def test_a_function_query_scores_as_its_formula(atoll, solr, name):
    model = atoll.solve(*FORMULAS[name]).folder / "model.json"
    query = atoll("export", model, "--format", "solr").stdout.strip()
    assert_same_order(atoll, model, ROWS, solr.scores(COUNT, q=f"{{!func}}{query}"))


@pytest.mark.parametrize("hundred", range(5))
def test_random_formulas_order_documents_as_they_predict(atoll, solr, hundred):
    draw = random.Random(hundred)
    rows = random_rows(draw)
    documents = [{"id": str(COUNT + number), "set": hundred + 1, **row} for number, row in enumerate(rows)]
    solr.send("update?commit=true", json.dumps(documents))
    lines = [",".join(["1", "0", *(str(row.get(name, 0)) for name in FIELDS)]) for row in rows]
    (atoll.folder / "rows.csv").write_text("\n".join([",".join(["query", "label", *FIELDS]), *lines]))
    compared = 0
    while compared < 100:
        (atoll.folder / "model.json").write_text(random_model(draw))
        if "NaN or an infinity" in atoll("predict", "model.json", "rows.csv", status=None).stderr:
            continue
        query = atoll("export", "model.json", "--format", "solr").stdout.strip()
        scores = solr.scores(len(rows), q=f"{{!func}}{query}", fq=f"set:{hundred + 1}")
        assert_same_order(atoll, "model.json", "rows.csv", scores)
        compared += 1


def test_the_filled_template_ranks_as_the_model_predicts(atoll, solr):
    """Each product repeats a word as often as its sample's field scores; Solr's scores are then logged."""
    texts = FEATURES[:3]
    with gzip.open(ROWS, "rt") as file:
        rows = list(csv.DictReader(file))
    documents = [
        {"id": str(10 * COUNT + number), "set": 9, "sales": row["sales"], "age_days": row["age_days"]}
        | {f"{name}_text": "boots " * round(float(row[name])) + "other " * 9 for name in texts}
        for number, row in enumerate(rows)
    ]
    solr.send("update?commit=true", json.dumps(documents))
    for name in texts:
        for row, score in zip(
            rows, solr.scores(COUNT, q=f"{name}_text:boots OR (*:*)^=0", fq="set:9"), strict=True
        ):
            row[name] = score
    matching = [row for row in rows if any(row[name] for name in texts)]
    with open(atoll.folder / "logged.csv", "w") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(matching)

    model = atoll.solve(*FORMULAS["sample"]).folder / "model.json"
    query = json.loads(atoll("export", model, "--template", CONFIGS / "templates/solr.json").stdout)["params"]
    aliases = {f"f.{name}.qf": f"{name}_text" for name in texts}
    expected = [float(score) for score in atoll("predict", model, "logged.csv").stdout.split()]
    assert solr.scores(COUNT, q="boots", fq="set:9", **query, **aliases) == pytest.approx(expected, rel=1e-5)
