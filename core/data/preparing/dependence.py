"""Whether neighbouring rows depend on each other, so that a random split would flatter."""

from collections.abc import Sequence

import numpy as np

from core.data.preparing.evidence import autocorrelation, quadratic_terms, residuals
from core.data.preparing.order import direction_of

_FEWEST_ROWS = 20
_WEAK, _STRONG = 0.3, 0.8  # autocorrelations
_DEGREE = 8  # of the curve that stands for any smooth law of a sorted input


def neighbours_depend(inputs: Sequence[np.ndarray], y: np.ndarray, dated: bool) -> bool:
    """Judge the rows in the order given, which is that of their dates if they are `dated`.

    A table that is sorted by its target or an input, or is a designed grid, also has neighbours
    that are alike. But its inputs explain that, or none of them drifts as a series does.
    """
    if len(y) < _FEWEST_ROWS:
        return False
    chance = max(_WEAK, 3 / len(y) ** 0.5)
    X = np.column_stack([np.zeros(len(y)), *inputs])
    swept = any(direction_of(x) and np.fmin.reduce(x) < np.fmax.reduce(x) for x in inputs)
    # Polynomials of the row's place suit even and logarithmic sweeps alike.
    degree = min(_DEGREE, len(y) // 15) if swept else 0
    trend = np.polynomial.chebyshev.chebvander(np.linspace(-1, 1, len(y)), degree)
    terms = quadratic_terms(X, y)[:, : max(4, len(y) // 10)]  # More would fit any drift.
    left = residuals(np.hstack([terms, trend]), y)
    unexplained = autocorrelation(left) > chance and left.std() > 1e-3
    persistent = autocorrelation(y) > chance
    # A short random walk shows less autocorrelation, and less still without its trend.
    strong = np.clip(1 - 5 * (3 + degree) / len(y), 0.5, _STRONG)
    drifts = any(_wanders(x) and autocorrelation(residuals(trend, x)) > strong for x in inputs)
    if dated:
        return unexplained or (persistent and (drifts or not swept))
    return unexplained and persistent and drifts and _wanders(y)


def _wanders(values: np.ndarray) -> bool:
    """Whether it goes up and down, unlike a setting that is held, or swept again and again."""
    steps = np.diff(values)
    up, down = np.sum(steps > 0), np.sum(steps < 0)
    return bool(2 * (up + down) > len(steps) and 3 * min(up, down) > max(up, down))
