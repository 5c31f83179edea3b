"""Tours, as a user asks for them."""

import csv
import gzip
import json
import math
import os
import random

import pytest
from harness import CONFIGS
from workloads import write_cities


def write_points(atoll, points, header="x,y"):
    path = atoll.folder / "points.csv"
    path.write_text("\n".join([header, *(",".join(map(str, point)) for point in points)]), encoding="utf-8")
    return path


def names_on(run):
    return [row["name"] for row in run.rows("route.csv")]


def test_published_tours_measure_their_optima(atoll, data):
    with open(data / "tsp/optima.tsv") as table:
        optima = {row["name"]: row["optimum"] for row in csv.DictReader(table, delimiter="\t")}
    tours = sorted(data.glob("tsp/*.opt.tour"))
    assert tours
    for tour in tours:
        name = tour.name.removesuffix(".opt.tour")
        assert atoll("length", data / f"tsp/{name}.tsp", tour).stdout.strip() == optima[name], name


@pytest.mark.parametrize(
    "name, optimum",
    [("berlin52.tsp", 7542), ("gr202.tsp", 40160), ("linhp318.tsp", 45214), ("ftv70.atsp", 1950)],
)
def test_the_defaults_find_the_optimum(atoll, data, name, optimum):
    run = atoll.solve("tsp", data / "tsp" / name)
    assert (run.stdout, run["best"], run["stopped_by"]) == (f"{optimum}\n", optimum, "converged")
    assert atoll("length", data / "tsp" / name, run.folder / "best.tour").stdout == run.stdout


def test_the_defaults_search_a_lattice_after_convergence(atoll):
    lattice = write_points(atoll, [(x / 10, y / 10) for x in range(8) for y in range(8)])
    run = atoll.solve("tsp", lattice)
    assert (run["passes"], run["stopped_by"], run["best"]) == ("hk:all:600", "converged", pytest.approx(6.4))
    assert atoll.solve("run", run.folder / "config.toml").essence() == run.essence()
    atoll.solve("tsp", lattice, "stop.generations=1", output="run")
    resumed = atoll.solve("tsp", lattice, "stop.generations=none", "--resume", output="run")
    assert resumed.essence() == run.essence()

    assert "passes" not in atoll.solve("tsp", lattice, "ga.population=30").result
    assert "passes" not in atoll.solve("tsp", write_cities(atoll.folder / "scattered.tsp", 64)).result


def test_order_crossover_comes_within_five_percent(atoll, data):
    assert atoll.solve("tsp", data / "tsp/berlin52.tsp", "ga.crossover=order")["best"] <= 1.05 * 7542


def test_the_shipped_configs_run(atoll):
    classic = atoll.solve("run", CONFIGS / "tsp-classic.toml")
    assert classic["best"] <= 1.1 * atoll.solve("tsp", CONFIGS / "samples/scatter50.tsp")["best"]
    assert atoll.solve("run", CONFIGS / "tsp.toml")["stopped_by"] == "converged"


@pytest.mark.parametrize("scale", [1, 1e-6, 1e12])
def test_real_distances_stay_real(atoll, scale):
    grid = write_points(atoll, [(x * scale, y * scale) for x in range(3) for y in range(3)])
    assert atoll.solve("tsp", grid)["best"] == pytest.approx((8 + math.sqrt(2)) * scale, rel=1e-12)


@pytest.mark.parametrize("crossover", ["eax", "order"])
@pytest.mark.parametrize(
    "points, length",
    [
        ([(3, 4)], 0),
        ([(0, 0), (3, 4)], 10),
        ([(0, 0), (3, 4), (3, 0)], 12),
        ([(5, 5)] * 2000, 0),
        ([(3 * (step * 7 % 2000), 4 * (step * 7 % 2000)) for step in range(2000)], 2 * 5 * 1999),
    ],
    ids=["one", "two", "three", "equal", "line"],
)
def test_plain_cases_are_answered_at_once(atoll, crossover, points, length):
    run = atoll.solve("tsp", write_points(atoll, points), f"ga.crossover={crossover}")
    assert (run["best"], run["generations"]) == (length, 0)


