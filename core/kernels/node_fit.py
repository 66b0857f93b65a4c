"""Ridge least squares at one node: (HᵀH + λN·I)w = Hᵀy, the constant not penalised."""

from typing import Any

import numpy as np

from core.kernels.intrinsics import local_system
from core.kernels.jit import fused_inner, inner, vector_inner
from core.kernels.records import TERMS

# A term is left out if what the earlier ones do not explain of it is rounding error.
RELATIVE_PIVOT = 1e-11
ABSOLUTE_PIVOT = 1e-22
# Σe² from the normal equations is trusted if cancellation has taken at most 5 of its digits.
CANCELLATION = 1e-5


@vector_inner
def cross_sums(a: np.ndarray, b: np.ndarray, y: np.ndarray) -> tuple[float, ...]:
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


@fused_inner
def _value(a: float, b: float, w: tuple[float, ...]) -> float:
    """Never reordered, so that an output written again has the same bits."""
    return w[0] + a * (w[1] + w[4] * a + w[3] * b) + b * (w[2] + w[5] * b)


@inner
def _weights(node: Any) -> tuple[float, ...]:
    w = node.weights
    return w[0], w[1], w[2], w[3], w[4], w[5]


@vector_inner
def _squared_errors(node: Any, a: np.ndarray, b: np.ndarray, y: np.ndarray) -> float:
    w, sse = _weights(node), 0.0
    for row in range(len(y)):
        error = _value(a[row], b[row], w) - y[row]
        sse += error * error
    return sse


@vector_inner
def write_output(
    out: np.ndarray, node: Any, a: np.ndarray, b: np.ndarray, y: np.ndarray, with_sums: bool
) -> None:
    """Write a fitted node's output on some rows, and add these rows to its sums if asked."""
    w = _weights(node)
    if not with_sums:
        for row in range(len(y)):
            out[row] = _value(a[row], b[row], w)
        return
    z1 = z2 = z3 = z4 = zy = z2y = 0.0
    for row in range(len(y)):
        z = _value(a[row], b[row], w)
        target, square = y[row], z * z
        out[row] = z
        z1 += z
        z2 += square
        z3 += square * z
        z4 += square * square
        zy += z * target
        z2y += square * target
    sums = node.sums
    sums[0] += z1
    sums[1] += z2
    sums[2] += z3
    sums[3] += z4
    sums[4] += zy
    sums[5] += z2y


@fused_inner
def _solve(result: np.ndarray, given: np.ndarray, polynomial: int, ridge: float) -> None:
    """Eliminate on the upper triangle of [HᵀH | Hᵀy]; absent and dependent terms get weight 0."""
    room = local_system()
    system, weights = room.matrix, room.weights
    rows = given[0, 0]
    for term in range(6):
        for column in range(7):
            system[term, column] = given[term, column]
        weights[term] = RELATIVE_PIVOT * system[term, term] + ABSOLUTE_PIVOT * rows
        if term:
            system[term, term] += ridge * rows
    for term in range(6):
        usable = TERMS[polynomial, term] & (system[term, term] > weights[term])
        inverse = 1.0 / system[term, term] if usable else 0.0
        system[term, term] = inverse
        for later in range(term + 1, 6):
            factor = system[term, later] * inverse
            for column in range(later, 7):
                system[later, column] -= factor * system[term, column]
    for term in range(5, -1, -1):
        rest = system[term, 6]
        for later in range(term + 1, 6):
            rest -= system[term, later] * weights[later]
        result[term] = weights[term] = rest * system[term, term] + 0.0  # Adding 0 turns −0 into 0.


@fused_inner
def fit_node(
    node: Any,
    left: Any,
    right: Any,
    target: Any,
    crossed: tuple[float, ...],
    a: np.ndarray,
    b: np.ndarray,
    y: np.ndarray,
    polynomial: int,
    ridge: float,
) -> None:
    """Fit `node` to `y` on its children's outputs `a` and `b`, given all their sums."""
    ab, a2b, ab2, a2b2, a3b, ab3, aby = crossed
    sa, sb, s, w = left.sums, right.sums, local_system().matrix, node.weights
    s[0, 0], s[0, 1], s[0, 2], s[0, 3], s[0, 4], s[0, 5] = len(y), sa[0], sb[0], ab, sa[1], sb[1]
    s[1, 1], s[1, 2], s[1, 3], s[1, 4], s[1, 5] = sa[1], ab, a2b, sa[2], ab2
    s[2, 2], s[2, 3], s[2, 4], s[2, 5] = sb[1], ab2, a2b, sb[2]
    s[3, 3], s[3, 4], s[3, 5] = a2b2, a3b, ab3
    s[4, 4], s[4, 5], s[5, 5] = sa[3], a2b2, sb[3]
    s[0, 6], s[1, 6], s[2, 6] = target.sums[0], sa[4], sb[4]
    s[3, 6], s[4, 6], s[5, 6] = aby, sa[5], sb[5]
    _solve(w, s, polynomial, ridge)

    # Σe² = yᵀy − 2wᵀHᵀy + wᵀHᵀHw, so that scoring a root takes no second pass over the rows.
    sse = magnitude = target.sums[1]
    n_weights, squares = left.n_weights + right.n_weights, 0.0
    for term in range(6):
        rest = -s[term, 6]
        for later in range(term + 1, 6):
            rest += s[term, later] * w[later]
        own = w[term] * w[term] * s[term, term]
        sse += own + 2 * w[term] * rest
        magnitude += own
        n_weights += TERMS[polynomial, term]
        squares += w[term] * w[term]
    node.sse = sse if sse > CANCELLATION * magnitude else _squared_errors(node, a, b, y)
    node.weight_squares = left.weight_squares + right.weight_squares + squares
    node.n_weights, node.summed = n_weights, False
    for term in range(6):
        node.sums[term] = 0
