"""Repeated places and missing roads."""

import itertools
import math
import random
import shutil

import pytest
from harness import ROOT, wait_until
from workloads import ENDLESS

SMALL = ["device=cpu", "ga.population=64"]


def write_table(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def write_tsplib(path, points, weight_type):
    rows = "".join(f"{city} {x} {y}\n" for city, (x, y) in enumerate(points, 1))
    head = f"TYPE: TSP\nDIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: {weight_type}\n"
    path.write_text(f"{head}NODE_COORD_SECTION\n{rows}EOF\n")
    return path


def random_points(count, side=10**4):
    draw = random.Random(1).randrange
    return [(draw(side), draw(side)) for _ in range(count)]


def with_repeats(places, count):
    return places + random.Random(2).choices(places, k=count - len(places))


def uphill(one, other):
    """A one-way distance that obeys the triangle inequality."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) + max(other[1] - one[1], 0)


WRITERS = {
    "xy": lambda path, points: write_table(path, ["xy", *points]),
    "latlon": lambda path, points: write_table(
        path, [("lat", "lon")] + [(x / 200, y / 200) for x, y in points]
    ),
    "ceiling": lambda path, points: write_tsplib(path, points, "CEIL_2D"),
    "one-way": lambda path, points: write_table(path, [[uphill(a, b) for b in points] for a in points]),
}


def is_merged(run):
    return "merge = true" in run.text("config.toml")


def order_of(run):
    return [int(word) for word in run.text("best.tour").partition("TOUR_SECTION")[2].split()[:-2]]


@pytest.mark.parametrize("route", [[], ["tsp.start=7"], ["tsp.route=open", "tsp.start=7", "tsp.end=3"]])
@pytest.mark.parametrize("kind", WRITERS)
def test_repeated_places_cost_nothing(atoll, kind, route):
    places = random_points(20)
    distinct = atoll.solve("tsp", WRITERS[kind](atoll.folder / "places", places), *SMALL, *route)
    stops = WRITERS[kind](atoll.folder / "stops", with_repeats(places, 200))
    run = atoll.solve("tsp", stops, *SMALL, *route)
    assert is_merged(run) and "merge" not in distinct.text("config.toml")
    assert run["best"] == pytest.approx(distinct["best"], rel=1e-12)
    assert float(run.rows("history.csv")[-1]["best"]) == pytest.approx(run["best"])
    assert atoll("length", stops, run.folder / "best.tour", *route).stdout == run.stdout
    assert order_of(run)[0] == (7 if route else 1)
    assert "tsp.end=3" not in route or order_of(run)[-1] == 3


def test_a_merged_run_publishes_whole_tours_and_is_repeated_and_resumed(atoll):
    stops = WRITERS["xy"](atoll.folder / "stops", with_repeats(random_points(100), 300))
    command = ["tsp", stops, *SMALL, "ga.crossover=order", "islands.count=2"]
    job = atoll.start(*command, ENDLESS, "output=killed")
    wait_until((atoll.folder / "killed/best.tour").exists, job)
    job.kill()
    assert float(atoll("length", stops, "killed/best.tour").stdout) > 0

    whole = atoll.solve(*command, "stop.generations=6")
    assert atoll.solve("run", whole.folder / "config.toml").essence() == whole.essence()
    atoll.solve(*command, "stop.generations=3", output="run")
    resumed = atoll.solve(*command, "stop.generations=6", "--resume", output="run", ranks=2)
    assert is_merged(resumed) and resumed.essence() == whole.essence()
    assert not is_merged(atoll.solve(*command, "stop.generations=1", "tsp.merge=false"))


def test_a_checkpoint_from_before_merging_is_carried_on_unmerged(atoll):
    fixtures = ROOT / "tests/fixtures/unmerged-1"
    (atoll.folder / "run").mkdir()
    shutil.copy(fixtures / "checkpoint", atoll.folder / "run")
    command = ["tsp", fixtures / "stops.csv", "device=cpu", "--resume"]
    read = atoll.solve(*command, "stop.generations=2", output="run")
    assert (read["resumed_from"], read["population_hash"]) == (
        2,
        "786f71db7d5616ec",
    )  # as its release reports
    for generations in (3, 4):
        carried = atoll.solve(*command, f"stop.generations={generations}", output="run")
        assert (carried["resumed_from"], carried["generations"]) == (generations - 1, generations)
        assert not is_merged(carried) and sorted(order_of(carried)) == list(range(1, 81))


def test_a_rare_repeat_is_merged_only_on_request(atoll):
    stops = WRITERS["xy"](atoll.folder / "stops", with_repeats(random_points(20_000, 10**9), 20_001))
    command = ["tsp", stops, "device=cpu", "ga.crossover=order", "ga.population=2", "stop.generations=0"]
    assert "places" not in atoll.solve(*command).stderr
    assert "20000 places" in atoll.solve(*command, "tsp.merge=true").stderr


@pytest.mark.parametrize("count, route", [(1, "closed"), (30, "open"), (500, "closed"), (600, "open")])
@pytest.mark.parametrize("kind", ["latlon", "one-way"])
def test_a_runs_report_is_the_one_that_its_files_give(atoll, kind, count, route):
    stops = WRITERS[kind](atoll.folder / "stops", random_points(count))
    command = ["tsp", stops, "device=cpu", "ga.population=8", "stop.generations=0"]
    run = atoll.solve(*command, f"tsp.route={route}", *(["tsp.format=matrix"] if kind == "one-way" else []))
    atoll("report", run.folder, "--output", run.folder / "again.html")
    assert run.text("again.html") == run.text("report.html")


def write_star(path, leaves):
    """Roads lead only to and from a hub, which is listed once for each leaf. So a tour alternates."""
    is_hub = [True, False] * leaves
    lengths = {(True, True): 0, (True, False): 1, (False, True): 1, (False, False): "inf"}
    return write_table(
        path, [[lengths[a, b] if i != j else 0 for j, b in enumerate(is_hub)] for i, a in enumerate(is_hub)]
    )


def test_a_hub_is_merged_only_on_request_and_never_beyond_the_warm_start(atoll):
    star = write_star(atoll.folder / "star", 10)
    run = atoll.solve("tsp", star, *SMALL)
    assert run["best"] == 20 and not is_merged(run)
    assert not atoll.solve("tsp", star, *SMALL, "tsp.merge=true")["passable"]
    warm_start = f"tsp.initial={run.folder}/best.tour"
    assert atoll.solve("tsp", star, *SMALL, "tsp.merge=true", warm_start)["best"] == 20


@pytest.mark.parametrize("ranks", [None, 2])
def test_places_that_rounding_keeps_apart_still_start_from_their_best_tour(atoll, ranks):
    places = random_points(30)
    distinct = atoll.solve("tsp", write_tsplib(atoll.folder / "places", places, "EUC_2D"), *SMALL)
    stops = write_tsplib(atoll.folder / "stops", with_repeats(places, 1000), "EUC_2D")
    run = atoll.solve("tsp", stops, "device=cpu", "ga.population=4", "stop.generations=0", ranks=ranks)
    assert run["best"] <= distinct["best"] and not is_merged(run)
    assert "tsp.merge=true" in run.stderr


def test_targets_and_history_count_the_legs_that_geo_puts_between_identical_points(atoll):
    stops = write_tsplib(atoll.folder / "stops", with_repeats(random_points(20, 60), 100), "GEO")
    command = ["tsp", stops, *SMALL, "tsp.merge=true", "stop.generations=30"]
    run = atoll.solve(*command)
    assert float(run.rows("history.csv")[-1]["best"]) == run["best"]
    assert atoll.solve(*command, f"stop.target={run['best']}")["stopped_by"] == "target"
    assert atoll.solve(*command, f"stop.target={run['best'] - 1}")["stopped_by"] != "target"


@pytest.mark.parametrize("crossover", ["eax", "order"])
@pytest.mark.parametrize("places", [[(3, 4)], [(0, 0), (3, 4)], [(0, 0), (3, 0), (3, 4)]])
def test_many_stops_at_very_few_places(atoll, places, crossover):
    stops = WRITERS["xy"](atoll.folder / "stops", with_repeats(places, 50))
    run = atoll.solve("tsp", stops, *SMALL, f"ga.crossover={crossover}")
    assert run["best"] == sum(math.dist(a, b) for a, b in itertools.pairwise(places + places[:1]))
    assert sorted(order_of(run)) == list(range(1, 51))


def write_sparse(path, count, one_way):
    """The file's order is no tour, and the planted one hides among as many other roads."""
    draw = random.Random(1)
    planted = draw.sample(range(count), count)
    matrix = [[0 if a == b else "inf" for b in range(count)] for a in range(count)]
    others = [draw.sample(range(count), 2) for _ in range(count)]
    for a, b in others + list(itertools.pairwise(planted + planted[:1])):
        matrix[a][b] = draw.randint(1, 1000)
        if not one_way:
            matrix[b][a] = matrix[a][b]
    return write_table(path, matrix)


@pytest.mark.parametrize("setting", ["tsp.route=open", "ga.crossover=order", "tsp.initial=in-order"])
@pytest.mark.parametrize("one_way", [False, True])
def test_a_sparse_matrix_is_passable_from_the_first_generation(atoll, one_way, setting):
    write_table(atoll.folder / "in-order", [range(200)])
    roads = write_sparse(atoll.folder / "roads", 200, one_way)
    assert atoll.solve("tsp", roads, *SMALL, "stop.generations=0", setting)["passable"]


def test_all_ranks_start_from_the_same_passable_tour(atoll):
    command = ["tsp", write_sparse(atoll.folder / "roads", 200, True), *SMALL, "stop.generations=3"]
    assert atoll.solve(*command, ranks=2).essence() == atoll.solve(*command).essence()
