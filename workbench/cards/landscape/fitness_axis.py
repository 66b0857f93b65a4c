"""Fitness on a logarithmic axis, where a few very bad trees leave room for the rest."""

import numpy as np

from core.analysis.progress import as_error
from core.evolve.registry import FITNESSES
from workbench.plots.chart import LOG_FLOOR

AXIS_NAMES = {"gcv": "fitness", "mdl": "exp(2·MDL/N)", "unbiased": "fitness"}


def axis_name(kind: str) -> str:
    return (FITNESSES | AXIS_NAMES)[kind]


def on_axis(fitness: np.ndarray, kind: str, rows: int) -> np.ndarray:
    errors = np.maximum(as_error(fitness, kind, rows), LOG_FLOOR)
    return np.where(np.isfinite(fitness), errors, np.inf)
