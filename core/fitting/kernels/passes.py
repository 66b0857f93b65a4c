"""Forward and backward passes that keep a row of values for each locus.

`inputs[locus]` is a leaf's column or −1 for a node, whose children are at `locus + 1` and
`rights[locus]`.
"""

import numpy as np

from core.kernels.jit import vector_kernel

FLAT = 1e-12  # A node that varies less than this is not rescaled.


@vector_kernel
def _polynomial(z: np.ndarray, a: np.ndarray, b: np.ndarray, w: np.ndarray) -> None:
    w0, wa, wb, wab, waa, wbb = w[0], w[1], w[2], w[3], w[4], w[5]
    for row in range(len(z)):
        z[row] = w0 + a[row] * (wa + waa * a[row] + wab * b[row]) + b[row] * (wb + wbb * b[row])


@vector_kernel
def forward(
    values: np.ndarray,
    columns: np.ndarray,
    inputs: np.ndarray,
    rights: np.ndarray,
    weights: np.ndarray,
    bounds: np.ndarray,
) -> None:
    """Fill `values`, clipped to `bounds` unless that is empty."""
    for locus in range(len(inputs) - 1, -1, -1):
        z = values[locus]
        if inputs[locus] >= 0:
            column = columns[inputs[locus]]
            for row in range(len(z)):
                z[row] = column[row]
        else:
            _polynomial(z, values[locus + 1], values[rights[locus]], weights[locus])
        if len(bounds):
            low, high = bounds[locus, 0], bounds[locus, 1]
            for row in range(len(z)):
                z[row] = min(max(z[row], low), high)


@vector_kernel
def standardise(
    values: np.ndarray, inputs: np.ndarray, rights: np.ndarray, weights: np.ndarray
) -> None:
    """Give each node below the root mean 0 and variance 1; its parent's weights make up for it."""
    rows = values.shape[1]
    for locus in range(len(inputs) - 1, -1, -1):
        if inputs[locus] >= 0:
            continue
        w = weights[locus]
        for side in range(2):
            child = rights[locus] if side else locus + 1
            if inputs[child] >= 0:
                continue
            z, total, squares = values[child], 0.0, 0.0
            for row in range(rows):
                total += z[row]
            mean = total / rows
            for row in range(rows):
                squares += (z[row] - mean) ** 2
            scale = np.sqrt(squares / rows) if squares > rows * FLAT**2 else 1.0
            inverse = 1 / scale
            for row in range(rows):
                z[row] = (z[row] - mean) * inverse
            weights[child, 0] -= mean
            for term in range(6):
                weights[child, term] *= inverse
            linear, other, square = 1 + side, 2 - side, 4 + side
            w[0] += mean * (w[linear] + mean * w[square])
            w[linear] = scale * (w[linear] + 2 * mean * w[square])
            w[other] += mean * w[3]
            w[3] *= scale
            w[square] *= scale * scale


@vector_kernel
def backward(
    slopes: np.ndarray,
    values: np.ndarray,
    inputs: np.ndarray,
    rights: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Backpropagate: `slopes[locus]` is the derivative of the root by the value at `locus`."""
    rows = values.shape[1]
    for row in range(rows):
        slopes[0, row] = 1.0
    for locus in range(len(inputs)):
        if inputs[locus] >= 0:
            continue
        w, slope = weights[locus], slopes[locus]
        for side in range(2):
            child, sibling = (rights[locus], locus + 1) if side else (locus + 1, rights[locus])
            out, own, other = slopes[child], values[child], values[sibling]
            linear, product, square = w[1 + side], w[3], 2 * w[4 + side]
            for row in range(rows):
                out[row] = slope[row] * (linear + product * other[row] + square * own[row])


@vector_kernel
def term_derivative(
    out: np.ndarray, slope: np.ndarray, a: np.ndarray, b: np.ndarray, term: int
) -> None:
    """The root's derivative by the weight of 1, a, b, ab, a² or b² in a node with this `slope`."""
    first = b if term == 2 or term == 5 else a
    second = a if term == 4 else b
    if term == 0:
        for row in range(len(out)):
            out[row] = slope[row]
    elif term < 3:
        for row in range(len(out)):
            out[row] = slope[row] * first[row]
    else:
        for row in range(len(out)):
            out[row] = slope[row] * first[row] * second[row]


@vector_kernel
def derivatives(
    out: np.ndarray, slopes: np.ndarray, values: np.ndarray, rights: np.ndarray, places: np.ndarray
) -> None:
    """A row of the transposed Jacobian for each of `places`, which index the flattened weights."""
    for index in range(len(places)):
        locus, term = divmod(places[index], 6)
        term_derivative(out[index], slopes[locus], values[locus + 1], values[rights[locus]], term)


@vector_kernel
def new_terms(
    out: np.ndarray, grams: np.ndarray, slopes: np.ndarray, signals: np.ndarray, moves: np.ndarray
) -> None:
    """For each move (locus, a, b): the derivatives by weights on b, ab, a², b², and their products.

    a and b are rows of `signals`.
    """
    for index in range(len(moves)):
        slope, a, b = slopes[moves[index, 0]], signals[moves[index, 1]], signals[moves[index, 2]]
        for term in range(4):
            new = out[index, term]
            term_derivative(new, slope, a, b, 2 + term)
            for earlier in range(term + 1):
                old, total = out[index, earlier], 0.0
                for row in range(len(new)):
                    total += new[row] * old[row]
                grams[index, term, earlier] = grams[index, earlier, term] = total


@vector_kernel
def mark_free(
    free: np.ndarray, inputs: np.ndarray, rights: np.ndarray, weights: np.ndarray
) -> None:
    """Only the root's constant is free, and the largest weight that reads a node is held."""
    free[0, 0] = True
    for locus in range(len(inputs)):
        if inputs[locus] >= 0:
            continue
        w, own = weights[locus], free[locus]
        for term in range(3, 6):
            own[term] = w[term] != 0
        for side in range(2):  # A product or square brings its linear terms: no origin is special.
            own[1 + side] = w[1 + side] != 0 or own[3] or own[4 + side]
        for side in range(2):
            if inputs[rights[locus] if side else locus + 1] < 0:
                held = 1 + side
                for term in (3, 4 + side):
                    if own[term] and abs(w[term]) > abs(w[held]):
                        held = term
                own[held] = False
