"""The job scripts and scripts/submit.sh, against mock schedulers."""

import signal
import time

import pytest
from harness import (
    BUILD,
    Run,
    members_of,
    only_error,
    ranks_of,
    saved_generation,
    signal_all,
    wait_until,
)
from mock_scheduler import CONFIG, SCRIPTS, SUBMIT, MockScheduler


def run_folder(checkout):
    return checkout / "runs/my job, 2"


def start_chain(atoll, checkout, dialect="openpbs", walltime="00:10:00"):
    """Returns the scheduler and the first job's process, once that has saved some progress."""
    scheduler = MockScheduler(atoll, dialect, walltime)
    process = scheduler.start(scheduler.submit(checkout, SCRIPTS[dialect], CONFIG=CONFIG, CHAIN="1"))
    wait_until(lambda: saved_generation(run_folder(checkout)), process)
    return scheduler, process


def finish_after_next_generation(checkout):
    stop = saved_generation(run_folder(checkout)) + 1
    (checkout / CONFIG).write_text((checkout / CONFIG).read_text().replace("4e9", str(stop)))
    return stop


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_each_script_runs_the_classic_tour_config(atoll, checkout, dialect):
    scheduler = MockScheduler(atoll, dialect)
    scheduler.run(scheduler.submit(checkout, SCRIPTS[dialect]))
    run = Run(checkout / "runs/tsp-classic")
    assert (run["problem"], run["ranks"]) == ("tsp", 1) and run["generations"] > 0
    assert run["threads"] == 1 or run["device"] == "gpu"
    assert len(scheduler.jobs()) == 1


def test_a_pbs_script_runs_the_accuracy_config(atoll, checkout):
    scheduler = MockScheduler(atoll, "openpbs")
    scheduler.run(scheduler.submit(checkout, SCRIPTS["openpbs"], CONFIG="configs/rank-accuracy.toml"))
    assert 0 < Run(checkout / "runs/rank-accuracy")["best"] <= 1


def test_a_pbs_script_routes_a_fleet(atoll, checkout):
    scheduler = MockScheduler(atoll, "openpbs")
    scheduler.run(scheduler.submit(checkout, SCRIPTS["openpbs"], CONFIG="configs/vrp.toml"))
    run = Run(checkout / "runs/vrp")
    cost = atoll("cost", checkout / "configs/samples/deliveries150.vrp", run.folder / "best.sol").stdout
    assert float(cost) == run["best"]


def test_a_pbs_script_runs_a_batch(atoll, checkout):
    scheduler = MockScheduler(atoll, "openpbs")
    scheduler.run(scheduler.submit(checkout, SCRIPTS["openpbs"], CONFIG="configs/batch.toml"))
    assert Run(checkout / "runs/batch")["solved"] == 50


@pytest.mark.parametrize("dialect, flag", [("openpbs", "-J"), ("torque", "-t"), ("slurm", "--array=3-4")])
def test_a_sweep_gives_each_seed_a_folder(atoll, checkout, dialect, flag):
    scheduler = MockScheduler(atoll, dialect)
    options = ["--scheduler", dialect, "--gpus=0", "--seeds", "3-4", "stop.generations=5", "tsp.start=7"]
    scheduler.shell(checkout, SUBMIT, CONFIG, *options, ATOLL_BUILD_DIR=str(BUILD))
    (job,) = scheduler.jobs()
    assert flag in job.arguments
    for seed in (3, 4):
        scheduler.run(job, index=seed)
        run = Run(run_folder(checkout) / f"seed-{seed}")
        assert (run["seed"], run["generations"], run.rows("route.csv")[0]["city"]) == (seed, 5, "7")


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_a_chain_crosses_a_walltime_and_ends_with_the_run(atoll, checkout, dialect):
    scheduler, process = start_chain(atoll, checkout, dialect, walltime="00:00:03")
    ended = atoll.wait(process, status=75)
    assert (
        Run(run_folder(checkout))["stopped_by"] == "walltime" and "abort" not in ended.stderr + ended.stdout
    )
    _, second = scheduler.jobs()
    assert any(word.endswith("afterany:1") for word in second.arguments) and not second.deleted

    stop = finish_after_next_generation(checkout)
    assert "the run has finished" in scheduler.run(second).stderr
    assert Run(run_folder(checkout))["resumed_from"] == stop - 1
    assert scheduler.jobs()[2].deleted


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_chain_outlives_a_job_that_overruns_and_is_killed(atoll, checkout, number):
    scheduler, process = start_chain(atoll, checkout, walltime="00:00:04")
    signal_all(ranks_of(process), signal.SIGSTOP)
    time.sleep(4 if number == signal.SIGTERM else 0)
    members = members_of(process)
    signal_all(members, number)
    signal_all(members, signal.SIGCONT)
    assert atoll.wait(process, status=None).returncode != 0
    wait_until(lambda: not members_of(process))
    second = scheduler.jobs()[1]
    assert not second.deleted
    stop = finish_after_next_generation(checkout)
    scheduler.run(second)
    assert Run(run_folder(checkout))["resumed_from"] == stop - 1


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_a_chain_ends_when_its_job_is_deleted(atoll, checkout, dialect):
    scheduler, process = start_chain(atoll, checkout, dialect)
    signal_all(members_of(process), signal.SIGTERM)
    assert "the job was deleted" in atoll.wait(process, status=75).stderr
    assert scheduler.jobs()[1].deleted and Run(run_folder(checkout))["stopped_by"] == "signal"


