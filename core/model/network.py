"""The body of a polynomial network: a tree with its weights and the guard's bounds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.transform import Transform
from core.kernels.forward import BLOCK, forward
from core.kernels.records import GENE
from core.model.body import Step
from core.model.guard import widened
from core.model.polynomials import POWERS
from core.model.tree import Tree


@dataclass(frozen=True, eq=False)
class NetworkBody:
    """`weights[locus]` multiply 1, a, b, ab, a², b² of the left and right child.

    Leaves and absent or pruned terms hold 0. `bounds[locus]` are the guard's, for leaf and node.
    """

    tree: Tree
    weights: np.ndarray
    bounds: np.ndarray

    @classmethod
    def measured(
        cls, tree: Tree, weights: np.ndarray, X: np.ndarray, transform: Transform[np.ndarray]
    ) -> "NetworkBody":
        """With the guard's bounds for the training rows `X`."""
        ranges = np.tile([np.inf, -np.inf], (tree.size, 1))
        weights = np.array(weights, np.float64, order="C")
        cls(tree, weights, ranges)._forward(X, transform, ranges, widen=True)
        return cls(tree, weights, widened(ranges))

    @property
    def n_weights(self) -> int:
        """A constant for each node, and every other weight that is not 0."""
        return len(self.tree.nodes) + int(np.count_nonzero(self.weights[:, 1:]))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Nodes are numbered in prefix order. What pruning has cut off is left out."""
        tree, bounds = self.tree, [(low, high) for low, high in self.bounds.tolist()]
        numbers = {locus: number for number, locus in enumerate(tree.nodes)}
        leaves: dict[tuple[int, float, float], Step] = {}
        nodes: list[Step] = []
        pending: list[int] = []

        def visit(locus: int) -> str:
            if tree.genes[locus] > 0:
                pending.append(locus)
                return f"z{numbers[locus]}"
            column = -1 - tree.genes[locus]
            step = Step(f"u{len(leaves) + 1}", bounds[locus], column)
            return leaves.setdefault((column, *step.bounds), step).name

        visit(0)
        while pending:
            locus = pending.pop()
            kept = [(w, p) for w, p in zip(self.weights[locus].tolist(), POWERS, strict=True) if w]
            a, b = (
                (visit(child) if any(powers[side] for _, powers in kept) else "", 1)
                for side, child in enumerate(tree.children(locus))
            )
            terms = tuple((weight, (a,) * left + (b,) * right) for weight, (left, right) in kept)
            nodes.append(Step(f"z{numbers[locus]}", bounds[locus], None, terms, numbers[locus]))
        return *leaves.values(), *reversed(nodes)

    def evaluate(
        self, X: np.ndarray, transform: Transform[np.ndarray], clip: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        bounds = self.bounds if clip else np.tile([-np.inf, np.inf], (self.tree.size, 1))
        outputs, clipped = self._forward(X, transform, np.array(bounds, order="C"), widen=False)
        return outputs, clipped & self.weights[:, 1:].any()  # A constant reads none of its leaves.

    def node_values(self, X: np.ndarray, transform: Transform[np.ndarray]) -> np.ndarray:
        """Nodes in prefix order × rows, each clipped to its bounds."""
        tree, values = self.tree, np.empty((self.tree.size, len(X)))
        inputs = {g: transform.column(-1 - g).apply(X[:, -1 - g]) for g in {*tree.genes} if g < 0}
        for locus in reversed(range(tree.size)):
            if (value := inputs.get(tree.genes[locus])) is None:
                a, b = values[locus + 1], values[tree.ends[locus + 1]]
                w = self.weights[locus].tolist()
                value = w[0] + a * (w[1] + w[3] * b + w[4] * a) + b * (w[2] + w[5] * b)
            low, high = self.bounds[locus]
            np.minimum(np.maximum(value, low), high, out=values[locus])
        return values[list(tree.nodes)]

    def edge_weights(self) -> np.ndarray:
        """For each locus, the norm of those weights of its parent whose terms read it."""
        norms, found = np.sqrt(self.weights**2 @ (np.array(POWERS) > 0)), np.zeros(self.tree.size)
        for locus in self.tree.nodes:
            found[list(self.tree.children(locus))] = norms[locus]
        return found

    def below(self, locus: int) -> "NetworkBody":
        span = slice(locus, self.tree.ends[locus])
        return NetworkBody(self.tree.subtree(locus), self.weights[span], self.bounds[span])

    def _forward(
        self, X: np.ndarray, transform: Transform[np.ndarray], bounds: np.ndarray, widen: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        outputs, clipped = np.empty(len(X)), np.zeros(len(X), np.bool_)
        X, mean, scale, weights = map(_fixed, (X, transform.mean, transform.scale, self.weights))
        genes, stack = np.array(self.tree.genes, GENE), np.empty((self.tree.depth + 2, BLOCK))
        forward(outputs, clipped, X, mean, scale, genes, weights, bounds, widen, stack)
        return outputs, clipped


def _fixed(array: np.ndarray) -> np.ndarray:
    """A contiguous read-only view: any other kind of array would compile the kernel again."""
    view = np.require(array, np.float64, ["C", "A"]).view()
    view.flags.writeable = False
    return view
