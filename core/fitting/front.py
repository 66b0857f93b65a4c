"""The front of size against validation error, and what a fit hands back."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.data.reading.cells import numbered
from core.model.model import Model


@dataclass(frozen=True, eq=False)
class Entry:
    """A model with its mean squared errors on the standardised target, which cannot underflow."""

    model: Model
    train_error: float
    validation_error: float
    validation_r2: float

    @property
    def n_weights(self) -> int:
        return self.model.n_weights

    @property
    def train_mse(self) -> float:
        """In the target's units squared, as is `validation_mse`."""
        return self.train_error * self.model.y_transform.scale**2

    @property
    def validation_mse(self) -> float:
        return self.validation_error * self.model.y_transform.scale**2


@dataclass(frozen=True, eq=False)
class Fit:
    """`front` runs from the mean alone to ever larger models with ever lower validation error.

    `pick` is the index of the recommended one. `generations` were completed. `outliers` are the
    rows that look like typing errors; `data` has them in neither training nor validation.
    """

    front: tuple[Entry, ...]
    pick: int
    generations: int
    interrupted: bool
    data: Dataset
    outliers: tuple[int, ...]

    @property
    def model(self) -> Model:
        return self.front[self.pick].model


def outlier_note(fit: Fit, numbers: np.ndarray) -> str:
    """What became of the outliers. `numbers` are the rows' numbers in the user's file."""
    rows = np.array(fit.outliers, int)
    tested = np.isin(rows, fit.data.test)
    fates = ((rows[~tested], "Left out"), (rows[tested], "The test scores still count"))
    return " ".join(
        f"{fate} {numbered(sorted(numbers[some].tolist()))}, far off what all other rows show: "
        "check for a typing error."
        for some, fate in fates
        if len(some)
    )


@dataclass(frozen=True)
class Progress:
    """How far a fit has come (`share`, from 0 to 1), and its best model so far."""

    share: float
    generation: int
    n_weights: int
    validation_r2: float
