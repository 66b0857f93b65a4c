"""Evaluations a second beside pyoperon, on one core: python benchmarks/engine.py

Needs `pip install pyoperon`. An evaluation is a new tree whose weights are fitted and whose error
is measured on every row. Unchanged copies and rejected children do not count, but their time does,
and so does setting up each run.

pyoperon slows down too as its trees grow. So the long case is set against its rate on that case,
and also against its higher rate on the short one, by which both targets are measured.
"""

import argparse
import time
from dataclasses import dataclass
from statistics import median

import numpy as np
from numba import njit
from pyoperon.sklearn import SymbolicRegressor
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from threadpoolctl import threadpool_limits

from core import Dataset, Run, Settings
from core.evolve.evaluator import Evaluator
from core.kernels.node_fit import cross_sums, fit_node, write_output

ROWS, INPUTS, POPULATION = 1000, 10, 200
RUNS_A_ROUND = 20  # of the engine, for each one of pyoperon
X, y = make_friedman1(ROWS, INPUTS, noise=1, random_state=0)
TEST_X, TEST_Y = make_friedman1(10 * ROWS, INPUTS, noise=1, random_state=1)


@dataclass(frozen=True)
class Case:
    """Both programs get the same population and size cap, and stop by the same rule."""

    settings: Settings
    target: int  # times pyoperon
    evaluations: int = 0
    generations: int = 0

    def __str__(self) -> str:
        length = (
            f"{self.evaluations:,} evaluations"
            if self.evaluations
            else f"{self.generations} generations"
        )
        return f"{length} a run, at μ = {self.settings.mu} and size cap {self.settings.max_size}"


SHORT = Case(Settings(population=POPULATION, max_size=31), 100, evaluations=10_000)
LONG = Case(Settings(population=POPULATION, mu=0.01), 70, generations=200)


@dataclass
class Tally:
    seconds: float = 0
    evaluations: int = 0
    distinct: int = 0
    node_fits: int = 0
    node_outputs: int = 0


def engine_round(case: Case, seeds: range, scores: list[float]) -> Tally:
    tally = Tally()
    for seed in seeds:
        start = time.process_time()
        run = Run(Dataset.from_arrays(X, y), case.settings, seed)
        run.step(case.generations)
        while run.evaluations < case.evaluations:
            run.step(10)
        tally.seconds += time.process_time() - start
        tally.evaluations += run.evaluations
        tally.node_fits += run.current.evaluator.node_fits
        tally.node_outputs += run.current.evaluator.node_outputs
        generations = map(run.at, range(run.generation + 1))
        tally.distinct += len({row.tobytes() for each in generations for row in each.genes})
        scores.append(r2_score(TEST_Y, run.best.predict(TEST_X)))
    return tally


def operon_round(case: Case, seed: int, scores: list[float]) -> Tally:
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,constant,variable",
        population_size=POPULATION,
        pool_size=POPULATION,
        generations=case.generations or case.evaluations // POPULATION,
        max_length=case.settings.max_size,
        optimizer_iterations=3,
        max_evaluations=10**9,
        n_threads=1,
        random_state=seed,
    )
    start = time.process_time()
    model.fit(X, y)
    tally = Tally(time.process_time() - start, model.stats_["evaluation_count"])
    scores.append(model.score(TEST_X, TEST_Y))
    return tally


def bare_seconds(calls: int = 50_000) -> tuple[float, float]:
    """A node's fit and the writing of its output, in a compiled loop on the same columns."""
    evaluator = Evaluator(Dataset.from_arrays(X, y))
    columns, nodes, state = evaluator._columns, evaluator._nodes, evaluator._state

    @njit(_nrt=False)
    def repeat(columns: np.ndarray, nodes: np.ndarray, state: np.ndarray, write: bool) -> None:
        y, a, b, node = columns[0], columns[1], columns[2], nodes[INPUTS + 1]
        for call in range(calls):
            if write:
                write_output(columns[INPUTS + 1], node, a, b, y, True)
            else:
                crossed, polynomial = cross_sums(a, b, y), 1 + call % 16
                left, right, target = nodes[1], nodes[2], nodes[0]
                fit_node(node, left, right, target, crossed, a, b, y, polynomial, 1e-5)

    def timed(write: bool) -> float:
        start = time.process_time()
        repeat(columns, nodes, state, write)
        return (time.process_time() - start) / calls

    return median(timed(False) for _ in range(5)), median(timed(True) for _ in range(5))


def compare(case: Case, rounds: int, short_rate: float = 0) -> float:
    """Print the case's table, and return pyoperon's rate."""
    ours, theirs, our_scores, their_scores = [], [], [], []
    for turn in range(rounds):
        seeds = range(turn * RUNS_A_ROUND, (turn + 1) * RUNS_A_ROUND)
        ours.append(engine_round(case, seeds, our_scores))
        theirs.append(operon_round(case, turn, their_scores))
    peer = median(tally.evaluations / tally.seconds for tally in theirs)

    short_rate = short_rate or peer

    def row(label: str, rate: float, scores: list[float]) -> None:
        times = f"{rate / peer:.0f} | {rate / short_rate:.3g}"
        print(f"| {label} | {rate:,.0f} | {times} | {median(scores):.3f} |")

    print(f"\n{case}. The target is {case.target} times pyoperon's short case.\n")
    print("| | Evaluations a second | Times pyoperon | Times its short case | Test R² |")
    print("|---" * 5 + "|")
    row("pyoperon, 3 optimiser iterations", peer, their_scores)
    for label, count in (
        ("This engine", "evaluations"),
        ("This engine, counting a tree once a run", "distinct"),
    ):
        row(label, median(getattr(tally, count) / tally.seconds for tally in ours), our_scores)

    fit, write = bare_seconds()
    spent = median(tally.seconds / tally.evaluations for tally in ours)
    fits = median(tally.node_fits / tally.evaluations for tally in ours)
    outputs = median(tally.node_outputs / tally.evaluations for tally in ours)
    bare = fits * fit + (fits - 1) * write  # A root's output is not written.
    print(
        f"\nAn evaluation takes {spent * 1e6:.2f} µs, fits {fits:.2f} nodes and writes "
        f"{outputs:.2f} outputs. The bare kernels take {fit * 1e6:.2f} µs for a fit and "
        f"{write * 1e6:.2f} µs for an output, so {bare * 1e6:.2f} µs for those nodes: the engine "
        f"takes {spent / bare:.2f} times as long.",
        flush=True,
    )
    return peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--short", action="store_true", help="leave out the long case")
    arguments = parser.parse_args()

    Run(Dataset.from_arrays(X, y)).step()  # compiles
    print(
        f"Friedman-1, {ROWS} × {INPUTS}, population {POPULATION}. "
        f"Medians of {arguments.rounds} rounds, in CPU time."
    )
    short_rate = compare(SHORT, arguments.rounds)
    if not arguments.short:
        compare(LONG, arguments.rounds, short_rate)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
