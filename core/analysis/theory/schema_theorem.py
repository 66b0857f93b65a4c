"""Eq. 2.6 (Rosca & Ballard, 1999): beside a Table 2.3 run, and under its own assumptions."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from core.analysis.theory.proportionate import raised_fitness, spin
from core.analysis.theory.schema import Schema
from core.evolve import operators
from core.evolve.generation import Generation
from core.evolve.run import Run
from core.support.cancelling import CancelToken
from core.support.refusal import Refusal

LARGEST_TRIAL = 500  # trees in the experiment's population
ROUNDING = 1e-9


def growth_terms(
    schema: Schema, genes: np.ndarray, members: np.ndarray
) -> tuple[int, float, float]:
    """m(H), the copies m·f̄_H/f̄ that selection makes, and those lost at p_m + p_c = 1."""
    instances, fitness = schema.matches(genes), raised_fitness(members["mse"])
    copies = fitness[instances] / fitness.mean()
    lost = copies * schema.order / members["size"][instances]
    return len(copies), float(copies.sum()), float(lost.sum())


@dataclass(eq=False)
class SchemaTrace:
    """A schema's instances in a Table 2.3 run, counted as far as `follow` has come."""

    run: Run
    schema: Schema
    _terms: list[tuple[int, float, float]] = field(default_factory=list)

    def follow(self, generation: int, seconds: float = np.inf) -> bool:
        """Count on towards `generation` for about this long; say whether it was reached."""
        deadline = time.perf_counter() + seconds
        while len(self._terms) <= generation:
            counted = self.run.at(len(self._terms))
            self._terms.append(growth_terms(self.schema, counted.genes, counted.members))
            if time.perf_counter() > deadline:
                break
        return len(self._terms) > generation

    @property
    def counted(self) -> int:
        return len(self._terms)

    @property
    def counts(self) -> np.ndarray:
        return np.array([terms[0] for terms in self._terms], np.int64)

    @property
    def bounds(self) -> np.ndarray:
        """Eq. 2.6 for each generation, from the one before; NaN for the first.

        p_m and p_c are the shares of the generation that mutation and crossover made.
        """
        _, copies, lost = np.reshape(self._terms, (-1, 3))[:-1].T
        made = self.run.history.summaries[1 : len(copies) + 1]
        varied = (made["mutated"] + made["crossovers"]) / self.run.settings.population
        return np.r_[np.nan, copies - varied * lost][: len(self._terms)]


@dataclass(frozen=True)
class SchemaExperiment:
    """Counts, and eq. 2.6 from the generation before: [seed, generation]."""

    counts: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, trials: Iterable[np.ndarray], seconds: float = np.inf) -> "SchemaExperiment":
        """Those of the `trials` that end within `seconds`."""
        ended = []
        with CancelToken(seconds):
            for trial in trials:
                ended.append(trial)
        if len(ended) < 2:
            raise Refusal(
                f"Two seeds take more than the {seconds:g} s allowed: try fewer generations."
            )
        return cls(*np.stack(ended, axis=1))

    @property
    def margin(self) -> np.ndarray:
        """Two standard errors of the mean excess of the count over its bound."""
        seeds = len(self.counts)
        return 2 * np.std(self.counts - self.bounds, axis=0, ddof=1) / np.sqrt(seeds)

    @property
    def held(self) -> int:
        """The generations whose mean count is not below the bound by more than the margin."""
        excess = (self.counts - self.bounds).mean(axis=0) + self.margin
        return int(np.sum(excess[1:] > -ROUNDING))

    @property
    def share_below(self) -> float:
        """How often one run's count was below its own bound."""
        return float(np.mean((self.counts - self.bounds)[:, 1:] < -ROUNDING))


def generational_trials(
    schema: Schema,
    start: Generation,
    p_m: float,
    p_c: float,
    generations: int,
    seeds: int,
    report: Callable[[float], object] = lambda share: None,
) -> Iterator[np.ndarray]:
    """For each seed, the counts and bounds of a search that meets the theorem's assumptions.

    Every tree is replaced in every generation. Its parent is drawn by eq. 2.7, and then mutated
    at one locus with probability `p_m`, cut and crossed with `p_c`, or else copied.
    """
    if not (p_m >= 0 and p_c >= 0 and p_m + p_c <= 1 + ROUNDING):
        raise Refusal(f"p_m + p_c must be at most 1, and neither negative, not {p_m} + {p_c}")
    settings = replace(
        start.settings,
        mutation="context",
        mu=1.0,
        kappa=0.0,
        kappa_cuts=False,
        replace_after_crossover=False,
    )
    ranks = np.linspace(0, len(start.members) - 1, min(len(start.members), LARGEST_TRIAL))
    size, n_inputs = len(ranks), start.evaluator.data.n_inputs
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        genes, members = start.genes[ranks.astype(int)], start.members[ranks.astype(int)]
        trial = np.full((2, generations + 1), np.nan)
        for number in range(1, generations + 1):
            trial[0, number - 1], copies, lost = growth_terms(schema, genes, members)
            trial[1, number] = copies - (p_m + p_c) * lost
            draws = rng.random(size)
            crossed, varied = int(np.sum(draws < p_c)), int(np.sum(draws < p_c + p_m))
            # One parent more than children, as the mate of an odd last one.
            parents = spin(raised_fitness(members["mse"]), size + 1, seed, number)
            children, child_members, _ = operators.breed(
                genes, members, parents[: varied + 1], crossed, settings, n_inputs, seed, number
            )
            genes, members = genes[parents[:size]], members[parents[:size]]
            genes[:varied], members[:varied] = children[:varied], child_members[:varied]
            start.evaluator.evaluate(genes, members, settings)
            report((seed + number / generations) / seeds)
        trial[0, -1] = schema.matches(genes).sum()
        yield trial
