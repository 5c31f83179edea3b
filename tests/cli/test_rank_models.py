"""What training guarantees: fractional labels count, no baseline is better, and wide data is cheap."""

import math
import random
from pathlib import Path

import pytest
from harness import Atoll, Run
from workloads import write_queries

SMALL_MEMORY = {"launcher": ["prlimit", f"--data={256 << 20}"]}
ONE_CORE = ["device=cpu", "threads=1"]


def write_rows(path: Path, queries: list[list[tuple[float, ...]]]) -> None:
    """Each row is a label, then the features."""
    with path.open("w") as file:
        for query, rows in enumerate(queries):
            for label, *values in rows:
                cells = " ".join(f"{index}:{value}" for index, value in enumerate(values, 1))
                file.write(f"{label} qid:{query} {cells}\n")


def write_led_by_one_feature(path: Path) -> None:
    """Feature 1 nearly tells the label, and 19 more are noise, so a random model is far below it."""
    draw = random.Random(3).random
    points = [[[draw() for _ in range(20)] for _ in range(10)] for _ in range(40)]
    write_rows(path, [[(int(3 * row[0] ** 3 + draw() / 4), *row) for row in query] for query in points])


def write_sparse(path: Path, rows: int) -> None:
    """Feature 1 tells the label, and five more of 100,000 are noise."""
    draw = random.Random(4)
    with path.open("w") as file:
        for row in range(rows):
            signal = draw.random()
            noise = " ".join(f"{index}:{draw.choice((-1, 2))}" for index in draw.sample(range(2, 100_001), 5))
            file.write(f"{int(2 * signal + draw.random())} qid:{row // 10} 1:{signal:.3f} {noise}\n")


def measured(atoll: Atoll, model: Path, rows: str) -> dict[str, float]:
    (atoll.folder / "scores").write_text(atoll("predict", model, rows).stdout)
    return {
        name: float(value)
        for name, value in map(str.split, atoll("metrics", rows, "scores").stdout.splitlines())
    }


def margin_over_baselines(run: Run, part: str) -> float:
    fitness = run["fitness"]
    return run["metrics"][part][fitness] - max(parts[part][fitness] for parts in run["baselines"].values())


def test_with_many_queries_the_seed_is_refined_on_any_threads(atoll: Atoll) -> None:
    """A few huge values of feature 2 mislead a regression, but not a loss on pairs."""
    draw = random.Random(5).random
    points = [[(draw(), draw() if draw() < 0.99 else 30) for _ in range(10)] for _ in range(300)]
    write_rows(atoll.folder / "rows", [[(int(x + y > 1.3), x, y) for x, y in query] for query in points])
    one, two = (atoll.solve("rank", "rows", "stop.generations=0", f"threads={count}") for count in (1, 2))
    seeds = {name: parts["valid"]["ndcg@10"] for name, parts in one["baselines"].items()}
    assert one["metrics"]["valid"]["ndcg@10"] >= seeds["lambdarank_seed"] > seeds["ridge_seed"] + 0.01
    assert one.text("model.json") == two.text("model.json")


def test_ndcg_and_err_count_labels_below_one(atoll: Atoll) -> None:
    write_rows(atoll.folder / "rows", [[(0, 1), (0.5, 2)], [(0, 1), (0, 2)]])
    (atoll.folder / "scores").write_text("2\n1\n2\n1\n")
    run = atoll("metrics", "rows", "scores", "--empty", "skip")
    values = [float(word) for word in run.stdout.split()[1::2]]
    assert values == pytest.approx([1 / math.log2(3), (math.sqrt(2) - 1) / 32, 0, 0, 0], abs=1e-6)
    assert "a query whose labels are all 0 is skipped" in run.stderr


@pytest.mark.parametrize("fitness", ["ndcg@10", "err@10"])
def test_click_rates_train(atoll: Atoll, fitness: str) -> None:
    draw = random.Random(1).random
    points = [[(draw(), draw()) for _ in range(8)] for _ in range(10)]
    write_rows(atoll.folder / "rows", [[((1 + x - y) / 4, x, y) for x, y in query] for query in points])
    run = atoll.solve("rank", "rows", f"rank.fitness={fitness}", "rank.start=random", "stop.generations=20")
    assert run["metrics"]["train"]["ndcg@10"] > 0.995 > run["baselines"]["best_feature"]["train"]["ndcg@10"]
    assert float(run.rows("history.csv")[-1]["best"]) == pytest.approx(run["best"], abs=1e-3)


