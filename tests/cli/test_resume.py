"""Runs that are killed, extended or moved end exactly as the unbroken run does."""

import random
import shutil
import signal
import time
from pathlib import Path

import pytest
from harness import ROOT, members_of, ranks_of, saved_generation, signal_all, wait_until
from workloads import ENDLESS, STRATEGIES, workload, write_cities, write_queries

KILLS = 20


def is_frozen(member):
    return Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split()[0] == "T"


def freeze_in_a_write(job, draft):
    """Stops the ranks at a moment when a checkpoint is partly written."""
    ranks = ranks_of(job)
    while True:
        wait_until(draft.exists, job, pause=0)
        signal_all(ranks, signal.SIGSTOP)
        wait_until(lambda: all(is_frozen(rank) for rank in ranks), job, pause=0)
        if draft.exists():
            return
        signal_all(ranks, signal.SIGCONT)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_twenty_kills_on_changing_ranks_change_nothing(atoll, strategy):
    command = workload(strategy, atoll.folder)
    folder = atoll.folder / "killed"
    chance = random.Random(strategy)
    launchers = 1 if atoll.has_open_mpi() else 2  # MPICH adds a proxy
    saved, ranks = None, 0
    for kill in range(KILLS):
        ranks = chance.choice([count for count in (1, 2, 3, 4) if count != ranks])
        job = atoll.start(*command, ENDLESS, "checkpoint.seconds=0", "output=killed", "--resume", ranks=ranks)
        wait_until(lambda before=saved: (saved_generation(folder) or 0) > (before or 0), job, pause=0.001)
        victims = members_of(job)
        if kill % 2:
            freeze_in_a_write(job, folder / "checkpoint.part")
        else:
            time.sleep(chance.uniform(0, 0.02))
        signal_all(victims, signal.SIGKILL)
        log = atoll.wait(job, status=-signal.SIGKILL).stderr
        wait_until(lambda job=job: not members_of(job))

        assert len(victims) == ranks + launchers and not (folder / "result.json").exists(), (
            "the run was not live"
        )
        assert f"resuming from generation {saved}\n" in log if saved else "resuming" not in log
        saved = saved_generation(folder)

    stop = f"stop.generations={saved + 4}"
    resumed = atoll.solve(*command, stop, "--resume", output="killed")
    assert (resumed["resumed_from"], resumed["stopped_by"]) == (saved, "generations")
    assert float(resumed.rows("history.csv")[-1]["diversity"]) > 0
    assert resumed.essence() == atoll.solve(*command, stop).essence()


@pytest.mark.parametrize("strategy", ["order", "eax"])
def test_a_tour_run_moves_between_gpu_and_cpu(atoll, gpu, strategy):
    command = workload(strategy, atoll.folder)
    for device, stop in (("gpu", 5), ("cpu", 10), ("gpu", 15)):
        moved = atoll.solve(
            *command, f"device={device}", f"stop.generations={stop}", "--resume", output="moved"
        )
        assert (moved["device"], moved["resumed_from"]) == (device, stop - 5)
    assert moved.essence() == atoll.solve(*command, "stop.generations=15").essence()


@pytest.mark.parametrize("strategy", ["order", "eax"])
def test_automatic_values_are_kept_on_other_hardware(atoll, strategy):
    command = ["tsp", write_cities(atoll.folder / "a.tsp", 500), f"ga.crossover={strategy}", "device=cpu"]
    atoll.solve(*command, "stop.generations=3", output="run", ranks=3)
    resumed = atoll.solve(*command, "stop.generations=6", "--resume", output="run")
    assert resumed.essence() == atoll.solve(*command, "stop.generations=6", ranks=3).essence()


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_finished_run_stays_finished_and_its_config_repeats_it(atoll, strategy):
    command = [*workload(strategy, atoll.folder), "stop.generations=4"]
    first = atoll.solve(*command, "--resume", output="run")
    essence = first.essence()
    again = atoll.solve(*command, "--resume", output="run")
    assert (first["resumed_from"], again["resumed_from"]) == (0, 4)
    assert again.essence() == essence
    assert atoll.solve("run", "run/config.toml", "device=cpu").essence() == essence


def test_results_whose_checkpoint_is_gone_are_set_aside(atoll):
    command = workload("order", atoll.folder)
    first = atoll.solve(*command, "stop.generations=5", output="run")
    tour = first.text("best.tour")
    (first.folder / "checkpoint").unlink()
    again = atoll.solve(*command, "stop.generations=0", "--resume", output="run")
    [aside] = again.folder.glob("before-*")
    assert f"the earlier results are in {aside}" in again.stderr
    assert (aside / "best.tour").read_text() == tour != again.text("best.tour")


def test_seconds_count_across_resumes(atoll):
    command = workload("order", atoll.folder)
    first = atoll.solve(*command, "stop.seconds=0.3", output="run")
    again = atoll.solve(*command, "stop.seconds=0.3", "--resume", output="run")
    assert first["seconds"] >= 0.3 and again["stopped_by"] == "seconds"
    assert again["generations"] == first["generations"]


