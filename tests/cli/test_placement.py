"""The cores and GPUs that ranks take, and launchers that leave them unconnected. The GPUs are made up."""

import os
import socket
from pathlib import Path

import pytest
from harness import BUILD, CONFIGS, Atoll, only_error, wait_until
from workloads import ENDLESS, workload

CORES = sorted(os.sched_getaffinity(0))
needs_two_cores = pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")
BINDINGS = [
    {"OMP_PROC_BIND": "true"},
    {"OMP_PROC_BIND": "master"},
    {"OMP_PLACES": "threads"},
    {"GOMP_CPU_AFFINITY": " ".join(map(str, CORES))},
]


@pytest.fixture
def place(tmp_path, monkeypatch):
    """Returns each rank's cards, a worker's memory, and the reason with the warnings."""
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    def run(*ranks, limit=0, **variables):
        printed = Atoll(tmp_path, BUILD / "placement_check")(limit, *ranks, ranks=len(ranks), env=variables)
        cards, memory, words = printed.stdout.split("\n", 2)
        return cards.split(), int(memory), words

    return run


@needs_two_cores
@pytest.mark.parametrize("binding", BINDINGS)
@pytest.mark.parametrize("ranks", [None, 1])
def test_openmps_binding_costs_no_core(atoll, binding, ranks):
    bound, free = (atoll("doctor", ranks=ranks, env=env) for env in (binding, {}))
    assert bound.stdout == free.stdout and "warning" not in bound.stderr


@needs_two_cores
@pytest.mark.parametrize("binding", BINDINGS)
def test_openmps_binding_crowds_no_threads_onto_one_core(atoll, binding):
    command = [*workload("order", atoll.folder), ENDLESS, "threads=2", "output=run"]
    process = atoll.start(*command, env=binding)
    wait_until((atoll.folder / "run/best.tour").exists, process)
    threads = [int(task.name) for task in Path(f"/proc/{process.pid}/task").iterdir()]
    assert len(threads) >= 2 and all(sorted(os.sched_getaffinity(thread)) == CORES for thread in threads)


@needs_two_cores
def test_places_that_leave_out_cores_are_kept_and_blamed(atoll):
    findings = atoll("doctor", ranks=1, env={"OMP_PLACES": f"{{{CORES[0]}}}"})
    assert "1 core(s)" in findings.stdout
    assert "OMP_PLACES" in findings.stderr and "--bind-to" not in findings.stderr


def test_ranks_with_cards_of_their_own_get_all_of_them_and_of_their_memory(place):
    assert place("AB", "CD")[:2] == (["AB", "CD"], 1200)
    assert place("A", "B", "C", "D")[:2] == (["A", "B", "C", "D"], 1200)
    assert place("A", "A", "A")[:2] == (["A", "A", "A"], 400)


def test_a_node_takes_what_was_asked_and_says_if_it_has_more_or_fewer(place):
    assert place("ABCD", limit=4) == (["ABCD"], 1200, "gpus_per_node\n")
    cards, _, words = place("ABCD", limit=2)
    assert cards == ["AB"] and "the node shows 4 GPUs, and the run takes 2" in words
    assert "gpus_per_node is 4, but the node shows only 2" in place("AB", limit=4)[2]


def test_a_card_that_cannot_be_opened_is_passed_over_with_the_reason(place):
    cards, _, words = place("aBCD", "aBCD", limit=2)
    assert sorted(cards) == ["B", "C"] and "GPU 0 (A) is busy; the run goes on without" in words
    assert place("A", "b") == ([], 0, "on rank 1, GPU 0 (B) is busy\n")


@pytest.mark.parametrize("cards, ranks", [("abCD", 2), ("ABcd", 2), ("aBcDEF", 3), ("ABCDEFGH", 2)])
def test_in_exclusive_mode_ranks_do_not_lock_each_other_out(place, tmp_path, cards, ranks):
    (tmp_path / "EXCLUSIVE").touch()
    shares = place(*[cards] * ranks)[0]
    assert len(shares) == ranks and sorted("".join(shares)) == [card for card in cards if card.isupper()]


def test_a_job_that_asked_for_gpus_does_not_run_without(tmp_path):
    refused = Atoll(tmp_path, BUILD / "placement_check").refuse(1, "A", "b", ranks=2)
    assert refused.startswith("gpus_per_node asks for a GPU, but on rank 1, GPU 0 (B) is busy")


def test_torques_file_is_heeded_unless_the_cards_are_hidden_already(place, tmp_path):
    host = socket.gethostname()
    (tmp_path / "gpus").write_text(f"{host}-gpu1\n{host}-gpu3\nanother-gpu0\n")
    assert place("ABCD", "ABCD", PBS_GPUFILE="gpus")[0] == ["B", "D"]
    assert place("BDE", PBS_GPUFILE="gpus", CUDA_VISIBLE_DEVICES="1,3,4")[0] == ["BDE"]


def test_a_config_that_asks_for_the_cpu_is_told_of_its_idle_gpus(atoll):
    run = atoll.solve(
        "run", CONFIGS / "tsp-classic.toml", "device=cpu", "gpus_per_node=4", "stop.generations=1"
    )
    assert "leaves the job's GPUs idle" in run.stderr


def test_srun_without_a_pmi_plugin_is_refused(atoll):
    command = ["run", CONFIGS / "tsp-classic.toml", "stop.generations=1"]
    step = {"SLURM_STEP_NUM_TASKS": "4"}
    assert "4 processes were started, but each is alone: srun has no PMI" in atoll.refuse(*command, env=step)
    assert not (atoll.folder / "runs").exists()
    assert atoll.solve(*command, env=step | {"SLURM_PTY_PORT": "1"})["ranks"] == 1
    assert atoll.solve(*command, env=step, ranks=1)["ranks"] == 1


def test_the_launcher_of_another_mpi_is_refused(atoll):
    foreign = {"PMI_SIZE": "3", "PMI_RANK": "0"} if atoll.has_open_mpi() else {"OMPI_COMM_WORLD_SIZE": "3"}
    assert "the launcher belongs to another MPI" in only_error(atoll("doctor", env=foreign, status=2))
