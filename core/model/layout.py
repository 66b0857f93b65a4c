"""Tidy positions for drawing a tree."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

if TYPE_CHECKING:
    import networkx as nx


class Shape(Protocol):
    """What drawing needs of a `Tree`, which draws itself with this module."""

    @property
    def genes(self) -> tuple[int, ...]: ...
    @property
    def size(self) -> int: ...
    @property
    def nodes(self) -> tuple[int, ...]: ...
    @property
    def levels(self) -> tuple[int, ...]: ...
    def children(self, locus: int) -> tuple[int, ...]: ...
    def label(self, locus: int, names: Sequence[str] | None = None) -> str: ...


def tidy_positions(tree: Shape, widths: Sequence[float] | None = None) -> np.ndarray:
    """An x for each locus (its y is its level), after Reingold and Tilford (1981).

    A parent is centred on its children, and subtrees stand as close as the `widths` of their
    vertices allow on every level, so no edges cross and no labels overlap.
    """
    offsets = np.zeros(tree.size)
    outlines: dict[int, list[tuple[float, float]]] = {}
    for locus in reversed(range(tree.size)):
        half = (1 if widths is None else widths[locus]) / 2
        outline = [(-half, half)]
        if children := tree.children(locus):
            left, right = (outlines.pop(child) for child in children)
            shift = max(a[1] - b[0] for a, b in zip(left, right, strict=False)) / 2
            offsets[list(children)] = -shift, shift
            for level in range(max(len(left), len(right))):
                low = left[level][0] - shift if level < len(left) else right[level][0] + shift
                high = right[level][1] + shift if level < len(right) else left[level][1] - shift
                outline.append((low, high))
        outlines[locus] = outline
    for locus in tree.nodes:
        offsets[list(tree.children(locus))] += offsets[locus]
    return offsets


def tree_graph(
    tree: Shape, names: Sequence[str] | None = None, widths: Sequence[float] | None = None
) -> "nx.DiGraph":
    """Vertices are loci, with a `label`, an `x` and a `level`; edges lead from parent to child."""
    import networkx as nx

    graph = nx.DiGraph()
    for locus, x in enumerate(tidy_positions(tree, widths).tolist()):
        graph.add_node(locus, label=tree.label(locus, names), x=x, level=tree.levels[locus])
    graph.add_edges_from((locus, child) for locus in tree.nodes for child in tree.children(locus))
    return graph
