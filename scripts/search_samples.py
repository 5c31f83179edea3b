#!/usr/bin/env python3
"""Writes the samples of configs/formula.toml and configs/fusion.toml into a folder. All of it is made up."""

import gzip
import math
import random
import sys
from pathlib import Path

# How much noise each search system adds to a document's relevance, and the scale of its scores.
SYSTEMS = {"keyword": (3.0, 20.0), "vector": (2.0, 0.2), "recency": (40.0, 1000.0)}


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
        files |= {f"trec.{part}.{name}": text for name, text in trec_files(50, seed).items()}
    for name, text in files.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
