"""custom.command: a user's program as the objective."""

import collections
import json
import shutil
import signal
import time
from pathlib import Path

import pytest
from harness import BUILD, CONFIGS, ROOT, Atoll, Run, ranks_of, signal_all, wait_until
from mock_scheduler import SUBMIT, MockScheduler

PLANE = "x = { min = -2, max = 2 }\ny = { min = -2, max = 2 }"
BOWL = """awk -v x="$1" -v y="$2" 'BEGIN { printf "%.17g\\n", (x - 1) ^ 2 + (y + 0.5) ^ 2 }'"""


def job(atoll, script, parameters=PLANE, evaluations=120, keys=""):
    """A config in a folder of its own, whose script gets the parameters in their order."""
    folder = atoll.folder / "my job"
    folder.mkdir(exist_ok=True)
    (folder / "simulate").write_text(f"#!/bin/bash\n{script}\n")
    (folder / "simulate").chmod(0o755)
    words = ["./simulate", *(f"{{{line.split()[0]}}}" for line in parameters.splitlines())]
    (folder / "job.toml").write_text(
        f'problem = "custom"\ndevice = "cpu"\nstop.evaluations = {evaluations}\n'
        f"[custom]\ncommand = {json.dumps(words)}\n{keys}\n[custom.parameters]\n{parameters}\n"
    )
    return folder / "job.toml"


def log_of(config, name):
    return config.with_name(name).read_text().splitlines() if config.with_name(name).exists() else []


def essence(run):
    return run.essence(), [{**row, "seconds": None} for row in run.rows("evaluations.csv")]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_the_best_point_is_the_best_row_and_the_run_repeats_from_its_folder(atoll):
    run = atoll.solve("run", job(atoll, BOWL, evaluations=200))
    best, rows = json.loads(run.text("best.json")), run.rows("evaluations.csv")
    assert best["parameters"] == pytest.approx({"x": 1, "y": -0.5}, abs=1e-4)
    assert [row["trial"] for row in rows] == [*map(str, range(200))]
    assert run["best"] == best["objectives"][0] == min(float(row["objective"]) for row in rows)
    assert float(rows[best["trial"]]["x"]) == best["parameters"]["x"]
    assert run.stdout.splitlines()[1:] == [f"{name} {rows[best['trial']][name]}" for name in "xy"]
    assert essence(atoll.solve("run", run.folder / "config.toml")) == essence(run)


@pytest.mark.parametrize("stop", ["seed=1", "stop.target=0.01", "stop.generations=3"])
def test_the_result_depends_on_no_layout(atoll, stop):
    config = job(atoll, f"sleep 0.00$((RANDOM % 9)); {BOWL}")
    alone = essence(atoll.solve("run", config, stop, "threads=1"))
    assert essence(atoll.solve("run", config, stop, "threads=5")) == alone
    assert essence(atoll.solve("run", config, stop, "threads=2", ranks=3)) == alone


def test_a_kill_costs_only_the_evaluations_in_progress(atoll):
    config = job(atoll, f'echo "$ATOLL_TRIAL" >>calls; sleep 0.02; {BOWL}')
    unbroken = essence(atoll.solve("run", config, "threads=8"))
    config.with_name("calls").unlink()
    for calls in (3, 25, 50, 75):
        process = atoll.start("run", config, "threads=2", "output=broken", "--resume")
        wait_until(lambda calls=calls: len(log_of(config, "calls")) >= calls, process)
        process.kill()
        atoll.wait(process, status=None)
    assert essence(atoll.solve("run", config, "--resume", output="broken", ranks=2)) == unbroken
    assert len(log_of(config, "calls")) <= 120 + 4 * 2


def test_a_raised_budget_pays_only_for_the_new_evaluations(atoll):
    config = job(atoll, f"echo >>calls; {BOWL}", evaluations=50)
    atoll.solve("run", config, output="run")
    longer = atoll.solve("run", config, "stop.evaluations=80", "--resume", output="run")
    assert len(log_of(config, "calls")) == 80
    assert essence(longer) == essence(atoll.solve("run", config, "stop.evaluations=80", "custom.horizon=50"))
    assert "restore that" in atoll.refuse(
        "run", config, "custom.parameters.x.max=3", "output=run", "--resume"
    )


def test_each_kind_of_parameter_arrives_as_one_argument(atoll):
    choices = ["a; rm x", "$(touch y)", "=1+1", "<img src=x>", 'say "hi"', "", 16, 0.5]
    parameters = (
        f"kind = {{ choices = {json.dumps(choices)} }}\nn = {{ min = 1e6, max = 1e7, integer = true }}\n"
    )
    parameters += "order = { permutation = 3, start = [2, 0, 1] }\nrate = { min = 1e-9, max = 1, log = true }"
    config = job(atoll, 'echo "$#|$1|$2|$3|$4" >>calls; [[ $1 == 16 ]]; echo $?', parameters)
    config.with_name("x").touch()
    run = atoll.solve("run", config, "threads=1")
    calls = [line.split("|") for line in log_of(config, "calls")]
    assert {call[0] for call in calls} == {"4"} and {call[1] for call in calls} == {*map(str, choices)}
    assert calls[0][1:4] == ["a; rm x", "5500000", "2,0,1"] and all(call[2].isdigit() for call in calls)
    assert [row["rate"] for row in run.rows("evaluations.csv")] == [call[4] for call in calls]
    assert config.with_name("x").exists() and not config.with_name("y").exists()
    assert json.loads(run.text("best.json"))["parameters"]["kind"] == 16
    assert ",=1+1," not in run.text("evaluations.csv") and "<img" not in run.text("report.html")


