"""Evaluate of Table 2.3, through a cache of fitted subtrees.

A subtree's weights and outputs do not depend on where it stands, so they are kept under a 64-bit
hash of its genes and λ. A child then needs fits only on the path from its edit to the root. The
cache changes no result: what it has dropped is computed again, to the same bits.

Weights are small and outputs are not, and most new subtrees are never seen again. So an output goes
to a passing column, unless it is that of a known subtree which a new node reads: that one is kept.

Node and column 0 hold the target, and j input x_j. Kept columns follow, then the passing ones. Of
those, the one freed last is used first, since the processor's cache still holds it.
"""

from typing import Any

import numpy as np

from core.kernels import records as r
from core.kernels.jit import inner, kernel
from core.kernels.node_fit import cross_sums, fit_node, write_output
from core.kernels.streams import GOLDEN, mix

KEY, END, WAITING, FOUND, LEFT, LEFT_COLUMN, FREE = range(7)  # rows of the scratch table
SMALLEST_MSE = 1e-24  # Exact fits tie here, so that the smaller one wins.
AS_LEFT, AS_RIGHT = np.uint64(0xD1342543DE82EF95), np.uint64(0xAF251AF3B0F025B5)
# A bucket lists the nodes last entered in it, newest first, each with some more bits of its key.
WAYS, NODE_BITS, KEY_BITS = 4, 2**21 - 1, 2**32 - 2**21


@inner
def _find(nodes: np.ndarray, buckets: np.ndarray, key: int) -> int:
    """The node holding `key`, marked as used, or 0."""
    bucket, slot = (key >> 32) & (len(buckets) - 1), 0
    for way in range(WAYS - 1, -1, -1):  # No branch: which way it is cannot be predicted.
        entry = buckets[np.uint64(bucket), way]
        slot = entry & NODE_BITS if (entry ^ key) & KEY_BITS == 0 else slot
    if nodes[slot].key != key:
        return 0
    nodes[slot].used = nodes[slot].column_used = True
    return int(slot)


@inner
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
    node, bucket = nodes[slot], np.uint64((key >> 32) & (len(buckets) - 1))
    owners[node.column] = node.column = 0
    node.key = key
    for way in range(WAYS - 1, 0, -1):
        buckets[bucket, way] = buckets[bucket, way - 1]
    buckets[bucket, 0] = key & KEY_BITS | slot
    return slot


@inner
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


@inner
def _hash_subtrees(genes: np.ndarray, salt: Any, scratch: np.ndarray) -> None:
    for locus in range(len(genes) - 1, -1, -1):
        word, end = salt + np.uint64(np.int64(genes[locus])) * GOLDEN, locus + 1
        if genes[locus] > 0:
            right = scratch[END, locus + 1]
            word += np.uint64(scratch[KEY, locus + 1]) * AS_LEFT
            word += np.uint64(scratch[KEY, right]) * AS_RIGHT
            word, end = mix(word), scratch[END, right]
        scratch[KEY, locus], scratch[END, locus] = np.int64(word), end


@inner
def _pass_over_rows(
    writes: np.ndarray, a: int, b: int, columns: np.ndarray, nodes: np.ndarray, cache: Any
) -> tuple[float, ...]:
    """Write the waiting outputs, and take the cross sums of columns `a` and `b`.

    Each block of rows goes through all of that while it is in the processor's nearest cache.
    """
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = 0.0
    for first in range(0, cache.rows, cache.block):
        rows = slice(first, min(first + cache.block, cache.rows))
        y = columns[0, rows]
        for index in range(len(writes)):
            write = writes[index]
            left, right = columns[write.left, rows], columns[write.right, rows]
            write_output(
                columns[write.column, rows], nodes[write.node], left, right, y, write.with_sums
            )
        s = cross_sums(columns[a, rows], columns[b, rows], y)
        s0, s1, s2, s3 = s0 + s[0], s1 + s[1], s2 + s[2], s3 + s[3]
        s4, s5, s6 = s4 + s[4], s5 + s[5], s6 + s[6]
    cache.outputs += len(writes)
    return s0, s1, s2, s3, s4, s5, s6


