"""The check on the layers."""

import subprocess
import sys

import pytest
from harness import ROOT


def check(root, source, line):
    for folder in ("src/tsp", "src/rank", source.rpartition("/")[0]):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / source).write_text(f"#include <vector>\n{line}\n")
    command = [sys.executable, ROOT / "scripts/check_includes.py", root]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == int(bool(checked.stdout)), checked.stderr
    return checked.stdout


@pytest.mark.parametrize(
    "source, included, allowed",
    [
        ("src/tsp/eax/a.cpp", '"engine/evolution/islands.hpp"', True),
        ("src/tsp/eax/a.cpp", '"kernels/tsp/metric.hpp"', True),
        ("src/tsp/a.cpp", '"all_options.hpp"', True),
        ("src/tsp/app/a.cpp", '"app/problem.hpp"', True),
        ("src/cluster/a.cpp", "<mpi.h>", True),
        ("src/main.cpp", '"tsp/app/problem.hpp"', True),
        ("src/engine/a.cpp", "<mpi.h>", False),
        ("src/engine/a.hpp", '"all_options.hpp"', False),
        ("src/engine/a.hpp", '"app/problem.hpp"', False),
        ("src/engine/a.hpp", '"engine/tasks/worker.hpp"', False),
        ("src/engine/tasks/a.hpp", '"engine/evolution/islands.hpp"', False),
        ("src/app/run/a.cpp", '"tsp/options.hpp"', False),
        ("src/geo/a.cpp", '"kernels/tsp/metric.hpp"', False),
        ("src/all_options.hpp", '"tsp/solve.hpp"', False),
        ("src/tsp/a.cpp", '"app/problem.hpp"', False),
        ("src/tsp/io/a.cpp", '"tsp/app/keys.hpp"', False),
        ("src/tsp/a.cpp", '"rank/model.hpp"', False),
        ("src/tsp/a.cpp", '"tsp/../rank/model.hpp"', False),
        ("src/rank/a.cpp", '"kernels/tsp/metric.hpp"', False),
        ("kernels/tsp/a.cu", '"support/errors.hpp"', False),
    ],
)
def test_only_includes_against_the_layers_are_reported(tmp_path, source, included, allowed):
    expected = "" if allowed else f"{source}:2: this folder may not include {included}\n"
    assert check(tmp_path, source, f"#include {included}") == expected


@pytest.mark.parametrize(
    "line", ['if (name == "tsp") return;', 'fail("set tsp.format=xy");', "tsp::Tour tour;"]
)
def test_only_a_problem_may_name_itself(tmp_path, line):
    assert check(tmp_path / "own", "src/tsp/a.cpp", line) == ""
    assert (
        check(tmp_path / "shared", "src/app/a.cpp", line)
        == "src/app/a.cpp:2: a shared layer may not name tsp\n"
    )
