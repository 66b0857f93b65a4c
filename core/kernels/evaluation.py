"""Evaluate of Table 2.3, through a cache of fitted subtrees.

A subtree's weights and outputs do not depend on where it stands, so they are kept under a 64-bit
hash of its genes and λ. A child then needs fits only on the path from its edit to the root. The
cache changes no result: what it has dropped is computed again, to the same bits.

Weights are small and outputs are not, and most new subtrees are never seen again. So a new
subtree's output goes to a passing column, and only one that is asked for again gets a kept column.

Node and column 0 hold the target, and j input x_j. Kept columns follow, then the passing ones.
"""

from typing import Any

import numpy as np

from core.kernels import records as r
from core.kernels.jit import kernel
from core.kernels.node_fit import fit_node, write_output
from core.kernels.streams import GOLDEN, mix

KEY, END, WAITING, LEFT, LEFT_COLUMN = range(5)  # rows of the scratch table
SMALLEST_MSE = 1e-24  # Exact fits tie here, so that the smaller one wins.
AS_LEFT, AS_RIGHT = np.uint64(0xD1342543DE82EF95), np.uint64(0xAF251AF3B0F025B5)


@kernel
def _find(nodes: np.ndarray, buckets: np.ndarray, key: int) -> int:
    """The node holding `key`, marked as used, or 0."""
    slot = np.int64(buckets[key & (len(buckets) - 1)])
    while slot and nodes[slot].key != key:
        slot = np.int64(nodes[slot].next)
    nodes[slot].used = nodes[slot].column_used = True
    return int(slot)


@kernel
def _claim_node(
    nodes: np.ndarray, buckets: np.ndarray, owners: np.ndarray, cache: Any, key: int
) -> int:
    """Give `key` the next node that has gone unused for a whole turn of the clock hand."""
    slot = cache.node_hand
    while True:
        slot = slot + 1 if slot + 1 < len(nodes) else cache.first_free
        if not nodes[slot].used and not nodes[slot].pins:
            break
        nodes[slot].used = False
    cache.node_hand = slot
    node, mask = nodes[slot], len(buckets) - 1
    if node.n_weights:
        bucket = node.key & mask
        if buckets[bucket] == slot:
            buckets[bucket] = node.next
        else:
            before = buckets[bucket]
            while nodes[before].next != slot:
                before = nodes[before].next
            nodes[before].next = node.next
    owners[node.column] = node.column = 0
    node.key, node.next = key, buckets[key & mask]
    buckets[key & mask] = slot
    return slot


@kernel
def _claim_column(nodes: np.ndarray, owners: np.ndarray, cache: Any, slot: int) -> int:
    """Likewise for a kept column, but give up, with 0, at one that is being read."""
    column = cache.column_hand
    while True:
        column = column + 1 if column + 1 < len(owners) else cache.first_free
        owner = nodes[owners[column]]
        if owners[column] == 0 or not owner.column_used:
            break
        owner.column_used = False
    cache.column_hand = column
    if owner.pins:
        return 0
    owner.column, owners[column], nodes[slot].column = 0, slot, column
    return column


@kernel
def _hash_subtrees(genes: np.ndarray, salt: Any, scratch: np.ndarray) -> None:
    for locus in range(len(genes) - 1, -1, -1):
        word, end = salt + np.uint64(np.int64(genes[locus])) * GOLDEN, locus + 1
        if genes[locus] > 0:
            right = scratch[END, locus + 1]
            word += np.uint64(scratch[KEY, locus + 1]) * AS_LEFT
            word += np.uint64(scratch[KEY, right]) * AS_RIGHT
            end = scratch[END, right]
        scratch[KEY, locus], scratch[END, locus] = np.int64(mix(word)), end


