"""Formulas from the command line: configs, result files and exports."""

import csv
import gzip
import json
import math
import shutil
import sys

import pytest
from harness import CONFIGS, ROOT

SHOP = ["run", CONFIGS / "formula.toml", "threads=1"]
TEST_FILE = CONFIGS / "samples/shop.test.csv.gz"
FIXTURES = ROOT / "tests/fixtures/tuning-1"


def test_the_sample_gains_over_its_start_and_the_saved_model_has_that_score(atoll):
    run = atoll.solve(*SHOP)
    fitness, start = run["metrics"]["test"]["ndcg@10"], run["baselines"]["start"]["test"]["ndcg@10"]
    assert fitness > 0.95 and run["comparison"]["test"]["interval"][0] > 0.03
    assert run["comparison"]["test"]["gain"] == pytest.approx(fitness - start)
    assert json.loads(run.text("model.json"))["parameters"] == run["parameters"]

    (atoll.folder / "scores").write_text(atoll("predict", run.folder / "model.json", TEST_FILE).stdout)
    assert f"ndcg@10 {fitness:.6f}\n" in atoll("metrics", TEST_FILE, "scores").stdout
    assert all(f"{effect['name']}<" in run.text("report.html") for effect in run["effects"])


def test_a_gpu_takes_the_same_course(atoll, gpu):
    command = [*SHOP, "ga.population=100", "stop.generations=20"]
    assert atoll.solve(*command, "device=gpu").essence() == atoll.solve(*command, "device=cpu").essence()


def test_a_gpu_has_four_islands_unless_the_population_is_set(atoll, gpu):
    command = [*SHOP, "gpus=[0]", "stop.generations=2"]
    runs = [atoll.solve(*command, *keys) for keys in ([], ["islands.count=2"], ["ga.population=300"])]
    assert [(run["islands"], run["population"]) for run in runs] == [(4, 1024), (2, 1024), (1, 300)]


def test_a_parameter_can_be_changed_or_fixed_on_the_command_line(atoll):
    run = atoll.solve(*SHOP, "rank.parameters.tie.max=0", "stop.generations=4")
    assert run["parameters"]["tie"] == 0 and len(run["parameters"]) == 6


def tune(atoll, rows, formula, *keys):
    (atoll.folder / "rows.csv").write_text("query,label,x,y\n" + "".join(f"{row}\n" for row in rows))
    bounds = ["rank.parameters.t.min=0", "rank.parameters.t.max=1"]
    return atoll.solve("rank", "rows.csv", "rank.model=formula", f"rank.formula={formula}", *bounds, *keys)


def test_a_threshold_is_saved_as_it_was_scored(atoll):
    run = tune(atoll, ["q,0,0,1", "q,1,1,2"], "x > t ? 0 : y", "rank.parameters.t.start=0.99999999")
    assert run["parameters"] == {"t": 1} and run["best"] == 1
    assert "single precision" not in run.stderr and "middle of the range" not in run.stderr


def test_a_constant_that_hides_the_tuned_terms_is_warned_of(atoll):
    run = tune(atoll, ["q,0,1,1", "q,1,1,2"], "1e9 * x + (t + 1) * y")
    assert "ndcg@10 is 0.6309 and not 1.0000" in run.stderr
    assert "the middle of the range of 't';" in run.stderr


def test_a_misspelt_name_is_pointed_at(atoll):
    failure = atoll(*SHOP, "rank.formula=t * titel", status=2).stderr
    assert "did you mean 'title'?\n  t * titel\n      ^" in failure


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("t = 3", "the parameter 't' needs bounds"),
        ("t = { min = 0, maximum = 1 }", "unknown key 'rank.parameters.t.maximum'"),
        ("t = { min = 0 }", "rank.parameters.t: it needs both bounds"),
        ('t = { min = "low", max = 1 }', "'rank.parameters.t.min' cannot be 'low'"),
    ],
)
def test_a_bad_parameter_is_named(atoll, entry, words):
    config = (
        f'problem = "rank"\n[rank]\nmodel = "formula"\nformula = "t * title"\n[rank.parameters]\n{entry}\n'
    )
    (atoll.folder / "job.toml").write_text(config)
    assert words in atoll.refuse("run", "job.toml", f"rank.train={TEST_FILE}")


def test_predict_refuses_a_row_that_scores_nan(atoll):
    (atoll.folder / "rows.csv").write_text("title,sales\n2,0\n2,-5\n")
    assert "row 2 of rows.csv scores NaN" in atoll.refuse("predict", FIXTURES / "formula.json", "rows.csv")


def test_exports_hold_the_tuned_expression_under_a_name_of_its_own(atoll):
    first, second = (atoll.solve(*SHOP, f"stop.generations={stop}").folder / "model.json" for stop in (0, 8))
    expression = atoll("export", second, "--format", "expression", "--allow-negative").stdout.strip()
    with gzip.open(TEST_FILE, "rt") as file:
        rows = [{name: float(row[name]) for name in list(row)[2:]} for row in csv.DictReader(file)]
    scores = [float(score) for score in atoll("predict", second, TEST_FILE).stdout.split()]
    assert [eval(expression, {"exp": math.exp, **row}) for row in rows] == pytest.approx(scores)

    old, new = (
        json.loads(atoll("export", model, "--format", "opensearch", "--allow-negative").stdout)
        for model in (first, second)
    )
    [feature] = new["features"]
    assert feature["template"] == expression and feature["name"] != old["features"][0]["name"]
    assert json.loads(new["model"]["model"]["definition"]) == {feature["name"]: 1}


def test_stored_files_still_open(atoll):
    (atoll.folder / "rows.csv").write_text("sales,title\n0,2\n3,1\n")
    scores = atoll("predict", FIXTURES / "formula.json", "rows.csv").stdout.split()
    assert [float(score) for score in scores] == pytest.approx([3, 1.5 + 0.25 * math.log(4)])

    (atoll.folder / "run").mkdir()
    shutil.copy(FIXTURES / "checkpoint", atoll.folder / "run")
    resumed = atoll.solve("run", FIXTURES / "formula.toml", "stop.generations=9", "--resume", output="run")
    assert (resumed["resumed_from"], resumed["generations"], len(resumed["folds"])) == (5, 9, 2)


def test_the_samples_are_generated(atoll):
    atoll.tool(sys.executable, ROOT / "scripts/search_samples.py", atoll.folder)
    made = list(atoll.folder.glob("*.gz"))
    assert len(made) == 13
    for file in made:
        same = gzip.decompress(file.read_bytes()) == gzip.decompress(
            (CONFIGS / "samples" / file.name).read_bytes()
        )
        assert same, file.name
