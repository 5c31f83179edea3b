"""Jobs through a real scheduler: Slurm, by its own sbatch and by its qsub."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Atoll, Run, lacking, mpi_environment, saved_generation, wait_until
from workloads import write_cities


class Slurm:
    def __init__(self, folder):
        self.folder, self.processes = folder, Atoll(folder)
        apart = ["unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self.holder = self.processes.spawn([*apart, Path(__file__).with_name("slurm.sh")], folder, os.environ)

    def __call__(self, *command, folder="/"):
        spaces = f"/proc/{self.holder.pid}/ns"
        inside = ["nsenter", f"--pid={spaces}/pid_for_children", "-t", self.holder.pid, "-n", "-m", "-u"]
        variables = {"SLURM_CONF": str(self.folder / "slurm.conf"), "ATOLL_BUILD_DIR": str(BUILD)}
        environment = {**os.environ, **mpi_environment(self.folder), **variables}
        process = self.processes.spawn([*inside, "env", "-C", folder, *command], self.folder, environment)
        return self.processes.wait(process).stdout.strip()

    def wait_until_idle(self):
        wait_until(lambda: not self("squeue", "--noheader"), self.holder, pause=0.2)


@pytest.fixture(scope="module")
def slurm(root):
    if not all(shutil.which(name) for name in ("slurmctld", "slurmd", "munged", "qsub")):
        lacking("needs the packages slurm-wlm, slurm-wlm-torque and munge")
    with tempfile.TemporaryDirectory() as folder:  # short, as socket paths must be
        cluster = Slurm(Path(folder))
        try:
            wait_until((cluster.folder / "started").exists, cluster.holder)
            yield cluster
        finally:
            cluster.processes.end_all()


@pytest.fixture
def submit(slurm, atoll):
    """Submits a long run, with its results in the folder `a run`, and returns the job's id."""
    write_cities(atoll.folder / "cities.tsp", 3000)
    config = 'problem = "tsp"\ntsp.file = "cities.tsp"\nga.crossover = "order"\noutput = "a run"\n'
    (atoll.folder / "a job.toml").write_text(config + "ga.population = 64\ncheckpoint.seconds = 0.2\n")
    command = [ROOT / "scripts/submit.sh", "a job.toml", "--gpus", 0, "--cpus", 1]
    return lambda *options: slurm(*command, *options, folder=atoll.folder)


def logs(atoll):
    return "".join(log.read_text() for log in sorted((atoll.folder / "a run").glob("*.[eo][0-9u]*")))


def test_a_chain_through_qsub_crosses_two_walltimes(atoll, slurm, submit):
    submit("--scheduler", "openpbs", "--chain", "--walltime", 4, "stop.seconds=8")
    slurm.wait_until_idle()
    log = logs(atoll)
    assert log.count("stopped by walltime") >= 2 and "the run has finished" in log, log
    run = Run(atoll.folder / "a run")
    assert run["stopped_by"] == "seconds" and run["resumed_from"] > 0
    unbroken = atoll.solve("run", "a job.toml", "device=cpu", f"stop.generations={run['generations']}")
    assert run.essence() == unbroken.essence()


def test_a_chain_outlives_a_kill_and_ends_on_qdel(atoll, slurm, submit):
    first = submit("--chain", "stop.seconds=1000")
    wait_until(lambda: saved_generation(atoll.folder / "a run"))
    second = slurm("squeue", "--noheader", "--states=PENDING", "--format=%i")
    # As a node that fails would. Even `scancel --signal=KILL` begins with a SIGTERM.
    _, *processes = slurm("scontrol", "listpids", first).splitlines()
    slurm("sh", "-c", 'kill -KILL "$@"; true', "sh", *sorted(int(line.split()[0]) for line in processes))
    wait_until(lambda: "resuming from" in logs(atoll) or not slurm("squeue", "--noheader"), pause=0.1)
    slurm("qdel", second)
    slurm.wait_until_idle()
    assert "the job was deleted" in logs(atoll) and logs(atoll).count("resuming") == 1, logs(atoll)


@pytest.mark.parametrize("kind", ["batch", "regions", "formula"])
def test_a_chain_carries_a_batch_regions_and_a_formula(atoll, slurm, kind):
    config, *keys = {
        "batch": ["batch.toml", "batch.seeds=1000"],
        "regions": ["tsp-large.toml"],
        "formula": ["formula.toml"],
    }[kind]
    options = ["--gpus=0", "--cpus=1", "--chain", "--walltime=3", "output=a run", "stop.seconds=4"]
    slurm(ROOT / "scripts/submit.sh", ROOT / "configs" / config, *keys, *options, folder=atoll.folder)
    slurm.wait_until_idle()
    log = logs(atoll)
    assert "stopped by walltime" in log and "resuming" in log and "the chain ends" in log, log
    assert Run(atoll.folder / "a run")["stopped_by"] == "seconds"


def test_srun_that_does_not_connect_the_ranks_is_refused(atoll, slurm):
    said = slurm("sh", "-c", 'srun --mpi=none --ntasks=2 "$0" doctor 2>&1; true', atoll.binary)
    assert said.count("srun has no PMI plugin") == 2


def test_a_sweep_runs_every_seed(atoll, slurm, submit):
    submit("--seeds", "1-2", "stop.generations=5")
    slurm.wait_until_idle()
    assert [Run(atoll.folder / f"a run/seed-{seed}")["seed"] for seed in (1, 2)] == [1, 2]
