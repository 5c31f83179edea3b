"""How a call behaves in a Python program: threads, signals, callbacks and output."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import atoll

POINTS = np.random.default_rng(1).random((300, 2))
ENDLESS = {"converged": False, "generations": 4e9}


def test_nothing_is_printed_or_written_unless_asked_for(python):
    quiet = python("import atoll; atoll.solve_tsp([(0, 0), (1, 0), (0, 1), (2, 2)]); kept = atoll.Ranker()")
    assert (quiet.stdout, quiet.stderr, os.listdir()) == ("", "", [])


def test_the_bar_ends_full_on_a_line_of_its_own(capsys):
    atoll.solve_tsp(POINTS, crossover="order", generations=5, progress=True)
    drawn = capsys.readouterr().err
    assert drawn.endswith("\n") and "#] 100% generation 5" in drawn.split("\r")[-1]


def test_a_callback_stops_the_run_with_its_best_tour():
    seen = []
    tour = atoll.solve_tsp(POINTS, **ENDLESS, callback=lambda now: seen.append(now) or len(seen) == 3)
    assert tour.run.stopped_by == "cancelled" and len(seen) == 3
    assert tour.length <= seen[-1].best * (1 + 1e-9) and sorted(tour.order) == list(range(300))


def test_a_callbacks_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        atoll.solve_tsp(POINTS, **ENDLESS, callback=lambda now: 1 / 0)


@pytest.mark.parametrize(
    "call",
    [
        "atoll.solve_tsp(draw((300, 2)), converged=False, generations=4e9)",
        "atoll.solve_tsp_batch(draw((2000, 100, 2)), seeds=10000)",
        "atoll.Ranker(generations=4e9).fit(draw((900, 5)), draw(900), group=[30] * 30)",
    ],
)
def test_ctrl_c_raises_keyboard_interrupt(python, call):
    code = f"""
import os, signal, threading, atoll, numpy
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
draw = numpy.random.default_rng(1).random
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print("interrupted", atoll.solve_tsp([(0, 0), (0, 1)]).length)
"""
    assert python(code).stdout == "interrupted 2.0\n"


def test_four_calls_run_at_once_and_each_gets_its_own_tour():
    together = threading.Barrier(4, timeout=60)

    def solve(seed, callback=None):
        return atoll.solve_tsp(POINTS, seed=seed, generations=3, threads=2, callback=callback).order.tolist()

    def wait_at_the_start(now):
        if now.generation == 0:
            together.wait()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, range(4), [wait_at_the_start] * 4)) == list(map(solve, range(4)))


def test_the_interpreter_exits_while_a_daemon_thread_solves(python):
    code = """
import threading, atoll, numpy
begun = threading.Event()
points = numpy.random.rand(300, 2)
def solve():
    while True:
        atoll.solve_tsp(points, converged=False, generations=4e9, callback=lambda _: begun.set())
threading.Thread(target=solve, daemon=True).start()
begun.wait()
"""
    assert python(code).stderr == ""


def test_a_forked_child_can_solve_too(python):
    code = """
import multiprocessing, atoll, numpy
def solve(seed):
    return atoll.solve_tsp(numpy.random.default_rng(seed).random((200, 2)), threads=2, device="cpu").length
first = solve(1)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(solve, [1]) == [first])
"""
    assert python(code).stdout == "True\n"


def test_calls_keep_no_reference_to_their_arguments():
    def callback(now):
        return False

    before = sys.getrefcount(POINTS), sys.getrefcount(callback)
    atoll.solve_tsp(POINTS, generations=1, callback=callback)
    assert (sys.getrefcount(POINTS), sys.getrefcount(callback)) == before
