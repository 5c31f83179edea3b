"""The command line as a whole, and `atoll doctor`."""

import os
import pty
import re

import pytest
from harness import CONFIGS, ROOT
from workloads import workload


def test_version(atoll):
    assert re.fullmatch(r"atoll \d+\.\d+\.\d+\n", atoll("--version").stdout)


def test_help_has_examples_and_is_printed_once(atoll):
    assert atoll("--help", ranks=2).stdout.count("Examples:") == 1


def test_help_of_a_run_lists_the_keys(atoll):
    assert (
        "islands.topology" in atoll("keys", "islands").stdout
        and "seed" not in atoll("keys", "islands").stdout
    )


@pytest.mark.parametrize("command", ["run", "tsp", "vrp", "batch", "rank", "fuse"])
def test_a_commands_help_fits_a_screen_and_names_only_real_keys(atoll, command):
    lines = atoll(command, "--help").stdout.strip().splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 100
    known = re.findall(r"(?m)^  (\S+)", atoll("keys").stdout)
    assert set(re.findall(r"(?m)^  ([a-z_.]+)=", "\n".join(lines))) <= set(known)


@pytest.mark.parametrize(
    "key, meant",
    [
        ("stop_seconds", "stop.seconds"),
        ("secs", None),
        ("tsp.strat", "tsp.start"),
        ("pop", "ga.population"),
        ("tsp.banana", None),
        ("verbose", None),
    ],
)
def test_only_a_close_key_is_offered(atoll, key, meant):
    message = atoll.refuse("tsp", "a.tsp", f"{key}=1")
    assert message.endswith(f"did you mean '{meant}'?" if meant else "the command `keys` lists them")


def test_the_page_of_keys_is_current(atoll):
    page = (ROOT / "docs/reference/keys.md").read_text(encoding="utf-8")
    assert page == atoll("keys", "--markdown").stdout, (
        "run: build/atoll keys --markdown > docs/reference/keys.md"
    )


@pytest.mark.parametrize(
    "arguments, words",
    [
        ([], "name a command"),
        (["solve"], "solve"),
        (["run"], "CONFIG is required"),
        (["run", "absent.toml"], "absent.toml: cannot open it"),
        (["run", "."], "this is a folder"),
        (["tsp", "a.tsp", "--resume", "--overwrite"], "excludes"),
        (["tsp", "a.tsp", "--resume"], "add output=FOLDER"),
        (["tsp", "a.tsp", "seed"], "write KEY=VALUE"),
        (["tsp", "a.tsp", "device=cpu", "gpus=[0]"], "remove one of the two"),
    ],
)
def test_bad_usage_is_named_and_leaves_nothing(atoll, arguments, words):
    assert words in atoll.refuse(*arguments)
    assert not list(atoll.folder.glob("runs/*"))


@pytest.mark.parametrize(
    "config, settings",
    [
        ("rank", "rank.fitness=ndgc@10"),
        ("rank", "ga.crossover=eax"),
        ("tsp", "ga.crossover=blend"),
        ("tsp", "ga.crossover=order tsp.route=open"),
        ("tsp", "tsp.end=5"),
        ("tsp", "gpus=[0] device=cpu"),
        ("tsp", "islands.count=9 ga.population=10"),
    ],
)
def test_check_refuses_what_a_run_would_whatever_the_data(atoll, config, settings):
    command = ["run", CONFIGS / f"{config}.toml", *settings.split()]
    message = atoll.refuse(*command, "--check")
    assert settings.split("=")[0] in message and message == atoll.refuse(*command)


def test_an_error_is_printed_once_for_all_ranks(atoll):
    assert "did you mean 'ga.population'" in atoll.refuse("tsp", "a.tsp", "ga.populaton=5", ranks=3)


def test_asking_for_a_gpu_without_one_is_an_error(atoll):
    message = atoll.refuse("tsp", "a.tsp", "device=gpu", env={"CUDA_VISIBLE_DEVICES": ""})
    assert "run on a GPU node or set device=cpu" in message


def test_progress_is_a_live_bar_on_a_terminal_and_plain_lines_in_a_log(atoll):
    command = [*workload("order", atoll.folder), "threads=1"]
    logged = atoll.solve(*command, "stop.seconds=3")
    assert (
        re.search(r"(?m)^atoll: .* generation \d+  best \d+", logged.stderr) and "\x1b" not in logged.stderr
    )
    assert float(logged.stdout) == logged["best"]

    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb"):
        atoll(*command, "stop.seconds=1", launcher=["sh", "-c", 'exec "$@" 2>"$0"', os.ttyname(terminal)])
        assert re.search(rb"\r\[#* *\] .* generation \d+", shown.read(4096))


def test_doctor_passes_a_message_around_and_shares_out_the_cores(atoll):
    findings = atoll("doctor", ranks=2).stdout
    assert re.findall(r"message from rank (\d): ok", findings) == ["1", "0"]
    cores = [int(count) for count in re.findall(r"(\d+) core\(s\)", findings)]
    assert len(cores) == 2 and sum(cores) <= max(2, len(os.sched_getaffinity(0)))


def test_doctor_runs_a_kernel(atoll, gpu):
    assert "kernel: ok" in atoll("doctor").stdout


def test_a_rank_bound_to_one_core_is_told_the_cure(atoll):
    cpus = os.sched_getaffinity(0)
    if len(cpus) < 2:
        pytest.skip("needs two cores")
    bound = ["mpirun", "--bind-to", "none", "-np", 1, "taskset", "-c", min(cpus)]
    assert "--bind-to none" in atoll("doctor", launcher=bound).stderr
    assert "--bind-to none" not in atoll("doctor", ranks=1).stderr
