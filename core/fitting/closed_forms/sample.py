"""Rows in the user's units, and the description length of a formula on them."""

from dataclasses import dataclass
from functools import cached_property
from math import inf, log

import numpy as np

from core.data.dataset import Dataset
from core.fitting.rows import spaced
from core.model.expression import Sum

FLOOR = 1e-22  # of the target's variance: a smaller error is rounding
MOST_INPUTS = 10
_MOST_RELATIVE_ERROR = 0.3**2  # Beyond it, shares of the observed target are no likelihood.
_NEIGHBOUR_ROWS, _PATTERN = 400, 4.5  # standard errors
_PAIRED_INPUTS = 1_000
TERM_COST, FUNCTION_COST, RELATIVE_COST = 2.0, 5.0, 6.0


@dataclass(frozen=True, eq=False)
class Sample:
    """`X` has all the table's inputs, of which a formula may use `columns`."""

    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray  # on the squared errors
    scale: float  # of the target
    columns: tuple[int, ...]

    @classmethod
    def of(cls, data: Dataset, rows: np.ndarray, columns: tuple[int, ...]) -> "Sample":
        weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
        X, scale = np.asfortranarray(data.X[rows]), data.y_transform.scale
        return cls(X, data.y[rows], weights / weights.mean(), scale, columns)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: np.ndarray) -> "Sample":
        return Sample(self.X[rows], self.y[rows], self.weights[rows], self.scale, self.columns)

    @cached_property
    def levels(self) -> dict[int, int]:
        return {column: len(np.unique(self.X[:, column])) for column in self.columns}

    @cached_property
    def noises(self) -> tuple[bool, ...]:
        """Whether the noise is relative: both are tried if the target's size varies enough."""
        low, high = np.quantile(np.abs(self.y), [0.1, 0.9])
        return (True, False) if self.y.all() and high > 1.5 * low else (False,)

    def precision(self, relative: bool, sizes: np.ndarray | None = None) -> np.ndarray:
        """What each residual is multiplied by. Both noises have the same geometric mean."""
        plain = np.sqrt(self.weights) / self.scale
        if not relative:
            return plain
        shares = self._shares if sizes is None else _inverse_shares(sizes)
        return plain * shares

    @cached_property
    def _shares(self) -> np.ndarray:
        return _inverse_shares(self.y)

    def error(self, values: np.ndarray, relative: bool) -> float:
        """The mean square of the weighted residuals; infinite if there is none."""
        residuals = (values - self.y) * self.precision(relative)
        error = float(residuals @ residuals) / len(self)
        if relative and error * self._relative_unit > _MOST_RELATIVE_ERROR:
            return inf
        return error if error < inf else inf

    @cached_property
    def _relative_unit(self) -> float:
        return float(np.exp(2 * np.log(self.scale / np.abs(self.y)).mean()))

    def has_pattern(self, expression: Sum) -> bool:
        """Whether the residuals of nearest neighbours agree in sign more often than by chance."""
        some = self[spaced(np.arange(len(self)), _NEIGHBOUR_ROWS)]
        X, signs = some.X[:, expression.columns], np.sign(some.y - expression.values(some.X))
        z = (X - X.min(axis=0)) / (np.ptp(X, axis=0) + 1e-300)
        distances = (z**2).sum(axis=1) - 2 * z @ z.T
        np.fill_diagonal(distances, inf)
        pairs = np.unique(np.sort([np.arange(len(z)), distances.argmin(axis=1)], axis=0), axis=1)
        signs -= signs.mean()
        return bool(signs[pairs[0]] @ signs[pairs[1]] > _PATTERN * pairs.shape[1] ** 0.5)

    def length(self, error: float, constants: int) -> float:
        """(N − k)·ln MSE + k·ln N: twice the nats for the residuals and k constants."""
        spare = len(self) - constants
        return spare * log(error + FLOOR) + constants * log(len(self)) if spare > 2 else inf

    @property
    def factor_cost(self) -> float:
        return 1 + log(len(self.X.T))

    def cost(self, expression: Sum) -> float:
        """Twice the nats for its structure, roughly."""
        total = 0.0
        for inner in expression.sums():
            total += FUNCTION_COST * bool(inner.function) + TERM_COST * (len(inner.terms) - 1)
            for power in inner.powers:
                total += self.factor_cost * (not isinstance(power.base, Sum))
                total += 0 if power.free else exponent_cost(power.exponent)
        return total


def exponent_cost(exponent: float) -> float:
    return 1.5 * (abs(exponent) - 1) + 0.5 * (exponent < 0) + 5 * bool(exponent % 1)


def _inverse_shares(values: np.ndarray) -> np.ndarray:
    logs = np.log(np.maximum(np.abs(values), 1e-3 * np.median(np.abs(values))))
    return np.exp(logs.mean() - logs)


def screened(data: Dataset, rows: np.ndarray) -> tuple[int, ...]:
    """The inputs that vary; of many, those whose terms x, x² or x·x′ explain most, step by step."""
    varying = np.flatnonzero(data.ranges[:, 0] < data.ranges[:, 1])
    if len(varying) <= MOST_INPUTS:
        return tuple(varying.tolist())
    z = data.x_transform.apply(data.X[rows]).T[varying].astype(np.float32)
    squares = z**2 - (z**2).mean(axis=1, keepdims=True)
    spreads = squares.std(axis=1) + 1e-3
    y = data.y_transform.apply(data.y[rows])
    basis, taken, residuals = [np.ones(len(y))], list[int](), y - y.mean()
    for step in range(MOST_INPUTS):
        r = residuals.astype(np.float32)
        alone = np.maximum(np.abs(z @ r), np.abs(squares @ r) / spreads)
        alone[taken] = 0
        new = [int(alone.argmax())]
        if step < 3:  # An input that acts only in a product shows in the residuals' size.
            some = np.argsort(-(squares @ r**2) / spreads)[: _PAIRED_INPUTS // (step + 1) ** 2]
            some = np.union1d(some, np.array(taken, int))
            pairs = np.abs(np.triu((z[some] * r) @ z[some].T, 1))
            if pairs.max() > 1.2 * alone.max():
                new = some[list(divmod(int(pairs.argmax()), len(some)))].tolist()
        basis += [*z[new], *squares[new], z[new[0]] ** 2 * z[new[-1]], z[new[0]] * z[new[-1]]]
        taken = list(dict.fromkeys(taken + new))
        if len(taken) >= MOST_INPUTS:
            break
        # Few rows cannot afford the curved terms.
        design = np.array(basis if 3 * len(basis) < len(y) else [basis[0], *z[taken]]).T
        residuals = y - design @ np.linalg.lstsq(design, y)[0]
    return tuple(sorted(varying[taken[:MOST_INPUTS]].tolist()))
