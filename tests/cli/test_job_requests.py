"""What a job asks of its scheduler, and what of that reaches the program."""

from unittest.mock import ANY

import pytest
from harness import BUILD, ROOT, Run, only_error
from mock_scheduler import CONFIG, SCRIPTS, SUBMIT, MockScheduler

RECORDER = '#!/bin/sh\nprintf "%s\\n" "$@" >"$HOME/launched"\n'


def launched(scheduler, job):
    """Runs a job whose launcher only records its arguments, and returns those."""
    for name in ("mpirun", "other"):
        (scheduler.bin / name).write_text(RECORDER)
        (scheduler.bin / name).chmod(0o755)
    scheduler.run(job)
    return (scheduler.home / "launched").read_text().splitlines()


def submit(scheduler, checkout, *options):
    command = [SUBMIT, CONFIG, "--scheduler", scheduler.dialect, *options]
    return scheduler.shell(checkout, *command, ATOLL_BUILD_DIR=str(BUILD)).stdout


@pytest.mark.parametrize(
    "dialect, lines",
    [
        (
            "openpbs",
            ["-l select=13:ncpus=16:mpiprocs=1:ngpus=4:mem=28800mb", "-l walltime=01:30:00", "-k oed"],
        ),
        ("torque", ["-l nodes=13:ppn=16:gpus=4", "-l mem=374400mb", "-l walltime=01:30:00"]),
        ("slurm", ["--nodes=13 --ntasks-per-node=1 --cpus-per-task=16 --gres=gpu:4", "--mem=28800M"]),
    ],
)
def test_a_dry_run_prints_the_request_and_does_nothing(atoll, checkout, cuda_build, dialect, lines):
    scheduler = MockScheduler(atoll, dialect)
    script = submit(scheduler, checkout, "--nodes", 13, "--gpus", 4, "--walltime", "90:00", "--dry-run")
    assert set(lines) <= {line.partition(" ")[2] for line in script.splitlines()} and "device=gpu" in script
    assert not scheduler.jobs() and not (checkout / "runs").exists()


def test_memory_may_be_named_or_left_to_the_site(atoll, checkout):
    scheduler = MockScheduler(atoll, "slurm")
    options = ["--gpus", 0, "--dry-run"]
    assert "--mem=3072M\n" in submit(scheduler, checkout, *options, "--mem", "3gb")
    assert "--mem" not in submit(scheduler, checkout, *options, "--mem", "none")
    (scheduler.bin / "sinfo").write_text("#!/bin/sh\necho 1\n")
    assert "--mem" not in submit(scheduler, checkout, *options)


def test_a_job_does_not_inherit_the_memory_of_an_allocation(atoll, checkout):
    scheduler = MockScheduler(atoll, "slurm")
    command = [SUBMIT, CONFIG, "--scheduler=slurm", "--gpus=0"]
    scheduler.shell(checkout, *command, ATOLL_BUILD_DIR=str(BUILD), SLURM_MEM_PER_CPU="100", SLURM_JOB_ID="7")
    inherited = scheduler.jobs()[0].submitters_environment()
    assert "SLURM_JOB_ID" in inherited and "SLURM_MEM_PER_CPU" not in inherited


def test_results_get_the_submitters_file_modes(atoll, checkout):
    scheduler = MockScheduler(atoll, "openpbs")
    command = [SUBMIT, CONFIG, "--scheduler=openpbs", "--gpus=0", "stop.generations=1"]
    scheduler.shell(checkout, "sh", "-c", 'umask 027; "$@"', "sh", *command, ATOLL_BUILD_DIR=str(BUILD))
    scheduler.run(scheduler.jobs()[0])
    assert (checkout / "runs/my job, 2/result.json").stat().st_mode & 0o777 == 0o640


def test_the_gpus_that_were_asked_for_reach_the_program(atoll, checkout, cuda_build):
    scheduler = MockScheduler(atoll, "openpbs")
    submit(scheduler, checkout, "--gpus", 3)
    assert "gpus_per_node=3" in launched(scheduler, scheduler.jobs()[0])


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_a_script_that_reserves_gpus_does_not_run_without_them(atoll, checkout, dialect):
    scheduler = MockScheduler(atoll, dialect, gpus=2)
    job = scheduler.submit(checkout, SCRIPTS[dialect], CUDA_VISIBLE_DEVICES="")
    assert "gpus_per_node" in only_error(scheduler.run(job, status=2))
    assert "gpus_per_node=2" in launched(scheduler, job)


def test_where_pbs_does_not_answer_the_scripts_request_counts(atoll, checkout):
    scheduler = MockScheduler(atoll, "openpbs")
    (scheduler.bin / "qstat").write_text("#!/bin/sh\nexit 1\n")
    assert "gpus_per_node=4" in launched(scheduler, scheduler.submit(checkout, SCRIPTS["openpbs"]))


