"""Doubtful judgments and runs are read rightly or refused, and no figure depends on the rows' order."""

import json
import random
import re
import shutil

import pytest
from doubtful_judgments import (
    KEYWORD,
    PLAIN,
    QRELS,
    QRELS_FILES,
    REFUSED_RUNS,
    REFUSED_TABLES,
    ROWS,
    RUN_FILES,
    TREC_QRELS,
    TREC_RUN,
    VECTOR,
    judged_rows,
    lines,
    mean_over_queries,
    ndcg_at_10,
    table,
    timestamps,
)
from harness import ROOT

QUICK = ["device=cpu", "stop.generations=8"]


def write(atoll, **texts):
    for name, text in texts.items():
        (atoll.folder / name).write_text(text, encoding="utf-8")


def formula(text, start=0):
    bounds = {"min": 0, "max": 5, "start": start}
    return [
        "rank.model=formula",
        f"rank.formula={text}",
        *(f"rank.parameters.w.{k}={v}" for k, v in bounds.items()),
    ]


def printed_metrics(atoll, *arguments):
    return {
        name: float(value) for name, value in map(str.split, atoll("metrics", *arguments).stdout.splitlines())
    }


TABLES = REFUSED_TABLES | {
    "query-column": table("", "{0}\t{1}\t{2}\t{3}", judged_rows(1, queries=8)),
    "blanks": table("qid,label,likelihood\n", "{0},{1},-{3}", ROWS) + "0,0,\n",
    "short-rows": PLAIN + "0,0,1\n",
}


@pytest.mark.parametrize("check", TABLES)
def test_a_doubtful_table_is_refused_unless_accepted(atoll, check):
    write(atoll, train=TABLES[check])
    assert atoll.refuse("rank", "train").endswith(f"add accept={check}")
    atoll.solve("rank", "train", f"accept={check}", *QUICK)


@pytest.mark.parametrize(
    "check", ["id-feature", "weight-column", "position-column", "counts", "query-column"]
)
def test_the_keys_that_a_refusal_names_settle_it(atoll, check):
    write(atoll, train=TABLES[check])
    message = atoll.refuse("rank", "train")
    keys = [word.rstrip(".,") for word in message.split() if word.startswith("rank.")]
    if check == "position-column":  # its first remedy is for clicks, and these labels are grades
        assert keys.pop(0).startswith("rank.position_column=")
    assert keys and atoll.solve("rank", "train", *keys, *QUICK)["best"] > 0.8


@pytest.mark.parametrize(
    "train, test",
    [
        (PLAIN, PLAIN.replace("signal", "signal_score")),
        (table("", "{1} qid:{0} 1:{2} 2:{3}", ROWS), table("", "{1} qid:{0} 0:{2} 1:{3}", ROWS)),
        (table("", "{1} qid:{0} 0:{2} 1:{3}", ROWS), table("", "{1} qid:{0} 1:{2} 2:{3}", ROWS)),
    ],
    ids=["renamed", "from 0", "from 1"],
)
def test_another_file_must_have_the_models_features(atoll, train, test):
    write(atoll, train=train, test=test)
    assert "accept=features" in atoll.refuse("rank", "train", "rank.test=test")
    model = atoll.solve("rank", "train", *QUICK).folder / "model.json"
    assert atoll.refuse("predict", model, "test").endswith("add --accept features")
    assert len(atoll("predict", "--accept", "features", model, "test").stdout.split()) == len(ROWS)


def test_it_may_lack_one_that_a_formula_does_not_use(atoll):
    write(atoll, train=PLAIN, test=PLAIN.replace("noise", "other"))
    assert atoll.solve("rank", "train", "rank.test=test", *formula("w * signal"), *QUICK)["best"] > 0.8


def test_counts_need_their_gain_named(atoll):
    write(atoll, data="qid,clicks,a\n1,40,0\n1,20,0\n1,0,0\n", scores="1\n2\n0\n")
    command = ["data", "scores", "--label-column", "clicks"]
    assert "set --gain linear" in atoll.refuse("metrics", *command)
    assert printed_metrics(atoll, *command, "--gain", "linear")["ndcg@10"] == pytest.approx(
        ndcg_at_10([20, 40, 0]), abs=1e-6
    )


