"""Tours, batches of them, and lower bounds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import whole_numbers
from ._instances import (
    Instance,
    coordinates_of,
    drawing_of,
    instances_in,
    make_instance,
    only_given,
    options_for,
    with_fixed_edges,
)
from ._monitor import Callback, Monitor, Run


@dataclass(frozen=True, eq=False)
class Tour:
    """A route through every city. In a notebook it draws itself.

    Attributes:
        order: Every city once, counted from 0. A closed tour does not repeat its first.
        length: In the units of the input; kilometres for latitude and longitude. Infinite if impassable.
        passable: False if the tour needs a road that the matrix lacks.
        lower_bound: With `bound=True`, a length that no tour falls below.
        gap: Then the most by which the tour exceeds the optimum, as a fraction.
    """

    order: NDArray[np.int32]
    length: float
    passable: bool
    closed: bool
    lower_bound: float | None
    gap: float | None
    run: Run
    _coordinates: NDArray[np.float64] | None = field(repr=False)
    _on_globe: bool = field(repr=False)

    def _repr_svg_(self) -> str | None:
        order = np.append(self.order, self.order[0]) if self.closed else self.order
        return drawing_of(self._coordinates, order, self._on_globe)


@dataclass(frozen=True, eq=False)
class Batch:
    """The tours of many instances, in their order.

    Attributes:
        orders: An array with a tour in each row, or a list of tours if their sizes differ.
        lengths: NaN for an instance that a stop left unsolved. Its order is then empty, in a list.
        passable: As for a `Tour`, and false for one that is unsolved.
    """

    orders: NDArray[np.int32] | list[NDArray[np.int32]]
    lengths: NDArray[np.float64]
    passable: NDArray[np.bool_]
    run: Run

    def __len__(self) -> int:
        return len(self.lengths)


def solve_tsp(
    points: ArrayLike | Instance | None = None,
    *,
    matrix: ArrayLike | None = None,
    latlon: ArrayLike | None = None,
    start: int | None = None,
    end: int | None = None,
    initial: ArrayLike | None = None,
    fixed_edges: ArrayLike | None = None,
    progress: bool = False,
    callback: Callback | None = None,
    **options: Any,
) -> Tour:
    """Finds a short tour through the cities of `points`, `matrix` or `latlon`.

    Args:
        points: A row of x, y and perhaps z for each city, or what `read_tsplib` returns. A data frame's
            columns are found by their names, which may also be those of latitude and longitude.
        matrix: Distances from row to column. They may be one-way, or one triangle. Infinity or NaN
            means no road.
        latlon: A row of latitude and longitude for each city, in degrees.
        start: The first city.
        end: The last city, with `route="open"`.
        initial: An order to improve on.
        fixed_edges: Pairs of cities that must be adjacent. With one-way distances each must be
            travelled from its first city to its second, which needs `accept="edge-direction"`.
        progress: Whether to draw a bar on standard error.
        callback: Gets a `Progress`. If it returns true, the run ends with the best tour so far.
        **options: Such as `seconds`, `seed`, `bound`, `threads` or `device`; see `atoll keys`.

    >>> tour = solve_tsp([(0, 0), (2, 0), (1, 0), (3, 0)], route="open", start=0, bound=True)
    >>> tour.order.tolist(), tour.length
    ([0, 2, 1, 3], 3.0)
    >>> solve_tsp(matrix=[[0, 1, 9], [9, 0, 1], [1, 9, 0]], start=1).order.tolist()
    [1, 2, 0]
    """
    argument, values = only_given(points=points, matrix=matrix, latlon=latlon)
    instance = with_fixed_edges(make_instance(argument, values, argument), fixed_edges)
    first_order = [] if initial is None else whole_numbers(initial, "initial", 1).tolist()
    argument = _with_edges(argument, fixed_edges)
    with Monitor(progress, callback) as monitor:
        fields = _core.solve_tour(
            instance, argument, *_ends(start, end), first_order, options_for([values], options), monitor
        )
    fields["run"] = Run(**fields["run"])
    return Tour(**fields, _coordinates=coordinates_of(instance), _on_globe=instance.on_globe)


def solve_tsp_batch(
    points: Iterable[ArrayLike | Instance] | None = None,
    *,
    matrix: Iterable[ArrayLike] | None = None,
    latlon: Iterable[ArrayLike] | None = None,
    start: int | None = None,
    end: int | None = None,
    progress: bool = False,
    callback: Callback | None = None,
    **options: Any,
) -> Batch:
    """Solves many instances at once, which is far quicker than one after another.

    The arguments are those of `solve_tsp`, with a list of instances or an array that has one more dimension.
    An instance's tour does not depend on the others.

    >>> square = np.array([(0, 0), (1, 1), (1, 0), (0, 1)])
    >>> batch = solve_tsp_batch([square, 2 * square])
    >>> batch.orders.shape, batch.lengths.tolist()
    ((2, 4), [4.0, 8.0])
    """
    argument, values = only_given(points=points, matrix=matrix, latlon=latlon)
    given = instances_in(values, argument)
    instances = [make_instance(argument, each, f"{argument}[{index}]") for index, each in enumerate(given)]
    with Monitor(progress, callback) as monitor:
        fields = _core.solve_batch(
            instances, argument, *_ends(start, end), options_for(given, options), monitor
        )
    orders = [order for order, _, _ in fields["tours"]]
    solved = np.array([len(order) > 0 for order in orders], dtype=bool)
    passable = solved & [passable for _, _, passable in fields["tours"]]
    lengths = np.where(
        passable, [length for _, length, _ in fields["tours"]], np.where(solved, np.inf, np.nan)
    )
    if not solved.all():
        monitor.warn(f"the run stopped with {np.sum(~solved)} of the {len(solved)} instances unsolved")
    is_regular = solved.all() and len({len(order) for order in orders}) == 1
    return Batch(np.stack(orders) if is_regular else orders, lengths, passable, Run(**fields["run"]))


def lower_bound(
    points: ArrayLike | Instance | None = None,
    *,
    matrix: ArrayLike | None = None,
    latlon: ArrayLike | None = None,
    start: int | None = None,
    end: int | None = None,
    fixed_edges: ArrayLike | None = None,
    **options: Any,
) -> float:
    """The Held-Karp bound: a length that no tour falls below. The arguments are those of `solve_tsp`.

    >>> lower_bound(matrix=[[0, 1, 5, 1], [1, 0, 1, 5], [5, 1, 0, 1], [1, 5, 1, 0]])
    4.0
    """
    argument, values = only_given(points=points, matrix=matrix, latlon=latlon)
    instance = with_fixed_edges(make_instance(argument, values, argument), fixed_edges)
    return _core.bound_tour(
        instance,
        _with_edges(argument, fixed_edges),
        *_ends(start, end),
        options_for([values], options),
        Monitor(),
    )


def _with_edges(argument: str, fixed_edges: object) -> str:
    """What opens an error in the data. The solver numbers the cities of an edge as a file does."""
    return argument if fixed_edges is None else f"{argument} or fixed_edges (whose cities count from 1 here)"


def _ends(start: int | None, end: int | None) -> tuple[int | None, int | None]:
    def city(value: int | None, argument: str) -> int | None:
        return None if value is None else int(whole_numbers(value, argument, 0))

    return city(start, "start"), city(end, "end")
