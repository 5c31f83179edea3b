"""The check on the direction of includes."""

import subprocess
import sys

import pytest
from harness import ROOT


@pytest.mark.parametrize(
    "source, included, allowed",
    [
        ("src/tsp/eax/a.cpp", '"engine/strategy.hpp"', True),
        ("src/tsp/eax/a.cpp", '"kernels/tsp/metric.hpp"', True),
        ("src/cluster/a.cpp", "<mpi.h>", True),
        ("src/engine/a.cpp", "<mpi.h>", False),
        ("src/engine/a.hpp", '"api/options.hpp"', False),
        ("src/tsp/a.cpp", '"rank/model.hpp"', False),
        ("src/tsp/a.cpp", '"tsp/../rank/model.hpp"', False),
        ("src/rank/a.cpp", '"kernels/tsp/metric.hpp"', False),
        ("src/unlisted/a.cpp", '"support/text.hpp"', False),
        ("kernels/tsp/a.cu", '"support/errors.hpp"', False),
    ],
)
def test_only_includes_against_the_layers_are_reported(tmp_path, source, included, allowed):
    (tmp_path / source).parent.mkdir(parents=True)
    (tmp_path / source).write_text(f"#include <vector>\n#include {included}\n")
    command = [sys.executable, ROOT / "scripts/check_includes.py", tmp_path]
    checked = subprocess.run(command, capture_output=True, text=True)
    expected = "" if allowed else f"{source}:2: this folder may not include {included}\n"
    assert (checked.returncode, checked.stdout) == (int(not allowed), expected)
