"""atoll.minimize."""

import contextlib
import csv
import json
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint

import atoll

SQUARE = [(-2, 2), (-2, 2)]
SPACE = {
    "model.rate": atoll.Real(1e-6, 1, log=True),
    "layers": atoll.Integer(1, 9),
    "kind": atoll.Choice([abs, None, (1, 2)]),
}


def banana(x):
    return 100 * (x[..., 1] - x[..., 0] ** 2) ** 2 + (1 - x[..., 0]) ** 2


def tuning(point):
    return (np.log10(point["model.rate"]) + 4) ** 2 + (point["layers"] - 7) ** 2 + (point["kind"] is not None)


def course(result):
    return str(result.x), result.fun, result.nfev, result.nit


def test_the_result_has_scipys_names_and_the_function_runs_on_the_callers_thread():
    threads = set()
    result = atoll.minimize(
        lambda x, shift: threads.add(threading.get_ident()) or banana(x) + shift,
        SQUARE,
        args=(3,),
        evaluations=3000,
    )
    assert result.x == pytest.approx([1, 1], abs=1e-4) and result.fun == banana(result.x) + 3
    assert (result.success, result.nfev, threads) == (True, 3000, {threading.get_ident()})


def test_a_named_space_gives_pythons_own_values():
    result = atoll.minimize(tuning, SPACE, evaluations=1500)
    assert result.x == {"model.rate": pytest.approx(1e-4, rel=1e-3), "layers": 7, "kind": None}
    assert type(result.x["layers"]) is int and type(result.x["model.rate"]) is float


def test_a_permutation_is_an_array_of_indices():
    wanted = np.random.default_rng(1).permutation(12)
    result = atoll.minimize(lambda order: np.abs(wanted[order] - np.arange(12)).sum(), atoll.Permutation(12))
    assert result.fun == 0 and wanted[result.x].tolist() == list(range(12))


@pytest.mark.parametrize(
    "space, x0",
    [
        (SQUARE, [0.1, 2]),
        (SPACE, {"model.rate": 0.3, "layers": 2, "kind": (1, 2)}),
        (atoll.Permutation(4), [3, 0, 2, 1]),
    ],
)
def test_the_start_is_tried_first(space, x0):
    seen = []
    atoll.minimize(lambda x: seen.append(x) or 0, space, x0=x0, evaluations=3)
    assert (seen[0] if isinstance(x0, dict) else seen[0].tolist()) == x0


def test_workers_and_vectors_change_nothing():
    sizes = []
    alone = course(atoll.minimize(lambda x: banana(x[None])[0], SQUARE, evaluations=400))
    assert course(atoll.minimize(lambda x: banana(x[None])[0], SQUARE, evaluations=400, workers=3)) == alone
    together = atoll.minimize(
        lambda x: sizes.append(len(x)) or banana(x), SQUARE, evaluations=400, vectorized=True
    )
    assert course(together) == alone and len(sizes) == together.nit + 1


def test_a_vectorised_function_gets_columns_by_name():
    space = {"x": (0, 1), "kind": atoll.Choice(["a", "b"]), "order": atoll.Permutation(3)}
    result = atoll.minimize(
        lambda p: p["x"] + (p["kind"] == "a") + p["order"] @ [0, 1, 2], space, vectorized=True
    )
    assert (result.x["x"], result.x["kind"], result.x["order"].tolist()) == (0, "b", [2, 1, 0])


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(
    "constraint",
    [
        lambda x: 1 - x.sum(axis=-1),
        [lambda x: (1 - x.sum(axis=-1), x[..., 0] - 5)],
        {"type": "ineq", "fun": lambda x: x.sum(axis=-1) - 1},
        LinearConstraint([[1, 1]], 1, 3),
        NonlinearConstraint(lambda x: x.sum(axis=-1), 1, np.inf),
    ],
)
def test_each_form_of_constraint_keeps_its_meaning(constraint, vectorized):
    result = atoll.minimize(
        lambda x: (x**2).sum(axis=-1), Bounds([-2, -2], 2), constraints=constraint, vectorized=vectorized
    )
    assert result.success and result.x.sum() >= 1 and result.fun == pytest.approx(0.5, abs=1e-6)


def test_an_impossible_constraint_is_no_success():
    result = atoll.minimize(banana, SQUARE, constraints=lambda x: 3 - x[0], evaluations=300, output="run")
    assert not result.success and "constraints" in result.message and result.constraints == pytest.approx([1])


