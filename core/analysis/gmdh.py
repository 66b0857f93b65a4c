"""Classical GMDH (Ivakhnenko, 1971), the layer-by-layer method of section 2.1.1."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.model.guard import bounds_of
from core.support.cancelling import check_cancelled

WIDTH = 8  # nodes that survive in each layer
MOST_LAYERS, MOST_INPUTS, MOST_ROWS = 12, 24, 3000
RIDGE = 1e-8


@dataclass(frozen=True)
class Gmdh:
    """`error` is the MSE over the target's variance, on the validation rows if there are any."""

    error: float
    layers: int


def gmdh(data: Dataset) -> Gmdh:
    """Each layer fits a full quadratic to every pair of the last layer's nodes and the inputs.

    Two thirds of the training rows fit the weights. The others select the nodes, and end the
    growth when a layer gains less than its standard error. Values are clipped as by the guard.
    """
    X, y = data.standardised("train", MOST_ROWS)
    held_X, held_y = data.standardised(data.choosing_part, MOST_ROWS)
    order = np.random.default_rng(0).permutation(len(y))
    fitting, selecting = np.split(order, [min(len(y) - 1, max(1, 2 * len(y) // 3))])

    def clipped(values: np.ndarray) -> np.ndarray:
        bounds = bounds_of(values[:, : len(y)])
        return np.clip(values, bounds[:, :1], bounds[:, 1:])

    def layer(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs of a node for each row of `left` and `right`, and their selection errors."""
        terms = np.stack([np.ones_like(left), left, right, left * right, left**2, right**2], -1)
        H = terms[:, fitting]
        gram = H.mT @ H + RIDGE * len(fitting) * np.eye(6)
        outputs = clipped((terms @ np.linalg.solve(gram, H.mT @ y[fitting, None]))[..., 0])
        return outputs, np.mean((outputs[:, selecting] - y[selecting]) ** 2, axis=1)

    inputs = clipped(np.concatenate((X, held_X)).T)
    if len(inputs) > MOST_INPUTS:
        alone = [layer(x[None], x[None])[1][0] for x in inputs]
        inputs = inputs[np.argsort(alone)[:MOST_INPUTS]]
    survivors, best, layers = inputs[:0], np.zeros(inputs.shape[1]), 0
    while layers < MOST_LAYERS:
        check_cancelled()
        sources = np.concatenate((survivors, inputs))
        firsts, seconds = np.triu_indices(len(sources), k=int(len(sources) > 1))
        is_new = firsts < len(survivors) if layers else slice(None)
        outputs, errors = layer(sources[firsts[is_new]], sources[seconds[is_new]])
        survivors = outputs[np.argsort(errors)[:WIDTH]]
        gains = (best[selecting] - y[selecting]) ** 2
        gains -= (survivors[0, selecting] - y[selecting]) ** 2
        if layers and not gains.mean() > gains.std() / len(gains) ** 0.5:
            break
        best, layers = survivors[0], layers + 1
    return Gmdh(float(np.mean((best[len(y) :] - held_y) ** 2)), layers)
