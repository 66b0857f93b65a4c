"""What a variation did: to the tree, to its outputs and to its fitness."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset, evenly_spaced
from core.evolve.evaluator import Evaluator
from core.evolve.settings import Settings
from core.model.distance import edit_mapping
from core.model.tree import Tree, pack
from core.support.refusal import Refusal

# The product of two trees' summed subtree sizes, which a mapping's time follows. Any two trees
# within the default depth cap are below it.
MOST_MAPPING_WORK = 40_000_000
ROWS = 2000


@dataclass(frozen=True)
class Fit:
    """`outputs` are in the target's units, on up to ROWS training rows."""

    fitness: float
    mse: float
    outputs: np.ndarray
    scale: float

    @classmethod
    def of(cls, tree: Tree, evaluator: Evaluator, settings: Settings) -> "Fit":
        (score,), y = evaluator.score([tree], settings), evaluator.data.y_transform
        outputs = y.invert(evaluator.outputs(pack([tree]), settings, ROWS)[0])
        return cls(float(score["fitness"]), float(score["mse"]), outputs, y.scale)

    def distance(self, other: "Fit") -> float:
        """The root mean square difference of the outputs, in the target's standard deviations."""
        return float(np.sqrt(np.mean((self.outputs - other.outputs) ** 2)) / self.scale)


def targets(data: Dataset) -> np.ndarray:
    """The target on the rows of `Fit.outputs`."""
    y = data.part("train")[1]
    return y[evenly_spaced(len(y), ROWS)]


@dataclass(frozen=True)
class EditScript:
    """One shortest edit from `a` to `b` (section 2.3.4). `pairs` maps loci of `a` to `b`'s."""

    a: Tree
    b: Tree
    pairs: Mapping[int, int]

    @staticmethod
    def is_traceable(a: Tree, b: Tree) -> bool:
        return (sum(a.levels) + a.size) * (sum(b.levels) + b.size) <= MOST_MAPPING_WORK

    @classmethod
    def between(cls, a: Tree, b: Tree) -> "EditScript":
        if not cls.is_traceable(a, b):
            raise Refusal("these trees are too large and deep for their mapping to be traced")
        return cls(a, b, dict(edit_mapping(a, b)))

    @property
    def relabelled(self) -> list[tuple[int, int]]:
        return [(i, j) for i, j in self.pairs.items() if self.a.genes[i] != self.b.genes[j]]

    @property
    def deleted(self) -> list[int]:
        return [locus for locus in range(self.a.size) if locus not in self.pairs]

    @property
    def inserted(self) -> list[int]:
        return sorted(set(range(self.b.size)) - set(self.pairs.values()))