@pytest.mark.parametrize(
    "encode, keys",
    [
        (lambda text: text.encode("utf-8-sig"), []),
        (lambda text: text.encode("utf-16"), ["encoding=utf-16"]),
        (lambda text: text.replace("\n", "\r\n").encode("cp1252"), ["encoding=windows-1252"]),
        (lambda text: gzip.compress(text.encode()), []),
    ],
    ids=["bom", "utf-16", "windows", "gzip"],
)
def test_encodings_keep_names_and_lengths(atoll, encode, keys):
    path = atoll.folder / "stops.csv"
    path.write_bytes(encode("Name;X;Y\nZürich;0;0\nÅre;1,5;0\nc;1,5;2\n"))
    run = atoll.solve("tsp", path, "tsp.start=Åre", *keys)
    assert atoll("length", path, run.folder / "best.tour", *keys).stdout == "6\n"
    assert (run["best"], names_on(run)[0], set(names_on(run))) == (6, "Åre", {"Zürich", "Åre", "c"})


def test_text_that_is_not_utf8_is_refused_until_its_encoding_is_named(atoll):
    (atoll.folder / "stops.csv").write_bytes("name,x,y\nPiešťany,0,0\nŹródła,3,4\nc,3,0\n".encode("cp1250"))
    refusal = atoll.refuse("tsp", "stops.csv")
    assert refusal.startswith("stops.csv:2: ") and "encoding=windows-1252" in refusal
    assert "iconv -l" in atoll.refuse("tsp", "stops.csv", "encoding=polish", "--check")
    run = atoll.solve("tsp", "stops.csv", "encoding=windows-1250")
    assert (run["best"], set(names_on(run))) == (12, {"Piešťany", "Źródła", "c"})


def test_an_open_route_keeps_its_ends(atoll):
    angles = random.Random(1).sample(range(30), 30)
    arc = [(f"s{angle}", math.cos(angle / 10), math.sin(angle / 10)) for angle in angles]
    command = ["tsp", write_points(atoll, arc, "name,x,y"), "tsp.route=open"]
    assert atoll.solve(*command)["best"] == pytest.approx(29 * 2 * math.sin(0.05))
    assert names_on(atoll.solve(*command, "tsp.start=s29")) == [f"s{angle}" for angle in range(29, -1, -1)]
    detour = names_on(atoll.solve(*command, "tsp.start=s10", "tsp.end=s12"))
    assert (detour[0], detour[-1], len(set(detour)), len(detour)) == ("s10", "s12", 30, 30)
    assert "s12" in atoll.refuse(*command, "tsp.start=s12x")


def test_one_way_roads_are_driven_the_right_way(atoll):
    matrix = [[0 if a == b else 1 if b == (a - 7) % 20 else 50 for b in range(20)] for a in range(20)]
    run = atoll.solve("tsp", write_points(atoll, matrix, header=""))
    assert (run["best"], names_on(run)[:3]) == (20, ["1", "14", "7"])


def test_a_tour_over_a_missing_road_has_no_length(atoll):
    roads = write_points(atoll, [(0, 5, "inf"), (5, 0, 2), ("inf", 2, 0)], header="")
    run = atoll.solve("tsp", roads)
    assert (run.stdout, run["passable"]) == ("inf\n", False)
    assert atoll("length", roads, run.folder / "best.tour").stdout == "inf\n"


