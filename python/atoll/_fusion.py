"""Learning to combine search runs, and their metrics."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _core
from ._arguments import Names, Path, name_list, plain_options, readable
from ._learner import Learner
from ._monitor import Callback, Monitor

# A TREC file, or {query: {document: value}}, as pytrec_eval and BEIR have it.
Table = Path | Mapping[Any, Mapping[Any, float]]
Runs = Mapping[str, Table] | Sequence[Table]


class Fusion(Learner):
    """Weights that combine several systems' runs, kept near equal unless the queries show otherwise.

    Qrels and runs are TREC files, or dicts of {query: {document: label or score}}.

    Args:
        method: "min-max" weights the scores, scaled within each query, and "rrf" the reciprocal ranks.
        **options: With the other arguments, as for a `Ranker`.

    >>> runs = {"keyword": {"q": {"a": 9, "b": 5, "c": 1}}, "vector": {"q": {"b": 0.9, "a": 0.1}}}
    >>> fusion = Fusion().fit({"q": {"b": 1}}, runs)
    >>> fusion.weights_, fusion.predict(runs)
    ({'keyword': 0.5, 'vector': 0.5}, {'q': {'b': 0.75, 'a': 0.5, 'c': 0.0}})
    """

    def __init__(
        self,
        method: str = "min-max",
        *,
        fitness: str = "ndcg@10",
        folds: int | None = None,
        seconds: float | None = None,
        seed: int = 1,
        progress: bool = False,
        callback: Callback | None = None,
        **options: Any,
    ) -> None:
        self.method = method
        self.fitness = fitness
        self.folds = folds
        self.seconds = seconds
        self.seed = seed
        self.progress = progress
        self.callback = callback
        self.set_params(**options)

    def fit(
        self,
        qrels: Table,
        runs: Runs,
        *,
        test: tuple[Table, Runs] | None = None,
        baseline: "Fusion | Path | None" = None,
    ) -> "Fusion":
        """Learns from a list of runs, or a dict of them by name. `test` has other qrels and runs."""
        accept = self._option("accept")
        judged = _table(qrels, "qrels", _core.TrecTable.read_qrels, accept), _runs(runs, "runs", accept)
        test_qrels = _table(test[0], "test[0]", _core.TrecTable.read_qrels, accept) if test else None
        test_runs = _runs(test[1], "test[1]", accept) if test else []
        with Monitor(self.progress, self.callback) as monitor:
            self._keep(
                _core.train_fusion(
                    *judged, test_qrels, test_runs, self._model_of(baseline), self._options(), monitor
                )
            )
        return self

    def predict(self, runs: Runs) -> dict[str, dict[str, float]]:
        """Each query's documents with their fused scores, from the best. Runs are paired by name."""
        accept = name_list(self._option("accept"))
        return self._fitted_model().fuse(_runs(runs, "runs", accept), {"accept": accept}).as_dict()

    @property
    def weights_(self) -> dict[str, float]:
        """By run. They sum to 1."""
        model = self._fitted_model()
        return dict(zip(model.names, model.weights().tolist(), strict=True))

    def _adopt(self, model: _core.Model) -> None:
        if model.kind != "fusion":
            raise ValueError("path: this model scores features; use Ranker.load")
        super()._adopt(model)
        if model.rank_constant is not None:
            self.set_params(method="rrf", rank_constant=model.rank_constant)


def read_run(path: Path, *, encoding: str = "utf-8", accept: Names = None) -> dict[str, dict[str, float]]:
    """Reads a run, in any form that `atoll fuse` takes, as {query: {document: score}}."""
    return _core.TrecTable.read_run(readable(path), encoding, name_list(accept)).as_dict()


def read_qrels(path: Path, *, encoding: str = "utf-8", accept: Names = None) -> dict[str, dict[str, float]]:
    """Reads qrels, in any form that `atoll fuse` takes, as {query: {document: label}}."""
    return _core.TrecTable.read_qrels(readable(path), encoding, name_list(accept)).as_dict()


def trec_metrics(
    qrels: Table,
    run: Table,
    metrics: Sequence[str] = (),
    *,
    gain: str | None = None,
    ties: str | None = None,
    accept: Names = None,
) -> dict[str, float]:
    """A run's metrics by the conventions of trec_eval, over the queries that both have.

    >>> trec_metrics({"q": {"a": 1, "z": 1}}, {"q": {"b": 2.0, "a": 1.0}}, ["mrr", "recall@10"])
    {'mrr': 0.5, 'recall@10': 0.5}
    """
    judged = _table(qrels, "qrels", _core.TrecTable.read_qrels, accept)
    ranked = _table(run, "run", _core.TrecTable.read_run, accept)
    return _core.measure_run(
        judged, ranked, name_list(metrics), plain_options({"gain": gain, "ties": ties, "accept": accept})
    )


def _table(
    table: Table, argument: str, read: Callable[[Path, str, list[str]], _core.TrecTable], accept: Names
) -> _core.TrecTable:
    if isinstance(table, str | os.PathLike):
        return read(readable(table), "utf-8", name_list(accept))
    try:
        plain = {
            str(query): {str(document): float(value) for document, value in documents.items()}
            for query, documents in table.items()
        }
    except (AttributeError, TypeError, ValueError) as error:
        raise TypeError(f"{argument} must be a path, or a dict of {{query: {{document: number}}}}") from error
    return _core.TrecTable.from_dict(plain, argument)


def _runs(runs: Runs, argument: str, accept: Names) -> list[_core.TrecTable]:
    if isinstance(runs, str) or not isinstance(runs, Mapping | Sequence):
        raise TypeError(f"{argument} must be a list of runs, or a dict of them by name")
    tables = []
    for key, run in runs.items() if isinstance(runs, Mapping) else enumerate(runs):
        tables.append(_table(run, f"{argument}[{key!r}]", _core.TrecTable.read_run, accept))
        if isinstance(runs, Mapping):
            tables[-1].name = str(key)
        elif isinstance(run, Mapping):
            tables[-1].name = f"run {len(tables)}"
    return tables
