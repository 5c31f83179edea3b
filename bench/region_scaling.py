#!/usr/bin/env python3
"""How passes over regions scale on one host, and a model of many GPUs; see docs/performance/scaling.md."""

import argparse
import itertools
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import ATOLL, Record, launcher, output_of, print_table

PASSES = "lk:8000:0,eax:1000:24"
OPENING = "lk:2000:600/256,lk:8000:120/16,lk:8000:0"
EVOLUTION = "eax:4000:64,eax:4000:400"

# The modelled job. Each of its nodes has as many cores as this host.
NODES = 13
GPUS_PER_NODE = 4
BYTES_PER_SECOND = 10e9


@dataclass
class Bench:
    atoll: Path
    file: Path
    folder: Path
    cores: int

    def sample(self, cities: int) -> Path:
        """The file's first cities, which must be a random sample."""
        with open(self.file) as lines:
            rows = "".join(itertools.islice((line for line in lines if line.lstrip()[:1].isdigit()), cities))
        file = self.folder / f"{cities}.tsp"
        file.write_text(
            f"TYPE: TSP\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{rows}"
        )
        return file

    def run(self, file: Path, *settings: str, ranks: int = 0) -> Record:
        with tempfile.TemporaryDirectory() as output:
            output_of(
                *launcher(ranks), self.atoll, "tsp", file, "tsp.method=regions", *settings, f"output={output}"
            )
            return Record.read(Path(output))


def layouts(bench: Bench, cities_per_core: int) -> None:
    def rate(file: Path, threads: int, ranks: int = 0) -> float:
        run = bench.run(file, "device=cpu", f"threads={threads}", f"tsp.passes={PASSES}", ranks=ranks)
        return float(run.result["cities"] / run.pace(first=1))

    cores = bench.cores
    small, large = bench.sample(cities_per_core), bench.sample(cores * cities_per_core)
    rates = {"One core": rate(small, 1)}
    with ThreadPoolExecutor(cores) as pool:
        rates[f"{cores} separate programs"] = sum(pool.map(rate, [small] * cores, [1] * cores))
    rates[f"{cores} threads"] = rate(large, cores)
    rates[f"{cores} ranks"] = rate(large, 1, ranks=cores)
    print_table(
        f"The last pass of {PASSES}",
        "Layout | Cities a second | Times one core",
        ([name, value, value / rates["One core"]] for name, value in rates.items()),
    )


def solving_seconds(run: Record) -> float:
    return float(run.result["timing"]["init"] + run.result["timing"]["evaluate"])


def scheduling_seconds(bench: Bench) -> float:
    """What it takes to begin and end a pass, on as many ranks as there are nodes and with little to solve."""
    passes = ",".join(["lk:100:0"] * 50)
    ranks = min(NODES, bench.cores)
    return bench.run(
        bench.sample(100 * ranks), "device=cpu", "threads=1", f"tsp.passes={passes}", ranks=ranks
    ).pace()


def model(bench: Bench) -> None:
    """Every node loads, cuts and joins the whole tour. Every GPU solves its share, with a few cores."""
    start = bench.run(bench.file, "stop.seconds=0").result
    opening = bench.run(bench.file, f"tsp.passes={OPENING}").result
    cities, gpus = start["cities"], NODES * GPUS_PER_NODE
    schedule = f"tsp.passes={OPENING},{EVOLUTION}"
    tenth = bench.run(bench.sample(cities // 10), schedule)
    share_file = bench.sample(cities // gpus)
    share = bench.run(share_file, schedule, f"threads={max(1, bench.cores // GPUS_PER_NODE)}")
    # Half of the cities come from the other rank, in the first tour and in the pass.
    two_ranks = bench.run(share_file, "device=cpu", "tsp.passes=lk:8000:0", ranks=2).result
    pass_bytes = two_ranks["bytes_received"] * gpus

    passes = tenth.result["generations"]
    cut_and_join = (opening["timing"]["breed"] + opening["timing"]["transfer"]) / opening["generations"]
    messages = pass_bytes / BYTES_PER_SECOND + scheduling_seconds(bench)
    rows: list[tuple[str, float, float]] = [
        ("Loading", start["timing"]["load"], start["timing"]["load"]),
        ("Cutting and joining the first tour", start["timing"]["init"], start["timing"]["init"]),
        (f"Cutting and joining {passes} passes", passes * cut_and_join, passes * cut_and_join),
        (f"Messages: {pass_bytes / 1e6:.0f} MB a pass", 0.0, (passes + 1) * messages),
        ("Solving", 10 * solving_seconds(tenth), solving_seconds(share)),
    ]
    one, many = sum(row[1] for row in rows), sum(row[2] for row in rows)
    rows.append(("In all", one, many))
    last_on_one = 10 * tenth.pace(first=passes - 1) + cut_and_join
    last_on_many = share.pace(first=passes - 1) + cut_and_join + messages
    rows.append(("The last pass alone", last_on_one, last_on_many))
    print_table(
        f"A model of {cities:,} cities, with {schedule}",
        f"Seconds | One GPU | {gpus} GPUs | Speed-up",
        ([name, alone, shared, alone / shared] for name, alone, shared in rows),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="uniform random cities, as TSPLIB")
    parser.add_argument("sections", nargs="+", choices=["layouts", "model"])
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cities-per-core", type=int, default=60_000)
    parser.add_argument("--atoll", type=Path, default=ATOLL)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.atoll.resolve(), arguments.file, Path(folder), arguments.cores)
        if "layouts" in arguments.sections:
            layouts(bench, arguments.cities_per_core)
        if "model" in arguments.sections:
            model(bench)


if __name__ == "__main__":
    main()