def test_places_on_earth_give_kilometres_and_a_map(atoll):
    equator = [(f"<b>{degrees}", 0, degrees) for degrees in range(-165, 180, 30)]
    run = atoll.solve("tsp", write_points(atoll, equator, "name,lat,lon"))
    assert run["best"] == pytest.approx(2 * math.pi * 6371.0088)
    assert float(run.rows("route.csv")[-1]["total"]) == pytest.approx(run["best"])
    line, *stops = json.loads(run.text("route.geojson"))["features"]
    assert line["geometry"]["type"] == "MultiLineString"
    assert [stop["properties"]["name"] for stop in stops] == names_on(run)[:-1]


@pytest.fixture
def warm_start(atoll):
    """A command that solves briefly from a good tour, and that tour's length."""
    cities = write_cities(atoll.folder / "cities.tsp", 300)
    good = atoll.solve("tsp", cities, "ga.population=40")
    brief = ["tsp", cities, "ga.population=8", "stop.generations=2"]
    return [*brief, f"tsp.initial={good.folder / 'best.tour'}"], good["best"]


def population_bests(run):
    return [float(row["best"]) for row in run.rows("history.csv")]


@pytest.mark.parametrize("crossover", ["eax", "order"])
def test_a_warm_start_joins_the_population_and_is_not_lost(atoll, warm_start, crossover):
    command, length = warm_start
    cold = population_bests(atoll.solve(*command, f"ga.crossover={crossover}", "tsp.initial=none"))
    warm = population_bests(atoll.solve(*command, f"ga.crossover={crossover}"))
    assert min(cold) > length == warm[0] >= warm[-1]


def test_a_warm_start_that_the_population_loses_is_still_the_answer(atoll, warm_start):
    command, length = warm_start
    run = atoll.solve(*command, "ga.crossover=order", "ga.elites=0", "ga.mutation_rate=1")
    assert population_bests(run)[-1] > length == run["best"]


def test_a_file_name_that_is_not_utf8_is_rerun_and_resumed(atoll):
    cities = write_cities(atoll.folder / os.fsdecode(b"caf\xe9 100%41.tsp"), 50)
    first = atoll.solve("tsp", cities, "ga.population=8", "stop.generations=1", output="first")
    assert "/caf%E9%20100%2541.tsp" in first.text("config.toml")
    again = atoll.solve("run", "first/config.toml")
    assert again["population_hash"] == first["population_hash"]
    resumed = atoll.solve("run", "first/config.toml", "stop.generations=2", "--resume", output="first")
    assert resumed["resumed_from"] == 1


def test_a_stop_during_the_start_gives_a_tour(atoll):
    cities = write_cities(atoll.folder / "cities.tsp", 20_000)
    run = atoll.solve("tsp", cities, "device=cpu", "threads=1", "ga.population=200", "stop.seconds=0.001")
    assert (run["stopped_by"], run["generations"]) == ("seconds", 0)
    assert atoll("length", cities, run.folder / "best.tour").stdout == run.stdout


def one_population(atoll, generations, *settings, **options):
    cities = write_cities(atoll.folder / "cities.tsp", 500)
    fixed = ["ga.population=50", f"stop.generations={generations}"]
    return atoll.solve("tsp", cities, *fixed, *settings, **options).essence()


@pytest.mark.parametrize("generations", [8, 10_000])
def test_one_population_spans_any_ranks(atoll, generations):
    alone = one_population(atoll, generations, "device=cpu")
    assert one_population(atoll, generations, "device=cpu", ranks=3) == alone


@pytest.mark.parametrize("generations", [8, 10_000])
def test_one_population_spans_any_gpu_workers(atoll, gpu, generations):
    on_cpu = one_population(atoll, generations, "device=cpu")
    assert one_population(atoll, generations, "gpus=[0,0]") == on_cpu
    assert one_population(atoll, generations, "device=gpu", ranks=3) == on_cpu


def test_idle_gpus_are_pointed_out(atoll, gpu):
    run = atoll.solve("run", CONFIGS / "tsp.toml", "ga.population=100", "gpus=[0,0]")
    assert "more cannot shorten the run" in run.stderr
