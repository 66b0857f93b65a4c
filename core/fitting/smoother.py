"""A kernel ridge. It is no formula, but it can teach a network between the rows."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from core.fitting.network import NODE, Network
from core.fitting.rows import Rows

MOST_ROWS = 1_250  # The work grows with their cube.
_LEAST_RELEVANCE = 0.15  # of each of the table's own inputs
_LENGTH = 1.5  # of the kernel, in units of the rows' spread
_RIDGE = 0.3  # times the noise, over the square of the share of the variance that is not noise


class Smoother:
    """Under a Matérn 3/2 kernel, in which each input counts as it does in the `networks`."""

    def __init__(self, rows: Rows, networks: Sequence[Network], noise: float) -> None:
        relevance = np.sqrt(np.mean([_slopes(network, rows) for network in networks], axis=0))
        relevance[: len(rows.plain.columns)] += _LEAST_RELEVANCE
        spread = np.linalg.norm(relevance * rows.columns.std(axis=1))
        self._rows, self._scales = rows, relevance / (spread * _LENGTH + 1e-30)
        system = self._kernel(rows.columns)
        ridge = _RIDGE * noise / max(1 - noise, 0.1) ** 2 + 1e-4
        system.ravel()[:: len(rows) + 1] += ridge / (1 if rows.weights is None else rows.weights)
        self._whitener = lapack.dtrtri(lapack.dpotrf(system.T, lower=1)[0], lower=1)[0]
        self._dual = self._whitener.T @ (self._whitener @ (rows.y - rows.mean))

    def predict(self, columns: np.ndarray) -> np.ndarray:
        return self._rows.mean + self._kernel(columns) @ self._dual

    def left_out(self, held: np.ndarray) -> np.ndarray:
        """Its predictions for the rows `held`, had they not been fitted: y − ([K⁻¹]_hh)⁻¹α_h."""
        block = self._whitener[:, held]
        return self._rows.y[held] - np.linalg.solve(block.T @ block, self._dual[held])

    def _kernel(self, columns: np.ndarray) -> np.ndarray:
        a, b = (
            (c * self._scales[:, None]).astype(np.float32) for c in (columns, self._rows.columns)
        )
        squares = (a * a).sum(axis=0)[:, None] + (b * b).sum(axis=0) - 2 * a.T @ b
        distances = np.sqrt(3 * np.maximum(squares, 0))
        return ((1 + distances) * np.exp(-distances)).astype(np.float64)


def _slopes(network: Network, rows: Rows) -> np.ndarray:
    """For each input, the root mean square of the network's derivative by it."""
    slopes, sizes = network.slopes(network.values(rows.columns)), np.zeros(len(rows.columns))
    for column in np.unique(network.inputs[network.inputs != NODE]):
        squares = slopes[network.inputs == column].sum(axis=0) ** 2
        sizes[column] = np.minimum(squares, np.quantile(squares, 0.99)).mean() ** 0.5
    return sizes
