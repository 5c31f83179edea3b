"""Days from data frames and from VROOM's dicts."""

import datetime
import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import atoll

STOPS = pd.DataFrame(
    {
        "name": ["Depot", "Mill", "Yard <&>"],
        "x": [0, 10, 20],
        "y": [0, 0, 0],
        "kg": [np.nan, 1.125, 200],
        "from": [None, datetime.time(14), datetime.time(9, 30)],
        "to": [None, "3 pm", "10:00"],
        "service": pd.to_timedelta([None, 10, 5], unit="min"),
    }
)
SECONDS = np.array([[0, 600, 1200], [600, 0, 600], [1200, 600, 0]])
DAY = {
    "vehicles": [{"id": 4, "start_index": 0}],
    "jobs": [
        {"id": 8, "location_index": 2},
        {"id": np.int64(9), "location_index": 1},
        {"id": 7, "location_index": 1, "skills": [1]},
    ],
    "matrices": {"car": {"durations": SECONDS}},
}


def test_vrooms_dict_gives_vrooms_dict():
    plan = atoll.solve_vrp(DAY)
    assert (plan.routes, plan.vehicles, plan.cost, plan.estimated) == ([[9, 8]], [4], 1200, False)
    assert plan.unassigned == [(7, "no vehicle has the skills that it needs")]
    assert [step["arrival"] for step in plan.to_dict()["routes"][0]["steps"]] == [0, 600, 1200, 1200]
    assert plan._repr_svg_() is None and pickle.loads(pickle.dumps(plan)).to_dict() == plan.to_dict()
    with pytest.raises(ValueError, match="does not honour the key 'options'"):
        atoll.solve_vrp(DAY | {"options": {}})
    with pytest.raises(TypeError, match="no option 'shift'"):
        atoll.solve_vrp(DAY, shift="8-17")


@pytest.mark.parametrize(
    "travel",
    [
        {"speed": 60},
        {"matrix": SECONDS},
        {"matrix": SECONDS / 60, "matrix_unit": "minutes"},
        {"matrix": {"durations": SECONDS}},
        {"matrix": pd.DataFrame(SECONDS, STOPS["name"], STOPS["name"]).iloc[::-1, ::-1]},
    ],
)
def test_a_frame_of_stops_is_a_day(travel):
    plan = atoll.solve_vrp(STOPS, capacity={"kg": 300}, vehicles=2, shift="8:00-17:00", **travel)
    assert (plan.routes, plan.vehicles, plan.cost) == ([[2, 1]], ["Vehicle 1"], 2400)
    steps = pd.read_csv(io.StringIO(plan.to_csv()))
    assert steps["begins"].tolist() == ["09:40:00", "10:00:00", "14:00:00", "14:20:00"]
    assert steps["load kg"][0] == 201.125 and plan.estimated == ("speed" in travel)


def test_vehicles_may_be_a_frame_and_what_is_left_out_is_told():
    vans = pa.table({"name": ["Bike"], "capacity": [50], "shift": ["8-17"]})
    with pytest.warns(atoll.AtollWarning, match="1 of the stops are left out"):
        plan = atoll.solve_vrp(STOPS.set_index("name"), vehicles=vans, speed=60, depot="Depot")
    assert (plan.routes, plan.vehicles, [row for row, _ in plan.unassigned]) == ([[1]], ["Bike"], [2])


def test_planning_again_keeps_the_locked_stops():
    vans = pd.DataFrame({"name": ["a", "b"], "capacity": 300, "cost per km": [1, 2]})
    first = atoll.solve_vrp(STOPS, vehicles=vans, speed=60)
    dearer = vans.assign(**{"cost per km": [5, 2]})
    assert atoll.solve_vrp(STOPS, vehicles=dearer, speed=60, initial=first).vehicles == ["b"]
    again = atoll.solve_vrp(STOPS, vehicles=dearer, speed=60, initial=first, locked=["Mill"])
    assert (again.vehicles, again.routes) == (["a", "b"], [[1], [2]])


def test_a_plan_draws_itself():
    drawing = ElementTree.fromstring(atoll.solve_vrp(STOPS, capacity=300, speed=60)._repr_svg_())
    assert [text.text for text in drawing.iterfind(".//{*}text")] == ["1", "2"]
    assert "Yard <&>, 10:00" in [title.text for title in drawing.iterfind(".//{*}title")]


def test_balance_takes_arrays():
    plan = atoll.solve_vrp([(0, 0), (3, 4), (-3, 4)], vehicles=2, objective="balance")
    assert (sorted(plan.routes), plan.cost) == ([[1], [2]], 20)
