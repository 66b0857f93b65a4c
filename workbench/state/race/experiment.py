"""The runtime experiment: evaluations to ε against r and ln(1/ε), and the surrogate's cost."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from math import log
from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset
from core.gsgp import Problem, Search, sphere_rate
from workbench.state.race.lane import median_evaluations
from workbench.state.race.race import evaluation_cost
from workbench.state.race.settings import (
    RaceSettings,
    make_mutation,
    make_problem,
    make_search,
    run_seed,
)

RANKS = (5, 8, 11, 14, 17, 20)
EPSILONS = tuple(10.0**-power for power in range(1, 9))
SAMPLES_PER_FUNCTION = (1, 2, 4, 8, 16, 32, 64)
SURROGATE_M = 8
RUNS = 15
PATIENCE = 400  # a run is given up after this many times r·ln(1/ε) evaluations
MAX_RUN_WORK = 1_000_000_000  # or after this many multiplications
SLICE_WORK = 20_000_000  # multiplications between two chances to stop
TOTAL_RUNS = RUNS * (len(RANKS) + len(EPSILONS) + len(SAMPLES_PER_FUNCTION))


class Point(NamedTuple):
    """The median over the runs. If most were given up, `y` is where, and `reached` is false."""

    x: float
    y: float
    reached: bool
    unit: float = 0.0  # r·ln(1/ε)
    bound: float = 0.0  # where the sphere bound comes down to ε; for a slowdown, 1


@dataclass(frozen=True)
class Results:
    """What is known after `runs` of the `TOTAL_RUNS`."""

    runs: int = 0
    by_rank: tuple[Point, ...] = ()
    by_precision: tuple[Point, ...] = ()
    slowdown: tuple[Point, ...] = ()


def fitted_constant(points: tuple[Point, ...]) -> float | None:
    """The least-squares a in: evaluations = a·r·ln(1/ε), over the points that reached ε."""
    reached = [point for point in points if point.reached]
    if not reached:
        return None
    return sum(p.y * p.unit for p in reached) / sum(p.unit**2 for p in reached)


def surrogate_m(settings: RaceSettings) -> int:
    """The black-box theorem is for k → ∞ at fixed m, so m is kept small."""
    return min(settings.m, SURROGATE_M)


def experiment(settings: RaceSettings, data: Dataset | None = None) -> Iterator[Results]:
    """Yield the results so far every few milliseconds, so that the caller may show them or stop."""
    plan = [("by_rank", replace(settings, k=r, m=r)) for r in RANKS]
    plan += [("by_precision", replace(settings, epsilon=epsilon)) for epsilon in EPSILONS]
    results = Results()
    for sweep, case in plan:
        problem, searches = make_problem(case, data), []
        for run in range(RUNS):
            searches.append((yield from _finish(case, problem, "semantic", run, results)))
            results = replace(results, runs=results.runs + 1)
            yield results
        r, precision = problem.rank, log(1 / case.epsilon)
        point = Point(precision, *_median(searches), r * precision, precision / sphere_rate(r))
        if sweep == "by_rank":
            results = replace(results, by_rank=(*results.by_rank, point._replace(x=r)))
        else:
            results = replace(results, by_precision=(*results.by_precision, point))
    yield from _slowdowns(settings, data, results)


def _slowdowns(settings: RaceSettings, data: Dataset | None, results: Results) -> Iterator[Results]:
    """Every run draws its own samples at random, as the black-box theorem assumes."""
    m = surrogate_m(settings)
    for multiple in SAMPLES_PER_FUNCTION:
        case = replace(settings, k=multiple * m, m=m, sampling="random", stretch=1.0)
        exact, surrogate = [], []
        for run in range(RUNS):
            problem = make_problem(replace(case, seed=run_seed(case, run)), data)
            exact.append((yield from _finish(case, problem, "semantic", run, results)))
            surrogate.append((yield from _finish(case, problem, "surrogate", run, results)))
            results = replace(results, runs=results.runs + 1)
            yield results
        (needed, reached), (baseline, comparable) = _median(surrogate), _median(exact)
        if comparable and baseline:
            point = Point(problem.k, needed / baseline, reached, bound=1.0)
            results = replace(results, slowdown=(*results.slowdown, point))
    yield results


def _finish(
    settings: RaceSettings, problem: Problem, kind: str, run: int, so_far: Results
) -> Generator[Results, None, Search]:
    search = make_search(settings, problem, make_mutation(settings, problem, kind), run)
    patience = PATIENCE * problem.rank * log(1 / settings.epsilon)
    cost = evaluation_cost(problem)
    budget = int(min(patience, MAX_RUN_WORK / cost))
    while search.evaluations < budget and search.reached_at is None and not search.stalled:
        search.run(min(SLICE_WORK // cost, budget - search.evaluations))
        yield so_far
    return search


def _median(searches: list[Search]) -> tuple[float, bool]:
    needed = median_evaluations(searches)
    if needed < np.inf:
        return needed, True
    return float(np.median([search.evaluations for search in searches])), False
