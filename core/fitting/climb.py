"""A (1+1) search over networks, whose every child is refined and pruned before it is judged."""

from collections.abc import Callable

import numpy as np

from core.fitting.grow import grown
from core.fitting.network import Network, tidied
from core.fitting.prune import pruned
from core.fitting.refine import EXACT, Refined, refine
from core.fitting.rows import Rows

MOST_WEIGHTS = 150
STEPS = 3  # of Levenberg–Marquardt for each child
SLACK = 3.0  # A child may score this much worse than its parent, which gets past flat stretches.


class Climb:
    """It lowers N·ln(MSE + `noise`) + `charge`·W, for N rows and W ≤ `most` weights.

    `noise` is for rows whose own has been taken out. Once `late()`, a step skips what it can.
    """

    def __init__(
        self,
        start: Network,
        rows: Rows,
        random: np.random.Generator,
        late: Callable[[], bool],
        *,
        charge: float,
        most: int = MOST_WEIGHTS,
        noise: float = 0.0,
    ) -> None:
        self._rows, self._random, self._late = rows, random, late
        self._charge, self._most, self._noise = charge, most, noise
        first = refine(tidied(start), rows, 0)
        self.current = self.best = self._settled(first.network, first.mse)

    def step(self) -> None:
        parent = self.current
        child = grown(parent, parent.mse + self._noise, self._random) or parent.network
        trial = self._settled(child, parent.mse)
        if self._score(trial) < self._score(parent) + SLACK:
            self.current = trial
            self.best = min(self.best, trial, key=self._score)

    def score(self, mse: float, n_weights: int) -> float:
        return len(self._rows) * float(np.log(mse + self._noise + EXACT)) + self._charge * n_weights

    def _score(self, refined: Refined) -> float:
        n_weights = refined.network.n_weights
        return self.score(refined.mse, n_weights) if n_weights <= self._most else np.inf

    def _settled(self, network: Network, mse: float) -> Refined:
        """Refined and pruned, with the ridge that suits an error of `mse`."""
        noise = mse + self._noise
        refined = refine(network, self._rows, STEPS, noise)
        # The ridge shrinks with the error, so an exact fit is reached in a few rounds.
        while EXACT**2 < refined.mse + self._noise < noise / 10 and not self._late():
            noise = refined.mse + self._noise
            refined = refine(refined.network, self._rows, STEPS, noise)
        while not self._late():
            worth = self._charge * (refined.mse + self._noise + EXACT)
            too_large = refined.network.n_weights > self._most
            if (smaller := pruned(refined, noise, np.inf if too_large else worth)) is None:
                break
            refined = smaller
        return refined