@pytest.mark.parametrize("change", ["seed=2", "ga.population=100", "islands.count=2", "ga.crossover=eax"])
def test_a_changed_algorithm_is_refused_by_name_and_nothing_is_lost(atoll, change):
    command = [*workload("order", atoll.folder), "stop.generations=2"]
    folder = atoll.solve(*command, output="run").folder
    before = {file: file.read_bytes() for file in folder.iterdir()}
    message = atoll.refuse(*command, change, "output=run", "--resume", ranks=2)
    assert change.split("=")[0] in message and "the run being resumed has" in message
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


@pytest.mark.parametrize("strategy, key", [("order", "tsp.file"), ("rank", "rank.train")])
def test_data_may_move_but_not_change(atoll, strategy, key):
    command = [*workload(strategy, atoll.folder), "stop.generations=2", "--resume"]
    atoll.solve(*command, output="run")
    shutil.copy(command[1], atoll.folder / "moved")
    assert atoll.solve(*command, f"{key}=moved", output="run")["resumed_from"] == 2
    if strategy == "rank":
        write_queries(command[1], seed=2)
    else:
        write_cities(command[1], 200, seed=2)
    assert f"the data in {key} is not what" in atoll.refuse(*command, "output=run")


def test_a_damaged_checkpoint_gives_way_to_the_previous_with_a_warning(atoll):
    command = workload("order", atoll.folder)
    for stop in (3, 6):
        atoll.solve(*command, f"stop.generations={stop}", "--resume", output="run")
    with open(atoll.folder / "run/checkpoint", "r+b") as file:
        file.seek(-100, 2)
        file.write(b"damage")
    resumed = atoll.solve(*command, "stop.generations=9", "--resume", output="run", ranks=2)
    assert resumed.stderr.count("warning: ") == 1 and "is damaged" in resumed.stderr
    assert resumed["resumed_from"] == 3
    assert resumed.essence() == atoll.solve(*command, "stop.generations=9").essence()


# Of the populations in the fixtures, as the release that wrote them reports.
FORMAT_1_HASHES = {
    "order": "d999a1965916584e",
    "eax": "52b0e2d455826ce8",
    "rank": "50e8780b31cf6dcf",
    "accuracy": "1114f008c1ebda34",
}


@pytest.mark.parametrize("name", FORMAT_1_HASHES)
def test_a_checkpoint_of_format_1_is_read_and_carried_on(atoll, name):
    fixtures = ROOT / "tests/fixtures/format-1"
    (atoll.folder / "run").mkdir()
    shutil.copy(fixtures / "checkpoints" / name, atoll.folder / "run/checkpoint")
    command = ["run", fixtures / f"{name}.toml", "device=cpu", "--resume"]

    read = atoll.solve(*command, "stop.generations=2", output="run")
    history = read.rows("history.csv")
    assert (read["resumed_from"], len(history)) == (2, 3)
    assert read["population_hash"] == FORMAT_1_HASHES[name]
    if name == "accuracy":  # whose best individual loses to a baseline
        assert read["best"] >= read["baselines"]["majority_label"]["train"]["accuracy"]
    elif name != "rank":  # whose answer is an average, not the best individual
        assert read["best"] == pytest.approx(float(history[-1]["best"]), rel=1e-6)

    carried = atoll.solve(*command, output="run", ranks=2)
    assert (carried["resumed_from"], carried["generations"]) == (2, 4)
    assert carried.rows("history.csv")[:3] == history
    assert carried["population_hash"] != read["population_hash"]


def test_a_population_of_format_2_is_read(atoll):
    (atoll.folder / "run").mkdir()
    shutil.copy(ROOT / "tests/fixtures/format-2/eax", atoll.folder / "run/checkpoint")
    command = ["run", ROOT / "tests/fixtures/format-1/eax.toml", "device=cpu", "stop.generations=2"]
    read = atoll.solve(*command, "--resume", output="run")
    assert (read["resumed_from"], read["population_hash"]) == (2, "f179c44b1711dc8b")


def test_a_stored_run_of_windows_text_resumes_once_its_encoding_is_named(atoll):
    """Regions have taken over from three islands in it, so its checkpoint holds their state three times."""
    fixtures = ROOT / "tests/fixtures/windows-1252-islands-1"
    (atoll.folder / "run").mkdir()
    shutil.copy(fixtures / "checkpoint", atoll.folder / "run")
    keys = ["tsp.start=Åre 1", "tsp.passes=lk:all:20,lk:all:300,eax:all:16", "device=cpu"]
    command = ["tsp", fixtures / "stops.csv", *keys, "--resume"]
    assert "encoding=windows-1252" in atoll.refuse(*command, "output=run")
    run = atoll.solve(*command, "encoding=windows-1252", output="run", ranks=2)
    assert run["resumed_from"] == 5 and run.text("best.tour") == (fixtures / "finished.tour").read_text()
