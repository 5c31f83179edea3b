"""Routes for a fleet, and batches of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import column_names, reals, whole_numbers
from ._days import DayPlan, solve_day
from ._instances import (
    MAX_DRAWN_STOPS,
    Instance,
    coordinates_of,
    instances_in,
    make_instance,
    only_given,
    options_for,
)
from ._monitor import Callback, Monitor, Run

# The dimensions of each argument's value for one instance, if that is not one number for all of its places.
_DIMENSIONS = {"demands": 1, "windows": 2, "service": 1, "capacity": 0, "vehicles": 0}


@dataclass(frozen=True, eq=False)
class Plan:
    """Routes that serve every customer and keep every limit. In a notebook it draws itself.

    Attributes:
        routes: The customers of each vehicle in order, as row numbers and without the depot.
        cost: Their length, in the units of the input; kilometres for latitude and longitude.
    """

    routes: list[list[int]]
    cost: float
    run: Run
    _coordinates: NDArray[np.float64] | None = field(repr=False)
    _on_globe: bool = field(repr=False)

    def _repr_svg_(self) -> str | None:
        if self._coordinates is None or len(self._coordinates) > MAX_DRAWN_STOPS:
            return None
        places = self._coordinates[:, ::-1] if self._on_globe else self._coordinates
        return _core.draw_routes(places, self.routes, self._on_globe)


@dataclass(frozen=True, eq=False)
class PlanBatch:
    """The plans of many instances, in their order.

    Attributes:
        routes: For each instance, as a `Plan` has them, or none if it has no solution.
        costs: Infinite where no routes were found that fit the fleet, and NaN where a stop came first.
    """

    routes: list[list[list[int]]] = field(repr=False)
    costs: NDArray[np.float64]
    run: Run

    def __len__(self) -> int:
        return len(self.costs)


def solve_vrp(
    points: Any = None,
    *,
    matrix: Any = None,
    latlon: ArrayLike | None = None,
    demands: ArrayLike | None = None,
    capacity: Any = None,
    windows: ArrayLike | None = None,
    service: ArrayLike | None = None,
    vehicles: Any = None,
    initial: Any = None,
    progress: bool = False,
    callback: Callback | None = None,
    **options: Any,
) -> Plan | DayPlan:
    """Finds short routes from the first place, the depot, that serve all the others.

    The first argument may instead be a whole day, which gives a `DayPlan`: VROOM's input as a dict, or a data
    frame of stops with the columns that `atoll vrp` reads. For such a frame, `vehicles` may be a frame too,
    `capacity` a list or a dict by column, and `matrix` an array, a frame, a path or a routing service's
    answer. `initial` is then an earlier plan, and the options include `depot`, `shift` and `locked`.

    Args:
        points: The places, or else `matrix` or `latlon`, as for `solve_tsp`.
        demands: What each place takes, with 0 for the depot or without it. One number serves for all.
        capacity: What a vehicle carries. It goes with `demands`.
        windows: A row for each place with the earliest and the latest start of its service. The depot's
            bounds every route, and may be left out.
        service: The time that each place takes, given as `demands` is.
        vehicles: How many there are. By default there are enough.
        initial: Routes to improve on.
        progress: Whether to draw a bar on standard error.
        callback: Gets a `Progress`. If it returns true, the run ends with the best routes so far.
        **options: Such as `seconds`, `seed`, `objective`, `speed` or `device`; see `atoll keys`. Without
            `speed`, a leg's length is also its time.

    Raises:
        ValueError: If the data is bad, or plainly has no solution.
        RuntimeError: If the search finds no solution.

    >>> plan = solve_vrp([(0, 0), (0, 1), (0, 2), (3, 0)], demands=[0, 1, 1, 2], capacity=2)
    >>> sorted(sorted(route) for route in plan.routes), plan.cost
    ([[1, 2], [3]], 10.0)
    """
    has_arrays = any(each is not None for each in (latlon, demands, windows, service))
    if isinstance(points, Mapping) or (not has_arrays and _is_table(points, matrix, options)):
        if has_arrays:
            raise TypeError("VROOM's input has its own places, loads and times; give no arrays beside it")
        with Monitor(progress, callback) as monitor:
            return solve_day(points, vehicles, capacity, matrix, initial, options, monitor)

    argument, values = only_given(points=points, matrix=matrix, latlon=latlon)
    places = make_instance(argument, values, argument)
    fleet = _fleet(
        places, "", demands=demands, capacity=capacity, windows=windows, service=service, vehicles=vehicles
    )
    routes = None if initial is None else [whole_numbers(route, "initial", 1).tolist() for route in initial]
    with Monitor(progress, callback) as monitor:
        fields = _core.solve_fleet(fleet, routes, options_for([values], options), monitor)
    return Plan(
        fields["routes"], fields["cost"], Run(**fields["run"]), coordinates_of(places), places.on_globe
    )


def solve_vrp_batch(
    points: Iterable[ArrayLike | Instance] | None = None,
    *,
    matrix: Iterable[ArrayLike] | None = None,
    latlon: Iterable[ArrayLike] | None = None,
    demands: Iterable[ArrayLike] | float | None = None,
    capacity: Iterable[float] | float | None = None,
    windows: Iterable[ArrayLike] | None = None,
    service: Iterable[ArrayLike] | float | None = None,
    vehicles: Iterable[int] | int | None = None,
    progress: bool = False,
    callback: Callback | None = None,
    **options: Any,
) -> PlanBatch:
    """Solves many instances at once, which on a GPU is far quicker than one after another.

    The arguments are those of `solve_vrp`, each with a value for every instance or one number for all. An
    instance's plan does not depend on the others.

    >>> line = np.array([(0, 0), (0, 1), (0, 2)])
    >>> solve_vrp_batch([line, line], demands=1, capacity=[2, 1]).costs.tolist()
    [4.0, 6.0]
    """
    argument, values = only_given(points=points, matrix=matrix, latlon=latlon)
    given = instances_in(values, argument)
    needs = {
        "demands": demands,
        "capacity": capacity,
        "windows": windows,
        "service": service,
        "vehicles": vehicles,
    }
    by_instance = {name: _for_each(value, name, len(given)) for name, value in needs.items()}
    fleets = [
        _fleet(
            make_instance(argument, each, f"{argument}[{index}]"),
            f"[{index}]",
            **{name: column[index] for name, column in by_instance.items()},
        )
        for index, each in enumerate(given)
    ]
    with Monitor(progress, callback) as monitor:
        fields = _core.solve_fleets(fleets, options_for(given, options), monitor)
    costs = fields["costs"]
    if unsolved := np.isnan(costs).sum():
        monitor.warn(f"the run stopped with {unsolved} of the {len(costs)} instances unsolved")
    if failed := np.isinf(costs).sum():
        monitor.warn(f"no solution was found for {failed} of the {len(costs)} instances")
    return PlanBatch(fields["routes"], costs, Run(**fields["run"]))


def _is_table(points: object, matrix: object, options: Mapping[str, Any]) -> bool:
    """Whether it is a data frame of stops, and not just of their coordinates."""
    names = column_names(points, "points")
    coordinates, _ = _core.coordinate_columns(names)
    is_said = matrix is not None or not {"depot", "shift", "locked"}.isdisjoint(options)
    return bool(names) and (is_said or len(names) > max(len(coordinates), 2))


def _is_number(value: object) -> bool:
    return np.isscalar(value) or getattr(value, "ndim", None) == 0


def _for_each(value: object, argument: str, instances: int) -> list[Any]:
    if value is None or _is_number(value):
        return [value] * instances
    values = instances_in(value, argument)
    if len(values) != instances or any(_is_number(each) != (_DIMENSIONS[argument] == 0) for each in values):
        raise ValueError(
            f"{argument} must have a value for each of the {instances} instances, as solve_vrp takes it"
        )
    return values


def _fleet(places: _core.Instance, index: str, **needs: Any) -> _core.Fleet:
    """`index` follows the arguments' names in errors."""
    if (needs["demands"] is None) != (needs["capacity"] is None):
        raise TypeError("give both demands and capacity, or neither")
    stops = np.tile([0, 0, np.inf, 0], (places.size, 1))
    for name, columns in (("demands", 0), ("windows", slice(1, 3)), ("service", 3)):
        if needs[name] is not None:
            rows = _by_place(needs[name], name, index, places.size)
            stops[places.size - len(rows) :, columns] = rows
    capacity = np.inf if needs["capacity"] is None else float(reals(needs["capacity"], f"capacity{index}", 0))
    vehicles = (
        None if needs["vehicles"] is None else int(whole_numbers(needs["vehicles"], f"vehicles{index}", 0))
    )
    return _core.Fleet(places, stops, capacity, vehicles)


def _by_place(values: object, name: str, index: str, places: int) -> NDArray[np.floating[Any]]:
    """With the depot's row or without it."""
    if _is_number(values) and _DIMENSIONS[name] == 1:
        return np.full(max(places - 1, 0), reals(values, name + index, 0))
    rows = reals(values, name + index, _DIMENSIONS[name])
    if len(rows) not in (places, places - 1) or rows.shape[1:] not in ((), (2,)):
        each = "an opening and a closing time" if rows.ndim == 2 else "a number"
        raise ValueError(
            f"{name}{index} must have {each} for each of the {places} places, not the shape {rows.shape}"
        )
    return rows