@pytest.mark.parametrize("fitness", ["map", "mrr", "p@3"])
def test_a_binary_fitness_needs_a_relevant_document(atoll: Atoll, fitness: str) -> None:
    write_rows(atoll.folder / "rows", [[(0, 1), (0.5, 2)]])
    complaint = atoll.refuse("rank", "rows", f"rank.fitness={fitness}")
    assert "no label reaches 1" in complaint and "rank.fitness=ndcg@10" in complaint


@pytest.mark.parametrize("model", ["linear", "additive"])
def test_a_seed_with_the_wrong_sign_gives_way_to_the_feature(atoll: Atoll, model: str) -> None:
    """One outlier turns the regression round, and no small mutation turns a single weight back."""
    write_rows(atoll.folder / "rows", [[(0, 1), (1, 2), (2, 3), (3, 4), (0, 50)]])
    run = atoll.solve("rank", "rows", f"rank.model={model}")
    assert margin_over_baselines(run, "train") >= 0
    assert measured(atoll, run.folder / "model.json", "rows")["ndcg@10"] == pytest.approx(
        run["best"], abs=1e-6
    )


@pytest.mark.parametrize("fitness", ["ndcg@10", "map", "accuracy"])
@pytest.mark.parametrize("model", ["linear", "additive"])
@pytest.mark.parametrize("choose", ["valid", "train"])
def test_an_unevolved_model_reaches_its_baseline(atoll: Atoll, fitness: str, model: str, choose: str) -> None:
    write_led_by_one_feature(atoll.folder / "rows")
    keys = [f"rank.fitness={fitness}", f"rank.model={model}", f"rank.choose={choose}"]
    run = atoll.solve("rank", "rows", *keys, "rank.start=random", "ga.population=4", "stop.generations=0")
    assert run["blend"]["baseline"] in run["baselines"]
    assert margin_over_baselines(run, choose) >= 0
    assert "ties_averaged" not in run.result


def test_a_resumed_run_reaches_its_baseline(atoll: Atoll) -> None:
    write_led_by_one_feature(atoll.folder / "rows")
    command = ["rank", "rows", "rank.start=random", "ga.population=4"]
    atoll.solve(*command, "stop.generations=1", output="run")
    run = atoll.solve(*command, "stop.generations=2", "--resume", output="run", ranks=2)
    assert "blend" in run.result
    assert margin_over_baselines(run, "valid") >= 0


def test_a_feature_does_not_win_by_the_order_of_a_sorted_file(atoll: Atoll) -> None:
    """Feature 1 ties every relevant document, which the file's order then ranks perfectly."""
    draw = random.Random(2).random
    labels = [2, 1, 1, 1] + [0] * 16
    queries = [[(label, int(label > 0), (label == 2) / 2 + draw()) for label in labels] for _ in range(20)]
    write_rows(atoll.folder / "rows", queries)
    run = atoll.solve("rank", "rows")
    assert run["best_feature"]["id"] == 1
    assert run["best"] < 1 and margin_over_baselines(run, "train") >= 0
    assert run["baselines"]["best_feature"]["train"]["ndcg@10"] < 0.9


def test_out_of_memory_names_the_data_or_the_population(atoll: Atoll) -> None:
    cells = " ".join(f"{25 * index}:1" for index in range(1, 121))
    (atoll.folder / "large").write_text(
        "".join(f"{row % 2} qid:{row // 2} {cells}\n" for row in range(25_000))
    )
    complaint = atoll.refuse("rank", "large", *ONE_CORE, status=1, **SMALL_MEMORY)
    assert "out of memory" in complaint and "fewer rows" in complaint and "ga.population" not in complaint

    write_queries(atoll.folder / "small")
    complaint = atoll.refuse("rank", "small", "ga.population=1000000", *ONE_CORE, status=1, **SMALL_MEMORY)
    assert "out of memory" in complaint and "lower ga.population" in complaint


@pytest.mark.parametrize("keys", [["rank.model=linear"], ["rank.model=additive"], ["rank.fitness=accuracy"]])
def test_wide_sparse_data_trains_in_little_memory(atoll: Atoll, keys: list[str]) -> None:
    """As dense rows, it would take 1.1 GiB."""
    write_sparse(atoll.folder / "rows", 3000)
    run = atoll.solve(
        "rank", "rows", "rank.choose=train", "stop.generations=3", *keys, *ONE_CORE, **SMALL_MEMORY
    )
    assert margin_over_baselines(run, "train") >= 0
    figures = measured(atoll, run.folder / "model.json", "rows")
    assert figures["ndcg@10"] == pytest.approx(run["metrics"]["train"]["ndcg@10"], abs=1e-6)
    assert figures["ndcg@10"] > 0.9
