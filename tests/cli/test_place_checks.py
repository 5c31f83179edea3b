"""Places that are easily misread are read rightly or refused, alone and in a batch."""

import shutil

import pytest
from doubtful_places import (
    LEGS,
    ON_EARTH,
    PLACES,
    POINTS,
    READ_FILES,
    REFUSED_ARRAYS,
    REFUSED_FILES,
    SYMMETRIC,
    TRIANGLE,
    shortest,
    shortest_through,
    table,
    tsplib,
)
from harness import ROOT
from workloads import write_npy

COMMANDS = ["tsp", "batch"]


def flat(rows):
    return [value for row in rows for value in row]


def write(atoll, text):
    (atoll.folder / "input").write_text(text, encoding="utf-8")
    return "input"


def write_array(atoll, rows, command):
    shape = (len(rows), len(rows[0]))
    return write_npy(atoll.folder / "input.npy", (1, *shape) if command == "batch" else shape, flat(rows))


def tsp_keys(keys):
    return [f"tsp.{key}={value}" for key, value in keys.items()]


def assert_refused_unless_accepted(atoll, check, *arguments):
    assert atoll.refuse(*arguments, "output=refused").endswith(f"add accept={check}")
    assert not (atoll.folder / "refused/result.json").exists()
    atoll.solve(*arguments, f"accept={check}")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("check", REFUSED_ARRAYS)
def test_a_doubtful_array_is_refused(atoll, command, check):
    kind, rows = REFUSED_ARRAYS[check]
    keys = ["tsp.format=latlon"] if kind == "latlon" else []
    has_three_axes = kind == "points" and len(rows[0]) == 3
    file = write_array(atoll, rows, "tsp" if has_three_axes else command)
    assert_refused_unless_accepted(atoll, check, command, file, *keys)


@pytest.mark.parametrize("command", [*COMMANDS, "bound"])
@pytest.mark.parametrize("check", ["zeros", "similarities", "degrees", "total"])
def test_it_is_refused_as_a_table_too(atoll, command, check):
    assert f"accept={check}" in atoll.refuse(command, write(atoll, table(REFUSED_ARRAYS[check][1])))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", REFUSED_FILES)
def test_a_doubtful_file_is_refused_until_a_key_settles_it(atoll, command, name):
    check, text, keys, length = REFUSED_FILES[name]
    assert_refused_unless_accepted(atoll, check, command, write(atoll, text))
    if keys:
        assert tsp_keys(keys)[0] in atoll.refuse(command, "input")
        assert atoll.solve(command, "input", *tsp_keys(keys))["best"] == pytest.approx(length)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", READ_FILES)
def test_evidence_settles_a_reading(atoll, command, name):
    text, keys, length = READ_FILES[name]
    assert atoll.solve(command, write(atoll, text), *tsp_keys(keys))["best"] == pytest.approx(length)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_triangle_stands_for_both(atoll, command):
    file = write_array(atoll, TRIANGLE, command)
    assert atoll.solve(command, file)["best"] == shortest(SYMMETRIC)
    assert atoll.solve(command, file, "accept=zeros")["best"] == shortest(TRIANGLE)


def test_lines_of_degrees_are_refused_by_their_number(atoll):
    file = write(atoll, table([flat(POINTS), flat(PLACES)], separator=" "))
    assert atoll.refuse("batch", file).startswith("input:2: these points look like latitudes")
    file = write(atoll, table([flat(place[::-1] for place in PLACES)], separator=" "))
    run = atoll.solve("batch", file, "tsp.format=lonlat")
    assert run["best"] == pytest.approx(ON_EARTH)
    assert run.text("labelled.txt").startswith(f"{PLACES[0][1]} {PLACES[0][0]} ")


@pytest.mark.parametrize("keys", [[], ["tsp.format=matrix"]])
@pytest.mark.parametrize("size", [6, 7])
@pytest.mark.parametrize("is_labelled", [False, True])
def test_a_line_may_hold_a_matrix(atoll, size, is_labelled, keys):
    matrices = [[row[:size] for row in matrix[:size]] for matrix in (LEGS, SYMMETRIC)]
    label = ["output", *range(1, size + 1), 1] if is_labelled else []
    run = atoll.solve("batch", write(atoll, table([flat(m) + label for m in matrices], separator=" ")), *keys)
    assert [float(row["length"]) for row in run.rows("lengths.csv")] == [shortest(each) for each in matrices]


def test_lines_with_commas_are_not_taken_for_one_matrix(atoll):
    instances = [(POINTS * 2)[first : first + 3] for first in range(6)]
    file = write(atoll, table(map(flat, instances)))
    assert "batch.format=lines" in atoll.refuse("batch", file)
    run = atoll.solve("batch", file, "batch.format=lines")
    assert run["best"] == pytest.approx(sum(map(shortest_through, instances)) / 6)


def test_a_batchs_first_tours_may_count_from_0(atoll):
    (atoll.folder / "tours").write_text("0 1 2 3 4 5 6\n1 2 3 4 5 6 7\n")
    run = atoll.solve("batch", write(atoll, table([flat(POINTS)] * 2, separator=" ")), "tsp.initial=tours")
    assert run["best"] == pytest.approx(shortest_through(POINTS))


def test_a_tour_is_not_measured_as_something_else(atoll):
    file = write(atoll, tsplib(POINTS))
    route = atoll.solve("tsp", file, "tsp.route=open")
    assert "add tsp.route=open" in atoll.refuse("length", file, route.folder / "best.tour")
    assert atoll("length", file, route.folder / "best.tour", "tsp.route=open").stdout == route.stdout


@pytest.mark.parametrize(
    "command, file, length",
    [
        ("tsp", "srid.csv", 140),
        ("tsp", "degrees.csv", 0.9355351595),
        ("batch", "triangles.npy", 391),
        ("batch", "matrices.txt", 2543.229271),
    ],
)
def test_a_run_that_was_stored_without_checks_resumes_as_it_was_read(atoll, command, file, length):
    stored = ROOT / "tests/fixtures/unchecked-1"
    shutil.copytree(stored / file.split(".")[0], atoll.folder / "run")
    for _ in range(2):
        run = atoll.solve(command, stored / file, "--resume", output="run")
        assert "resuming" in run.stderr and run["best"] == pytest.approx(length)


def test_no_public_instance_is_refused(atoll, data):
    files = [*data.glob("tsp/*.*tsp"), *data.glob("tsp-large/*.tsp.gz"), *data.glob("tsp-batches/*.txt.gz")]
    run = atoll.solve("batch", *files, "stop.seconds=0", "ga.population=2", status=75)
    assert run["instances"] > len(files) > 100
