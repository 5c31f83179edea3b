"""The guides' commands work and give what the guides say, and the manual's links lead somewhere."""

import json
import os
import re

import pytest
from guides import GUIDES, code_of, guides_in, link_checkout
from harness import BUILD, ROOT, Run, mpi_environment

PAGES = [ROOT / name for name in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")]
PAGES += sorted((ROOT / "docs").rglob("*.md"))


def column(run, file, name):
    return [row[name] for row in run.rows(file)]


def ndcg_on_test(figures):
    return figures["test"]["ndcg@10"]


def check_tour(runs, printed):
    closed, one_way = Run(runs / "round"), Run(runs / "one-way")
    assert (round(closed["best"], 1), round(one_way["best"], 1)) == (165.4, 156.9)
    assert closed["gap"] <= 0.014
    assert column(closed, "route.csv", "name")[0] == column(one_way, "route.csv", "name")[0] == "Depot"


def check_delivery_day(runs, printed):
    assert [Run(runs / name)["unassigned"] for name in ("monday", "noon")] == [0, 0]


def check_many_instances(runs, printed):
    labels, hasty = Run(runs / "labels"), Run(runs / "hasty")
    assert (labels["solved"], round(labels["best"], 2)) == (50, 5.13)
    assert hasty["references"] == 50 and hasty["gap"] > 0


def check_pen_strokes(runs, printed):
    assert column(Run(runs / "strokes"), "route.csv", "city") == list("1237645")


def check_similarity(runs, printed):
    paint = Run(runs / "paint")
    assert column(paint, "route.csv", "name") == ["white", "yellow", "orange", "red", "black"]
    assert paint["best"] == 17


def check_tune_boosts(runs, printed):
    shop = Run(runs / "shop")
    assert round(ndcg_on_test(shop["baselines"]["start"]), 2) == 0.72
    assert ndcg_on_test(shop["metrics"]) == pytest.approx(0.95, abs=0.015)


def check_learn_a_ranker(runs, printed):
    linear, curves = Run(runs / "linear"), Run(runs / "curves")
    assert round(ndcg_on_test(linear["baselines"]["best_feature"]), 2) == 0.83
    assert ndcg_on_test(linear["metrics"]) == pytest.approx(0.91, abs=0.015)
    assert ndcg_on_test(curves["metrics"]) == pytest.approx(0.95, abs=0.015)


def check_deploy_a_ranking(runs, printed):
    front, clicks = Run(runs / "fresh")["front"], Run(runs / "clicks")
    first, chosen = front["points"][0], front["points"][front["chosen"]]
    assert chosen["valid"]["fitness"] >= first["valid"]["fitness"] - 0.01
    assert chosen["test"]["secondary"] / first["test"]["secondary"] == pytest.approx(5 / 6, abs=0.07)
    assert clicks["position_bias"]["by_position"][:3] == pytest.approx([1, 1 / 2, 1 / 3], abs=0.02)
    assert ndcg_on_test(clicks["metrics"]) == pytest.approx(0.93, abs=0.015)
    tie = json.loads((runs.parent / "query.json").read_text())["params"]["tie"]
    assert float(tie) == Run(runs / "safe")["parameters"]["tie"]


def check_fuse_retrievers(runs, printed):
    weights = Run(runs / "hybrid")["weights"]
    assert weights["vector"] > weights["keyword"] and weights["recency"] < 0.05
    fused, keyword = map(float, re.findall(r"^ndcg@10\s+([\d.]+)$", printed, re.MULTILINE))
    assert fused > 0.94 and fused > keyword + 0.05


def check_cluster(runs, printed):
    for request in (
        "#PBS -l select=2:",
        "#SBATCH --nodes=2",
        "CHAIN=1",
        "qsub -J 1-8",
        "OUTPUT=runs/tsp-classic",
    ):
        assert request in printed
    assert (runs / "sweep/comparison.html").exists()


def check_own_objective(runs, printed):
    assert Run(runs / "damper")["evaluations"] == 150
    assert json.loads((runs / "damper/best.json").read_text())["constraints"][0] <= 0


# What a guide says of its results. A guide without an entry need only run.
OUTCOMES = {
    "cluster": check_cluster,
    "delivery-day": check_delivery_day,
    "deploy-a-ranking": check_deploy_a_ranking,
    "fuse-retrievers": check_fuse_retrievers,
    "learn-a-ranker": check_learn_a_ranker,
    "many-instances": check_many_instances,
    "own-objective": check_own_objective,
    "pen-strokes": check_pen_strokes,
    "similarity": check_similarity,
    "tour": check_tour,
    "tune-boosts": check_tune_boosts,
}


@pytest.mark.parametrize("guide", guides_in("sh"))
def test_a_guides_commands_work(atoll, guide):
    link_checkout(atoll.folder)
    environment = {
        **os.environ,
        **mpi_environment(atoll.folder),
        "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}",
        "ATOLL_BUILD_DIR": str(BUILD),
        "ATOLL": str(atoll.binary),  # so that scripts/submit.sh never starts a build
    }
    shell = atoll.spawn(["bash", "-exo", "pipefail", "-c", code_of(guide, "sh")], atoll.folder, environment)
    printed = atoll.wait(shell).stdout
    if guide in OUTCOMES:
        OUTCOMES[guide](atoll.folder / "runs", printed)


def test_every_guide_is_run_and_listed():
    names = {page.stem for page in GUIDES.glob("*.md")}
    assert names == {*guides_in("sh"), *guides_in("python")} and OUTCOMES.keys() <= set(guides_in("sh"))
    index = (ROOT / "docs/README.md").read_text(encoding="utf-8")
    assert [name for name in names if f"(guides/{name}.md)" not in index] == []


def prose_of(page):
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    """As GitHub makes them from the headings, with a number for one that is repeated."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {
        f"{slug}-{slugs[:at].count(slug)}" if slug in slugs[:at] else slug for at, slug in enumerate(slugs)
    }


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_resolve(page):
    links = re.findall(r'(?:\]\(|<img src=")(?!\w+:)([^)"\s]+)', prose_of(page))
    assert [link for link in links if not resolves(page, link)] == []
