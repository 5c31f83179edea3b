"""`atoll bound` and tsp.bound."""

import os
import random
import re
import signal
import subprocess

import pytest
from harness import CONFIGS, PATIENCE, Run, ranks_of, signal_all, wait_until

TOWNS = CONFIGS / "samples/towns400.tsp"
BRIEF = ["device=cpu", "ga.population=24", "stop.generations=10"]


def write_rows(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def test_a_run_states_its_gap_rounded_up(atoll):
    run = atoll.solve("tsp", TOWNS, *BRIEF, "tsp.bound=true")
    assert atoll("bound", TOWNS).stdout == f"{run['lower_bound']}\n"
    assert run.stdout == f"{run['best']}\n"
    assert run["gap"] == run["best"] / run["lower_bound"] - 1
    claim = re.search(r"at most ([\d.]+)% above the optimum", run.stderr)
    assert run["gap"] <= float(claim[1]) / 100 <= 1.1 * run["gap"]
    assert claim[0] in run.text("report.html")


def test_a_bound_is_computed_only_on_request_and_may_be_added_on_resuming(atoll):
    plain = atoll.solve("tsp", TOWNS, *BRIEF, output="run")
    assert not {"lower_bound", "gap"} & plain.result.keys()
    essence = plain.essence()
    resumed = atoll.solve("tsp", TOWNS, *BRIEF, "tsp.bound=true", "--resume", output="run")
    assert resumed["lower_bound"] < resumed["best"] and resumed.essence() == essence


def test_a_tour_that_meets_its_bound_is_proved_optimal(atoll):
    parabola = write_rows(atoll.folder / "parabola.csv", [(x / 3, x * x / 70) for x in range(30)])
    run = atoll.solve("tsp", parabola, "device=cpu", "tsp.bound=true")
    assert run["gap"] == 0
    assert "proved optimal" in run.stderr and "proved optimal" in run.text("report.html")
    assert run["best"] * (1 - 1e-8) < float(atoll("bound", parabola).stdout) <= run["lower_bound"]


@pytest.mark.parametrize("route", [[], ["tsp.route=open"], ["tsp.route=open", "tsp.start=3", "tsp.end=9"]])
def test_the_bound_follows_the_route_through_one_way_distances(atoll, route):
    draw = random.Random(1).randrange
    rows = [[0 if a == b else draw(100, 1000) for b in range(40)] for a in range(40)]
    matrix = write_rows(atoll.folder / "matrix.csv", rows)
    best = atoll.solve("tsp", matrix, "device=cpu", *route)["best"]
    assert 0.985 * best < int(atoll("bound", matrix, *route).stdout) <= best


def test_ranks_find_the_same_bound_and_print_it_once(atoll):
    alone = atoll("bound", TOWNS).stdout
    assert atoll("bound", TOWNS, ranks=2).stdout == alone
    assert atoll.solve("tsp", TOWNS, *BRIEF, "tsp.bound=true", ranks=3)["lower_bound"] == int(alone)


def test_without_time_the_bound_is_weaker(atoll):
    assert 0 <= int(atoll("bound", TOWNS, "stop.seconds=0").stdout) < int(atoll("bound", TOWNS).stdout)


def test_a_signal_leaves_a_weaker_bound(atoll):
    os.mkfifo(atoll.folder / "pipe")
    job = atoll.start("bound", "pipe")
    with open(atoll.folder / "pipe", "w") as pipe:
        job.send_signal(signal.SIGTERM)  # SIGINT would also set a deadline
        pipe.write(TOWNS.read_text())
    assert 0 <= int(atoll.wait(job, status=75).stdout) < int(atoll("bound", TOWNS).stdout)


def test_a_stop_file_cuts_the_bound_short(atoll):
    os.mkfifo(atoll.folder / "pipe")
    job = atoll.start("tsp", "pipe", *BRIEF, "tsp.bound=true", "output=run")
    with open(atoll.folder / "pipe", "w") as pipe:
        (atoll.folder / "run/STOP").touch()
        pipe.write(TOWNS.read_text())
    run = Run(atoll.folder / "run", atoll.wait(job, status=75))
    assert run["stopped_by"] == "stop-file" and run["lower_bound"] < int(atoll("bound", TOWNS).stdout)


def test_a_signal_to_any_rank_cuts_the_bound_short(atoll):
    arguments = ["tsp", "-", *BRIEF, "tsp.bound=true", "output=run"]
    job = atoll.start(*arguments, ranks=2, stdin=subprocess.PIPE)
    wait_until(lambda: job.stderr.readline().startswith("atoll: using"), job)
    signal_all(ranks_of(job)[-1:], signal.SIGINT)
    job.communicate(TOWNS.read_text(), timeout=PATIENCE)
    run = Run(atoll.folder / "run")
    assert run["stopped_by"] == "signal" and run["lower_bound"] < int(atoll("bound", TOWNS).stdout)


def test_bad_input_is_refused(atoll):
    assert "absent.tsp" in atoll.refuse("bound", "absent.tsp")
    assert "tsp.route=open" in atoll.refuse("bound", TOWNS, "tsp.end=2")
    assert "no such city" in atoll.refuse("bound", TOWNS, "tsp.start=401")
    assert "rank.model" in atoll.refuse("bound", TOWNS, "rank.model=linear")
    batch = CONFIGS / "samples/uniform40x50.txt"
    assert "a batch computes no bounds" in atoll.refuse("batch", batch, "tsp.bound=true")
