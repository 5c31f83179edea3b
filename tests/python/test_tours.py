"""Tours, batches and bounds."""

import itertools
import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import atoll

POINTS = np.random.default_rng(1).integers(0, 200, (60, 2))
BATCH = np.random.default_rng(2).random((12, 30, 2))


def distances(points):
    return np.linalg.norm(points[:, None] - points[None], axis=2)


def tour_in(folder):
    lines = Path(folder, "best.tour").read_text().splitlines()
    return [int(city) - 1 for city in lines[lines.index("TOUR_SECTION") + 1 : lines.index("-1")]]


@pytest.mark.parametrize("columns", [2, 3])
def test_the_command_line_finds_the_same_tour(command, columns):
    points = np.random.default_rng(3).random((400, columns))
    np.save("points.npy", points)
    command("tsp", "points.npy", "seed=7", "stop.generations=3", "output=run")
    tour = atoll.solve_tsp(points, seed=7, generations=3)
    assert tour.order.tolist() == tour_in("run") != atoll.solve_tsp(points, generations=3).order.tolist()
    assert tour.length == pytest.approx(distances(points)[tour.order, np.roll(tour.order, 1)].sum())


def test_the_command_line_finds_the_same_batch(command):
    np.save("batch.npy", BATCH)
    command("batch", "batch.npy", "seed=7", "output=run")
    batch = atoll.solve_tsp_batch(BATCH, seed=7)
    assert np.array_equal(batch.orders + 1, np.loadtxt("run/tours.txt"))
    assert batch.lengths.mean() == pytest.approx(json.loads(Path("run/result.json").read_text())["best"])


def test_a_tsplib_file_keeps_its_rounding(command):
    rows = "".join(f"{city + 1} {x} {y}\n" for city, (x, y) in enumerate(POINTS))
    Path("a.tsp").write_text(f"NAME: a\nDIMENSION: 60\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{rows}")
    instance = atoll.read_tsplib("a.tsp")
    assert (instance.name, len(instance)) == ("a", 60) and np.array_equal(instance.coordinates, POINTS)
    tour = atoll.solve_tsp(instance, bound=True)
    assert tour.length == int(command("tsp", "a.tsp")) >= tour.lower_bound == atoll.lower_bound(instance)
    assert tour.lower_bound == int(command("bound", "a.tsp"))


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        pd.DataFrame,
        lambda points: pd.DataFrame(points, columns=["x", "y"]).astype({"x": "Int64", "y": "float32"}),
        lambda points: points[::-1].astype(float)[::-1],
        lambda points: points.astype(float)[::-1].copy()[::-1],
        lambda points: np.broadcast_to(points.astype(float), points.shape),
        lambda points: np.array([(row, 0) for row in points], dtype=[("at", "f8", 2), ("pad", "i1")])["at"],
        *(lambda points, kind=kind: points.astype(kind) for kind in ("u1", "f2", "f4", ">f8", "g", "O")),
    ],
)
def test_any_real_type_and_layout_gives_the_same_tour(form):
    assert atoll.solve_tsp(form(POINTS)).length == atoll.solve_tsp(POINTS).length


def test_a_one_way_matrix_with_ends_and_fixed_edges_gets_its_optimum():
    matrix = np.random.default_rng(4).integers(1, 99, (7, 7)).astype("f4").T
    routes = [(2, *middle, 5) for middle in itertools.permutations([0, 1, 3, 4, 6])]
    best = min(matrix[route[:-1], route[1:]].sum() for route in routes)
    assert atoll.solve_tsp(matrix=matrix, route="open", start=2, end=np.int64(5)).length == best

    order = atoll.solve_tsp(POINTS, fixed_edges=[(0, 1)], start=0).order
    assert 1 in (order[1], order[-1])
    with pytest.warns(atoll.AtollWarning, match="missing road") as caught:
        stuck = atoll.solve_tsp(matrix=np.where(np.eye(4, k=1), 1, np.inf))
    assert caught[0].filename == __file__
    assert (stuck.passable, stuck.length) == (False, np.inf)