def test_a_heading_with_brackets_gets_its_spelling(atoll):
    write(atoll, train=PLAIN.replace("signal", "bm25(title)").replace("noise", "page-rank"))
    assert "bm25_title_" in atoll.refuse("rank", "train", *formula("w * bm25(title)"))
    assert "write the column 'page-rank' as page_rank" in atoll.refuse(
        "rank", "train", *formula("w * page-rank")
    )
    assert atoll.solve("rank", "train", *formula("w * bm25_title_"), *QUICK)["best"] > 0.8


@pytest.mark.parametrize("unit, spread", [(1, 0), (1000, 1_000_000)])
@pytest.mark.parametrize(
    "keys",
    [
        ["rank.model=linear"],
        ["rank.model=additive"],
        formula("w * time + noise"),
        formula("time + 9 * w * noise", 5),
    ],
)
def test_timestamps_keep_their_digits(atoll, keys, unit, spread):
    write(atoll, train=timestamps(unit, spread))
    run = atoll.solve("rank", "train", "rank.test=train", *keys, *QUICK)
    reported = run["metrics"]["test"]["ndcg@10"]
    assert reported > 0.999 and "warning" not in run.stderr

    write(atoll, scores=atoll("predict", run.folder / "model.json", "train").stdout)
    assert printed_metrics(atoll, "train", "scores")["ndcg@10"] == round(reported, 6)
    assert "--accept precision" in atoll.refuse("export", run.folder / "model.json", "--format", "solr")


def test_a_formula_that_would_blur_timestamps_is_refused(atoll):
    write(atoll, train=timestamps())
    assert "accept=precision" in atoll.refuse("rank", "train", *formula("sqrt(w * time) + noise"))
    assert (
        atoll.solve("rank", "train", *formula("sqrt(w * (time - 1700000000)) + noise"), *QUICK)["best"] > 0.99
    )


def figures_of(run):
    fields = {name: value for name, value in run.result.items() if name not in ("seconds", "timing")}
    without_rows = re.sub(r'"document": "[^"]*"', "", json.dumps(fields))  # which name the documents
    return without_rows, run.stdout, run.text("model.json"), run.text("per-query.csv")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "keys",
    [
        ["rank.folds=3"],
        ["rank.model=additive", "rank.fitness=map@5"],
        ["rank.fitness=accuracy"],
        [*formula("tier + w * signal"), "rank.folds=2"],
    ],
)
def test_shuffling_the_rows_changes_no_figure(atoll, keys, seed):
    draw = random.Random(seed)

    def orders(rows):
        """Sorted by label within each query, and shuffled across them."""
        rows = [
            (query, label, round(signal), round(signal + noise, 1)) for query, label, signal, noise, _ in rows
        ]
        for order in sorted(rows, key=lambda row: (row[0], -row[1])), draw.sample(rows, len(rows)):
            yield table("qid,label,tier,signal\n", "{0},{1},{2},{3}", order)

    figures = []
    for train, test in zip(orders(judged_rows(seed)), orders(judged_rows(seed + 10)), strict=True):
        write(atoll, train=train, test=test)
        run = atoll.solve("rank", "train", "rank.test=test", *keys, *QUICK)
        write(atoll, scores=atoll("predict", run.folder / "model.json", "test").stdout)
        figures.append((figures_of(run), printed_metrics(atoll, "test", "scores", "--recall", 3)))
    assert figures[0] == figures[1]


def test_the_order_of_the_columns_does_not_choose_the_held_out_queries(atoll):
    write(atoll, plain=PLAIN, turned=table("noise,signal,label,qid\n", "{3},{2},{1},{0}", ROWS))
    plain, turned = (atoll.solve("rank", name, *QUICK)["baselines"] for name in ("plain", "turned"))
    assert plain == turned


def test_the_files_order_remains_a_choice(atoll):
    write(atoll, data="qid,label,a\n1,1,0\n1,0,0\n", scores="5\n5\n")
    ties = {
        name: printed_metrics(atoll, "data", "scores", "--ties", name)["mrr"]
        for name in ("mean", "file", "worst")
    }
    assert ties == {"mean": 0.75, "file": 1, "worst": 0.5}
    assert printed_metrics(atoll, "data", "scores")["mrr"] == 0.75


