"""Files as people bring them, through the whole program. The unit tests cover each reader's details."""

import gzip
import json
import random
import zipfile

import pytest

SQUARE = "name,x,y\na,0,0\nb,3,4\nc,3,0\nd,0,4\n"
QUICK = ["device=cpu", "stop.generations=2", "ga.population=16"]


def write(atoll, name, content):
    path = atoll.folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def judged_rows(queries=12):
    """Rows of query, label, a feature that gives the label away, and noise."""
    draw = random.Random(4)
    labels = [(query, draw.randrange(3)) for query in range(1, queries + 1) for _ in range(8)]
    return [
        (query, label, round(label + draw.random() / 2, 2), draw.randrange(99)) for query, label in labels
    ]


def table(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def ndcg_of_predictions(atoll, run, file):
    scores = write(atoll, "scores", atoll("predict", run.folder / "model.json", file).stdout)
    return float(atoll("metrics", file, scores).stdout.split()[1])


def test_the_keys_choose_a_cost_and_a_distance(atoll):
    write(atoll, "legs.csv", "from,to,km,min\na,b,1,10\na,c,2,20\nb,c,3,30\n")
    assert "tsp.columns=min" in atoll.refuse("tsp", "legs.csv")
    assert atoll.solve("tsp", "legs.csv", "tsp.columns=min", "tsp.format=pairs")["best"] == 60
    write(atoll, "points.csv", "x,y\n0,0\n3,4\n")
    for distance, length in [("auto", 10), ("manhattan", 14), ("maximum", 8)]:
        assert atoll.solve("tsp", "points.csv", f"tsp.distance={distance}")["best"] == length


def test_a_route_keeps_the_inputs_columns_and_is_a_tour(atoll):
    write(atoll, "stops.csv", 'name,x,y,address,total\na,0,0,"1 Mill St, York",7\nb,3,4,=A1,8\nc,3,0,,9\n')
    run = atoll.solve("tsp", "stops.csv")
    rows = {row["name"]: (row["address"], row["input total"]) for row in run.rows("route.csv")}
    assert rows == {"a": ("1 Mill St, York", "7"), "b": ("'=A1", "8"), "c": ("", "9")}
    assert atoll("length", "stops.csv", run.folder / "route.csv").stdout == "12\n"


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_run_from_standard_input_can_be_repeated_and_resumed(atoll, ranks):
    draw = random.Random(1).randrange
    file = write(atoll, "in", gzip.compress(table((draw(999), draw(999)) for _ in range(60)).encode()))
    with file.open() as stdin:
        run = atoll.solve("tsp", "-", *QUICK, output="piped", ranks=ranks, stdin=stdin)
    essence = run.essence()
    assert atoll.solve("run", run.folder / "config.toml", "device=cpu").essence() == essence
    with file.open() as stdin:
        resumed = atoll.solve("tsp", "-", *QUICK, "--resume", output="piped", ranks=ranks, stdin=stdin)
    assert resumed["resumed_from"] == 2 and resumed.essence() == essence


def test_bad_standard_input_leaves_nothing_behind(atoll):
    assert "the file is empty" in atoll.refuse("tsp", "-", "output=run")
    assert "standard input already holds" in atoll.refuse("tsp", "-", "tsp.initial=-", "output=run")
    assert not (atoll.folder / "run").exists()


def test_other_commands_read_standard_input(atoll):
    write(atoll, "square.csv", SQUARE)
    with write(atoll, "tour", "0 2 1 3").open() as stdin:
        assert atoll("length", "square.csv", "-", stdin=stdin).stdout == "14\n"
    with write(atoll, "config", 'problem = "tsp"\n[tsp]\nfile = "square.csv"\n').open() as stdin:
        assert atoll.solve("run", "-", ranks=2, stdin=stdin)["best"] == 14
    write(atoll, "scores", "1\n2\n")
    with write(atoll, "data", "qid\tlabel\r\n1\t1\r\n1\t0\r\n".encode("utf-16")).open() as stdin:
        assert "mrr 0.500000" in atoll("metrics", "-", "scores", "--encoding", "utf-16", stdin=stdin).stdout


def test_a_foreign_format_is_named_under_every_command(atoll):
    with zipfile.ZipFile(atoll.folder / "book", "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    write(atoll, "square.csv", SQUARE)
    write(atoll, "data", "1 qid:1 1:1\n")
    for command in [
        ["tsp", "book"],
        ["rank", "book"],
        ["run", "book"],
        ["length", "square.csv", "book"],
        ["metrics", "data", "book"],
        ["predict", "book", "data"],
    ]:
        assert "Excel (.xlsx)" in atoll.refuse(*command), command


def test_a_model_finds_its_accented_columns_again(atoll):
    file = write(atoll, "data.csv", ("qid,label,Güte,Länge\n" + table(judged_rows())).encode("cp1252"))
    run = atoll.solve("rank", file, "encoding=windows-1252", *QUICK)
    assert json.loads(run.text("model.json"))["training"]["columns"] == ["Güte", "Länge"]
    scores = atoll("predict", run.folder / "model.json", file, "--encoding", "windows-1252").stdout
    file.write_text(file.read_text(encoding="cp1252"), encoding="utf-8")
    assert atoll("predict", run.folder / "model.json", file).stdout == scores
    assert ndcg_of_predictions(atoll, run, file) == 1


def test_a_model_remembers_the_columns_that_were_numbered(atoll):
    file = write(atoll, "pool.tsv", table([(q, y, "doc", a, b) for q, y, a, b in judged_rows()], "\t"))
    run = atoll.solve(
        "rank", file, "rank.query_column=1", "rank.label_column=2", "rank.ignore_columns=3", *QUICK
    )
    assert "96 rows in 12 queries" in run.stderr
    scores = write(atoll, "scores", atoll("predict", run.folder / "model.json", file).stdout)
    options = ["--query-column", "1", "--label-column", "2"]
    assert atoll("metrics", file, scores, *options).stdout.startswith("ndcg@10 1.000000")
