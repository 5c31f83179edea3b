"""The minimum of a function or a program of the user's own."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _core
from ._arguments import Path, path_of, plain_options
from ._monitor import Callback, Monitor, Run
from ._objective import Function, Objective
from ._ranks import Ranks
from ._spaces import Space, Values
from ._workers import in_processes

_PYTHON_WORDS = {
    "--resume": "resume=True",
    "--overwrite": "overwrite=True",
    "the data in the fitness function": "the order of the parameters",
}


@dataclass(frozen=True, eq=False)
class Minimum:
    """The best point that was tried, with the names that SciPy gives its own.

    Attributes:
        x: As the function gets it. With several objectives it is a compromise from the front, and without a
            feasible point the nearest to one. None if no evaluation succeeded.
        fun: Its value, or with several objectives an array of them.
        success: Whether it meets every constraint.
        constraints: Their values there.
        front: With several objectives, a row of them for each feasible point that no other dominates.
        front_x: Those points: an array with a row for each, or a list of dicts.
        failures: How many evaluations gave no finite values.
    """

    x: Any
    fun: Any
    success: bool
    message: str
    nfev: int
    nit: int
    constraints: Values
    failures: int
    front: Values = field(repr=False)
    front_x: Any = field(repr=False)
    run: Run = field(repr=False)


def minimize(
    fun: Function | Sequence[str],
    bounds: Any,
    *,
    args: Any = (),
    x0: Any = None,
    integrality: Any = None,
    constraints: Any = None,
    objectives: int = 1,
    vectorized: bool = False,
    workers: int | None = None,
    comm: Any = None,
    output: Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: bool = False,
    callback: Callback | None = None,
    **options: Any,
) -> Minimum:
    """Searches a space for the point at which a function is least. It needs no gradient and no tuning.

    The points that are tried depend on the space, the seed, the budget and the values alone: not on the
    workers, the ranks or any interruption. No point is tried twice.

    Args:
        fun: Gets a point and `args`, and gives a number, or one for each objective. NaN and infinity count as
            the worst. It may instead be a program's arguments, as the key `custom.command` has them.
        bounds: A list of (min, max), which makes a point an array; a dict of `Real`, `Integer`, `Choice` and
            `Permutation` by name, which makes it a dict; or one `Permutation`.
        x0: A point to start from, which is tried first. A dict may leave parameters out.
        integrality: Which of a list's parameters are whole numbers.
        constraints: A function like `fun` whose values must be at most 0, one of SciPy's, or a list of them.
        objectives: How many values `fun` gives, up to 4.
        vectorized: Whether the functions take many points at once, as an array with a row for each or a dict
            of such arrays, and give a row for each.
        workers: How many processes evaluate at a time, on each rank, or -1 for one on each core. By default a
            function runs in this process, and a program on every core.
        comm: An mpi4py communicator, all of whose ranks make this call. All evaluate, and all get the result.
        output: A folder for the journal, `evaluations.csv`, `best.json` and a report.
        resume: Whether to go on with the run in that folder, if it has one.
        overwrite: Whether to replace it.
        progress: Whether to draw a bar on standard error.
        callback: Gets a `Progress`. If it returns true, the run ends with the best point so far.
        **options: Such as `evaluations`, `seconds`, `target`, `seed`, or `population`, which is the size of
            a generation; see `atoll keys`.

    Raises:
        RuntimeError: If the first evaluations all fail.
        BaseException: Whatever `fun` raises, once the work so far is saved.

    >>> result = minimize(lambda x: (x[0] - 1) ** 2 + abs(x[1] + 2), [(-5, 5), (-5, 5)])
    >>> result.x.round(3).tolist()
    [1.0, -2.0]
    """
    space = Space(bounds, integrality)
    if output is None and (resume or overwrite):
        raise ValueError("resume and overwrite need an output folder")
    if resume and overwrite:
        raise ValueError("give resume or overwrite, not both")
    folder = None if output is None else path_of(output, "output")
    is_program = not callable(fun)
    options |= {
        "objectives": objectives,
        "parameters": space.parameters(x0, are_shown=is_program or folder is not None),
    }
    if is_program:
        if vectorized or args != ():
            raise TypeError("vectorized and args are for a function, not for a program")
        options |= {"command": _command_of(fun), "constraints": constraints}
    objective = Objective(fun, args, constraints, space, objectives, vectorized) if callable(fun) else None
    options["threads"] = _count_workers(options.get("threads") if workers is None else workers, is_program)
    errors: list[BaseException] = []

    with contextlib.ExitStack() as stack:
        ranks = None if comm is None else stack.enter_context(Ranks(comm))
        monitor = stack.enter_context(Monitor(progress and (ranks is None or ranks.rank == 0), callback))
        if objective and options["threads"] > 1:
            objective.evaluate = stack.enter_context(
                in_processes(objective.evaluate, options["threads"], errors)
            )
        try:
            fields = _core.minimise(
                objective,
                errors,
                vectorized,
                plain_options(options),
                folder,
                resume,
                overwrite,
                ranks,
                monitor,
            )
        except ValueError as refusal:
            raise ValueError(_in_python_words(str(refusal))) from None
        own = errors[0] if errors else None
        if (error := ranks.first_error(own) if ranks else own) is not None:
            raise error
    return _minimum_from(fields, space, objectives)


def _count_workers(workers: Any, is_program: bool) -> int | None:
    if workers is None:
        return None if is_program else 1
    if not isinstance(workers, int | np.integer) or (workers < 1 and workers != -1):
        raise ValueError(f"workers cannot be {workers!r}; give a number from 1, or -1 for one on each core")
    return len(os.sched_getaffinity(0)) if workers == -1 else int(workers)


def _command_of(words: Any) -> list[str]:
    if not isinstance(words, list | tuple) or not words:
        raise TypeError("fun must be a function, or a list of a program and its arguments")
    return [str(word) for word in words]


def _in_python_words(message: str) -> str:
    for flag, keyword in _PYTHON_WORDS.items():
        message = message.replace(flag, keyword)
    return message


def _minimum_from(fields: dict[str, Any], space: Space, objectives: int) -> Minimum:
    run = Run(**fields["run"])
    has_point = len(fields["values"]) > 0
    values = fields["values"] if has_point else np.full(objectives, np.inf)
    message = (
        f"stopped by {run.stopped_by}"
        if fields["feasible"]
        else "no point that was tried meets the constraints"
        if has_point
        else "no evaluation gave finite values"
    )
    return Minimum(
        x=space.point(fields["point"]) if has_point else None,
        fun=float(values[0]) if objectives == 1 else values[:objectives],
        success=fields["feasible"],
        message=message,
        nfev=run.evaluations,
        nit=run.generations,
        constraints=values[objectives:],
        failures=fields["failures"],
        front=fields["front_values"].reshape(-1, len(values))[:, :objectives],
        front_x=space.listed(fields["front_points"].reshape(-1, space.width)),
        run=run,
    )