FAILURES = {
    "kill -SEGV $$": "signal 11 (Segmentation fault) ended it",
    "echo 0; echo '=no licence' >&2; exit 3": "it ended with status 3: =no licence",
    "echo working; sleep 100": "it ran for over 0.5 s: working",
    "echo loss: 0": "its last line, 'loss: 0', is not numbers alone",
    "true": "it printed nothing",
    "echo nan": "it gave nan",
    "echo -inf": "it gave -inf",
    "echo -5 -5": "it gave 2 number(s), for 1 objective(s) and 0 constraint(s)",
    "head -c 50000000 /dev/zero | tr '\\0' x": "is not numbers alone",
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_counts_as_the_worst_and_keeps_its_message(atoll, failure):
    timeout = "timeout = 0.5" if "sleep" in failure else ""
    run = atoll.solve(
        "run", job(atoll, f"if ((ATOLL_TRIAL == 0)); then {failure}; else {BOWL}; fi", keys=timeout)
    )
    first = run.rows("evaluations.csv")[0]
    assert first["objective"] == "" and first["failure"].endswith(FAILURES[failure])
    assert run["failures"] >= 1 and 0 <= run["best"] < 1 and FAILURES[failure] in run.stderr


def test_a_first_generation_that_fails_stops_the_run_and_does_not_haunt_its_resume(atoll):
    config = job(atoll, "echo >>calls; echo 'no module named solver' >&2; exit 1", evaluations=1000)
    message = atoll.refuse("run", config, "output=run", status=1, ranks=2)
    assert (
        "all failed" in message and "no module named solver" in message and len(log_of(config, "calls")) <= 36
    )
    run = atoll.solve("run", job(atoll, BOWL), "--resume", output="run")
    assert run["failures"] == 0


def test_a_program_that_cannot_start_is_no_bad_point(atoll):
    config = job(atoll, f"((ATOLL_TRIAL < 30)) || chmod -x simulate; {BOWL}")
    assert "cannot start './simulate'" in atoll.refuse("run", config, "output=run", "threads=1", status=1)
    assert "cannot be run from" in atoll.refuse("run", config, "--check")
    run = atoll.solve("run", job(atoll, f"echo >>calls; {BOWL}"), "--resume", output="run")
    assert (run["failures"], len(log_of(config, "calls"))) == (0, 120 - 31)


LITTER = "trap '' TERM INT; sleep 100 & echo $! >>pids; (setsid sleep 100 & echo $! >>pids); echo $$ >>pids"


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_no_descendant_outlives_the_run(atoll, ending):
    config = job(atoll, f"{LITTER}; wait")
    process = atoll.start("run", config, "threads=2", "output=run")
    wait_until(lambda: len(log_of(config, "pids")) == 6, process)
    process.send_signal(ending)
    atoll.wait(process, status=-ending if ending == signal.SIGKILL else 75)
    deadline = time.monotonic() + (30 if ending == signal.SIGKILL else 0)
    while any(map(is_alive, log_of(config, "pids"))):
        assert time.monotonic() < deadline


def test_no_descendant_outlives_its_evaluation(atoll):
    config = job(atoll, f"{LITTER}; {BOWL}", evaluations=8)
    assert atoll.solve("run", config)["failures"] == 0
    assert len(log_of(config, "pids")) == 24 and not any(map(is_alive, log_of(config, "pids")))


def test_a_scheduler_that_signals_the_programs_first_spoils_no_trial(atoll):
    config = job(atoll, f"[[ -e hurry ]] || {{ echo $$ >>pids; exec sleep 100; }}; {BOWL}")
    process = atoll.start("run", config, "threads=2", "output=run")
    wait_until(lambda: len(log_of(config, "pids")) == 2, process)
    signal_all([*map(int, log_of(config, "pids")), *ranks_of(process)], signal.SIGTERM)
    atoll.wait(process, status=75)
    config.with_name("hurry").touch()
    assert atoll.solve("run", config, "--resume", output="run")["failures"] == 0


def test_a_program_is_not_taken_for_a_rank(atoll):
    config = job(atoll, f"env | grep -E '^(OMPI_COMM|PMIX?_|OMP_NUM)' >>seen; {BOWL}", evaluations=8)
    atoll.solve("run", config, "threads=64", ranks=2, env={"OMP_NUM_THREADS": "64"})
    assert collections.Counter(log_of(config, "seen")) == {"OMP_NUM_THREADS=1": 8}


def test_constraints_follow_the_objectives_and_a_front_is_written(atoll):
    script = """awk -v x="$1" -v y="$2" 'BEGIN { print x ^ 2 + y ^ 2, (x - 1) ^ 2 + y ^ 2, 0.25 - x }'"""
    run = atoll.solve("run", job(atoll, script, evaluations=300, keys="objectives = 2"))
    feasible = [row for row in run.rows("evaluations.csv") if float(row["constraint_1"]) <= 0]
    pairs = {(float(row["objective_1"]), float(row["objective_2"])) for row in feasible}
    front = sorted(p for p in pairs if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in pairs))
    assert [(float(row["objective_1"]), float(row["objective_2"])) for row in run.rows("front.csv")] == front
    assert run["front"] == len(front) and tuple(json.loads(run.text("best.json"))["objectives"]) in front
    page = run.text("report.html")
    assert "The front" in page and page.count("Each parameter against") == 2
    atoll("report", run.folder)
    assert run.text("report.html") == page


