"""A model of the differenced series on its own and other columns' lags, run forward."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.dataset import Dataset
from core.forecasting.differences import Differences
from core.model.guard import widened
from core.model.model import Model

MOST_SHORT_LAGS, INPUT_LAGS = 12, 4
_ROWS_A_LAG = 4  # A longer lag would cost too many rows.
_MOST_CHOSEN = 12
FADE = 0.8  # a step, of a model of double differences: any bias would grow as steps²
_REACH = 3.0  # of the history's range, which a forecast as long as the history may add

Lag = tuple[int, int]  # a column, where 0 is the target, and how many steps back
Predictor = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Autoregression:
    """`predict` maps rows of `lags` to the next difference, which the guard clips to `bounds`."""

    differences: Differences
    lags: tuple[Lag, ...]
    predict: Predictor
    bounds: np.ndarray

    def run(self, values: np.ndarray, origins: np.ndarray, steps: int) -> np.ndarray:
        """Origins × steps, each from `values[:, :origin]` alone; `values` is columns × times."""
        columns, back = np.array(self.lags).T
        differences, depth = self.differences, back.max()
        w = differenced(values, differences)
        paths = np.empty((len(origins), len(w), depth + steps))
        paths[:, :, :depth] = w[:, origins[:, None] + np.arange(-depth, 0)].swapaxes(0, 1)
        for column in set(columns.tolist()) - {0}:
            paths[:, column, depth:] = _expected(w[column], origins, steps)
        for at in range(depth, depth + steps):
            step = self.predict(paths[:, columns, at - back])
            paths[:, 0, at] = np.clip(np.nan_to_num(step, nan=self.bounds.mean()), *self.bounds)
        future = paths[:, 0, depth:]
        if differences.twice:
            future = future * FADE ** np.arange(steps)
        u, path = differences.scaled(values[0]), differences.invert(values[0], origins, future)
        low, high = (f.accumulate(u)[origins - 1, None] for f in (np.minimum, np.maximum))
        room = (high - low) * (0.5 + _REACH * np.arange(1, steps + 1) / origins[:, None])
        return differences.unscaled(np.clip(path, low - room, high + room))


def differenced(values: np.ndarray, differences: Differences) -> np.ndarray:
    """Other columns get the target's differences, which keeps a linear effect linear."""
    plain = replace(differences, log=False)
    return np.array([differences.apply(values[0]), *map(plain.apply, values[1:])])


def design(
    values: np.ndarray, differences: Differences, lags: tuple[Lag, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `lags` that the history has, and the difference that followed each."""
    w, (columns, back) = differenced(values, differences), np.array(lags).T
    times = np.arange(differences.lost + back.max(), w.shape[1])
    X, y = w[columns, times[:, None] - back], w[0, times]
    # A constant would be summed into a drift that nothing damps.
    return X, y - y.mean() if differences.twice or not differences.damping else y


def possible_lags(values: np.ndarray, differences: Differences, period: int) -> tuple[Lag, ...]:
    rows = values.shape[1] - differences.lost
    short = range(1, min(MOST_SHORT_LAGS, max(rows // (2 * _ROWS_A_LAG), 1)) + 1)
    seasonal = (lag for lag in (period, period + 1, 2 * period) if _ROWS_A_LAG * lag <= rows)
    others = [(column, lag) for column in range(1, len(values)) for lag in short[:INPUT_LAGS]]
    return *((0, lag) for lag in sorted({*short, *seasonal})), *others


@dataclass(frozen=True, eq=False)
class Linear:
    constant: float
    weights: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return self.constant + X @ self.weights


def linear(values: np.ndarray, differences: Differences, period: int) -> Autoregression:
    """Least squares on the lags that forward selection takes."""
    lags = possible_lags(values, differences, period)
    chosen = selected(*design(values, differences, lags))
    lags = tuple(lags[at] for at in chosen or [0])
    X, y = design(values, differences, lags)
    weights, spans = np.zeros(1), np.ptp(X, axis=0)
    if chosen:
        weights = np.linalg.lstsq((X - X.mean(axis=0)) / spans, y)[0] / spans
    predict = Linear(float(y.mean() - X.mean(axis=0) @ weights), weights)
    return Autoregression(differences, lags, predict, _bounds(y))


def searched(
    values: np.ndarray,
    differences: Differences,
    period: int,
    names: Sequence[str],
    search: Callable[[Dataset], Model],
) -> tuple[Autoregression, Model, np.ndarray]:
    """The search's model and its rows. It is offered the latest lags, a season's, and any other
    that has a linear effect. `names` are those of the differenced columns."""
    lags = possible_lags(values, differences, period)
    useful = {lags[at] for at in selected(*design(values, differences, lags))}
    useful |= {(0, 1), (0, 2), (0, 3), (0, period), *((at, 1) for at in range(len(values)))}
    lags = tuple(lag for lag in lags if lag in useful)
    X, y = design(values, differences, lags)
    inputs = [f"{names[column]}[t−{back}]" for column, back in lags]
    model = search(Dataset.from_arrays(X, y, names=inputs, target=f"{names[0]}[t]"))
    return Autoregression(differences, lags, model.predict, _bounds(y)), model, X


def selected(X: np.ndarray, y: np.ndarray) -> list[int]:
    """The columns that each lower N·ln MSE by more than ln N, or than chance among so many."""
    rests = np.column_stack((X, y))
    rests = (rests - rests.mean(axis=0)) / (np.abs(rests).max(axis=0) + 1e-300)
    charge = np.log(max(len(y), X.shape[1] ** 2))
    chosen: list[int] = []
    floor = 1e-20 * len(y)  # rounding error
    while len(chosen) < min(_MOST_CHOSEN, len(y) // _ROWS_A_LAG):
        squares = np.sum(rests**2, axis=0)
        gains = (rests[:, -1] @ rests[:, :-1]) ** 2 / (squares[:-1] + floor)
        best = int(gains.argmax())
        if squares[-1] < floor or gains[best] <= -np.expm1(-charge / len(y)) * squares[-1]:
            break
        chosen.append(best)
        rests -= np.outer(rests[:, best], rests[:, best] @ rests / squares[best])
    return sorted(chosen)


def _bounds(y: np.ndarray) -> np.ndarray:
    return widened(np.array([y.min(), y.max()]))


def _expected(w: np.ndarray, origins: np.ndarray, steps: int) -> np.ndarray:
    """Another column's future: a return to its mean, at the rate of its autocorrelation."""
    past = w[: origins.min()][~np.isnan(w[: origins.min()])]
    centred = (past - past.mean()) / (np.ptp(past) or 1)
    rho = centred[1:] @ centred[:-1] / (centred @ centred or 1)
    return past.mean() + np.outer(w[origins - 1] - past.mean(), rho ** np.arange(1, steps + 1))
