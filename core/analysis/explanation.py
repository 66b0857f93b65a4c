"""What a model makes of each input: permutation importance and partial dependence."""

from dataclasses import dataclass

import numpy as np

from core.model.model import Model

MOST_ROWS = 2000
DEPENDENCE_ROWS = 300


@dataclass(frozen=True)
class Importance:
    """The R² lost when input `column` is shuffled: mean and standard deviation over shuffles."""

    column: int
    loss: float
    spread: float


@dataclass(frozen=True, eq=False)
class Dependence:
    """With one input held at each value of `grid`: the mean prediction over the rows, and its
    10th and 90th percentiles.
    """

    grid: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


def importances(model: Model, X: np.ndarray, y: np.ndarray, shuffles: int = 5) -> list[Importance]:
    """Breiman's permutation importance of the inputs in the formula, greatest first."""
    rng, rows = np.random.default_rng(0), sample_rows(len(y), MOST_ROWS)
    X, y = X[rows], y[rows]
    variance = y.var() or model.y_transform.scale**2

    def error() -> float:
        return float(np.mean((model.predict(X) - y) ** 2) / variance)

    intact, found = error(), []
    for column in model.input_ranges():
        values, losses = X[:, column].copy(), []
        for _ in range(shuffles):
            X[:, column] = rng.permutation(values)
            losses.append(error() - intact)
        X[:, column] = values
        found.append(Importance(column, float(np.mean(losses)), float(np.std(losses))))
    return sorted(found, key=lambda importance: -importance.loss)


def partial_dependence(model: Model, X: np.ndarray, column: int, points: int = 40) -> Dependence:
    """Friedman's partial dependence, over the central 98% of the input or its few values."""
    grid = np.unique(X[:, column])
    if len(grid) > points:
        low, high = np.quantile(X[:, column], [0.01, 0.99])
        start, stop = (low, high) if low < high else (grid[0], grid[-1])
        grid = np.linspace(start, stop, points)
    rows = X[sample_rows(len(X), DEPENDENCE_ROWS)]
    curves = np.empty((len(grid), len(rows)))
    for curve, value in zip(curves, grid, strict=True):
        rows[:, column] = value
        curve[:] = model.predict(rows)
    low, high = np.quantile(curves, [0.1, 0.9], axis=1)
    return Dependence(grid, curves.mean(axis=1), low, high)


def sample_rows(rows: int, most: int) -> np.ndarray:
    """Up to `most` row numbers, in order. They are drawn, since a stride could follow a season."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, most), replace=False))
