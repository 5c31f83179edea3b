"""Days in VROOM's JSON, and in VRPLIB's variants."""

import json
import shutil

import pytest
from days import BRIEF, checked_plan_cost, plan_of, stops_of, vroom_day, write
from fleets import random_day, vrplib
from harness import ROOT, kill_once_saved

DAY = vroom_day(60)
LINE = {
    "vehicles": [{"id": 4, "start_index": 0, "end_index": 3}],
    "jobs": [{"id": 8, "location_index": 2}, {"id": 9, "location_index": 1, "description": "Café"}],
    "matrices": {"car": {"durations": [[100 * abs(a - b) for b in range(4)] for a in range(4)]}},
}


def changed(day, path, value):
    day = json.loads(json.dumps(day))
    *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    part = day
    for key in parents:
        part = part[key]
    part[last] = value
    return day


def solve(atoll, day, *keys, **options):
    return atoll.solve("vrp", write(atoll, "day.json", day), *BRIEF, *keys, **options)


def test_a_plan_keeps_every_rule_and_has_its_cost(atoll):
    run = solve(atoll, DAY)
    plan = plan_of(run)
    assert run["best"] == plan["summary"]["cost"] == checked_plan_cost(DAY, plan)
    assert run["best"] == sum(route["cost"] for route in plan["routes"]) == float(run.stdout)
    assert atoll("cost", "day.json", run.folder / "plan.json").stdout == run.stdout
    assert len(json.loads(run.text("routes.geojson"))["features"]) == 60 + run["vehicles"]


def test_the_command_answers_with_vrooms_fields(atoll):
    with open(atoll.folder / write(atoll, "day.json", LINE)) as day:
        plan = json.loads(atoll("vroom", "-t", 1, "-x", 5, "-r", "osrm", stdin=day).stdout)
    sums = {
        "cost": 300,
        "setup": 0,
        "service": 0,
        "duration": 300,
        "waiting_time": 0,
        "priority": 0,
        "violations": [],
    }

    def step(kind, place, **more):
        times = {"arrival": 100 * place, "duration": 100 * place, "setup": 0, "service": 0, "waiting_time": 0}
        return {"type": kind, "location_index": place, "violations": [], **times, **more}

    steps = [
        step("start", 0),
        step("job", 1, id=9, job=9, description="Café"),
        step("job", 2, id=8, job=8),
        step("end", 3),
    ]
    assert plan == {
        "code": 0,
        "summary": {"routes": 1, "unassigned": 0, **sums},
        "unassigned": [],
        "routes": [{"vehicle": 4, "steps": steps, **sums}],
    }
    atoll("vroom", "-i", "day.json", "-o", "plan.json", "-l", 0.05)
    assert json.loads((atoll.folder / "plan.json").read_text()) == plan


@pytest.mark.parametrize("arguments", [["{"], ["-g", json.dumps(LINE)], ["-c", json.dumps(LINE)]])
def test_the_command_reports_errors_as_vroom_does(atoll, arguments):
    answer = json.loads(atoll("vroom", *arguments, status=2).stdout)
    assert answer["code"] == 2 and list(answer) == ["code", "error"]


@pytest.mark.parametrize(
    "path, value, cost, left_out",
    [
        ("vehicles.0.costs", {"fixed": 7, "per_hour": 7200}, 607, 0),
        ("vehicles.0.speed_factor", 2, 150, 0),
        ("vehicles.0.max_tasks", 1, 300, 1),
        ("vehicles.0.max_travel_time", 299, 0, 2),
        ("vehicles.0.end_index", None, 200, 0),
        ("matrices.car.costs", [[5] * 4] * 4, 15, 0),
        ("matrices.car.durations.1.2", None, 500, 0),
        ("matrices.car.durations.1.2", 999999999, 500, 0),
        ("jobs.0.time_windows", [[0, 200]], 300, 0),
        ("jobs.0.time_windows", [[0, 199]], 300, 1),
    ],
)
def test_keys_are_honoured(atoll, path, value, cost, left_out):
    run = solve(atoll, changed(LINE, path, value))
    assert (run["best"], run["unassigned"]) == (cost, left_out)


def test_distances_and_work_are_priced_by_the_type_of_vehicle(atoll):
    day = changed(LINE, "matrices.car.distances", [[1000] * 4] * 4)
    day["vehicles"][0] |= {"type": "crane", "costs": {"per_hour": 0, "per_km": 10, "per_task_hour": 3600}}
    day["jobs"][0] |= {"service": 1, "service_per_type": {"crane": 50, "bike": 9}, "setup": 4}
    summary = plan_of(solve(atoll, day))["summary"]
    assert [summary[key] for key in ("cost", "distance", "service", "setup")] == [84, 3000, 50, 4]


