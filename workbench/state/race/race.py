"""The race: several searches, each run from many seeds, advanced side by side."""

from math import ceil, log

import numpy as np

from core.data.dataset import Dataset
from core.gsgp import Problem, sphere_bound, sphere_rate
from core.gsgp.problem import length
from workbench.state.race.lane import Lane, Record
from workbench.state.race.settings import RaceSettings, make_problem

LANES = {
    "semantic": "Semantic",
    "sphere": "True sphere",
    "coefficient": "Coefficient",
    "surrogate": "Surrogate",
    "population": "Population",
}
MAX_TICKS = 300
MAX_WORK = 30_000_000_000  # multiplications in a whole race: some seconds of one core


def evaluation_cost(problem: Problem) -> int:
    """Roughly the multiplications in one evaluation, with its random draws and overhead."""
    return problem.m * (problem.k + problem.m + 100) + 500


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

        cost = settings.seeds * sum(evaluation_cost(x.problem) for x in self.lanes.values())
        wanted = settings.length * problem.rank * log(1 / settings.epsilon)
        self.shortened = wanted * cost > MAX_WORK
        evaluations = min(wanted, MAX_WORK / cost)
        self.stride = problem.rank * ceil(evaluations / problem.rank / MAX_TICKS)
        if settings.in_plane:
            self.stride, evaluations = 1, min(evaluations, MAX_TICKS)
        self.budget = self.stride * ceil(evaluations / self.stride)
        self.tick = 0  # the one on show; after a rewind, later ones stay on record
        self.recorded = 0

    @property
    def evaluations(self) -> int:
        return self.tick * self.stride

    @property
    def finished(self) -> bool:
        over = self.tick == self.recorded and all(x.finished for x in self.lanes.values())
        return over or self.evaluations >= self.budget

    @property
    def floor(self) -> float:
        """The least training error that the basis allows, as a share of the first distance."""
        return self.problem.floor / (length(self.problem.optimum) or 1.0)

    def now(self, lane: str) -> Record:
        return self.lanes[lane].at(self.tick)

    def bound(self, down_to: float) -> dict[str, np.ndarray]:
        """The two ends of the sphere bound. Drawn any further, it could underflow to 0."""
        r = self.problem.rank
        ends = np.array([0, min(self.budget, -log(down_to) / sphere_rate(r))])
        return {"x": ends, "y": sphere_bound(r, ends)}

    def training_error(self, distances: np.ndarray) -> np.ndarray:
        """‖GC − y‖² = distance² + floor², as the residual is orthogonal to G's column space."""
        return np.hypot(distances, self.floor)

    def outputs(self, lane: str) -> np.ndarray:
        """O = GC, of the lane's lead run."""
        return self.problem.matrix @ self.now(lane).members[0]

    def seek(self, tick: int) -> None:
        self.tick = max(0, min(tick, self.recorded))

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            if self.finished:
                return
            if self.tick == self.recorded:
                for lane in self.lanes.values():
                    if not lane.finished:
                        lane.step(self.stride)
                self.recorded += 1
            self.tick += 1
