"""The spaces in which `minimize` searches, and their points as a function gets them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import reals

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Real:
    """A number from `min` to `max`. With `log`, each decade gets the same attention."""

    min: float
    max: float
    log: bool = False


@dataclass(frozen=True)
class Integer:
    """A whole number from `min` to `max`, both included."""

    min: int
    max: int
    log: bool = False


@dataclass(frozen=True)
class Choice:
    """One of some objects, which have no order."""

    values: Sequence[Any]

    def __post_init__(self) -> None:
        if isinstance(self.values, str | bytes | set | frozenset):
            raise TypeError(f"a Choice takes a list, not {type(self.values).__name__}")
        object.__setattr__(self, "values", tuple(self.values))
        if not self.values:
            raise ValueError("a Choice needs a value")


@dataclass(frozen=True)
class Permutation:
    """An order of the items 0 to `size` - 1."""

    size: int


Kind = Real | Integer | Choice | Permutation


class Space:
    """Parameters by name make a dict. A list of them, or a lone permutation, makes an array."""

    def __init__(self, space: Any, integrality: Any = None) -> None:
        self._is_named = isinstance(space, Mapping)
        self._is_lone = isinstance(space, Permutation)
        given = space if self._is_named else {"order": space} if self._is_lone else _by_position(space)
        if not all(isinstance(name, str) for name in given):
            raise TypeError("the names of the parameters must be texts")
        self._kinds = {name: _kind_of(name, kind) for name, kind in given.items()}
        if integrality is not None:
            self._make_whole(integrality)
        kinds = self._kinds.values()
        if not (self._is_named or self._is_lone or all(isinstance(kind, Real | Integer) for kind in kinds)):
            raise TypeError("a space with a Choice or a Permutation among others must be a dict by name")
        ends = np.cumsum([0, *(kind.size if isinstance(kind, Permutation) else 1 for kind in kinds)]).tolist()
        self._places = list(zip(self._kinds, kinds, ends[:-1], ends[1:], strict=True))
        self.width: int = ends[-1]

    def _make_whole(self, integrality: Any) -> None:
        flags = np.broadcast_to(integrality, len(self._kinds))
        for (name, kind), is_whole in zip(self._kinds.items(), flags, strict=True):
            if is_whole and isinstance(kind, Real):
                self._kinds[name] = Integer(np.ceil(kind.min).item(), np.floor(kind.max).item(), kind.log)

    def parameters(self, x0: Any, are_shown: bool) -> dict[str, dict[str, Any]]:
        """As the key custom.parameters has them. Choices that go to a program or a file need texts."""
        starts = self._starts(x0)
        return {name: _table_of(name, kind, starts, are_shown) for name, kind in self._kinds.items()}

    def _starts(self, x0: Any) -> Mapping[str, Any]:
        if x0 is None:
            return {}
        if self._is_lone:
            return {"order": x0}
        if self._is_named:
            if not isinstance(x0, Mapping) or not x0.keys() <= self._kinds.keys():
                raise ValueError("x0 must be a dict whose keys are names of parameters")
            return x0
        values = reals(np.atleast_1d(x0), "x0", 1).tolist()
        if len(values) != self.width:
            raise ValueError(f"x0 has {len(values)} values, for {self.width} parameters")
        return dict(zip(self._kinds, values, strict=True))

    def point(self, values: Values) -> Any:
        if not self._is_named:
            return values.astype(np.int64) if self._is_lone else values
        return {name: _value_of(kind, values[begin:end]) for name, kind, begin, end in self._places}

    def points(self, rows: Values) -> Any:
        """An array with a row for each, or a dict of such arrays."""
        if not self._is_named:
            return self.point(rows)
        return {name: _column_of(kind, rows[:, begin:end]) for name, kind, begin, end in self._places}

    def listed(self, rows: Values) -> Any:
        """An array with a row for each, or a list of dicts."""
        return [self.point(row) for row in rows] if self._is_named else self.point(rows)


def _by_position(space: Any) -> dict[str, Any]:
    if hasattr(space, "lb") and hasattr(space, "ub"):  # SciPy's Bounds
        space = zip(*np.broadcast_arrays(np.atleast_1d(space.lb), space.ub), strict=True)
    try:
        return {f"x{index}": kind for index, kind in enumerate(space)}
    except TypeError:
        raise TypeError("bounds must be a list of (min, max), a dict by name, or a Permutation") from None


def _kind_of(name: str, kind: Any) -> Kind:
    if isinstance(kind, Kind):
        return kind
    try:
        lowest, highest = kind
        if not isinstance(lowest, str) and not isinstance(highest, str):
            return Real(float(lowest), float(highest))
    except (TypeError, ValueError):
        pass
    raise TypeError(
        f"{name} cannot be {kind!r}; give finite bounds (min, max), or a Real, Integer, Choice or Permutation"
    )


def _text_of(value: Any) -> str:
    """It stays the same from one process to the next."""
    if isinstance(value, str):
        return value
    if isinstance(value, set | frozenset):
        return str(sorted(map(_text_of, value)))
    has_no_text = all(getattr(type(value), name) is getattr(object, name) for name in ("__repr__", "__str__"))
    text = (
        f"{type(value).__name__}{getattr(value, '__dict__', '')}"
        if has_no_text
        else getattr(value, "__name__", value)
    )
    return re.sub(" at 0x[0-9a-f]+>", ">", str(text))


def _index_of(name: str, choice: Choice, start: Any) -> int:
    for index, value in enumerate(choice.values):
        if value is start or np.all(value == start):
            return index
    raise ValueError(f"x0 has {start!r} for {name}, which is none of its choices")


def _table_of(name: str, kind: Kind, starts: Mapping[str, Any], are_shown: bool) -> dict[str, Any]:
    table: dict[str, Any]
    if isinstance(kind, Choice):
        texts = [_text_of(value if are_shown else index) for index, value in enumerate(kind.values)]
        if len(set(texts)) < len(texts):
            raise ValueError(
                f"two choices of {name} have the same text; choose among names, and look them up"
            )
        table = {"choices": texts}
        if name in starts:
            table["start"] = texts[_index_of(name, kind, starts[name])]
    elif isinstance(kind, Permutation):
        table = {"permutation": kind.size}
        if name in starts:
            table["start"] = ",".join(map(str, np.ravel(starts[name])))
    else:
        table = {
            "min": kind.min,
            "max": kind.max,
            "log": bool(kind.log),
            "integer": isinstance(kind, Integer),
        }
        if name in starts:
            table["start"] = starts[name]
    return table


def _value_of(kind: Kind, values: Values) -> Any:
    if isinstance(kind, Permutation):
        return values.astype(np.int64)
    if isinstance(kind, Choice):
        return kind.values[int(values[0])]
    return int(values[0]) if isinstance(kind, Integer) else float(values[0])


def _column_of(kind: Kind, values: Values) -> NDArray[Any]:
    if isinstance(kind, Permutation):
        return values.astype(np.int64)
    if isinstance(kind, Choice):
        options = np.fromiter(kind.values, dtype=object)
        if len({type(value) for value in kind.values}) == 1 and np.isscalar(kind.values[0]):
            options = np.array(kind.values)
        return options[values[:, 0].astype(np.int64)]
    return values[:, 0].astype(np.int64 if isinstance(kind, Integer) else np.float64)