@pytest.mark.parametrize("submitted", [True, False])
def test_a_launcher_is_carried_into_the_job_and_along_its_chain(atoll, checkout, submitted):
    scheduler = MockScheduler(atoll, "openpbs")
    if submitted:
        submit(scheduler, checkout, "--gpus", 0, "--chain", "output=run", "--launcher", "other --mpi=pmix")
    else:
        scheduler.submit(checkout, SCRIPTS["openpbs"], CHAIN="1", OUTPUT="run", LAUNCHER="other --mpi=pmix")
    (checkout / "run").mkdir(exist_ok=True)
    for job in range(3):
        (checkout / "run/checkpoint").write_text(f"progress {job}")
        assert launched(scheduler, scheduler.jobs()[job])[:3] == ["--mpi=pmix", ANY, "run"]


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_a_job_that_has_reserved_no_gpu_hides_its_neighbours(atoll, checkout, dialect):
    scheduler = MockScheduler(atoll, dialect)
    for name in ("nvidia-smi", "mpirun"):
        (scheduler.bin / name).write_text('#!/bin/sh\necho "sees [${CUDA_VISIBLE_DEVICES-all}]"\n')
        (scheduler.bin / name).chmod(0o755)
    assert scheduler.run(scheduler.submit(checkout, SCRIPTS[dialect])).stdout == "sees []\n"


def test_hydra_gets_its_own_options_and_not_this_nodes_gpus(atoll, checkout):
    scheduler = MockScheduler(atoll, "torque")
    job = scheduler.submit(checkout, SCRIPTS["torque"], CUDA_VISIBLE_DEVICES="0", LD_LIBRARY_PATH="/lib")
    (scheduler.bin / "mpirun").write_text(RECORDER + "echo HYDRA build details\n")
    scheduler.run(job)
    words = (scheduler.home / "launched").read_text().splitlines()
    passed = words[words.index("-genvlist") + 1].split(",")
    assert "-x" not in words and "LD_LIBRARY_PATH" in passed and "CUDA_VISIBLE_DEVICES" not in passed


def test_a_job_of_several_nodes_keeps_ten_seconds_to_end(atoll, checkout):
    scheduler = MockScheduler(atoll, "openpbs", walltime="00:00:25", hosts=["first", "second"])
    words = launched(scheduler, scheduler.submit(checkout, SCRIPTS["openpbs"]))
    [allowance] = [int(word.partition("=")[2]) for word in words if word.startswith("stop.walltime=")]
    assert 0 < allowance <= 15


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_an_installed_script_runs_outside_a_checkout(atoll, dialect):
    prefix, elsewhere = atoll.folder / "it's a prefix", atoll.folder / "elsewhere"
    elsewhere.mkdir()
    atoll.tool("cmake", "--install", BUILD, "--prefix", prefix)
    scheduler = MockScheduler(atoll, dialect)
    scheduler.run(scheduler.submit(elsewhere, prefix / "share/atoll" / SCRIPTS[dialect]))
    assert Run(elsewhere / "runs/tsp-classic")["generations"] > 0
    assert str(ROOT) not in scheduler.jobs()[0].script.read_text()


@pytest.mark.parametrize("dialect, version", [("openpbs", "pbs_version = 23.06"), ("torque", "Version: 6.1")])
def test_the_dialect_of_qsub_is_recognised(atoll, checkout, dialect, version):
    scheduler = MockScheduler(atoll, dialect)
    (scheduler.bin / "qsub").write_text(f"#!/bin/sh\necho '{version}'\n")
    command = [SUBMIT, CONFIG, "--gpus=0", "--dry-run"]
    assert f"SCHEDULER={dialect}" in scheduler.shell(checkout, *command, ATOLL_BUILD_DIR=str(BUILD)).stdout


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--nodes", "two"], "--nodes cannot be 'two'"),
        (["--walltime", "1h"], "give HH:MM:SS"),
        (["--mem", "64"], "give a size, as in 500M or 64G"),
        (["--gpus"], "--gpus needs a value"),
        (["--node", "2"], "there is no option --node"),
        (["--seeds", "1-1"], "two seeds or more"),
        (["--seeds", "1-4", "--chain"], "cannot be a chain"),
        (["ga.populaton=5"], "did you mean 'ga.population'"),
        (["--gpus=0", "tsp.file=absent.tsp"], "absent.tsp: cannot open it"),
    ],
)
def test_mistakes_are_found_before_the_queue(atoll, checkout, arguments, words):
    scheduler = MockScheduler(atoll, "slurm")
    refused = scheduler.shell(checkout, SUBMIT, CONFIG, *arguments, status=2, ATOLL_BUILD_DIR=str(BUILD))
    assert words in only_error(refused) and not scheduler.jobs()
