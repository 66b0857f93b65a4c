"""A run's settings and their changes, repeated on another seed to tell them from luck."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.dataset import Dataset
from core.evolve.loop import Change, generations_within
from core.evolve.run import Run

MEASURES = {"validation": "Validation error", "training": "Training error"}


def repeated(
    data: Dataset, changes: Sequence[Change], seed: int, checkpoints: np.ndarray
) -> np.ndarray:
    """[measure, checkpoint]: the best tree's errors within so many evaluations.

    Each change comes at the generation at which it came in the original.
    """
    run = Run(data, changes[0].settings, seed)
    run.changes = [replace(change, seed=seed) for change in changes]
    while needed := generations_within(run.current, checkpoints[-1]):
        run.step(needed)
    summaries = run.history.summaries
    reached = np.maximum(np.searchsorted(summaries["evaluations"], checkpoints, "right") - 1, 0)
    return np.array([run.validation_errors()[reached], summaries["best_mse"][reached]])
