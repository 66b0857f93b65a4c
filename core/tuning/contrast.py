"""Two values of one setting, run on the same few seeds, and a verdict in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.evolve.settings import Settings
from core.tuning.statistics import EXACT, Difference, paired_difference
from core.tuning.trial import Outcome, Trial, checkpoints, nth_seed

SEEDS, POINTS = 12, 40
EVALUATIONS = 8000
FIRST_SEED = 1000  # away from those that people type
NEGLIGIBLE = 1.05  # a ratio of errors


@dataclass(frozen=True)
class Contrast:
    present: Settings
    previous: Settings
    seeds: int = SEEDS
    first_seed: int = FIRST_SEED

    @property
    def evaluations(self) -> int:
        """A large population gets at least five times its size."""
        return max(EVALUATIONS, 5 * self.present.population)

    @property
    def checkpoints(self) -> list[int]:
        return checkpoints(self.evaluations, POINTS)

    def trials(self, settings: Settings) -> list[Trial]:
        seeds = (nth_seed(self.first_seed, number) for number in range(self.seeds))
        return [Trial(settings, seed, self.evaluations, POINTS) for seed in seeds]

    def curves(self, outcomes: Mapping[Trial, Outcome], settings: Settings) -> np.ndarray:
        """[seed, checkpoint]"""
        return np.maximum([outcomes[trial].curve for trial in self.trials(settings)], EXACT)

    def difference(self, outcomes: Mapping[Trial, Outcome]) -> Difference:
        sides = self.present, self.previous
        return paired_difference(*(self.curves(outcomes, side)[:, -1] for side in sides))


def verdict(found: Difference, seeds: int, present: str, previous: str) -> str:
    """`present` and `previous` name the two settings, as in "κ = 2.5"."""
    if not found.significant:
        return f"No difference beyond luck: {present} against {previous}, in {seeds} runs."
    better = found.ratio < 1
    factor = max(found.ratio, 1 / found.ratio)
    if factor < NEGLIGIBLE:
        return f"{present}: within 5% of the error at {previous}, in {seeds} runs each."
    if factor >= 2:
        amount = f"{float(f'{factor:.1g}' if factor >= 20 else round(factor)):,.0f} times"
    else:
        amount = f"{abs(1 - found.ratio):.0%}"
    wins = int(seeds * (found.a12 if better else 1 - found.a12) + 1e-9)
    way = "less" if better else "more"
    return f"{present}: about {amount} {way} error than {previous}, in {wins} of {seeds} runs."
