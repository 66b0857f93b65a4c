"""One kind of search, run from many seeds, with a record of every tick."""

import statistics
from collections import deque
from typing import NamedTuple

import numpy as np

from core.gsgp import Problem, Search
from core.gsgp.problem import output_rounding
from workbench.state.race.settings import RaceSettings, make_mutation, make_search
from workbench.state.race.words import amount

SMALLEST = 1e-18  # stands for a distance of 0 on a logarithmic axis
SUCCESS_TICKS = 5  # one tick has too few trials to give a steady rate
QUANTILES = (0.1, 0.5, 0.9)
CURVES = ("evaluations", "low", "median", "high", "sigma", "success")


def median_evaluations(searches: list[Search]) -> float:
    """To reach ε; infinite until more than half of the runs have."""
    return statistics.median(np.inf if (at := s.reached_at) is None else at for s in searches)


class Record(NamedTuple):
    """One lane at one tick. The runs' distances and σ are shares of their first values."""

    evaluations: int
    low: float
    median: float
    high: float
    sigma: float
    success: float  # over the last SUCCESS_TICKS and all runs; NaN at the start, before any trial
    needed: float  # see `median_evaluations`
    stalled: bool
    members: np.ndarray  # of the lead run, whose function and offspring are drawn
    lead_sigma: float
    lead_distance: float
    child: np.ndarray  # the lead run's last

    @property
    def standing(self) -> str:
        """The median run's result, in a few words."""
        if self.needed < np.inf:
            return f"ε in {self.needed:,.0f} evals"
        return f"{'stalled at' if self.stalled else 'distance'} {amount(self.median)}"


class Lane:
    """It goes on until every run has reached ε or stalled."""

    def __init__(self, settings: RaceSettings, problem: Problem, kind: str, size: int = 1) -> None:
        self.problem = problem
        self.mutation = make_mutation(settings, problem, kind)
        self.searches = [
            make_search(settings, problem, self.mutation, run, size)
            for run in range(settings.seeds)
        ]
        lead = self.searches[0]
        self._first_distance, self._first_sigma = lead.distance or 1.0, lead.sigma or 1.0
        self._successes = deque([0], maxlen=SUCCESS_TICKS + 1)  # running totals
        self.records: list[Record] = []
        self._curves = np.empty((len(CURVES), 0))
        self._record(np.nan)

    def step(self, evaluations: int) -> None:
        for search in self.searches:
            search.step(evaluations)
        totals = self._successes
        totals.append(sum(s.successes for s in self.searches))
        trials = (len(totals) - 1) * evaluations * len(self.searches)
        self._record((totals[-1] - totals[0]) / trials)

    def at(self, tick: int) -> Record:
        """A lane that finished before `tick` stays as it ended."""
        return self.records[min(tick, len(self.records) - 1)]

    def path(self, tick: int) -> np.ndarray:
        """The lead run's coefficients at every tick so far, a row each."""
        return np.array([record.members[0] for record in self.records[: tick + 1]])

    def outcome(self, tick: int) -> str:
        """What became of the lead run's child, in a race of one mutation a tick."""
        if not 0 < tick < len(self.records):
            return "finished" if tick else "at the start"
        before, after = self.records[tick - 1 : tick + 1]
        return "accepted" if after.lead_distance < before.lead_distance else "rejected"

    def history(self, tick: int) -> dict[str, np.ndarray]:
        return dict(zip(CURVES, self._curves[:, : tick + 1], strict=True))

    def _record(self, success: float) -> None:
        searches, lead = self.searches, self.searches[0]
        distances = sorted(max(s.distance / self._first_distance, SMALLEST) for s in searches)
        # The same as np.quantile, which is slow on so few numbers.
        low, median, high = np.interp(QUANTILES, np.linspace(0, 1, len(distances)), distances)
        sigma = max(statistics.median(s.sigma for s in searches) / self._first_sigma, SMALLEST)
        needed = median_evaluations(searches)
        # Rounding ends the descent long before the 1/5 rule has shrunk σ to nothing.
        noise = output_rounding(self.problem, lead.coefficients) / self._first_distance
        stuck = 2 * sum(s.stalled for s in searches) >= len(searches)
        stalled = needed == np.inf and (stuck or float(median) < noise)
        self.records.append(
            Record(
                lead.evaluations,
                low,
                median,
                high,
                sigma,
                success,
                needed,
                stalled,
                lead.population,
                lead.sigma,
                lead.distance,
                lead.last_child,
            )
        )
        self._curves = np.column_stack([self._curves, np.array(self.records[-1][: len(CURVES)])])
        self.finished = all(s.reached_at is not None or s.stalled for s in searches)
