"""Judgments and runs that are easily misread, for the tests of the program and of the Python package."""

import json
import math
import random


def judged_rows(seed, queries=30, documents=8):
    """Each row's query, label, a feature that tells of the label, one of noise, and place in its query."""
    draw = random.Random(seed)
    return [
        (query, label, round(label + draw.gauss(0, 1), 3), round(draw.random(), 3), place)
        for query in range(queries)
        for place, label in enumerate([2, *(draw.randrange(3) for _ in range(documents - 1))], 1)
    ]


def table(header, layout, rows):
    return header + "".join(layout.format(*row, row=number) + "\n" for number, row in enumerate(rows))


ROWS = judged_rows(1)
PLAIN = table("qid,label,signal,noise\n", "{0},{1},{2},{3}", ROWS)

# By the check that refuses them.
REFUSED_TABLES = {
    "id-feature": table("qid,label,signal,product_id\n", "{0},{1},{2},7{row}", ROWS),
    "weight-column": table("qid,label,signal,weight\n", "{0},{1},{2},1{0}", ROWS),
    "position-column": table("qid,label,signal,position\n", "{0},{1},{2},{4}", ROWS),
    "counts": table("qid,label,signal\n", "{0},{1}0,{2}", ROWS),
    "spelling": table("qid,label,signal\n", "shoes {0},{1},{2}", ROWS).replace("shoes", "Shoes", 1),
}


def timestamps(unit=1, spread=0):
    """A later document is better, by less than a float holds. Queries lie `spread` apart."""
    draw = random.Random(2)
    rows = [
        (query, label, (1_700_000_000 + spread * query) * unit + 10 * label + draw.randrange(10), noise)
        for query, label, _, noise, _ in ROWS
    ]
    return table("qid,label,time,noise\n", "{0},{1},{2},{3}", rows)


def make_run(seed, noise):
    """{query: {document: score}}, with each query's documents from the best."""
    draw = random.Random(seed)
    scores = {
        query: {name: label + draw.gauss(0, noise) for name, label in judged.items()}
        for query, judged in QRELS.items()
    }
    return {query: dict(sorted(own.items(), key=lambda item: -item[1])) for query, own in scores.items()}


QRELS = {str(query): {} for query in range(30)}
for query, label, _, _, place in judged_rows(3, documents=25):
    QRELS[str(query)][f"d{place}"] = label if place % 3 == 1 else 0
KEYWORD, VECTOR = make_run(4, 2), make_run(5, 0.8)


def lines(layout, values):
    """The layout gets the query, the document, its place from 1 and its value."""
    rows = [
        (query, name, place, value)
        for query, own in values.items()
        for place, (name, value) in enumerate(own.items(), 1)
    ]
    return table("", layout, rows)


def changed(run, change):
    return {query: dict(change(*item) for item in own.items()) for query, own in run.items()}


def mean_over_queries(run, of_labels):
    return sum(of_labels([QRELS[query][name] for name in own]) for query, own in run.items()) / len(run)


def ndcg_at_10(labels):
    def dcg(order):
        return sum(label / math.log2(rank + 1) for rank, label in enumerate(order[:10], 1))

    return dcg(labels) / dcg(sorted(labels, reverse=True))


TREC_RUN, TREC_QRELS = "{0} Q0 {1} {2} {3} tag", "{0} 0 {1} {3}"
RUN_FILES = {
    "MS MARCO": lines("{0}\t{1}\t{2}", VECTOR),
    "three columns": lines("{0} {1} {3}", VECTOR),
    "ranx": json.dumps(VECTOR),
    "a table": "docid,rank,qid\n" + lines("{1},{2},{0}", VECTOR),
    "comments": "#made by a script\n" + lines(TREC_RUN + " and more words # a remark", VECTOR),
}
QRELS_FILES = {
    "ranx": json.dumps(QRELS),
    "Quepid": "query,docid,rating\n" + lines('"{0}",{1},{3}', QRELS) + "0,unrated,\n",
    "comments": "#judged in May\n" + lines(TREC_QRELS + " # a remark", QRELS),
}
REFUSED_RUNS = {
    "distances": changed(VECTOR, lambda name, score: (name, -score)),
    "equal-scores": changed(VECTOR, lambda name, _: (name, 1.0)),
    "unjudged": changed(VECTOR, lambda name, score: ("corpus/" + name, score)),
    "few-queries": dict(list(VECTOR.items())[:3]),
}
