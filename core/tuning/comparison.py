"""Two sets of settings against each other, over many seeds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.evolve.settings import Settings, differing
from core.support.fields import SEED, specs
from core.support.refusal import Refusal
from core.tuning.statistics import Difference, difference, paired_difference
from core.tuning.sweep import EVALUATIONS, FRESH, SEEDS, Results, check_budget, run_columns
from core.tuning.trial import Trial, checkpoints, nth_seed

POINTS = 25
# With fewer, p is above 0.05 even if one side wins every time: of independent runs, and of pairs.
FEWEST_SEEDS, FEWEST_PAIRS = 4, 6


def contrast(a: Settings, b: Settings) -> str:
    if not (names := differing(a, b)):
        return "A and B are the same settings."
    return " ".join(
        f"{specs(Settings)[name].label}: {_in_words(a, name)} in A, {_in_words(b, name)} in B."
        for name in names
    )


def _in_words(settings: Settings, name: str) -> str:
    spec, value = specs(Settings)[name], getattr(settings, name)
    if isinstance(value, bool):
        return "on" if value else "off"
    return spec.choices[value] if spec.choices else spec.spell(value).removesuffix(".0")


@dataclass(frozen=True)
class Comparison:
    """A and B run on the same seeds, unless those are too few for the paired test."""

    a: Settings
    b: Settings
    seeds: int = 20
    evaluations: int = EVALUATIONS.default
    seed: int = 0

    def __post_init__(self) -> None:
        if SEEDS.check("seeds", self.seeds) < FEWEST_SEEDS:
            raise Refusal(f"seeds must be at least {FEWEST_SEEDS} for a difference to show")
        SEED.check("seed", self.seed)
        check_budget(self.evaluations, self.a)
        check_budget(self.evaluations, self.b)

    @property
    def paired(self) -> bool:
        return self.seeds >= FEWEST_PAIRS

    @cached_property
    def arms(self) -> dict[str, list[Trial]]:
        apart = 0 if self.paired else FRESH
        return {
            name: [
                Trial(settings, nth_seed(self.seed, start + n), self.evaluations, POINTS)
                for n in range(self.seeds)
            ]
            for name, settings, start in (("A", self.a, 0), ("B", self.b, apart))
        }

    @property
    def total(self) -> int:
        return 2 * self.seeds

    @property
    def checkpoints(self) -> list[int]:
        return checkpoints(self.evaluations, POINTS)

    def trials(self, results: Results) -> list[Trial]:
        return [trial for pair in zip(*self.arms.values(), strict=True) for trial in pair]

    def errors(self, results: Results, arm: str) -> list[float]:
        return [results[trial].error for trial in self.arms[arm] if trial in results]

    def quartiles(self, results: Results, arm: str) -> np.ndarray:
        """[lower, median, upper; checkpoint] of the finished runs; no columns without any."""
        curves = [results[trial].curve for trial in self.arms[arm] if trial in results]
        return np.quantile(curves, [0.25, 0.5, 0.75], axis=0) if curves else np.empty((3, 0))

    def difference(self, results: Results) -> Difference:
        """Of A against B. Test once, at the end: looking after each run would find false ones."""
        test = paired_difference if self.paired else difference
        return test(self.errors(results, "A"), self.errors(results, "B"))

    def verdict(self, results: Results) -> list[str]:
        found = self.difference(results)
        winner = "A is better than B" if found.ratio < 1 else "B is better than A"
        medians = [np.median(self.errors(results, arm)) for arm in self.arms]
        seeds = f"the same {self.seeds} seeds" if self.paired else f"{self.seeds} seeds each"
        lines = [
            f"{winner if found.significant else 'A and B cannot be told apart'} after "
            f"{self.evaluations:,} evaluations, on {seeds}.",
            "Median validation error: A {:.3g}, B {:.3g}.".format(*medians),
        ]
        for name, arm in self.arms.items():
            if stalled := sum(results[trial].evaluations < self.evaluations for trial in arm):
                lines.append(f"{name} ran out of new trees in {stalled} of its runs.")
        return lines

    def columns(self, results: Results) -> dict[str, Any]:
        arms = self.arms.items()
        runs = [(name, t, results[t]) for name, arm in arms for t in arm if t in results]
        columns = run_columns(runs, differing(self.a, self.b))
        del columns["correlation_length"]
        for point, mark in enumerate(self.checkpoints):
            columns[f"error_at_{mark}"] = [outcome.curve[point] for _, _, outcome in runs]
        return columns
