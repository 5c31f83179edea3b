"""`atoll length` on a batch, with tours as other solvers write them."""

import gzip
import json
import math
import random

import pytest
from workloads import write_archive, write_npy

RECTANGLE = "0 0 0 3 4 3 4 0"
TOURS = [[0, 1, 2, 3], [0, 2, 1, 3], [3, 2, 1, 0]]  # of lengths 14, 18 and 14
SCORE = "15.33333333\nmean gap 9.523810%; 2 of 3 tours are no longer than their references\n"


def write(atoll, name, text):
    (atoll.folder / name).write_text(text, encoding="utf-8", newline="")
    return name


def lines_of(tours, spell=str, separator=" "):
    return "".join(separator.join(map(spell, tour)) + "\n" for tour in tours)


@pytest.fixture
def batch(atoll):
    return write(atoll, "in.txt", f"{RECTANGLE} output 1 2 3 4 1\n" * 3)


@pytest.mark.parametrize(
    "text",
    [
        lines_of(TOURS),
        lines_of(TOURS, lambda city: str(city + 1)),
        lines_of([*tour, tour[0]] for tour in TOURS),
        "# greedy\n" + lines_of(TOURS, "{:.18e}".format),
        "\ufeff" + lines_of(TOURS, separator=",").replace("\n", "\r\n\r\n"),
        "[\n" + ",\n".join(map(json.dumps, TOURS)) + "\n]",
    ],
    ids=["from-0", "from-1", "closed", "savetxt", "spreadsheet", "json"],
)
def test_lines_of_tours_are_scored(atoll, batch, text):
    assert atoll("length", batch, write(atoll, "tours.txt", text)).stdout == SCORE
    assert sorted(path.name for path in atoll.folder.iterdir()) == ["in.txt", "tours.txt"]


def test_arrays_of_tours_are_scored(atoll, batch):
    tours = ((3, 4), [city for tour in TOURS for city in tour])
    points = ((3, 4, 2), [float(number) for number in RECTANGLE.split()] * 3)
    array = write_npy(atoll.folder / "tours.npy", *tours)
    labelled = write_archive(atoll.folder / "in.npz", {"locs": points, "tours": ((3, 4), TOURS[0] * 3)})
    assert atoll("length", batch, array).stdout == SCORE
    assert (
        atoll("length", labelled, write_archive(atoll.folder / "out.npz", {"actions": tours})).stdout == SCORE
    )
    assert atoll("length", write_npy(atoll.folder / "in.npy", *points), array).stdout == "15.33333333\n"
    assert "the array's shape is (3, 4, 2)" in atoll.refuse("length", batch, "in.npy")
    assert "tours.npy[2]: " in atoll.refuse("length", batch, write_npy(array, (3, 4), [*tours[1][:-1], 0.5]))


def test_tours_may_be_gzipped_or_piped(atoll, batch):
    (atoll.folder / "tours.gz").write_bytes(gzip.compress(lines_of(TOURS).encode()))
    assert atoll("length", batch, "tours.gz").stdout == SCORE
    with open(atoll.folder / "tours.gz", "rb") as stdin:
        assert atoll("length", batch, "-", stdin=stdin).stdout == SCORE


@pytest.mark.parametrize("route", ["tsp.route=closed", "tsp.route=open"])
def test_a_runs_own_tours_get_its_mean(atoll, route):
    # Twelve lines of six points, which could also be a matrix.
    draw = random.Random(1).random
    batch = write(atoll, "in.txt", lines_of([draw() for _ in range(12)] for _ in range(12)))
    run = atoll.solve("batch", batch, route)
    assert atoll("length", batch, run.folder / "tours.txt", route).stdout == run.stdout


def test_one_instance_that_looks_like_a_batch_stays_one(atoll):
    matrix = write(atoll, "in.txt", lines_of([1 + a + b for b in range(6)] for a in range(6)))
    assert atoll("length", matrix, write(atoll, "tour.txt", "1\n2\n3\n4\n5\n6\n")).stdout == "36\n"


def test_a_folder_has_its_references_beside_its_instances(atoll):
    (atoll.folder / "set").mkdir()
    write(atoll, "set/a.csv", "0,0\n0,3\n4,3\n4,0\n")
    write(atoll, "set/a.opt.tour", "1 2 3 4")
    write(atoll, "set/b.csv", "0,0\n0,3\n4,3\n")
    scored = atoll("length", "set", write(atoll, "tours.txt", "1 3 2 4\n1 2 3\n"))
    assert scored.stdout == "15\nmean gap 28.571429%; 0 of 1 tours are no longer than their references\n"


def test_one_way_tours_are_measured_in_their_direction(atoll):
    batch = write_npy(atoll.folder / "in.npy", (1, 3, 3), [0, 1, math.inf, 10, 0, 2, 3, 20, 0])
    assert atoll("length", batch, write(atoll, "tours.txt", "0 1 2")).stdout == "6\n"
    assert atoll("length", batch, write(atoll, "tours.txt", "2 1 0")).stdout == "inf\n"


@pytest.mark.parametrize(
    "rest, beginning",
    [
        (
            "0 1 1 3\n0 1 2 3",
            "tours.txt:2: the tour does not visit each of the 4 cities once: city 1 is repeated",
        ),
        ("0 1 2\n0 1 2 3", "tours.txt:2: the tour does not visit each of the 4 cities once: it has only 3"),
        ("0 1 2 4\n0 1 2 3", "tours.txt:2: the tour has the city 4; give numbers from 0 to 3"),
        ("0 1 2 3\n0 1 2 x", "tours.txt:3: 'x' is not a city's number"),
        ("0 1 2 3\n1 2 3 4", "tours.txt:3: this tour counts its cities from 1, and the first from 0"),
        ("\n0 1 2 3", "tours.txt:2: this line is empty, and there are only 2 tour(s)"),
        ("0 1 2 3", "tours.txt: there are only 2 tour(s)"),
        ("0 1 2 3\n" * 3, "tours.txt:4: the batch has only 3 instance(s)"),
    ],
)
def test_a_bad_tour_is_refused_by_its_line(atoll, batch, rest, beginning):
    assert atoll.refuse("length", batch, write(atoll, "tours.txt", "0 1 2 3\n" + rest)).startswith(beginning)


def test_open_routes_keep_to_their_keys(atoll, batch):
    tours = write(atoll, "tours.txt", "1 2 3 4\n2 1 3 4\n1 2 3 4 1\n")
    assert atoll.refuse("length", batch, tours, "tsp.route=open").startswith("tours.txt:3: this tour returns")
    refusal = atoll.refuse("length", batch, tours, "tsp.route=open", "tsp.start=1")
    assert refusal.startswith("tours.txt:2: the tour is not allowed")
