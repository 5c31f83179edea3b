"""Batches of fleets."""

import shutil
import signal
import zipfile

import pytest
from fleets import checked_cost, neural_line, random_day, routes_in, solomon, vrplib, without_windows
from harness import ROOT, Run, members_of, signal_all, wait_until
from workloads import write_archive, write_cities

DAYS = [random_day(20, seed) for seed in range(6)]
BRIEF = ["vrp.cooling=3"]
ONE_BY_ONE = [[customer] for customer in range(1, 21)]


def write(atoll, name, lines):
    (atoll.folder / name).parent.mkdir(exist_ok=True)
    (atoll.folder / name).write_text("".join(lines), encoding="utf-8", newline="")
    return name


def write_npz(atoll, arrays, compression=zipfile.ZIP_STORED):
    return write_archive(atoll.folder / "days.npz", arrays, compression).name


def arrays_of(days):
    return {
        "depot": ((len(days), 2), [value for day in days for value in day[0][:2]]),
        "locs": ((len(days), 20, 2), [value for day in days for row in day[1:] for value in row[:2]]),
        "demand": ((len(days), 20), [row[2] for day in days for row in day[1:]]),
        "capacity": ((len(days),), [60] * len(days)),
    }


@pytest.mark.parametrize("style", ["spaces", "commas"])
def test_each_line_gets_checked_routes_and_a_gap_to_its_label(atoll, style):
    days = DAYS if style == "spaces" else [without_windows(day) for day in DAYS]
    run = atoll.solve(
        "batch", write(atoll, "days.txt", (neural_line(day, style, ONE_BY_ONE) for day in days)), *BRIEF
    )
    solutions = [routes_in(line) for line in run.text("routes.txt").splitlines()]
    costs = [checked_cost(day, routes) for day, routes in zip(days, solutions, strict=True)]
    assert (run["problem"], run["solved"], run["no_longer"]) == ("vrp", 6, 6)
    assert run["best"] == pytest.approx(sum(costs) / 6) == float(run.stdout)
    for day, routes, cost, row in zip(days, solutions, costs, run.rows("lengths.csv"), strict=True):
        reference = checked_cost(day, ONE_BY_ONE)
        expected = [21, cost, reference, cost / reference - 1, len(routes)]
        assert [float(cell) for cell in list(row.values())[1:]] == pytest.approx(expected, rel=1e-5)
    assert "Instances by gap" in run.text("report.html")


def test_every_form_of_the_same_days_gives_the_same_routes(atoll):
    def routes_for(*inputs):
        return atoll.solve("batch", *inputs, *BRIEF).text("routes.txt")

    lines = [neural_line(day) for day in DAYS]
    timed = routes_for(write(atoll, "days.txt", lines))
    assert (
        routes_for(
            write(atoll, "saved.txt", ["\ufeff\r\n", *(line.replace("\n", " \r\n\r\n") for line in lines)])
        )
        == timed
    )
    for index, day in enumerate(DAYS):
        write(atoll, f"vrplib/{index}.vrp", vrplib(day))
        write(atoll, f"solomon/{index}.txt", solomon(day, 21))
    write(atoll, "vrplib/README", "Six days")
    assert routes_for("vrplib") == routes_for("solomon") == timed

    untimed = routes_for(write(atoll, "days.txt", (neural_line(day, "commas") for day in DAYS)))
    cells = [neural_line(day, "commas").strip().split(",") for day in DAYS]
    sheet = [";;;\n", *('"' + '";"'.join(row) + '";;\n;;\n' for row in cells)]
    assert routes_for(write(atoll, "sheet.csv", sheet)) == untimed
    assert routes_for(write_npz(atoll, arrays_of(DAYS))) == untimed != timed
    one_capacity = arrays_of(DAYS) | {"capacity": ((), [60])}
    assert routes_for(write_npz(atoll, one_capacity, zipfile.ZIP_DEFLATED)) == untimed


def test_a_key_of_routing_makes_standard_input_a_batch_of_fleets(atoll):
    with open(atoll.folder / write(atoll, "days.txt", neural_line(DAYS[0]))) as lines:
        assert atoll.solve("batch", "-", *BRIEF, stdin=lines)["problem"] == "vrp"


def test_a_tour_with_a_capacity_stays_a_tour(atoll):
    text = "CAPACITY: 0\n" + write_cities(atoll.folder / "tour.txt", 9).read_text()
    assert atoll.solve("batch", write(atoll, "tour.txt", text)).text("tours.txt").count("\n") == 1


def test_tours_stay_tours(atoll):
    write(atoll, "mixed/a.vrp", vrplib(DAYS[0]))
    write_cities(atoll.folder / "mixed/b.tsp", 9)
    table = write(atoll, "stops.csv", ["depot,0,0\n", "customer,0,3\n", "shop,4,0\n"])
    assert [atoll.solve("batch", each).text("tours.txt").count("\n") for each in ("mixed", table)] == [1, 1]


