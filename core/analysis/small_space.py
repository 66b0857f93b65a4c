"""Search spaces small enough to list."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from core.analysis.landscape.neighbourhood import edited, edits
from core.evolve import operators
from core.evolve.settings import Settings
from core.model.tree import Tree
from core.support.refusal import Refusal

MOST_TREES = 2000


def trees_of_size(size: int, polynomials: Sequence[int], n_inputs: int) -> list[Tree]:
    @cache
    def genes(size: int) -> list[tuple[int, ...]]:
        if size == 1:
            return [(-number,) for number in range(1, n_inputs + 1)]
        return [
            (node, *left, *right)
            for split in range(size - 2, 0, -2)
            for node, left, right in product(polynomials, genes(split), genes(size - 1 - split))
        ]

    return [Tree(tree) for tree in genes(size)]


def all_trees(settings: Settings, n_inputs: int) -> list[Tree]:
    """Every tree that a run with these caps and polynomials may hold, smallest first."""
    trees: list[Tree] = []
    for nodes in range(1, min((settings.max_size - 1) // 2, 2**settings.max_depth - 1) + 1):
        shapes = operators.shape_counts(nodes, nodes)[nodes, nodes]
        count = shapes * len(settings.polynomials) ** nodes * n_inputs ** (nodes + 1)
        if len(trees) + count > MOST_TREES:
            raise Refusal(
                f"more than {MOST_TREES:,} trees would have to be listed; lower the size cap, or "
                "use fewer polynomials or inputs"
            )
        sized = trees_of_size(2 * nodes + 1, settings.polynomials, n_inputs)
        trees += [tree for tree in sized if tree.depth <= settings.max_depth]
    return trees


def mutation_matrix(trees: Sequence[Tree], settings: Settings, n_inputs: int) -> np.ndarray:
    """[h, g]: Pr_m(g | h) of context-preserving mutation, on the trees of `all_trees`.

    It stands in for eq. 2.10, which does not sum to 1. A child over the caps is its parent again.
    """
    places = {tree: place for place, tree in enumerate(trees)}
    matrix = np.zeros((len(trees), len(trees)))
    for parent, tree in enumerate(trees):
        p_m = min(1.0, settings.mu * tree.size**2)
        matrix[parent, parent] = 1 - p_m
        for *edit, probability, _ in np.concatenate([*edits(tree, settings, n_inputs)]).tolist():
            matrix[parent, places.get(edited(tree, *edit), parent)] += p_m * probability
    return matrix