def test_priority_counts_before_the_number_of_tasks(atoll):
    day = changed(LINE, "vehicles.0.capacity", [2])
    day["jobs"] = [
        {"id": n, "location_index": 1, "delivery": [1 + n // 2], "priority": n // 2} for n in range(3)
    ]
    left_out = plan_of(solve(atoll, day))["unassigned"]
    assert [(each["id"], each["reason"]) for each in left_out] == [(0, "room"), (1, "room")]


@pytest.mark.parametrize(
    "path, value, words",
    [
        ("options", {"g": True}, "the key 'options'"),
        ("jobs.1.colour", 1, "the key 'jobs[1].colour'"),
        ("vehicles.0.breaks", [{"id": 1, "max_load": [1]}], "the key 'vehicles[0].breaks[0].max_load'"),
        ("vehicles.0.steps", [{"type": "job", "id": 8, "service_at": 1}], "steps[0].service_at"),
        ("vehicles.0.steps", [{"type": "job", "id": 7}], "is that of no 'job'"),
        ("vehicles.0.profile", "bike", "for which `matrices` has nothing"),
        ("vehicles.0.costs", {"per_km": 1}, "there are only travel times"),
        ("matrices", None, "Atoll calls no routing server"),
        ("matrices.car.durations.2", [1], "is not square"),
        ("jobs.0.id", 9, "is another job's too"),
        ("jobs.0.location_index", 4, "job 8 is at place 4"),
        ("jobs.0.delivery", [1], "the first vehicle's capacity 0"),
        ("jobs.0.service", -1, "jobs[0].service has '-1'"),
        ("jobs.0.time_windows", [[2, 1]], "give a window as [start, end]"),
    ],
)
def test_what_is_not_honoured_is_refused_by_name(atoll, path, value, words):
    assert words in atoll.refuse("vrp", write(atoll, "day.json", changed(LINE, path, value)))


def test_without_matrices_a_speed_gives_estimates(atoll):
    day = {"vehicles": [{"id": 1, "start": [0, 50]}], "jobs": [{"id": 1, "location": [0, 51]}]}
    run = solve(atoll, day, "vrp.speed=111.195")
    assert run["best"] == 3600 and run["estimated"] and "estimates" in plan_of(run)["atoll"]["estimate"]


def test_planning_again_keeps_the_locked_stops_and_what_else_fits(atoll):
    first = solve(atoll, DAY)
    vehicle, kept = max(stops_of(first, "id").items(), key=lambda item: len(item[1]))
    cancelled = next(job for job in DAY["jobs"] if str(job["id"]) not in kept)
    day = DAY | {"jobs": [job | {"id": 999} if job is cancelled else job for job in DAY["jobs"]]}
    day = changed(day, f"vehicles.{int(vehicle) - 10}.costs.per_hour", 1_000_000)
    keys = [f"vrp.initial={first.folder / 'plan.json'}"]
    assert stops_of(solve(atoll, day, *keys), "id").get(vehicle) != kept
    again = solve(atoll, day, *keys, f"vrp.locked=vehicle {vehicle}")
    assert [stop for stop in stops_of(again, "id")[vehicle] if stop in kept] == kept
    assert again["unassigned"] == 0 and f"stop '{cancelled['id']}'" in again.stderr
    assert "no stop or vehicle '998'" in atoll.refuse("vrp", "day.json", *keys, "vrp.locked=998")


def test_steps_are_where_the_search_starts(atoll):
    routes = plan_of(solve(atoll, DAY))["routes"]
    steps = {
        each["vehicle"]: [{"type": s["type"], "id": s.get("id")} for s in each["steps"]] for each in routes
    }
    day = DAY | {"vehicles": [each | {"steps": steps.get(each["id"])} for each in DAY["vehicles"]]}
    assert plan_of(solve(atoll, day, "stop.generations=0"))["routes"] == routes


def test_cost_names_the_rules_that_a_plan_breaks(atoll):
    run = solve(atoll, LINE)
    write(atoll, "later.json", changed(LINE, "jobs.0.time_windows", [[0, 5]]))
    assert (
        atoll("cost", "later.json", run.folder / "plan.json", status=1).stdout
        == "vehicle 4 is too late at job 8\n"
    )


def test_a_schedule_gives_one_plan_on_any_layout_and_after_a_kill(atoll):
    command = ["vrp", write(atoll, "day.json", vroom_day(400)), *BRIEF, "device=cpu", "vrp.cooling=80"]
    whole = atoll.solve(*command, "threads=1")
    assert atoll.solve(*command, ranks=3).essence() == whole.essence()
    job = atoll.start(*command, "checkpoint.seconds=0", "output=killed", ranks=2)
    kill_once_saved(atoll, job, "killed")
    resumed = atoll.solve(*command, "--resume", output="killed")
    assert resumed["resumed_from"] > 0 and resumed.essence() == whole.essence()


def test_gpus_give_the_same_plan(atoll, gpu):
    day = vroom_day(400)
    on_cpu = solve(atoll, day, "device=cpu").essence()
    assert solve(atoll, day, "device=gpu").essence() == on_cpu
    assert solve(atoll, day, "gpus=[0,0]", ranks=2).essence() == on_cpu


def test_a_stored_day_resumes_and_its_plan_is_a_start(atoll):
    stored = ROOT / "tests/fixtures/day-1"
    shutil.copytree(stored / "run", atoll.folder / "run")
    day = json.loads((stored / "day.json").read_text())
    run = atoll.solve("vrp", stored / "day.json", "stop.generations=12", "--resume", output="run")
    assert (run["resumed_from"], run["generations"]) == (5, 12)
    assert run["best"] == checked_plan_cost(day, plan_of(run))
    again = solve(atoll, day, f"vrp.initial={stored / 'run/plan.json'}", "stop.generations=0")
    assert again["best"] == json.loads((stored / "run/result.json").read_text())["best"]


def variant(sections, kind, **keys):
    """Three customers of load 1, at 10, 20 and 30 along a line."""
    text = vrplib([(0, 0, 0), (10, 0, 1), (20, 0, 1), (30, 0, 1)], 3, kind, **keys)
    more = (
        f"{name}_SECTION\n" + "".join(f"{n} {row}\n" for n, row in enumerate(rows, 1))
        for name, rows in sections.items()
    )
    return text.replace("EOF\n", "".join(more) + "EOF\n")


@pytest.mark.parametrize(
    "text, cost",
    [
        (variant({"PRIZE": [0, 25, 0, 15]}, "PCVRP"), 55),
        (variant({"CAPACITY": [1, 2], "VEHICLES_UNIT_DISTANCE_COST": [1, 3]}, "HFVRP", VEHICLES=2), 180),
        (variant({"VEHICLES_ALLOWED_CLIENTS": ["2 4", "3"]}, "VRP", VEHICLES=2, VEHICLES_FIXED_COST=7), 114),
        (variant({"VEHICLES_RELOAD_DEPOT": [1]}, "MTVRP", VEHICLES=1, CAPACITY=2), 80),
        (variant({"BACKHAUL": [0, 3, 0, 3]}, "VRPSPD"), 80),
    ],
)
def test_vrplibs_variants_are_solved(atoll, text, cost):
    run = atoll.solve("vrp", write(atoll, "day.vrp", text), *BRIEF)
    assert run["best"] == cost == float(atoll("cost", "day.vrp", run.folder / "best.sol").stdout)
    assert "a batch takes only like vehicles" in atoll.refuse("batch", "day.vrp", "problem=vrp")


def test_a_variant_without_a_solution_fails(atoll):
    write(atoll, "day.vrp", variant({}, "VRP", VEHICLES_MAX_DISTANCE=59))
    assert "customer 3 is not served: a trip to it alone" in atoll.refuse("vrp", "day.vrp", *BRIEF, status=1)


def test_published_solutions_of_the_variants_have_their_costs(atoll, data):
    rows = [
        line.split("\t") for line in (data / "vrp/best.tsv").read_text().splitlines() if "variants/" in line
    ]
    assert len(rows) > 10
    for name, rounding, cost in rows:
        file = data / "vrp" / name
        printed = atoll("cost", file, file.with_suffix(".sol"), f"vrp.rounding={rounding}").stdout
        assert float(printed) == pytest.approx(float(cost))


def test_balance_shares_the_work(atoll):
    write(atoll, "day.vrp", vrplib(random_day(40), 1000, "CVRP"))
    cheapest = atoll.solve("vrp", "day.vrp", "stop.generations=20")
    run = atoll.solve("vrp", "day.vrp", *BRIEF, "vrp.cooling=40", "vrp.objective=balance", "vrp.vehicles=4")
    lengths = [route["duration"] for route in plan_of(run)["routes"]]
    assert len(lengths) == 4 and max(lengths) == run["longest_workload"] < 0.4 * cheapest["best"]
    assert atoll("cost", "day.vrp", run.folder / "best.sol").stdout == run.stdout
