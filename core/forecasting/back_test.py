"""Rolling-origin back-tests, and what is chosen and measured by them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from core.forecasting.autoregression import linear
from core.forecasting.differences import Differences
from core.forecasting.stationarity import is_stationary

MOST_ORIGINS = 24
_FEWEST_TESTED = 20  # values, if the series has twice as many
_DAMPING = 0.9  # a quarter of a season
# Factors on a choice's error. Back-tests flatter a trend that has yet to end.
_UNDAMPED, _NEEDLESS = 2.0, 1.1
_OUTCLASSED = 1.6  # times the least error: such a method is left out of the average
_GROWTH = (0.05, 1.0)  # the power of the horizon with which an interval widens


class BackTest:
    """Forecasts of `steps` values from each of `origins`, which count the values known by then.

    Paths have a row for each origin. Values that were `filled` in are not scored.
    """

    def __init__(self, y: np.ndarray, filled: np.ndarray, period: int, steps: int) -> None:
        count = len(y)
        first = max(count - max(3 * steps, _FEWEST_TESTED, count // 5), count // 2, period + 4)
        possible = first + np.flatnonzero(~filled[first:])
        places = np.linspace(0, len(possible) - 1, min(MOST_ORIGINS, len(possible)))
        self.origins, self.steps = possible[places.round().astype(int)], steps
        padded = np.append(np.where(filled, np.nan, y), np.full(steps, np.nan))
        self._actual = padded[self.origins[:, None] + np.arange(steps)]
        self._y, self._period = y, period
        self._rounding = 1e-9 * (np.abs(y).max() or 1)

    def error(self, paths: np.ndarray) -> float:
        """The mean absolute one."""
        return float(np.nanmean(np.abs(paths - self._actual)))

    def score(self, paths: np.ndarray) -> float:
        """The geometric mean of that and the first step's, which owes less to luck."""
        first = np.abs(paths[:, 0] - self._actual[:, 0]).mean()
        return float(max(self.error(paths) ** 0.5 * first**0.5, self._rounding))

    def differences(self) -> tuple[Differences, Differences]:
        """The best for the network, and the best plain ones for linear autoregression."""
        y, period = self._y, self._period
        damping = _DAMPING ** (4 / max(period, 4))
        network: dict[Differences, float] = {}
        plain: dict[Differences, float] = {}
        for log in (False, True) if y.min() > 0 else (False,):
            level = Differences(log)
            stationary = is_stationary(level.scaled(y))
            single = Differences(log, lag=period) if period > 1 else Differences(log, first=True)
            options = [single.tuned(y), *[level] * stationary]
            plain |= self._linear_scores(options)
            if stationary:
                network |= {each: plain[each] / _NEEDLESS for each in options if not each.first}
            for lag in sorted({0, 1, period}):
                tuned = Differences(log, True, lag).tuned(y)
                for share in (damping, 1.0) if lag else (0.0,):
                    option = replace(tuned, damping=share)
                    still = np.zeros((len(self.origins), self.steps))
                    paths = option.unscaled(option.invert(y, self.origins, still))
                    network[option] = self.score(paths) * (_UNDAMPED if share == 1 else 1)
        return min(network, key=network.__getitem__), min(plain, key=plain.__getitem__)

    def weights(self, paths: Mapping[str, np.ndarray]) -> dict[str, float]:
        """Bates and Granger's, 1/error², among the methods that come near the best."""
        scores = {name: self.score(each) for name, each in paths.items()}
        least = min(scores.values())
        winner = min(paths, key=lambda name: self.error(paths[name]))
        near = {
            name: (least / score) ** 2
            for name, score in scores.items()
            if score <= _OUTCLASSED * least or name == winner
        }
        return {name: weight / sum(near.values()) for name, weight in near.items()}

    def margins(self, paths: np.ndarray, scale: Differences, level: float) -> np.ndarray:
        """Half the interval at each step, on the `scale`: a·stepᵇ fitted to the errors' root mean
        square, times Student's t. Overlapping forecasts share their errors, and count for less."""
        errors = scale.scaled(paths) - scale.scaled(self._actual)
        counts, steps = np.sum(~np.isnan(errors), axis=0), np.arange(1.0, self.steps + 1)
        if not (unit := np.nanmax(np.abs(errors))):
            return np.zeros(self.steps)
        seen = counts > 0
        squares = np.nansum((errors / unit) ** 2, axis=0)[seen] / counts[seen] + 1e-12
        power = 0.5
        if seen.sum() > 1:
            slope = np.polyfit(np.log(steps[seen]), np.log(squares), 1, w=counts[seen] ** 0.5)[0]
            power = float(np.clip(slope / 2, *_GROWTH))
        size = np.average(squares / steps[seen] ** (2 * power), weights=counts[seen]) ** 0.5
        tested = len(self._y) - self.origins[0]
        independent = np.clip(tested / steps ** min(2 * power, 1), 1, len(self.origins))
        return unit * size * steps**power * stdtrit(independent + 2, (1 + level) / 2)

    def _linear_scores(self, options: Iterable[Differences]) -> dict[Differences, float]:
        values = self._y[None]
        models = (linear(values, option, self._period) for option in options)
        return {m.differences: self.score(m.run(values, self.origins, self.steps)) for m in models}
