"""Evaluates in forked processes, so the function need not be picklable."""

import contextlib
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ProcessPoolExecutor, wait
from typing import Any

import numpy as np

from . import _core
from ._errors import portable

_POLL_SECONDS = 0.05

Evaluate = Callable[[bytearray], Any]


@contextlib.contextmanager
def in_processes(evaluate: Evaluate, workers: int, errors: list[BaseException]) -> Iterator[Evaluate]:
    """Gives a function that any thread may call. Once there are `errors`, the work in progress is killed."""
    context = multiprocessing.get_context("fork")
    ids = context.SimpleQueue()
    pool = ProcessPoolExecutor(workers, context, _adopt, (evaluate, ids))

    def evaluate_there(points: bytearray) -> Any:
        future = pool.submit(_evaluate_adopted, points)
        while not wait([future], _POLL_SECONDS).done:
            if errors:
                raise CancelledError
        values, error, trace = future.result()
        if error is not None:
            raise error from RuntimeError(f"in a worker:\n{trace}")
        return values

    pool.submit(int).result()  # forks them all
    groups = [ids.get() for _ in range(workers)]
    try:
        yield evaluate_there
    finally:
        for group in groups if errors else ():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(group, signal.SIGKILL)
        pool.shutdown()


_adopted: list[Evaluate] = []


def _adopt(evaluate: Evaluate, ids: Any) -> None:
    _core.lead_mortal_group()
    np.random.seed()  # or every process would draw the same noise
    _adopted.append(evaluate)
    ids.put(os.getpid())


def _evaluate_adopted(points: bytearray) -> tuple[Any, Any, str]:
    try:
        return _adopted[-1](points), None, ""
    except BaseException as error:
        return None, portable(error), traceback.format_exc()
