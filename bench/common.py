"""What the benchmarks share: running programs, reading a run's folder, and printing tables."""

import csv
import json
import random
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ATOLL = Path(__file__).resolve().parents[1] / "build/atoll"


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    ended = subprocess.run(words, capture_output=True, text=True)
    if ended.returncode != 0:
        raise SystemExit(f"{' '.join(words)}\n{ended.stderr}")
    return ended.stdout


def launcher(ranks: int) -> list[str]:
    """No ranks means no launcher. The variables are Open MPI's --oversubscribe, which MPICH would reject."""
    crowded = ["OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe"]
    return ["env", *crowded, "mpirun", "--bind-to", "none", "-np", str(ranks)] if ranks else []


@dataclass
class Record:
    """A run's result.json, and the seconds and the best value at the end of each generation."""

    result: dict[str, Any]
    history: list[tuple[float, float]]

    @classmethod
    def read(cls, folder: Path) -> "Record":
        with open(folder / "history.csv") as rows:
            history = [(float(row["seconds"]), float(row["best"])) for row in csv.DictReader(rows)]
        return cls(json.loads((folder / "result.json").read_text()), history)

    def pace(self, first: int = 0) -> float:
        """Seconds a generation, after the given one."""
        return (self.history[-1][0] - self.history[first][0]) / (len(self.history) - 1 - first)

    def phases(self, *names: str) -> list[float]:
        """Milliseconds a generation."""
        return [1000 * self.result["timing"][name] / self.result["generations"] for name in names]


def write_fleet(file: Path, customers: int) -> None:
    """Uniform random customers round a central depot, with about twenty to a route."""
    draw = random.Random(1).randrange
    side = 10**6
    lines = [f"TYPE : CVRP\nDIMENSION : {customers + 1}\nCAPACITY : 100\nEDGE_WEIGHT_TYPE : EUC_2D"]
    lines += ["NODE_COORD_SECTION", f"1 {side // 2} {side // 2}"]
    lines += (f"{place} {draw(side)} {draw(side)}" for place in range(2, customers + 2))
    lines += ["DEMAND_SECTION", "1 0", *(f"{place} {draw(1, 10)}" for place in range(2, customers + 2))]
    file.write_text("\n".join(lines) + "\n")


def print_table(title: str, columns: str, rows: Iterable[Iterable[object]]) -> None:
    """In Markdown, each row as soon as it is known. Bars divide the columns' names."""

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.3g}" if cell < 999 else f"{cell:,.0f}"
        return f"{cell:,}" if isinstance(cell, int) else str(cell)

    print(f"\n{title}\n\n| {columns} |\n|{' --- |' * (columns.count('|') + 1)}")
    for row in rows:
        print(f"| {' | '.join(map(text, row))} |", flush=True)
