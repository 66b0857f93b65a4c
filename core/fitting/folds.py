"""Cross-validation: a search's networks on four fifths of the rows, scored on the other fifth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.fitting.network import Network
from core.fitting.rows import Rows
from core.model.guard import bounds_of

FOLDS = 5
_PATIENCE = 10  # steps without a gain, at the least
_ROWS_A_STEP = 50  # of further patience: more rows can confirm smaller gains
_GAIN = 0.005


@dataclass(frozen=True, eq=False)
class Stage:
    """A network with its guard's `bounds`, and its `predictions` at the held-out rows."""

    network: Network
    bounds: np.ndarray
    predictions: np.ndarray
    stable: bool  # It does not blow up on those rows, even without the guard.

    def predict(self, columns: np.ndarray) -> np.ndarray:
        return self.network.values(columns, self.bounds)[0].copy()


class Fold:
    """Stage 0 is the mean alone."""

    def __init__(self, rows: Rows, held: np.ndarray) -> None:
        self.held, self.validation = held, rows[held]
        self.training = rows[np.setdiff1d(np.arange(len(rows)), held)]
        self.stages: list[Stage] = []
        self.errors: list[float] = []  # each stage's MSE on the held-out rows
        self.record(Network.constant(self.training.mean))

    def record(self, network: Network) -> None:
        bounds = bounds_of(network.values(self.training.columns))
        predictions = network.values(self.validation.columns, bounds)[0].copy()
        stable = (
            not self.stages
            or self.training.in_range(network.values(self.validation.columns)[0]).all()
        )
        self.stages.append(Stage(network, bounds, predictions, bool(stable)))
        self.errors.append(self.validation.mse(predictions))

    @property
    def stalled(self) -> bool:
        best = int(np.argmax(np.array(self.errors) <= (1 + _GAIN) * min(self.errors)))
        return len(self.errors) - best > max(_PATIENCE, len(self.training) / _ROWS_A_STEP, best)

    def selected(self) -> Network:
        """The latest network that the held-out rows cannot tell from the best.

        It must be stable on them, or they could not join its training rows.
        """
        y = self.validation.y
        stable = [at for at, stage in enumerate(self.stages) if stage.stable]
        least = np.abs(self.stages[min(stable, key=self.errors.__getitem__)].predictions - y)
        for at in reversed(stable):
            excess = np.abs(self.stages[at].predictions - y) - least
            if excess.mean() <= excess.std() / len(excess) ** 0.5:
                break
        return self.stages[at].network


def folds_of(rows: Rows, random: np.random.Generator) -> Iterator[Fold]:
    """Without end: the rows are shuffled anew after each round, each group to one fold."""
    labels = np.arange(len(rows))
    if rows.groups is not None and len(np.unique(rows.groups)) >= FOLDS:
        labels = np.unique(rows.groups, return_inverse=True)[1]
    while True:
        for held in np.array_split(random.permutation(labels.max() + 1), FOLDS):
            yield Fold(rows, np.flatnonzero(np.isin(labels, held)))


def best_stage(folds: Sequence[Fold]) -> int:
    """Over folds that have all taken as many steps."""
    return int(np.argmin(np.sum([fold.errors for fold in folds], axis=0)))
