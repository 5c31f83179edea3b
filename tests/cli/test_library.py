"""Programs built on the library, in the build tree and against the installed package."""

import json
import shutil

import pytest
from harness import BUILD, CONFIGS, ROOT, Atoll, only_error

OFFICES = ROOT / "examples/assignment/offices.dat"
OPTIMUM = 596  # by exhaustive search
ISLANDS = ["islands.count=4", "ga.population=400", "islands.interval=5"]
PROGRAMS = [("assignment", [OFFICES]), ("rastrigin", [])]


def traffic(rooms):
    size, *numbers = map(int, OFFICES.read_text().split())
    flow, distance = numbers[: size * size], numbers[size * size :]
    pairs = [(a, b) for a in range(size) for b in range(size)]
    return sum(flow[a * size + b] * distance[rooms[a] * size + rooms[b]] for a, b in pairs)


def assert_optimal(program):
    run = program.solve("solve", OFFICES, "islands.count=8", "ga.population=4096", f"stop.target={OPTIMUM}")
    rooms = json.loads(run.text("best.json"))["genome"]
    assert sorted(rooms) == list(range(12)) and traffic(rooms) == run["best"] == OPTIMUM


def test_the_example_finds_the_best_assignment(tmp_path):
    assert_optimal(Atoll(tmp_path, BUILD / "assignment"))


@pytest.mark.parametrize("crossover", ["blend", "uniform"])
def test_a_real_vector_climbs_to_the_highest_peak_past_undefined_values(tmp_path, crossover):
    run = Atoll(tmp_path, BUILD / "rastrigin").solve(
        "solve", f"ga.crossover={crossover}", "stop.target=6.9999"
    )
    assert run["stopped_by"] == "target" and 6.9999 <= run["best"] <= 7
    assert json.loads(run.text("best.json"))["genome"] == pytest.approx([1] * 8, abs=0.002)


@pytest.mark.parametrize("name, file", PROGRAMS)
def test_ranks_checkpoints_and_configs_come_for_free(tmp_path, name, file):
    program = Atoll(tmp_path, BUILD / name)
    command = ["solve", *file, *ISLANDS]
    unbroken = program.solve(*command, "stop.generations=14")
    program.solve(*command, "stop.generations=7", output="run", ranks=3)
    resumed = program.solve(*command, "stop.generations=14", "--resume", output="run", ranks=2)
    assert resumed["resumed_from"] == 7 and resumed.essence() == unbroken.essence()
    assert program.solve("run", "run/config.toml").essence() == unbroken.essence()
    assert "the program that defines the problem" in Atoll(tmp_path).refuse("run", "run/config.toml")


@pytest.mark.parametrize("name, file", PROGRAMS)
def test_a_gpu_gives_the_cpus_result(tmp_path, gpu, name, file):
    program = Atoll(tmp_path, BUILD / name)
    command = ["solve", *file, *ISLANDS, "stop.generations=30"]
    on_cpu = program.solve(*command, "device=cpu").essence()
    assert program.solve(*command, "device=gpu").essence() == on_cpu
    assert program.solve(*command, "gpus=[0,0]", ranks=2).essence() == on_cpu


def test_a_resume_refuses_another_fitness_function(tmp_path):
    program = Atoll(tmp_path, BUILD / "rastrigin")
    program.solve("solve", "stop.generations=1", output="run")
    assert "is not what the run being resumed had" in program.refuse(
        "solve", "doubled", "output=run", "--resume"
    )


@pytest.mark.parametrize(
    "name, arguments, status, words",
    [
        ("rastrigin", ["crossed"], 2, "gene 0 cannot lie from 6 to 5"),
        ("rastrigin", ["huge", "stop.generations=1"], 1, "raise the resolution"),
        ("rastrigin", ["ga.crossover=order"], 2, "reals take blend, uniform or cma"),
        ("rastrigin", ["tsp.route=open"], 2, "unknown key"),
        ("assignment", [OFFICES, "ga.crossover=blend"], 2, "permutations take order"),
        ("assignment", ["absent.dat"], 2, "cannot open 'absent.dat'"),
        ("assignment", [ROOT / "LICENSE"], 2, "must begin with a size"),
    ],
)
def test_faults_are_named(tmp_path, name, arguments, status, words):
    assert words in Atoll(tmp_path, BUILD / name).refuse("solve", *arguments, status=status)


def assert_both_problems_run(atoll, prefix):
    installed = Atoll(atoll.folder, prefix / "bin/atoll")
    for name in ("tsp.toml", "rank.toml"):
        run = installed.solve("run", prefix / "share/atoll/configs" / name, "stop.generations=3")
        assert run.essence() == atoll.solve("run", CONFIGS / name, "stop.generations=3").essence()


def test_the_example_builds_against_the_installed_package(atoll):
    prefix = atoll.folder / "a prefix"
    atoll.tool("cmake", "--install", BUILD, "--prefix", prefix)
    assert_both_problems_run(atoll, prefix)
    submit = [prefix / "share/atoll/scripts/submit.sh", prefix / "share/atoll/configs/tsp.toml"]
    assert r"a\ prefix/bin/atoll" in atoll.tool(
        *submit, "--scheduler=torque", "--gpus=0", "--mem=1G", "--dry-run"
    )

    assert_optimal(Atoll(atoll.folder, atoll.build_example(prefix, "assignment")))


def test_a_build_that_cannot_install_names_what_is_missing(atoll):
    for name in ("bash", "cat", "dirname"):
        (atoll.folder / name).symlink_to(shutil.which(name))
    bare = {"PATH": str(atoll.folder), "ATOLL_BUILD_DIR": str(atoll.folder / "build")}
    refused = atoll.wait(atoll.spawn([ROOT / "scripts/build.sh"], atoll.folder, bare), status=2)
    assert (
        "cmake g++ ninja-build libopenmpi-dev" in only_error(refused) and "conda env create" in refused.stderr
    )


def test_the_debian_package_holds_a_working_program(atoll):
    if not all(shutil.which(name) for name in ("dpkg-shlibdeps", "file")):
        pytest.skip("needs the packages dpkg-dev and file")
    atoll.tool("cpack", "--config", BUILD / "CPackConfig.cmake")
    (package,) = atoll.folder.glob("atoll_*.deb")
    depends = atoll.tool("dpkg-deb", "--field", package, "Depends")
    assert "libopenmpi" in depends and not any(
        name in depends for name in ("fmt", "toml", "hwy", "cuda", "wx")
    )
    atoll.tool("dpkg-deb", "--extract", package, "unpacked")
    assert_both_problems_run(atoll, atoll.folder / "unpacked/usr")
    assert (
        "Mozilla Public License"
        in (atoll.folder / "unpacked/usr/share/doc/atoll/licenses/eigen.txt").read_text()
    )
