"""Batches: their inputs, their result files, and their independence of the layout."""

import gzip
import math
import random
import shutil
import signal
import time

import pytest
from harness import CONFIGS, ROOT, Run, members_of, signal_all, wait_until
from workloads import write_archive, write_cities, write_npy

SQUARE = "0 0 1 1 0 1 1 0"


def random_instances(sizes, seed=1):
    draw = random.Random(seed).random
    return [[(draw(), draw()) for _ in range(size)] for size in sizes]


def write_lines(path, instances):
    path.write_text("".join(" ".join(f"{x} {y}" for x, y in points) + "\n" for points in instances))
    return path


def write_one_way(path, count, cities):
    draw = random.Random(1).randrange
    values = [
        0 if a == b else draw(1, 1000) for _ in range(count) for a in range(cities) for b in range(cities)
    ]
    return write_npy(path, (count, cities, cities), values)


def tours_of(run):
    return [[int(city) - 1 for city in line.split()] for line in run.text("tours.txt").splitlines()]


def length_of(points, tour):
    assert sorted(tour) == list(range(len(points)))
    return sum(math.dist(points[a], points[b]) for a, b in zip(tour, tour[1:] + tour[:1], strict=True))


@pytest.fixture
def uneven(atoll):
    """Instances of many sizes, in a file."""
    instances = random_instances([1, 2, 3, 8, 9, 130, *range(10, 70)])
    return instances, write_lines(atoll.folder / "instances.txt", instances)


def test_the_files_agree_with_the_instances(atoll, uneven):
    instances, file = uneven
    run = atoll.solve("batch", file)
    lengths = [length_of(*pair) for pair in zip(instances, tours_of(run), strict=True)]
    rows = run.rows("lengths.csv")
    assert list(rows[0]) == ["instance", "cities", "length"]
    assert [(row["instance"], int(row["cities"])) for row in rows] == [
        (str(number), len(points)) for number, points in enumerate(instances, 1)
    ]
    assert [float(row["length"]) for row in rows] == pytest.approx(lengths)
    assert run["best"] == pytest.approx(sum(lengths) / len(lengths)) == float(run.stdout)
    assert (run["instances"], run["solved"], run["stopped_by"]) == (
        len(instances),
        len(instances),
        "converged",
    )

    relabelled = atoll.solve("batch", run.folder / "labelled.txt")
    assert relabelled.text("labelled.txt") == run.text("labelled.txt")
    assert {row["gap"] for row in relabelled.rows("lengths.csv")} == {"0"}
    assert relabelled.text("report.html").count("<path vector-effect") == 6


def test_references_give_gaps(atoll):
    (atoll.folder / "in.txt").write_text(f"{SQUARE} output 1 2 3 4 1\n\n{SQUARE}\n{SQUARE} output 1 3 2 4\n")
    run = atoll.solve("batch", "in.txt")
    crossed = 2 + 2 * math.sqrt(2)
    first, second, third = run.rows("lengths.csv")
    assert (float(first["reference"]), float(first["gap"])) == pytest.approx((crossed, 4 / crossed - 1), 1e-5)
    assert (second["reference"], second["gap"], third["gap"]) == ("", "", "0")
    assert (run["references"], run["no_longer"]) == (2, 2)
    assert run.text("labelled.txt") == f"{SQUARE} output 1 3 2 4 1\n" * 3


def test_the_published_small_instances_are_solved(atoll, data):
    lines = gzip.decompress((data / "tsp-batches/tsp50.txt.gz").read_bytes()).splitlines(keepends=True)
    (atoll.folder / "in.txt").write_bytes(b"".join(lines[:100]))
    assert atoll.solve("batch", "in.txt")["no_longer"] == 100


@pytest.mark.parametrize(
    "encode, keys",
    [
        (lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), []),
        (lambda text: text.encode("utf-16"), ["encoding=utf-16"]),
        (lambda text: text.replace(" ", "\t").replace("\n", " \n\n").encode(), []),
        (lambda text: gzip.compress(text.rstrip().encode()), []),
    ],
    ids=["windows", "utf-16", "tabs", "gzip"],
)
def test_lines_are_read_however_they_were_saved(atoll, encode, keys):
    file = write_lines(atoll.folder / "in.txt", random_instances([12, 1, 20]))
    clean = atoll.solve("batch", file).text("labelled.txt")
    file.write_bytes(encode(file.read_text()))
    assert atoll.solve("batch", file, *keys).text("labelled.txt") == clean


