"""Config files as people save them give the clean file's result, or a message that names the cause."""

import gzip

import pytest
from workloads import write_cities

CLEAN = """# A job
problem = "tsp"
device = "cpu"

[tsp]
file = "Zürich.tsp"

[ga]
population = 100
crossover = "order"
mutation_rate = 0.25

[stop]
generations = 5
"""

HARMLESS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "empty rows and indentation": CLEAN.replace("\n", " \n\n\t").encode(),
    "capitals in choices": CLEAN.replace('"tsp"', '"TSP"').replace("order", "Order").encode(),
    "quoted number": CLEAN.replace("100", '"100"').encode(),
    "exponent": CLEAN.replace("100", "1e2").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.fixture
def config(atoll):
    write_cities(atoll.folder / "Zürich.tsp", 30)
    (atoll.folder / "job.toml").write_text(CLEAN, encoding="utf-8")
    return atoll.folder / "job.toml"


@pytest.mark.parametrize("oddity", HARMLESS)
def test_a_harmless_oddity_changes_nothing(atoll, config, oddity):
    clean = atoll.solve("run", config).essence()
    config.write_bytes(HARMLESS[oddity])
    assert atoll.solve("run", config).essence() == clean


@pytest.mark.parametrize("encoding, line", [("utf-16", 1), ("utf-16-be", 1), ("cp1252", 6)])
def test_another_encoding_is_refused_by_its_line(atoll, config, encoding, line):
    config.write_text(CLEAN, encoding=encoding)
    assert (
        atoll.refuse("run", "job.toml") == f"job.toml:{line}: this is not utf-8 text; save the file as UTF-8"
    )


@pytest.mark.parametrize(
    "clean, odd, line, words",
    [
        ("# A job", "A job", 1, "a config is TOML"),
        ('"order"', "order", 10, "with text in quotes"),
        ('"order"', "“order”", 10, "with text in quotes"),
        ("0.25", "0,25", 11, "saw ','"),
        ("0.25", '"0,25"', 11, "cannot be '0,25'; give a number from 0 to 1"),
        ("population", "Population", 9, "did you mean 'ga.population'"),
        ("[stop]", "", 14, "did you mean 'stop.generations'"),
        ("mutation_rate = 0.25", "population = 7", 11, "cannot redefine existing integer 'population'"),
    ],
)
def test_any_other_is_named_with_its_line(atoll, config, clean, odd, line, words):
    config.write_text(CLEAN.replace(clean, odd), encoding="utf-8")
    message = atoll.refuse("run", "job.toml")
    assert message.startswith(f"job.toml:{line}: ") and words in message
