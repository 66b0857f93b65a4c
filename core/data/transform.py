"""Between the user's units and the values of order 1 that models are fitted on."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T", float, np.ndarray)
_CELLS = 2**16


@dataclass(frozen=True, eq=False)
class Transform(Generic[T]):
    """(value − mean)/scale: with numbers for one column, with arrays for rows × inputs."""

    mean: T
    scale: T

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (values - self.mean) / self.scale

    def invert(self, values: np.ndarray) -> np.ndarray:
        return self.mean + self.scale * values

    def column(self: "Transform[np.ndarray]", index: int) -> "Transform[float]":
        return Transform(float(self.mean[index]), float(self.scale[index]))


def standardising(column: np.ndarray) -> Transform[float]:
    """To mean 0 and standard deviation 1. A constant column has scale 1."""
    return standardising_each(column[:, None]).column(0)


def standardising_each(X: np.ndarray) -> Transform[np.ndarray]:
    """`standardising` for each column of `X`, as many at a time as stay in the cache."""
    means, scales, width = [], [], max(1, _CELLS // len(X))
    for first in range(0, X.shape[1], width):
        columns = np.ascontiguousarray(X[:, first : first + width].T)
        spread = np.ptp(columns, axis=1)
        unit = 2.0 ** np.frexp(spread)[1]  # Tiny values' squares would underflow.
        scale = unit * np.std(columns / unit[:, None], axis=1)
        means.append(np.where(spread == 0, columns[:, 0], columns.mean(axis=1)))
        scales.append(np.where((spread == 0) | (scale == 0), 1.0, scale))
    return Transform(np.concatenate(means), np.concatenate(scales))
