"""Between the user's units and the values of order 1 that models are fitted on."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T", float, np.ndarray)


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
    spread = np.ptp(column)
    if spread == 0:
        return Transform(float(column[0]), 1.0)
    unit = 2.0 ** np.frexp(spread)[1]  # Tiny values' squares would underflow.
    return Transform(float(column.mean()), float(unit * np.std(column / unit)) or 1.0)