def test_a_deleted_job_has_as_long_to_save_as_the_scheduler_allows(atoll, checkout):
    _, process = start_chain(atoll, checkout)
    ranks = ranks_of(process)
    signal_all(ranks, signal.SIGSTOP)
    signal_all(members_of(process), signal.SIGTERM)
    time.sleep(2.5)  # an mpirun that saw the signal would have ended them by now
    assert ranks_of(process) == ranks
    signal_all(ranks, signal.SIGCONT)
    atoll.wait(process, status=75)


def test_the_log_says_when_a_rank_was_killed(atoll, checkout):
    _, process = start_chain(atoll, checkout)
    signal_all(ranks_of(process), signal.SIGKILL)
    ended = atoll.wait(process, status=None)
    assert "signal 9" in ended.stderr + ended.stdout and "the run ended with status" in ended.stderr


def test_a_signal_to_the_script_alone_reaches_the_run(atoll, checkout):
    _, process = start_chain(atoll, checkout)
    process.terminate()
    atoll.wait(process, status=75)
    assert Run(run_folder(checkout))["stopped_by"] == "signal"


def test_a_chain_ends_on_a_stop_file_whether_running_or_waiting(atoll, checkout):
    scheduler, process = start_chain(atoll, checkout)
    (run_folder(checkout) / "STOP").touch()
    assert "there is a STOP file" in atoll.wait(process, status=75).stderr
    second = scheduler.jobs()[1]
    assert second.deleted
    assert "STOP exists" in scheduler.run(second, status=75).stderr
    assert len(scheduler.jobs()) == 2


def test_a_job_whose_successor_is_refused_says_so_and_runs(atoll, checkout):
    scheduler = MockScheduler(atoll, "torque")
    job = scheduler.submit(checkout, SCRIPTS["torque"], CHAIN="1")
    (scheduler.bin / "qsub").write_text("#!/bin/sh\necho Bad UID for job execution >&2\nexit 1\n")
    log = scheduler.run(job).stderr
    assert "could not queue the next job; submit again to carry on. Bad UID" in log and "flatuid" in log


def test_a_chain_ends_on_an_error(atoll, checkout):
    (checkout / "cities.tsp").unlink()
    scheduler = MockScheduler(atoll, "torque")
    ended = scheduler.run(scheduler.submit(checkout, SCRIPTS["torque"], CONFIG=CONFIG, CHAIN="1"), status=2)
    assert "cannot open" in only_error(ended) and scheduler.jobs()[1].deleted


def test_a_chain_ends_when_a_job_stops_without_progress(atoll, checkout):
    scheduler = MockScheduler(atoll, "openpbs", walltime="00:00:00")
    scheduler.run(scheduler.submit(checkout, SCRIPTS["openpbs"], CONFIG=CONFIG, CHAIN="1"), status=75)
    assert "saved no progress" in scheduler.run(scheduler.jobs()[1], status=75).stderr
    assert [job.deleted for job in scheduler.jobs()] == [False, False, True]


def test_a_chain_ends_when_a_job_was_killed_without_progress(atoll, checkout):
    (checkout / CONFIG).write_text((checkout / CONFIG).read_text().replace("0.05", "1000"))
    scheduler = MockScheduler(atoll, "openpbs")
    process = scheduler.start(scheduler.submit(checkout, SCRIPTS["openpbs"], CONFIG=CONFIG, CHAIN="1"))
    wait_until((run_folder(checkout) / "best.tour").exists, process)
    signal_all(members_of(process), signal.SIGKILL)
    assert "saved no progress" in scheduler.run(scheduler.jobs()[1], status=1).stderr
    assert len(scheduler.jobs()) == 2
