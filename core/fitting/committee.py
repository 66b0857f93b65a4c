"""The folds' networks and the two ridges, averaged, as a teacher for one network.

On a small noisy table any one search follows the noise, but an average of several does not. A
network fitted to the average's answers keeps most of that gain.
"""

from collections.abc import Sequence

import numpy as np

from core.fitting.baselines import cheap_ridge
from core.fitting.folds import FOLDS, Fold, best_stage
from core.fitting.rows import Rows

_DEGREES = (1, 2)
_LUCK = 5.0  # Chance seldom gives a larger N·ln(variance/MSE) on the held-out rows.
_DISSENT = 3.0  # variance among the networks, as a multiple of the noise
_NEIGHBOURS, _POOL = 20, 300
_REACH = (-0.7, 1.0)  # along the line from a row to its neighbour
_JITTER = 0.35  # of each input's own reach


class Committee:
    """The held-out rows choose how far the networks grew, and each member's share.

    `shares` weigh the networks, the linear ridge and the degree-2 ridge; the mean has the rest.
    `noise` is the mean squared error on the held-out rows.
    """

    def __init__(self, folds: Sequence[Fold], rows: Rows) -> None:
        self._rows = rows
        # An average can afford larger networks than the best single one.
        best, last = best_stage(folds), len(folds[0].stages) - 1
        stages = np.unique(np.linspace(best, min(2 * best, last), 3).astype(int))
        self.members = [fold.stages[at] for fold in folds for at in stages]
        self._ridges = [cheap_ridge(rows, degree) for degree in _DEGREES]
        guesses, y = self._held_out(folds, stages)
        self.shares = _shares(guesses, y)
        self.noise = float(np.mean((guesses @ self.shares - y) ** 2))
        self.beats_mean = bool(self.noise * np.exp(_LUCK / len(y)) < np.mean(y**2))

    def answers(self, columns: np.ndarray) -> np.ndarray:
        rows, mean = self._rows, self._rows.y.mean()
        networks = np.mean([member.predict(columns) for member in self.members], axis=0)
        ridges = [rows.tamed(ridge(columns.T)) for ridge in self._ridges]
        return mean + self.shares @ (np.array([networks, *ridges]) - mean)

    def lessons(self, count: int, random: np.random.Generator) -> Rows:
        """The real rows and then up to `count` invented ones, with the committee's answers.

        Where the networks disagree far beyond the noise, the table says nothing: a pupil would
        spend its weights on their quirks.
        """
        invented = _invented(self._rows.columns, count, random)
        spread = np.var([member.predict(invented) for member in self.members], axis=0)
        columns = np.hstack((self._rows.columns, invented[:, spread < _DISSENT * self.noise]))
        return Rows(columns, self.answers(columns))

    def _held_out(self, folds: Sequence[Fold], stages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rows × members: guesses made without that row; and the target. Both less the mean."""
        rows = self._rows
        total, count = np.zeros((2, len(rows), 1 + len(_DEGREES)))
        for fold in folds:
            total[fold.held, 0] += np.mean([fold.stages[at].guesses for at in stages], axis=0)
            count[fold.held, 0] += 1
        for fold in folds[:FOLDS]:
            for degree in _DEGREES:
                ridge = cheap_ridge(fold.fitted, degree)
                total[fold.held, degree] = rows.tamed(ridge(fold.judge.columns.T))
                count[fold.held, degree] = 1
        seen, mean = count.all(axis=1), rows.y.mean()
        return total[seen] / count[seen] - mean, rows.y[seen] - mean


def _shares(guesses: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Stacking: least squares with shares that are at least 0 and sum to at most 1."""
    from scipy.optimize import nnls  # slow to import, and large tables never get here

    errors = np.column_stack((guesses, np.zeros(len(y)))) - y[:, None]
    errors /= np.linalg.norm(errors, axis=0).min() + 1e-30
    system = np.vstack((errors, np.ones(errors.shape[1])))
    shares = nnls(system, np.append(np.zeros(len(y)), 1))[0]
    return shares[:-1] / shares.sum()


def _invented(columns: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Points about the lines from rows to near ones, which is where new rows will lie."""
    inputs, rows = columns.shape
    first = columns[:, np.resize(random.permutation(rows), count)]
    pool = columns[:, random.permutation(rows)[:_POOL]]
    distances = (pool**2).sum(axis=0) - 2 * first.T @ pool
    last = min(_NEIGHBOURS, pool.shape[1] - 1)
    nearest = np.argpartition(distances, last, axis=1)
    second = pool[:, nearest[np.arange(count), random.integers(last + 1, size=count)]]
    along = random.uniform(*_REACH, count)
    reach = along + _JITTER * random.normal(size=(inputs, count))
    low, high = columns.min(axis=1, keepdims=True), columns.max(axis=1, keepdims=True)
    two_valued = ((columns == low) | (columns == high)).all(axis=1, keepdims=True)
    points = np.clip(first + np.where(two_valued, reach > 0.5, reach) * (second - first), low, high)
    on_line = first + along * (second - first)
    return on_line + _within_spread(points - on_line, pool)


def _within_spread(offsets: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """Shrunk along each axis on which the rows vary less, so that collinear inputs stay so."""
    axes, sizes, _ = np.linalg.svd(pool - pool.mean(axis=1, keepdims=True), full_matrices=False)
    kept = min(len(pool), pool.shape[1] - 1)
    axes, spreads = axes[:, :kept], sizes[:kept] / pool.shape[1] ** 0.5
    parts = axes.T @ offsets
    factors = np.minimum(1, spreads / (parts.std(axis=1) + 1e-12))
    # Directions that the rows do not span at all are treated like the narrowest that they do.
    return factors[-1] * offsets + axes @ ((factors - factors[-1])[:, None] * parts)
