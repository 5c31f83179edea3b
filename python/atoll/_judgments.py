"""Judged documents, from arrays or from a file, and the metrics of their scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Names,
    Path,
    Reals,
    column_names,
    name_list,
    plain_options,
    readable,
    reals,
    select_columns,
    whole_numbers,
)


class Judgments(NamedTuple):
    """A row for each judged document. `ranker.fit(*judgments)` trains on them."""

    X: Reals
    y: NDArray[np.float32]
    qid: NDArray[np.str_]


def read_letor(
    path: Path,
    n_features: int | None = None,
    zero_based: bool | None = None,
    *,
    encoding: str = "utf-8",
    accept: Names = None,
) -> Judgments:
    """Reads LETOR or SVMlight text, plain or gzipped. The features are dense, with a column for each id.

    They are `float32`, or `float64` if some values need the digits, as timestamps do.

    Args:
        n_features: The number of columns, as for a test file that lacks the training file's last ids.
        zero_based: Whether the first column is id 0. A file that uses id 0 is refused without it.
    """
    values, labels, queries, names, first_id, has_header = _core.read_judgments(
        readable(path), encoding, name_list(accept)
    )
    if has_header:
        raise ValueError(
            "path: this table's columns have names, which an array would lose; read it as a data frame"
        )
    if first_id == 0 and not zero_based:
        raise ValueError(
            f"{path} counts features from 0; pass zero_based=True for it and the files that go with it"
        )
    features = values.reshape(len(labels), -1)
    before = first_id if zero_based else 0
    found = before + features.shape[1]
    wanted = found if n_features is None else int(whole_numbers(n_features, "n_features", 0))
    if wanted < found:
        raise ValueError(f"n_features is {wanted}, but {path} has {found}")
    if wanted > features.shape[1]:
        features = np.pad(features, [(0, 0), (before, wanted - found)])
    return Judgments(features, labels, np.array(names)[queries])


def metrics(
    y: ArrayLike,
    scores: ArrayLike,
    qid: ArrayLike | None = None,
    *,
    group: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    metrics: Sequence[str] = (),
    empty_queries: str = "zero",
    gain: str | None = None,
    ties: str | None = None,
    accept: Names = None,
) -> dict[str, float]:
    """The means over the queries, as `atoll metrics` computes them.

    `metrics` are named as in "ndcg@5" or "recall@20". By default they are NDCG, ERR, MAP, MRR and precision.
    The other keywords are the keys of those names.

    >>> metrics([0, 1, 1, 0], [0.9, 0.1, 0.8, 0.2], qid=["a", "a", "b", "b"], metrics=["mrr", "p@1"])
    {'mrr': 0.75, 'p@1': 0.5}
    """
    values = reals(scores, "scores", 1)
    if not np.isfinite(values).all():
        raise ValueError("scores must be finite")
    data = make_dataset(
        np.zeros((len(values), 1)), y, qid, group, "scores", accept=accept, weights=sample_weight
    )
    options = plain_options({"empty_queries": empty_queries, "gain": gain, "ties": ties, "accept": accept})
    return _core.measure_scores(data, values, name_list(metrics), options)


def features_of(table: Any, names: Sequence[str], argument: str) -> Reals:
    """If both the table and the model have names, the columns are picked by name."""
    given = column_names(table, argument)
    if names and given and given != list(names):
        if missing := [name for name in names if name not in given]:
            raise ValueError(f"{argument} lacks the column {missing[0]!r}")
        table = select_columns(table, names)
    return reals(table, argument, 2, np.float64, np.float32)


def make_dataset(
    table: object,
    y: object,
    qid: object,
    group: object,
    argument: str,
    names: Sequence[str] = (),
    accept: Names = None,
    weights: object = None,
    position: object = None,
    impressions: object = None,
) -> _core.Dataset:
    """With a position, y counts clicks."""
    features = features_of(table, names, argument)
    labels = reals(y, "y", 1, np.float32)
    queries = _query_ids(qid, group, len(features), accept)
    for name, values in ("y", labels), ("qid", queries):
        if len(values) != len(features):
            raise ValueError(f"{name} has {len(values)} values, and {argument} has {len(features)} rows")
    if not np.all(labels >= 0):
        raise ValueError("y must hold relevance labels from 0")
    if position is None and impressions is not None:
        raise TypeError("impressions need a position")
    grades = labels if position is None else np.zeros_like(labels)
    data = _core.Dataset.from_arrays(features, grades, queries, list(names), argument)
    if weights is not None:
        given = reals(weights, "sample_weight", 1)
        is_by_group = group is not None and len(given) == len(np.asarray(group))
        data.set_weights(given[queries] if is_by_group else given)
    if position is not None:
        shown = np.ones(len(labels)) if impressions is None else reals(impressions, "impressions", 1)
        columns = reals(position, "position", 1), shown, labels
        if any(len(column) != len(labels) for column in columns):
            raise ValueError(f"position and impressions must have a value for each of the {len(labels)} rows")
        data.set_exposures(np.column_stack(columns))
    return data


def _query_ids(qid: object, group: object, rows: int, accept: Names) -> NDArray[np.int64]:
    if (qid is None) == (group is None):
        raise TypeError("give either qid, with each row's query, or group, with each query's number of rows")
    if group is not None:
        sizes = whole_numbers(group, "group", 1)
        if sizes.sum() != rows:
            raise ValueError(
                f"group adds up to {sizes.sum()}, and there are {rows} rows; where rows are split, as in"
                " cross-validation, give qid"
            )
        return np.repeat(np.arange(len(sizes)), sizes)
    ids = np.asarray(qid)
    if ids.ndim != 1:
        raise ValueError(f"qid must have 1 dimension, not the shape {ids.shape}")
    try:
        distinct, numbers = np.unique(ids, return_inverse=True)
    except TypeError as error:
        raise TypeError(f"qid must hold numbers or text, with none missing: {error}") from error
    if np.any(distinct != distinct):
        raise ValueError("qid has missing values")
    if len(distinct) > 0 and isinstance(distinct[0], str):
        names = _core.checked_query_names(distinct.tolist(), name_list(accept))
        numbers = np.unique(names, return_inverse=True)[1][numbers]
    return numbers.astype(np.int64, copy=False)