def test_only_equal_scores_of_a_run_tie(atoll):
    write(atoll, qrels="1 0 a 1\n", run="1 Q0 a 1 1000000.001 x\n1 Q0 b 2 1000000 x\n1 Q0 c 3 0 x\n")
    assert printed_metrics(atoll, "qrels", "run", "--ties", "worst")["mrr"] == 1


@pytest.fixture
def runs(atoll):
    write(
        atoll,
        qrels=lines(TREC_QRELS, QRELS),
        keyword=lines(TREC_RUN, KEYWORD),
        vector=lines(TREC_RUN, VECTOR),
    )


@pytest.mark.parametrize(
    "texts",
    [*({"vector": text} for text in RUN_FILES.values()), *({"qrels": text} for text in QRELS_FILES.values())],
    ids=[*RUN_FILES, *QRELS_FILES],
)
def test_runs_and_qrels_are_read_in_other_layouts(atoll, runs, texts):
    write(atoll, **texts)
    expected = pytest.approx(mean_over_queries(VECTOR, ndcg_at_10), abs=1e-6)
    assert printed_metrics(atoll, "qrels", "vector")["ndcg@10"] == expected
    assert (
        atoll.solve("fuse", "qrels", "keyword", "vector", *QUICK)["baselines"]["best_run"]["train"]["ndcg@10"]
        == expected
    )


def test_mrr_and_map_take_a_cut_off(atoll, runs):
    def reciprocal_rank(labels):
        return next((1 / rank for rank, label in enumerate(labels[:2], 1) if label), 0)

    def precision(labels):
        hits = [rank for rank, label in enumerate(labels, 1) if label]
        return sum(found / rank for found, rank in enumerate(hits, 1) if rank <= 5) / len(hits)

    expected = {
        "mrr@2": mean_over_queries(KEYWORD, reciprocal_rank),
        "map@5": mean_over_queries(KEYWORD, precision),
    }
    assert printed_metrics(atoll, "qrels", "keyword", "--metrics", "mrr@2,map@5") == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize("layout", ["trec", "json"])
@pytest.mark.parametrize("check", REFUSED_RUNS)
def test_a_doubtful_run_is_refused_unless_accepted(atoll, runs, check, layout):
    run = REFUSED_RUNS[check]
    write(atoll, vector=lines(TREC_RUN, run) if layout == "trec" else json.dumps(run))
    assert atoll.refuse("fuse", "qrels", "keyword", "vector").endswith(f"add accept={check}")
    atoll.solve("fuse", "qrels", "keyword", "vector", f"accept={check}", *QUICK)
    if check != "few-queries":
        assert atoll.refuse("metrics", "qrels", "vector").endswith(f"add --accept {check}")


def test_test_runs_are_paired_by_their_names_or_refused(atoll, runs):
    for name, copy in (
        ("keyword", "new_keyword"),
        ("vector", "vector2"),
        ("keyword", "one"),
        ("vector", "two"),
    ):
        shutil.copy(atoll.folder / name, atoll.folder / copy)
    command = ["fuse", "qrels", "keyword", "vector", "fuse.test_qrels=qrels", *QUICK]
    run = atoll.solve(*command, "fuse.test_runs=vector2,new_keyword")
    assert run["metrics"]["test"] == run["metrics"]["train"]
    assert "accept=run-order" in atoll.refuse(*command, "fuse.test_runs=two,one")
    assert "--accept run-order" in atoll.refuse("predict", run.folder / "model.json", "two", "one")
    assert atoll.solve(*command, "fuse.test_runs=one,two", "accept=run-order")["metrics"] == run["metrics"]


def test_a_run_that_was_stored_without_checks_resumes_as_it_was_read(atoll):
    stored = ROOT / "tests/fixtures/unchecked-1"
    shutil.copytree(stored / "judged", atoll.folder / "run")
    command = ["rank", stored / "judged.csv", "device=cpu", "ga.population=8"]
    assert "accept=" in atoll.refuse(*command)
    run = atoll.solve(*command, "stop.generations=6", "--resume", output="run")
    assert (run["resumed_from"], run["generations"], run["data"]["train"]["queries"]) == (3, 6, 25)
