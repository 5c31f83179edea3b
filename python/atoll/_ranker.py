"""Learning to rank, as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Path, column_names
from ._judgments import features_of, make_dataset, metrics
from ._learner import Learner
from ._monitor import Callback, Monitor

Part = tuple[ArrayLike, ArrayLike, ArrayLike] | tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike]


class FrontPoint(NamedTuple):
    """A model of the front, with its fitness and its secondary sum on each part."""

    ranker: "Ranker"
    fitness: dict[str, float]
    secondary: dict[str, float]


class Ranker(Learner):
    """A scoring function that is evolved directly on a ranking metric.

    Features are called by a data frame's column names, or else f1, f2 and so on.

    Args:
        model: "linear", "additive" or "formula". It is "formula" if there is one, and otherwise "linear".
        fitness: "ndcg@K", "err@K", "p@K", "recall@K", "map", "map@K", "mrr", "mrr@K" or "accuracy".
        formula: A Lucene expression over features and parameters.
        parameters: For each, a dict with "min" and "max", and perhaps "start" and "log".
        increasing: The names of features that may only raise the score as they rise.
        decreasing: Those that may only lower it.
        max_features: The most features that the model may use.
        folds: Cross-validates over so many folds of the queries.
        seconds: A budget. Without one, the search ends when it converges.
        progress: Whether to draw a bar on standard error.
        callback: Gets a `Progress`. If it returns true, the run ends with the best model so far.
        **options: Such as `risk`, `secondary`, `give_up`, `position_bias` or `device`; see `atoll keys`.

    Attributes:
        front_: With `secondary`, each `FrontPoint`, from the most relevant on.
        position_bias_: Of a click log, by position.

    >>> X = np.random.default_rng(1).random((600, 2))
    >>> y, qid = np.round(3 * X.max(axis=1)), np.arange(600) // 10
    >>> ranker = Ranker(formula="max(w * f1, f2)", parameters={"w": {"min": 0, "max": 5}}).fit(X, y, qid=qid)
    >>> round(ranker.parameters_["w"], 1), ranker.score(X, y, qid=qid)
    (1.0, 1.0)
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        fitness: str = "ndcg@10",
        formula: str | None = None,
        parameters: Mapping[str, Mapping[str, float | bool]] | None = None,
        increasing: Sequence[str] | None = None,
        decreasing: Sequence[str] | None = None,
        max_features: int | None = None,
        folds: int | None = None,
        seconds: float | None = None,
        seed: int = 1,
        progress: bool = False,
        callback: Callback | None = None,
        **options: Any,
    ) -> None:
        self.model = model
        self.fitness = fitness
        self.formula = formula
        self.parameters = parameters
        self.increasing = increasing
        self.decreasing = decreasing
        self.max_features = max_features
        self.folds = folds
        self.seconds = seconds
        self.seed = seed
        self.progress = progress
        self.callback = callback
        self.set_params(**options)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        qid: ArrayLike | None = None,
        *,
        group: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        position: ArrayLike | None = None,
        impressions: ArrayLike | None = None,
        valid: Part | None = None,
        test: Part | None = None,
        baseline: "Ranker | Path | None" = None,
    ) -> "Ranker":
        """Trains on a row of X for each judged document, with its relevance from 0 in y.

        Args:
            qid: Each row's query, as numbers or text, in any order.
            group: Or, as in LightGBM, the number of rows of each query in turn.
            sample_weight: The weight of each row's query, or with `group` perhaps of each query.
            position: Makes the rows a click log, in which y counts each one's clicks at this position.
            impressions: How often it was shown there. By default, once.
            valid: Judgments that choose the model: X, y, qid or group, and perhaps weights. Otherwise
                queries are held out.
            test: The same, to be reported on.
            baseline: The model in use, to start from and to be tested against.
        """
        names, accept = column_names(X, "X"), self._option("accept")

        def dataset(part: Part | None, argument: str) -> _core.Dataset | None:
            if part is None:
                return None
            if not isinstance(part, tuple | list) or len(part) not in (3, 4):
                raise TypeError(
                    f"{argument} must be a tuple of X, y and {'qid' if group is None else 'group'}"
                )
            ids, sizes = (part[2], None) if group is None else (None, part[2])
            try:
                return make_dataset(part[0], part[1], ids, sizes, argument, names, accept, *part[3:])
            except (TypeError, ValueError) as error:
                error.args = (f"in {argument}, {error}",)
                raise

        train = make_dataset(X, y, qid, group, "X", names, accept, sample_weight, position, impressions)
        options = ({} if self.formula is None else {"model": "formula"}) | self._options()
        others = dataset(valid, "valid"), dataset(test, "test"), self._model_of(baseline)
        with Monitor(self.progress, self.callback) as monitor:
            self._keep(_core.train_ranker(train, *others, options, monitor))
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        """A score for each row; the higher, the better. A data frame's columns are matched by name."""
        model = self._fitted_model()
        scores = model.predict(features_of(X, model.names, "X"))
        if not np.isfinite(scores).all():
            raise ValueError(f"X: the formula gives row {np.argmin(np.isfinite(scores))} NaN or an infinity")
        return scores

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        qid: ArrayLike | None = None,
        *,
        group: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The fitness of the model's scores."""
        if qid is None and group is None:
            raise TypeError(
                "score needs qid or group. scikit-learn's searches pass qid to it only after"
                " sklearn.set_config(enable_metadata_routing=True)"
            )

        [value] = metrics(
            y,
            self.predict(X),
            qid,
            group=group,
            sample_weight=sample_weight,
            metrics=[self.fitness],
            **self._conventions(),
        ).values()
        return value

    @property
    def n_features_in_(self) -> int:
        return self._fitted_model().columns

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        if names := self._fitted_model().names:
            return np.array(names, dtype=object)
        raise AttributeError("the training data had no column names")

    @property
    def parameters_(self) -> dict[str, float]:
        """A formula's tuned values."""
        return self._fitted_model().parameters

    @property
    def coef_(self) -> NDArray[np.float64]:
        """A linear model's weight for each column."""
        return self._linear_model().weights()

    @property
    def intercept_(self) -> float:
        return self._linear_model().bias

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))

    def get_metadata_routing(self) -> Any:
        """Has scikit-learn's searches and pipelines pass queries and weights on to `fit` and `score`."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        for method in request.fit, request.score:
            method.add_request(param="qid", alias=True)
            method.add_request(param="group", alias=True)
            method.add_request(param="sample_weight", alias=True)
        return request

    def _keep(self, result: dict[str, Any]) -> None:
        super()._keep(result)
        self.position_bias_: list[float] = result["position_bias"]
        self.front_: list[FrontPoint] = []
        for model, parts in result["front"]:
            ranker = Ranker(**self._conventions())
            ranker._adopt(model)
            fitness, secondary = ({part: pair[which] for part, pair in parts.items()} for which in (0, 1))
            self.front_.append(FrontPoint(ranker, fitness, secondary))

    def _conventions(self) -> dict[str, Any]:
        return {name: self._option(name) for name in ("empty_queries", "gain", "ties", "accept")}

    def _linear_model(self) -> _core.Model:
        if (model := self._fitted_model()).kind != "linear":
            raise AttributeError(f"the model is {model.kind}, and only a linear one has coefficients")
        return model

    def _adopt(self, model: _core.Model) -> None:
        if model.kind == "fusion":
            raise ValueError("path: this model fuses runs; use Fusion.load")
        super()._adopt(model)
        self.set_params(model=model.kind, formula=model.formula or None)
