"""Turns what users pass into what the extension module takes. Every error names its argument."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Path = str | os.PathLike[str]
Reals = NDArray[np.floating[Any]]
Names = str | Sequence[str] | None

_LARGEST_CITY = np.iinfo(np.int32).max


def reals(values: Any, argument: str, dimensions: int, *dtypes: type[np.floating[Any]]) -> Reals:
    """The values in one of the types, by default float64. They are copied only if they have another."""
    dtypes = dtypes or (np.float64,)
    if hasattr(values, "toarray"):
        raise TypeError(f"{argument} is sparse; give {argument}.toarray()")
    if np.ma.is_masked(values):
        raise ValueError(f"{argument} has masked values; fill them in")
    if isinstance(values, str | os.PathLike):
        raise TypeError(f"{argument} must be an array, not a path; see read_tsplib and read_letor")
    if _is_mixed_frame(values):  # NumPy would make an object of each value
        values = values.to_numpy(dtype=dtypes[0], na_value=np.nan)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{argument} must have rows of equal length") from error
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{argument} must hold real numbers, not {array.dtype.name}")
    if array.dtype not in dtypes or not array.flags.aligned:
        try:
            array = array.astype(dtypes[0])
        except (TypeError, ValueError, OverflowError) as error:
            raise TypeError(f"{argument} must hold real numbers: {error}") from error
    if array.ndim != dimensions:
        raise ValueError(f"{argument} must have {dimensions} dimension(s), not the shape {array.shape}")
    # A field of a structured array may lie at any distance from the next.
    return array.copy() if any(stride % array.itemsize for stride in array.strides) else array


def _is_mixed_frame(values: Any) -> bool:
    types = set(values.dtypes) if hasattr(values, "iloc") and values.ndim == 2 else set()
    return len(types) > 1 and all(each.kind in "biuf" for each in types)


def whole_numbers(values: object, argument: str, dimensions: int) -> NDArray[np.int64]:
    """Cities or counts: from 0."""
    array = reals(values, argument, dimensions)
    if not np.all((array >= 0) & (array <= _LARGEST_CITY) & (array == np.trunc(array))):
        raise ValueError(f"{argument} must be of whole numbers from 0 to {_LARGEST_CITY}")
    return array.astype(np.int64)


def _is_arrow(table: object) -> bool:
    """Its `columns` are their values. A pandas frame would take any attribute for a column."""
    return hasattr(type(table), "column_names")


def select_columns(table: Any, names: Sequence[str]) -> Any:
    return table.select(list(names)) if _is_arrow(table) else table[list(names)]


def name_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names or ()]


def column_names(table: Any, argument: str) -> list[str]:
    """A data frame's, if they are text."""
    names = list(table.column_names if _is_arrow(table) else getattr(table, "columns", ()))
    if not any(isinstance(name, str) for name in names):
        return []
    if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise ValueError(f"{argument} must have a different text as the name of each column, or none")
    return names


def path_of(path: Path, argument: str = "path") -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{argument} must be a path, not {type(path).__name__}")
    return path


def readable(path: Path, argument: str = "path") -> Path:
    """Raises the OSError that Python's own functions would."""
    os.stat(path_of(path, argument))
    return path


def plain_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """In Python's own types, and without those that are None."""
    return {name: _plain(value) for name, value in options.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return plain_options(value)
    if isinstance(value, list | tuple | range | set):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value
