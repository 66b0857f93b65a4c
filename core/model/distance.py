"""Tree edit distance, in nodes. Half of it bounds eq. 2.5's count of mutations from below."""

import numpy as np
from numpy.typing import ArrayLike

from core.kernels import distance as kernels
from core.model.tree import Tree, pack

STRIP_CELLS = 512
_FIRST, _SECOND = np.array([0]), np.array([1])


def tree_distance(a: Tree, b: Tree) -> int:
    """The fewest node insertions, deletions and relabellings that turn `a` into `b`."""
    return int(_distances(pack([a, b]), _FIRST, _SECOND)[0])


def pair_distances(genes: np.ndarray, firsts: ArrayLike, seconds: ArrayLike) -> np.ndarray:
    """Distances between the packed trees in rows `firsts` and `seconds`, which broadcast."""
    rows = np.arange(len(genes))
    one, two = np.broadcast_arrays(rows[np.asarray(firsts, int)], rows[np.asarray(seconds, int)])
    return _distances(np.ascontiguousarray(genes), one.flatten(), two.flatten()).reshape(one.shape)


def _distances(genes: np.ndarray, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    out, side = np.empty(len(firsts), np.int64), genes.shape[1] + 2
    cells = max(side, STRIP_CELLS)
    kernels.distances(
        out,
        genes,
        firsts,
        seconds,
        np.empty((2, 4, side), np.int32),
        np.empty((3, cells), np.uint32),
        np.empty((side, side), np.float32),
        np.empty((side, cells), np.float32),
    )
    return out


def edit_mapping(a: Tree, b: Tree) -> list[tuple[int, int]]:
    """The pairs of loci that one shortest edit keeps or relabels; the rest go or come."""
    subtrees = [tree.subtree(locus) for tree in (a, b) for locus in range(tree.size)]
    between = pair_distances(pack(subtrees), np.c_[: a.size], a.size + np.arange(b.size))
    mapping, pending = [], [(0, a.size, 0, b.size)]
    while pending:
        i, end_a, j, end_b = pending.pop()
        cost = _forest_costs(a, range(i, end_a + 1), b, range(j, end_b + 1), between)
        while i < end_a and j < end_b:
            if cost[i, j] == cost[i + 1, j] + 1:
                i += 1
            elif cost[i, j] == cost[i, j + 1] + 1:
                j += 1
            else:  # Dropping either root would have been as good, had they not been paired.
                mapping.append((i, j))
                pending.append((i + 1, a.ends[i], j + 1, b.ends[j]))
                i, j = a.ends[i], b.ends[j]
    return sorted(mapping)


def _forest_costs(
    a: Tree, loci_a: range, b: Tree, loci_b: range, between: np.ndarray
) -> dict[tuple[int, int], int]:
    """Distances between what is left of two forests from each pair of loci on."""
    cost: dict[tuple[int, int], int] = {}
    for i in reversed(loci_a):
        for j in reversed(loci_b):
            if i == loci_a[-1] or j == loci_b[-1]:
                cost[i, j] = loci_a[-1] - i + loci_b[-1] - j
            else:
                paired = between[i, j] + cost[a.ends[i], b.ends[j]]
                cost[i, j] = min(cost[i + 1, j] + 1, cost[i, j + 1] + 1, paired)
    return cost
