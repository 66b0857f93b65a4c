"""A run's settings and their changes, repeated on another seed to tell them from luck."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.dataset import Dataset
from core.evolve.loop import Change
from core.evolve.run import Run

MEASURES = {"validation": "Validation error", "training": "Training error"}
PATIENCE = 20  # A run that breeds so many children for each evaluation has stalled on copies.


def repeated(
    data: Dataset, changes: Sequence[Change], seed: int, checkpoints: np.ndarray
) -> np.ndarray:
    """[measure, checkpoint]: the best tree's errors within so many evaluations.

    Each change comes at the generation at which it came in the original.
    """
    first = changes[0].settings
    run, budget = Run(data, first, seed), checkpoints[-1]
    run.changes = [replace(change, seed=seed) for change in changes]
    children = first.population // 2
    last = PATIENCE * budget // children
    while run.evaluations < budget and run.generation < last:
        surely_needed = max(1, (budget - run.evaluations) // children)
        run.step(min(surely_needed, last - run.generation))
    summaries = run.history.summaries
    reached = np.maximum(np.searchsorted(summaries["evaluations"], checkpoints, "right") - 1, 0)
    return np.array([run.validation_errors()[reached], summaries["best_mse"][reached]])