@inner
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
    writes: np.ndarray,
) -> int:
    """Descend to the kept outputs and compute what lies above them; return the node at `locus`.

    Outputs wait in `writes` until a fit needs them.
    """
    rows, top, waiting = cache.rows, 0, 0
    y = columns[0, :rows]
    unused, freed = len(owners), 0
    while True:
        slot = column = -np.int64(genes[locus])
        if slot < 0:
            slot = np.int64(_find(nodes, buckets, scratch[KEY, locus]))
            if slot and top == 0:
                return int(slot)
            column = np.int64(nodes[slot].column)
        if column == 0:
            scratch[WAITING, top], scratch[FOUND, top], scratch[LEFT, top] = locus, slot, 0
            top += 1
            locus += 1
            continue
        locus = scratch[END, locus]
        nodes[slot].pins += 1
        while scratch[LEFT, top - 1]:
            top -= 1
            parent, left, right = scratch[WAITING, top], nodes[scratch[LEFT, top]], nodes[slot]
            a, b = scratch[LEFT_COLUMN, top], int(column)
            slot, column = scratch[FOUND, top], np.int64(0)
            if slot and nodes[slot].key == scratch[KEY, parent]:  # A fit below may have taken it.
                if not scratch[FOUND, top - 1]:
                    column = np.int64(_claim_column(nodes, owners, cache, int(slot)))
            else:
                crossed = _pass_over_rows(writes[:waiting], a, b, columns, nodes, cache)
                slot = np.int64(_claim_node(nodes, buckets, owners, cache, scratch[KEY, parent]))
                polynomial, waiting = int(np.int64(genes[parent])), 0
                fit_node(
                    nodes[slot],
                    left,
                    right,
                    nodes[0],
                    crossed,
                    columns[a, :rows],
                    columns[b, :rows],
                    y,
                    polynomial,
                    ridge,
                )
                cache.fits += 1
            left.pins -= 1
            right.pins -= 1
            if top == 0:  # Nothing reads a root's output.
                return int(slot)
            if column == 0 and freed:  # It gets a passing column.
                freed -= 1
                column = scratch[FREE, freed]
            elif column == 0:
                column = np.int64(unused)
                unused += 1
            for read in (a, b):
                if read >= len(owners):
                    scratch[FREE, freed] = read
                    freed += 1
            node, write = nodes[slot], writes[waiting]
            write.node, write.column, write.left, write.right = slot, column, a, b
            write.with_sums, node.summed = not node.summed, True
            node.pins += 1
            waiting += 1
        scratch[LEFT, top - 1], scratch[LEFT_COLUMN, top - 1] = slot, column


@kernel
def sum_inputs(columns: np.ndarray, nodes: np.ndarray, caches: np.ndarray) -> None:
    """Give the target and each input its sums, as a node that copies its column."""
    rows, spare = caches[0].rows, caches[0].first_free
    for slot in range(spare):
        node, own = nodes[slot], columns[slot, :rows]
        node.weights[1] = 1
        write_output(columns[spare, :rows], node, own, own, columns[0, :rows], not node.summed)


@inner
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
    weights: np.ndarray,
    first: int,
    fitness: int,
    ridge: float,
    passes: int,
    arrays: tuple[np.ndarray, ...],
) -> tuple[int, int, int]:
    """Score the members from `first` on whose fitness is NaN, until the `passes` are used up.

    Returns the place reached, the number scored and the passes over the rows that are left. Unless
    `weights` is empty, weights[member, locus] gets those of each node.
    """
    columns, owners, nodes, buckets, caches, scratch, writes = arrays
    cache, salt, evaluated = caches[0], mix(np.float64(ridge).view(np.uint64)), 0
    limit = cache.fits + cache.outputs + passes
    for index in range(first, len(members)):
        member = members[index]
        if not np.isnan(member.fitness):
            continue
        if cache.fits + cache.outputs >= limit:
            return index, evaluated, 0
        tree = genes[index, : member.size]
        _hash_subtrees(tree, salt, scratch)
        for locus in range(len(tree) if len(weights) else 1):
            if tree[locus] < 0:
                continue
            slot = _fit_subtree(
                tree, locus, ridge, columns, owners, nodes, buckets, cache, scratch, writes
            )
            node = nodes[slot]
            if locus == 0:
                member.mse = max(node.sse / cache.rows, SMALLEST_MSE)
                member.n_weights = node.n_weights
                member.fitness = _fitness(fitness, member.mse, node, cache.rows, ridge)
            for term in range(weights.shape[2]):
                weights[index, locus, term] = node.weights[term]
        evaluated += 1
    return len(members), evaluated, limit - cache.fits - cache.outputs
