"""The sphere bound: the best expected progress of any (1+1)-ES with isotropic Gaussian steps."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import as_numbers
from core.support.fields import Spec

_DIMENSION = Spec(1, "r", "", low=1, high=10_000)


def sphere_rate(r: int) -> float:
    """rate(r) = max over σ of E[max(0, −ln‖e₁ + σz‖)], z standard normal in r dimensions."""
    return _best_rate(_DIMENSION.check("r", r))


def sphere_bound(r: int, evaluations: ArrayLike, distance: float = 1.0) -> np.ndarray:
    """d₀·exp(−t·rate(r)): the geometric mean of the distance over runs cannot lie below it."""
    start = as_numbers(distance, "distance")
    return start * np.exp(-as_numbers(evaluations, "evaluations") * sphere_rate(r))


@lru_cache(maxsize=1024)
def _best_rate(r: int) -> float:
    from scipy import integrate, optimize, special

    def loss(step: float) -> float:
        # E[max(0, gain)] = ∫ P(gain > t) dt, and ‖e₁ + σz‖²/σ² is noncentral χ². With σ = step/r
        # and t = u/r the integrand has much the same shape in every dimension.
        centre = (r / step) ** 2
        return -integrate.quad(
            lambda u: special.chndtr(centre * np.exp(-2 * u / r), r, centre), 0, 30
        )[0]

    return float(-optimize.minimize_scalar(loss, bounds=(0.5, 3), method="bounded").fun / r)
