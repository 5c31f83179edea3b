"""Seeded runs whose course and result files are pinned.

A change may move one of these only on purpose, with results over many seeds in its commit message.
"""

import random
import re
from pathlib import Path

import pytest
from harness import BUILD, CONFIGS, ROOT, Atoll
from workloads import write_cities, write_queries

GOLDEN = ROOT / "tests/fixtures/golden"
ISLANDS = ["islands.count=3", "islands.interval=4"]

# A ranking run takes another course on processors without fused multiply-add.
needs_fma = pytest.mark.skipif(
    not {"avx2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split()), reason="needs AVX2 and FMA"
)


def write_one_way(path, count):
    draw = random.Random(2).randrange
    rows = [[0 if row == column else draw(1, 1000) for column in range(count)] for row in range(count)]
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))


def write_places(path, count):
    draw = random.Random(3).randrange
    rows = [f"stop {stop},{draw(4700, 4800) / 100},{draw(800, 900) / 100}\n" for stop in range(count)]
    path.write_text("name,lat,lon\n" + "".join(rows))


@pytest.fixture
def inputs(atoll):
    write_cities(atoll.folder / "cities.tsp", 600)
    write_cities(atoll.folder / "country.tsp", 5000)
    write_one_way(atoll.folder / "one-way.txt", 120)
    write_places(atoll.folder / "places.csv", 24)
    write_queries(atoll.folder / "train.txt", features=12)
    write_queries(atoll.folder / "test.txt", queries=10, features=12, seed=2)


TOURS = {
    "eax": ("3fb8a8b2fb0a2fe9", ["cities.tsp", "ga.population=40", "stop.generations=12"]),
    "eax-converged": ("25598a58f62c1eb5", ["cities.tsp", "ga.population=30"]),
    "eax-islands": ("74f9e0af81c73dba", ["cities.tsp", "ga.population=48", *ISLANDS, "stop.generations=10"]),
    "eax-open": ("dbbca470f45519f6", ["cities.tsp", "ga.population=30", "tsp.route=open", "tsp.start=7"]),
    "eax-one-way": ("468a73abc5f91dc1", ["one-way.txt", "ga.population=30", "stop.generations=10"]),
    "classic": (
        "4a34ed2eab5d732e",
        ["cities.tsp", "ga.crossover=order", "ga.population=150", *ISLANDS, "stop.generations=30"],
    ),
    "regions": ("60dadbced6703e82", ["country.tsp", "tsp.passes=lk:1000:60/4,lk:800:40,eax:700:12"]),
    "regions-whole": ("7322c22db3a15b89", ["one-way.txt", "tsp.passes=lk:all:50,hk:all:50,eax:all:20"]),
    "eax-then-passes": (
        "6487fea453fab92e",
        ["cities.tsp", "ga.population=8", "tsp.passes=lk:200:50,eax:300:16"],
    ),
}
BATCHES = {
    "lines": ("d6d6ba60a3032496", [CONFIGS / "samples/uniform40x50.txt"]),
    "files": (
        "41f93cad7ee72df1",
        ["cities.tsp", "one-way.txt", "places.csv", "ga.population=20", "batch.seeds=2"],
    ),
}
# Ranking runs have a hash for the rows in canonical order, and one for the rows as they come.
RANKERS = {
    "linear": ("86e0b63ecfb79552", "d195385ca8d37110"),
    "additive": ("7d6b9e0a286538cb", "9fa69a66ebbdd1a4"),
}
TUNINGS = {
    "formula": (("8b55ab2fa3625a3d", "6d06fb63dbd37deb"), ["formula.toml"]),
    "formula-folds": (
        ("4c879e386d572c40", "d657908386609a48"),
        ["formula.toml", "rank.folds=2", "ga.population=32", "islands.count=2"],
    ),
    "fusion": (("83cde12833a1155a", "83cde12833a1155a"), ["fusion.toml"]),
}
LIBRARY = {
    "assignment": ("7f7d2f56f00b6b9e", [ROOT / "examples/assignment/offices.dat"]),
    "rastrigin": ("8fc1ddd76794bbbf", []),
}


@pytest.mark.parametrize("name", TOURS)
def test_tours(atoll, inputs, name):
    expected, arguments = TOURS[name]
    assert atoll.solve("tsp", *arguments, "device=cpu")["population_hash"] == expected


@pytest.mark.parametrize("name", TOURS)
def test_tours_on_a_gpu(atoll, gpu, inputs, name):
    expected, arguments = TOURS[name]
    assert atoll.solve("tsp", *arguments, "device=gpu")["population_hash"] == expected


