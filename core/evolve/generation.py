"""A generation as a frozen value, and the views of its members and births."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.evolve.evaluator import Evaluator
from core.evolve.settings import Settings
from core.kernels import records
from core.model.model import Model
from core.model.tree import Tree, unpack


@dataclass(frozen=True)
class Individual:
    """A tree with its scores on the standardised training rows.

    It last changed in generation `born`, as the child in `slot`; both are −1 for a tree that
    was only fitted.
    """

    tree: Tree
    fitness: float
    mse: float
    n_weights: int
    born: int
    slot: int
    _settings: Settings = field(repr=False, compare=False)
    _evaluator: Evaluator = field(repr=False, compare=False)

    @cached_property
    def model(self) -> Model:
        return self._evaluator.model(self.tree, self._settings)

    @cached_property
    def validation_mse(self) -> float:
        """With the guard, and on the standardised target like `mse`. NaN without such rows."""
        X, y = self._evaluator.data.part("validation")
        return float(self.model.squared_errors(X, y).mean()) if len(y) else np.nan

    def predict(self, X: ArrayLike) -> np.ndarray:
        """In the target's units, with the guard against blow-up."""
        return self.model.predict(X)


@dataclass(frozen=True)
class Birth:
    """How one child came about.

    `parent` and `mate` are ranks in the generation before, `child` a rank in this one. The
    `probability` is p_m or p_c; the event happened if `draw` fell below it. In a crossover, a
    locus of None means that the parent was kept whole.
    """

    slot: int
    child: int
    operator: str
    edit: str
    outcome: str
    parent: int
    probability: float
    draw: float
    locus: int | None
    mate: int | None
    mate_probability: float | None
    mate_draw: float | None
    mate_locus: int | None


@dataclass(frozen=True, eq=False, repr=False)
class Generation:
    """The ranked population after `number` generations, bred under `settings`.

    Before ranking, the better half of the generation before stood first and the children, by
    slot, behind it; `order[rank]` is a member's place in that line.
    """

    number: int
    evaluations: int
    settings: Settings
    genes: np.ndarray
    members: np.ndarray
    birth_records: np.ndarray
    order: np.ndarray
    evaluator: Evaluator

    def individual(self, rank: int) -> Individual:
        fitness, mse, _, n_weights, born, slot = self.members[rank].item()
        tree = unpack(self.genes[rank])
        return Individual(tree, fitness, mse, n_weights, born, slot, self.settings, self.evaluator)

    @property
    def best(self) -> Individual:
        return self.individual(0)

    @property
    def population(self) -> list[Individual]:
        return [self.individual(rank) for rank in range(len(self.members))]

    @property
    def child_ranks(self) -> np.ndarray:
        """The rank of the child in each slot."""
        return np.argsort(self.order)[len(self.order) - len(self.birth_records) :]

    def birth(self, slot: int) -> Birth:
        return _birth(slot, int(self.child_ranks[slot]), self.birth_records[slot])

    @property
    def births(self) -> list[Birth]:
        ranks = self.child_ranks.tolist()
        return [_birth(slot, ranks[slot], record) for slot, record in enumerate(self.birth_records)]

    @property
    def nbytes(self) -> int:
        return self.genes.nbytes + self.members.nbytes + self.birth_records.nbytes

    def detached(self) -> "Generation":
        """With arrays of its own, so that it does not keep its whole batch in memory."""
        if getattr(self.genes.base, "nbytes", 0) <= self.genes.nbytes:
            return self
        names = "genes", "members", "birth_records", "order"
        copies: dict[str, Any] = {name: _copy(getattr(self, name)) for name in names}
        return replace(self, **copies)


def _copy(array: np.ndarray) -> np.ndarray:
    """As bytes: NumPy copies records field by field, which is several times slower."""
    return array.view(np.uint8).copy().view(array.dtype)


def _birth(slot: int, child: int, record: np.void) -> Birth:
    def index(name: str) -> int | None:
        return int(record[name]) if record[name] >= 0 else None

    def of_mate(name: str) -> float | None:
        return float(record[name]) if record["mate"] >= 0 else None

    return Birth(
        slot,
        child,
        records.OPERATORS[int(record["operator"])],
        records.EDITS[int(record["edit"])],
        records.OUTCOMES[int(record["outcome"])],
        int(record["parent"]),
        float(record["probability"]),
        float(record["draw"]),
        index("locus"),
        index("mate"),
        of_mate("mate_probability"),
        of_mate("mate_draw"),
        index("mate_locus"),
    )
