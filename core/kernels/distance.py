"""Unit-cost ordered tree edit distance (eq. 2.5), by Zhang and Shasha's algorithm."""

import numpy as np

from core.kernels.jit import kernel
from core.kernels.prefix import START, same_genes, subtree_end

LABEL, SIZE, PREFIX_SIZE, LEVEL = range(4)  # rows of a tree's table


@kernel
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


@kernel
def _postorder(genes: np.ndarray, table: np.ndarray, mirrored: bool) -> None:
    for locus in range(len(genes)):
        size = table[PREFIX_SIZE, locus]
        place = len(genes) - 1 - locus if mirrored else locus + size - 1 - table[LEVEL, locus]
        table[LABEL, place], table[SIZE, place] = genes[locus], size


@kernel
def _leaf_distances(a: np.ndarray, n: int, b: np.ndarray, m: int, trees: np.ndarray) -> None:
    """A leaf is |t| − 1 edits from a subtree t that holds its label, else |t|."""
    for i in range(n):
        row, label, size = trees[i], a[LABEL, i], a[SIZE, i]
        if size == 1:
            last = -1
            for j in range(m):
                last = j if b[LABEL, j] == label else last
                row[j] = b[SIZE, j] - (last > j - b[SIZE, j])
        else:
            # Right wherever j is a leaf; `_forests` overwrites the rest.
            right_size = a[SIZE, i - 1]
            right, left, left_size = trees[i - 1], trees[i - 1 - right_size], size - 1 - right_size
            for j in range(m):
                row[j] = size - ((right[j] < right_size) | (left[j] < left_size))


@kernel
def _forests(
    a: np.ndarray, i: int, b: np.ndarray, j: int, trees: np.ndarray, forests: np.ndarray
) -> None:
    """Distances between the prefixes of the subtrees at the key roots `i` and `j`."""
    first_a, first_b = i + 1 - a[SIZE, i], j + 1 - b[SIZE, j]
    labels, sizes = b[LABEL, first_b : j + 1], b[SIZE, first_b : j + 1]
    for y in range(len(sizes) + 1):
        forests[0, y] = y
    for x in range(a[SIZE, i]):
        label, start = a[LABEL, first_a + x], x + 1 - a[SIZE, first_a + x]
        above, row, before = forests[x], forests[x + 1], forests[start]
        known = trees[first_a + x, first_b:]
        cost = x + 1
        row[0] = cost
        # Unsigned indices spare the test for negative ones.
        if start:
            for y in range(len(sizes)):
                matched = before[np.uint32(y + 1 - sizes[y])] + known[y]
                cost = min(cost + 1, min(above[y + 1] + 1, matched))
                row[y + 1] = cost
        else:
            for y in range(len(sizes)):
                rest = y + 1 - sizes[y]
                matched = rest + known[y] if rest else above[y] + (label != labels[y])
                cost = min(cost + 1, min(above[y + 1] + 1, matched))
                row[y + 1] = cost
                if rest == 0:
                    known[y] = cost


@kernel
def _is_key_root(table: np.ndarray, place: int, count: int) -> bool:
    """The root, or a last child that is no leaf: in postorder its parent follows it."""
    return table[SIZE, place] > 1 and (place == count - 1 or table[SIZE, place + 1] > 1)


@kernel
def _distance(one: np.ndarray, two: np.ndarray, tables: np.ndarray, work: np.ndarray) -> int:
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
    _leaf_distances(a, n, b, m, work[0])
    for i in range(n):
        if _is_key_root(a, i, n):
            for j in range(m):
                if _is_key_root(b, j, m):
                    _forests(a, i, b, j, work[0], work[1])
    return work[0, n - 1, m - 1]


@kernel
def distances(
    out: np.ndarray, genes: np.ndarray, firsts: np.ndarray, seconds: np.ndarray,
    tables: np.ndarray, work: np.ndarray,
) -> None:  # fmt: skip
    """The distance between rows firsts[k] and seconds[k] of `genes`, for each k."""
    for pair in range(len(out)):
        one, two = genes[firsts[pair]], genes[seconds[pair]]
        one, two = one[: subtree_end(one, START)], two[: subtree_end(two, START)]
        out[pair] = _distance(one, two, tables, work)
