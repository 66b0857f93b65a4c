"""What geometric semantic GP and its page cost: python -m benchmarks.gsgp

The counts of evaluations depend on the seeds, not on the machine's speed.
"""

import argparse
import asyncio
from collections import deque
from math import log
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.classroom import cpu_seconds
from benchmarks.visitor import Visitor
from core import gsgp
from tests.browser.driving import serving
from workbench.state import links
from workbench.state.race.experiment import SURROGATE_M, experiment, fitted_constant
from workbench.state.race.settings import SCENARIOS, RaceSettings

EPSILON = 1e-6
BUDGET = 100_000
TARGET = 10  # times r·ln(1/ε)
RULE_TARGET = 1.3  # times the bound
PLAYED, GENERATIONS = ("Theorem holds", "Good surrogate"), 80
SIZES = [(5, 5), (10, 10), (20, 20), (100, 6), (1000, 6)]


def evaluations(problem: gsgp.Problem, mutation: str, seed: int, rule: str) -> float:
    """Judged by outputs recomputed from the coefficients, against NumPy's least-squares fit."""
    fit = problem.matrix @ np.linalg.lstsq(problem.matrix, problem.y)[0]
    search = gsgp.Search(problem, mutation, seed, epsilon=EPSILON, rule=rule)
    search.run(BUDGET)
    goal = EPSILON * np.linalg.norm(fit)
    while np.linalg.norm(problem.matrix @ search.coefficients - fit) > goal:
        if search.evaluations >= BUDGET:
            return np.inf
        search.step()
    return search.evaluations


def median(problem: gsgp.Problem, mutation: str, seeds: int, rule: str = "fifth") -> float:
    return float(np.median([evaluations(problem, mutation, seed, rule) for seed in range(seeds)]))


def spell(count: float) -> str:
    return f"{count:,.0f}" if count < np.inf else f"over {BUDGET:,}"


async def frame_ms(url: str, server: psutil.Process, scenario: str) -> float:
    """The CPU time of all the server's threads, the searches' own included."""
    query = [("page", "semantic"), *links.spell(SCENARIOS[scenario], "semantic.")]
    visitor = Visitor(url, urlencode(query))
    await visitor.join()
    frames, spent = visitor.frames, cpu_seconds(server)
    await visitor.order("play")
    await visitor.until(lambda: visitor.transport["position"] >= GENERATIONS)
    frames, spent = visitor.frames - frames, cpu_seconds(server) - spent
    visitor.leave()
    return 1000 * spent / min(frames, GENERATIONS)  # A frame that shows nothing new is no frame.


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

    print(f"\n| r | 1/5 rule / bound | every mutation / bound, <= {RULE_TARGET} |\n|---|---|---|")
    for r in (10, 20):
        problem = gsgp.Problem.builtin(k=r, m=r, noise=0.05)
        bound = log(1 / EPSILON) / gsgp.sphere_rate(r)
        fifth, each = (median(problem, "semantic", seeds, x) / bound for x in ("fifth", "each"))
        print(f"| {r} | {fifth:.2f} | {each:.2f} |")

    [results] = deque(experiment(RaceSettings()), maxlen=1)
    print(f"\n- Fitted constant against r: {fitted_constant(results.by_rank):.1f}")
    print(f"- Fitted constant against ln(1/epsilon): {fitted_constant(results.by_precision):.1f}")
    print(f"\nSlowdown of the Sobol surrogate at m = {SURROGATE_M}:\n")
    for point in results.slowdown:
        print(f"- k = {point.x}: {'' if point.reached else 'over '}{point.y:.2f}")

    with serving() as server:
        process = psutil.Process(server.pid)
        asyncio.run(frame_ms(server.url, process, "Crossover"))  # while the other pages warm up
        costs = {name: asyncio.run(frame_ms(server.url, process, name)) for name in PLAYED}
    print("\n| Scenario | Server CPU a playing frame, searches included |\n|---|---|")
    for name, cost in costs.items():
        print(f"| {name} | {cost:.1f} ms |")


if __name__ == "__main__":
    main()
