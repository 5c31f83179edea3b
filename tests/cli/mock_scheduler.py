"""A scheduler that queues jobs in a folder, and runs each under only the variables that the real one sets."""

import os
import re
import shlex
import shutil
from pathlib import Path

from harness import ROOT, mpi_environment

SCRIPTS = {"openpbs": "pbs/openpbs.pbs", "torque": "pbs/torque.pbs", "slurm": "pbs/slurm.sbatch"}
SUBMIT = ROOT / "scripts/submit.sh"
CONFIG = "my job, 2.toml"

ENQUEUE = """
job=$QUEUE/$(($(ls "$QUEUE" | wc -l) + 1))
mkdir "$job" && cp "${@: -1}" "$job/script" && pwd >"$job/folder"
printf '%s\\0' "$@" >"$job/arguments"
env -0 >"$job/environment"
basename "$job"
"""
DELETE = 'touch "$QUEUE/$1/deleted"'


class Job:
    def __init__(self, folder):
        self.folder = folder
        self.id = folder.name
        self.script = folder / "script"
        self.submitted_in = (folder / "folder").read_text().rstrip("\n")
        self.arguments = (folder / "arguments").read_text().split("\0")[:-1]

    @property
    def deleted(self):
        return (self.folder / "deleted").exists()

    def submitters_environment(self):
        return dict(item.split("=", 1) for item in (self.folder / "environment").read_text().split("\0")[:-1])


class MockScheduler:
    def __init__(self, atoll, dialect, walltime="00:10:00", gpus=0, hosts=("localhost",)):
        """Whatever they ask for, jobs get this walltime, these hosts, and so many GPUs on each."""
        self.atoll, self.dialect, self.walltime, self.gpus, self.hosts = atoll, dialect, walltime, gpus, hosts
        self.home, self.queue, self.bin = (atoll.folder / name for name in ("home", "queue", "bin"))
        for folder in (self.home, self.queue, self.bin):
            folder.mkdir()
        exports = " ".join(shlex.quote(f"{k}={v}") for k, v in mpi_environment(atoll.folder).items())
        commands = {"mpirun": f'exec env {exports} {shutil.which("mpirun")} "$@"', "sinfo": "echo 500000"}
        if dialect == "slurm":
            # With no real allocation for mpirun to read, it must not look for one.
            commands["mpirun"] = 'unset "${!SLURM_@}"\n' + commands["mpirun"]
            commands |= {"sbatch": ENQUEUE, "scancel": DELETE, "squeue": f"echo {walltime}"}
        else:
            vnodes = f"(a:ncpus=1)+(a[0]:ng\n\tpus={gpus // 2}+a[1]:ngpus={(gpus + 1) // 2})"
            commands |= {
                "qsub": ENQUEUE,
                "qdel": DELETE,
                "qstat": f"echo '    exec_vnode = {vnodes}\n    Resource_List.walltime = {walltime}'",
            }
        for name, body in commands.items():
            (self.bin / name).write_text(f"#!/bin/bash\nQUEUE={shlex.quote(str(self.queue))}\n{body}\n")
            (self.bin / name).chmod(0o755)
        self.login = {"HOME": str(self.home), "PATH": f"{self.bin}:{os.environ['PATH']}"}

    def jobs(self):
        return [Job(folder) for folder in sorted(self.queue.iterdir(), key=lambda path: int(path.name))]

    def shell(self, folder, *command, status=0, **variables):
        """Runs a command on the login node."""
        return self.atoll.wait(self.atoll.spawn(command, folder, {**self.login, **variables}), status)

    def submit(self, folder, script, **variables):
        command = ["sbatch"] if self.dialect == "slurm" else ["qsub", "-v", ",".join(variables)]
        self.shell(folder, *command, script, **variables)
        return self.jobs()[-1]

    def start(self, job, index=None):
        """PBS starts a job in the home folder, with only the variables named by -v. Slurm passes on all."""
        inherited = job.submitters_environment()
        if self.dialect == "slurm":
            variables = inherited | {"SLURM_JOB_ID": job.id, "SLURM_SUBMIT_DIR": job.submitted_in}
            variables |= {"SLURM_JOB_NUM_NODES": "1", "SLURM_CPUS_PER_TASK": "1"}
            variables |= {"SLURM_GPUS_ON_NODE": str(self.gpus)} if self.gpus else {}
            folder, index_name = job.submitted_in, "SLURM_ARRAY_TASK_ID"
        else:
            named = job.arguments[job.arguments.index("-v") + 1].split(",") if "-v" in job.arguments else []
            nodes = Path(job.folder / "nodes")
            nodes.write_text(
                "".join(f"{host}\n" for host in self.hosts) * (2 if self.dialect == "torque" else 1)
            )
            variables = self.login | {name: inherited[name] for name in named if name}
            variables |= {"PBS_JOBID": job.id, "PBS_O_WORKDIR": job.submitted_in, "PBS_NODEFILE": str(nodes)}
            folder, index_name = self.home, "PBS_ARRAYID" if self.dialect == "torque" else "PBS_ARRAY_INDEX"
        if self.dialect == "openpbs":
            variables |= {"NCPUS": "1", "OMP_NUM_THREADS": "1"}
        elif self.dialect == "torque":
            seconds = sum(int(part) * 60**i for i, part in enumerate(reversed(self.walltime.split(":"))))
            cards = job.folder / "gpus"
            if self.gpus:
                cards.write_text("".join(f"{host}-gpu{n}\n" for host in self.hosts for n in range(self.gpus)))
            variables |= {"PBS_NUM_PPN": "1", "PBS_WALLTIME": str(seconds), "PBS_GPUFILE": str(cards)}
        if index is not None:
            variables[index_name] = str(index)
        asked = re.search(r"^#PBS -W umask=(\d+)", job.script.read_text(), re.MULTILINE)
        shell = f'umask {asked[1] if asked else "077"}; exec bash "$0"'
        return self.atoll.spawn(["bash", "-c", shell, job.script], folder, variables)

    def run(self, job, status=0, index=None):
        return self.atoll.wait(self.start(job, index), status)
