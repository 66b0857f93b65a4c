"""The race: several searches, each run from many seeds, advanced side by side."""

from math import ceil, log
from typing import NamedTuple

import numpy as np

from core.dataset import Dataset
from core.gsgp import Problem, Search
from core.gsgp.problem import length
from workbench.semantic.settings import RaceSettings, make_mutation, make_problem, make_search

LANES = {
    "semantic": "Semantic",
    "sphere": "True sphere",
    "coefficient": "Coefficient",
    "surrogate": "Surrogate",
    "population": "Population",
}
MAX_TICKS = 300
MAX_WORK = 30_000_000_000  # multiplications in a whole race: some seconds of one core
SMALLEST = 1e-18  # stands for a distance of 0 on a logarithmic axis


def evaluation_cost(problem: Problem) -> int:
    """Roughly the multiplications in one evaluation, with its random draws and overhead."""
    return problem.m * (problem.k + problem.m + 100) + 500


def median_evaluations(searches: list[Search]) -> float:
    """To reach ε; infinite until more than half of the runs have."""
    return float(np.median([np.inf if s.reached_at is None else s.reached_at for s in searches]))


class Record(NamedTuple):
    """One lane at one tick. Distances and σ are shares of their first values."""

    evaluations: float
    low: float
    median: float
    high: float
    sigma: float
    success: float  # over the tick and all runs; NaN at the start, before any trial


class Lane:
    """One kind of search from many seeds. It goes on until every run has reached ε or stalled."""

    def __init__(self, settings: RaceSettings, problem: Problem, kind: str, size: int = 1) -> None:
        self.mutation = make_mutation(settings, problem, kind)
        self.searches = [
            make_search(settings, problem, self.mutation, run, size)
            for run in range(settings.seeds)
        ]
        self.lead = self.searches[0]  # the run whose function and offspring are drawn
        self._first_distance, self._first_sigma = self.lead.distance or 1.0, self.lead.sigma or 1.0
        self._successes = 0
        self.records: list[Record] = []
        self._record(np.nan)

    def step(self, evaluations: int) -> None:
        for search in self.searches:
            search.step(evaluations)
        before, self._successes = self._successes, sum(s.successes for s in self.searches)
        self._record((self._successes - before) / (evaluations * len(self.searches)))

    def history(self) -> dict[str, np.ndarray]:
        return dict(zip(Record._fields, np.array(self.records).T, strict=True))

    @property
    def stalled(self) -> bool:
        return 2 * sum(search.stalled for search in self.searches) >= len(self.searches)

    @property
    def standing(self) -> str:
        """The median run's result, in a few words."""
        needed = median_evaluations(self.searches)
        if needed < np.inf:
            return f"ε in {needed:,.0f}"
        return f"{'stalled at' if self.stalled else 'at'} {self.records[-1].median:.2g}"

    def _record(self, success: float) -> None:
        distances = np.array([s.distance for s in self.searches]) / self._first_distance
        low, median, high = np.quantile(distances.clip(min=SMALLEST), [0.1, 0.5, 0.9])
        sigma = max(
            float(np.median([s.sigma for s in self.searches])) / self._first_sigma, SMALLEST
        )
        self.records.append(Record(self.lead.evaluations, low, median, high, sigma, success))
        self.finished = all(s.reached_at is not None or s.stalled for s in self.searches)


class Race:
    """A tick is `stride` evaluations for every run; the same settings and ticks give one race."""

    def __init__(self, settings: RaceSettings, data: Dataset | None = None) -> None:
        self.settings = settings
        self.problem = problem = make_problem(settings, data)
        self.lanes = {
            "semantic": Lane(settings, problem, "semantic"),
            "sphere": Lane(settings, Problem.sphere(problem.rank), "coefficient"),
            "coefficient": Lane(settings, problem, "coefficient"),
        }
        if settings.surrogate != "off":
            self.lanes["surrogate"] = Lane(settings, problem, "surrogate")
        if settings.population > 1:
            self.lanes["population"] = Lane(settings, problem, "semantic", settings.population)

        cost = settings.seeds * sum(evaluation_cost(x.lead.problem) for x in self.lanes.values())
        wanted = settings.length * problem.rank * log(1 / settings.epsilon)
        self.shortened = wanted * cost > MAX_WORK
        evaluations = min(wanted, MAX_WORK / cost)
        self.stride = problem.rank * ceil(evaluations / problem.rank / MAX_TICKS)
        self.budget = self.stride * ceil(evaluations / self.stride)
        self.ticks = 0

    @property
    def evaluations(self) -> int:
        return self.ticks * self.stride

    @property
    def finished(self) -> bool:
        return self.evaluations >= self.budget or all(x.finished for x in self.lanes.values())

    @property
    def floor(self) -> float:
        """The least training error that the basis allows, as a share of the first distance."""
        return self.problem.floor / (length(self.problem.optimum) or 1.0)

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            if self.finished:
                return
            for lane in self.lanes.values():
                if not lane.finished:
                    lane.step(self.stride)
            self.ticks += 1