def test_a_batch_is_a_mode_of_its_problem(atoll):
    file = write_lines(atoll.folder / "in.txt", random_instances([12, 20]))
    (atoll.folder / "job.toml").write_text('problem = "tsp"\nbatch.input = "in.txt"\n')
    assert atoll.solve("run", "job.toml").text("tours.txt") == atoll.solve("batch", file).text("tours.txt")


def test_overwriting_removes_the_files_of_another_kind_of_run(atoll):
    file = write_lines(atoll.folder / "in.txt", random_instances([12, 20]))
    (atoll.folder / "square.csv").write_text("0,0\n0,3\n4,3\n4,0\n")
    fresh = {path.name for path in atoll.solve("tsp", "square.csv").folder.iterdir()}
    atoll.solve("batch", file, output="run")
    assert {
        path.name for path in atoll.solve("tsp", "square.csv", "--overwrite", output="run").folder.iterdir()
    } == fresh


def test_arrays_give_the_tours_of_lines(atoll):
    instances = random_instances([12] * 5)
    expected = atoll.solve("batch", write_lines(atoll.folder / "in.txt", instances)).text("tours.txt")
    by_row = [value for points in instances for point in points for value in point]
    by_column = [points[city][axis] for axis in range(2) for city in range(12) for points in instances]
    matrices = [math.dist(a, b) for points in instances for a in points for b in points]
    for shape, values, fortran in [((5, 12, 2), by_row, False), ((5, 12, 2), by_column, True)]:
        file = write_npy(atoll.folder / "in.npy", shape, values, fortran)
        assert atoll.solve("batch", file).text("tours.txt") == expected
    run = atoll.solve("batch", write_npy(atoll.folder / "in.npy", (5, 12, 12), matrices))
    assert run.text("tours.txt") == expected
    assert "cut short" in atoll.refuse("batch", write_npy(atoll.folder / "in.npy", (6, 12, 2), by_row))
    assert "(5, 8, 3)" in atoll.refuse("batch", write_npy(atoll.folder / "in.npy", (5, 8, 3), by_row))


def test_an_archive_has_instances_and_perhaps_references(atoll):
    square = [float(number) for number in SQUARE.split()]
    arrays = {"locs": ((2, 4, 2), square * 2)}
    file = atoll.folder / "in.npz"
    assert atoll.solve("batch", write_archive(file, arrays)).text("tours.txt") == "1 3 2 4\n" * 2
    arrays |= {"tours": ((2, 4), [0, 1, 2, 3, 0, 2, 1, 3]), "cost": ((2,), [5, 4]), "seed": ((), [1])}
    run = atoll.solve("batch", write_archive(file, arrays))
    assert [row["reference"] for row in run.rows("lengths.csv")] == ["4.828427125", "4"]
    for change, words in [
        ({"tours": ((2, 4), [0, 1, 2, 3, 0, 2, 2, 3])}, "in.npz[1]: the tour does not visit"),
        ({"tours": ((1, 4), [0, 1, 2, 3])}, "2 instances and 1 tours"),
        ({"more": arrays["locs"]}, "the array 'more' has no clear use"),
        ({"locs": ((2,), [1, 2])}, "no array of instances"),
    ]:
        assert words in atoll.refuse("batch", write_archive(file, arrays | change))


@pytest.mark.parametrize("route", ["closed", "open"])
def test_labelled_matrices_are_read_back(atoll, route):
    inputs = [
        write_one_way(atoll.folder / "one-way.npy", 3, 12),
        write_npy(atoll.folder / "one.npy", (1, 1, 1), [0]),
        write_npy(atoll.folder / "zeros.npy", (1, 4, 4), [0] * 16),
        write_npy(atoll.folder / "gaps.npy", (1, 3, 3), [0, 0.1, math.inf, math.nan, 0, 0.2, 0.3, 9, 0]),
        write_lines(atoll.folder / "points.txt", random_instances([8, 2])),
    ]
    run = atoll.solve("batch", *inputs, f"tsp.route={route}")
    again = atoll.solve("batch", run.folder / "labelled.txt", f"tsp.route={route}")
    assert (again.text("labelled.txt"), again.stdout) == (run.text("labelled.txt"), run.stdout)
    assert route == "open" or (again["references"], again["gap"]) == (8, 0)


