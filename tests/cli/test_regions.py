"""Tours that are improved in passes: the choice of method, layouts, stops and checkpoints."""

import html
import re
import shlex
import shutil
import signal

import pytest
from harness import CONFIGS, ROOT, members_of, saved_generation, signal_all, wait_until
from workloads import write_cities

PASSES = "lk:500:200/8,lk:500:0,eax:200:12,hk:all:20,eax:300:16,eax:all:8"
SCHEDULE = ["device=cpu", f"tsp.passes={PASSES}"]


@pytest.fixture
def cities(atoll):
    return write_cities(atoll.folder / "cities.tsp", 2000)


def uses_regions(run):
    return re.search(r"""method = ["']regions""", run.text("config.toml")) is not None


def repeat_command(run):
    command = re.search(r"atoll (run .*?)</", run.text("report.html"))[1]
    return shlex.split(html.unescape(command))


def test_each_pass_is_a_generation_and_none_lengthens_the_tour(atoll, cities):
    run = atoll.solve("tsp", cities, *SCHEDULE)
    lengths = [float(row["best"]) for row in run.rows("history.csv")]
    assert (run["passes"], run["generations"], run["stopped_by"]) == (PASSES, 6, "converged")
    assert lengths == sorted(lengths, reverse=True) and lengths[-1] < 0.9 * lengths[0]
    assert int(atoll("length", cities, run.folder / "best.tour").stdout) == run["best"] == lengths[-1]


@pytest.mark.parametrize(
    ("count", "keys", "expected"),
    [
        (100, [], False),
        (100, ["stop.seconds=1000"], False),
        (20_000, ["stop.seconds=0.2"], True),
        (20_000, ["stop.seconds=0.2", "ga.population=4"], False),
        (20_000, ["stop.seconds=0.2", "islands.count=1"], False),
        (20_000, ["stop.seconds=0.2", "stop.generations=1"], False),
        (20_000, ["stop.seconds=0.2", "tsp.method=whole"], False),
    ],
)
def test_auto_takes_regions_where_a_whole_population_would_be_slow(atoll, count, keys, expected):
    run = atoll.solve("tsp", write_cities(atoll.folder / "cities.tsp", count), "device=cpu", *keys)
    assert uses_regions(run) == expected


@pytest.mark.parametrize("count", [1, 3, 4, 5, 8, 9, 40])
@pytest.mark.parametrize("route", [[], ["tsp.route=open"]])
def test_without_a_budget_a_small_tour_ends_at_the_length_of_the_whole_method(atoll, count, route):
    command = ["tsp", write_cities(atoll.folder / "cities.tsp", count), "device=cpu", *route]
    run = atoll.solve(*command, "tsp.method=regions")
    assert (run["best"], run["stopped_by"]) == (atoll.solve(*command)["best"], "converged")


def test_ranks_and_threads_change_nothing(atoll, cities):
    alone = atoll.solve("tsp", cities, *SCHEDULE, "threads=1").essence()
    assert atoll.solve("tsp", cities, *SCHEDULE, "threads=3").essence() == alone
    assert atoll.solve("tsp", cities, *SCHEDULE, ranks=3).essence() == alone


@pytest.mark.parametrize("gpus", ["gpus=[0]", "gpus=[0,0]"])
def test_gpus_change_nothing(atoll, gpu, cities, gpus):
    on_gpu = atoll.solve("tsp", cities, f"tsp.passes={PASSES}", gpus)
    assert on_gpu["device"] == "gpu"
    assert on_gpu.essence() == atoll.solve("tsp", cities, *SCHEDULE).essence()


def test_kills_and_resumes_on_other_layouts_change_nothing(atoll, cities):
    command = ["tsp", cities, "device=cpu", "tsp.passes=lk:500:0" + ",eax:150:16,eax:all:6" * 8]
    folder = atoll.folder / "killed"
    saved = 0
    for ranks in (2, 1, 3):
        job = atoll.start(*command, "checkpoint.seconds=0", "output=killed", "--resume", ranks=ranks)
        wait_until(lambda before=saved: (saved_generation(folder) or 0) > before, job, pause=0.001)
        signal_all(members_of(job), signal.SIGKILL)
        atoll.wait(job, status=-signal.SIGKILL)
        wait_until(lambda job=job: not members_of(job))
        saved = saved_generation(folder)
    resumed = atoll.solve(*command, "--resume", output="killed")
    assert 0 < resumed["resumed_from"] < resumed["generations"]
    assert resumed.essence() == atoll.solve(*command).essence()


