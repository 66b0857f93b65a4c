"""The selection that the chapter's theory assumes: in proportion to a fitness to be raised."""

import numpy as np

from core.evolve import operators
from core.evolve.settings import Settings
from core.kernels import records

ERROR_OFFSET = 0.01  # Keeps an exact fit from being infinitely fit.
FITNESS_FORMULA = f"f = 1/(MSE + {ERROR_OFFSET})"
_WHEEL = Settings(selection="proportionate")


def raised_fitness(mse: np.ndarray) -> np.ndarray:
    """The positive f of eq. 2.6 to 2.9, from the error on the standardised target."""
    return 1 / (mse + ERROR_OFFSET)


def spin(fitness: np.ndarray, count: int, seed: int, number: int) -> np.ndarray:
    """Eq. 2.7: draw `count` indices with the engine's wheel, in proportion to `fitness`."""
    # The wheel shares out each margin over the last member, so a last one at 0 leaves f itself.
    members = np.zeros(len(fitness) + 1, records.MEMBER)
    members["fitness"][:-1] = -fitness
    return operators.select(members, count, _WHEEL, 1, seed, number)
