"""A fitted network's forward pass on any rows."""

import numpy as np

from core.kernels.jit import inner, kernel

BLOCK = 512  # rows at a time, so that the stack stays in the processor's cache
SLACK = 1e-9  # A constant node's rounding error does not count as touching the guard.


@inner
def _apply(left: np.ndarray, right: np.ndarray, w: np.ndarray, count: int) -> None:
    """Put a node's output in the place of its right child's."""
    w0, wa, wb, wab, waa, wbb = w[0], w[1], w[2], w[3], w[4], w[5]
    for row in range(count):
        a, b = left[row], right[row]
        right[row] = w0 + a * (wa + waa * a + wab * b) + b * (wb + wbb * b)


@kernel
def forward(
    out: np.ndarray,
    touched: np.ndarray,
    X: np.ndarray,
    x_mean: np.ndarray,
    x_scale: np.ndarray,
    genes: np.ndarray,
    weights: np.ndarray,
    bounds: np.ndarray,
    widen: bool,
    stack: np.ndarray,
) -> None:
    """Write the root's standardised output, clipping each locus to its (low, high) in `bounds`.

    With `widen`, nothing is clipped and `bounds` grows to hold every value.
    """
    for first in range(0, len(X), BLOCK):
        block = X[first : first + BLOCK]
        flags, count, top = touched[first : first + BLOCK], len(block), 0
        for locus in range(len(genes) - 1, -1, -1):
            if genes[locus] < 0:
                column, z = -1 - genes[locus], stack[top]
                mean, scale = x_mean[column], x_scale[column]
                for row in range(count):
                    z[row] = (block[row, column] - mean) / scale
                top += 1
            else:
                top -= 1
                z = stack[top - 1]
                _apply(stack[top], z, weights[locus], count)
            low, high = bounds[locus, 0], bounds[locus, 1]
            if widen:
                for row in range(count):
                    low, high = min(low, z[row]), max(high, z[row])
                bounds[locus, 0], bounds[locus, 1] = low, high
            else:
                for row in range(count):
                    flags[row] |= (z[row] < low - SLACK) | (z[row] > high + SLACK)
                    z[row] = min(max(z[row], low), high)
        for row in range(count):
            out[first + row] = stack[0, row]


@kernel
def sample_outputs(
    outputs: np.ndarray,
    genes: np.ndarray,
    weights: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    stack: np.ndarray,
) -> None:
    """Each packed tree's output on some `rows` of the standardised `columns`, unguarded."""
    for index in range(len(genes)):
        top = 0
        for locus in range(genes.shape[1] - 1, -1, -1):
            if genes[index, locus] < 0:
                x, z = columns[-genes[index, locus]], stack[top]
                for place in range(len(rows)):
                    z[place] = x[rows[place]]
                top += 1
            elif genes[index, locus] > 0:
                top -= 1
                _apply(stack[top], stack[top - 1], weights[index, locus], len(rows))
        for place in range(len(rows)):
            outputs[index, place] = stack[0, place]
