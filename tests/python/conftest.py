"""Fixtures for tests of the installed Python package; scripts/test_wheel.sh runs them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    return Path(__file__).resolve().parents[2]


def output_of(*command):
    ended = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0, ended.stderr
    return ended


@pytest.fixture
def command():
    """Runs the package's `atoll` command, and returns what it prints."""
    return lambda *arguments: output_of(Path(sys.executable).with_name("atoll"), *arguments).stdout


@pytest.fixture
def python():
    """Runs code in another interpreter."""
    return lambda code: output_of(sys.executable, "-c", code)


@pytest.fixture
def mpirun(monkeypatch):
    """Runs Python on several ranks, and returns what they print."""
    if not shutil.which("mpirun"):
        pytest.skip("needs mpirun")
    for name in ("ALLOW_RUN_AS_ROOT", "ALLOW_RUN_AS_ROOT_CONFIRM", "MCA_rmaps_base_oversubscribe"):
        monkeypatch.setenv(f"OMPI_{name}", "1")
    monkeypatch.setenv("OMPI_MCA_btl", "self,vader")
    monkeypatch.setenv("OMPI_MCA_oob_tcp_if_include", "lo")
    launcher = ["mpirun", "--bind-to", "none", "-np"]
    return lambda ranks, *arguments: output_of(*launcher, ranks, sys.executable, *arguments).stdout
