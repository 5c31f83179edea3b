"""Vehicle routing from the command line."""

import json
import math
import shutil
import signal

import pytest
from fleets import checked_cost, random_day, routes_of, solomon, vrplib
from harness import CONFIGS, ROOT, Run, kill_once_saved, saved_generation, wait_until

DAY = random_day(300)
SMALL = random_day(12)
SCHEDULE = [
    "vrp.members=4",
    "vrp.trials=16",
    "vrp.width=4",
    "vrp.rounds=50",
    "vrp.temperature=1",
    "vrp.breeding=0.4",
    "vrp.cooling=40",
]
ROUNDINGS = {
    "nearest": lambda leg: math.floor(leg + 0.5),
    "tenths": lambda leg: math.floor(10 * leg) / 10,
    "thousandths": lambda leg: round(leg, 3),
    "none": lambda leg: leg,
}


def write(atoll, text, name="day.vrp"):
    (atoll.folder / name).write_text(text, encoding="utf-8", newline="")
    return name


@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_the_routes_keep_every_rule_and_cost_what_is_said(atoll, rounding):
    file, key = write(atoll, vrplib(DAY)), f"vrp.rounding={rounding}"
    run = atoll.solve("vrp", file, key, *SCHEDULE)
    assert run["best"] == pytest.approx(
        checked_cost(DAY, routes_of(run), rounding=ROUNDINGS[rounding]), abs=1e-6
    )
    assert (run["vehicles"], run["stopped_by"]) == (len(routes_of(run)), "converged")
    assert run["best"] < 0.95 * float(run.rows("history.csv")[0]["best"])
    assert atoll("cost", file, run.folder / "best.sol", key).stdout == run.stdout
    visits = run.rows("routes.csv")
    assert [int(row["place"]) for row in visits] == [
        place for route in routes_of(run) for place in (0, *route, 0)
    ]
    assert sum(float(row["leg"]) for row in visits) == pytest.approx(run["best"])
    assert run.text("report.html").count("<title>Route ") == run["vehicles"]


def test_a_cvrp_is_rounded_unless_that_would_wipe_out_its_legs(atoll):
    assert isinstance(atoll.solve("vrp", write(atoll, vrplib(SMALL, kind="CVRP")))["best"], int)
    file = write(atoll, vrplib([(x / 200, y / 200, *rest) for x, y, *rest in SMALL], kind="CVRP"))
    assert "vrp.rounding=none" in atoll.refuse("vrp", file)
    assert 2 < atoll.solve("vrp", file, "vrp.rounding=none")["best"] < 6


def test_other_spellings_give_the_same_routes(atoll):
    text = vrplib(SMALL, VEHICLES=12)
    later = [
        (x, y, demand, opens + 1_700_000_000, closes + 1_700_000_000, service)
        for x, y, demand, opens, closes, service in SMALL
    ]
    texts = [
        text,
        solomon(SMALL, 12),
        "\ufeff" + text.lower().replace(" ", "\t").replace("\n", " \r\n\r\n"),
        vrplib(later),
    ]
    assert len({atoll.solve("vrp", write(atoll, each)).text("best.sol") for each in texts}) == 1


def test_a_matrix_may_be_one_way(atoll):
    keys = "DIMENSION: 3\nCAPACITY: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    run = atoll.solve(
        "vrp",
        write(atoll, keys + "EDGE_WEIGHT_SECTION\n0 9 1.5\n2 0 9\n9 3 0\nDEMAND_SECTION\n1 0\n2 1\n3 1\n"),
    )
    assert (routes_of(run), run["best"]) == ([[2, 1]], 6.5)


@pytest.mark.parametrize("order", ["latlon", "lonlat"])
def test_places_on_the_globe_are_kilometres_apart(atoll, order):
    degree = 6371.0088 * math.pi / 180
    places = [(0, 179.5), (0, 178.5), (0, -179.5)]
    rows = [
        (*(place if order == "latlon" else place[::-1]), min(at, 1), 0, 9, 0)
        for at, place in enumerate(places)
    ]
    command = ["vrp", write(atoll, vrplib(rows, 1)), f"vrp.format={order}"]
    assert "vrp.speed" in atoll.refuse(*command)
    assert "reaches the depot at 11.1" in atoll.refuse(*command, "vrp.speed=20")
    run = atoll.solve(*command, "vrp.speed=50")
    assert run["best"] == pytest.approx(4 * degree)
    assert atoll("cost", command[1], run.folder / "best.sol", command[2], "vrp.speed=50").stdout == run.stdout
    visit = next(row for row in run.rows("routes.csv") if row["place"] == "2")
    assert (visit["longitude"], float(visit["arrival"])) == ("-179.5", pytest.approx(degree / 50))
    shapes = [feature["geometry"] for feature in json.loads(run.text("routes.geojson"))["features"]]
    assert {"type": "LineString", "coordinates": [[179.5, 0], [178.5, 0], [179.5, 0]]} in shapes
    (cut,) = (shape["coordinates"] for shape in shapes if shape["type"] == "MultiLineString")
    assert cut == [[[179.5, 0], [180, 0]], [[-180, 0], [-179.5, 0], [-180, 0]], [[180, 0], [179.5, 0]]]


