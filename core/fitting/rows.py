"""Standardised samples of a table's rows."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.dataset import Dataset
from core.fitting.derived import DerivedInputs
from core.fitting.network import Network

MOST_LEVELS = 200  # An input with more values than this in a sample is continuous.
ROWS_A_LEVEL = 40
# A large table is sampled. These sizes suit the default budget, and grow with it.
_FOLD_ROWS, MOST_FOLD_ROWS = 2_500, 20_000
_LAST_ROWS, _MOST_LAST_ROWS = 10_000, 100_000
_CELLS, _MOST_CELLS = 2_000_000, 20_000_000
_FEWEST_ROWS = 300
_DESIGN_LEVELS = 8  # If no input has more values, equal rows are a design's repeats, not copies.
_AGREEING = 0.9  # of the rows that repeat another's inputs; fewer repeat its target by chance


@dataclass(frozen=True, eq=False)
class Rows:
    columns: np.ndarray  # inputs × rows
    y: np.ndarray
    groups: np.ndarray | None = None  # as in Dataset
    weights: np.ndarray | None = None  # on the squared errors, with a mean of 1
    derived: DerivedInputs | None = None  # They are the last of the `columns`.

    @classmethod
    def of(cls, data: Dataset, numbers: np.ndarray) -> "Rows":
        columns = data.x_transform.apply(data.X[numbers]).T.copy()
        groups = None if data.groups is None else data.groups[numbers]
        return cls(
            columns, data.y_transform.apply(data.y[numbers]), groups, data.weights_of(numbers)
        )

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: np.ndarray) -> "Rows":
        groups = None if self.groups is None else self.groups[chosen]
        weights = None if self.weights is None else self.weights[chosen]
        if weights is not None and len(weights):
            weights = weights / weights.mean()
        columns = np.ascontiguousarray(self.columns[:, chosen])
        return Rows(columns, self.y[chosen], groups, weights, self.derived)

    @property
    def plain(self) -> "Rows":
        """Without the derived inputs."""
        if not self.derived:
            return self
        return replace(self, columns=self.columns[: self.derived.width], derived=None)

    def extended(self, derived: DerivedInputs | None) -> "Rows":
        """Plain rows with the `derived` inputs."""
        if not derived:
            return self
        return replace(self, columns=derived.extended(self.columns), derived=derived)

    def size_of(self, network: Network) -> int:
        return network.n_weights + self.constants_of(network.inputs)

    def constants_of(self, inputs: np.ndarray) -> int:
        """Those that the derived ones among a network's `inputs` print."""
        if not self.derived:
            return 0
        return sum(self.derived.constants.get(column, 0) for column in {*inputs.tolist()})

    @property
    def mean(self) -> float:
        """Of the target."""
        return float(np.average(self.y, weights=self.weights))

    def weighted(self, values: np.ndarray) -> np.ndarray:
        """… × rows, each row times √weight: least squares on those is weighted least squares."""
        return values if self.weights is None else values * np.sqrt(self.weights)

    def mse(self, outputs: np.ndarray) -> float:
        return float(np.mean(self.weighted(outputs - self.y) ** 2))

    def clipped(self, outputs: np.ndarray) -> np.ndarray:
        """Clipped to the target's range, widened by half of it on either side."""
        low, high = self.y.min(), self.y.max()
        return np.clip(outputs, low - (high - low) / 2, high + (high - low) / 2)

    def in_range(self, outputs: np.ndarray) -> np.ndarray:
        """Which outputs `clipped` leaves as they are. The others have blown up."""
        return self.clipped(outputs) == outputs


def samples(data: Dataset, effort: float) -> tuple[Rows, Rows, np.ndarray]:
    """Training rows for the folds, more of them for the last network, and rare levels' numbers."""
    cells = min(_CELLS * effort, _MOST_CELLS) / data.n_inputs
    last = max(int(min(_LAST_ROWS * effort, _MOST_LAST_ROWS, cells)), _FEWEST_ROWS)
    folded = max(int(min(_FOLD_ROWS * effort**0.5, MOST_FOLD_ROWS, cells / 4)), _FEWEST_ROWS)
    more = stratified(data.X, data.train, last)
    more = more[distinct(data.X[more], data.y[more])]
    rare = rare_rows(data.X, more, folded)
    return Rows.of(data, np.union1d(spaced(more, folded), rare)), Rows.of(data, more), rare


def spaced(numbers: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of the row numbers, from all over the table and at no regular stride."""
    if len(numbers) <= most:
        return numbers
    return np.sort(np.random.default_rng(0).choice(numbers, most, replace=False))


def stratified(X: np.ndarray, numbers: np.ndarray, most: int) -> np.ndarray:
    """Like `spaced`, with more rows for each level of which that would hold too few."""
    return np.union1d(spaced(numbers, most), rare_rows(X, numbers, most))


def rare_rows(X: np.ndarray, numbers: np.ndarray, most: int) -> np.ndarray:
    """Rows of each level that a sample of `most` would all but miss; at most `most` in all."""
    if len(numbers) <= most:
        return numbers[:0]
    sample, levels = X[spaced(numbers, min(most, 10 * MOST_LEVELS))], []
    for column in np.flatnonzero([len(np.unique(x)) <= MOST_LEVELS for x in sample.T]):
        x = X[numbers, column]
        values, counts = np.unique(x, return_counts=True)
        rare = values[counts * most < ROWS_A_LEVEL * len(numbers)]
        rows = np.flatnonzero(np.isin(x, rare))
        if len(rare) > MOST_LEVELS:  # such as the few amounts in a column of zeros
            levels.append(numbers[rows])
        else:
            levels += [numbers[rows[x[rows] == value]] for value in rare]
    each = int(np.clip(most // max(len(levels), 1), 1, ROWS_A_LEVEL))
    return spaced(
        np.unique(np.concatenate([numbers[:0], *(spaced(n, each) for n in levels)])), most
    )


def distinct(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The places of the rows that are no copy of an earlier one.

    A copy is no new evidence, and would let a fold be validated on rows that it was fitted to.
    """
    every = np.arange(len(y))
    sums = y + sum(x * (at + 2) ** 0.3 for at, x in enumerate(X.T[:5]))  # a quick first look
    if len(np.unique(sums)) == len(y) or all(len(np.unique(x)) <= _DESIGN_LEVELS for x in X.T):
        return every
    original = first_alike(X)
    repeats = original != every
    copies = repeats & (y == y[original])
    return every[~copies] if copies.sum() >= _AGREEING * repeats.sum() else every


def categories_of(data: Dataset) -> tuple[tuple[int, ...], ...]:
    """The 0/1 inputs named column=level, with those together that exclude each other."""
    named: dict[str, list[int]] = {}
    for at in np.flatnonzero((data.ranges == [0, 1]).all(axis=1)).tolist():
        if "=" in data.names[at] and np.isin(data.X[:, at], (0, 1)).all():
            named.setdefault(data.names[at].partition("=")[0], []).append(at)
    found: list[tuple[int, ...]] = []
    for columns in named.values():
        exclusive = data.X[:, columns].sum(axis=1).max() <= 1
        found += [tuple(columns)] if exclusive else [(column,) for column in columns]
    return tuple(found)


def first_alike(X: np.ndarray) -> np.ndarray:
    """For each row, the place of the first row that equals it."""
    rows = np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}")[:, 0]
    _, first, labels = np.unique(rows, return_index=True, return_inverse=True)
    return first[labels]