@pytest.mark.parametrize("keys", [["tsp.method=regions"], ["ga.population=4", "stop.converged=false"]])
@pytest.mark.parametrize("ranks", [None, 2])
def test_the_reports_command_repeats_a_run_that_followed_the_clock(atoll, cities, keys, ranks):
    run = atoll.solve("tsp", cities, "device=cpu", "stop.seconds=1", *keys, ranks=ranks)
    again = atoll.solve(*repeat_command(run))
    assert run["stopped_by"] == "seconds"
    assert (again["population_hash"], again.text("best.tour")) == (
        run["population_hash"],
        run.text("best.tour"),
    )


def test_a_resume_with_a_larger_budget_goes_on_improving(atoll):
    command = ["tsp", write_cities(atoll.folder / "cities.tsp", 30_000), "device=cpu", "tsp.method=regions"]
    first = atoll.solve(*command, "stop.generations=2", output="run")
    target = f"stop.target={0.95 * first['best']}"
    resumed = atoll.solve(
        *command, "stop.generations=none", "stop.seconds=100", target, "--resume", output="run"
    )
    assert (resumed["resumed_from"], resumed["stopped_by"]) == (2, "target")


@pytest.mark.parametrize("key", ["tsp.method=whole", "islands.count=2"])
def test_a_population_that_was_cut_to_fit_the_budget_does_not_end_the_run(atoll, key):
    cities = write_cities(atoll.folder / "cities.tsp", 5000)
    run = atoll.solve("tsp", cities, "device=cpu", "threads=1", "stop.seconds=1", key)
    assert run["population"] < 48 and run["stopped_by"] == "seconds"


def test_a_population_that_converges_above_the_target_restarts(atoll):
    command = ["tsp", write_cities(atoll.folder / "cities.tsp", 300), "device=cpu"]
    optimum = atoll.solve(*command)["best"]
    small = [*command, "ga.population=4", f"stop.target={optimum}"]
    assert atoll.solve(*small)["stopped_by"] == "converged"
    assert atoll.solve(*small, "stop.seconds=100")["stopped_by"] == "target"


def test_the_sample_config_opens_with_a_descent(atoll):
    run = atoll.solve(
        "run", CONFIGS / "tsp-large.toml", "device=cpu", "stop.seconds=none", "stop.generations=3"
    )
    assert (run["cities"], run["passes"]) == (20_000, "lk:2000:600/256,lk:8000:120/16,lk:8000:0")


def test_improves_a_given_tour(atoll, cities):
    given = atoll.solve("tsp", cities, "device=cpu", "tsp.passes=lk:500:0")
    run = atoll.solve(
        "tsp", cities, "device=cpu", "tsp.passes=eax:300:16", f"tsp.initial={given.folder}/best.tour"
    )
    assert float(run.rows("history.csv")[0]["best"]) == given["best"] > run["best"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (["tsp.passes=eax:3000"], "write lk:CITIES:KICKS"),
        (["tsp.passes=eax:3000:1"], "the population cannot be"),
        (["tsp.passes=eax:2000:16000000"], "MiB"),
        (["tsp.method=regions", "ga.population=16000000"], "MiB"),
        (["tsp.method=regions", "islands.count=2"], "single tour"),
        (["tsp.method=regions", "ga.crossover=order"], "need ga.crossover=eax"),
    ],
)
def test_refuses(atoll, cities, keys, cause):
    assert cause in atoll.refuse("tsp", cities, "device=cpu", *keys)


def test_a_matrix_has_no_regions(atoll):
    matrix = atoll.folder / "matrix.csv"
    matrix.write_text("".join(",".join(str(abs(a - b)) for b in range(20)) + "\n" for a in range(20)))
    assert "a matrix has no regions" in atoll.refuse("tsp", matrix, "tsp.passes=lk:16:0")
    assert atoll.solve("tsp", matrix, "tsp.passes=lk:all:1000")["best"] == 38


def test_resumes_the_stored_checkpoint_of_a_pass_in_progress(atoll):
    shutil.copytree(ROOT / "tests/fixtures/regions-1", atoll.folder / "stored")
    command = ["tsp", "stored/cities.tsp", "device=cpu", "tsp.passes=lk:100:0,eax:30:2000"]
    assert saved_generation(atoll.folder / "stored") == 1
    resumed = atoll.solve(*command, "--resume", output="stored")
    lengths = [float(row["best"]) for row in resumed.rows("history.csv")]
    assert (resumed["resumed_from"], resumed["passes"]) == (1, "lk:100:0,eax:30:2000")
    assert int(atoll("length", "stored/cities.tsp", "stored/best.tour").stdout) == lengths[2] < lengths[1]