def test_a_function_may_change_its_argument():
    def careless(x):
        x -= 1
        return x @ x

    assert atoll.minimize(careless, SQUARE, constraints=lambda x: x[0] - 0.5).x == pytest.approx(
        [0.5, 1], abs=1e-4
    )


def test_a_front_has_a_row_for_each_point():
    result = atoll.minimize(
        lambda p: (p["x"], 1 - p["x"] ** 2 + p["n"]), {"x": (0, 1), "n": atoll.Integer(0, 5)}, objectives=2
    )
    assert len(result.front) > 100 and {point["n"] for point in result.front_x} == {0}
    assert result.front.tolist() == [[point["x"], 1 - point["x"] ** 2] for point in result.front_x]
    assert result.fun.tolist() in result.front.tolist()


class Diverged(Exception):
    def __init__(self, where, step):
        super().__init__(f"{where} {step}")


@pytest.mark.parametrize(
    "workers, error", [(1, Diverged("at", 7)), (2, Diverged("at", 7)), (1, KeyboardInterrupt())]
)
def test_an_exception_comes_back_as_itself_with_the_work_saved(workers, error, command):
    def breaks(point):
        with open("calls", "a") as calls:
            calls.write("x")
        if Path("calls").stat().st_size >= 100:
            raise error
        return tuning(point)

    with pytest.raises(type(error)) as raised:
        atoll.minimize(breaks, SPACE, evaluations=300, output="run", workers=workers)
    assert raised.value is error if workers == 1 else raised.value.args == error.args
    saved = len(list(csv.DictReader(Path("run/evaluations.csv").read_text().splitlines())))
    assert saved == 99 if workers == 1 else 97 <= saved <= 99

    calls = []
    resumed = atoll.minimize(
        lambda p: calls.append(p) or tuning(p), SPACE, evaluations=300, output="run", resume=True
    )
    assert len(calls) == 300 - saved and course(resumed) == course(
        atoll.minimize(tuning, SPACE, evaluations=300)
    )
    assert json.loads(Path("run/best.json").read_text())["objectives"] == [resumed.fun]
    command("report", "run")


def test_a_folder_is_not_replaced_or_resumed_with_another_space():
    atoll.minimize(banana, SQUARE, evaluations=20, output="run")
    with pytest.raises(ValueError, match="resume=True or overwrite=True"):
        atoll.minimize(banana, SQUARE, output="run")
    with pytest.raises(ValueError, match="restore that"):
        atoll.minimize(banana, [(-3, 3)] * 2, output="run", resume=True)
    assert atoll.minimize(banana, [(-3, 3)] * 2, evaluations=9, output="run", overwrite=True).nfev == 9


def is_running(pid_file):
    with contextlib.suppress(OSError):
        return Path("/proc", pid_file.stem, "cmdline").read_bytes().startswith(b"sleep")


@pytest.fixture
def ctrl_c():
    """A shell's background jobs ignore it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_ends_busy_workers_and_their_children(ctrl_c):
    def stuck(_):
        Path(f"{subprocess.Popen(['sleep', '100']).pid}.pid").touch()
        if len(list(Path().glob("*.pid"))) == 2:
            os.kill(os.getppid(), signal.SIGINT)
        signal.pause()

    with pytest.raises(KeyboardInterrupt):
        atoll.minimize(stuck, SQUARE, workers=2)
    deadline = time.monotonic() + 30
    while any(map(is_running, Path().glob("*.pid"))):
        assert time.monotonic() < deadline


def test_a_callback_ends_the_run():
    result = atoll.minimize(banana, SQUARE, callback=lambda progress: progress.generation == 3)
    assert (result.nit, result.run.stopped_by) == (3, "cancelled")


def test_a_program_is_an_objective():
    command = ["awk", "BEGIN { print ({x} - 1) ^ 2 + ({n} - 2) ^ 2 }"]
    result = atoll.minimize(command, {"x": (0, 3), "n": atoll.Integer(0, 5)}, evaluations=300, device="cpu")
    assert result.x == {"x": pytest.approx(1, abs=0.02), "n": 2}


@pytest.mark.parametrize(
    "error, words, fun, bounds, options",
    [
        (TypeError, "must give real numbers", lambda x: None, SQUARE, {}),
        (TypeError, "at most 0", banana, SQUARE, {"constraints": lambda x: x[0] < 1}),
        (ValueError, "objectives is 1", lambda x: x, SQUARE, {}),
        (ValueError, "a row for each", lambda x: x.sum(), SQUARE, {"vectorized": True}),
        (ValueError, "equality", banana, SQUARE, {"constraints": {"type": "eq", "fun": sum}}),
        (RuntimeError, "it gave nan", lambda x: np.nan, SQUARE, {}),
        (TypeError, "finite bounds", banana, [(0, None)], {}),
        (ValueError, "x0.max", banana, [(0, np.inf)], {}),
        (ValueError, "above max", banana, [(1, 0)], {}),
        (ValueError, "not from min to max", banana, SQUARE, {"x0": [0, 3]}),
        (TypeError, "a Real, Integer, Choice", banana, {"kind": ["a", "b"]}, {}),
        (TypeError, "'evaluations'", banana, SQUARE, {"maxfev": 9}),
        (ValueError, "only a program", banana, SQUARE, {"timeout": 9}),
    ],
)
def test_a_mistake_is_named(error, words, fun, bounds, options):
    with pytest.raises(error, match=words):
        atoll.minimize(fun, bounds, **options)


ON_RANKS = """
import time
from mpi4py import MPI
import atoll
world, calls = MPI.COMM_WORLD, []
def f(x):
    calls.append(time.sleep(0.002))
    return abs(x[0] - 1) + abs(x[1])
