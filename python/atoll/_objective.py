"""A user's function and constraints, as the extension module calls them."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, ProcessPoolExecutor, wait
from typing import Any

import numpy as np

from . import _core
from ._spaces import Space, Values

_POLL_SECONDS = 0.05

Function = Callable[..., Any]


class Objective:
    """`evaluate` takes a point, or if vectorised several, as the bytes of doubles.

    The extension module leaves exceptions in `errors`.
    """

    def __init__(
        self,
        fun: Function,
        args: tuple[Any, ...],
        constraints: Any,
        space: Space,
        objectives: int,
        vectorized: bool,
    ) -> None:
        self.errors: list[BaseException] = []
        self.evaluate: Callable[[bytearray], Any] = self._evaluate_all if vectorized else self._evaluate_one
        self._fun, self._args, self._space, self._objectives = fun, args, space, objectives
        listed = (
            constraints
            if isinstance(constraints, list | tuple)
            else []
            if constraints is None
            else [constraints]
        )
        self._constraints = [_at_most_zero(constraint, args) for constraint in listed]
        self._width: int | None = None

    # Each function gets a copy of its own, which it may change.
    def _evaluate_one(self, point: bytearray) -> list[float]:
        constraints = self._constraints
        value = self._fun(
            self._space.point(np.frombuffer(point.copy() if constraints else point)), *self._args
        )
        if isinstance(value, float) and self._objectives == 1 and not constraints:
            return [value]
        parts = [_numbers(value, "fun").ravel()]
        parts += (
            _numbers(each(self._space.point(np.frombuffer(point.copy()))), "a constraint").ravel()
            for each in constraints
        )
        return self._joined(parts)

    def _evaluate_all(self, points: bytearray) -> list[Any]:
        rows = np.frombuffer(points).reshape(-1, self._space.width)
        parts = [_rows(self._fun(self._space.points(rows.copy()), *self._args), len(rows), "fun")]
        parts += (
            _rows(each(self._space.points(rows.copy())), len(rows), "a constraint")
            for each in self._constraints
        )
        return self._joined(parts)

    def _joined(self, parts: list[Values]) -> list[Any]:
        if parts[0].shape[-1] != self._objectives:
            raise ValueError(
                f"fun gave {parts[0].shape[-1]} value(s) for a point, and objectives is {self._objectives}"
            )
        joined = parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)
        if self._width not in (None, joined.shape[-1]):
            raise ValueError("the constraints must give as many values for every point")
        self._width = joined.shape[-1]
        values: list[Any] = joined.tolist()
        return values

    @contextlib.contextmanager
    def in_processes(self, workers: int) -> Iterator[None]:
        """They are forked, so the function need not be picklable, and they die with this thread."""
        context = multiprocessing.get_context("fork")
        ids = context.SimpleQueue()
        pool = ProcessPoolExecutor(workers, context, _adopt, (self.evaluate, ids))

        def evaluate(points: bytearray) -> Any:
            future = pool.submit(_evaluate_adopted, points)
            while not wait([future], _POLL_SECONDS).done:
                if self.errors:
                    raise CancelledError
            return future.result()

        pool.submit(int).result()  # forks them all
        children = [ids.get() for _ in range(workers)]
        self.evaluate = evaluate
        try:
            yield
        finally:
            for child in multiprocessing.active_children():
                if self.errors and child.pid in children:
                    child.kill()
            pool.shutdown()


_adopted: list[Callable[[bytearray], Any]] = []


def _adopt(evaluate: Callable[[bytearray], Any], ids: Any) -> None:
    _core.die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent sees Ctrl-C too
    np.random.seed()  # or every process would draw the same noise
    _adopted.append(evaluate)
    ids.put(os.getpid())


def _evaluate_adopted(points: bytearray) -> Any:
    return _adopted[-1](points)


def _numbers(value: Any, source: str) -> Values:
    """From anywhere, a GPU too. A truth value is refused, since True would read as a broken constraint."""
    if isinstance(value, list | tuple):
        return np.array([_numbers(item, source) for item in value])
    array = np.asarray(
        value.tolist() if hasattr(value, "tolist") and not isinstance(value, np.ndarray) else value
    )
    if array.dtype.kind not in "iuf":
        advice = "; a constraint holds where it is at most 0" if array.dtype.kind == "b" else ""
        raise TypeError(f"{source} must give real numbers, not {value!r:.60}{advice}")
    return array.astype(np.float64, copy=False)


def _rows(value: Any, count: int, source: str) -> Values:
    """An array has a row for each point, and a tuple a column for each value."""
    array = _numbers(value, source)
    array = array.T if isinstance(value, tuple) else array
    if array.ndim not in (1, 2) or len(array) != count:
        raise ValueError(
            f"{source} must give a row for each of the {count} points, not the shape {array.shape}"
        )
    return array.reshape(count, -1)


def _at_most_zero(constraint: Any, args: tuple[Any, ...]) -> Function:
    """Also takes SciPy's constraints, each with its own meaning."""
    if callable(constraint):
        return lambda x: constraint(x, *args)
    if isinstance(constraint, Mapping) and constraint.get("type") in ("ineq", "eq"):
        lower, upper = np.array([0, np.inf if constraint["type"] == "ineq" else 0])
        return _within(lambda x: constraint["fun"](x, *constraint.get("args", ())), lower, upper)
    if hasattr(constraint, "A"):
        return _within(lambda x: (constraint.A @ x.T).T, constraint.lb, constraint.ub)
    if hasattr(constraint, "fun"):
        return _within(constraint.fun, constraint.lb, constraint.ub)
    raise TypeError(f"a constraint must be a function or one of SciPy's, not {type(constraint).__name__}")


def _within(fun: Function, lower: Any, upper: Any) -> Function:
    lower, upper = (np.atleast_1d(bound).astype(float) for bound in np.broadcast_arrays(lower, upper))
    if np.any(lower == upper):
        raise ValueError(
            "no search meets an equality exactly; give it a tolerance, or solve it for one parameter"
        )

    def excesses(x: Any) -> Values:
        values = _numbers(fun(x), "a constraint")
        is_generation = isinstance(x, np.ndarray) and x.ndim == 2
        values = values.reshape(len(x), -1) if is_generation else values.ravel()
        has_lower, has_upper = (
            np.broadcast_to(np.isfinite(bound), values.shape[-1]) for bound in (lower, upper)
        )
        return np.concatenate([(lower - values)[..., has_lower], (values - upper)[..., has_upper]], axis=-1)

    return excesses
