"""A user's function and constraints, as the extension module calls them."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from ._spaces import Space, Values

Function = Callable[..., Any]
# Brings what a function gives into shape: a point's values, or a row of them for each point.
Shaper = Callable[[Any], Values]
Constraint = Callable[[Any, Shaper], Values]


class Objective:
    """`evaluate` takes a point, or if vectorised several, as the bytes of doubles."""

    def __init__(
        self, fun: Function, args: Any, constraints: Any, space: Space, objectives: int, vectorized: bool
    ) -> None:
        self.evaluate: Callable[[bytearray], Any] = self._evaluate_all if vectorized else self._evaluate_one
        self._fun, self._space, self._objectives = fun, space, objectives
        self._args = args if isinstance(args, tuple) else (args,)
        if not isinstance(constraints, list | tuple):
            constraints = [] if constraints is None else [constraints]
        self._constraints = [_at_most_zero(constraint, self._args) for constraint in constraints]
        self._width: int | None = None

    # Each function gets a copy of its own, which it may change.
    def _evaluate_one(self, point: bytearray) -> list[float]:
        def copy() -> Any:
            return self._space.point(np.frombuffer(point.copy()))

        value = self._fun(copy(), *self._args)
        if isinstance(value, float) and self._objectives == 1 and not self._constraints:
            return [value]
        parts = [_numbers(value, "fun").ravel()]
        parts += (
            each(copy(), lambda given: _numbers(given, "a constraint").ravel()) for each in self._constraints
        )
        # A lone NaN or infinity speaks for all of a function's values.
        failed = [part for part in parts if not np.isfinite(part).all()]
        return [*failed[0]] if failed else self._joined(parts)

    def _evaluate_all(self, points: bytearray) -> list[Any]:
        rows = np.frombuffer(points).reshape(-1, self._space.width)
        parts = [_rows(self._fun(self._space.points(rows.copy()), *self._args), len(rows), "fun")]
        for each in self._constraints:
            parts.append(
                each(self._space.points(rows.copy()), lambda given: _rows(given, len(rows), "a constraint"))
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


def _numbers(value: Any, source: str) -> Values:
    """From anywhere, a GPU too. A truth value is refused, since True would read as a broken constraint."""
    if isinstance(value, list | tuple):
        return np.array([_numbers(item, source) for item in value])
    if isinstance(value, Real) and not isinstance(value, bool):
        return np.array(float(value))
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


def _at_most_zero(constraint: Any, args: tuple[Any, ...]) -> Constraint:
    """Also takes SciPy's constraints, each with its own meaning."""
    if callable(constraint):
        return lambda x, shaped: shaped(constraint(x, *args))
    if isinstance(constraint, Mapping) and constraint.get("type") in ("ineq", "eq"):
        upper = np.inf if constraint["type"] == "ineq" else 0
        return _within(lambda x: constraint["fun"](x, *constraint.get("args", ())), 0, upper)
    if hasattr(constraint, "A"):
        return _within(lambda x: (constraint.A @ _as_array(x).T).T, constraint.lb, constraint.ub)
    if hasattr(constraint, "fun"):
        return _within(constraint.fun, constraint.lb, constraint.ub)
    raise TypeError(f"a constraint must be a function or one of SciPy's, not {type(constraint).__name__}")


def _as_array(x: Any) -> Values:
    if isinstance(x, Mapping):
        raise TypeError("a LinearConstraint needs a list of bounds; for a space by name, give a function")
    return np.asarray(x)


def _within(fun: Function, lower: Any, upper: Any) -> Constraint:
    lower, upper = (np.atleast_1d(bound).astype(float) for bound in np.broadcast_arrays(lower, upper))
    if np.any(lower == upper):
        raise ValueError("no search meets an equality exactly; give it a tolerance, or eliminate a parameter")

    def excesses(x: Any, shaped: Shaper) -> Values:
        values, low, high = np.broadcast_arrays(shaped(fun(x)), lower, upper)
        has_low, has_high = (
            np.broadcast_to(np.isfinite(bound), values.shape[-1]) for bound in (lower, upper)
        )
        below, above = low[..., has_low] - values[..., has_low], values[..., has_high] - high[..., has_high]
        return np.concatenate([below, above], axis=-1)

    return excesses
