"""A problem that is one folder and one line in a list gets all that Atoll's own problems get."""

import random
import signal

import pytest
from harness import BUILD, Atoll, Run, only_error, wait_until


@pytest.fixture
def toy(tmp_path):
    program = Atoll(tmp_path, BUILD / "toy")
    yield program
    program.end_all()


def write_weights(path, instances):
    draw = random.Random(1).randrange
    weights = [[draw(1, 10**9) for _ in range(40)] for _ in range(instances)]
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in weights))
    return weights


def differences(weights, run):
    piles = [line.split() for line in run.text("piles.txt").splitlines()]
    return [
        abs(sum(weight if pile == "0" else -weight for weight, pile in zip(row, line, strict=True)))
        for row, line in zip(weights, piles, strict=True)
    ]


def test_a_run_resumes_on_other_ranks_and_has_a_report(toy):
    weights = write_weights(toy.folder / "weights.txt", 1)
    command = ["partition", "weights.txt", "partition.tries=20"]
    unbroken = toy.solve(*command, "stop.generations=30")
    assert [unbroken["best"]] == differences(weights, unbroken) and unbroken["best"] < 10**8

    toy.solve(*command, "stop.generations=2", output="job")
    resumed = toy.solve(*command, "stop.generations=30", "--resume", output="job", ranks=2)
    assert resumed["resumed_from"] == 2 and resumed.essence() == unbroken.essence()

    page = resumed.text("report.html")
    assert all(words in page for words in ("<h1>weights.txt</h1>", "Difference", "Weights by pile"))
    toy("report", resumed.folder, "-o", "again.html")
    assert (toy.folder / "again.html").read_text() == page


def test_a_batch_that_is_killed_resumes_on_three_ranks(toy):
    weights = write_weights(toy.folder / "lines.txt", 300)
    command = ["batch", "lines.txt", "problem=partition", "partition.tries=30000", "threads=1"]
    unbroken = toy.solve(*command)
    assert unbroken["best"] == pytest.approx(sum(differences(weights, unbroken)) / 300)

    journal = toy.folder / "job/journal"
    process = toy.start(*command, "output=job")
    wait_until(lambda: journal.exists() and journal.stat().st_size > 500, process)
    process.send_signal(signal.SIGKILL)
    toy.wait(process, -signal.SIGKILL)

    toy(*command, "output=job", "--resume", ranks=3)
    resumed = Run(toy.folder / "job")
    assert 0 < resumed["resumed_from"] < 300 and resumed["ranks"] == 3
    assert resumed.text("piles.txt") == unbroken.text("piles.txt")
    assert resumed["population_hash"] == unbroken["population_hash"]
    assert "Instances solved" in resumed.text("report.html")


def test_its_keys_and_its_reader_refuse_by_name(toy):
    (toy.folder / "lines.txt").write_text("1 2 3\n4 five\n")
    assert "partition.tries" in toy("keys").stdout
    assert toy.refuse("batch", "lines.txt", "problem=partition").startswith(
        "lines.txt:2: 'five' is no weight"
    )
    assert "does not apply to problem = tsp" in only_error(
        toy("tsp", "lines.txt", "partition.tries=5", status=2)
    )
