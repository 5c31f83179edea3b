"""Runs the built program, alone or under mpirun, and reads what it leaves."""

import contextlib
import csv
import itertools
import json
import os
import re
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CONFIGS = ROOT / "configs"
BUILD = Path(os.environ.get("ATOLL_BUILD_DIR", ROOT / "build")).resolve()
DATA = Path(os.environ.get("ATOLL_DATA", ROOT.parent / "shared" / "data")).resolve()

# Far beyond any test's need: it turns a hang into a failure and measures nothing.
PATIENCE = 120

MPIRUN = ["mpirun", "--bind-to", "none"]


def mpi_environment(folder):
    """Lets Open MPI start quickly in any container, and keeps a killed job's litter in the test's folder."""
    return {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
        "OMPI_MCA_btl_vader_backing_directory": str(folder),
        "OMPI_MCA_orte_tmpdir_base": str(folder),
        "OMPI_MCA_oob_tcp_if_include": "lo",
        "OMPI_MCA_mpi_yield_when_idle": "1",
        "OMPI_MCA_odls_base_sigkill_timeout": "0",
        "OMP_WAIT_POLICY": "passive",
    }


class Run:
    """A run's folder. Indexing reads result.json."""

    def __init__(self, folder, process=None):
        self.folder = Path(folder)
        self.result = json.loads(self.text("result.json"))
        self.stdout, self.stderr = (process.stdout, process.stderr) if process else ("", "")

    def __getitem__(self, field):
        return self.result[field]

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def rows(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def essence(self):
        """All that must not depend on ranks, threads, devices or interruptions."""
        answers = [
            name
            for name in ("best.tour", "best.sol", "plan.json", "model.json", "best.json")
            if (self.folder / name).exists()
        ]
        return {
            **{field: self[field] for field in ("population_hash", "best", "generations", "evaluations")},
            **{name: self.text(name) for name in answers},
            "history": [{**row, "seconds": None} for row in self.rows("history.csv")],
        }


class Atoll:
    """Arguments may be of any type that prints well. Without `ranks` no launcher is used."""

    binary = BUILD / "atoll"
    _numbers = itertools.count(1)

    def __init__(self, folder, binary=None):
        self.folder = folder
        self.binary = binary or self.binary
        self._started = []

    def __call__(self, *arguments, status=0, **options):
        """Runs a command to its end and checks its exit status, unless that is None."""
        return self.wait(self.start(*arguments, **options), status)

    def solve(self, *arguments, output=None, **options):
        """Runs `run`, `tsp` or `rank` into a new folder, or into `output`."""
        folder = self.folder / (output or f"run-{next(self._numbers)}")
        return Run(folder, self(*arguments, f"output={folder}", **options))

    def refuse(self, *arguments, status=2, **options):
        """Runs a command that must fail with exactly one error message, and returns that."""
        return only_error(self(*arguments, status=status, **options))

    def start(self, *arguments, ranks=None, launcher=(), env=None, stdin=None):
        launcher = [*MPIRUN, "-np", ranks] if ranks else launcher
        environment = {**os.environ, **mpi_environment(self.folder), **(env or {})}
        return self.spawn([*launcher, self.binary, *arguments], self.folder, environment, stdin)

    def spawn(self, command, folder, environment, stdin=None):
        """Starts any command in a session of its own, which ends with the test at the latest."""
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=folder,
            env=environment,
            stdin=stdin or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        process.sessions = {process.pid}
        self._started.append(process)
        return process

    def wait(self, process, status=0):
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert status in (None, process.returncode), f"exit status {process.returncode}\n{stdout}{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def tool(self, *command):
        """Runs another program in the folder, and returns what it prints."""
        return self.wait(self.spawn(command, self.folder, os.environ)).stdout

    def has_open_mpi(self):
        """Otherwise the program was built with MPICH."""
        return re.search(r"libmpi\.so\.[4-9]\d", self.tool("ldd", self.binary)) is not None

    def build_example(self, prefix, name):
        """Builds an installed example against the installed package, and returns the program."""
        cache = (BUILD / "CMakeCache.txt").read_text().splitlines()
        kept = ("CMAKE_CUDA_ARCHITECTURES:", "CMAKE_GENERATOR:")
        same = [f"-D{line}" for line in cache if line.startswith(kept)]
        source = prefix / "share/atoll/examples" / name
        self.tool("cmake", "-S", source, "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}", *same)
        self.tool("cmake", "--build", "example")
        return self.folder / "example" / name

    def end_all(self):
        for process in self._started:
            if process.poll() is None:
                signal_all(members_of(process), signal.SIGKILL)
                process.communicate()


def saved_generation(folder):
    """The generation of the newest checkpoint, read by its documented format; None without one."""
    for name in ("checkpoint", "checkpoint.previous"):
        with contextlib.suppress(FileNotFoundError), open(folder / name, "rb") as file:
            magic, version, settings = struct.unpack("<8s12xI12xQ", file.read(44))
            assert (magic, version) in {(b"ATOLLCKP", 1), (b"ATOLLCKP", 2)}
            file.seek(settings + 8 + 4 + 64, os.SEEK_CUR)
            return struct.unpack("<q", file.read(8))[0]
    return None


def ranks_of(process):
    """The ids of a started command's processes that are the program itself."""
    ranks = []
    for member in members_of(process):
        with contextlib.suppress(OSError):
            if Path(f"/proc/{member}/comm").read_text() == "atoll\n":
                ranks.append(member)
    return ranks


def kill_once_saved(atoll, job, output):
    wait_until(lambda: saved_generation(atoll.folder / output), job, pause=0.001)
    signal_all(members_of(job), signal.SIGKILL)
    atoll.wait(job, status=None)
    wait_until(lambda: not members_of(job))


def lacking(reason):
    """Skips the test, except in the project's CI, which provides what is lacking and must not skip."""
    (pytest.fail if os.environ.get("ATOLL_CI") else pytest.skip)(reason)


def only_error(process):
    errors = [line for line in process.stderr.splitlines() if line.startswith("atoll: error: ")]
    assert len(errors) == 1, process.stderr
    return errors[0].removeprefix("atoll: error: ")


def members_of(process):
    """The ids of a started command's live processes: its launcher and its ranks.

    MPICH gives each rank a session of its own. Those are remembered, since a rank may outlive its parent.
    """
    live = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent, _, session = stat.read_text().rpartition(")")[2].split()[:4]
            if state != "Z":
                live[int(stat.parent.name)] = int(parent), int(session)
    while True:
        members = {member for member, (_, session) in live.items() if session in process.sessions}
        further = {session for parent, session in live.values() if parent in members} - process.sessions
        if not further:
            return sorted(members)
        process.sessions |= further


def signal_all(members, number):
    for member in members:
        with contextlib.suppress(ProcessLookupError):
            os.kill(member, number)


def wait_until(condition, process=None, pause=0.005):
    """Returns the condition's first true value. Fails if the process that should bring it about ends."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return value
