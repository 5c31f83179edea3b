"""Generated inputs, and for each strategy the arguments of a run that is far from converging."""

import random
import struct
import zipfile

ENDLESS = "stop.generations=4000000000"
STRATEGIES = ["order", "eax", "rank", "formula"]


def write_cities(path, count, seed=1):
    draw = random.Random(seed).randrange
    rows = "".join(f"{city + 1} {draw(10**6)} {draw(10**6)}\n" for city in range(count))
    path.write_text(
        f"TYPE: TSP\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{rows}EOF\n"
    )
    return path


def write_queries(path, queries=40, features=30, seed=1):
    draw = random.Random(seed).random
    with open(path, "w") as file:
        for row in range(queries * 15):
            values = [draw() for _ in range(features)]
            label = int(sum(values[:3]) + 2 * draw())
            cells = " ".join(f"{index + 1}:{value:.4f}" for index, value in enumerate(values))
            file.write(f"{label} qid:{row // 15 + 1} {cells}\n")
    return path


def write_npy(path, shape, values, fortran=False):
    header = f"{{'descr': '<f8', 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
    data = struct.pack(f"<{len(values)}d", *values)
    path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data)
    return path


def write_archive(path, arrays, compression=zipfile.ZIP_STORED):
    """A .npz of arrays by name, each a shape and its values."""
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, (shape, values) in arrays.items():
            archive.write(write_npy(path.with_name("array.npy"), shape, values), f"{name}.npy")
    return path


def workload(strategy, folder):
    """Writes the input into the folder. The run has four islands and, as yet, no stop."""
    islands = ["device=cpu", "islands.count=4", "islands.interval=3"]
    if strategy == "formula":
        terms = range(1, 31)
        return [
            "rank",
            write_queries(folder / "train.txt"),
            "rank.model=formula",
            "rank.formula=" + " + ".join(f"w{term} * f{term}" for term in terms),
            *(f"rank.parameters.w{term}.{bound}" for term in terms for bound in ("min=-1", "max=1")),
            "rank.folds=2",
            "ga.population=64",
            *islands,
        ]
    if strategy == "rank":
        return [
            "rank",
            write_queries(folder / "train.txt"),
            "ga.population=128",
            "rank.start=random",
            *islands,
        ]
    cities = write_cities(folder / "cities.tsp", 4000 if strategy == "eax" else 200)
    population = 80 if strategy == "eax" else 202
    return ["tsp", cities, f"ga.crossover={strategy}", f"ga.population={population}", *islands]
