"""Stops from outside and failures while running: every rank agrees, and nothing is lost."""

import os
import signal

import pytest
from harness import MPIRUN, Run, members_of, only_error, ranks_of, saved_generation, signal_all, wait_until
from workloads import ENDLESS, STRATEGIES, workload, write_cities


@pytest.fixture
def command(atoll):
    return workload("order", atoll.folder)


def start_endless(atoll, command, *settings, **options):
    """Returns once the best tour so far is on disk."""
    job = atoll.start(*command, ENDLESS, "output=run", *settings, **options)
    wait_until((atoll.folder / "run/best.tour").exists, job)
    return job


def assert_resumable(atoll, command):
    saved = saved_generation(atoll.folder / "run")
    stop = f"stop.generations={saved + 2}"
    resumed = atoll.solve(*command, stop, "--resume", output="run")
    assert resumed["resumed_from"] == saved
    assert resumed.essence() == atoll.solve(*command, stop).essence()


def assert_interrupted(atoll, command, job, reason):
    run = Run(atoll.folder / "run", atoll.wait(job, status=75))
    assert run["stopped_by"] == reason and "--resume continues" in run.stderr
    assert run["generations"] == saved_generation(run.folder)
    assert float(atoll("length", command[1], "run/best.tour").stdout) == run["best"]
    assert_resumable(atoll, command)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_to_one_rank_stops_all_even_when_repeated(atoll, command, number):
    job = start_endless(atoll, command, ranks=3)
    signal_all(ranks_of(job)[-1:] * 2, number)
    assert_interrupted(atoll, command, job, "signal")


def test_mpirun_passes_on_sigusr1(atoll, command):
    job = start_endless(atoll, command, ranks=2)
    job.send_signal(signal.SIGUSR1)
    assert_interrupted(atoll, command, job, "signal")


def test_a_stop_file_stops_all_but_not_the_next_job(atoll, command):
    job = start_endless(atoll, command, ranks=2)
    (atoll.folder / "run/STOP").touch()
    assert_interrupted(atoll, command, job, "stop-file")


def test_a_stop_file_made_while_the_data_loads_counts(atoll, command):
    os.mkfifo(atoll.folder / "pipe")
    job = atoll.start(*command, "tsp.file=pipe", ENDLESS, "output=run")
    with open(atoll.folder / "pipe", "w") as pipe:
        (atoll.folder / "run/STOP").touch()
        pipe.write(command[1].read_text())
    assert Run(atoll.folder / "run", atoll.wait(job, status=75))["stopped_by"] == "stop-file"


def test_the_walltime_stops_all(atoll, command):
    job = atoll.start(*command, ENDLESS, "output=run", "stop.walltime=00:00:01", ranks=2)
    assert_interrupted(atoll, command, job, "walltime")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_walltime_of_nothing_still_leaves_an_answer_and_a_way_on(atoll, strategy):
    command = [*workload(strategy, atoll.folder), "stop.generations=3"]
    cut = atoll.solve(*command, "stop.walltime=0", output="run", status=75, ranks=2)
    assert cut.text("model.json" if command[0] == "rank" else "best.tour")
    assert atoll.solve(*command, "--resume", output="run").essence() == atoll.solve(*command).essence()


def test_a_closed_log_does_not_end_the_run(atoll, command):
    job = start_endless(atoll, command)
    job.stderr.close()
    job.send_signal(signal.SIGTERM)
    assert job.wait() == 75


def test_two_runs_cannot_share_a_folder_and_a_killed_one_frees_it(atoll, command):
    job = start_endless(atoll, command)
    for flag in ("--resume", "--overwrite"):
        assert "another run is using this folder" in atoll.refuse(*command, "output=run", flag)
    job.kill()
    atoll.wait(job, status=-signal.SIGKILL)
    assert float(atoll("length", command[1], "run/best.tour").stdout) > 0
    atoll.solve(*command, "stop.generations=1", "--resume", output="run")


