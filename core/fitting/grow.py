"""Insert mutation aimed by the residuals: where would a new node or term lower the error most?

A move sets a subtree a beside a second child b under a new node, or gives an old node one more
term. Its gain is worked out in the linear view, with all the old weights free to make up for it.
"""

import numpy as np

from core.fitting.kernels import passes
from core.fitting.network import NODE, B, Network
from core.fitting.refine import Refined, term_decay

SHORTLIST = 24  # new nodes whose gain is worked out in full
OLD_NODES = 8  # that may get another term
MOST_INPUTS = 32  # that one step considers
PRODUCTS = COPIES = 3  # second children that are not bare inputs
_BLUR, _LUCK = 0.7, 0.3  # Log-normal noise on the shortlist and on the choice varies the search.
_FIRST_STEP = 0.3  # of the way to the linear view's optimum; refinement goes on from there
# Which of b, ab, a², b² a move may bring. Only an old node may get ab or b² alone.
_CHOICES = np.array(
    [
        [1, 0, 0, 0],
        [1, 1, 0, 0],
        [1, 0, 0, 1],
        [1, 1, 0, 1],
        [1, 1, 1, 0],
        [1, 1, 1, 1],
        [0, 0, 1, 0],
        [0, 1, 0, 0],
        [0, 0, 0, 1],
    ],
    bool,
)
_FOR_NEW_NODES = np.arange(len(_CHOICES)) < 7


def grown(refined: Refined, noise: float, random: np.random.Generator) -> Network | None:
    """The network after the move that gains most for each new weight; None if none gains."""
    network = refined.network
    donors, outputs = _donors(refined, random)
    loci, partners = _shortlist(refined, outputs, random)
    nodes = random.permutation(network.nodes)[:OLD_NODES]
    moves = np.concatenate(
        (
            np.column_stack((loci, loci, len(network.inputs) + partners)),
            np.column_stack((nodes, nodes + 1, network.rights[nodes])),
        )
    )
    gains, new_weights, shadows = _gains(refined, noise, moves, outputs)

    counts = _CHOICES.sum(axis=1)
    sizes = np.array([donors[partner].n_weights for partner in partners])
    added = np.vstack(
        (counts + 2 + np.outer(sizes, _CHOICES[:, 0]), np.tile(counts, (len(nodes), 1)))
    )
    lacking = (counts == 1) & ~((network.weights[nodes, B:] != 0) @ _CHOICES.T)
    allowed = np.vstack((np.tile(_FOR_NEW_NODES, (len(loci), 1)), lacking))
    worth = allowed * gains / (added + 2) * random.lognormal(0, _LUCK, (len(moves), 1))
    move, choice = np.unravel_index(worth.argmax(), worth.shape)
    if not worth[move, choice] > 0:
        return None

    new, locus = _FIRST_STEP * new_weights[move, choice], moves[move, 0]
    weights = network.weights.copy()
    weights.ravel()[refined.places] -= new @ shadows[move] @ refined.whitener
    if move >= len(loci):
        weights[locus, B:] += new
        return network.with_weights(weights)
    base = network.with_weights(weights)
    node = Network.node([0, 1, *new], base.subtree(locus), donors[partners[move]])
    return base.replace(locus, node)


def _gains(
    refined: Refined, noise: float, moves: np.ndarray, outputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By move and choice, the fall in Σe² and the new weights; by move, the terms' shadows.

    A shadow is the part of a new term that the old weights could also give, whitened.
    """
    terms, grams = np.empty((len(moves), 4, len(refined.rows))), np.empty((len(moves), 4, 4))
    passes.new_terms(terms, grams, refined.slopes, np.concatenate((refined.values, outputs)), moves)
    flat = terms.reshape(-1, len(refined.rows))
    shadows = (flat @ refined.jacobian.T @ refined.whitener.T).reshape(len(moves), 4, -1)
    ridge = term_decay(refined.slopes, noise)[moves[:, 0], None, None] + 1e-9 * (grams + 1e-6)
    systems = grams - shadows @ shadows.transpose(0, 2, 1) + ridge * np.eye(4)
    # Without what the old weights could fit, or a copy of a term would gain by sharing its ridge.
    reached = refined.whitener @ (refined.jacobian @ refined.residuals)
    pulls = (flat @ refined.residuals).reshape(-1, 4) - shadows @ reached
    both = _CHOICES[:, :, None] & _CHOICES[:, None, :]
    weights = np.linalg.solve(
        np.where(both, systems[:, None], np.eye(4)), (pulls[:, None] * _CHOICES)[..., None]
    )[..., 0]
    return np.einsum("mct,mt->mc", weights, pulls), weights, shadows


def _donors(refined: Refined, random: np.random.Generator) -> tuple[list[Network], np.ndarray]:
    """Second children, and their values: inputs, products of two, and copies of small subtrees."""
    columns, errors, network = refined.rows.columns, refined.residuals, refined.network
    inputs = np.arange(len(columns))
    if len(inputs) > MOST_INPUTS:
        promise = np.hypot(columns @ errors, np.abs(columns) @ errors)  # a slope, or a bend
        read = network.inputs[network.inputs != NODE]
        promise[read] += np.median(promise) * 2  # These have neither left, but may interact.
        promise *= random.lognormal(0, _BLUR, len(inputs))
        inputs = np.argsort(-promise)[:MOST_INPUTS]
    x, leaves = columns[inputs], [Network.leaf(column) for column in inputs.tolist()]

    locus = random.integers(len(network.inputs)) * random.integers(2)  # half the time, the root
    promise = np.triu(np.abs((x * (errors * refined.slopes[locus])) @ x.T), 1)
    others = []
    for pair in np.argsort(-promise, axis=None)[: min(PRODUCTS, np.count_nonzero(promise))]:
        a, b = divmod(pair, len(inputs))
        others.append(Network.node([0, 1e-6, 1e-6, 1, 0, 0], leaves[a], leaves[b]))
    small = [locus for locus in network.nodes[1:].tolist() if network.ends[locus] - locus <= 7]
    others += [network.subtree(locus) for locus in random.permutation(small)[:COPIES]]
    return leaves + others, np.vstack([x, *(other.values(columns)[0] for other in others)])


def _shortlist(
    refined: Refined, outputs: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Loci and donors whose terms b, ab and b² lie along the residuals."""

    def alignment(factors: np.ndarray, donors: np.ndarray) -> np.ndarray:
        pulls = factors @ (donors * refined.residuals).T
        return pulls**2 / (factors**2 @ (donors**2).T + 1e-30)

    slopes = refined.slopes
    promise = alignment(slopes, outputs) + alignment(slopes * refined.values, outputs)
    promise += alignment(slopes, outputs**2)
    promise *= random.lognormal(0, _BLUR, promise.shape)
    return np.divmod(np.argsort(-promise, axis=None)[:SHORTLIST], len(outputs))
