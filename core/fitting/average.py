"""Average: stack the folds' networks, ridges and a smoother, and distil that into one network.

On a small noisy table any one search follows the noise, but an average of several does not. A
network fitted to the average's predictions keeps most of that gain.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle

import numpy as np

from core.fitting.baselines import cheap_ridge
from core.fitting.folds import FOLDS, Fold, best_stage
from core.fitting.grow import LocalSearch
from core.fitting.network import Network
from core.fitting.rows import Rows
from core.fitting.smoother import MOST_ROWS, Smoother
from core.model.guard import bounds_of

SYNTHETIC_ROWS = 800
_STUDENT_CHARGE = 0.04  # for each weight: small, since the ensemble's predictions hold little noise
_STUDENT_PATIENCE = 60  # steps without a gain, before the next student starts
_ANCHORS, _ANCHOR_WEIGHT = 400, 0.3  # synthetic rows beside the real ones, and each one's weight
_AS_WELL, _LEAST_NOISE = 1.1, 1e-3  # of a network's MSE; below this MSE, no smoother keeps up
_DEGREES = (1, 2)
_SIGNIFICANT = 5.0  # Chance seldom gives a larger N·ln(variance/MSE) on the held-out rows.
_MOST_VARIANCE = 3.0  # variance among the networks, as a multiple of the noise
_NEIGHBOURS, _POOL = 20, 300
_POSITIONS = (-0.7, 1.0)  # along the line from a row to its neighbour
_JITTER = 0.35  # of each input's own position


class Ensemble:
    """The held-out rows choose how far the networks grew, and each member's share.

    `shares` weigh the networks, the linear ridge, the degree-2 ridge and, unless the rows are too
    many, the smoother; the mean has the rest.
    `noise` is the mean squared error on the held-out rows.
    """

    def __init__(self, folds: Sequence[Fold], rows: Rows) -> None:
        self._rows = rows
        # An average can afford larger networks than the best single one.
        best, last = best_stage(folds), len(folds[0].stages) - 1
        stages = np.unique(np.linspace(best, min(2 * best, last), 3).astype(int))
        self.members = [fold.stages[at] for fold in folds for at in stages]
        self._ridges = [cheap_ridge(rows.plain, degree) for degree in _DEGREES]
        self._smoother = None
        if len(rows) <= MOST_ROWS:
            noise = float(np.mean([fold.errors[best] for fold in folds]))
            networks = [fold.stages[stages[-1]].network for fold in folds[:FOLDS]]
            self._smoother = Smoother(rows, networks, noise)
        held, members = self._held_out(folds, stages)
        predictions, y = held.weighted(members.T).T, held.weighted(held.y - rows.mean)
        self.shares = _shares(predictions, y)
        self.held_out = held, members @ self.shares + rows.mean
        self.noise = float(np.mean((predictions @ self.shares - y) ** 2))
        self.beats_mean = bool(self.noise * np.exp(_SIGNIFICANT / len(y)) < np.mean(y**2))

    def predict(self, columns: np.ndarray) -> np.ndarray:
        rows, mean = self._rows, self._rows.mean
        networks = np.mean([member.predict(columns) for member in self.members], axis=0)
        ridges = [rows.clipped(ridge(columns[: len(ridge.linear)].T)) for ridge in self._ridges]
        smooth = [self._smoother.predict(columns)] if self._smoother else []
        return mean + self.shares @ (np.array([networks, *ridges, *smooth]) - mean)

    def distillation_rows(self, count: int, random: np.random.Generator) -> Rows:
        """The real rows and then up to `count` synthetic ones, with the ensemble's predictions.

        Where the networks disagree far beyond the noise, the data say nothing, and a student
        would waste weights on fitting them.
        """
        synthetic = _near(self._rows, count, random)
        spread = np.var([member.predict(synthetic) for member in self.members], axis=0)
        columns = np.hstack(
            (self._rows.columns, synthetic[:, spread < _MOST_VARIANCE * self.noise])
        )
        return Rows(columns, self.predict(columns), derived=self._rows.derived)

    def distil(
        self, random: np.random.Generator, late: Callable[[], bool]
    ) -> Iterator[tuple[Network, Network]]:
        """Without end, each student network met and the best so far.

        Students start from the members that are nearest to the ensemble.
        """
        rows, real = self.distillation_rows(SYNTHETIC_ROWS, random), len(self._rows)

        def mse(network: Network, bounds: np.ndarray) -> float:
            return rows.mse(network.values(rows.columns, bounds)[0])

        members = sorted(self.members, key=lambda member: mse(member.network, member.bounds))
        starts = [
            member.network
            for member in members[:FOLDS]
            if self._rows.in_range(member.network.values(rows.columns)[0]).all()
        ]
        best, lowest, charge = Network.constant(0), np.inf, _STUDENT_CHARGE * len(rows) / real
        for start in cycle(starts or [best]):
            search = LocalSearch(start, rows, random, late, charge=charge, noise=self.noise)
            idle, own_best = 0, search.best
            while idle < _STUDENT_PATIENCE:
                # Scored under the real rows' guard, since clipping breaks nodes that cancel.
                network, bounds = search.current.network, bounds_of(search.current.values[:, :real])
                if (score := search.score(mse(network, bounds), network)) < lowest:
                    best, lowest = network, score
                yield network, best
                search.step()
                idle, own_best = idle + 1 if search.best is own_best else 0, search.best

    def _held_out(self, folds: Sequence[Fold], stages: np.ndarray) -> tuple[Rows, np.ndarray]:
        """Those rows, and rows × members: predictions made without that row, less the mean."""
        rows = self._rows
        total, count = np.zeros((2, len(rows), 1 + len(_DEGREES) + bool(self._smoother)))
        for fold in folds:
            total[fold.held, 0] += np.mean([fold.stages[at].predictions for at in stages], axis=0)
            count[fold.held, 0] += 1
        for fold in folds[:FOLDS]:
            for degree in _DEGREES:
                ridge = cheap_ridge(fold.training.plain, degree)
                total[fold.held, degree] = rows.clipped(ridge(fold.validation.plain.columns.T))
                count[fold.held, degree] = 1
            if self._smoother:
                total[fold.held, -1], count[fold.held, -1] = self._smoother.left_out(fold.held), 1
        seen = count.all(axis=1)
        return rows[np.flatnonzero(seen)], total[seen] / count[seen] - rows.mean


def anchored(fold: Fold, rows: Rows, network: Network, random: np.random.Generator) -> Rows | None:
    """With synthetic rows that hold a network to a smoother where it could swing unseen.

    None unless the smoother predicts the fold's held-out rows about as well as the networks do.
    """
    if len(rows) > MOST_ROWS or (noise := min(fold.errors)) < _LEAST_NOISE:
        return None
    smoother = Smoother(rows, [network], noise)
    if not fold.validation.mse(smoother.left_out(fold.held)) < _AS_WELL * noise:
        return None
    synthetic = _near(rows, _ANCHORS, random)
    weights = np.append(rows.weighted(np.ones(len(rows))) ** 2, np.full(_ANCHORS, _ANCHOR_WEIGHT))
    y = np.append(rows.y, smoother.predict(synthetic))
    return Rows(
        np.hstack((rows.columns, synthetic)), y, None, weights / weights.mean(), rows.derived
    )


def _near(rows: Rows, count: int, random: np.random.Generator) -> np.ndarray:
    """Synthetic inputs, and those derived from them."""
    synthetic = _synthetic(rows.plain.columns, count, random)
    return rows.derived.extended(synthetic) if rows.derived else synthetic


def _shares(predictions: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Stacking: least squares with shares that are at least 0 and sum to at most 1."""
    from scipy.optimize import nnls  # slow to import, and large tables never get here

    errors = np.column_stack((predictions, np.zeros(len(y)))) - y[:, None]
    errors /= np.linalg.norm(errors, axis=0).min() + 1e-30
    system = np.vstack((errors, np.ones(errors.shape[1])))
    shares = nnls(system, np.append(np.zeros(len(y)), 1))[0]
    return shares[:-1] / shares.sum()


def _synthetic(columns: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Points about the lines from rows to near ones, which is where new rows will lie."""
    inputs, rows = columns.shape
    first = columns[:, np.resize(random.permutation(rows), count)]
    pool = columns[:, random.permutation(rows)[:_POOL]]
    distances = (pool**2).sum(axis=0) - 2 * first.T @ pool
    last = min(_NEIGHBOURS, pool.shape[1] - 1)
    nearest = np.argpartition(distances, last, axis=1)
    second = pool[:, nearest[np.arange(count), random.integers(last + 1, size=count)]]
    along = random.uniform(*_POSITIONS, count)
    position = along + _JITTER * random.normal(size=(inputs, count))
    low, high = columns.min(axis=1, keepdims=True), columns.max(axis=1, keepdims=True)
    two_valued = ((columns == low) | (columns == high)).all(axis=1, keepdims=True)
    points = np.clip(
        first + np.where(two_valued, position > 0.5, position) * (second - first), low, high
    )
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
