"""Evaluations that geometric semantic GP needs: python benchmarks/gsgp.py

The counts depend on the seeds, not on the machine's speed.
"""

import argparse
from collections import deque
from math import log

import numpy as np

from core import gsgp
from workbench.semantic.experiment import SURROGATE_M, experiment, fitted_constant
from workbench.semantic.settings import RaceSettings

EPSILON = 1e-6
BUDGET = 100_000
TARGET = 10  # times r·ln(1/ε)
SIZES = [(5, 5), (10, 10), (20, 20), (100, 6), (1000, 6)]


def evaluations(problem: gsgp.Problem, mutation: str, seed: int) -> float:
    """Judged by outputs recomputed from the coefficients, against NumPy's least-squares fit."""
    fit = problem.matrix @ np.linalg.lstsq(problem.matrix, problem.y)[0]
    search = gsgp.Search(problem, mutation, seed, epsilon=EPSILON)
    search.run(BUDGET)
    goal = EPSILON * np.linalg.norm(fit)
    while np.linalg.norm(problem.matrix @ search.coefficients - fit) > goal:
        if search.evaluations >= BUDGET:
            return np.inf
        search.step()
    return search.evaluations


def median(problem: gsgp.Problem, mutation: str, seeds: int) -> float:
    return float(np.median([evaluations(problem, mutation, seed) for seed in range(seeds)]))


def spell(count: float) -> str:
    return f"{count:,.0f}" if count < np.inf else f"over {BUDGET:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=51)
    seeds = parser.parse_args().seeds

    print(f"Median evaluations to cut the distance by 1e6; monomials on [-1, 1], {seeds} seeds.\n")
    print(
        f"| k | m | cond(G) | semantic | / r ln(1e6), <= {TARGET} | sphere | bound | coefficient |"
    )
    print("|---" * 8 + "|")
    for k, m in SIZES:
        problem = gsgp.Problem.builtin(k=k, m=m, noise=0.05)
        r, semantic = problem.rank, median(problem, "semantic", seeds)
        print(
            f"| {k} | {m} | {problem.condition:.1e} | {spell(semantic)} "
            f"| {semantic / (r * log(1 / EPSILON)):.1f} "
            f"| {spell(median(gsgp.Problem.sphere(r), 'coefficient', seeds))} "
            f"| {spell(log(1 / EPSILON) / gsgp.sphere_rate(r))} "
            f"| {spell(median(problem, 'coefficient', seeds))} |"
        )

    [results] = deque(experiment(RaceSettings()), maxlen=1)
    print(f"\nFitted constant against r: {fitted_constant(results.by_rank):.1f}")
    print(f"Fitted constant against ln(1/epsilon): {fitted_constant(results.by_precision):.1f}")
    print(f"Slowdown of the Sobol surrogate at m = {SURROGATE_M}:")
    for point in results.slowdown:
        print(f"  k = {point.x}: {'' if point.reached else 'over '}{point.y:.2f}")


if __name__ == "__main__":
    main()
