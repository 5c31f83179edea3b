"""What ends a run, and what the clock and Ctrl-C may cut short outside the search."""

import os
import signal
import time

import pytest
from harness import BUILD, Atoll, Run
from workloads import workload, write_cities, write_queries

PROBLEMS = ["order", "rank"]


@pytest.mark.parametrize("flags", [[], ["--check"]])
@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_run_that_nothing_would_end_is_refused(atoll, problem, flags):
    message = atoll.refuse(*workload(problem, atoll.folder), "stop.converged=false", *flags)
    assert "stop.converged" in message and "nothing else would end the run" in message


@pytest.mark.parametrize("choose", ["train", "valid"])
def test_ranking_goes_on_past_convergence_on_request(atoll, choose):
    command = ["rank", write_queries(atoll.folder / "train.txt"), "device=cpu", "ga.population=16"]
    command += [f"rank.choose={choose}", "stop.target=2"]
    first = atoll.solve(*command, output="run")
    assert first["stopped_by"] in ("stall", "converged")
    later = first["generations"] + 150
    settings = ["stop.converged=false", f"stop.generations={later}"]
    assert atoll.solve(*command, *settings, "--resume", output="run")["generations"] == later
    cut = atoll.solve(*command, "stop.converged=false", "stop.walltime=0", status=75)
    assert "stall" not in cut.text("config.toml") and "patience" not in cut.text("config.toml")


def test_a_custom_problem_gets_no_default_stall_without_convergence(tmp_path):
    program = Atoll(tmp_path, BUILD / "rastrigin")
    command = ["solve", "device=cpu", "stop.walltime=0"]
    assert "stall" in program.solve(*command, status=75).text("config.toml")
    assert "stall" not in program.solve(*command, "stop.converged=false", status=75).text("config.toml")


@pytest.mark.parametrize("ranks", [None, 2])
def test_baselines_end_with_the_budget_and_a_resume_fits_them_in_full(atoll, ranks):
    train = write_queries(atoll.folder / "train.txt", queries=1500, features=5)
    command = ["rank", train, "device=cpu", "ga.population=16", "islands.count=2", "stop.generations=2"]
    cut = atoll.solve(*command, "stop.seconds=0", output="run", ranks=ranks)
    assert "so they are rough" in cut.stderr and cut["stopped_by"] == "seconds"
    assert cut["metrics"]["valid"]["ndcg@10"] >= cut["baselines"]["best_feature"]["valid"]["ndcg@10"]
    assert not (cut.folder / "checkpoint").exists()
    whole = atoll.solve(*command)
    assert "rough" not in whole.stderr
    assert atoll.solve(*command, "--resume", output="run").essence() == whole.essence()


@pytest.mark.parametrize("problem, key", [("order", "tsp.file"), ("rank", "rank.train")])
def test_ctrl_c_ends_a_load_that_never_would_and_changes_nothing(atoll, problem, key):
    command = [*workload(problem, atoll.folder), "stop.generations=1"]
    earlier = atoll.solve(*command, output="run").essence()
    os.mkfifo(atoll.folder / "pipe")
    job = atoll.start(*command, f"{key}=pipe", "output=run", "--overwrite")
    with open(atoll.folder / "pipe", "w"):
        job.send_signal(signal.SIGINT)
        assert "before the search began" in atoll.wait(job, status=75).stderr
    assert Run(atoll.folder / "run").essence() == earlier


def test_ctrl_c_keeps_the_tour_of_a_long_route_and_a_resume_writes_the_rest(atoll):
    cities = write_cities(atoll.folder / "cities.tsp", 100_000)
    command = ["tsp", cities, "device=cpu", "ga.crossover=order", "ga.population=2", "stop.generations=1"]
    whole = atoll.solve(*command, output="run")
    route = whole.text("route.csv")
    os.mkfifo(whole.folder / "route.csv.part")  # holds up the writing
    job = atoll.start(*command, "output=run", "--resume")
    with open(whole.folder / "route.csv.part") as pipe:
        job.send_signal(signal.SIGINT)
        time.sleep(2)  # past the grace period
        assert len(pipe.read()) < len(route)
    cut = Run(whole.folder, atoll.wait(job, status=75))
    assert "Ctrl-C left no time" in cut.stderr and not list(cut.folder.glob("route.*"))
    assert float(atoll("length", cities, "run/best.tour").stdout) == whole["best"]
    assert atoll.solve(*command, "--resume", output="run").text("route.csv") == route