def test_a_matrix_that_would_be_read_as_two_points_is_not_labelled(atoll):
    run = atoll.solve(
        "batch", write_npy(atoll.folder / "in.npy", (1, 2, 2), [0, 3, 4, 0]), "tsp.format=matrix"
    )
    assert run["best"] == 7 and not (run.folder / "labelled.txt").exists()


def test_one_way_optima_are_proven_unless_runs_are_asked_for(atoll):
    file = write_one_way(atoll.folder / "in.npy", 6, 30)
    proven, evolved = atoll.solve("batch", file), atoll.solve("batch", file, "batch.seeds=5")
    assert (proven["runs"], evolved["runs"]) == (0, 30)
    assert proven["best"] == evolved["best"]
    assert atoll.solve("batch", file, ranks=2).text("tours.txt") == proven.text("tours.txt")


def test_the_published_one_way_optima_are_found_with_a_proof_or_without(atoll, data):
    optima = {"ftv33": "1286", "ftv70": "1950", "ft70": "38673", "rbg323": "1326", "kro124p": "36230"}
    run = atoll.solve("batch", *(data / f"tsp/{name}.atsp" for name in optima))
    assert {row["instance"]: row["length"] for row in run.rows("lengths.csv")} == optima
    assert run["runs"] > 0


def test_folders_and_files_of_every_kind_give_what_each_gives_alone(atoll):
    folder = atoll.folder / "set"
    folder.mkdir()
    files = [write_cities(folder / name, 40, seed) for seed, name in enumerate(["=a.tsp", "b.tsp"])]
    (folder / "b.opt.tour").write_text(" ".join(map(str, range(1, 41))))
    (folder / "optima.tsv").write_text("name\toptimum\n")
    matrix = [[9999 if a == b else 1 + (7 * a + 3 * b * b) % 23 for b in range(10)] for a in range(10)]
    others = {
        "matrix.txt": "".join(" ".join(map(str, row)) + "\n" for row in matrix),
        "points.txt": "".join(f"{x} {y}\n" for x, y in random_instances([15])[0]),
        "places.csv": "lat,lon\n" + "".join(f"{47 + x},{8 + y}\n" for x, y in random_instances([15])[0]),
    }
    for name, text in others.items():
        files.append(atoll.folder / name)
        files[-1].write_text(text)
    keys = ["ga.population=20", "tsp.adoption=0.3", "stop.stall=9", "tsp.start=3"]
    run = atoll.solve("batch", folder, keys[0], *others, *keys[1:], "batch.seeds=1")
    rows = run.rows("lengths.csv")
    assert [row["instance"] for row in rows] == ["'=a", "b", "matrix", "points", "places"]
    assert [bool(row["reference"]) for row in rows] == [False, True, False, False, False]
    for file, row, tour in zip(files, rows, tours_of(run), strict=True):
        alone = atoll.solve("tsp", file, *keys)
        assert row["length"] == alone.stdout.strip()
        assert tour == [int(stop["city"]) - 1 for stop in alone.rows("route.csv")[:-1]]
    assert atoll.solve("run", run.folder / "config.toml").text("tours.txt") == run.text("tours.txt")


def test_seeds_report_their_spread(atoll):
    file = write_lines(atoll.folder / "in.txt", random_instances([150, 150]))
    run = atoll.solve("batch", file, "batch.seeds=5", "ga.population=4")
    for row in run.rows("lengths.csv"):
        assert row["runs"] == "5" and float(row["length"]) < float(row["mean"]) < float(row["worst"])
    assert run["runs"] == 10 and run["spread"] > 0


