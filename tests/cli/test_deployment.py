"""What makes a ranking safe to deploy: weights, risk, a second objective, click logs and templates."""

import csv
import gzip
import itertools
import json
import math
import random
import shutil

import pytest
from harness import CONFIGS, ROOT

SAMPLES = CONFIGS / "samples"
TRAFFIC = [f"rank.{part}={SAMPLES}/traffic.{part}.csv.gz" for part in ("train", "test")]
BRIEF = ["device=cpu", "stop.generations=25"]
FORMULA = ["run", CONFIGS / "formula.toml", *BRIEF]
# Each of the 21 points then takes at least four generations of the front's second stage.
REFINED = ["run", CONFIGS / "formula.toml", "rank.secondary=sales", "rank.patience=16", "threads=1"]
REFINED += ["device=cpu", "islands.count=2", "ga.population=64"]
LOG = ["rank.position_column=position", "rank.impressions_column=impressions"]
MODELS = {
    "linear": [],
    "additive": ["rank.model=additive"],
    "formula": ["rank.model=formula", "rank.formula=a + w * b"]
    + [f"rank.parameters.w.{key}" for key in ("min=-5", "max=5", "start=0")],
}


def write(atoll, name, rows):
    with open(atoll.folder / name, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name


def rows_of(path):
    with gzip.open(path, "rt") as file:
        return list(csv.DictReader(file))


def ranked(atoll, model, path):
    """Each query's rows, from the best."""
    scored = zip(atoll("predict", model, path).stdout.split(), rows_of(path), strict=True)
    return [
        [row for _, row in sorted(group, key=lambda pair: -float(pair[0]))]
        for _, group in itertools.groupby(scored, lambda pair: pair[1]["qid"])
    ]


def discounted(values):
    return sum(value / math.log2(rank + 2) for rank, value in enumerate(values[:10]))


def ndcg(rows):
    gains = [2 ** int(row["label"]) - 1 for row in rows]
    return discounted(gains) / (discounted(sorted(gains, reverse=True)) or 1)


def two_camps(minority_weight=1):
    """In three queries of four, relevance follows a + b; in the others, a - b."""
    draw = random.Random(1).random
    rows = []
    for query in range(200):
        sign, weight = (1, 1) if query % 4 else (-1, minority_weight)
        for a, b in ((round(draw(), 4), round(draw(), 4)) for _ in range(12)):
            label = round(max(3 * (a + sign * (b - 0.5)) - 1, 0))
            rows.append({"qid": query, "label": label, "a": a, "b": b, "volume": weight})
    return rows


def effect_of_b(atoll, run):
    write(atoll, "probe.csv", [{"a": 0.5, "b": 0.1}, {"a": 0.5, "b": 0.9}])
    low, high = map(float, atoll("predict", run.folder / "model.json", "probe.csv").stdout.split())
    return high - low


@pytest.mark.parametrize("model", MODELS)
def test_heavy_queries_decide_the_model(atoll, model):
    data = write(atoll, "camps.csv", two_camps(minority_weight=30))
    assert (
        effect_of_b(atoll, atoll.solve("rank", data, *MODELS[model], *BRIEF, "rank.ignore_columns=volume"))
        > 0
    )
    run = atoll.solve("rank", data, *MODELS[model], *BRIEF, "rank.weight_column=volume", "rank.choose=train")
    assert (
        effect_of_b(atoll, run) < 0
        and "volume" not in json.loads(run.text("model.json"))["training"]["columns"]
    )
    assert float(run.rows("history.csv")[-1]["best"]) == pytest.approx(run["best"], abs=0.01)


def test_the_figures_are_weighted_means(atoll):
    run = atoll.solve(*FORMULA, *TRAFFIC, "rank.weight_column=traffic")
    test = SAMPLES / "traffic.test.csv.gz"
    lists = ranked(atoll, run.folder / "model.json", test)
    weights = {rows[0]["qid"]: int(rows[0]["traffic"]) for rows in lists}
    total = sum(weights.values())
    expected = sum(weights[rows[0]["qid"]] * ndcg(rows) for rows in lists) / total
    assert run["metrics"]["test"]["ndcg@10"] == pytest.approx(expected)
    gains = [
        (weights[row["query"]], float(row["gain"]))
        for row in run.rows("per-query.csv")
        if row["part"] == "test"
    ]
    figures = run["comparison"]["test"]
    assert figures["gain"] == pytest.approx(sum(weight * gain for weight, gain in gains) / total)
    assert figures["mean_loss"] == pytest.approx(
        sum(weight * max(-gain, 0) for weight, gain in gains) / total
    )
    assert f"{figures['losses']} lose; mean loss {figures['mean_loss']:.4f}" in run.stdout
    (atoll.folder / "scores").write_text(atoll("predict", run.folder / "model.json", test).stdout)
    assert f"ndcg@10 {expected:.6f}" in atoll("metrics", test, "scores", "--weight-column", "traffic").stdout


@pytest.mark.parametrize(
    "cell, words",
    [(7, "the weights 1 and 7"), (-1, "camps.csv:15: the weight is '-1'"), ("", "the weight is ''")],
)
def test_a_bad_weight_is_refused(atoll, cell, words):
    rows = two_camps()
    rows[13]["volume"] = cell
    assert words in atoll.refuse("rank", write(atoll, "camps.csv", rows), "rank.weight_column=volume")


@pytest.mark.parametrize("model", MODELS)
def test_a_risk_gives_up_gain_for_less_loss(atoll, model):
    data = write(atoll, "camps.csv", two_camps())
    fixed = [*MODELS["formula"], "rank.parameters.w.min=0", "rank.parameters.w.max=0"]
    baseline = atoll.solve("rank", data, *fixed, "stop.generations=0").folder / "model.json"
    keys = ["rank", data, *MODELS[model], *BRIEF, f"rank.baseline={baseline}", "rank.choose=train"]
    bold, careful = (atoll.solve(*keys, f"rank.risk={risk}") for risk in (0, 4))
    assert careful["comparison"]["train"]["mean_loss"] < bold["comparison"]["train"]["mean_loss"] / 2
    aim = careful["best"] - 4 * careful["comparison"]["train"]["mean_loss"]
    assert float(careful.rows("history.csv")[-1]["best"]) == pytest.approx(aim, abs=0.005)


@pytest.mark.parametrize(
    "model, risk", [("linear", 0), ("additive", 0), ("formula", 0), ("formula", 2), ("linear", 2)]
)
def test_a_front_has_the_figures_of_its_models(atoll, model, risk):
    test = SAMPLES / "traffic.test.csv.gz"
    start = (
        FORMULA if model == "formula" else ["rank", SAMPLES / "traffic.train.csv.gz", *MODELS[model], *BRIEF]
    )
    keys = [*start, *TRAFFIC, "rank.ignore_columns=traffic", "rank.secondary=-age_days", f"rank.risk={risk}"]
    run = atoll.solve(*keys, output="run")
    points = run["front"]["points"]
    ages, values = ([point["valid"][figure] for point in points] for figure in ("secondary", "fitness"))
    assert (
        len(points) > 5
        and ages == sorted(ages, reverse=True)
        and values[1:] == sorted(values[1:], reverse=True)
    )
    assert ages[-1] < 0.95 * ages[0] and run.text("model.json") == run.text("front-00.json")
    lists = ranked(atoll, run.folder / points[3]["model"], test)
    age = sum(discounted([float(row["age_days"]) for row in rows]) for rows in lists) / len(lists)
    assert points[3]["test"] == pytest.approx(
        {"fitness": sum(map(ndcg, lists)) / len(lists), "secondary": age}, rel=1e-3
    )

    picked = atoll.solve(
        *keys, f"rank.give_up={values[0] - min(values[0], values[-2]) + 1e-9}", "--resume", output="run"
    )
    assert picked["front"]["points"] == points and picked["front"]["chosen"] >= len(points) - 2
    assert picked.text("model.json") == picked.text(points[picked["front"]["chosen"]]["model"])
    assert "Relevance against age_days" in picked.text("report.html")


@pytest.mark.parametrize("risk", [0, 3])
def test_the_search_sees_the_blend_that_is_reported(atoll, risk):
    run = atoll.solve(
        *FORMULA, "rank.secondary=sales", "rank.secondary_rate=1e-4", f"rank.risk={risk}", "rank.choose=train"
    )
    train = run["front"]["points"][0]["train"]
    aim = train["fitness"] + 1e-4 * train["secondary"] - risk * run["comparison"]["train"]["mean_loss"]
    assert float(run.rows("history.csv")[-1]["best"]) == pytest.approx(aim, abs=0.003)


def test_a_front_is_the_same_on_any_ranks(atoll):
    keys = [*FORMULA, "rank.secondary=sales", "rank.risk=1", "islands.count=2", "ga.population=64"]
    assert atoll.solve(*keys, ranks=2).text("front.csv") == atoll.solve(*keys).text("front.csv")


def whole(run):
    return run.essence(), run.text("front.csv")


def test_a_refined_front_is_the_same_on_any_layout(atoll):
    keys = [*REFINED, "rank.risk=1"]
    alone = atoll.solve(*keys)
    assert alone["stopped_by"] == "converged"
    assert whole(atoll.solve(*keys, "threads=2")) == whole(alone)
    for ranks in 2, 3:
        assert whole(atoll.solve(*keys, ranks=ranks)) == whole(alone)


def test_a_gpu_refines_the_same_front(atoll, gpu):
    assert whole(atoll.solve(*REFINED, "device=gpu")) == whole(atoll.solve(*REFINED))


def test_a_refined_front_resumes_from_either_stage(atoll):
    unbroken = atoll.solve(*REFINED)
    last = unbroken["generations"]
    for stop, ranks in (5, None), (last - 50, 3), (last - 49, None), (last - 20, 2), (last - 1, None):
        part = atoll.solve(*REFINED, f"stop.generations={stop}", "--resume", output="run", ranks=ranks)
        assert part["stopped_by"] == "generations" and len(part["front"]["points"]) > 5
    for _ in "to its end", "after its end":
        assert whole(atoll.solve(*REFINED, "--resume", output="run")) == whole(unbroken)
    longer = atoll.solve(*REFINED, "rank.patience=40", "--resume", output="run")
    assert longer["stopped_by"] == "converged" and longer["generations"] > last + 200


def test_refining_keeps_the_first_model_and_raises_the_others(atoll):
    def mean_blend(run):
        """Of the best model at each of several rates, on the training and held-out queries together."""
        parts = [(point["train"], point["valid"]) for point in run["front"]["points"]]
        pooled = [
            [0.8 * train[key] + 0.2 * valid[key] for key in ("fitness", "secondary")]
            for train, valid in parts
        ]
        rates = [1e-6 * 1.5**step for step in range(12)]
        return sum(max(fitness + rate * sales for fitness, sales in pooled) for rate in rates) / len(rates)

    gain = 0
    for seed in range(1, 5):
        keys = ["run", CONFIGS / "formula.toml", "device=cpu", "threads=1", f"seed={seed}"]
        refined = atoll.solve(*keys, "rank.secondary=sales")
        assert refined["parameters"] == atoll.solve(*keys)["parameters"]
        # The searches then never converge, so the gaps are only interpolated.
        interpolated = atoll.solve(*keys, "rank.secondary=sales", "stop.generations=100")
        gain += mean_blend(refined) - mean_blend(interpolated)
    assert gain > 0


@pytest.mark.parametrize("stage, generation", [("first", 5), ("second", 30)])
def test_a_stored_front_still_opens(atoll, stage, generation):
    fixtures = ROOT / "tests/fixtures"
    (atoll.folder / "run").mkdir()
    shutil.copy(fixtures / f"front-1/{stage}-stage", atoll.folder / "run/checkpoint")
    run = atoll.solve("run", fixtures / "front-1/front.toml", "--resume", output="run")
    assert (run["resumed_from"], run["stopped_by"]) == (generation, "converged") and run["front"]["points"]


def test_a_gpu_finds_the_same_front_with_weights_and_a_risk(atoll, gpu):
    keys = [*FORMULA, *TRAFFIC, "rank.weight_column=traffic", "rank.secondary=sales", "rank.risk=3"]
    keys += ["islands.count=2", "ga.population=64"]
    assert atoll.solve(*keys, "device=gpu").text("front.csv") == atoll.solve(*keys).text("front.csv")


def test_a_gpu_scores_weights_with_a_risk(atoll, gpu):
    keys = ["rank.weight_column=volume", "rank.risk=4", "rank.choose=train", *BRIEF, "device=gpu"]
    run = atoll.solve("rank", write(atoll, "camps.csv", two_camps(3)), *keys)
    aim = run["best"] - 4 * run["comparison"]["train"]["mean_loss"]
    assert float(run.rows("history.csv")[-1]["best"]) == pytest.approx(aim, abs=0.005)


def click_log(bias, appeal=lambda a: 0.05 + 0.6 * (a > 0.7), shuffled=0, queries=400):
    """Lists in the order of a / 2 + b, while only `a` draws clicks."""
    draw = random.Random(1)
    rows = []
    for query in range(queries):
        shown = sorted(
            ((round(draw.random(), 4), round(draw.random(), 4)) for _ in bias),
            key=lambda row: -row[0] / 2 - row[1],
        )
        for order, impressions in (shown, 60), (draw.sample(shown, len(shown)), shuffled):
            for position, (a, b) in enumerate(order):
                clicks = sum(draw.random() < appeal(a) * bias[position] for _ in range(impressions))
                rows.append(
                    {
                        "qid": query,
                        "clicks": clicks,
                        "position": position,
                        "impressions": impressions,
                        "a": a,
                        "b": b,
                    }
                )
    return rows


STEEP = [1, 0.5, 0.3, 0.25, 0.15, 0.1]


@pytest.mark.parametrize("bias", [STEEP, [1, 1, 1, 1, 1, 1], [1, 0.9, 0.5, 0.4, 0.4, 0.6]])
@pytest.mark.parametrize("shuffled, source", [(20, "moves"), (0, "grades")])
def test_the_bias_is_found_in_the_log(atoll, bias, shuffled, source):
    run = atoll.solve(
        "rank", write(atoll, "log.csv", click_log(bias, shuffled=shuffled)), *LOG, *MODELS["formula"], *BRIEF
    )
    assert run["position_bias"] == {"source": source, "by_position": pytest.approx(bias, rel=0.15)}
    assert abs(run["parameters"]["w"]) < 0.25  # 2 gives the logged order


@pytest.mark.parametrize("model", MODELS)
def test_a_log_that_cannot_tell_the_bias_needs_the_users(atoll, model):
    keys = [
        "rank",
        write(atoll, "log.csv", click_log(STEEP, appeal=lambda a: 0.8 * a)),
        *LOG,
        *MODELS[model],
        *BRIEF,
    ]
    assert "the log cannot tell it" in atoll.refuse(*keys)
    assert "has 6 positions" in atoll.refuse(*keys, "rank.position_bias=1,0.5")
    naive, right = (atoll.solve(*keys, f"rank.position_bias={bias}") for bias in ([1] * 6, STEEP))
    assert effect_of_b(atoll, naive) > 3 * abs(effect_of_b(atoll, right))


def test_a_row_for_each_impression_gives_the_same_model(atoll):
    rows = [
        row | {"impressions": 4, "clicks": min(row["clicks"], 4)}
        for row in click_log(STEEP, queries=60)[: 6 * 40 * 2]
    ]
    single = [
        {name: row[name] for name in ("qid", "position", "a", "b")} | {"clicked": int(view < row["clicks"])}
        for view in range(4)
        for row in rows
    ]
    keys = [*BRIEF, f"rank.position_bias={STEEP}", LOG[0]]
    summed = atoll.solve("rank", write(atoll, "summed.csv", rows), *keys, LOG[1])
    assert (
        atoll.solve("rank", write(atoll, "single.csv", single), *keys)["population_hash"]
        == summed["population_hash"]
    )
    assert "name the impressions' column" in atoll.refuse("rank", "summed.csv", *keys)


def test_a_time_on_each_impression_does_not_split_its_document(atoll):
    rows = [
        {name: row[name] for name in ("qid", "position", "a", "b")} | {"clicks": int(view < row["clicks"])}
        for row in click_log(STEEP, queries=30)
        for view in range(row["impressions"])
    ]
    timed = [row | {"hour": number / 7} for number, row in enumerate(rows)]
    named = [row | {"docid": f"d{row['position']}"} for row in timed]
    keys = [*BRIEF, f"rank.position_bias={STEEP}", LOG[0]]
    plain, *others = (
        atoll.solve("rank", write(atoll, "log.csv", log), *keys, *MODELS["formula"], "rank.choose=train")[
            "best"
        ]
        for log in (rows, timed, named)
    )
    assert others == pytest.approx([plain, plain])
    assert atoll.solve("rank", "log.csv", *keys)["best"] > 0.9
    assert atoll.refuse("rank", write(atoll, "log.csv", timed), *keys).endswith("accept=log-rows")


def test_a_logs_other_columns_do_not_give_its_clicks_away(atoll):
    rows = click_log(STEEP, queries=40, shuffled=10)
    keys = [*LOG, *BRIEF, f"rank.position_bias={STEEP}"]

    def log_with(name, value):
        return write(atoll, "log.csv", [row | {name: value(row)} for row in rows])

    run = atoll.solve("rank", log_with("label", lambda row: min(row["clicks"], 1)), *keys)
    assert json.loads(run.text("model.json"))["training"]["columns"] == ["a", "b"]
    percent = log_with("ctr", lambda row: round(100 * row["clicks"] / row["impressions"], 1))
    assert atoll.refuse("rank", percent, *keys).endswith("accept=click-rate")
    assert "looks like the page" in atoll.refuse(
        "rank", log_with("page", lambda row: row["position"] // 3), *keys
    )
    assert "cannot be both" in atoll.refuse("rank", "log.csv", *keys, "rank.weight_column=impressions")


def test_the_first_position_may_be_missing(atoll):
    rows = [row | {"position": row["position"] + 2} for row in click_log(STEEP, shuffled=20)]
    bias = atoll.solve("rank", write(atoll, "log.csv", rows), *LOG, *BRIEF)["position_bias"]["by_position"]
    assert [value / bias[1] for value in bias[1:]] == pytest.approx(STEEP, rel=0.15)


def test_a_query_without_weight_is_as_if_it_were_not_there(atoll):
    rows = rows_of(SAMPLES / "traffic.train.csv.gz")
    kept = rows[: 20 * 30]
    keys = ["rank.weight_column=traffic", "rank.folds=2", *BRIEF]
    short, padded = (
        atoll.solve("rank", write(atoll, "rows.csv", table), *keys)
        for table in (kept, kept + [row | {"traffic": 0} for row in rows[len(kept) :]])
    )
    assert padded["metrics"] == short["metrics"]
    valid = [
        (float(row["gain"]), float(row["weight"]))
        for row in padded.rows("per-query.csv")
        if row["part"] == "valid"
    ]
    gain = sum(gain * weight for gain, weight in valid) / sum(weight for _, weight in valid)
    assert gain == pytest.approx(padded["comparison"]["valid"]["gain"], abs=1e-8)


def test_a_rate_does_not_lower_the_reference(atoll):
    keys = ["rank", SAMPLES / "shop.train.csv.gz", *BRIEF]
    plain = atoll.solve(*keys)
    blended = atoll.solve(*keys, "rank.secondary=-age_days", "rank.secondary_rate=0.001")
    assert blended["baselines"][blended["comparison"]["baseline"]] == plain["baselines"]["ridge_seed"]
    assert blended["comparison"]["valid"]["gain"] < -0.02


def test_a_template_gets_no_double_minus_and_no_negative_boost(atoll):
    fixed = [f"rank.parameters.w.{key}=-0.5" for key in ("min", "max", "start")]
    run = atoll.solve(
        "rank",
        write(atoll, "camps.csv", two_camps(3)),
        "rank.weight_column=volume",
        *MODELS["formula"][:2],
        *fixed,
        *BRIEF,
    )
    (atoll.folder / "sum").write_text("f(-{{w}}) a-{{w}} {{w}}")
    (atoll.folder / "boost").write_text("b^{{w}}")
    assert atoll("export", run.folder / "model.json", "--template", "sum").stdout == "f(0.5) a+0.5 -0.5"
    assert "no negative boost" in atoll.refuse("export", run.folder / "model.json", "--template", "boost")


def test_the_report_shows_the_queries_that_moved_as_text(atoll):
    rows = rows_of(SAMPLES / "traffic.test.csv.gz")
    for row in rows:
        row |= {"query": "<img>" + row["query"], "docid": "<img>" + row["docid"]}
    run = atoll.solve(
        *FORMULA, f"rank.test={write(atoll, 'test.csv', rows)}", TRAFFIC[0], "rank.ignore_columns=traffic"
    )
    moved = run["comparison"]["most_gained"][0]
    best = next(
        each
        for each in ranked(atoll, run.folder / "model.json", SAMPLES / "traffic.test.csv.gz")
        if each[0]["qid"] == moved["query"]
    )
    assert moved["text"] == "<img>" + best[0]["query"] and moved["before"] != moved["after"]
    assert moved["after"] == [
        {"document": "<img>" + row["docid"], "label": int(row["label"])} for row in best[:5]
    ]
    page = run.text("report.html")
    assert (
        "<img>" not in page and best[0]["docid"] in page and page.index("<dt>") == page.index("<dt>Gain over")
    )


def test_a_template_gets_exact_values_and_keeps_the_engines_own_names(atoll):
    run = atoll.solve(*FORMULA)
    model, values = run.folder / "model.json", run["parameters"]
    body = json.loads(atoll("export", model, "--template", CONFIGS / "templates/elasticsearch.json").stdout)
    scoring = body["query"]["script_score"]
    assert scoring["script"]["params"] == {name: values[name] for name in ("boost", "pivot", "lifetime")}
    assert scoring["query"]["dis_max"]["queries"][0]["match"]["title"] == {
        "query": "{{query_string}}",
        "boost": values["t"],
    }
    assert "{{" not in atoll("export", model, "--template", CONFIGS / "templates/vespa.profile").stdout

    (atoll.folder / "slip").write_text(
        (CONFIGS / "templates/solr.json").read_text().replace("pivot", "pivto")
    )
    assert "has no '{{pivot}}'" in atoll.refuse("export", model, "--template", "slip")
    (atoll.folder / "tiny.json").write_text(run.text("model.json").replace(json.dumps(values["b"]), "1e-07"))
    (atoll.folder / "qf").write_text("brand^{{ b }}")
    assert (
        atoll("export", "tiny.json", "--template", "qf", "--accept", "template").stdout == "brand^0.0000001"
    )
