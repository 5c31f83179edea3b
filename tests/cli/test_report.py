"""report.html and `atoll report`."""

import html.parser
import json
import re
import shlex
from xml.etree import ElementTree

import pytest
from harness import CONFIGS, Run
from workloads import STRATEGIES, workload

HOSTILE = ["<script>alert(1)</script>", 'a "b", <img src=x onerror=y>', "=1+1", "Zürich & Co", "</title>"]


class Page(html.parser.HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if data.strip():
            self.texts.append(data)

    def after(self, label, count=1):
        at = self.texts.index(label) + 1
        return self.texts[at] if count == 1 else self.texts[at : at + count]

    def route(self):
        """The places that the map's lines pass through."""
        places = []
        for _, attributes in self.tags:
            if re.fullmatch(r"M\S+ \S+l.*", attributes.get("d", "")):
                x, y, *steps = map(int, re.findall(r"-?\d+", attributes["d"]))
                assert not places or places.pop() == (x, y)
                places.append((x, y))
                for dx, dy in zip(steps[::2], steps[1::2], strict=True):
                    places.append((places[-1][0] + dx, places[-1][1] + dy))
        return places


def page_of(run):
    return Page(run.folder / "report.html")


def test_a_tour_is_drawn_to_scale_beside_its_figures(atoll):
    run = atoll.solve(*workload("eax", atoll.folder), "stop.generations=2")
    page = page_of(run)
    assert page.after("Length") == f"{run['best']:,.0f}" and page.after("Generations") == "2"
    assert {"cities.tsp", "Tour of 4,000 cities", "Convergence", "Diversity", "init"} <= set(page.texts)
    assert not any({"src", "href"} & set(attributes) for _, attributes in page.tags)
    cities = [(float(row["x"]), float(row["y"])) for row in run.rows("route.csv")]
    for (x, y), (across, down) in zip(cities, page.route(), strict=True):
        assert (across * 20, -down * 20) == pytest.approx((x - 500_000, y - 500_000), abs=1500)


def test_the_drawing_is_one_plain_path_that_the_page_offers(atoll):
    run = atoll.solve(*workload("eax", atoll.folder), "stop.generations=1")
    svg = ElementTree.fromstring(run.text("route.svg"))
    assert [element.tag for element in svg] == ["{http://www.w3.org/2000/svg}path"]
    assert "200.000mm" in (svg.get("width"), svg.get("height")) and svg[0].get("fill") == "none"
    page = page_of(run)
    assert Page(run.folder / "route.svg").route() == page.route() and len(page.route()) == 4001
    assert ("a", {"download": "route.svg"}) in page.tags and ("section", {"class": "full"}) in page.tags


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_its_command_repeats_a_run_that_the_clock_ended(atoll, strategy):
    command = workload(strategy, atoll.folder)
    begun = atoll.solve(*command, "stop.generations=1", output="it's a run")
    run = atoll.solve(*command, f"stop.seconds={begun['seconds'] + 0.1}", "--resume", output="it's a run")
    _, *command = shlex.split(page_of(run).after("Repeat this run"))
    assert atoll.solve(*command).essence() == run.essence()


def test_a_ranker_is_promised_to_repeat_only_on_the_same_model_of_gpu(atoll):
    run = atoll.solve(*workload("rank", atoll.folder), "stop.generations=1")
    assert "if that is a GPU on this model of it" in run.text("report.html")


@pytest.mark.parametrize("columns", ["x,y", "latitude,longitude"])
def test_names_stay_text(atoll, columns):
    quoted = [name.replace('"', '""') for name in HOSTILE]
    rows = "".join(f'"{name}",{i},{i * i}\n' for i, name in enumerate(quoted))
    (atoll.folder / "<b>.csv").write_text(f"name,{columns}\n{rows}", encoding="utf-8")
    page = page_of(atoll.solve("tsp", "<b>.csv"))
    assert {*HOSTILE, "<b>.csv"} <= set(page.texts)
    tags = [tag for tag, _ in page.tags]
    assert tags.count("script") == 1 and not {"img", "b"} & set(tags)


def test_a_matrix_gets_an_itinerary_and_no_map(atoll):
    (atoll.folder / "times.csv").write_text(",A,B,C,D\nA,0,1,9,4\nB,1,0,2,9\nC,9,2,0,3\nD,4,9,3,0\n")
    run = atoll.solve("tsp", "times.csv")
    assert not (run.folder / "route.svg").exists()
    page = page_of(run)
    assert page.after("Length") == "10" and {"A", "B", "C", "D"} <= set(page.texts) and not page.route()


@pytest.mark.parametrize("model, card", [("linear", "Feature weights"), ("additive", "Feature curves")])
def test_a_model_is_shown_with_its_metrics_and_baselines(atoll, model, card):
    run = atoll.solve(*workload("rank", atoll.folder), f"rank.model={model}", "stop.generations=20")
    page = page_of(run)
    metrics = [f"{value:.4f}" for value in run["metrics"]["valid"].values()]
    assert page.after("this model", 1 + len(metrics)) == ["valid", *metrics]
    assert run["baselines"] and {card, *(name.replace("_", " ") for name in run["baselines"])} <= set(
        page.texts
    )
    strongest = max(json.loads(run.text("model.json"))["features"], key=lambda term: term["influence"])
    assert next(text for text in page.texts if text.startswith("feature ")) == f"feature {strongest['id']}"


def test_the_command_writes_the_same_page_again(atoll):
    run = atoll.solve(*workload("order", atoll.folder), "stop.generations=3")
    page = run.text("report.html")
    (run.folder / "report.html").unlink()
    assert atoll("report", run.folder).stdout == f"{run.folder}/report.html\n"
    assert run.text("report.html") == page


def test_a_sweep_is_compared(atoll):
    command = [*workload("order", atoll.folder), "stop.generations=3"]
    runs = [atoll.solve(*command, f"seed={seed}", output=f"sweep/seed-{seed}") for seed in (9, 10, 11)]
    assert atoll("report", "sweep").stdout == "comparison.html\n"
    page = Page(atoll.folder / "comparison.html")
    lengths = [f"{length:,.0f}" for length in sorted(run["best"] for run in runs)]
    assert [page.after(label) for label in ("Lowest", "Median", "Highest")] == lengths
    assert "3 runs of cities.tsp" in page.texts
    assert page.after("Hardware", 3) == ["sweep/seed-9", "cities.tsp", "9"]

    other = atoll.solve(*workload("rank", atoll.folder), "stop.generations=1")
    assert "compare runs of one problem" in atoll.refuse("report", "sweep", other.folder)


def test_a_sweep_of_models_shows_their_test_scores(atoll):
    command = ["run", CONFIGS / "rank.toml", "rank.start=random", "stop.generations=2"]
    runs = [atoll.solve(*command, f"seed={seed}", output=f"sweep/{seed}") for seed in (1, 2)]
    scores = [f"{run['metrics']['test']['ndcg@10']:.4g}" for run in runs]
    assert page_of(runs[0]).after("Test ndcg@10") == scores[0]
    atoll("report", "sweep", "-o", "models.html")
    assert Page(atoll.folder / "models.html").after("Test ndcg@10", 18)[8::9] == scores

    other = atoll.solve(*command, "rank.fitness=map")
    assert "compare runs of one measure" in atoll.refuse("report", "sweep", other.folder)


@pytest.mark.parametrize(
    "name, text, words",
    [
        ("result.json", "{", "result.json: parse error"),
        ("result.json", "{}", "result.json: key 'best' not found"),
        ("result.json", "[" * 10**5, "nested too deeply"),
        ("history.csv", "generation,best,mean,diversity\n0,x,1,1\n", "history.csv:2: 'x' is not a number"),
        ("route.csv", "city,name,leg,total\n1\n", "route.csv:2: this row does not match"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_named_and_a_resume_mends_it(atoll, name, text, words):
    command = [*workload("order", atoll.folder), "stop.generations=1"]
    essence = atoll.solve(*command, output="run").essence()
    (atoll.folder / "run" / name).write_text(text)
    assert words in atoll.refuse("report", "run")
    atoll(*command, "output=run", "--resume")
    assert Run(atoll.folder / "run").essence() == essence


def test_a_folder_without_a_run_is_refused(atoll):
    for folder in (".", "absent"):
        assert "there is no result.json here" in atoll.refuse("report", folder)
