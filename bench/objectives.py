#!/usr/bin/env python3
"""atoll.minimize beside its peers: COCO's suites by the targets reached, and fronts by their hypervolume.

It needs the atoll package, and coco-experiment, cma, pymoo and SciPy.
"""

import argparse
import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from common import print_table

# COCO's distances from the optimum: five to a decade.
TARGETS = np.logspace(2, -8, 51)
FRONTS = ("zdt1", "zdt2", "zdt3", "dtlz2")


class Finished(Exception):
    """The budget is spent, or the last target is reached."""


class Counted:
    """A COCO problem that ends any solver at the same point."""

    def __init__(self, problem: Any, evaluations: int) -> None:
        self.problem, self.left, self.best = problem, evaluations, np.inf
        self.lower, self.upper = problem.lower_bounds, problem.upper_bounds
        self.bounds = list(zip(self.lower, self.upper, strict=True))
        self.integers = np.arange(problem.dimension) < problem.number_of_integer_variables

    def __call__(self, x: Any) -> float:
        if self.left == 0 or self.problem.final_target_hit:
            raise Finished
        self.left -= 1
        value = float(self.problem(x))
        self.best = min(self.best, value)
        return value


def run_atoll(f: Counted, seed: int) -> None:
    import atoll

    atoll.minimize(f, f.bounds, integrality=f.integers, evaluations=f.left, seed=seed)


def run_pycma(f: Counted, seed: int, bipop: bool = False) -> None:
    import cma

    random = np.random.default_rng(seed)
    options = {"bounds": [f.lower, f.upper], "seed": seed, "verbose": -9}
    cma.fmin2(f, lambda: random.uniform(0.8 * f.lower, 0.8 * f.upper), 2, options, restarts=9, bipop=bipop)


def run_scipy(f: Counted, seed: int) -> None:
    """It starts again whenever it converges."""
    from scipy.optimize import differential_evolution

    random = np.random.default_rng(seed)
    while True:
        differential_evolution(f, f.bounds, integrality=f.integers, tol=0, rng=random)


def run_pymoo(f: Counted, seed: int) -> None:
    from pymoo.core.mixed import MixedVariableGA
    from pymoo.core.problem import ElementwiseProblem
    from pymoo.core.variable import Integer, Real
    from pymoo.optimize import minimize

    names = [f"x{index}" for index in range(len(f.bounds))]
    variables = {
        name: Integer(bounds=(int(low), int(high))) if is_integer else Real(bounds=(low, high))
        for name, (low, high), is_integer in zip(names, f.bounds, f.integers, strict=True)
    }
    problem = ElementwiseProblem(vars=variables, n_obj=1)
    problem._evaluate = lambda x, out, *_, **__: out.update(F=f([x[name] for name in names]))
    minimize(problem, MixedVariableGA(), ("n_eval", f.left), seed=seed)


SOLVERS: dict[str, Callable[[Counted, int], None]] = {
    "atoll": run_atoll,
    "pycma": run_pycma,
    "pycma-bipop": lambda f, seed: run_pycma(f, seed, bipop=True),
    "scipy": run_scipy,
    "pymoo": run_pymoo,
}


def optimum_of(problem: Any) -> float:
    """bbob-mixint hides its optima, but prints their places."""
    import tempfile

    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        problem._best_parameter("print")
        return float(problem(np.loadtxt("._bbob_problem_best_parameter.txt")))


def coco_rows(arguments: argparse.Namespace) -> Iterator[list[object]]:
    import cocoex

    def suite() -> Any:
        chosen = f"dimensions:{arguments.dimension} function_indices:{arguments.functions}"
        return cocoex.Suite(arguments.suite, "", f"{chosen} instance_indices:{arguments.instances}")

    optima = {problem.id: optimum_of(problem) for problem in suite()}
    for name in arguments.solvers:
        reached: dict[int, list[int]] = {}
        started = time.process_time()
        for problem in suite():
            f = Counted(problem, arguments.evaluations)
            with contextlib.suppress(Finished):
                SOLVERS[name](f, problem.id_instance)
            hits = np.count_nonzero(f.best - optima[problem.id] <= TARGETS)
            reached.setdefault(problem.id_function, []).append(int(hits))
        counts = np.array(list(reached.values()))
        by_function = " ".join(f"{count:.0f}" for count in counts.mean(axis=1))
        share = f"{counts.mean() / len(TARGETS):.1%}"
        yield [name, int(counts.sum()), share, time.process_time() - started, by_function]


def front_rows(arguments: argparse.Namespace) -> Iterator[list[object]]:
    """Both call pymoo's own problem, a generation at a time."""
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.indicators.hv import HV
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    import atoll

    def by_atoll(problem: Any, seed: int) -> Any:
        def f(x: Any) -> Any:
            out: dict[str, Any] = {}
            problem._evaluate(x, out)
            return out["F"]

        bounds = list(zip(problem.xl, problem.xu, strict=True))
        options = {"objectives": problem.n_obj, "evaluations": arguments.evaluations, "seed": seed}
        return atoll.minimize(f, bounds, vectorized=True, **options).front

    def by_pymoo(problem: Any, seed: int) -> Any:
        return minimize(problem, NSGA2(), ("n_eval", arguments.evaluations), seed=seed).F

    for name in arguments.problems:
        problem = get_problem(name)
        hypervolume = HV(ref_point=np.full(problem.n_obj, 1.1))
        for solver, solve in (("Atoll", by_atoll), ("NSGA-II", by_pymoo)):
            started = time.perf_counter()
            fronts = [solve(problem, seed) for seed in range(1, arguments.seeds + 1)]
            seconds = (time.perf_counter() - started) / arguments.seeds
            volumes = [
                np.mean([hypervolume(cut(front)) for front in fronts]) for cut in (np.array, spread_out)
            ]
            yield [name, solver, int(np.mean([*map(len, fronts)])), *map("{:.4f}".format, volumes), seconds]


def spread_out(front: Any, count: int = 100) -> Any:
    """As many points as NSGA-II returns, each the farthest from those before it."""
    chosen = [0]
    distances = np.full(len(front), np.inf)
    while len(chosen) < min(count, len(front)):
        distances = np.minimum(distances, np.linalg.norm(front - front[chosen[-1]], axis=1))
        chosen.append(int(distances.argmax()))
    return front[chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=["bbob", "bbob-mixint", "fronts"])
    parser.add_argument("--evaluations", type=int, default=100_000)
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=["atoll"])
    parser.add_argument("--dimension", type=int, default=10)
    parser.add_argument("--functions", default="1-24")
    parser.add_argument("--instances", default="1-3")
    parser.add_argument("--problems", nargs="+", default=FRONTS)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    title = f"{arguments.suite}, {arguments.evaluations:,} evaluations"
    if arguments.suite == "fronts":
        columns = "Problem | Solver | Points | Hypervolume | Of 100 points | Seconds"
        print_table(title, columns, front_rows(arguments))
    else:
        print_table(title, "Solver | Targets | Share | Seconds | Of 51, by function", coco_rows(arguments))


if __name__ == "__main__":
    main()
