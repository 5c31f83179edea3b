"""Draws how far each solver is from the optimum as time passes."""

from pathlib import Path

import matplotlib.pyplot as plt
from tour_solvers import Run

OPTIMAL = 1e-4  # where a gap of nothing is drawn, in percent


def draw(runs: dict[str, dict[str, Run]], file: Path) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    figure, panels = plt.subplots(
        1, len(runs), figsize=(10, 3.4), sharex=True, sharey=True, layout="constrained"
    )
    for panel, (instance, by_solver) in zip(panels, runs.items(), strict=True):
        for solver, run in by_solver.items():
            points = [*run.curve, (run.seconds, run.curve[-1][1])] if run.curve else []
            gaps = [max(100 * (length / run.optimum - 1), OPTIMAL) for _, length in points]
            panel.loglog([seconds for seconds, _ in points], gaps, label=solver, drawstyle="steps-post")
        panel.set(title=instance, xlabel="seconds")
        panel.set_yticks(
            [OPTIMAL, 0.001, 0.01, 0.1, 1, 10], ["optimal", "0.001%", "0.01%", "0.1%", "1%", "10%"]
        )
        panel.minorticks_off()
        panel.grid(alpha=0.3)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(file, metadata={"Date": None, "Creator": None})
