"""The places of a tour or a fleet, from arrays or from a file."""

from collections.abc import Iterable, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Names,
    Path,
    column_names,
    name_list,
    plain_options,
    readable,
    reals,
    select_columns,
    whole_numbers,
)

MAX_DRAWN_STOPS = 200_000  # a notebook keeps its drawings


class Instance:
    """Cities with the distances that their file defines. `read_tsplib` makes one."""

    def __init__(self, core: _core.Instance, accepted: list[str]) -> None:
        self._core = core
        self._accepted = accepted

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


def read_tsplib(
    path: Path, *, encoding: str = "utf-8", accept: Names = None, **options: str | None
) -> Instance:
    """Reads a TSPLIB file, or any other that `atoll tsp` reads, plain or gzipped.

    Args:
        accept: Data checks to overrule, here and when the instance is solved.
        **options: `format`, `columns`, `decimal` or `distance`, as the `tsp.` keys of those names.
    """
    accepted = name_list(accept)
    return Instance(
        _core.Instance.read(readable(path), encoding, plain_options({**options, "accept": accepted})),
        accepted,
    )


def options_for(instances: Iterable[object], options: dict[str, Any]) -> dict[str, Any]:
    """Adds the checks that were overruled when the instances were read."""
    accepted = {name for each in instances if isinstance(each, Instance) for name in each._accepted}
    return plain_options(options | {"accept": [*name_list(options.get("accept")), *sorted(accepted)]})


def coordinates_of(instance: _core.Instance) -> NDArray[np.float64] | None:
    values = instance.coordinates()
    return values.reshape(-1, 2) if values.size else None


def drawing_of(
    coordinates: NDArray[np.float64] | None, order: NDArray[np.int32], on_globe: bool
) -> str | None:
    """A line through the places, as SVG."""
    if coordinates is None:
        return None
    stops = coordinates[np.append(order[: -1 : len(order) // MAX_DRAWN_STOPS + 1], order[-1])]
    return _core.draw_route(stops[:, ::-1] if on_globe else stops, on_globe)


def instances_in(values: object, argument: str) -> list[Any]:
    if not isinstance(values, Iterable):
        raise TypeError(f"{argument} must be a list or an array of instances, not {type(values).__name__}")
    return list(values)


def only_given(**arguments: Any) -> tuple[str, Any]:
    """The name and the value of the one argument that is not None."""
    given = [(name, value) for name, value in arguments.items() if value is not None]
    if len(given) != 1:
        raise TypeError(f"give exactly one of {', '.join(arguments)}")
    return given[0]


def make_instance(kind: str, values: Any, argument: str) -> _core.Instance:
    """`kind` is "points", "latlon" or "matrix"."""
    if isinstance(values, Instance):
        return values._core
    if kind == "matrix":
        return _from_matrix(values, argument)
    on_globe = kind == "latlon"
    if names := column_names(values, argument):
        columns, names_degrees = _core.coordinate_columns(names)
        if not columns and len(names) > 2:
            raise ValueError(
                f"{argument} has no clear x and y, or lat and lon; select the coordinates' columns"
            )
        if on_globe and not names_degrees:
            columns = columns[1::-1]  # maps call the longitude x
        values = select_columns(values, [names[column] for column in columns] or names)
        on_globe |= names_degrees
    places = reals(values, argument, 2)
    if places.shape[1] != 2 and (on_globe or places.shape[1] != 3):
        raise ValueError(
            f"{argument} must have {'2' if on_globe else '2 or 3'} columns, not the shape {places.shape}"
        )
    return _core.Instance.from_latlon(places, argument) if on_globe else _core.Instance.from_points(places)


def _from_matrix(values: Any, argument: str) -> _core.Instance:
    if hasattr(values, "toarray"):
        raise TypeError(f"{argument} is sparse; give an array with infinity, not 0, where there is no road")
    if hasattr(values, "iloc") and values.ndim == 2 and set(values.index) == set(values.columns):
        values = values if values.index.equals(values.columns) else values[values.index]
    matrix = reals(values, argument, 2, np.float64, np.float32)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{argument} must be square, not of the shape {matrix.shape}")
    return _core.Instance.from_matrix(matrix)


def with_fixed_edges(instance: _core.Instance, edges: ArrayLike | None) -> _core.Instance:
    if edges is None or (isinstance(edges, Sized) and len(edges) == 0):
        return instance
    pairs = whole_numbers(edges, "fixed_edges", 2)
    if pairs.shape[1] != 2 or pairs.max() >= instance.size:
        raise ValueError(f"fixed_edges must be pairs of cities from 0 to {instance.size - 1}")
    instance = _core.Instance(instance)
    instance.fixed_edges += [(first, second) for first, second in pairs.tolist()]
    return instance
