"""Which machines the scripts build for. CMake is real when it configures, and a stand-in when it compiles."""

import os
import re
import shutil

import pytest
from harness import ROOT, lacking


class Machine:
    """Runs the scripts on one build folder, as a machine with the given GPUs."""

    def __init__(self, atoll):
        self.atoll = atoll
        self.build = atoll.folder / "build"
        self.tools = atoll.folder / "tools"
        self.tools.mkdir()
        self.write_tool(
            "cmake",
            f'[ "$1" = --build ] || exec {shutil.which("cmake")} "$@"\n'
            f'[ -z "$FAIL" ] && ln -sf {shutil.which("true")} "$2/atoll"',
        )

    def write_tool(self, name, body):
        (self.tools / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.tools / name).chmod(0o755)

    def run(self, script, *arguments, gpus=None, status=0, **variables):
        """Returns the GPU generations that the EAX kernels are then compiled for."""
        self.write_tool("nvidia-smi", f"printf '{gpus}'" if gpus else "exit 9")
        path = f"{self.tools}:{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "ATOLL_BUILD_DIR": self.build, **variables}
        environment.pop("CUDAARCHS", None)
        self.atoll.wait(self.atoll.spawn([ROOT / "scripts" / script, *arguments], ROOT, environment), status)
        commands = (self.build / "compile_commands.json").read_text().splitlines()
        compiling = "".join(line for line in commands if "gpu_replica.cu" in line)
        return set(re.findall(r"sm_(\d+)", compiling))


@pytest.fixture
def machine(atoll):
    if not shutil.which("nvcc"):
        lacking("needs nvcc")
    return Machine(atoll)


def test_a_build_for_this_machine_never_stands_in_for_a_build_for_all(machine):
    assert machine.run("run.sh", "job.toml") == set()
    assert machine.run("run.sh", "job.toml", gpus=r"9.0\n8.0\n9.0\n") == {"80", "90"}

    machine.run("build.sh", status=1, FAIL="1")
    submit = ["configs/tsp.toml", "--scheduler", "torque", "--mem=1G", "--dry-run"]
    machine.run("submit.sh", *submit, status=1, FAIL="1")
    every = machine.run("submit.sh", *submit)
    assert every > {"75", "80", "90"}
    machine.run("submit.sh", *submit, FAIL="1")
    assert machine.run("run.sh", "job.toml") == every


@pytest.mark.parametrize(
    "nvcc, reason",
    [
        ("echo 'error: unsupported GNU version!' >&2; exit 1", "unsupported GNU version!"),
        ("echo 'Cuda compilation tools, release 11.8, V11.8.89'; exit 1", "Atoll needs 12.0 or later"),
    ],
)
def test_a_build_that_cannot_use_its_nvcc_says_why(atoll, nvcc, reason):
    machine = Machine(atoll)
    machine.write_tool("nvcc", nvcc)
    environment = {**os.environ, "CUDACXX": machine.tools / "nvcc"}
    for setting, status in ("AUTO", 0), ("ON", 1):
        command = ["cmake", "-S", ROOT, "-B", machine.build, "-DATOLL_MPI=OFF", f"-DATOLL_CUDA={setting}"]
        assert reason in " ".join(atoll.wait(atoll.spawn(command, ROOT, environment), status).stderr.split())
