"""Inputs that are the target in disguise, such as the same quantity in another unit."""

from collections.abc import Sequence

import numpy as np

from core.data.dataset import Dataset, evenly_spaced
from core.data.reading.cells import quoted

_FEWEST_ROWS, _MOST_ROWS, _FEWEST_VALUES = 15, 400, 8
_ALIKE = 0.9995  # as a correlation: of the values, or of their ranks


def disguise_notes(data: Dataset, columns: Sequence[int]) -> list[str]:
    """A note on each of `columns` that alone gives the target, in the training rows.

    That is no surprise in an only input, nor in a setting that was swept in even steps.
    """
    rows = data.train[evenly_spaced(len(data.train), _MOST_ROWS)]
    y = data.y[rows]
    if data.n_inputs < 2 or len(rows) < _FEWEST_ROWS or len(np.unique(y)) < 2:
        return []
    ranks = _ranks(y) if len(np.unique(y)) >= _FEWEST_VALUES else None
    notes = []
    for column in columns:
        x = data.X[rows, column]
        alike = _correlation(x, y) > _ALIKE or (
            ranks is not None and _correlation(_ranks(x), ranks) > _ALIKE
        )
        if alike and not (_is_swept(data.X[:, column]) and not _is_swept(data.y)):
            notes.append(
                f"Input {quoted(data.names[column])} alone gives {quoted(data.target)} almost "
                "exactly. If it is the target in disguise, or is known only afterwards, leave it "
                "out: the scores would mean nothing."
            )
    return notes


def _ranks(values: np.ndarray) -> np.ndarray:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[places]


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    """Without its sign."""
    if not (np.ptp(a) and np.ptp(b)):
        return 0.0
    return float(abs(np.corrcoef(a / np.ptp(a), b / np.ptp(b))[0, 1]))


def _is_swept(values: np.ndarray) -> bool:
    steps = np.diff(np.unique(values))
    return bool(np.ptp(steps) <= 1e-3 * steps.max())