@kernel
def _fit_subtree(
    genes: np.ndarray,
    locus: int,
    ridge: float,
    columns: np.ndarray,
    owners: np.ndarray,
    nodes: np.ndarray,
    buckets: np.ndarray,
    cache: Any,
    scratch: np.ndarray,
) -> int:
    """Descend to the kept outputs and compute what lies above them; return the node at `locus`."""
    rows, top = cache.rows, 0
    y = columns[0, :rows]
    while True:
        slot = column = -np.int64(genes[locus])
        if slot < 0:
            slot = np.int64(_find(nodes, buckets, scratch[KEY, locus]))
            if slot and top == 0:
                return int(slot)
            column = np.int64(nodes[slot].column)
        if column == 0:
            scratch[WAITING, top], scratch[LEFT, top] = locus, 0
            top += 1
            locus += 1
            continue
        locus = scratch[END, locus]
        nodes[slot].pins += 1
        while scratch[LEFT, top - 1]:
            top -= 1
            parent, left, right = scratch[WAITING, top], nodes[scratch[LEFT, top]], nodes[slot]
            a, b = columns[scratch[LEFT_COLUMN, top], :rows], columns[column, :rows]
            slot, column = np.int64(_find(nodes, buckets, scratch[KEY, parent])), np.int64(0)
            if slot:
                column = np.int64(_claim_column(nodes, owners, cache, int(slot)))
            else:
                slot = np.int64(_claim_node(nodes, buckets, owners, cache, scratch[KEY, parent]))
                polynomial = int(np.int64(genes[parent]))
                fit_node(nodes[slot], left, right, nodes[0], a, b, y, polynomial, ridge, cache)
                cache.fits += 1
            left.pins -= 1
            right.pins -= 1
            if top == 0:  # Nothing reads a root's output.
                return int(slot)
            if column == 0:  # Each level has a passing column for either side.
                column = len(owners) + 2 * top + (scratch[LEFT, top - 1] > 0)
            write_output(columns[column, :rows], nodes[slot], a, b, y)
            nodes[slot].pins += 1
        scratch[LEFT, top - 1], scratch[LEFT_COLUMN, top - 1] = slot, column


@kernel
def _fitness(kind: int, mse: float, node: Any, rows: int, ridge: float) -> float:
    """Lower is better. W is the number of weights, N of rows."""
    weights = node.n_weights
    if kind == r.GCV:  # MSE/(1 − W/N)²
        return mse / (1 - weights / rows) ** 2 if weights < rows else np.inf
    if kind == r.REGULARISED:  # (Σe² + λΣw²)/N
        return mse + ridge * node.weight_squares / rows
    if kind == r.MDL:  # ½N·ln MSE + ½W·ln N
        return 0.5 * rows * np.log(mse) + 0.5 * weights * np.log(rows)
    if kind == r.UNBIASED:  # Σe²/(N − W − 1)
        return mse * rows / (rows - weights - 1) if weights + 1 < rows else np.inf
    return mse


@kernel
def evaluate(
    genes: np.ndarray,
    members: np.ndarray,
    fitness: int,
    ridge: float,
    weights: np.ndarray,
    columns: np.ndarray,
    owners: np.ndarray,
    nodes: np.ndarray,
    buckets: np.ndarray,
    caches: np.ndarray,
    scratch: np.ndarray,
) -> int:
    """Score the members whose fitness is NaN, and count them.

    Unless `weights` is empty, weights[member, locus] gets those of each node.
    """
    cache, salt, evaluated = caches[0], mix(np.float64(ridge).view(np.uint64)), 0
    for index in range(len(members)):
        member = members[index]
        if not np.isnan(member.fitness):
            continue
        tree = genes[index, : member.size]
        _hash_subtrees(tree, salt, scratch)
        for locus in range(len(tree) if len(weights) else 1):
            if tree[locus] < 0:
                continue
            slot = _fit_subtree(tree, locus, ridge, columns, owners, nodes, buckets, cache, scratch)
            node = nodes[slot]
            if locus == 0:
                member.mse = max(node.sse / cache.rows, SMALLEST_MSE)
                member.n_weights = node.n_weights
                member.fitness = _fitness(fitness, member.mse, node, cache.rows, ridge)
            for term in range(weights.shape[2]):
                weights[index, locus, term] = node.weights[term]
        evaluated += 1
    return evaluated
