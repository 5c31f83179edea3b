"""What rankers and fusions share: scikit-learn's conventions, and their model's file."""

import functools
import inspect
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from . import _core
from ._arguments import Names, Path, name_list, path_of, plain_options, readable
from ._monitor import Callback, Monitor, Run

_Learner = TypeVar("_Learner", bound="Learner")


class NotFittedError(ValueError, AttributeError):
    """There is no model yet. As scikit-learn's, it is of both kinds."""


@functools.cache
def not_fitted_error() -> type[Exception]:
    """scikit-learn's own where that is installed. Importing it takes a second, so this waits for a need."""
    try:
        from sklearn import exceptions
    except ImportError:
        return NotFittedError
    error: type[Exception] = exceptions.NotFittedError
    return error


class Comparison(NamedTuple):
    """The gain in the fitness over a baseline, with its 95% interval and a paired t-test."""

    baseline: str
    gain: float
    interval: tuple[float, float]
    p_value: float


class Losses(NamedTuple):
    """How many queries got worse than under the baseline, and the mean loss over all of them."""

    queries: int
    mean: float


class Learner:
    """After `fit`, these describe the training. A part is "train", "valid", "test" or "folds".

    Attributes:
        metrics_: Each part's metrics.
        baselines_: The same for each simple model, and for the baseline.
        comparison_: Each part's `Comparison`. Only those on "test" and "folds" are unbiased.
        losses_: Each part's `Losses`.
        run_: How the search went.
    """

    progress: bool
    callback: Callback | None
    metrics_: dict[str, dict[str, float]]
    baselines_: dict[str, dict[str, dict[str, float]]]
    comparison_: dict[str, Comparison]
    losses_: dict[str, Losses]
    run_: Run
    _further_options: tuple[str, ...] = ()
    _model: _core.Model | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {name: getattr(self, name) for name in (*self._defaults(), *self._further_options)}

    def set_params(self: _Learner, **params: Any) -> _Learner:
        """Changes some of them. They are checked by `fit`."""
        for name, value in params.items():
            if name not in (*self._defaults(), *self._further_options):
                self._further_options += (name,)
            setattr(self, name, value)
        return self

    def save(self, path: Path) -> None:
        """Writes the model as the command line's model.json."""
        model = self._fitted_model()
        try:
            model.write(path_of(path))
        except RuntimeError as error:
            raise OSError(*error.args) from None

    @classmethod
    def load(cls: type[_Learner], path: Path) -> _Learner:
        """Reads a model.json, from `save` or from the command line.

        The file lacks the options of its training, such as bounds and constraints; a pickle keeps them.
        """
        learner = cls()
        learner._adopt(_core.Model.read(readable(path)))
        return learner

    def export(
        self,
        format: str,
        *,
        name: str = "atoll",
        feature_names: Sequence[str] = (),
        non_negative: bool = True,
        store: str = "",
        accept: Names = None,
    ) -> str:
        """As `atoll export`, for "expression", "elasticsearch", "opensearch", "solr" or "ranklib"."""
        model, names = self._fitted_model(), [str(each) for each in feature_names]
        if names and not len(set(names)) == len(names) == model.columns:
            raise ValueError(f"feature_names must be {model.columns} different names")
        return model.export(
            str(format), str(name), names, bool(non_negative), str(store), name_list(accept), Monitor()
        )

    def fill_template(self, template: str, *, accept: Names = None) -> str:
        """As `atoll export --template`: the text of your own query, with each {{parameter}} filled in."""
        return self._fitted_model().fill_template(template, name_list(accept), Monitor())

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None

    def __repr__(self) -> str:
        defaults = self._defaults()
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = [f"{name}={text}" for name, text in shown.items() if text != repr(defaults.get(name))]
        return f"{type(self).__name__}({', '.join(changed)})"

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        classes = [base for base in reversed(cls.__mro__) if issubclass(base, Learner)]
        arguments = [each for base in classes for each in inspect.signature(base).parameters.values()]
        return {each.name: each.default for each in arguments if each.kind is not each.VAR_KEYWORD}

    def _options(self) -> dict[str, Any]:
        return plain_options(self.get_params() | {"progress": None, "callback": None})

    def _option(self, name: str) -> Any:
        """One of the further keywords, under its own name or its whole one."""
        options = self._options()
        return options.get(name, options.get(f"rank_{name}"))

    def _fitted_model(self) -> _core.Model:
        if self._model is None:
            raise not_fitted_error()(f"this {type(self).__name__} has no model; call fit or load first")
        return self._model

    def _adopt(self, model: _core.Model) -> None:
        """Takes a stored model, and the arguments that it tells of."""
        self._model = model
        self.set_params(fitness=model.fitness)

    def _keep(self, result: dict[str, Any]) -> None:
        self._model = result["model"]
        self.metrics_, self.baselines_ = result["metrics"], result["baselines"]
        self.comparison_ = {part: Comparison(*values) for part, values in result["comparisons"].items()}
        self.losses_ = {part: Losses(*values) for part, values in result["losses"].items()}
        self.run_ = Run(**result["run"])

    @classmethod
    def _model_of(cls, baseline: "Learner | Path | None") -> _core.Model | None:
        if isinstance(baseline, Learner):
            return baseline._fitted_model()
        return None if baseline is None else _core.Model.read(readable(baseline, "baseline"))
