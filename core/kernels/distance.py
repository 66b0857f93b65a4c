"""Unit-cost ordered tree edit distance, by Zhang and Shasha's algorithm.

It is computed as a saving: pairing two nodes saves a deletion and an insertion, 2, less 1 if
their labels differ. The distance is both sizes less the greatest saving. Savings are whole
numbers held as float32, whose maximum compiles without a branch.
"""

from typing import Any

import numpy as np

from core.kernels.jit import inner, kernel
from core.kernels.prefix import START, same_genes, subtree_end

LABEL, SIZE, PREFIX_SIZE, LEVEL = range(4)  # rows of a tree's table
NODE, BEFORE, RESULT = range(3)  # rows of a strip
STEP = 4096  # more than any saving


@inner
def _measure(genes: np.ndarray, table: np.ndarray) -> tuple[int, int]:
    """Fill in sizes and levels; return the work of the plain and of the mirrored postorder."""
    sizes, levels = table[PREFIX_SIZE], table[LEVEL]
    plain = mirrored = len(genes)
    for locus in range(len(genes) - 1, -1, -1):
        sizes[locus] = 1
        if genes[locus] > 0:
            left = sizes[locus + 1]
            right = sizes[locus + 1 + left]
            sizes[locus] += left + right
            plain += right if right > 1 else 0
            mirrored += left if left > 1 else 0
    levels[0] = 0
    for locus in range(len(genes)):
        if genes[locus] > 0:
            levels[locus + 1] = levels[locus + 1 + sizes[locus + 1]] = levels[locus] + 1
    return plain, mirrored


@inner
def _postorder(genes: np.ndarray, table: np.ndarray, mirrored: bool) -> None:
    for locus in range(len(genes)):
        size = table[PREFIX_SIZE, locus]
        place = len(genes) - 1 - locus if mirrored else locus + size - 1 - table[LEVEL, locus]
        table[LABEL, place], table[SIZE, place] = genes[locus], size


@inner
def _larger(a: Any, b: Any) -> Any:
    return a if a > b else b


@inner
def _leaf_savings(a: np.ndarray, n: int, b: np.ndarray, m: int, trees: np.ndarray) -> None:
    """A leaf saves 2 against a subtree that holds its label, else 1."""
    for i in range(n):
        row, label = trees[i], a[LABEL, i]
        if a[SIZE, i] == 1:
            last = -1
            for j in range(m):
                last = j if b[LABEL, j] == label else last
                row[j] = 1 + (last > j - b[SIZE, j])
        else:
            # Right wherever j is a leaf; `_forests` overwrites the rest.
            right, left = trees[i - 1], trees[i - 1 - a[SIZE, i - 1]]
            for j in range(m):
                row[j] = _larger(left[j], right[j])
        row[m] = 0


@inner
def _lay_out(
    b: np.ndarray, j: int, m: int, strip: np.ndarray, start: int, empty: np.ndarray
) -> int:
    """Give each prefix of the subtree at key root `j` a cell from `start` on; return the end.

    Many subtrees stand side by side in a strip, so that the inner loop is long and has no branch.
    Each one's savings start above all those to its left, which so cannot reach it. Columns m and
    m + 1 of the trees' table are a constant 0 and a place for results that nobody wants.
    """
    size = b[SIZE, j]
    strip[NODE, start], strip[BEFORE, start], strip[RESULT, start] = m, start, m + 1
    for length in range(1, size + 1):
        cell, node = start + length, j - size + length
        strip[NODE, cell], strip[BEFORE, cell] = node, cell - b[SIZE, node]
        strip[RESULT, cell] = node if b[SIZE, node] == length else m + 1
    for cell in range(start, start + size + 1):
        empty[cell] = start * STEP
    return start + size + 1


@inner
def _forests(
    a: np.ndarray,
    i: int,
    labels: np.ndarray,
    strip: np.ndarray,
    width: int,
    trees: np.ndarray,
    forests: np.ndarray,
) -> None:
    """Savings between the prefixes of the subtree at key root `i` and those in the strip."""
    first, nodes, backs, results = i + 1 - a[SIZE, i], strip[NODE], strip[BEFORE], strip[RESULT]
    for x in range(a[SIZE, i]):
        label, start = a[LABEL, first + x], x + 1 - a[SIZE, first + x]
        above, row, before, known = forests[x], forests[x + 1], forests[start], trees[first + x]
        best = diagonal = np.float32(0)
        if start:
            for cell in range(width):
                paired = before[backs[cell]] + known[nodes[cell]]
                row[cell] = best = _larger(best, _larger(above[cell], paired))
        else:  # This prefix is a whole tree.
            for cell in range(width):
                node, result, empty = nodes[cell], results[cell], before[cell]
                roots = diagonal + np.float32(1 + (label == labels[node]))
                paired = roots if result == node else empty + known[node]
                diagonal = above[cell]
                row[cell] = best = _larger(best, _larger(diagonal, paired))
                known[result] = best - empty


@inner
def _is_key_root(table: np.ndarray, place: int, count: int) -> bool:
    """The root, or a last child that is no leaf: in postorder its parent follows it."""
    return table[SIZE, place] > 1 and (place == count - 1 or table[SIZE, place + 1] > 1)


@inner
def _distance(
    one: np.ndarray,
    two: np.ndarray,
    tables: np.ndarray,
    strip: np.ndarray,
    trees: np.ndarray,
    forests: np.ndarray,
) -> int:
    # Equal roots with an equal child add nothing, and relatives share a lot.
    while one[0] == two[0] and one[0] > 0:
        x, y = subtree_end(one, START + 1), subtree_end(two, START + 1)
        if same_genes(one[1:x], two[1:y]):
            one, two = one[x:], two[y:]
        elif same_genes(one[x:], two[y:]):
            one, two = one[1:x], two[1:y]
        else:
            break
    a, b, n, m = tables[0], tables[1], len(one), len(two)
    plain_a, mirrored_a = _measure(one, a)
    plain_b, mirrored_b = _measure(two, b)
    mirrored = mirrored_a * mirrored_b < plain_a * plain_b
    _postorder(one, a, mirrored)
    _postorder(two, b, mirrored)
    _leaf_savings(a, n, b, m, trees)
    j = START
    while j < m:
        width = START
        while j < m and width + b[SIZE, j] < strip.shape[1]:
            if _is_key_root(b, j, m):
                width = _lay_out(b, j, m, strip, width, forests[0])
            j += 1
        for i in range(n):
            if _is_key_root(a, i, n):
                _forests(a, i, b[LABEL], strip, width, trees, forests)
    return n + m - int(trees[n - 1, m - 1])


@kernel
def distances(
    out: np.ndarray,
    genes: np.ndarray,
    firsts: np.ndarray,
    seconds: np.ndarray,
    tables: np.ndarray,
    strip: np.ndarray,
    trees: np.ndarray,
    forests: np.ndarray,
) -> None:
    """The distance between rows firsts[k] and seconds[k] of `genes`, for each k."""
    for pair in range(len(out)):
        one, two = genes[firsts[pair]], genes[seconds[pair]]
        one, two = one[: subtree_end(one, START)], two[: subtree_end(two, START)]
        out[pair] = _distance(one, two, tables, strip, trees, forests)
