"""The benchmarks' scripts, on inputs so small that only their tables' content matters."""

import json
import os
import shutil
import sys

import pytest
from fleets import vrplib
from harness import CONFIGS, ROOT, mpi_environment
from workloads import write_cities


def rows_of(atoll, script, *arguments):
    command = [sys.executable, "-B", ROOT / "bench" / script, *arguments, "--atoll", atoll.binary]
    environment = {**os.environ, **mpi_environment(atoll.folder), "CUDA_VISIBLE_DEVICES": ""}
    lines = atoll.wait(atoll.spawn(command, atoll.folder, environment)).stdout.splitlines()
    return [line.strip("| ").split(" | ") for line in lines if line.startswith("|") and "---" not in line]


def write_rectangle(folder, name, width):
    """Two rows of cities, ten apart, whose best tour is the outline."""
    cities = [(10 * x, y) for x in range(width) for y in (0, 10)]
    lines = [f"{number} {x} {y}" for number, (x, y) in enumerate(cities, 1)]
    head = [f"NAME: {name}", f"DIMENSION: {len(cities)}", "EDGE_WEIGHT_TYPE: EUC_2D", "NODE_COORD_SECTION"]
    (folder / f"{name}.tsp").write_text("\n".join(head + lines))


def test_the_sweep_tells_an_optimum_from_a_miss(atoll):
    for name in ("reached", "missed"):
        write_rectangle(atoll.folder, name, 10)
    (atoll.folder / "optima.tsv").write_text("name\tcities\toptimum\nreached\t20\t200\nmissed\t20\t160\n")
    rows = rows_of(atoll, "tours.py", ".", "sweep", "--device", "cpu")
    assert rows[1] == [".tsp", "2", "1", "missed 25.0000%"]


def test_scaling_is_measured_against_one_rank(atoll):
    write_rectangle(atoll.folder, "pr1002", 10)
    shutil.copy(CONFIGS / "samples/towns400.tsp", atoll.folder)
    options = ["--ranks", 2, "--repeats", 1, "--generations", 60, "--eax", "towns400"]
    rows = rows_of(atoll, "scaling.py", ".", *options)
    assert (rows[1][0], rows[1][-1], rows[2][0]) == ("1", "100.0%", "2")
    assert ["towns400, EAX", "2", "300"] in [row[:3] for row in rows]


def test_ranking_quality_is_what_a_run_reports(atoll):
    for part in ("train", "valid", "test"):
        shutil.copy(CONFIGS / f"samples/judged20.{part}.txt", atoll.folder / f"{part}.txt")
    run = atoll.solve("rank", "train.txt", "rank.valid=valid.txt", "rank.test=test.txt", "device=cpu")
    rows = rows_of(atoll, "rank_quality.py", ".", "--models", "linear", "--seeds", 1)
    assert rows[1][-7] == f"{run['metrics']['test']['ndcg@10']:.4f}"


def test_a_formulas_quality_is_what_a_run_reports(atoll):
    run = atoll.solve("run", CONFIGS / "formula.toml", "device=cpu")
    rows = rows_of(atoll, "formulas.py", CONFIGS / "formula.toml", "--seeds", 1)
    assert rows[1][:3] == ["1", "Atoll", f"{run['metrics']['test']['ndcg@10']:.6f}"]


def test_a_batch_is_counted_against_its_optima(atoll):
    (atoll.folder / "squares.txt").write_text("0 0 1 1 0 1 1 0\n" * 3)
    (atoll.folder / "optima").write_text("4\n3.9\n")
    rows = rows_of(atoll, "batches.py", "squares.txt:optima")
    assert (rows[1][1], *rows[1][-2:]) == ("3", "4.000000", "1 of 2")


def test_a_bound_is_compared_with_the_published_value(atoll):
    write_rectangle(atoll.folder, "pr1002", 10)
    rows = rows_of(atoll, "bounds.py", ".", "--instances", "pr1002")
    assert rows[1][:4] == ["pr1002", "200", "256,765.9", "99.9221%"]


def test_a_gap_is_measured_against_the_best_known_length(atoll):
    write_rectangle(atoll.folder, "outline", 10)
    rows = rows_of(atoll, "regions.py", "outline.tsp", 160, 60, "--busy")
    assert rows[1][:2] == ["60", "25.0000%"]


def test_a_lattices_optimum_is_reached_and_not_undercut(atoll):
    rows = rows_of(atoll, "lattices.py", "--sides", 10, "--seeds", 2, "--set", "stop.seconds=100")
    assert [row[2] for row in rows[1:]] == ["0.0000%"] * 2


def test_regions_are_timed_on_each_layout_and_modelled(atoll):
    write_cities(atoll.folder / "cities.tsp", 2000)
    options = ["--cores", 2, "--cities-per-core", 500]
    rows = {
        row[0]: row[1:]
        for row in rows_of(atoll, "region_scaling.py", "cities.tsp", "layouts", "model", *options)
    }
    assert rows["One core"][1] == "1" and {"2 threads", "2 ranks"} < rows.keys()
    one, many, speed_up = map(float, rows["In all"])
    assert speed_up == pytest.approx(one / many, rel=0.02)


@pytest.mark.parametrize("mode", [[], ["--batch"]])
def test_routes_are_counted_against_the_best_known(atoll, mode):
    for name in ("reached", "missed"):
        (atoll.folder / f"{name}.vrp").write_text(vrplib([(0, 0, 0), (3, 4, 1), (0, 5, 1)], 1, "CVRP"))
    best = "file\trounding\tbest_known\nreached.vrp\tnearest\t20\nmissed.vrp\tnearest\t16\n"
    (atoll.folder / "best.tsv").write_text(best)
    rows = rows_of(atoll, "routes.py", ".", "vrp", *mode)
    assert [row[-1] for row in rows] == ["Atoll", "0", "25", "12.5", "1"]


def test_a_days_cost_is_listed(atoll):
    day = {
        "vehicles": [{"id": 1, "start_index": 0}],
        "jobs": [{"id": 1, "location_index": 1}],
        "matrix": [[0, 70], [9, 0]],
    }
    (atoll.folder / "day.json").write_text(json.dumps(day))
    assert rows_of(atoll, "days.py", "day.json", "--seconds", 0.05)[1][-2:] == ["0", "70"]


def test_a_generated_fleet_is_improved_and_run_on_ranks(atoll):
    brief = ["--size", 300, "--set", "vrp.cooling=10"]
    assert 0 < float(rows_of(atoll, "route_loads.py", "huge", *brief)[1][-1]) < 20
    assert rows_of(atoll, "route_loads.py", "ranks", "--cores", 2, *brief)[1][0] == "2"
