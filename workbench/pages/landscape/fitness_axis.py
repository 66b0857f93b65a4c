"""Fitness on a logarithmic axis, where a few ruinous trees leave room for the rest."""

import numpy as np

from core.analysis.progress import as_error
from core.settings import FITNESSES

FLOOR = 1e-16  # An exact fit is 0, which has no logarithm.
AXIS_NAMES = {"mdl": "exp(2·MDL/N)", "unbiased": "fitness"}


def axis_name(kind: str) -> str:
    return (FITNESSES | AXIS_NAMES)[kind]


def on_axis(fitness: np.ndarray, kind: str, rows: int) -> np.ndarray:
    return np.where(np.isfinite(fitness), np.maximum(as_error(fitness, kind, rows), FLOOR), np.inf)
