"""Ridge least squares at one node: (HᵀH + λN·I)w = Hᵀy, the constant not penalised."""

from typing import Any

import numpy as np

from core.kernels.jit import kernel, vector_kernel
from core.kernels.records import TERMS

# A term is left out if what the earlier ones do not explain of it is rounding error.
RELATIVE_PIVOT = 1e-11
ABSOLUTE_PIVOT = 1e-22


@vector_kernel
def _cross_sums(a: np.ndarray, b: np.ndarray, y: np.ndarray) -> tuple[float, ...]:
    """The 7 of the 19 sums that the children's own do not give."""
    ab = a2b = ab2 = a2b2 = a3b = ab3 = aby = 0.0
    for row in range(len(y)):
        product = a[row] * b[row]
        with_a, with_b = product * a[row], product * b[row]
        ab += product
        a2b += with_a
        ab2 += with_b
        a2b2 += product * product
        a3b += with_a * a[row]
        ab3 += with_b * b[row]
        aby += product * y[row]
    return ab, a2b, ab2, a2b2, a3b, ab3, aby


@vector_kernel
def _output(out: np.ndarray, a: np.ndarray, b: np.ndarray, y: np.ndarray, node: Any) -> None:
    w = node.weights
    w0, wa, wb, wab, waa, wbb = w[0], w[1], w[2], w[3], w[4], w[5]
    z1 = z2 = z3 = z4 = zy = z2y = sse = 0.0
    for row in range(len(y)):
        z = w0 + a[row] * (wa + waa * a[row] + wab * b[row]) + b[row] * (wb + wbb * b[row])
        target, square = y[row], z * z
        out[row] = z
        z1 += z
        z2 += square
        z3 += square * z
        z4 += square * square
        zy += z * target
        z2y += square * target
        sse += (z - target) * (z - target)
    sums = node.sums
    sums[0], sums[1], sums[2], sums[3], sums[4], sums[5] = z1, z2, z3, z4, zy, z2y
    node.sse = sse


@kernel
def _solve(weights: np.ndarray, system: np.ndarray, polynomial: int, ridge: float) -> None:
    """Eliminate on the upper triangle of [HᵀH | Hᵀy]; absent and dependent terms get weight 0."""
    rows = system[0, 0]
    for term in range(6):
        weights[term] = RELATIVE_PIVOT * system[term, term] + ABSOLUTE_PIVOT * rows
        if term:
            system[term, term] += ridge * rows
    for term in range(6):
        usable = TERMS[polynomial, term] and system[term, term] > weights[term]
        inverse = 1.0 / system[term, term] if usable else 0.0
        system[term, term] = inverse
        if usable:
            for later in range(term + 1, 6):
                factor = system[term, later] * inverse
                for column in range(later, 7):
                    system[later, column] -= factor * system[term, column]
    for term in range(5, -1, -1):
        rest = system[term, 6]
        for later in range(term + 1, 6):
            rest -= system[term, later] * weights[later]
        weights[term] = rest * system[term, term] + 0.0  # Adding 0 turns −0 into 0.


@kernel
def fit_node(
    columns: np.ndarray, nodes: np.ndarray, rows: int, slot: int, left: int, right: int,
    polynomial: int, ridge: float, system: np.ndarray,
) -> None:  # fmt: skip
    """Fit `slot` to the target (slot 0) on the outputs in `left` and `right`."""
    y, a, b = columns[0, :rows], columns[left, :rows], columns[right, :rows]
    ab, a2b, ab2, a2b2, a3b, ab3, aby = _cross_sums(a, b, y)
    sa, sb, s = nodes[left].sums, nodes[right].sums, system
    s[0, 0], s[0, 1], s[0, 2], s[0, 3], s[0, 4], s[0, 5] = rows, sa[0], sb[0], ab, sa[1], sb[1]
    s[1, 1], s[1, 2], s[1, 3], s[1, 4], s[1, 5] = sa[1], ab, a2b, sa[2], ab2
    s[2, 2], s[2, 3], s[2, 4], s[2, 5] = sb[1], ab2, a2b, sb[2]
    s[3, 3], s[3, 4], s[3, 5] = a2b2, a3b, ab3
    s[4, 4], s[4, 5], s[5, 5] = sa[3], a2b2, sb[3]
    s[0, 6], s[1, 6], s[2, 6] = nodes[0].sums[0], sa[4], sb[4]
    s[3, 6], s[4, 6], s[5, 6] = aby, sa[5], sb[5]

    node = nodes[slot]
    _solve(node.weights, system, polynomial, ridge)
    _output(columns[slot, :rows], a, b, y, node)
    node.n_weights = nodes[left].n_weights + nodes[right].n_weights
    node.weight_squares = nodes[left].weight_squares + nodes[right].weight_squares
    for term in range(6):
        node.n_weights += TERMS[polynomial, term]
        node.weight_squares += node.weights[term] ** 2