result = atoll.minimize(f, [(-2, 2)] * 2, evaluations=200, comm=world, output="run")
counts = world.allgather(len(calls))
assert sum(counts) == 200 and min(counts) > 0
assert result.fun == atoll.minimize(f, [(-2, 2)] * 2, evaluations=200).fun
try:
    atoll.minimize(lambda x: f(x) if world.rank != 2 else {}["key"], [(-2, 2)] * 2, comm=world)
except KeyError:
    print(end="raised;")
"""


def test_the_ranks_of_a_communicator_share_the_work_the_result_and_an_exception(mpirun):
    assert mpirun(3, "-c", ON_RANKS) == "raised;" * 3


def test_a_vectorised_scipy_constraint_may_give_columns():
    constraint = NonlinearConstraint(lambda x: (x[:, 0], x[:, 1]), -np.inf, [0, -1])
    result = atoll.minimize(
        lambda x: ((x - 1) ** 2).sum(axis=1), SQUARE, constraints=constraint, vectorized=True
    )
    assert result.x == pytest.approx([0, -1], abs=1e-4)


def test_args_that_are_no_tuple_are_one_argument():
    result = atoll.minimize(lambda x, centre, _=0: ((x - centre) ** 2).sum(), SQUARE, args=np.array([1, -1]))
    assert result.x == pytest.approx([1, -1])


def test_a_lone_nan_fails_a_point_of_several_values():
    result = atoll.minimize(
        lambda x: np.nan if x[0] > 1 else (x[0], 10**30 - x[0] * 1e30), SQUARE, objectives=2
    )
    assert result.failures > 0 and result.front[:, 0].max() == pytest.approx(1, abs=0.01)


def test_a_small_valid_region_does_not_end_the_run():
    for seed in range(10):
        assert atoll.minimize(
            lambda x: x[1] if x[0] > 0.8 else np.nan, SQUARE, evaluations=50, seed=seed
        ).success


def test_a_good_start_is_refined():
    result = atoll.minimize(lambda x: ((x - 1) ** 2).sum(), [(-100, 100)] * 8, x0=[1.01] * 8, evaluations=300)
    assert result.fun < 1e-6


def test_a_short_permutation_does_not_slow_the_numbers():
    turn = np.linalg.qr(np.random.default_rng(1).random((6, 6)))[0] * np.logspace(0, 2, 6)
    space = {f"x{index}": (-5, 5) for index in range(6)} | {"order": atoll.Permutation(3)}
    result = atoll.minimize(
        lambda p: (((np.array([*p.values()][:6]) - 1) @ turn) ** 2).sum() + p["order"] @ [0, 1, 2], space
    )
    assert result.fun == pytest.approx(1, abs=1e-6)


class Metal:
    def __init__(self, stiffness):
        self.stiffness = stiffness


def test_a_resume_tells_choices_apart():
    def call(*values):
        return atoll.minimize(lambda p: 0, {"c": atoll.Choice(values)}, output="run", resume=True)

    call(Metal(210), Metal(70))
    call(Metal(210), Metal(70))
    with pytest.raises(ValueError, match="restore that"):
        call(Metal(70), Metal(210))
    with pytest.raises(ValueError, match="same text"):
        call(lambda: 1, lambda: 2)
