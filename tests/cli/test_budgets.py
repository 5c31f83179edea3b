"""What ends a run, and what the clock and Ctrl-C may cut short outside the search."""

import pytest
from harness import BUILD, Atoll
from workloads import workload, write_queries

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
