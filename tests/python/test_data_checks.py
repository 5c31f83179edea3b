"""What the program refuses or sets right, the package does too."""

import io
import json
import pickle
import re
from pathlib import Path

import doubtful_judgments as judgments
import doubtful_places as places
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sklearn
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import atoll


def saved(text, encoding="utf-8"):
    Path("input").write_text(text, encoding=encoding)
    return "input"


def refusal(check):
    return pytest.raises(ValueError, match=re.escape(f'"{check}"'))


def fitted(text, **options):
    frame = pd.read_csv(io.StringIO(text))
    features = frame.drop(columns=["qid", "label"])
    return atoll.Ranker(generations=8, **options).fit(features, frame.label, frame.qid), features, frame


@pytest.mark.parametrize("check", places.REFUSED_ARRAYS)
def test_a_doubtful_array_is_refused_unless_accepted(check):
    kind, rows = places.REFUSED_ARRAYS[check]
    for call, values in (atoll.solve_tsp, rows), (atoll.lower_bound, rows), (atoll.solve_tsp_batch, [rows]):
        with refusal(check):
            call(**{kind: values})
        call(**{kind: values}, accept=check)


@pytest.mark.parametrize("name", places.REFUSED_FILES)
def test_a_doubtful_file_is_refused_until_a_keyword_settles_it(name):
    check, text, keywords, length = places.REFUSED_FILES[name]
    with refusal(check):
        atoll.solve_tsp(atoll.read_tsplib(saved(text)))
    if keywords:
        assert atoll.solve_tsp(atoll.read_tsplib("input", **keywords)).length == pytest.approx(length)


@pytest.mark.parametrize("name", places.READ_FILES)
def test_evidence_settles_a_reading_which_a_pickle_keeps(name):
    text, keywords, length = places.READ_FILES[name]
    instance = atoll.read_tsplib(saved(text), **keywords)
    for each in instance, pickle.loads(pickle.dumps(instance)):
        assert atoll.solve_tsp(each).length == pytest.approx(length)


def test_a_triangle_stands_for_both():
    length = places.shortest(places.SYMMETRIC)
    assert atoll.solve_tsp(matrix=places.TRIANGLE).length == length
    assert (
        list(atoll.solve_tsp_batch(matrix=[places.TRIANGLE, np.transpose(places.TRIANGLE)]).lengths)
        == [length] * 2
    )


def test_text_that_is_not_utf_8_needs_its_encoding():
    file = saved(places.table([("Łódź", *point) for point in places.POINTS], "name,x,y\n"), "windows-1250")
    with pytest.raises(ValueError, match="encoding"):
        atoll.read_tsplib(file)
    assert len(atoll.read_tsplib(file, encoding="windows-1250")) == len(places.POINTS)


def test_a_fixed_edge_of_a_one_way_matrix_is_said_to_have_a_direction():
    with refusal("edge-direction"):
        atoll.solve_tsp(matrix=places.LEGS, fixed_edges=[(3, 1)])
    order = list(atoll.solve_tsp(matrix=places.LEGS, fixed_edges=[(3, 1)], accept="edge-direction").order)
    assert order[order.index(1) - 1] == 3


def test_arrow_tables_are_read_by_their_names():
    latitudes, longitudes = zip(*places.PLACES, strict=True)
    stops = pa.table({"lon": longitudes, "parcels": range(7), "lat": latitudes})
    assert atoll.solve_tsp(latlon=stops).length == pytest.approx(places.ON_EARTH)
    ranker, features, _ = fitted(judgments.PLAIN)
    assert np.array_equal(ranker.predict(pa.table(features[["noise", "signal"]])), ranker.predict(features))


@pytest.mark.parametrize("check", judgments.REFUSED_TABLES)
def test_a_doubtful_frame_is_refused_unless_accepted(check):
    with refusal(check):
        fitted(judgments.REFUSED_TABLES[check])
    fitted(judgments.REFUSED_TABLES[check], accept=[check])


@pytest.mark.parametrize(
    "options", [{}, {"formula": "w * time + noise", "parameters": {"w": {"min": 0, "max": 5}}}]
)
def test_timestamps_keep_their_digits(options):
    ranker, features, frame = fitted(judgments.timestamps(), **options)
    assert ranker.score(features, frame.label, frame.qid) == pytest.approx(1)


def test_ties_count_as_their_mean_and_counts_need_their_gain_named():
    assert atoll.metrics([1, 0], [5, 5], [1, 1], metrics=["mrr"]) == {"mrr": 0.75}
    assert atoll.metrics([1, 0], [5, 5], [1, 1], metrics=["mrr"], ties="file") == {"mrr": 1}
    with refusal("counts"):
        atoll.metrics([40, 20, 0], [1, 2, 0], [1, 1, 1])
    linear = atoll.metrics([40, 20, 0], [1, 2, 0], [1, 1, 1], gain="linear")
    assert linear["ndcg@10"] == pytest.approx(judgments.ndcg_at_10([20, 40, 0]))


@pytest.mark.parametrize("check", judgments.REFUSED_RUNS)
def test_a_doubtful_run_is_refused_unless_accepted(check):
    runs = {"keyword": judgments.KEYWORD, "vector": judgments.REFUSED_RUNS[check]}
    with refusal(check):
        atoll.Fusion(generations=2).fit(judgments.QRELS, runs)
    atoll.Fusion(generations=2, accept=check).fit(judgments.QRELS, runs)


def test_runs_and_qrels_are_read_in_other_layouts():
    expected = pytest.approx(judgments.mean_over_queries(judgments.VECTOR, judgments.ndcg_at_10))
    for text in judgments.RUN_FILES.values():
        assert atoll.trec_metrics(judgments.QRELS, saved(text))["ndcg@10"] == expected
    for text in judgments.QRELS_FILES.values():
        assert atoll.trec_metrics(saved(text), judgments.VECTOR)["ndcg@10"] == expected
    assert atoll.read_run(saved(json.dumps(judgments.VECTOR))) == judgments.VECTOR


def test_errors_and_routing_are_scikit_learns():
    assert atoll.NotFittedError is NotFittedError
    with pytest.raises(NotFittedError):
        atoll.Ranker().predict([[1.0]])
    _, features, frame = fitted(judgments.PLAIN)
    sizes = frame.groupby("qid").size()
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), atoll.Ranker(generations=4))
        assert (
            pipeline.fit(features, frame.label, group=sizes).score(features, frame.label, group=sizes) > 0.8
        )
    with pytest.raises(TypeError, match="enable_metadata_routing"):
        pipeline.score(features, frame.label)
