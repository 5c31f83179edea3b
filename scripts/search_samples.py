#!/usr/bin/env python3
"""Writes the samples of a shop, its logs and some search runs into a folder. All of it is made up."""

import gzip
import itertools
import math
import random
import sys
from pathlib import Path

# How much noise each search system adds to a document's relevance, and the scale of its scores.
SYSTEMS = {"keyword": (3.0, 20.0), "vector": (2.0, 0.2), "recency": (40.0, 1000.0)}


KINDS = [
    "red",
    "cheap",
    "waterproof",
    "wooden",
    "small",
    "cordless",
    "folding",
    "leather",
    "steel",
    "child's",
]
GOODS = [
    "boots",
    "kettle",
    "desk",
    "lamp",
    "tent",
    "drill",
    "chair",
    "jacket",
    "bicycle",
    "ladder",
    "bag",
    "clock",
]


def shop_table(queries: int, seed: int) -> str:
    """Products whose labels follow their best field, with a boost for sales and a penalty for age."""
    draw = random.Random(seed).random
    lines = ["query,label,title,description,brand,sales,age_days"]
    for query in range(queries):
        for _ in range(20):
            title, description, brand = (round(max(12 * draw() - 4, 0), 1) for _ in range(3))
            sales, age = int(5000 * draw() ** 6), int(900 * draw())
            match = max(3 * title, description, 1.5 * brand) + 0.2 * (3 * title + description + 1.5 * brand)
            worth = match * (1 + sales / (sales + 100)) * math.exp(-age / 1500) * (0.7 + 0.6 * draw())
            label = min(int(worth / 12), 3)
            lines.append(f"q{seed}-{query},{label},{title},{description},{brand},{sales},{age}")
    return "\n".join(lines) + "\n"


def with_traffic(table: str, seed: int) -> list[list[str]]:
    """The shop's rows as its logs would have them: with ids, the words searched for, and their traffic."""
    draw = random.Random(seed)
    header, *rows = (line.split(",") for line in table.splitlines())
    searches: dict[str, list[str]] = {}
    logged = [["qid", "query", "traffic", "docid", *header[1:]]]
    for query, *cells in rows:
        if query not in searches:
            searches[query] = [
                f"{draw.choice(KINDS)} {draw.choice(GOODS)}",
                str(int(20 * draw.paretovariate(2))),
            ]
        logged.append([query, *searches[query], f"sku-{len(logged) + 10_000 * seed}", *cells])
    return logged


def click_log(logged: list[list[str]]) -> list[list[str]]:
    """Each query's best ten by title. A fifth of its users see them shuffled, and all favour the top."""
    draw = random.Random(3)
    header, *rows = logged
    log = [[*header[:2], "docid", "position", "impressions", "clicks", *header[5:]]]
    for _, group in itertools.groupby(rows, lambda row: row[0]):
        shown = sorted(group, key=lambda row: -float(row[5]))[:10]
        for order, impressions in (shown, 80), (draw.sample(shown, len(shown)), 20):
            for position, row in enumerate(order, 1):
                rate = (0.05 + 0.1 * (2 ** int(row[4]) - 1)) / position
                clicks = sum(draw.random() < rate for _ in range(impressions))
                log.append([*row[:2], row[3], *map(str, (position, impressions, clicks)), *row[5:]])
    return log


def trec_files(queries: int, seed: int) -> dict[str, str]:
    """Qrels, and each system's best 20 of a query's 40 documents."""
    draw = random.Random(seed).random
    files = dict.fromkeys(["qrels", *(f"{system}.run" for system in SYSTEMS)], "")
    for query in range(100 * seed, 100 * seed + queries):
        labels = {f"d{document}": int(4 * draw() ** 4) for document in range(40)}
        files["qrels"] += "".join(f"{query} 0 {name} {label}\n" for name, label in labels.items() if label)
        for system, (noise, scale) in SYSTEMS.items():
            scores = [(scale * (label + noise * draw()), name) for name, label in labels.items()]
            for rank, (score, name) in enumerate(sorted(scores, reverse=True)[:20], 1):
                files[f"{system}.run"] += f"{query} Q0 {name} {rank} {score:.4g} {system}\n"
    return files


def main(folder: Path) -> None:
    files = {"shop.train.csv": shop_table(250, 1), "shop.test.csv": shop_table(60, 2)}
    for seed, part in enumerate(["train", "test"], 1):
        logged = with_traffic(files[f"shop.{part}.csv"], seed)
        tables = {f"traffic.{part}": logged} | ({"clicks": click_log(logged)} if part == "train" else {})
        files |= {
            f"{name}.csv": "".join(",".join(row) + "\n" for row in rows) for name, rows in tables.items()
        }
        files |= {f"trec.{part}.{name}": text for name, text in trec_files(50, seed).items()}
    for name, text in files.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
