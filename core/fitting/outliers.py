"""Rows that look like typing errors: a few, far off a surface that all the others lie close to."""

from collections.abc import Callable

import numpy as np

from core.data.dataset import Dataset
from core.fitting.rows import spaced, stratified

FEWEST_ROWS = 10  # for training
MOST_OUTLIERS, _ROWS_AN_OUTLIER = 5, 10
GAP = 6.0  # An outlier's error is at least so many times that of every other row.
_TAIL = 1.5  # The gap grows with this power of the others' largest error over their median.
_NOTICEABLE = 0.5  # standard deviations of the others' targets
_CLOSE, _WIDE_GAP = 0.25, 25.0  # the gap, if the others' errors pass this share of their range
_DECIMAL_SHIFTS = 10.0 ** np.array([-3, -2, -1, 1, 2, 3])
_MARGIN = 0.25  # of an input's range: further out, the others cannot say what is right
_FENCE = 3.0  # interquartile ranges beyond a quartile
_LEVELS = 10
_SAMPLE, _MOST_TERMS, _ROWS_A_TERM = 1_500, 120, 3
_BLOCK = 8_192

Surface = Callable[[np.ndarray], np.ndarray]


def outliers(data: Dataset) -> np.ndarray:
    """Their row numbers. The test rows have no say about the others."""
    if len(data.train) < FEWEST_ROWS or 2 * data.n_inputs > len(data.train):
        return data.train[:0]
    sample = stratified(data.X, data.train, _SAMPLE)
    X, y = data.X[sample], data.y[sample]
    seen, found = np.sort(np.concatenate((data.train, data.validation))), set[int]()
    for degree in _degrees(*X.shape):
        surface = _trimmed_surface(X, y, degree)
        errors = np.abs(surface(data.X) - data.y)
        found |= {*_beyond_gap(data, seen, errors, surface)}
        found |= {
            *np.intersect1d(_beyond_gap(data, np.arange(len(errors)), errors, surface), data.test)
        }
    return np.array(sorted(found), np.int64)


def _degrees(rows: int, inputs: int) -> list[int]:
    most = min(_MOST_TERMS, rows // _ROWS_A_TERM)
    return [1, 2] if inputs * (inputs + 3) // 2 <= most else [1] if inputs <= _MOST_TERMS else []


def _most(rows: int) -> int:
    return min(MOST_OUTLIERS, rows // _ROWS_AN_OUTLIER)


def _trimmed_surface(X: np.ndarray, y: np.ndarray, degree: int) -> Surface:
    """Least squares, after the row of the largest studentised residual is dropped a few times."""
    centre, spread = np.median(X, axis=0), np.ptp(X, axis=0)
    spread[spread == 0] = 1
    first, second = np.triu_indices(X.shape[1] if degree == 2 else 0)

    def terms(rows: np.ndarray) -> np.ndarray:
        z = (rows - centre) / spread
        return np.column_stack((np.ones(len(z)), z, z[:, first] * z[:, second]))

    design = terms(X)
    for dropped in range(_most(len(y)), -1, -1):
        gram = design.T @ design
        inverse = np.linalg.inv(gram + np.diag(1e-12 * np.diag(gram) + 1e-30))
        weights = inverse @ (design.T @ y)
        if dropped:
            leverage = np.einsum("ij,ij->i", design @ inverse, design)
            worst = np.argmax(np.abs(y - design @ weights) / np.maximum(1 - leverage, 1e-9) ** 0.5)
            design, y = np.delete(design, worst, axis=0), np.delete(y, worst)
    return lambda rows: np.concatenate(
        [terms(block) @ weights for block in np.array_split(rows, 1 + len(rows) // _BLOCK)]
    )


def _beyond_gap(data: Dataset, rows: np.ndarray, errors: np.ndarray, surface: Surface) -> list[int]:
    """Those of `rows` whose errors lie beyond a gap that a heavy tail would not leave."""
    most = _most(len(rows))
    worst = rows[np.argpartition(-errors[rows], range(most + 1))[: most + 1]]
    for count in range(most, 0, -1):
        least, usual = errors[worst[count - 1]], errors[worst[count]]
        if not least > GAP * usual:
            continue
        others = np.setdiff1d(rows, worst[:count])
        y = data.y[spaced(others, _SAMPLE)]
        if not (span := np.ptp(y)) or least < _NOTICEABLE * span * np.std(y / span):
            continue
        usual = max(usual, 1e-6 * span)
        tail = usual / max(np.median(errors[others]), 1e-6 * span)
        gap = max(tail**_TAIL, GAP if usual < _CLOSE * span else _WIDE_GAP)
        if least > gap * usual:
            X, suspects = data.X[others], worst[:count]
            return [
                int(row)
                for row in suspects
                if not _is_beside_a_suspect(data.X[suspects], data.X[row], X)
                and _is_error(data.X[row], data.y[row], X, surface, 2 * usual)
            ]
    return []


def _is_error(x: np.ndarray, y: float, others: np.ndarray, surface: Surface, usual: float) -> bool:
    """A real effect may begin beyond the other rows, so there only a decimal shift counts."""
    low, high = others.min(axis=0), others.max(axis=0)
    beyond, margin = np.maximum(low - x, x - high), _MARGIN * (high - low)
    if not (far := beyond > margin).any():
        shifted = np.abs(y * _DECIMAL_SHIFTS - surface(x[None])).min() <= usual
        return bool(shifted or beyond.max() <= 0) and _has_similar_rows(x, others)
    if far.sum() > 1 or (_in_tail(low, others) | _in_tail(high, others))[far].any():
        return False
    corrected = np.where(far, x * _DECIMAL_SHIFTS[:, None], x)
    within = (np.maximum(low - corrected, corrected - high) <= margin).all(axis=1)
    return bool(np.any(within & (np.abs(surface(corrected) - y) <= usual)))


def _has_similar_rows(x: np.ndarray, others: np.ndarray) -> bool:
    """Whether other rows lie about it, and have each of its levels and each pair of them."""
    low, high = others.min(axis=0), others.max(axis=0)
    few = min(_LEVELS, len(others) // 4)
    discrete = np.array([len(np.unique(column[:_SAMPLE])) <= few for column in others.T])
    if np.any(_in_tail(x, others) & ~discrete):
        return False
    alike = (others[:, discrete] == x[discrete]).astype(np.float32)
    # Two numbers that are each on a grid need not have met before; two levels must have.
    two_valued = ((others == low) | (others == high))[:, discrete].all(axis=0)
    pairs = alike[:, two_valued].T @ alike[:, two_valued]
    return bool(alike.any(axis=0).all() and pairs.all())


def _in_tail(x: np.ndarray, others: np.ndarray) -> np.ndarray:
    """By input: whether it lies beyond Tukey's outer fences."""
    lower, upper = np.quantile(others, [0.25, 0.75], axis=0)
    return np.maximum(lower - x, x - upper) > _FENCE * (upper - lower)


def _is_beside_a_suspect(suspects: np.ndarray, x: np.ndarray, others: np.ndarray) -> bool:
    """Whether its nearest row is a suspect too, which speaks for a real effect there."""
    spread = np.ptp(np.vstack((others, suspects)), axis=0) + 1e-300
    near, far = (
        np.sort(np.linalg.norm((rows - x) / spread, axis=1)) for rows in (suspects, others)
    )
    return len(near) > 1 and bool(near[1] < far[0])
