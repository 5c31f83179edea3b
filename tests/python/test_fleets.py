"""Fleets, and batches of them."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import atoll

RANDOM = np.random.default_rng(1)
POINTS = RANDOM.random((4, 31, 2))
DEMANDS = RANDOM.integers(1, 10, (4, 30))
OPENINGS = RANDOM.random(30) * 4
WINDOWS = np.column_stack([OPENINGS, OPENINGS + 2])
LINE = [(0, 0), (0, 1), (0, 2)]


def test_the_routes_keep_every_limit_and_cost_what_is_said():
    plan = atoll.solve_vrp(POINTS[0], demands=DEMANDS[0], capacity=40, windows=WINDOWS, service=0.1, speed=2)
    assert sorted(customer for route in plan.routes for customer in route) == list(range(1, 31))
    cost = 0
    for route in plan.routes:
        assert DEMANDS[0][np.array(route) - 1].sum() <= 40
        legs = np.linalg.norm(np.diff(POINTS[0][[0, *route, 0]], axis=0), axis=1)
        cost, leaves = cost + legs.sum(), 0
        for customer, leg in zip(route, legs, strict=False):
            begins = max(leaves + leg / 2, WINDOWS[customer - 1, 0])
            assert begins <= WINDOWS[customer - 1, 1]
            leaves = begins + 0.1
    assert plan.cost == pytest.approx(cost) and plan.run.stopped_by == "converged"
    assert ElementTree.fromstring(plan._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_the_command_line_finds_the_same_plans(command, save):
    save("days.npz", depot=POINTS[:, 0], locs=POINTS[:, 1:], demand=DEMANDS, capacity=np.float32(40))
    command("batch", "days.npz", "vrp.cooling=5", "output=run")
    batch = atoll.solve_vrp_batch(POINTS, demands=DEMANDS, capacity=40, cooling=5)
    lines = [" 0 ".join(" ".join(map(str, route)) for route in routes) for routes in batch.routes]
    assert Path("run/routes.txt").read_text().splitlines() == lines
    assert batch.costs == pytest.approx(pd.read_csv("run/lengths.csv")["length"])


def test_the_depots_row_may_be_left_out():
    def routes(demands, windows):
        return atoll.solve_vrp(POINTS[0], demands=demands, capacity=40, windows=windows, cooling=3).routes

    assert routes(DEMANDS[0], WINDOWS) == routes([0, *DEMANDS[0]], [(0, np.inf), *WINDOWS])


def test_a_matrix_may_be_one_way_a_triangle_or_lack_roads():
    assert atoll.solve_vrp(matrix=[[0, 9, 1], [2, 0, 9], [9, 3, 0]]).routes == [[2, 1]]
    assert atoll.solve_vrp(matrix=[[0, 3, 4], [0, 0, 5], [0, 0, 0]]).cost == 12
    assert atoll.solve_vrp(matrix=[[0, 3, 4], [3, 0, np.inf], [4, np.nan, 0]]).cost == 14
    with pytest.raises(RuntimeError, match="there is no road"):
        atoll.solve_vrp(matrix=[[0, 3, 4], [3, 0, np.inf], [4, np.inf, 0]], vehicles=1)


def test_a_frames_degrees_give_kilometres():
    frame = pd.DataFrame({"name": ["depot", "shop"], "lon": [5.0, 5.0], "lat": [50.0, 51.0]})
    assert atoll.solve_vrp(frame).cost == pytest.approx(2 * 111.195, abs=0.01)
    with pytest.raises(ValueError, match=r"^speed: time windows on the globe"):
        atoll.solve_vrp(frame, windows=[(0, 480), (60, 120)])


def test_a_warm_start_is_never_made_worse():
    day = {"demands": DEMANDS[0], "capacity": 40}
    good = atoll.solve_vrp(POINTS[0], **day)
    assert atoll.solve_vrp(POINTS[0], **day, initial=good.routes, cooling=1, rounds=1).cost == good.cost


@pytest.mark.parametrize(
    "arguments, error, words",
    [
        ({"demands": [1, 1]}, TypeError, "both demands and capacity"),
        ({"demands": [1], "capacity": 2}, ValueError, "demands must have a number for each of the 3 places"),
        ({"demands": [1, 1, 1], "capacity": 2}, ValueError, "put the depot first"),
        ({"demands": [1, np.nan], "capacity": 2}, ValueError, "the demand of place 2 is nan"),
        ({"demands": 3, "capacity": 2}, ValueError, "only customer 1 carries 3"),
        ({"demands": 1, "capacity": np.nan}, ValueError, "the capacity is nan"),
        ({"windows": [(0, 1, 2)] * 3}, ValueError, "an opening and a closing time"),
        ({"windows": [(0, np.nan)] * 3}, ValueError, "the closing time of place 0 is nan"),
        ({"service": -1}, ValueError, "the service time of place 1 is -1"),
        ({"vehicles": 0}, ValueError, "there are no vehicles"),
        ({"initial": [[1, 7]]}, ValueError, "^initial: there is no customer 7"),
        ({"initial": [[1]]}, ValueError, "^initial: customer 2 is visited 0 times"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, error, words):
    with pytest.raises(error, match=words):
        atoll.solve_vrp(LINE, **arguments)


def test_a_batch_tells_its_instances_apart():
    with pytest.raises(ValueError, match="demands must have a value for each of the 2 instances"):
        atoll.solve_vrp_batch([LINE, LINE], demands=[1, 1], capacity=2)
    with pytest.raises(ValueError, match=r"^instance 1: a vehicle that serves only"):
        atoll.solve_vrp_batch([LINE, LINE], demands=2, capacity=[2, 1])
    with pytest.warns(atoll.AtollWarning, match="no solution was found for 1 of the 2"):
        batch = atoll.solve_vrp_batch([[*LINE, (0, 3)]] * 2, demands=6, capacity=10, vehicles=[2, 3])
    assert batch.costs.tolist() == [np.inf, 12] and batch.routes[0] == []
