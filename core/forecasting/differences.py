"""From a series with trend, season and growing variance to one without, and back.

A difference is taken from the last value or, where that is mostly noise, from an exponentially
weighted mean of the earlier ones. With both differences this is the filter of Box and Jenkins'
airline model, (1 − B)(1 − Bˢ)/((1 − θB)(1 − ΘBˢ)). No value depends on a later one.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.signal import lfilter

_LEVEL_DECAYS = (0.0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9)
_SEASON_DECAYS = (0.3, 0.5, 0.65, 0.8, 0.9, 1.0)
_DRIFT_DECAYS = (0.8, 0.9, 0.95, 1.0)


@dataclass(frozen=True)
class Differences:
    """In order: the logarithm, the `first` difference, and the difference at `lag`, if not 0.

    At lag 1 that removes a drift. A decay is the weight of an older value relative to the next.
    Each step ahead keeps the share `damping` of the drift.
    """

    log: bool = False
    first: bool = False
    lag: int = 0
    damping: float = 1.0
    level_decay: float = 0.0
    lag_decay: float = 0.0

    @property
    def lost(self) -> int:
        """How many of the first values have no difference."""
        return self.first + self.lag

    @property
    def twice(self) -> bool:
        return self.first and self.lag > 0

    def scaled(self, y: np.ndarray) -> np.ndarray:
        return np.log(y) if self.log else y

    def unscaled(self, u: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(u, 700)) if self.log else u

    def apply(self, y: np.ndarray) -> np.ndarray:
        """As long as `y`, with NaN for the `lost` values."""
        return np.append(np.full(self.lost, np.nan), self._stages(y)[-1])

    def tuned(self, y: np.ndarray) -> "Differences":
        """With the decays that leave the least squares. The first seasons count for less."""
        seasons = 1 + np.arange(len(y) - self.lost) // (self.lag or 1)
        weights, unit = seasons / (seasons + 1), np.ptp(self.scaled(y)) or 1
        lag_decays = _SEASON_DECAYS if self.lag > 1 else _DRIFT_DECAYS if self.lag else (0.0,)
        decays = product(_LEVEL_DECAYS if self.first else (0.0,), lag_decays)
        options = (replace(self, level_decay=level, lag_decay=lag) for level, lag in decays)
        return min(options, key=lambda option: weights @ (option._stages(y)[-1] / unit) ** 2)

    def invert(self, y: np.ndarray, origins: np.ndarray, future: np.ndarray) -> np.ndarray:
        """How `y[:origin]` goes on, if its differences go on as `future`: origins × steps."""
        u, means, w = self._stages(y)
        known, steps = origins - self.lost, future.shape[1]
        if self.first:
            kept = 1 - _gain(self.level_decay, known[:, None] + 1 + np.arange(steps))
            future = future - kept * np.column_stack((w[known - 1], future[:, :-1]))
        if self.lag:
            season = means[known[:, None] + np.arange(self.lag)]
            drift, rests, future = season.mean(axis=1), future, np.empty_like(future)
            for step in range(steps):
                future[:, step] = season[:, step % self.lag] + rests[:, step]
                gain = _gain(self.lag_decay, (known + step) // self.lag + 2)
                season[:, step % self.lag] += gain * rests[:, step]
            future -= np.outer(drift, 1 - self.damping ** np.arange(1, steps + 1))
        if self.first:
            future = u[origins - 1, None] + future.cumsum(axis=1)
        return future

    def lines(self, target: str, name: str) -> list[str]:
        """The definition of the series `name`."""
        now = f"{'log ' * self.log}{target}"
        stages = []
        if self.first:
            stages.append("{0}[t] − {0}[t−1]")
        if self.lag:
            earlier = f"{{0}}[t−{self.lag}]"
            if self.lag_decay:
                weights = f"weights 1, {self.lag_decay:g}, {self.lag_decay**2:.4g}, …"
                earlier = f"mean({earlier}, {{0}}[t−{2 * self.lag}], …; {weights})"
            stages.append(f"{{0}}[t] − {earlier}")
        lines = []
        for left, stage in zip([f"{name}′", name][-len(stages) :], stages, strict=False):
            lines.append(f"{left}[t] = {stage.format(now)}")
            now = left
        if self.level_decay:
            lines[-1] += f" + {self.level_decay:g}·{name}[t−1]"
        return lines or [f"{name}[t] = {now}[t]"] * self.log

    def _stages(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The scaled series, the means that the difference at `lag` is taken from, the result."""
        u = self.scaled(y)
        w = means = np.diff(u) if self.first else u
        if self.lag:
            means = _running_means(w, self.lag, self.lag_decay)
            w = w[self.lag :] - means[: -self.lag]
        if self.level_decay:
            levels = np.append(0, w.cumsum())
            w = levels[1:] - _running_means(levels, 1, self.level_decay)[:-1]
        return u, means, w


def _running_means(x: np.ndarray, lag: int, decay: float) -> np.ndarray:
    """Of x[t], x[t − lag], … with the weights 1, decay, …"""
    seasons = np.resize(x, (-(-len(x) // lag), lag))
    gains = _gain(decay, np.arange(1, len(seasons) + 1))
    return (lfilter([1], [1, -decay], seasons, axis=0) * gains[:, None]).ravel()[: len(x)]


def _gain(decay: float, count: np.ndarray) -> np.ndarray:
    """The newest value's share in a running mean of `count` values."""
    return 1 / count if decay == 1 else (1 - decay) / (1 - decay**count)