def test_a_run_is_replaced_only_on_request_and_only_by_a_good_command(atoll, command):
    first = atoll.solve(*command, "stop.generations=5", output="run").essence()
    assert "add --resume or --overwrite" in atoll.refuse(*command, "output=run")
    assert "cannot open" in atoll.refuse("tsp", "absent.tsp", "output=run", "--overwrite")
    assert Run(atoll.folder / "run").essence() == first
    assert atoll.solve(*command, "stop.generations=1", "--overwrite", output="run")["generations"] == 1
    assert not (atoll.folder / "run/checkpoint.previous").exists()


def test_a_users_config_in_the_output_folder_is_not_replaced(atoll, command):
    text = 'problem = "tsp"  # mine\ntsp.file = "cities.tsp"\n'
    (atoll.folder / "config.toml").write_text(text)
    assert "the run would replace this file" in atoll.refuse("run", "config.toml", "output=.", "--overwrite")
    assert (atoll.folder / "config.toml").read_text() == text


def test_an_input_that_is_named_like_a_result_is_not_replaced(atoll):
    text = "x,y,note\n0,0,a\n1,0,b\n1,1,c\n"
    (atoll.folder / "route.csv").write_text(text)
    assert "the run would replace this file" in atoll.refuse("tsp", "route.csv", "output=.", "--overwrite")
    assert (atoll.folder / "route.csv").read_text() == text


def test_an_unwritable_folder_is_found_before_the_data_is_read(atoll):
    (atoll.folder / "closed").mkdir(mode=0o555)
    powerless = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    for output in ("closed", "closed/run"):
        message = atoll.refuse("tsp", "absent.tsp", f"output={output}", launcher=powerless)
        assert "cannot write to this folder (Permission denied)" in message


def test_a_full_disk_ends_all_ranks_and_spares_the_checkpoint(atoll, command):
    atoll.solve(*command, "stop.generations=3", output="run")
    (atoll.folder / "run/checkpoint.part").symlink_to("/dev/full")
    message = atoll.refuse(
        *command, ENDLESS, "checkpoint.seconds=0", "output=run", "--resume", ranks=3, status=1
    )
    assert message == "cannot write run/checkpoint: No space left on device"
    assert saved_generation(atoll.folder / "run") == 3
    assert_resumable(atoll, command)


def test_a_file_size_limit_gives_a_message_not_a_signal(atoll, command):
    limited = ["prlimit", "--fsize=20000"]
    message = atoll.refuse(*command, "stop.generations=1", "output=run", launcher=limited, status=1)
    assert message == "cannot write run/checkpoint: File too large"
    assert (atoll.folder / "run/best.tour").exists() and not (atoll.folder / "run/checkpoint.part").exists()


def test_a_file_that_is_missing_or_different_on_one_rank_is_named(atoll):
    for rank in "01":
        (atoll.folder / rank).mkdir()
    write_cities(atoll.folder / "0/a.tsp", 50)
    apart = [*MPIRUN, "-np", 2, "sh", "-c", 'cd "${PMI_RANK:-$PMIX_RANK}" && exec "$@"', "sh"]
    message = atoll.refuse("tsp", "a.tsp", launcher=apart)
    assert "a.tsp: cannot open it" in message and "(on rank 1, host " in message
    write_cities(atoll.folder / "1/a.tsp", 50, seed=2)
    assert "the ranks read different data in tsp.file" in atoll.refuse("tsp", "a.tsp", launcher=apart)


def test_a_dead_rank_ends_the_job_and_spares_the_checkpoint(atoll, command):
    job = start_endless(atoll, command, "checkpoint.seconds=0", ranks=3)
    wait_until(lambda: saved_generation(atoll.folder / "run"), job)
    signal_all(ranks_of(job)[-1:], signal.SIGKILL)
    ended = atoll.wait(job, status=128 + signal.SIGKILL if atoll.has_open_mpi() else signal.SIGKILL)
    assert "signal 9" in ended.stdout + ended.stderr
    wait_until(lambda: not members_of(job))
    assert_resumable(atoll, command)


def test_a_population_beyond_the_memory_is_refused_at_once(atoll):
    cities = write_cities(atoll.folder / "a.tsp", 50_000)
    failed = atoll("tsp", cities, "ga.crossover=order", "ga.population=2e8", "device=cpu", status=2)
    assert "lower ga.population" in only_error(failed)