def test_a_run_that_is_stopped_before_it_has_a_solution_can_be_resumed(atoll):
    file = write(atoll, vrplib([SMALL[0], *[(103, 104, 6, 0, 500, 0)] * 3], 10, VEHICLES=2))
    job = atoll.start("vrp", file, "stop.generations=1e9", "checkpoint.seconds=0", "output=run")
    wait_until(lambda: saved_generation(atoll.folder / "run"), job)
    job.send_signal(signal.SIGUSR1)
    assert "there is no solution yet" in atoll.wait(job, status=75).stderr
    run = Run(atoll.folder / "run")
    assert (run["best"], run["unassigned"]) == (None, 3) and not (run.folder / "best.sol").exists()


def test_a_fleet_is_kept_to_or_made_small(atoll):
    rows = [
        (0, 0, 0, 0, 9999, 0),
        *((x, y, demand, 0, 9999, 0) for x, demand in ((-100, 6), (100, 4)) for y in (0, 1)),
    ]
    assert atoll.solve("vrp", write(atoll, vrplib(rows, 10)))["vehicles"] == 3
    fewest = atoll.solve("vrp", "day.vrp", "vrp.objective=vehicles")
    limited = atoll.solve("vrp", write(atoll, vrplib(rows, 10, VEHICLES=2)))
    assert fewest["vehicles"] == 2 and fewest["best"] == limited["best"] == pytest.approx(800, abs=0.1)


def test_an_instance_without_a_solution_is_explained(atoll):
    def refusal(rows, status=2, **keys):
        return atoll.refuse(
            "vrp",
            write(atoll, vrplib([SMALL[0], *rows], 10, **keys)),
            "output=run",
            "--overwrite",
            status=status,
        )

    near = (103, 104, 6, 0, 500, 0)
    assert "only customer 2 carries 11, and the capacity is 10" in refusal([near, (1, 1, 11, 0, 500, 0)])
    assert "reaches customer 1 at 5, and that closes at 4" in refusal([(103, 104, 1, 0, 4, 0)])
    assert "reaches the depot at 1205" in refusal([(103, 104, 1, 1200, 1300, 0)])
    assert "takes 2 vehicles of capacity 10, and there are 1" in refusal([near, near], VEHICLES=1)
    assert "there are 3 routes, and 2 vehicles" in refusal([near] * 3, 1, VEHICLES=2)
    assert not (atoll.folder / "run/best.sol").exists()


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("TYPE : VRPTW", "TYPE : OVRP", "1: TYPE 'OVRP' is not supported"),
        ("CAPACITY : 60", "CAPACITY : 60\nDISTANCE : 200", "4: 'DISTANCE' is not supported"),
        ("CAPACITY : 60", "CAPACITY : 60,5", "3: '60,5' is no number"),
        ("EUC_2D", "GEO", "4: EDGE_WEIGHT_TYPE 'GEO'"),
        ("DIMENSION : 13", "DIMENSION : 14", "19: the section ends after 13 of the 14 places"),
        ("DIMENSION : 13", "DIMENSION : 9000000", "2: the file is too short"),
        ("DEMAND_SECTION\n1 0", "DEMAND_SECTION\n2 0", "21: place 2 is listed twice"),
        ("DEMAND_SECTION\n1 0", "DEMAND_SECTION\n1 0 3", "20: this line is '1 0 3'; write `place demand`"),
        ("1 0 1200", "1 1200 0", "34: this window closes before it opens"),
        ("SERVICE_TIME_SECTION", "BONUS_SECTION", "47: 'BONUS_SECTION' is not supported"),
        ("1\n-1", "1\n3\n-1", "63: only the first places may be depots"),
        ("TIME_WINDOW_SECTION", "EOF", "33: there is no TIME_WINDOW_SECTION"),
    ],
)
def test_bad_input_is_refused_by_its_line(atoll, old, new, words):
    assert f"day.vrp:{words}" in atoll.refuse("vrp", write(atoll, vrplib(SMALL).replace(old, new)))


