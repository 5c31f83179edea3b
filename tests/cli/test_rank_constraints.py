"""Constraints hold exactly in the saved model, even against the data."""

import json
from itertools import pairwise

import pytest
from harness import CONFIGS
from workloads import write_queries

SHOP = ["rank", CONFIGS / "samples/shop.train.csv.gz", "threads=1", "stop.generations=12"]


def rises(run):
    """For each feature of the saved model, its weight or the rise of each piece."""
    return {
        term.get("name", term["id"]): [b - a for a, b in pairwise(term["values"])]
        if "values" in term
        else [term["weight"]]
        for term in json.loads(run.text("model.json"))["features"]
    }


@pytest.mark.parametrize("model", ["linear", "additive"])
@pytest.mark.parametrize("keys", [[], ["rank.start=random", "rank.choose=train"], ["rank.fitness=accuracy"]])
def test_directions_and_the_cap_hold(atoll, model, keys):
    constraints = ["rank.increasing=brand,age_days", "rank.decreasing=title", "rank.max_features=2"]
    terms = rises(atoll.solve(*SHOP, f"rank.model={model}", *keys, *constraints))
    assert 1 <= len(terms) <= 2
    assert min(terms.get("brand", [0]) + terms.get("age_days", [0])) >= 0 >= max(terms.get("title", [0]))


def test_they_hold_against_a_better_baseline(atoll):
    free = atoll.solve(*SHOP)
    assert rises(free)["title"][0] > 0
    bound = atoll.solve(*SHOP, f"rank.baseline={free.folder}/model.json", "rank.decreasing=title")
    assert max(rises(bound).get("title", [0])) <= 0 and bound["comparison"]["valid"]["gain"] < 0


def test_a_cap_keeps_the_features_that_matter(atoll):
    train = write_queries(atoll.folder / "train.txt", queries=100)
    assert list(rises(atoll.solve("rank", train, "rank.max_features=3", "stop.generations=12"))) == [1, 2, 3]


def test_an_unknown_or_contradicted_feature_is_refused(atoll):
    assert "did you mean 'title'?" in atoll.refuse(*SHOP, "rank.increasing=titel")
    assert "is in rank.increasing too" in atoll.refuse(*SHOP, "rank.increasing=title", "rank.decreasing=1")
