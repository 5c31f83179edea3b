"""How a caller follows a run: warnings, the log, a progress bar and a callback."""

import inspect
import logging
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass

_BAR_WIDTH = 24
_BAR_SECONDS = 0.1

_log = logging.getLogger("atoll")


class AtollWarning(UserWarning):
    """Something in the data or the options that may spoil the result."""


@dataclass(frozen=True)
class Progress:
    """What a callback is told. `best` and `mean` are lengths or fitness. A batch counts its tours."""

    generation: int
    seconds: float
    best: float
    mean: float
    diversity: float
    fraction: float | None


@dataclass(frozen=True)
class Run:
    """How a search went. `stopped_by` is "converged", "cancelled", or the option that ended it."""

    stopped_by: str
    generations: int
    evaluations: int
    seconds: float
    device: str
    threads: int


Callback = Callable[[Progress], bool | None]


class Monitor:
    """Receives a run's events from the extension module. As a context manager, it ends the bar's line."""

    def __init__(self, progress: bool = False, callback: Callback | None = None) -> None:
        if callback is not None and not callable(callback):
            raise TypeError(f"callback must be callable, not {type(callback).__name__}")
        self.wants_progress = bool(progress) or callback is not None
        self._has_bar = progress
        self._callback = callback
        self._latest: Progress | None = None
        self._drawn_at = -_BAR_SECONDS

    def __enter__(self) -> "Monitor":
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_bar and self._latest:
            _draw(self._latest, end="\n")

    def note(self, message: str) -> None:
        _log.info(message)

    def warn(self, message: str) -> None:
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(message, AtollWarning, stacklevel=level)

    def progress(
        self,
        generation: int,
        seconds: float,
        best: float,
        mean: float,
        diversity: float,
        fraction: float | None,
    ) -> bool:
        """Returns whether the run is to stop."""
        self._latest = Progress(generation, seconds, best, mean, diversity, fraction)
        if self._has_bar and time.monotonic() - self._drawn_at >= _BAR_SECONDS:
            _draw(self._latest, end="")
            self._drawn_at = time.monotonic()
        return bool(self._callback and self._callback(self._latest))


def _draw(progress: Progress, end: str) -> None:
    line = f"generation {progress.generation}, best {progress.best:.8g}, {progress.seconds:.1f} s"
    if progress.fraction is not None:
        line = (
            f"[{'#' * round(progress.fraction * _BAR_WIDTH):<{_BAR_WIDTH}}] {progress.fraction:4.0%} {line}"
        )
    print(f"\r{line:<78}", end=end, file=sys.stderr, flush=True)
