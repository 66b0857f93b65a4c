"""Quick regressions that settle how a table is prepared, before any search."""

from itertools import combinations_with_replacement

import numpy as np

MOST_ROWS = 2_000  # that are looked at
_MOST_INPUTS, _CURVED = 30, 6
_CHANCE = 0.001
_WIDER = 3  # times the variance


def matters(x: np.ndarray, others: np.ndarray, y: np.ndarray) -> bool:
    """Whether `x` tells something of `y` beyond the columns `others`.

    Partial F tests of x alone, and of x with its powers and its products with the others.
    """
    from scipy.special import fdtrc

    x, others = _standard(x[:, None]), _strongest(others, y)
    base = quadratic_terms(others, y)
    before, rank = _squares(base, y)
    for extra in (x, np.hstack([x, x**2, x**3, x * others[:, :_CURVED]])):
        after, larger = _squares(np.hstack([base, extra]), y)
        added, left = larger - rank, len(y) - larger
        gain = before - after
        if added > 0 and left > 0 and gain > 1e-12 * len(y):
            ratio = gain / added / max(after / left, 1e-30)
            if fdtrc(added, left, ratio) < _CHANCE:
                return True
    return False


def scatters(among: np.ndarray, X: np.ndarray, y: np.ndarray) -> bool:
    """Whether `X` predicts `y` clearly worse in the rows `among` than in the others (F test)."""
    from scipy.special import fdtrc

    terms = quadratic_terms(X, y)
    left = _standard(y) - terms @ np.linalg.lstsq(terms[~among], _standard(y)[~among], 1e-10)[0]
    few, spare = among.sum() - 1, np.sum(~among) - np.linalg.matrix_rank(terms[~among], rtol=1e-10)
    if min(few, spare) < 1:
        return False
    ratio = left[among].var(ddof=1) / max(np.sum(left[~among] ** 2) / spare, 1e-12)
    return bool(ratio > _WIDER and fdtrc(few, spare, ratio) < _CHANCE)


def quadratic_terms(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A constant, the columns closest to `y` and their products: at most a term to three rows."""
    Z = _strongest(X, y)
    pairs = combinations_with_replacement(Z.T[:_CURVED], 2)
    terms = [np.ones(len(y)), *Z.T, *(a * b for a, b in pairs)]
    return np.column_stack(terms[: max(2, len(y) // 3)])


def residuals(terms: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What least squares leaves of the standardised `y`."""
    y = _standard(y)
    return y - terms @ np.linalg.lstsq(terms, y, rcond=1e-10)[0]


def autocorrelation(values: np.ndarray) -> float:
    """Between each value and the next."""
    z = _standard(values)
    return float(z[1:] @ z[:-1] / len(z))


def _squares(terms: np.ndarray, y: np.ndarray) -> tuple[float, int]:
    """The residual sum of squares and the rank."""
    rank = np.linalg.matrix_rank(terms, rtol=1e-10)
    return float(np.sum(residuals(terms, y) ** 2)), int(rank)


def _strongest(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    Z = _standard(X)
    order = np.argsort(-np.abs(_standard(y) @ Z), kind="stable")
    return Z[:, order[np.abs(Z).sum(axis=0)[order] > 0][:_MOST_INPUTS]]


def _standard(values: np.ndarray) -> np.ndarray:
    """Mean 0 and deviation 1 in each column, with 0 for a gap or a constant."""
    known = np.isfinite(values)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    unit = np.where(known, (values - low) / np.where(high > low, high - low, 1), 0)
    centred = np.where(known, unit - unit.sum(axis=0) / np.maximum(known.sum(axis=0), 1), 0)
    deviation = centred.std(axis=0)
    return centred / np.where(deviation > 0, deviation, 1)