def test_a_run_without_a_feasible_point_has_no_answer(atoll):
    message = atoll.refuse("run", job(atoll, "echo $1 1", evaluations=20), "output=run", status=1, ranks=2)
    run = Run(atoll.folder / "run")
    assert "meets the constraints" in message and (run["best"], run["feasible"]) == (None, False)
    assert not (run.folder / "best.json").exists() and len(run.rows("evaluations.csv")) == 20


@pytest.mark.parametrize(
    "parameter, complaint",
    [
        ("{ min = 2, max = 1 }", "above max"),
        ("{ min = 0, max = 1, log = true }", "needs it above 0"),
        ("{ min = 0.5, max = 3, integer = true }", "whole numbers"),
        ("{ max = 1 }", "both bounds"),
        ("{ min = 0, max = 1, start = 2 }", "not from min to max"),
        ('{ min = 0, max = 1, start = "low" }', "give a number"),
        ('{ choices = ["a", "a"] }', "comes twice"),
        ('{ choices = ["a"], start = "b" }', "none of the choices"),
        ("{ choices = [1, 2], min = 0 }", "either bounds"),
        ("{ choices = [] }", "a list of texts or numbers"),
        ("{ permutation = 3, start = [0, 1, 1] }", "each item from 0 to 2 once"),
        ("{ permutation = 1e6 }", "from 1 to 10000 items"),
        ("{ min = 0, max = 1, step = 1 }", "unknown key"),
    ],
)
def test_a_bad_parameter_is_refused_by_its_line(atoll, parameter, complaint):
    message = atoll.refuse("run", job(atoll, BOWL, f"x = {parameter}"), "--check")
    assert "job.toml:8: " in message and complaint in message


def test_the_sample_crosses_a_walltime_in_a_chain(atoll, checkout):
    keys = ["configs/simulator.toml", "stop.evaluations=60"]
    scheduler = MockScheduler(atoll, "openpbs", "00:00:03")
    options = ["--scheduler=openpbs", "--gpus=0", "--chain", "--walltime=3"]
    scheduler.shell(checkout, SUBMIT, *keys, *options, ATOLL_BUILD_DIR=str(BUILD))
    jobs = 0
    while not (next_job := scheduler.jobs()[jobs]).deleted:
        scheduler.run(next_job, status=None)
        jobs += 1
    run = Run(checkout / "runs/simulator")
    assert jobs > 1 and run["stopped_by"] == "evaluations"
    assert essence(run) == essence(atoll.solve("run", CONFIGS / "simulator.toml", keys[1], "device=cpu"))


def test_a_stored_run_keeps_its_trials(atoll):
    stored = ROOT / "tests/fixtures/trials-1"
    shutil.copytree(stored, atoll.folder / "stored")
    before = Run(stored / "run").rows("evaluations.csv")
    run = atoll.solve("run", "stored/job.toml", "stop.evaluations=45", "--resume", output="stored/run")
    assert run.rows("evaluations.csv")[:30] == before and run["evaluations"] == 45
    assert len((atoll.folder / "stored/calls").read_text().splitlines()) == 15


def test_a_program_on_the_library_has_the_same_abilities(tmp_path):
    vessel = Atoll(tmp_path, BUILD / "pressure_vessel")
    vessel.solve("solve", "stop.evaluations=700", "custom.horizon=20000", output="run", ranks=2)
    run = vessel.solve("solve", "stop.evaluations=20000", "--resume", output="run")
    assert essence(run) == essence(vessel.solve("solve", "stop.evaluations=20000", "threads=1"))
    assert 6059.714 <= run["best"] <= 6059.714 * 1.001  # the published optimum


def test_a_lone_infinity_does_not_settle_the_number_of_constraints(atoll):
    script = """awk -v x="$1" -v y="$2" 'BEGIN { if (x < 1) print "inf"; else print (x - 1.5) ^ 2, y }'"""
    run = atoll.solve("run", job(atoll, script, evaluations=200))
    assert run["constraints"] == 1 and run["best"] < 0.01
