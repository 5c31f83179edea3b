"""A result depends on the config alone, never on ranks, threads, workers or hosts."""

import os
import re
import signal
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Atoll, Run, members_of, ranks_of, signal_all, wait_until
from workloads import STRATEGIES, workload, write_cities

ON_THREE_HOSTS = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
ON_THREE_HOSTS += [Path(__file__).with_name("three_hosts.sh")]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_four_islands_on_any_ranks_and_threads(atoll, strategy):
    command = [*workload(strategy, atoll.folder), "stop.generations=10"]
    alone = atoll.solve(*command, "threads=3")
    assert alone["stopped_by"] == "generations" and float(alone.rows("history.csv")[-1]["diversity"]) > 0
    for ranks in (1, 2, 3, 4, 5):
        spread = atoll.solve(*command, "threads=1", ranks=ranks)
        assert spread["ranks"] == ranks and spread.essence() == alone.essence()
    assert atoll.solve(*command, "seed=2")["population_hash"] != alone["population_hash"]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_four_islands_on_any_gpu_workers(atoll, gpu, strategy):
    command = [*workload(strategy, atoll.folder), "stop.generations=10", "device=gpu"]
    alone = atoll.solve(*command, "gpus=[0]").essence()
    assert atoll.solve(*command, "gpus=[0,0]").essence() == alone
    assert atoll.solve(*command, ranks=4).essence() == alone


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_migration_changes_the_islands_from_its_first_generation_on(atoll, strategy):
    command = workload(strategy, atoll.folder)
    for stop, differs in ((2, False), (3, True)):
        with_migrants = atoll.solve(*command, f"stop.generations={stop}")
        without = atoll.solve(*command, f"stop.generations={stop}", "islands.migrants=0")
        assert (with_migrants["population_hash"] != without["population_hash"]) == differs


def test_each_topology_is_its_own_and_independent_of_ranks(atoll):
    command = [*workload("order", atoll.folder), "stop.generations=20", "ga.selection=roulette"]
    hashes = set()
    for topology in ("ring", "full", "random"):
        alone = atoll.solve(*command, f"islands.topology={topology}")
        assert atoll.solve(*command, f"islands.topology={topology}", ranks=3).essence() == alone.essence()
        hashes.add(alone["population_hash"])
    assert len(hashes) == 3


def test_long_messages_travel_in_pieces(tmp_path):
    assert Atoll(tmp_path, BUILD / "communicator_check")(ranks=3).stdout.count("has every message whole") == 3


def test_a_message_beyond_two_gibibytes_arrives_whole(tmp_path):
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 16 << 30:
        pytest.skip("needs 16 GiB of memory")
    checked = Atoll(tmp_path, BUILD / "communicator_check")("huge", ranks=2)
    assert checked.stdout.count("has every message whole") == 2


def test_a_generations_traffic_does_not_grow_with_the_population(atoll):
    def per_generation(population):
        command = [*workload("order", atoll.folder), f"ga.population={population}"]
        short, long = (atoll.solve(*command, f"stop.generations={stop}", ranks=2) for stop in (3, 33))
        return (long["bytes_received"] - short["bytes_received"]) / 30

    small, large = per_generation(40), per_generation(2000)
    assert 0 < small < 1000 and large == pytest.approx(small, rel=0.5)


@pytest.mark.parametrize("step", range(4))
def test_an_error_on_one_rank_ends_all_wherever_they_wait(tmp_path, step):
    message = Atoll(tmp_path, BUILD / "communicator_check").refuse(step, ranks=3, status=1)
    assert message.startswith("CUDA: a made-up fault (on rank 2, host ")


def test_the_three_hosts_are_three(atoll, root):
    findings = atoll("doctor", launcher=ON_THREE_HOSTS).stdout
    assert re.findall(r"host (\w+),", findings) == ["host1", "host2", "host3"]


def start_pbs_job(atoll, config, **variables):
    """Starts a job on the three hosts, with its results in the folder `three hosts`."""
    job = 'SCHEDULER=torque ATOLL=$0; SETTINGS=(device=cpu); source "$1"'
    variables |= {"CONFIG": str(config), "OUTPUT": "three hosts", "PBS_WALLTIME": "600"}
    launcher = [*ON_THREE_HOSTS, "--first", "bash", "-c", job]
    return atoll.start(ROOT / "pbs/job.sh", launcher=launcher, env=variables)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_pbs_job_on_three_hosts_equals_one_host(atoll, root, strategy):
    alone = atoll.solve(*workload(strategy, atoll.folder), "stop.generations=10")
    atoll.wait(start_pbs_job(atoll, alone.folder / "config.toml"))
    spread = Run(atoll.folder / "three hosts")
    assert spread["ranks"] == 3 and spread.essence() == alone.essence()


def variable_of(process, name):
    items = Path(f"/proc/{process}/environ").read_text().split("\0")
    return dict(item.split("=", 1) for item in items if "=" in item).get(name)


@pytest.mark.parametrize("remote_shell", ["ssh", "pbs_tmrsh"])
def test_a_deleted_job_on_three_hosts_saves(atoll, root, remote_shell):
    write_cities(atoll.folder / "cities.tsp", 200)
    config = atoll.folder / "job.toml"
    config.write_text(
        'problem = "tsp"\ntsp.file = "cities.tsp"\nga.crossover = "order"\nstop.generations = 4e9\n'
    )
    variables = {"WITH_TMRSH": "1"} if remote_shell == "pbs_tmrsh" else {}
    job = start_pbs_job(atoll, config, CUDA_VISIBLE_DEVICES="the first host's", **variables)
    wait_until((atoll.folder / "three hosts/best.tour").exists, job)

    ranks = ranks_of(job)
    found = [(variable_of(rank, "STARTED_BY"), variable_of(rank, "CUDA_VISIBLE_DEVICES")) for rank in ranks]
    assert sorted(found, key=str) == [(remote_shell, None)] * 2 + [(None, "the first host's")]

    # PBS signals the job's session on each host. What ssh has started is in none of them.
    processes = [member for member in members_of(job) if member != job.pid]
    signal_all([each for each in processes if variables or os.getsid(each) == job.pid], signal.SIGTERM)
    atoll.wait(job, status=75)
    assert Run(atoll.folder / "three hosts")["stopped_by"] == "signal"