@pytest.mark.parametrize(
    "old, new, words",
    [
        (" capacity 60", " capacity 60 max_route_length 3", "'max_route_length' is not supported"),
        (" capacity 60", "", "an instance needs the parts"),
        (" capacity 60", " 1 1 capacity 60", "demands has 22 numbers, and 20 customers call for 20"),
        (" capacity 60", " capacity nan", "'nan' is not supported"),
        (" capacity 60", " capacity 1", "a vehicle that serves only customer"),
        (" service 0", " service,0,,", "the cell after '0' is empty"),
        ("depots 100", "depots 1e20", "place 0 lies too far out"),
        (" tw 0 1200", " tw 1200 0", "the closing time of place 0 is 0"),
        ("\n", " output 0 21 0\n", "the solution has the customer 21"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(atoll, old, new, words):
    file = write(atoll, "days.txt", [neural_line(DAYS[0]), neural_line(DAYS[1]).replace(old, new)])
    assert f"days.txt:2: {words}" in atoll.refuse("batch", file)


def test_a_bad_archive_is_refused(atoll):
    arrays = arrays_of(DAYS)
    assert "'capacity' has 5 rows" in atoll.refuse(
        "batch", write_npz(atoll, arrays | {"capacity": ((5,), [60] * 5)})
    )
    assert "days.npz[0]: 'prize' is not" in atoll.refuse(
        "batch", write_npz(atoll, arrays | {"prize": arrays["demand"]})
    )
    archive = atoll.folder / write_npz(atoll, arrays)
    content = bytearray(archive.read_bytes())
    content[content.index(b"locs.npy") + 400] ^= 1
    archive.write_bytes(content)
    assert "archive is damaged" in atoll.refuse("batch", archive, "checks=false")
    assert "atoll batch" in atoll.refuse("vrp", write(atoll, "days.txt", neural_line(DAYS[0])))


def test_a_warm_start_is_never_made_worse(atoll):
    file = write(atoll, "days.txt", (neural_line(day) for day in DAYS))
    good = atoll.solve("batch", file)
    hasty = ["batch", file, "vrp.cooling=1", "vrp.rounds=1"]
    warm = atoll.solve(*hasty, f"vrp.initial={good.folder / 'routes.txt'}")
    assert warm["best"] <= good["best"] < atoll.solve(*hasty)["best"]


def test_an_instance_without_a_solution_fails_the_batch_but_not_the_others(atoll):
    write(atoll, "days/a.vrp", vrplib([DAYS[0][0], *[(103, 104, 6, 0, 500, 0)] * 3], 10, VEHICLES=2))
    write(atoll, "days/b.vrp", vrplib(DAYS[0]))
    assert "a.vrp, there are 3 routes, and 2 vehicles" in atoll.refuse(
        "batch", "days", "output=run", *BRIEF, status=1
    )
    failed, solved = (atoll.folder / "run/routes.txt").read_text().splitlines()
    assert failed == "" and checked_cost(DAYS[0], routes_in(solved)) > 0
    assert "a,4,inf," in (atoll.folder / "run/lengths.csv").read_text()


def test_a_batch_that_is_stopped_names_an_instance_without_a_solution(atoll):
    tight = write(atoll, "a.vrp", vrplib([DAYS[0][0], *[(103, 104, 6, 0, 500, 0)] * 3], 10, VEHICLES=2))
    others = write(atoll, "days.txt", [neural_line(DAYS[0])] * 3000)
    job = atoll.start("batch", tight, others, "device=cpu", "threads=1", "output=run")
    journal = atoll.folder / "run/journal"
    wait_until(lambda: journal.exists() and journal.stat().st_size > 500, job)
    job.send_signal(signal.SIGUSR1)
    assert "a.vrp, there are 3 routes, and 2 vehicles" in atoll.wait(job, status=75).stderr


def test_ranks_and_a_killed_batch_give_the_same_routes(atoll):
    file = write(atoll, "days.txt", (neural_line(random_day(20, seed)) for seed in range(150)))
    command = ["batch", file, "device=cpu", *BRIEF]
    whole = atoll.solve(*command).text("routes.txt")
    assert atoll.solve(*command, ranks=3).text("routes.txt") == whole

    job = atoll.start(*command, "threads=1", "output=killed")
    journal = atoll.folder / "killed/journal"
    wait_until(lambda: journal.exists() and journal.stat().st_size > 500, job, pause=0.001)
    signal_all(members_of(job), signal.SIGKILL)
    atoll.wait(job, status=None)
    atoll(*command, "output=killed", "--resume")
    resumed = Run(atoll.folder / "killed")
    assert resumed["resumed_from"] > 0 and resumed.text("routes.txt") == whole


def test_a_gpu_gives_the_same_routes(atoll, gpu):
    command = ["batch", write(atoll, "days.txt", (neural_line(day) for day in DAYS))]
    assert (
        len(
            {
                atoll.solve(*command, key).text("routes.txt")
                for key in ("device=cpu", "device=gpu", "gpus=[0,0]")
            }
        )
        == 1
    )


def test_a_stored_batch_resumes(atoll):
    stored = ROOT / "tests/fixtures/routes-1"
    shutil.copytree(stored / "batch", atoll.folder / "run")
    run = atoll.solve("batch", stored / "days.txt", "--resume", output="run")
    assert run["resumed_from"] == 3 and run.text("routes.txt") == (stored / "routes.txt").read_text()
