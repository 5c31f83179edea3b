"""The cities of a tour, from arrays or from a file."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Path, column_names, readable, reals, whole_numbers
from ._monitor import Monitor


class Instance:
    """Cities with the distances that their file defines. `read_tsplib` makes one."""

    def __init__(self, core: _core.Instance) -> None:
        self._core = core

    @property
    def name(self) -> str:
        return self._core.name

    @property
    def coordinates(self) -> NDArray[np.float64] | None:
        """For drawing: x and y, or latitude and longitude. None for a matrix that has none."""
        return coordinates_of(self._core)

    def __len__(self) -> int:
        return self._core.size

    def __repr__(self) -> str:
        return f"<Instance {self.name!r} of {len(self)} cities>"


def read_tsplib(path: Path) -> Instance:
    """Reads a TSPLIB file, or any other that `atoll tsp` reads, plain or gzipped."""
    return Instance(_core.Instance.read(readable(path), Monitor()))


def coordinates_of(instance: _core.Instance) -> NDArray[np.float64] | None:
    values = instance.coordinates()
    return values.reshape(-1, 2) if values.size else None


def only_given(**arguments: Any) -> tuple[str, Any]:
    """The name and the value of the one argument that is not None."""
    given = [(name, value) for name, value in arguments.items() if value is not None]
    if len(given) != 1:
        raise TypeError(f"give exactly one of {', '.join(arguments)}")
    return given[0]


def make_instance(kind: str, values: object, argument: str) -> _core.Instance:
    """`kind` is "points", "latlon" or "matrix"."""
    if isinstance(values, Instance):
        return values._core
    if kind == "matrix":
        matrix = reals(values, argument, 2, np.float64, np.float32)
        if matrix.shape[0] != matrix.shape[1]:
            raise ValueError(f"{argument} must be square, not of the shape {matrix.shape}")
        return _core.Instance.from_matrix(matrix)
    places = reals(values, argument, 2)
    if kind == "points":
        if places.shape[1] not in (2, 3):
            raise ValueError(f"{argument} must have 2 or 3 columns, not the shape {places.shape}")
        return _core.Instance.from_points(places)
    if places.shape[1] != 2:
        raise ValueError(f"{argument} must have 2 columns, not the shape {places.shape}")
    is_longitude_first = [name.lower().startswith("lat") for name in column_names(values)] == [False, True]
    return _core.Instance.from_latlon(places[:, ::-1] if is_longitude_first else places)


def with_fixed_edges(instance: _core.Instance, edges: ArrayLike | None) -> _core.Instance:
    if edges is None or np.size(edges) == 0:
        return instance
    pairs = whole_numbers(edges, "fixed_edges", 2)
    if pairs.shape[1] != 2 or pairs.max() >= instance.size:
        raise ValueError(f"fixed_edges must be pairs of cities from 0 to {instance.size - 1}")
    instance = _core.Instance(instance)
    instance.fixed_edges += [(first, second) for first, second in pairs.tolist()]
    return instance