def test_warm_starts_are_never_worsened(atoll):
    file = write_lines(atoll.folder / "in.txt", random_instances([80, 90]))
    good = atoll.solve("batch", file)
    brief = ["batch", file, "ga.population=4", "stop.generations=1", "batch.seeds=1"]
    assert atoll.solve(*brief)["best"] > good["best"]
    assert atoll.solve(*brief, f"tsp.initial={good.folder / 'tours.txt'}")["best"] == good["best"]
    (atoll.folder / "short.txt").write_text(good.text("tours.txt").splitlines()[0])
    assert "a line for each instance" in atoll.refuse(*brief, "tsp.initial=short.txt")


@pytest.mark.parametrize(
    "line, words",
    [
        ("0 0 1 1 2", "there are 5 coordinates"),
        ("0 0 1 nan 2 2", "'nan' is not a finite number"),
        ("0,5 0 1 1 2 2", "'0,5' is not a finite number"),
        ("0 0 1 1e200 2 2", "city 1 has the coordinate 1e+200"),
        (f"{SQUARE} output 1 2 3 5 1", "give numbers from 1 to 4"),
        (f"{SQUARE} output 1 2 2 4 1", "does not visit each of the 4 cities once"),
    ],
)
def test_a_bad_line_is_refused_by_its_number_before_any_is_solved(atoll, line, words):
    (atoll.folder / "in.txt").write_text(f"{SQUARE}\n" * 70 + f"\n{line}\n{SQUARE}\n{line}\n")
    message = atoll.refuse("batch", "in.txt", "output=run")
    assert message.startswith("in.txt:72: ") and words in message
    assert not (atoll.folder / "run").exists()
    (atoll.folder / "in.txt").write_text(f"{line}\n{SQUARE}\n".replace("0,5 0", "0 0,5"))
    assert atoll.refuse("batch", "in.txt").startswith("in.txt:1: ")


@pytest.mark.parametrize("setting", ["stop.target=1", "ga.crossover=order", "islands.count=2", "tsp.file=a"])
def test_keys_that_make_no_sense_are_refused(atoll, setting):
    assert setting.split("=")[0] in atoll.refuse("run", CONFIGS / "batch.toml", setting, "--check")


def test_a_tour_depends_on_neither_its_neighbours_nor_the_layout(atoll, uneven):
    instances, file = uneven
    expected = atoll.solve("batch", file, "device=cpu", "threads=1")
    for layout in (
        atoll.solve("batch", file, "device=cpu", ranks=3),
        atoll.solve("batch", file, "threads=2"),
    ):
        assert layout.text("tours.txt") == expected.text("tours.txt")
        assert (layout["population_hash"], layout["best"]) == (expected["population_hash"], expected["best"])
    backwards = atoll.solve("batch", write_lines(atoll.folder / "backwards.txt", instances[::-1]))
    assert tours_of(backwards) == tours_of(expected)[::-1]


def test_gpus_give_the_tours_of_the_cpu(atoll, gpu, uneven):
    _, file = uneven
    expected = atoll.solve("batch", file, "device=cpu").text("tours.txt")
    assert atoll.solve("batch", file, "device=gpu").text("tours.txt") == expected
    assert atoll.solve("batch", file, "gpus=[0,0]", ranks=3).text("tours.txt") == expected


@pytest.mark.parametrize("ending", ["kill", "signal", "stop-file"])
def test_a_batch_that_is_ended_resumes_where_it_was(atoll, ending):
    # The last instance is a chunk of its own, and is still being solved when the batch is ended.
    file = write_lines(atoll.folder / "in.txt", random_instances([40] * 100 + [4000]))
    command = ["batch", file, "device=cpu", "threads=1", "ga.population=8", "batch.seeds=2"]
    folder = atoll.folder / "run"
    slow = atoll.start(*command, "output=run")
    wait_until(lambda: (folder / "journal").exists() and (folder / "journal").stat().st_size > 1000, slow)
    signal_all(members_of(slow), signal.SIGSTOP)
    if ending == "stop-file":
        (folder / "STOP").touch()
        time.sleep(0.25)  # so that the next look for the file is due
    else:
        signal_all(members_of(slow), signal.SIGKILL if ending == "kill" else signal.SIGTERM)
    signal_all(members_of(slow), signal.SIGCONT)
    stopped = atoll.wait(slow, status=-signal.SIGKILL if ending == "kill" else 75)
    if ending == "kill":
        with open(folder / "journal", "ab") as journal:
            journal.write(b"\x30\0\0\0\0\0\0\0 half a record")
    else:
        partial = Run(folder, stopped)
        assert partial["stopped_by"] == ending and "not solved yet" in partial.stderr
        assert sum(map(bool, tours_of(partial))) == partial["solved"] < len(tours_of(partial)) == 101

    assert "the run being resumed has 2" in atoll.refuse(*command, "batch.seeds=3", "output=run", "--resume")
    resumed = atoll.solve(*command, "--resume", output="run", ranks=2)
    unbroken = atoll.solve(*command)
    assert 0 < resumed["resumed_from"] < 101
    assert resumed.text("tours.txt") == unbroken.text("tours.txt")
    assert (resumed["population_hash"], resumed["evaluations"]) == (
        unbroken["population_hash"],
        unbroken["evaluations"],
    )


