"""The basis functions g₁ … g_m, in one or several inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations_with_replacement, count, islice

import numpy as np

BASES = {
    "monomial": "Monomials",
    "chebyshev": "Chebyshev",
    "fourier": "Fourier",
    "gaussian": "Gaussians",
}
SEQUENCES = {"sobol": "Sobol", "halton": "Halton"}


def low_discrepancy(sequence: str, points: int, inputs: int) -> np.ndarray:
    """Points in the unit cube. The scrambling is fixed, so every call gives the same ones."""
    from scipy.stats import qmc

    if sequence == "halton":
        return qmc.Halton(inputs, rng=0).random(points)
    return qmc.Sobol(inputs, rng=0).random_base2((points - 1).bit_length())[:points]


@dataclass(frozen=True, eq=False)
class Basis:
    """m functions on the box from `low` to `high`. Calling it on points gives the matrix G."""

    kind: str
    m: int
    low: np.ndarray
    high: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        if self.kind == "linear":
            return x
        if self.kind == "monomial":
            return _products(x, self.m, np.polynomial.polynomial.polyvander)
        span = np.where(self.high > self.low, self.high - self.low, 1.0)
        centred = (2 * x - self.low - self.high) / span  # the box becomes [−1, 1]
        if self.kind == "gaussian":
            return _gaussians(centred, self.m)
        chebyshev = np.polynomial.chebyshev.chebvander
        return _products(centred, self.m, chebyshev if self.kind == "chebyshev" else _waves)


def _products(x: np.ndarray, m: int, family: Callable[[np.ndarray, int], np.ndarray]) -> np.ndarray:
    """Products of one-input functions by rising total order: 1, x₁, x₂, x₁², x₁x₂, x₂², …"""
    orders, matrix = _orders(x.shape[1], m), np.ones((len(x), m))
    for i in np.flatnonzero(orders.any(axis=0)):
        matrix *= family(x[:, i], int(orders.max()))[:, orders[:, i]]
    return matrix


@lru_cache(maxsize=8)
def _orders(inputs: int, m: int) -> np.ndarray:
    """Each term's order in each input."""
    each = range(inputs)
    terms = chain.from_iterable(combinations_with_replacement(each, order) for order in count())
    return np.array([[term.count(i) for i in each] for term in islice(terms, m)])


def _waves(x: np.ndarray, highest: int) -> np.ndarray:
    """1, cos θ, sin θ, cos 2θ, … The period is a little over the box, or its ends would be one."""
    orders = np.arange(highest + 1)
    angles = np.outer(np.pi * (x + 1) * highest / (highest + 1), (orders + 1) // 2)
    return np.where((orders % 2 == 1) | (orders == 0), np.cos(angles), np.sin(angles))


def _gaussians(x: np.ndarray, m: int) -> np.ndarray:
    """Bells spread evenly over the box, about as wide as the gap between neighbours."""
    inputs = x.shape[1]
    if inputs == 1:
        centres = np.linspace(-1, 1, m)[:, None]
    else:
        centres = 2 * low_discrepancy("halton", m, inputs) - 1
    squares = (x**2).sum(axis=1)[:, None] - 2 * x @ centres.T + (centres**2).sum(axis=1)
    width = 2 * np.sqrt(inputs) / m ** (1 / inputs)
    return np.exp(-squares / (2 * width**2))
