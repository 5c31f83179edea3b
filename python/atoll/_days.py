"""A delivery day, from VROOM's input or from data frames."""

import csv
import io
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _core
from ._arguments import column_names, plain_options, readable, reals, whole_numbers
from ._monitor import Monitor, Run

_STOPS = ("job", "pickup", "delivery")


@dataclass(frozen=True, eq=False)
class DayPlan:
    """Routes that keep every limit of a day, and what they leave out. In a notebook it draws itself.

    Attributes:
        routes: The stops of each vehicle in use, in order: a frame's row numbers from 0, or VROOM's ids.
        vehicles: Whose each route is: a name, or VROOM's id.
        unassigned: Each stop that is left out, named as in `routes`, with the reason in words.
        cost: By default the seconds of driving.
        estimated: Whether the times are estimates from a speed.
    """

    routes: list[list[int]]
    vehicles: list[str | int]
    unassigned: list[tuple[int, str]]
    cost: float
    estimated: bool
    run: Run
    _document: str = field(repr=False)
    _steps: str = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """VROOM's output, as `plan.json` has it."""
        document: dict[str, Any] = json.loads(self._document)
        return document

    def to_csv(self) -> str:
        """The text of `routes.csv`: a row for each step, with its times, its load and the input's columns."""
        return self._steps

    def _repr_svg_(self) -> str | None:
        return _core.draw_plan(self._document)


def solve_day(
    day: Any,
    vehicles: Any,
    capacity: Any,
    matrix: Any,
    initial: Any,
    options: dict[str, Any],
    monitor: Monitor,
) -> DayPlan:
    is_table = not isinstance(day, Mapping)
    if not is_table and any(each is not None for each in (vehicles, capacity, matrix)):
        raise TypeError("VROOM's input has its own vehicles and matrices; give none beside it")
    if initial is not None and not isinstance(initial, DayPlan | Mapping):
        raise TypeError("initial must be an earlier plan, or its dict")
    has_table = bool(column_names(vehicles, "vehicles"))
    depot = options.get("depot")
    named = {
        "capacity": _capacities(capacity),
        "depot": None if depot is None else str(depot),
        "locked": _names(options.get("locked")),
    }
    fields = _core.solve_day(
        _csv_text(day, "stops") if is_table else _json_text(day),
        is_table,
        None if has_table or vehicles is None else int(whole_numbers(vehicles, "vehicles", 0)),
        _csv_text(vehicles, "vehicles") if has_table else None,
        None if matrix is None else _matrix_bytes(matrix),
        None
        if initial is None
        else _json_text(initial.to_dict() if isinstance(initial, DayPlan) else initial),
        plain_options(options | named),
        monitor,
    )

    document = json.loads(fields["plan"])
    stop, vehicle = ("location_index", "description") if is_table else ("id", "vehicle")
    unassigned = [(each[stop], each["explanation"]) for each in document["unassigned"]]
    if is_table and (missed := sum(each["reason"] != "prize" for each in document["unassigned"])):
        monitor.warn(f"{missed} of the stops are left out; the plan's `unassigned` says why")
    return DayPlan(
        [[step[stop] for step in route["steps"] if step["type"] in _STOPS] for route in document["routes"]],
        [route[vehicle] for route in document["routes"]],
        unassigned,
        document["summary"]["cost"],
        "estimate" in document.get("atoll", {}),
        Run(**fields["run"]),
        fields["plan"],
        fields["steps"],
    )


def _names(values: Any) -> list[str] | None:
    if values is None:
        return None
    is_many = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(each) for each in (values if is_many else [values])]


def _capacities(capacity: Any) -> list[str] | None:
    if isinstance(capacity, Mapping):
        return [f"{column}={amount}" for column, amount in capacity.items()]
    return _names(capacity)


def _json_text(document: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if not hasattr(value, "tolist"):
            raise TypeError(f"JSON cannot hold a value of type {type(value).__name__}")
        return value.tolist()

    return json.dumps(document, default=plain, allow_nan=False)


def _cell(value: Any) -> str:
    """Without an exponent or three decimals, which a reader of tables could take for thousands."""
    if isinstance(value, float):
        digits = np.format_float_positional(value, trim="-") if np.isfinite(value) else ""
        return digits + "0" if len(digits.partition(".")[2]) == 3 else digits
    if isinstance(value, list | tuple | set | np.ndarray):
        return ", ".join(map(_cell, value))
    return "" if value is None or str(value) in ("NaT", "<NA>") else str(value)


def _csv_text(table: Any, argument: str) -> str:
    """A pandas frame's index is a column too, if it has a name."""
    if hasattr(table, "iloc") and table.index.name is not None and table.index.name not in table.columns:
        table = table.reset_index()
    names = column_names(table, argument)
    columns = (table[name] for name in names)
    cells = [each.to_pylist() if hasattr(each, "to_pylist") else each.to_list() for each in columns]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([names, *(map(_cell, row) for row in zip(*cells, strict=True))])
    return text.getvalue()


def _matrix_bytes(matrix: Any) -> bytes:
    if isinstance(matrix, str | os.PathLike):
        return _core.read_file(readable(matrix, "matrix"))
    if isinstance(matrix, Mapping):
        return _json_text(matrix).encode()
    if hasattr(matrix, "iloc") and set(matrix.index) == set(matrix.columns):
        if column_names(matrix, "matrix"):
            return str(matrix.map(_cell).to_csv()).encode()
        matrix = matrix[matrix.index]
    file = io.BytesIO()
    np.save(file, reals(matrix, "matrix", 2))
    return file.getvalue()
