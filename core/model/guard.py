"""The guard: stacked polynomials explode beyond their data, so each step is clipped to bounds."""

from collections.abc import Sequence

import numpy as np

from core.data.reading.cells import numbered

MARGIN = 0.1  # of the training range, added on either side
FAR = 0.5  # of an input's range: further beyond its data, a clipped network's value means nothing

LAW_NOTE = "The formula is taken as a law, and is not clipped beyond the training data."
GUARD_NOTE = (
    "The guard is on: every input and node is clipped to its training range, widened by a tenth."
)
NO_GUARD_NOTE = "The guard is off: outside the training data the result can grow without bound."


def widened(ranges: np.ndarray) -> np.ndarray:
    """The bounds for each (lowest, highest) training value."""
    return ranges + MARGIN * np.diff(ranges) * [-1, 1]


def narrowed(bounds: np.ndarray) -> np.ndarray:
    """The inverse of `widened`."""
    return bounds + MARGIN / (1 + 2 * MARGIN) * np.diff(bounds) * [1, -1]


def bounds_of(values: np.ndarray) -> np.ndarray:
    """The bounds for `values`, which are steps × training rows."""
    return widened(np.column_stack((values.min(axis=1), values.max(axis=1))))


def guard_notice(rows: Sequence[int]) -> str:
    return f"The guard clipped values beyond the training range in {numbered(rows)}."
