"""Shortest tours, routes for fleets, rankings and your own objectives, by evolution on CPUs and GPUs.

>>> import atoll
>>> atoll.solve_tsp([(0, 0), (4, 3), (4, 0), (0, 3)]).length
14.0
"""

import atexit
import os
from typing import TYPE_CHECKING

from . import _core
from ._days import DayPlan
from ._fleets import Plan, PlanBatch, solve_vrp, solve_vrp_batch
from ._fusion import Fusion, read_qrels, read_run, trec_metrics
from ._instances import Instance, read_tsplib
from ._judgments import Judgments, metrics, read_letor
from ._learner import Comparison, Losses
from ._learner import not_fitted_error as _not_fitted_error
from ._minimize import Minimum, minimize
from ._monitor import AtollWarning, Progress, Run
from ._ranker import FrontPoint, Ranker
from ._spaces import Choice, Integer, Permutation, Real
from ._tours import Batch, Tour, lower_bound, solve_tsp, solve_tsp_batch

if TYPE_CHECKING:
    from ._learner import NotFittedError

__version__ = _core.version
__all__ = [
    "AtollWarning",
    "Batch",
    "Choice",
    "Comparison",
    "DayPlan",
    "FrontPoint",
    "Fusion",
    "Instance",
    "Integer",
    "Judgments",
    "Losses",
    "Minimum",
    "NotFittedError",
    "Permutation",
    "Plan",
    "PlanBatch",
    "Progress",
    "Ranker",
    "Real",
    "Run",
    "Tour",
    "lower_bound",
    "metrics",
    "minimize",
    "read_letor",
    "read_qrels",
    "read_run",
    "read_tsplib",
    "solve_tsp",
    "solve_tsp_batch",
    "solve_vrp",
    "solve_vrp_batch",
    "trec_metrics",
]


def __getattr__(name: str) -> type[Exception]:
    if name == "NotFittedError":
        return _not_fitted_error()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


atexit.register(_core.end_calls)
os.register_at_fork(before=_core.release_threads, after_in_child=_core.forget_calls)
