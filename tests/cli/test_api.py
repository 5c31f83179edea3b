"""The in-memory API, as other programs use it. Its unit tests are in tests/api."""

import os
import re

from harness import BUILD, ROOT, Atoll


def test_the_example_builds_against_the_installed_package_and_leaves_no_file(atoll):
    prefix = atoll.folder / "prefix"
    atoll.tool("cmake", "--install", BUILD, "--prefix", prefix)
    program = atoll.build_example(prefix, "in_memory")
    empty = atoll.folder / "empty"
    empty.mkdir()
    ran = atoll.wait(atoll.spawn([program], empty, {**os.environ, "HOME": empty, "TMPDIR": empty}))
    assert (ran.stdout, ran.stderr) == ("length 100\nNDCG@10 1\n", "")
    assert [path for path in empty.rglob("*") if path.is_file()] == []


def test_the_manual_shows_the_example_as_it_is():
    example = (ROOT / "examples/in_memory/in_memory.cpp").read_text()
    assert example[example.index("#include") :] in (ROOT / "docs/reference/api.md").read_text()


def test_a_program_that_owns_mpi_lends_some_of_its_ranks(tmp_path):
    printed = Atoll(tmp_path, BUILD / "adopted_ranks")(ranks=3).stdout
    refusals = dict(re.findall(r"rank (\d) refused: (.*)", printed))
    assert refusals.keys() == {"0", "1"} and all(
        "city 5 has the coordinate nan" in m for m in refusals.values()
    )
    assert "(on rank 1, host" in refusals["0"]
    results = sorted(re.findall(r"rank (\d) of a group of (\d): length (.*)", printed))
    assert [result[:2] for result in results] == [("0", "2"), ("1", "2"), ("2", "1")]
    assert len({length for _, _, length in results}) == 1
