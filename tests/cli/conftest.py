"""Fixtures for tests of the built program."""

import subprocess

import pytest
from harness import DATA, Atoll, lacking


@pytest.fixture
def atoll(tmp_path):
    """The program, working in the test's own folder."""
    program = Atoll(tmp_path)
    yield program
    program.end_all()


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
def root():
    """Skips the test unless it may make namespaces."""
    probe = subprocess.run("unshare --net --mount --pid --fork ip link", shell=True, capture_output=True)
    if probe.returncode != 0:
        lacking(f"needs root and iproute2: {probe.stderr.decode().strip()}")
