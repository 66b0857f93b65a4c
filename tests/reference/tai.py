"""Tables 2.2a–d of Nikolaev & Iba (2006), which are Tai's (1979) algorithm, with two corrections.

The loops include the last node, and both trees get a common extra root, since the tables assume
that the roots match. Names follow the tables; nodes count from 1 in preorder.
"""

from itertools import product


def tai_distance(one, two):
    (labels1, parent1), (labels2, parent2) = _number(one), _number(two)
    n, m = len(parent1), len(parent2)

    def theta(i, j):
        return int(labels1[i] != labels2[j])

    SD = {}
    for i, j in product(range(1, n + 1), range(1, m + 1)):  # Table 2.2b
        for (u, x), (z, y) in product(_climb(i, parent1), _climb(j, parent2)):
            for (r, _), (q, _) in product(_climb(u, parent1), _climb(z, parent2)):
                if r == u == i and q == z == j:  # Table 2.2a
                    cost = theta(i, j)
                elif r == u == i or q < z == j:
                    cost = SD[r, u, i, q, parent2[j], j - 1] + 1
                elif r < u == i or q == z == j:
                    cost = SD[r, parent1[i], i - 1, q, z, j] + 1
                else:
                    cost = min(
                        SD[r, x, i, q, z, j],
                        SD[r, u, i, q, y, j],
                        SD[r, u, x - 1, q, z, y - 1] + SD[x, x, i, y, y, j],
                    )
                SD[r, u, i, q, z, j] = cost

    ND = {(i, 1): i for i in range(2, n + 1)} | {(1, j): j for j in range(2, m + 1)} | {(1, 1): 0}
    D = {(i, 1): i - 1 for i in range(1, n + 1)} | {(1, j): j - 1 for j in range(1, m + 1)}
    for i, j in product(range(2, n + 1), range(2, m + 1)):
        p1, p2 = parent1[i], parent2[j]
        ND[i, j] = theta(i, j) + min(  # Table 2.2c
            ND[r, q] + SD[r, p1, i - 1, q, p2, j - 1] - theta(r, q)
            for (r, _), (q, _) in product(_climb(p1, parent1), _climb(p2, parent2))
        )
        D[i, j] = min(ND[i, j], D[i - 1, j] + 1, D[i, j - 1] + 1)  # Table 2.2d
    return D[n, m]


def _number(tree):
    labels, parents = {1: "root"}, {1: 0, 2: 1}
    for locus, gene in enumerate(tree.genes):
        labels[2 + locus] = gene
        parents |= {2 + child: 2 + locus for child in tree.children(locus)}
    return labels, parents


def _climb(node, parents):
    """The node and its ancestors, each with the one below it."""
    below = None
    while node > 0:
        yield node, below
        node, below = parents[node], node
