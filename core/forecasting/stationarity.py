"""Whether a series keeps returning to one level."""

import numpy as np

_CRITICAL = -3.43  # Dickey and Fuller's 1% point, with a constant


def is_stationary(y: np.ndarray) -> bool:
    depth = min(4, len(y) // 10)
    changes = np.lib.stride_tricks.sliding_window_view(np.diff(y), depth + 1)
    return returns_to_mean(changes[:, -1], y[depth:-1], changes[:, :-1])


def returns_to_mean(change: np.ndarray, last: np.ndarray, others: np.ndarray) -> bool:
    """The augmented Dickey–Fuller test: whether `change` falls as the `last` value rises."""
    spare = len(change) - others.shape[1] - 2
    if spare < 1:
        return False
    known, both = _standardised(others), _standardised(np.column_stack((last, change)))
    x, y = (both - known @ np.linalg.lstsq(known, both)[0]).T
    if min(x @ x, y @ y) < 1e-18:
        return False
    r = x @ y / np.sqrt((x @ x) * (y @ y))
    return bool(r * spare**0.5 < _CRITICAL * max(1 - r**2, 0) ** 0.5)


def _standardised(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / (np.abs(X).max(axis=0) + 1e-300)
