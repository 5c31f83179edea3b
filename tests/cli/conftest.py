"""Fixtures for tests of the built program."""

import subprocess

import pytest
from harness import BUILD, DATA, ROOT, Atoll, lacking
from mock_scheduler import CONFIG
from workloads import write_cities


@pytest.fixture
def atoll(tmp_path):
    """The program, working in the test's own folder."""
    program = Atoll(tmp_path)
    yield program
    program.end_all()


@pytest.fixture
def checkout(atoll):
    """A stand-in for the checkout, with a space in its path and the config of an endless run."""
    folder = atoll.folder / "my checkout"
    folder.mkdir()
    for name, target in {"pbs": ROOT / "pbs", "configs": ROOT / "configs", "build": BUILD}.items():
        (folder / name).symlink_to(target)
    write_cities(folder / "cities.tsp", 200)
    (folder / CONFIG).write_text(
        'problem = "tsp"\ndevice = "cpu"\ntsp.file = "cities.tsp"\nga.crossover = "order"\n'
        "ga.population = 200\nstop.generations = 4e9\ncheckpoint.seconds = 0.05\n"
    )
    return folder


@pytest.fixture
def data():
    """The public data sets."""
    if not DATA.exists():
        pytest.skip(f"{DATA} is missing")
    return DATA


@pytest.fixture(scope="session")
def gpu():
    """Skips the test on a machine without a GPU."""
    findings = subprocess.run([Atoll.binary, "doctor"], capture_output=True, text=True, check=True).stdout
    if "no GPU" in findings:
        pytest.skip(findings[findings.index("no GPU") :].strip())


@pytest.fixture(scope="session")
def cuda_build():
    """Skips the test unless the program was built with CUDA."""
    if "no CUDA support" in subprocess.run([Atoll.binary, "doctor"], capture_output=True, text=True).stdout:
        lacking("needs a build with CUDA")


@pytest.fixture(scope="session")
def root():
    """Skips the test unless it may make namespaces."""
    probe = subprocess.run("unshare --net --mount --pid --fork ip link", shell=True, capture_output=True)
    if probe.returncode != 0:
        lacking(f"needs root and iproute2: {probe.stderr.decode().strip()}")
