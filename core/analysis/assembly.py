"""How a network assembles its answer: each node's output, and what an improvement changed."""

import numpy as np

from core.model import Model
from core.polynomials import POWERS
from core.tree import Tree


def node_outputs(model: Model, X: np.ndarray) -> np.ndarray:
    """[node, row] in the target's units, for the nodes in prefix order. The guard acts."""
    tree, scaling = model.tree, model.scaling
    values = np.empty((tree.size, len(X)))
    for locus in reversed(range(tree.size)):
        if (gene := tree.genes[locus]) < 0:
            value = (X[:, -gene - 1] - scaling.x_mean[-gene - 1]) / scaling.x_scale[-gene - 1]
        else:
            a, b = values[locus + 1], values[tree.ends[locus + 1]]
            w = model.weights[locus].tolist()
            value = w[0] + a * (w[1] + w[3] * b + w[4] * a) + b * (w[2] + w[5] * b)
        low, high = model.bounds[locus]
        np.minimum(np.maximum(value, low), high, out=values[locus])
    return scaling.y_mean + scaling.y_scale * values[list(tree.nodes)]


def child_weights(model: Model) -> np.ndarray:
    """For each locus, the norm of those weights of its parent whose terms read it."""
    norms, found = np.sqrt(model.weights**2 @ (np.array(POWERS) > 0)), np.zeros(model.tree.size)
    for locus in model.tree.nodes:
        found[list(model.tree.children(locus))] = norms[locus]
    return found


def changed_loci(before: Tree, after: Tree) -> list[int]:
    """Where `after` departs from `before`, apart from subtrees that merely moved."""

    def genes(tree: Tree, locus: int) -> tuple[int, ...]:
        return tuple(tree.genes[locus : tree.ends[locus]])

    def new_within(locus: int, known: set[tuple[int, ...]]) -> list[int]:
        if genes(after, locus) in known:
            return []
        return [locus, *(at for child in after.children(locus) for at in new_within(child, known))]

    def compare(old: int, new: int) -> list[int]:
        if genes(before, old) == genes(after, new):
            return []
        if before.genes[old] == after.genes[new]:
            pairs = zip(before.children(old), after.children(new), strict=True)
            return [at for pair in pairs for at in compare(*pair)]
        return new_within(new, {genes(before, at) for at in range(old, before.ends[old])}) or [new]

    return compare(0, 0)
