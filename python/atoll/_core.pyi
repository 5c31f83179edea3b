from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._monitor import Monitor

_Path = str | PathLike[str]
_Options = dict[str, Any]
_Reals = NDArray[np.floating[Any]]

version: str

def release_threads() -> None: ...
def end_calls() -> None: ...
def forget_calls() -> None: ...

class Instance:
    fixed_edges: list[tuple[int, int]]
    def __init__(self, other: Instance, /) -> None: ...
    @staticmethod
    def from_points(points: _Reals, /) -> Instance: ...
    @staticmethod
    def from_latlon(places: _Reals, argument: str, /) -> Instance: ...
    @staticmethod
    def from_matrix(matrix: _Reals, /) -> Instance: ...
    @staticmethod
    def read(path: _Path, encoding: str, options: _Options, /) -> Instance: ...
    @property
    def name(self) -> str: ...
    @property
    def size(self) -> int: ...
    @property
    def on_globe(self) -> bool: ...
    def coordinates(self) -> NDArray[np.float64]: ...

def solve_tour(
    instance: Instance,
    argument: str,
    start: int | None,
    end: int | None,
    initial: Sequence[int],
    options: _Options,
    monitor: Monitor,
    /,
) -> dict[str, Any]: ...
def bound_tour(
    instance: Instance,
    argument: str,
    start: int | None,
    end: int | None,
    options: _Options,
    monitor: Monitor,
    /,
) -> float: ...
def solve_batch(
    batch: Sequence[Instance],
    argument: str,
    start: int | None,
    end: int | None,
    options: _Options,
    monitor: Monitor,
    /,
) -> dict[str, Any]: ...
def coordinate_columns(headings: Sequence[str], /) -> tuple[list[int], bool]: ...
def draw_route(stops: _Reals, on_globe: bool, /) -> str: ...

class Fleet:
    def __init__(self, places: Instance, stops: _Reals, capacity: float, vehicles: int | None, /) -> None: ...

def solve_fleet(
    fleet: Fleet, initial: Sequence[Sequence[int]] | None, options: _Options, monitor: Monitor, /
) -> dict[str, Any]: ...
def solve_fleets(batch: Sequence[Fleet], options: _Options, monitor: Monitor, /) -> dict[str, Any]: ...
def solve_day(
    stops: str,
    is_table: bool,
    count: int | None,
    vehicles: str | None,
    matrix: bytes | None,
    initial: str | None,
    options: _Options,
    monitor: Monitor,
    /,
) -> dict[str, Any]: ...
def draw_plan(plan: str, /) -> str | None: ...
def draw_routes(places: _Reals, routes: Sequence[Sequence[int]], on_globe: bool, /) -> str: ...
def read_file(path: str | PathLike[str], /) -> bytes: ...

class Dataset:
    @staticmethod
    def from_arrays(
        features: _Reals, labels: _Reals, queries: NDArray[np.int64], names: Sequence[str], argument: str, /
    ) -> Dataset: ...
    def set_weights(self, weights: _Reals, /) -> None: ...
    def set_exposures(self, rows: _Reals, /) -> None: ...

class TrecTable:
    name: str
    @staticmethod
    def from_dict(queries: dict[str, dict[str, float]], argument: str, /) -> TrecTable: ...
    @staticmethod
    def read_run(path: _Path, encoding: str, accept: Sequence[str], /) -> TrecTable: ...
    @staticmethod
    def read_qrels(path: _Path, encoding: str, accept: Sequence[str], /) -> TrecTable: ...
    def as_dict(self) -> dict[str, dict[str, float]]: ...

class Model:
    @staticmethod
    def read(path: _Path, /) -> Model: ...
    def write(self, path: _Path, /) -> None: ...
    @property
    def kind(self) -> str: ...
    @property
    def columns(self) -> int: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def parameters(self) -> dict[str, float]: ...
    @property
    def fitness(self) -> str: ...
    @property
    def formula(self) -> str: ...
    @property
    def bias(self) -> float: ...
    @property
    def rank_constant(self) -> int | None: ...
    def weights(self) -> NDArray[np.float64]: ...
    def fill_template(self, text: str, accept: Sequence[str], monitor: Monitor, /) -> str: ...
    def predict(self, features: _Reals, /) -> NDArray[np.float64]: ...
    def fuse(self, runs: Sequence[TrecTable], options: _Options, /) -> TrecTable: ...
    def export(
        self,
        format: str,
        name: str,
        names: Sequence[str],
        non_negative: bool,
        store: str,
        accept: Sequence[str],
        monitor: Monitor,
        /,
    ) -> str: ...

def read_judgments(
    path: _Path, encoding: str, accept: Sequence[str], /
) -> tuple[_Reals, NDArray[np.float32], NDArray[np.int64], list[str], int, bool]: ...
def checked_query_names(names: Sequence[str], accept: Sequence[str], /) -> list[str]: ...
def train_ranker(
    train: Dataset,
    valid: Dataset | None,
    test: Dataset | None,
    baseline: Model | None,
    options: _Options,
    monitor: Monitor,
    /,
) -> dict[str, Any]: ...
def train_fusion(
    qrels: TrecTable,
    runs: Sequence[TrecTable],
    test_qrels: TrecTable | None,
    test_runs: Sequence[TrecTable],
    baseline: Model | None,
    options: _Options,
    monitor: Monitor,
    /,
) -> dict[str, Any]: ...
def measure_scores(
    data: Dataset, scores: _Reals, metrics: Sequence[str], options: _Options, /
) -> dict[str, float]: ...
def measure_run(
    qrels: TrecTable, run: TrecTable, metrics: Sequence[str], options: _Options, /
) -> dict[str, float]: ...
def minimise(
    objective: object,
    errors: list[BaseException],
    vectorised: bool,
    options: _Options,
    folder: _Path | None,
    resumes: bool,
    overwrites: bool,
    ranks: object,
    monitor: Monitor,
) -> dict[str, Any]: ...
def lead_mortal_group() -> None: ...
