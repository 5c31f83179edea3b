"""Rankers, fusion and metrics."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.datasets import dump_svmlight_file
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import atoll

FORMULA = {"formula": "t * title + ln(1 + sales)", "parameters": {"t": {"min": 0.1, "max": 9, "log": True}}}


@pytest.fixture
def shop_file(project):
    return project / "configs/samples/shop.train.csv.gz"


@pytest.fixture
def shop(shop_file):
    """X, y and qid, as frames."""
    table = pd.read_csv(shop_file)
    return table.drop(columns=["query", "label"]), table["label"], table["query"]


@pytest.mark.parametrize(
    "arguments, keys",
    [
        ({}, []),
        (
            {"model": "additive", "decreasing": ["age_days"], "max_features": 4},
            ["rank.model=additive", "rank.decreasing=age_days", "rank.max_features=4"],
        ),
        (
            FORMULA,
            ["rank.model=formula", f"rank.formula={FORMULA['formula']}"]
            + [f"rank.parameters.t.{member}" for member in ("min=0.1", "max=9", "log=true")],
        ),
    ],
)
def test_the_command_line_trains_the_same_model_and_each_reads_the_others(
    command, shop, shop_file, arguments, keys
):
    command("rank", shop_file, *keys, "seed=3", "stop.generations=12", "output=run")
    ranker = atoll.Ranker(**arguments, seed=3, generations=12).fit(*shop)
    ranker.save("model.json")
    assert Path("model.json").read_text() == Path("run/model.json").read_text()
    assert ranker.metrics_ == json.loads(Path("run/result.json").read_text())["metrics"]

    scores = [float(score) for score in command("predict", "model.json", shop_file).split()]
    loaded = atoll.Ranker.load("run/model.json")
    assert loaded.predict(shop[0]).tolist() == scores
    assert loaded.export("solr") == command("export", "model.json", "--format", "solr")


def test_groups_arrays_and_files_give_the_same_model(shop, shop_file):
    X, y, qid = shop
    expected = atoll.Ranker(generations=5).fit(X, y, qid).predict(X)
    sizes = qid.groupby(qid, sort=False).size()
    by_group = atoll.Ranker(generations=5).fit(X.to_numpy().tolist(), y, group=sizes)
    assert np.array_equal(by_group.predict(np.asfortranarray(X, dtype="f4")), expected)
    dump_svmlight_file(X, y, "rows.txt", zero_based=False, query_id=pd.factorize(qid)[0])
    assert np.array_equal(atoll.Ranker(generations=5).fit(*atoll.read_letor("rows.txt")).predict(X), expected)
    with pytest.raises(ValueError, match="read it as a data frame"):
        atoll.read_letor(shop_file)
    assert X.to_numpy() @ by_group.coef_ + by_group.intercept_ == pytest.approx(expected, abs=1e-4)


def test_a_letor_file_is_read_in_its_order():
    Path("rows.txt").write_text("2 qid:b 1:0.5 3:4\n0 qid:a 2:1\n1 qid:b 1:1\n")
    X, y, qid = atoll.read_letor("rows.txt")
    assert (X.tolist(), y.tolist(), qid.tolist()) == (
        [[0.5, 0, 4], [0, 1, 0], [1, 0, 0]],
        [2, 0, 1],
        [*"bab"],
    )
    assert atoll.read_letor("rows.txt", n_features=5, zero_based=True).X[0].tolist() == [0, 0.5, 0, 4, 0]
    with pytest.raises(ValueError, match="n_features is 2, but rows.txt has 3"):
        atoll.read_letor("rows.txt", n_features=2)
    Path("rows.txt").write_text("1 qid:1 0:7\n0 qid:1 1:2\n")
    with pytest.raises(ValueError, match="counts features from 0"):
        atoll.read_letor("rows.txt", n_features=3)
    assert atoll.read_letor("rows.txt", n_features=3, zero_based=True).X.tolist() == [[7, 0, 0], [0, 2, 0]]


def test_a_frames_columns_are_matched_by_name(shop):
    X, y, qid = shop
    backwards = X[X.columns[::-1]].assign(unused="text")
    ranker = atoll.Ranker(**FORMULA, generations=4).fit(X, y, qid, test=(backwards, y, qid))
    assert np.array_equal(ranker.predict(backwards), ranker.predict(X))
    assert ranker.metrics_["test"]["ndcg@10"] == ranker.score(X, y, qid)
    assert ranker.feature_names_in_.tolist() == X.columns.tolist()
    with pytest.raises(ValueError, match="X lacks the column 'sales'"):
        ranker.predict(X.drop(columns="sales"))


def test_a_baseline_is_tested_against(shop):
    old = atoll.Ranker(max_features=1, generations=1).fit(*shop)
    new = atoll.Ranker(generations=5, folds=2).fit(*shop, baseline=old)
    assert new.baselines_["baseline"] == old.metrics_
    assert new.comparison_["folds"].baseline == "baseline" and new.comparison_["folds"].interval[0] > 0


def test_scikit_learns_conventions_hold(shop):
    X, y, qid = shop
    ranker = atoll.Ranker(**FORMULA, generations=2).fit(X, y, qid)
    assert np.array_equal(pickle.loads(pickle.dumps(ranker)).predict(X), ranker.predict(X))
    assert repr(atoll.Ranker("additive", population=8)) == "Ranker(model='additive', population=8)"
    fresh = clone(ranker)
    assert fresh.get_params() == ranker.get_params() and not hasattr(fresh, "n_features_in_")
    with pytest.raises(atoll.NotFittedError):
        fresh.predict(X)

    with sklearn.config_context(enable_metadata_routing=True):
        search = GridSearchCV(atoll.Ranker(generations=2), {"max_features": [1, 5]}, cv=GroupKFold(2))
        assert search.fit(X, y, qid=qid, groups=qid).best_params_ == {"max_features": 5}
        assert (
            make_pipeline(StandardScaler(), atoll.Ranker(generations=2))
            .fit(X, y, qid=qid)
            .score(X, y, qid=qid)
            > 0.8
        )


def test_further_options_are_attributes_in_a_subclass_too():
    class Special(atoll.Ranker):
        def __init__(self, kind=1, **options):
            super().__init__(**options)
            self.kind = kind

    ranker = Special(kind=2, seed=5, population=8)
    ranker.population = 16
    assert (clone(ranker).kind, clone(ranker).seed, clone(ranker).population) == (2, 5, 16)


@pytest.mark.parametrize(
    "change, error, words",
    [
        ({"qid": None}, TypeError, "either qid"),
        ({"qid": [1, np.nan]}, ValueError, "qid has missing values"),
        ({"qid": [1]}, ValueError, "qid has 1 values, and X has 2 rows"),
        ({"qid": None, "group": [3]}, ValueError, "group adds up to 3"),
        ({"y": [1, -1]}, ValueError, "y must hold relevance labels"),
        ({"X": [1, 2]}, ValueError, "X must have 2 dimension"),
        ({"X": [[1], [np.inf]]}, ValueError, "X: row 1, column 0 is inf"),
        ({"X": pd.DataFrame([[1, 2], [3, 4]], columns=["a", 1])}, ValueError, "X must have a different text"),
        ({"test": ([[1]], [-1], [1])}, ValueError, "in test, y must hold"),
        ({"valid": ([[1]], [1])}, TypeError, "valid must be a tuple"),
    ],
)
def test_bad_data_names_its_argument(change, error, words):
    with pytest.raises(error, match=words):
        atoll.Ranker().fit(**{"X": [[1], [2]], "y": [0, 1], "qid": [1, 1]} | change)


@pytest.mark.parametrize(
    "arguments, error, words",
    [
        ({"model": "trees"}, ValueError, "model: it cannot be 'trees'"),
        (FORMULA | {"formula": "t * titel"}, ValueError, "formula: .* did you mean 'title'"),
        (FORMULA | {"parameters": {"t": 3}}, TypeError, "parameters.t cannot be of type int"),
        ({"increasing": [1]}, TypeError, "an item of increasing cannot be of type int"),
        ({"n_jobs": 2}, TypeError, "did you mean 'threads'"),
        ({"increasing": ["sale"]}, ValueError, "increasing: there is no feature 'sale'"),
    ],
)
def test_bad_options_name_their_argument(shop, arguments, error, words):
    with pytest.raises(error, match=words):
        atoll.Ranker(**arguments).fit(*shop)


def test_the_command_line_learns_the_same_fusion(command, project):
    qrels = project / "configs/samples/trec.train.qrels.gz"
    files = {name: qrels.with_name(f"trec.train.{name}.run.gz") for name in ("keyword", "vector", "recency")}
    command("fuse", qrels, *files.values(), "stop.generations=10", "output=run")
    runs = {name: atoll.read_run(file) for name, file in files.items()}
    for fusion in (
        atoll.Fusion(generations=10).fit(qrels, list(files.values())),
        atoll.Fusion(generations=10).fit(atoll.read_qrels(qrels), runs),
    ):
        fusion.save("model.json")
        assert Path("model.json").read_text() == Path("run/model.json").read_text()

    fused = atoll.Fusion.load("run/model.json").predict(dict(reversed(runs.items())))
    assert fused == atoll.read_run("run/fused.run")
    assert atoll.trec_metrics(qrels, fused) == pytest.approx(fusion.metrics_["train"])
    with pytest.raises(ValueError, match="use Fusion.load"):
        atoll.Ranker.load("model.json")
    with pytest.raises(TypeError, match=r"runs\[1\] must be a path, or a dict"):
        fusion.predict([runs["vector"], [1, 2]])


def test_metrics_are_those_of_the_command_line(command, shop, shop_file):
    X, y, qid = shop
    np.savetxt("scores.txt", X["title"])
    printed = {
        name: float(value)
        for name, value in map(str.split, command("metrics", shop_file, "scores.txt").splitlines())
    }
    assert atoll.metrics(y, X["title"], qid) == pytest.approx(printed, abs=1e-6)
    with pytest.raises(ValueError, match="metrics: write ndcg@K"):
        atoll.metrics(y, X["title"], qid, metrics=["auc"])


def two_camps():
    """In three queries of four, relevance follows a + b; in the others, a - b."""
    X, qid = np.random.default_rng(1).random((2400, 2)), np.arange(2400) // 12
    is_minority = qid % 4 == 0
    return (
        X,
        np.round(np.maximum(3 * (X[:, 0] + np.where(is_minority, -1, 1) * (X[:, 1] - 0.5)) - 1, 0)),
        qid,
        is_minority,
    )


def test_sample_weights_shape_the_fit_and_the_score():
    X, y, qid, is_minority = two_camps()
    weights = np.where(is_minority, 30, 1)
    ranker = atoll.Ranker(generations=10).fit(X, y, qid, sample_weight=weights, test=(X, y, qid, weights))
    assert ranker.coef_[1] < 0 < atoll.Ranker(generations=10).fit(X, y, qid).coef_[1]
    assert ranker.score(X, y, qid, sample_weight=weights) == pytest.approx(ranker.metrics_["test"]["ndcg@10"])
    by_group = atoll.Ranker(generations=10).fit(X, y, group=[12] * 200, sample_weight=weights[::12])
    assert by_group.coef_.tolist() == ranker.coef_.tolist()


def test_a_front_has_rankers_and_a_template_takes_their_weights():
    X, y, qid, _ = two_camps()
    ranker = atoll.Ranker(generations=10, secondary="f2", risk=1, gain="linear").fit(
        X, y, qid, test=(X, y, qid)
    )
    last = ranker.front_[-1]
    assert last.secondary["test"] > ranker.front_[0].secondary["test"] and ranker.losses_["test"].mean >= 0
    assert last.ranker.score(X, y, qid) == pytest.approx(last.fitness["test"])
    assert [*map(float, last.ranker.fill_template("{{f1}} {{f2}}").split())] == last.ranker.coef_.tolist()


def test_clicks_are_corrected_for_their_positions():
    X, _, qid, _ = two_camps()
    position = (-X[:, 1].reshape(-1, 12)).argsort().argsort().ravel() + 1
    clicks = np.random.default_rng(2).binomial(5000, X[:, 0] / position)
    log = {"position": position, "impressions": np.full(len(X), 5000)}
    weights = (
        atoll.Ranker(generations=10, position_bias=1 / np.arange(1, 13)).fit(X, clicks, qid, **log).coef_
    )
    assert abs(weights[1]) < 0.05 * weights[0]
