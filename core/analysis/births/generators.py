"""The sizes and shapes that the tree generators of section 2.4 draw."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.small_space import trees_of_size
from core.evolve import operators
from core.evolve.settings import Settings
from core.model.tree import Tree, unpack


def shapes_of_size(size: int, max_depth: int) -> list[Tree]:
    """Each shape as a tree of p1 and x1."""
    return [shape for shape in trees_of_size(size, [1], 1) if shape.depth <= max_depth]


@dataclass(frozen=True)
class Sample:
    """How often one generator drew each shape."""

    shapes: Counter[Tree]

    @classmethod
    def draw(cls, creation: str, settings: Settings, count: int, seed: int = 0) -> "Sample":
        genes = operators.create(count, replace(settings, creation=creation), 1, seed)
        signs = Counter(row.tobytes() for row in np.sign(genes))
        return cls(
            Counter({unpack(np.frombuffer(row, genes.dtype)): n for row, n in signs.items()})
        )

    @cached_property
    def sizes(self) -> np.ndarray:
        """[size]: the trees of that size."""
        return np.bincount([shape.size for shape in self.shapes], list(self.shapes.values()))

    @property
    def mean_size(self) -> float:
        return float(np.average(np.arange(len(self.sizes)), weights=self.sizes))

    @cached_property
    def depths(self) -> np.ndarray:
        return np.bincount([shape.depth for shape in self.shapes], list(self.shapes.values()))

    def counts(self, shapes: list[Tree]) -> np.ndarray:
        return np.array([self.shapes[shape] for shape in shapes])