def test_a_budget_that_runs_out_leaves_a_batch_to_resume(atoll, uneven):
    _, file = uneven
    run = atoll.solve("batch", file, "stop.seconds=0", output="run", status=75)
    assert (run["stopped_by"], run["solved"]) == ("seconds", 0)
    assert atoll.solve("batch", file, "--resume", output="run")["solved"] == run["instances"]
    write_lines(file, random_instances([5]))
    assert "is not what the run being resumed had" in atoll.refuse("batch", file, "output=run", "--resume")


def test_a_journal_of_format_1_is_read_and_carried_on(atoll):
    fixture = ROOT / "tests/fixtures/journal-1"
    (atoll.folder / "run").mkdir()
    for name in ("checkpoint", "journal"):
        shutil.copy(fixture / name, atoll.folder / "run")
    run = atoll.solve("batch", fixture / "instances.txt", "--resume", output="run")
    assert (run["resumed_from"], run["solved"]) == (2, 3)
    assert run.text("tours.txt") == (fixture / "tours.txt").read_text()


def test_another_problem_leaves_a_users_tours_txt_alone(atoll):
    (atoll.folder / "tours.txt").write_text("mine")
    atoll("run", CONFIGS / "tsp.toml", "stop.generations=0", "ga.population=4", "output=.", "--overwrite")
    assert (atoll.folder / "tours.txt").read_text() == "mine"


def test_a_journal_that_cannot_be_read_is_left_alone(atoll, uneven):
    journal = atoll.solve("batch", uneven[1], output="run").folder / "journal"
    journal.rename(atoll.folder / "kept")
    journal.mkdir()  # it opens, and then every read fails
    assert "cannot read" in atoll.refuse("batch", uneven[1], "output=run", "--resume", status=1)
    journal.rmdir()
    (atoll.folder / "kept").rename(journal)
    assert atoll.solve("batch", uneven[1], "--resume", output="run")["resumed_from"] == len(uneven[0])


def test_a_resume_says_when_solved_instances_are_gone(atoll, uneven):
    whole = atoll.solve("batch", uneven[1], output="run")
    tours, journal = whole.text("tours.txt"), whole.folder / "journal"
    journal.write_bytes(journal.read_bytes()[:5000])
    again = atoll.solve("batch", uneven[1], "--resume", output="run")
    assert f"only {again['resumed_from']} of the {len(uneven[0])} instances that were solved" in again.stderr
    assert again.text("tours.txt") == tours


def test_an_input_that_is_replaced_meanwhile_gives_no_results(atoll):
    file = write_lines(atoll.folder / "instances.txt", random_instances([60] * 150))
    other = write_lines(atoll.folder / "other.txt", random_instances([60] * 150, seed=2))
    process = atoll.start("batch", file, "output=run", "device=cpu", "threads=1")
    wait_until((atoll.folder / "run/checkpoint").exists, process)
    other.replace(file)
    assert "has changed since it was checked" in atoll.wait(process, status=2).stderr
    assert not (atoll.folder / "run/labelled.txt").exists()


def test_a_batch_that_solved_nothing_has_no_mean(atoll, uneven):
    run = atoll.solve("batch", uneven[1], "stop.seconds=0", status=75)
    assert (run["solved"], run["best"], run.stdout) == (0, None, "nan\n")
    assert "--resume continues once stop.seconds is raised" in run.stderr
    atoll("report", run.folder)
