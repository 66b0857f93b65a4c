"""The autocorrelation ρ(s) of fitness along an operator's walks, and its correlation length."""

from dataclasses import dataclass

import numpy as np

from core.analysis.landscape.walks import BOTH, walk_fitness
from core.evolve.generation import Generation
from core.evolve.settings import Settings

RESAMPLES = 400
FLAT = 1e-12  # A relative spread of fitness below this is rounding.


@dataclass(frozen=True, eq=False)
class Autocorrelation:
    """ρ(s) for s = 0, 1, …, with a 95% band. NaN where nothing moved or fitness is flat."""

    rho: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @property
    def length(self) -> float:
        return length_of(self.rho[1])

    @property
    def length_band(self) -> tuple[float, float]:
        low, high = self.low[1], self.high[1]
        shortest, longest = sorted((length_of(low), length_of(high)))
        return 0.0 if low < 0 < high else shortest, longest


def length_of(rho: float) -> float:
    """The correlation length −1/ln|ρ(1)|: the steps over which an AR(1) series' ρ falls to 1/e."""
    if abs(rho) >= 1:
        return float("inf")
    return float(-1 / np.log(abs(rho))) if rho else 0.0


def autocorrelation(series: np.ndarray, lags: int, seed: int = 0) -> Autocorrelation:
    """Pool the pairs s steps apart in `series` [walk, step]; resample whole walks for the band.

    Walks from a selected population get worse on average. That drift is not correlation, so each
    step's mean over the walks is taken out. Steps that are NaN or infinite are left out.
    """
    known = np.isfinite(series)
    values = np.where(known, series, 0.0)
    centred = (values - values.sum(0) / np.maximum(known.sum(0), 1)) * known
    if np.abs(centred).max() <= FLAT * np.abs(values).max():
        centred[:] = 0

    walks, length = series.shape
    sums = np.empty((3, walks, lags + 1))
    for lag in range(lags + 1):
        both = known[:, : length - lag] & known[:, lag:]
        early, late = centred[:, : length - lag] * both, centred[:, lag:] * both
        sums[:, :, lag] = (early * late).sum(1), (early**2).sum(1), (late**2).sum(1)

    rho = _correlation(sums.sum(1))
    draws = np.random.default_rng(seed).multinomial(walks, np.full(walks, 1 / walks), RESAMPLES)
    resampled = _correlation(draws @ sums)
    low, high = np.quantile(np.where(np.isnan(resampled), rho, resampled), [0.025, 0.975], axis=0)
    return Autocorrelation(rho, low, high)


def _correlation(sums: np.ndarray) -> np.ndarray:
    products, early, late = sums
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.clip(products / np.sqrt(early * late), -1, 1)


def correlation_length(generation: Generation, settings: Settings, seed: int) -> float:
    """In attempts, for walks that mutate at μ or cross at κ with equal chances, as a run does.

    It costs under 3,000 evaluations. Infinite if no tree moves; NaN if all have one fitness.
    """
    series = walk_fitness(generation, settings, seed, BOTH, walks=180, steps=12)
    return autocorrelation(series, lags=1).length
