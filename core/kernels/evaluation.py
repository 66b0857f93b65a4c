"""Evaluate of Table 2.3, through a cache of fitted subtrees.

A subtree's weights and outputs do not depend on where it stands, so they are kept under a 64-bit
hash of its genes and λ. A child then needs fits only on the path from its edit to the root. The
cache changes no result: what it has dropped is fitted again, to the same bits.

Slot 0 holds the target, slot j input x_j, and the slots from FIRST_FREE on hold subtrees.
"""

from typing import Any

import numpy as np

from core.kernels import records as r
from core.kernels.jit import kernel
from core.kernels.node_fit import fit_node
from core.kernels.streams import GOLDEN, mix

ROWS, FIRST_FREE, HAND, FITS = range(4)  # the cache's counters
KEY, END, WAITING, LEFT = range(4)  # rows of the scratch table
SMALLEST_MSE = 1e-24  # Exact fits tie here, so that the smaller one wins.


@kernel
def _find(nodes: np.ndarray, buckets: np.ndarray, key: int) -> int:
    """The slot holding `key`, marked as used, or 0."""
    slot = np.int64(buckets[key & (len(buckets) - 1)])
    while slot and np.int64(nodes[slot].key) != key:
        slot = np.int64(nodes[slot].next)
    nodes[slot].used = 1
    return int(slot)


@kernel
def _claim(nodes: np.ndarray, buckets: np.ndarray, counters: np.ndarray, key: int) -> int:
    """Give `key` the next slot that has gone unused for a whole turn of the clock hand."""
    slot = counters[HAND]
    while True:
        slot = slot + 1 if slot + 1 < len(nodes) else counters[FIRST_FREE]
        if not nodes[slot].used and not nodes[slot].pins:
            break
        nodes[slot].used = 0
    counters[HAND] = slot
    node, mask = nodes[slot], len(buckets) - 1
    if node.n_weights:
        bucket = np.int64(node.key) & mask
        if buckets[bucket] == slot:
            buckets[bucket] = node.next
        else:
            before = buckets[bucket]
            while nodes[before].next != slot:
                before = nodes[before].next
            nodes[before].next = node.next
    node.key, node.next = key, buckets[key & mask]
    buckets[key & mask] = slot
    return slot


@kernel
def _hash_subtrees(genes: np.ndarray, salt: Any, scratch: np.ndarray) -> None:
    for locus in range(len(genes) - 1, -1, -1):
        word, end = salt + np.uint64(np.int64(genes[locus])) * GOLDEN, locus + 1
        if genes[locus] > 0:
            right = scratch[END, locus + 1]
            word = mix(word + np.uint64(scratch[KEY, locus + 1])) + np.uint64(scratch[KEY, right])
            end = scratch[END, right]
        scratch[KEY, locus], scratch[END, locus] = np.int64(mix(word)), end


@kernel
def _fit_tree(
    genes: np.ndarray, ridge: float, columns: np.ndarray, nodes: np.ndarray, buckets: np.ndarray,
    counters: np.ndarray, scratch: np.ndarray, system: np.ndarray,
) -> int:  # fmt: skip
    """Descend to the cached subtrees and fit what lies above them; return the root's slot."""
    _hash_subtrees(genes, mix(np.float64(ridge).view(np.uint64)), scratch)
    locus = top = 0
    while True:
        slot = -np.int64(genes[locus])
        if slot < 0:
            slot = np.int64(_find(nodes, buckets, scratch[KEY, locus]))
        if slot == 0:
            scratch[WAITING, top], scratch[LEFT, top] = locus, 0
            top += 1
            locus += 1
            continue
        for inner in range(locus + 1, scratch[END, locus]):
            if genes[inner] > 0:  # Later edits will want these.
                _find(nodes, buckets, scratch[KEY, inner])
        locus = scratch[END, locus]
        nodes[slot].pins += 1
        while top and scratch[LEFT, top - 1]:
            top -= 1
            parent, left, right = scratch[WAITING, top], scratch[LEFT, top], int(slot)
            slot = np.int64(_claim(nodes, buckets, counters, scratch[KEY, parent]))
            polynomial = np.int64(genes[parent])
            fit_node(
                columns, nodes, counters[ROWS], int(slot), left, right, int(polynomial), ridge,
                system,
            )  # fmt: skip
            counters[FITS] += 1
            nodes[left].pins -= 1
            nodes[right].pins -= 1
            nodes[slot].pins += 1
        if top == 0:
            nodes[slot].pins -= 1
            return int(slot)
        scratch[LEFT, top - 1] = slot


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
    genes: np.ndarray, members: np.ndarray, fitness: int, ridge: float, weights: np.ndarray,
    outputs: np.ndarray, columns: np.ndarray, nodes: np.ndarray, buckets: np.ndarray,
    counters: np.ndarray, scratch: np.ndarray, system: np.ndarray,
) -> int:  # fmt: skip
    """Score the members whose fitness is NaN, and count them.

    If `weights` or `outputs` has columns, each root's weights or evenly spaced outputs go there.
    """
    rows, evaluated = counters[ROWS], 0
    for index in range(len(members)):
        member = members[index]
        if not np.isnan(member.fitness):
            continue
        tree = genes[index, : member.size]
        slot = _fit_tree(tree, ridge, columns, nodes, buckets, counters, scratch, system)
        root = nodes[slot]
        member.mse = max(root.sse / rows, SMALLEST_MSE)
        member.n_weights = root.n_weights
        member.fitness = _fitness(fitness, member.mse, root, rows, ridge)
        evaluated += 1
        for term in range(weights.shape[1]):
            weights[index, term] = root.weights[term]
        for row in range(outputs.shape[1]):
            outputs[index, row] = columns[slot, row * rows // outputs.shape[1]]
    return evaluated