def test_a_frames_names_pick_its_coordinates():
    places = pd.DataFrame({"name": ["a", "b"], "pickup_longitude": [0, 90], "pickup_latitude": [60, 60]})
    there_and_back = pytest.approx(2 * 6371 * np.arccos(0.75), rel=1e-5)
    assert atoll.solve_tsp(latlon=places).length == atoll.solve_tsp(places).length == there_and_back
    assert atoll.solve_tsp(pd.DataFrame({"id": [1, 2], "x": [0, 3], "y": [0, 4]})).length == 10
    with pytest.raises(ValueError, match="points has no clear x and y"):
        atoll.solve_tsp(pd.DataFrame({"id": [1, 2], "east": [0, 3], "up": [0, 4]}))

    matrix = pd.DataFrame([[0, 1, 9], [9, 0, 1], [1, 9, 0]], index=[*"abc"], columns=[*"abc"])
    assert atoll.solve_tsp(matrix=matrix[[*"bac"]]).length == 3


def test_an_initial_tour_is_never_lengthened():
    best = atoll.solve_tsp(POINTS)
    assert atoll.solve_tsp(POINTS, initial=best.order, crossover="order", generations=1).length == best.length


def test_a_batch_may_be_ragged_or_of_matrices():
    ragged = atoll.solve_tsp_batch([BATCH[0], BATCH[1, :5].tolist()])
    assert [len(order) for order in ragged.orders] == [30, 5] and len(ragged) == 2
    assert atoll.solve_tsp_batch(matrix=[distances(BATCH[0])]).lengths == pytest.approx(ragged.lengths[:1])


def test_a_stopped_batch_marks_what_it_left():
    with pytest.warns(atoll.AtollWarning, match="of the 300 instances unsolved"):
        batch = atoll.solve_tsp_batch(np.random.default_rng(1).random((300, 200, 2)), seconds=0)
    assert np.isnan(batch.lengths[-1]) and not batch.passable[-1] and len(batch.orders[-1]) == 0


def test_a_tour_draws_itself_and_is_pickled():
    tour = pickle.loads(pickle.dumps(atoll.solve_tsp(POINTS)))
    [path] = ElementTree.fromstring(tour._repr_svg_())
    steps = np.array(path.get("d").split("l")[1].split(), dtype=int).reshape(-1, 2)
    assert len(steps) == 60 and not steps.sum(axis=0).any()
    assert atoll.solve_tsp(matrix=distances(POINTS))._repr_svg_() is None


@pytest.mark.parametrize(
    "arguments, error, words",
    [
        ({"points": None}, TypeError, "exactly one of points, matrix, latlon"),
        ({"points": [[0, 1], [2]]}, ValueError, "points must have rows of equal length"),
        ({"points": [["0", "1"]]}, TypeError, "points must hold real numbers"),
        ({"points": POINTS * 1j}, TypeError, "points must hold real numbers, not complex"),
        ({"points": POINTS.T}, ValueError, "points must have 2 or 3 columns"),
        ({"points": np.empty((0, 2))}, ValueError, "points: there are 0 cities"),
        ({"points": [[0, 0], [1, np.nan]]}, ValueError, "points: city 1 has the coordinate nan"),
        ({"points": None, "matrix": POINTS}, ValueError, "matrix must be square"),
        ({"points": None, "matrix": [[0, -1], [1, 0]]}, ValueError, "matrix: the distance from city 0"),
        ({"points": None, "latlon": POINTS}, ValueError, "latlon: place 0 lies at latitude"),
        ({"start": 60}, ValueError, "start: there is no city 60"),
        ({"start": 1.5}, ValueError, "start must be of whole numbers"),
        ({"initial": [0, 1]}, ValueError, "initial: it must list each city"),
        ({"fixed_edges": [(0, 60)]}, ValueError, "fixed_edges must be pairs of cities"),
        ({"seconds": -1}, ValueError, "seconds: it cannot be '-1'"),
        ({"seed": "one"}, TypeError, "seed cannot be of type str"),
        ({"route": "round"}, ValueError, "route: .* one of closed, open"),
        ({"secnds": 1}, TypeError, "did you mean 'seconds'"),
        ({"fitness": "map"}, TypeError, "no option 'fitness'"),
        ({"output": "folder"}, TypeError, "no option 'output'"),
        ({"callback": 3}, TypeError, "callback must be callable"),
    ],
)
def test_bad_input_names_its_argument(arguments, error, words):
    with pytest.raises(error, match=words):
        atoll.solve_tsp(**{"points": POINTS} | arguments)


def test_a_bad_instance_of_a_batch_is_named():
    with pytest.raises(ValueError, match=r"points\[1\] must have 2 dimension"):
        atoll.solve_tsp_batch([POINTS, [1, 2]])
    with pytest.raises(ValueError, match="points: instance 1"):
        atoll.solve_tsp_batch([POINTS, POINTS * np.inf])
    with pytest.raises(FileNotFoundError):
        atoll.read_tsplib("absent.tsp")