def test_cost_lists_the_broken_rules(atoll):
    file = write(atoll, vrplib([SMALL[0], (103, 104, 6, 50, 60, 0), (103, 104, 6, 0, 9, 0), SMALL[1]], 10))
    solution = write(atoll, "Route #1: 1 2\nCost 10\n", "bad.sol")
    assert atoll("cost", file, solution, status=1).stdout.splitlines() == [
        "route 1 carries 12, and the capacity is 10",
        "route 1 reaches customer 2 at 50, and that closes at 9",
        "customer 3 is visited 0 times",
    ]
    assert "route 1 carries 12" in atoll.refuse("vrp", file, f"vrp.initial={solution}")
    assert "bad.sol:1: a customer is 4" in atoll.refuse(
        "cost", file, write(atoll, "Route #1: 4\n", "bad.sol")
    )


def test_a_warm_start_is_never_made_worse(atoll):
    good = atoll.solve("vrp", write(atoll, vrplib(DAY)), *SCHEDULE)
    brief = ["vrp", "day.vrp", "stop.generations=1", "vrp.width=1", "vrp.rounds=100", "vrp.temperature=50"]
    assert (
        atoll.solve(*brief, f"vrp.initial={good.folder / 'best.sol'}")["best"]
        <= good["best"]
        < atoll.solve(*brief)["best"]
    )


def test_any_layout_and_a_killed_run_give_the_same_routes(atoll):
    command = ["vrp", write(atoll, vrplib(DAY)), *SCHEDULE, "device=cpu", "vrp.cooling=120"]
    whole = atoll.solve(*command, "threads=1")
    assert atoll.solve(*command, ranks=3).essence() == whole.essence()
    assert atoll.solve("run", whole.folder / "config.toml", "threads=2").essence() == whole.essence()

    job = atoll.start(
        *command,
        "checkpoint.seconds=0",
        "output=killed",
        "stop.converged=false",
        "stop.generations=120",
        ranks=2,
    )
    kill_once_saved(atoll, job, "killed")
    resumed = atoll.solve(*command, "--resume", output="killed")
    assert resumed["resumed_from"] > 0 and resumed.essence() == whole.essence()


@pytest.mark.parametrize("members", [1, 2, 7])
def test_ranks_hold_any_number_of_members(atoll, members):
    command = ["vrp", write(atoll, vrplib(DAY)), *SCHEDULE, "device=cpu", f"vrp.members={members}"]
    assert atoll.solve(*command, "threads=1", ranks=3).essence() == atoll.solve(*command).essence()


def test_gpus_give_the_same_routes(atoll, gpu):
    command = ["vrp", write(atoll, vrplib(DAY)), *SCHEDULE]
    on_cpu = atoll.solve(*command, "device=cpu").essence()
    assert atoll.solve(*command, "device=gpu").essence() == on_cpu
    assert atoll.solve(*command, "gpus=[0,0]", ranks=2).essence() == on_cpu


def test_a_budget_cools_by_the_clock_and_promises_no_repeat(atoll):
    run = atoll.solve("run", CONFIGS / "vrp.toml", "stop.seconds=0.3")
    assert (run["stopped_by"], run["cooled_by"]) == ("seconds", "clock")
    assert "another run will differ" in run.text("report.html")


def test_a_seeded_run_is_pinned(atoll):
    assert atoll.solve("run", CONFIGS / "vrp.toml", *SCHEDULE)["population_hash"] == "bc2205eab71a068a"


def test_a_stored_run_resumes(atoll):
    stored = ROOT / "tests/fixtures/routes-1"
    shutil.copytree(stored / "run", atoll.folder / "run")
    run = atoll.solve("vrp", stored / "day.vrp", "stop.generations=20", "--resume", output="run")
    assert (run["resumed_from"], run["generations"]) == (5, 20)
    assert run["best"] == pytest.approx(checked_cost(random_day(30), routes_of(run)))


def test_published_solutions_have_their_costs(atoll, data):
    rows = [line.split("\t") for line in (data / "vrp/best.tsv").read_text().splitlines()]
    known = [(data / "vrp" / name, *rest) for name, *rest in rows if name.startswith(("x/", "windows/"))]
    assert len(known) > 20
    for file, rounding, cost in known:
        if file.with_suffix(".sol").exists():
            printed = atoll("cost", file, file.with_suffix(".sol"), f"vrp.rounding={rounding}").stdout
            assert float(printed) == pytest.approx(float(cost), rel=1e-4), file