@pytest.mark.parametrize("name", TOURS)
def test_tours_in_launches_that_suit_a_watchdog(atoll, gpu, inputs, name, monkeypatch):
    monkeypatch.setenv("ATOLL_SHORT_LAUNCHES", "1")
    expected, arguments = TOURS[name]
    assert atoll.solve("tsp", *arguments, "device=gpu")["population_hash"] == expected


@pytest.mark.parametrize("name", BATCHES)
def test_batches(atoll, inputs, name):
    expected, arguments = BATCHES[name]
    assert atoll.solve("batch", *arguments, "device=cpu")["population_hash"] == expected


@pytest.mark.parametrize("name", BATCHES)
@pytest.mark.parametrize("short_launches", [False, True])
def test_batches_on_a_gpu(atoll, gpu, inputs, name, short_launches, monkeypatch):
    if short_launches:
        monkeypatch.setenv("ATOLL_SHORT_LAUNCHES", "1")

    expected, arguments = BATCHES[name]
    assert atoll.solve("batch", *arguments, "device=gpu")["population_hash"] == expected


def hashes_in_both_orders(atoll, command):
    return tuple(atoll.solve(*command, f"checks={checks}")["population_hash"] for checks in ("true", "false"))


@needs_fma
@pytest.mark.parametrize("name", TUNINGS)
def test_tunings(atoll, name):
    expected, (config, *keys) = TUNINGS[name]
    command = ["run", CONFIGS / config, *keys, "device=cpu", "islands.interval=4", "stop.generations=12"]
    assert hashes_in_both_orders(atoll, command) == expected


@needs_fma
@pytest.mark.parametrize("model", RANKERS)
def test_rankers(atoll, inputs, model):
    command = ["rank", "train.txt", f"rank.model={model}", "device=cpu", "stop.generations=20"]
    assert hashes_in_both_orders(atoll, command) == RANKERS[model]


@pytest.mark.parametrize("name", LIBRARY)
def test_library_problems(tmp_path, name):
    expected, file = LIBRARY[name]
    run = Atoll(tmp_path, BUILD / name).solve("solve", *file, *ISLANDS, "device=cpu", "stop.generations=20")
    assert run["population_hash"] == expected


def without_times_and_paths(run, name):
    text = run.stdout if name == "stdout" else (run.folder / name).read_bytes().decode()
    if name == "config.toml":  # the pinned files are older than these keys
        text = re.sub(r"(?m)^(checks|gain|ties) = .*\n", "", text)
    if name == "stdout":  # and than the line on the gain
        text = re.sub(r"(?m)^gain over .*\n", "", text)
    if name == "history.csv":
        return re.sub(r"(?m)^(\d+),[^,]+", r"\1,TIME", text)
    if name == "result.json":
        text = re.sub(r',\s+"(mean_loss": [^\n]+|(before|after)": \[[^]]+\])', "", text)  # and these fields
        phases = "|".join(["seconds", *run["timing"]])
        return re.sub(
            r'"version": ".*"', '"version": ""', re.sub(rf'("({phases})": )[^,\n]+', r"\g<1>0", text)
        )
    return text.replace(str(run.folder.parent.resolve()), "FOLDER")


def to_12_places(text):
    """The last digits of a mean depend on the order in which it is summed."""
    return re.sub(r"(\.\d{12})\d+", r"\1", text)


def without_course(text, name):
    """The pinned tour is from a release whose generations differed, but for the first."""
    if name == "history.csv":
        return "".join(text.splitlines(keepends=True)[:2])
    return re.sub(r'("(generations|evaluations)": )\d+', r"\1", text) if name == "result.json" else text


COMMON = ["stdout", "config.toml", "history.csv", "result.json"]
SMALL_RUNS = [
    (
        "tour",
        ["tsp", "places.csv", "tsp.start=stop 5", "tsp.children=24"],
        ["best.tour", "route.csv", "route.geojson"],
    ),
    pytest.param(
        "ranker",
        ["rank", "train.txt", "rank.test=test.txt", "stop.generations=10", "checks=false", "rank.ties=file"],
        ["model.json"],
        marks=needs_fma,
    ),
]


@pytest.mark.parametrize("name, arguments, answers", SMALL_RUNS)
def test_result_files(atoll, inputs, name, arguments, answers):
    run = atoll.solve(*arguments, "device=cpu", "threads=1")
    for file in COMMON + answers:
        pinned = (GOLDEN / name / file).read_bytes().decode()
        found = without_times_and_paths(run, file)
        if name == "tour":
            found, pinned = without_course(found, file), without_course(pinned, file)
        assert to_12_places(found) == to_12_places(pinned), file
