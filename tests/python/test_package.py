"""The installed package as a whole, and the examples in its docs."""

import doctest
import importlib.metadata
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import atoll


def test_it_is_typed_and_needs_only_numpy():
    assert all((Path(atoll.__file__).parent / name).exists() for name in ("py.typed", "_core.pyi"))
    assert [need.partition(">")[0] for need in importlib.metadata.requires("atoll-solver")] == ["numpy"]
    assert importlib.metadata.version("atoll-solver") == atoll.__version__


def test_it_carries_the_licences_of_what_it_includes(project):
    carried = {file.name for file in importlib.metadata.files("atoll-solver") if "licenses" in file.parts}
    assert carried == {"LICENSE", *(file.name for file in (project / "licenses").iterdir())}


@pytest.mark.parametrize(
    "module", ["atoll", "atoll._fleets", "atoll._fusion", "atoll._judgments", "atoll._ranker", "atoll._tours"]
)
def test_the_docstrings_examples_hold(module):
    failed, tried = doctest.testmod(sys.modules[module])
    assert failed == 0 < tried


@pytest.mark.parametrize("page", ["README.md", "docs/reference/python.md"])
def test_the_manuals_examples_run(python, project, page):
    (Path("configs")).symlink_to(project / "configs")
    blocks = re.findall(r"```python\n(.*?)```", (project / page).read_text(), re.DOTALL)
    assert blocks and python("\n".join(blocks)).stdout


def test_ranks_share_a_batch(project, mpirun):
    whole = atoll.solve_tsp_batch(np.random.default_rng(1).random((200, 50, 2)))
    assert (
        mpirun(3, project / "examples/python/shared_batch.py") == f"mean length {whole.lengths.mean():.6f}\n"
    )
