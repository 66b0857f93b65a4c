"""The front of size against validation error, and what a fit hands back."""

from dataclasses import dataclass

from core.model import Model


@dataclass(frozen=True, eq=False)
class Entry:
    """A model with its mean squared errors, in the target's units squared."""

    model: Model
    train_mse: float
    validation_mse: float
    validation_r2: float

    @property
    def n_weights(self) -> int:
        return self.model.n_weights


@dataclass(frozen=True, eq=False)
class Fit:
    """`front` runs from the mean alone to ever larger models with ever lower validation error.

    `pick` is the index of the recommended one. `generations` were completed.
    """

    front: tuple[Entry, ...]
    pick: int
    generations: int
    interrupted: bool = False

    @property
    def model(self) -> Model:
        return self.front[self.pick].model


@dataclass(frozen=True)
class Progress:
    """How far a fit has come (`share`, from 0 to 1), and its best model so far."""

    share: float
    generation: int
    n_weights: int
    validation_r2: float
