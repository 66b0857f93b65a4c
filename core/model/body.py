"""What stands between a model's transforms, and the steps as which it is printed and exported."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.data.transform import Transform

Factor = tuple[str, float]  # an earlier step's name, and any real power of it
Term = tuple[float, tuple[Factor, ...]]  # a weight and what it multiplies


@dataclass(frozen=True)
class Step:
    """The transformed input `column`, or else function(Σ terms). The guard clips to `bounds`."""

    name: str  # of its variable in exported code
    bounds: tuple[float, float]
    column: int | None = None
    terms: tuple[Term, ...] = ()
    node: int = 0  # its number in a nested formula; the last step has 0, a derived input's −1
    function: str = ""  # a key of `expression.FUNCTIONS`
    own_units: bool = False  # It bypasses the transforms.

    @property
    def factors(self) -> list[Factor]:
        return [factor for _, factors in self.terms for factor in factors]


class Body(Protocol):
    """A function from transformed inputs to the transformed target, both of order 1.

    A closed form takes and gives the user's units instead, which keeps small values exact.
    """

    @property
    def steps(self) -> Sequence[Step]:
        """The inputs in use, then the sums. Each reads earlier ones; the last is the result."""

    @property
    def n_weights(self) -> int: ...

    def evaluate(
        self, X: np.ndarray, transform: Transform[np.ndarray], clip: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row of `transform.apply(X)`, the last step and whether any step was clipped.

        The body applies the transform, so that it need not copy the columns that it ignores.
        """
