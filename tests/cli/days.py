"""Generated days, and a check of VROOM's plans that shares nothing with the program."""

import json
import math
import random

HOUR = 3600
BRIEF = [
    "vrp.members=2",
    "vrp.trials=4",
    "vrp.width=3",
    "vrp.rounds=60",
    "vrp.temperature=1",
    "vrp.cooling=12",
]


def vroom_day(tasks, seed=1):
    draw = random.Random(seed)
    places = [(draw.uniform(0, 2000), draw.uniform(0, 2000)) for _ in range(tasks + 2)]

    def step(number):
        windows = draw.choice([[(0, 24)], [(8, 12)], [(9, 10), (14, 16)]])
        return {
            "id": number,
            "location_index": number,
            "location": [10 + places[number][0] / 1e4, 50 + places[number][1] / 1e4],
            "service": 60 * draw.randint(2, 9),
            "setup": draw.choice([0, 120]),
            "time_windows": [[HOUR * opens, HOUR * closes] for opens, closes in windows],
        }

    def job(number):
        load = {draw.choice(["delivery", "delivery", "pickup"]): [draw.randint(1, 30), 1]}
        return step(number) | load | {"skills": draw.choice([[], [], [], [7]])}

    def vehicle(number):
        lunch = {"id": 1, "service": 1800, "time_windows": [[12 * HOUR, 13 * HOUR]]}
        return {
            "id": 10 + number,
            "start_index": number % 2,
            "capacity": [300, 25],
            "skills": [7] * (number % 2),
            "time_window": [8 * HOUR, 17 * HOUR],
            "speed_factor": 1.5 if number % 4 == 0 else 1,
            "costs": {"fixed": 500},
            "breaks": [lunch],
        } | ({"end_index": 0} if number % 3 else {})

    return {
        "vehicles": [vehicle(number) for number in range(2 + tasks // 10)],
        "jobs": [job(number) for number in range(2, tasks)],
        "shipments": [{"pickup": step(tasks), "delivery": step(tasks + 1), "amount": [40, 2]}],
        "matrices": {
            "car": {"durations": [[int(math.dist(a, b) + a[0] / 50) for b in places] for a in places]}
        },
    }


def checked_plan_cost(day, plan):
    """For a day of vroom_day's kind, all of which must be served."""
    tasks = {("job", job["id"]): job for job in day["jobs"]}
    for shipment in day["shipments"]:
        for kind in ("pickup", "delivery"):
            tasks[kind, shipment[kind]["id"]] = shipment[kind] | {kind: shipment["amount"]}
    cost = 0
    for route in plan["routes"]:
        vehicle = next(each for each in day["vehicles"] if each["id"] == route["vehicle"])
        start, *steps, end = route["steps"]
        jobs = [tasks["job", step["id"]] for step in steps if step["type"] == "job"]
        load = [sum(job.get("delivery", [0, 0])[k] for job in jobs) for k in (0, 1)]
        assert start["load"] == load and [step["type"] for step in steps].count("break") == 1
        at, free, driving = vehicle["start_index"], start["arrival"], 0
        for step in steps:
            task = vehicle["breaks"][0] if step["type"] == "break" else tasks.pop((step["type"], step["id"]))
            begins, place = step["arrival"] + step["waiting_time"], task.get("location_index", at)
            assert any(opens <= begins <= closes for opens, closes in task["time_windows"])
            assert set(task.get("skills", [])) <= set(vehicle["skills"])
            assert all(held <= most for held, most in zip(load, vehicle["capacity"], strict=True))
            if step["type"] == "break":
                free += task["service"]
                continue
            leg = day["matrices"]["car"]["durations"][at][place] / vehicle["speed_factor"] * (at != place)
            assert step["arrival"] >= int(free + leg)
            free, at, driving = begins + task["service"] + task["setup"], place, driving + leg
            load = [load[k] + task.get("pickup", [0, 0])[k] - task.get("delivery", [0, 0])[k] for k in (0, 1)]
            assert step["load"] == load
        driving += (
            day["matrices"]["car"]["durations"][at][0] / vehicle["speed_factor"] * ("end_index" in vehicle)
        )
        assert start["arrival"] >= 8 * HOUR and free <= end["arrival"] <= 17 * HOUR
        cost += 500 + driving
    assert not tasks
    return round(cost)


def write(atoll, name, content):
    (atoll.folder / name).write_text(
        content if isinstance(content, str) else json.dumps(content), encoding="utf-8"
    )
    return name


def plan_of(run):
    return json.loads(run.text("plan.json"))


def stops_of(run, field="name"):
    """By vehicle, from routes.csv."""
    routes = {}
    for row in run.rows("routes.csv"):
        if row["stop"]:
            routes.setdefault(row["vehicle"], []).append(row[field])
    return routes
