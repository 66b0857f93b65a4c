"""Standardised samples of a table's rows."""

from dataclasses import dataclass

import numpy as np

from core.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Rows:
    columns: np.ndarray  # inputs × rows
    y: np.ndarray

    @classmethod
    def of(cls, data: Dataset, numbers: np.ndarray) -> "Rows":
        scaling = data.scaling
        columns = ((data.X[numbers] - scaling.x_mean) / scaling.x_scale).T.copy()
        return cls(columns, (data.y[numbers] - scaling.y_mean) / scaling.y_scale)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: np.ndarray) -> "Rows":
        return Rows(np.ascontiguousarray(self.columns[:, chosen]), self.y[chosen])

    def mse(self, outputs: np.ndarray) -> float:
        return float(np.mean((outputs - self.y) ** 2))

    def tamed(self, outputs: np.ndarray) -> np.ndarray:
        """Clipped to the target's range, widened by half of it on either side."""
        low, high = self.y.min(), self.y.max()
        return np.clip(outputs, low - (high - low) / 2, high + (high - low) / 2)

    def tame(self, outputs: np.ndarray) -> np.ndarray:
        return self.tamed(outputs) == outputs


def spaced(numbers: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of the row numbers, from all over the table and at no regular stride."""
    if len(numbers) <= most:
        return numbers
    return np.sort(np.random.default_rng(0).choice(numbers, most, replace=False))
